//! Two herds graze and travel in their home ranges, and a lost deer finds its way back.
//!
//!     cargo run --release --example herd [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Status, Steering, SteeringParams};
use film::{Film, Ink};
use glam::Vec2;
use std::error::Error;

const RADIUS: f32 = 0.4;
const HERD_SIZE: u64 = 16;
const HOMES: [Vec2; 2] = [Vec2::new(-13.0, 0.0), Vec2::new(11.0, 0.0)];
const DT: f32 = 1.0 / 30.0;
const SECONDS: usize = 40;

struct Deer {
    id: u64,
    herd: u32,
    position: Vec2,
    facing: Vec2,
    grazing: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("herd");
    let mut film = Film::create(path, 640, 320, 20)?;

    // Tighter herds than the default, to fit the picture.
    let mut params = SteeringParams::new(RADIUS, 2.0);
    params.herd.radius = 16.0;
    params.herd.patrol_radius = 7.0;
    params.herd.home_radius = 11.0;
    (params.herd.travel_time, params.herd.travel_interval) = (6.0, 22.0);
    let mut steering = Steering::new(params)?;

    let mut deer: Vec<Deer> = (0..2 * HERD_SIZE).map(spawn).collect();
    deer[0].position = Vec2::new(24.0, -10.0);

    for frame in 0..SECONDS * 30 {
        // This is all that a game needs.
        let agents = deer.iter();
        let agents = agents.map(|one| {
            let home = HOMES[one.herd as usize];
            Agent::new(one.id, one.position).with_group(one.herd).herd_around(home)
        });
        let moves = steering.step(agents, DT)?;
        for (one, step) in deer.iter_mut().zip(moves) {
            one.position += step.velocity * DT;
            one.facing = step.facing;
            one.grazing = step.status == Status::Waiting;
        }

        if frame % 5 == 0 {
            draw(film.label(format!("{} s", frame / 30)), &deer);
            film.end_frame()?;
        }
    }
    film.finish()?;

    for (number, herd) in deer.chunks(HERD_SIZE as usize).enumerate() {
        let centre = herd.iter().map(|one| one.position).sum::<Vec2>() / herd.len() as f32;
        let distances = herd.iter().map(|one| one.position.distance(centre));
        let farthest = distances.fold(0.0, f32::max);
        let grazing = herd.iter().filter(|one| one.grazing).count();
        println!(
            "herd {number} after {SECONDS} s: {HERD_SIZE} deer within {farthest:.1} m of \
             {centre:.1}, {grazing} grazing"
        );
    }
    println!("the film is {path}");
    Ok(())
}

fn spawn(id: u64) -> Deer {
    let (herd, place) = (id / HERD_SIZE, id % HERD_SIZE);
    let corner = Vec2::new(-15.0 + 22.0 * herd as f32, -2.0);
    Deer {
        id,
        herd: herd as u32,
        position: corner + 1.5 * Vec2::new((place % 4) as f32, (place / 4) as f32),
        facing: Vec2::X,
        grazing: false,
    }
}

fn draw(film: &mut Film, deer: &[Deer]) {
    film.look_at(Vec2::ZERO, 54.0).grid(5.0);
    for one in deer {
        let ink = [Ink::Green, Ink::Blue][one.herd as usize];
        let shade = if one.grazing { 0.6 } else { 1.0 };
        film.body(one.position, RADIUS, one.facing, ink.shade(shade));
    }
}
