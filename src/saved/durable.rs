//! Converts a snapshot to and from its durable [`Record`]s.
//!
//! The checksum catches accidental damage. The checks here are for forged data with a valid
//! checksum: nothing that they accept may make a later step panic. Every float is already known to
//! be finite.

use super::record::{Agent, Record, Shape, Task};
use super::snapshot::Snapshot;
use super::tuning::{from_named_values, named_values};
use crate::goal::Pose;
use crate::goal::formation::FormationMemory;
use crate::goal::herd::HerdMemory;
use crate::goal::path::PathMemory;
use crate::goal::{GoalMemory, GoalSet, Intent, Memory, Plans, Waypoints, check_path, check_shape};
use crate::level::{Airspace, SavedLevel, Solid};
use crate::math::all_in_range;
use crate::params::{Rule, SteeringParams};
use crate::step::{Config, Roster, State};
use crate::types::{FormationId, FormationShape, Layout, MAX_AGENTS, PathId};
use alloc::{
    format,
    string::{String, ToString},
    sync::Arc,
    vec,
    vec::Vec,
};
use glam::{Vec2, Vec3};

/// The square of a facing's length is within this of 1.
const UNIT_SLACK: f32 = 1e-3;

/// Agents are written in the `order` given.
pub(super) fn write(Snapshot { config, state }: &Snapshot, order: &[usize]) -> Vec<Record> {
    // The pattern has no `..`, so a new field does not compile until it is saved or ignored here.
    let &Config {
        ref kinds,
        up,
        is_3d,
        seed,
        wrap,
        soft_bounds,
        ref level,
        route_budget,
        think_budget,
        ref airspace,
        ref plans,
        serials: last_handle,
    } = config;
    let Plans { paths, formations, goals } = &**plans;
    let mut records = vec![
        Record::World {
            up,
            is_3d,
            seed,
            wrap: wrap.into(),
            route_budget,
            think_budget,
            last_handle,
        },
        Record::Clock { steps: state.tick, seconds: state.clock, last_dt: state.last_dt },
        Record::Level(SavedLevel::of(level)),
    ];
    records.extend(kinds.iter().map(|kind| Record::Kind(named_values(kind))));
    records.extend(
        soft_bounds.map(|[low, high]| Record::SoftBounds { low: low.into(), high: high.into() }),
    );
    records.extend(airspace.solids().map(|(handle, Solid { low, high, radius })| {
        Record::Obstacle { handle, low: low.into(), high: high.into(), radius }
    }));
    records.extend(paths.iter().map(|(&handle, path)| Record::Path {
        handle,
        points: path.points.iter().map(Vec3::to_array).collect(),
        looped: path.looped,
    }));
    records.extend(
        formations.iter().map(|(&handle, shape)| Record::Formation { handle, shape: shape.into() }),
    );
    records.extend(goals.iter().map(|(&handle, set)| Record::Goals {
        handle,
        points: set.points().iter().map(Vec3::to_array).collect(),
    }));
    records
        .extend(state.leaders.iter().map(|&(group_key, id)| Record::HerdLeader { group_key, id }));
    records.extend(order.iter().map(|&i| Record::Agent(Agent::of(state, i))));
    records
}

/// A snapshot whose agents scan and plan afresh in their next step.
pub(super) fn read(records: Vec<Record>) -> Result<Snapshot, String> {
    let mut config = Config { kinds: Vec::new(), ..Config::new(SteeringParams::default()) };
    let (mut state, mut plans) = (State::default(), Plans::default());
    let (mut ids, mut solids) = (Vec::new(), Vec::new());
    for record in records {
        match record {
            Record::World {
                up,
                is_3d,
                seed,
                wrap,
                route_budget,
                think_budget,
                last_handle: serials,
            } => {
                config = Config {
                    up,
                    is_3d,
                    seed,
                    wrap: wrap.into(),
                    route_budget,
                    think_budget,
                    serials,
                    ..config
                };
            }
            Record::Clock { steps, seconds, last_dt } => {
                (state.tick, state.clock, state.last_dt) = (steps, seconds, last_dt);
            }
            Record::Kind(values) => config.kinds.push(from_named_values(values)?),
            Record::SoftBounds { low, high } => {
                config.soft_bounds = Some([low.into(), high.into()])
            }
            Record::Level(level) => config.level = level.load()?,
            Record::Obstacle { handle, low, high, radius } => {
                solids.push((handle, Solid { low: low.into(), high: high.into(), radius }));
            }
            Record::Path { handle, points, looped } => {
                let points = points.into_iter().map(Vec3::from).collect();
                plans.paths.insert(handle, Arc::new(Waypoints { points, looped }));
            }
            Record::Formation { handle, shape } => {
                _ = plans.formations.insert(handle, shape.into())
            }
            Record::Goals { handle, points } => {
                let set = GoalSet::new(points.into_iter().map(Vec3::from).collect());
                plans.goals.insert(handle, Arc::new(set.map_err(|error| error.to_string())?));
            }
            Record::HerdLeader { group_key, id } => state.leaders.push((group_key, id)),
            Record::Agent(agent) => {
                ids.push(agent.id);
                state.poses.push(agent.pose());
                state.intents.push(Intent::default());
                state.velocities.push(agent.velocity.into());
                state.carried.push(agent.pushed.into());
                state.memories.push(agent.into_memory());
            }
        }
    }
    config.plans = Arc::new(plans);
    if let Some(part) = unsound_part(&config, &state, &solids) {
        return Err(format!("a value is out of range in its {part}"));
    }
    config.airspace = Airspace::from_iter(solids);
    state.roster = Roster::new(ids).map_err(|id| format!("it has the id {id} twice"))?;
    Ok(Snapshot { config, state })
}

