//! Puts points in Hilbert order, ties by id, whatever order they came in.

use super::bounds::{Bounds, Shape};
use super::hilbert::{KEY_BITS, planar_keys, solid_keys};
use crate::math::threads::{self, BATCH};
use crate::math::wide::{LANES, Wide, eight, splat, with_simd};
use crate::math::{all_in_range, make_room, set_len};
use crate::types::Location;
use alloc::vec::Vec;
use fearless_simd::{Level, f32x4, prelude::*};
use glam::Vec3;

/// Runs of equal keys up to this long are ordered by id alone; they fit in one query anyway.
const SHORT_RUN: usize = 8;
/// Below this many points a comparison sort beats clearing the radix counters.
const RADIX_FROM: usize = 256;
/// From this many points two wide radix passes beat three narrow ones.
const WIDE_RADIX_FROM: usize = 8192;

/// Working memory for sorting: two words for each point.
#[derive(Default)]
pub(crate) struct Sorter(pub Vec<[u64; 2]>);

/// An entry holds a Hilbert key in its high 32 bits, and an index into the locations in its low 32.
#[inline(always)]
pub(super) fn location_of(entry: u64) -> usize {
    entry as u32 as usize
}

#[inline(always)]
fn is_usable(location: &Location) -> bool {
    all_in_range(location.position)
}

/// The number of usable locations, and the box round them.
pub(super) fn survey(locations: &[Location]) -> (usize, Bounds) {
    let (low, high, poison) = with_simd!(Level::baseline(), simd => {
        let mut low = f32x4::splat(simd, f32::INFINITY);
        let mut high = -low;
        // Stays zero unless a coordinate is infinite or NaN.
        let mut poison = f32x4::splat(simd, 0.0);
        for location in locations {
            let at = f32x4::load_array(simd, location.position.extend(0.0).to_array());
            poison += at * 0.0;
            (low, high) = (low.min(at), high.max(at));
        }
        (low.to_array(), high.to_array(), poison.to_array())
    });
    // Machines differ on which of two zeros is the lesser.
    let [low, high] = [low, high].map(|corner| Vec3::from_slice(&corner) + 0.0);
    if poison == [0.0; 4] && all_in_range(low) && all_in_range(high) {
        return (locations.len(), Bounds { low, high });
    }
    let usable = locations.iter().filter(|location| is_usable(location));
    (usable.clone().count(), Bounds::round(usable.map(|location| location.position)))
}

impl Sorter {
    /// The usable `locations` in order, as entries. There are `count` of them, within `bounds`. `ids` has one
    /// for each location.
    pub(super) fn sort(
        &mut self,
        level: Level,
        (locations, ids): (&[Location], &[u64]),
        count: usize,
        bounds: &Bounds,
        shape: Shape,
    ) -> &[u64] {
        let (entries, spare) = self.words(2 * count).split_at_mut(count);
        if count == locations.len() {
            entries.iter_mut().zip(0..).for_each(|(entry, location)| *entry = location);
        } else {
            let usable = (0..).zip(locations).filter(|(_, location)| is_usable(location));
            entries.iter_mut().zip(usable).for_each(|(entry, (location, _))| *entry = location);
        }
        sort_within(level, entries, spare, locations, ids, bounds, shape);
        entries
    }

    /// Sorts `pairs`, of which there are at most `most`.
    #[inline]
    pub fn sort_pairs(
        &mut self,
        most: usize,
        pairs: impl Iterator<Item = [u64; 2]>,
    ) -> &[[u64; 2]] {
        self.0.clear();
        make_room(&mut self.0, most);
        pairs.for_each(|pair| self.0.push(pair));
        sort_pairs(&mut self.0);
        &self.0
    }

    /// Room for `count` words, with stale values.
    #[inline]
    pub fn words(&mut self, count: usize) -> &mut [u64] {
        if self.0.len() < count.div_ceil(2) {
            set_len(&mut self.0, count.div_ceil(2), [0; 2]);
        }
        &mut self.0.as_flattened_mut()[..count]
    }
}

fn sort_pairs(pairs: &mut [[u64; 2]]) {
    pairs.sort_unstable_by_key(|&[high, low]| u128::from(high) << 64 | u128::from(low));
}

