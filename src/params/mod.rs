//! The tuning of one kind of agent.

mod chase;
mod crowd;
mod fear;
mod flight;
mod flock;
mod herd;
mod motion;
mod roam;
mod route;
mod rule;

pub use chase::ChaseParams;
pub use crowd::CrowdParams;
pub use fear::FearParams;
pub use flight::FlightParams;
pub use flock::FlockParams;
pub use herd::HerdParams;
pub use motion::MotionParams;
pub use roam::{FollowParams, WanderParams};
pub use route::RouteParams;
pub(crate) use rule::Rule;

use crate::index::Reach;
use crate::types::Error;

/// The body radius, in metres, for which the documentation quotes lengths.
const USUAL_RADIUS: f32 = 0.4;

/// Scales a length, given in metres for a body of [`USUAL_RADIUS`], to a body of `radius`.
fn scaled(metres: f32, radius: f32) -> f32 {
    metres * (radius / USUAL_RADIUS)
}

/// The tuning of one kind of agent.
///
/// [`new`](Self::new) derives every length from the body's radius, so any unit of length works.
/// Defaults below are quoted for a radius of 0.4 m and a top speed of 4 m/s. Times are in seconds
/// and angles in radians. Change what you like afterwards:
///
/// ```
/// let mut archer = drove::SteeringParams::new(0.4, 3.0);
/// archer.chase.attack_range = 12.0;
/// archer.chase.keep_distance = 9.0;
/// assert!(archer.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("dtCrowdAgentParams", "AgentSettings", "config"))]
pub struct SteeringParams {
    /// The radius of the body, in the game's unit of length. Too small, and sprites overlap; too
    /// large, and crowds look sparse. Changing it here changes no other length.
    #[doc(alias = "agent_radius")]
    pub radius: f32,
    /// Top speed, in length a second. Set it to the speed of the run animation, or feet slide.
    #[doc(alias("maxSpeed", "speed", "desired_speed"))]
    pub max_speed: f32,
    /// In 3D a walker ignores agents more than this far above or below it. Default 2 m. Too
    /// large, and crowds jostle through floors; too small, and a herd splits on a hillside.
    #[doc(alias = "agent_height")]
    pub height: f32,
    /// How it speeds up, turns and stops.
    pub motion: MotionParams,
    /// How it keeps clear of others.
    pub crowd: CrowdParams,
    /// For the goal [`chase`](crate::Agent::chase).
    pub chase: ChaseParams,
    /// For the goal [`herd`](crate::Agent::herd).
    pub herd: HerdParams,
    /// For the goal [`flock`](crate::Agent::flock).
    pub flock: FlockParams,
    /// For the goal [`wander`](crate::Agent::wander).
    pub wander: WanderParams,
    /// For the goals [`follow`](crate::Agent::follow) and [`follow_path`](crate::Agent::follow_path).
    pub follow: FollowParams,
    /// What it runs from.
    pub fear: FearParams,
    /// Whether it flies or swims, and how.
    pub flight: FlightParams,
    /// What terrain and walls mean to it.
    pub route: RouteParams,
}

impl SteeringParams {
    /// Tuning for solid bodies that get where they are going, from their radius and top speed.
    ///
    /// ```
    /// # use drove::SteeringParams;
    /// let in_centimetres = SteeringParams::new(40.0, 400.0);
    /// assert_eq!(in_centimetres.chase.attack_range, 250.0);
    /// ```
    #[must_use]
    pub fn new(radius: f32, max_speed: f32) -> Self {
        Self {
            radius,
            max_speed,
            height: scaled(2.0, radius),
            motion: MotionParams::new(radius, max_speed),
            crowd: CrowdParams::new(),
            chase: ChaseParams::new(radius),
            herd: HerdParams::new(radius),
            flock: FlockParams::new(radius, max_speed),
            wander: WanderParams::new(),
            follow: FollowParams::new(radius),
            fear: FearParams::new(radius),
            flight: FlightParams::new(radius),
            route: RouteParams::new(),
        }
    }

