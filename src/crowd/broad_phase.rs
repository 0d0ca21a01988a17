//! The broad phase: finds every pair of bodies that could touch within the step.

use super::contact::{Contact, Side};
use super::mover::{Mover, Role};
use super::outcome::Outcome;
use super::right_of_way::{Cast, MoverLanes, RightOfWay};
use crate::index::{Filter, Kernel, Probe, Reach, Search, Sieve, Storeys, Tree, load};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, each, keep, set_bits, splat};
use crate::math::{MAX_LENGTH, flat, max, min, sqrt, unit_and_length};
use crate::params::SteeringParams;
use crate::types::Body;
use alloc::vec::Vec;
use fearless_simd::{i32x8, prelude::*};
use glam::Vec3;

/// Bodies with a gap of less than this share of their summed radii feel each other.
pub(crate) const FEEL: f32 = 0.15;
/// An agent that overlaps more bodies than this is in a pile, where pairs cost too much and tell
/// nothing. Evenly spread, that is about three bodies deep.
const CRUSH: i32 = 12;
/// The most bodies that eight agents look through.
const MOST_BODIES: usize = 1536;
/// The most pairs that one agent brings; it keeps the nearest.
const MOST_PAIRS: usize = 48;
/// The share of a push that falls to the higher rank. With none at all, a body caught between two
/// of a higher rank would have nowhere to go.
const LEAST_SHARE: f32 = 0.02;

/// How far from its centre a body can touch or be felt within the step.
#[inline(always)]
pub(crate) fn extent(body: &Body, dt: f32) -> f32 {
    min(body.radius + max(FEEL * body.radius, body.speed_limit() * dt), MAX_LENGTH)
}

pub(crate) struct ContactKernel<'a, B> {
    pub cast: Cast<'a>,
    pub outcomes: &'a [Outcome],
    pub kinds: &'a [SteeringParams],
    /// For an ordinal, a vector in the unit ball that is its own: the way out of a pile.
    pub burst: B,
    pub dt: f32,
}

impl<B: Fn(usize) -> Vec3 + Sync> Kernel for ContactKernel<'_, B> {
    /// Whether the agent is crushed in a pile.
    type Output = bool;
    type Extra = Vec<Contact>;

    #[inline(always)]
    fn run<S: Simd, const IS_3D: bool>(
        &self,
        probe: &mut Probe<'_, S>,
        crushed: &mut [bool],
        contacts: &mut Vec<Contact>,
    ) {
        let (simd, ordinals, points) = (probe.simd, probe.lanes(), &probe.tree.packets);
        let own = ordinals.map(|ordinal| &self.cast.movers[ordinal]);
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
        let profiles = own.map(|mover| &self.cast.profiles[mover.profile as usize]);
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
        let (first, mut overlaps) = (contacts.len(), i32x8::splat(simd, 0));
        for &ordinal in probe.candidates() {
            let (other, other_extent) =
                (&self.cast.movers[ordinal as usize], points.extents[ordinal as usize]);
            if !other.role.has(Role::SOLID) {
                continue;
            }
            let (offset, same_floor) =
                storeys.see(at.offset_to(positions.splat(simd, ordinal), wrap));
            let (squared, reach, size) =
                (offset.dot(offset), extent + other_extent, radius + other.radius);
            let minded = !(masks & self.cast.profiles[other.profile as usize].layers as i32)
                .is_eq(0)
                & radius.is_le(2.0 * other.radius);
            overlaps -= (same_floor & minded & squared.is_lt(size * size)).to_vector();
            let brings = extent.is_lt(other_extent)
                | extent.is_eq(other_extent) & own_ordinals.is_lt(ordinal as i32);
            let near = solid
                & same_floor
                & brings
                & squared.is_le(reach * reach)
                & overlaps.is_le(CRUSH + 1);
            for lane in set_bits(near.to_bitmask()) {
                contacts.push(Contact {
                    a: Side::new(ordinals[lane % LANES]),
                    b: Side::new(ordinal as usize),
                    gap: squared[lane % LANES],
                    ..Contact::default()
                });
            }
        }
        let piled = (solid & overlaps.is_gt(CRUSH + 1)).to_bitmask();
        set_bits(piled).for_each(|lane| crushed[lane] = true);
        if contacts.len() - first > MOST_PAIRS && keep_nearest(contacts, first) {
            probe.note_capped();
        }
        let mut kept = first;
        for start in (first..contacts.len()).step_by(LANES) {
            let count = LANES.min(contacts.len() - start);
            let (mut a, mut b) = ([ordinals[0]; LANES], [ordinals[0]; LANES]);
            for (lane, pair) in contacts[start..start + count].iter().enumerate() {
                (a[lane], b[lane]) = (pair.a.ordinal(), pair.b.ordinal());
            }
            let way = MoverLanes::<S, false>::of(simd, &self.cast, &a).right_of_way(
                &MoverLanes::of(simd, &self.cast, &b),
                LEAST_SHARE,
                wrap,
            );
            let minded = (way.yields | way.other_yields) & Mask::first(simd, count);
            for lane in set_bits(minded.to_bitmask()).map(|lane| lane % LANES) {
                if !crushed[a[lane] - ordinals[0]] {
                    contacts[kept] = self.contact(probe.tree, a[lane], b[lane], &way, lane);
                    kept += 1;
                }
            }
        }
        contacts.truncate(kept);
    }
}

