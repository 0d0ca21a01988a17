//! The tuning of a flock.

use super::{Rule, SteeringParams, scaled};
use crate::index::MOST_NEAREST;
use crate::math::clamp;
use crate::types::Error;
use core::f32::consts::{PI, TAU};

/// The speed of the animals in Couzin et al. (2002), in body lengths a second.
const BODIES_A_SECOND: f32 = 3.0;
/// Their turn rate, in degrees a second.
const TURN_RATE: f32 = 40.0;
/// A preset's time is scaled by at most this either way, so that a top speed of 0 is legal.
const SLOWEST: f32 = 1e6;

/// The tuning of [`Agent::flock`](crate::Agent::flock).
///
/// Each rule gives a vector no longer than 1, so the weights share one scale and have no unit. The
/// agent heads along their weighted sum, and speeds up or slows down as separation and cohesion
/// pull it forwards or back. Its flockmates are the other flocking agents of its kind and group.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "boids")]
pub struct FlockParams {
    /// It steers away from flockmates nearer than this. Default 2.75 m. Too small, and they clump.
    pub separation_radius: f32,
    /// It matches the heading of flockmates nearer than this. Default 3.5 m. Too small, and the flock
    /// is a swarm of gnats.
    pub alignment_radius: f32,
    /// It steers toward flockmates nearer than this. Default 10 m. Too small, and flocks shed pieces;
    /// the cost of a scan grows with it.
    pub cohesion_radius: f32,
    /// The weight of [`separation`](crate::behaviour::separation). Default 2.5. Too high, and
    /// agents zigzag; too low, and they clump.
    pub separation_weight: f32,
    /// The weight of [`alignment`](crate::behaviour::alignment). Default 1. Too high, and the flock
    /// flies as straight as a plank.
    pub alignment_weight: f32,
    /// The weight of [`cohesion`](crate::behaviour::cohesion). Default 0.85. Too high, and it balls up.
    pub cohesion_weight: f32,
    /// The weight of the point in [`flock_to`](crate::Agent::flock_to). Default 0.5. Too high, and
    /// those that know the way leave the rest behind.
    pub goal_weight: f32,
    /// Whether the rules hold in separate zones, as in Couzin et al. (2002): separation overrides
    /// the other two, and cohesion starts where alignment ends. Default off, and then a large flock
    /// packs closer than its separation radius. Switch it on to keep a set spacing.
    pub zoned: bool,
    /// The whole angle that it sees, in radians, centred on its heading. Default 1.5π, three
    /// quarters of a turn. Too narrow, and flocks string out in lines.
    #[doc(alias("fov", "field_of_view"))]
    pub view_angle: f32,
    /// If set, it reacts to only this many of the nearest flockmates that it sees within the radii,
    /// from 1 to 32. Starlings follow six or seven at any distance: for that, widen the alignment
    /// and cohesion radii too, which then costs little. Default `None`, for all. Too few, and the
    /// flock breaks into small groups.
    #[doc(alias = "topological")]
    pub nearest: Option<u32>,
    /// Its least speed, in length a second, unless its top speed is lower or a body is in the way.
    /// Default half of top speed. Too low, and birds hover; at top speed, stragglers never catch
    /// up.
    pub min_speed: f32,
    /// At each scan its heading is turned by a random angle, uniform up to this many radians either
    /// way. Default 0.2. Too much, and the flock dissolves.
    pub noise: f32,
    /// The seconds that it takes to turn to a new heading. Default 0.4. Too short, and it twitches;
    /// too long, and it overshoots its flock.
    pub response_time: f32,
    /// Seconds between scans of its flockmates; 0 is every step. Default 0.05. Too long, and it
    /// reacts late and weaves. Shorter than a step, and the effect of noise depends on the frame
    /// rate.
    pub scan_interval: f32,
}