/// Checks what is left: kinds and the level were validated as they were read.
fn unsound_part(config: &Config, state: &State, solids: &[(u32, Solid)]) -> Option<&'static str> {
    let is_box =
        |[low, high]: [Vec3; 2]| all_in_range(low) && all_in_range(high) && low.cmple(high).all();
    let is_period = |length: f32| length == 0.0 || Rule::Size.allows(length);
    let is_solid = |(_, solid): &(u32, Solid)| {
        is_box([solid.low, solid.high]) && Rule::Amount.allows(solid.radius)
    };
    let is_speed = |velocity: &Vec3| velocity.length_squared().is_finite();
    let Plans { paths, formations, goals } = &*config.plans;
    let mut handles = paths
        .keys()
        .chain(formations.keys())
        .chain(goals.keys())
        .chain(solids.iter().map(|(handle, _)| handle));
    let verdicts = [
        ("kinds", (1..=1 << u16::BITS).contains(&config.kinds.len())),
        ("wrap size", config.wrap.to_array().into_iter().all(is_period)),
        ("soft bounds", config.soft_bounds.is_none_or(is_box)),
        ("obstacles", solids.iter().all(is_solid)),
        ("paths", paths.values().all(|path| check_path(path).is_ok())),
        ("formations", formations.values().all(|shape| check_shape(shape).is_ok())),
        ("handles", handles.all(|&handle| handle <= config.serials)),
        (
            "agents",
            state.poses.len() <= MAX_AGENTS
                && are_sound(&state.poses)
                && state.velocities.iter().chain(&state.carried).all(is_speed),
        ),
        ("leaders", state.leaders.is_sorted()),
        ("clock", state.clock >= 0.0 && state.last_dt >= 0.0),
    ];
    verdicts.into_iter().find(|&(_, sound)| !sound).map(|(part, _)| part)
}

pub(super) fn are_sound(poses: &[Pose]) -> bool {
    poses.iter().all(|pose| {
        let is_unit = (pose.facing.length_squared() - 1.0).abs() <= UNIT_SLACK;
        all_in_range(pose.position) && (is_unit || pose.facing == Vec3::ZERO)
    })
}

impl Agent {
    fn of(state: &State, agent: usize) -> Self {
        let (pose, memory) = (&state.poses[agent], &state.memories[agent]);
        let task = match memory.goal {
            GoalMemory::Herd(herd) => Task::Herd {
                group_key: herd.group_key,
                walking_to: herd.walking.then_some(herd.point.into()),
                graze_time: herd.pause,
            },
            GoalMemory::Wander(heading) => Task::Wander { heading: heading.into() },
            GoalMemory::Path(PathMemory { path, next, from }) => {
                Task::Path { handle: path.0, waypoint: next, from: from.into() }
            }
            GoalMemory::Formation(own) => Task::Formation {
                leader: own.leader,
                handle: own.formation.0,
                slot: own.slot,
                heading: own.heading.into(),
            },
            GoalMemory::None
            | GoalMemory::Chase(_)
            | GoalMemory::Flock(_)
            | GoalMemory::AnyGoal(_)
            | GoalMemory::Scripted(_) => Task::None,
        };
        Self {
            id: state.roster.ids[agent],
            seen: memory.seen,
            position: pose.position.into(),
            velocity: state.velocities[agent].into(),
            pushed: state.carried.get(agent).copied().unwrap_or_default().into(),
            facing: pose.facing.into(),
            bank: pose.bank,
            cooldown: memory.cooldown - pose.thought.coasted * f32::from(memory.cooldown > 0.0),
            task,
        }
    }

    fn pose(&self) -> Pose {
        let [position, facing] = [self.position, self.facing].map(Vec3::from);
        Pose { position, facing, bank: self.bank, ..Pose::default() }
    }

    fn into_memory(self) -> Memory {
        let goal = match self.task {
            Task::None => GoalMemory::None,
            Task::Herd { group_key, walking_to, graze_time } => GoalMemory::Herd(HerdMemory {
                walking: walking_to.is_some(),
                point: walking_to.unwrap_or_default().into(),
                pause: graze_time,
                ..HerdMemory::new(group_key)
            }),
            Task::Wander { heading } => GoalMemory::Wander(heading.into()),
            Task::Path { handle, waypoint, from } => {
                GoalMemory::Path(PathMemory::new(PathId(handle), waypoint, from.into()))
            }
            Task::Formation { leader, handle, slot, heading } => {
                GoalMemory::Formation(FormationMemory {
                    slot,
                    heading: heading.into(),
                    ..FormationMemory::new(leader, FormationId(handle))
                })
            }
        };
        Memory {
            seen: self.seen,
            flagged: self.position.into(),
            cooldown: self.cooldown,
            scan_in: Memory::SCAN_OVERDUE,
            goal,
            ..Memory::default()
        }
    }
}

impl From<&FormationShape> for Shape {
    fn from(shape: &FormationShape) -> Self {
        match shape.0 {
            Layout::Line(spacing) => Self::Line(spacing),
            Layout::Column(spacing) => Self::Column(spacing),
            Layout::Wedge(spacing) => Self::Wedge(spacing),
            Layout::Ring(spacing) => Self::Ring(spacing),
            Layout::Custom(ref offsets) => {
                Self::Custom(offsets.iter().map(Vec2::to_array).collect())
            }
        }
    }
}

impl From<Shape> for FormationShape {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Line(spacing) => Self::line(spacing),
            Shape::Column(spacing) => Self::column(spacing),
            Shape::Wedge(spacing) => Self::wedge(spacing),
            Shape::Ring(spacing) => Self::ring(spacing),
            Shape::Custom(offsets) => Self::custom(offsets),
        }
    }
}
