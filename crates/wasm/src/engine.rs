//! The calls of `web/engine/log.ts`, by name.

use std::cell::RefCell;
use std::rc::Rc;

use binlogscope_analyze::reorder::{self, ReorderRequest, Workload};
use binlogscope_analyze::typed::{parse_size, parse_time};
use binlogscope_analyze::{Error, Log, Result, recovery, replication};
use binlogscope_export as export;
use js_sys::{Array, Promise, Uint8Array};
use serde::Deserialize;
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
        "rowPage" => to_js(&export::row_page(log, host, &from_js(request)?).await?),
        "search" => to_js(&export::search(log, host, &from_js(request)?).await?),
        "export" => to_js(&export::export(log, host, &from_js(request)?).await?),
        "checkExport" => to_js(&export::check_export(log, host, &from_js(request)?).await?),
        "mysqlbinlogCommand" => to_js(&export::mysqlbinlog_command(log, &from_js(request)?)?),
        "reorder" | "exportTrace" => reorder(log, host, method == "exportTrace", request).await,
        "groupCommit" => to_js(&replication::group_commit(log, host, &from_js(request)?).await?),
        "parallelApply" => to_js(&replication::parallel_apply(log, host, &from_js(request)?).await?),
        "replicaLag" => to_js(&replication::replica_lag(log, host, &from_js(request)?).await?),
        "batchedApply" => to_js(&replication::batched_apply(log, host, &from_js(request)?).await?),
        "payloadMemory" => to_js(&replication::payload_memory(log, host, &from_js(request)?).await?),
        "stagedPipeline" => to_js(&replication::staged_pipeline(log, host, &from_js(request)?).await?),
        "fileEnds" => to_js(&recovery::file_ends(log)),
        "xa" => to_js(&recovery::xa(log, &from_js(request)?)?),
        "gtidGaps" => to_js(&recovery::gtid_gaps(log, &from_js(request)?)?),
        "compareEngine" => to_js(&recovery::compare_engine(log, &from_js(request)?)?),
        "restorePoint" => to_js(&recovery::restore_point(log, &from_js(request)?)?),
        "profile" => to_js(&log.profile),
        "parseSize" => to_js(&parse_size(&from_js::<String>(request)?)?),
        "parseTime" => to_js(&parse_time(&from_js::<String>(request)?)?),
        _ => Err(Error::bad_request(
            format!("the engine has no call {method}"),
            "Use a worker and wasm of one release.",
        )),
    }
}

async fn reorder(log: &Log, host: &WorkerHost, as_trace: bool, call: JsValue) -> Result<JsValue> {
    /// With neither of the first two, the workload is the log. A trace is the call's only file.
    #[derive(Deserialize)]
    struct Call {
        subtransactions: Option<u32>,
        trace: Option<bool>,
        request: ReorderRequest,
    }
    let Call { subtransactions, trace, request } = from_js(call)?;
    let workload = match (subtransactions, trace) {
        (Some(subtransactions), _) => Workload::Scenario { subtransactions },
        (_, Some(true)) => Workload::Trace { file: 0 },
        _ => Workload::Log(log),
    };
    if as_trace {
        return reorder::export_trace(host, workload, &request).await.map(|()| JsValue::UNDEFINED);
    }
    to_js(&reorder::simulate(host, workload, &request).await?)
}
