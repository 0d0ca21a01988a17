//! A horde hunts a player across a meadow, and a herd of deer keeps out of the horde's way.
//!
//!     cargo run --manifest-path examples/bevy/Cargo.toml
//!     cargo run --manifest-path examples/bevy/Cargo.toml --no-default-features -- --headless
//!
//! `steering.rs` is the plugin to copy, and this file is a game that uses it. Bevy needs Rust 1.95.

mod headless;
mod steering;
#[cfg(feature = "window")]
mod view;

use bevy::prelude::*;
use drove::{Steering, SteeringParams};
use steering::{Attack, Body, Crowd, Order, Steer};

const STEPS_A_SECOND: f64 = 30.0;
const RADIUS: f32 = 0.4;
const ZOMBIES: usize = 150;
const DEER: usize = 30;
/// The layer that deer are afraid of.
const PREDATOR: u32 = 1 << 1;
const PASTURE: Vec3 = Vec3::new(15.0, 0.0, -8.0);
const GRAVEYARD: Vec3 = Vec3::new(-26.0, 0.0, -6.0);
/// The centre and radius of each standing stone.
const STONES: [(Vec3, f32); 3] = [
    (Vec3::new(-14.0, 0.0, -3.0), 1.8),
    (Vec3::new(-4.0, 0.0, 3.0), 1.4),
    (Vec3::new(5.0, 0.0, -9.0), 1.2),
];
/// The player walks round the middle stone at this distance, which is clear of the others.
const LAP_RADIUS: f32 = 7.0;
/// Slower than a zombie, so that the horde catches up and closes round.
const PLAYER_SPEED: f32 = 1.2;

#[derive(Component, Clone, Copy)]
enum Role {
    Player,
    Zombie,
    Deer,
}

/// Who struck each blow that an entity has taken.
#[derive(Component, Default)]
struct Wounds(Vec<Entity>);

fn main() -> AppExit {
    let mut app = App::new();
    app.add_plugins(steering::plugin)
        .insert_resource(Time::<Fixed>::from_hz(STEPS_A_SECOND))
        .add_systems(Startup, populate)
        .add_systems(FixedUpdate, (walk_laps.before(Steer), take_wounds.after(Steer)));
    #[cfg(feature = "window")]
    if !std::env::args().any(|argument| argument == "--headless") {
        return app.add_plugins((DefaultPlugins, view::plugin)).run();
    }
    headless::run(app)
}

fn populate(mut commands: Commands) -> Result {
    let mut steering = Steering::new(SteeringParams::new(RADIUS, 3.0))?;
    let mut deer = SteeringParams::new(RADIUS, 6.0);
    deer.fear.layers = PREDATOR;
    deer.herd.pace = 0.25;
    deer.herd.home_radius = 12.0;
    let kind = steering.add_kind(deer)?;
    for (centre, radius) in STONES {
        let centre = steering.to_ground(centre);
        steering.level_mut().add_circle(centre, radius)?;
    }
    commands.insert_resource(Crowd(steering));

    let player = (Role::Player, Body::at(lap(0.0)), Order::new(|agent| agent.scripted()));
    let prey = commands.spawn((player, Wounds::default())).id();
    for index in 0..ZOMBIES {
        let hunt = Order::new(move |agent| agent.with_layers(PREDATOR).chase(prey.to_bits()));
        commands.spawn((Role::Zombie, Body::at(scatter(GRAVEYARD, 0.7, index)), hunt));
    }
    for index in 0..DEER {
        let graze = Order::new(move |agent| agent.with_kind(kind).herd_around(PASTURE));
        commands.spawn((Role::Deer, Body::at(scatter(PASTURE, 1.2, index)), graze));
    }
    Ok(())
}

/// Stands in for a joystick.
fn walk_laps(time: Res<Time>, mut player: Single<&mut Body, With<Wounds>>) {
    player.position = lap(time.elapsed_secs());
}

fn take_wounds(mut attacks: MessageReader<Attack>, mut wounded: Query<&mut Wounds>) {
    for attack in attacks.read() {
        if let Some(mut wounds) = attack.target.and_then(|target| wounded.get_mut(target).ok()) {
            wounds.0.push(attack.attacker);
        }
    }
}

/// Where the player is after so many seconds.
fn lap(seconds: f32) -> Vec3 {
    STONES[1].0 + Quat::from_rotation_y(seconds * PLAYER_SPEED / LAP_RADIUS) * Vec3::Z * LAP_RADIUS
}

/// A sunflower's spiral, which fills a disc evenly.
fn scatter(centre: Vec3, spacing: f32, index: usize) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let outward = Quat::from_rotation_y(GOLDEN_ANGLE * index as f32) * Vec3::X;
    centre + outward * spacing * (index as f32).sqrt()
}
