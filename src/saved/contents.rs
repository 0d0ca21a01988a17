//! What a saved snapshot holds, and the checks that it passes on loading.
//!
//! The checksum catches accidents. These checks are for data that was made to pass it: whatever
//! they let through, later steps must survive.

use super::snapshot::Snapshot;
use crate::goal::{Memory, Plans, check_path, check_shape};
use crate::level::{Airspace, Routes, SavedLevel, Solid};
use crate::math::all_in_range;
use crate::params::{Rule, SteeringParams};
use crate::step::{Config, Guide, State};
use crate::types::{MAX_AGENTS, Up};
use alloc::{borrow::Cow, format, string::String, sync::Arc, vec::Vec};
use glam::Vec3;
use serde::{Deserialize, Serialize};

/// The square of a facing's length is within this of 1.
const UNIT_SLACK: f32 = 1e-3;

/// The order of the fields is the format.
#[derive(Serialize, Deserialize)]
pub(super) struct Contents<'a> {
    kinds: Cow<'a, [SteeringParams]>,
    up: Up,
    deep: bool,
    seed: u64,
    wrap: Vec3,
    soft_bounds: Option<[Vec3; 2]>,
    level: SavedLevel,
    route_budget: u32,
    solids: Vec<(u32, Solid)>,
    plans: Arc<Plans>,
    serials: u32,
    /// In order of id, so that the order of the input leaves no trace in the bytes.
    agents: Vec<(u64, Memory, Guide)>,
    routes: Cow<'a, Routes>,
    leaders: Cow<'a, [(u64, u64)]>,
    tick: u64,
    clock: f64,
    last_dt: f32,
}

impl<'a> Contents<'a> {
    pub fn of(Snapshot { config, state }: &'a Snapshot) -> Self {
        // Taken apart in full, so that a new field cannot be left out unnoticed.
        let &Config {
            ref kinds,
            up,
            deep,
            seed,
            wrap,
            soft_bounds,
            ref level,
            route_budget,
            ref airspace,
            ref plans,
            serials,
        } = config;
        let &State {
            ref roster,
            ref memories,
            ref guides,
            ref routes,
            ref leaders,
            tick,
            clock,
            last_dt,
        } = state;
        let guide = |agent: usize| guides.get(agent).copied().unwrap_or_default();
        let mut agents: Vec<_> = (roster.ids.iter().zip(memories).enumerate())
            .map(|(agent, (&id, &memory))| (id, memory, guide(agent)))
            .collect();
        agents.sort_unstable_by_key(|&(id, ..)| id);
        Self {
            kinds: Cow::Borrowed(kinds),
            up,
            deep,
            seed,
            wrap,
            soft_bounds,
            level: SavedLevel(level.clone()),
            route_budget,
            solids: airspace.solids().collect(),
            plans: plans.clone(),
            serials,
            agents,
            routes: Cow::Borrowed(routes),
            leaders: Cow::Borrowed(leaders),
            tick,
            clock,
            last_dt,
        }
    }

    pub fn open(self) -> Result<Snapshot, String> {
        if let Some((part, _)) = self.verdicts().into_iter().find(|&(_, sound)| !sound) {
            return Err(format!("a value is out of range in its {part}"));
        }
        let mut state = State {
            memories: self.agents.iter().map(|&(_, memory, _)| memory).collect(),
            routes: self.routes.into_owned(),
            leaders: self.leaders.into_owned(),
            tick: self.tick,
            clock: self.clock,
            last_dt: self.last_dt,
            ..State::default()
        };
        let guides = self.agents.iter().map(|&(.., guide)| guide);
        if guides.clone().any(|guide| !matches!(guide, Guide::None)) {
            state.guides.extend(guides);
        }
        let ids: Vec<_> = self.agents.iter().map(|&(id, ..)| id).collect();
        state.roster.replace(&ids).map_err(|id| format!("it has the id {id} twice"))?;
        let config = Config {
            kinds: self.kinds.into_owned(),
            up: self.up,
            deep: self.deep,
            seed: self.seed,
            wrap: self.wrap,
            soft_bounds: self.soft_bounds,
            level: self.level.0,
            route_budget: self.route_budget,
            airspace: Airspace::from_iter(self.solids),
            plans: self.plans,
            serials: self.serials,
        };
        Ok(Snapshot { config, state })
    }

    /// Kinds, levels and routes have checked themselves, and every float is finite.
    fn verdicts(&self) -> [(&'static str, bool); 9] {
        let is_box = |[low, high]: [Vec3; 2]| {
            all_in_range(low) && all_in_range(high) && low.cmple(high).all()
        };
        let period = |length: f32| length == 0.0 || Rule::Size.allows(length);
        let solid = |(_, solid): &(u32, Solid)| {
            is_box([solid.low, solid.high]) && Rule::Amount.allows(solid.radius)
        };
        let Plans { paths, formations } = &*self.plans;
        let mut serials = (paths.keys().chain(formations.keys()))
            .chain(self.solids.iter().map(|(serial, _)| serial));
        let plans = paths.values().all(|path| check_path(path).is_ok())
            && formations.values().all(|shape| check_shape(shape).is_ok());
        [
            ("kinds", (1..=1 << u16::BITS).contains(&self.kinds.len())),
            ("wrap size", self.wrap.to_array().into_iter().all(period)),
            ("soft bounds", self.soft_bounds.is_none_or(is_box)),
            ("obstacles", self.solids.iter().all(solid)),
            ("paths or formations", plans),
            ("handles", serials.all(|&serial| serial <= self.serials)),
            ("agents", self.agents.len() <= MAX_AGENTS && self.agents.iter().all(is_sound)),
            ("leaders", self.leaders.is_sorted()),
            ("clock", self.clock >= 0.0 && self.last_dt >= 0.0),
        ]
    }
}

fn is_sound((_, memory, guide): &(u64, Memory, Guide)) -> bool {
    let unit = (memory.facing.length_squared() - 1.0).abs() <= UNIT_SLACK;
    all_in_range(memory.position)
        && (unit || memory.facing == Vec3::ZERO)
        && memory.velocity.length_squared().is_finite()
        && memory.carried.length_squared().is_finite()
        && match guide {
            Guide::None => true,
            Guide::Level(trail) => trail.is_sound(),
            Guide::Lent(directions) => directions.is_sound(),
        }
}
