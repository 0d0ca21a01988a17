//! The rings of one band of chasers: which there are, and who stands in which.
//!
//! Rings fill from the inside out, in order of rank. No slot is kept for its holder: once all stand
//! in their slots, the same slots come out again.

use super::assignment::Assignment;
use super::outline::{Outline, Station};
use super::ring::{Member, Ring};
use super::sight::Sight;
use super::stance::PITCH;
use super::target::Target;
use crate::goal::World;
use crate::math::{clamp, max, min, sqrt};
use alloc::vec::Vec;
use core::ops::Range;
use glam::{Vec2, Vec3};

/// A slot draws a chaser fully from this many radii away, and not at all from beyond [`DRAW_FAR`].
const DRAW_NEAR: f32 = 8.0;
pub(super) const DRAW_FAR: f32 = 24.0;
/// How many times more a chaser that holds its ground minds being moved than one that is arriving.
const HOLDING_WEIGHT: f32 = 8.0;
/// A member this many times the size of the band's smallest sticks out into the next ring.
const OUTSIZE: f32 = 2.0;
/// A chaser on its way in keeps slots this many of its radii away, so that its lane stays open.
pub(super) const LANE: f32 = 3.0;
/// Where walls divide a ring, it is offered on past this many claimants whose own wedge is full.
const MOST_REFUSED: usize = 32;
/// A margin for rounding in the distance of a ring, in radii.
const ROUNDING: f32 = 0.01;
/// The most rings that a ranged band tries besides its own.
const MOST_SPARE_RINGS: usize = 64;

/// A chaser that wants a slot.
#[derive(Clone, Copy)]
pub(super) struct Claimant {
    pub agent: u32,
    pub station: Station,
    /// Its distance less its radius: bodies of all sizes line up by their fronts.
    pub front: f32,
    pub radius: f32,
    /// The unit of [`DRAW_FAR`].
    pub draw: f32,
    pub priority: i16,
    pub holds: bool,
    pub sector: u8,
    /// The front of the ring that it was put in as that was left open; otherwise zero.
    pub resumes: f32,
}

/// A disc that no slot may overlap: a body that stands, or the lane of one that has to pass.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    offset: Vec2,
    station: Station,
    distance: f32,
    radius: f32,
    is_lane: bool,
}

impl Obstacle {
    pub fn new(outline: &Outline, offset: Vec2, radius: f32, is_lane: bool) -> Self {
        let (station, distance) = outline.locate(offset);
        Self { offset, station, distance, radius, is_lane }
    }
}

/// What a band has in common. Rings are named by their fronts.
pub(super) struct Band<'a> {
    pub world: &'a World<'a>,
    pub target: &'a Target<'a>,
    pub outline: &'a Outline,
    pub sight: &'a Sight,
    /// The radius of its smallest member.
    pub radius: f32,
    /// The ring that it would like.
    pub front: f32,
    /// The farthest ring that all its members can attack from.
    pub in_range: f32,
    /// For a ranged band, the nearest ring that there is.
    pub closest: Option<f32>,
    /// Whether its first ring spreads all the way round.
    pub surrounds: bool,
    /// Whether its members would leave a shot for one at a better distance.
    pub keeps_distance: bool,
    /// How many more chasers of its target will be seated in later steps.
    pub later: usize,
}

/// How strongly the ring at `front` draws a chaser whose own front is at `own`.
#[inline(always)]
pub(super) fn nearness(own: f32, front: f32, draw: f32) -> f32 {
    let far = DRAW_FAR * draw + 0.5 * front;
    clamp((far - (own - front)) / ((DRAW_FAR - DRAW_NEAR) * draw), 0.0, 1.0)
}

#[derive(Default)]
pub(super) struct Ladder {
    pub obstacles: Vec<Obstacle>,
    ring: Ring,
}

