//! Ctrl-C and the other signals end the program as usual, but not while a temporary file exists.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

pub static INTERRUPTS: LazyLock<Interrupts> = LazyLock::new(|| {
    let interrupts = Interrupts { act_at_once: Arc::new(true.into()), pending: Arc::default() };
    for signal in fatal_signals() {
        flag::register_conditional_default(signal, interrupts.act_at_once.clone())
            .and(flag::register_usize(signal, interrupts.pending.clone(), signal as usize))
            .expect("these signals can be caught");
    }
    interrupts
});

/// Those that would end this process: not one that it ignores, as under `nohup`, or handles.
#[cfg(unix)]
fn fatal_signals() -> impl Iterator<Item = i32> {
    let asked_for = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
    let of_limits = [SIGXFSZ, SIGXCPU, SIGALRM, SIGVTALRM, SIGPROF];
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    asked_for.into_iter().chain(of_limits).filter(|&signal| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    })
}

#[cfg(not(unix))]
fn fatal_signals() -> [i32; 2] {
    [SIGINT, SIGTERM]
}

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
