//! The questions that steering asks about the ground, and who answers them.

use super::{Fence, Level};
use crate::math::{Dice, all_in_range, flat, unit_and_length};
use crate::types::{Up, Vector};
use core::marker::PhantomData;
use glam::Vec3;

/// Halvings by which a yes-or-no line of sight is turned into a distance.
const BISECTIONS: usize = 5;

/// A game's own navmesh or physics, lent to [`Steering::step_with`](crate::Steering::step_with) to
/// answer in place of a [`Level`]. Points are in the game's own coordinates, and `radius` is the
/// radius of the body that asks. An answer that is not finite counts as `None`.
///
/// ```
/// use drove::{Agent, Navigator, Steering, SteeringParams};
/// use glam::Vec2;
///
/// /// A round island.
/// struct Island(f32);
///
/// impl Navigator<Vec2> for Island {
///     fn line_of_sight(&self, _from: Vec2, to: Vec2, radius: f32) -> bool {
///         to.length() <= self.0 - radius
///     }
///     fn nearest_walkable(&self, point: Vec2, radius: f32) -> Option<Vec2> {
///         Some(point.clamp_length_max(self.0 - radius))
///     }
///     fn next_waypoint(&self, _from: Vec2, to: Vec2, _radius: f32) -> Option<Vec2> {
///         Some(to)
///     }
/// }
///
/// let mut steering = Steering::new(SteeringParams::default())?;
/// let swimmer = Agent::new(1, Vec2::ZERO).move_to(Vec2::new(50.0, 0.0));
/// let moves = steering.step_with([swimmer], 0.016, &Island(10.4))?;
/// assert!(moves[0].destination.distance(Vec2::new(10.0, 0.0)) < 1e-3);
/// # Ok::<(), drove::Error>(())
/// ```
pub trait Navigator<V> {
    /// Whether a body can go straight from `from` to `to`. A `radius` of 0 asks for a sight line.
    fn line_of_sight(&self, from: V, to: V, radius: f32) -> bool;

    /// The nearest point to `point` at which a body can stand: `point` itself if it can stand there.
    fn nearest_walkable(&self, point: V, radius: f32) -> Option<V>;

    /// The next corner of a route from `from` to `to`, which is `to` itself on the last stretch.
    /// `None` if there is no route.
    fn next_waypoint(&self, from: V, to: V, radius: f32) -> Option<V>;

    /// A point within `within` of `centre` that a body at `from` can reach, chosen by the random
    /// number `random`. Unless this gives one, steering draws points itself and tries them with
    /// the other three methods.
    fn random_reachable(
        &self,
        from: V,
        centre: V,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<V> {
        let _ = (from, centre, within, radius, random);
        None
    }
}

impl<V: Vector<2>> Navigator<V> for Level {
    fn line_of_sight(&self, from: V, to: V, radius: f32) -> bool {
        Self::line_of_sight(self, from, to, radius)
    }

    fn nearest_walkable(&self, point: V, radius: f32) -> Option<V> {
        Self::nearest_walkable(self, point, radius)
    }

    fn next_waypoint(&self, from: V, to: V, radius: f32) -> Option<V> {
        Self::next_waypoint(self, from, to, radius)
    }

    fn random_reachable(
        &self,
        from: V,
        centre: V,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<V> {
        Self::random_reachable(self, from, centre, within, radius, random)
    }
}

/// A game's navigator, in ground coordinates and with its answers checked.
pub(crate) struct Lent<'a, T: ?Sized, V, const N: usize>(pub &'a T, pub Up, pub PhantomData<fn(V)>);

impl<T: ?Sized, V: Vector<N>, const N: usize> Lent<'_, T, V, N> {
    fn checked(&self, answer: Option<V>) -> Option<Vec3> {
        answer.map(|point| self.1.inward(point)).filter(|&point| all_in_range(point))
    }
}

impl<T: Navigator<V> + ?Sized, V: Vector<N>, const N: usize> Navigator<Vec3> for Lent<'_, T, V, N> {
    fn line_of_sight(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.0.line_of_sight(self.1.outward(from), self.1.outward(to), radius)
    }

    fn nearest_walkable(&self, point: Vec3, radius: f32) -> Option<Vec3> {
        self.checked(self.0.nearest_walkable(self.1.outward(point), radius))
    }

    fn next_waypoint(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        self.checked(self.0.next_waypoint(self.1.outward(from), self.1.outward(to), radius))
    }

    fn random_reachable(
        &self,
        from: Vec3,
        centre: Vec3,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<Vec3> {
        self.checked(self.0.random_reachable(
            self.1.outward(from),
            self.1.outward(centre),
            within,
            radius,
            random,
        ))
    }
}

