//! Which way an agent faces, and how far it banks.

use crate::goal::{Aim, Intent, Memory, World};
use crate::math::{
    bearing, clamp, direction, is_zero, turn_on_plan, turn_towards, unit_and_length, unit_or_zero,
};
use crate::params::SteeringParams;
use crate::types::Body;
use core::f32::consts::PI;
use glam::{Vec2, Vec3};

/// Below this share of top speed an agent is only being jostled, and does not turn to face its
/// velocity.
const SHUFFLING: f32 = 0.1;
/// Below this share of top speed a vehicle is pinned by what it touches, and pivots.
const PINNED: f32 = 0.03;
/// Seconds in which a flier rolls into a turn.
const ROLL_TIME: f32 = 0.25;

/// How far one kind turns in this step.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    /// The cosine and sine of the most; `None` if it faces any way at once.
    most: Option<Vec2>,
    /// Whether it can only move the way that it faces.
    steers: bool,
}

impl Turn {
    pub fn of(SteeringParams { motion, .. }: &SteeringParams, dt: f32) -> Self {
        let angle = motion.max_turn_rate.or(motion.facing_rate).map(|rate| rate * dt);
        let most = angle.filter(|&angle| angle < PI).map(direction);
        Self { most, steers: motion.max_turn_rate.is_some() }
    }
}

/// Turns the agent's facing, and returns the sine of the turn seen from above. `memory` must
/// already hold this step's velocity.
#[inline(always)]
pub(super) fn face(turn: &Turn, body: &Body, intent: &Intent, memory: &mut Memory) -> f32 {
    let wanted = if body.fault.is_some() || body.stunned {
        Vec3::ZERO
    } else {
        way_to_face(body, intent, memory, turn.steers)
    };
    if !body.flies && memory.facing.z != 0.0 {
        memory.facing = unit_or_zero(body.movable(memory.facing));
    }
    let before = memory.facing;
    if is_zero(before) {
        let first = [wanted, unit_or_zero(intent.velocity)].into_iter().find(|&way| !is_zero(way));
        memory.facing = first.unwrap_or(Vec3::X);
    } else if !is_zero(wanted) {
        memory.facing = match turn.most {
            Some(most) if body.flies || wanted.z != 0.0 => turn_towards(before, wanted, most),
            Some(most) => turn_on_plan(before.truncate(), wanted.truncate(), most).extend(0.0),
            None => wanted,
        };
    }
    before.truncate().perp_dot(memory.facing.truncate())
}

/// Rolls a flier into the `turn` that [`face`] made.
#[inline(always)]
pub(super) fn bank(world: &World<'_>, body: &Body, turn: f32, memory: &mut Memory) {
    let params = world.params(body);
    if !body.flies || params.flight.max_bank == 0.0 {
        memory.bank = 0.0;
    } else if world.dt > 0.0 {
        let turn = turn * world.up.handedness();
        let lean = bearing(Vec2::new(
            params.flight.bank_acceleration * world.dt,
            turn * memory.velocity.length(),
        ));
        let lean = clamp(lean, -params.flight.max_bank, params.flight.max_bank);
        memory.bank += (lean - memory.bank) * (world.dt / (world.dt + ROLL_TIME));
    }
}

/// A unit vector, or zero to keep the facing that it has.
#[inline(always)]
fn way_to_face(body: &Body, intent: &Intent, memory: &Memory, turn_limited: bool) -> Vec3 {
    let own = if body.is_scripted() {
        body.movable(body.velocity)
    } else {
        memory.velocity - memory.carried
    };
    if turn_limited && !is_zero(intent.velocity) {
        // It can only get going by turning, however slowly it moves.
        return unit_or_zero(
            if own.dot(memory.facing) > PINNED * body.max_speed
                && !memory.progress.touch.has(crate::crowd::Touch::WALL)
            {
                own
            } else {
                intent.velocity
            },
        );
    }
    if intent.faces_target {
        return unit_or_zero(body.movable(intent.shared_goal - body.position));
    }
    let (way, speed) = unit_and_length(own);
    if body.is_scripted() || speed > SHUFFLING * body.max_speed && !turn_limited {
        way
    } else if intent.aim == Aim::Velocity && own.dot(intent.velocity) > 0.0 {
        // An agent that is hemmed in faces its preferred velocity, not the way that it is jostled.
        unit_or_zero(intent.velocity)
    } else {
        intent.facing_at_rest.get()
    }
}
