//! Which way to run from several threats at once.

use crate::math::{bearing, direction, max, min, ordered, unit_and_length};
use core::f32::consts::TAU;
use glam::Vec3;

/// Directions that are tried when straight away leads toward one of the threats.
const WAYS: usize = 32;
/// The weight of getting away from the threats as a whole. Running at one of them weighs 1.
const DRIFT: f32 = 0.1;
/// The weight of keeping to the way that it last chose, so that it does not spin between gaps.
const HYSTERESIS: f32 = 0.4;
/// The most threats that are weighed for gaps. Each direction keeps its nearest.
const SECTORS: usize = 16;
/// The steps in a full turn of an [`Escape`], which fits a byte with 0 to spare.
const BEARINGS: f32 = 254.0;

/// What an agent makes of the threats round it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Alarm {
    /// The way to run: 1 long when a threat is upon it, and zero with none in sight.
    pub away: Vec3,
    /// Whether it is between threats, and `away` leads through a gap.
    pub cornered: bool,
}

/// The way that an agent last ran, as 1 plus its bearing in [`BEARINGS`]. Zero while it is not afraid.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Escape(u8);

impl Escape {
    #[inline]
    pub fn of(alarm: &Alarm) -> Self {
        Self(if alarm.away == Vec3::ZERO {
            0
        } else {
            1 + ((bearing(alarm.away.truncate()) / TAU + 0.5) * BEARINGS + 0.5) as u8
        })
    }

    fn way(self) -> Vec3 {
        if self.0 == 0 {
            Vec3::ZERO
        } else {
            -direction(f32::from(self.0 - 1) * (TAU / BEARINGS)).extend(0.0)
        }
    }
}

/// The threats that one agent has seen so far.
#[derive(Default)]
pub(crate) struct Threats {
    /// The sum of the ways away from them, each as long as its threat is near.
    away: Vec3,
    /// The way to the nearest in each sector of the ground, and how near that is, from 0 to 1.
    nearest: [(Vec3, f32); SECTORS],
}

impl Threats {
    /// Takes in a threat at `offset` from an agent that notices those within `radius`.
    pub fn add(&mut self, offset: Vec3, radius: f32) {
        let (towards, distance) = unit_and_length(offset);
        let nearness = 1.0 - distance / radius;
        if distance > 0.0 && nearness > 0.0 {
            self.away -= towards * nearness;
            let turns = bearing(offset.truncate()) / TAU + 0.5;
            let nearest = &mut self.nearest[(turns * SECTORS as f32) as usize % SECTORS];
            if nearness > nearest.1 {
                *nearest = (towards, nearness);
            }
        }
    }

    /// Straight away from them all, unless that leads toward one. Then it is the best gap.
    pub fn alarm(&self, previous: Escape) -> Alarm {
        let threats = self.nearest.iter().filter(|&&(_, nearness)| nearness > 0.0);
        let nearest = threats.clone().map(|&(_, nearness)| nearness).fold(0.0, max);
        let (away, length) = unit_and_length(self.away);
        let urgency = max(min(length, 1.0), nearest);
        if nearest == 0.0
            || length > 0.0 && threats.clone().all(|&(towards, _)| towards.dot(away) <= 0.0)
        {
            return Alarm { away: away * urgency, cornered: false };
        }
        let last = previous.way();
        let danger = |way: Vec3| {
            let threat = |&(towards, nearness): &(Vec3, f32)| {
                let ahead = max(way.dot(towards), 0.0);
                // Squaring makes a far threat dead ahead count for less than a near one.
                (nearness / nearest)
                    * (nearness / nearest)
                    * ((ahead * ahead) * (ahead * ahead) + DRIFT * way.dot(towards))
            };
            threats.clone().map(threat).sum::<f32>() - HYSTERESIS * way.dot(last)
        };
        let ways = (0..WAYS).map(|i| direction(TAU * i as f32 / WAYS as f32).extend(0.0));
        let best = ways.min_by_key(|&way| ordered(danger(way)));
        Alarm { away: best.unwrap_or(away) * urgency, cornered: true }
    }
}
