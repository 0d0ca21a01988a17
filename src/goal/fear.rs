//! Running from threats, on top of any goal.

use super::surroundings::shy_away;
use super::{Intent, Terms, TermsOrCourse, World};
use crate::math::{clamp, unit_and_length, unit_or_zero};
use crate::types::Body;
use glam::Vec3;

/// Blends fleeing into a wanted velocity. `alarm` points away from the threats, and is 1 long when
/// one is upon the agent.
#[inline]
pub(crate) fn take_fright(world: &World<'_>, body: &Body, alarm: Vec3, intent: &mut Intent) {
    let (away, nearness) = unit_and_length(body.movable(alarm));
    let fright = clamp(nearness * world.params(body).fear.strength, 0.0, 1.0);
    if fright == 0.0 || body.is_scripted() || body.max_speed == 0.0 {
        return;
    }
    let away = shy_away(world, body, away);
    let velocity = if body.goal.flocks() && fright < 1.0 {
        // A flocker steers from its last heading, so a turn made in every step adds up. Easing it
        // as the flock's own rules are eased keeps the balance the same at any frame rate.
        let (way, speed) = unit_and_length(intent.velocity);
        let turn = fright * super::flock::easing(world, body);
        unit_or_zero(way * (1.0 - fright) + away * turn)
            * (speed + (body.max_speed - speed) * fright)
    } else {
        intent.velocity * (1.0 - fright) + away * (fright * body.max_speed)
    };
    let fleeing = Intent::at(body, velocity);
    // The destination gives way too, for games that apply nothing else.
    *intent = Intent {
        destination: world.ground_for(body).clip(body.position, fleeing.destination, body.radius),
        attack: intent.attack,
        target: intent.target,
        chases: intent.chases,
        terms_or_course: TermsOrCourse::Terms(Terms {
            piece: intent.terms().piece,
            ..Terms::default()
        }),
        facing_at_rest: intent.facing_at_rest,
        ..fleeing
    };
}
