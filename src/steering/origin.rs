//! Moving the origin, for worlds too large for `f32`.

use super::Steering;
use crate::goal::GoalSet;
use crate::level::{Airspace, Level};
use crate::math::shifted;
use crate::params::Rule;
use crate::step::{Config, Core, State};
use crate::types::{Error, Up, Vector, narrow, widen};
use alloc::sync::Arc;
use glam::Vec3;

impl<V> Steering<V> {
    /// Moves the origin to `offset`, by subtracting that from every position held: what agents
    /// remember, the level, obstacles, soft bounds, paths, routes and the last step's results.
    /// Subtract it from your own positions and goals too, and agents carry on as they were.
    ///
    /// Steering is at its best within 25,000 body radii of the origin (10 km for a person). This
    /// copies the level, and new routes must map it afresh, so call it now and then, not every frame.
    /// Handles stay good. A multiple of a large power of two keeps tiles and walls exact.
    /// The last [`explanation`](Self::explanation) is dropped.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.step([Agent::new(1, [4100.0, 0.0]).move_to([4120.0, 0.0])], 0.016)?;
    /// steering.shift_origin([4096.0, 0.0])?;
    /// let moves = steering.step([Agent::new(1, [4.0, 0.0]).move_to([24.0, 0.0])], 0.016)?;
    /// assert!(!moves[0].destination_changed);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] for a bad offset, or one that would put an obstacle, a path or the
    /// bounds beyond ±1e15; [`Error::Level`] if a piece of the level could not be added there.
    pub fn shift_origin<const N: usize>(&mut self, offset: V) -> Result<(), Error>
    where
        V: Vector<N>,
    {
        let up = if N == 3 { self.core.config.up } else { Up::Z };
        let (given, ground) = (widen(offset), up.inward(offset));
        shift_core(&mut self.core, given, ground)?;
        self.neighbours.shift(ground);
        self.explanation = None;
        for step in &mut self.moves {
            step.destination = narrow(shifted(widen(step.destination), given));
        }
        Ok(())
    }
}

/// The offset is `given` on the game's axes, and `ground` as (u, v, height).
fn shift_core(core: &mut Core, given: Vec3, ground: Vec3) -> Result<(), Error> {
    Rule::check_point("origin offset", given)?;
    if given == Vec3::ZERO {
        return Ok(());
    }
    let config = shifted_config(&core.config, given, ground)?;
    let levels = [&core.config.level, &config.level];
    core.state.routes.shift(ground.truncate(), levels);
    shift_agents(&mut core.state, ground, levels);
    (core.config, core.moves_stand) = (config, false);
    Ok(())
}

/// Works on a copy, so that a refusal changes nothing.
fn shifted_config(config: &Config, given: Vec3, ground: Vec3) -> Result<Config, Error> {
    let shift = |field: &'static str, point: &mut Vec3| {
        *point -= given;
        Rule::check_point(field, *point)
    };
    let mut config = config.clone();
    config.level = config.level.shifted(ground.truncate())?;
    for corner in config.soft_bounds.iter_mut().flatten() {
        shift("a shifted corner of the soft bounds", corner)?;
    }
    for path in Arc::make_mut(&mut config.plans).paths.values_mut() {
        for point in &mut Arc::make_mut(path).points {
            shift("a shifted waypoint", point)?;
        }
    }
    for set in Arc::make_mut(&mut config.plans).goals.values_mut() {
        *set = Arc::new(GoalSet::new(set.points().iter().map(|&point| point - given).collect())?);
    }
    let solids = config.airspace.solids().map(|(serial, mut solid)| {
        shift("a shifted obstacle", &mut solid.low)?;
        shift("a shifted obstacle", &mut solid.high)?;
        Ok((serial, solid))
    });
    config.airspace = solids.collect::<Result<Airspace, Error>>()?;
    Ok(config)
}

fn shift_agents(state: &mut State, offset: Vec3, levels: [&Level; 2]) {
    // A shift can hide a new order.
    state.rouse_all();
    for pose in &mut state.poses {
        pose.shift(offset);
    }
    for memory in &mut state.memories {
        memory.shift(offset);
    }
    for intent in &mut state.intents {
        intent.shift(offset);
    }
    for corridor in &mut state.corridors {
        corridor.shift(offset, levels);
    }
}