/// Sorts `entries` by Hilbert key within `bounds`, and recurses on long runs of equal keys. Each
/// level shrinks the bounds at least 256-fold, so `f32` allows only a few dozen levels.
fn sort_within(
    level: Level,
    entries: &mut [u64],
    spare: &mut [u64],
    locations: &[Location],
    ids: &[u64],
    bounds: &Bounds,
    shape: Shape,
) {
    let by_id = |&entry: &u64| (ids[location_of(entry)], entry);
    if !assign_keys(level, entries, locations, bounds, shape) {
        return entries.sort_unstable_by_key(by_id);
    }
    match entries.len() {
        0..RADIX_FROM => entries.sort_unstable(),
        RADIX_FROM..WIDE_RADIX_FROM => radix_sort::<256, 3>(entries, spare),
        _ => radix_sort::<4096, 2>(entries, spare),
    }
    let mut rest = entries;
    while let Some(start) = rest.windows(2).position(|pair| (pair[0] ^ pair[1]) >> 32 == 0) {
        let len =
            rest[start..].iter().take_while(|&&entry| (entry ^ rest[start]) >> 32 == 0).count();
        let run;
        (run, rest) = rest[start..].split_at_mut(len);
        if run.len() > SHORT_RUN {
            // One far outlier squeezes everyone else into a few cells: give them a grid of their own.
            let bounds =
                Bounds::round(run.iter().map(|&entry| locations[location_of(entry)].position));
            sort_within(level, run, spare, locations, ids, &bounds, shape);
        } else {
            run.sort_unstable_by_key(by_id);
        }
    }
}

/// Returns false if the bounds are too small to divide into cells.
fn assign_keys(
    level: Level,
    entries: &mut [u64],
    locations: &[Location],
    bounds: &Bounds,
    shape: Shape,
) -> bool {
    let size = bounds.size();
    let (longest, last_cell) = match shape {
        Shape::Flat(u, v) => (crate::math::max(size[u], size[v]), (1 << (KEY_BITS / 2)) - 1),
        Shape::Solid => (size.max_element(), (1 << (KEY_BITS / 3)) - 1),
    };
    let scale = last_cell as f32 / longest;
    if !scale.is_finite() || longest < 0.0 {
        return false;
    }
    // Adding 2^23 rounds to a whole number and leaves it in the low bits, more cheaply than a cast.
    const ROUNDER: f32 = 8_388_608.0;
    threads::run_all(entries.chunks_mut(BATCH), |entries| {
        // Local copies stay in registers; captured references would be reloaded after every write.
        let (locations, low, scale, shape) = (locations, bounds.low, scale, shape);
        with_simd!(level, simd => for entries in entries.chunks_mut(LANES) {
            let row = |&entry: &u64| locations[location_of(entry)].as_row();
            let (at, _) = Wide::<_, true>::with_fourth(simd, eight(entries, &mut None), row);
            let Wide { x, y, z } = (at - Wide::splat(simd, low)) * splat(simd, scale);
            let cell = [(x + ROUNDER).bitcast(), (y + ROUNDER).bitcast(), (z + ROUNDER).bitcast()];
            let keys = match shape {
                Shape::GROUND => planar_keys(cell[0], cell[1]),
                Shape::Flat(u, v) => planar_keys(cell[u], cell[v]),
                Shape::Solid => solid_keys(cell),
            };
            for (entry, key) in entries.iter_mut().zip(keys) {
                *entry = u64::from(key) << 32 | location_of(*entry) as u64;
            }
        })
    });
    true
}

fn radix_sort<const BUCKETS: usize, const PASSES: usize>(entries: &mut [u64], spare: &mut [u64]) {
    let digit = |entry: u64, pass: usize| {
        (entry >> (32 + pass as u32 * BUCKETS.ilog2())) as usize % BUCKETS
    };
    let mut starts = [[0u32; BUCKETS]; PASSES];
    for &entry in entries.iter() {
        for (pass, counts) in starts.iter_mut().enumerate() {
            counts[digit(entry, pass)] += 1;
        }
    }
    let (mut to, mut from) = (&mut spare[..entries.len()], entries);
    for (pass, starts) in starts.iter_mut().enumerate() {
        let mut total = 0;
        for start in starts.iter_mut() {
            total += core::mem::replace(start, total);
        }
        for &entry in from.iter() {
            let start = &mut starts[digit(entry, pass)];
            to[*start as usize] = entry;
            *start += 1;
        }
        core::mem::swap(&mut from, &mut to);
    }
    if PASSES % 2 == 1 {
        to.copy_from_slice(from);
    }
}
