//! What the left mouse button does on the ground.

use crate::camera::Camera;
use crate::scene::PLAYER;
use crate::theme;
use crate::world::World;
use drove::Error;
use macroquad::prelude::*;

/// A drawn wall is laid in straight pieces at least this long, in metres.
const WALL_PIECE: f32 = 1.5;
/// A shorter last piece was a click and not a stroke.
const LEAST_WALL: f32 = 0.2;
const ERASER_PIXELS: f32 = 16.0;
/// A click this far outside a body still picks it, because it is small and moving.
const PICK_PIXELS: f32 = 5.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Wall,
    Erase,
}

impl Tool {
    pub const ALL: [Self; 3] = [Self::Move, Self::Wall, Self::Erase];
    pub const NAMES: [&str; 3] = ["move", "wall", "erase"];

    pub fn hint(self) -> &'static str {
        match self {
            Self::Move => "Drag on the ground to lead the player. Click an agent to ask why.",
            Self::Wall => "Drag to draw a wall.",
            Self::Erase => "Drag over walls and rocks to rub them out.",
        }
    }
}

#[derive(Default)]
pub struct Tools {
    pub current: Tool,
    /// While a drag lasts, where it began or laid its last piece of wall.
    anchor: Option<Vec2>,
}

impl Tools {
    pub fn update(&mut self, world: &mut World, camera: &Camera, busy: bool) -> Result<(), Error> {
        let mouse = camera.mouse();
        if is_mouse_button_pressed(MouseButton::Left) && !busy {
            match body_under_mouse(world, camera) {
                Some(id) if self.current == Tool::Move => return world.watch(Some(id as u64)),
                _ => self.anchor = Some(mouse),
            }
        }
        let Some(anchor) = self.anchor else {
            return Ok(());
        };
        let held = is_mouse_button_down(MouseButton::Left);
        let mut next = anchor;
        match self.current {
            Tool::Move => world.order = Some(mouse),
            Tool::Wall => {
                if anchor.distance(mouse) > if held { WALL_PIECE } else { LEAST_WALL } {
                    world.add_wall(anchor, mouse)?;
                    next = mouse;
                }
            }
            Tool::Erase => world.erase_walls(mouse, ERASER_PIXELS / camera.scale()),
        }
        self.anchor = held.then_some(next);
        Ok(())
    }

    /// Shows what a click would do.
    pub fn draw(&self, world: &World, camera: &Camera) {
        let mouse = camera.mouse();
        match (self.current, self.anchor) {
            (Tool::Move, None) => {
                if let Some(id) = body_under_mouse(world, camera) {
                    let radius = world.params().radius + 2.0 / camera.scale();
                    camera.ring(world.bodies[id].position, radius, 1.5, theme::TEXT);
                }
            }
            (Tool::Move, Some(_)) => {}
            (Tool::Wall, anchor) => {
                camera.line(anchor.unwrap_or(mouse), mouse, 2.0, theme::ACCENT);
                camera.disc(mouse, 3.0 / camera.scale(), theme::ACCENT);
            }
            (Tool::Erase, _) => {
                camera.ring(mouse, ERASER_PIXELS / camera.scale(), 1.5, theme::ACCENT);
            }
        }
    }
}

/// The player is left out, so that a drag can start on it.
fn body_under_mouse(world: &World, camera: &Camera) -> Option<usize> {
    let (mouse, bodies) = (camera.mouse(), world.bodies.iter());
    let distances = bodies.map(|body| body.position.distance(mouse)).enumerate();
    let (id, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    let reach = world.params().radius + PICK_PIXELS / camera.scale();
    (distance < reach && id as u64 != PLAYER).then_some(id)
}
