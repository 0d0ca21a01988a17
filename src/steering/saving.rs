//! Snapshots: taking one, and going back to it.

use super::Steering;
use crate::saved::Snapshot;
use crate::types::{Counters, Error, Vector};

impl<V> Steering<V> {
    /// All that this steering has been told and remembers, for a saved game or a late joiner. It
    /// shares the level, so it costs the same however large that is.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let deer = [Agent::new(1, [0.0, 0.0]).wander()];
    /// let saved = steering.snapshot();
    /// let first = steering.step(deer, 0.016)?.to_vec();
    ///
    /// steering.restore(&saved)?;
    /// assert_eq!(steering.step(deer, 0.016)?, first);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn snapshot<const N: usize>(&self) -> Snapshot
    where
        V: Vector<N>,
    {
        let (mut config, state) = (self.core.config.clone(), self.core.state.clone());
        config.is_3d = N == 3;
        Snapshot { config, state }
    }

    /// Replaces everything, tuning and level included, with what a [`snapshot`](Self::snapshot)
    /// holds. Handles from before it was taken are valid again, and the same agents give the same
    /// bits. Handles made since must be dropped, as they may be given out again. The vector type
    /// may differ from the one it was taken with.
    ///
    /// [`neighbours`](Self::neighbours) has the agents where they were last seen.
    /// [`moves`](Self::moves) is empty until the next step;
    /// `clone_from` keeps that too.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let gate = steering.level_mut().add_segment([0.0, -2.0], [0.0, 2.0])?;
    /// let checkpoint = steering.snapshot();
    /// steering.level_mut().remove(gate);
    /// steering.restore(&checkpoint)?;
    /// assert!(!steering.level().line_of_sight([-1.0, 0.0], [1.0, 0.0], 0.0)); // shut again
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::WrongDimensions`] for a 2D snapshot in a 3D steering, or the reverse.
    pub fn restore<const N: usize>(&mut self, snapshot: &Snapshot) -> Result<(), Error>
    where
        V: Vector<N>,
    {
        let saved = 2 + usize::from(snapshot.config.is_3d);
        if saved != N {
            return Err(Error::WrongDimensions { snapshot: saved, steering: N });
        }
        self.core.config.clone_from(&snapshot.config);
        self.core.state.clone_from(&snapshot.state);
        (self.core.paused, self.core.counters) = (None, Counters::default());
        self.core.index_remembered(&mut self.neighbours.points);
        self.neighbours.up = self.core.config.up;
        self.moves.clear();
        self.core.moves_stand = false;
        self.explanation = None;
        Ok(())
    }
}
