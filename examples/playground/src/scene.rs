//! The six small scenes: the level, the tuning and the goal of each.

use drove::{Agent, FormationId, Level, LevelError, PieceId, SteeringParams, Tiles};
use glam::{Vec2, vec2};

pub const PLAYER: u64 = 0;
pub const RADIUS: f32 = 0.4;
/// The layer that herds and flocks are afraid of.
pub const PREDATOR: u32 = 1 << 1;
/// Half the size of the ground that is first in view, in metres.
pub const ARENA: Vec2 = vec2(30.5, 20.5);

/// The dungeon is a grid of rooms, each this many one-metre tiles from wall to wall.
const ROOM: usize = 10;
const COLUMNS: usize = 6 * ROOM + 1;
const ROWS: usize = 4 * ROOM + 1;
const DOOR_WIDTH: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scene {
    Horde,
    Siege,
    Dungeon,
    Herd,
    Flock,
    Formation,
}

impl Scene {
    pub const ALL: [Self; 6] =
        [Self::Horde, Self::Siege, Self::Dungeon, Self::Herd, Self::Flock, Self::Formation];

    pub fn name(self) -> &'static str {
        match self {
            Self::Horde => "horde",
            Self::Siege => "siege",
            Self::Dungeon => "dungeon",
            Self::Herd => "herd",
            Self::Flock => "flock",
            Self::Formation => "formation",
        }
    }

    pub fn caption(self) -> &'static str {
        match self {
            Self::Horde => "A horde fans out as it gives chase.",
            Self::Siege => "Attackers ring a player who stands, and take turns.",
            Self::Dungeon => "Chasers find their own way through the rooms.",
            Self::Herd => "Sheep graze and roam. You are the dog.",
            Self::Flock => "Starlings wheel. You are the hawk.",
            Self::Formation => "A squad keeps its shape on you.",
        }
    }

    /// How many agents it starts with, and the most that it has room for.
    pub fn counts(self) -> (usize, usize) {
        match self {
            Self::Horde => (300, 10_000),
            Self::Siege => (150, 5000),
            Self::Dungeon => (200, 800),
            Self::Herd => (60, 500),
            Self::Flock => (400, 5000),
            Self::Formation => (14, 100),
        }
    }

    /// The scene's own changes to a preset such as `SteeringParams::new`.
    pub fn tune(self, preset: fn(f32, f32) -> SteeringParams) -> SteeringParams {
        let mut params = preset(RADIUS, if self == Self::Flock { 8.0 } else { 4.0 });
        match self {
            Self::Siege if params.chase.surround => params.chase.max_attackers = Some(6),
            Self::Herd => {
                params.fear.layers = PREDATOR;
                params.fear.radius = 7.0;
            }
            Self::Flock => {
                params.fear.layers = PREDATOR;
                params.fear.radius = 6.0;
                params.crowd.avoidance = false;
                params.crowd.contacts = false;
            }
            _ => {}
        }
        params
    }

    pub fn goal(self, agent: Agent<Vec2>, formation: FormationId) -> Agent<Vec2> {
        match self {
            Self::Horde | Self::Siege | Self::Dungeon => agent.chase(PLAYER),
            Self::Herd => agent.herd(),
            Self::Flock => agent.flock(),
            Self::Formation => agent.in_formation(PLAYER, formation),
        }
    }

    /// Fills a level, and returns its tile grid if it has one.
    pub fn build(self, level: &mut Level) -> Result<Option<PieceId>, LevelError> {
        match self {
            Self::Horde | Self::Herd => {
                for (x, y, radius) in [(-5.0, -3.0, 2.0), (8.0, 4.0, 2.6), (-9.0, 7.0, 1.3)] {
                    level.add_circle([x, y], radius)?;
                }
            }
            Self::Formation => {
                level.add_segment([8.0, -19.0], [8.0, -11.5])?;
                level.add_segment([8.0, -8.5], [8.0, -1.0])?;
            }
            Self::Dungeon => {
                let tiles = Tiles::new(COLUMNS, ROWS, 1.0).with_origin(-ARENA);
                return level.add_tiles(tiles, is_solid).map(Some);
            }
            Self::Siege | Self::Flock => {}
        }
        Ok(None)
    }

    /// Where the player starts, and then walks until the mouse takes over.
    pub fn tour(self) -> &'static [[f32; 2]] {
        match self {
            Self::Siege => &[[0.0, 0.0]],
            Self::Herd => &[[-22.0, 12.0]],
            Self::Dungeon => &[[5.0, -5.0], [25.0, 15.0], [-15.0, 15.0]],
            Self::Formation => &[[-16.0, -10.0], [20.0, -10.0], [20.0, 10.0], [-16.0, 10.0]],
            Self::Horde | Self::Flock => &[[0.0, -12.0], [22.0, -9.0], [20.0, 13.0], [-18.0, 13.0]],
        }
    }

    pub fn player_speed(self) -> f32 {
        match self {
            // A captain at top speed would leave the squad none to catch up with.
            Self::Formation => 2.4,
            Self::Flock => 9.0,
            _ => 5.5,
        }
    }

    pub fn spawn(self, index: usize) -> Vec2 {
        match self {
            Self::Horde => vec2(-20.0, -6.0) + spiral(index, 0.0, 0.6),
            Self::Siege => spiral(index, 12.0, 1.1),
            Self::Dungeon => {
                // The western rooms fill first.
                let open = tiles().filter(|&(column, row)| !is_solid(column, row));
                open.map(tile_corner).nth(2 * index).unwrap_or_default() + 0.5
            }
            Self::Herd => spiral(index, 0.0, 1.2),
            Self::Flock => spiral(index, 0.0, 0.9),
            Self::Formation => vec2(-23.0, -10.0) + spiral(index, 0.0, 0.8),
        }
    }
}

/// The column and row of each tile of the dungeon.
pub fn tiles() -> impl Iterator<Item = (usize, usize)> {
    (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row)))
}

/// The least corner of a tile, which is one metre square.
pub fn tile_corner((column, row): (usize, usize)) -> Vec2 {
    vec2(column as f32, row as f32) - ARENA
}

/// Every room has a door to the west and most have one to the north, at places that vary.
fn is_solid(column: usize, row: usize) -> bool {
    if column == 0 || row == 0 || column == COLUMNS - 1 || row == ROWS - 1 {
        return true;
    }
    let lot = 7 * (column / ROOM) + 11 * (row / ROOM);
    let door = 1 + lot % (ROOM - DOOR_WIDTH);
    let in_door = |along| (door..door + DOOR_WIDTH).contains(&along);
    match (column % ROOM, row % ROOM) {
        (0, along) => !in_door(along),
        (along, 0) => !in_door(along) || lot.is_multiple_of(3),
        _ => false,
    }
}

/// A sunflower's spiral, which evenly fills a disc with a hole of radius `hole`.
fn spiral(index: usize, hole: f32, spacing: f32) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let index = index as f32;
    Vec2::from_angle(GOLDEN_ANGLE * index) * hole.hypot(spacing * index.sqrt())
}
