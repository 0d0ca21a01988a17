//! Chasers whose route leads through a breakable piece. Each attacks that piece in place of its
//! target, until the piece is gone or the route no longer needs it.

use crate::goal::{GoalMemory, Luck, Memory, World};
use crate::level::{Level, Sweep};
use crate::math::min;
use crate::route::{Adviser, Corridor, Request, Way};
use crate::types::{Body, Goal, PieceId};
use alloc::collections::BTreeMap;
use glam::Vec2;

/// Seconds between checks of the route to its real target, plus up to half as much by its luck.
const CHECK_EVERY: f32 = 0.6;

/// The same after an edit to the level, or while a newer route is on its way.
const SOON: f32 = 0.12;

/// It keeps to its piece while its route breaks through within this many radii of that, so that a
/// crowd at a palisade does not spread its blows ever wider.
const SAME_BREACH: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Breach {
    piece: PieceId,
    /// The id or the serial number of what it is really after.
    target: u64,
    /// Seconds until the next check.
    wait: f32,
}

/// By the chaser's id.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Breaches(BTreeMap<u64, Breach>);

impl Breaches {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn piece_of(&self, id: u64) -> Option<PieceId> {
        self.0.get(&id).map(|breach| breach.piece)
    }

    /// Starts and ends breaches, taking the `agents` in order. `index_of` finds an id.
    pub fn update(
        &mut self,
        world: &World<'_>,
        agents: &[u32],
        index_of: &dyn Fn(u64) -> Option<usize>,
        adviser: Option<&mut Adviser>,
        corridors: &mut [Corridor],
        memories: &mut [Memory],
    ) {
        let old = core::mem::take(&mut self.0);
        let (Some(level), Some(adviser)) = (world.level, adviser) else {
            return;
        };
        if old.is_empty() && !level.view().store.has_breakables() {
            return;
        }
        for body in agents.iter().map(|&agent| world.body(agent as usize)) {
            let (id, memory) = (world.ids[body.agent], &mut memories[body.agent]);
            let Some(corridor) = corridors.get_mut(body.agent).filter(|_| body.goal.chases())
            else {
                continue;
            };
            let was = old.get(&id).filter(|_| memory.seen && !body.jumped());
            if was.is_none() && corridor.way != Way::Breach {
                continue;
            }
            let breach = real_target(world, &body, memory, index_of).and_then(|target| match was {
                Some(&breach) => check(world, level, &body, breach, target, adviser),
                None => {
                    let sweep =
                        Sweep::new(body.position.truncate(), corridor.waypoint(), body.radius);
                    let (_, piece) = level.view().first_breakable(&sweep)?;
                    Some(Breach { piece, target: target.name, wait: CHECK_EVERY })
                }
            });
            self.0.extend(breach.map(|breach| (id, breach)));
            if breach.is_some() != was.is_some() {
                (*corridor, memory.progress) = Default::default();
                if let GoalMemory::Chase(chase) = &mut memory.goal {
                    chase.release();
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct RealTarget {
    name: u64,
    is_agent: bool,
    at: Vec2,
}

fn real_target(
    world: &World<'_>,
    body: &Body,
    memory: &Memory,
    index_of: &dyn Fn(u64) -> Option<usize>,
) -> Option<RealTarget> {
    let agent = match (body.goal, &memory.goal) {
        (Goal::ChasePiece(serial, check), _) => {
            let at = world.level?.footprint(world.level?.find_piece(serial, check)?)?.centre;
            return Some(RealTarget { name: serial, is_agent: false, at });
        }
        (Goal::ChaseNearest(_), GoalMemory::Chase(chase)) => world.body(index_of(chase.chosen()?)?),
        _ => world.target(body)?,
    };
    Some(RealTarget { name: world.ids[agent.agent], is_agent: true, at: agent.position.truncate() })
}

/// The breach, if it is still wanted.
fn check(
    world: &World<'_>,
    level: &Level,
    body: &Body,
    breach: Breach,
    target: RealTarget,
    adviser: &mut Adviser,
) -> Option<Breach> {
    level.view().is_breakable(breach.piece).then_some(())?;
    let wait = min(breach.wait, if adviser.level_changed { SOON } else { f32::MAX }) - world.dt;
    if wait > 0.0 && breach.target == target.name {
        return Some(Breach { wait, ..breach });
    }
    let request = Request {
        // Its own id is taken by its route to the piece.
        id: !world.ids[body.agent],
        position: body.position.truncate(),
        goal: target.at,
        target: target.is_agent.then_some(target.name),
        away: None,
        radius: body.radius,
        travel: 0.0,
        costs: adviser.costs(body, true),
    };
    let spread = 1.0 + 0.5 * world.luck(body.agent, Luck::ScanPhase).share();
    let breach = Breach { wait: spread * SOON, target: target.name, ..breach };
    let Some(outlook) = adviser.outlook(&request) else {
        return Some(breach);
    };
    let is_same = |(piece, at): (PieceId, Vec2)| {
        let within = SAME_BREACH * body.radius;
        let nearest = || level.nearest_on(breach.piece.into(), at, within);
        piece == breach.piece || nearest().is_some_and(|point| point.distance(at) <= within)
    };
    let wait = if outlook.is_final { spread * CHECK_EVERY } else { breach.wait };
    outlook.first_breach.is_some_and(is_same).then_some(Breach { wait, ..breach })
}
