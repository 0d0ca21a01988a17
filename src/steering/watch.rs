//! Looking inside a step: why an agent moved as it did, and where the time went.

use super::Steering;
use crate::types::{Explanation, Phase};

impl<V> Steering<V> {
    /// Chooses one agent for later steps to [explain](Self::explanation), or none. It changes no
    /// move, and with none chosen it costs nothing.
    ///
    /// ```
    /// use drove::{Agent, Steering, SteeringParams, Term};
    ///
    /// let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.watch(Some(1));
    /// steering.step([Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0])], 0.016)?;
    /// let why = steering.explanation().unwrap();
    /// assert_eq!(why.held_back_by, Some(Term::Limits)); // it is still speeding up
    /// for (subject, stroke) in why.marks() { /* draw a line or a circle */ }
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn watch(&mut self, id: Option<u64>) {
        self.explanation.take_if(|explanation| Some(explanation.id) != id);
        self.core.watched = id;
    }

    /// Why the [watched](Self::watch) agent moved as it did in the last step; `None` if it was not
    /// in that step. A paused step shows its goal, route and neighbours, but no avoidance.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.watch(Some(1));
    /// steering.step([Agent::new(1, [0.0, 0.0]), Agent::new(2, [0.8, 0.0])], 0.016)?;
    /// let nearest = steering.explanation().unwrap().neighbours[0];
    /// assert!(nearest.id == 2 && nearest.touching);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn explanation(&self) -> Option<&Explanation<V>> {
        self.explanation.as_ref()
    }

    /// Sets a function to be called as each [`Phase`] of a step ends, or none. The crate has no
    /// clock, so the function reads the game's own. It is called on the thread that steps.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.set_profiler(Some(|phase| println!("{phase:?} ended at {:?}", std::time::Instant::now())));
    /// steering.step([Agent::new(1, [0.0, 0.0]).wander()], 0.016)?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn set_profiler(&mut self, profiler: Option<fn(Phase)>) {
        self.core.profiler = profiler;
    }
}
