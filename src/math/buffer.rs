//! Growth of the per-agent arrays.

use alloc::vec::Vec;

/// Makes room for `len` items with a little to spare. Doubling would waste up to half of a
/// large crowd's memory, and an exact fit would reallocate at every spawn.
#[inline]
pub(crate) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 512 + 16 - buffer.len());
    }
}

/// Sets the length. Items already there keep their stale values, for the caller to overwrite.
#[inline]
pub(crate) fn set_len<T: Clone>(buffer: &mut Vec<T>, len: usize, filler: T) {
    make_room(buffer, len);
    buffer.resize(len, filler);
}

/// Replaces the contents.
#[inline]
pub(crate) fn refill<T>(buffer: &mut Vec<T>, items: impl ExactSizeIterator<Item = T>) {
    buffer.clear();
    make_room(buffer, items.len());
    buffer.extend(items);
}

/// Empties a list that is mostly short, and gives back the room that a rare long one took.
#[inline]
pub(crate) fn clear_and_trim<T>(buffer: &mut Vec<T>) {
    let used = buffer.len();
    buffer.clear();
    if buffer.capacity() > 8 * used + 1024 {
        buffer.shrink_to(2 * used);
    }
}

/// Hands the room of a list that is done with to one whose items have the same size and alignment.
#[inline]
pub(crate) fn hand_on<T, U>(from: &mut Vec<T>, to: &mut Vec<U>) {
    const { assert!(size_of::<T>() == size_of::<U>() && align_of::<T>() == align_of::<U>()) };
    if from.capacity() > to.capacity() {
        from.clear();
        // `collect` keeps the allocation.
        *to = core::mem::take(from).into_iter().filter_map(|_| None).collect();
    }
}

/// Implements `Clone` field by field, so that `clone_from` reuses each field's allocation; the
/// derived one does not.
macro_rules! clone_by_field {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }
            fn clone_from(&mut self, source: &Self) {
                $(Clone::clone_from(&mut self.$field, &source.$field);)*
            }
        }
    };
}
pub(crate) use clone_by_field;
