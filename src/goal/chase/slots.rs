//! Places round a target.
//!
//! Chasers fill rings from the inside out, nearest first, and within a ring keep their order of
//! bearing, so no two need to cross. Nothing is remembered: once all stand in their places, the
//! same places come out again.

use super::breadth::{pace, widen};
use super::occlusion::RingOcclusion;
use crate::goal::{GoalMemory, Memory, World};
use crate::index::Sorter;
use crate::math::{bearing, clamp, max, min, sqrt};
use crate::params::SteeringParams;
use crate::types::{Body, Goal};
use alloc::vec::Vec;

/// The distance between neighbouring places, in body radii.
const PITCH: f32 = 2.25;
/// How near to its place counts as there, in body radii; less where attack range is tight.
const TOLERANCE: (f32, f32) = (0.25, 0.05);
/// A place draws a chaser fully from this many radii away, and not at all from beyond the second.
const DRAW: (f32, f32) = (8.0, 24.0);
/// The share of those that is left when the target is as fast as the chaser. Places that cannot be
/// caught up with would only string the horde out behind them.
const DRAW_IN_PURSUIT: f32 = 0.5;

/// The distances at which one chaser deals with its target, between centres.
pub(crate) struct Stance {
    pub range: f32,
    /// The radius of the innermost ring.
    pub nearest: f32,
    pub tolerance: f32,
}

impl Stance {
    #[inline(always)]
    pub fn new(params: &SteeringParams, body: &Body, target: &Body) -> Self {
        let chase = &params.chase;
        if !chase.surround {
            return Self { range: chase.attack_range, nearest: 0.0, tolerance: 0.0 };
        }
        let excess =
            max(body.radius - params.radius, 0.0) + max(target.radius - params.radius, 0.0);
        let (range, touching) = (chase.attack_range + excess, body.radius + target.radius);
        let closest = max(touching, chase.keep_distance);
        let tolerance =
            clamp(0.25 * (range - closest), TOLERANCE.1 * body.radius, TOLERANCE.0 * body.radius);
        let (inner, outer) = (touching + tolerance, range - 2.0 * tolerance);
        // The first ring draws in if that lets one more ring stand within range.
        let pitch = PITCH * body.radius;
        let spare = (outer - inner) - ((outer - inner) / pitch) as u32 as f32 * pitch;
        let melee = max(min(chase.acceptance_radius + excess, inner + spare), inner);
        let nearest = if chase.keep_distance > 0.0 { max(closest, inner) } else { melee };
        Self { range, nearest, tolerance }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct AttackSlot {
    pub bearing: f32,
    pub radius: f32,
    /// How strongly it draws its chaser, from above 0 to 1.
    pub nearness: f32,
}

/// What a chaser is given in one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Assignment {
    pub slot: Option<AttackSlot>,
    /// Added to its separation, to keep the pack wide.
    pub widening: glam::Vec2,
}

#[derive(Clone, Copy)]
struct Member {
    /// Its distance less its radius: bodies of all sizes line up by their fronts.
    front: f32,
    bearing: f32,
    radius: f32,
    /// The unit of [`DRAW`].
    draw: f32,
    ordinal: u32,
    agent: u32,
}

/// A run of members that would crowd each other, and so move as one.
#[derive(Clone, Copy)]
struct Bunch {
    /// The weighted mean of their bearings, less each one's offset in a tight ring.
    token: f32,
    weight: f32,
    end: usize,
}

#[derive(Default)]
pub(crate) struct AttackSlots {
    /// Those of one ring.
    members: Vec<Member>,
    bunches: Vec<Bunch>,
    sorter: Sorter,
}

/// An integer that sorts as the number does.
#[inline(always)]
fn ordered(x: f32) -> u64 {
    let bits = (x + 0.0).to_bits();
    u64::from(bits ^ ((bits as i32 >> 31) as u32 | 1 << 31))
}

/// A chaser's place in the queue for rings: its band, and then its front above its ordinal. Chasers
/// with one target and one sort of stance are a band, and share rings.
type Claim = [u64; 2];

/// In a band, marks those that wait for a turn to attack.
const WAITS: u32 = 1 << 31;

impl AttackSlots {
    /// Gives a place to every chaser that surrounds. `agents` lists them by ordinal, and `ordinals` leads
    /// back.
    pub fn assign(
        &mut self,
        world: &World<'_>,
        memories: &[Memory],
        agents: &[u32],
        ordinals: &[u32],
        assignments: &mut [Assignment],
    ) {
        let chasers = world.bodies.iter_from(0).zip(memories).zip(ordinals);
        let claims =
            chasers.filter_map(|((body, memory), &ordinal)| claim(world, &body, memory, ordinal));
        let mut sorter = core::mem::take(&mut self.sorter);
        let claims = sorter.sort_pairs(agents.len(), claims);
        // A lone melee chaser has nobody to make room for.
        for band in claims
            .chunk_by(|a, b| a[0] == b[0])
            .filter(|band| band.len() > 1 || band[0][0] as u32 != 0)
        {
            self.seat(world, agents, band, assignments);
        }
        self.sorter = sorter;
    }

