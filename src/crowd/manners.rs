//! What agents make of their nearest friends before ORCA: it feeds spacing and negotiation.

use super::mover::{Mover, Role};
use super::negotiation::{EARSHOT, Negotiator, Neighbour, Settlement};
use super::orca::{ByRank, MARGIN, OrcaInput};
use super::progress::Progress;
use super::right_of_way::{Cast, MoverLanes, RightOfWay};
use super::spacing::{AT_EASE, Passerby, RANGE, Spacing};
use super::touch::Touch;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, greater, keep, lesser, set_bits, splat};
use crate::types::Profile;
use alloc::vec::Vec;
use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

/// An agent swerves freely while it has this many radii to go.
const FAR: f32 = 6.0;

/// What is remembered of each agent, by its ordinal.
#[derive(Clone, Copy)]
pub(crate) struct Memories<'a> {
    pub progress: &'a (dyn Fn(usize) -> &'a Progress + Sync),
    /// From 0 to 1.
    pub luck: &'a (dyn Fn(usize) -> f32 + Sync),
    pub dt: f32,
}

/// The velocity that avoidance chooses for one agent, and what that learns on the way.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dodge {
    pub velocity: Vec3,
    pub touch: Touch,
}

/// What avoidance finds for a few agents only.
#[derive(Default)]
pub(crate) struct Findings {
    /// How many agents looked ahead.
    pub looked: usize,
    /// Ordinals, and their claims for the next step.
    pub claims: Vec<(usize, Settlement)>,
    /// Those that are stuck, and their [`Progress::surroundings`].
    pub surroundings: Vec<(usize, u8)>,
}

/// One neighbour of each lane, out of the vectors.
struct Heard {
    ordinals: [usize; LANES],
    x: [f32; LANES],
    y: [f32; LANES],
    distance: [f32; LANES],
    /// Bit sets: the lanes in which it is a friend within earshot, and has the same goal.
    lanes: u64,
    same_goal: u64,
}

/// Eight agents, as they meet their neighbours from the nearest on.
pub(super) struct Manners<'a, 'm, S: Simd> {
    cast: &'a Cast<'a>,
    memories: Memories<'m>,
    ordinals: &'a [usize; LANES],
    goal_distance: f32x8<S>,
    frustration: f32x8<S>,
    speed: f32x8<S>,
    inverse_top_speed: f32x8<S>,
    spacing: Spacing<S>,
    spaces: Mask<S>,
    walks: Mask<S>,
    negotiates: Mask<S>,
    heard: ByRank<Heard>,
    /// The sum of the distances to bodies that cannot be moved.
    surroundings: f32x8<S>,
}

