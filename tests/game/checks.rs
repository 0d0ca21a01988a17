//! What tests measure and assert about a game.

use super::{Game, Point, Unit};
use drove::Status;
use glam::Vec2;

impl<V: Point, P: Point> Game<V, P> {
    pub fn attackers(&self) -> impl Iterator<Item = usize> {
        self.moves().iter().filter(|step| step.attack).map(|step| step.id as usize)
    }

    pub fn distance(&self, a: usize, b: usize) -> f32 {
        self.positions[a].widen().distance(self.positions[b].widen())
    }

    /// The least distance between two centres.
    pub fn closest(&self) -> f32 {
        let mut at: Vec<_> = self.positions.iter().map(|at| at.widen()).collect();
        let mut least = f32::INFINITY;
        at.sort_by(|a, b| a.x.total_cmp(&b.x));
        for (i, a) in at.iter().enumerate() {
            for b in &at[i + 1..] {
                if b.x - a.x > least {
                    break;
                }
                least = least.min(a.distance(*b));
            }
        }
        least
    }
}

impl Game {
    pub fn farthest_from(&self, point: impl Into<Vec2>) -> f32 {
        let point = point.into();
        self.positions.iter().map(|at| at.distance(point)).fold(0.0, f32::max)
    }

    #[track_caller]
    pub fn assert_all(&self, status: Status) {
        let others: Vec<_> = self.moves().iter().filter(|step| step.status != status).collect();
        assert!(others.is_empty(), "{} are not {status:?}, such as {:?}", others.len(), others[0]);
    }

    /// Runs for two seconds more, in which nobody may go anywhere.
    #[track_caller]
    pub fn assert_rests(&mut self, order: impl Fn(Unit) -> Unit) {
        self.walked.fill(0.0);
        self.run(2.0, order);
        let restless: Vec<_> =
            self.walked.iter().zip(&self.positions).filter(|(way, _)| **way > 0.1).collect();
        assert!(restless.is_empty(), "still walking (how far, where): {restless:?}");
    }

    /// Plays on, and fails if anyone moves or turns by a single bit.
    #[track_caller]
    pub fn assert_still(&mut self, seconds: f32, order: impl Fn(Unit) -> Unit) {
        for _ in 0..self.frames(seconds) {
            let before = self.moves().to_vec();
            let time = self.time;
            for (now, before) in self.step(&order).iter().zip(before) {
                let still = now.velocity == Vec2::ZERO && now.facing == before.facing;
                assert!(still, "not still at {time} s: {now:?}");
            }
        }
    }
}

pub fn centre(points: &[Vec2]) -> Vec2 {
    points.iter().sum::<Vec2>() / points.len() as f32
}

pub fn farthest(points: &[Vec2], from: Vec2) -> f32 {
    points.iter().map(|at| at.distance(from)).fold(0.0, f32::max)
}

/// The widest empty angle round `middle`, in degrees.
pub fn widest_gap(points: &[Vec2], middle: Vec2) -> f32 {
    let mut bearings: Vec<f32> =
        points.iter().map(|&at| (at - middle).to_angle().to_degrees()).collect();
    bearings.sort_by(f32::total_cmp);
    bearings.push(bearings[0] + 360.0);
    bearings.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max)
}

/// From the centre of `points` to the farthest of them.
pub fn spread(points: &[Vec2]) -> f32 {
    farthest(points, centre(points))
}

/// Fails if two vectors are more than a distance apart.
#[macro_export]
macro_rules! assert_near {
    ($found:expr, $wanted:expr, $within:expr) => {{
        let (found, wanted) = ($found, $wanted);
        let off = found.distance(wanted);
        assert!(off <= $within, "{found} is {off} from {wanted}");
    }};
}

/// Fails, showing the value, if it is outside a range.
#[macro_export]
macro_rules! assert_in {
    ($value:expr, $range:expr) => {{
        let (value, range) = ($value, $range);
        assert!(range.contains(&value), "{} is {value}, outside {range:?}", stringify!($value));
    }};
}
