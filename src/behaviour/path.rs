//! Following a line of waypoints by heading for a mark that only ever slides forwards along it.

use super::Pace;
use super::checked::{amount, or_zero, vector};
use crate::math::{clamp, max, min, sqrt, unit_and_length};
use crate::types::Vector;
use glam::Vec3;

/// How far an agent has got along a path. Keep one for each agent, and reset it for a new path.
///
/// See [`follow_path`] and [`follow_loop`].
///
/// ```
/// use drove::behaviour::PathProgress;
///
/// assert_eq!(PathProgress::START.waypoint(), 0);
/// assert_eq!(PathProgress::from_waypoint(2).waypoint(), 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PathProgress {
    waypoint: usize,
    /// The mark's distance from that waypoint, towards the next.
    beyond: f32,
}

impl PathProgress {
    /// The beginning of any path, and the default.
    pub const START: Self = Self::from_waypoint(0);

    /// Progress that leaves out the waypoints before `index`.
    #[must_use]
    pub const fn from_waypoint(index: usize) -> Self {
        Self { waypoint: index, beyond: 0.0 }
    }

    /// The index of the waypoint that begins the leg being followed.
    ///
    /// On an open path it is the last index once the agent is making straight for the end.
    #[must_use]
    pub const fn waypoint(self) -> usize {
        self.waypoint
    }
}

/// Along `waypoints` in order, braking to stop on the last; also gives the progress to pass next.
///
/// The agent heads for a mark on the path `look_ahead` away, or one frame's travel if that is more,
/// and cuts corners by up to that much. The mark never moves back and never jumps to another part
/// of the path, so an overshot waypoint is not returned to and a path may cross itself. An agent
/// that is off the path joins it at the first point from which the path leads away from it.
///
/// With no waypoints, or on meeting a bad one, the velocity is zero and the progress is unchanged.
/// See [`follow_loop`] for a patrol.
///
/// ```
/// use drove::behaviour::{Pace, PathProgress, follow_path};
/// use glam::{Vec2, vec2};
///
/// let route = [vec2(0.0, 0.0), vec2(10.0, 0.0), vec2(10.0, 10.0)];
/// let (mut position, mut progress, dt) = (Vec2::ZERO, PathProgress::START, 1.0 / 60.0);
/// let pace = Pace::new(4.0, 8.0, dt);
/// for _ in 0..400 {
///     let velocity;
///     (velocity, progress) = follow_path(position, &route, progress, 1.0, pace);
///     position += velocity * dt;
/// }
/// assert_eq!((position, progress.waypoint()), (route[2], 2));
/// ```
#[must_use]
#[doc(alias = "path_following")]
pub fn follow_path<V: Vector<N>, const N: usize>(
    position: V,
    waypoints: &[V],
    progress: PathProgress,
    look_ahead: f32,
    pace: Pace,
) -> (V, PathProgress) {
    follow(position, waypoints, false, progress, look_ahead, pace)
}

/// Round `waypoints` for ever, from the last back to the first; also gives the progress.
///
/// Otherwise the same as [`follow_path`]. The loop must be wider than `look_ahead`: an agent that
/// has all of it within that distance stands still.
///
/// ```
/// use drove::behaviour::{Pace, PathProgress, follow_loop};
///
/// let beat = [[0.0, 0.0], [8.0, 0.0], [8.0, 8.0], [0.0, 8.0]];
/// let pace = Pace::new(4.0, 8.0, 1.0 / 60.0);
/// let last_leg = PathProgress::from_waypoint(3);
/// let (velocity, progress) = follow_loop([0.0, 0.0], &beat, last_leg, 1.0, pace);
/// assert_eq!((velocity, progress.waypoint()), ([4.0, 0.0], 0));
/// ```
#[must_use]
#[doc(alias = "patrol")]
pub fn follow_loop<V: Vector<N>, const N: usize>(
    position: V,
    waypoints: &[V],
    progress: PathProgress,
    look_ahead: f32,
    pace: Pace,
) -> (V, PathProgress) {
    follow(position, waypoints, true, progress, look_ahead, pace)
}

fn follow<V: Vector<N>, const N: usize>(
    position: V,
    waypoints: &[V],
    looped: bool,
    mut progress: PathProgress,
    look_ahead: f32,
    pace: Pace,
) -> (V, PathProgress) {
    let route = Route {
        waypoint: &|index| vector(*waypoints.get(index)?),
        count: waypoints.len(),
        // A loop of one waypoint has no legs, so the agent goes there and stops.
        looped: looped && waypoints.len() > 1,
    };
    let velocity = or_zero(|| {
        let velocity;
        (velocity, progress) =
            route.follow(vector(position)?, progress, amount(look_ahead)?, pace)?;
        Some(velocity)
    });
    (velocity, progress)
}

/// Waypoints, however they are stored.
struct Route<'a> {
    /// Gives `None` for a waypoint that is out of range.
    waypoint: &'a dyn Fn(usize) -> Option<Vec3>,
    count: usize,
    looped: bool,
}

/// The stretch from a waypoint to the next. The last of an open path has no length.
struct Leg {
    start: Vec3,
    forward: Vec3,
    length: f32,
}

impl Route<'_> {
    /// The preferred velocity and the new progress; `None` if there is nothing to follow.
    fn follow(
        &self,
        position: Vec3,
        progress: PathProgress,
        look_ahead: f32,
        pace: Pace,
    ) -> Option<(Vec3, PathProgress)> {
        let progress = self.advance(position, progress, max(look_ahead, pace.stride()))?;
        let leg = self.leg(progress.waypoint)?;
        let mark = leg.start + leg.forward * progress.beyond;
        let (towards, distance) = unit_and_length(mark - position);
        if self.looped {
            return Some((towards * pace.max_speed, progress));
        }
        let mut left = distance + (leg.length - progress.beyond);
        for index in progress.waypoint + 1..self.count {
            // What lies past the braking distance cannot matter, so a long path costs no more.
            if pace.stopping_speed(left) >= pace.max_speed {
                break;
            }
            left += self.leg(index)?.length;
        }
        Some((towards * pace.speed_for(left), progress))
    }

    /// Slides the mark on for as long as it is within `reach` of the agent or getting nearer.
    fn advance(&self, position: Vec3, from: PathProgress, reach: f32) -> Option<PathProgress> {
        let last = self.count.checked_sub(1)?;
        let mut at = if from.waypoint > last {
            PathProgress::from_waypoint(if self.looped { 0 } else { last })
        } else {
            from
        };
        for _ in 0..=self.count {
            let leg = self.leg(at.waypoint)?;
            let offset = position - leg.start;
            let abreast = offset.dot(leg.forward);
            let aside_squared = (offset - leg.forward * abreast).length_squared();
            let leaves_reach = abreast + sqrt(max(reach * reach - aside_squared, 0.0));
            at.beyond = clamp(leaves_reach, min(max(at.beyond, 0.0), leg.length), leg.length);
            if at.beyond < leg.length || (at.waypoint == last && !self.looped) {
                return Some(at);
            }
            at = PathProgress::from_waypoint(self.after(at.waypoint));
        }
        // The whole loop is within reach, so there is no direction to go in.
        None
    }

    fn after(&self, index: usize) -> usize {
        match index + 1 {
            next if next < self.count => next,
            _ if self.looped => 0,
            _ => index,
        }
    }

    fn leg(&self, index: usize) -> Option<Leg> {
        let start = (self.waypoint)(index)?;
        let (forward, length) = unit_and_length((self.waypoint)(self.after(index))? - start);
        Some(Leg { start, forward, length })
    }
}
