//! A flier's way to a point: round solids, and over the ground.

use super::surroundings::margin;
use super::{Aim, Intent, World};
use crate::math::{flat, max, min};
use crate::types::Body;

/// A flier plans its way round solids within this many margins.
const FORESIGHT: f32 = 4.0;
/// A flier makes good its height above the ground within this share of its margin ahead. It can then
/// keep clear of a slope of up to the inverse of that.
const CLIMB_WITHIN: f32 = 0.3;
/// It comes down to a goal near the ground by this slope.
const GLIDE_SLOPE: f32 = 1.0;
/// Within this many radii of being over its goal, it comes straight down.
const OVERHEAD: f32 = 0.25;

/// Keeps a flier's destination out of solids, and bends its way round those that are in it.
pub(crate) fn fly_round(world: &World<'_>, body: &Body, intent: &mut Intent) {
    if !body.flies || intent.aim != Aim::Point {
        return;
    }
    let straight = intent.via == intent.destination;
    for solid in world.airspace.near(world.up, intent.destination, body.radius) {
        let (normal, distance) = solid.away(intent.destination);
        intent.destination += normal * max(body.radius - distance, 0.0);
    }
    if straight {
        intent.via = intent.destination;
    }
    let reach = FORESIGHT * margin(world, body);
    let (from, to) = (body.position, intent.via);
    if let Some(corner) = world.airspace.way_round(world.up, [from, to], body.radius, reach) {
        (intent.via, intent.beyond) = (corner, intent.beyond + corner.distance(intent.via));
    }
}

/// Keeps a flier a margin above the ground on its way, and lands it on a goal that is no higher.
/// Only the ground under it is known, so a goal is lifted out of the ground once it is near.
pub(crate) fn fly_over_ground(world: &World<'_>, body: &Body, intent: &mut Intent) {
    let Some(height) = body.ground_height.filter(|_| intent.aim == Aim::Point) else {
        return;
    };
    let (landed, margin) = (height + body.radius, margin(world, body));
    let to_go = flat(intent.destination - body.position).length();
    if to_go <= margin {
        intent.destination.z = max(intent.destination.z, landed);
    }
    if to_go <= max(0.5 * intent.acceptance, OVERHEAD * body.radius) {
        intent.via.z = max(intent.via.z, landed);
        return;
    }
    let (leg, ahead) = (intent.via - body.position, CLIMB_WITHIN * min(margin, to_go));
    let mut next = body.position + leg * min(ahead / flat(leg).length(), 1.0);
    let least = landed + min(margin, GLIDE_SLOPE * (to_go - ahead));
    if next.z < least {
        next.z = least;
        (intent.via, intent.beyond) =
            (next, intent.beyond + next.distance(intent.via.with_z(max(intent.via.z, landed))));
    }
}
