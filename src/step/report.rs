//! The report phase: turns the step's results into moves, and remembers what the next step needs.

use super::batch::{Batch, LEAD};
use super::facing::{RUN, Turn, Turns, is_level, turn_freely, way_to_face};
use super::index::Index;
use super::movers::attainable;
use crate::crowd::{Outcome, Touch};
use crate::goal::{ArrivalMode, Intent, Memory, World};
use crate::math::threads;
use crate::math::{MAX_LENGTH, all_in_range, clamp, fetch, fetch_ahead, max, min, refill, set_len};
use crate::types::{Bodies, Body, Move, Profile};
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use glam::Vec3;

/// A speed below this share of top speed is rounding error, and becomes exact stillness.
const STILL: f32 = 1e-4;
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

#[derive(Default)]
pub(super) struct Reporter {
    /// The moves of the batch that each thread is on.
    batches: Vec<Vec<Move<Vec3>>>,
    /// By kind.
    turns: Vec<Turn>,
}

impl Reporter {
    /// `deliver` gets the moves in the input's order, a batch at a time.
    pub fn run(
        &mut self,
        world: &World<'_>,
        index: Index<'_>,
        outcomes: &[Outcome],
        memories: &mut [Memory],
        intents: &mut [Intent],
        deliver: &mut dyn FnMut(&[Move<Vec3>]),
    ) {
        refill(&mut self.turns, world.kinds.iter().map(|kind| Turn::of(kind, world.dt)));
        let results = Results { ordinals: index.ordinals, outcomes, turns: &self.turns };
        let report =
            |batch: Batch<'_>, moves: &mut Vec<Move<Vec3>>| report(world, results, batch, moves);
        threads::relay(Batch::all(memories, intents), &mut self.batches, report, |(), moves| {
            deliver(moves)
        });
    }
}

#[derive(Clone, Copy)]
struct Results<'a> {
    ordinals: &'a [u32],
    outcomes: &'a [Outcome],
    turns: &'a [Turn],
}

impl<'a> Results<'a> {
    /// `None` if nothing was in the agent's way.
    #[inline(always)]
    fn outcome_of(&self, agent: usize) -> Option<&'a Outcome> {
        self.outcomes.get(*self.ordinals.get(agent)? as usize)
    }
}

/// It takes several short loops, so that the processor can work on several agents at once.
fn report(world: &World<'_>, results: Results<'_>, batch: Batch<'_>, moves: &mut Vec<Move<Vec3>>) {
    let first = batch.first;
    set_len(moves, batch.memories.len(), Move::BLANK);
    let runs =
        batch.memories.chunks_mut(RUN).zip(batch.intents.chunks(RUN)).zip(moves.chunks_mut(RUN));
    let mut turns = Turns::default();
    for (first, ((memories, intents), moves)) in (first..).step_by(RUN).zip(runs) {
        take_velocities(world, &results, first, intents, memories, &mut turns);
        turns.make();
        write_moves(world, first, intents, &turns, memories, moves);
    }
    batch.thinkers(world).each(
        #[inline(always)]
        |_, body, memory, intent| {
            conclude(world, body, intent, memory, &mut moves[body.agent - first]);
        },
    );
}

/// Gives a run of agents, from `first` on, their velocities, and plans their `turns`.
#[inline(never)]
fn take_velocities(
    world: &World<'_>,
    results: &Results<'_>,
    first: usize,
    intents: &[Intent],
    memories: &mut [Memory],
    turns: &mut Turns,
) {
    let Bodies { locations, profiles, .. } = world.bodies;
    let agents = memories.iter_mut().zip(intents).zip(&locations[first..]);
    for (place, ((memory, intent), location)) in (0..RUN).zip(agents) {
        fetch_ahead(memory, LEAD);
        fetch_ahead(intent, LEAD);
        let (agent, profile) = (first + place, &profiles[location.profile() as usize]);
        results.outcome_of(agent + LEAD).into_iter().for_each(|later| fetch(later));
        let (outcome, turn) = (results.outcome_of(agent), &results.turns[profile.kind.index()]);
        if !(profile.walks_plainly && world.dt > 0.0 && is_level(memory.facing)) {
            move_freely(world, agent, outcome, turn, intent, memory);
            turns.plan(place, turn, memory.facing, Vec3::ZERO);
            continue;
        }
        let velocity = match outcome {
            Some(outcome) => {
                let touch = &mut memory.progress.touch;
                *touch = select_unpredictable(location.coasts(), *touch, outcome.touch);
                outcome.velocity
            }
            None => unhindered(world, agent, intent, memory),
        };
        let velocity = settled(world, profile, velocity);
        let wanted = way_to_face(profile, location.position, velocity, intent);
        turns.plan(place, turn, memory.facing, wanted);
        (memory.position, memory.velocity) = (location.position, velocity);
        (memory.carried, memory.bank) = (Vec3::ZERO, 0.0);
    }
}

/// The velocity of an agent that nothing can get in the way of.
#[inline(never)]
fn unhindered(world: &World<'_>, agent: usize, intent: &Intent, memory: &mut Memory) -> Vec3 {
    memory.progress.touch = Touch::default();
    attainable(world, &world.body(agent), memory, intent.velocity)
}

