//! The broad phase: finds every pair of bodies that could touch within the step.

use super::colouring::Pair;
use super::mover::Role;
use super::narrow_phase::FEEL;
use super::right_of_way::Cast;
use crate::index::{Filter, Kernel, Probe, Reach, Search, Sieve, Storeys, Tree, load, precedence};
use crate::math::mask::Compare;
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
    pub cast: Cast<'a>,
    pub kinds: &'a [SteeringParams],
}

#[derive(Default)]
pub(crate) struct Found {
    pub pairs: Vec<Pair>,
    /// The ordinals of those who are crushed in a pile.
    pub crushed: Vec<u32>,
    /// Scratch. Each is the other's ordinal times [`LANES`], plus the agent's lane.
    near: Vec<u32>,
    /// Scratch. For each candidate, a bit for each lane that brings a pair with it.
    masks: Vec<u8>,
}

#[inline(always)]
fn lane_and_other(pair: u32) -> (usize, usize) {
    (pair as usize % LANES, pair as usize / LANES)
}

impl Kernel for ContactKernel<'_> {
    type Output = ();
    type Extra = Found;

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        _: &mut [()],
        Found { pairs, crushed, near, masks }: &mut Found,
    ) {
        let (cast, simd, points) = (&self.cast, probe.simd, &probe.tree.packets);
        let (first, mut solid) = (probe.ordinals.start, probe.live());
        if cast.phantoms {
            let is_solid = |&ordinal: &usize| f32::from(cast.movers[ordinal].role.has(Role::SOLID));
            solid &= each(simd, &probe.lanes(), is_solid).is_gt(0.0);
            if !solid.any_true() {
                return;
            }
        }
        let extent = load(simd, &points.extents, first);
        let (widest, narrowest) = (
            keep(solid, extent).reduce_max(),
            solid.select(extent, splat(simd, MAX_LENGTH)).reduce_min(),
        );
        let storey = |&ordinal: &usize| {
            let profile = cast.profile_of(ordinal);
            self.kinds[profile.kind.index()].storey(profile.flies)
        };
        let heights = if IS_3D { each(simd, &probe.lanes(), storey) } else { splat(simd, 0.0) };
        let storeys = Storeys::new(heights);
        let height =
            (!storeys.flies.all_true()).then(|| storeys.flies.select(extent, heights).reduce_max());
        let filter = Filter::AtLeast(0.5 * narrowest);
        let search = &Search { reach: Reach { radius: widest, height }, cap: MOST_BODIES, filter };
        // Of two bodies, the one with less precedence brings their pair.
        probe.gather::<IS_3D>(Sieve::BodiesFrom(precedence(narrowest, first as u32)), search);

        let (at, wrap, positions) =
            (probe.positions::<IS_3D>(), probe.wrap(), points.positions.borrow());
        let own = extent.bitcast::<i32x8<S>>() & precedence(f32::INFINITY, 0)
            | i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first as i32;
        let (candidates, mut brought) = (probe.candidates(), i32x8::splat(simd, 0));
        if masks.len() < candidates.len() {
            masks.resize(candidates.len(), 0);
            near.resize(LANES * candidates.len(), 0);
        }
        let extents = &points.extents[..];
        for (mask, &ordinal) in masks.iter_mut().zip(candidates) {
            if cast.phantoms && !cast.movers[ordinal as usize].role.has(Role::SOLID) {
                *mask = 0;
                continue;
            }
            let other_extent = extents[ordinal as usize];
            let (offset, same_floor) =
                storeys.see(at.offset_to(positions.splat(simd, ordinal), wrap));
            let reach = extent + other_extent;
            let brings = solid
                & same_floor
                & offset.dot(offset).is_le(reach * reach)
                & own.is_lt(precedence(other_extent, ordinal));
            brought -= brings.to_vector();
            *mask = brings.to_bitmask() as u8;
        }
        // In one loop, each candidate's loads would wait to learn where the last one was written.
        let (near, mut count) = (&mut near[..], 0);
        for (&mask, &ordinal) in masks.iter().zip(candidates) {
            count += write_set_bits(simd, mask, ordinal * LANES as u32, &mut near[count..]);
        }
        // An agent brings about half of its pairs.
        if brought.is_gt(CRUSH / 2).any_true() {
            probe.gather::<IS_3D>(Sieve::Bodies, search);
            let overlaps = self.overlaps::<S, IS_3D>(probe, storeys);
            let piled = (solid & overlaps.is_gt(CRUSH + 1)).to_bitmask();
            crushed.extend(set_bits(piled).map(|lane| (first + lane) as u32));
            count = retain(&mut near[..count], |pair| piled >> lane_and_other(pair).0 & 1 == 0);
            let kept = self.keep_nearest(probe.tree, probe.lanes(), &mut near[..count]);
            if core::mem::replace(&mut count, kept) > kept {
                probe.note_capped();
            }
        }
        pairs.extend(near[..count].iter().map(|&pair| {
            let (lane, other) = lane_and_other(pair);
            [(first + lane) as u32, other as u32]
        }));
    }
}

