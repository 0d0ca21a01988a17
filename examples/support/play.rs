//! Plays a scene: an ordinary game loop on the public API.

use super::measure::Run;
use super::scene::{Goal, Scene};
use drove::{Agent, Error, Move, Steering, SteeringParams, Tiles};
use glam::Vec2;

/// The id of the scene's target. The others are numbered from 0.
pub const TARGET: u64 = u64::MAX;

pub struct Game {
    pub scene: Scene,
    pub steering: Steering<Vec2>,
    pub positions: Vec<Vec2>,
    pub frame: usize,
}

impl Game {
    /// A game with default tuning, in the scene's unit of length.
    pub fn new(scene: Scene) -> Result<Self, Error> {
        let params = SteeringParams::new(0.4 * scene.metre, 4.0 * scene.metre);
        Self::with_params(scene, params)
    }

    pub fn with_params(scene: Scene, params: SteeringParams) -> Result<Self, Error> {
        let mut steering = Steering::new(params)?;
        for wall in &scene.walls {
            steering.level_mut().add_polygon(wall)?;
        }
        if let Some(tiles) = &scene.tiles {
            let [columns, rows] = tiles.extent();
            let solid = |column, row| tiles.is_solid(column as i32, row as i32);
            steering.level_mut().add_tiles(Tiles::new(columns, rows, tiles.size), solid)?;
        }
        let positions = scene.agents.iter().map(|actor| actor.position).collect();
        Ok(Self { scene, steering, positions, frame: 0 })
    }

    pub fn target(&self) -> Option<Vec2> {
        let time = self.frame as f64 * self.scene.dt;
        self.scene.target.as_ref().map(|target| target.at(time))
    }

    /// This frame's agents, with the target last.
    pub fn agents(&self) -> Vec<Agent<Vec2>> {
        let actors = self.scene.agents.iter().zip(&self.positions).zip(0..);
        let agents = actors.map(|((actor, &position), id)| {
            let agent =
                Agent::new(id, position).with_radius(actor.radius).with_max_speed(actor.max_speed);
            match actor.goal {
                Goal::Point(point) => agent.move_to(point),
                Goal::Chase => agent.chase(TARGET),
                Goal::Herd => agent.herd(),
                Goal::Idle => agent,
            }
        });
        let target = self.target().zip(self.scene.target.as_ref());
        let target = target.map(|(position, target)| {
            Agent::new(TARGET, position).with_radius(target.radius).scripted()
        });
        agents.chain(target).collect()
    }

    /// Steps these agents, and moves each by its velocity.
    pub fn advance_with(&mut self, agents: &[Agent<Vec2>]) -> Result<&[Move<Vec2>], Error> {
        let dt = self.scene.dt as f32;
        let moves = self.steering.step(agents, dt)?;
        for (position, step) in self.positions.iter_mut().zip(moves) {
            *position += step.velocity * dt;
        }
        self.frame += 1;
        Ok(moves)
    }

    pub fn advance(&mut self) -> Result<&[Move<Vec2>], Error> {
        self.advance_with(&self.agents())
    }

    /// Plays to the end of the scene, recording every frame.
    pub fn record(&mut self) -> Result<Run, Error> {
        let mut positions = vec![self.positions.clone()];
        while self.frame < self.scene.frames() {
            self.advance()?;
            positions.push(self.positions.clone());
        }
        Ok(Run { scene: self.scene.clone(), positions })
    }
}
