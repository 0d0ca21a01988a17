//! Creeps take roads, a teleporter and the nearer of two exits, while towers go up in their way.
//!
//!     cargo run --release --example tower_defence [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Level, LevelError, PieceId, Status, Steering, SteeringParams, Tiles};
use film::{Film, Ink};
use glam::{Vec2, vec2};
use std::error::Error;

const RADIUS: f32 = 0.35;
const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 36 * 60;

const COLUMNS: usize = 48;
const ROWS: usize = 26;
const GRASS: u8 = 0;
const ROAD: u8 = 1;
const WATER: u8 = 2;

const GATE: Vec2 = vec2(1.5, 13.0);
const EXITS: [Vec2; 2] = [vec2(46.5, 21.0), vec2(46.5, 3.0)];
const TELEPORTER: [Vec2; 2] = [vec2(11.0, 3.0), vec2(29.0, 3.0)];
const LAKE: [Vec2; 6] = [
    vec2(16.0, -1.0),
    vec2(25.0, -1.0),
    vec2(26.5, 7.0),
    vec2(23.0, 11.0),
    vec2(17.5, 10.0),
    vec2(15.0, 5.0),
];

/// Each stretch of road as its least and greatest tile.
const ROADS: [[[usize; 2]; 2]; 8] = [
    [[0, 12], [11, 13]],
    [[10, 2], [11, 21]],
    [[10, 20], [25, 21]],
    [[24, 14], [25, 21]],
    [[24, 14], [37, 15]],
    [[36, 14], [37, 21]],
    [[36, 20], [47, 21]],
    [[28, 2], [47, 3]],
];

/// A line of towers, each two tiles square, that the player starts to build at a given second.
struct Wall {
    second: usize,
    first: [usize; 2],
    step: [isize; 2],
    towers: usize,
}

const WALLS: [Wall; 3] = [
    Wall { second: 9, first: [40, 0], step: [0, 2], towers: 8 },
    Wall { second: 19, first: [38, 10], step: [-2, 0], towers: 8 },
    Wall { second: 24, first: [40, 16], step: [0, 2], towers: 5 },
];

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("tower_defence");
    let mut film = Film::create(path, 576, 312, 10)?;
    film.look_at(vec2(COLUMNS as f32, ROWS as f32) / 2.0, COLUMNS as f32);

    let mut creep = SteeringParams::new(RADIUS, 6.0);
    creep.route.terrain_speed[usize::from(GRASS)] = 0.45;
    creep.route.terrain_speed[usize::from(WATER)] = 0.0;
    creep.route.minds_crowd = false;
    let mut steering = Steering::new(creep)?;
    let map = lay_out(steering.level_mut())?;
    let exits = steering.add_goals(EXITS)?;

    let (mut creeps, mut towers) = (Vec::<(u64, Vec2)>::new(), Vec::new());
    let (mut escaped, mut teleported, mut refused) = ([0; 2], 0, 0);
    for frame in 0..FRAMES {
        if frame % 20 == 0 {
            creeps.push((frame as u64, GATE + Vec2::Y * ((frame % 60) as f32 / 40.0 - 0.5)));
        }
        for corner in towers_due(frame) {
            // The classic rule: no tower may shut the creeps in.
            let build = |level: &mut Level| build_tower(level, map, corner);
            if steering.level().would_cut_route([GATE], EXITS, &creep, build)? {
                refused += 1;
            } else {
                build(steering.level_mut())?;
                towers.push(vec2(corner[0] as f32, corner[1] as f32));
            }
        }

        let agents = creeps.iter().map(|&(id, at)| Agent::new(id, at).move_to_any(exits));
        let moves = steering.step(agents, DT)?;
        for ((_, at), step) in creeps.iter_mut().zip(moves) {
            *at += step.velocity * DT;
            if step.status == Status::AtLink {
                (*at, teleported) = (TELEPORTER[1], teleported + 1);
            }
        }

        if frame % 8 == 0 {
            draw_map(&mut film, &towers);
            for (&(_, at), step) in creeps.iter().zip(steering.moves()) {
                film.disc(
                    at,
                    RADIUS,
                    if step.destination == EXITS[0] { Ink::Orange } else { Ink::Green },
                );
            }
            film.end_frame()?;
        }
        creeps.retain(|(_, at)| {
            let exit = EXITS.iter().position(|exit| exit.distance(*at) < 1.5);
            exit.inspect(|&exit| escaped[exit] += 1).is_none()
        });
    }
    film.finish()?;

    println!("{} creeps left by the north exit and {} by the south", escaped[0], escaped[1]);
    println!("{teleported} took the teleporter; towers refused: {refused}; the film is {path}");
    Ok(())
}

fn lay_out(level: &mut Level) -> Result<PieceId, LevelError> {
    let map = level.add_tiles(Tiles::new(COLUMNS, ROWS, 1.0), |_, _| false)?;
    for [low, high] in ROADS {
        for row in low[1]..=high[1] {
            (low[0]..=high[0]).try_for_each(|column| level.set_terrain(map, column, row, ROAD))?;
        }
    }
    level.add_area(LAKE, WATER)?;
    level.add_link(TELEPORTER[0], TELEPORTER[1], 1.0, ROAD)?;
    Ok(map)
}

/// The least tiles of the towers that the player places in this frame: three a second.
fn towers_due(frame: usize) -> impl Iterator<Item = [usize; 2]> {
    WALLS.iter().filter_map(move |wall| {
        let since = frame.checked_sub(60 * wall.second).filter(|since| since % 20 == 0)?;
        let along = |axis: usize| {
            wall.first[axis].saturating_add_signed(wall.step[axis] * (since / 20) as isize)
        };
        (since / 20 < wall.towers).then(|| [along(0), along(1)])
    })
}

fn build_tower(
    level: &mut Level,
    map: PieceId,
    [column, row]: [usize; 2],
) -> Result<(), LevelError> {
    (0..4).try_for_each(|tile| level.set_tile(map, column + tile % 2, row + tile / 2, true))
}

fn draw_map(film: &mut Film, towers: &[Vec2]) {
    let square = |low: Vec2, high: Vec2| [low, vec2(high.x, low.y), high, vec2(low.x, high.y)];
    for [low, high] in ROADS.map(|ends| ends.map(|[x, y]| vec2(x as f32, y as f32))) {
        film.polygon(&square(low, high + 1.0), Ink::Grey.shade(0.35));
    }
    film.polygon(&LAKE, Ink::Blue.shade(0.45));
    for &low in towers {
        film.polygon(&square(low + 0.1, low + 1.9), Ink::White.shade(0.8));
    }
    film.ring(TELEPORTER[0], 0.9, Ink::Violet).ring(TELEPORTER[1], 0.9, Ink::Violet);
    film.ring(EXITS[0], 1.0, Ink::Orange).ring(EXITS[1], 1.0, Ink::Green);
}
