//! What the game has set.

use super::state::State;
use super::time_slicing::THINK_BUDGET;
use crate::goal::{Plans, World};
use crate::level::{Airspace, Level};
use crate::math::{Space, clone_by_field};
use crate::params::SteeringParams;
use crate::route::{Exits, Ground, Navigator, Routes};
use crate::types::{Error, Up};
use alloc::sync::Arc;
use alloc::vec::Vec;
use glam::Vec3;

/// Vectors here are on the game's own axes, so the up axis can be set at any point.
#[derive(Debug)]
pub(crate) struct Config {
    pub kinds: Vec<SteeringParams>,
    pub up: Up,
    /// Whether the game's vectors are 3D. Each step sets it.
    pub is_3d: bool,
    pub seed: u64,
    pub wrap: Vec3,
    pub soft_bounds: Option<[Vec3; 2]>,
    pub level: Level,
    pub route_budget: u32,
    pub think_budget: u32,
    pub airspace: Airspace,
    pub plans: Arc<Plans>,
    /// Handles given out so far.
    pub serials: u32,
}
clone_by_field!(Config {
    kinds,
    up,
    is_3d,
    seed,
    wrap,
    soft_bounds,
    level,
    route_budget,
    think_budget,
    airspace,
    plans,
    serials
});

impl Config {
    pub fn new(params: SteeringParams) -> Self {
        Self {
            kinds: alloc::vec![params],
            up: Up::default(),
            is_3d: false,
            seed: 0,
            wrap: Vec3::ZERO,
            soft_bounds: None,
            level: Level::new(),
            route_budget: Routes::DEFAULT_BUDGET,
            think_budget: THINK_BUDGET,
            airspace: Airspace::default(),
            plans: Arc::default(),
            serials: 0,
        }
    }

    pub fn next_serial(&mut self) -> Result<u32, Error> {
        self.serials = self.serials.checked_add(1).ok_or(Error::OutOfHandles)?;
        Ok(self.serials)
    }

    pub fn check_wrap(&self) -> Result<(), Error> {
        let open = self.level.is_empty() && self.airspace.is_empty();
        if open || self.wrap == Vec3::ZERO { Ok(()) } else { Err(Error::WrapWithLevel) }
    }

    /// The [`World`] of a step, with `bodies` and `ids` still empty.
    pub(super) fn world<'a>(
        &'a self,
        state: &State,
        dt: f32,
        navigator: Option<&'a (dyn Navigator<Vec3> + Sync)>,
    ) -> World<'a> {
        let up = if self.is_3d { self.up } else { Up::Z };
        let level = Some(&self.level).filter(|level| !level.is_empty());
        World {
            bodies: Default::default(),
            ids: &[],
            inputs: &[],
            agents: &[],
            poses: &[],
            carried: &[],
            kinds: &self.kinds,
            up,
            is_3d: self.is_3d,
            simd: fearless_simd::Level::baseline(),
            space: Space::new(up.inward(self.wrap)),
            soft_bounds: self.soft_bounds.map(|corners| corners.map(|corner| up.inward(corner))),
            level,
            exits: Exits::NONE,
            ground: navigator
                .map(Ground::Lent)
                .or(level.map(|level| Ground::Level(level.view())))
                .unwrap_or(Ground::Open),
            airspace: &self.airspace,
            plans: &self.plans,
            route_budget: self.route_budget,
            watched: None,
            seed: self.seed,
            tick: state.tick,
            clock: state.clock,
            // Dividing by a negative zero would give limits of minus infinity.
            dt: dt.abs(),
            last_dt: state.last_dt,
            lost: state.lost,
        }
    }
}
