//! Which way an agent faces, and how far it banks.

use crate::crowd::Touch;
use crate::goal::{Aim, Intent, Memory, World};
use crate::index::load;
use crate::math::mask::Compare;
use crate::math::wide::{LANES, Wide, splat, with_simd};
use crate::math::{bearing, clamp, direction, is_zero, turn_towards, unit_or_zero};
use crate::params::SteeringParams;
use crate::types::{Body, Profile};
use core::f32::consts::PI;
use fearless_simd::{Level, prelude::*};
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

/// Agents whose turns are made together.
pub(super) const RUN: usize = 32;

/// The turns of a run of walkers, by axis, so that they are made several at once.
#[derive(Default)]
pub(super) struct Turns {
    facings: [[f32; RUN]; 2],
    wanted: [[f32; RUN]; 2],
    most: [[f32; RUN]; 2],
}

impl Turns {
    /// Takes in that the agent at a `place` in the run would turn from `facing` to the way `wanted`.
    #[inline(always)]
    pub fn plan(&mut self, place: usize, turn: &Turn, facing: Vec3, wanted: Vec3) {
        let most = turn.most.unwrap_or(Vec2::NEG_INFINITY);
        for axis in 0..2 {
            self.facings[axis][place] = facing[axis];
            self.wanted[axis][place] = wanted[axis];
            self.most[axis][place] = most[axis];
        }
    }

    #[inline(never)]
    pub fn make(&mut self) {
        with_simd!(Level::baseline(), simd => for start in (0..RUN).step_by(LANES) {
            let from = lanes(simd, &self.facings, start);
            let (to, length) = lanes(simd, &self.wanted, start).unit_and_length();
            let turned = from.turn_on_plan(to, lanes(simd, &self.most, start));
            let turned = turned.select(length.is_gt(0.0), from);
            turned.x.store_slice(&mut self.facings[0][start..][..LANES]);
            turned.y.store_slice(&mut self.facings[1][start..][..LANES]);
        });
    }

    #[inline(always)]
    pub fn facing(&self, place: usize) -> Vec2 {
        Vec2::new(self.facings[0][place], self.facings[1][place])
    }
}

#[inline(always)]
fn lanes<S: Simd>(simd: S, [x, y]: &[[f32; RUN]; 2], start: usize) -> Wide<S, false> {
    Wide { x: load(simd, x, start), y: load(simd, y, start), z: splat(simd, 0.0) }
}

/// Whether a facing is set, and lies in the ground plan.
#[inline(always)]
pub(super) fn is_level(facing: Vec3) -> bool {
    facing.z == 0.0 && !is_zero(facing)
}

/// Turns and banks any sort of agent. `memory` must already hold this step's velocity.
#[inline(always)]
pub(super) fn turn_freely(
    world: &World<'_>,
    turn: &Turn,
    body: &Body,
    intent: &Intent,
    memory: &mut Memory,
) {
    let own = memory.velocity - memory.carried;
    let wanted = if body.fault.is_some() || body.stunned {
        Vec3::ZERO
    } else if body.is_scripted() {
        body.movable(body.velocity)
    } else if !turn.steers {
        way_to_face(body, body.position, own, intent)
    } else if is_zero(intent.velocity) {
        way_to_face(body, body.position, Vec3::ZERO, intent)
    } else if own.dot(memory.facing) > PINNED * body.max_speed
        && !memory.progress.touch.has(Touch::WALL)
    {
        own
    } else {
        // It can only get going by turning, however slowly it moves.
        intent.velocity
    };
    if !body.flies && memory.facing.z != 0.0 {
        memory.facing = unit_or_zero(body.movable(memory.facing));
    }
    let (before, wanted) = (memory.facing, unit_or_zero(wanted));
    if is_zero(before) {
        let first = [wanted, unit_or_zero(intent.velocity)].into_iter().find(|&way| !is_zero(way));
        memory.facing = first.unwrap_or(Vec3::X);
    } else if !is_zero(wanted) {
        memory.facing = turn.most.map_or(wanted, |most| turn_towards(before, wanted, most));
    }
    bank(world, body, before.truncate().perp_dot(memory.facing.truncate()), memory);
}

/// Rolls a flier into a `turn`, which is the sine of its angle seen from above.
#[inline(always)]
fn bank(world: &World<'_>, body: &Profile, turn: f32, memory: &mut Memory) {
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

/// For an agent whose `own` velocity leaves it free to turn: a vector of any length, or zero to keep
/// the facing that it has.
#[inline(always)]
pub(super) fn way_to_face(body: &Profile, position: Vec3, own: Vec3, intent: &Intent) -> Vec3 {
    let shuffling = SHUFFLING * body.max_speed;
    if intent.faces_target {
        body.movable(intent.shared_goal - position)
    } else if own.length_squared() > shuffling * shuffling {
        own
    } else if intent.aim == Aim::Velocity && own.dot(intent.velocity) > 0.0 {
        // An agent that is hemmed in faces its preferred velocity, not the way that it is jostled.
        intent.velocity
    } else {
        intent.facing_at_rest.get()
    }
}
