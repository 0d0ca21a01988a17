//! Following a leader.

use super::{ArrivalMode, Intent, World};
use crate::math::{clamp, max, unit_and_length};
use crate::types::{Body, Status};

// A follower matches its leader's velocity by a weight that depends on their distance, measured in
// acceptance radii. The weight rises from 0 at `MATCH_START` to 1 at `MATCH_FULL`, and falls from 1
// at one radius to 0 at `MATCH_END`. If it were matched nearer in, each step that the leader took
// back would close the gap for good.
const MATCH_START: f32 = 0.87;
const MATCH_FULL: f32 = 0.94;
const MATCH_END: f32 = 4.0;

pub(super) fn decide(world: &World<'_>, body: &Body) -> Intent {
    let Some(leader) = &world.target(body) else {
        return Intent::stand(body, Status::NoTarget);
    };
    let centre = world.space.image(leader.position, body.position);
    let acceptance =
        body.acceptance_or(body.radius + leader.radius + world.params(body).follow.gap);
    let (towards, distance) = unit_and_length(body.movable(centre - body.position));
    // It keeps pace from behind; one that the leader walks at just steps aside and lets it by.
    let weight = clamp((MATCH_END - distance / acceptance) / (MATCH_END - 1.0), 0.0, 1.0)
        * clamp((distance / acceptance - MATCH_START) / (MATCH_FULL - MATCH_START), 0.0, 1.0);
    let velocity = towards * (max(leader.velocity.dot(towards), 0.0) * weight);
    Intent {
        velocity,
        target: world.as_target(leader),
        shared_goal: centre,
        arrival: ArrivalMode::Queue,
        priority_bias: -1,
        ..Intent::towards(centre, acceptance)
    }
}
