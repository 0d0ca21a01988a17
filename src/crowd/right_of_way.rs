//! Which of two agents gives way, and by how much. Avoidance and contacts both ask here.
//!
//! The first rule that applies decides:
//!
//! 1. A body that cannot move, or does not mind the other, never gives way.
//! 2. Opponents do not give way to each other: each is stopped by the other, and that is all. Two
//!    agents are opponents if their teams differ, or if one chases the other.
//! 3. The lower rank gives way to the higher.
//! 4. Of two with the same goal, one that is awake gives way to one that is asleep, unless it has a
//!    slot of its own to get to.
//! 5. Both do, the lighter the more. Of two with the same goal, the nearer counts as heavier.

use super::mover::{Headway, Mover, Role};
use crate::math::Space;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, fours, keep, lesser, splat};
use crate::types::Profile;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// How many times heavier the one that is nearer to a shared goal counts.
const NEARER: f32 = 4.0;
/// How many times more of a push the higher rank takes from one with the same goal, or stuck with it.
/// Those press together, and with shares as uneven as strangers' their contacts would never settle.
const AMONG_FELLOWS: f32 = 10.0;

/// The movers of a step, and which rules any of them needs. The others are skipped.
#[derive(Clone, Copy)]
pub(crate) struct Cast<'a> {
    pub movers: &'a [Mover],
    pub headways: &'a [Headway],
    pub profiles: &'a [Profile],
    /// Every role that any of them has.
    pub roles: Role,
    /// Whether anybody's mask leaves somebody out.
    pub blind_spots: bool,
    /// Whether anybody has no contacts.
    pub phantoms: bool,
    pub chasers: bool,
    /// Whether anybody is not in the default team.
    pub teams: bool,
    /// Whether any kind may squeeze.
    pub squeezers: bool,
}

impl Cast<'_> {
    #[inline(always)]
    pub fn profile_of(&self, ordinal: usize) -> &Profile {
        &self.profiles[self.movers[ordinal].profile as usize]
    }

    /// The preferred velocities of eight movers.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(super) fn preferred<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        ordinals: &[usize; LANES],
    ) -> Wide<S, IS_3D> {
        Wide::with_fourth(
            simd,
            ordinals,
            #[inline(always)]
            |&at| self.movers[at].preferred_row(),
        )
        .0
    }

    /// The velocities and frustrations of eight movers.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub(super) fn headways_of<S: Simd, const IS_3D: bool>(
        &self,
        simd: S,
        ordinals: &[usize; LANES],
    ) -> (Wide<S, IS_3D>, f32x8<S>) {
        Wide::with_fourth(
            simd,
            ordinals,
            #[inline(always)]
            |&at| self.headways[at].as_row(),
        )
    }
}

/// Eight movers, one to a lane.
#[derive(Clone, Copy)]
pub(super) struct MoverLanes<S: Simd> {
    pub radius: f32x8<S>,
    mass: f32x8<S>,
    role: i32x8<S>,
    pub shared_goal: Wide<S, false>,
    pub goal_distance: f32x8<S>,
    pub speed_limit: f32x8<S>,
    ordinal: i32x8<S>,
    target: i32x8<S>,
    team: f32x8<S>,
    squeeze: f32x8<S>,
    layers: i32x8<S>,
    pub mask: i32x8<S>,
}

/// How each lane's agent stands to one other.
#[derive(Clone, Copy)]
pub(super) struct RightOfWay<S: Simd> {
    /// The share of a dodge or a push that falls to the agent. The other takes the rest.
    pub share: f32x8<S>,
    /// Whether the other can move or slow the agent at all.
    pub yields: Mask<S>,
    pub other_yields: Mask<S>,
    /// Whether the other comes first, so that the agent should not press on it.
    pub defers: Mask<S>,
    pub same_goal: Mask<S>,
    pub opponents: Mask<S>,
    /// Whether the other is the one that the agent chases.
    pub chases: Mask<S>,
    /// The share of their summed radii by which the two may overlap to get past each other.
    pub squeeze: f32x8<S>,
}

