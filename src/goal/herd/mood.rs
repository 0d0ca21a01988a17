//! Whether a herd grazes or travels, and so where each animal goes next and how fast.

use super::HerdMemory;
use crate::goal::World;
use crate::goal::surroundings::keep_in_bounds;
use crate::math::{Dice, clamp, flat, limit, max, min, sqrt, unit_or_zero};
use crate::params::HerdParams;
use crate::types::Body;
use glam::Vec3;

/// A stroll covers this share of the herd's spread, and draws in to the centre by as much.
const STROLL: f32 = 0.5;
/// On a journey, an animal heads this many radii on.
const STRIDE: f32 = 35.0;
/// But no more than this share of the patrol radius.
const LONGEST_STRIDE: f32 = 0.7;
/// It keeps this share of its offset from the centre, give or take this share of the spread.
const IN_RANKS: f32 = 0.9;
const JOSTLE: f32 = 0.15;
/// The weight of the way home at the edge of the home range. A whim weighs 1.
const HOMESICKNESS: f32 = 2.0;
/// On a journey, a follower that is not behind its leader slows to this share of its pace.
const DEFERENCE: f32 = 0.3;
/// It regains the whole of it for every this many radii that it falls behind.
const LEAD: f32 = 12.0;

/// What an animal's herd is doing.
pub(super) struct Mood {
    /// The point that the herd keeps round: its leader, or else its centroid.
    centre: Vec3,
    /// The radius that it spreads over.
    spread: f32,
    /// The way that it travels, if it does.
    journey: Option<Vec3>,
    led: bool,
}

impl Mood {
    /// `leader` is another animal, if this one has one to follow.
    pub fn of(world: &World<'_>, body: &Body, herd: &HerdMemory, leader: Option<&Body>) -> Self {
        let params = &world.params(body).herd;
        let near = |point: Vec3| world.space.image(point, body.position);
        let centroid = near(herd.centroid);
        let leader = leader.filter(|leader| {
            near(leader.position).distance(centroid) <= max(params.radius, params.rejoin_radius)
        });
        let spread = if params.spacing > 0.0 {
            min(params.spacing * sqrt(herd.count as f32), params.patrol_radius)
        } else {
            params.patrol_radius
        };
        Self {
            centre: leader.map_or(centroid, |leader| near(leader.position)),
            spread,
            journey: journey(world, leader.unwrap_or(body), centroid),
            led: leader.is_some(),
        }
    }

    /// Whether the herd is moving on, so that an animal bound for `point`, or grazing there, needs
    /// another before its next scan.
    pub fn moves_on(&self, body: &Body, params: &HerdParams, point: Vec3) -> bool {
        match self.journey {
            Some(way) => (point - body.position).dot(way) < body.max_speed * params.scan_interval,
            None => self.led && body.movable(self.centre - point).length() > self.spread,
        }
    }

    /// The share of top speed at which to go to `point`.
    pub fn pace(&self, body: &Body, params: &HerdParams, point: Vec3) -> f32 {
        let to_centre = body.movable(self.centre - body.position);
        let brisk = 0.5 * (params.pace + 1.0);
        let pace = match self.journey {
            Some(way) if self.led => {
                let behind = to_centre.dot(way) / (LEAD * body.radius);
                brisk * clamp(DEFERENCE + behind, DEFERENCE, 1.0)
            }
            Some(_) => brisk,
            None => params.pace,
        };
        // One that has strayed hurries back, but none hurries away.
        if to_centre.dot(point - body.position) <= 0.0 {
            return pace;
        }
        clamp(to_centre.length() / (2.0 * self.spread), pace, 1.0)
    }

    /// A reachable point within the patrol radius of the centre.
    pub fn pick_point(&self, world: &World<'_>, body: &Body) -> Option<Vec3> {
        let dice = &mut world.dice(body.agent);
        let (params, ground) = (&world.params(body).herd, world.ground_for(body));
        let own = if params.spacing > 0.0 {
            limit(body.movable(body.position - self.centre), self.spread)
        } else {
            Vec3::ZERO
        };
        let stroll = if params.spacing > 0.0 { STROLL } else { 1.0 };
        let (mut centre, mut within) = (self.centre + own * (1.0 - stroll), stroll * self.spread);
        if let Some(way) = self.journey {
            let stride = min(STRIDE * body.radius, LONGEST_STRIDE * params.patrol_radius);
            let ahead = self.centre
                + limit(own * IN_RANKS + way * stride, (1.0 - JOSTLE) * params.patrol_radius);
            let in_bounds = keep_in_bounds(world, body, ahead) == ahead;
            if in_bounds && ground.is_clear(body.position, ahead, body.radius) {
                (centre, within) = (ahead, JOSTLE * self.spread);
            }
        }
        if let Some(home) = body.home() {
            let (away, room) = (
                body.movable(world.space.offset(home, centre)),
                max(params.home_radius - within, 0.0),
            );
            (centre, within) = (centre + limit(away, room) - away, min(within, params.home_radius));
        }
        let kept = keep_in_bounds(world, body, centre);
        let point = if body.flies {
            Some(kept + dice.within_unit(true) * within)
        } else {
            ground.random_point(body.position, kept, within, body.radius, dice)
        };
        // One that falls outside is mirrored back in, or the herd would line up along the edge.
        let mirrored = |point: Vec3| point + (keep_in_bounds(world, body, point) - point) * 2.0;
        point.map(|point| keep_in_bounds(world, body, mirrored(point)))
    }
}

/// The way that the herd travels now, if it does, for the home of `guide`. Journeys follow from the
/// clock and the company, so the whole herd agrees without being told.
fn journey(world: &World<'_>, guide: &Body, centroid: Vec3) -> Option<Vec3> {
    let params = &world.params(guide).herd;
    let dice = |draw: u64| Dice::new(world.seed, guide.group_key(), draw);
    let journeys = world.clock / f64::from(params.travel_interval) + f64::from(dice(0).share());
    let whole = libm::floor(journeys);
    let travels = ((journeys - whole) as f32) * params.travel_interval < params.travel_time;
    travels.then(|| {
        let whim = dice(1 + u64::from(whole as u32)).on_circle().extend(0.0);
        let home = guide.home().map_or(Vec3::ZERO, |home| flat(world.space.offset(centroid, home)));
        let pull = HOMESICKNESS / max(params.home_radius, guide.radius);
        unit_or_zero(whim + limit(home, params.home_radius) * pull)
    })
}