    fn seat(
        &mut self,
        world: &World<'_>,
        agents: &[u32],
        mut band: &[Claim],
        assignments: &mut [Assignment],
    ) {
        let body_of = |&[_, slot]: &Claim| world.body(agents[slot as u32 as usize] as usize);
        let (sort, body) = (band[0][0] as u32, &body_of(&band[0]));
        let Some(target) = &world.target(body) else {
            return;
        };
        widen(world, target, band.iter().map(body_of), |agent, push| {
            assignments[agent].widening = push
        });
        let first_front = |body: &Body| {
            let stance = Stance::new(world.params(body), body, target);
            if sort & WAITS != 0 {
                stance.range + body.radius
            } else {
                stance.nearest - body.radius
            }
        };
        // One front for all, or a member could stand behind the next ring and lose its rank.
        let (mut front, mut last, mut area) = (first_front(body), body.profile_index, 0.0);
        for body in band.iter().map(body_of) {
            if core::mem::replace(&mut last, body.profile_index) != body.profile_index {
                front = if sort == 0 { min } else { max }(front, first_front(&body));
            }
            area += body.radius * body.radius;
        }
        // Twice what the rings need in the open, since walls may hide most of each.
        let distance = front + 3.0 * sqrt(area);
        let mut horizon = RingOcclusion::new(
            world.ground_for(body),
            target.position,
            distance,
            body.radius,
            band.len(),
        );
        let mut first = true;
        while !band.is_empty() {
            let whole = horizon.focus(front + body_of(&band[0]).radius);
            if whole == 0.0 {
                break;
            }
            let ring = &mut self.members;
            let waiting = band
                .iter()
                .map(|claim| Member::new(world, &body_of(claim), target, claim[1] as u32));
            fill(ring, waiting, front, whole);
            spread(
                ring,
                front,
                core::mem::take(&mut first),
                (&horizon, whole),
                &mut self.bunches,
                assignments,
            );
            front += PITCH * ring.iter().map(|m| m.radius).sum::<f32>() / ring.len() as f32;
            band = &band[ring.len()..];
        }
    }
}

#[inline(always)]
fn claim(world: &World<'_>, body: &Body, memory: &Memory, ordinal: u32) -> Option<Claim> {
    let params = world.params(body);
    let surrounds =
        params.chase.surround && body.max_speed > 0.0 && matches!(body.goal, Goal::Chase(_));
    let offset =
        world.space.offset(world.target(body).filter(|_| surrounds)?.position, body.position);
    if offset.z.abs() > params.storey(body.flies) || memory.progress.is_out_of_sight(world) {
        return None;
    }
    let waits = params.chase.max_attackers.is_some()
        && !matches!(&memory.goal, GoalMemory::Chase(chase) if chase.token.is_held());
    let sort = if waits || params.chase.keep_distance > 0.0 {
        params.chase.keep_distance.to_bits() | (u32::from(waits) * WAITS)
    } else {
        0
    };
    let front = body.movable(offset).length() - body.radius;
    Some([
        u64::from(body.target()) << 32 | u64::from(sort),
        ordered(front) << 32 | u64::from(ordinal),
    ])
}

impl Member {
    #[inline(always)]
    fn new(world: &World<'_>, body: &Body, target: &Body, ordinal: u32) -> Self {
        let offset = world.space.offset(target.position, body.position);
        Self {
            front: body.movable(offset).length() - body.radius,
            bearing: bearing(offset.truncate()),
            radius: body.radius,
            draw: body.radius * (1.0 - (1.0 - DRAW_IN_PURSUIT) * pace(body, target)),
            ordinal,
            agent: body.agent as u32,
        }
    }
}

/// The angle that a member takes up in the ring at `front`.
#[inline(always)]
fn width(member: &Member, front: f32) -> f32 {
    // Twice the arcsine, by its series.
    let sine = min(0.5 * PITCH * member.radius / (front + member.radius), 1.0);
    2.0 * sine * (1.0 + sine * sine / 6.0)
}

/// Fills the ring at `front`, of which the angle `whole` is open, with the first of `waiting`.
#[inline(always)]
fn fill(ring: &mut Vec<Member>, waiting: impl Iterator<Item = Member>, front: f32, whole: f32) {
    let mut taken = 0.0;
    ring.clear();
    for member in waiting {
        taken += width(&member, front);
        if taken <= whole || ring.is_empty() {
            ring.push(member);
        } else {
            break;
        }
    }
}

/// Moves the members of one ring as little as will part them: an isotonic regression, by pooling
/// adjacent violators. The first ring spreads all the way round.
fn spread(
    ring: &mut [Member],
    front: f32,
    first: bool,
    (horizon, whole): (&RingOcclusion, f32),
    bunches: &mut Vec<Bunch>,
    assignments: &mut [Assignment],
) {
    let nearness = |member: &Member| {
        let far = DRAW.1 * member.draw + 0.5 * front;
        clamp((far - (member.front - front)) / ((DRAW.1 - DRAW.0) * member.draw), 0.0, 1.0)
    };
    // Members are in order of distance, so those out of the ring's draw are at the end.
    let drawn = ring.iter().rposition(|member| nearness(member) > 0.0).map_or(0, |last| last + 1);
    let ring = &mut ring[..drawn];
    if ring.is_empty() {
        return;
    }
    ring.iter_mut().for_each(|member| member.bearing = horizon.close_up(member.bearing));
    ring.sort_unstable_by_key(|member| ordered(member.bearing) << 32 | u64::from(member.ordinal));
    open_at_widest_gap(ring, whole);
    let mut slack = max(whole - ring.iter().map(|member| width(member, front)).sum::<f32>(), 0.0);
    let extra = if first {
        core::mem::take(&mut slack) / ring.iter().map(nearness).sum::<f32>()
    } else {
        0.0
    };
    let span = |member: &Member| width(member, front) + extra * nearness(member);

    bunches.clear();
    let (mut offset, mut mean, mut total) = (0.0, 0.0, 0.0);
    for (i, member) in ring.iter().enumerate() {
        let weight = max(nearness(member), f32::EPSILON);
        let mut bunch =
            Bunch { token: member.bearing - offset - 0.5 * span(member), weight, end: i + 1 };
        (offset, mean, total) =
            (offset + span(member), mean + bunch.token * weight, total + weight);
        while let Some(before) = bunches.pop_if(|before| before.token > bunch.token) {
            bunch.weight += before.weight;
            bunch.token += (before.token - bunch.token) * (before.weight / bunch.weight);
        }
        bunches.push(bunch);
    }
    // The two ends meet round the back, so the turns may differ by no more than the slack.
    let (least, most) = (bunches[0].token, bunches[bunches.len() - 1].token);
    let low = if most - least > slack {
        clamp(mean / total - 0.5 * slack, least, most - slack)
    } else {
        least
    };
    let (mut offset, mut start) = (0.0, 0);
    for bunch in bunches.iter() {
        for member in &ring[start..bunch.end] {
            let bearing = horizon
                .open_out(clamp(bunch.token, low, low + slack) + offset + 0.5 * span(member));
            let radius = front + member.radius;
            if nearness(member) > 0.0 {
                assignments[member.agent as usize].slot =
                    Some(AttackSlot { bearing, radius, nearness: nearness(member) });
            }
            offset += span(member);
        }
        start = bunch.end;
    }
}

/// Rotates a ring sorted by bearing so that it starts after its widest gap, bearings still rising.
fn open_at_widest_gap(ring: &mut [Member], whole: f32) {
    let mut widest = (ring[0].bearing + whole - ring[ring.len() - 1].bearing, 0);
    for (i, pair) in ring.windows(2).enumerate() {
        if pair[1].bearing - pair[0].bearing > widest.0 {
            widest = (pair[1].bearing - pair[0].bearing, i + 1);
        }
    }
    ring[..widest.1].iter_mut().for_each(|member| member.bearing += whole);
    ring.rotate_left(widest.1);
}
