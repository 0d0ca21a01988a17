//! Which way an agent faces, and how far it banks. Eight are turned at once.

use crate::crowd::Touch;
use crate::goal::{Intent, Memory, Pose, World};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{Wide, greater, keep, lesser, splat};
use crate::math::{direction, is_zero};
use crate::params::SteeringParams;
use crate::types::Body;
use core::f32::consts::PI;
use fearless_simd::{f32x8, prelude::*};
use glam::{Vec2, Vec3};

/// Below this share of top speed an agent is only being jostled, and does not turn to face its
/// velocity.
pub(super) const SHUFFLING: f32 = 0.1;
/// Below this share of top speed a vehicle is pinned by what it touches, and pivots.
const PINNED: f32 = 0.03;
/// Seconds in which a flier rolls into a turn.
const ROLL_TIME: f32 = 0.25;

/// The cosine and sine of the most that a kind turns in `dt`; minus infinity if it faces any way at
/// once.
pub(super) fn widest_turn(SteeringParams { motion, .. }: &SteeringParams, dt: f32) -> Vec2 {
    let angle = motion.max_turn_rate.or(motion.facing_rate).map(|rate| rate * dt);
    angle.filter(|&angle| angle < PI).map_or(Vec2::NEG_INFINITY, direction)
}

/// What any sort of agent would face, as [`Turning::gaze`] and [`Turning::stares`]. `own` is
/// its new velocity, but for any push.
pub(super) fn gaze(
    world: &World<'_>,
    body: &Body,
    intent: &Intent,
    pose: &Pose,
    memory: &Memory,
    own: Vec3,
) -> (Vec3, bool) {
    let stares = intent.faces_target;
    let wish =
        if stares { intent.shared_goal - body.position } else { intent.facing_at_rest.get() };
    let way = if body.fault.is_some() || body.stunned {
        Vec3::ZERO
    } else if body.is_scripted() {
        body.velocity
    } else if world.params(body).motion.max_turn_rate.is_none() {
        return (wish, stares);
    } else if is_zero(intent.velocity) {
        wish
    } else if own.dot(pose.facing) > PINNED * body.max_speed
        && !memory.progress.touch.has(Touch::WALL)
    {
        own
    } else {
        // A vehicle can only get going by turning, however slowly it moves.
        intent.velocity
    };
    (way, true)
}

/// Eight agents that are about to turn. Unless `IS_3D`, none flies.
pub(super) struct Turning<S: Simd, const IS_3D: bool> {
    /// Zero for one that is new.
    pub facing: Wide<S, IS_3D>,
    /// What each moves at of its own accord, and would like to.
    pub velocity: Wide<S, IS_3D>,
    pub preferred: Wide<S, IS_3D>,
    /// The way to face at rest: of any length, or zero to keep the facing that it has.
    pub gaze: Wide<S, IS_3D>,
    /// Whether it faces that way even as it moves.
    pub stares: Mask<S>,
    /// Whether it faces its preferred velocity when it is hemmed in, not the way that it is jostled.
    pub presses: Mask<S>,
    pub flies: Mask<S>,
    /// The square of the speed below which it is only being jostled.
    pub shuffling: f32x8<S>,
    /// See [`widest_turn`].
    pub widest: Wide<S, false>,
}

impl<S: Simd, const IS_3D: bool> Turning<S, IS_3D> {
    /// The new facings.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn turn(&self) -> Wide<S, IS_3D> {
        let Self { facing, velocity, preferred, gaze, flies, widest, .. } = *self;
        let slow = preferred.select(self.presses & velocity.dot(preferred).is_gt(0.0), gaze);
        let free = velocity.select(velocity.dot(velocity).is_gt(self.shuffling), slow);
        let (wanted, length) = gaze.select(self.stares, free).keep_height(flies).unit_and_length();

        let Wide { x, y, z } = facing.flat().turn_on_plan(wanted.flat(), widest);
        let mut turned = Wide { x, y, z };
        if IS_3D {
            turned = facing.turn_towards(wanted, widest).select(flies, turned);
        }
        let (turned, is_new) =
            (turned.select(length.is_gt(0.0), facing), facing.dot(facing).is_eq(0.0));
        if !is_new.any_true() {
            return turned;
        }
        let (heading, speed) = preferred.unit_and_length();
        let first = heading.select(speed.is_gt(0.0), Wide::splat(x.simd, Vec3::X));
        wanted.select(length.is_gt(0.0), first).select(is_new, turned)
    }

    /// The new banks of fliers that have `turned`. They roll from `bank` to at most the `steepest`,
    /// and to 45 degrees at the change of velocity `grip`.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn roll(
        &self,
        world: &World<'_>,
        turned: Wide<S, IS_3D>,
        [bank, steepest, grip]: [f32x8<S>; 3],
    ) -> f32x8<S> {
        if !IS_3D {
            return splat(bank.simd, 0.0);
        }
        let speed = self.velocity.dot(self.velocity).sqrt();
        let swerve = self.facing.cross(turned) * world.up.handedness() * speed;
        let lean = lesser(greater(Wide::plan(grip, swerve).bearing(), -steepest), steepest);
        let rolled = bank + (lean - bank) * (world.dt / (world.dt + ROLL_TIME));
        keep(self.flies & steepest.is_gt(0.0), rolled)
    }
}
