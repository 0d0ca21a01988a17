//! The part of the report that tells a game when a destination is worth a new move-to call. It takes
//! eight agents at a time.

use super::batch::Batch;
use crate::goal::{ArrivalMode, Intent, Memory, World};
use crate::math::mask::{Compare, Mask};
use crate::math::wide::{
    LANES, Wide, each, each_word, eight, greater, lesser, map_lanes, set_bits, splat, with_simd,
};
use crate::types::{Location, Move};
use fearless_simd::prelude::*;
use glam::Vec3;

/// A far destination counts as changed once it has moved by this share of its distance from the
/// agent.
const FAR_CHANGE: f32 = 0.05;
/// However far the destination is, a move of this many body radii counts.
const MOST_CHANGE: f32 = 4.0;
/// A near destination counts as changed once it has moved by half its acceptance radius, or by this
/// many body radii if that is more.
const LEAST_CHANGE: f32 = 0.1;
/// For a slot or a place in a queue, the far thresholds are multiplied by this, and the near one by
/// its square.
const LOOSER: f32 = 3.0;

/// Tells the game that the destination is new.
#[inline(always)]
pub(super) fn flag_destination(intent: &Intent, memory: &mut Memory, step: &mut Move<Vec3>) {
    (memory.flagged, memory.flagged_acceptance) = (intent.destination, intent.acceptance);
    step.destination_changed = true;
}

/// Does so for those who think, where it has moved far enough.
#[inline(never)]
pub(super) fn flag_destinations(
    world: &World<'_>,
    Batch { first, memories, intents }: &mut Batch<'_>,
    moves: &mut [Move<Vec3>],
) {
    let (world, bodies) = (&{ *world }, world.bodies);
    let agents = bodies.locations[*first..].chunks(LANES).zip(&bodies.thinkers[*first / LANES..]);
    let records = memories.chunks_mut(LANES).zip(intents.chunks(LANES));
    let eights = agents.zip(records).zip(moves.chunks_mut(LANES));
    with_simd!(world.simd, simd => for (((locations, &thinkers), (memories, intents)), moves) in eights {
        if thinkers != 0 {
            let changed = have_changed(simd, world, locations, memories, intents).to_bitmask();
            for lane in set_bits(changed & u64::from(thinkers)) {
                flag_destination(&intents[lane], &mut memories[lane], &mut moves[lane]);
            }
        }
    })
}

#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
fn have_changed<S: Simd>(
    simd: S,
    world: &World<'_>,
    locations: &[Location],
    memories: &[Memory],
    intents: &[Intent],
) -> Mask<S> {
    let spare = &mut (None, None, None);
    let (places, kept, asked) = (
        eight(locations, &mut spare.0),
        eight(memories, &mut spare.1),
        eight(intents, &mut spare.2),
    );
    let profiles = &map_lanes(places, |it| &world.bodies.profiles[it.profile() as usize]);
    let (radius, flies) =
        (each(simd, profiles, |it| it.radius), each_word(simd, profiles, |it| it.flies.into()));
    let (position, _) = Wide::<S, true>::with_fourth(simd, places, Location::as_row);
    let (new, acceptance) =
        Wide::with_fourth(simd, asked, |it| it.destination.extend(it.acceptance).into());
    let (old, old_acceptance) =
        Wide::with_fourth(simd, kept, |it| it.flagged.extend(it.flagged_acceptance).into());
    let moved = (new - old).shortest(&world.space);
    let to_new = (new - position).shortest(&world.space).keep_height(flies.is_gt(0));
    let to_old = (old - position).shortest(&world.space).keep_height(flies.is_gt(0));
    let (moved, left) = (moved.dot(moved), to_new.dot(to_new));

    // A slot shifts as other agents close in, and is not worth following exactly.
    let arrival = each_word(simd, asked, |it| it.arrival as u32);
    let shifts = arrival.is_eq(ArrivalMode::Slot as i32) | arrival.is_eq(ArrivalMode::Queue as i32);
    let loose = shifts.select(splat(simd, LOOSER * LOOSER), splat(simd, 1.0));
    let near = greater(acceptance * 0.5, loose * LEAST_CHANGE * radius);
    let far =
        lesser(left * (FAR_CHANGE * FAR_CHANGE), radius * (MOST_CHANGE * MOST_CHANGE) * radius);
    // If the engine has stopped the agent at the old destination, and that is too far from the new
    // one, it needs a new move-to call.
    let stopped_short = to_old.dot(to_old).is_le(old_acceptance * old_acceptance)
        & left.is_gt(acceptance * acceptance);
    moved.is_gt(near * near) & moved.is_gt(loose * far) | stopped_short
}
