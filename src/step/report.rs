//! The report phase: turns the step's results into moves, and remembers what the next step needs.

use super::advance::{Advance, Gaits};
use super::avoid::Avoidance;
use super::batch::Batch;
use super::index::Index;
use crate::goal::{ArrivalMode, Intent, Memory, Pose, World};
use crate::math::{MAX_LENGTH, all_in_range, clamp, max, min, set_len, threads};
use crate::types::{Body, Move};
use alloc::vec::Vec;
use glam::Vec3;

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

/// Takes the moves of a few agents, and the place of each in the game's input.
pub(crate) type Deliver<'a> = &'a mut dyn FnMut(&[u32], &[Move<Vec3>]);

#[derive(Default)]
pub(super) struct Reporter {
    /// The moves of the batch that each thread is on.
    batches: Vec<Vec<Move<Vec3>>>,
    gaits: Gaits,
}

impl Reporter {
    pub fn run<'a>(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        Avoidance { outcomes, touches, .. }: &Avoidance,
        batches: impl ExactSizeIterator<Item = (Batch<'a>, &'a mut [Pose])>,
        deliver: Deliver<'_>,
    ) {
        self.gaits.fill(world);
        let advance = Advance { world, index, outcomes, touches, gaits: &self.gaits };
        let report = |(mut batch, poses): (Batch<'_>, &mut [Pose]), moves: &mut Vec<Move<Vec3>>| {
            let first = batch.first;
            set_len(moves, poses.len(), Move::BLANK);
            advance.run(&mut batch, poses, moves);
            batch.visit(
                world,
                #[inline(always)]
                |body, memory, intent| {
                    if body.moves_plainly && world.dt > 0.0 {
                        (memory.progress.touch, memory.carried) =
                            (advance.touch_of(body.agent), Vec3::ZERO);
                    }
                    poses[body.agent - first].thought.coasted = 0.0;
                    conclude(world, body, intent, memory, &mut moves[body.agent - first]);
                },
            );
            first
        };
        threads::relay(batches, &mut self.batches, report, |first, moves| {
            deliver(&world.inputs[first..], moves)
        });
    }
}

/// Adds to a move what came of the agent's thought, and remembers that.
#[inline(always)]
fn conclude(
    world: &World<'_>,
    body: &Body,
    intent: &mut Intent,
    memory: &mut Memory,
    step: &mut Move<Vec3>,
) {
    if !all_in_range(intent.destination) {
        intent.destination = intent.destination.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
        step.destination = intent.destination;
    }
    step.destination_changed = flag_destination(world, body, intent, memory);
    (step.attack, step.piece) = (intent.attack, world.piece_id(body, intent));
    if body.fault.is_none() {
        (memory.seen, memory.status) = (true, intent.status);
        (memory.radius, memory.layers) = (body.radius, body.layers);
    }
    // While it coasts, its moves take these two as they are.
    (intent.status, intent.wait) = (intent.reported_status(), intent.waiting_for());
    (step.status, step.waiting_for) = (intent.status, intent.wait);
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
