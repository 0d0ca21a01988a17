//! One pass of the solver over the contacts of a district, eight at a time.

use super::blocks::{Blocks, DISTRICT};
use super::contact::{ContactLanes, Side, Tolerance};
use super::districts::Part;
use super::outcome::Outcome;
use crate::index::Tree;
use crate::math::fetch_at;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, greater, keep, set_bits, splat, with_simd};
use fearless_simd::{f32x8, prelude::*};

/// Contacts are prefetched this many sets ahead.
const AHEAD: usize = 4;

/// What a pass did to any pair, at most. A push too slight to be passed on counts as none.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    #[default]
    None,
    Changed,
    /// One was pushed by a moving body that does not yield.
    Rammed,
}

#[derive(Clone, Copy)]
pub(super) enum Task {
    Push,
    Brake { trust_retreat: bool },
}

pub(super) struct Pass {
    pub task: Task,
    pub forward: bool,
    /// Whether it goes on only in districts in which somebody is rammed.
    pub is_extra: bool,
    pub tolerance: Tolerance,
}

impl Pass {
    #[inline(never)]
    pub fn run(&self, tree: &Tree, part: Part<'_>) -> Effect {
        if tree.is_3d {
            with_simd!(tree.simd, simd => self.sweep::<_, true>(simd, part))
        } else {
            with_simd!(tree.simd, simd => self.sweep::<_, false>(simd, part))
        }
    }

    #[inline(always)]
    fn sweep<S: Simd, const IS_3D: bool>(&self, simd: S, part: Part<'_>) -> Effect {
        let (Part { contacts, rises, bodies: outcomes, changes, first }, mut most) =
            (part, Effect::None);
        // On a border this has the blocks of all districts, and so errs toward a visit.
        let mut recent = changes.iter().fold(Blocks::default(), |all, one| all.union(&one.recent));
        if !recent.meets(&Blocks::ALL) {
            return most;
        }
        for i in 0..contacts.len() {
            let i = if self.forward { i } else { contacts.len() - 1 - i };
            let lanes = &contacts[i];
            fetch_at(contacts, if self.forward { i + AHEAD } else { i.wrapping_sub(AHEAD) });
            if !lanes.blocks.meets(&recent) {
                continue;
            }
            let sides = [lanes.ordinals(0, first), lanes.ordinals(1, first)];
            let (a, a_limit) = Outcome::pick::<S, IS_3D>(simd, outcomes, &sides[0]);
            let (b, b_limit) = Outcome::pick(simd, outcomes, &sides[1]);
            let (mut velocities, limits) = ([a, b], [a_limit, b_limit]);
            let normal = lanes.normal(simd, if IS_3D { &rises[i] } else { &[0.0; LANES] });
            let [changed, spreads] = match self.task {
                Task::Push => push(lanes, normal, &self.tolerance, limits, &mut velocities),
                Task::Brake { trust_retreat } => {
                    [brake(lanes, normal, &self.tolerance, &mut velocities, trust_retreat); 2]
                }
            };
            if !changed.any_true() {
                continue;
            }
            let rows = [velocities[0].by_lane(a_limit), velocities[1].by_lane(b_limit)];
            for lane in set_bits(changed.to_bitmask()).map(|lane| lane % LANES) {
                for (side, rows) in lanes.sides.iter().zip(&rows) {
                    let index = Side(side[lane]).ordinal() - first;
                    outcomes[index] = Outcome::of_row(rows[lane]);
                    changes[index / DISTRICT].nudged.add(index);
                }
            }
            for lane in set_bits(spreads.to_bitmask()).map(|lane| lane % LANES) {
                for side in &lanes.sides {
                    let index = Side(side[lane]).ordinal() - first;
                    changes[index / DISTRICT].add(index);
                    recent.add(index);
                }
                let rammed = Side(lanes.sides[0][lane]).has(Side::RAMMED);
                most = most.max(if rammed { Effect::Rammed } else { Effect::Changed });
            }
        }
        if let [own] = changes
            && self.is_extra
            && most != Effect::Rammed
        {
            own.settle();
        }
        most
    }
}

/// Returns the lanes that it changed, and those in which that is worth passing on.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn push<S: Simd, const IS_3D: bool>(
    lanes: &ContactLanes,
    normal: Wide<S, IS_3D>,
    tolerance: &Tolerance,
    speed_limits: [f32x8<S>; 2],
    [a, b]: &mut [Wide<S, IS_3D>; 2],
) -> [Mask<S>; 2] {
    let simd = a.x.simd;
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
        let pushed = (*velocity + change).limit(speed_limits[side]);
        *velocity = pushed.select(pushes & !share.is_eq(0.0), *velocity);
    }
    [pushes, pushes & short.is_gt(f32x8::load_array(simd, lanes.size) * tolerance.spreading)]
}

/// Slows whichever of two close in, until they fit in the room that is left. Returns those lanes.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn brake<S: Simd, const IS_3D: bool>(
    lanes: &ContactLanes,
    normal: Wide<S, IS_3D>,
    tolerance: &Tolerance,
    [a, b]: &mut [Wide<S, IS_3D>; 2],
    trust_retreat: bool,
) -> Mask<S> {
    let simd = a.x.simd;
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
