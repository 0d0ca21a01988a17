//! What every stage draws: the ground, and bodies.

use crate::camera::Camera;
use crate::theme;
use macroquad::prelude::*;

/// The metres between the lines on the ground.
const GRID_STEP: f32 = 5.0;
const HEALTH_BAR_PIXELS: f32 = 2.5;

pub fn draw_ground(camera: &Camera) {
    clear_background(theme::GROUND);
    let view = camera.view;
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

pub fn draw_walker(camera: &Camera, at: Vec2, facing: Vec2, radius: f32, colour: Color) {
    camera.disc(at, radius, colour);
    let ahead = facing * radius;
    let side = 0.45 * ahead.perp();
    camera.triangle([at + 0.9 * ahead, at + side, at - side], theme::GROUND.with_alpha(0.6));
}

pub fn draw_bird(camera: &Camera, at: Vec2, facing: Vec2, radius: f32, colour: Color) {
    let ahead = facing * radius;
    let (tail, side) = (at - ahead, 0.7 * ahead.perp());
    camera.triangle([at + 1.3 * ahead, tail + side, tail - side], colour);
}

/// A bar above whatever is hurt, and has `share` of its health left.
pub fn draw_health(camera: &Camera, centre: Vec2, radius: f32, share: f32) {
    if share < 1.0 {
        let left = centre - radius - Vec2::Y * HEALTH_BAR_PIXELS / camera.scale();
        for (share, colour) in [(1.0, theme::GROUND), (share.max(0.0), theme::MINT)] {
            camera.line(left, left + Vec2::X * 2.0 * radius * share, HEALTH_BAR_PIXELS, colour);
        }
    }
}

/// Fills each tile of a map that has a colour for its letter.
pub fn draw_map<const COLUMNS: usize>(
    camera: &Camera,
    map: &[&[u8; COLUMNS]],
    side: f32,
    colour_of: fn(u8) -> Option<Color>,
) {
    for (row, letters) in map.iter().enumerate() {
        for (column, &letter) in letters.iter().enumerate() {
            if let Some(colour) = colour_of(letter) {
                let corner = vec2(column as f32, row as f32) * side;
                camera.rectangle(corner, corner + side, colour);
            }
        }
    }
}

/// `colour`, turned white by a `flash` from 0 to 1.
pub fn flashed(colour: Color, flash: f32) -> Color {
    Color::from_vec(colour.to_vec().lerp(Vec4::ONE, flash.clamp(0.0, 1.0)))
}
