//! Seats one band: works out what its members need and what is in their way, and fills its rings.

use super::assignment::Assignment;
use super::breadth::pace;
use super::claims::{Claim, Crowd, MELEE, WAITS};
use super::ladder::{Band, Claimant, DRAW_FAR, LANE, Ladder, Obstacle, nearness};
use super::outline::Outline;
use super::rounds::Share;
use super::sight::Sight;
use super::stance::Stance;
use super::target::Target;
use crate::crowd::FEEL;
use crate::math::{max, min, sqrt};
use crate::types::Body;
use alloc::vec::Vec;

/// The share of a slot's draw that is left when the target is as fast as the chaser. Slots that
/// cannot be caught up with would only string the horde out behind them.
const DRAW_IN_PURSUIT: f32 = 0.5;
/// Rings reach at most this many times the root of a band's summed squared radii: twice what they
/// need in the open, since walls may hide most of each.
pub(super) const DEPTH: f32 = 3.0;
/// A body slower than this share of a chaser's top speed stands, and so takes up a slot.
pub(super) const STANDING: f32 = 0.2;
/// Such a body counts as this share of its size, so that those who touch it can stay where they are.
pub(super) const SNUG: f32 = 0.9;

/// Working memory for one band.
#[derive(Default)]
pub(super) struct Seating {
    claimants: Vec<Claimant>,
    sight: Sight,
    ladder: Ladder,
}

impl Seating {
    /// Calls `give` with each agent that gets an assignment.
    pub fn seat(
        &mut self,
        crowd: Crowd<'_>,
        claims: &[Claim],
        en_route: &[Claim],
        share: Share,
        mut give: impl FnMut(u32, Assignment),
    ) {
        let (world, id, first) = (crowd.world, claims[0][0] as u32, &crowd.body_of(&claims[0]));
        let Some((target, outline)) =
            crowd.targets.of(world, first).and_then(|target| Some((target, target.outline()?)))
        else {
            return;
        };
        // A lone melee chaser has nobody to make room for.
        if claims.len() == 1 && id == MELEE && en_route.is_empty() && share.is_whole() {
            return;
        }
        let Some(Needs { smallest, stance, front, in_range, area }) =
            self.enrol(crowd, &target, outline, claims, share)
        else {
            return;
        };
        self.ladder.obstacles.clear();
        // In a firefight those that have a shot stay put. Two lines that each made room would meet.
        if stance.ranged && target.fights() && en_route.is_empty() {
            for holder in self.claimants.extract_if(.., |claimant| claimant.holds) {
                let offset =
                    world.space.offset(target.centre, world.body(holder.agent as usize).position);
                self.ladder.obstacles.push(Obstacle::new(
                    outline,
                    offset.truncate(),
                    SNUG * holder.radius,
                    false,
                ));
            }
            if self.claimants.is_empty() {
                return;
            }
        }
        let resumed = self.claimants.iter().map(|claimant| claimant.resumes).fold(front, max);
        let rings = smallest.radius + target.radius + stance.tolerance
            ..resumed + smallest.radius + DEPTH * sqrt(area);
        // Priority claims a slot once its holder is near enough to be on its way to one.
        let rank = |claimant: &Claimant| {
            let near = claimant.front < rings.end + DRAW_FAR * claimant.radius;
            core::cmp::Reverse(if near { claimant.priority } else { i16::MIN })
        };
        if self.claimants.iter().any(|claimant| claimant.priority != first.priority) {
            self.claimants.sort_by_key(rank);
        }
        self.sight.cast(world, &smallest, &target, outline, rings.clone(), claims.len());
        if self.sight.has_sectors() {
            for claimant in &mut self.claimants {
                claimant.sector = self.sight.sector_of(outline, claimant.station, rings.start);
            }
            self.claimants.sort_by_key(|claimant| claimant.sector);
        }

        let obstacles = &mut self.ladder.obstacles;
        let offset = |body: &Body| world.space.offset(target.centre, body.position).truncate();
        let passers = en_route.iter().map(|claim| crowd.body_of(claim));
        let passers =
            passers.take_while(|body| offset(body).length() < rings.end + LANE * body.radius);
        obstacles.extend(passers.map(|body| {
            let passes = crowd.has_to_pass(&body);
            Obstacle::new(
                outline,
                offset(&body),
                if passes { LANE } else { SNUG } * body.radius,
                passes,
            )
        }));
        let reach = target.building.map_or(0.0, |_| 0.5 * outline.circumference(0.0))
            + max(stance.range, front + smallest.radius)
            + smallest.radius;
        crowd.tree.for_each_within(target.centre, reach, |agent| {
            let other = &world.body(agent);
            let stands = other.velocity.length() < STANDING * smallest.max_speed
                && other.layers & smallest.mask != 0
                && (other.position.z - target.centre.z).abs() <= world.params(&smallest).height
                && target.agent.is_none_or(|target| target.agent != agent);
            // Those with other slots round the same target make room by their own rings.
            let is_rival = || {
                crowd.targets.key(other) == target.key
                    && other.max_speed > 0.0
                    && !crowd.memories[agent].chase().is_some_and(|chase| chase.seeks_vacancy())
                    && (!stance.ranged
                        || crowd
                            .claim(other, 0)
                            .is_some_and(|claim| claim[0] as u32 & !WAITS == id & !WAITS))
            };
            if stands && !is_rival() {
                // A chaser that came near enough to feel a rooted body would set off round it.
                let radius = match other.is_scripted() || other.max_speed == 0.0 {
                    true => other.radius + FEEL * (other.radius + smallest.radius),
                    false => SNUG * other.radius,
                };
                obstacles.push(Obstacle::new(outline, offset(other), radius, false));
            }
        });

        let band = &Band {
            world,
            target: &target,
            outline,
            sight: &self.sight,
            radius: smallest.radius,
            front,
            in_range,
            closest: (stance.ranged && id & WAITS == 0).then_some(rings.start - smallest.radius),
            surrounds: !world.params(&smallest).chase.stop_in_range && !target.fights(),
            keeps_distance: world.params(&smallest).chase.keep_distance > 0.0,
            later: share.later,
        };
        for claimants in self.claimants.chunk_by_mut(|a, b| a.sector == b.sector) {
            self.ladder.fill(band, claimants, &mut give);
        }
    }

