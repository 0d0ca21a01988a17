//! The tuning of the herd.

use super::{Rule, scaled};
use crate::types::Error;

/// The tuning of [`Agent::herd`](crate::Agent::herd).
///
/// Each animal finds the centroid of its herd, itself included, and walks to random points near it:
/// see [`behaviour::cohesion_centroid`](crate::behaviour::cohesion_centroid).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HerdParams {
    /// Others of its kind and group nearer than this are its herd. Default 40 m. Below twice the
    /// patrol radius, herds break up.
    pub radius: f32,
    /// Seconds between refreshes of the centroid; 0 is every step. Default 1. Too long, and animals
    /// walk to where the herd was.
    pub scan_interval: f32,
    /// It picks points within this distance of the centroid. Default 20 m. Too small for the number
    /// of animals, and they jostle.
    pub patrol_radius: f32,
    /// How near to such a point counts as there. Default 1 m. Too large, and animals hardly walk
    /// between grazes.
    pub acceptance_radius: f32,
    /// The mean seconds for which it grazes at each point. Default 5. At 0 it never stands still;
    /// too long, and the herd looks frozen.
    pub graze_time: f32,
    /// A straggler, alone or with up to three others, goes back to a much larger herd of its kind
    /// and group within this distance. Default 1 km. At 0 it is lost for good.
    pub rejoin_radius: f32,
    /// The usual distance between animals. A small herd keeps to the part of the patrol radius that
    /// it needs, and grazes in short strolls. Default 3 m. At 0, every point within the patrol
    /// radius is as likely as any other.
    pub spacing: f32,
    /// The share of top speed at which it walks between grazes, from 0 to 1. Default 0.5. On a
    /// journey it goes half way between this and top speed. Too high, and a calm herd looks
    /// startled.
    pub pace: f32,
    /// The seconds for which the herd travels together, once in every
    /// [`travel_interval`](Self::travel_interval). Default 15. At 0 it only drifts.
    pub travel_time: f32,
    /// Seconds from the start of one journey to the next. Default 50. No longer than the travel
    /// time, and the herd never stops.
    pub travel_interval: f32,
    /// With [`herd_around`](crate::Agent::herd_around), it keeps within this distance of home.
    /// Default 50 m. Too small for the number of animals, and they jostle.
    pub home_radius: f32,
    /// Whether the herd gathers round one animal and follows it: the one with the highest
    /// [priority](crate::Agent::with_priority). When that animal is removed, another takes over in
    /// the same step. Default off, and the herd gathers round its centroid.
    pub has_leader: bool,
}

impl HerdParams {
    pub(super) fn new(radius: f32) -> Self {
        Self {
            radius: scaled(40.0, radius),
            scan_interval: 1.0,
            patrol_radius: scaled(20.0, radius),
            acceptance_radius: scaled(1.0, radius),
            graze_time: 5.0,
            rejoin_radius: scaled(1000.0, radius),
            spacing: scaled(3.0, radius),
            pace: 0.5,
            travel_time: 15.0,
            travel_interval: 50.0,
            home_radius: scaled(50.0, radius),
            has_leader: false,
        }
    }

    pub(super) fn classic(self) -> Self {
        Self {
            graze_time: 0.0,
            rejoin_radius: 0.0,
            spacing: 0.0,
            pace: 1.0,
            travel_time: 0.0,
            ..self
        }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        Rule::Amount.check("herd.radius", self.radius)?;
        Rule::Amount.check("herd.scan_interval", self.scan_interval)?;
        Rule::Amount.check("herd.patrol_radius", self.patrol_radius)?;
        Rule::Amount.check("herd.acceptance_radius", self.acceptance_radius)?;
        Rule::Amount.check("herd.graze_time", self.graze_time)?;
        Rule::Amount.check("herd.rejoin_radius", self.rejoin_radius)?;
        Rule::Amount.check("herd.spacing", self.spacing)?;
        Rule::Share.check("herd.pace", self.pace)?;
        Rule::Amount.check("herd.travel_time", self.travel_time)?;
        Rule::Size.check("herd.travel_interval", self.travel_interval)?;
        Rule::Amount.check("herd.home_radius", self.home_radius)
    }
}
