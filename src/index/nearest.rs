//! The k nearest neighbours of eight agents at once.

use super::gather::Sieve;
use super::packets::PACKET;
use super::probe::Probe;
use super::search::{Filter, Reach, Search};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, greater, keep, lesser, splat, unswitched};
use crate::math::{clamp, max, min};
use fearless_simd::{f32x8, i32x8, prelude::*};

/// The largest k.
pub(crate) const MOST_NEAREST: usize = 32;

/// A key is a distance whose low bits are replaced by the candidate's index, so that one integer
/// comparison ranks both. Distances within 1 part in 8,192 therefore tie.
const INDEX_BITS: u32 = 10;
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;
const NOBODY: i32 = i32::MAX;
/// The most radii tried while every one has too many candidates. After that the queries are in a
/// pile, and take their neighbours in Hilbert order.
const ATTEMPTS: usize = 8;
/// The most radii tried once one has been under the cap. An agent outside a dense crowd needs a
/// radius that only just reaches into it, which takes more bisections.
const BISECTION_ATTEMPTS: usize = 16;
/// The next queries start with this multiple of the radius that the last ones needed, which usually
/// saves a second search.
const HEADROOM: f32 = 1.2;
/// That radius follows the span of the queries, once it has grown or shrunk by more than these factors.
const SPARSER: f32 = 1.2;
const DENSER: f32 = 1.5;
/// Candidates ranked in one pass over the keys.
const BATCH_PER_PASS: usize = 4;
/// Candidates measured before any is ranked, so that their square roots overlap in time.
const BLOCK: usize = 8 * BATCH_PER_PASS;
/// With no more points than this, ranking them all is cheaper than the risk of a second search.
const FEW: usize = 2 * PACKET;

