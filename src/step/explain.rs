//! Puts together the explanation of the one agent that is watched.

use super::avoid::Avoided;
use crate::crowd::FEEL;
use crate::goal::{Aim, Intent, Pose, World};
use crate::index::Tree;
use crate::math::{MAX_LENGTH, is_same_ground, max, min, unit_or_zero};
use crate::route::Ground;
use crate::types::{Body, Explanation, Neighbour, Status, Term};
use alloc::vec::Vec;
use glam::Vec3;

/// A term that removes less than this share of the preferred speed is not reported as holding the
/// agent back.
const NOTICEABLE: f32 = 0.05;
/// A body is in the way within the angle of this cosine.
const AHEAD: f32 = 0.5;
/// The most corners of a navigator's route that are looked up. Each takes a search.
const CORNERS: usize = 12;

/// `stages` holds its velocity as it left avoidance, and then the walls, if those phases ran.
pub(super) fn explain(
    world: &World<'_>,
    tree: &Tree,
    body: &Body,
    velocity: Vec3,
    pose: &Pose,
    intent: &Intent,
    stages: Option<(Avoided, Vec3)>,
) -> Explanation<Vec3> {
    let steered = body.fault.is_none() && !body.is_scripted();
    let pushed = intent.velocity + body.push;
    let (Avoided { dodged, limited }, confined) =
        stages.unwrap_or((Avoided { dodged: pushed, limited: velocity }, velocity));
    let after = [
        (Term::Goal, intent.velocity),
        (Term::Push, pushed),
        (Term::Avoidance, dodged),
        (Term::Limits, limited),
        (Term::Walls, confined),
        (Term::Contacts, velocity),
    ];
    let mut before = Vec3::ZERO;
    let changes = after.map(|(term, after)| (term, after - core::mem::replace(&mut before, after)));
    let terms: Vec<_> =
        changes.into_iter().filter(|&(_, change)| steered && change != Vec3::ZERO).collect();
    let neighbours = neighbours(world, tree, body);
    let blocked_by = in_the_way(body, intent, &neighbours);
    // A paused step repeats the last velocity, and cannot tell what made it so.
    let worst = worst_term(&after).filter(|_| steered && world.dt > 0.0);
    Explanation {
        id: world.ids[body.agent],
        position: body.position,
        radius: body.radius,
        status: intent.status,
        velocity,
        neighbours,
        terms,
        route: Vec::new(),
        acceptance_radius: intent.acceptance,
        held_back_by: blocked_by.map(|_| Term::Contacts).or(worst),
        blocked_by,
        target: world.chased_id(intent),
        piece: world.piece_id(body, intent),
        waiting_for: intent.waiting_for(),
        since_thought: pose.thought.coasted,
    }
}

/// The nearest of the bodies that it minds: on its floor, in its mask, and near enough to meet.
fn neighbours(world: &World<'_>, tree: &Tree, body: &Body) -> Vec<Neighbour<Vec3>> {
    let (params, mut found) = (world.params(body), Vec::new());
    let horizon = max(params.crowd.look_ahead * body.time_scale, world.dt);
    let range = min((1.0 + FEEL) * body.radius + 2.0 * body.speed_limit() * horizon, MAX_LENGTH);
    tree.for_each_within(body.position, range, |other| {
        let other = &world.body(other);
        let position = world.space.image(other.position, body.position);
        let (offset, size) = (position - body.position, body.radius + other.radius);
        if other.agent != body.agent
            && body.mask & other.layers != 0
            && is_same_ground(offset, params.storey(body.flies))
        {
            let touching = body.movable(offset).length() < (1.0 + FEEL) * size;
            let id = world.ids[other.agent];
            found.push(Neighbour { id, position, radius: other.radius, touching });
        }
    });
    found
        .sort_unstable_by_key(|other| (other.position.distance(body.position).to_bits(), other.id));
    found.truncate(params.crowd.max_neighbours as usize);
    found
}

/// The term that removed the largest share of what was left of the preferred velocity. Shares are
/// compared, not speeds, because from a standstill the limit on acceleration always removes the
/// most speed.
fn worst_term(after: &[(Term, Vec3)]) -> Option<Term> {
    let way = unit_or_zero(after[0].1);
    let losses = after.windows(2).filter_map(|pair| {
        let (before, after) = (pair[0].1.dot(way), pair[1].1.dot(way));
        (before > 0.0).then(|| (pair[1].0, 1.0 - after / before))
    });
    let worst = losses.filter(|&(_, loss)| loss > NOTICEABLE).max_by(|a, b| a.1.total_cmp(&b.1));
    worst.map(|(term, _)| term)
}

/// Of the bodies that a blocked agent touches, the one most squarely between it and where it is going.
fn in_the_way(body: &Body, intent: &Intent, neighbours: &[Neighbour<Vec3>]) -> Option<u64> {
    let towards = |point: Vec3| unit_or_zero(body.movable(point - body.position));
    let touching =
        neighbours.iter().filter(|other| other.touching && intent.status == Status::Blocked);
    let ahead = touching.map(|other| (other.id, towards(other.position).dot(towards(intent.via))));
    ahead.filter(|&(_, cosine)| cosine > AHEAD).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

/// The points from the agent's waypoint to its destination. `ahead` are those that the level's
/// routes hold; a navigator is asked for its own.
pub(super) fn route(world: &World<'_>, body: &Body, intent: &Intent, ahead: &[Vec3]) -> Vec<Vec3> {
    let end = intent.destination;
    let first = Some(intent.via).filter(|_| intent.aim == Aim::Point && intent.beyond > 0.0);
    let mut route: Vec<Vec3> = match world.ground_for(body) {
        Ground::Lent(navigator) => {
            let next = |&from: &Vec3| navigator.next_waypoint(from, end, body.radius);
            let corners = core::iter::successors(first, next).take_while(|&corner| corner != end);
            corners.take(CORNERS).collect()
        }
        _ => first
            .into_iter()
            .flat_map(|first| [first].into_iter().chain(ahead.iter().copied()))
            .collect(),
    };
    route.push(end);
    route.dedup();
    route
}
