//! How much of each ring round a target is free of walls.

use crate::math::{clamp, direction};
use crate::route::Ground;
use core::f32::consts::{PI, TAU};
use glam::Vec3;

/// Rays cast for each chaser of a target, and the least and most in all.
const RAYS: (usize, usize, usize) = (4, 16, 64);

/// The walls as seen from a target. For one ring at a time it closes up the arcs that they hide,
/// leaving a shorter circle in which to share out places.
pub(super) struct RingOcclusion {
    /// How far a body can go in each direction. None are cast in the open.
    reach: [f32; RAYS.2],
    rays: usize,
    /// A bit for each ray that reaches the ring.
    open: u64,
}

impl RingOcclusion {
    pub fn new(
        ground: Ground<'_>,
        centre: Vec3,
        distance: f32,
        radius: f32,
        chasers: usize,
    ) -> Self {
        let rays = if ground.is_open() { 0 } else { (RAYS.0 * chasers).clamp(RAYS.1, RAYS.2) };
        let mut horizon = Self { reach: [0.0; RAYS.2], rays, open: 0 };
        for ray in 0..rays {
            let far = centre
                + (direction((ray as f32 + 0.5) * horizon.arc() - PI) * distance).extend(0.0);
            let end = ground.clip(centre, far, radius);
            horizon.reach[ray] = if end == far { f32::INFINITY } else { end.distance(centre) };
        }
        horizon
    }

    fn arc(&self) -> f32 {
        TAU / self.rays as f32
    }

    /// Turns to the ring of this radius, and returns the angle of it that is open.
    pub fn focus(&mut self, radius: f32) -> f32 {
        self.open =
            (0..self.rays).fold(0, |open, ray| open | u64::from(self.reach[ray] >= radius) << ray);
        if self.is_whole() { TAU } else { self.open.count_ones() as f32 * self.arc() }
    }

    #[inline]
    fn is_whole(&self) -> bool {
        self.open.count_ones() as usize == self.rays
    }

    /// From a true bearing to one in the shorter circle.
    #[inline]
    pub fn close_up(&self, bearing: f32) -> f32 {
        if self.is_whole() {
            return bearing;
        }
        let rays = clamp((bearing + PI) / self.arc(), 0.0, (self.rays as f32).next_down());
        let (ray, before) = (rays as u32, self.open & ((1 << rays as u32) - 1));
        let part = if self.open >> ray & 1 == 1 { rays - ray as f32 } else { 0.0 };
        (before.count_ones() as f32 + part) * self.arc()
    }

    /// The inverse of [`Self::close_up`]. Some of the ring must be open.
    #[inline]
    pub fn open_out(&self, bearing: f32) -> f32 {
        if self.is_whole() {
            return bearing;
        }
        let rays = libm::floorf(bearing / self.arc());
        let nth = (rays as i32).rem_euclid(self.open.count_ones().max(1) as i32);
        let ray = crate::math::wide::set_bits(self.open).nth(nth as usize).unwrap_or(0);
        bearing + (ray as f32 - rays) * self.arc() - PI
    }
}
