//! The calls of `web/engine/log.ts`, by name.

use std::cell::RefCell;
use std::rc::Rc;

use binlogscope_analyze::typed::{parse_size, parse_time};
use binlogscope_analyze::{Error, Log, Result};
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;

use crate::convert::{error_to_js, from_js, internal, to_js};
use crate::host::{Surroundings, WorkerHost};

/// One log. Until it is opened it is an empty one, on which models can still run a scenario or a trace.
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

    /// Calls run side by side, each until it has to wait.
    pub fn call(&self, method: String, request: JsValue, surroundings: Surroundings) -> Promise {
        let slot = self.log.clone();
        wasm_bindgen_futures::future_to_promise(async move {
            let host = WorkerHost::new(surroundings).map_err(error_to_js)?;
            let answer = match method.as_str() {
                "open" => open(&slot, &host, &request).await,
                "setSchema" => set_schema(&slot, &request),
                _ => {
                    let log = slot.borrow().clone();
                    query(&log, &host, &method, request).await
                }
            };
            answer.map_err(error_to_js)
        })
    }
}

fn dumps(request: &JsValue) -> Vec<Vec<u8>> {
    Array::from(request).iter().map(|dump| dump.unchecked_into::<Uint8Array>().to_vec()).collect()
}

async fn open(slot: &RefCell<Rc<Log>>, host: &WorkerHost, request: &JsValue) -> Result<JsValue> {
    let log = Log::open(host, &dumps(request)).await?;
    slot.replace(Rc::new(log));
    Ok(JsValue::UNDEFINED)
}

fn set_schema(slot: &RefCell<Rc<Log>>, request: &JsValue) -> Result<JsValue> {
    let mut log = slot.borrow_mut();
    let log = Rc::get_mut(&mut log).ok_or_else(|| internal(&"the schema was set during another call"))?;
    log.set_schema(&dumps(request)).map(|()| JsValue::UNDEFINED)
}

async fn query(log: &Log, host: &WorkerHost, method: &str, request: JsValue) -> Result<JsValue> {
    match method {
        "summary" => to_js(&log.summary(&from_js(request)?)?),
        "timeline" => to_js(&log.timeline(&from_js(request)?)?),
        "sizes" => to_js(&log.sizes(&from_js(request)?)?),
        "list" => to_js(&log.list(&from_js(request)?)?),
        "locate" => to_js(&log.locate(&from_js(request)?)?),
        "ddl" => to_js(&log.ddl_page(&from_js(request)?)?),
        "events" => to_js(&log.events(host, &from_js(request)?).await?),
        "event" => to_js(&log.event(host, &from_js(request)?).await?),
        "profile" => to_js(&log.profile),
        "parseSize" => to_js(&parse_size(&from_js::<String>(request)?)?),
        "parseTime" => to_js(&parse_time(&from_js::<String>(request)?)?),
        _ => Err(Error::bad_request(
            format!("the engine has no call {method}"),
            "Use a worker and wasm of one release.",
        )),
    }
}
