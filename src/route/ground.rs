//! Whoever answers a walker's questions about the ground: a level, a game's navigator, or nobody.

use super::adviser::Choice;
use super::navigator::Navigator;
use super::random::random_point;
use crate::level::{CollisionPlane, LevelView};
use crate::math::{Dice, flat, unit_and_length};
use glam::Vec3;

/// Halvings by which a yes-or-no line of sight is turned into a distance.
const BISECTIONS: usize = 5;

/// The corners of a square building are within this many of its radii.
pub(crate) const CORNERS: f32 = 1.5;

/// Whoever answers for walkers in this step.
#[derive(Clone, Copy)]
pub(crate) enum Ground<'a> {
    Open,
    Level(LevelView<'a>),
    Lent(&'a (dyn Navigator<Vec3> + Sync)),
}

impl Ground<'_> {
    #[inline(always)]
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Open)
    }

    /// Whether a body can go straight. Radius 0 asks for a sight line, which no terrain stops.
    #[inline]
    pub fn is_clear(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        match self {
            Self::Open => true,
            Self::Level(level) => free_run(*level, from, to, radius) >= 1.0,
            Self::Lent(navigator) => navigator.line_of_sight(from, to, radius),
        }
    }

    /// As far as a body gets on the straight way from `from` to `to`.
    #[inline]
    pub fn clip(&self, from: Vec3, to: Vec3, radius: f32) -> Vec3 {
        let share = match self {
            Self::Level(level) if from != to => free_run(*level, from, to, radius),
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
            Self::Level(level) => level.barring(0).covers(centre.truncate()),
            Self::Lent(navigator) => navigator
                .nearest_walkable(centre, 0.0)
                .is_some_and(|edge| away(edge) > 0.5 * radius),
        };
        is_solid && away(self.clip(from, centre, 0.0)) <= CORNERS * radius
    }

    /// Which of the named `goals` a navigator finds nearest by route. On any other ground, the
    /// nearest in a straight line stands.
    pub fn choose(
        &self,
        from: Vec3,
        radius: f32,
        goals: impl Iterator<Item = (u64, Vec3)>,
    ) -> Choice {
        let Self::Lent(navigator) = *self else {
            return Choice::Straight;
        };
        let (mut choice, mut least) = (Choice::Straight, f32::INFINITY);
        for (name, goal) in goals {
            if flat(goal - from).length() < least
                && let Some(length) = route_length(navigator, from, goal, radius)
                && length < least
            {
                (choice, least) = (Choice::ByRoute { name, length, is_final: true }, length);
            }
        }
        choice
    }

    /// The edge of a lent navigator's ground, if a move by `step` would cross it.
    #[inline]
    pub fn edge_ahead(&self, from: Vec3, step: Vec3, radius: f32) -> Option<CollisionPlane> {
        /// A navigator's rounding is taken to be less than this many radii.
        const EXACT: f32 = 1e-3;
        let Self::Lent(navigator) = self else {
            return None;
        };
        let edge = navigator.nearest_walkable(from + step, radius)?;
        let (normal, beyond) = unit_and_length(flat(edge - from - step));
        (beyond > EXACT * radius)
            .then(|| CollisionPlane { normal: normal.truncate(), room: (from - edge).dot(normal) })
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
                    random_point(*level, from.truncate(), centre.truncate(), within, radius, dice);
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

#[inline]
fn free_run(level: LevelView, from: Vec3, to: Vec3, radius: f32) -> f32 {
    let level = if radius > 0.0 { level } else { level.barring(0) };
    level.free_run(from.truncate(), to.truncate(), radius)
}

/// The navigator's own answer, or else the sum of the legs between the corners that it gives.
fn route_length(
    navigator: &(dyn Navigator<Vec3> + Sync),
    from: Vec3,
    goal: Vec3,
    radius: f32,
) -> Option<f32> {
    /// Past this many corners, the rest of the route is taken to be straight.
    const MOST_CORNERS: usize = 32;
    let end = navigator.nearest_walkable(goal, radius).unwrap_or(goal);
    navigator.route_length(from, end, radius).or_else(|| {
        let (mut at, mut length) = (from, 0.0);
        for _ in 0..MOST_CORNERS {
            if navigator.line_of_sight(at, end, radius)
                && navigator.allows_shortcut(at, end, radius)
            {
                break;
            }
            let next = navigator.next_waypoint(at, end, radius)?;
            length += flat(next - core::mem::replace(&mut at, next)).length();
        }
        Some(length + flat(end - at).length())
    })
}
