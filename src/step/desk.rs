//! The per-agent phases, as one thread takes a batch of agents through them.

use super::batch::{Batch, RUN};
use super::crowd::Outcomes;
use super::intend::Asker;
use super::movers::mover_for;
use super::report;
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
        batch: &mut Batch<'_>,
        hindered: bool,
        watched: Option<usize>,
    ) {
        let (first, count) = (batch.first, batch.memories.len());
        set_len(&mut self.movers, if hindered { count } else { 0 }, Mover::default());
        set_len(&mut self.moves, count, Move::BLANK);
        self.watched = None;
        for mut run in batch.runs() {
            let (start, intents) = (run.first - first, &mut self.intents[..run.memories.len()]);
            asker.settle(world, &mut run, intents);
            if let Some(intent) =
                watched.and_then(|agent| intents.get(agent.wrapping_sub(run.first)))
            {
                self.watched = Some(*intent);
            }
            if hindered {
                let movers = &mut self.movers[start..];
                run.each_with(
                    world,
                    intents.iter().zip(movers),
                    |body, memory, _, (intent, mover)| {
                        *mover = mover_for(world, body, intent, memory);
                    },
                );
            } else {
                report::conclude(world, &mut run, None, &mut self.moves[start..]);
            }
        }
    }

    /// Leaves moves.
    pub fn conclude(&mut self, world: &World<'_>, batch: &mut Batch<'_>, outcomes: Outcomes<'_>) {
        set_len(&mut self.moves, batch.memories.len(), Move::BLANK);
        for (mut run, moves) in batch.runs().zip(self.moves.chunks_mut(RUN)) {
            report::conclude(world, &mut run, Some(outcomes), moves);
        }
    }
}
