//! Changes velocities as little as will keep bodies apart.
//!
//! First, pairs push each other, which lets a crowd flow but may not converge. Then whoever would
//! still sink too far into another is slowed down, which always succeeds, because standing still
//! is always safe.

use super::contact::{Contact, DEEPEST, Side};
use super::districts::Contacts;
use super::mover::{Mover, Role};
use super::outcome::{Outcome, PARTING_TIME};
use super::solids::{self, SolidPlane};
use super::walls::Walls;
use crate::math::{limit, max, min};
use alloc::vec::Vec;
use core::ops::RangeInclusive;
use glam::Vec3;

// Overlaps are shares of the summed radii.
/// An overlap this small is left alone, so that a packed crowd can be exactly still.
const SLOP: f32 = 0.01;
/// Bodies that the game put deeper into each other than this may slide past as they part.
const TANGLED: f32 = 0.08;
/// An error this small in one step is not worth a push.
const CONVERGED: f32 = 0.0005;
/// A deeper overlap than this is pushed out no faster, or a pile would boil.
const GENTLE: f32 = 0.12;
const PUSH_PASSES: u8 = 12;
/// Slowing down is no escape from a body that never yields, so one of those gets more passes.
const RAMMED_PASSES: u8 = 64;
/// After this many passes of slowing down, nobody counts on another's retreat any more.
const BRAKE_PASSES: u8 = 48;

/// What a pass did to a pair, or the most that it did to any.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    #[default]
    None,
    Changed,
    /// One was pushed by a moving body that does not yield.
    Rammed,
}

/// All that stands still and stops bodies.
#[derive(Default)]
pub(crate) struct Barriers {
    pub walls: Walls,
    pub solids: Vec<SolidPlane>,
}

impl Barriers {
    /// Deals with the velocities that have changed in `pass`. All have in pass 0.
    pub fn confine(&self, movers: &[Mover], outcomes: &mut [Outcome], dt: f32, pass: u8) {
        self.walls.confine(movers, outcomes, dt, pass);
        solids::confine(&self.solids, movers, outcomes, dt, pass);
    }
}

/// Takes velocities that are already [confined](Barriers::confine), and returns the number of passes made.
pub(crate) fn solve(
    contacts: &Contacts,
    barriers: &Barriers,
    movers: &[Mover],
    outcomes: &mut [Outcome],
    dt: f32,
) -> usize {
    contacts.sweep(outcomes, true, |contact, pair| feel(contact, movers, pair));
    let (rate, parting) = (1.0 / dt, 1.0 / max(dt, PARTING_TIME));
    let (mut pass, mut effect) = (0, Effect::None);
    while pass < if effect == Effect::Rammed { RAMMED_PASSES } else { PUSH_PASSES } {
        pass += 1;
        effect = make_pass(contacts, outcomes, pass - 1..=pass, |contact, pair| {
            push(contact, movers, pair, (rate, parting))
        });
        if effect == Effect::None {
            break;
        }
        barriers.confine(movers, outcomes, dt, pass);
    }
    let mut slow_down = |passes, trust_retreat| {
        make_pass(contacts, outcomes, passes, |contact, pair| {
            brake(contact, pair, rate, trust_retreat)
        })
    };
    for braking in 0..BRAKE_PASSES {
        let since = if braking == 0 { 0 } else { pass };
        pass += 1;
        if slow_down(since..=pass, true) == Effect::None {
            return pass.into();
        }
    }
    slow_down(0..=pass + 1, false);
    usize::from(pass) + 1
}

/// Makes the last of `passes`, over the pairs that have changed in any of them. Passes go forward
/// and back by turns, so that a push travels either way along a row.
#[inline(always)]
fn make_pass(
    contacts: &Contacts,
    outcomes: &mut [Outcome],
    passes: RangeInclusive<u8>,
    visit: impl Fn(&Contact, [&mut Vec3; 2]) -> Effect + Sync,
) -> Effect {
    let (since, pass) = passes.into_inner();
    contacts.sweep(outcomes, pass % 2 == 1, move |contact, [a, b]| {
        if a.changed_in.max(b.changed_in) < since {
            return Effect::None;
        }
        let effect = visit(contact, [&mut a.velocity, &mut b.velocity]);
        if effect != Effect::None {
            (a.changed_in, b.changed_in) = (pass, pass);
        }
        effect
    })
}

