//! Working memory that a level keeps for its route queries.

use alloc::{boxed::Box, vec::Vec};
use core::any::Any;
use core::panic::{RefUnwindSafe, UnwindSafe};
use spin::mutex::SpinMutex;

/// A query takes a cache out and puts it back, so the lock is held for a moment only, and threads
/// that ask at once get one each. What a cache holds never changes an answer.
#[derive(Default)]
pub(crate) struct CachePool(SpinMutex<Vec<Box<dyn Any + Send>>>);

// A query that panics never returns its cache, so none is seen half updated.
impl UnwindSafe for CachePool {}
impl RefUnwindSafe for CachePool {}

impl CachePool {
    pub fn with<T: Any + Send + Default, R>(&self, query: impl FnOnce(&mut T) -> R) -> R {
        let kept = self.0.lock().pop();
        let mut cache: Box<T> = kept.and_then(|cache| cache.downcast().ok()).unwrap_or_default();
        let answer = query(&mut cache);
        self.0.lock().push(cache);
        answer
    }
}
