//! Plans from a game's own navigator, without asking it in every step.

use super::corridor::{Corridor, Plan, Way};
use super::ground::Ground;
use super::navigator::Navigator;
use super::request::Request;
use glam::Vec3;

/// The mean seconds between an agent's questions.
const ASK_EVERY: f32 = 0.3;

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
        let end = navigator.nearest_walkable(goal, radius).unwrap_or(goal);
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
        && let Some(end) = navigator.nearest_walkable(goal, radius)
    {
        (corridor.end, corridor.height) = (end.truncate(), end.z);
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
