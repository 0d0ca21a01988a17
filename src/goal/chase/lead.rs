//! Leading a target that moves.

use super::approach::Approach;
use crate::goal::Intent;
use crate::math::{is_zero, max, min, unit_or_zero};

/// A chaser matches its target's velocity in full at its destination, and not at all from this many
/// seconds away. Without that it would trail a slower target by its own braking distance.
const MATCH_TIME: f32 = 1.0;

/// Aims at where the destination will be, and near it keeps pace. It never leads a target that
/// comes at it, which would be backing off, nor the sidesteps of one that fights back, since the two
/// would follow each other across the map. Only one that `gives_way` does.
#[inline(always)]
pub(super) fn lead(approach: &Approach<'_>, gives_way: bool, intent: &mut Intent) {
    let &Approach { world, body, target, stance, distance, .. } = approach;
    let params = &world.params(body).chase;
    if is_zero(target.velocity) || body.max_speed == 0.0 {
        return;
    }
    let towards = unit_or_zero(body.movable(target.centre - body.position));
    let receding = target.velocity.dot(towards);
    let sideways = body.movable(target.velocity) - towards * receding;
    let holds = params.stop_in_range && approach.has_shot;
    let velocity = match (holds, target.fights()) {
        _ if gives_way => body.movable(target.velocity),
        (true, _) if distance < stance.ring - stance.tolerance => return,
        (false, false) => towards * max(receding, 0.0) + sideways,
        _ => towards * max(receding, 0.0),
    };
    let way =
        max(body.movable(intent.destination - body.position).length() - intent.acceptance, 0.0);
    let time = way / (body.max_speed + max(-receding, 0.0));
    let ahead = velocity * min(time, params.lead_time);
    intent.destination += ahead;
    intent.via += ahead;
    intent.velocity = velocity * max(1.0 - time / MATCH_TIME, 0.0);
}
