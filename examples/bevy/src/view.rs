//! The camera, the light and the meshes. Nothing here knows about drove.

use crate::{RADIUS, Role, STONES};
use bevy::{core_pipeline::tonemapping::Tonemapping, prelude::*};

const GRASS: Color = Color::srgb(0.25, 0.40, 0.24);
const STONE: Color = Color::srgb(0.55, 0.57, 0.60);
const PLAYER: Color = Color::srgb(0.35, 0.75, 1.0);
const ZOMBIE: Color = Color::srgb(0.90, 0.36, 0.22);
const DEER: Color = Color::srgb(0.90, 0.76, 0.52);
const MEADOW_SIZE: f32 = 400.0;
const STONE_HEIGHT: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, set_stage).add_systems(PostStartup, dress);
}

fn set_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    commands.spawn((
        Camera3d::default(),
        // The default needs look-up tables, which are left out to shorten the build.
        Tonemapping::None,
        Transform::from_xyz(0.0, 24.0, 32.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 3500.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-3.0, 6.0, 4.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::default().mesh().size(MEADOW_SIZE, MEADOW_SIZE))),
        MeshMaterial3d(materials.add(matt(GRASS))),
    ));
    for (centre, radius) in STONES {
        commands.spawn((
            Mesh3d(meshes.add(Cylinder::new(radius, STONE_HEIGHT))),
            MeshMaterial3d(materials.add(matt(STONE))),
            Transform::from_translation(centre.with_y(STONE_HEIGHT / 2.0)),
        ));
    }
}

fn dress(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    cast: Query<(Entity, &Role)>,
) -> Result {
    // Bevy's forward is -Z.
    let biped = meshes.add(figure(&[
        (Vec3::new(0.6, 1.3, 0.35), Vec3::new(0.0, 0.65, 0.0)),
        (Vec3::splat(0.35), Vec3::new(0.0, 1.52, -0.05)),
        (Vec3::new(0.14, 0.14, 0.6), Vec3::new(-0.3, 1.15, -RADIUS)),
        (Vec3::new(0.14, 0.14, 0.6), Vec3::new(0.3, 1.15, -RADIUS)),
    ])?);
    let quadruped = meshes.add(figure(&[
        (Vec3::new(0.4, 0.4, 0.9), Vec3::new(0.0, 0.7, 0.0)),
        (Vec3::new(0.3, 0.5, 0.12), Vec3::new(0.0, 0.25, 0.35)),
        (Vec3::new(0.2, 1.2, 0.14), Vec3::new(0.0, 0.6, -RADIUS)),
        (Vec3::new(0.22, 0.22, 0.4), Vec3::new(0.0, 1.25, -0.52)),
    ])?);
    let [player, zombie, deer] = [PLAYER, ZOMBIE, DEER].map(|colour| materials.add(matt(colour)));
    for (entity, role) in &cast {
        let (mesh, material) = match role {
            Role::Player => (&biped, &player),
            Role::Zombie => (&biped, &zombie),
            Role::Deer => (&quadruped, &deer),
        };
        let look = (Mesh3d(mesh.clone()), MeshMaterial3d(material.clone()));
        commands.entity(entity).insert(look);
    }
    Ok(())
}

/// One mesh made of boxes, each given by its size and centre.
fn figure(boxes: &[(Vec3, Vec3)]) -> Result<Mesh> {
    let part = |(size, centre)| Mesh::from(Cuboid::from_size(size)).translated_by(centre);
    let mut mesh = part(boxes[0]);
    for &other in &boxes[1..] {
        mesh.merge(&part(other))?;
    }
    Ok(mesh)
}

fn matt(colour: Color) -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, ..colour.into() }
}
