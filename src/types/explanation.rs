//! Why one agent moved as it did.

use super::{PieceId, Status, Stroke, Up, Vector, Wait};
use alloc::vec::Vec;
use core::fmt;
use glam::Vec3;

/// A velocity is drawn as the distance that it covers in this many seconds.
const ARROW_TIME: f32 = 0.5;

/// Why one agent moved as it did in the last step. See [`Steering::watch`](crate::Steering::watch).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation<V> {
    /// The agent.
    pub id: u64,
    /// Where it was.
    pub position: V,
    /// The radius of its body.
    pub radius: f32,
    /// As in its move.
    pub status: Status,
    /// As in its move.
    pub velocity: V,
    /// The nearest of the bodies that it minds, nearest first: as many as it avoids.
    pub neighbours: Vec<Neighbour<V>>,
    /// What its velocity is made of, in the order applied. They add up to the one in its move, and
    /// those that are zero are left out.
    pub terms: Vec<(Term, V)>,
    /// The known corners of its route, ending with its destination.
    pub route: Vec<V>,
    /// As in its move.
    pub acceptance_radius: f32,
    /// The term that did the most to keep it from going as its goal wanted, if any did. A paused
    /// step names none but a body that blocks it.
    pub held_back_by: Option<Term>,
    /// If it is [blocked](Status::Blocked), the id of a body that stands in its way.
    pub blocked_by: Option<u64>,
    /// As in its move.
    pub target: Option<u64>,
    /// As in its move.
    pub piece: Option<PieceId>,
    /// As in its move.
    pub waiting_for: Option<Wait>,
    /// Seconds since it last [thought](crate::Steering::set_think_budget); 0 if it did in this step.
    /// Its status, its destination and the terms for its goal and for avoidance are that old. It starts
    /// again from 0 when a dormant agent is disturbed.
    pub since_thought: f32,
}

/// One of the agents near the one explained.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbour<V> {
    /// Its id.
    pub id: u64,
    /// Where it was; in a world that wraps, the nearest copy.
    pub position: V,
    /// The radius of its body.
    pub radius: f32,
    /// Whether the two bodies were touching, or nearly so.
    pub touching: bool,
}

/// One part of an agent's velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Term {
    /// What its goal asked for, with its route and its fear taken into account.
    Goal,
    /// The [push](crate::Agent::with_push) that the game gave it.
    Push,
    /// Steering round its neighbours.
    Avoidance,
    /// Its limits on acceleration, turning, climbing and speed.
    Limits,
    /// Other bodies, in contact.
    Contacts,
    /// Walls, spheres and boxes.
    Walls,
}

/// What one of the [marks](Explanation::marks) shows, so that each can have its own colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The agent's own body.
    Body,
    /// A neighbour.
    Neighbour,
    /// A neighbour that it touches.
    Touching,
    /// Its route, and its acceptance radius round the destination.
    Route,
    /// A term of its velocity. Each starts where the last one ends.
    Term(Term),
}

impl<V> Explanation<V> {
    /// All of this as lines and circles for any renderer, each with what it shows.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams, Stroke, Subject};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.watch(Some(1));
    /// steering.step([Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0])], 0.016)?;
    /// let marks = steering.explanation().unwrap().marks();
    /// assert!(marks.contains(&(Subject::Body, Stroke::Circle([0.0, 0.0], 0.4))));
    /// assert!(marks.contains(&(Subject::Route, Stroke::Line([0.0, 0.0], [9.0, 0.0]))));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn marks<const N: usize>(&self) -> Vec<(Subject, Stroke<V>)>
    where
        V: Vector<N>,
    {
        let mut marks = alloc::vec![(Subject::Body, Stroke::Circle(self.position, self.radius))];
        marks.extend(self.neighbours.iter().map(|other| {
            let subject = if other.touching { Subject::Touching } else { Subject::Neighbour };
            (subject, Stroke::Circle(other.position, other.radius))
        }));
        let mut from = self.position;
        for &corner in &self.route {
            marks.push((
                Subject::Route,
                Stroke::Line(core::mem::replace(&mut from, corner), corner),
            ));
        }
        marks.push((Subject::Route, Stroke::Circle(from, self.acceptance_radius)));
        from = self.position;
        for &(term, velocity) in &self.terms {
            let to = super::narrow(super::widen(from) + super::widen(velocity) * ARROW_TIME);
            marks.push((Subject::Term(term), Stroke::Line(core::mem::replace(&mut from, to), to)));
        }
        marks
    }
}

impl Explanation<Vec3> {
    /// The same in the game's coordinates.
    pub(crate) fn outward<V: Vector<N>, const N: usize>(self, up: Up) -> Explanation<V> {
        let neighbour = |Neighbour { id, position, radius, touching }| Neighbour {
            id,
            position: up.outward(position),
            radius,
            touching,
        };
        Explanation {
            id: self.id,
            position: up.outward(self.position),
            radius: self.radius,
            status: self.status,
            velocity: up.outward(self.velocity),
            neighbours: self.neighbours.into_iter().map(neighbour).collect(),
            terms: self
                .terms
                .into_iter()
                .map(|(term, velocity)| (term, up.outward(velocity)))
                .collect(),
            route: self.route.into_iter().map(|corner| up.outward(corner)).collect(),
            acceptance_radius: self.acceptance_radius,
            held_back_by: self.held_back_by,
            blocked_by: self.blocked_by,
            target: self.target,
            piece: self.piece,
            waiting_for: self.waiting_for,
            since_thought: self.since_thought,
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Goal => "goal",
            Self::Push => "push",
            Self::Avoidance => "avoidance",
            Self::Limits => "limits",
            Self::Contacts => "contacts",
            Self::Walls => "walls",
        })
    }
}
