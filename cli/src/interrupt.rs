//! Turns Ctrl-C into an error, so that incomplete files are removed before the program exits.

use std::sync::atomic::{AtomicBool, Ordering};

/// 128 plus the number of SIGINT, as in shells.
pub const EXIT_CODE: u8 = 130;

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// After this call, the first interrupt makes [`check_flag`] fail, and the second exits at once.
pub fn install_handler() -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(EXIT_CODE.into());
        }
    })
}

/// Fails if an interrupt has been received.
pub fn check_flag() -> Result<(), Interrupted> {
    if IS_INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted) } else { Ok(()) }
}
