//! [`travel`](super::travel::travel) for eight agents at once, where they are far from their
//! destinations and getting on well. Most are, and the rest are left as they were.

use super::batch::Batch;
use super::travel::{FINEST, INSIDE};
use crate::crowd::{ProgressLanes, Touch};
use crate::goal::{Aim, ArrivalMode, Intent, Memory, World};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{
    LANES, Wide, each, each_word, eight, fours, greater, lesser, map_lanes, set_bits, splat,
    with_simd,
};
use crate::math::{LEAD, fetch_at};
use crate::types::{Location, Profile, Status, Tag};
use fearless_simd::prelude::*;
use glam::Vec3;

/// Sets the preferred velocity of each of the `travellers` that has a clear run, and clears its bit.
#[inline(never)]
pub(super) fn cruise(
    world: &World<'_>,
    Batch { first, memories, intents }: &mut Batch<'_>,
    travellers: &mut [u8],
) {
    if world.dt == 0.0 || world.lost > 0.0 || world.space.wraps() {
        return;
    }
    let world = &{ *world };
    let eights = memories.chunks_mut(LANES).zip(intents.chunks_mut(LANES)).zip(travellers);
    with_simd!(world.simd, simd => for (i, ((memories, intents), left)) in eights.enumerate() {
        if *left != 0 {
            fetch_at(memories.as_chunks::<LANES>().0, LEAD / 2 / LANES);
            fetch_at(intents.as_chunks::<LANES>().0, LEAD / 2 / LANES);
            *left = cruise_eight(simd, world, (*first + i * LANES, *left), memories, intents);
        }
    })
}

#[inline(always)]
fn may_cruise(location: &Location, profile: &Profile, memory: &Memory, intent: &Intent) -> bool {
    let packs = matches!(intent.arrival, ArrivalMode::Gather | ArrivalMode::Slot)
        & memory.progress.touch.has(Touch::SEES_GROUP);
    profile.cruises
        & !(location.tag.has(Tag::UNSEEN) | packs)
        & (intent.status == Status::Moving)
        & matches!(intent.aim, Aim::Point | Aim::Velocity)
        & memory.progress.is_plain()
}

/// Takes up to eight agents from `first` on, with a bit in `thinkers` for each that is to travel.
/// Returns the bits of those that have yet to.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn cruise_eight<S: Simd>(
    simd: S,
    world: &World<'_>,
    (first, thinkers): (usize, u8),
    memories: &mut [Memory],
    intents: &mut [Intent],
) -> u8 {
    let spare = &mut (None, None, None, None);
    let (places, poses, kept, asked) = (
        eight(&world.bodies.locations[first..], &mut spare.0),
        eight(&world.poses[first..], &mut spare.1),
        eight(memories, &mut spare.2),
        eight(intents, &mut spare.3),
    );
    let profiles = &map_lanes(places, |it| &world.bodies.profiles[it.profile() as usize]);
    let may = |lane: usize| may_cruise(&places[lane], profiles[lane], &kept[lane], &asked[lane]);
    let hopefuls = thinkers & (0..LANES).rfold(0, |bits, lane| bits << 1 | u8::from(may(lane)));
    if hopefuls == 0 {
        return thinkers;
    }
    let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
    let [radius, max_speed, _, _] =
        fours(simd, profiles, |it| [it.radius, it.max_speed, it.min_speed, it.pushed_speed]);
    let [acceleration, time_scale, _, _] =
        fours(simd, profiles, |it| [it.acceleration, it.time_scale, it.acceptance, it.squeeze]);
    let flies = each_word(simd, profiles, |it| it.flies.into()).is_gt(0);
    let (position, _) = Wide::<S, true>::with_fourth(simd, places, Location::as_row);
    let (last, _) = Wide::with_fourth(simd, poses, |it| it.position.extend(it.facing.x).into());
    let (destination, acceptance) =
        Wide::with_fourth(simd, asked, |it| it.destination.extend(it.acceptance).into());
    let (velocity, _) = Wide::with_fourth(simd, asked, |it| it.velocity.extend(it.via.x).into());
    let (via, beyond) = Wide::with_fourth(simd, asked, |it| it.via.extend(it.beyond).into());
    let is_point = each_word(simd, asked, |it| it.aim as u32).is_eq(Aim::Point as i32);
    let coasted = each(simd, poses, |it| it.thought.coasted);
    let (dt, last_dt) = (coasted + world.dt, coasted + world.last_dt);

    let (heading, length) =
        (via - position).keep_height(flies).select(is_point, velocity).unit_and_length();
    let (left, acceptance) = (length + beyond, greater(acceptance, radius * FINEST));
    let top = max_speed * (one - each(simd, asked, |it| it.terms().speed_reserve));
    let room = lesser(length, left - greater(acceptance - radius * INSIDE, zero)) - top * 2.0 * dt;
    let is_far = (room * acceleration).is_gt(top * top) & left.is_gt(acceptance + radius);
    let (mut heading, mut speed) = (heading, is_point.select(top, length));
    let drifts =
        is_point & !(velocity.x.is_eq(0.0) & velocity.y.is_eq(0.0) & velocity.z.is_eq(0.0));
    if drifts.any_true() {
        let (way, pace) = (heading * speed + velocity).limit(max_speed).unit_and_length();
        (heading, speed) = (way.select(drifts, heading), drifts.select(pace, speed));
    }

    let mut progress = ProgressLanes::of(simd, &map_lanes(kept, |it| &it.progress));
    let steps = last_dt / greater(last_dt - coasted, last_dt * f32::EPSILON);
    let advance = ((position - last) * steps).dot(heading);
    let is_done: Mask<S> = (is_far | !is_point)
        & progress.aim_at(destination, radius)
        & progress.observe([radius, time_scale], advance, speed, last_dt);
    let done = hopefuls & is_done.to_bitmask() as u8;
    let ([anchors, marks], courses) = (progress.by_lane(), heading.by_lane(speed));
    for lane in set_bits(done.into()).map(|lane| lane % LANES) {
        let heading = Vec3::from_slice(&courses[lane]);
        memories[lane].progress.set_lane(anchors[lane], marks[lane], heading);
        intents[lane].velocity = heading * courses[lane][3];
    }
    thinkers & !done
}

