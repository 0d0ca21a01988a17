//! Spheres and boxes, as limits on a flier's velocity.

use super::mover::Mover;
use super::outcome::{Outcome, PARTING_TIME};
use super::walls::Confined;
use crate::math::{limit, max};
use alloc::vec::Vec;
use glam::Vec3;

/// A body may rest this share of its radius inside a solid, so that rounding never moves it.
const SLOP: f32 = 0.004;
/// Times that a velocity is slid along each of its planes before what is left is cut short.
const SLIDES: usize = 3;

/// A plane that touches a solid, near one flier.
#[derive(Clone, Copy)]
pub(crate) struct SolidPlane {
    pub normal: Vec3,
    /// The gap between body and plane; negative when they overlap.
    pub room: f32,
}

/// The planes round the fliers that are near a solid.
#[derive(Default)]
pub(crate) struct Solids {
    planes: Vec<SolidPlane>,
    fliers: Vec<Confined>,
}

impl Solids {
    pub fn clear(&mut self) {
        self.planes.clear();
        self.fliers.clear();
    }

    /// Takes in the `planes` round the `mover` at `ordinal`.
    pub fn add(&mut self, ordinal: usize, mover: &Mover, planes: impl Iterator<Item = SolidPlane>) {
        let start = self.planes.len();
        self.planes.extend(planes);
        if self.planes.len() > start {
            self.fliers.push(Confined::new(ordinal, mover, start..self.planes.len()));
        }
    }

    pub(super) fn confine(&mut self, outcomes: &mut [Outcome], dt: f32) {
        for flier in &mut self.fliers {
            flier.review(&self.planes, outcomes, 0, |flier, planes, outcome| {
                slide(flier, planes, outcome, dt)
            });
        }
    }
}

fn slide(
    flier: &Confined,
    planes: &[SolidPlane],
    Outcome { velocity, speed_limit }: &mut Outcome,
    dt: f32,
) {
    let slop = SLOP * flier.radius;
    for plane in planes.iter().cycle().take(SLIDES * planes.len()) {
        let least = if plane.room < -slop {
            -plane.room / max(dt, PARTING_TIME)
        } else {
            -max(plane.room, 0.0) / dt
        };
        *velocity = limit(
            *velocity + plane.normal * max(least - velocity.dot(plane.normal), 0.0),
            *speed_limit,
        );
    }
    for plane in planes {
        let (closing, most) =
            (-velocity.dot(plane.normal), (max(plane.room, 0.0) + 0.01 * slop) / dt);
        if closing > most {
            *velocity *= most / closing;
        }
    }
}
