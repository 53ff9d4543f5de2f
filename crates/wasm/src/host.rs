//! The engine's host in a worker, which passes its work on to `web/engine/worker/host.ts`.

use std::cell::RefCell;
use std::rc::Rc;

use binlogscope_encryption::{Ciphertext, Mode};
use binlogscope_log::{Clock, Host, Job, Log, Output, Pool, SourceFile, Task, WorkerPlan};
use binlogscope_reports::preview::Preview;
use binlogscope_text::Result;
use js_sys::{Promise, Uint8Array};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::convert::{error_from_js, from_js, from_wire, to_js, to_wire};

#[wasm_bindgen]
extern "C" {
    /// The JavaScript side of one call.
    pub type JsHost;
    #[wasm_bindgen(method, getter)]
    fn files(this: &JsHost) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn cores(this: &JsHost) -> usize;
    #[wasm_bindgen(method, getter)]
    fn workers(this: &JsHost) -> Option<usize>;
    #[wasm_bindgen(method)]
    fn read(this: &JsHost, file: usize, offset: f64, length: usize) -> Promise;
    #[wasm_bindgen(method)]
    fn decrypt(this: &JsHost, key: &[u8], is_cbc: bool, iv: &[u8], bytes: &[u8]) -> Promise;
    #[wasm_bindgen(method)]
    fn pool(this: &JsHost, task: &str, plan: &[u8], count: usize, outputs_ahead: usize) -> HelperPool;
    /// Returns a promise only when it is time to let other calls run.
    #[wasm_bindgen(method)]
    fn progress(this: &JsHost, done: f64, total: f64) -> Option<Promise>;
    #[wasm_bindgen(method, js_name = wantsPreview)]
    fn wants_preview(this: &JsHost) -> bool;
    #[wasm_bindgen(method)]
    fn preview(this: &JsHost, preview: JsValue);
    #[wasm_bindgen(method)]
    fn write(this: &JsHost, bytes: Uint8Array) -> Promise;
    #[wasm_bindgen(method, js_name = writeCopy)]
    fn write_copy(this: &JsHost, bytes: &[u8]) -> Promise;
    #[wasm_bindgen(method)]
    fn spill(this: &JsHost, bytes: Uint8Array) -> Promise;
    #[wasm_bindgen(method)]
    fn unspill(this: &JsHost, block: usize) -> Promise;

    type HelperPool;
    #[wasm_bindgen(method)]
    fn send(this: &HelperPool, worker: usize, batch: Uint8Array, chunk: Uint8Array);
    #[wasm_bindgen(method)]
    fn receive(this: &HelperPool, worker: usize) -> Promise;
    #[wasm_bindgen(method)]
    fn close(this: &HelperPool);

    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

pub fn seconds() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now) / 1000.0
}

async fn settle(promise: Promise) -> Result<JsValue> {
    JsFuture::from(promise).await.map_err(error_from_js)
}

/// Replaces the contents of `buffer`, whose memory is reused.
pub fn copy_in(array: &Uint8Array, buffer: &mut Vec<u8>) {
    buffer.resize(array.length() as usize, 0);
    array.copy_to(buffer);
}

/// The array that the last read arrived in, and the address that it was copied to. A job made of that very
/// chunk can hand the array on, which saves copying the whole log out of wasm memory again.
type LastRead = Rc<RefCell<Option<(Uint8Array, *const u8)>>>;

pub struct WorkerHost {
    js: JsHost,
    files: Vec<SourceFile>,
    last_read: LastRead,
}

impl WorkerHost {
    pub fn new(js: JsHost) -> Self {
        Self { files: from_js(&js.files()).unwrap_or_default(), js, last_read: Rc::default() }
    }

    /// Now and then, shows what is known of a log that is still being opened.
    pub fn preview(&self, log: &Log) {
        if self.js.wants_preview() {
            self.js.preview(to_js(&Preview::of(log)));
        }
    }
}

impl Host for WorkerHost {
    type Pool<T: Task> = Helpers;

    fn files(&self) -> &[SourceFile] {
        &self.files
    }

    async fn read(&self, file: usize, offset: u64, length: usize, buffer: &mut Vec<u8>) -> Result<()> {
        let array: Uint8Array = settle(self.js.read(file, offset as f64, length)).await?.unchecked_into();
        copy_in(&array, buffer);
        self.last_read.replace(Some((array, buffer.as_ptr())));
        Ok(())
    }

