//! A horde hunts a player across a meadow, and a herd of deer keeps out of the horde's way.
//!
//!     cargo run --manifest-path examples/bevy/Cargo.toml [-- --headless]
//!
//! All that drove needs is in this file, and `steer` is the one system that calls it.

mod headless;
mod view;

use bevy::prelude::*;
use drove::{Agent, Kind, Steering, SteeringParams};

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

#[derive(Resource, Deref, DerefMut)]
struct Crowd(Steering<Vec3>);

/// What an entity wants. This is the game's own type: drove has no components.
#[derive(Component, Clone, Copy)]
enum Role {
    Player,
    Zombie { prey: Entity },
    Deer { kind: Kind },
}

/// The blows that an entity has taken.
#[derive(Component, Default)]
struct Wounds(u32);

fn main() -> AppExit {
    let mut app = App::new();
    app.add_systems(Startup, populate).add_systems(Update, (walk_laps, steer).chain());
    if std::env::args().any(|argument| argument == "--headless") {
        headless::run(app)
    } else {
        app.add_plugins((DefaultPlugins, view::plugin)).run()
    }
}

fn steer(
    time: Res<Time>,
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(Entity, &Role, &mut Transform)>,
    mut wounds: Query<&mut Wounds>,
) -> Result {
    let dt = time.delta_secs();
    let agents = bodies.iter().map(|(entity, role, transform)| {
        let agent = Agent::new(entity.to_bits(), transform.translation);
        match *role {
            Role::Player => agent.scripted(),
            Role::Zombie { prey } => agent.with_layers(PREDATOR).chase(prey.to_bits()),
            Role::Deer { kind } => agent.with_kind(kind).herd_around(PASTURE),
        }
    });
    for step in crowd.step(agents, dt)? {
        let (_, role, mut transform) = bodies.get_mut(Entity::from_bits(step.id))?;
        transform.translation += step.velocity * dt;
        transform.look_to(step.facing, Vec3::Y);
        if step.attack
            && let Role::Zombie { prey } = *role
        {
            wounds.get_mut(prey)?.0 += 1;
        }
    }
    Ok(())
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

    let player = (Role::Player, Wounds::default(), Transform::default());
    let prey = commands.spawn(player).id();
    for index in 0..ZOMBIES {
        commands.spawn((Role::Zombie { prey }, scatter(GRAVEYARD, 0.7, index)));
    }
    for index in 0..DEER {
        commands.spawn((Role::Deer { kind }, scatter(PASTURE, 1.2, index)));
    }
    Ok(())
}

/// Stands in for a joystick.
fn walk_laps(time: Res<Time>, mut player: Single<&mut Transform, With<Wounds>>) {
    let turn = Quat::from_rotation_y(time.elapsed_secs() * PLAYER_SPEED / LAP_RADIUS);
    player.translation = STONES[1].0 + turn * Vec3::Z * LAP_RADIUS;
}

/// A sunflower's spiral, which fills a disc evenly.
fn scatter(centre: Vec3, spacing: f32, index: usize) -> Transform {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let outward = Quat::from_rotation_y(GOLDEN_ANGLE * index as f32) * Vec3::X;
    Transform::from_translation(centre + outward * spacing * (index as f32).sqrt())
}
