//! Balls with no friction or spin, each driven straight at the player, under rapier's default solver.

use crate::{DT, Horde, RADIUS, SPEED};
use glam::Vec2;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

pub struct Balls {
    world: PhysicsWorld,
    player: RigidBodyHandle,
    chasers: Vec<RigidBodyHandle>,
}

fn vector(point: Vec2) -> Vector {
    point.to_array().into()
}

impl Balls {
    pub fn new(starts: &[Vec2], player: Vec2) -> Self {
        let mut world = PhysicsWorld::new();
        (world.gravity, world.integration_parameters.dt) = (Vector::ZERO, DT);
        let mut add = |body: RigidBodyBuilder, at: Vec2| {
            let body = body.translation(vector(at)).lock_rotations();
            world.insert(body, ColliderBuilder::ball(RADIUS).friction(0.0)).0
        };
        let player = add(RigidBodyBuilder::kinematic_position_based(), player);
        let chasers = starts.iter().map(|&at| add(RigidBodyBuilder::dynamic(), at)).collect();
        Self { world, player, chasers }
    }
}

impl Horde for Balls {
    fn step(&mut self, player: Vec2) {
        self.world.bodies[self.player].set_next_kinematic_translation(vector(player));
        for &chaser in &self.chasers {
            let body = &mut self.world.bodies[chaser];
            body.set_linvel(
                (vector(player) - body.translation()).normalize_or_zero() * SPEED,
                true,
            );
        }
        self.world.step();
    }

    fn positions(&self) -> Vec<Vec2> {
        let position =
            |&chaser: &RigidBodyHandle| self.world.bodies[chaser].translation().to_array().into();
        self.chasers.iter().map(position).collect()
    }
}
