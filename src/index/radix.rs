//! Radix sorts of entries by the Hilbert keys in their high halves.

use super::hilbert::KEY_BITS;

/// [`divide`] goes by this many of a key's bits, and leaves the rest to two passes of ten.
const TOP_BITS: u32 = KEY_BITS - 20;
const PARTS: usize = 1 << TOP_BITS;

/// Sorts by the key's lowest `PASSES` digits, in base `BUCKETS`.
pub(super) fn radix_sort<const BUCKETS: usize, const PASSES: usize>(
    entries: &mut [u64],
    spare: &mut [u64],
) {
    let digit = |entry: u64, pass: usize| {
        (entry >> (32 + pass as u32 * BUCKETS.ilog2())) as usize % BUCKETS
    };
    let mut counts = [[0u32; BUCKETS]; PASSES];
    for &entry in entries.iter() {
        for (pass, counts) in counts.iter_mut().enumerate() {
            counts[digit(entry, pass)] += 1;
        }
    }
    let (mut to, mut from) = (&mut spare[..entries.len()], entries);
    for (pass, counts) in counts.iter_mut().enumerate() {
        distribute(from, to, counts, |entry| digit(entry, pass));
        core::mem::swap(&mut from, &mut to);
    }
    if PASSES % 2 == 1 {
        to.copy_from_slice(from);
    }
}

/// Copies the `entries` to `spare` in parts, by the top bits of their keys. Returns each part, with
/// the place in `entries` where it belongs.
pub(super) fn divide<'a>(
    mut entries: &'a mut [u64],
    mut spare: &'a mut [u64],
) -> [(&'a mut [u64], &'a mut [u64]); PARTS] {
    let part = |entry: u64| (entry >> (32 + KEY_BITS - TOP_BITS)) as usize % PARTS;
    let mut counts = [0; PARTS];
    entries.iter().for_each(|&entry| counts[part(entry)] += 1);
    distribute(entries, spare, &mut { counts }, part);
    counts.map(|count| {
        let take =
            |rest: &mut &'a mut [u64]| rest.split_off_mut(..count as usize).unwrap_or_default();
        (take(&mut spare), take(&mut entries))
    })
}

/// One pass of a counting sort. It uses up the `counts` of each `digit`.
#[inline(always)]
fn distribute<const BUCKETS: usize>(
    from: &[u64],
    to: &mut [u64],
    counts: &mut [u32; BUCKETS],
    digit: impl Fn(u64) -> usize,
) {
    let (starts, mut total) = (counts, 0);
    for start in starts.iter_mut() {
        total += core::mem::replace(start, total);
    }
    for &entry in from {
        let start = &mut starts[digit(entry)];
        to[*start as usize] = entry;
        *start += 1;
    }
}
