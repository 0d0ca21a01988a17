//! What a step says to each agent.

use super::{PieceId, Up, Vector};
use core::fmt;
use glam::Vec3;

/// What one agent should do this frame. It is always finite and safe to apply.
///
/// A game that moves its own agents adds `velocity * dt` to the position. One whose engine has a
/// move-to call hands it `destination` and `acceptance_radius` whenever `destination_changed`.
///
/// ```
/// # use drove::{Agent, Steering, SteeringParams};
/// # let mut steering = Steering::new(SteeringParams::default())?;
/// let guard = [Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0])];
/// let first = steering.step(guard, 0.016)?[0];
/// assert!(first.destination_changed && first.destination == [9.0, 0.0]); // call move-to
/// assert!(!steering.step(guard, 0.016)?[0].destination_changed); // and leave it be
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Move<V> {
    /// The agent's id.
    pub id: u64,
    /// Where the agent is going: the final point, never a corner of a route. A goal with no point
    /// gives one a short way ahead, and with nowhere to go it is the agent's position.
    pub destination: V,
    /// How near to `destination` counts as there.
    pub acceptance_radius: f32,
    /// Whether to call the engine's move-to again. It is true in an agent's first step, and when
    /// the destination has moved far enough from where it was when this was last true.
    pub destination_changed: bool,
    /// The velocity to move at, after avoidance and contacts. Zero for a scripted or invalid agent.
    #[doc(alias("safe_velocity", "velocity_computed", "getAgentVelocity"))]
    pub velocity: V,
    /// The way to face: a unit vector, which keeps its last value at rest.
    pub facing: V,
    /// The radians by which to roll a flier about its facing: positive in a left turn, in a
    /// right-handed world. Zero for a walker.
    pub bank: f32,
    /// Why the agent does what it does.
    pub status: Status,
    /// Whether a chaser attacks in this step. It is true once for each cooldown.
    pub attack: bool,
    /// The agent that it chases, which for [`chase_nearest`](crate::Agent::chase_nearest) is the one
    /// that it chose.
    pub target: Option<u64>,
    /// The piece of the level that it attacks or is on its way to attack, or with
    /// [`Status::AtLink`] the link that it stands at.
    pub piece: Option<PieceId>,
    /// What it is waiting for, if anything. It is always set when the status is [`Status::Waiting`].
    pub waiting_for: Option<Wait>,
    /// The length of the route still to go to `destination`, round walls and over links. It is 0
    /// for an agent that has come to rest, and for a goal with no point, but not for one that is
    /// stunned or at a link. While the route is [pending](Wait::Route) it is the straight distance.
    #[doc(alias = "remaining_distance")]
    pub distance_left: f32,
}

/// What an agent is waiting for: see [`Move::waiting_for`].
///
/// ```
/// # use drove::{Agent, Steering, SteeringParams, Wait};
/// let mut polite = SteeringParams::default();
/// polite.chase.max_attackers = Some(0);
/// let (mut steering, mut at) = (Steering::new(polite)?, glam::Vec2::X * 4.0);
/// for _ in 0..120 {
///     let agents = [Agent::new(1, at).chase(0), Agent::new(0, glam::Vec2::ZERO).scripted()];
///     at += steering.step(agents, 0.016)?[0].velocity * 0.016;
/// }
/// assert_eq!(steering.moves()[0].waiting_for, Some(Wait::Turn)); // time for a taunt
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Wait {
    /// A place by its target or leader: others have taken them all.
    #[doc(alias = "slot")]
    Place,
    /// Its turn to attack, under [`max_attackers`](crate::ChaseParams::max_attackers).
    #[doc(alias = "token")]
    Turn,
    /// A clear shot: its target is near enough, but behind a wall or on another floor.
    #[doc(alias = "line of sight")]
    Shot,
    /// Nothing: it is a herd animal, grazing.
    Grazing,
    /// Its route, which is still being sought. Meanwhile it is [`Moving`](Status::Moving) straight
    /// for its goal.
    #[doc(alias = "pathPending")]
    Route,
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Place => "a place",
            Self::Turn => "its turn",
            Self::Shot => "a shot",
            Self::Grazing => "grazing",
            Self::Route => "its route",
        })
    }
}

