//! The game that wrote the named format 1 fixtures. It stands for a shipped game, so its cast and
//! its tuning never change.

use drove::{Agent, FormationId, Kind, PathId, PieceId};
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub const DT: f32 = 1.0 / 30.0;
/// Seconds between a knight's attacks. The knights first struck in frame 0.
pub const COOLDOWN: f32 = 5.0;

pub const DUMMY: u64 = 0;
pub const KNIGHTS: Range<u64> = 1..3;
pub const PLAYER: u64 = 9;
/// They chase the player from behind a wall.
pub const HORDE: Range<u64> = 10..22;
/// One for each shape of formation.
pub const CAPTAINS: Range<u64> = 30..35;
/// Two to a captain, standing in their places.
pub const SOLDIERS: Range<u64> = 40..50;
pub const GUARD: u64 = 50;
pub const COURIER: u64 = 51;
pub const DEER: Range<u64> = 60..65;
/// They cross a field of pillars, each to a goal of its own.
pub const TRAVELLERS: Range<u64> = 70..74;
pub const FISH: Range<u64> = 80..83;
pub const TRAMP: u64 = 90;

/// The size of the world, when it wraps.
pub const WRAP: f32 = 240.0;
pub const ROAD: [[f32; 2]; 4] = [[-60.0, 40.0], [-58.0, 40.0], [-58.0, 55.0], [-70.0, 55.0]];

/// The game's half of a save.
#[derive(Clone, Serialize, Deserialize)]
pub struct Town {
    /// Frames played before the save.
    pub frames: u32,
    pub positions: Vec<(u64, Vec<f32>)>,
    pub knight: Kind,
    pub deer: Kind,
    pub fish: Kind,
    pub beat: PathId,
    pub road: PathId,
    pub formations: [FormationId; 5],
    /// `None` in a world that wraps.
    pub pieces: Option<Pieces>,
    pub deer_leader: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Pieces {
    pub bounds: PieceId,
    pub wall: PieceId,
    pub well: PieceId,
    pub door: PieceId,
    pub pillars: PieceId,
}

pub fn goal_of(traveller: u64) -> [f32; 2] {
    [90.0, -85.0 + 10.0 * (traveller - TRAVELLERS.start) as f32]
}

impl Town {
    /// Gives an agent its part. `place` turns a point of the ground plan into one of the world.
    pub fn part<V>(&self, agent: Agent<V>, place: impl Fn([f32; 2]) -> V) -> Agent<V> {
        match agent.id() {
            DUMMY | PLAYER => agent.scripted(),
            id if KNIGHTS.contains(&id) => agent.chase(DUMMY).with_kind(self.knight),
            id if HORDE.contains(&id) => agent.chase(PLAYER),
            id if CAPTAINS.contains(&id) => agent.scripted().with_facing(place([1.0, 0.0])),
            id if SOLDIERS.contains(&id) => {
                let squad = (id - SOLDIERS.start) / 2;
                agent.in_formation(CAPTAINS.start + squad, self.formations[squad as usize])
            }
            GUARD => agent.follow_path(self.beat),
            COURIER => agent.follow_path(self.road),
            id if DEER.contains(&id) => agent.herd().with_kind(self.deer),
            id if TRAVELLERS.contains(&id) => agent.move_to(place(goal_of(id))).with_max_speed(8.0),
            id if FISH.contains(&id) => agent.flock().with_kind(self.fish),
            TRAMP => agent.wander(),
            id => panic!("nobody in the town has the id {id}"),
        }
    }
}
