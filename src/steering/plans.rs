//! Paths, formations and sets of goals: stored once, and named in goals by `Copy` handles.

use super::Steering;
use crate::goal::{GoalMemory, GoalSet, MOST_GOALS, Waypoints, check_path, check_shape};
use crate::types::{Error, FormationId, FormationShape, GoalsId, Kind, PathId, Vector, widen};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::borrow::Borrow;
use glam::Vec3;

impl<V> Steering<V> {
    /// Stores a path for [`Agent::follow_path`](crate::Agent::follow_path), which ends at its last
    /// waypoint.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let road = steering.add_path([[0.0, 0.0], [20.0, 0.0], [20.0, 15.0]])?;
    /// steering.step([Agent::new(1, [0.0, 0.0]).follow_path(road)], 0.016)?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad waypoint, or none at all.
    pub fn add_path<const N: usize>(
        &mut self,
        waypoints: impl IntoIterator<Item = impl Borrow<V>>,
    ) -> Result<PathId, Error>
    where
        V: Vector<N>,
    {
        self.add_waypoints(
            waypoints.into_iter().map(|point| widen(*point.borrow())).collect(),
            false,
        )
    }

    /// As [`add_path`](Self::add_path), but the last waypoint leads back to the first: a patrol.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let beat = steering.add_loop([[0.0, 0.0], [10.0, 0.0]])?;
    /// for (post, next) in [([0.0, 0.0], [10.0, 0.0]), ([10.0, 0.0], [0.0, 0.0])] {
    ///     let moves = steering.step([Agent::new(1, post).follow_path(beat)], 0.016)?;
    ///     assert_eq!(moves[0].destination, next);
    /// }
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `add_path`.
    pub fn add_loop<const N: usize>(
        &mut self,
        waypoints: impl IntoIterator<Item = impl Borrow<V>>,
    ) -> Result<PathId, Error>
    where
        V: Vector<N>,
    {
        self.add_waypoints(
            waypoints.into_iter().map(|point| widen(*point.borrow())).collect(),
            true,
        )
    }

    /// Stores a set of points for [`Agent::move_to_any`](crate::Agent::move_to_any). All who go to one
    /// set share the search for the nearest.
    ///
    /// To change a set, [remove](Self::remove_goals) it and add another. An agent that is sent to an
    /// empty one reports [`Status::NoTarget`](crate::Status::NoTarget).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.level_mut().add_segment([1.0, -20.0], [1.0, 20.0])?;
    /// let exits = steering.add_goals([[3.0, 0.0], [-9.0, 0.0]])?;
    /// for _ in 0..9 {
    ///     steering.step([Agent::new(1, [0.0, 0.0]).move_to_any(exits)], 0.016)?;
    /// }
    /// assert_eq!(steering.moves()[0].destination, [-9.0, 0.0]); // the other is behind the wall
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad point, or for more than 65,536.
    pub fn add_goals<const N: usize>(
        &mut self,
        points: impl IntoIterator<Item = impl Borrow<V>>,
    ) -> Result<GoalsId, Error>
    where
        V: Vector<N>,
    {
        let points = points.into_iter().take(MOST_GOALS + 1).map(|point| widen(*point.borrow()));
        let (set, config) = (GoalSet::new(points.collect())?, &mut self.core.config);
        let serial = config.next_serial()?;
        Arc::make_mut(&mut config.plans).goals.insert(serial, Arc::new(set));
        Ok(GoalsId(serial))
    }

    /// Forgets a set of points, and returns whether it was there. Agents still sent to it report
    /// [`Status::NoTarget`](crate::Status::NoTarget).
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let mines = steering.add_goals([[3.0, 0.0]])?;
    /// assert!(steering.remove_goals(mines) && !steering.remove_goals(mines));
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn remove_goals(&mut self, goals: GoalsId) -> bool {
        Arc::make_mut(&mut self.core.config.plans).goals.remove(&goals.0).is_some()
    }

    fn add_waypoints(&mut self, points: Vec<Vec3>, looped: bool) -> Result<PathId, Error> {
        let (path, config) = (Waypoints { points, looped }, &mut self.core.config);
        check_path(&path)?;
        let serial = config.next_serial()?;
        Arc::make_mut(&mut config.plans).paths.insert(serial, Arc::new(path));
        Ok(PathId(serial))
    }