    /// Lists the claimants, and sums up what they need. `None` if all are still too far off.
    fn enrol<'a>(
        &mut self,
        crowd: Crowd<'a>,
        target: &Target<'_>,
        outline: &Outline,
        claims: &[Claim],
        share: Share,
    ) -> Option<Needs<'a>> {
        let (world, id, first) = (crowd.world, claims[0][0] as u32, crowd.body_of(&claims[0]));
        let mut stance = Stance::new(world.params(&first), &first, target);
        let liked = |stance: &Stance, body: &Body| {
            if id & WAITS == 0 { stance.ring - body.radius } else { stance.range + body.radius }
        };
        let mut needs = Needs {
            smallest: first,
            stance,
            front: liked(&stance, &first),
            in_range: f32::INFINITY,
            area: 0.0,
        };
        let resumes = |body: &Body| {
            share.resumes.then(|| crowd.assignments[body.agent].resumes(share.round)).flatten()
        };
        let mut profile = first.tag.profile();
        self.claimants.clear();
        for claim in claims {
            let body = &crowd.body_of(claim);
            let (params, offset) =
                (world.params(body), world.space.offset(target.centre, crowd.position_of(body)));
            if core::mem::replace(&mut profile, body.tag.profile()) != body.tag.profile() {
                stance = Stance::new(params, body, target);
                // One front for all, or a member could stand behind the next ring and lose its rank.
                needs.front =
                    if id & WAITS == 0 { min } else { max }(needs.front, liked(&stance, body));
                if body.radius < needs.smallest.radius {
                    (needs.smallest, needs.stance) = (*body, stance);
                }
            }
            needs.in_range =
                min(needs.in_range, stance.range - 2.0 * stance.tolerance - body.radius);
            needs.area += body.radius * body.radius;
            let (station, distance) = outline.locate(offset.truncate());
            let distance =
                if body.flies { sqrt(distance * distance + offset.z * offset.z) } else { distance };
            let pace = target.agent.map_or(0.0, |agent| pace(body, &agent));
            let claimant = Claimant {
                agent: body.agent as u32,
                station,
                front: distance - body.radius,
                radius: body.radius,
                draw: body.radius * (1.0 - (1.0 - DRAW_IN_PURSUIT) * pace),
                priority: body.priority,
                holds: params.chase.stop_in_range && distance < stance.range,
                sector: 0,
                resumes: resumes(body).map_or(0.0, |distance| distance - body.radius),
            };
            if self.claimants.is_empty()
                && nearness(claimant.front, needs.front, claimant.draw) == 0.0
                && !(share.resumes
                    && claims.iter().any(|claim| resumes(&crowd.body_of(claim)).is_some()))
            {
                return None;
            }
            self.claimants.push(claimant);
        }
        Some(needs)
    }
}

/// What the members of a band ask of their rings.
struct Needs<'a> {
    /// Rays are cast for this one.
    smallest: Body<'a>,
    stance: Stance,
    /// The front of the ring that they would like, and of the farthest that all can attack from.
    front: f32,
    in_range: f32,
    /// The sum of their squared radii.
    area: f32,
}
