//! Pairs of bodies that may touch within the step.

use super::blocks::Blocks;
use super::outcome::PARTING_TIME;
use crate::math::mask::{Compare, Mask};
use crate::math::max;
use crate::math::wide::{LANES, Wide, greater, lesser, splat};
use crate::types::MAX_AGENTS;
use fearless_simd::{f32x8, i32x8, prelude::*};

// Overlaps are shares of the summed radii.
/// No step deepens an overlap past this.
pub(super) const DEEPEST: f32 = 0.04;
/// An overlap this small is left alone, so that a packed crowd can be exactly still.
const SLOP: f32 = 0.01;
/// Bodies that the game put deeper into each other than this may slide past as they part.
const TANGLED: f32 = 0.08;
/// An error this small in one step is not worth a push.
const CONVERGED: f32 = 0.0005;
/// After a push that mends less than this in one step, the neighbours can wait for the next step.
const SLIGHT: f32 = 0.006;
/// A deeper overlap than this is pushed out no faster, or a pile would boil.
const GENTLE: f32 = 0.12;

/// One body of a contact: its ordinal, and flags for how it stands to the other.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Side(pub(super) i32);

const _: () = assert!(MAX_AGENTS <= Side::ORDINAL as usize);

impl Side {
    const ORDINAL: i32 = (1 << 23) - 1;
    pub const FLIES: i32 = 1 << 23;
    /// The other can move it or slow it.
    pub const YIELDS: i32 = 1 << 24;
    /// The two are opponents, and both can move.
    pub const OPPOSED: i32 = 1 << 25;
    /// There is a gap between the two.
    pub const APART: i32 = 1 << 26;
    /// One of the two moves, and does not yield.
    pub const RAMMED: i32 = 1 << 27;

    #[inline(always)]
    pub fn ordinal(self) -> usize {
        (self.0 & Self::ORDINAL) as usize
    }

    #[inline(always)]
    pub fn has(self, flag: i32) -> bool {
        self.0 & flag != 0
    }
}

/// Eight contacts, one to a lane, of which no two share a body. Spare lanes repeat the last contact.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ContactLanes {
    /// The [`Side`]s of the first bodies, and of the second.
    pub sides: [[i32; LANES]; 2],
    /// Those that hold them.
    pub blocks: Blocks,
    /// From the first body to the second, by axis. Its [`Rises`] are kept apart.
    pub normal: [[f32; LANES]; 2],
    /// The share of a push that the first takes; the second takes the rest.
    pub share: [f32; LANES],
    /// They are pushed if they part more slowly than this. It is negative if they have room to close.
    pub push_below: [f32; LANES],
    /// They are slowed if they close faster than this.
    pub brake_above: [f32; LANES],
    /// Their summed radii.
    pub size: [f32; LANES],
}

impl ContactLanes {
    /// The ordinals on one `side`, counted from `first`.
    #[inline(always)]
    pub fn ordinals(&self, side: usize, first: usize) -> [usize; LANES] {
        let mut ordinals = [0; LANES];
        for (ordinal, &side) in ordinals.iter_mut().zip(&self.sides[side]) {
            *ordinal = Side(side).ordinal() - first;
        }
        ordinals
    }

    /// The lanes in which one `side` has a flag.
    #[inline(always)]
    pub fn has<S: Simd>(&self, simd: S, side: usize, flag: i32) -> Mask<S> {
        (i32x8::load_array(simd, self.sides[side]) & flag).is_gt(0)
    }

    #[inline(always)]
    pub fn normal<S: Simd, const IS_3D: bool>(&self, simd: S, rises: &Rises) -> Wide<S, IS_3D> {
        let [x, y] = self.normal;
        Wide {
            x: f32x8::load_array(simd, x),
            y: f32x8::load_array(simd, y),
            z: f32x8::load_array(simd, *rises),
        }
    }
}

/// The heights of the normals of eight contacts. A level crowd has no need of them.
pub(super) type Rises = [f32; LANES];

/// The errors in speed that the solver lets pass, for each unit of two bodies' summed radii.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub touching: f32,
    /// A pair that is still apart may sink a little, which spares most passes in a loose crowd.
    pub apart: f32,
    /// Braking goes this much too far, or rounding and loops of bodies would keep the passes going.
    pub braking: f32,
    /// A smaller push than this is not passed on.
    pub spreading: f32,
}

impl Tolerance {
    #[inline(always)]
    pub fn new(dt: f32) -> Self {
        let braking = CONVERGED / dt;
        Self {
            touching: CONVERGED / max(dt, PARTING_TIME),
            apart: 4.0 * braking,
            braking,
            spreading: SLIGHT / dt,
        }
    }
}

/// `push_below` and `brake_above`, for bodies whose radii sum to `size`, and that may be squeezed by
/// `give` beyond their `gap`.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn thresholds<S: Simd>(
    gap: f32x8<S>,
    give: f32x8<S>,
    size: f32x8<S>,
    dt: f32,
) -> [f32x8<S>; 2] {
    let (zero, rate, tolerance) = (splat(gap.simd, 0.0), 1.0 / dt, Tolerance::new(dt));
    let overlap = lesser(-gap - size * (0.5 * SLOP), size * GENTLE);
    let parting = (gap.is_ge(size * -SLOP))
        .select(-greater(gap, zero) * rate, overlap * (1.0 / max(dt, PARTING_TIME)));
    let slack = gap.is_gt(0.0).select(size * tolerance.apart, size * tolerance.touching);
    let room = greater(gap + give + size * DEEPEST, zero);
    let is_tangled = (gap + give).is_lt(size * -TANGLED);
    [parting - slack, is_tangled.select(splat(gap.simd, f32::INFINITY), room * rate)]
}
