//! A large value that snapshots share for as long as it does not change.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, OnceLock},
};

/// Unlike an `Arc` that is copied on writing, it adds nothing to a read, and no atomic write to an edit.
#[derive(Clone)]
pub(crate) struct Shareable<T> {
    value: T,
    copy: OnceLock<Arc<T>>,
}

impl<T: Clone> Shareable<T> {
    pub fn new(value: T) -> Self {
        Self { value, copy: OnceLock::new() }
    }

    #[cfg(plugin)]
    pub fn share(&self) -> Arc<T> {
        Arc::clone(self.copy.get_or_init(|| Arc::new(self.value.clone())))
    }

    #[cfg(plugin)]
    pub fn is_shared_as(&self, shared: &Arc<T>) -> bool {
        self.copy.get().is_some_and(|own| Arc::ptr_eq(own, shared))
    }

    /// A copy of what was shared, after a `change` that nothing can tell from the outside.
    #[cfg(plugin)]
    pub fn of_shared(shared: &Arc<T>, change: impl FnOnce(&mut T)) -> Self {
        let mut value = T::clone(shared);
        change(&mut value);
        Self { value, copy: Arc::clone(shared).into() }
    }
}

impl<T> Deref for Shareable<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Shareable<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.copy.take();
        &mut self.value
    }
}
