//! The broad phase: finds every pair of bodies that could touch within the step.

use super::colouring::Pair;
use super::mover::Role;
use super::narrow_phase::FEEL;
use super::right_of_way::Cast;
use crate::index::{Filter, Kernel, Probe, Reach, Search, Sieve, Storeys, Tree, load, precedence};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, each, keep, members, set_bits, splat, unswitched};
use crate::math::{MAX_LENGTH, flat, max, min};
use crate::params::SteeringParams;
use alloc::vec::Vec;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// An agent that overlaps more bodies than this is in a pile, where pairs cost too much and tell
/// nothing. Evenly spread, that is about three bodies deep.
const CRUSH: i32 = 12;
/// The most bodies that eight agents look through.
const MOST_BODIES: usize = 1536;
/// The most pairs that one agent brings; it keeps the nearest.
const MOST_PAIRS: usize = 48;

/// How far from its centre a body can touch or be felt within the step.
#[inline(always)]
pub(crate) fn extent(radius: f32, speed_limit: f32, dt: f32) -> f32 {
    min(radius + max(FEEL * radius, speed_limit * dt), MAX_LENGTH)
}

pub(crate) struct ContactKernel<'a> {
    pub cast: Cast<'a>,
    pub kinds: &'a [SteeringParams],
    /// Whether a packet's pairs can be left out.
    pub is_inert: &'a (dyn Fn(usize) -> bool + Sync),
}

#[derive(Default)]
pub(crate) struct Found {
    pub pairs: Vec<Pair>,
    /// The ordinals of those who are crushed in a pile.
    pub crushed: Vec<u32>,
    /// Scratch. For each candidate, a bit for each lane that brings a pair with it.
    masks: Vec<u8>,
}

impl Kernel for ContactKernel<'_> {
    type Output = ();
    type Extra = Found;

    #[inline(always)]
    fn skips(&self, packet: usize) -> bool {
        (self.is_inert)(packet)
    }

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        _: &mut [()],
        Found { pairs, crushed, masks }: &mut Found,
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
        let sieve = Sieve::BodiesFrom(precedence(narrowest, first as u32));
        if !probe.gather::<IS_3D>(sieve, search)
            && (!solid | self.piled::<S, IS_3D>(probe, storeys)).all_true()
        {
            return crushed.extend(set_bits(solid.to_bitmask()).map(|lane| (first + lane) as u32));
        }

        let (at, wrap, positions) =
            (probe.positions::<IS_3D>(), probe.wrap(), points.positions.borrow());
        let ordinals = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first as i32;
        let own = precedences(extent, ordinals);
        let (own, candidates) =
            (solid.select(own, i32x8::splat(simd, i32::MAX)), probe.candidates());
        let count = candidates.len().next_multiple_of(LANES);
        if masks.len() < count + LANES {
            masks.resize(count + LANES, 0);
        }
        let (extents, mut brought) = (&points.extents[..positions.len()], i32x8::splat(simd, 0));
        unswitched!(wrap.is_none(), is_open => for (mask, &ordinal) in masks.iter_mut().zip(candidates) {
            let other = positions.splat(simd, ordinal);
            let (offset, same_floor) = storeys.see(at.offset_to(other, wrap.filter(|_| !is_open)));
            let other_extent = splat(simd, extents[ordinal as usize]);
            let reach = extent + other_extent;
            let follows = own.is_lt(precedences(other_extent, i32x8::splat(simd, ordinal as i32)));
            let brings = same_floor & follows & offset.dot(offset).is_le(reach * reach);
            brought -= brings.to_vector();
            *mask = brings.to_bitmask() as u8;
        });
        masks[candidates.len()..][..LANES].fill(0);
        let start = pairs.len();
        for bit in members(&masks[..count]) {
            let other = candidates[bit / LANES];
            if !cast.phantoms || cast.movers[other as usize].role.has(Role::SOLID) {
                pairs.push([(first + bit % LANES) as u32, other]);
            }
        }
        // An agent brings about half of its pairs.
        if brought.is_gt(CRUSH / 2).any_true() {
            probe.gather::<IS_3D>(Sieve::Bodies, search);
            let piled = (solid & self.piled::<S, IS_3D>(probe, storeys)).to_bitmask();
            crushed.extend(set_bits(piled).map(|lane| (first + lane) as u32));
            retain_from(pairs, start, |[own, _]| piled >> (own as usize - first) & 1 == 0);
            if self.keep_nearest(probe.tree, first, pairs, start) {
                probe.note_capped();
            }
        }
    }
}

impl ContactKernel<'_> {
    /// Whether each lane's body overlaps and minds more than [`CRUSH`] of the other candidates.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn piled<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        storeys: Storeys<S>,
    ) -> Mask<S> {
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
        overlaps.is_gt(CRUSH + 1)
    }

    /// Cuts the `pairs` from `start` on down to the nearest of each agent, whose ordinals go from
    /// `first`. Returns whether any were lost.
    fn keep_nearest(&self, tree: &Tree, first: usize, pairs: &mut Vec<Pair>, start: usize) -> bool {
        let mut counts = [0; LANES];
        pairs[start..].iter().for_each(|&[own, _]| counts[own as usize - first] += 1);
        if counts.iter().all(|&count| count <= MOST_PAIRS) {
            return false;
        }
        pairs[start..].sort_unstable_by_key(|&pair| {
            let ([own, other], positions) = (pair.map(|at| at as usize), &tree.packets.positions);
            let offset = tree.space.offset(positions.at(own), positions.at(other));
            let flies = self.cast.movers[own].role.has(Role::FLIES);
            (if flies { offset } else { flat(offset) }.length_squared().to_bits(), pair)
        });
        let mut counts = [0; LANES];
        retain_from(pairs, start, |[own, _]| {
            let count = &mut counts[own as usize - first];
            *count += 1;
            *count <= MOST_PAIRS
        });
        true
    }
}

/// [`precedence`], lane by lane.
#[inline(always)]
fn precedences<S: Simd>(extents: f32x8<S>, ordinals: i32x8<S>) -> i32x8<S> {
    extents.bitcast::<i32x8<S>>() & precedence(f32::INFINITY, 0) | ordinals
}

/// As [`Vec::retain`], for the pairs from `start` on.
fn retain_from(pairs: &mut Vec<Pair>, start: usize, mut keep: impl FnMut(Pair) -> bool) {
    pairs.extract_if(start.., |&mut pair| !keep(pair)).for_each(drop);
}
