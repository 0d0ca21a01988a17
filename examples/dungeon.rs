//! A horde hunts a player through a tile dungeon. Half of it is locked in until a door opens.
//!
//!     cargo run --release --example dungeon [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Status, Steering, SteeringParams, Tiles};
use film::{Film, Ink};
use glam::{Vec2, vec2};
use std::error::Error;

const PLAYER: u64 = u64::MAX;
const RADIUS: f32 = 0.4;
const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 21 * 60;
const DOOR_OPENS: usize = 7 * 60;

/// The dungeon is four rooms by two, each this many tiles from wall to wall.
const ROOM: usize = 12;
const COLUMNS: usize = 4 * ROOM + 1;
const ROWS: usize = 2 * ROOM + 1;
/// The ends of the one door of the cell, which is the room at the bottom left.
const DOOR: [Vec2; 2] = [vec2(12.5, 5.0), vec2(12.5, 8.0)];

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("dungeon");
    let mut film = Film::create(path, 588, 300, 10)?;
    film.look_at(vec2(COLUMNS as f32, ROWS as f32) / 2.0, COLUMNS as f32);

    let mut steering = Steering::new(SteeringParams::new(RADIUS, 4.0))?;
    let level = steering.level_mut();
    level.add_tiles(Tiles::new(COLUMNS, ROWS, 1.0), is_solid)?;
    let door = level.add_segment(DOOR[0], DOOR[1])?;

    let mut horde: Vec<Vec2> = (0..48).map(spawn).collect();
    let mut player = vec2(18.5, 18.5);
    let (mut attacks, mut locked_in) = (0, 0);

    for frame in 0..FRAMES {
        if frame == DOOR_OPENS {
            let moves = steering.moves().iter();
            locked_in = moves.filter(|step| step.status == Status::Unreachable).count();
            steering.level_mut().remove(door);
        }
        // The game may ask the level its own questions. Here one stands in for the joystick.
        let hideout = if frame < 8 * 60 { vec2(43.0, 17.0) } else { vec2(42.5, 6.5) };
        if let Some(waypoint) = steering.level().next_waypoint(player, hideout, RADIUS) {
            player = player.move_towards(waypoint, 3.5 * DT);
        }

        let agents = (0..).zip(&horde).map(|(id, &at)| Agent::new(id, at).chase(PLAYER));
        let moves = steering.step(agents.chain([Agent::new(PLAYER, player).scripted()]), DT)?;
        for (at, step) in horde.iter_mut().zip(moves) {
            *at += step.velocity * DT;
            attacks += u32::from(step.attack);
        }

        if frame % 8 == 0 {
            draw_tiles(&mut film);
            if frame < DOOR_OPENS {
                let side = 0.2 * Vec2::X;
                film.polygon(
                    &[DOOR[0] - side, DOOR[0] + side, DOOR[1] + side, DOOR[1] - side],
                    Ink::Yellow,
                );
            }
            for (&at, step) in horde.iter().zip(steering.moves()) {
                let shut_out = step.status == Status::Unreachable;
                film.disc(at, RADIUS, if shut_out { Ink::Blue } else { Ink::Orange });
            }
            film.disc(player, RADIUS, Ink::White).end_frame()?;
        }
    }
    film.finish()?;

    let near = horde.iter().filter(|at| at.distance(player) < 6.0).count();
    println!("{locked_in} of {} chasers had no route until the door opened", horde.len());
    println!("{near} ended within 6 m of the player, after {attacks} attacks; the film is {path}");
    Ok(())
}

/// Rooms with a pillar each, joined by gaps whose places are drawn by lot.
fn is_solid(column: usize, row: usize) -> bool {
    if column == 0 || row == 0 || column == COLUMNS - 1 || row == ROWS - 1 {
        return true;
    }
    let (room, x, y) = ((column / ROOM, row / ROOM), column % ROOM, row % ROOM);
    let mut lots = fastrand::Rng::with_seed((8 * room.0 + room.1) as u64);
    let [west, south, across, up] =
        [1..9, 1..9, 3..9, 2..4].map(|range| usize::from(lots.u8(range)));
    let within = |tile: usize, first: usize, width: usize| (first..first + width).contains(&tile);
    match (x, y) {
        (0, _) => !within(y, if room == (1, 0) { DOOR[0].y as usize } else { west }, 3),
        (_, 0) => room == (0, 1) || !within(x, south, 3),
        _ => room.0 > 0 && within(x, across, 2) && within(y, up, 2),
    }
}

/// Half start in the cell, and half in the room above it.
fn spawn(index: usize) -> Vec2 {
    let (room, column, row) = (index / 24, index % 4, index % 24 / 4);
    vec2(2.0 + 1.4 * column as f32, 3.0 + 1.4 * row as f32 + (room * ROOM) as f32)
}

fn draw_tiles(film: &mut Film) {
    for row in 0..ROWS {
        for column in (0..COLUMNS).filter(|&column| is_solid(column, row)) {
            let low = vec2(column as f32, row as f32);
            film.polygon(&[low, low + Vec2::X, low + 1.0, low + Vec2::Y], Ink::Grey);
        }
    }
}
