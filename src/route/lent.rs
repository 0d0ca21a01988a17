//! Plans from a game's own navigator, without asking it in every step.

use super::adviser::Choice;
use super::corridor::{Corridor, Plan, Way};
use super::ground::Ground;
use super::navigator::Navigator;
use super::request::Request;
use crate::level::plane::heading;
use crate::math::direction;
use core::f32::consts::TAU;
use glam::Vec3;

/// The mean seconds between an agent's questions.
const ASK_EVERY: f32 = 0.3;

/// The places round a threat that a fleeing agent asks about.
const REFUGES: u64 = 8;

/// Brings `corridor` up to date. `from` and `goal` are the request's, with their heights. `luck`,
/// from 0 to 1, keeps agents that set out together from asking together.
pub(crate) fn follow_navigator(
    navigator: &(dyn Navigator<Vec3> + Sync),
    request: &Request,
    [from, goal]: [Vec3; 2],
    corridor: &mut Corridor,
    dt: f32,
    luck: f32,
) {
    let radius = request.radius;
    if corridor.tick(request, dt) {
        let end = match request.away {
            Some(distance) => refuge(navigator, from, goal, distance, radius),
            None => navigator.nearest_walkable(goal, radius).unwrap_or(goal),
        };
        // From the very start of a link, a navigator's next corner may be the far end of it.
        let link = (corridor.way == Way::AtLink).then(|| corridor.waypoint().extend(from.z));
        let link = link.filter(|&start| {
            navigator.link_at(start, end, radius).is_some()
                && navigator.line_of_sight(from, start, 0.0)
        });
        let (plan, height) = plan(navigator, from, end, radius, link);
        corridor.record(request, plan, ASK_EVERY * (0.5 + luck));
        corridor.height = height;
    } else if request.goal != corridor.goal
        && !corridor.cut_off
        && request.away.is_none()
        && let Some(end) = navigator.nearest_walkable(goal, radius)
    {
        (corridor.end, corridor.height) = (end.truncate(), end.z);
    }
}

/// The place `distance` from `threat` that is straight away from it, if the way there is clear;
/// and otherwise the nearest by route of a few places all round.
fn refuge(
    navigator: &(dyn Navigator<Vec3> + Sync),
    from: Vec3,
    threat: Vec3,
    distance: f32,
    radius: f32,
) -> Vec3 {
    let away = heading((from - threat).truncate()).0;
    let place = |turn: u64| {
        let side = direction(TAU * turn as f32 / REFUGES as f32).rotate(away);
        (threat.truncate() + side * distance).extend(from.z)
    };
    if navigator.line_of_sight(from, place(0), radius) {
        return place(0);
    }
    let walkable = |turn: u64| navigator.nearest_walkable(place(turn), radius);
    let is_safe = |&(_, at): &(u64, Vec3)| (at - threat).truncate().length() >= distance - radius;
    let places = (0..REFUGES).filter_map(|turn| Some((turn, walkable(turn)?))).filter(is_safe);
    match Ground::Lent(navigator).choose(from, radius, places) {
        Choice::ByRoute { name, .. } => walkable(name).unwrap_or(place(0)),
        Choice::Straight | Choice::Pending => place(0),
    }
}

/// The plan, and the height of its end. `waypoint` is the next corner, if that is known.
fn plan(
    navigator: &(dyn Navigator<Vec3> + Sync),
    from: Vec3,
    end: Vec3,
    radius: f32,
    waypoint: Option<Vec3>,
) -> (Plan, f32) {
    let straight = Plan::straight(end.truncate(), false);
    let is_clear = navigator.line_of_sight(from, end, radius);
    if is_clear && waypoint.is_none() && navigator.allows_shortcut(from, end, radius) {
        return (straight, end.z);
    }
    let Some(waypoint) = waypoint.or_else(|| navigator.next_waypoint(from, end, radius)) else {
        // A line that the navigator refuses is not to be walked any part of.
        let end = if is_clear { from } else { Ground::Lent(navigator).clip(from, end, radius) };
        return (Plan::straight(end.truncate(), true), end.z);
    };
    if is_clear && waypoint == end {
        return (straight, end.z);
    }
    let is_link = navigator.link_at(waypoint, end, radius).is_some();
    let beyond = navigator.route_length(waypoint, end, radius);
    let plan = Plan {
        way: if is_link { Way::ToLink } else { Way::Via },
        waypoint: waypoint.truncate(),
        beyond: beyond.unwrap_or_else(|| (end - waypoint).truncate().length()),
        ..straight
    };
    (plan, end.z)
}
