//! [`limit_change`](super::limit_change) for eight movers at once.

use super::mover::{Mover, Role};
use super::outcome::Outcome;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, each, fours, lesser, splat};
use crate::types::Profile;
use fearless_simd::{f32x8, i32x8, prelude::*};

/// Gives up to eight `movers` the velocities nearest to [their choices](Mover::choice) that they can
/// reach in `dt`. Returns a bit for each that has other limits too, and is left with its choice.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(crate) fn limit_plain<S: Simd>(
    simd: S,
    movers: &[Mover],
    profiles: &[Profile],
    outcomes: &mut [Outcome],
    dt: f32,
) -> u64 {
    let count = movers.len();
    let mut lanes = [(&movers[0], &outcomes[0]); LANES];
    match (movers.first_chunk::<LANES>(), outcomes.first_chunk::<LANES>()) {
        (Some(movers), Some(outcomes)) => {
            (0..LANES).for_each(|i| lanes[i] = (&movers[i], &outcomes[i]))
        }
        _ => {
            lanes.iter_mut().zip(movers.iter().zip(&*outcomes)).for_each(|(lane, own)| *lane = own)
        }
    }
    let [x, y, z, _] = fours(simd, &lanes, |(m, _)| m.velocity.extend(m.radius).into());
    let current = Wide::<S, true> { x, y, z };
    let [x, y, z, _] = fours(simd, &lanes, |(m, _)| m.preferred.extend(0.0).into());
    let preferred = Wide { x, y, z };
    let [x, y, z, _] = fours(simd, &lanes, |(_, outcome)| outcome.velocity.extend(0.0).into());
    let role: i32x8<S> = each(simd, &lanes, |(m, _)| f32::from_bits(m.role.0 as u32)).bitcast();
    let [coasts, stuck, plain, sets_off] = [
        (role & Role::COASTS.0).is_gt(0),
        (role & Role::STUCK.0).is_gt(0),
        (role & Role::PLAIN.0).is_gt(0),
        (role & Role::SETS_OFF.0).is_gt(0),
    ];
    let chosen = preferred.keep(!stuck).select(coasts, Wide { x, y, z });

    let acceleration = each(simd, &lanes, |(m, _)| profiles[m.profile as usize].acceleration);
    let (one, change) = (splat(simd, 1.0), chosen - current);
    let share = lesser(acceleration * dt / change.dot(change).sqrt(), one);
    let reached = (current * (one - share) + chosen * share)
        .limit(each(simd, &lanes, |(m, _)| m.speed_limit));
    let others = Mask::first(simd, count) & (!plain | sets_off);
    let velocities = chosen.select(others, reached);
    for (lane, outcome) in outcomes.iter_mut().enumerate().take(LANES) {
        outcome.velocity = velocities.lane(lane);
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
