//! Format 1, which is only ever read. It becomes durable [`Record`]s, and its searches are dropped.

mod format;
mod read;

use super::record::{Agent, Record, Shape, Task};
use crate::level::{PieceId, SavedLevel, SavedShape};
use alloc::string::{String, ToString};
use alloc::{vec, vec::Vec};
use format::{Contents, GoalMemory, Layout, Solid, Tiles, Waypoints};

pub(super) fn read(bytes: &[u8]) -> Result<Vec<Record>, String> {
    let old: Contents = read::unpack(bytes).map_err(|error| error.to_string())?;
    let Contents { up, deep: is_3d, seed, wrap, route_budget, serials: last_handle, .. } = old;
    let mut records = vec![
        Record::World {
            up,
            is_3d,
            seed,
            wrap,
            route_budget,
            think_budget: crate::step::THINK_BUDGET,
            last_handle,
        },
        Record::Clock { steps: old.tick, seconds: old.clock, last_dt: old.last_dt },
        Record::Level(level(old.level)),
    ];
    records.extend(old.kinds.into_iter().map(Record::Kind));
    records.extend(old.soft_bounds.map(|[low, high]| Record::SoftBounds { low, high }));
    for (handle, Solid { low, high, radius }) in old.solids {
        records.push(Record::Obstacle { handle, low, high, radius });
    }
    for (handle, Waypoints { points, looped }) in old.plans.paths {
        records.push(Record::Path { handle, points, looped });
    }
    for (handle, layout) in old.plans.formations {
        records.push(Record::Formation { handle, shape: shape(layout) });
    }
    records.extend(
        old.leaders.into_iter().map(|(group_key, id)| Record::HerdLeader { group_key, id }),
    );
    records.extend(old.agents.into_iter().map(|(id, memory, _)| Record::Agent(agent(id, memory))));
    Ok(records)
}

fn level(old: format::Level) -> SavedLevel {
    let piece = |(format::PieceId { serial, check }, shape)| {
        let shape = match shape {
            format::Shape::Segment(a, b) => SavedShape::Segment(a, b),
            format::Shape::Polygon(corners) => SavedShape::Polygon(corners),
            format::Shape::Circle(centre, radius) => SavedShape::Circle(centre, radius),
            format::Shape::Tiles(Tiles { columns, rows, size, origin, enclosed }, bits) => {
                SavedShape::Tiles { columns, rows, size, origin, enclosed, bits }
            }
            format::Shape::Bounds(low, high) => SavedShape::Bounds(low, high),
        };
        (PieceId::new(serial, check), shape)
    };
    SavedLevel { serial: old.serial, pieces: old.pieces.into_iter().map(piece).collect() }
}

fn shape(old: Layout) -> Shape {
    match old {
        Layout::Line(spacing) => Shape::Line(spacing),
        Layout::Column(spacing) => Shape::Column(spacing),
        Layout::Wedge(spacing) => Shape::Wedge(spacing),
        Layout::Ring(spacing) => Shape::Ring(spacing),
        Layout::Custom(offsets) => Shape::Custom(offsets),
    }
}

fn agent(id: u64, old: format::Memory) -> Agent {
    let format::Memory {
        seen, position, velocity, carried: pushed, facing, bank, cooldown, ..
    } = old;
    let task = match old.goal {
        GoalMemory::Herd(herd) => Task::Herd {
            group_key: herd.company,
            walking_to: herd.walking.then_some(herd.point),
            graze_time: herd.pause,
        },
        GoalMemory::Wander(heading) => Task::Wander { heading },
        GoalMemory::Path(along) => {
            Task::Path { handle: along.path, waypoint: along.next, from: along.from }
        }
        GoalMemory::Formation(own) => Task::Formation {
            leader: own.leader,
            handle: own.formation,
            slot: own.place,
            heading: own.heading,
        },
        GoalMemory::None
        | GoalMemory::Chase(_)
        | GoalMemory::Flock(_)
        | GoalMemory::Scripted(_) => Task::None,
    };
    Agent { id, seen, position, velocity, pushed, facing, bank, cooldown, task }
}
