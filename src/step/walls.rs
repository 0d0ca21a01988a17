//! The part of the contacts phase that finds the walls round each walker.

use crate::crowd::{Mover, Outcome, Role, Walls};
use crate::goal::World;
use crate::index::Packets;
use crate::level::{Floor, RUN};
use crate::math::threads::{self, BATCH};
use crate::math::wide::set_bits;
use crate::math::{MAX_LENGTH, fetch_at, limit, min};
use crate::route::Ground;
use alloc::vec::Vec;

#[derive(Default)]
pub(super) struct WallFinder {
    /// The walls of the batch that each thread is on.
    batches: Vec<Walls>,
}

impl WallFinder {
    /// Adds to `walls`. One that is inside a wall gets none: it heads for its exit, and is `loose`.
    pub fn run(
        &mut self,
        world: &World<'_>,
        packets: &Packets,
        movers: &[Mover],
        outcomes: &mut [Outcome],
        loose: &mut [bool],
        walls: &mut Walls,
    ) {
        let barred = world.kinds.iter().fold(0, |all, kind| all | kind.route.barred());
        let find = |(batch, (outcomes, loose)): (usize, (&mut [Outcome], &mut [bool])),
                    found: &mut Walls| {
            for start in (0..outcomes.len()).step_by(RUN) {
                let first = batch * BATCH + start;
                let run = &movers[first..][..RUN.min(outcomes.len() - start)];
                let near = near_walls(world, packets, first, run, barred);
                set_bits(near).for_each(|i| fetch_at(run, i));
                for i in set_bits(near) {
                    loose[start + i] |=
                        fence(world, packets, first + i, &run[i], &mut outcomes[start + i], found);
                }
            }
        };
        let batches = outcomes.chunks_mut(BATCH).zip(loose.chunks_mut(BATCH)).enumerate();
        threads::relay(batches, &mut self.batches, find, |(), found| walls.append(found));
    }
}

#[inline(always)]
fn travel(world: &World<'_>, mover: &Mover) -> f32 {
    min(mover.speed_limit * world.dt, MAX_LENGTH)
}

/// A bit for each of the `movers`, from ordinal `first` on, that may meet a wall in this step.
/// `barred` has every terrain that any kind may not enter.
#[inline]
fn near_walls(
    world: &World<'_>,
    packets: &Packets,
    first: usize,
    movers: &[Mover],
    barred: u16,
) -> u64 {
    let Some(level) = world.level.filter(|_| !matches!(world.ground, Ground::Lent(_))) else {
        return (1 << movers.len()) - 1;
    };
    let store = level.view().store;
    let [x, y, reach] = [&packets.positions.x, &packets.positions.y, &packets.extents]
        .map(|column| &column[first..][..movers.len()]);
    let mut near = Floor::shut(store, [x, y], reach);
    if barred & store.terrain.in_use() != 0 {
        for (i, mover) in movers.iter().enumerate() {
            let barred = world.bodies.profiles[mover.profile as usize].barred;
            near |= u64::from(barred & store.terrain.in_use() != 0) << i;
        }
    }
    near
}

/// Adds the walls round one mover. Returns whether it is inside one, and has been sent out.
#[inline]
fn fence(
    world: &World<'_>,
    packets: &Packets,
    ordinal: usize,
    mover: &Mover,
    Outcome { velocity, .. }: &mut Outcome,
    walls: &mut Walls,
) -> bool {
    let profile = &world.bodies.profiles[mover.profile as usize];
    if mover.role.has(Role::FIXED) || profile.ignores_walls {
        return false;
    }
    let body = || world.body(packets.sources[ordinal] as usize);
    // A world with a level does not wrap, so the index has the body's own position.
    let (level, centre) = (world.level_for(profile), packets.positions.at(ordinal).truncate());
    if level.is_some_and(|level| level.buries(centre))
        && let Some(exit) = world.way_out(&body())
    {
        *velocity = limit((exit - centre).extend(0.0) / world.dt, mover.speed_limit);
        return true;
    }
    walls.add(ordinal, mover, |planes| {
        if let Some(level) = level {
            level.planes(centre, mover.radius, travel(world, mover), planes);
        }
        if matches!(world.ground, Ground::Lent(_)) {
            planes.extend(world.ground.edge_ahead(
                body().position,
                *velocity * world.dt,
                mover.radius,
            ));
        }
    });
    false
}
