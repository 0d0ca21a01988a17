//! A horde chases a player who runs, then stands and is surrounded.
//!
//!     cargo run --release --example horde [OUT.gif]
//!
//! The film shows enemies that head straight for the player beside ones that drove steers.

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Steering, SteeringParams};
use film::{Film, Ink};
use glam::Vec2;
use std::error::Error;

const PLAYER: u64 = 0;
const ENEMIES: u64 = 40;
const RADIUS: f32 = 0.4;
const SPEED: f32 = 4.0;
const DT: f32 = 1.0 / 60.0;
const SECONDS: usize = 14;

#[derive(Clone)]
struct Enemy {
    id: u64,
    position: Vec2,
    facing: Vec2,
    /// Seconds for which its last attack still shows.
    swing: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("horde");
    let mut film = Film::create(path, 680, 300, 15)?;

    let mut steering = Steering::new(SteeringParams::new(RADIUS, SPEED))?;
    let mut enemies: Vec<Enemy> = (1..=ENEMIES).map(spawn).collect();
    let mut straight = enemies.clone();
    let mut player = Vec2::ZERO;
    let mut attacks = 0;

    for frame in 0..SECONDS * 60 {
        player += joystick(frame as f32 * DT) * DT;

        // This is all that a game needs.
        let agents = enemies.iter();
        let agents = agents.map(|enemy| Agent::new(enemy.id, enemy.position).chase(PLAYER));
        let moves = steering.step(agents.chain([Agent::new(PLAYER, player).scripted()]), DT)?;
        for (enemy, step) in enemies.iter_mut().zip(moves) {
            enemy.position += step.velocity * DT;
            enemy.facing = step.facing;
            enemy.swing -= DT;
            if step.attack {
                enemy.swing = 0.15;
                attacks += 1;
            }
        }

        for enemy in &mut straight {
            enemy.facing = (player - enemy.position).normalize_or(enemy.facing);
            let gap = enemy.position.distance(player) - 1.3;
            enemy.position += enemy.facing * gap.clamp(0.0, SPEED * DT);
        }

        if frame % 4 == 0 {
            draw(film.panel(0, 2).label("straight chase"), player, &straight);
            draw(film.panel(1, 2).label("drove"), player, &enemies);
            film.end_frame()?;
        }
    }
    film.finish()?;

    println!("{ENEMIES} enemies after {SECONDS} s");
    println!("straight chase: {} overlap another", piled(&straight));
    println!("drove:          {} overlap another", piled(&enemies));
    println!("drove's enemies attacked {attacks} times; the film is {path}");
    Ok(())
}

fn spawn(id: u64) -> Enemy {
    let (column, row) = ((id - 1) / 8, (id - 1) % 8);
    Enemy {
        id,
        position: Vec2::new(-5.0 - 1.6 * column as f32, 1.6 * (row as f32 - 3.5)),
        facing: Vec2::X,
        swing: 0.0,
    }
}

/// The player's velocity: eight seconds round a bend, and then a stand.
fn joystick(time: f32) -> Vec2 {
    let speed = if time < 8.0 { SPEED } else { 0.0 };
    Vec2::from_angle(0.4 * time - 0.5) * speed
}

/// How many enemies stand visibly inside another.
fn piled(enemies: &[Enemy]) -> usize {
    let overlap = |a: &Enemy, b: &Enemy| a.position.distance(b.position) < 1.9 * RADIUS;
    let is_piled = |a: &&Enemy| enemies.iter().any(|b| a.id != b.id && overlap(a, b));
    enemies.iter().filter(is_piled).count()
}

fn draw(film: &mut Film, player: Vec2, enemies: &[Enemy]) {
    let middle = enemies.iter().map(|enemy| enemy.position).sum::<Vec2>() / enemies.len() as f32;
    film.look_at(player.lerp(middle, 0.7), 26.0).grid(4.0);
    for enemy in enemies {
        let ink = if enemy.swing > 0.0 { Ink::Red } else { Ink::Orange };
        film.body(enemy.position, RADIUS, enemy.facing, ink);
    }
    film.disc(player, RADIUS, Ink::White);
}
