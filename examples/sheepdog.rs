//! A dog gathers fourteen sheep and drives them 100 m into a pen, where they graze again.
//!
//!     cargo run --release --example sheepdog [OUT.gif]

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Status, Steering, SteeringParams};
use film::{Film, Ink};
use glam::{Vec2, vec2};
use std::error::Error;

const RADIUS: f32 = 0.4;
const SHEEP: usize = 14;
/// The dog's id, which is also its place in the list of positions.
const DOG: usize = SHEEP;
const PREDATOR: u32 = 1 << 1;
const PEN: Vec2 = vec2(100.0, 0.0);
/// The fence, from one gatepost round to the other, as offsets from the middle of the pen.
const FENCE: [[f32; 2]; 6] =
    [[-8.0, 3.0], [-8.0, 8.0], [10.0, 8.0], [10.0, -8.0], [-8.0, -8.0], [-8.0, -3.0]];
const DT: f32 = 1.0 / 30.0;
const SECONDS: usize = 50;

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("sheepdog");
    let mut film = Film::create(path, 560, 250, 20)?;

    let mut params = SteeringParams::new(RADIUS, 4.0);
    params.fear.layers = PREDATOR;
    params.herd.pace = 0.3;
    params.herd.travel_time = 0.0;
    let mut steering = Steering::new(params)?;
    let posts = FENCE.map(|post| PEN + Vec2::from(post));
    for rail in posts.windows(2) {
        steering.level_mut().add_segment(rail[0], rail[1])?;
    }
    for (rock, radius) in [([30.0, 0.5], 1.2), ([52.0, -5.0], 2.0), ([66.0, 4.0], 1.5)] {
        steering.level_mut().add_circle(rock, radius)?;
    }

    let pasture = (0..SHEEP).map(|i| Vec2::from_angle(2.4 * i as f32) * 2.0 * (i as f32).sqrt());
    let mut at: Vec<Vec2> = pasture.chain([vec2(-19.0, 6.0)]).collect();
    let (mut penned, mut widest, mut camera) = (None, 0.0f32, Vec2::ZERO);

    for frame in 0..SECONDS * 30 {
        let time = frame as f32 * DT;
        let middle = at[..SHEEP].iter().sum::<Vec2>() / SHEEP as f32;
        let spread = at[..SHEEP].iter().map(|one| one.distance(middle)).fold(0.0, f32::max);
        widest = widest.max(spread);
        if penned.is_none() && at[..SHEEP].iter().all(|one| one.x > posts[0].x + 1.0) {
            penned = Some(time);
            steering.level_mut().add_segment(posts[0], posts[5])?;
        }

        // The dog weaves behind the herd. All the rest is the sheep's own doing.
        let weave =
            Vec2::from_angle(0.5 * (1.2 * time).sin() * (PEN.distance(middle) / 40.0).min(1.0));
        let post = match penned {
            None if time < 4.0 => at[DOG],
            None => middle + weave.rotate((middle - PEN).normalize()) * (spread + 3.5).max(6.0),
            Some(_) => PEN + vec2(-19.0, -5.0),
        };
        let dog = Agent::new(DOG as u64, at[DOG]).with_layers(PREDATOR).with_max_speed(6.0);
        let sheep = (0..).zip(&at[..SHEEP]).map(|(id, &at)| Agent::new(id, at).herd());
        let moves = steering.step(sheep.chain([dog.move_to(post)]), DT)?;
        for (at, step) in at.iter_mut().zip(moves) {
            *at += step.velocity * DT;
        }

        camera = camera.lerp(vec2(middle.x.min(PEN.x) - 3.0, 0.0), 2.0 * DT);
        if frame % 5 == 0 {
            draw(film.look_at(camera, 42.0).label(format!("{time:.0} s")), &steering, &at);
            film.end_frame()?;
        }
    }
    film.finish()?;

    let time = penned.ok_or("the sheep never reached the pen")?;
    let grazing = steering.moves().iter().filter(|step| step.status == Status::Waiting).count();
    println!("{SHEEP} sheep penned after {time:.0} s, never over {widest:.1} m from their centre");
    println!("{grazing} are grazing at the end; the film is {path}");
    Ok(())
}

fn draw(film: &mut Film, steering: &Steering<Vec2>, at: &[Vec2]) {
    film.grid(5.0).level(steering.level());
    for (&at, step) in at.iter().zip(steering.moves()) {
        let paint = match step.status {
            _ if step.id == DOG as u64 => Ink::Orange.shade(1.0),
            Status::Waiting => Ink::White.shade(0.6),
            _ => Ink::White.shade(1.0),
        };
        film.body(at, RADIUS, step.facing, paint);
    }
}
