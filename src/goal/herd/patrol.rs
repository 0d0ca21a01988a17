//! Whether a herd grazes or travels, and so where each animal goes next and how fast.

use super::HerdMemory;
use crate::goal::World;
use crate::goal::surroundings::keep_in_bounds;
use crate::math::{Dice, clamp, flat, limit, max, min, sqrt, unit_or_zero};
use crate::params::HerdParams;
use crate::types::Body;
use glam::Vec3;

/// While grazing, the next point lies in a disc whose radius is this share of the herd's spread.
/// The disc's centre is the animal's position, moved this share of the way to the herd's centre.
const STROLL_SHARE: f32 = 0.5;
/// On a journey, the next point is this many body radii ahead of the animal's place in the herd.
const JOURNEY_STRIDE: f32 = 35.0;
/// That distance is at most this share of the patrol radius.
const LONGEST_STRIDE: f32 = 0.7;
/// On a journey, an animal keeps this share of its offset from the centre, so the herd holds its
/// shape and slowly closes up.
const KEPT_OFFSET: f32 = 0.9;
/// The radius of the random scatter of points on a journey, as a share of the herd's spread.
const JOURNEY_SCATTER: f32 = 0.15;
/// The weight of the direction home in a journey's heading, at the edge of the home range. The
/// random direction has weight 1, so from there every journey leads inwards.
const HOME_WEIGHT: f32 = 2.0;
/// On a journey, a follower level with or ahead of its leader slows to this share of its pace.
const OVERTAKING_PACE: f32 = 0.3;
/// That share rises by 1 for every this many body radii that the follower is behind, up to full
/// pace.
const CATCH_UP_DISTANCE: f32 = 12.0;

/// What an animal's herd is doing.
pub(super) struct Patrol {
    /// The point that the herd gathers round: its leader, or else its centroid.
    centre: Vec3,
    /// The radius over which the herd spreads.
    spread: f32,
    /// The unit direction of the herd's journey, if it is on one.
    journey: Option<Vec3>,
    led: bool,
}

impl Patrol {
    /// `leader` is `None` if the herd has no leader, or if `body` is the leader.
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

    /// Whether the herd will have left `point` behind by the animal's next scan, so that it needs a
    /// new patrol point now.
    pub fn moves_on(&self, body: &Body, params: &HerdParams, point: Vec3) -> bool {
        match self.journey {
            Some(way) => (point - body.position).dot(way) < body.max_speed * params.scan_interval,
            None => self.led && body.movable(self.centre - point).length() > self.spread,
        }
    }

    /// Whether the animal is outside the patrol radius.
    pub fn has_left(&self, body: &Body, params: &HerdParams) -> bool {
        body.movable(self.centre - body.position).length() > params.patrol_radius
    }

    /// The share of top speed at which to go to `point`.
    pub fn pace(&self, body: &Body, params: &HerdParams, point: Vec3) -> f32 {
        let to_centre = body.movable(self.centre - body.position);
        let brisk = 0.5 * (params.pace + 1.0);
        let pace = match self.journey {
            Some(way) if self.led => {
                let behind = to_centre.dot(way) / (CATCH_UP_DISTANCE * body.radius);
                brisk * clamp(OVERTAKING_PACE + behind, OVERTAKING_PACE, 1.0)
            }
            Some(_) => brisk,
            None => params.pace,
        };
        // An animal far from the centre speeds up, but only if it is heading back.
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
        let stroll = if params.spacing > 0.0 { STROLL_SHARE } else { 1.0 };
        let (mut centre, mut within) = (self.centre + own * (1.0 - stroll), stroll * self.spread);
        if let Some(way) = self.journey {
            let stride = min(JOURNEY_STRIDE * body.radius, LONGEST_STRIDE * params.patrol_radius);
            let ahead = self.centre
                + limit(
                    own * KEPT_OFFSET + way * stride,
                    (1.0 - JOURNEY_SCATTER) * params.patrol_radius,
                );
            let in_bounds = keep_in_bounds(world, body, ahead) == ahead;
            if in_bounds && ground.is_clear(body.position, ahead, body.radius) {
                (centre, within) = (ahead, JOURNEY_SCATTER * self.spread);
            }
        }
        if let Some(home) = world.home(body) {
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
        // A point outside the soft bounds is mirrored back in. Clamping it would line the herd up
        // along the edge.
        let mirrored = |point: Vec3| point + (keep_in_bounds(world, body, point) - point) * 2.0;
        point.map(|point| keep_in_bounds(world, body, mirrored(point)))
    }
}

/// The direction of the herd's current journey, if any, biased towards the home of `guide`. It
/// depends only on the clock and the group key, so all the animals agree with no shared state.
fn journey(world: &World<'_>, guide: &Body, centroid: Vec3) -> Option<Vec3> {
    let params = &world.params(guide).herd;
    let dice = |draw: u64| Dice::new(world.seed, guide.group_key(), draw);
    let journeys = world.clock / f64::from(params.travel_interval) + f64::from(dice(0).share());
    let whole = libm::floor(journeys);
    let travels = ((journeys - whole) as f32) * params.travel_interval < params.travel_time;
    travels.then(|| {
        let random = dice(1 + u64::from(whole as u32)).on_circle().extend(0.0);
        let home =
            world.home(guide).map_or(Vec3::ZERO, |home| flat(world.space.offset(centroid, home)));
        let pull = HOME_WEIGHT / max(params.home_radius, guide.radius);
        unit_or_zero(random + limit(home, params.home_radius) * pull)
    })
}