    /// The plain chase and herd rules and nothing else: no avoidance, contacts, surrounding,
    /// grazing or limit on acceleration. For an engine that does all that itself.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::classic(0.4, 4.0))?;
    /// let agents = [Agent::new(0, [9.0, 0.0]).scripted(), Agent::new(1, [0.0, 0.0]).chase(0)];
    /// let step = steering.step(agents, 0.016)?[1];
    /// assert_eq!((step.destination, step.velocity), ([9.0, 0.0], [4.0, 0.0]));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn classic(radius: f32, max_speed: f32) -> Self {
        let usual = Self::new(radius, max_speed);
        Self {
            motion: usual.motion.classic(),
            crowd: usual.crowd.classic(),
            chase: usual.chase.classic(),
            herd: usual.herd.classic(),
            route: usual.route.classic(),
            ..usual
        }
    }

    /// Tuning for a unit that fights at contact: it walks up until it is within half its radius of
    /// its target, stands, and stays with a target that moves.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::melee(0.4, 4.0))?;
    /// let zombie = |id, x| Agent::new(id, [x, 0.0]).chase(0);
    /// let moves = steering.step([zombie(1, 0.9), zombie(2, -1.2), Agent::new(0, [0.0; 2])], 0.016)?;
    /// assert!(moves[0].attack && !moves[1].attack);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn melee(radius: f32, max_speed: f32) -> Self {
        let mut params = Self::ranged(radius, max_speed, 0.5 * radius);
        params.chase.commit_to_attack = false;
        params
    }

    /// Tuning for a unit that shoots: it stops where it has a clear shot within `reach` of its
    /// target's surface, and stands while it fires.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::ranged(0.4, 3.0, 8.0))?;
    /// let agents = [Agent::new(1, [7.0, 0.0]).chase(0), Agent::new(0, [0.0, 0.0]).scripted()];
    /// let rifleman = steering.step(agents, 0.016)?[0];
    /// assert!(rifleman.attack && rifleman.velocity == [0.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn ranged(radius: f32, max_speed: f32, reach: f32) -> Self {
        let mut params = Self::new(radius, max_speed);
        (params.chase.reach, params.chase.stop_in_range) = (Some(reach), true);
        params
    }

    /// Checks every setting, as [`Steering::new`](crate::Steering::new) does.
    ///
    /// ```
    /// # use drove::SteeringParams;
    /// let mut edited = SteeringParams::default();
    /// edited.herd.pace = 2.0;
    /// let complaint = edited.validate().unwrap_err().to_string();
    /// assert_eq!(complaint, "herd.pace is 2.0, but must be from 0 to 1");
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`], naming the first bad field and its value.
    pub fn validate(&self) -> Result<(), Error> {
        Rule::Size.check("radius", self.radius)?;
        Rule::Amount.check("max_speed", self.max_speed)?;
        Rule::Amount.check("height", self.height)?;
        self.motion.validate()?;
        self.crowd.validate()?;
        self.chase.validate(self.radius)?;
        self.herd.validate()?;
        self.flock.validate()?;
        self.wander.validate()?;
        self.follow.validate()?;
        self.fear.validate()?;
        self.flight.validate()?;
        self.route.validate()
    }

    /// The limit on acceleration for a body of this kind with its own top speed.
    #[inline(always)]
    pub(crate) fn acceleration_at(&self, max_speed: f32) -> f32 {
        match self.motion.max_acceleration {
            Some(most) if max_speed > self.max_speed && self.max_speed > 0.0 => {
                crate::math::min(most * (max_speed / self.max_speed), crate::math::MAX_LENGTH)
            }
            Some(most) => most,
            None => f32::INFINITY,
        }
    }

    /// The greatest difference in height at which this kind notices other agents.
    #[inline(always)]
    pub(crate) fn storey(&self, flies: bool) -> f32 {
        if flies { f32::INFINITY } else { self.height }
    }

    #[inline(always)]
    pub(crate) fn reach(&self, radius: f32, flies: bool) -> Reach {
        Reach { radius, height: (!flies).then_some(self.height) }
    }
}

impl Default for SteeringParams {
    /// A person, in metres: `new(0.4, 4.0)`.
    fn default() -> Self {
        Self::new(USUAL_RADIUS, 4.0)
    }
}