impl Ladder {
    /// Calls `give` with the slot of each claimant that gets one. They are of one sector, by rank.
    pub fn fill(
        &mut self,
        band: &Band<'_>,
        mut claimants: &mut [Claimant],
        give: &mut impl FnMut(u32, Assignment),
    ) {
        let sector = claimants[0].sector;
        let farthest = band.sight.farthest(sector) - band.radius;
        let resumed = claimants.iter().map(|claimant| claimant.resumes).fold(0.0, max);
        let mut innermost = resumed == 0.0;
        let (mut front, mut quota) = match innermost {
            true => self.innermost(band, sector, farthest, claimants.len() + band.later),
            false => (resumed, usize::MAX),
        };
        // A ring that is wholly closed costs a try too, which bounds the loop.
        for _ in 0..claimants.len() + MOST_SPARE_RINGS {
            if claimants.is_empty() || front > farthest {
                break;
            }
            self.open(band, sector, front);
            let ring = front + band.radius;
            let member = |claimant: &Claimant, crosses: bool| {
                let nearness = nearness(claimant.front, front, claimant.draw);
                Member {
                    agent: claimant.agent,
                    radius: claimant.radius,
                    width: band.width(front, claimant.radius),
                    nearness,
                    weight: if claimant.holds { HOLDING_WEIGHT } else { nearness },
                    position: claimant.station.on(ring),
                    arc: 0,
                    crosses,
                }
            };
            let mut admitted = self.admit(claimants, quota, |claimant| member(claimant, false));
            // The distance that it likes is worth a walk round a pillar, if the target stays put.
            if band.keeps_distance
                && front <= band.in_range + ROUNDING * band.radius
                && band.target.velocity == Vec3::ZERO
                && self.ring.is_divided()
            {
                admitted += self.admit(&mut claimants[admitted..], quota - admitted, |claimant| {
                    member(claimant, true)
                });
            }
            let usual = claimants[..admitted]
                .iter()
                .map(|claimant| claimant.radius)
                .filter(|&radius| radius <= OUTSIZE * band.radius);
            let depth = PITCH * usual.clone().sum::<f32>() / usual.count() as f32;
            let is_open = admitted == claimants.len() && band.later > 0;
            let flags = (u8::from(innermost) * Assignment::INNERMOST)
                | (u8::from(is_open) * Assignment::PROVISIONAL);
            if is_open {
                leave_open(claimants, front, flags, give);
            }
            self.ring.spread(innermost && band.surrounds);
            for member in &self.ring.members {
                let (station, distance) =
                    (band.outline.station_at(member.position, ring), front + member.radius);
                let flags = flags | (u8::from(member.crosses) * Assignment::CROSSES);
                give(
                    member.agent,
                    Assignment::new(station.on(distance), distance, member.nearness, flags),
                );
                if member.radius > OUTSIZE * band.radius {
                    self.obstacles.push(Obstacle::new(
                        band.outline,
                        band.outline.at(member.position, ring).1.at(distance),
                        member.radius,
                        false,
                    ));
                }
            }
            front += max(depth, PITCH * band.radius);
            (claimants, quota, innermost) =
                (&mut claimants[admitted..], usize::MAX, innermost && admitted == 0);
        }
        // Those for whom there is no ring are done with, but for one that marks where the rings ended.
        if band.later > 0 && !claimants.is_empty() {
            let flags = Assignment::PROVISIONAL | (u8::from(innermost) * Assignment::INNERMOST);
            leave_open(&claimants[..1], front, flags, give);
        }
    }

    /// Fills the open ring with up to `quota` of the claimants, moves those to the front, and returns
    /// their number. The rest keep their order.
    fn admit(
        &mut self,
        claimants: &mut [Claimant],
        quota: usize,
        member: impl Fn(&Claimant) -> Member,
    ) -> usize {
        let (mut admitted, most_refused) =
            (0, if self.ring.is_divided() { MOST_REFUSED } else { 0 });
        for next in 0..claimants.len() {
            if admitted == quota || next - admitted > most_refused {
                break;
            }
            if self.ring.admit(member(&claimants[next])) {
                claimants[admitted..=next].rotate_right(1);
                admitted += 1;
            }
        }
        admitted
    }

