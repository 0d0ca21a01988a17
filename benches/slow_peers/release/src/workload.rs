//! Where the agents of each game start, and where its player goes.

use crate::maps::Map;
use fastrand::Rng;
use glam::Vec2;

pub const DT: f32 = 1.0 / 60.0;
pub const SPEED: f32 = 4.0;
/// Between the centres of agents that are spread out, and of those that are packed.
const SPREAD: f32 = 1.5;
const PACKED: f32 = 0.9;
pub const SCAN_RADIUS: f32 = 3.8;
const PLAYER_SPEED: f32 = 2.0;
/// The radius of the circle that the player runs in the open.
const CIRCUIT: f32 = 4.0;
const MAP_SIDE: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    /// Spread out, each at top speed in its own direction, turning back at the edge of a square.
    Walk,
    /// Packed round a player that they all chase.
    Siege,
    /// Scattered through a tile map, after a player.
    Level,
    /// Spread out, and all sent to one point.
    Converge,
    /// Spread out, and idle.
    Rest,
    /// Packed, and idle.
    Huddle,
    Classic,
    Flock,
    /// No step, but a rebuild of the index and a scan with about 20 neighbours each.
    Scan,
}

pub struct Workload {
    pub scene: Scene,
    pub starts: Vec<Vec2>,
    pub headings: Vec<Vec2>,
    pub half_side: f32,
    pub map: Option<Map>,
    /// The ends of the player's run through the map.
    run: [Vec2; 2],
}

impl Workload {
    pub fn new(scene: Scene, count: usize) -> Self {
        let random = &mut Rng::with_seed(4);
        let map = (scene == Scene::Level).then(|| Map::generate(MAP_SIDE, random));
        let spacing = if matches!(scene, Scene::Siege | Scene::Huddle) { PACKED } else { SPREAD };
        let columns = (count as f32).sqrt().ceil() as usize;
        let mut on_lattice = |i| {
            let place = Vec2::new((i % columns) as f32, (i / columns) as f32);
            let jitter = (Vec2::new(random.f32(), random.f32()) - 0.5) * 0.1;
            (place + jitter - (columns - 1) as f32 / 2.0) * spacing
        };
        let mut starts = match &map {
            Some(map) => map.open_spots(count, random),
            None => (0..count).map(&mut on_lattice).collect(),
        };
        random.shuffle(&mut starts);
        let heading = |_| Vec2::from_angle(random.f32() * std::f32::consts::TAU);
        let (headings, half_side) = ((0..count).map(heading).collect(), columns as f32 * 0.75);
        // Along the wall of a room in the middle, which no pillar comes near.
        let run = [Vec2::new(258.0, 258.0), Vec2::new(286.0, 258.0)];
        Self { scene, starts, headings, half_side, map, run }
    }

    pub fn player(&self, frame: usize) -> Vec2 {
        let gone = frame as f32 * DT * PLAYER_SPEED;
        match self.scene {
            Scene::Level => self.run[0].move_towards(self.run[1], gone),
            Scene::Siege | Scene::Classic => Vec2::from_angle(gone / CIRCUIT) * CIRCUIT,
            _ => Vec2::ZERO,
        }
    }
}
