//! Spreads the thinking of a large crowd over several steps.
//!
//! A hand sweeps along the Hilbert order, and an agent thinks as it passes. So every step has the
//! same share of the work, and those who think together stand together, which keeps lanes full.

use super::avoid::Avoidance;
use super::batch::Batch;
use super::dormancy::DORMANT_INTERVAL;
use super::index::Index;
use crate::crowd::{Course, Station};
use crate::goal::{Aim, Intent, Memory, Pose, TermsOrCourse, World};
use crate::math::{LEAD, clamp, fetch_at, is_zero, max, min, sqrt, threads};
use crate::types::{Body, Status};
use glam::Vec3;

/// Agents that think in one step, by default. So many take a few tenths of a millisecond.
pub(crate) const THINK_BUDGET: u32 = 1024;
/// Seconds in the slowest sweep.
pub(super) const LONGEST_SWEEP: f32 = 1.0 / 15.0;
/// What an agent adds while it coasts, as a multiple of what its thought won back.
const FOLLOW_THROUGH: f32 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Sweep {
    /// Seconds in one sweep; zero if everybody thinks in every step.
    period: f32,
    /// The share of the sweep that is done by the end of this step.
    pub hand: f32,
    /// The share of it that falls to one ordinal.
    stride: f32,
}

impl Sweep {
    /// Moves the `hand` on by a step, through `count` agents.
    pub fn new(hand: f32, count: usize, budget: u32, dt: f32) -> Self {
        let period = min(dt * count as f32 / budget as f32, LONGEST_SWEEP);
        let stride = 1.0 / count as f32;
        if count as u64 <= budget.into() || period <= dt || dt == 0.0 {
            return Self { period: 0.0, hand, stride };
        }
        Self { period, hand: wrapped(hand + dt / period - 1.0), stride }
    }

    pub fn is_on(&self) -> bool {
        self.period > 0.0
    }

    /// Seconds until the hand comes to an `ordinal`.
    #[inline(always)]
    pub fn turn_of(&self, ordinal: usize) -> f32 {
        wrapped(ordinal as f32 * self.stride - self.hand) * self.period
    }

    /// Has those who have just thought coast on the velocities that ORCA chose, until their next turn.
    pub fn hold_courses(
        &self,
        world: &World<'_>,
        index: Index<'_>,
        Avoidance { movers, headways, outcomes, dormancy, .. }: &Avoidance,
        poses: &mut [Pose],
        memories: &mut [Memory],
        intents: &mut [Intent],
    ) {
        let slowest =
            world.kinds.iter().map(|kind| kind.crowd.think_interval).fold(self.period, max);
        if slowest <= world.dt || outcomes.is_empty() {
            return;
        }
        // Backwards, so that it starts on what the last pass left in the cache.
        let jobs = Batch::all(memories, intents).zip(poses.chunks_mut(threads::BATCH));
        threads::run_all(jobs.rev(), |(mut batch, poses)| {
            let first = batch.first;
            batch.visit(world, |body, memory, intent| {
                // Those who think stand together.
                let later = *index.ordinals.get(body.agent + LEAD).unwrap_or(&0) as usize;
                fetch_at(movers, later);
                fetch_at(headways, later);
                fetch_at(outcomes, later);
                if let Some(at) = index.ordinal_of(body.agent) {
                    let course = carry_on(body, outcomes[at].velocity, intent.velocity);
                    // One that starts to make way must note where it stood.
                    let leaves = intent.status == Status::Idle
                        && memory.progress.station == Station::None
                        && !is_zero(course);
                    let is_dormant = is_zero(course) && dormancy.admits(at, body, intent, memory);
                    let rest = if leaves {
                        0.0
                    } else {
                        self.rest_for(world, body, at, intent, memory, is_dormant)
                    };
                    poses[body.agent - first].thought.rest(rest, is_dormant);
                    if rest > 0.0 {
                        intent.terms_or_course = TermsOrCourse::Course(Course::new(
                            &movers[at],
                            &headways[at],
                            body,
                            course,
                        ));
                    }
                }
            });
        });
    }

    /// Seconds for which an agent that has just thought may coast.
    #[inline(always)]
    fn rest_for(
        &self,
        world: &World<'_>,
        body: &Body,
        ordinal: usize,
        intent: &Intent,
        memory: &Memory,
        is_dormant: bool,
    ) -> f32 {
        let (crowd, place) = (&world.params(body).crowd, ordinal as f32 * self.stride);
        if max(self.period, crowd.think_interval) <= world.dt
            || !crowd.avoidance
            || !can_coast(body, intent, memory)
        {
            return 0.0;
        }
        let interval = max(crowd.think_interval, DORMANT_INTERVAL * f32::from(is_dormant));
        let mut rest = if interval > self.period {
            let sweeps = (world.clock + f64::from(world.dt)) / f64::from(interval);
            wrapped(place - (sweeps - libm::floor(sweeps)) as f32) * interval
        } else {
            min(self.turn_of(ordinal), body.time_scale)
        };
        if intent.aim == Aim::Point {
            // It must not overshoot the point that it heads for.
            let way = body.movable(intent.via - body.position).length_squared();
            if way < rest * rest * intent.velocity.length_squared() {
                rest = sqrt(way / intent.velocity.length_squared());
            }
        }
        min(rest, memory.cools_for(world.dt))
    }
}

/// ORCA grants an agent only its share of the free room in each thought, so one that thinks seldom
/// would be slow to get back on its way. It goes on as further thoughts would have taken it.
#[inline(always)]
fn carry_on(body: &Body, chosen: Vec3, preferred: Vec3) -> Vec3 {
    let short = preferred - chosen;
    let won = (chosen - body.velocity).dot(short) / short.length_squared();
    chosen + short * clamp(FOLLOW_THROUGH * won, 0.0, 1.0)
}

/// Brings a share from -1 to 1 into the range from 0 to 1.
#[inline(always)]
fn wrapped(share: f32) -> f32 {
    share + f32::from(share < 0.0)
}

/// Whether a steady course would serve it, and no other agent or the game waits on its next word.
#[inline(always)]
fn can_coast(body: &Body, intent: &Intent, memory: &Memory) -> bool {
    (body.is_holonomic() || body.goal.flocks())
        && !body.pushed
        && !body.is_scripted()
        && !body.was_pushed()
        && !memory.progress.claim.is_live()
        && !intent.attack
        && { intent.terms().piece }.is_none()
        && intent.status != Status::AtLink
}
