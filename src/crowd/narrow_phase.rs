//! The narrow phase: makes contacts of the pairs that the broad phase found, eight at a time.

use super::contact::{Contact, Side, thresholds};
use super::mover::Role;
use super::outcome::Outcome;
use super::right_of_way::{Cast, MoverLanes};
use crate::index::Probe;
use crate::math::mask::{Compare, Mask};
use crate::math::unit_or_zero;
use crate::math::wide::{LANES, Wide, fours, greater, keep, lesser, set_bits, splat};
use alloc::vec::Vec;
use fearless_simd::{f32x8, i32x8, prelude::*};
use glam::Vec3;

/// Bodies with a gap of less than this share of their summed radii feel each other.
pub(crate) const FEEL: f32 = 0.15;
/// The share of a push that falls to the higher rank. With none at all, a body caught between two
/// of a higher rank would have nowhere to go.
const LEAST_SHARE: f32 = 0.02;

pub(crate) struct NarrowPhase<'a> {
    pub cast: Cast<'a>,
    pub outcomes: &'a [Outcome],
    /// For an ordinal, a vector in the unit ball that is its own: the way out of a pile.
    pub burst: &'a (dyn Fn(usize) -> Vec3 + Sync),
    pub dt: f32,
}

impl NarrowPhase<'_> {
    /// Appends a contact between the ordinals `a` and `b` in each `live` lane, if either minds the other.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(super) fn collide<S: Simd, const IS_3D: bool>(
        &self,
        probe: &Probe<'_, S>,
        [a, b]: [&[usize; LANES]; 2],
        live: Mask<S>,
        contacts: &mut Vec<Contact>,
    ) {
        let (simd, wrap, columns) =
            (probe.simd, probe.wrap(), probe.tree.packets.positions.borrow());
        let first = MoverLanes::<S, false>::of(simd, &self.cast, a);
        let second = MoverLanes::of(simd, &self.cast, b);
        let way = first.right_of_way(&second, LEAST_SHARE, wrap);
        let (from, to) = (columns.pick::<S, IS_3D>(simd, a), columns.pick(simd, b));
        let airborne = first.has(Role::FLIES) | second.has(Role::FLIES);
        let (offset, size) =
            (from.offset_to(to, wrap).keep_height(airborne), first.radius + second.radius);

        let (mut normal, distance) = offset.unit_and_length();
        let (mut gap, felt) = (distance - size, distance.is_lt(size * (1.0 + FEEL)));
        if !(felt | !live).all_true() {
            let closing = self.velocities(simd, b) - self.velocities(simd, a);
            let travel = (closing * splat(simd, self.dt)).keep_height(airborne);
            let (passing, passes) = passing_normal(offset, travel, size);
            normal = passing.select(passes & !felt, normal);
            gap = felt.select(gap, greater(normal.dot(offset) - size, splat(simd, 0.0)));
        }
        // Nothing parts two that squeeze until both have stopped, or they have the same goal.
        let squeezes = !way.same_goal & (first.has(Role::DRIVEN) | second.has(Role::DRIVEN));
        let give = way.squeeze * size;
        gap += keep(squeezes, give);
        let [push_below, brake_above] = thresholds(gap, keep(!squeezes, give), size, self.dt);

        let opposed = way.opponents & way.yields & way.other_yields;
        let mut sides = [[0; LANES]; 2];
        for (side, (ordinals, own, other, at, yields)) in sides.iter_mut().zip([
            (a, &first, &second, to, way.yields),
            (b, &second, &first, from, way.other_yields),
        ]) {
            let to_goal = own.shared_goal.offset_to(at.flat(), wrap);
            let covered = own.has(Role::SHARES_GOAL)
                & (other.has(Role::FIXED) | opposed)
                & !other.has(Role::DRIVEN)
                & to_goal.dot(to_goal).is_lt(size * size);
            *side = (i32x8::load_array(simd, ordinals.map(|ordinal| ordinal as i32))
                | yields.to_vector() & Side::YIELDS
                | covered.to_vector() & Side::COVERED
                | way.same_goal.to_vector() & Side::SAME_GOAL
                | gap.is_gt(0.0).to_vector() & Side::APART
                | opposed.to_vector() & Side::OPPOSED
                | (felt & yields & !own.has(Role::COASTS)).to_vector() & Side::FEELS)
                .to_array();
        }

        let coincide = distance.is_lt(size * f32::EPSILON).to_bitmask();
        let minded = (way.yields | way.other_yields) & live;
        for lane in set_bits(minded.to_bitmask()).map(|lane| lane % LANES) {
            contacts.push(Contact {
                a: Side(sides[0][lane]),
                b: Side(sides[1][lane]),
                normal: match coincide >> lane & 1 {
                    0 => normal.lane(lane),
                    _ => unit_or_zero((self.burst)(b[lane]) - (self.burst)(a[lane])),
                },
                share: way.share[lane],
                push_below: push_below[lane],
                brake_above: brake_above[lane],
            });
        }
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn velocities<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        ordinals: &[usize; LANES],
    ) -> Wide<S, IS_3D> {
        let [x, y, z, _] =
            fours(simd, ordinals, |&ordinal| self.outcomes[ordinal].velocity.extend(0.0).into());
        Wide { x, y, z: if IS_3D { z } else { splat(simd, 0.0) } }
    }
}

/// The direction between two bodies where they first touch, or else where they pass nearest, and the
/// lanes that have one. The present direction would stop fast bodies that are about to pass clear of
/// each other.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn passing_normal<S: Simd, const IS_3D: bool>(
    offset: Wide<S, IS_3D>,
    travel: Wide<S, IS_3D>,
    size: f32x8<S>,
) -> (Wide<S, IS_3D>, Mask<S>) {
    let (way, length) = travel.unit_and_length();
    let nearest = -offset.dot(way);
    let miss = offset + way * nearest;
    let depth = greater(size * size - miss.dot(miss), splat(size.simd, 0.0)).sqrt();
    let (normal, distance) = (offset + way * lesser(nearest - depth, length)).unit_and_length();
    (normal, nearest.is_gt(0.0) & distance.is_gt(0.0))
}