impl<S: Simd> MoverLanes<S> {
    #[inline(always)]
    pub fn of(simd: S, cast: &Cast<'_>, ordinals: &[usize; LANES]) -> Self {
        let ([a, b, c, d, e, f, g, h], all) = (*ordinals, cast.movers);
        let movers = &[&all[a], &all[b], &all[c], &all[d], &all[e], &all[f], &all[g], &all[h]];
        let [radius, mass, role, speed_limit] = fours(simd, movers, |m| {
            [m.radius, m.mass, f32::from_bits(m.role.0 as u32), m.speed_limit]
        });
        let (zero, everything) = (splat(simd, 0.0), i32x8::splat(simd, -1));
        let mut lanes = Self {
            radius,
            mass,
            role: role.bitcast(),
            shared_goal: Wide::plan(zero, zero),
            goal_distance: zero,
            speed_limit,
            ordinal: zero.bitcast(),
            target: everything,
            team: zero,
            squeeze: zero,
            layers: everything,
            mask: everything,
        };
        if cast.roles.has(Role::SHARES_GOAL) || cast.chasers {
            let [x, y, goal_distance, target] = fours(simd, movers, |m| {
                [m.shared_goal.x, m.shared_goal.y, m.goal_distance, f32::from_bits(m.target)]
            });
            (lanes.shared_goal, lanes.target) = (Wide::plan(x, y), target.bitcast());
            lanes.goal_distance = goal_distance;
            lanes.ordinal = each(simd, ordinals, |&at| f32::from_bits(at as u32)).bitcast();
        }
        if cast.squeezers {
            lanes.squeeze = each(simd, movers, |m| cast.profiles[m.profile as usize].squeeze);
        }
        if cast.teams {
            let team = |mover: &&Mover| f32::from(cast.profiles[mover.profile as usize].team);
            lanes.team = each(simd, movers, team);
        }
        if cast.blind_spots {
            let profiles = movers.map(|mover| &cast.profiles[mover.profile as usize]);
            lanes.layers = i32x8::load_array(simd, profiles.map(|profile| profile.layers as i32));
            lanes.mask = i32x8::load_array(simd, profiles.map(|profile| profile.mask as i32));
        }
        lanes
    }

    #[inline(always)]
    pub fn has(&self, role: Role) -> Mask<S> {
        (self.role & role.0).is_gt(0)
    }

    #[inline(always)]
    pub fn rank(&self) -> i32x8<S> {
        self.role >> Role::FLAG_BITS
    }

    #[inline(always)]
    pub fn chases(&self, other: &Self) -> Mask<S> {
        self.target.is_eq(other.ordinal)
    }

    /// Whether it stands, and nothing can move it.
    #[inline(always)]
    pub fn is_planted(&self) -> Mask<S> {
        self.has(Role::FIXED) & !self.has(Role::DRIVEN)
    }

    /// `least_share` is what falls to the higher rank.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn right_of_way(
        &self,
        other: &Self,
        least_share: f32,
        wrap: Option<&Space>,
    ) -> RightOfWay<S> {
        let all = |x: f32| splat(self.radius.simd, x);
        let (apart, size) =
            (self.shared_goal.offset_to(other.shared_goal, wrap), self.radius + other.radius);
        let chases = self.chases(other);
        let opponents = chases | other.chases(self) | !self.team.is_eq(other.team);
        let same_goal = !opponents
            & self.has(Role::SHARES_GOAL)
            & other.has(Role::SHARES_GOAL)
            & apart.dot(apart).is_le(size * size);

        let behind = same_goal & other.goal_distance.is_lt(self.goal_distance);
        let ahead = same_goal & self.goal_distance.is_lt(other.goal_distance);
        let own_mass = ahead.select(self.mass * NEARER, self.mass);
        let other_mass = behind.select(other.mass * NEARER, other.mass);
        let mut share = other_mass / (own_mass + other_mass);

        let (asleep, other_asleep) = (self.has(Role::ASLEEP), other.has(Role::ASLEEP));
        share = (same_goal & other_asleep & !asleep & !self.has(Role::SEEKS_SLOT))
            .select(all(1.0), share);
        share = (same_goal & asleep & !other_asleep & !other.has(Role::SEEKS_SLOT))
            .select(all(0.0), share);

        let (rank, other_rank) = (self.rank(), other.rank());
        let outranked = rank.is_lt(other_rank);
        let fellows = same_goal | self.has(Role::STUCK) & other.has(Role::STUCK);
        let least = fellows.select(all(least_share * AMONG_FELLOWS), all(least_share));
        share = outranked.select(all(1.0) - least, share);
        share = rank.is_gt(other_rank).select(least, share);

        share = opponents.select(all(0.5), share);

        let yields = !self.has(Role::FIXED) & !(self.mask & other.layers).is_eq(0);
        let other_yields = !other.has(Role::FIXED) & !(other.mask & self.layers).is_eq(0);
        share = yields.select(other_yields.select(share, all(1.0)), all(0.0));
        let defers = !other_yields | opponents | outranked | behind;
        let squeeze = keep(yields & other_yields & !opponents, lesser(self.squeeze, other.squeeze));
        RightOfWay { share, yields, other_yields, defers, same_goal, opponents, chases, squeeze }
    }
}