/// Each lane's nearest candidates, nearest first.
pub(crate) struct Nearest<S: Simd> {
    keys: [i32x8<S>; MOST_NEAREST],
    unranked: [i32x8<S>; BLOCK],
}

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            keys: [i32x8::splat(simd, NOBODY); MOST_NEAREST],
            unranked: [i32x8::splat(simd, NOBODY); BLOCK],
        }
    }

    /// Finds each lane's `k` nearest neighbours within `reach`.
    ///
    /// `measure(ordinal, is_usual)` returns that point's distance from each lane, and the lanes that accept
    /// it as a neighbour. The distance may be as short as that between centres minus the point's
    /// extent, but never negative. It is compiled apart for the usual case, whatever that is.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn find<const IS_3D: bool>(
        &mut self,
        probe: &mut Probe<'_, S>,
        k: usize,
        reach: Reach,
        lanes: Mask<S>,
        (filter, is_usual): (Filter, bool),
        measure: impl Fn(u32, bool) -> (f32x8<S>, Mask<S>),
    ) {
        let (simd, keys) = (probe.simd, &mut self.keys[..k.clamp(1, MOST_NEAREST)]);
        // The search extends from the box round all lanes, so a lane inside that box is covered to
        // the search radius plus its distance from the box's edge.
        let (at, bounds) = (probe.positions::<IS_3D>(), probe.bounds);
        let inset_x = lesser(at.x - bounds.low.x, splat(simd, bounds.high.x) - at.x);
        let inset_y = lesser(at.y - bounds.low.y, splat(simd, bounds.high.y) - at.y);
        let inset = if IS_3D && reach.height.is_none_or(|height| height >= reach.radius) {
            lesser(
                lesser(inset_x, inset_y),
                lesser(at.z - bounds.low.z, splat(simd, bounds.high.z) - at.z),
            )
        } else {
            lesser(inset_x, inset_y)
        };
        let span = bounds.size().max_element();
        let growth = span / core::mem::replace(&mut probe.cursor.span, span);
        let guess = probe.cursor.guess * clamp(1.0, growth / SPARSER, growth * DENSER);
        let mut radius = min(
            if probe.tree.packets.len() <= FEW {
                reach.radius
            } else if guess > 0.0 && guess.is_finite() {
                guess
            } else {
                span
            },
            reach.radius,
        );
        let (mut too_near, mut too_far) = (0.0, f32::INFINITY);
        for attempt in 1.. {
            let is_pile = attempt > ATTEMPTS && too_near == 0.0 || too_far == 0.0;
            // Fall back on the widest radius that was under the cap. It is still exact for the
            // lanes that found `k` neighbours within it.
            let out_of_attempts = attempt > BISECTION_ATTEMPTS && !is_pile;
            if out_of_attempts {
                radius = core::mem::take(&mut too_near);
                probe.note_capped();
            }
            if is_pile {
                probe.gather_window(filter);
            } else if !probe.try_gather::<IS_3D>(
                Sieve::Bodies,
                &Search { reach: Reach { radius, ..reach }, cap: 1 << INDEX_BITS, filter },
            ) || probe.candidates().len() > 1 << INDEX_BITS
            {
                too_far = radius;
                radius = if too_near > 0.0 {
                    0.5 * (too_near + too_far)
                } else {
                    min(0.25 * radius, span)
                };
                continue;
            }
            rank(simd, keys, &mut self.unranked, probe.candidates(), is_usual, &measure);
            let last = keys[keys.len() - 1];
            let farthest = last
                .is_eq(NOBODY)
                .select(splat(simd, f32::INFINITY), (last | INDEX_MASK).bitcast());
            let needed = keep(lanes, greater(farthest - inset, splat(simd, 0.0))).reduce_max();
            if is_pile || out_of_attempts || needed <= radius || radius >= reach.radius {
                probe.cursor.guess =
                    max(min(needed, reach.radius) * HEADROOM, 0.5 * (radius + min(needed, radius)));
                return;
            }
            too_near = radius;
            let wider =
                if needed.is_finite() { needed } else { max(3.0 * radius, reach.radius / 16.0) };
            radius = min(min(wider, reach.radius), 0.5 * (too_near + too_far));
        }
    }

    /// The ordinal of each lane's `rank`th nearest, and the lanes that have one. The others get some
    /// valid ordinal. `candidates` are the probe's.
    #[inline(always)]
    pub fn ordinals(&self, rank: usize, candidates: &[u32]) -> ([usize; LANES], Mask<S>) {
        let key = self.keys[rank];
        let [a, b, c, d, e, f, g, h] = (key & INDEX_MASK).to_array();
        let ordinal =
            |index: i32| candidates.get(index as usize).map_or(0, |&ordinal| ordinal as usize);
        (
            [
                ordinal(a),
                ordinal(b),
                ordinal(c),
                ordinal(d),
                ordinal(e),
                ordinal(f),
                ordinal(g),
                ordinal(h),
            ],
            key.is_lt(NOBODY),
        )
    }
}

/// An insertion sort in every lane, made of minima and maxima.
#[inline(always)]
fn rank<S: Simd>(
    simd: S,
    keys: &mut [i32x8<S>],
    unranked: &mut [i32x8<S>; BLOCK],
    candidates: &[u32],
    is_usual: bool,
    measure: &impl Fn(u32, bool) -> (f32x8<S>, Mask<S>),
) {
    let nobody = i32x8::splat(simd, NOBODY);
    keys.fill(nobody);
    let mut index = i32x8::splat(simd, 0);
    for ordinals in candidates.chunks(BLOCK) {
        unswitched!(is_usual, is_usual => for (key, &ordinal) in unranked.iter_mut().zip(ordinals) {
            let (distance, counts) = measure(ordinal, is_usual);
            *key = counts.select(distance.bitcast::<i32x8<S>>() & !INDEX_MASK | index, nobody);
            index += 1;
        });
        let padded = ordinals.len().next_multiple_of(BATCH_PER_PASS);
        unranked[ordinals.len()..padded].fill(nobody);
        for &(mut carried) in unranked[..padded].as_chunks::<BATCH_PER_PASS>().0 {
            for key in keys.iter_mut() {
                let mut held = *key;
                for carried in &mut carried {
                    (held, *carried) = (held.min(*carried), held.max(*carried));
                }
                *key = held;
            }
        }
    }
}
