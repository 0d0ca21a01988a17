//! Two armies of swordsmen, archers and a giant meet in a front, and fight until one is gone.
//!
//!     cargo run --release --example battle [OUT.gif]
//!
//! Every soldier has the same order: chase the nearest enemy.

#[path = "support/film.rs"]
pub mod film;

use drove::{Agent, Kind, Steering, SteeringParams};
use film::{Film, Ink};
use glam::Vec2;
use std::collections::BTreeMap;
use std::error::Error;

const DT: f32 = 1.0 / 30.0;
const MOST_SECONDS: f32 = 60.0;
const FILES: u64 = 16;

#[derive(Clone, Copy)]
struct Class {
    kind: Kind,
    radius: f32,
    health: f32,
    damage: f32,
    priority: i16,
}

struct Soldier {
    team: u8,
    class: Class,
    health: f32,
    position: Vec2,
    facing: Vec2,
    /// Whom it last struck, and the seconds for which that still shows.
    blow: (Vec2, f32),
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = &film::path("battle");
    let mut film = Film::create(path, 560, 380, 15)?;

    let mut steering = Steering::new(SteeringParams::melee(0.4, 3.2))?;
    let swordsman =
        Class { kind: Kind::DEFAULT, radius: 0.4, health: 9.0, damage: 1.0, priority: 0 };
    let giant = Class { radius: 1.1, health: 90.0, damage: 5.0, priority: 1, ..swordsman };
    let bow = steering.add_kind(SteeringParams::ranged(0.35, 2.8, 7.0))?;
    let archer = Class { kind: bow, radius: 0.35, health: 4.0, damage: 0.6, priority: 0 };
    let mut soldiers = BTreeMap::new();
    muster(&mut soldiers, 0, &[swordsman, swordsman, swordsman, archer, archer], giant);
    muster(&mut soldiers, 1, &[swordsman, swordsman, swordsman, swordsman, archer], giant);

    let alive = |soldiers: &BTreeMap<u64, Soldier>, team| {
        soldiers.values().filter(|one| one.team == team).count()
    };
    let mut frame = 0;
    while (frame as f32) * DT < MOST_SECONDS && alive(&soldiers, 0) > 0 && alive(&soldiers, 1) > 0 {
        // This is all that a game needs. Each team is on a layer of its own, and chases the other's.
        let agents = soldiers.iter().map(|(&id, Soldier { team, class, position, .. })| {
            let agent = Agent::new(id, *position).with_kind(class.kind).with_radius(class.radius);
            agent
                .with_priority(class.priority)
                .with_team(*team)
                .with_layers(1 << team)
                .chase_nearest(2 >> team)
        });
        let moves = steering.step(agents, DT)?;
        for (soldier, step) in soldiers.values_mut().zip(moves) {
            soldier.position += step.velocity * DT;
            soldier.facing = step.facing;
            soldier.blow.1 -= DT;
        }
        for step in moves.iter().filter(|step| step.attack) {
            if let Some(target) = step.target {
                let (damage, at) = (soldiers[&step.id].class.damage, soldiers[&target].position);
                soldiers.entry(target).and_modify(|victim| victim.health -= damage);
                soldiers.entry(step.id).and_modify(|striker| striker.blow = (at, 0.15));
            }
        }
        soldiers.retain(|_, soldier| soldier.health > 0.0);

        if frame % 4 == 0 {
            draw(&mut film, &soldiers);
            film.end_frame()?;
        }
        frame += 1;
    }
    film.finish()?;

    let (seconds, blue, red) = (frame as f32 * DT, alive(&soldiers, 0), alive(&soldiers, 1));
    println!("after {seconds:.0} s, {blue} blue and {red} red are left; the film is {path}");
    Ok(())
}

/// Draws a team up in `ranks`, front first, with a giant behind them.
fn muster(soldiers: &mut BTreeMap<u64, Soldier>, team: u8, ranks: &[Class], giant: Class) {
    let back = if team == 0 { Vec2::NEG_X } else { Vec2::X };
    let mut enlist = |class: Class, depth: f32, across: f32| {
        let position = back * depth + Vec2::Y * (across + f32::from(team) - 0.5);
        let soldier = Soldier {
            team,
            class,
            health: class.health,
            position,
            facing: -back,
            blow: (position, 0.0),
        };
        soldiers.insert(soldiers.len() as u64, soldier);
    };
    for (rank, &class) in ranks.iter().enumerate() {
        for file in 0..FILES {
            enlist(class, 9.0 + 1.3 * rank as f32, 1.2 * (file as f32 - 0.5 * FILES as f32));
        }
    }
    enlist(giant, 18.0, 4.0 * back.x);
}

fn draw(film: &mut Film, soldiers: &BTreeMap<u64, Soldier>) {
    film.look_at(Vec2::ZERO, 42.0).grid(4.0);
    for soldier in soldiers.values() {
        let inks = if soldier.class.kind == Kind::DEFAULT {
            [Ink::Blue, Ink::Red]
        } else {
            [Ink::Green, Ink::Orange]
        };
        film.body(
            soldier.position,
            soldier.class.radius,
            soldier.facing,
            inks[usize::from(soldier.team)],
        );
    }
    for Soldier { position, blow: (at, _), .. } in soldiers.values().filter(|one| one.blow.1 > 0.0)
    {
        film.line(position.lerp(*at, 0.4), *at, Ink::Yellow);
    }
}
