//! The founding rule alone: head for the target plus the separation, and attack when near.

use super::memory::{ChaseMemory, Hold, Unaligned};
use crate::goal::{Intent, World};
use crate::types::{Body, Wait};

#[inline(always)]
pub(super) fn decide(
    world: &World<'_>,
    body: &Body,
    target: &Body,
    chase: &mut ChaseMemory,
    cooldown: &mut f32,
    intent: &mut Intent,
) {
    let params = world.params(body);
    let centre = world.space.image(target.position, body.position);
    let (offset, range) = (centre - body.position, params.chase.attack_range);
    let mut destination = centre + chase.separation;
    let allowed = params.chase.max_attackers.is_none() || chase.token.may_attack();
    let attack = body.movable(offset).length_squared() < range * range
        && offset.z.abs() <= params.storey(body.flies)
        && allowed
        && *cooldown <= 0.0
        && world.dt > 0.0
        && !body.stunned
        && world.can_strike(body, target, body.position, centre);
    if attack {
        *cooldown = params.chase.attack_cooldown;
        chase.token.attacked();
        chase.hold = if params.chase.commit_to_attack {
            Hold::Committed(Unaligned(destination))
        } else {
            Hold::Free
        };
    } else if let (Hold::Committed(Unaligned(kept)), true) = (chase.hold, *cooldown > 0.0) {
        destination = world.space.image(kept, body.position);
    } else {
        chase.hold = Hold::Free;
    }
    *intent = Intent {
        shared_goal: centre,
        target: world.as_target(target),
        chases: true,
        faces_target: true,
        attack,
        wait: (!allowed && !chase.token.held).then_some(Wait::Turn),
        priority_bias: chase.token.held.into(),
        ..Intent::towards(destination, body.acceptance_or(params.chase.acceptance_radius))
    };
}
