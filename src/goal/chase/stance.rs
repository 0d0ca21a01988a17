//! The distances at which one chaser deals with its target, and whether it has a shot.
//!
//! They run from the chaser's centre to the target's outline, which for an agent is its centre.

use super::target::Target;
use crate::goal::World;
use crate::math::{clamp, is_same_ground, max, sqrt, unit_or_zero};
use crate::params::SteeringParams;
use crate::types::Body;
use glam::Vec3;

/// The distance between neighbouring slots, and between rings, in body radii.
pub(super) const PITCH: f32 = 2.25;
/// How near to its slot counts as there, in body radii.
pub(super) const TOLERANCE: f32 = 0.25;
/// The least that the tolerance shrinks to where range is tight.
const FINEST_TOLERANCE: f32 = 0.0125;
/// A shorter reach than this many radii is lengthened to it, since solid bodies stop a hair apart.
const LEAST_REACH: f32 = 0.05;
/// A line of fire at a building ends this many radii short of its wall.
const SHORT_OF_WALL: f32 = 0.05;

#[derive(Clone, Copy)]
pub(super) struct Stance {
    /// Where the two surfaces touch.
    pub touching: f32,
    /// It can attack from nearer than this.
    pub range: f32,
    /// The ring that it would like to stand in.
    pub ring: f32,
    pub tolerance: f32,
    /// Whether that ring is far enough out for another to fit inside it by choice.
    pub ranged: bool,
}

impl Stance {
    #[inline(always)]
    pub fn new(params: &SteeringParams, body: &Body, target: &Target<'_>) -> Self {
        let (chase, touching) = (&params.chase, body.radius + target.radius);
        // A kind's lengths run to an agent's centre, or to a piece's wall.
        let agent_radius = target.agent.map_or(0.0, |agent| agent.radius);
        let inset = target.radius - agent_radius;
        let excess = if chase.surround {
            max(body.radius - params.radius, 0.0) + max(agent_radius - params.radius, 0.0)
        } else {
            0.0
        };
        let range = chase.reach.map_or(chase.attack_range + excess + inset, |reach| {
            touching + max(reach, LEAST_REACH * body.radius)
        });
        let keeps = chase.keep_distance > 0.0 && chase.surround;
        let closest = max(touching, if keeps { chase.keep_distance + inset } else { 0.0 });
        let tolerance = clamp(
            0.25 * (range - closest),
            FINEST_TOLERANCE * body.radius,
            TOLERANCE * body.radius,
        );
        let (inner, pitch) = (touching + tolerance, PITCH * body.radius);
        let outer = max(range - 2.0 * tolerance, inner);
        let ring = if keeps {
            clamp(closest, inner, outer)
        } else if chase.stop_in_range {
            outer
        } else {
            // The first ring draws in if that lets one more ring stand within range.
            let spare = (outer - inner) - ((outer - inner) / pitch) as u32 as f32 * pitch;
            clamp(chase.acceptance_radius + excess + inset, inner, inner + spare)
        };
        Self {
            touching,
            range,
            ring,
            tolerance,
            ranged: keeps || chase.stop_in_range && ring > inner + pitch,
        }
    }

    /// Its range over the ground at a target that is `rise` above or below it. Within its own floor
    /// height is ignored, and beyond that the range is a straight line.
    #[inline(always)]
    pub fn range_at(&self, params: &SteeringParams, body: &Body, rise: f32) -> f32 {
        if rise.abs() <= params.storey(body.flies) {
            self.range
        } else {
            sqrt(max(self.range * self.range - rise * rise, 0.0))
        }
    }

    /// Whether a chaser at `from` could attack the point `nearest` of its target's outline.
    #[inline(always)]
    pub fn has_shot(
        &self,
        world: &World<'_>,
        body: &Body,
        target: &Target<'_>,
        from: Vec3,
        nearest: Vec3,
    ) -> bool {
        let (params, offset) = (world.params(body), nearest - from);
        let range = self.range_at(params, body, offset.z);
        body.movable(offset).length_squared() < range * range
            && is_same_ground(offset, params.storey(body.flies))
            && has_line_of_fire(world, body, target, from, nearest)
    }
}

#[inline]
fn has_line_of_fire(
    world: &World<'_>,
    body: &Body,
    target: &Target<'_>,
    from: Vec3,
    nearest: Vec3,
) -> bool {
    match (target.building, &target.agent) {
        (None, Some(agent)) => world.can_strike(body, agent, from, nearest),
        _ => {
            let wall = nearest
                + unit_or_zero(from - nearest) * (target.radius + SHORT_OF_WALL * body.radius);
            world.ground_for(body).is_open() || world.is_in_sight(from, wall)
        }
    }
}

/// The stance last worked out, which the next chaser mostly shares.
#[derive(Default)]
pub(crate) struct LastStance(Option<((u32, u32), Stance)>);

impl LastStance {
    /// As [`Stance::new`]. Profiles and keys last for one step, and so must this.
    #[inline(always)]
    pub(super) fn of(
        &mut self,
        params: &SteeringParams,
        body: &Body,
        target: &Target<'_>,
    ) -> Stance {
        let key = (body.tag.profile(), target.key);
        match self.0 {
            Some((known, stance)) if known == key => stance,
            _ => self.0.insert((key, Stance::new(params, body, target))).1,
        }
    }
}
