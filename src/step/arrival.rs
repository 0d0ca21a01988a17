//! The end of a journey: finding a place in a group's disc, and falling asleep.

use crate::crowd::{Approach, ArrivalMode, Disc, Discs, Joining, Member, Progress, Sleep};
use crate::goal::{Aim, Intent, Memory, World};
use crate::math::all_in_range;
use crate::types::{Body, Status};
use glam::Vec3;

/// An agent counts toward its group's disc from this many radii of the disc away.
const JOIN_DISCS: f32 = 3.0;
/// And this many of its own radii more, so that a disc can grow from nothing.
const JOIN_RADII: f32 = 12.0;

pub(super) fn measure_discs(
    discs: &mut Discs,
    world: &World<'_>,
    memories: &[Memory],
    intents: &[Intent],
) {
    let all = memories.iter().zip(intents).enumerate();
    discs.measure(all.filter_map(|(agent, (Memory { progress, .. }, intent))| {
        let joins = progress.joining != Joining::Far && intent.arrival == ArrivalMode::Gather;
        let body = joins.then(|| world.body(agent)).filter(|body| body.fault.is_none())?;
        Some(member(world, &body, progress, intent))
    }));
}

#[inline(always)]
fn member(world: &World<'_>, body: &Body, progress: &Progress, intent: &Intent) -> Member {
    let centre = if intent.aim == Aim::Point { intent.destination } else { intent.shared_goal };
    Member {
        goal: world.space.fold(intent.shared_goal),
        offset: body.movable(world.space.offset(centre, body.position)),
        radius: body.radius,
        storey: if body.flies { 4.0 * body.radius } else { world.params(body).height },
        asleep: progress.sleep.has_arrived(),
    }
}

/// Puts to sleep an agent that is as near as it needs to be or can be. For one that goes on,
/// `intent.via` may now be its own part of a group's disc.
pub(super) fn arrive(
    world: &World<'_>,
    discs: &Discs,
    body: &Body,
    progress: &mut Progress,
    intent: &mut Intent,
    acceptance: f32,
) {
    let (left, leeway) = (intent.way_from(body), acceptance + body.radius);
    let gathers = intent.arrival == ArrivalMode::Gather
        && progress.has_company()
        && intent.status != Status::Unreachable;
    let disc = gathers.then(|| discs.of(&member(world, body, progress, intent)));
    let in_disc = disc.map(|disc| left <= disc.radius + leeway);
    let mut place = None;
    if let Some(disc) = &disc {
        let packs = progress.joining == Joining::Packing;
        if !packs && progress.sleep == Sleep::Awake && intent.beyond == 0.0 {
            place = way_into(world, body, disc, intent.destination);
        }
        // Inside the sleepers' own circle, it has found a dent in their outline.
        let placed = body.movable(place.unwrap_or(intent.destination) - body.position).length()
            <= leeway
            || left < disc.core
            || progress.is_held_up();
        progress.joining = if in_disc == Some(true) && (packs || placed) {
            Joining::Packing
        } else if left <= JOIN_DISCS * disc.radius + JOIN_RADII * body.radius {
            Joining::Near
        } else {
            Joining::Far
        };
    }
    let (place, stopping) =
        (place.filter(|_| progress.joining == Joining::Near), body.acceleration * world.dt);
    let approach = Approach {
        mode: intent.arrival,
        there: left <= acceptance && place.is_none(),
        can_stop: body.acceleration == f32::INFINITY
            || body.velocity.length_squared() <= stopping * stopping,
        covers_goal: left <= leeway,
        in_disc,
    };
    let sleep = progress.sleep_at(body, world.dt, &approach);
    if sleep == Sleep::Awake {
        intent.via = place.unwrap_or(intent.via);
        return progress.set_sleep(sleep);
    }
    if progress.sleep == Sleep::Awake {
        progress.anchor = intent.destination;
    }
    progress.set_sleep(sleep);
    (intent.aim, intent.velocity) = (Aim::Sleep, Vec3::ZERO);
    if sleep != Sleep::There {
        intent.destination = body.position;
    }
    if intent.status == Status::Moving {
        let there = !intent.terms().waits
            && (sleep == Sleep::There || intent.chases || intent.arrival != ArrivalMode::Queue);
        intent.status = if there { Status::Arrived } else { Status::Waiting };
    }
}

/// The point to head for, to get to its part of the disc round `centre`, unless a wall is in the way.
fn way_into(world: &World<'_>, body: &Body, disc: &Disc, centre: Vec3) -> Option<Vec3> {
    let (ground, offset) = (world.ground_for(body), body.movable(body.position - centre));
    let place = Some(centre + disc.place(offset, body.radius)).filter(|&at| all_in_range(at))?;
    let via = centre + disc.way_round(offset, ground.clip(centre, place, body.radius) - centre);
    (all_in_range(via) && ground.is_clear(body.position, via, body.radius)).then_some(via)
}
