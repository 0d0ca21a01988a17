//! Fair turns at attacking, for kinds with a cap on attackers.

use super::memory::AttackToken;
use super::slots::Stance;
use crate::goal::{GoalMemory, Memory, World};
use crate::types::Body;
use alloc::vec::Vec;

/// Seconds that a holder gets for each attack, beyond its cooldown, before its turn passes on.
const PATIENCE: f32 = 8.0;

/// A chaser more than this many radii out of attack range has left the queue.
const QUEUE_DEPTH: f32 = 20.0;

/// A capped chaser: its target, whether it waits, minus its time waited, its distance, its id, and
/// its index. In this order they sort into the queue.
type Claim = (u32, bool, i32, u32, u64, u32);

#[derive(Default)]
pub(crate) struct AttackTokens(Vec<Claim>);

impl AttackTokens {
    /// Ends the turns that are over, and gives free ones to those that have waited longest.
    pub fn assign(&mut self, world: &World<'_>, memories: &mut [Memory]) {
        self.0.clear();
        for (agent, (ref body, memory)) in
            world.bodies.iter_from(0).zip(memories.iter_mut()).enumerate()
        {
            let GoalMemory::Chase(chase) = &mut memory.goal else {
                continue;
            };
            let (token, cooling) = (&mut chase.token, memory.cooldown > 0.0);
            let capped = world.params(body).chase.max_attackers.is_some();
            let Some(target) = &world.target(body).filter(|target| {
                capped && is_by(world, body, target) && !memory.progress.is_out_of_sight(world)
            }) else {
                *token = AttackToken::default();
                continue;
            };
            token.waited = if token.held && cooling {
                0.0
            } else {
                crate::math::min(token.waited + world.dt, crate::math::MAX_LENGTH)
            };
            if token.held && (token.attacks_left == 0 && !cooling || token.waited > PATIENCE) {
                *token = AttackToken::default();
            }
            let distance = world.space.offset(body.position, target.position).length();
            let waited = if token.held { 0 } else { -(token.waited.to_bits() as i32) };
            self.0.push((
                body.target(),
                !token.held,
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
                if free != chase.token.held {
                    chase.token = AttackToken {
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
