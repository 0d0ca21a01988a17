//! What goals ask of the routes before they decide: which of several places is nearest, and whether
//! a route still leads through a breakable piece.

use super::class::planning_radius;
use super::class_choice::{join_class, narrows};
use super::corridor::{Corridor, SOON, Way};
use super::costs::{CostTable, Costs};
use super::edit_log::Change;
use super::flow_field::{Candidate, Reading};
use super::generation::Generation;
use super::priority::Priority;
use super::replan::Replanner;
use super::request::{GoalKey, Request};
use super::searches::MOST_FIELDS;
use super::shared_field::SharedField;
use super::string_pull::{TOLERANCE, Walker};
use crate::level::Sweep;
use crate::level::digest::Digest;
use crate::level::plane::length;
use crate::types::{PieceId, Profile};
use alloc::{sync::Arc, vec::Vec};
use glam::Vec2;

/// A field to goals that move is flooded afresh after this many seconds, and one more for every
/// `FAR` radii that its reader has to go.
const REFLOOD_AFTER: f64 = 0.5;
const FAR: f32 = 100.0;

/// Once the budget is spent, one chooser in this many is still answered, by lot, so that none starves.
const LOTS: u64 = 32;

/// The legs after the present one that are looked along for a breakable piece.
const LEGS_AHEAD: usize = 8;

/// What an agent is told of the goals that it may choose from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    /// The one that is nearest in a straight line: it is in plain reach, or none can be reached.
    Straight,
    /// The one with this name, at this length. Unless the answer `is_final`, a newer is on its way.
    ByRoute { name: u64, length: f32, is_final: bool },
    /// The search has not finished.
    Pending,
}

/// An agent that chooses.
#[derive(Clone, Copy)]
pub(crate) struct Chooser<'a> {
    pub position: Vec2,
    pub radius: f32,
    pub costs: &'a Costs,
    /// What it chooses from, and the place of the one that is nearest in a straight line.
    pub key: GoalKey,
    pub nearest: Vec2,
}

/// What lies ahead on a route.
pub(crate) struct Outlook {
    /// The first breakable piece on its next few legs, and where a body meets that.
    pub first_breach: Option<(PieceId, Vec2)>,
    /// False if a newer route is on its way.
    pub is_final: bool,
}

/// Answers for one step. It only reads searches and asks for them; [`Routes::plan`] runs them.
///
/// [`Routes::plan`]: super::Routes::plan
pub(crate) struct Adviser<'a> {
    pub(super) planner: Replanner<'a>,
    pub(super) costs: &'a CostTable,
    /// Whether the level has changed since the last step.
    pub level_changed: bool,
}

