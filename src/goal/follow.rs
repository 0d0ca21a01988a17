//! Following a leader.

use super::{ArrivalMode, Intent, World};
use crate::math::{clamp, max, unit_and_length};
use crate::types::{Body, Status};

/// A follower matches its leader's velocity in full at its gap, and not at all from this many gaps.
const IN_STEP: f32 = 4.0;
/// Nor within this share of its distance, or each step that the leader took back would close the gap
/// for good.
const CLOSE: f32 = 0.87;
/// From this share of its distance it matches in full.
const AT_GAP: f32 = 0.94;

pub(super) fn decide(world: &World<'_>, body: &Body) -> Intent {
    let Some(leader) = &world.target(body) else {
        return Intent::stand(body, Status::NoTarget);
    };
    let centre = world.space.image(leader.position, body.position);
    let acceptance =
        body.acceptance_or(body.radius + leader.radius + world.params(body).follow.gap);
    let (towards, distance) = unit_and_length(body.movable(centre - body.position));
    // It keeps pace from behind; one that the leader walks at just steps aside and lets it by.
    let in_step = clamp((IN_STEP - distance / acceptance) / (IN_STEP - 1.0), 0.0, 1.0)
        * clamp((distance / acceptance - CLOSE) / (AT_GAP - CLOSE), 0.0, 1.0);
    let velocity = towards * (max(leader.velocity.dot(towards), 0.0) * in_step);
    Intent {
        velocity,
        target: leader.as_target(),
        shared_goal: centre,
        arrival: ArrivalMode::Queue,
        priority_bias: -1,
        ..Intent::towards(centre, acceptance)
    }
}
