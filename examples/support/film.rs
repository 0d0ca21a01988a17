//! Draws a world from above into an animated GIF. Coordinates are the world's, with y up.
//!
//! ```ignore
//! let mut film = Film::create("horde.gif", 480, 320, 25)?;
//! for _ in 0..150 {
//!     film.look_at(player, 40.0).grid(5.0).label("drove");
//!     film.body(enemy, 0.4, facing, Ink::Red);
//!     film.end_frame()?;
//! }
//! film.finish()?;
//! ```

// The paths are spelt out so that this file can be included by `mod` or by `#[path]`.
#[path = "film/canvas.rs"]
mod canvas;
#[path = "film/font.rs"]
mod font;
#[path = "film/reel.rs"]
mod reel;

pub use canvas::{Ink, Paint};

use canvas::Canvas;
use glam::{IVec2, Vec2};
use reel::Reel;
use std::{io, path::Path};

/// Half the width of lines and rings, in pixels.
const HALF_STROKE: f32 = 0.6;
/// Nothing round is drawn smaller than this many pixels in radius, so that it stays visible.
const LEAST_RADIUS: f32 = 0.9;
/// A body of a smaller radius in pixels has no room for a nose.
const LEAST_NOSED_RADIUS: f32 = 2.0;
/// Grid marks closer than this many pixels would fill the picture.
const LEAST_GRID_PITCH: f32 = 8.0;
const GRID_SHADE: f32 = 0.4;
const LABEL_MARGIN: i32 = 6;
const LABEL_SCALE: i32 = 2;

#[derive(Clone, Copy)]
struct Camera {
    centre: Vec2,
    world_width: f32,
}

/// Where an example's film goes: to its first argument, or else into Cargo's target directory.
pub fn path(example: &str) -> String {
    std::env::args().nth(1).unwrap_or_else(|| {
        let directory = std::env::var("CARGO_TARGET_DIR").unwrap_or_else(|_| "target".into());
        format!("{directory}/{example}.gif")
    })
}

/// An animated GIF being drawn. Later shapes cover earlier ones, and labels cover all.
pub struct Film {
    canvas: Canvas,
    reel: Reel,
    cameras: Vec<Camera>,
    panel: usize,
    /// Each with the corners of its panel.
    labels: Vec<(String, IVec2, IVec2)>,
}

impl Film {
    /// Draws the walls of a level.
    pub fn level(&mut self, level: &drove::Level) -> &mut Self {
        for (_, outline) in level.outlines() {
            match outline {
                drove::Stroke::Line(from, to) => self.line(from, to, Ink::Grey),
                drove::Stroke::Circle(centre, radius) => self.ring(centre, radius, Ink::Grey),
                _ => self,
            };
        }
        self
    }

    /// Starts a looping GIF of `width` by `height` pixels, at 1 to 50 frames a second.
    pub fn create(
        path: impl AsRef<Path>,
        width: u16,
        height: u16,
        frames_per_second: u32,
    ) -> io::Result<Self> {
        let mut film = Self {
            reel: Reel::create(path.as_ref(), width, height, frames_per_second)?,
            canvas: Canvas::new(width, height),
            cameras: Vec::new(),
            panel: 0,
            labels: Vec::new(),
        };
        film.panel(0, 1);
        Ok(film)
    }

    /// Draws from now on in one `of` equal panels, counted from the left. Each keeps its camera.
    pub fn panel(&mut self, index: usize, of: usize) -> &mut Self {
        assert!(index < of, "there is no panel {index} of {of}");
        if self.cameras.len() < of {
            let camera = Camera { centre: Vec2::ZERO, world_width: 40.0 };
            self.cameras.resize(of, camera);
        }
        self.panel = index;
        let size = self.canvas.size;
        let [mut left, right] = [index, index + 1].map(|i| size.x * i as i32 / of as i32);
        self.canvas.clip = (IVec2::new(left, 0), IVec2::new(right, size.y));
        if index > 0 {
            let divider = IVec2::new(1, size.y);
            self.canvas.rectangle(IVec2::new(left, 0), divider, Ink::Grey.into());
            left += 1;
        }
        self.canvas.clip.0.x = left;
        self
    }

    /// Points this panel's camera at `centre`, with `world_width` from edge to edge.
    pub fn look_at(&mut self, centre: Vec2, world_width: f32) -> &mut Self {
        self.cameras[self.panel] = Camera { centre, world_width };
        self
    }

    /// Faint marks `spacing` apart on the ground, which show the camera's movement.
    pub fn grid(&mut self, spacing: f32) -> &mut Self {
        let pitch = spacing * self.zoom();
        if !(LEAST_GRID_PITCH..f32::INFINITY).contains(&pitch) {
            return self;
        }
        let (low, high) = self.canvas.clip;
        let first = (self.to_pixels(Vec2::ZERO) - low.as_vec2()).rem_euclid(Vec2::splat(pitch));
        let marks = ((high - low).as_vec2() / pitch).ceil().as_ivec2();
        for row in 0..marks.y {
            for column in 0..marks.x {
                let at = first + IVec2::new(column, row).as_vec2() * pitch;
                let paint = Ink::Grey.shade(GRID_SHADE);
                self.canvas.rectangle(low + at.as_ivec2(), IVec2::new(2, 2), paint);
            }
        }
        self
    }

