//! A pool worker's side of a pipeline.

use binlogscope_engine::registry::{self, Visitor};
use binlogscope_log::{Job, Task, Worker};
use binlogscope_text::Result;
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

use crate::convert::{error_to_js, from_wire, internal, to_wire};
use crate::host::{copy_in, seconds};

#[wasm_bindgen]
extern "C" {
    /// See `web/engine/worker/buffers.ts`.
    pub type Buffers;
    #[wasm_bindgen(method, js_name = copyOf)]
    fn copy_of(this: &Buffers, bytes: &[u8]) -> Uint8Array;
}

/// Works on a job, and returns the output as bytes and whether it ends the job.
type Run = Box<dyn FnMut(&mut Job, &Buffers) -> Result<(Uint8Array, bool)>>;

/// Starts the task that has this name. Both ends run the same wasm, so they agree on the compiler's names.
struct Starter<'a> {
    name: &'a str,
    plan: &'a [u8],
    run: Result<Run>,
}

impl Visitor for Starter<'_> {
    fn task<T: Task>(&mut self) {
        if self.name != std::any::type_name::<T>() || self.run.is_ok() {
            return;
        }
        self.run = from_wire(self.plan).map(|plan| -> Run {
            let mut worker = Worker::<T>::new(plan, seconds);
            Box::new(move |job, buffers| {
                let output = worker.run(job);
                Ok((buffers.copy_of(&to_wire(&output)?), output.ends_job))
            })
        });
    }
}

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
    pub fn new(task: &str, plan: &[u8]) -> Result<Self, JsValue> {
        let run = Err(internal(&format_args!("the registry lists {task} with no request")));
        let mut starter = Starter { name: task, plan, run };
        registry::visit(&mut starter);
        let run = starter.run.map_err(error_to_js)?;
        Ok(Self { run, job: Job { batch: Default::default(), chunk: Vec::new() }, busy: false })
    }

    /// Whether the last job has more outputs to give.
    #[wasm_bindgen(getter)]
    pub fn busy(&self) -> bool {
        self.busy
    }

    pub fn load(&mut self, batch: &[u8], chunk: &Uint8Array) -> Result<(), JsValue> {
        self.job.batch = from_wire(batch).map_err(error_to_js)?;
        copy_in(chunk, &mut self.job.chunk);
        self.busy = true;
        Ok(())
    }

    /// The job's next output.
    pub fn work(&mut self, buffers: &Buffers) -> Result<Uint8Array, JsValue> {
        let (output, ends_job) = (self.run)(&mut self.job, buffers).map_err(error_to_js)?;
        self.busy = !ends_job;
        Ok(output)
    }
}
