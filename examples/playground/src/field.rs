//! Draws the ground, the walls and the bodies.

use crate::camera::{Camera, viewport};
use crate::scene::{self, Scene};
use crate::theme;
use crate::world::{Body, PLAYER_RADIUS, World};
use drove::Stroke;
use macroquad::prelude::*;

/// The metres between the lines on the ground.
const GRID_STEP: f32 = 5.0;
const WALL_PIXELS: f32 = 3.0;

pub fn draw(world: &World, camera: &Camera) {
    clear_background(theme::GROUND);
    draw_grid(camera);
    draw_walls(world, camera);

    let (radius, player) = (world.params().radius, &world.bodies[0]);
    for body in &world.bodies[1..] {
        if world.scene == Scene::Flock {
            draw_bird(body, radius, camera);
            continue;
        }
        let colour = theme::status_colour(body.status).to_vec();
        let colour = Color::from_vec(colour.lerp(Vec4::ONE, body.flash));
        if body.flash > 0.0 {
            let blow = WHITE.with_alpha(body.flash);
            camera.line(body.position, player.position, 1.5, blow);
        }
        draw_walker(body, radius, colour, camera);
    }

    if let Some(order) = world.order {
        camera.ring(order, PLAYER_RADIUS / 2.0, 1.5, theme::ACCENT);
    }
    let halo = theme::ACCENT.with_alpha(0.18);
    camera.disc(player.position, 2.0 * PLAYER_RADIUS, halo);
    draw_walker(player, PLAYER_RADIUS, theme::ACCENT, camera);
}

fn draw_grid(camera: &Camera) {
    let view = viewport();
    let [low, high] = [view.point(), view.point() + view.size()].map(|at| camera.to_ground(at));
    let lines = |low: f32, high: f32| {
        let steps = (low / GRID_STEP).ceil() as i32..=(high / GRID_STEP).floor() as i32;
        steps.map(|step| step as f32 * GRID_STEP)
    };
    for x in lines(low.x, high.x) {
        camera.line(vec2(x, low.y), vec2(x, high.y), 1.0, theme::GRID);
    }
    for y in lines(low.y, high.y) {
        camera.line(vec2(low.x, y), vec2(high.x, y), 1.0, theme::GRID);
    }
}

fn draw_walls(world: &World, camera: &Camera) {
    if world.scene == Scene::Dungeon {
        for corner in scene::solid_tiles() {
            let (at, side) = (camera.to_screen(corner), camera.scale());
            draw_rectangle(at.x, at.y, side, side, theme::ROCK);
        }
    }
    for (_, outline) in &world.walls {
        match *outline {
            Stroke::Line(from, to) => camera.line(from, to, WALL_PIXELS, theme::WALL),
            Stroke::Circle(centre, radius) => camera.disc(centre, radius, theme::ROCK),
            _ => {}
        }
    }
}

fn draw_walker(body: &Body, radius: f32, colour: Color, camera: &Camera) {
    camera.disc(body.position, radius, colour);
    let (at, ahead) = (body.position, body.facing * radius);
    let side = 0.45 * ahead.perp();
    let nose = [at + 0.9 * ahead, at + side, at - side];
    camera.triangle(nose, theme::GROUND.with_alpha(0.6));
}

/// Its colour tells its heading, so that each flock has its own.
fn draw_bird(body: &Body, radius: f32, camera: &Camera) {
    let hue = 0.62 + 0.16 * body.facing.x;
    let colour = macroquad::color::hsl_to_rgb(hue, 0.85, 0.72 + 0.08 * body.facing.y);
    let (at, ahead) = (body.position, body.facing * radius);
    let (tail, side) = (at - ahead, 0.7 * ahead.perp());
    camera.triangle([at + 1.3 * ahead, tail + side, tail - side], colour);
}
