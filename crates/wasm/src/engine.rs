//! The engine of one log, for `web/engine/worker/engine.ts`.

use std::cell::RefCell;
use std::rc::Rc;

use binlogscope_engine::registry;
use binlogscope_log::{Log, extend, map_database, open, set_schema};
use binlogscope_text::Result;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::convert::{error_to_js, from_js, internal};
use crate::host::{JsHost, WorkerHost};

/// Until it is opened its log is an empty one, on which models can still run a scenario or a trace.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    log: Rc<RefCell<Rc<Log>>>,
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self, schema_time: &JsValue, host: JsHost) -> Promise {
        let (slot, host, schema_time) = (self.log.clone(), WorkerHost::new(host), from_js(schema_time));
        future_to_promise(async move {
            let log = open(&host, schema_time, &|log| host.preview(log)).await.map_err(error_to_js)?;
            slot.replace(Rc::new(log));
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(js_name = setSchema)]
    pub fn set_schema(&self, schema_time: &JsValue, host: JsHost) -> Promise {
        let (host, schema_time) = (WorkerHost::new(host), from_js(schema_time));
        self.change(async move |log| set_schema(log, &host, schema_time).await)
    }

    #[wasm_bindgen(js_name = mapDatabase)]
    pub fn map_database(&self, from: String, to: String) -> Promise {
        self.change(async move |log| map_database(log, &from, &to))
    }

    /// Answers with the number of transactions before and after.
    pub fn extend(&self, host: JsHost) -> Promise {
        let host = WorkerHost::new(host);
        self.change(async move |log| extend(log, &host, &|_| ()).await)
    }

    fn change(&self, change: impl AsyncFnOnce(&mut Log) -> Result<()> + 'static) -> Promise {
        let slot = self.log.clone();
        future_to_promise(async move {
            let mut log = slot.take();
            let before = log.len();
            let result = match Rc::get_mut(&mut log) {
                Some(log) => change(log).await,
                None => Err(internal(&"the log was changed during another call")),
            };
            let counts = format!("[{before},{}]", log.len());
            slot.replace(log);
            result.map(|()| counts.into()).map_err(error_to_js)
        })
    }

    /// Requests run side by side, each until it has to wait. Input and answer are JSON.
    pub fn ask(&self, name: String, input: String, host: JsHost) -> Promise {
        let (log, host) = (self.log.borrow().clone(), WorkerHost::new(host));
        future_to_promise(async move {
            registry::answer(&name, &log, &host, &input).await.map(JsValue::from).map_err(error_to_js)
        })
    }
}
