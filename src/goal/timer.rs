//! Timers that run out at the same moment at any frame rate.

/// A timer within this share of a step of zero has run out; sums of `dt` are not exact.
pub(super) const TIMER_SLACK: f32 = 1e-3;

/// Runs a timer down, to exactly zero.
#[inline(always)]
pub(super) fn count_down(timer: &mut f32, dt: f32) {
    *timer = if *timer - dt > TIMER_SLACK * dt { *timer - dt } else { 0.0 };
}

/// A timer after `dt`. In the step in which it runs out it is negative by the time left over.
#[inline(always)]
pub(super) fn with_remainder(timer: f32, dt: f32) -> f32 {
    if timer > 0.0 && (timer - dt).abs() > TIMER_SLACK * dt { timer - dt } else { 0.0 }
}
