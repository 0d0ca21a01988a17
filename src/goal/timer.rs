//! Timers that run out at the same moment at any frame rate.

/// A timer within this share of a step of zero has run out; sums of `dt` are not exact.
pub(super) const TIMER_SLACK: f32 = 1e-3;

/// Runs a timer down, to exactly zero.
#[inline(always)]
pub(super) fn count_down(timer: &mut f32, dt: f32) {
    *timer = if *timer - dt > TIMER_SLACK * dt { *timer - dt } else { 0.0 };
}
