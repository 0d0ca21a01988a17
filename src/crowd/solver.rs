//! Changes velocities as little as will keep bodies apart.
//!
//! First, pairs push each other, which lets a crowd flow but may not converge. Then whoever would
//! still sink too far into another is slowed down, which always succeeds, because standing still
//! is always safe.

use super::blocks::{Blocks, Changes, DISTRICT};
use super::contact::{ContactLanes, Side, Tolerance};
use super::districts::{Contacts, Part};
use super::mover::Mover;
use super::outcome::Outcome;
use super::solids::Solids;
use super::walls::Walls;
use crate::index::Tree;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, greater, keep, set_bits, splat, with_simd};
use fearless_simd::{f32x8, prelude::*};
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

#[derive(Clone, Copy)]
enum Task {
    Push,
    Brake { trust_retreat: bool },
}

/// All that stands still and stops bodies.
#[derive(Default)]
pub(crate) struct Barriers {
    pub walls: Walls,
    pub solids: Solids,
}

impl Barriers {
    /// Deals with the velocities that have changed since it last did.
    pub fn confine(&mut self, outcomes: &mut [Outcome], dt: f32) {
        self.walls.confine(outcomes, dt);
        self.solids.confine(outcomes, dt);
    }
}

/// Takes velocities that are already [confined](Barriers::confine), and returns the number of passes made.
pub(crate) fn solve(
    tree: &Tree,
    contacts: &mut Contacts,
    barriers: &mut Barriers,
    movers: &[Mover],
    outcomes: &mut [Outcome],
    dt: f32,
) -> usize {
    contacts.sweep(outcomes, |part| feel(part, movers));
    let tolerance = Tolerance::new(dt);
    let make_pass = |contacts: &mut Contacts, outcomes: &mut [Outcome], number: u8, task: Task| {
        // Passes go forward and back by turns, so that a push travels either way along a row.
        let is_extra = number >= PUSH_PASSES && matches!(task, Task::Push);
        let pass = Pass { task, forward: number % 2 == 1, is_extra, tolerance };
        contacts.changes.iter_mut().for_each(Changes::start_pass);
        contacts.sweep(outcomes, |part| pass.run(tree, part))
    };
    let (mut pass, mut effect) = (0, Effect::None);
    while pass < if effect == Effect::Rammed { RAMMED_PASSES } else { PUSH_PASSES } {
        pass += 1;
        effect = make_pass(contacts, outcomes, pass, Task::Push);
        barriers.confine(outcomes, dt);
        if effect == Effect::None {
            break;
        }
    }
    contacts.changes.fill(Changes::ALL);
    for _ in 0..BRAKE_PASSES {
        pass += 1;
        if make_pass(contacts, outcomes, pass, Task::Brake { trust_retreat: true }) == Effect::None
        {
            return pass.into();
        }
    }
    contacts.changes.fill(Changes::ALL);
    make_pass(contacts, outcomes, pass + 1, Task::Brake { trust_retreat: false });
    usize::from(pass) + 1
}

fn feel(Part { contacts, outcomes, first, .. }: Part<'_>, movers: &[Mover]) {
    for ContactLanes { sides, normal, .. } in contacts {
        let feels = |bits: u64, &side: &i32| bits << 1 | u64::from(Side(side).has(Side::FEELS));
        for bit in set_bits(sides.as_flattened().iter().rfold(0, feels)) {
            let (side, lane) = (bit / LANES % 2, bit % LANES);
            let (own, other) = (Side(sides[side][lane]), Side(sides[1 - side][lane]));
            let normal = Vec3::from(normal.map(|axis| axis[lane])) * [1.0, -1.0][side];
            let touch = &mut outcomes[own.ordinal() - first].touch;
            touch.feel(&movers[own.ordinal()], own, &movers[other.ordinal()], normal);
        }
    }
}

struct Pass {
    task: Task,
    forward: bool,
    /// Whether it goes on only in districts in which somebody is rammed.
    is_extra: bool,
    tolerance: Tolerance,
}

