//! ORCA: from the velocity obstacles of the nearest neighbours to a velocity that avoids them.
//!
//! Each of an agent's nearest neighbours rules out a half-space of velocities, as in ORCA (van den
//! Berg, Guy, Lin and Manocha, 2011). Three things differ. The half-spaces are soft, and softer the
//! more an agent is held up, so a crowd never freezes. They lean toward stepping aside, by
//! preference clockwise on the ground plan, so symmetry never deadlocks. And they are solved by a few
//! sweeps of Hildreth's method, which has no branches and so runs for eight agents at once, in 2D or 3D.

use crate::index::MOST_NEAREST;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{Wide, greater, keep, lesser, splat};
use fearless_simd::{f32x8, prelude::*};

/// Bodies plan to pass this many times their summed radii apart.
pub(super) const MARGIN: f32 = 1.05;
/// Sideways speed imagined, as a share of closing speed, when choosing a side to pass on.
const KEEP_RIGHT: f32 = 0.05;
/// The same when choosing between slowing down and stepping aside.
const STEP_ASIDE: f32 = 0.3;
const SWEEPS: usize = 3;

/// An item for each of the nearest neighbours, nearest first.
pub(super) type ByRank<T> = smallvec::SmallVec<[T; MOST_NEAREST]>;

/// What ORCA needs to know about each lane's agent and one neighbour.
pub(super) struct OrcaInput<S: Simd, const IS_3D: bool> {
    pub offset: Wide<S, IS_3D>,
    pub distance: f32x8<S>,
    /// One over the distance.
    pub inverse: f32x8<S>,
    /// The agent's velocity less the neighbour's.
    pub closing: Wide<S, IS_3D>,
    /// The distance between centres at which they plan to pass.
    pub clearance: f32x8<S>,
    pub share: f32x8<S>,
    pub firmness: f32x8<S>,
    /// The lanes in which the agent may always stand still, and so never backs away.
    pub stands_firm: Mask<S>,
    /// The lanes that have such a neighbour, and a direction to it.
    pub counted: Mask<S>,
}

/// The side on which to pass a neighbour.
struct Passing<S: Simd, const IS_3D: bool> {
    /// The sideways part of the closing velocity, and its length.
    aside: Wide<S, IS_3D>,
    aside_speed: f32x8<S>,
    /// The sine of the lean at which the horizon cuts off the cone of collisions.
    cut_off: f32x8<S>,
}

/// The velocities v with `normal.dot(v) >= bound`.
#[derive(Clone, Copy)]
struct HalfSpace<S: Simd, const IS_3D: bool> {
    normal: Wide<S, IS_3D>,
    bound: f32x8<S>,
    firmness: f32x8<S>,
    /// How far it has moved the velocity so far.
    applied: f32x8<S>,
}

/// The velocity nearest to `preferred` that agents now at `velocity` can take, if they look
/// `1 / inverse_horizon` ahead.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn steer<S: Simd, const IS_3D: bool>(
    inputs: &[OrcaInput<S, IS_3D>],
    velocity: Wide<S, IS_3D>,
    preferred: Wide<S, IS_3D>,
    inverse_horizon: f32x8<S>,
) -> Wide<S, IS_3D> {
    // In one loop, each rank's chain of roots and divisions would wait for the last one's.
    let mut passings = ByRank::new();
    for input in inputs {
        passings.push(Passing::of(input, inverse_horizon));
    }
    let mut half_spaces = ByRank::new();
    for (input, passing) in inputs.iter().zip(&passings) {
        let (normal, least) = separating_plane(input, passing, inverse_horizon);
        let bound = normal.dot(velocity) + input.share * (least - normal.dot(input.closing));
        half_spaces.push(HalfSpace {
            normal: normal.keep(input.counted),
            bound: keep(input.counted & !(input.stands_firm & bound.is_gt(0.0)), bound),
            firmness: input.firmness,
            applied: splat(inverse_horizon.simd, 0.0),
        });
    }
    nearest_allowed(preferred, &mut half_spaces)
}

impl<S: Simd, const IS_3D: bool> Passing<S, IS_3D> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn of(input: &OrcaInput<S, IS_3D>, inverse_horizon: f32x8<S>) -> Self {
        let (zero, tiny) = (splat(inverse_horizon.simd, 0.0), f32::MIN_POSITIVE);
        let (towards, closing) = (input.offset * input.inverse, input.closing);
        let along = closing.dot(towards);
        let approach = greater(along, zero);
        // One flier straight above another has no right-hand side, so height lends it one.
        let right = Wide {
            x: if IS_3D { towards.y + towards.z } else { towards.y },
            y: -towards.x,
            z: -towards.x,
        };
        let right =
            if IS_3D { Wide { z: keep(!towards.z.is_eq(0.0), right.z), ..right } } else { right };
        let leaning = closing + right * (approach * KEEP_RIGHT);
        let aside = leaning - towards * leaning.dot(towards);
        let aside_speed = (aside.dot(aside) + tiny).sqrt();
        let spare = input.distance * inverse_horizon - along;
        let sideways = aside_speed + approach * STEP_ASIDE;
        Self { aside, aside_speed, cut_off: spare / (spare * spare + sideways * sideways).sqrt() }
    }
}

/// A plane that parts safe relative velocities from those that collide within `1 / inverse_horizon`: its
/// normal, and the least that a safe one may have along it.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn separating_plane<S: Simd, const IS_3D: bool>(
    input: &OrcaInput<S, IS_3D>,
    passing: &Passing<S, IS_3D>,
    inverse_horizon: f32x8<S>,
) -> (Wide<S, IS_3D>, f32x8<S>) {
    let (zero, one) = (splat(inverse_horizon.simd, 0.0), splat(inverse_horizon.simd, 1.0));
    let OrcaInput { offset, distance, inverse, clearance, .. } = *input;
    // The normal leans back from `aside` by the angle with this sine: along a side of the cone of
    // collisions, or more, up to straight back, where the horizon cuts that cone off.
    let sine = lesser(greater(clearance * inverse, passing.cut_off), one);
    let normal = passing.aside * ((one - sine * sine).sqrt() / passing.aside_speed)
        - offset * inverse * sine;
    // Bodies that already overlap only stop closing; parting them is for the contacts.
    (normal, lesser((clearance - sine * distance) * inverse_horizon, zero))
}

#[inline(always)]
fn nearest_allowed<S: Simd, const IS_3D: bool>(
    mut velocity: Wide<S, IS_3D>,
    half_spaces: &mut [HalfSpace<S, IS_3D>],
) -> Wide<S, IS_3D> {
    for _ in 0..SWEEPS {
        let mut is_settled = Mask::splat(velocity.x.simd, true);
        // The nearest neighbour has the last word.
        for half in half_spaces.iter_mut().rev() {
            // Arranged so that as little as possible waits for the velocity.
            let (stiff, applied) = (half.normal * half.firmness, half.applied);
            let mut change = (half.bound + applied) * half.firmness - applied;
            change = change - stiff.x * velocity.x - stiff.y * velocity.y;
            if IS_3D {
                change -= stiff.z * velocity.z;
            }
            change = greater(change, -applied);
            velocity = velocity + half.normal * change;
            half.applied += change;
            is_settled &= change.is_eq(0.0);
        }
        if is_settled.all_true() {
            break;
        }
    }
    velocity
}
