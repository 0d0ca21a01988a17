//! [`limit_change`](super::limit_change) for eight movers at once.

use super::mover::{Headway, Mover, Role};
use super::outcome::Outcome;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{Wide, each, each_word, eight, fours, lesser, splat};
use crate::types::Profile;
use fearless_simd::{f32x8, prelude::*};

/// Gives up to eight `movers` the velocities nearest to [their choices](Mover::choice) that they can
/// reach in `dt`. Returns a bit for each that has other limits too, and is left with its choice.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn limit_plain<S: Simd, const IS_3D: bool>(
    simd: S,
    (movers, headways): (&[Mover], &[Headway]),
    profiles: &[Profile],
    outcomes: &mut [Outcome],
    dt: f32,
) -> u64 {
    let spare = &mut (None, None, None);
    let (own, chosen) = (eight(movers, &mut spare.0), eight(outcomes, &mut spare.1));
    let (current, _) =
        Wide::<S, IS_3D>::with_fourth(simd, eight(headways, &mut spare.2), Headway::as_row);
    let (preferred, _) = Wide::with_fourth(simd, own, Mover::preferred_row);
    let (chosen, _) = Wide::with_fourth(simd, chosen, Outcome::as_row);
    let role = each_word(simd, own, |m| m.role.0 as u32);
    let [coasts, stuck, plain, sets_off] = [
        (role & Role::COASTS.0).is_gt(0),
        (role & Role::STUCK.0).is_gt(0),
        (role & Role::PLAIN.0).is_gt(0),
        (role & Role::SETS_OFF.0).is_gt(0),
    ];
    let chosen = preferred.keep(!stuck).select(coasts, chosen);

    let [max_speed, min_speed, _, acceleration] = fours(simd, own, |mover| {
        let it = &profiles[mover.profile as usize];
        [it.max_speed, it.min_speed, it.pushed_speed, it.acceleration]
    });
    let (reached, is_done) =
        limit_changes(current, chosen, acceleration * dt, max_speed, min_speed);
    let others = Mask::first(simd, movers.len()) & (!(plain & is_done) | sets_off);
    let rows = chosen.select(others, reached).by_lane(each(simd, own, |m| m.speed_limit));
    for (outcome, row) in outcomes.iter_mut().zip(rows) {
        *outcome = Outcome::of_row(row);
    }
    others.to_bitmask()
}

/// For bodies whose velocities change by no more than `most` in this step, the nearest to `preferred`
/// that they reach. Also returns the lanes that have a direction in which to keep up a `min_speed`.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn limit_changes<S: Simd, const IS_3D: bool>(
    current: Wide<S, IS_3D>,
    preferred: Wide<S, IS_3D>,
    most: f32x8<S>,
    max_speed: f32x8<S>,
    min_speed: f32x8<S>,
) -> (Wide<S, IS_3D>, Mask<S>) {
    let (one, change, keeps_up) =
        (splat(most.simd, 1.0), preferred - current, min_speed.is_gt(0.0));
    let share = lesser(most / change.dot(change).sqrt(), one);
    let reached = current * (one - share) + preferred * share;
    if !keeps_up.any_true() {
        return (reached.limit(max_speed), !keeps_up);
    }
    let eased =
        preferred.select(change.dot(change).is_le(most * most), current + change.limit(most));
    let reached = eased.select(keeps_up, reached).limit(max_speed);
    let (is_fast, (way, speed)) =
        (reached.dot(reached).is_ge(min_speed * min_speed), reached.unit_and_length());
    (reached.select(is_fast, way * min_speed), is_fast | speed.is_gt(0.0))
}