/// The corners of a square building are within this many of its radii.
pub(crate) const CORNERS: f32 = 1.5;

/// Whoever answers for walkers in this step.
#[derive(Clone, Copy)]
pub(crate) enum Ground<'a> {
    Open,
    Level(&'a Level),
    Lent(&'a (dyn Navigator<Vec3> + Sync)),
}

impl Ground<'_> {
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }

    #[inline]
    pub fn is_clear(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        match self {
            Self::Open => true,
            Self::Level(level) => level.free_run(from.truncate(), to.truncate(), radius) >= 1.0,
            Self::Lent(navigator) => navigator.line_of_sight(from, to, radius),
        }
    }

    /// As far as a body gets on the straight way from `from` to `to`.
    #[inline]
    pub fn clip(&self, from: Vec3, to: Vec3, radius: f32) -> Vec3 {
        let share = match self {
            Self::Level(level) if from != to => {
                level.free_run(from.truncate(), to.truncate(), radius)
            }
            _ if from == to || self.is_clear(from, to, radius) => 1.0,
            _ => (1..=BISECTIONS).fold(0.0, |clear, halvings| {
                let farther = clear + 1.0 / (1 << halvings) as f32;
                if self.is_clear(from, from + (to - from) * farther, radius) {
                    farther
                } else {
                    clear
                }
            }),
        };
        if share >= 1.0 { to } else { from + (to - from) * share }
    }

    /// Whether the body of `radius` at `centre` is a wall itself, as a building is, and `from` has a
    /// clear view of it.
    pub fn shows_building(&self, from: Vec3, centre: Vec3, radius: f32) -> bool {
        let away = |point: Vec3| flat(point - centre).length();
        let is_solid = match self {
            Self::Open => false,
            Self::Level(level) => level.covers(centre.truncate()),
            Self::Lent(navigator) => navigator
                .nearest_walkable(centre, 0.0)
                .is_some_and(|edge| away(edge) > 0.5 * radius),
        };
        is_solid && away(self.clip(from, centre, 0.0)) <= CORNERS * radius
    }

    /// The next corner of a route, from a search of its own.
    pub fn next_waypoint(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        match self {
            Self::Open => None,
            Self::Level(level) => level
                .next_waypoint(from.truncate(), to.truncate(), radius)
                .map(|corner| corner.extend(to.z)),
            Self::Lent(navigator) => navigator.next_waypoint(from, to, radius),
        }
    }

    /// The edge of a lent navigator's ground, if a move by `step` would cross it.
    #[inline]
    pub fn edge_ahead(&self, from: Vec3, step: Vec3, radius: f32) -> Option<Fence> {
        /// A navigator's rounding is taken to be less than this many radii.
        const EXACT: f32 = 1e-3;
        let Self::Lent(navigator) = self else {
            return None;
        };
        let edge = navigator.nearest_walkable(from + step, radius)?;
        let (normal, beyond) = unit_and_length(flat(edge - from - step));
        (beyond > EXACT * radius)
            .then(|| Fence { normal: normal.truncate(), room: (from - edge).dot(normal) })
    }

    /// A random point near `centre` for a body at `from` to go to. A level may give one that is
    /// out of reach, since routes then lead to the nearest that is not, and say so.
    pub fn random_point(
        &self,
        from: Vec3,
        centre: Vec3,
        within: f32,
        radius: f32,
        dice: &mut Dice,
    ) -> Option<Vec3> {
        /// Points tried on a navigator that offers none of its own.
        const DRAWS: usize = 4;
        let draw = |dice: &mut Dice| centre + dice.within_unit(false) * within;
        match self {
            Self::Open => Some(draw(dice)),
            Self::Level(level) => {
                let found =
                    level.random_point(from.truncate(), centre.truncate(), within, radius, dice);
                Some(found.map_or_else(|| draw(dice), |point| point.extend(centre.z)))
            }
            Self::Lent(navigator) => navigator
                .random_reachable(from, centre, within, radius, dice.bits())
                .or_else(|| {
                    let mut walkable =
                        (0..DRAWS).filter_map(|_| navigator.nearest_walkable(draw(dice), radius));
                    walkable.find(|&point| {
                        (point - centre).truncate().length() <= within + radius
                            && navigator.next_waypoint(from, point, radius).is_some()
                    })
                }),
        }
    }
}