/// Why an agent does what it does.
///
/// ```
/// # use drove::{Agent, BadField, Status, Steering, SteeringParams};
/// # let mut steering = Steering::new(SteeringParams::default())?;
/// let orphan = Agent::new(1, [0.0, 0.0]).chase(404);
/// let broken = Agent::new(2, [5.0, 0.0]).with_radius(-1.0);
/// let moves = steering.step([orphan, broken], 0.016)?;
/// assert_eq!(moves[0].status, Status::NoTarget); // time to choose another
/// assert_eq!(moves[1].status, Status::Invalid(BadField::Radius));
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Status {
    /// It has no goal. It still steps aside for others.
    #[default]
    Idle,
    /// The game moves it.
    Scripted,
    /// It is on its way.
    Moving,
    /// It is at its destination, or packed as near as the rest of its group allows.
    Arrived,
    /// It stands by choice, and [`Move::waiting_for`] says why.
    Waiting,
    /// It has made no progress for a second and a half. It keeps trying, unless the bodies in its way
    /// never budge: then it rests until one of them moves.
    Blocked,
    /// The agent, piece, path, formation or set of points that its goal names is missing, invalid
    /// or empty.
    NoTarget,
    /// No route leads to its goal. It gets as near as it can.
    Unreachable,
    /// It has a bad value, so it stands still and the others ignore it.
    Invalid(BadField),
    /// It stands at the start of the [link](crate::Level::add_link) in [`Move::piece`], for the game
    /// to move it across.
    #[doc(alias = "isOnOffMeshLink")]
    AtLink,
}

/// The field of an [`Agent`](crate::Agent) that holds a bad value: one that is not finite, is
/// beyond 1e15, or is negative where that makes no sense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum BadField {
    /// The position.
    Position,
    /// The velocity.
    Velocity,
    /// The facing.
    Facing,
    /// The radius, which must also be above zero.
    Radius,
    /// The top speed.
    MaxSpeed,
    /// The acceptance radius.
    AcceptanceRadius,
    /// The point or velocity in its goal.
    Goal,
    /// The push.
    Push,
    /// The height of the ground.
    GroundHeight,
}

impl fmt::Display for BadField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Position => "position",
            Self::Velocity => "velocity",
            Self::Facing => "facing",
            Self::Radius => "radius",
            Self::MaxSpeed => "max_speed",
            Self::AcceptanceRadius => "acceptance_radius",
            Self::Goal => "goal",
            Self::Push => "push",
            Self::GroundHeight => "ground_height",
        })
    }
}

impl Move<Vec3> {
    pub(crate) const BLANK: Self = Self {
        id: 0,
        destination: Vec3::ZERO,
        acceptance_radius: 0.0,
        destination_changed: false,
        velocity: Vec3::ZERO,
        facing: Vec3::X,
        bank: 0.0,
        status: Status::Idle,
        attack: false,
        target: None,
        piece: None,
        waiting_for: None,
        distance_left: 0.0,
    };

    /// The same move in the game's coordinates.
    #[inline(always)]
    pub(crate) fn outward<V: Vector<N>, const N: usize>(&self, up: Up) -> Move<V> {
        Move {
            id: self.id,
            destination: up.outward(self.destination),
            acceptance_radius: self.acceptance_radius,
            destination_changed: self.destination_changed,
            velocity: up.outward(self.velocity),
            facing: up.outward(self.facing),
            bank: self.bank,
            status: self.status,
            attack: self.attack,
            target: self.target,
            piece: self.piece,
            waiting_for: self.waiting_for,
            distance_left: self.distance_left,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Idle => "idle",
            Self::Scripted => "scripted",
            Self::Moving => "moving",
            Self::Arrived => "arrived",
            Self::Waiting => "waiting",
            Self::Blocked => "blocked",
            Self::NoTarget => "no target",
            Self::Unreachable => "unreachable",
            Self::AtLink => "at a link",
            Self::Invalid(field) => return write!(f, "invalid {field}"),
        })
    }
}
