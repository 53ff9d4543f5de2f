//! The engine of one log, for `web/engine/worker/engine.ts`.

use std::cell::RefCell;
use std::rc::Rc;

use binlogscope_engine::registry;
use binlogscope_log::{Log, open};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::convert::{error_to_js, internal};
use crate::host::{JsHost, WorkerHost};

/// Until it is opened its log is an empty one, on which models can still run a scenario or a trace.
#[wasm_bindgen]
#[derive(Default)]
pub struct Engine {
    log: Rc<RefCell<Rc<Log>>>,
}

fn bytes_of(dumps: Vec<Uint8Array>) -> Vec<Vec<u8>> {
    dumps.iter().map(Uint8Array::to_vec).collect()
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn open(&self, dumps: Vec<Uint8Array>, host: JsHost) -> Promise {
        let (slot, host) = (self.log.clone(), WorkerHost::new(host));
        future_to_promise(async move {
            let log = open(&host, &bytes_of(dumps), &|log| host.preview(log)).await.map_err(error_to_js)?;
            slot.replace(Rc::new(log));
            Ok(JsValue::UNDEFINED)
        })
    }

    #[wasm_bindgen(js_name = setSchema)]
    pub fn set_schema(&self, dumps: Vec<Uint8Array>) -> Result<(), JsValue> {
        let mut log = self.log.borrow_mut();
        let log = Rc::get_mut(&mut log).ok_or_else(|| internal(&"the schema was set during another call"));
        log.and_then(|log| binlogscope_log::set_schema(log, &bytes_of(dumps))).map_err(error_to_js)
    }

    /// Requests run side by side, each until it has to wait. Input and answer are JSON.
    pub fn ask(&self, name: String, input: String, host: JsHost) -> Promise {
        let (log, host) = (self.log.borrow().clone(), WorkerHost::new(host));
        future_to_promise(async move {
            registry::answer(&name, &log, &host, &input).await.map(JsValue::from).map_err(error_to_js)
        })
    }
}