/// Gives any sort of agent its velocity, and turns it.
#[inline(never)]
fn move_freely(
    world: &World<'_>,
    agent: usize,
    outcome: Option<&Outcome>,
    turn: &Turn,
    intent: &Intent,
    memory: &mut Memory,
) {
    let body = &world.body(agent);
    if body.fault.is_none() {
        memory.position = body.position;
    }
    if body.fault.is_some() || body.is_scripted() {
        (memory.velocity, memory.carried) = (Vec3::ZERO, Vec3::ZERO);
    } else if world.dt == 0.0 {
        memory.velocity = body.velocity;
    } else {
        let unhindered = match outcome.is_none() || body.pushed {
            true => attainable(world, body, memory, intent.velocity),
            false => Vec3::ZERO,
        };
        let outcome = outcome.copied().unwrap_or(Outcome::new(unhindered));
        memory.velocity = settled(world, body, outcome.velocity);
        // Record the part of the velocity due to the push, so that it does not become momentum.
        memory.carried =
            if body.pushed { memory.velocity - unhindered + body.push } else { Vec3::ZERO };
        memory.progress.touch = if body.coasts { memory.progress.touch } else { outcome.touch };
    }
    turn_freely(world, turn, body, intent, memory);
}

/// Writes the moves of a run of agents as if all coasted.
#[inline(never)]
fn write_moves(
    world: &World<'_>,
    first: usize,
    intents: &[Intent],
    turns: &Turns,
    memories: &mut [Memory],
    moves: &mut [Move<Vec3>],
) {
    let Bodies { locations, profiles, .. } = world.bodies;
    let agents =
        memories.iter_mut().zip(intents).zip(locations[first..].iter().zip(&world.ids[first..]));
    for (place, (((memory, intent), (location, &id)), step)) in (0..RUN).zip(agents.zip(moves)) {
        let profile = &profiles[location.profile() as usize];
        let (target, facing) =
            (world.chased_id(intent), turns.facing(place).extend(memory.facing.z));
        memory.facing = facing;
        *step = Move {
            id,
            target,
            facing,
            status: intent.reported_status(),
            waiting_for: intent.waiting_for(),
            distance_left: intent.distance_left(profile, location.position),
            destination: intent.destination,
            acceptance_radius: intent.acceptance,
            velocity: memory.velocity,
            bank: memory.bank,
            destination_changed: false,
            attack: false,
            piece: None,
        };
    }
}

/// Adds to a move what came of the agent's thought, and remembers that.
#[inline(always)]
fn conclude(
    world: &World<'_>,
    body: &Body,
    intent: &mut Intent,
    memory: &mut Memory,
    step: &mut Move<Vec3>,
) {
    if !all_in_range(intent.destination) {
        intent.destination = intent.destination.map(|x| clamp(x, -MAX_LENGTH, MAX_LENGTH));
        step.destination = intent.destination;
    }
    step.destination_changed = flag_destination(world, body, intent, memory);
    (step.attack, step.piece) = (intent.attack, world.piece_id(body, intent));
    memory.thought.coasted = 0.0;
    if body.fault.is_none() {
        (memory.seen, memory.status) = (true, intent.status);
        (memory.radius, memory.layers) = (body.radius, body.layers);
    }
}

/// `velocity`, or zero if it is only rounding error.
#[inline(always)]
fn settled(world: &World<'_>, body: &Profile, velocity: Vec3) -> Vec3 {
    // In a long step even a crawl goes far, and another body may be counting on it.
    let still = STILL * min(body.max_speed, body.radius * (1.0 / world.dt));
    let squared = velocity.length_squared();
    if squared > still * still && squared < f32::INFINITY { velocity } else { Vec3::ZERO }
}

#[inline(always)]
fn flag_destination(world: &World<'_>, body: &Body, intent: &Intent, memory: &mut Memory) -> bool {
    let squared =
        |from: Vec3, to: Vec3| body.movable(world.space.offset(from, to)).length_squared();
    let (moved, left) =
        (world.space.offset(memory.flagged, intent.destination).length_squared(), || {
            squared(body.position, intent.destination)
        });
    // A slot shifts as other agents close in, and is not worth following exactly.
    let loose = if intent.arrival == ArrivalMode::Slot || intent.arrival == ArrivalMode::Queue {
        LOOSER
    } else {
        1.0
    };
    let near = max(0.5 * intent.acceptance, loose * loose * LEAST_CHANGE * body.radius);
    let far = || {
        min(FAR_CHANGE * FAR_CHANGE * left(), MOST_CHANGE * MOST_CHANGE * body.radius * body.radius)
    };
    // If the engine has stopped the agent at the old destination, and that is too far from the new
    // one, it needs a new move-to call.
    let stopped_short = || {
        squared(body.position, memory.flagged)
            <= memory.flagged_acceptance * memory.flagged_acceptance
            && left() > intent.acceptance * intent.acceptance
    };
    let changed =
        !memory.seen || moved > near * near && moved > loose * loose * far() || stopped_short();
    if changed {
        (memory.flagged, memory.flagged_acceptance) = (intent.destination, intent.acceptance);
    }
    changed
}