impl<'a, 'm, S: Simd> Manners<'a, 'm, S> {
    /// `None` if none of the agents that are `active` can have any use for it.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn new(
        cast: &'a Cast<'a>,
        memories: Memories<'m>,
        ordinals: &'a [usize; LANES],
        movers: &[&Mover; LANES],
        own: &MoverLanes<S>,
        frustration: f32x8<S>,
        active: Mask<S>,
    ) -> Option<Self> {
        let (simd, walks) = (own.radius.simd, active & !own.has(Role::FLIES));
        let goal_distance = each(simd, movers, |mover| mover.goal_distance);
        let spaces = walks
            & own.has(Role::DRIVEN)
            & goal_distance.is_gt(0.0)
            & (frustration.is_gt(AT_EASE) | own.has(Role::IN_CLAIM));
        if !(spaces | own.has(Role::STUCK)).any_true() && !cast.roles.has(Role::CLAIMS) {
            return None;
        }
        let (one, tiny) = (splat(simd, 1.0), splat(simd, f32::MIN_POSITIVE));
        let preferred = Wide::<S, false>::each(simd, movers, |m| m.preferred);
        let speed = preferred.dot(preferred).sqrt();
        let restraint = |&ordinal: &usize| match cast.movers[ordinal].role.has(Role::IN_CLAIM) {
            true => 0.01 * f32::from((memories.progress)(ordinal).claim.restraint),
            false => 0.0,
        };
        let heading = preferred * (one / greater(speed, tiny));
        Some(Self {
            cast,
            memories,
            ordinals,
            goal_distance,
            frustration,
            speed,
            inverse_top_speed: one / greater(own.speed_limit, tiny),
            spacing: Spacing::new(heading, one - each(simd, ordinals, restraint)),
            spaces,
            walks,
            negotiates: walks & own.has(Role::CLAIMS | Role::STUCK),
            heard: ByRank::new(),
            surroundings: splat(simd, 0.0),
        })
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn meet<const IS_3D: bool>(
        &mut self,
        own: &MoverLanes<S>,
        other: &MoverLanes<S>,
        ordinals: &[usize; LANES],
        way: &RightOfWay<S>,
        input: &OrcaInput<S, IS_3D>,
    ) {
        let friend = input.counted & way.other_yields & !way.opponents & !other.has(Role::FLIES);
        self.surroundings += keep(input.counted & !friend, input.distance);
        // Those who squeeze count as that much smaller.
        let distance = input.distance / input.clearance * MARGIN;
        let (simd, towards) = (distance.simd, input.offset.flat() * input.inverse);
        let counted = friend
            & self.spaces
            & way.share.is_gt(0.0)
            & other.has(Role::DRIVEN)
            & distance.is_lt(RANGE);
        if counted.any_true() {
            let (velocity, frustration) = self.cast.headways_of(simd, ordinals);
            let inverse =
                splat(simd, 1.0) / greater(other.speed_limit, splat(simd, f32::MIN_POSITIVE));
            self.spacing.add(&Passerby {
                towards,
                distance,
                velocity: velocity * self.inverse_top_speed,
                preferred: self.cast.preferred(simd, ordinals) * inverse,
                frustration,
                fellow: way.same_goal & !own.has(Role::SEEKS_SLOT),
                counted,
            });
        }
        let near = friend & self.walks & distance.is_lt(EARSHOT);
        if self.cast.roles.has(Role::CLAIMS | Role::STUCK) && near.any_true() {
            self.negotiates |= near & other.has(Role::IN_CLAIM | Role::STUCK);
            self.heard.push(Heard {
                ordinals: *ordinals,
                x: towards.x.to_array(),
                y: towards.y.to_array(),
                distance: distance.to_array(),
                lanes: near.to_bitmask(),
                same_goal: way.same_goal.to_bitmask(),
            });
        }
    }

    /// Notes the claims of agents that are `at` these points, and adjusts their `preferred` velocities.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn conclude<const IS_3D: bool>(
        &self,
        own: &MoverLanes<S>,
        at: Wide<S, IS_3D>,
        preferred: &mut Wide<S, IS_3D>,
        out: &mut [Dodge],
        findings: &mut Findings,
    ) {
        for lane in set_bits(self.negotiates.to_bitmask()).map(|lane| lane % LANES) {
            let ordinal = self.ordinals[lane];
            let settlement =
                negotiate(self.cast, self.memories, ordinal, at.lane(lane), lane, &self.heard);
            out[lane].touch.add_if(settlement.place > 0, Touch::WALLED_IN);
            findings.claims.push((ordinal, settlement));
        }
        for lane in
            set_bits((own.has(Role::STUCK) & self.walks).to_bitmask()).map(|lane| lane % LANES)
        {
            let radii = (self.surroundings[lane] / own.radius[lane]) as u32;
            findings.surroundings.push((self.ordinals[lane], 1 + (radii % 255) as u8));
        }
        let (&Self { goal_distance, frustration, .. }, top_speed) = (self, own.speed_limit);
        let freedom = lesser(goal_distance / (own.radius * FAR), splat(self.speed.simd, 1.0));
        let spaced =
            self.spacing.velocity(self.speed * self.inverse_top_speed, frustration, freedom);
        preferred.x = self.spaces.select(spaced.x * top_speed, preferred.x);
        preferred.y = self.spaces.select(spaced.y * top_speed, preferred.y);
    }
}

#[inline(never)]
fn negotiate(
    cast: &Cast<'_>,
    Memories { progress, luck, dt }: Memories<'_>,
    ordinal: usize,
    position: Vec3,
    lane: usize,
    heard: &[Heard],
) -> Settlement {
    let neighbours = heard.iter().filter(|heard| heard.lanes >> lane & 1 != 0).map(|heard| {
        let mover = &cast.movers[heard.ordinals[lane]];
        Neighbour {
            mover,
            headway: &cast.headways[heard.ordinals[lane]],
            progress: progress(heard.ordinals[lane]),
            towards: Vec2::new(heard.x[lane], heard.y[lane]),
            distance: heard.distance[lane],
            same_goal: heard.same_goal >> lane & 1 != 0,
        }
    });
    let (mover, &Profile { time_scale, squeeze, .. }) =
        (&cast.movers[ordinal], cast.profile_of(ordinal));
    let (progress, luck) = (progress(ordinal), luck(ordinal));
    Negotiator { mover, progress, position, time_scale, squeeze, dt, luck }.negotiate(neighbours)
}
