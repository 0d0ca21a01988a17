//! Prefetching.

/// How many agents ahead their records are prefetched.
pub(crate) const LEAD: usize = 32;
/// Bytes in a cache line.
const LINE: usize = 64;

/// Prefetches all of the item at `index`. A prefetch is only a hint, so there need be none.
#[inline(always)]
pub(crate) fn fetch_at<T>(items: &[T], index: usize) {
    fetch_head(items, index, size_of::<T>());
}

/// The same for its first few `bytes`.
#[inline(always)]
pub(crate) fn fetch_head<T>(items: &[T], index: usize, bytes: usize) {
    let start = items.as_ptr().wrapping_add(index).cast::<i8>();
    for line in 0..bytes.div_ceil(LINE) {
        fetch_line(start.wrapping_add(line * LINE));
    }
    if bytes > LINE / 4 {
        // They may well end in one line more.
        fetch_line(start.wrapping_add(bytes - 1));
    }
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
