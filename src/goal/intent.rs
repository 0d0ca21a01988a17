//! What a goal asks of an agent. Later phases see this, and never the goal.

use crate::crowd::{ArrivalMode, Course};
use crate::level::PieceKey;
use crate::math::{is_zero, limit, shifted, unit_or_zero};
use crate::types::{Body, Status, Wait};
use glam::{Vec2, Vec3};
use nonmax::NonMaxU32;

/// A goal with no point gives a destination this many seconds along its velocity.
const SHORT_WAY: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Aim {
    #[default]
    Stand,
    /// Stand, having come to rest at the destination or as near as it can get.
    Sleep,
    /// Go to the destination and stop.
    Point,
    /// Move at the velocity.
    Velocity,
}

/// A unit vector on the ground plan, or zero, in half the room of a `Vec2`.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Bearing([i16; 2]);

impl Bearing {
    #[inline(always)]
    pub fn new(way: Vec2) -> Self {
        Self(way.to_array().map(|part| (part * f32::from(i16::MAX)) as i16))
    }

    #[inline(always)]
    pub fn is_set(self) -> bool {
        self.0 != [0; 2]
    }

    #[inline(always)]
    pub fn get(self) -> Vec3 {
        match self.0 {
            [0, 0] => Vec3::ZERO,
            [x, y] => unit_or_zero(Vec3::new(x.into(), y.into(), 0.0)),
        }
    }
}

/// Where an agent's route leads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Routing {
    /// To its target if it has one, and otherwise to its destination.
    #[default]
    Usual,
    ToDestination,
    /// It needs none: its goal has found the way clear.
    Straight,
}

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub(crate) struct Intent {
    pub shared_goal: Vec3,
    /// The agent that it goes after, by its place in the game's list. All who go after one agent share
    /// a route to it.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub target: Option<NonMaxU32>,
    pub terms_or_course: TermsOrCourse,
    /// Whether it goes after its target to attack it.
    pub chases: bool,
    pub arrival: ArrivalMode,
    pub aim: Aim,
    pub routing: Routing,
    pub status: Status,
    pub attack: bool,
    /// What it would be waiting for, if it had to stand.
    pub wait: Option<Wait>,
    /// Whether it runs from its target instead.
    pub flees: bool,
    /// Whether it faces `shared_goal` and not its velocity.
    pub faces_target: bool,
    /// Its right of way among agents of the same priority: -1, 0 or 1.
    pub priority_bias: i8,
    pub destination: Vec3,
    pub acceptance: f32,
    /// For [`Aim::Point`], the velocity of the destination until `travel` makes it the preferred one.
    pub velocity: Vec3,
    /// The point to head for now.
    pub via: Vec3,
    /// The length of the route from `via` to the destination.
    pub beyond: f32,
    /// The way to face once it stands; zero if it does not mind.
    pub facing_at_rest: Bearing,
}

/// They share their bytes, since an agent needs its terms only while it thinks, and its course only after.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum TermsOrCourse {
    Terms(Terms),
    /// Set by avoidance, for an agent that is to coast.
    Course(Course),
}

impl Default for TermsOrCourse {
    #[inline(always)]
    fn default() -> Self {
        Self::Terms(Terms::default())
    }
}

/// The terms on which an agent goes to its destination.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C, packed)]
pub(crate) struct Terms {
    /// Whether its destination is only a place in a queue.
    pub waits: bool,
    /// The piece of the level that it goes to attack.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub piece: Option<PieceKey>,
    /// The share of top speed that it holds back.
    pub speed_reserve: f32,
    /// The speed at which it may pass its destination, if that is only a waypoint.
    pub exit_speed: f32,
}

impl Intent {
    #[inline(always)]
    pub fn stand(body: &Body, status: Status) -> Self {
        Self {
            destination: body.position,
            via: body.position,
            acceptance: body.acceptance_or(body.radius),
            status,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn towards(destination: Vec3, acceptance: f32) -> Self {
        Self {
            destination,
            via: destination,
            acceptance,
            aim: Aim::Point,
            status: Status::Moving,
            ..Self::default()
        }
    }

    #[inline(always)]
    pub fn terms(&self) -> Terms {
        if let TermsOrCourse::Terms(terms) = self.terms_or_course {
            terms
        } else {
            Terms::default()
        }
    }

    #[inline(always)]
    pub fn amend(&mut self, change: impl FnOnce(&mut Terms)) {
        if let TermsOrCourse::Terms(terms) = &mut self.terms_or_course {
            change(terms);
        }
    }

    #[inline(always)]
    pub fn course(&self) -> Course {
        if let TermsOrCourse::Course(course) = self.terms_or_course {
            course
        } else {
            Course::default()
        }
    }

    /// The value of `Move::status`. While a search goes on, it is too soon to say that no route exists.
    #[inline(always)]
    pub fn reported_status(&self) -> Status {
        match (self.status, self.wait) {
            (Status::Unreachable, Some(Wait::Route)) => Status::Moving,
            (status, _) => status,
        }
    }

    /// Moves the origin to `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        for point in [&mut self.destination, &mut self.via, &mut self.shared_goal] {
            *point = shifted(*point, offset);
        }
    }

    /// What a game is told that the agent is waiting for, once its status is settled.
    #[inline(always)]
    pub fn waiting_for(&self) -> Option<Wait> {
        match self.status {
            Status::Waiting => self.wait.or(Some(Wait::Place)),
            Status::Blocked | Status::Unreachable => self.wait,
            Status::Moving => self.wait.filter(|&wait| wait == Wait::Route),
            _ => None,
        }
    }

    /// The length of the rest of the route.
    #[inline(always)]
    pub fn way_from(&self, body: &Body) -> f32 {
        body.movable(self.via - body.position).length() + self.beyond
    }

    #[inline(always)]
    pub fn at(body: &Body, velocity: Vec3) -> Self {
        let velocity = limit(body.movable(velocity), body.max_speed);
        Self::moving(body, velocity, (velocity * SHORT_WAY).length())
    }

    /// As [`Self::at`], for a unit `heading` and a `speed` no higher than the body's top speed.
    #[inline(always)]
    pub fn along(body: &Body, heading: Vec3, speed: f32) -> Self {
        Self::moving(body, body.movable(heading) * speed, speed * SHORT_WAY)
    }

    #[inline(always)]
    fn moving(body: &Body, velocity: Vec3, way: f32) -> Self {
        // Tuning at the edge of its range can leave a goal with 0 / 0.
        if is_zero(velocity) | velocity.is_nan() {
            return Self::stand(body, Status::Idle);
        }
        let (destination, acceptance) =
            (body.position + velocity * SHORT_WAY, body.acceptance_or(0.5 * way));
        Self { velocity, aim: Aim::Velocity, ..Self::towards(destination, acceptance) }
    }
}
