//! What a game tells a `Steering` about its world: walls, solids, bounds and wrapping.

use super::Steering;
use crate::level::{Level, Solid};
use crate::params::Rule;
use crate::types::{Error, ObstacleId, Up, Vector, widen};
use glam::Vec3;

/// The corners of a box, checked.
fn corners(
    field: [&'static str; 2],
    low: Vec3,
    high: Vec3,
    axes: usize,
) -> Result<[Vec3; 2], Error> {
    for axis in 0..axes {
        Rule::Coordinate.check(field[0], low[axis])?;
        Rule::Coordinate.check(field[1], high[axis])?;
        Rule::Between(low[axis].next_up(), f32::MAX, "above min on every axis")
            .check(field[1], high[axis])?;
    }
    Ok([low, high])
}

impl<V> Steering<V> {
    /// The walls that walkers keep out of and find their way round. It starts empty.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// steering.level_mut().add_circle([5.0, 0.0], 1.0)?;
    /// let (archer, player) = ([0.0, 0.0], [10.0, 0.0]);
    /// assert!(!steering.level().line_of_sight(archer, player, 0.0));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn level(&self) -> &Level {
        &self.core.config.level
    }

    /// The level, to build or change at any time. In 3D its points are on the ground plan: see
    /// [`to_ground`](Self::to_ground).
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let door = steering.level_mut().add_segment([5.0, -1.0], [5.0, 1.0])?;
    /// steering.level_mut().remove(door);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn level_mut(&mut self) -> &mut Level {
        &mut self.core.config.level
    }

    /// The axis that points up in 3D, as set by [`with_up`](Self::with_up).
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams, Up};
    /// let steering = Steering::<[f32; 3]>::new(SteeringParams::default())?;
    /// assert_eq!(steering.up(), Up::Y);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn up(&self) -> Up {
        self.core.config.up
    }

    /// Where `point` lies on the ground plan, which is what a [`Level`] takes. In 3D this drops the
    /// [up axis](Up); in 2D it changes nothing.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let tree = steering.to_ground([3.0, 12.0, 5.0]);
    /// steering.level_mut().add_circle(tree, 0.5)?;
    /// assert_eq!(tree, [3.0, 5.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn to_ground<const N: usize>(&self, point: V) -> [f32; 2]
    where
        V: Vector<N>,
    {
        self.up().inward(point).truncate().to_array()
    }

    /// The point at `height` over this one of the ground plan: the way back from
    /// [`to_ground`](Self::to_ground). In 2D the height is ignored.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let steering = Steering::new(SteeringParams::default())?;
    /// let click = steering.to_ground([3.0, 12.0, 5.0]);
    /// let clear = steering.level().nearest_walkable(click, 0.4).unwrap();
    /// assert_eq!(steering.to_world(clear, 1.0), [3.0, 1.0, 5.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn to_world<const N: usize>(&self, point: impl Vector<2>, height: f32) -> V
    where
        V: Vector<N>,
    {
        self.up().outward(widen(point).with_z(height))
    }

    /// Sets the work that finding routes may take in one step, in operations of some tens of
    /// nanoseconds; the default is 100,000. Too low, and agents walk at walls while they wait for a
    /// route; too high, and a step can spike.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.set_route_budget(u32::MAX); // behind a loading screen, a spike does no harm
    /// steering.step([Agent::new(1, [0.0, 0.0]).move_to([90.0, 0.0])], 0.016)?;
    /// steering.set_route_budget(100_000);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn set_route_budget(&mut self, operations: u32) {
        self.core.config.route_budget = operations;
    }

    /// Sets how many agents think in one step; the default is 1,024. To think is to choose a destination
    /// and look ahead for others. A larger crowd thinks by turns, and each agent holds its course in
    /// between, as solid as ever.
    ///
    /// Whatever the budget, an agent thinks 15 times a second, and at once when it gets a new order,
    /// is pushed or may strike again. Kinds without avoidance think in every step, and so do those with
    /// a limit on turning or climbing, unless they flock. An agent that has just spawned sets off at
    /// once, and looks ahead from its first turn on.
    ///
    /// The exception is a walker that is idle or has arrived by `move_to`, fears nothing, and has nobody
    /// moving near it. That lies dormant: it thinks twice a second, and costs little until it is
    /// disturbed by a neighbour, an order or a change to the level. Nobody lies dormant under a lent
    /// [`Navigator`](crate::Navigator).
    ///
    /// A larger crowd also sits out a lag frame: in a step of over 0.25 s that is over four times as
    /// long as the last, its solid agents cover only the ground of that last step.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.set_think_budget(0); // the cheapest: even a small crowd thinks by turns
    /// steering.set_think_budget(u32::MAX); // everybody thinks in every step
    /// # steering.step([Agent::new(1, [0.0, 0.0])], 0.016)?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[doc(alias("time_slicing", "lod"))]
    pub fn set_think_budget(&mut self, agents: u32) {
        self.core.config.think_budget = agents;
    }

    /// Makes the world wrap round every `size` along each axis; 0 leaves an axis open.
    ///
    /// Every goal and query then takes the short way. The game may wrap its positions or not, and
    /// each destination is the copy nearest to its agent.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::default())?.with_wrap([100.0, 100.0])?;
    /// let moves = steering.step([Agent::new(1, [99.0, 50.0]).move_to([1.0, 50.0])], 0.016)?;
    /// assert_eq!(moves[0].destination, [101.0, 50.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad size, or [`Error::WrapWithLevel`].
    pub fn with_wrap<const N: usize>(mut self, size: V) -> Result<Self, Error>
    where
        V: Vector<N>,
    {
        let size = widen(size);
        for length in size.to_array().into_iter().filter(|&length| length != 0.0) {
            Rule::Size.check("wrap size", length)?;
        }
        self.core.config.wrap = size;
        self.core.config.check_wrap()?;
        Ok(self)
    }

    /// Sets a box that agents which flock, wander, flee or herd turn back into. It is no wall: other
    /// goals ignore it, and a fast agent may swing a little outside.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.set_soft_bounds([-50.0, 5.0, -50.0], [50.0, 40.0, 50.0])?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] unless `max` is above `min` on every axis.
    pub fn set_soft_bounds<const N: usize>(&mut self, min: V, max: V) -> Result<(), Error>
    where
        V: Vector<N>,
    {
        self.core.config.soft_bounds =
            Some(corners(["soft bounds min", "soft bounds max"], widen(min), widen(max), N)?);
        Ok(())
    }

    /// Takes the soft bounds away.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.set_soft_bounds([-5.0, -5.0], [5.0, 5.0])?;
    /// steering.clear_soft_bounds(); // the pen is opened
    /// let agents = [Agent::new(0, [8.0, 0.0]), Agent::new(1, [10.0, 0.0]).flee(0)];
    /// assert!(steering.step(agents, 0.016)?[1].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn clear_soft_bounds(&mut self) {
        self.core.config.soft_bounds = None;
    }

    /// Takes away a sphere or box. Returns whether it was there.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let tower = steering.add_box([-2.0, 0.0, -2.0], [2.0, 30.0, 2.0])?;
    /// assert!(steering.remove_obstacle(tower)); // it falls
    /// assert!(!steering.remove_obstacle(tower));
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn remove_obstacle(&mut self, obstacle: ObstacleId) -> bool {
        self.core.config.airspace.remove(obstacle.0)
    }

    fn add_solid(&mut self, solid: Solid) -> Result<ObstacleId, Error> {
        let serial = self.core.config.next_serial()?;
        self.core.config.airspace.insert(serial, solid);
        Ok(ObstacleId(serial))
    }
}

impl<V: Vector<3>> Steering<V> {
    /// Adds a ball that [fliers](crate::FlightParams) steer round and cannot enter.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let balloon = steering.add_sphere([0.0, 20.0, 0.0], 4.0)?;
    /// steering.remove_obstacle(balloon);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad centre or radius.
    pub fn add_sphere(&mut self, centre: V, radius: f32) -> Result<ObstacleId, Error> {
        let centre = widen(centre);
        Rule::check_point("sphere centre", centre)?;
        Rule::Size.check("sphere radius", radius)?;
        self.add_solid(Solid { low: centre, high: centre, radius })
    }

    /// Adds an axis-aligned box that [fliers](crate::FlightParams) steer round and cannot enter.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let tower = steering.add_box([-2.0, 0.0, -2.0], [2.0, 30.0, 2.0])?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] unless `max` is above `min` on every axis.
    pub fn add_box(&mut self, min: V, max: V) -> Result<ObstacleId, Error> {
        let [low, high] = corners(["box min", "box max"], widen(min), widen(max), 3)?;
        self.add_solid(Solid { low, high, radius: 0.0 })
    }
}