    /// Drops a path; those on it report [`Status::NoTarget`](crate::Status::NoTarget). Returns
    /// whether it was there.
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let bridge = steering.add_path([[0.0, 0.0], [20.0, 0.0]])?;
    /// assert!(steering.remove_path(bridge));
    /// let moves = steering.step([Agent::new(1, [0.0, 0.0]).follow_path(bridge)], 0.016)?;
    /// assert_eq!(moves[0].status, Status::NoTarget);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn remove_path(&mut self, path: PathId) -> bool {
        Arc::make_mut(&mut self.core.config.plans).paths.remove(&path.0).is_some()
    }

    /// Stores a shape for [`Agent::in_formation`](crate::Agent::in_formation). Any number of
    /// leaders can use it at once.
    ///
    /// ```
    /// # use drove::{Agent, FormationShape, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let wedge = steering.add_formation(FormationShape::wedge(1.5))?;
    /// // A leader at top speed would leave them no speed to catch up with.
    /// let captain = Agent::new(1, [0.0, 0.0]).with_max_speed(2.5).move_to([30.0, 0.0]);
    /// let soldier = Agent::new(2, [-2.0, 1.0]).in_formation(1, wedge);
    /// steering.step([captain, soldier], 0.016)?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad spacing or offset, or no offsets at all.
    pub fn add_formation(&mut self, shape: FormationShape) -> Result<FormationId, Error> {
        check_shape(&shape)?;
        let serial = self.core.config.next_serial()?;
        Arc::make_mut(&mut self.core.config.plans).formations.insert(serial, shape);
        Ok(FormationId(serial))
    }

    /// Drops a formation; its members report [`Status::NoTarget`](crate::Status::NoTarget).
    /// Returns whether it was there.
    ///
    /// ```
    /// # use drove::{Agent, FormationShape, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let parade = steering.add_formation(FormationShape::line(1.5))?;
    /// assert!(steering.remove_formation(parade));
    /// let squad = [Agent::new(1, [0.0, 0.0]), Agent::new(2, [0.0, 2.0]).in_formation(1, parade)];
    /// assert_eq!(steering.step(squad, 0.016)?[1].status, Status::NoTarget);
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn remove_formation(&mut self, formation: FormationId) -> bool {
        Arc::make_mut(&mut self.core.config.plans).formations.remove(&formation.0).is_some()
    }

    /// The index of the waypoint that this agent made for in the last step, if it followed a path.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let beat = steering.add_loop([[0.0, 0.0], [10.0, 0.0], [10.0, 10.0]])?;
    /// steering.step([Agent::new(1, [0.0, 0.0]).follow_path(beat)], 0.016)?;
    /// assert_eq!(steering.waypoint_of(1), Some(1)); // keep it for `Agent::follow_path_from`
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn waypoint_of(&self, id: u64) -> Option<usize> {
        let state = self.core.latest();
        match &state.memories[state.roster.index_of(id)?].goal {
            GoalMemory::Path(along) => Some(along.next as usize),
            _ => None,
        }
    }

    /// The index of the point that this agent made for in the last step, if its goal was
    /// [`move_to_any`](crate::Agent::move_to_any) and that set is still stored. Its `destination` does
    /// not tell, since a point inside a wall becomes a place beside the wall.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let trees = steering.add_goals([[30.0, 0.0], [0.0, 5.0]])?;
    /// steering.step([Agent::new(1, [0.0, 0.0]).move_to_any(trees)], 0.016)?;
    /// assert_eq!(steering.goal_of(1), Some(1)); // the one to fell
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn goal_of(&self, id: u64) -> Option<usize> {
        let state = self.core.latest();
        match &state.memories[state.roster.index_of(id)?].goal {
            GoalMemory::AnyGoal(own) if self.core.config.plans.goals.contains_key(&own.set.0) => {
                own.chosen.map(|index| index as usize)
            }
            _ => None,
        }
    }

    /// The id of the animal that led this herd in the last step, if its kind
    /// [has a leader](crate::HerdParams::has_leader).
    ///
    /// ```
    /// # use drove::{Agent, Kind, Steering, SteeringParams};
    /// let mut deer = SteeringParams::default();
    /// deer.herd.has_leader = true;
    /// let mut steering = Steering::new(deer)?;
    /// steering.step([1, 2, 3].map(|id| Agent::new(id, [id as f32, 0.0]).herd()), 0.016)?;
    /// let wears_antlers = steering.herd_leader(Kind::DEFAULT, 0);
    /// assert!(matches!(wears_antlers, Some(1..=3)));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn herd_leader(&self, kind: Kind, group: u32) -> Option<u64> {
        let leaders = &self.core.latest().leaders;
        let found =
            leaders.binary_search_by_key(&kind.group_key(group), |&(group_key, _)| group_key);
        found.ok().map(|index| leaders[index].1)
    }
}
