//! Which parts of the rings round a target are free of walls, from rays cast outward.

use super::outline::{Outline, Station, shortest};
use super::target::Target;
use crate::goal::World;
use crate::math::clamp;
use crate::types::Body;
use alloc::vec::Vec;
use core::ops::Range;

/// Rays cast round an agent for each of its chasers, and the least and most in all.
const RAYS_A_CHASER: usize = 8;
const FEWEST_RAYS: usize = 32;
const MOST_RAYS: usize = 64;
/// Round a building, rays are half a body radius apart, up to this many.
const MOST_BUILDING_RAYS: f32 = 256.0;
/// An open arc reaches this share of the way from its last open ray to the next ray.
const PAST_RAY: f32 = 0.05;

struct Ray {
    station: Station,
    /// The farthest ring that a body can get to along it.
    reach: f32,
    /// Rays share a sector if a body can pass from one to the other at the target's side. A target
    /// in a corridor so has two, and nobody is sent past it.
    sector: Option<u8>,
}

/// No rays are cast in the open, where everything is one sector.
#[derive(Default)]
pub(super) struct Sight {
    rays: Vec<Ray>,
}

impl Sight {
    /// Casts the `body` of one of so many `chasers` across the `rings`, of which the first touches
    /// the target.
    pub fn cast(
        &mut self,
        world: &World<'_>,
        body: &Body,
        target: &Target<'_>,
        outline: &Outline,
        rings: Range<f32>,
        chasers: usize,
    ) {
        self.rays.clear();
        let ground = world.ground_for(body);
        if ground.is_open()
            || target.building.is_none()
                && world.is_far_from_walls(body, target.centre, rings.end + body.radius)
        {
            return;
        }
        let circumference = outline.circumference(rings.start);
        let count = match target.building {
            Some(_) => {
                clamp(2.0 * circumference / body.radius, FEWEST_RAYS as f32, MOST_BUILDING_RAYS)
                    as usize
            }
            None => (RAYS_A_CHASER * chasers).clamp(FEWEST_RAYS, MOST_RAYS),
        };
        let first = if target.building.is_some() { rings.start } else { 0.0 };
        let (mut sector, mut was_open) = (0, false);
        for ray in 0..count {
            let (station, foot) =
                outline.at(circumference * ray as f32 / count as f32, rings.start);
            let [from, to] =
                [first, rings.end].map(|ring| target.centre + foot.at(ring).extend(0.0));
            let fits = target.building.is_none() || world.fits(body, from, body.radius);
            let end = if fits { ground.clip(from, to, body.radius) } else { from };
            let reach = if end == to {
                f32::INFINITY
            } else if fits {
                first + end.distance(from)
            } else {
                0.0
            };
            let is_open = reach >= rings.start;
            sector += u8::from(was_open && !is_open);
            was_open = is_open;
            self.rays.push(Ray { station, reach, sector: is_open.then_some(sector) });
        }
        if self.rays[0].sector.is_some() {
            // The last sector goes on into the first.
            let last = self.rays[count - 1].sector;
            self.rays
                .iter_mut()
                .filter(|ray| ray.sector.is_some() && ray.sector == last)
                .for_each(|ray| ray.sector = Some(0));
        }
    }

    /// The sector nearest to `station`, of which `ring` is any ring.
    pub fn sector_of(&self, outline: &Outline, station: Station, ring: f32) -> u8 {
        let apart = |ray: &&Ray| {
            shortest(ray.station.on(ring) - station.on(ring), outline.circumference(ring))
                .abs()
                .to_bits()
        };
        self.rays
            .iter()
            .filter(|ray| ray.sector.is_some())
            .min_by_key(apart)
            .and_then(|ray| ray.sector)
            .unwrap_or(0)
    }

    pub fn has_sectors(&self) -> bool {
        let mut sectors = self.rays.iter().filter_map(|ray| ray.sector);
        sectors.next().is_some_and(|first| sectors.any(|sector| sector != first))
    }

    /// The farthest ring of which any part is open in this sector.
    pub fn farthest(&self, sector: u8) -> f32 {
        let open = self.rays.iter().filter(|ray| ray.sector == Some(sector));
        if self.rays.is_empty() {
            f32::INFINITY
        } else {
            open.map(|ray| ray.reach).fold(0.0, crate::math::max)
        }
    }

    /// The stretches of a ring that walls hide, or that belong to another sector.
    pub fn hidden(
        &self,
        outline: &Outline,
        sector: u8,
        ring: f32,
    ) -> impl Iterator<Item = Range<f32>> {
        let (count, circumference) = (self.rays.len(), outline.circumference(ring));
        let position = move |ray: usize| {
            self.rays[ray % count].station.on(ring) + (ray / count) as f32 * circumference
        };
        let closed = (count..2 * count).filter(move |&ray| {
            let ray = &self.rays[ray - count];
            ray.reach < ring || ray.sector != Some(sector)
        });
        closed.map(move |ray| {
            let [before, own, after] = [ray - 1, ray, ray + 1].map(position);
            before + PAST_RAY * (own - before)..after - PAST_RAY * (after - own)
        })
    }
}