/// Cuts each agent's pairs from `first` on down to the nearest. Returns whether any were cut.
fn keep_nearest(contacts: &mut Vec<Contact>, first: usize) -> bool {
    let Some(lowest) = contacts[first..].iter().map(|contact| contact.a.ordinal()).min() else {
        return false;
    };
    let mut counts = [0; LANES];
    contacts[first..].iter().for_each(|contact| counts[contact.a.ordinal() - lowest] += 1);
    if counts.iter().all(|&count| count <= MOST_PAIRS) {
        return false;
    }
    contacts[first..].sort_unstable_by_key(|contact| {
        (contact.gap.to_bits(), contact.a.ordinal(), contact.b.ordinal())
    });
    let (mut counts, mut kept) = ([0; LANES], first);
    for i in first..contacts.len() {
        let count = &mut counts[contacts[i].a.ordinal() - lowest];
        *count += 1;
        contacts[kept] = contacts[i];
        kept += usize::from(*count <= MOST_PAIRS);
    }
    contacts.truncate(kept);
    true
}

impl<B: Fn(usize) -> Vec3> ContactKernel<'_, B> {
    #[inline(always)]
    fn contact<S: Simd>(
        &self,
        tree: &Tree,
        a: usize,
        b: usize,
        way: &RightOfWay<S>,
        lane: usize,
    ) -> Contact {
        let (first, second) = (&self.cast.movers[a], &self.cast.movers[b]);
        let (from, to) = (tree.packets.positions.at(a), tree.packets.positions.at(b));
        let (space, set) = (&tree.space, |mask: Mask<S>| mask.to_bitmask() >> lane & 1 != 0);
        let (mut offset, mut travel) = (
            space.offset(from, to),
            (self.outcomes[b].velocity - self.outcomes[a].velocity) * self.dt,
        );
        if !(first.role.has(Role::FLIES) || second.role.has(Role::FLIES)) {
            (offset, travel) = (flat(offset), flat(travel));
        }
        let size = first.radius + second.radius;
        let (mut normal, distance) = unit_and_length(offset);
        let (mut gap, felt) = (distance - size, distance < (1.0 + FEEL) * size);
        if distance < f32::EPSILON * size {
            normal = unit_and_length((self.burst)(b) - (self.burst)(a)).0;
        } else if !felt {
            normal = passing_normal(offset, travel, size).unwrap_or(normal);
            gap = max(normal.dot(offset) - size, 0.0);
        }
        let opposed = set(way.opponents & way.yields & way.other_yields);
        let covered = |own: &Mover, other: &Mover, at: Vec3| {
            own.role.has(Role::SHARES_GOAL)
                && (other.is_planted() || opposed && !other.role.has(Role::DRIVEN))
                && space.offset(own.shared_goal.extend(0.0), flat(at)).length() < size
        };
        let side = |ordinal: usize, yields: bool, covered: bool| {
            Side::new(ordinal)
                .and_if(yields, Side::YIELDS)
                .and_if(covered, Side::COVERED)
                .and_if(set(way.same_goal), Side::SAME_GOAL)
                .and_if(opposed, Side::OPPOSED)
                .and_if(
                    felt & yields & !self.cast.movers[ordinal].role.has(Role::COASTS),
                    Side::FEELS,
                )
        };
        let (a, b) = (
            side(a, set(way.yields), covered(first, second, to)),
            side(b, set(way.other_yields), covered(second, first, from)),
        );
        let mut give = way.squeeze[lane] * size;
        // Nothing parts two that squeeze until both have stopped, or they have the same goal.
        if !set(way.same_goal) && Role(first.role.0 | second.role.0).has(Role::DRIVEN) {
            gap += core::mem::take(&mut give);
        }
        Contact { a, b, normal, gap, size, give, share: way.share[lane] }
    }
}

/// The direction between two bodies where they first touch, or else where they pass nearest. The
/// present direction would stop fast bodies that are about to pass clear of each other.
#[inline]
fn passing_normal(offset: Vec3, travel: Vec3, size: f32) -> Option<Vec3> {
    let (way, length) = unit_and_length(travel);
    let nearest = -offset.dot(way);
    if nearest <= 0.0 {
        return None;
    }
    let miss = (offset + way * nearest).length_squared();
    let until = min(nearest - sqrt(max(size * size - miss, 0.0)), length);
    let (normal, distance) = unit_and_length(offset + way * until);
    (distance > 0.0).then_some(normal)
}
