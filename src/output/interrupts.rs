//! Ctrl-C and `kill` end the program as usual, but not while a temporary file exists.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

pub static INTERRUPTS: LazyLock<Interrupts> = LazyLock::new(|| {
    let interrupts = Interrupts { act_at_once: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, interrupts.act_at_once.clone())
            .and(flag::register_usize(signal, interrupts.pending.clone(), signal as usize))
            .expect("these signals can be caught");
    }
    interrupts
});

pub struct Interrupts {
    act_at_once: Arc<AtomicBool>,
    /// The signal that has come, or 0.
    pending: Arc<AtomicUsize>,
}

impl Interrupts {
    pub fn is_pending(&self) -> bool {
        self.pending.load(SeqCst) != 0
    }

    /// A signal that comes during `work` takes effect after it.
    pub fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        self.act_at_once.store(false, SeqCst);
        let result = work();
        self.act_at_once.store(true, SeqCst);
        if self.is_pending() {
            let _ = low_level::emulate_default_handler(self.pending.load(SeqCst) as i32);
        }
        result
    }
}
