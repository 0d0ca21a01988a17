//! Changes velocities as little as will keep bodies apart.
//!
//! First, pairs push each other, which lets a crowd flow but may not converge. Then whoever would
//! still sink too far into another is slowed down, which always succeeds, because standing still
//! is always safe.

use super::contact::{Contact, Side, Tolerance};
use super::districts::Contacts;
use super::mover::{Mover, Role};
use super::outcome::Outcome;
use super::solids::{self, SolidPlane};
use super::walls::Walls;
use crate::math::{limit, max};
use alloc::vec::Vec;
use glam::Vec3;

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
    let tolerance = &Tolerance::new(dt);
    let (mut pass, mut effect) = (0, Effect::None);
    while pass < if effect == Effect::Rammed { RAMMED_PASSES } else { PUSH_PASSES } {
        pass += 1;
        effect = make_pass(contacts, outcomes, pass, |contact, pair| {
            push(contact, movers, tolerance, pair)
        });
        if effect == Effect::None {
            break;
        }
        barriers.confine(movers, outcomes, dt, pass);
    }
    let mut slow_down = |pass, trust_retreat| {
        make_pass(contacts, outcomes, pass, |contact, pair| {
            brake(contact, movers, tolerance, pair, trust_retreat)
        })
    };
    for _ in 0..BRAKE_PASSES {
        pass += 1;
        if slow_down(pass, true) == Effect::None {
            return pass.into();
        }
    }
    slow_down(pass + 1, false);
    usize::from(pass) + 1
}

/// Passes go forward and back by turns, so that a push travels either way along a row.
#[inline(always)]
fn make_pass(
    contacts: &Contacts,
    outcomes: &mut [Outcome],
    pass: u8,
    visit: impl Fn(&Contact, [&mut Vec3; 2]) -> Effect + Sync,
) -> Effect {
    contacts.sweep(outcomes, pass % 2 == 1, move |contact, [a, b]| {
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
    tolerance: &Tolerance,
    [a, b]: [&mut Vec3; 2],
) -> Effect {
    let short = contact.push_below - (*b - *a).dot(contact.normal);
    if short <= 0.0 {
        return Effect::None;
    }
    let (first, second) = (&movers[contact.a.ordinal()], &movers[contact.b.ordinal()]);
    let slack = if contact.a.has(Side::APART) { tolerance.apart } else { tolerance.touching };
    let (short, mut share) = (short + slack * (first.radius + second.radius), contact.share);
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
fn brake(
    contact: &Contact,
    movers: &[Mover],
    tolerance: &Tolerance,
    [a, b]: [&mut Vec3; 2],
    trust_retreat: bool,
) -> Effect {
    let towards = [a.dot(contact.normal), -b.dot(contact.normal)];
    let mut room = contact.brake_above;
    if trust_retreat && towards[0] + towards[1] <= room {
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
    let size = movers[contact.a.ordinal()].radius + movers[contact.b.ordinal()].radius;
    let scale = max(room - tolerance.braking * size, 0.0) / closing;
    for (velocity, towards, yields) in sides {
        if towards > 0.0 && yields {
            *velocity *= scale;
        }
    }
    Effect::Changed
}
