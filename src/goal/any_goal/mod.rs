//! Going to whichever of a set of points is nearest by route.

pub(super) mod memory;
pub(super) mod set;

use super::world::{Luck, World};
use super::{GoalMemory, Intent, Memory, gathering};
use crate::math::min;
use crate::route::{Adviser, Candidate, Choice, Chooser, GoalKey, Ground};
use crate::types::{Body, Goal, Status, Wait};
use memory::AnyGoalMemory;
use set::GoalSet;

/// Seconds after which an agent chooses again, plus up to half as much by its luck.
const CHOOSE_EVERY: f32 = 1.5;

/// The same after an edit to the level, or while a newer answer is on its way.
const SOON: f32 = 0.12;

/// A navigator is asked about this many of the points, the nearest in a straight line first.
const MOST_ASKED: usize = 8;

/// Chooses a point for each of `agents` that is due to.
pub(crate) fn choose(
    world: &World<'_>,
    agents: &[u32],
    mut adviser: Option<&mut Adviser>,
    memories: &mut [Memory],
) {
    let level_changed = adviser.as_ref().is_some_and(|adviser| adviser.level_changed);
    for body in agents.iter().map(|&agent| world.body(agent as usize)) {
        let Goal::MoveToAny(id) = body.goal else {
            continue;
        };
        let (GoalMemory::AnyGoal(own), Some(set)) =
            (&mut memories[body.agent].goal, world.plans.goals.get(&id.0))
        else {
            continue;
        };
        own.wait = min(own.wait, if level_changed { SOON } else { f32::MAX }) - world.dt;
        if own.wait > 0.0 && !body.jumped() {
            continue;
        }
        let point = |index: u32| world.up.inward(set.points()[index as usize]);
        let mut by_distance = set.by_distance(world.up, world.space, body.position);
        let Some(nearest) = by_distance.next() else {
            continue;
        };
        let choice = match (world.ground_for(&body), &mut adviser) {
            (Ground::Level(_), Some(adviser)) if set.points().len() > 1 => {
                let chooser = Chooser {
                    position: body.position.truncate(),
                    radius: body.radius,
                    costs: adviser.costs(&body, false),
                    key: GoalKey::Goals(id.0),
                    nearest: point(nearest).truncate(),
                };
                let candidate =
                    |index: u32| Candidate { at: point(index).truncate(), name: index.into() };
                adviser.choose(chooser, || (0..set.points().len() as u32).map(candidate).collect())
            }
            (ground, _) => {
                let asked = [nearest].into_iter().chain(by_distance).take(MOST_ASKED);
                ground.choose(
                    body.position,
                    body.radius,
                    asked.map(|index| (index.into(), point(index))),
                )
            }
        };
        let (chosen, wait) = match choice {
            Choice::Straight => (nearest, CHOOSE_EVERY),
            Choice::ByRoute { name, is_final, .. } => {
                (name as u32, if is_final { CHOOSE_EVERY } else { SOON })
            }
            Choice::Pending => {
                (own.chosen.filter(|_| !body.jumped()).unwrap_or(nearest), 0.25 * SOON)
            }
        };
        let chosen = outermost(world, &body, set, chosen);
        let is_guess =
            choice == Choice::Pending && (own.is_guess || own.chosen.is_none() || body.jumped());
        let spread = 1.0 + 0.5 * world.luck(body.agent, Luck::ScanPhase).share();
        *own = AnyGoalMemory { set: id, chosen: Some(chosen), wait: wait * spread, is_guess };
    }
}

/// Points inside one wall, such as the tiles of a rock face, tie by route, since all routes to them
/// end at its surface. This gives the one that is nearest to where the route to `chosen` ends.
fn outermost(world: &World<'_>, body: &Body, set: &GoalSet, chosen: u32) -> u32 {
    let Ground::Level(level) = world.ground_for(body) else {
        return chosen;
    };
    let point = |index: u32| world.up.inward(set.points()[index as usize]);
    let surface = |index: u32| {
        let at = point(index).truncate();
        level.covers(at).then(|| level.nearest_free(at, body.radius)).flatten()
    };
    let rival = surface(chosen).and_then(|end| {
        let rival = set.by_distance(world.up, world.space, end.extend(point(chosen).z)).next()?;
        (rival != chosen && level.free_run(end, surface(rival)?, 0.0) >= 1.0).then_some(rival)
    });
    rival.unwrap_or(chosen)
}

pub(super) fn decide(world: &World<'_>, body: &Body, memory: &Memory) -> Intent {
    let GoalMemory::AnyGoal(own) = &memory.goal else {
        return Intent::stand(body, Status::Idle);
    };
    let set = world.plans.goals.get(&own.set.0);
    match set.zip(own.chosen).and_then(|(set, chosen)| set.points().get(chosen as usize)) {
        Some(&point) => Intent {
            wait: own.is_guess.then_some(Wait::Route),
            ..gathering::move_to(world, body, world.up.inward(point))
        },
        None => Intent::stand(body, Status::NoTarget),
    }
}
