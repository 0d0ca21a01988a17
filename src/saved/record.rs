//! The durable section of a snapshot: all that a player would miss, as plain records.
//!
//! These types are a file format, and no step uses them. Never change or reorder a field or a
//! variant. To save more, add a variant at the end of its enum and raise `Snapshot::VERSION`.

use super::settings::Value;
use crate::level::SavedLevel;
use crate::types::Up;
use alloc::{string::String, vec::Vec};
use serde::{Deserialize, Serialize};

pub(super) type Point = [f32; 3];

/// Handles are serial numbers. Points are on the game's own axes, except those of an agent, which
/// are in ground coordinates.
#[derive(Serialize, Deserialize)]
pub(super) enum Record {
    World {
        up: Up,
        is_3d: bool,
        seed: u64,
        wrap: Point,
        route_budget: u32,
        think_budget: u32,
        last_handle: u32,
    },
    Clock {
        steps: u64,
        seconds: f64,
        last_dt: f32,
    },
    /// The next kind, as its settings by name.
    Kind(Vec<(String, Value)>),
    SoftBounds {
        low: Point,
        high: Point,
    },
    Level(SavedLevel),
    Obstacle {
        handle: u32,
        low: Point,
        high: Point,
        radius: f32,
    },
    Path {
        handle: u32,
        points: Vec<Point>,
        looped: bool,
    },
    Formation {
        handle: u32,
        shape: Shape,
    },
    HerdLeader {
        group_key: u64,
        id: u64,
    },
    Agent(Agent),
    Goals {
        handle: u32,
        points: Vec<Point>,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Shape {
    Line(f32),
    Column(f32),
    Wedge(f32),
    Ring(f32),
    Custom(Vec<[f32; 2]>),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Agent {
    pub id: u64,
    /// False if it was forgotten, or has only ever been invalid.
    pub seen: bool,
    pub position: Point,
    pub velocity: Point,
    /// The part of the velocity that came from a push.
    pub pushed: Point,
    pub facing: Point,
    pub bank: f32,
    pub cooldown: f32,
    pub task: Task,
}

/// How far an agent has got with its goal.
#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    /// Nothing that the next step cannot work out.
    None,
    Herd {
        group_key: u64,
        walking_to: Option<Point>,
        graze_time: f32,
    },
    Wander {
        heading: Point,
    },
    Path {
        handle: u32,
        waypoint: u32,
        from: Point,
    },
    Formation {
        leader: u64,
        handle: u32,
        slot: u32,
        heading: [f32; 2],
    },
}
