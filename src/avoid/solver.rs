//! Changes velocities as little as will keep bodies apart.
//!
//! First, pairs push each other, which lets a crowd flow but may not converge. Then whoever would
//! still sink too far into another is slowed down, which always succeeds, because standing still
//! is always safe.

use super::contact::{Contact, Side};
use super::mover::{Mover, Role};
use super::solids::{self, Shell};
use super::touch::Touch;
use super::walls::Walls;
use crate::math::{limit, max, min};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use glam::Vec3;

// Overlaps are shares of the summed radii.
/// An overlap this small is left alone, so that a packed crowd can be exactly still.
const SLOP: f32 = 0.01;
/// No step deepens an overlap past this.
const DEEPEST: f32 = 0.04;
/// Bodies that the game put deeper into each other than this may slide past as they part.
const TANGLED: f32 = 0.08;
/// An error this small in one step is not worth a push.
const CONVERGED: f32 = 0.0005;
/// Seconds in which an overlap is pushed out.
pub(super) const PARTING_TIME: f32 = 0.08;
/// A deeper overlap than this is pushed out no faster, or a pile would boil.
const GENTLE: f32 = 0.12;
const PUSH_PASSES: u8 = 12;
/// Slowing down is no escape from a body that never yields, so one of those gets more passes.
const RAMMED_PASSES: u8 = 64;
/// After this many passes of slowing down, nobody counts on another's retreat any more.
const BRAKE_PASSES: u8 = 48;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outcome {
    pub velocity: Vec3,
    pub touch: Touch,
    /// The last pass that changed the velocity. Pairs that have not changed are not looked at again.
    pub(super) changed_in: u8,
}

impl Outcome {
    #[inline(always)]
    pub fn new(velocity: Vec3) -> Self {
        Self { velocity, ..Self::default() }
    }
}

/// All that stands still and stops bodies.
#[derive(Default)]
pub(crate) struct Barriers {
    pub walls: Walls,
    pub shells: Vec<Shell>,
}

impl Barriers {
    /// Deals with the velocities that have changed in `pass`. All have in pass 0.
    pub fn confine(&self, movers: &[Mover], outcomes: &mut [Outcome], dt: f32, pass: u8) {
        self.walls.confine(movers, outcomes, dt, pass);
        solids::confine(&self.shells, movers, outcomes, dt, pass);
    }
}

/// Takes velocities that are already [confined](Barriers::confine), and returns the number of passes made.
pub(crate) fn solve(
    contacts: &[Contact],
    barriers: &Barriers,
    movers: &[Mover],
    outcomes: &mut [Outcome],
    dt: f32,
) -> usize {
    for &Contact { a, b, normal, share, .. } in contacts {
        for (own, other, normal, share) in [(a, b, normal, share), (b, a, -normal, 1.0 - share)] {
            if own.has(Side::FEELS) {
                let ties = (own.has(Side::MATES), own.has(Side::COVERED));
                outcomes[own.slot()].touch.feel(
                    &movers[own.slot()],
                    &movers[other.slot()],
                    normal,
                    ties,
                    share,
                );
            }
        }
    }
    let (rate, parting) = (1.0 / dt, 1.0 / max(dt, PARTING_TIME));
    let (mut pass, mut rammed) = (0, false);
    while pass < if rammed { RAMMED_PASSES } else { PUSH_PASSES } {
        (pass, rammed) = (pass + 1, false);
        let push = |contact: &Contact, outcomes: &mut [Outcome]| {
            push(contact, movers, outcomes, (rate, parting), &mut rammed)
        };
        if !sweep(contacts, outcomes, pass - 1..=pass, push) {
            break;
        }
        barriers.confine(movers, outcomes, dt, pass);
    }
    for braking in 0..BRAKE_PASSES {
        let since = if braking == 0 { 0 } else { pass };
        pass += 1;
        if !sweep(contacts, outcomes, since..=pass, |contact, outcomes| {
            brake(contact, outcomes, rate, true)
        }) {
            return pass.into();
        }
    }
    pass += 1;
    sweep(contacts, outcomes, 0..=pass, |contact, outcomes| brake(contact, outcomes, rate, false));
    pass.into()
}

