//! [`Progress`] for eight agents at once, where none has anything to go round or to give way to.

use super::claim::Packed;
use super::progress::{
    BLOCKED_AFTER, CRAWL, FREE, FRUSTRATION_LAG, HELD_UP, Joining, NEW_AIM, Progress, Sleep,
    Station, UP_TO_SPEED, WORTHWHILE,
};
use super::touch::Touch;
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, by_lane, fours, greater, keep, lesser, splat};
use fearless_simd::{f32x8, prelude::*};
use glam::Vec3;

pub(crate) struct ProgressLanes<S: Simd> {
    anchor: Wide<S, true>,
    gained: f32x8<S>,
    stalled: f32x8<S>,
    jammed: f32x8<S>,
    frustration: f32x8<S>,
    under_way: Mask<S>,
}

impl Progress {
    /// Whether [`ProgressLanes`] holds all of it that matters.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        let met = Touch::AMONG_SLEEPERS | Touch::SUPPORTED | Touch::BARRED | Touch::WALLED_IN;
        let marks = self.sleep as u8 | self.joining as u8 | self.station as u8 | self.surroundings;
        const { assert!(Sleep::Awake as u8 | Joining::Far as u8 | Station::None as u8 == 0) };
        let numbers = self.unsettled.to_bits() | self.detour.to_bits() | self.claim.lease.to_bits();
        (numbers | u32::from(marks | self.claim.hops) == 0)
            & !(self.went_round | self.has_been_there | self.touch.has(met))
    }

    /// Takes its lane of [`ProgressLanes::by_lane`], and the way that it heads.
    #[inline(always)]
    pub fn set_lane(
        &mut self,
        [x, y, z, gained]: [f32; 4],
        [stalled, jammed, frustration, under_way]: [f32; 4],
        heading: Vec3,
    ) {
        (self.anchor, self.gained) = (Vec3::new(x, y, z), gained);
        (self.stalled, self.jammed, self.frustration) = (stalled, jammed, frustration);
        self.under_way |= under_way.to_bits() != 0;
        self.heading = Packed::of_short(heading.truncate());
    }
}

impl<S: Simd> ProgressLanes<S> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn of(simd: S, all: &[&Progress; LANES]) -> Self {
        let (anchor, gained) =
            Wide::with_fourth(simd, all, |it| it.anchor.extend(it.gained).into());
        let [stalled, jammed, frustration, _] =
            fours(simd, all, |it| [it.stalled, it.jammed, it.frustration, it.unsettled]);
        Self { anchor, gained, stalled, jammed, frustration, under_way: Mask::splat(simd, false) }
    }

    /// As [`Progress::aim_at`], in a world that does not wrap. Returns the lanes with no new order.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn aim_at(&mut self, destination: Wide<S, true>, radius: f32x8<S>) -> Mask<S> {
        let (moved, drift) = (destination - self.anchor, radius * (NEW_AIM * NEW_AIM) * radius);
        let (moved, zero) = (moved.dot(moved), splat(radius.simd, 0.0));
        self.anchor = destination.select(moved.is_gt(drift), self.anchor);
        self.gained = moved.is_gt(drift).select(greater(self.gained, zero), self.gained);
        moved.is_le(drift * 4.0)
    }

    /// As [`Progress::observe`], for agents that made this `advance` along their headings. Returns the
    /// lanes that are neither jammed nor blocked.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn observe(
        &mut self,
        [radius, time_scale]: [f32x8<S>; 2],
        advance: f32x8<S>,
        speed: f32x8<S>,
        dt: f32x8<S>,
    ) -> Mask<S> {
        let (zero, one) = (splat(dt.simd, 0.0), splat(dt.simd, 1.0));
        let pace = advance * (one / (speed * dt));
        let shortfall = lesser(greater(one - pace, zero), one);
        self.frustration +=
            (shortfall - self.frustration) * (dt / (dt + time_scale * FRUSTRATION_LAG));
        self.under_way = pace.is_gt(UP_TO_SPEED) | self.frustration.is_gt(HELD_UP);
        self.jammed = greater(self.jammed + dt * (one - greater(pace, zero) * (1.0 / CRAWL)), zero);

        let enough = lesser(radius, speed * WORTHWHILE);
        let faded = greater(self.gained - enough * (dt * (1.0 / BLOCKED_AFTER)), zero);
        let gained = lesser(self.gained, faded) + advance;
        let gained =
            self.frustration.is_lt(FREE).select(greater(gained, radius * -NEW_AIM), gained);
        let is_short = !gained.is_ge(enough);
        (self.gained, self.stalled) = (keep(is_short, gained), keep(is_short, self.stalled + dt));
        (speed * dt).is_gt(0.0) & self.jammed.is_eq(0.0) & self.stalled.is_lt(BLOCKED_AFTER)
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn by_lane(&self) -> [[[f32; 4]; LANES]; 2] {
        let under_way = keep(self.under_way, splat(self.gained.simd, 1.0));
        [
            self.anchor.by_lane(self.gained),
            by_lane([self.stalled, self.jammed, self.frustration, under_way]),
        ]
    }
}
