//! Attack slots: who competes with whom for a place by a target, and in what order.
//!
//! Chasers with one target that like the same distance are a *band*, and share rings.

use super::breadth::{pace, widen};
use super::ladder::{AttackSlot, Band, Claimant, DRAW_FAR, LANE, Ladder, Obstacle, nearness};
use super::memory::{Purpose, Stage};
use super::outline::Outline;
use super::sight::Sight;
use super::stance::{Stance, TOLERANCE};
use super::target::{Target, Targets};
use crate::goal::{GoalMemory, Memory, World};
use crate::index::{Sorter, Tree};
use crate::math::{is_same_ground, max, min, ordered, set_len, sqrt};
use crate::types::{Body, NOBODY};
use alloc::vec::Vec;
use glam::{Vec2, Vec3};

/// The share of a slot's draw that is left when the target is as fast as the chaser. Slots that
/// cannot be caught up with would only string the horde out behind them.
const DRAW_IN_PURSUIT: f32 = 0.5;
/// Rings reach at most this many times the root of a band's summed squared radii: twice what they
/// need in the open, since walls may hide most of each.
const DEPTH: f32 = 3.0;
/// A body slower than this share of a chaser's top speed stands, and so takes up a slot.
const STANDING: f32 = 0.2;
/// Such a body counts as this share of its size, so that those who touch it can stay where they are.
pub(super) const SNUG: f32 = 0.9;

/// The most slots round one target for one band. Those farther off queue.
const MOST_SLOTS: usize = 16_384;

/// The band of all that fight at close quarters. Those of others are the bits of a distance.
const MELEE: u32 = 0;
/// In a band, marks those that wait for an attack token.
const WAITS: u32 = 1 << 31;
/// In place of a band, marks those still finding their way round walls. They sort last.
const EN_ROUTE: u32 = u32::MAX;

/// Its target above its band, and then its front above its ordinal.
type Claim = [u64; 2];

/// What a chaser is given in one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Assignment {
    pub slot: Option<AttackSlot>,
    /// Added to its separation, to keep the pack wide.
    pub widening: Vec2,
}

/// The assignments of those that have one. In a great horde most do not.
#[derive(Default)]
pub(super) struct Assignments {
    /// By agent: an index into the list, or [`NOBODY`].
    indices: Vec<u32>,
    list: Vec<Assignment>,
}

impl Assignments {
    pub fn clear(&mut self) {
        self.indices.clear();
        self.list.clear();
    }

    #[inline(always)]
    pub fn of(&self, agent: usize) -> Option<&Assignment> {
        self.list.get(*self.indices.get(agent)? as usize)
    }

    #[inline(always)]
    fn entry(&mut self, agent: usize) -> &mut Assignment {
        if self.indices[agent] == NOBODY {
            self.indices[agent] = self.list.len() as u32;
            self.list.push(Assignment::default());
        }
        &mut self.list[self.indices[agent] as usize]
    }
}

/// What slots are shared out from.
#[derive(Clone, Copy)]
pub(super) struct Crowd<'a> {
    pub world: &'a World<'a>,
    pub tree: &'a Tree,
    pub targets: &'a Targets,
    pub memories: &'a [Memory],
}

#[derive(Default)]
pub(super) struct AttackSlots {
    pub assignments: Assignments,

    seating: Seating,
}

/// Working memory for one band.
#[derive(Default)]
struct Seating {
    claimants: Vec<Claimant>,
    sight: Sight,
    ladder: Ladder,
}

impl AttackSlots {
    /// `ordinals` has each agent's place in the tree.
    pub fn assign(&mut self, crowd: Crowd<'_>, ordinals: &[u32], sorter: &mut Sorter) {
        set_len(&mut self.assignments.indices, ordinals.len(), NOBODY);
        let agents = crowd.world.bodies.iter_from(0).zip(ordinals);
        let claims = agents.filter_map(|(body, &ordinal)| crowd.claim(&body, ordinal));
        for rivals in
            sorter.sort_pairs(ordinals.len(), claims).chunk_by(|a, b| a[0] >> 32 == b[0] >> 32)
        {
            let (bands, en_route) =
                rivals.split_at(rivals.partition_point(|claim| claim[0] as u32 != EN_ROUTE));
            for band in bands.chunk_by(|a, b| a[0] == b[0]) {
                self.seating.seat(
                    crowd,
                    &band[..band.len().min(MOST_SLOTS)],
                    en_route,
                    &mut self.assignments,
                );
            }
        }
    }
}

