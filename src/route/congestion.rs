//! Turns bodies that cannot move, and jams, into tolls for routes.
//!
//! A jam costs the time that it takes to cross at the speed of those in it (Treuille, Cooper and
//! Popović, 2006). That is smoothed over some seconds, and agents take it in only as each comes to
//! replan, so a crowd shifts to another door by degrees and does not swing between two.

use crate::level::digest::Map;
use crate::level::plane::floor;
use crate::level::{Edit, Effect, Toll, Tolls};
use crate::math::{clamp, max};
use alloc::{collections::BTreeMap, sync::Arc, vec::Vec};
use glam::Vec2;

/// Seconds between surveys of the crowd.
const SURVEY_INTERVAL: f64 = 0.5;

/// The weight of a body that cannot move. Squeezing between two costs some 500 radii.
const ROOTED: f32 = 400.0;

/// Speeds are pooled in squares of this many radii, rounded down to a power of two, and only those
/// with at least `CROWDED` bodies in them.
const SQUARE: f32 = 8.0;
const CROWDED: i64 = 3;

/// A disc of this radius, in sides of a square, has the square's area.
const DISC: f32 = 0.564;

/// No jam counts as slower than this share of top speed.
const SLOWEST: f32 = 0.05;

/// The share of the way to its new weight that a square goes at each survey.
const SMOOTHING: f32 = 0.3;

/// A square is a jam from this weight on, and is forgotten below a quarter of it.
const JAMMED: f32 = 1.0;

/// Time lost in a jam counts this many times over. The speed of those in it is that of a crowd that
/// is still closing up, and so flatters it.
const IMPATIENCE: f32 = 2.0;

/// Speeds are summed in whole steps of this share of top speed, so that their order changes no bit.
const SPEED_STEP: f32 = 1.0 / 256.0;

/// A crowd goes one way if its mean heading, within `SURROUNDINGS` squares, is at least this long.
/// That of a half circle round a door is 0.64.
const ONE_WAY: f32 = 0.5;
const SURROUNDINGS: i32 = 3;

/// Changes to tolls are pooled in squares of this many of their radii, rounded down to a power of
/// two. That is about the size of a tile, which is built anew however little of it has changed.
const DISTRICT: f32 = 16.0;

/// Where the tolls have changed, in a fixed order.
pub(super) fn edits_between(old: &Tolls, new: &Tolls) -> Vec<Edit> {
    let mut districts = BTreeMap::<(bool, Square), Edit>::new();
    for (these, those) in [(old, new), (new, old)] {
        for toll in these.list().iter().filter(|toll| !those.contains(toll)) {
            let effect = if toll.is_body { Effect::Reprices } else { Effect::Congests };
            let edit = Edit { item: 0, added: true, area: toll.bounds(), effect };
            let district = (toll.is_body, square_at(toll.centre, DISTRICT * toll.radius));
            let pooled = districts.entry(district).or_insert(edit);
            pooled.area = pooled.area.union(edit.area);
        }
    }
    districts.into_values().collect()
}

/// The square that holds `point`, of those whose side is `width` rounded down to a power of two.
fn square_at(point: Vec2, width: f32) -> Square {
    let side = width.to_bits() & 0x7f80_0000;
    let [column, row] = (point / f32::from_bits(side)).to_array().map(floor);
    (side, column, row)
}

/// What a survey is told of one body.
pub(crate) enum Sighting {
    Rooted {
        at: Vec2,
        radius: f32,
    },
    /// One that is on its way round a wall, and its speed that way as a share of its top speed.
    Walking {
        at: Vec2,
        radius: f32,
        heading: Vec2,
        pace: f32,
    },
}

/// The bits of a square's side, and its column and row.
type Square = (u32, i32, i32);

/// Sums over the walkers in a square, in steps of [`SPEED_STEP`].
#[derive(Default)]
struct Flow {
    count: i64,
    pace: i64,
    heading: [i64; 2],
}

impl Flow {
    fn add(&mut self, other: &Self) {
        (self.count, self.pace) = (self.count + other.count, self.pace + other.pace);
        self.heading = [0, 1].map(|axis| self.heading[axis] + other.heading[axis]);
    }
}

/// Streams that meet head on take turns, and those who wait for theirs must keep their places.
fn is_one_way(flows: &Map<Square, Flow>, (side, column, row): Square) -> bool {
    let (mut all, around) = (Flow::default(), |at: i32| {
        at.saturating_sub(SURROUNDINGS)..=at.saturating_add(SURROUNDINGS)
    });
    for column in around(column) {
        around(row)
            .filter_map(|row| flows.get(&(side, column, row)))
            .for_each(|flow| all.add(flow));
    }
    Vec2::from_array(all.heading.map(|sum| sum as f32 * SPEED_STEP)).length()
        >= ONE_WAY * all.count as f32
}

#[derive(Clone, Debug, Default)]
pub(super) struct Congestion {
    pub tolls: Option<Arc<Tolls>>,
    /// The smoothed weight of each square that has lately been slow.
    pub squares: BTreeMap<Square, f32>,
    /// When the next survey is due, in seconds.
    pub due: f64,
}

impl Congestion {
    /// The tolls for these `sightings`.
    pub fn survey(&mut self, now: f64, sightings: impl Iterator<Item = Sighting>) -> Tolls {
        self.due = now + SURVEY_INTERVAL;
        let (mut tolls, mut flows) = (Vec::new(), Map::<Square, Flow>::default());
        for sighting in sightings {
            match sighting {
                Sighting::Rooted { at, radius } => {
                    tolls.push(Toll { centre: at + 0.0, radius, weight: ROOTED, is_body: true });
                }
                Sighting::Walking { at, radius, heading, pace } => {
                    let steps = |share: f32| (clamp(share, -1.0, 1.0) / SPEED_STEP) as i64;
                    let flow = flows.entry(square_at(at, SQUARE * radius)).or_default();
                    flow.add(&Flow {
                        count: 1,
                        pace: steps(pace),
                        heading: heading.to_array().map(steps),
                    });
                }
            }
        }
        self.squares.values_mut().for_each(|weight| *weight *= 1.0 - SMOOTHING);
        for (&square, flow) in flows.iter().filter(|(_, flow)| flow.count >= CROWDED) {
            let pace = max(flow.pace as f32 * SPEED_STEP / flow.count as f32, SLOWEST);
            if pace < 1.0 / (1.0 + JAMMED) && is_one_way(&flows, square) {
                *self.squares.entry(square).or_default() += SMOOTHING * (1.0 / pace - 1.0);
            }
        }
        self.squares.retain(|_, weight| *weight >= 0.25 * JAMMED);
        let jams = self.squares.iter().filter(|&(_, &weight)| weight >= JAMMED);
        tolls.extend(jams.map(|(&(side, column, row), weight)| Toll {
            centre: (Vec2::new(column as f32, row as f32) + 0.5) * f32::from_bits(side),
            radius: DISC * f32::from_bits(side),
            // To two binary digits, so that a steady jam does not keep outdating routes.
            weight: f32::from_bits((IMPATIENCE * weight).to_bits() & 0x7fc0_0000),
            is_body: false,
        }));
        Tolls::new(tolls)
    }
}
