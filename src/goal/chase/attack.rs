//! Whether a chaser strikes in this step, and what that does to where it is going.

use super::approach::Approach;
use super::assignment::AttackSlot;
use super::memory::{ChaseMemory, Hold, Unaligned};
use crate::goal::{ArrivalMode, Intent};
use crate::math::{is_zero, max};
use glam::Vec3;

/// A kind that stops in range strikes only while it is no faster than its target by this share of
/// its top speed.
const STANDING: f32 = 0.08;

/// For a kind that stops in range: brakes in time for each blow, so that it shuffles only between
/// them. `speed` leaves out any push. Returns whether it is steady enough to strike.
#[inline(always)]
pub(super) fn steady(
    approach: &Approach<'_>,
    speed: f32,
    cooldown: f32,
    asleep: bool,
    intent: &mut Intent,
) -> bool {
    let &Approach { body, target, passing, .. } = approach;
    let shuffles = is_zero(intent.velocity)
        && !passing
        && !asleep
        && intent.way_from(body) > intent.acceptance;
    if shuffles && cooldown * body.acceleration <= speed {
        (intent.destination, intent.via, intent.beyond) = (body.position, body.position, 0.0);
    }
    speed <= target.velocity.length() + STANDING * body.max_speed
}

/// Starts the cooldown, which is at most zero now.
#[inline(always)]
pub(super) fn strike(
    approach: &Approach<'_>,
    chase: &mut ChaseMemory,
    cooldown: &mut f32,
    intent: &mut Intent,
) {
    let params = &approach.world.params(approach.body).chase;
    // The part of this step that was left over counts, or the rate would depend on the frame rate.
    *cooldown = max(params.attack_cooldown + *cooldown, 0.0);
    intent.attack = true;
    chase.token.attacked();
    if params.commit_to_attack && chase.post().is_none() && approach.target.building.is_none() {
        chase.hold = Hold::Committed(Unaligned(intent.destination));
    }
}

/// Holds a chaser to the destination that it had when it attacked.
#[inline(always)]
pub(super) fn stay_committed(
    approach: &Approach<'_>,
    chase: &mut ChaseMemory,
    slot: Option<AttackSlot>,
    intent: &mut Intent,
) {
    let Hold::Committed(Unaligned(kept)) = chase.hold else {
        return;
    };
    let (world, body, stands) = (approach.world, approach.body, is_zero(approach.target.velocity));
    if stands && approach.has_shot && world.params(body).chase.stop_in_range {
        // Nothing has dodged, and a friend may need it to shuffle along.
        return chase.hold = Hold::Committed(Unaligned(intent.destination));
    }
    intent.destination = world.space.image(kept, body.position);
    (intent.via, intent.beyond, intent.velocity) = (intent.destination, 0.0, Vec3::ZERO);
    if let Some(slot) = slot {
        approach.go_round(intent, slot.distance);
    }
    // One that holds its ground as the target moves on must not be a rock to the rest.
    if !stands {
        intent.arrival = ArrivalMode::Alone;
    }
}
