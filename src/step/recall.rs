//! The end of the admit phase: brings each agent's memory up to this step, and settles who thinks.

use crate::goal::{Memory, Pose, Thought, World};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{LANES, Wide, eight, fours, members, set_bits, with_simd};
use crate::math::{LEAD, fetch_at, flat, unit_or_zero};
use crate::types::{BadField, Body, Location, Profile, Tag};
use fearless_simd::prelude::*;
use glam::Vec3;

/// One batch of agents, from `first` on.
pub(super) struct Recall<'a> {
    pub first: usize,
    pub locations: &'a mut [Location],
    /// Those last returned, which become those with which the step begins.
    pub velocities: &'a mut [Vec3],
    /// The velocities that the game gave. Empty if it gave none.
    pub given: &'a [Vec3],
    /// Empty if no goal has a point.
    pub points: &'a [Vec3],
    pub poses: &'a mut [Pose],
    pub memories: &'a mut [Memory],
    /// As [`Bodies::thinkers`](crate::types::Bodies::thinkers).
    pub thinkers: &'a mut [u8],
    pub profiles: &'a [Profile],
}

impl Recall<'_> {
    /// `world` has no bodies yet.
    pub fn run(mut self, world: &World<'_>) {
        with_simd!(world.simd, simd => self.coast(simd, world));
        self.think(world);
    }

    /// Does all that those who coast need, and marks the others as thinkers.
    #[inline(always)]
    fn coast<S: Simd>(&mut self, simd: S, world: &World<'_>) {
        let (points, profiles, World { space, dt, .. }) = (self.points, self.profiles, *world);
        let inputs = self.locations.chunks_mut(LANES).zip(self.velocities.chunks_mut(LANES));
        let eights = inputs.zip(self.poses.chunks_mut(LANES)).zip(&mut *self.thinkers);
        for (i, (((locations, velocities), poses), thinkers)) in eights.enumerate() {
            let spare = &mut (None, None, None, None);
            let (own, kept) = (eight(locations, &mut spare.0), eight(poses, &mut spare.1));
            fetch_at(poses.as_chunks::<LANES>().0, LEAD / LANES);
            let (position, _) = Wide::<S, true>::with_fourth(simd, own, Location::as_row);
            let (last, _) =
                Wide::with_fourth(simd, kept, |it| it.position.extend(it.facing.x).into());
            let [digest, leeway, velocity_given, _] =
                fours(simd, own, |location| profiles[location.profile() as usize].coasting);
            let point = match points.get(i * LANES..).filter(|points| !points.is_empty()) {
                Some(points) => Wide::each(simd, eight(points, &mut spare.2), |&point| point),
                None => Wide::splat(simd, Vec3::ZERO),
            };
            let moved = last.offset_to(position, space.wraps().then_some(&space));
            let thoughts = fours(simd, kept, |pose| pose.thought.as_row());
            let (moved, dormant) = (moved.dot(moved), Thought::are_dormant(thoughts));
            // The least move wakes one that is dormant, and so does a velocity from the game.
            let (mut stirs, is_given) = (moved.is_gt(0.0), velocity_given.is_gt(0.0));
            if (dormant & is_given).any_true() {
                let given = Wide::<S, true>::each(
                    simd,
                    eight(&self.given[i * LANES..], &mut spare.3),
                    |&it| it,
                );
                stirs |= is_given & given.dot(given).is_gt(0.0);
            }
            let calm = moved.is_le(leeway) & !(dormant & stirs) & Mask::splat(simd, dt > 0.0);

            let has_coasted = thoughts[1].is_gt(0.0);
            let ([coasts, reordered], thoughts) = Thought::coast(thoughts, digest, point, calm, dt);
            let flags = coasts.to_vector() & Tag::COASTS.bits()
                | (coasts & dormant & has_coasted).to_vector() & Tag::DORMANT.bits()
                | (reordered | moved.is_gt(0.0)).to_vector() & Tag::RESTLESS.bits();
            let (coasts, flags) = (coasts.to_bitmask(), flags.to_array());
            for lane in set_bits(is_given.to_bitmask() & coasts) {
                if let Some(velocity) = velocities.get_mut(lane) {
                    *velocity = self.given[i * LANES + lane];
                }
            }
            *thinkers = !coasts as u8 & u8::MAX >> (LANES - poses.len());
            let agents = locations.iter_mut().zip(poses).zip(thoughts).zip(flags);
            for (((location, pose), thought), flags) in agents {
                location.tag.add_bits(flags);
                pose.thought = Thought::of_row(thought);
            }
        }
    }

    #[inline(never)]
    fn think(&mut self, world: &World<'_>) {
        // A copy of its own, which the loop's stores cannot alias.
        let world = &{ *world };
        for i in members(self.thinkers) {
            fetch_at(self.memories, i + LEAD / 2);
            let (location, velocity, memory) =
                (&mut self.locations[i], &mut self.velocities[i], &mut self.memories[i]);
            let mut body = Body::new(self.first + i, location, velocity, self.profiles);
            self.poses[i].thought.rouse(0.0);
            let facing = &mut self.poses[i].facing;
            if facing.z != 0.0 && !body.flies {
                // A grounded flier faces level, even if it is invalid.
                *facing = unit_or_zero(flat(*facing));
            }
            if let Some(fault) = body.fault {
                *velocity = Vec3::ZERO;
                if fault == BadField::Position {
                    location.position = self.poses[i].position;
                }
            } else {
                let returned = body.velocity;
                if body.velocity_given {
                    body.velocity = self.given[i];
                }
                memory.recall(world, &mut self.poses[i], returned, &mut body);
                (location.tag, *velocity) = (body.tag, body.velocity);
            }
        }
    }
}
