//! The questions that a game can ask of a level.

use super::{Level, point};
use crate::Vector;
use crate::math::Dice;
use crate::route;
use glam::Vec2;

fn back<P: Vector<2>>(point: Vec2) -> P {
    P::from(point.to_array())
}

impl Level {
    /// Whether a body of `radius` can go straight from `from` to `to`. Radius 0 is a sight line.
    /// It is `false` from inside a solid, and for a NaN or a negative radius.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 1.2], 1.0)?;
    /// assert!(level.line_of_sight([-5.0, 0.0], [5.0, 0.0], 0.0));
    /// assert!(!level.line_of_sight([-5.0, 0.0], [5.0, 0.0], 0.4));
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn line_of_sight<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> bool {
        self.free_run(point(from), point(to), radius) >= 1.0
    }

    /// `place` if a body of `radius` can stand there, else the nearest point where it can.
    /// It is `None` if there is no such point among the nearest 16,384 walls.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_circle([0.0, 0.0], 2.0)?;
    /// let [x, y] = level.nearest_walkable([1.0, 0.0], 0.5).unwrap();
    /// assert!((x - 2.5).abs() < 0.01 && y == 0.0);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn nearest_walkable<P: Vector<2>>(&self, place: P, radius: f32) -> Option<P> {
        self.nearest_free(point(place), radius).map(back)
    }

    /// A point no more than `within` from `centre` that a body of `radius` can walk to from
    /// `from`, or `None` if there is none. The same `random` gives the same point. Points that
    /// take few turns to reach are the likelier.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_bounds([-50.0, -50.0], [50.0, 50.0])?;
    /// level.add_segment([0.0, -50.0], [0.0, 50.0])?; // a river
    /// let [x, _] = level.random_reachable([-9.0, 0.0], [5.0, 0.0], 20.0, 0.4, 7).unwrap();
    /// assert!(x < 0.0);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn random_reachable<P: Vector<2>>(
        &self,
        from: P,
        centre: P,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<P> {
        let dice = &mut Dice::new(random, 0, 0);
        self.random_point_by_any_way(point(from), point(centre), within, radius, dice).map(back)
    }

    /// The point to head for, on a near-shortest way from `from` to `to` for a body of `radius`,
    /// or `None` if there is no way. A `to` inside a wall stands for the nearest walkable point.
    ///
    /// Each call is a whole search, with no budget and nothing kept. Agents need none of this:
    /// their searches are shared, and spread over steps.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_segment([0.0, -10.0], [0.0, 2.0])?;
    /// let [_, y] = level.next_waypoint([-5.0, 0.0], [5.0, 0.0], 0.4).unwrap();
    /// assert!(y > 2.0);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn next_waypoint<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> Option<P> {
        let lead = route::find(self, point(from), point(to), radius)?;
        (!lead.cut_off).then(|| back(lead.waypoint))
    }
}