impl<'a> Crowd<'a> {
    #[inline(always)]
    fn body_of(&self, [_, place]: &Claim) -> Body<'a> {
        self.world.body(self.tree.packets.sources[*place as u32 as usize] as usize)
    }

    /// One that is on its way round a wall to a slot counts as there already, and so keeps it.
    #[inline(always)]
    fn position_of(&self, body: &Body) -> Vec3 {
        match &self.memories[body.agent].goal {
            GoalMemory::Chase(chase) if !self.world.ground.is_open() => {
                chase.post().map_or(body.position, |post| post.spot.extend(body.position.z))
            }
            _ => body.position,
        }
    }

    #[inline(always)]
    fn claim(&self, body: &Body, ordinal: u32) -> Option<Claim> {
        let (world, memory, params) =
            (self.world, &self.memories[body.agent], self.world.params(body));
        let GoalMemory::Chase(chase) = &memory.goal else {
            return None;
        };
        if !params.chase.surround
            || body.max_speed == 0.0
            || chase.post().is_some_and(|post| post.purpose != Purpose::Slot)
        {
            return None;
        }
        let target = &self.targets.of(world, body)?;
        let position = self.position_of(body);
        let offset = position - target.nearest(world, position, 0.0);
        let band = if chase.post().is_some() {
            self.band_of(body, target)
        } else if target.building.is_some() {
            let stance = Stance::new(params, body, target);
            super::approach::is_before_building(
                world,
                body,
                target,
                &stance,
                body.position - offset,
            )
            .then_some(())?;
            self.band_of(body, target)
        } else if chase.passing || memory.progress.is_out_of_sight(world) {
            (!chase.cut_off).then_some(EN_ROUTE)?
        } else {
            self.band_of(body, target)
        };
        let front = body.movable(offset).length() - body.radius;
        let claim = [
            u64::from(target.key) << 32 | u64::from(band),
            u64::from(ordered(front)) << 32 | u64::from(ordinal),
        ];
        is_same_ground(offset, params.storey(body.flies)).then_some(claim)
    }

    /// Whether one that has no ring is still on its way, and has not stopped where it has a shot.
    fn has_to_pass(&self, body: &Body) -> bool {
        let memory = &self.memories[body.agent];
        memory.progress.resting_for().is_none()
            || memory.chase().is_some_and(|chase| chase.stage != Stage::HasShot)
    }

    #[inline(always)]
    fn band_of(&self, body: &Body, target: &Target<'_>) -> u32 {
        let params = self.world.params(body);
        let has_token = || self.memories[body.agent].chase().is_some_and(|chase| chase.token.held);
        let distance = if params.chase.keep_distance > 0.0 {
            params.chase.keep_distance
        } else if params.chase.stop_in_range && Stance::new(params, body, target).ranged {
            params.chase.reach.unwrap_or(params.chase.attack_range)
        } else {
            0.0
        };
        distance.to_bits()
            | (u32::from(params.chase.max_attackers.is_some() && !has_token()) * WAITS)
    }
}

impl Seating {
    fn seat(
        &mut self,
        crowd: Crowd<'_>,
        claims: &[Claim],
        en_route: &[Claim],
        assignments: &mut Assignments,
    ) {
        let (world, id, first) = (crowd.world, claims[0][0] as u32, &crowd.body_of(&claims[0]));
        let Some((target, outline)) =
            crowd.targets.of(world, first).and_then(|target| Some((target, target.outline()?)))
        else {
            return;
        };
        // A lone melee chaser has nobody to make room for.
        if claims.len() == 1 && id == MELEE && en_route.is_empty() {
            return;
        }
        if let Some(agent) = &target.agent {
            widen(world, agent, claims.iter().map(|claim| crowd.body_of(claim)), |chaser, push| {
                assignments.entry(chaser).widening = push
            });
        }
        let Some(Needs { smallest, stance, front, in_range, area }) =
            self.enrol(crowd, &target, outline, claims)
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
        let rings = smallest.radius + target.radius + stance.tolerance
            ..front + smallest.radius + DEPTH * sqrt(area);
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
                    && (!stance.ranged
                        || crowd
                            .claim(other, 0)
                            .is_some_and(|claim| claim[0] as u32 & !WAITS == id & !WAITS))
            };
            if stands && !is_rival() {
                obstacles.push(Obstacle::new(outline, offset(other), SNUG * other.radius, false));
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
            is_rammed: target.agent.is_some_and(|agent| agent.is_scripted())
                && claims
                    .iter()
                    .map(|claim| crowd.body_of(claim))
                    .take_while(|body| {
                        offset(body).length() < target.radius + (1.0 + TOLERANCE) * body.radius
                    })
                    .any(|body| offset(&body).dot(target.velocity.truncate()) > 0.0),
        };
        for claimants in self.claimants.chunk_by_mut(|a, b| a.sector == b.sector) {
            self.ladder
                .fill(band, claimants, |agent, slot| assignments.entry(agent).slot = Some(slot));
        }
    }

    /// Lists the claimants, and sums up what they need. `None` if all are still too far off.
    fn enrol<'a>(
        &mut self,
        crowd: Crowd<'a>,
        target: &Target<'_>,
        outline: &Outline,
        claims: &[Claim],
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
        let mut profile = first.profile_index;
        self.claimants.clear();
        for claim in claims {
            let body = &crowd.body_of(claim);
            let (params, offset) =
                (world.params(body), world.space.offset(target.centre, crowd.position_of(body)));
            if core::mem::replace(&mut profile, body.profile_index) != body.profile_index {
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
                ordinal: claim[1] as u32,
                station,
                front: distance - body.radius,
                radius: body.radius,
                draw: body.radius * (1.0 - (1.0 - DRAW_IN_PURSUIT) * pace),
                priority: body.priority,
                holds: params.chase.stop_in_range && distance < stance.range,
                sector: 0,
            };
            if self.claimants.is_empty()
                && nearness(claimant.front, needs.front, claimant.draw) == 0.0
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
