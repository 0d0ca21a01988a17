//! The stage of the small scenes, each of which shows one goal.

use super::tools::{Tool, Tools};
use super::{Stage, Tunable};
use crate::camera::Camera;
use crate::field::{draw_bird, draw_walker, flashed};
use crate::knobs::{self, Knob};
use crate::pointer::Pointer;
use crate::scene::{self, ARENA, Scene};
use crate::world::{PLAYER_RADIUS, SHAPES, World};
use crate::{panel, theme};
use drove::{Error, Explanation, Kind, Status, Steering, SteeringParams, Stroke};
use macroquad::prelude::*;

const WALL_PIXELS: f32 = 3.0;
const STATUSES: [Status; 5] =
    [Status::Moving, Status::Arrived, Status::Waiting, Status::Blocked, Status::Unreachable];

pub struct DemoStage {
    world: World,
    tools: Tools,
}

impl DemoStage {
    pub fn new(scene: Scene) -> Result<Self, Error> {
        Ok(Self { world: World::new(scene)?, tools: Tools::default() })
    }

    fn draw_walls(&self, camera: &Camera) {
        for corner in self.world.solid_tiles().map(scene::tile_corner) {
            camera.rectangle(corner, corner + 1.0, theme::ROCK);
        }
        for (_, outline) in &self.world.walls {
            match *outline {
                Stroke::Line(from, to) => camera.line(from, to, WALL_PIXELS, theme::WALL),
                Stroke::Circle(centre, radius) => camera.disc(centre, radius, theme::ROCK),
                _ => {}
            }
        }
    }
}

impl Stage for DemoStage {
    fn name(&self) -> &'static str {
        self.world.scene.name()
    }

    fn hint(&self) -> String {
        format!("{} {}", self.world.scene.caption(), self.tools.current.hint())
    }

    fn ground(&self) -> Rect {
        Rect::new(-ARENA.x, -ARENA.y, 2.0 * ARENA.x, 2.0 * ARENA.y)
    }

    fn steering(&self) -> &Steering<Vec2> {
        &self.world.steering
    }

    fn steering_mut(&mut self) -> &mut Steering<Vec2> {
        &mut self.world.steering
    }

    fn tunables(&self) -> Vec<Tunable> {
        let scene = self.world.scene;
        let presets = vec![
            ("default", scene.tune(SteeringParams::new)),
            ("classic", scene.tune(SteeringParams::classic)),
        ];
        vec![Tunable { name: scene.name().into(), kind: Kind::DEFAULT, presets }]
    }

    fn knobs(&self) -> &'static [Knob] {
        knobs::of(self.world.scene)
    }

    fn restart(&mut self) -> Result<(), Error> {
        self.world.respawn(self.world.count());
        Ok(())
    }

    fn step(&mut self, dt: f32) -> Result<(), Error> {
        self.world.step(dt)
    }

    fn preview(&self, dt: f32) -> Option<Explanation<Vec2>> {
        let mut copy = self.world.clone();
        copy.step(dt).ok()?;
        copy.steering.explanation().cloned()
    }

    fn point(&mut self, pointer: &Pointer, _paused: bool) -> Result<(), Error> {
        self.tools.update(&mut self.world, pointer)
    }

    fn read_keys(&mut self, is_down: fn(KeyCode) -> bool) {
        if let Some((tool, ..)) = Tool::ALL.into_iter().find(|&(_, _, key)| is_down(key)) {
            self.tools.current = tool;
        }
    }

    fn draw(&self, camera: &Camera, pointer: &Pointer) {
        let world = &self.world;
        self.draw_walls(camera);
        let (radius, player) = (world.params().radius, &world.bodies[0]);
        for body in &world.bodies[1..] {
            let (at, facing) = (body.position, body.facing);
            if world.scene == Scene::Flock {
                // A bird's colour tells its heading, so that each flock has its own.
                let (hue, lightness) = (0.62 + 0.16 * facing.x, 0.72 + 0.08 * facing.y);
                let colour = macroquad::color::hsl_to_rgb(hue, 0.85, lightness);
                draw_bird(camera, at, facing, radius, colour);
                continue;
            }
            if body.flash > 0.0 {
                camera.line(at, player.position, 1.5, WHITE.with_alpha(body.flash));
            }
            let colour = flashed(theme::status_colour(body.status), body.flash);
            draw_walker(camera, at, facing, radius, colour);
        }
        if let Some(order) = world.order {
            camera.ring(order, PLAYER_RADIUS / 2.0, 1.5, theme::ACCENT);
        }
        camera.disc(player.position, 2.0 * PLAYER_RADIUS, theme::ACCENT.with_alpha(0.18));
        draw_walker(camera, player.position, player.facing, PLAYER_RADIUS, theme::ACCENT);
        self.tools.draw(world, camera, pointer);
    }

    fn buttons(&mut self, ui: &mut egui::Ui) {
        for (tool, name, _) in Tool::ALL {
            if panel::toggle(ui, name, self.tools.current == tool) {
                self.tools.current = tool;
            }
        }
    }

    fn settings(&mut self, ui: &mut egui::Ui) {
        let world = &mut self.world;
        if world.scene == Scene::Formation {
            world.shape = panel::choice(ui, SHAPES, Some(world.shape)).unwrap_or(world.shape);
        }
        let (mut count, most) = (world.count(), world.scene.counts().1);
        // On a scale of logarithms, a dozen is as easy to pick as ten thousand.
        let slider = egui::Slider::new(&mut count, 1..=most).logarithmic(true);
        if panel::slider(ui, "agents", &world.count().to_string(), slider) {
            world.set_count(count);
        }
        ui.horizontal(|ui| {
            if ui.button("reset walls").clicked() {
                world.reset_walls().expect("the scenes are valid");
            }
            ui.label(format!("walls: {}", world.walls.len() + world.solid_tiles().count()));
        });
    }

    fn status(&self, ui: &mut egui::Ui) {
        // Birds are coloured by heading instead.
        for status in STATUSES.into_iter().filter(|_| self.world.scene != Scene::Flock) {
            let count = self.world.bodies[1..].iter().filter(|body| body.status == status).count();
            // Of a fixed width, so that the bar does not wrap and unwrap as the counts change.
            let text =
                theme::tinted(format!("{status:?} {count:<4}"), theme::status_colour(status));
            ui.add(egui::Label::new(text.monospace()).extend());
        }
    }
}
