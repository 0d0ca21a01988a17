//! Spheres and boxes, as limits on a flier's velocity.

use super::mover::Mover;
use super::solver::{Outcome, PARTING_TIME};
use crate::math::{limit, max};
use glam::Vec3;

/// A body may rest this share of its radius inside a solid, so that rounding never moves it.
const SLOP: f32 = 0.004;
/// Times that a velocity is slid along each of its planes before what is left is cut short.
const SLIDES: usize = 3;

/// A plane that touches a solid, near one flier.
#[derive(Clone, Copy)]
pub(crate) struct Shell {
    pub ordinal: u32,
    pub normal: Vec3,
    /// The gap between body and plane; negative when they overlap.
    pub room: f32,
}

/// Slides each velocity along its shells, which are in ordinal order.
pub(super) fn confine(
    shells: &[Shell],
    movers: &[Mover],
    outcomes: &mut [Outcome],
    dt: f32,
    pass: u8,
) {
    for shells in shells.chunk_by(|a, b| a.ordinal == b.ordinal) {
        if outcomes[shells[0].ordinal as usize].changed_in != pass {
            continue;
        }
        let (mover, velocity) = (
            &movers[shells[0].ordinal as usize],
            &mut outcomes[shells[0].ordinal as usize].velocity,
        );
        let slop = SLOP * mover.radius;
        for shell in shells.iter().cycle().take(SLIDES * shells.len()) {
            let least = if shell.room < -slop {
                -shell.room / max(dt, PARTING_TIME)
            } else {
                -max(shell.room, 0.0) / dt
            };
            *velocity = limit(
                *velocity + shell.normal * max(least - velocity.dot(shell.normal), 0.0),
                mover.speed_limit,
            );
        }
        for shell in shells {
            let (closing, most) =
                (-velocity.dot(shell.normal), (max(shell.room, 0.0) + 0.01 * slop) / dt);
            if closing > most {
                *velocity *= most / closing;
            }
        }
    }
}
