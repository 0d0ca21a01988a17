//! Fair turns at attacking, for kinds with a cap on attackers.

use super::rings::Stance;
use super::{GoalMemory, Memory, World};
use crate::types::Body;
use alloc::vec::Vec;

/// Seconds that a holder gets for each attack, beyond its cooldown, before its turn passes on.
const PATIENCE: f32 = 8.0;

/// A chaser more than this many radii out of attack range has left the queue.
const QUEUE_DEPTH: f32 = 20.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Turn {
    /// Seconds spent waiting for a turn or, in one, since it could last attack.
    waited: f32,
    attacks_left: u16,
    held: bool,
}

impl Turn {
    pub fn is_held(&self) -> bool {
        self.held
    }

    pub fn may_attack(&self) -> bool {
        self.held && self.attacks_left > 0
    }

    pub fn attacked(&mut self) {
        self.attacks_left = self.attacks_left.saturating_sub(1);
    }
}

/// A capped chaser: its target, whether it waits, minus its time waited, its distance, its id, and
/// its index. In this order they sort into the queue.
type Claim = (u32, bool, i32, u32, u64, u32);

#[derive(Default)]
pub(crate) struct Queue(Vec<Claim>);

impl Queue {
    /// Ends the turns that are over, and gives free ones to those that have waited longest.
    pub fn deal(&mut self, world: &World<'_>, memories: &mut [Memory]) {
        self.0.clear();
        for (agent, (ref body, memory)) in
            world.bodies.iter_from(0).zip(memories.iter_mut()).enumerate()
        {
            let GoalMemory::Chase(chase) = &mut memory.goal else {
                continue;
            };
            let (turn, cooling) = (&mut chase.turn, memory.cooldown > 0.0);
            let capped = world.params(body).chase.max_attackers.is_some();
            let Some(target) = &world.target(body).filter(|target| {
                capped && is_by(world, body, target) && !memory.progress.is_out_of_sight(world)
            }) else {
                *turn = Turn::default();
                continue;
            };
            turn.waited = if turn.held && cooling {
                0.0
            } else {
                crate::math::min(turn.waited + world.dt, crate::math::MAX_LENGTH)
            };
            if turn.held && (turn.attacks_left == 0 && !cooling || turn.waited > PATIENCE) {
                *turn = Turn::default();
            }
            let distance = world.space.offset(body.position, target.position).length();
            let waited = if turn.held { 0 } else { -(turn.waited.to_bits() as i32) };
            self.0.push((
                body.target(),
                !turn.held,
                waited,
                distance.to_bits(),
                world.ids[agent],
                agent as u32,
            ));
        }
        self.0.sort_unstable();
        for queue in self.0.chunk_by(|a, b| a.0 == b.0) {
            let mut holders = 0;
            for &(.., agent) in queue {
                let params = &world.params(&world.body(agent as usize)).chase;
                let GoalMemory::Chase(chase) = &mut memories[agent as usize].goal else {
                    continue;
                };
                let free = holders < params.max_attackers.unwrap_or(0);
                if free != chase.turn.held {
                    chase.turn = Turn {
                        waited: 0.0,
                        attacks_left: params.attacks_per_turn as u16,
                        held: free,
                    };
                }
                holders += u32::from(free);
            }
        }
    }
}

/// Whether a chaser is near enough, and able, to take a turn.
fn is_by(world: &World<'_>, body: &Body, target: &Body) -> bool {
    let (params, offset) = (world.params(body), world.space.offset(body.position, target.position));
    let reach = if body.max_speed > 0.0 { QUEUE_DEPTH * body.radius } else { 0.0 };
    body.movable(offset).length() < Stance::new(params, body, target).range + reach
        && offset.z.abs() <= params.storey(body.flies)
}