    /// The first ring to fill, and the most that should stand in it. A ranged band takes the best
    /// distance that there is, then the rest of its range, and only then rings nearer the target.
    fn innermost(
        &mut self,
        band: &Band<'_>,
        sector: u8,
        farthest: f32,
        count: usize,
    ) -> (f32, usize) {
        let Some(closest) = band.closest else {
            return (band.front, usize::MAX);
        };
        let (best, pitch) =
            (min(band.front, max(farthest - ROUNDING * band.radius, closest)), PITCH * band.radius);
        let outward = (0..MOST_SPARE_RINGS)
            .map(|step| best + pitch * step as f32)
            .take_while(|&front| front == best || front <= band.in_range);
        let inward = (1..MOST_SPARE_RINGS)
            .map(|step| best - pitch * step as f32)
            .take_while(|&front| front >= closest);
        let (mut first, mut left) = ((best, usize::MAX), count);
        for front in outward.chain(inward) {
            if front < best {
                first = (front, left);
            }
            left = left.saturating_sub(self.open(band, sector, front));
            if left == 0 {
                break;
            }
        }
        first
    }

    /// Opens the ring at `front`, and returns how many it has room for.
    fn open(&mut self, band: &Band<'_>, sector: u8, front: f32) -> usize {
        let ring = front + band.radius;
        let blocked = self.obstacles.iter().filter_map(|obstacle| band.blocked_by(obstacle, ring));
        let hidden = band.sight.hidden(band.outline, sector, ring);
        self.ring.open(
            band.outline.circumference(ring),
            band.width(front, band.radius),
            hidden,
            blocked,
        )
    }
}

/// Marks `claimants` as being in the ring at `front`, whether or not that draws them.
fn leave_open(
    claimants: &[Claimant],
    front: f32,
    flags: u8,
    give: &mut impl FnMut(u32, Assignment),
) {
    for claimant in claimants {
        give(claimant.agent, Assignment::new(0.0, front + claimant.radius, 0.0, flags));
    }
}

impl Band<'_> {
    /// The length that a body takes up of the smallest member's ring at `front`.
    #[inline(always)]
    fn width(&self, front: f32, radius: f32) -> f32 {
        let (ring, own) = (front + self.radius, front + radius);
        let scale = self.outline.circumference(ring) / self.outline.circumference(own);
        self.arc(PITCH * radius, own) * scale
    }

    /// The length of the arc of `ring` that has this chord.
    #[inline(always)]
    fn arc(&self, chord: f32, ring: f32) -> f32 {
        // The arcsine, by its series.
        let sine = if self.outline.is_point() { min(0.5 * chord / ring, 1.0) } else { 0.0 };
        chord * (1.0 + sine * sine / 6.0)
    }

    /// The stretch of `ring` on which a member would overlap `obstacle`.
    #[inline(always)]
    fn blocked_by(&self, obstacle: &Obstacle, ring: f32) -> Option<Range<f32>> {
        let (clearance, across) = (obstacle.radius + self.radius, obstacle.distance - ring);
        if across.abs() >= clearance {
            return None;
        }
        let middle = obstacle.station.on(ring);
        if obstacle.is_lane {
            // One on the other side of a wall needs no lane here.
            let place = |offset: Vec2| -> Vec3 { self.target.centre + offset.extend(0.0) };
            let abreast = self.outline.at(middle, ring).1.at(ring);
            self.world.is_in_sight(place(obstacle.offset), place(abreast)).then_some(())?;
        }
        let scale = self.outline.circumference(ring)
            / self.outline.circumference(max(obstacle.distance, self.radius));
        let half = self.arc(sqrt((clearance * clearance - across * across) * scale), ring);
        Some(middle - half..middle + half)
    }
}