impl ContactKernel<'_> {
    /// How many of the candidates each lane's body overlaps and minds, itself included.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn overlaps<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        storeys: Storeys<S>,
    ) -> i32x8<S> {
        let (cast, simd, own) = (&self.cast, probe.simd, probe.lanes());
        let (at, positions) = (probe.positions::<IS_3D>(), probe.tree.packets.positions.borrow());
        let radius = each(simd, &own, |&ordinal| cast.movers[ordinal].radius);
        let masks =
            i32x8::load_array(simd, own.map(|ordinal| cast.profile_of(ordinal).mask as i32));
        let mut overlaps = i32x8::splat(simd, 0);
        for &ordinal in probe.candidates() {
            let other = &cast.movers[ordinal as usize];
            if other.role.has(Role::SOLID) {
                let (offset, same_floor) =
                    storeys.see(at.offset_to(positions.splat(simd, ordinal), probe.wrap()));
                let minded = !(masks & cast.profile_of(ordinal as usize).layers as i32).is_eq(0)
                    & radius.is_le(2.0 * other.radius);
                let size = radius + other.radius;
                overlaps -=
                    (same_floor & minded & offset.dot(offset).is_lt(size * size)).to_vector();
            }
        }
        overlaps
    }

    /// Cuts the pairs of each of the `agents` down to the nearest. Returns how many are left.
    fn keep_nearest(&self, tree: &Tree, agents: [usize; LANES], pairs: &mut [u32]) -> usize {
        let mut counts = [0; LANES];
        pairs.iter().for_each(|&pair| counts[lane_and_other(pair).0] += 1);
        if counts.iter().all(|&count| count <= MOST_PAIRS) {
            return pairs.len();
        }
        pairs.sort_unstable_by_key(|&pair| {
            let ((lane, other), positions) = (lane_and_other(pair), &tree.packets.positions);
            let offset = tree.space.offset(positions.at(agents[lane]), positions.at(other));
            let flies = self.cast.movers[agents[lane]].role.has(Role::FLIES);
            (if flies { offset } else { flat(offset) }.length_squared().to_bits(), lane, other)
        });
        let mut counts = [0; LANES];
        retain(pairs, |pair| {
            let count = &mut counts[lane_and_other(pair).0];
            *count += 1;
            *count <= MOST_PAIRS
        })
    }
}

/// Moves the pairs to `keep` to the front, and returns their number.
fn retain(pairs: &mut [u32], mut keep: impl FnMut(u32) -> bool) -> usize {
    let mut count = 0;
    for i in 0..pairs.len() {
        pairs[count] = pairs[i];
        count += usize::from(keep(pairs[i]));
    }
    count
}
