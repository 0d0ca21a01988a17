//! The report phase: turns the step's results into moves, and remembers what the next step needs.

use super::advance::{Advance, Carried, Gaits, Motions, Output};
use super::avoid::Avoidance;
use super::batch::Batch;
use super::flagging::{flag_destination, flag_destinations};
use super::index::Index;
use crate::goal::{Intent, Memory, World};
use crate::math::{MAX_LENGTH, all_in_range, clamp, clear_and_trim, set_len, threads};
use crate::types::{Body, Move, Status};
use alloc::vec::Vec;
use glam::Vec3;

/// Takes the moves of a few agents, and the place of each in the game's input.
pub(crate) type Deliver<'a> = &'a mut dyn FnMut(&[u32], &[Move<Vec3>]);

#[derive(Default)]
pub(super) struct Reporter {
    /// For the batch that each thread is on.
    batches: Vec<Output>,
    carried: Carried,
    gaits: Gaits,
}

impl Reporter {
    pub fn run<'a>(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        Avoidance { outcomes, touches, .. }: &Avoidance,
        batches: impl ExactSizeIterator<Item = (Batch<'a>, Motions<'a>)>,
        moves_stand: bool,
        deliver: Deliver<'_>,
    ) {
        self.gaits.fill(world);
        let moves_stand = moves_stand && !outcomes.is_empty();
        let advance = Advance { world, index, outcomes, touches, gaits: &self.gaits, moves_stand };
        let report = |(mut batch, (poses, velocities)): (Batch<'_>, Motions<'_>),
                      out: &mut Output| {
            let first = batch.first;
            set_len(&mut out.moves, poses.len(), Move::BLANK);
            advance.run(&mut batch, (poses, velocities), out);
            let moves = &mut out.moves[..];
            batch.visit(
                world,
                #[inline(always)]
                |body, memory, intent| {
                    if body.moves_plainly && world.dt > 0.0 {
                        memory.progress.touch = advance.touch_of(body.agent);
                    }
                    poses[body.agent - first].thought.coasted = 0.0;
                    conclude(world, body, intent, memory, &mut moves[body.agent - first]);
                },
            );
            flag_destinations(world, &mut batch, moves);
            first
        };
        threads::relay(batches, &mut self.batches, report, |first, out| {
            for run in &out.fresh {
                deliver(&world.inputs[first + run.start..], &out.moves[run.clone()]);
            }
            self.carried.append(&mut out.carried);
        });
    }

    /// Sets [`World::carried`] for the next step, for `count` agents.
    pub fn note_pushes(&mut self, carried: &mut Vec<Vec3>, count: usize) {
        carried.clear();
        if !self.carried.is_empty() {
            set_len(carried, count, Vec3::ZERO);
            self.carried.iter().for_each(|&(agent, part)| carried[agent as usize] = part);
        }
        clear_and_trim(&mut self.carried);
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
    if !memory.seen {
        flag_destination(intent, memory, step);
    }
    (step.attack, step.piece) = (intent.attack, world.piece_id(body, intent));
    if body.fault.is_none() {
        (memory.seen, memory.status) = (true, intent.status);
        (memory.radius, memory.layers) = (body.radius, body.layers);
    }
    // While it coasts, its moves take these two as they are.
    if intent.wait.is_some() | (intent.status == Status::Waiting) {
        (intent.status, intent.wait) = (intent.reported_status(), intent.waiting_for());
    }
    (step.status, step.waiting_for) = (intent.status, intent.wait);
}
