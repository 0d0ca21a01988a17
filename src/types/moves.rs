//! What a step says to each agent.

use super::{PieceId, Status, Up, Vector, Wait};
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
