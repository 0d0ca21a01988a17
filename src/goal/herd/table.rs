//! What a whole herd shares: its leader, and its most alarmed animal.

use crate::goal::escape::Alarm;
use crate::goal::{GoalMemory, Memory, World};
use crate::math::Dice;
use alloc::vec::Vec;
use hashbrown::HashTable;

/// Agents are named by their index.
#[derive(Clone, Copy)]
pub(crate) struct Herd {
    key: u64,
    pub leader: usize,
    /// The animal with the strongest alarm, from which a stampede spreads.
    pub most_alarmed: usize,
}

#[derive(Default)]
pub(crate) struct HerdTable(HashTable<Herd>);

fn hash(key: u64) -> u64 {
    Dice::new(0, key, 0).bits()
}

impl HerdTable {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Finds each herd's leader and most alarmed animal.
    ///
    /// The leader has the highest priority; ties go to the current leader, and then to the lowest
    /// id. `leaders` holds last step's sorted `(group key, leader id)` pairs, and is replaced with
    /// this step's.
    pub fn gather(
        &mut self,
        world: &World<'_>,
        memories: &[Memory],
        alarms: &[Alarm],
        leaders: &mut Vec<(u64, u64)>,
    ) {
        let alarm = |agent: usize| {
            (
                alarms.get(agent).map_or(0, |alarm| alarm.away.length_squared().to_bits()),
                world.ids[agent],
            )
        };
        for (agent, (ref body, memory)) in world.bodies.iter().zip(memories).enumerate() {
            if !matches!(memory.goal, GoalMemory::Herd(_)) || body.fault.is_some() {
                continue;
            }
            let key = body.group_key();
            let entry = self.0.entry(hash(key), |herd| herd.key == key, |herd| hash(herd.key));
            let herd = entry.or_insert(Herd { key, leader: agent, most_alarmed: agent }).into_mut();
            let claim = |agent: usize| {
                (
                    world.body(agent).priority,
                    leaders.binary_search(&(key, world.ids[agent])).is_ok(),
                    !world.ids[agent],
                )
            };
            if world.params(body).herd.has_leader && claim(agent) > claim(herd.leader) {
                herd.leader = agent;
            }
            if alarm(agent) > alarm(herd.most_alarmed) {
                herd.most_alarmed = agent;
            }
        }
        leaders.clear();
        let led =
            self.0.iter().filter(|herd| world.params(&world.body(herd.leader)).herd.has_leader);
        leaders.extend(led.map(|herd| (herd.key, world.ids[herd.leader])));
        leaders.sort_unstable();
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<&Herd> {
        self.0.find(hash(key), |herd| herd.key == key)
    }
}
