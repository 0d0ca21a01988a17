//! Prefetching.

/// Bytes in a cache line.
const LINE: usize = 64;

/// Prefetches all of `item`.
#[inline(always)]
pub(crate) fn fetch<T>(item: &T) {
    fetch_ahead(item, 0);
    if size_of::<T>() > LINE / 4 {
        // It may well end in one line more.
        fetch_line(core::ptr::from_ref(item).cast::<i8>().wrapping_add(size_of::<T>() - 1));
    }
}

/// For a pass along an array: prefetches the item that is `ahead` of this one. A prefetch is only a
/// hint, so there need be none.
#[inline(always)]
pub(crate) fn fetch_ahead<T: ?Sized>(item: &T, ahead: usize) {
    let size = size_of_val(item);
    let start = core::ptr::from_ref(item).cast::<i8>().wrapping_add(ahead.wrapping_mul(size));
    for line in 0..size.div_ceil(LINE) {
        fetch_line(start.wrapping_add(line * LINE));
    }
}

/// The same for only the first line's worth of that item.
#[inline(always)]
pub(crate) fn fetch_ahead_start<T>(item: &T, ahead: usize) {
    let start = core::ptr::from_ref(item).wrapping_add(ahead).cast::<i8>();
    fetch_line(start);
    fetch_line(start.wrapping_add(LINE - 1));
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn fetch_line(address: *const i8) {
    use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    fearless_simd::kernel!(
        #[inline(always)]
        fn hint(_sse2: Sse2, address: *const i8) {
            _mm_prefetch::<_MM_HINT_T0>(address)
        }
    );
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        hint(sse2, address);
    }
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn fetch_line(_: *const i8) {}
