//! A wedge of 15 squeezes through a door, closes up after a loss, and changes its shape.
//!
//!     cargo run --release --example formation [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, FormationShape, Status, Steering, SteeringParams};
use film::{Film, Ink};
use glam::{Vec2, vec2};
use std::error::Error;

const RADIUS: f32 = 0.4;
const SPACING: f32 = 1.4;
const CAPTAIN: u64 = 0;
const DT: f32 = 1.0 / 30.0;
const SECONDS: usize = 46;
/// The frame in which a soldier falls.
const AMBUSH: usize = 20 * 30;

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("formation");
    let mut film = Film::create(path, 560, 280, 20)?;

    let mut steering = Steering::new(SteeringParams::new(RADIUS, 4.0))?;
    for side in [-1.0, 1.0] {
        let wall = [[18.0, 0.8], [19.0, 0.8], [19.0, 30.0], [18.0, 30.0]];
        steering.level_mut().add_polygon(wall.map(|[x, y]| [x, y * side]))?;
    }
    let road = steering.add_path([vec2(66.0, 0.0), vec2(74.0, 5.0), vec2(84.0, 5.0)])?;
    // Each shape, and the second from which it is held.
    let drill = [
        (0, "wedge", steering.add_formation(FormationShape::wedge(SPACING))?),
        (25, "line", steering.add_formation(FormationShape::line(SPACING))?),
        (31, "column", steering.add_formation(FormationShape::column(SPACING))?),
        (39, "ring", steering.add_formation(FormationShape::ring(SPACING))?),
    ];

    let rabble = |id: u64| Vec2::from_angle(2.4 * id as f32) * (id as f32).sqrt() - vec2(6.0, 0.0);
    let mut squad = vec![(CAPTAIN, Vec2::ZERO)];
    squad.extend((1..15).map(|id| (id, rabble(id))));

    for frame in 0..SECONDS * 30 {
        if frame == AMBUSH {
            squad.remove(3);
        }
        let (_, name, shape) = drill[drill.partition_point(|&(from, ..)| from * 30 <= frame) - 1];
        let agents = squad.iter().map(|&(id, at)| match id {
            // At top speed the captain would leave the others none to catch up with.
            CAPTAIN => Agent::new(id, at).with_max_speed(2.0).follow_path(road),
            _ => Agent::new(id, at).in_formation(CAPTAIN, shape),
        });
        let moves = steering.step(agents, DT)?;
        for ((_, at), step) in squad.iter_mut().zip(moves) {
            *at += step.velocity * DT;
        }

        if frame % 5 == 0 {
            film.look_at(squad[0].1 - vec2(4.0, 0.0), 44.0).grid(5.0);
            film.level(steering.level()).label(name);
            for (&(id, at), step) in squad.iter().zip(steering.moves()) {
                let ink = if id == CAPTAIN { Ink::Yellow } else { Ink::Blue };
                film.body(at, RADIUS, step.facing, ink);
            }
            film.end_frame()?;
        }
    }
    film.finish()?;

    let placed = steering.moves().iter().filter(|step| step.status == Status::Arrived).count();
    println!("after {SECONDS} s, {placed} of {} stand in their places", squad.len());
    println!("the film is {path}");
    Ok(())
}