    /// A filled circle.
    pub fn disc(&mut self, centre: Vec2, radius: f32, ink: impl Into<Paint>) -> &mut Self {
        let (at, radius) = self.circle(centre, radius);
        self.canvas.stroke(at, at, radius, ink.into());
        self
    }

    /// The outline of a circle.
    pub fn ring(&mut self, centre: Vec2, radius: f32, ink: impl Into<Paint>) -> &mut Self {
        let (at, radius) = self.circle(centre, radius);
        let reach = radius + HALF_STROKE;
        self.canvas.fill(at - reach, at + reach, ink.into(), |p| {
            (p.distance(at) - radius).abs() - HALF_STROKE
        });
        self
    }

    /// A thin straight line.
    pub fn line(&mut self, from: Vec2, to: Vec2, ink: impl Into<Paint>) -> &mut Self {
        let (from, to) = (self.to_pixels(from), self.to_pixels(to));
        self.canvas.stroke(from, to, HALF_STROKE, ink.into());
        self
    }

    /// A disc with a pale nose on the side of `facing`, which need not be a unit vector.
    pub fn body(
        &mut self,
        position: Vec2,
        radius: f32,
        facing: Vec2,
        ink: impl Into<Paint>,
    ) -> &mut Self {
        let paint = ink.into();
        let (at, radius) = self.circle(position, radius);
        self.canvas.stroke(at, at, radius, paint);
        if let Some(forward) = flip(facing).try_normalize()
            && radius >= LEAST_NOSED_RADIUS
        {
            let (root, tip) = (forward * radius * 0.45, forward * radius * 0.8);
            self.canvas.stroke(at + root, at + tip, radius * 0.24, paint.contrast());
        }
        self
    }

    /// A bird-like arrowhead that reaches `radius` ahead of `position`.
    pub fn dart(
        &mut self,
        position: Vec2,
        radius: f32,
        facing: Vec2,
        ink: impl Into<Paint>,
    ) -> &mut Self {
        let (at, radius) = self.circle(position, radius);
        let forward = flip(facing).normalize_or(Vec2::X) * radius;
        let outline = [(1.0, 0.0), (-0.9, 0.7), (-0.5, 0.0), (-0.9, -0.7)];
        let corners = outline.map(|corner| at + forward.rotate(corner.into()));
        self.canvas.polygon(&corners, ink.into());
        self
    }

    /// A filled polygon, convex or not, in either winding.
    pub fn polygon(&mut self, corners: &[Vec2], ink: impl Into<Paint>) -> &mut Self {
        let corners: Vec<Vec2> = corners.iter().map(|&c| self.to_pixels(c)).collect();
        self.canvas.polygon(&corners, ink.into());
        self
    }

    /// Capitals at this panel's top left, for this frame. A `\n` starts another line.
    pub fn label(&mut self, text: impl Into<String>) -> &mut Self {
        let (low, high) = self.canvas.clip;
        self.labels.push((text.into(), low, high));
        self
    }

    /// Writes the frame and clears the picture. The panel and the cameras stay as they are.
    pub fn end_frame(&mut self) -> io::Result<()> {
        let clip = self.canvas.clip;
        for (text, low, high) in self.labels.drain(..) {
            self.canvas.clip = (low, high);
            font::write(&mut self.canvas, &text, low + LABEL_MARGIN, LABEL_SCALE);
        }
        self.canvas.clip = clip;
        self.reel.add(self.canvas.pixels())?;
        self.canvas.clear();
        Ok(())
    }

    /// Closes the file. Dropping the film does so too, but cannot report a failure.
    pub fn finish(self) -> io::Result<()> {
        self.reel.finish()
    }

    /// Pixels in a unit of the world.
    fn zoom(&self) -> f32 {
        let (low, high) = self.canvas.clip;
        (high.x - low.x) as f32 / self.cameras[self.panel].world_width
    }

    fn to_pixels(&self, point: Vec2) -> Vec2 {
        let (low, high) = self.canvas.clip;
        // The camera moves by whole pixels, so that scenery does not shimmer as it pans.
        let pan = (self.cameras[self.panel].centre * self.zoom()).round();
        ((low + high) / 2).as_vec2() + flip(point * self.zoom() - pan)
    }

    /// Centres snap to half pixels: the same few patterns then recur, and compress well.
    fn circle(&self, centre: Vec2, radius: f32) -> (Vec2, f32) {
        let at = (self.to_pixels(centre) * 2.0).round() / 2.0;
        (at, (radius * self.zoom()).max(LEAST_RADIUS))
    }
}

/// Rows of pixels count downwards.
fn flip(v: Vec2) -> Vec2 {
    Vec2::new(v.x, -v.y)
}
