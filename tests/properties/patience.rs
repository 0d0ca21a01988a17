//! Turns a hang into a failure.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::{panic, thread, time::Duration};

/// A run takes milliseconds, so this is a hang even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(20);

/// Gives the result of `run`, and passes on its panic. A hung thread is left behind.
pub fn in_time<T: Send + 'static>(run: impl FnOnce() -> T + Send + 'static) -> T {
    let (alive, ended) = mpsc::channel::<()>();
    let runner = thread::spawn(move || {
        let _alive = alive;
        run()
    });
    assert_ne!(ended.recv_timeout(PATIENCE), Err(RecvTimeoutError::Timeout), "it hangs");
    runner.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}