impl Pass {
    #[inline(never)]
    fn run(&self, tree: &Tree, part: Part<'_>) -> Effect {
        if tree.is_3d {
            with_simd!(tree.simd, simd => self.sweep::<_, true>(simd, part))
        } else {
            with_simd!(tree.simd, simd => self.sweep::<_, false>(simd, part))
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, const IS_3D: bool>(&self, simd: S, part: Part<'_>) -> Effect {
        let (Part { contacts, outcomes, changes, first }, mut most) = (part, Effect::None);
        let is_border = changes.len() > 1;
        if !changes.iter().any(|changes| changes.recent.meets(&Blocks::ALL)) {
            return most;
        }
        for i in 0..contacts.len() {
            let lanes = &contacts[if self.forward { i } else { contacts.len() - 1 - i }];
            if !is_border && !lanes.blocks.meets(&changes[0].recent) {
                continue;
            }
            let mut velocities = [
                Outcome::velocities::<S, IS_3D>(simd, outcomes, &lanes.ordinals(0, first)),
                Outcome::velocities(simd, outcomes, &lanes.ordinals(1, first)),
            ];
            let [changed, spreads] = match self.task {
                Task::Push => push(lanes, &self.tolerance, &mut velocities),
                Task::Brake { trust_retreat } => {
                    [brake(lanes, &self.tolerance, &mut velocities, trust_retreat); 2]
                }
            };
            for lane in set_bits(changed.to_bitmask()).map(|lane| lane % LANES) {
                for (side, velocities) in lanes.sides.iter().zip(&velocities) {
                    let index = Side(side[lane]).ordinal() - first;
                    let (velocity, new) = (&mut outcomes[index].velocity, velocities.lane(lane));
                    *velocity = if IS_3D { new } else { new.with_z(velocity.z) };
                }
            }
            for lane in set_bits(spreads.to_bitmask()).map(|lane| lane % LANES) {
                for side in &lanes.sides {
                    let index = Side(side[lane]).ordinal() - first;
                    changes[index / DISTRICT].add(index);
                }
                let rammed = Side(lanes.sides[0][lane]).has(Side::RAMMED);
                most = most.max(if rammed { Effect::Rammed } else { Effect::Changed });
            }
        }
        if self.is_extra && most != Effect::Rammed && !is_border {
            changes[0].settle();
        }
        most
    }
}

/// Returns the lanes that it changed, and those in which that is worth passing on.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn push<S: Simd, const IS_3D: bool>(
    lanes: &ContactLanes,
    tolerance: &Tolerance,
    [a, b]: &mut [Wide<S, IS_3D>; 2],
) -> [Mask<S>; 2] {
    let (simd, normal) = (a.x.simd, lanes.normal(a.x.simd));
    let short = f32x8::load_array(simd, lanes.push_below) - (*b - *a).dot(normal);
    let pushes = short.is_gt(0.0);
    if !pushes.any_true() {
        return [pushes; 2];
    }
    let slack = (lanes.has(simd, 0, Side::APART))
        .select(splat(simd, tolerance.apart), splat(simd, tolerance.touching));
    let short = short + slack * f32x8::load_array(simd, lanes.size);
    let (mut share, opposed) =
        (f32x8::load_array(simd, lanes.share), lanes.has(simd, 0, Side::OPPOSED));
    if opposed.any_true() {
        // Whoever closes in is stopped, and so shoves nobody.
        let zero = splat(simd, 0.0);
        let (by_a, by_b) = (greater(a.dot(normal), zero), greater(-b.dot(normal), zero));
        share = (opposed & (by_a + by_b).is_gt(0.0)).select(by_a / (by_a + by_b), share);
    }
    for (side, velocity, share) in [(0, a, -share), (1, b, splat(simd, 1.0) - share)] {
        let change = (normal * (short * share)).keep_height(lanes.has(simd, side, Side::FLIES));
        let pushed = (*velocity + change).limit(f32x8::load_array(simd, lanes.speed_limits[side]));
        *velocity = pushed.select(pushes & !share.is_eq(0.0), *velocity);
    }
    [pushes, pushes & short.is_gt(f32x8::load_array(simd, lanes.size) * tolerance.spreading)]
}

/// Slows whichever of two close in, until they fit in the room that is left. Returns those lanes.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn brake<S: Simd, const IS_3D: bool>(
    lanes: &ContactLanes,
    tolerance: &Tolerance,
    [a, b]: &mut [Wide<S, IS_3D>; 2],
    trust_retreat: bool,
) -> Mask<S> {
    let (simd, normal) = (a.x.simd, lanes.normal(a.x.simd));
    let (zero, trusts) = (splat(simd, 0.0), Mask::splat(simd, trust_retreat));
    let (towards, mut room) =
        ([a.dot(normal), -b.dot(normal)], f32x8::load_array(simd, lanes.brake_above));
    let fits = trusts & (towards[0] + towards[1]).is_le(room);
    if fits.all_true() {
        return !fits;
    }
    let (mut closing, mut slows) = (zero, [fits; 2]);
    for (side, towards) in towards.into_iter().enumerate() {
        slows[side] = towards.is_gt(0.0) & lanes.has(simd, side, Side::YIELDS);
        closing += keep(slows[side], towards);
        room -= keep(!slows[side] & (towards.is_gt(0.0) | trusts), towards);
    }
    let brakes = !fits & closing.is_gt(greater(room, zero));
    let margin = f32x8::load_array(simd, lanes.size) * tolerance.braking;
    let scale = greater(room - margin, zero) / closing;
    *a = (*a * scale).select(brakes & slows[0], *a);
    *b = (*b * scale).select(brakes & slows[1], *b);
    brakes
}
