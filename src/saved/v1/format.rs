//! The structs of format 1, under the names that they had. The order of their fields is the format,
//! so never edit them.

#![expect(dead_code, reason = "what a step can work out again is read only to get past it")]

use crate::saved::settings::Value;
use crate::types::Up;
use alloc::{string::String, vec::Vec};
use serde::Deserialize;

type Vec2 = [f32; 2];
type Vec3 = [f32; 3];

/// Declares types that can only be read, with every field visible to the conversion.
macro_rules! frozen {
    ($(struct $name:ident { $($field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Deserialize)]
        pub(super) struct $name { $(pub $field: $type),* }
    )*};
}

frozen! {
    struct Contents {
        kinds: Vec<Vec<(String, Value)>>, up: Up, deep: bool, seed: u64, wrap: Vec3,
        soft_bounds: Option<[Vec3; 2]>, level: Level, route_budget: u32, solids: Vec<(u32, Solid)>,
        plans: Plans, serials: u32, agents: Vec<(u64, Memory, Guide)>, routes: Routes,
        leaders: Vec<(u64, u64)>, tick: u64, clock: f64, last_dt: f32,
    }
    struct Level { serial: u64, pieces: Vec<(PieceId, Shape)> }
    struct PieceId { serial: u64, check: u64 }
    struct Tiles { columns: usize, rows: usize, size: f32, origin: Vec2, enclosed: bool }
    struct Solid { low: Vec3, high: Vec3, radius: f32 }
    struct Plans { paths: Vec<(u32, Waypoints)>, formations: Vec<(u32, Layout)> }
    struct Waypoints { points: Vec<Vec3>, looped: bool }

    struct Memory {
        position: Vec3, velocity: Vec3, carried: Vec3, facing: Vec3, flagged: Vec3,
        flagged_acceptance: f32, bank: f32, cooldown: f32, scan_in: f32, progress: Progress,
        goal: GoalMemory, seen: bool,
    }
    struct Progress {
        anchor: Vec3, gained: f32, stalled: f32, chafed: f32, frustration: f32, detour: f32,
        touch: u8, rest: Rest, out_of_sight: bool,
    }
    struct ChaseMemory { target: u64, separation: Vec3, kept: Vec3, turn: Turn, committed: bool }
    struct Turn { waited: f32, attacks_left: u16, held: bool }
    struct HerdMemory {
        company: u64, centroid: Vec3, point: Vec3, pause: f32, count: u32, walking: bool,
        stuck: bool,
    }
    struct Urge { heading: Vec3, haste: f32, alarm: f32 }
    struct PathMemory { path: u32, next: u32, from: Vec3 }
    struct FormationMemory { leader: u64, formation: u32, place: u32, offset: Vec2, heading: Vec2 }
    struct Script { last_move: Vec3, velocity: Vec3, since: f32, tick: f32 }

    struct Trail {
        from: Vec2, goal: Vec2, waypoint: Vec2, end: Vec2, beyond: f32, way: Option<Way>,
        cut_off: bool, wait: u8, overdue: u8,
    }
    struct Directions { goal: Vec3, waypoint: Vec3, end: Vec3, wait: f32, way: Way, cut_off: bool }
    struct Routes {
        now: u32, level: u64, levels: Vec<Level>, hordes: Vec<Horde>, scout: Option<Scout>,
        queue: Vec<Errand>, paths: Vec<(u64, Path)>, demand: Vec<((u64, u32), u32)>,
        ledger: Vec<((Cell, u32), Receipt)>,
    }
    struct Horde { key: u64, radius: f32, used: u32, layers: Vec<Layer> }
    struct Layer { level: u32, goal: Vec2, done: u32, quota: u32, born: u32 }
    struct Scout { level: u32, errand: Errand, done: u32 }
    struct Errand { id: u64, from: Vec2, goal: Vec2, radius: f32 }
    struct Path {
        points: Vec<(Vec2, f32)>, cursor: u32, goal: Vec2, radius: f32, cut_off: bool, level: u64,
        born: u32, used: u32,
    }
    struct Cell { tier: u8, x: i32, y: i32 }
    struct Receipt { level: u64, content: u64, used: u32 }
}

#[derive(Deserialize)]
pub(super) enum Shape {
    Segment(Vec2, Vec2),
    Polygon(Vec<Vec2>),
    Circle(Vec2, f32),
    Tiles(Tiles, Vec<u64>),
    Bounds(Vec2, Vec2),
}

#[derive(Deserialize)]
pub(super) enum Layout {
    Line(f32),
    Column(f32),
    Wedge(f32),
    Ring(f32),
    Custom(Vec<Vec2>),
}

#[derive(Deserialize)]
pub(super) enum GoalMemory {
    None,
    Chase(ChaseMemory),
    Herd(HerdMemory),
    Flock(Urge),
    Wander(Vec3),
    Path(PathMemory),
    Formation(FormationMemory),
    Scripted(Script),
}

#[derive(Deserialize)]
pub(super) enum Rest {
    Awake,
    There,
    Behind,
}

#[derive(Deserialize)]
pub(super) enum Guide {
    None,
    Level(Trail),
    Lent(Directions),
}

#[derive(Deserialize)]
pub(super) enum Way {
    Direct,
    Via,
    Pending,
}
