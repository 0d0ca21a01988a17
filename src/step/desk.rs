//! The per-agent phases, as one thread takes a batch of agents through them.

use super::batch::{Batch, RUN};
use super::crowd::Outcomes;
use super::intend::Asker;
use super::{movers, report};
use crate::avoid::Mover;
use crate::goal::{Intent, World};
use crate::math::set_len;
use crate::types::Move;
use alloc::vec::Vec;
use glam::Vec3;

/// What a batch leaves for the calling thread to pick up.
#[derive(Default)]
pub(super) struct Desk {
    intents: [Intent; RUN],
    pub movers: Vec<Mover>,
    pub moves: Vec<Move<Vec3>>,
    /// The intent of the agent that is watched, if it is in the batch.
    pub watched: Option<Intent>,
}

impl Desk {
    /// Leaves movers if anything can hinder an agent, and otherwise goes straight on to moves.
    pub fn intend(
        &mut self,
        world: &World<'_>,
        asker: &Asker<'_>,
        batch: Batch<'_>,
        hindered: bool,
        watched: Option<usize>,
    ) {
        let count = batch.memories.len();
        set_len(&mut self.movers, if hindered { count } else { 0 }, Mover::default());
        set_len(&mut self.moves, count, Move::BLANK);
        self.watched = None;
        batch.for_each_run(world, &mut |run, place| {
            let intents = &mut self.intents[..place.len()];
            asker.settle(world, run, intents);
            if let Some(intent) =
                watched.and_then(|agent| intents.get(agent.wrapping_sub(run.first)))
            {
                self.watched = Some(*intent);
            }
            if hindered {
                movers::fill(world, run, intents, &mut self.movers[place]);
            } else {
                report::conclude(world, run, None, &mut self.moves[place]);
            }
        });
    }

    /// Leaves moves.
    pub fn conclude(&mut self, world: &World<'_>, batch: Batch<'_>, outcomes: Outcomes<'_>) {
        set_len(&mut self.moves, batch.memories.len(), Move::BLANK);
        batch.for_each_run(world, &mut |run, place| {
            report::conclude(world, run, Some(outcomes), &mut self.moves[place])
        });
    }
}
