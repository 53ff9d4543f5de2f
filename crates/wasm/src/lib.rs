//! Binds the engine to JavaScript. `web/engine` is its only caller.

mod convert;
mod engine;
mod helper;
mod host;

use wasm_bindgen::prelude::*;

pub use engine::Engine;
pub use helper::Helper;

#[wasm_bindgen(start)]
fn start() {
    // A panic becomes an exception with its message, so that a bare trap can only mean a failed allocation.
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        wasm_bindgen::throw_str(&format!("the engine {panic}"));
    }));
}
