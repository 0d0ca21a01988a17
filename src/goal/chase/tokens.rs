//! Fair turns at attacking, for kinds with a cap on attackers.

use super::memory::AttackToken;
use super::stance::Stance;
use super::target::{Target, Targets};
use crate::goal::{GoalMemory, Memory, World};
use crate::math::is_same_ground;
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
pub(super) struct AttackTokens(Vec<Claim>);

impl AttackTokens {
    /// Ends the turns that are over, and gives free ones to those that have waited longest.
    pub fn assign(&mut self, world: &World<'_>, targets: &Targets, memories: &mut [Memory]) {
        self.0.clear();
        for (agent, (ref body, memory)) in world.bodies.iter().zip(memories.iter_mut()).enumerate()
        {
            let GoalMemory::Chase(chase) = &mut memory.goal else {
                continue;
            };
            let has_post = chase.post().is_some();
            let (token, cooling) = (&mut chase.token, memory.cooldown > 0.0);
            let capped = world.params(body).chase.max_attackers.is_some();
            let Some(target) = &targets.of(world, body).filter(|_| capped && !body.stunned) else {
                *token = AttackToken::default();
                continue;
            };
            let hidden =
                target.building.is_none() && !has_post && memory.progress.is_out_of_sight(world);
            let Some(distance) = distance_in_queue(world, body, target, hidden) else {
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

            let waited = if token.held { 0 } else { -(token.waited.to_bits() as i32) };
            self.0.push((
                target.key,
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

/// Its distance, if a chaser is near enough to take a turn. One that is `hidden` by a wall needs a shot.
fn distance_in_queue(
    world: &World<'_>,
    body: &Body,
    target: &Target<'_>,
    hidden: bool,
) -> Option<f32> {
    let (params, depth) =
        (world.params(body), if body.max_speed > 0.0 { QUEUE_DEPTH * body.radius } else { 0.0 });
    let stance = Stance::new(params, body, target);
    let nearest = target.nearest(world, body.position, stance.range + depth);
    let offset = nearest - body.position;
    let is_near = body.movable(offset).length() < stance.range + depth
        && is_same_ground(offset, params.storey(body.flies));
    (is_near && (!hidden || stance.has_shot(world, body, target, body.position, nearest)))
        .then(|| offset.length())
}
