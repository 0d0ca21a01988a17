//! The report phase: turns the step's results into moves, and remembers what the next step needs.

use super::batch::{Batch, LEAD};
use super::facing::{Turn, bank, face};
use super::index::Index;
use super::movers::attainable;
use crate::crowd::Outcome;
use crate::goal::{ArrivalMode, Intent, Memory, World};
use crate::math::{MAX_LENGTH, all_in_range, clamp, fetch_ahead, max, min, refill, threads};
use crate::types::{Body, Move};
use alloc::vec::Vec;
use glam::Vec3;

/// A speed below this share of top speed is rounding error, and becomes exact stillness.
const STILL: f32 = 1e-4;
/// A far destination counts as changed once it has moved by this share of its distance from the
/// agent.
const FAR_CHANGE: f32 = 0.05;
/// However far the destination is, a move of this many body radii counts.
const MOST_CHANGE: f32 = 4.0;
/// A near destination counts as changed once it has moved by half its acceptance radius, or by this
/// many body radii if that is more.
const LEAST_CHANGE: f32 = 0.1;
/// For a slot or a place in a queue, the far thresholds are multiplied by this, and the near one by
/// its square.
const LOOSER: f32 = 3.0;

#[derive(Default)]
pub(super) struct Reporter {
    /// The moves of the batch that each thread is on.
    batches: Vec<Vec<Move<Vec3>>>,
    /// By kind.
    turns: Vec<Turn>,
}

impl Reporter {
    /// `deliver` gets the moves in the input's order, a batch at a time.
    pub fn run(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        outcomes: &[Outcome],
        memories: &mut [Memory],
        intents: &mut [Intent],
        deliver: &mut dyn FnMut(&[Move<Vec3>]),
    ) {
        refill(&mut self.turns, world.kinds.iter().map(|kind| Turn::of(kind, world.dt)));
        let outcome_of = |agent: usize| outcomes.get(*index.ordinals.get(agent)? as usize);
        let report = |batch: Batch<'_>, moves: &mut Vec<Move<Vec3>>| {
            batch.map_into(
                world,
                moves,
                Move::BLANK,
                #[inline(always)]
                |body, memory, intent| {
                    if let Some(later) = outcome_of(body.agent + LEAD) {
                        fetch_ahead(later, 0);
                    }
                    take_velocity(world, body, outcome_of(body.agent), intent.velocity, memory);
                    let turn = face(&self.turns[body.kind.index()], body, intent, memory);
                    if world.is_3d {
                        bank(world, body, turn, memory);
                    }
                    conclude(world, body, intent, memory)
                },
            );
        };
        threads::relay(Batch::all(memories, intents), &mut self.batches, report, |(), moves| {
            deliver(moves)
        });
    }
}

#[inline(always)]
fn conclude(
    world: &World<'_>,
    body: &Body,
    intent: &mut Intent,
    memory: &mut Memory,
) -> Move<Vec3> {
    let mut destination_changed = false;
    if !body.coasts {
        if !all_in_range(intent.destination) {
            intent.destination = intent.destination.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
        }
        destination_changed = flag_destination(world, body, intent, memory);
        memory.thought.coasted = 0.0;
    }
    if body.fault.is_none() {
        (memory.position, memory.seen, memory.status) = (body.position, true, intent.status);
        (memory.radius, memory.layers) = (body.radius, body.layers);
    }
    Move {
        id: world.ids[body.agent],
        destination: intent.destination,
        acceptance_radius: intent.acceptance,
        destination_changed,
        velocity: memory.velocity,
        facing: memory.facing,
        bank: memory.bank,
        status: intent.reported_status(),
        attack: intent.attack,
        target: world.chased_id(intent),
        piece: world.piece_id(body, intent),
        waiting_for: intent.waiting_for(),
        distance_left: intent.distance_left(body),
    }
}

/// Without an `outcome`, nothing was in the agent's way.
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
        // In a long step even a crawl goes far, and another body may be counting on it.
        let still = STILL * min(body.max_speed, body.radius / world.dt);
        let usable = squared > still * still && squared < f32::INFINITY;
        let velocity = if usable { outcome.velocity } else { Vec3::ZERO };
        // Record the part of the velocity due to the push, so that it does not become momentum.
        memory.carried = if pushed { velocity - unhindered + body.push } else { Vec3::ZERO };
        memory.velocity = velocity;
        memory.progress.touch =
            core::hint::select_unpredictable(body.coasts, memory.progress.touch, outcome.touch);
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
    // A slot shifts as other agents close in, and is not worth following exactly.
    let loose = if intent.arrival == ArrivalMode::Slot || intent.arrival == ArrivalMode::Queue {
        LOOSER
    } else {
        1.0
    };
    let near = max(0.5 * intent.acceptance, loose * loose * LEAST_CHANGE * body.radius);
    let far = || {
        min(FAR_CHANGE * FAR_CHANGE * left(), MOST_CHANGE * MOST_CHANGE * body.radius * body.radius)
    };
    // If the engine has stopped the agent at the old destination, and that is too far from the new
    // one, it needs a new move-to call.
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
