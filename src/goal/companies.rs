//! What a whole herd shares: its leader, and news of danger.

use super::{GoalMemory, Memory, World};
use crate::math::Dice;
use alloc::vec::Vec;
use glam::Vec3;
use hashbrown::HashTable;

/// Agents are named by their index.
#[derive(Clone, Copy)]
pub(crate) struct Company {
    key: u64,
    pub leader: usize,
    /// The most alarmed of them.
    pub lookout: usize,
}

#[derive(Default)]
pub(crate) struct Companies(HashTable<Company>);

fn hash(key: u64) -> u64 {
    Dice::new(0, key, 0).bits()
}

impl Companies {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The leader is the one with the highest priority; of equals, the one that already leads, or
    /// else the lowest id. `leaders` gets each company's, in order.
    pub fn gather(
        &mut self,
        world: &World<'_>,
        memories: &[Memory],
        alarms: &[Vec3],
        leaders: &mut Vec<(u64, u64)>,
    ) {
        let alarm = |agent: usize| {
            (
                alarms.get(agent).map_or(0, |alarm| alarm.length_squared().to_bits()),
                world.ids[agent],
            )
        };
        for (agent, (ref body, memory)) in world.bodies.iter_from(0).zip(memories).enumerate() {
            if !matches!(memory.goal, GoalMemory::Herd(_)) || body.fault.is_some() {
                continue;
            }
            let key = body.company();
            let entry =
                self.0.entry(hash(key), |company| company.key == key, |company| hash(company.key));
            let company =
                entry.or_insert(Company { key, leader: agent, lookout: agent }).into_mut();
            let claim = |agent: usize| {
                (
                    world.body(agent).priority,
                    leaders.binary_search(&(key, world.ids[agent])).is_ok(),
                    !world.ids[agent],
                )
            };
            if world.params(body).herd.has_leader && claim(agent) > claim(company.leader) {
                company.leader = agent;
            }
            if alarm(agent) > alarm(company.lookout) {
                company.lookout = agent;
            }
        }
        leaders.clear();
        let led = self
            .0
            .iter()
            .filter(|company| world.params(&world.body(company.leader)).herd.has_leader);
        leaders.extend(led.map(|company| (company.key, world.ids[company.leader])));
        leaders.sort_unstable();
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<&Company> {
        self.0.find(hash(key), |company| company.key == key)
    }
}
