//! drove as a Bevy plugin. Copy this file into a game: it needs only `bevy` and `drove`.
//!
//! Give each agent a [`Body`] and an [`Order`]. The crowd steps on the fixed timestep, so it plays
//! the same at any frame rate, and each `Transform` is interpolated between the last two steps.

use bevy::prelude::*;
use drove::{Agent, Move, Steering};

/// Steps the [`Crowd`] for as long as the game has one.
pub fn plugin(app: &mut App) {
    let after_steps = interpolate.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.add_message::<Attack>()
        .add_systems(FixedFirst, remember_poses)
        .add_systems(FixedUpdate, steer.in_set(Steer).run_if(resource_exists::<Crowd>))
        .add_systems(RunFixedMainLoop, after_steps);
}

/// The step, in `FixedUpdate`. Give orders and move scripted bodies before it, and read
/// [`Attack`]s after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Steer;

/// The kinds, the level and the queries. An agent's id is `Entity::to_bits`.
#[derive(Resource, Deref, DerefMut)]
pub struct Crowd(pub Steering<Vec3>);

/// Where an agent is in the simulation. The plugin writes the translation and rotation of its
/// `Transform`, so move this instead. To teleport it, insert a new one.
#[derive(Component)]
#[require(Transform, Order)]
pub struct Body {
    pub position: Vec3,
    pub rotation: Quat,
    /// Its status, its velocity and the rest, from the last step.
    pub last_move: Option<Move<Vec3>>,
    previous: (Vec3, Quat),
}

impl Body {
    pub fn at(position: Vec3) -> Self {
        let rotation = Quat::IDENTITY;
        Self { position, rotation, last_move: None, previous: (position, rotation) }
    }
}

/// An agent's goal and settings, as in `Order::new(move |agent| agent.move_to(point))`.
#[derive(Component)]
pub struct Order(Box<dyn Fn(Agent<Vec3>) -> Agent<Vec3> + Send + Sync>);

impl Order {
    pub fn new(order: impl Fn(Agent<Vec3>) -> Agent<Vec3> + Send + Sync + 'static) -> Self {
        Self(Box::new(order))
    }
}

impl Default for Order {
    fn default() -> Self {
        Self::new(|idle| idle)
    }
}

/// A blow lands. Without a `target`, it lands on the piece in the attacker's [`Body::last_move`].
#[derive(Message)]
pub struct Attack {
    pub attacker: Entity,
    pub target: Option<Entity>,
}

fn remember_poses(mut bodies: Query<&mut Body>) {
    for mut body in &mut bodies {
        body.previous = (body.position, body.rotation);
    }
}

fn steer(
    time: Res<Time>,
    mut crowd: ResMut<Crowd>,
    mut bodies: Query<(Entity, &Order, &mut Body)>,
    mut attacks: MessageWriter<Attack>,
) -> Result {
    let dt = time.delta_secs();
    let agents = bodies
        .iter()
        .map(|(entity, order, body)| order.0(Agent::new(entity.to_bits(), body.position)));
    for step in crowd.step(agents, dt)? {
        let (entity, _, mut body) = bodies.get_mut(Entity::from_bits(step.id))?;
        body.position += step.velocity * dt;
        body.rotation = Transform::IDENTITY.looking_to(step.facing, Vec3::Y).rotation;
        body.last_move = Some(*step);
        if step.attack {
            attacks.write(Attack { attacker: entity, target: step.target.map(Entity::from_bits) });
        }
    }
    Ok(())
}

fn interpolate(time: Res<Time<Fixed>>, mut bodies: Query<(&Body, &mut Transform)>) {
    let share = time.overstep_fraction();
    for (body, mut transform) in &mut bodies {
        let (position, rotation) = body.previous;
        transform.translation = position.lerp(body.position, share);
        transform.rotation = rotation.slerp(body.rotation, share);
    }
}