/// Makes the last of `passes`, over the pairs that have changed in any of them. Passes go forward
/// and back by turns, so that a push travels either way along a row.
#[inline(always)]
fn sweep(
    contacts: &[Contact],
    outcomes: &mut [Outcome],
    passes: RangeInclusive<u8>,
    mut visit: impl FnMut(&Contact, &mut [Outcome]) -> bool,
) -> bool {
    let ((since, pass), mut changed) = (passes.into_inner(), false);
    let (mut next, stride) =
        if pass % 2 == 1 { (0, 1) } else { (contacts.len().wrapping_sub(1), -1) };
    while let Some(contact) = contacts.get(next) {
        let (a, b) = (contact.a.slot(), contact.b.slot());
        if outcomes[a].changed_in.max(outcomes[b].changed_in) >= since && visit(contact, outcomes) {
            (outcomes[a].changed_in, outcomes[b].changed_in, changed) = (pass, pass, true);
        }
        next = next.wrapping_add_signed(stride);
    }
    changed
}

#[inline(always)]
fn push(
    contact: &Contact,
    movers: &[Mover],
    outcomes: &mut [Outcome],
    (rate, parting): (f32, f32),
    rammed: &mut bool,
) -> bool {
    let (a, b) = (contact.a.slot(), contact.b.slot());
    let least = if contact.gap >= -SLOP * contact.size {
        -max(contact.gap, 0.0) * rate
    } else {
        min(-contact.gap - 0.5 * SLOP * contact.size, GENTLE * contact.size) * parting
    };
    let short = least - (outcomes[b].velocity - outcomes[a].velocity).dot(contact.normal);
    // A pair that is still apart may sink a little, which spares most passes in a loose crowd.
    let haste = if contact.gap > 0.0 { 4.0 * rate } else { min(rate, parting) };
    if short <= CONVERGED * contact.size * haste {
        return false;
    }
    *rammed |= !(contact.a.has(Side::YIELDS) & contact.b.has(Side::YIELDS))
        && !movers[a].is_planted()
        && !movers[b].is_planted();
    for (slot, share) in [(a, -contact.share), (b, 1.0 - contact.share)] {
        if share != 0.0 {
            let mut change = contact.normal * (short * share);
            if !movers[slot].role.has(Role::FLIES) {
                change.z = 0.0;
            }
            outcomes[slot].velocity =
                limit(outcomes[slot].velocity + change, movers[slot].speed_limit);
        }
    }
    true
}

/// Slows whichever of the two close in, until they fit in the room that is left.
#[inline(always)]
fn brake(contact: &Contact, outcomes: &mut [Outcome], rate: f32, trust_retreat: bool) -> bool {
    let (a, b) = (contact.a.slot(), contact.b.slot());
    let towards =
        [outcomes[a].velocity.dot(contact.normal), -outcomes[b].velocity.dot(contact.normal)];
    let mut room = max(contact.gap + DEEPEST * contact.size, 0.0) * rate;
    if trust_retreat && towards[0] + towards[1] <= room || contact.gap < -TANGLED * contact.size {
        return false;
    }
    let sides = [
        (a, towards[0], contact.a.has(Side::YIELDS)),
        (b, towards[1], contact.b.has(Side::YIELDS)),
    ];
    let mut closing = 0.0;
    for (_, towards, yields) in sides {
        if towards > 0.0 && yields {
            closing += towards;
        } else if towards > 0.0 || trust_retreat {
            room -= towards;
        }
    }
    if closing <= max(room, 0.0) {
        return false;
    }
    // A little under the limit, or rounding and loops of bodies would keep the passes going.
    let scale = max(room - CONVERGED * contact.size * rate, 0.0) / closing;
    for (slot, towards, yields) in sides {
        if towards > 0.0 && yields {
            outcomes[slot].velocity *= scale;
        }
    }
    true
}
