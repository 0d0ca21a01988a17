//! What a drag does on the ground of a small scene.

use crate::camera::Camera;
use crate::pointer::Pointer;
use crate::scene::PLAYER;
use crate::theme;
use crate::world::World;
use drove::Error;
use macroquad::prelude::*;

/// A drawn wall is laid in straight pieces at least this long, in metres.
const WALL_PIECE: f32 = 1.5;
/// A shorter last piece was a click and not a stroke.
const LEAST_WALL: f32 = 0.2;
/// The eraser's radius, in multiples of the pointer's slack.
const ERASER: f32 = 2.5;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Wall,
    Erase,
}

impl Tool {
    pub const ALL: [(Self, &str, KeyCode); 3] = [
        (Self::Move, "move", KeyCode::M),
        (Self::Wall, "wall", KeyCode::W),
        (Self::Erase, "erase", KeyCode::E),
    ];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Move => "Drag on the ground to lead the player. Click an agent to ask why.",
            Self::Wall => "Drag to draw a wall.",
            Self::Erase => "Drag over walls, rocks and tiles to rub them out.",
        }
    }
}

#[derive(Default)]
pub struct Tools {
    pub current: Tool,
    /// While a drag lasts, the point up to which it has had its effect.
    anchor: Option<Vec2>,
}

impl Tools {
    pub fn update(&mut self, world: &mut World, pointer: &Pointer) -> Result<(), Error> {
        if pointer.pressed {
            match agent_under(world, pointer) {
                Some(id) if self.current == Tool::Move => world.steering.watch(Some(id)),
                _ => self.anchor = Some(pointer.at),
            }
        }
        let Some(anchor) = self.anchor.take() else {
            return Ok(());
        };
        let mut next = pointer.at;
        let shortest = if pointer.held { WALL_PIECE } else { LEAST_WALL };
        match self.current {
            Tool::Move => world.order = Some(next),
            Tool::Wall if anchor.distance(next) > shortest => world.add_wall(anchor, next)?,
            Tool::Wall => next = anchor,
            Tool::Erase => world.erase_walls(anchor, next, ERASER * pointer.slack)?,
        }
        self.anchor = pointer.held.then_some(next);
        Ok(())
    }

    /// Shows what a click would do.
    pub fn draw(&self, world: &World, camera: &Camera, pointer: &Pointer) {
        if !pointer.hovering && !pointer.held {
            return;
        }
        match (self.current, self.anchor) {
            (Tool::Move, None) => {
                let body = agent_under(world, pointer).and_then(|id| world.bodies.get(id as usize));
                if let Some(body) = body {
                    let radius = world.params().radius + 2.0 / camera.scale();
                    camera.ring(body.position, radius, 1.5, theme::TEXT);
                }
            }
            (Tool::Move, Some(_)) => {}
            (Tool::Wall, anchor) => {
                camera.line(anchor.unwrap_or(pointer.at), pointer.at, 2.0, theme::ACCENT);
                camera.disc(pointer.at, 3.0 / camera.scale(), theme::ACCENT);
            }
            (Tool::Erase, _) => camera.ring(pointer.at, ERASER * pointer.slack, 1.5, theme::ACCENT),
        }
    }
}

/// The player is left out, so that a drag can start on it.
fn agent_under(world: &World, pointer: &Pointer) -> Option<u64> {
    super::pick(&world.steering, pointer).filter(|&id| id != PLAYER)
}
