//! The broad phase: finds every pair of bodies that could touch within the step.

use super::contact::Contact;
use super::mover::Role;
use super::narrow_phase::{FEEL, NarrowPhase};
use crate::index::{Filter, Kernel, Probe, Reach, Search, Sieve, Storeys, Tree, load};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, each, keep, set_bits, splat, write_set_bits};
use crate::math::{MAX_LENGTH, flat, max, min};
use crate::params::SteeringParams;
use crate::types::Body;
use alloc::vec::Vec;
use fearless_simd::{i32x8, prelude::*};

/// An agent that overlaps more bodies than this is in a pile, where pairs cost too much and tell
/// nothing. Evenly spread, that is about three bodies deep.
const CRUSH: i32 = 12;
/// The most bodies that eight agents look through.
const MOST_BODIES: usize = 1536;
/// The most pairs that one agent brings; it keeps the nearest.
const MOST_PAIRS: usize = 48;

/// How far from its centre a body can touch or be felt within the step.
#[inline(always)]
pub(crate) fn extent(body: &Body, dt: f32) -> f32 {
    min(body.radius + max(FEEL * body.radius, body.speed_limit() * dt), MAX_LENGTH)
}

pub(crate) struct ContactKernel<'a> {
    pub narrow_phase: NarrowPhase<'a>,
    pub kinds: &'a [SteeringParams],
}

#[derive(Default)]
pub(crate) struct Found {
    pub contacts: Vec<Contact>,
    /// Scratch. A pair is the other's ordinal times [`LANES`], plus the agent's lane.
    pairs: Vec<u32>,
}

#[inline(always)]
fn lane_and_other(pair: u32) -> (usize, usize) {
    (pair as usize % LANES, pair as usize / LANES)
}

impl Kernel for ContactKernel<'_> {
    /// Whether the agent is crushed in a pile.
    type Output = bool;
    type Extra = Found;

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        crushed: &mut [bool],
        Found { contacts, pairs }: &mut Found,
    ) {
        let cast = &self.narrow_phase.cast;
        let (simd, ordinals, points) = (probe.simd, probe.lanes(), &probe.tree.packets);
        let own = ordinals.map(|ordinal| &cast.movers[ordinal]);
        let solid =
            each(simd, &own, |m| f32::from(m.role.has(Role::SOLID))).is_gt(0.0) & probe.live();
        crushed.fill(false);
        if !solid.any_true() {
            return;
        }
        let (radius, extent) =
            (each(simd, &own, |m| m.radius), load(simd, &points.extents, ordinals[0]));
        let (widest, narrowest) = (
            keep(solid, extent).reduce_max(),
            solid.select(extent, splat(simd, MAX_LENGTH)).reduce_min(),
        );
        let profiles = own.map(|mover| &cast.profiles[mover.profile as usize]);
        let heights = each(simd, &profiles, |p| self.kinds[p.kind.index()].storey(p.flies));
        let storeys = Storeys::new(heights);
        let height =
            (!storeys.flies.all_true()).then(|| storeys.flies.select(extent, heights).reduce_max());
        // The smaller of two bodies brings their pair, so a giant need not look at the runts round it.
        probe.gather::<IS_3D>(
            Sieve::Bodies,
            &Search {
                reach: Reach { radius: widest, height },
                cap: MOST_BODIES,
                filter: Filter::AtLeast(0.5 * narrowest),
            },
        );

        let (at, wrap, positions) =
            (probe.positions::<IS_3D>(), probe.wrap(), points.positions.borrow());
        let own_ordinals = i32x8::load_array(simd, ordinals.map(|ordinal| ordinal as i32));
        let masks = i32x8::load_array(simd, profiles.map(|profile| profile.mask as i32));
        let (mut count, mut overlaps) = (0, i32x8::splat(simd, 0));
        pairs.resize(pairs.len().max(LANES * probe.candidates().len()), 0);
        for &ordinal in probe.candidates() {
            let (other, other_extent) =
                (&cast.movers[ordinal as usize], points.extents[ordinal as usize]);
            if !other.role.has(Role::SOLID) {
                continue;
            }
            let (offset, same_floor) =
                storeys.see(at.offset_to(positions.splat(simd, ordinal), wrap));
            let (squared, reach, size) =
                (offset.dot(offset), extent + other_extent, radius + other.radius);
            let minded = !(masks & cast.profiles[other.profile as usize].layers as i32).is_eq(0)
                & radius.is_le(2.0 * other.radius);
            overlaps -= (same_floor & minded & squared.is_lt(size * size)).to_vector();
            let brings = extent.is_lt(other_extent)
                | extent.is_eq(other_extent) & own_ordinals.is_lt(ordinal as i32);
            let near = solid
                & same_floor
                & brings
                & squared.is_le(reach * reach)
                & overlaps.is_le(CRUSH + 1);
            let first = ordinal * LANES as u32;
            count += write_set_bits(simd, near.to_bitmask() as u8, first, &mut pairs[count..]);
        }
        let piled = (solid & overlaps.is_gt(CRUSH + 1)).to_bitmask();
        if count > MOST_PAIRS || piled != 0 {
            set_bits(piled).for_each(|lane| crushed[lane] = true);
            pairs.truncate(count);
            if self.keep_nearest(probe.tree, ordinals, pairs) {
                probe.note_capped();
            }
            pairs.retain(|&pair| !crushed[lane_and_other(pair).0]);
            count = pairs.len();
        }
        for some in pairs[..count].chunks(LANES) {
            let (mut a, mut b) = ([0; LANES], [0; LANES]);
            for (i, (a, b)) in a.iter_mut().zip(&mut b).enumerate() {
                let (lane, other) = lane_and_other(some[i.min(some.len() - 1)]);
                (*a, *b) = (ordinals[lane], other);
            }
            let live = Mask::first(simd, some.len());
            self.narrow_phase.collide::<S, IS_3D>(probe, [&a, &b], live, contacts);
        }
    }
}

impl ContactKernel<'_> {
    /// Cuts the pairs of each of the `agents` down to the nearest. Returns whether any were cut.
    #[cold]
    fn keep_nearest(&self, tree: &Tree, agents: [usize; LANES], pairs: &mut Vec<u32>) -> bool {
        let mut counts = [0; LANES];
        pairs.iter().for_each(|&pair| counts[lane_and_other(pair).0] += 1);
        if counts.iter().all(|&count| count <= MOST_PAIRS) {
            return false;
        }
        pairs.sort_unstable_by_key(|&pair| {
            let ((lane, other), positions) = (lane_and_other(pair), &tree.packets.positions);
            let offset = tree.space.offset(positions.at(agents[lane]), positions.at(other));
            let flies = self.narrow_phase.cast.movers[agents[lane]].role.has(Role::FLIES);
            (if flies { offset } else { flat(offset) }.length_squared().to_bits(), lane, other)
        });
        let mut counts = [0; LANES];
        pairs.retain(|&pair| {
            let count = &mut counts[lane_and_other(pair).0];
            *count += 1;
            *count <= MOST_PAIRS
        });
        true
    }
}
