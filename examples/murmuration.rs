//! Starlings wheel over their roost, and a hawk dives through them.
//!
//!     cargo run --release --example murmuration [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Steering, SteeringParams};
use film::{Film, Ink};
use glam::{Vec3, vec3};
use std::error::Error;

const STARLINGS: usize = 700;
const HAWK: usize = STARLINGS;
const PREDATOR: u32 = 1 << 1;
const ROOST: Vec3 = Vec3::ZERO;
/// Half the size of the sky.
const SKY: Vec3 = vec3(35.0, 20.0, 14.0);
const DT: f32 = 1.0 / 30.0;
const STEPS_BEFORE_FILMING: usize = 300;
const STEPS_FILMED: usize = 345;
const STEPS_A_FRAME: usize = 3;
/// The hawk picks another starling after this many steps.
const PATIENCE: usize = 120;

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("murmuration");
    let mut film = Film::create(path, 560, 320, 16)?;

    let mut starling = SteeringParams::new(0.25, 9.0);
    starling.flight.enabled = true;
    // Starlings follow their nearest seven, however far away those are.
    starling.flock.nearest = Some(7);
    starling.flock.alignment_radius = SKY.x;
    starling.flock.cohesion_radius = SKY.x;
    starling.flock.response_time = 0.15;
    starling.flock.goal_weight = 0.15;
    starling.fear.layers = PREDATOR;
    let mut steering = Steering::new(starling)?;
    steering.set_soft_bounds(-SKY, SKY)?;

    let mut hawk = SteeringParams::classic(0.5, 10.0);
    hawk.flight.enabled = true;
    hawk.motion.max_turn_rate = Some(1.5);
    let hawk = steering.add_kind(hawk)?;

    let mut random = fastrand::Rng::with_seed(1);
    let mut scatter = || 16.0 * (vec3(random.f32(), random.f32(), random.f32()) - 0.5);
    let mut birds: Vec<Vec3> = (0..STARLINGS).map(|_| scatter()).collect();
    birds.push(SKY);
    let mut agreement = 0.0;

    for frame in 0..STEPS_BEFORE_FILMING + STEPS_FILMED {
        // This is all that a game needs.
        let prey = (frame / PATIENCE) as u64;
        let agents = birds.iter().enumerate().map(|(id, &position)| {
            let agent = Agent::new(id as u64, position);
            match id {
                HAWK => agent.with_kind(hawk).with_layers(PREDATOR).chase(prey),
                _ => agent.flock_to(ROOST),
            }
        });
        let moves = steering.step(agents, DT)?;
        for (position, step) in birds.iter_mut().zip(moves) {
            *position += step.velocity * DT;
        }

        if frame >= STEPS_BEFORE_FILMING {
            let facings = moves[..STARLINGS].iter().map(|step| step.facing);
            agreement += facings.sum::<Vec3>().length() / (STARLINGS * STEPS_FILMED) as f32;
            if frame % STEPS_A_FRAME == 0 {
                draw(&mut film, &birds, moves);
                film.end_frame()?;
            }
        }
    }
    film.finish()?;
    println!("{STARLINGS} starlings and a hawk: mean polarisation {agreement:.2}");
    println!("the film is {path}");
    Ok(())
}

/// Seen from the side, with the far birds dimmer.
fn draw(film: &mut Film, birds: &[Vec3], moves: &[drove::Move<Vec3>]) {
    film.look_at(ROOST.truncate(), 2.0 * SKY.x);
    for (id, (at, step)) in birds.iter().zip(moves).enumerate() {
        let (size, paint) = match id {
            HAWK => (1.4, Ink::Red.shade(1.0)),
            _ => (0.45, Ink::White.shade(if at.z < 0.0 { 0.6 } else { 1.0 })),
        };
        film.dart(at.truncate(), size, step.facing.truncate(), paint);
    }
}
