//! Lets a command that never ends by itself end cleanly.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use binlogscope_text::{Error, Result};
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

pub const CHECK_EVERY: Duration = Duration::from_millis(50);

static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A second signal ends the process at once, as when its output is blocked.
pub fn catch() {
    for &signal in TERM_SIGNALS {
        // If this fails, the signal ends the process as it would have.
        _ = flag::register_conditional_default(signal, HAS_COME.clone())
            .and_then(|_| flag::register(signal, HAS_COME.clone()));
    }
}

pub fn check() -> Result<()> {
    if HAS_COME.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
}
