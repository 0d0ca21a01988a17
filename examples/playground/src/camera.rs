//! From metres to pixels and back, with panning and zooming.

use macroquad::prelude::*;

/// The ground left in view round the stage, in metres.
const MARGIN: f32 = 1.0;
const LEAST_ZOOM: f32 = 0.15;
const MOST_ZOOM: f32 = 8.0;

pub struct Camera {
    /// The part of the window that shows the ground. It is never empty, so no scale is zero.
    pub view: Rect,
    /// The metres that fit the view at a zoom of 1.
    size: Vec2,
    centre: Vec2,
    zoom: f32,
}

impl Camera {
    pub fn showing(ground: Rect) -> Self {
        let (view, size) = (Rect::new(0.0, 0.0, 1.0, 1.0), ground.size() + 2.0 * MARGIN);
        Self { view, size, centre: ground.center(), zoom: 1.0 }
    }

    pub fn pan(&mut self, pixels: Vec2) {
        self.centre -= pixels / self.scale();
    }

    /// The ground at `pixel` stays where it is.
    pub fn zoom(&mut self, pixel: Vec2, factor: f32) {
        let fixed = self.to_ground(pixel);
        self.zoom = (self.zoom * factor).clamp(LEAST_ZOOM, MOST_ZOOM);
        self.centre += fixed - self.to_ground(pixel);
    }

    /// Pixels to a metre.
    pub fn scale(&self) -> f32 {
        self.zoom * (self.view.size() / self.size).min_element()
    }

    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.view.center() + (point - self.centre) * self.scale()
    }

    pub fn to_ground(&self, pixel: Vec2) -> Vec2 {
        self.centre + (pixel - self.view.center()) / self.scale()
    }

    /// A line on the ground, `width` pixels wide.
    pub fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (from, to) = (self.to_screen(from), self.to_screen(to));
        draw_line(from.x, from.y, to.x, to.y, width, colour);
    }

    pub fn disc(&self, centre: Vec2, radius: f32, colour: Color) {
        let (centre, radius) = (self.to_screen(centre), radius * self.scale());
        draw_poly(centre.x, centre.y, sides(radius), radius, 0.0, colour);
    }

    /// A circle on the ground, `width` pixels wide.
    pub fn ring(&self, centre: Vec2, radius: f32, width: f32, colour: Color) {
        let (at, radius) = (self.to_screen(centre), radius * self.scale());
        draw_poly_lines(at.x, at.y, sides(radius), radius, 0.0, width, colour);
    }

    pub fn triangle(&self, corners: [Vec2; 3], colour: Color) {
        let [a, b, c] = corners.map(|corner| self.to_screen(corner));
        draw_triangle(a, b, c, colour);
    }

    /// A filled rectangle on the ground, by opposite corners.
    pub fn rectangle(&self, a: Vec2, b: Vec2, colour: Color) {
        let (corner, size) = (self.to_screen(a.min(b)), (a - b).abs() * self.scale());
        draw_rectangle(corner.x, corner.y, size.x, size.y, colour);
    }
}

/// Enough sides for a circle of this many pixels to look round.
fn sides(radius: f32) -> u8 {
    (6.0 * radius.sqrt()).clamp(6.0, 64.0) as u8
}
