//! Which of two agents gives way, and by how much.
//!
//! In order: one that cannot or will not move never gives way; a lower priority gives way to a
//! higher; a newcomer to a mate that rests; and otherwise both do, the lighter the more, where of
//! two mates the one nearer to their goal counts as the heavier.

use super::mover::{Mover, Role};
use crate::math::Space;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, fours, keep, splat};
use crate::types::Profile;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// How many times heavier the mate that is nearer to the goal counts.
const NEARER: f32 = 4.0;
/// The share of a contact that falls to the one with the right of way. With none at all, a body
/// caught between two such would have nowhere to go.
const LEAST_SHARE: f32 = 0.02;

#[inline(always)]
pub(super) fn are_mates(a: &Mover, b: &Mover, space: &Space) -> bool {
    let (apart, body) =
        (space.offset(a.meeting.extend(0.0), b.meeting.extend(0.0)), a.radius + b.radius);
    a.role.has(Role::MEETS) & b.role.has(Role::MEETS) & (apart.length_squared() <= body * body)
}

/// Whether each of the two can be moved or slowed by the other at all.
#[inline(always)]
pub(super) fn yields(a: &Mover, b: &Mover, profiles: &[Profile]) -> (bool, bool) {
    let (first, second) = (&profiles[a.profile as usize], &profiles[b.profile as usize]);
    (
        !a.role.has(Role::FIXED) & (first.mask & second.layers != 0),
        !b.role.has(Role::FIXED) & (second.mask & first.layers != 0),
    )
}

/// The share of a contact that `a` takes; `b` takes the rest. `None` if neither minds the other.
#[inline(always)]
pub(super) fn contact_share(
    a: &Mover,
    b: &Mover,
    yields: (bool, bool),
    mates: bool,
) -> Option<f32> {
    Some(match yields {
        (false, false) => return None,
        (true, false) => 1.0,
        (false, true) => 0.0,
        _ if a.role.rank() != b.role.rank() => {
            if a.role.rank() < b.role.rank() {
                1.0 - LEAST_SHARE
            } else {
                LEAST_SHARE
            }
        }
        _ if mates && a.role.has(Role::RESTS) != b.role.has(Role::RESTS) => {
            f32::from(b.role.has(Role::RESTS))
        }
        _ => {
            let (mut own, mut other) = (a.heft * a.heft, b.heft * b.heft);
            if mates {
                *(if a.depth < b.depth { &mut own } else { &mut other }) *= NEARER;
            }
            other / (own + other)
        }
    })
}

/// What right of way depends on, for eight agents.
#[derive(Clone, Copy)]
pub(super) struct Standing<S: Simd, const IS_3D: bool> {
    pub velocity: Wide<S, IS_3D>,
    pub radius: f32x8<S>,
    weight: f32x8<S>,
    role: i32x8<S>,
    meeting: Wide<S, false>,
    /// Left out when nobody has a meeting point.
    depth: f32x8<S>,
}

impl<S: Simd, const IS_3D: bool> Standing<S, IS_3D> {
    #[inline(always)]
    pub fn of(simd: S, movers: &[&Mover; LANES], meetings: bool) -> Self {
        let [x, y, z, radius] =
            fours(simd, movers, |m| [m.velocity.x, m.velocity.y, m.velocity.z, m.radius]);
        let [heft, role, u, v] = fours(simd, movers, |m| {
            [m.heft, f32::from_bits(m.role.0 as u32), m.meeting.x, m.meeting.y]
        });
        let zero = splat(simd, 0.0);
        Self {
            velocity: Wide { x, y, z: if IS_3D { z } else { zero } },
            radius,
            weight: heft * heft,
            role: role.bitcast(),
            meeting: Wide { x: u, y: v, z: zero },
            depth: if meetings { each(simd, movers, |m| m.depth) } else { zero },
        }
    }

    #[inline(always)]
    pub fn has(&self, role: Role) -> Mask<S> {
        (self.role & role.0).is_gt(0)
    }

    #[inline(always)]
    pub fn mates(&self, other: &Self, wrap: Option<&Space>) -> Mask<S> {
        let (apart, body) =
            (self.meeting.offset_to(other.meeting, wrap), self.radius + other.radius);
        self.has(Role::MEETS) & other.has(Role::MEETS) & apart.dot(apart).is_le(body * body)
    }

    /// Where these agents make for the very point `at`.
    #[inline(always)]
    pub fn seeks(&self, at: Wide<S, IS_3D>) -> Mask<S> {
        self.has(Role::MEETS) & self.meeting.x.is_eq(at.x) & self.meeting.y.is_eq(at.y)
    }

    /// The share of the dodging that falls to these agents, and where `other` is not to be pushed.
    /// `unseen` marks those that `other` takes no notice of.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn dodge(&self, other: &Self, mates: Mask<S>, unseen: Mask<S>) -> (f32x8<S>, Mask<S>) {
        let (zero, one) = (splat(self.radius.simd, 0.0), splat(self.radius.simd, 1.0));

        let behind = mates & other.depth.is_lt(self.depth);
        let own = (mates & !behind).select(self.weight * NEARER, self.weight);
        let others = behind.select(other.weight * NEARER, other.weight);
        let mut share = others / (own + others);
        share = (mates & other.has(Role::RESTS)).select(one, share);
        share = (mates & self.has(Role::RESTS)).select(zero, share);
        let ranks = [self.role >> Role::FLAG_BITS, other.role >> Role::FLAG_BITS];
        let (outranked, outranks) = (ranks[0].is_lt(ranks[1]), ranks[0].is_gt(ranks[1]));
        share = outranked.select(one, outranks.select(zero, share));
        let unmoved = other.has(Role::FIXED) | unseen;
        share = (unmoved | !other.has(Role::AVOIDS)).select(one, share);
        (
            keep(self.has(Role::DRIVEN) | other.has(Role::DRIVEN), share),
            unmoved | outranked | behind,
        )
    }
}
