//! A pool worker's side of a pipeline.

use binlogscope_analyze::reorder::ReorderTask;
use binlogscope_analyze::replication::StepsTask;
use binlogscope_analyze::{IndexTask, Job, Output, Result, Task, Worker};
use binlogscope_export::{RowsTask, SearchTask, SqlTask};
use js_sys::Uint8Array;
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

use crate::convert::{error_to_js, from_wire, internal, to_wire};
use crate::host::{copy_in, seconds};

#[wasm_bindgen]
extern "C" {
    /// See `web/engine/worker/buffers.ts`.
    pub type Buffers;
    #[wasm_bindgen(method)]
    fn take(this: &Buffers, length: u32) -> Uint8Array;
    #[wasm_bindgen(method, js_name = copyOf)]
    fn copy_of(this: &Buffers, bytes: &[u8]) -> Uint8Array;
}

/// Works on a job, and returns the output as bytes and whether it ends the job.
type Run = Box<dyn FnMut(&mut Job, &Buffers) -> Result<(Uint8Array, bool)>>;

type SendOutput<T> = fn(Output<<T as Task>::Piece>, &Buffers) -> Result<Uint8Array>;

/// Both ends run the same wasm, so the compiler's name for a task is one that they agree on.
pub fn task_name<T: Task>() -> &'static str {
    std::any::type_name::<T>()
}

fn runner<T: Task>(name: &str, plan: &[u8]) -> Option<Result<Run>> {
    runner_with::<T>(name, plan, |output, buffers| Ok(buffers.copy_of(&to_wire(&output)?)))
}

/// Gives the same bytes as [`runner`], and copies the piece once less.
fn bytes_runner<T: Task<Piece = ByteBuf>>(name: &str, plan: &[u8]) -> Option<Result<Run>> {
    runner_with::<T>(name, plan, |output, buffers| {
        let mut piece = ByteBuf::new();
        let head = to_wire(&output.map(|bytes| {
            piece = bytes;
            piece.len()
        }))?;
        let (head_end, end) = (head.len() as u32, (head.len() + piece.len()) as u32);
        let array = buffers.take(end);
        array.subarray(0, head_end).copy_from(&head);
        array.subarray(head_end, end).copy_from(&piece);
        Ok(array)
    })
}

fn runner_with<T: Task>(name: &str, plan: &[u8], send: SendOutput<T>) -> Option<Result<Run>> {
    (name == task_name::<T>()).then(|| {
        let mut worker = Worker::<T>::new(from_wire(plan)?, seconds);
        let run: Run = Box::new(move |job, buffers| {
            let output = worker.run(job);
            let ends_job = output.ends_job;
            Ok((send(output, buffers)?, ends_job))
        });
        Ok(run)
    })
}

type Runner = fn(&str, &[u8]) -> Option<Result<Run>>;

/// Every task that is run on a pool.
const RUNNERS: &[Runner] = &[
    runner::<IndexTask>,
    runner::<ReorderTask>,
    bytes_runner::<RowsTask>,
    runner::<SqlTask>,
    runner::<SearchTask>,
    runner::<StepsTask>,
];

/// One worker of one pipeline.
#[wasm_bindgen]
pub struct Helper {
    run: Run,
    job: Job,
    busy: bool,
}

#[wasm_bindgen]
impl Helper {
    #[wasm_bindgen(constructor)]
    pub fn new(task: &str, plan: &[u8]) -> std::result::Result<Self, JsValue> {
        let run = RUNNERS.iter().find_map(|runner| runner(task, plan));
        let run = run
            .unwrap_or_else(|| Err(internal(&format_args!("no helper runs {task}"))))
            .map_err(error_to_js)?;
        Ok(Self { run, job: Job { batch: Default::default(), chunk: Vec::new() }, busy: false })
    }

    /// Whether the last job has more outputs to give.
    #[wasm_bindgen(getter)]
    pub fn busy(&self) -> bool {
        self.busy
    }

    pub fn load(&mut self, batch: &[u8], chunk: &Uint8Array) -> std::result::Result<(), JsValue> {
        self.job.batch = from_wire(batch).map_err(error_to_js)?;
        copy_in(chunk, &mut self.job.chunk);
        self.busy = true;
        Ok(())
    }

    /// The job's next output.
    pub fn work(&mut self, buffers: &Buffers) -> std::result::Result<Uint8Array, JsValue> {
        let (output, ends_job) = (self.run)(&mut self.job, buffers).map_err(error_to_js)?;
        self.busy = !ends_job;
        Ok(output)
    }
}
