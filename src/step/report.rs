//! Turns the step's results into moves, and remembers what the next step needs.

use super::batch::{RUN, Run, fetch_next};
use super::crowd::Outcomes;
use super::facing::{bank, face};
use super::movers::attainable;
use crate::avoid::Outcome;
use crate::goal::{Aim, Gaze, Intent, Memory, Party, Resolve, World};
use crate::math::{MAX_LENGTH, all_in_range, clamp, max, min};
use crate::types::{Body, Move};
use glam::Vec3;

/// A speed below this share of top speed is rounding error, and becomes exact stillness.
const STILL: f32 = 1e-4;
/// A far destination has changed once it moves by this share of its distance, up to so many radii.
const FAR_CHANGE: (f32, f32) = (0.05, 4.0);
/// A near one has once it moves by half its acceptance radius, or this many radii if that is more.
const LEAST_CHANGE: f32 = 0.1;
/// How many times looser those are for a place by a target.
const LOOSER: f32 = 3.0;

/// All of an agent's move that does not wait for the crowd.
#[inline(always)]
pub(super) fn resolve(
    world: &World<'_>,
    body: &Body,
    intent: &mut Intent,
    memory: &mut Memory,
) -> Resolve {
    if !all_in_range(intent.destination) {
        intent.destination = intent.destination.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
    }
    let Intent { destination, acceptance, velocity, status, attack, .. } = *intent;
    let ahead = if intent.aim == Aim::Velocity { Gaze::Onward } else { Gaze::Ahead };
    Resolve {
        destination,
        acceptance,
        velocity,
        status,
        attack,
        gaze: if intent.faces_target { Gaze::Target } else { ahead },
        destination_changed: flag_destination(world, body, intent, memory),
    }
}

/// Without `outcomes`, nothing was in anybody's way.
pub(super) fn conclude(
    world: &World<'_>,
    run: &mut Run<'_>,
    outcomes: Option<Outcomes<'_>>,
    moves: &mut [Move<Vec3>],
) {
    run.each(|body, memory, slate| {
        let outcome = outcomes.and_then(|outcomes| outcomes.of(body.agent));
        take_velocity(world, body, outcome, slate.resolve().velocity, memory);
    });
    let mut turns = [0.0; RUN];
    run.each_with(&mut turns, |body, memory, slate, turn| {
        if outcomes.is_some() {
            fetch_next(memory, slate);
        }
        *turn = face(world, body, slate.resolve(), memory)
    });
    if world.deep {
        run.each_with(&mut turns, |body, memory, _, turn| bank(world, body, *turn, memory));
    }
    run.each_with(moves, |body, memory, slate, step| {
        if body.fault.is_none() {
            (memory.position, memory.seen) = (body.position, true);
        }
        *step = move_of(world.ids[body.agent], slate.resolve(), memory);
    });
}

#[inline(always)]
fn take_velocity(
    world: &World<'_>,
    body: &Body,
    outcome: Option<&Outcome>,
    wanted: Vec3,
    memory: &mut Memory,
) {
    if body.fault.is_some() || body.is_scripted() {
        (memory.velocity, memory.carried) = (Vec3::ZERO, Vec3::ZERO);
    } else if world.dt == 0.0 {
        memory.velocity = body.velocity;
    } else {
        let pushed = body.pushed;
        let unhindered = if outcome.is_none() || pushed {
            attainable(world, body, memory, wanted)
        } else {
            Vec3::ZERO
        };
        let outcome = outcome.copied().unwrap_or(Outcome::new(unhindered));
        let squared = outcome.velocity.length_squared();
        let usable =
            squared > STILL * STILL * body.max_speed * body.max_speed && squared < f32::INFINITY;
        let velocity = if usable { outcome.velocity } else { Vec3::ZERO };
        // Under a push, whatever the agent did not choose is kept out of its own momentum.
        memory.carried = if pushed { velocity - unhindered + body.push } else { Vec3::ZERO };
        (memory.velocity, memory.progress.touch) = (velocity, outcome.touch);
    }
}

#[inline(always)]
fn flag_destination(world: &World<'_>, body: &Body, intent: &Intent, memory: &mut Memory) -> bool {
    let squared =
        |from: Vec3, to: Vec3| body.movable(world.space.offset(from, to)).length_squared();
    let (moved, left) =
        (world.space.offset(memory.flagged, intent.destination).length_squared(), || {
            squared(body.position, intent.destination)
        });
    // A place by a target shifts as the others close in, and is not worth following exactly.
    let loose =
        if intent.party == Party::Placed || intent.party == Party::Queueing { LOOSER } else { 1.0 };
    let near = max(0.5 * intent.acceptance, loose * loose * LEAST_CHANGE * body.radius);
    let far = || {
        min(
            FAR_CHANGE.0 * FAR_CHANGE.0 * left(),
            FAR_CHANGE.1 * FAR_CHANGE.1 * body.radius * body.radius,
        )
    };
    // An engine that stopped at the old destination needs telling if that is not good enough now.
    let stopped_short = || {
        squared(body.position, memory.flagged)
            <= memory.flagged_acceptance * memory.flagged_acceptance
            && left() > intent.acceptance * intent.acceptance
    };
    let changed =
        !memory.seen || moved > near * near && moved > loose * loose * far() || stopped_short();
    if changed {
        (memory.flagged, memory.flagged_acceptance) = (intent.destination, intent.acceptance);
    }
    changed
}

#[inline(always)]
fn move_of(id: u64, resolve: &Resolve, memory: &Memory) -> Move<Vec3> {
    let Resolve { destination, acceptance, destination_changed, status, attack, .. } = *resolve;
    Move {
        id,
        destination,
        acceptance_radius: acceptance,
        destination_changed,
        velocity: memory.velocity,
        facing: memory.facing,
        bank: memory.bank,
        status,
        attack,
    }
}
