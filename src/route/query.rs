//! The questions about routes that a game can ask of a level.

use super::costs::Costs;
use super::random::random_point_by_any_way;
use super::string_pull::Waypoint;
use super::whole_search::WholeSearch;
use crate::level::{Level, point};
use crate::math::Dice;
use crate::params::SteeringParams;
use crate::types::{LevelError, PieceId, Vector};
use alloc::vec::Vec;
use glam::Vec2;

/// A whole route, from [`Level::route`] or [`Level::route_for`].
///
/// See [`Level::route`] for an example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "path")]
pub struct Route<P> {
    /// The start, the corners and the end. A start or an end inside a wall is moved out of it.
    pub points: Vec<P>,
    /// The links that it takes, each with the index of the point at which it starts. It ends at
    /// the next.
    pub links: Vec<(usize, PieceId)>,
    /// Its length, in which a link counts as the length that it was given.
    pub length: f32,
    /// What it minimises: each part's length times its terrain's cost, over its terrain's speed.
    /// With no costs, this divided by top speed is the time that it takes.
    pub cost: f32,
}

fn back<P: Vector<2>>(point: Vec2) -> P {
    P::from(point.to_array())
}

impl Level {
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
        random_point_by_any_way(self, point(from), point(centre), within, radius, dice).map(back)
    }

    /// The point to head for, on a near-shortest way from `from` to `to` for a body of `radius`,
    /// or `None` if there is no way. A `to` inside a wall stands for the nearest walkable point.
    ///
    /// Each call is a whole search, with no budget. Agents need none of this:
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
        let costs = Costs::plain();
        let target =
            WholeSearch::new(self, &costs, point(from), point(to), radius)?.steer(false)?;
        Some(back(target.waypoint.at))
    }

    /// The length of the shortest route from `from` to `to` for a body of `radius`, or `None` if
    /// there is none.
    ///
    /// It takes links, and minds no terrain: for that, see [`route_for`](Self::route_for). A point
    /// inside a wall stands for the nearest walkable one, and a NaN or a negative radius gives
    /// `None`. The level keeps the graph that a search builds, so the first call is the slowest.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_segment([0.0, -50.0], [0.0, 4.0])?;
    /// let length = level.route_length([-3.0, 0.0], [3.0, 0.0], 0.0).unwrap();
    /// assert!((length - 10.0).abs() < 0.05);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    #[doc(alias = "path_length", alias = "distance", alias = "is_reachable")]
    pub fn route_length<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> Option<f32> {
        Some(self.waypoints(&Costs::plain(), point(from), point(to), radius)?[0].length)
    }

    /// The whole of the route that [`route_length`](Self::route_length) measures.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_segment([0.0, -50.0], [0.0, 4.0])?;
    /// let route = level.route([-3.0, 0.0], [3.0, 0.0], 0.4).unwrap();
    /// assert!(route.points.iter().any(|&[_, y]| y > 4.0) && route.links.is_empty());
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    #[doc(alias = "find_path", alias = "path", alias = "get_simple_path")]
    pub fn route<P: Vector<2>>(&self, from: P, to: P, radius: f32) -> Option<Route<P>> {
        let points = self.waypoints(&Costs::plain(), point(from), point(to), radius)?;
        Some(self.whole_route(&points))
    }

    /// The cheapest route for a body of one kind: by its radius, its terrains, and whether it
    /// ignores walls. Breakable pieces are walls to it. Settings that are not
    /// [valid](SteeringParams::validate) give `None`.
    ///
    /// ```
    /// let mut level = drove::Level::new();
    /// level.add_area([[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]], 1)?;
    /// let mut cart = drove::SteeringParams::default();
    /// cart.route.terrain_speed[1] = 0.2; // mud
    /// let route = level.route_for([-6.0, 0.0], [6.0, 0.0], &cart).unwrap();
    /// assert!(route.length > 12.5 && route.cost < 14.0); // round it
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    #[must_use]
    pub fn route_for<P: Vector<2>>(
        &self,
        from: P,
        to: P,
        kind: &SteeringParams,
    ) -> Option<Route<P>> {
        kind.validate().ok()?;
        if kind.route.ignores_walls {
            return Self::new().route(from, to, kind.radius);
        }
        let costs = Costs::new(&kind.route, false, false);
        let points = self.waypoints(&costs, point(from), point(to), kind.radius)?;
        Some(self.whole_route(&points))
    }

    /// Whether `edit` would leave a body of this kind, at any of `starts`, with a route to none of
    /// `goals`.
    ///
    /// The edit is made to a copy, so the level stays as it is. A route counts as cut too if the
    /// edit puts a wall on either of its ends. To keep creeps from being walled in, add their
    /// positions to the starts; each costs a search. Routes are those of
    /// [`route_for`](Self::route_for), so settings that are not valid have none.
    ///
    /// ```
    /// use drove::{Level, SteeringParams, Tiles};
    ///
    /// let mut level = Level::new();
    /// let map = level.add_tiles(Tiles::new(5, 2, 1.0), |column, row| (column, row) == (2, 0))?;
    /// let (gates, exits, creep) = ([[0.5, 0.5]], [[4.5, 0.5]], SteeringParams::default());
    /// let cuts = |column, row| {
    ///     level.would_cut_route(gates, exits, &creep, |trial| trial.set_tile(map, column, row, true))
    /// };
    /// assert!(cuts(2, 1)? && !cuts(3, 0)?);
    /// # Ok::<(), drove::LevelError>(())
    /// ```
    ///
    /// # Errors
    /// Whatever `edit` returns.
    #[doc(alias = "blocks_path", alias = "can_build")]
    pub fn would_cut_route<P: Vector<2>, T>(
        &self,
        starts: impl IntoIterator<Item = P>,
        goals: impl IntoIterator<Item = P>,
        kind: &SteeringParams,
        edit: impl FnOnce(&mut Self) -> Result<T, LevelError>,
    ) -> Result<bool, LevelError> {
        let mut trial = self.clone();
        edit(&mut trial)?;
        let goals: Vec<Vec2> = goals.into_iter().map(point).collect();
        let has_route =
            |from| goals.iter().any(|&to| self.connects_in(&trial, point(from), to, kind));
        Ok(!starts.into_iter().all(has_route))
    }

    fn connects_in(&self, trial: &Self, from: Vec2, to: Vec2, kind: &SteeringParams) -> bool {
        if kind.route.ignores_walls || kind.validate().is_err() {
            return self.route_for(from, to, kind).is_some();
        }
        let (costs, radius) = (Costs::new(&kind.route, false, false), kind.radius);
        // The ends are moved out of the walls that are there now, and then must stay open.
        WholeSearch::new(self, &costs, from, to, radius)
            .map(|search| [search.walker.at, search.goal])
            .filter(|ends| !ends.iter().any(|&end| costs.solids(trial).covers(end)))
            .and_then(|[from, to]| WholeSearch::new(trial, &costs, from, to, radius))
            .is_some_and(|search| search.connects_after_edits(self))
    }

    fn waypoints(&self, costs: &Costs, from: Vec2, to: Vec2, radius: f32) -> Option<Vec<Waypoint>> {
        WholeSearch::new(self, costs, from, to, radius)?.route()
    }

    fn whole_route<P: Vector<2>>(&self, points: &[Waypoint]) -> Route<P> {
        let links = points
            .iter()
            .enumerate()
            .filter_map(|(index, point)| Some((index, self.view().store.find_link(point.link?)?)));
        Route {
            points: points.iter().map(|point| back(point.at)).collect(),
            links: links.collect(),
            length: points[0].length,
            cost: points[0].cost,
        }
    }
}