    async fn decrypt(&self, text: Ciphertext<'_>) {
        /// Fewer are decrypted here sooner than the browser answers.
        const FROM_BYTES: usize = 4 << 10;
        // What was read is decrypted in place, so the runtime's copy of it is no longer the chunk.
        self.last_read.take();
        if text.bytes.len() >= FROM_BYTES {
            let asked = self.js.decrypt(text.key.bytes(), text.mode == Mode::Cbc, &text.iv, text.bytes);
            if let Ok(plain) = JsFuture::from(asked).await {
                let plain = Uint8Array::new(&plain);
                return plain.copy_to(&mut text.bytes[..plain.length() as usize]);
            }
        }
        text.decrypt();
    }

    fn cores(&self) -> usize {
        self.js.cores()
    }

    fn workers(&self) -> Option<usize> {
        self.js.workers()
    }

    fn pool<T: Task>(&self, plan: &WorkerPlan<T>, count: usize) -> Helpers {
        // A plan that cannot be written cannot be read either, and the helper says so.
        let pool = self.js.pool(
            std::any::type_name::<T>(),
            &to_wire(plan).unwrap_or_default(),
            count,
            T::OUTPUTS_AHEAD,
        );
        Helpers { pool, last_read: self.last_read.clone(), received: Vec::new() }
    }

    async fn progress(&self, done: u64, total: u64) -> Result<()> {
        match self.js.progress(done as f64, total as f64) {
            Some(pause) => settle(pause).await.map(drop),
            None => Ok(()),
        }
    }

    async fn write(&self, bytes: &[u8]) -> Result<()> {
        settle(self.js.write_copy(bytes)).await.map(drop)
    }

    async fn write_piece<T: Task<Piece = ByteBuf>>(
        &self,
        helpers: &mut Helpers,
        worker: usize,
    ) -> Result<Output<()>> {
        /// Holds all of an output but the bytes of its piece, or all of an error.
        const HEAD_BYTES: u32 = 64 << 10;
        let output: Uint8Array = settle(helpers.pool.receive(worker)).await?.unchecked_into();
        copy_in(&output.subarray(0, HEAD_BYTES), &mut helpers.received);
        // Bytes are serialized as their count and then themselves.
        let (count, rest) = from_wire::<Output<u32>>(&helpers.received)?.take_piece()?;
        let piece = output.subarray(output.length() - count, output.length());
        settle(self.js.write(piece)).await.map(|_| rest)
    }

    async fn spill(&self, bytes: &[u8]) -> Result<usize> {
        Ok(settle(self.js.spill(bytes.into())).await?.unchecked_into_f64() as usize)
    }

    async fn unspill(&self, block: usize) -> Result<Vec<u8>> {
        Ok(settle(self.js.unspill(block)).await?.unchecked_into::<Uint8Array>().to_vec())
    }

    fn clock(&self) -> Clock {
        seconds
    }
}

/// Other workers, each with its own wasm memory.
pub struct Helpers {
    pool: HelperPool,
    last_read: LastRead,
    received: Vec<u8>,
}

impl Helpers {
    fn send_job(&self, worker: usize, job: Job) -> Vec<u8> {
        let is_chunk = |(array, at): &(Uint8Array, _)| {
            *at == job.chunk.as_ptr() && array.length() as usize == job.chunk.len()
        };
        let chunk =
            self.last_read.take().filter(is_chunk).map_or_else(|| job.chunk[..].into(), |(array, _)| array);
        self.pool.send(worker, to_wire(&job.batch).unwrap_or_default()[..].into(), chunk);
        job.chunk
    }

    async fn receive_bytes(&mut self, worker: usize) -> Result<&[u8]> {
        copy_in(settle(self.pool.receive(worker)).await?.unchecked_ref(), &mut self.received);
        Ok(&self.received)
    }
}

impl<T: Task> Pool<T> for Helpers {
    fn send(&mut self, worker: usize, job: Job) -> Vec<u8> {
        self.send_job(worker, job)
    }

    async fn receive(&mut self, worker: usize) -> Result<Output<T::Piece>> {
        from_wire(self.receive_bytes(worker).await?)
    }
}

impl Drop for Helpers {
    fn drop(&mut self) {
        self.pool.close();
    }
}