#[cfg(test)]
mod tests {
    use super::super::travel::{bearing, travel};
    use super::super::{Config, Core};
    use super::*;
    use crate::crowd::Discs;
    use crate::math::wide::members;
    use crate::neighbours::Points;
    use crate::params::SteeringParams;
    use crate::types::Agent;
    use alloc::{format, vec::Vec};

    const DT: f32 = 1.0 / 60.0;

    fn admit(core: &mut Core, at: &[Vec3]) {
        let (input, roster) = (&mut core.scratch.input, &core.state.roster);
        input.begin(at.len(), &roster.agents, DT).unwrap();
        for (id, &at) in (0..).zip(at) {
            let agent = Agent::new(id, at).move_to(Vec3::X * (id % 3 * 30) as f32);
            input.add(&agent, (&roster.agents, &roster.ids), &core.config.kinds, true).unwrap();
        }
        core.admit(DT).unwrap();
    }

    /// Gives those who think new intents, and returns how many cruise.
    fn compare(mut core: Core, at: &[Vec3], random: &mut fastrand::Rng) -> usize {
        admit(&mut core, at);
        let (state, input) = (&mut core.state, &mut core.scratch.input);
        let world = World { ids: &state.roster.ids, ..core.config.world(state, DT, None) };
        input.recall(&world, &mut state.poses, &mut state.velocities, &mut state.memories);
        let world =
            &World { bodies: input.bodies(&state.velocities), poses: &state.poses, ..world };
        let (memories, intents) = (&mut state.memories[..], &mut state.intents[..]);
        for body in world.bodies.thinkers() {
            let mut vector = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
            let point = memories[body.agent].progress.anchor + vector();
            intents[body.agent] = match body.agent % 4 {
                0 => Intent { destination: point, ..Intent::at(&body, vector() * 4.0) },
                1 => Intent { velocity: vector(), ..Intent::towards(point, 0.5) },
                2 => Intent {
                    via: body.position + vector(),
                    beyond: 9.0,
                    ..Intent::towards(point, 0.0)
                },
                _ => Intent { arrival: ArrivalMode::Queue, ..Intent::towards(point, 3.0) },
            };
        }
        let (mut by_lanes, mut left) =
            ((memories.to_vec(), intents.to_vec()), world.bodies.thinkers.to_vec());
        cruise(
            world,
            &mut Batch { first: 0, memories: &mut by_lanes.0, intents: &mut by_lanes.1 },
            &mut left,
        );
        let done: Vec<_> =
            world.bodies.thinkers.iter().zip(left).map(|(all, left)| all ^ left).collect();
        Batch { first: 0, memories, intents }.think_among(
            world,
            &done,
            |world, body, memory, intent| {
                travel(
                    world,
                    &Discs::default(),
                    body,
                    bearing(body, intent),
                    memory,
                    intent,
                    &mut Vec::new(),
                );
            },
        );
        assert_eq!(format!("{by_lanes:?}"), format!("{:?}", (memories, intents)));
        members(&done).count()
    }

    #[test]
    fn cruising_gives_the_same_bits_as_travelling() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (flies, think_budget) in [(false, 0), (false, u32::MAX), (true, u32::MAX)] {
            let mut params = SteeringParams::default();
            params.flight.enabled = flies;
            let mut core = Core::new(Config { think_budget, is_3d: true, ..Config::new(params) });
            let mut at: Vec<_> =
                (0..60).map(|_| Vec3::new(random.f32(), random.f32(), 0.0) * 20.0).collect();
            let mut cruised = 0;
            for _ in 0..200 {
                cruised += compare(core.clone(), &at, random);
                admit(&mut core, &at);
                core.step(&mut Points::default(), DT, None, &mut |_, moves| {
                    moves.iter().for_each(|step| at[step.id as usize] += step.velocity * DT);
                });
            }
            assert!(cruised > 1000, "only {cruised} cruised");
        }
    }
}