impl<'a> Adviser<'a> {
    pub fn costs(&self, body: &Profile, breaches: bool) -> &'a Costs {
        self.costs.of(body, breaches)
    }

    /// `None` while the route is being sought.
    pub fn outlook(&mut self, request: &Request) -> Option<Outlook> {
        let (planner, mut corridor) = (&mut self.planner, Corridor::default());
        // With no work to spare, a path that needs new tiles is left to the queue.
        let left = core::mem::replace(&mut planner.work.left, -1);
        // A corridor that has never planned would have its path dropped.
        corridor.way = Way::Pending;
        planner.replan(request, &mut corridor);
        planner.work.left = left;
        (!corridor.is_pending()).then_some(())?;
        let Replanner { level, searches, work, .. } = planner;
        let ahead = (corridor.way == Way::Via)
            .then(|| searches.route_ahead(level, request, &corridor, work));
        let ahead = ahead.flatten().into_iter().flatten().take(LEGS_AHEAD);
        let points: Vec<Vec2> =
            [request.position, corridor.waypoint()].into_iter().chain(ahead).collect();
        let first_breach = points.windows(2).find_map(|leg| {
            let sweep = Sweep::new(leg[0], leg[1], request.radius);
            level
                .view()
                .first_breakable(&sweep)
                .map(|(distance, piece)| (piece, sweep.at(distance)))
        });
        Some(Outlook { first_breach, is_final: corridor.wait > 4.0 * SOON })
    }

    /// One flow field, flooded from all the goals at once, answers a whole crowd.
    /// `candidates` lists the goals of the chooser's key, in an order that the input's does not change.
    pub fn choose(
        &mut self,
        chooser: Chooser,
        candidates: impl FnOnce() -> Vec<Candidate>,
    ) -> Choice {
        let (Chooser { position, costs, key, nearest, .. }, planner) = (chooser, &mut self.planner);
        let (level, radius) = (planner.level, planning_radius(chooser.radius, position, nearest));
        let walker = Walker::new(level, costs, position, chooser.radius, radius);
        let direct = length(nearest - position);
        let least = costs.least_weight(level) * direct;
        let is_unbeatable = walker.sees(nearest, &mut planner.work)
            && costs.distance_to_shortcut(level, position, direct) >= direct
            && (1.0 - TOLERANCE) * walker.cost_to(nearest, 0.0, &mut planner.work) <= least;
        if is_unbeatable || costs.solids(level).covers(position) {
            return Choice::Straight;
        }
        let lot = Digest(planner.work.now.to_bits()).point(position).0;
        if planner.work.left <= 0 && !lot.is_multiple_of(LOTS) {
            return Choice::Pending;
        }
        let Some((class, from)) = join_class(&mut planner.work, &walker, planner.largest_below)
        else {
            return Choice::Pending;
        };
        let (has_room, fields) = (planner.searches.has_room(), &mut planner.searches.fields);
        let known = fields.iter().position(|one| one.key == key && one.class.key() == class.key());
        let index = known.unwrap_or(fields.len());
        if known.is_none() {
            if index >= MOST_FIELDS {
                return Choice::Straight;
            }
            fields.push(SharedField::new(key, class, None, planner.work.now));
        }
        let (shared, work) = (&mut fields[index], &mut planner.work);
        let reading = shared.read(from, work);
        let (mut first, mut priority, mut choice) = (0, Some(Priority::Urgent), Choice::Pending);
        let mut gap = None;
        if let Some((generation, reading)) = reading {
            let one @ &Generation { ref field, born, .. } = &shared.generations[generation];
            let joint = if let Reading::Joins(joint) = reading { Some(joint) } else { None };
            let found = joint.and_then(|joint| Some((joint, field.goal_of(&joint)?)));
            let length = found.map_or(0.0, |(joint, _)| one.length_by(&joint, from.at));
            // A better route to another goal can set out in any direction.
            let longest =
                found.map_or(f32::INFINITY, |(joint, _)| 2.0 * walker.longest_for(joint.cost));
            let changes = work.cache.log.since(field.search.pinned.version);
            let edited = changes
                .filter(|one| one.is_within(position, position, longest, 2.0 * class.radius))
                .map(Change::priority)
                .max();
            let has_aged =
                work.now - born > REFLOOD_AFTER + f64::from(length / (FAR * class.scale()));
            (first, priority) = match joint {
                _ if edited > Some(Priority::Aged) => (generation + 1, Some(Priority::Outdated)),
                Some(joint) if !joint.is_final => (generation, Some(Priority::Urgent)),
                _ => (
                    generation + 1,
                    (has_aged && matches!(key, GoalKey::Layers(_)))
                        .then_some(Priority::Aged)
                        .or(edited),
                ),
            };
            let is_final = priority <= Some(Priority::Aged);
            choice = found.map_or(Choice::Straight, |(_, goal)| Choice::ByRoute {
                name: goal.name,
                length,
                is_final,
            });
            gap = class.gap_for(radius, &field.search.gaps);
        }
        if let Some(priority) = priority.filter(|_| has_room)
            && shared.extend(first, |_| true, from, priority).is_none()
        {
            let goals: Arc<[Candidate]> =
                if shared.may_renew(work.now) { candidates().into() } else { return choice };
            if goals.is_empty() {
                return Choice::Straight;
            }
            shared.renew(level, goals, from, priority, work);
        }
        let by_route = if let Choice::ByRoute { length, .. } = choice { length } else { 0.0 };
        let is_stuck = choice == Choice::Pending && !has_room;
        match narrows(work, &walker, &class, gap, choice == Choice::Straight, [direct, by_route]) {
            true => Choice::Pending,
            false if is_stuck => Choice::Straight,
            false => choice,
        }
    }
}
