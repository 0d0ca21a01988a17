//! Spheres and boxes, as limits on a flier's velocity.

use super::mover::Mover;
use super::outcome::{Outcome, PARTING_TIME};
use crate::math::{limit, max};
use glam::Vec3;

/// A body may rest this share of its radius inside a solid, so that rounding never moves it.
const SLOP: f32 = 0.004;
/// Times that a velocity is slid along each of its planes before what is left is cut short.
const SLIDES: usize = 3;

/// A plane that touches a solid, near one flier.
#[derive(Clone, Copy)]
pub(crate) struct SolidPlane {
    pub ordinal: u32,
    pub normal: Vec3,
    /// The gap between body and plane; negative when they overlap.
    pub room: f32,
}

/// Slides each velocity along its planes, which are in ordinal order.
pub(super) fn confine(
    planes: &[SolidPlane],
    movers: &[Mover],
    outcomes: &mut [Outcome],
    dt: f32,
    pass: u8,
) {
    for planes in planes.chunk_by(|a, b| a.ordinal == b.ordinal) {
        if outcomes[planes[0].ordinal as usize].changed_in != pass {
            continue;
        }
        let (mover, velocity) = (
            &movers[planes[0].ordinal as usize],
            &mut outcomes[planes[0].ordinal as usize].velocity,
        );
        let slop = SLOP * mover.radius;
        for plane in planes.iter().cycle().take(SLIDES * planes.len()) {
            let least = if plane.room < -slop {
                -plane.room / max(dt, PARTING_TIME)
            } else {
                -max(plane.room, 0.0) / dt
            };
            *velocity = limit(
                *velocity + plane.normal * max(least - velocity.dot(plane.normal), 0.0),
                mover.speed_limit,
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
}
