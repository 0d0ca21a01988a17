//! Shares out attack slots: to every chaser in every step, or in a great horde by [rounds](super::rounds).

use super::assignment::Assignment;
use super::breadth::Pack;
use super::claims::{Claim, Crowd, EN_ROUTE};
use super::rounds::{Rounds, Share};
use super::seating::Seating;
use super::stance::TOLERANCE;
use super::target::Targets;
use crate::goal::{Memory, World};
use crate::index::{Sorter, Tree};
use crate::math::{is_zero, max};
use crate::types::Body;
use alloc::vec::Vec;

/// The most that one step seats in one band. Those farther off queue.
pub(super) const MOST_SLOTS: usize = 1 << 14;

/// What the sharing out needs besides the chasers' memories.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub world: &'a World<'a>,
    pub tree: &'a Tree,
    /// Each agent's place in the tree.
    pub ordinals: &'a [u32],
    /// More chasers than this are seated by rounds.
    pub think_budget: u32,
}

#[derive(Default)]
pub(super) struct AttackSlots {
    rounds: Rounds,
    seating: Seating,
    /// Agents and their new assignments. A later entry replaces an earlier one.
    given: Vec<(u32, Assignment)>,
    /// The sorted keys of the scripted targets, which nothing can stop, that are walking into a chaser.
    ramming: Vec<u32>,
}

impl AttackSlots {
    #[inline(always)]
    pub fn is_ramming(&self, key: u32) -> bool {
        self.ramming.binary_search(&key).is_ok()
    }

    pub fn assign(
        &mut self,
        field: Field<'_>,
        targets: &Targets,
        sorter: &mut Sorter,
        memories: &[Memory],
        assignments: &mut [Assignment],
    ) {
        let Self { rounds, seating, given, ramming } = self;
        let Field { world, tree, ordinals, think_budget } = field;
        let rounds = Rounds::are_needed(world, think_budget).then(|| {
            rounds.advance(field, targets, memories, assignments, sorter);
            &*rounds
        });
        let share_of = |key: u32| rounds.map_or(Share::default(), |rounds| rounds.share_of(key));
        if rounds.is_none() {
            assignments.fill(Assignment::default());
        }

        let crowd = Crowd { world, tree, targets, memories, assignments };
        ramming.clear();
        let claims = if let Some(rounds) = rounds {
            let tallies = rounds.tallies.iter();
            ramming.extend(tallies.filter(|it| rams(crowd, it.key, it.widest)).map(|it| it.key));
            ramming.sort_unstable();
            let claims = rounds.due.iter().filter_map(|&ordinal| {
                let body = &world.body(tree.packets.sources[ordinal as usize] as usize);
                let round = share_of(targets.key(body)).round;
                given.push((body.agent as u32, Assignment::default().in_round(round)));
                crowd.claim(body, ordinal)
            });
            sorter.sort_pairs(rounds.due.len(), claims)
        } else {
            let agents = world.bodies.iter().zip(ordinals);
            let claims = agents.filter_map(|(body, &ordinal)| crowd.claim(&body, ordinal));
            sorter.sort_pairs(ordinals.len(), claims)
        };
        for rivals in claims.chunk_by(|a, b| key_of(a) == key_of(b)) {
            let (key, share) = (key_of(&rivals[0]), share_of(key_of(&rivals[0])));
            let widest = || rivals.iter().map(|claim| crowd.body_of(claim).radius).fold(0.0, max);
            if rounds.is_none() && may_ram(world, key).is_some() && rams(crowd, key, widest()) {
                ramming.push(key);
            }
            let (bands, en_route) =
                rivals.split_at(rivals.partition_point(|claim| claim[0] as u32 != EN_ROUTE));
            for band in bands.chunk_by(|a, b| a[0] == b[0]) {
                let band = &band[..band.len().min(MOST_SLOTS)];
                seating.seat(crowd, band, en_route, share, |agent, assignment| {
                    given.push((agent, assignment.in_round(share.round)))
                });
            }
        }
        for (agent, assignment) in given.drain(..) {
            assignments[agent as usize] = assignment;
        }
        for band in
            claims.chunk_by(|a, b| a[0] == b[0]).filter(|band| band[0][0] as u32 != EN_ROUTE)
        {
            widen(field, targets, rounds, band, memories, assignments);
        }
    }
}

fn key_of(claim: &Claim) -> u32 {
    (claim[0] >> 32) as u32
}

/// Has the members of a band behind a moving target aim wide, as far as their slots leave them free to.
fn widen(
    Field { world, tree, .. }: Field<'_>,
    targets: &Targets,
    rounds: Option<&Rounds>,
    band: &[Claim],
    memories: &[Memory],
    assignments: &mut [Assignment],
) {
    let body_at = |ordinal: u32| world.body(tree.packets.sources[ordinal as usize] as usize);
    let (key, members) = (key_of(&band[0]), band.iter().map(|claim| body_at(claim[1] as u32)));
    let Some(target) = &targets.agent_of(world, &body_at(band[0][1] as u32)) else {
        return;
    };
    let pack = match rounds.filter(|rounds| !rounds.share_of(key).is_whole()) {
        Some(rounds) => {
            let sample = rounds.sample_of(key).iter().map(|&(_, ordinal)| body_at(ordinal));
            let sees = |body: &Body| !memories[body.agent].progress.is_out_of_sight(world);
            Pack::behind(world, target, sample.filter(sees))
        }
        None => Pack::behind(world, target, members.clone()),
    };
    let Some(pack) = pack else {
        return;
    };
    // A widening is read at a scan, which in a great horde may come in any step of the round.
    for body in members.filter(|body| body.scan_due() || rounds.is_some()) {
        let given = &mut assignments[body.agent];
        if !given.is_fully_drawn() {
            given.set_widening(pack.widening(world, target, &body), body.radius);
        }
    }
}

/// The target with this key, if it is scripted and on the move.
fn may_ram<'a>(world: &World<'a>, key: u32) -> Option<Body<'a>> {
    let target = ((key as usize) < world.bodies.len()).then(|| world.body(key as usize));
    target.filter(|target| target.is_scripted() && !is_zero(target.velocity))
}

/// Whether a scripted target is walking into one of its chasers, none of which is wider than `widest`.
fn rams(crowd: Crowd<'_>, key: u32, widest: f32) -> bool {
    let (world, mut rams) = (crowd.world, false);
    if let Some(target) = may_ram(world, key) {
        crowd.tree.for_each_within(target.position, target.radius + TOLERANCE * widest, |agent| {
            let body = &world.body(agent);
            let offset = world.space.offset(target.position, body.position).truncate();
            rams |= crowd.targets.key(body) == key
                && offset.length() < target.radius + (1.0 + TOLERANCE) * body.radius
                && offset.dot(target.velocity.truncate()) > 0.0;
        });
    }
    rams
}
