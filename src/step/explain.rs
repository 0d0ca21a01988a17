//! Puts together the explanation of the one agent that is watched.

use super::state::State;
use crate::avoid::FEEL;
use crate::goal::{Aim, Intent, World};
use crate::index::Tree;
use crate::level::Ground;
use crate::math::unit_and_length;
use crate::types::{Explanation, Neighbour, Term};
use alloc::vec::Vec;
use glam::Vec3;

/// A term that takes less than this share of the wanted speed holds nothing back.
const NOTICEABLE: f32 = 0.05;
/// The most corners of a route that are looked up. Each takes a search.
const CORNERS: usize = 12;

/// The watched agent's velocity between the phases of the crowd.
#[derive(Clone, Copy, Default)]
pub(super) struct Stages {
    pub dodged: Vec3,
    pub limited: Vec3,
    /// After walls, before any contact.
    pub confined: Vec3,
}

pub(super) fn explain(
    world: &World<'_>,
    tree: &Tree,
    state: &State,
    agent: usize,
    intent: &Intent,
    stages: Option<Stages>,
) -> Explanation<Vec3> {
    let (body, velocity) = (&world.body(agent), state.memories[agent].velocity);
    let steered = body.fault.is_none() && !body.is_scripted();
    let pushed = intent.velocity + body.push;
    let stages = stages.unwrap_or(Stages { dodged: pushed, limited: velocity, confined: velocity });
    let after = [
        (Term::Goal, intent.velocity),
        (Term::Push, pushed),
        (Term::Avoidance, stages.dodged),
        (Term::Limits, stages.limited),
        (Term::Walls, stages.confined),
        (Term::Contacts, velocity),
    ];
    let mut before = Vec3::ZERO;
    let changes = after.map(|(term, after)| (term, after - core::mem::replace(&mut before, after)));
    let terms: Vec<_> =
        changes.into_iter().filter(|&(_, change)| steered && change != Vec3::ZERO).collect();
    let (way, speed) = unit_and_length(intent.velocity);
    let losses = terms.iter().map(|&(term, change)| (term, -change.dot(way)));
    let worst =
        losses.filter(|&(_, loss)| loss > NOTICEABLE * speed).max_by(|a, b| a.1.total_cmp(&b.1));

    let count = world.params(body).crowd.max_neighbours as usize;
    let nearest = tree.nearest(world.ids, body.position, count + 1);
    let others = nearest.iter().filter_map(|&(id, distance)| {
        let other = &world.body(state.roster.index_of(id).filter(|&other| other != agent)?);
        let touching = distance < (1.0 + FEEL) * (body.radius + other.radius);
        Some(Neighbour {
            id,
            position: world.space.image(other.position, body.position),
            radius: other.radius,
            touching,
        })
    });
    Explanation {
        id: world.ids[agent],
        position: body.position,
        radius: body.radius,
        status: intent.status,
        velocity,
        neighbours: others.take(count).collect(),
        terms,
        route: route(world.ground_for(body), intent, body.radius),
        acceptance_radius: intent.acceptance,
        held_back_by: worst.map(|(term, _)| term),
    }
}

/// An agent knows only its next corner, so the later ones are looked up for the occasion.
fn route(ground: Ground<'_>, intent: &Intent, radius: f32) -> Vec<Vec3> {
    let end = intent.destination;
    let next = |&from: &Vec3| match ground {
        Ground::Open => None,
        Ground::Level(level) => level
            .next_waypoint(from.truncate(), end.truncate(), radius)
            .map(|corner| corner.extend(end.z)),
        Ground::Lent(navigator) => navigator.next_waypoint(from, end, radius),
    };
    let first = Some(intent.via).filter(|_| intent.aim == Aim::Point && intent.beyond > 0.0);
    let corners = core::iter::successors(first, next).take_while(|&corner| corner != end);
    corners.take(CORNERS).chain([end]).collect()
}