#[inline(always)]
fn feel(contact: &Contact, movers: &[Mover], [first, second]: [&mut Outcome; 2]) {
    let &Contact { a, b, normal, .. } = contact;
    for (outcome, own, other, normal) in [(first, a, b, normal), (second, b, a, -normal)] {
        if own.has(Side::FEELS) {
            outcome.touch.feel(&movers[own.ordinal()], own, &movers[other.ordinal()], normal);
        }
    }
}

#[inline(always)]
fn push(
    contact: &Contact,
    movers: &[Mover],
    [a, b]: [&mut Vec3; 2],
    (rate, parting): (f32, f32),
) -> Effect {
    let least = if contact.gap >= -SLOP * contact.size {
        -max(contact.gap, 0.0) * rate
    } else {
        min(-contact.gap - 0.5 * SLOP * contact.size, GENTLE * contact.size) * parting
    };
    let short = least - (*b - *a).dot(contact.normal);
    // A pair that is still apart may sink a little, which spares most passes in a loose crowd.
    let haste = if contact.gap > 0.0 { 4.0 * rate } else { min(rate, parting) };
    if short <= CONVERGED * contact.size * haste {
        return Effect::None;
    }
    let (first, second) = (&movers[contact.a.ordinal()], &movers[contact.b.ordinal()]);
    let mut share = contact.share;
    if contact.a.has(Side::OPPOSED) {
        // Whoever closes in is stopped, and so shoves nobody.
        let blame = |a: Vec3, b: Vec3| {
            let (by_a, by_b) = (max(a.dot(contact.normal), 0.0), max(-b.dot(contact.normal), 0.0));
            (by_a + by_b > 0.0).then(|| by_a / (by_a + by_b))
        };
        let will = |mover: &Mover| contact.normal * mover.preferred.length();
        share = blame(*a, *b).or_else(|| blame(will(first), -will(second))).unwrap_or(share);
    }
    for (velocity, mover, share) in [(a, first, -share), (b, second, 1.0 - share)] {
        if share != 0.0 {
            let mut change = contact.normal * (short * share);
            if !mover.role.has(Role::FLIES) {
                change.z = 0.0;
            }
            *velocity = limit(*velocity + change, mover.speed_limit);
        }
    }
    let both_yield = contact.a.has(Side::YIELDS) & contact.b.has(Side::YIELDS);
    if both_yield || first.is_planted() || second.is_planted() {
        Effect::Changed
    } else {
        Effect::Rammed
    }
}

/// Slows whichever of the two close in, until they fit in the room that is left.
#[inline(always)]
fn brake(contact: &Contact, [a, b]: [&mut Vec3; 2], rate: f32, trust_retreat: bool) -> Effect {
    let towards = [a.dot(contact.normal), -b.dot(contact.normal)];
    let mut room = max(contact.gap + contact.give + DEEPEST * contact.size, 0.0) * rate;
    if trust_retreat && towards[0] + towards[1] <= room
        || contact.gap + contact.give < -TANGLED * contact.size
    {
        return Effect::None;
    }
    let sides = [
        (a, towards[0], contact.a.has(Side::YIELDS)),
        (b, towards[1], contact.b.has(Side::YIELDS)),
    ];
    let mut closing = 0.0;
    for &(_, towards, yields) in &sides {
        if towards > 0.0 && yields {
            closing += towards;
        } else if towards > 0.0 || trust_retreat {
            room -= towards;
        }
    }
    if closing <= max(room, 0.0) {
        return Effect::None;
    }
    // A little under the limit, or rounding and loops of bodies would keep the passes going.
    let scale = max(room - CONVERGED * contact.size * rate, 0.0) / closing;
    for (velocity, towards, yields) in sides {
        if towards > 0.0 && yields {
            *velocity *= scale;
        }
    }
    Effect::Changed
}
