//! Tile maps for the benchmarks of levels and routes.

// Each benchmark uses only some of this.
#![allow(dead_code)]

use drove::{Level, PieceId, SteeringParams, Tiles};
use glam::Vec2;

/// Tiles from one room's wall to the next.
const ROOM: usize = 32;
pub const ROAD: u8 = 1;
const MUD: u8 = 2;

/// Rooms with a door in every wall, pillars and a patch of mud, and a road through every other one.
pub struct Map {
    pub side: usize,
    pub solid: Vec<bool>,
    terrain: Vec<u8>,
}

impl Map {
    pub fn generate(side: usize, random: &mut fastrand::Rng) -> Self {
        let (mut solid, mut terrain) = (vec![false; side * side], vec![0; side * side]);
        let mut pick = |from: usize, to: usize| random.u32(from as u32..to as u32) as usize;
        for (x, y) in
            (0..side).step_by(ROOM).flat_map(|y| (0..side).step_by(ROOM).map(move |x| (x, y)))
        {
            fill(&mut solid, side, [x, y], [ROOM, 1], true);
            fill(&mut solid, side, [x, y], [1, ROOM], true);
            let (south, west) = (pick(2, ROOM - 6), pick(2, ROOM - 6));
            fill(&mut solid, side, [x + south, y], [pick(3, 6), 1], false);
            fill(&mut solid, side, [x, y + west], [1, pick(3, 6)], false);
            for _ in 0..6 {
                let corner = [x + pick(3, ROOM - 6), y + pick(3, ROOM - 6)];
                fill(&mut solid, side, corner, [pick(1, 5), pick(1, 5)], true);
            }
            fill(
                &mut terrain,
                side,
                [x + pick(1, 20), y + pick(1, 20)],
                [pick(4, 12), pick(4, 12)],
                MUD,
            );
            if ((x + y) / ROOM).is_multiple_of(2) {
                fill(&mut terrain, side, [x + south, y], [3, ROOM], ROAD);
                fill(&mut terrain, side, [x, y + west], [ROOM, 3], ROAD);
            }
        }
        Self { side, solid, terrain }
    }

    pub fn level(&self, with_terrain: bool) -> Level {
        let mut level = Level::new();
        self.add_to(&mut level, with_terrain);
        level
    }

    pub fn add_to(&self, level: &mut Level, with_terrain: bool) -> PieceId {
        let side = self.side;
        let grid =
            level.add_tiles(Tiles::new(side, side, 1.0), |x, y| self.solid[y * side + x]).unwrap();
        for (tile, &terrain) in self.terrain.iter().enumerate().filter(|_| with_terrain) {
            level.set_terrain(grid, tile % side, tile / side, terrain).unwrap();
        }
        grid
    }

    /// The low and high corners of few rectangles that cover the tiles that are `solid`, or else
    /// the open ones. Each is as wide as it can be, and then as tall.
    pub fn rectangles(&self, solid: bool) -> Vec<[[usize; 2]; 2]> {
        let (side, mut found) = (self.side, Vec::new());
        let mut left: Vec<bool> = self.solid.iter().map(|&tile| tile == solid).collect();
        for tile in 0..side * side {
            let (x, y) = (tile % side, tile / side);
            let width = (x..side).take_while(|&x| left[y * side + x]).count();
            if width > 0 {
                let is_whole = |&y: &usize| !left[y * side + x..][..width].contains(&false);
                let height = (y..side).take_while(is_whole).count();
                fill(&mut left, side, [x, y], [width, height], false);
                found.push([[x, y], [x + width, y + height]]);
            }
        }
        found
    }

    /// The middles of open tiles, no two the same.
    pub fn open_spots(&self, count: usize, random: &mut fastrand::Rng) -> Vec<Vec2> {
        let mut taken = self.solid.clone();
        let tiles = std::iter::repeat_with(|| random.u32(..self.solid.len() as u32) as usize);
        let open = tiles.filter(|&tile| !std::mem::replace(&mut taken[tile], true));
        let middle = |tile| Vec2::new((tile % self.side) as f32, (tile / self.side) as f32) + 0.5;
        open.take(count).map(middle).collect()
    }
}

/// Where a runner is on each of so many `steps`, as it goes to and fro by the shortest route.
pub fn flight(level: &Level, from: Vec2, to: Vec2, stride: f32, steps: usize) -> Vec<Vec2> {
    let corners = level.route(from, to, 0.45).unwrap().points;
    let leg = |ends: &[Vec2]| {
        let (from, to) = (ends[0], ends[1]);
        let steps = (from.distance(to) / stride).ceil();
        (1..=steps as u32).map(move |step| from.lerp(to, step as f32 / steps))
    };
    let there: Vec<Vec2> = corners.windows(2).flat_map(leg).collect();
    there.iter().chain(there.iter().rev()).copied().cycle().take(steps).collect()
}

/// A kind that is quickest on the roads and slowest in the mud.
pub fn traveller() -> SteeringParams {
    let mut params = SteeringParams::default();
    params.route.terrain_speed[0] = 0.7;
    params.route.terrain_speed[usize::from(MUD)] = 0.3;
    params
}

fn fill<T: Copy>(
    tiles: &mut [T],
    side: usize,
    [x, y]: [usize; 2],
    [width, height]: [usize; 2],
    value: T,
) {
    (y..y + height).for_each(|row| tiles[row * side + x..][..width].fill(value));
}