impl FlockParams {
    pub(super) fn new(radius: f32, max_speed: f32) -> Self {
        Self {
            separation_radius: scaled(2.75, radius),
            alignment_radius: scaled(3.5, radius),
            cohesion_radius: scaled(10.0, radius),
            separation_weight: 2.5,
            alignment_weight: 1.0,
            cohesion_weight: 0.85,
            goal_weight: 0.5,
            zoned: false,
            view_angle: 0.75 * TAU,
            nearest: None,
            min_speed: 0.5 * max_speed,
            noise: 0.2,
            response_time: 0.4,
            scan_interval: 0.05,
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check("flock.separation_radius", self.separation_radius)?;
        Rule::Amount.check("flock.alignment_radius", self.alignment_radius)?;
        Rule::Amount.check("flock.cohesion_radius", self.cohesion_radius)?;
        Rule::Amount.check("flock.separation_weight", self.separation_weight)?;
        Rule::Amount.check("flock.alignment_weight", self.alignment_weight)?;
        Rule::Amount.check("flock.cohesion_weight", self.cohesion_weight)?;
        Rule::Amount.check("flock.goal_weight", self.goal_weight)?;
        Rule::Between(0.0, TAU, "from 0 to 2π radians")
            .check("flock.view_angle", self.view_angle)?;
        Rule::Between(1.0, MOST_NEAREST as f32, "from 1 to 32")
            .check_if_set("flock.nearest", self.nearest.map(|k| k as f32))?;
        Rule::Amount.check("flock.min_speed", self.min_speed)?;
        Rule::Between(0.0, PI, "from 0 to π radians").check("flock.noise", self.noise)?;
        Rule::Amount.check("flock.response_time", self.response_time)?;
        Rule::Amount.check("flock.scan_interval", self.scan_interval)
    }
}

/// The three ways in which a group moves in Couzin et al. (2002), for the goal
/// [`flock`](crate::Agent::flock). They fly or swim, pass through each other, and differ only in
/// their alignment radius.
impl SteeringParams {
    /// A flock that stays in one place, each going its own way, like gnats.
    ///
    /// See [`flock_school`](Self::flock_school) for an example.
    #[must_use]
    pub fn flock_swarm(radius: f32, max_speed: f32) -> Self {
        Self::zoned(radius, max_speed, 1.0)
    }

    /// A flock that circles an empty core, like barracuda.
    ///
    /// See [`flock_school`](Self::flock_school) for an example.
    #[must_use]
    pub fn flock_mill(radius: f32, max_speed: f32) -> Self {
        Self::zoned(radius, max_speed, 2.0)
    }

    /// A flock that travels as one, like herring.
    ///
    /// ```
    /// # use drove::{Kind, Steering, SteeringParams};
    /// let mut steering = Steering::<[f32; 3]>::new(SteeringParams::flock_school(0.1, 2.0))?;
    /// // At dusk the same fish stop travelling, and circle.
    /// steering.set_params(Kind::DEFAULT, SteeringParams::flock_mill(0.1, 2.0))?;
    /// assert!(steering.params(Kind::DEFAULT)?.flight.enabled);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn flock_school(radius: f32, max_speed: f32) -> Self {
        Self::zoned(radius, max_speed, 18.0)
    }

    /// The paper's tuning, with its lengths scaled to the body and its times to the speed.
    fn zoned(radius: f32, max_speed: f32, alignment_bodies: f32) -> Self {
        let (mut params, body) = (Self::classic(radius, max_speed), 2.0 * radius);
        let second = clamp(BODIES_A_SECOND * body / max_speed, 1.0 / SLOWEST, SLOWEST);
        params.flight.enabled = true;
        params.motion.max_turn_rate = Some(TURN_RATE.to_radians() / second);
        params.flock = FlockParams {
            separation_radius: body,
            alignment_radius: alignment_bodies * body,
            // With the paper's 14 bodies and 270 degrees, groups in 2D often split.
            cohesion_radius: 22.0 * body,
            view_angle: 285f32.to_radians(),
            separation_weight: 1.0,
            alignment_weight: 1.0,
            cohesion_weight: 1.0,
            zoned: true,
            min_speed: max_speed,
            // A uniform angle with the paper's standard deviation of 0.05.
            noise: 0.087,
            response_time: 0.0,
            scan_interval: 0.1 * second,
            ..params.flock
        };
        params
    }
}
