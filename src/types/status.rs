//! Why an agent does what it does.

use core::fmt;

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
    /// It stands by choice, and [`Move::waiting_for`](crate::Move::waiting_for) says why.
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
    /// It stands at the start of the [link](crate::Level::add_link) in [`Move::piece`](crate::Move::piece), for the game
    /// to move it across.
    #[doc(alias = "isOnOffMeshLink")]
    AtLink,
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

/// What an agent is waiting for: see [`Move::waiting_for`](crate::Move::waiting_for).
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
