//! One agent's new plan: straight to its goal, by a shared flow field, or by a path of its own.

use super::astar::{GREED, HASTY_GREED, PathRequest, SlicedAStar};
use super::cell::{Cell, FINE};
use super::class::{Class, planning_radius};
use super::class_choice::{LargestBelow, join_class, narrows};
use super::corridor::{Corridor, Plan, SOON, Way};
use super::edit_log::Change;
use super::exits::Exits;
use super::flow_field::{Candidate, Reading};
use super::generation::Generation;
use super::goal_cache::GoalCache;
use super::priority::Priority;
use super::request::Request;
use super::search::Terminal;
use super::searches::{Demand, MOST_FIELDS, Searches};
use super::shared_field::SharedField;
use super::string_pull::{SteerTarget, TOLERANCE, Walker};
use super::tile_cache::Work;
use crate::level::digest::Digest;
use crate::level::plane::{Rect, heading, length};
use crate::level::{Level, Sweep};
use crate::math::clamp;
use alloc::sync::Arc;
use glam::Vec2;

/// Seconds after which an agent replans though nothing calls for it, plus up to half as much by its id.
const REPLAN_INTERVAL: f32 = 2.0;

/// With more radii than this to go after its waypoint, that time grows in proportion, up to so many times.
const REMOTE: f32 = 200.0;
const MOST_REMOTE: f32 = 3.0;

/// A route is sought anew once its goal has moved by this share of the way left.
const DRIFT: f32 = 0.2;

/// It is sought anew for any move, since a short one may have crossed a wall, after this many seconds
/// and one more for every `AGEING` radii left.
const AGED_AFTER: f32 = 2.0;
const AGEING: f32 = 40.0;

/// A path that still leads to its goal is sought anew at most this often, in seconds.
const REFRESH_INTERVAL: f64 = 0.2;

/// Agents that begin like searches between two sweeps, which make it worth a flow field.
const POPULAR: u32 = 4;

/// A search that needs more nodes than this goes to the queue, so as not to hold up the rest.
const QUICK_NODES: u32 = 300;

/// So does one for a goal over this many radii away, untried: failing would starve other replans.
const QUICK_REACH: f32 = 250.0;

/// A goal over this many radii away is sought in haste: an exact search would cover much of the level.
const FAR: f32 = 1500.0;

/// A goal within this many radii of a field's, and in plain reach of it, can borrow that field.
const NEIGHBOURING: f32 = 64.0;

/// A borrowed field will do while the way left is this many times the distance between the goals.
const BORROW_RATIO: f32 = 8.0;

/// A goal in plain reach within this many radii is gone straight to, whatever the terrain.
const AT_HAND: f32 = 4.0;

/// Operations for a replan before any sweep, and to move a goal out of a wall.
const REPLAN_PRICE: u32 = 16;
const MOVE_PRICE: u32 = 120;

/// Operations to look for a link nearby, for each doubling of their number.
const LINK_PRICE: u32 = 2;

/// Operations to find that a body fits nowhere, which takes a far wider search.
const NOWHERE_PRICE: u32 = 20_000;

/// What a field or a path has to offer.
#[derive(Clone, Copy, Default)]
struct Advice {
    target: Option<SteerTarget>,
    /// Whether a better route is on its way.
    is_interim: bool,
    /// The half-width of a gap that the search found shut and the body can pass.
    gap: Option<f32>,
}

impl Advice {
    const WAIT: Self = Self { target: None, is_interim: true, gap: None };
}

/// An agent that needs a search, in the class that it uses.
#[derive(Clone, Copy)]
struct Seeker<'a> {
    request: &'a Request<'a>,
    walker: &'a Walker<'a>,
    /// Where it is to stand, or what it flees.
    goal: Vec2,
    class: Class,
    from: Terminal,
}

/// What the replans of one step share.
pub(super) struct Replanner<'a> {
    pub level: &'a Level,
    pub searches: &'a mut Searches,
    pub exits: &'a Exits,
    pub goals: GoalCache<'a>,
    pub work: Work<'a>,
    pub largest_below: LargestBelow<'a>,
}

impl Replanner<'_> {
    pub fn replan(&mut self, request: &Request, corridor: &mut Corridor) {
        self.work.spend(REPLAN_PRICE);
        if corridor.way == Way::Unplanned {
            self.searches.forget(request.id);
        }
        let (at, goal) = self.ends(request, corridor);
        let radius = planning_radius(request.radius, at, goal);
        let walker = Walker::new(self.level, request.costs, at, request.radius, radius);
        let walker =
            if corridor.way == Way::Via { walker.heading_for(corridor.waypoint()) } else { walker };
        let advice = match request.away {
            Some(distance) => self.advise_flight(request, &walker, distance),
            None => self.advise(request, &walker, goal),
        };
        let Some(target) = advice.target else {
            return self.wait(request, &walker, goal, corridor);
        };
        if target.cut_off && !corridor.any_side && self.goals.stand(request, true) != goal {
            (corridor.any_side, corridor.has_end) = (true, false);
            let goal = self.goals.stand(request, true);
            return self.wait(request, &walker, goal, corridor);
        }
        // Spread by id, so that a crowd spawned together does not replan together.
        let spread = 1.0 + (Digest(0).word(request.id).0 >> 56) as f32 / 512.0;
        let remoteness = clamp(target.waypoint.length / (REMOTE * radius), 1.0, MOST_REMOTE);
        let interval = if advice.is_interim { 2.0 * SOON } else { REPLAN_INTERVAL * remoteness };
        let end = if target.cut_off || request.away.is_some() { target.end } else { goal };
        corridor.record(request, self.plan_for(&walker, &target, end), interval * spread);
    }

    /// Where its route starts and ends, out of the walls.
    fn ends(&mut self, request: &Request, corridor: &mut Corridor) -> (Vec2, Vec2) {
        let solids = request.costs.solids(self.level);
        let exit = self.exits.way_out(request.id, solids, request.position, request.radius);
        let is_same = corridor.goal == request.goal;
        corridor.any_side &= is_same;
        self.goals.searches = [0; 2];
        let goal = match request.away {
            Some(_) => request.goal,
            None if is_same && corridor.has_end && !corridor.cut_off => corridor.end,
            None => self.goals.stand(request, corridor.any_side),
        };
        self.work
            .spend(MOVE_PRICE * self.goals.searches[0] + NOWHERE_PRICE * self.goals.searches[1]);
        (exit.unwrap_or(request.position), goal)
    }

    fn plan_for(&self, walker: &Walker, target: &SteerTarget, end: Vec2) -> Plan {
        let SteerTarget { waypoint, cut_off, .. } = *target;
        let sweep = Sweep::new(walker.at, waypoint.at, walker.fit);
        let way = if walker.costs.breaches && walker.view.first_breakable(&sweep).is_some() {
            Way::Breach
        } else if waypoint.link.is_some() {
            Way::ToLink
        } else if waypoint.at == end {
            Way::Direct
        } else {
            Way::Via
        };
        let beyond = waypoint.length + length(end - target.end);
        Plan { way, waypoint: waypoint.at, beyond, link: waypoint.link, end, cut_off }
    }

    /// Keeps the agent going until its search is done.
    fn wait(&mut self, request: &Request, walker: &Walker, goal: Vec2, corridor: &mut Corridor) {
        let is_open =
            |work: &mut Work| corridor.way == Way::Breach || walker.sees(corridor.waypoint(), work);
        if corridor.has_end && corridor.still_leads(request) && is_open(&mut self.work) {
            return corridor.wait = SOON;
        }
        // Straight on keeps the start of the path that is being sought in sight.
        self.work.spend(REPLAN_PRICE);
        let waypoint = request.costs.solids(self.level).stop(walker.at, goal, walker.fit);
        let beyond = length(goal - waypoint);
        let plan = Plan { way: Way::Pending, waypoint, beyond, ..Plan::straight(goal, false) };
        corridor.record(request, plan, SOON);
    }

    fn advise(&mut self, request: &Request, walker: &Walker, goal: Vec2) -> Advice {
        let work = &mut self.work;
        let straight = walker.sees(goal, work).then(|| walker.straight_to(goal, false, work));
        let go_straight = Advice { target: straight, ..Advice::default() };
        if let Some(straight) = straight {
            work.spend(LINK_PRICE * (walker.view.store.links.len() + 1).ilog2());
            let least = request.costs.lower_bound(self.level, walker.at, goal);
            let at_hand =
                length(goal - walker.at) <= AT_HAND * walker.radius && !request.costs.breaches;
            if at_hand || (1.0 - TOLERANCE) * straight.cost <= least {
                self.searches.forget(request.id);
                return go_straight;
            }
        }
        let advice = self.search(request, walker, goal);
        let is_no_dearer = |route: SteerTarget| {
            // The route may end where the goal was a while ago.
            let work = &mut self.work;
            let rest = walker.cost_to(goal, 0.0, work) - walker.cost_to(route.end, 0.0, work);
            let rest = if request.costs.breaches { 0.0 } else { rest };
            route.cut_off
                || straight.is_some_and(|s| (1.0 - TOLERANCE) * s.cost <= route.cost + rest)
        };
        match straight.and(advice.target).map(is_no_dearer) {
            Some(true) => Advice { is_interim: advice.is_interim, ..go_straight },
            _ => advice,
        }
    }

    fn advise_flight(&mut self, request: &Request, walker: &Walker, distance: f32) -> Advice {
        let safety = request.goal + heading(walker.at - request.goal).0 * distance;
        let straight = walker.straight_to(safety, false, &mut self.work);
        let go_straight = Advice { target: Some(straight), ..Advice::default() };
        if walker.sees(safety, &mut self.work) {
            self.searches.forget(request.id);
            return go_straight;
        }
        let advice = self.search(request, walker, request.goal);
        if advice.target.is_some_and(|target| target.cut_off) { go_straight } else { advice }
    }

    fn search(&mut self, request: &Request, walker: &Walker, goal: Vec2) -> Advice {
        let Some((class, from)) = join_class(&mut self.work, walker, self.largest_below) else {
            return Advice::WAIT;
        };
        let seeker = Seeker { request, walker, goal, class, from };
        let key = request.key();
        let mut fields = self.searches.fields.iter();
        let own = fields.position(|field| field.key == key && field.class.key() == class.key());
        let shared = own.filter(|_| request.away.is_none());
        let advice = match shared.and_then(|index| self.by_field(index, &seeker, goal)) {
            Some(advice) => {
                self.searches.forget(request.id);
                advice
            }
            None => self.alone(&seeker, own.is_none() && request.away.is_none()),
        };
        let cut_off = advice.target.is_some_and(|target| target.cut_off);
        let lengths =
            advice.target.map(|to| [length(to.end - walker.at), to.length_from(walker.at)]);
        if narrows(&mut self.work, walker, &class, advice.gap, cut_off, lengths.unwrap_or_default())
        {
            return Advice { target: advice.target.filter(|_| !cut_off), ..Advice::WAIT };
        }
        advice
    }

    /// Reads a field that leads to `goal`, and asks for a better one if that is due. `None` if the
    /// field cannot serve.
    fn by_field(&mut self, index: usize, seeker: &Seeker, goal: Vec2) -> Option<Advice> {
        let Seeker { walker, from, class, .. } = *seeker;
        let (has_room, work) = (self.searches.has_room(), &mut self.work);
        let shared = &mut self.searches.fields[index];
        let drift = |one: &Generation| length(one.goal() - goal);
        let ask = |shared: &mut SharedField, first, leeway: f32, priority, work: &Work| {
            has_room
                && shared.extend(first, |one| drift(one) <= leeway, from, priority).unwrap_or_else(
                    || {
                        let goals = [Candidate { at: goal, name: 0 }].into();
                        shared.renew(walker.level, goals, from, priority, work);
                        true
                    },
                )
        };
        let Some((generation, reading)) = shared.read(from, work) else {
            let is_growing = ask(shared, 0, length(goal - walker.at), Priority::Urgent, work);
            return is_growing.then_some(Advice::WAIT);
        };
        let one @ &Generation { ref field, born, .. } = &shared.generations[generation];
        let (target, is_final) = match reading {
            Reading::Joins(joint) => (one.steer(walker, from, &joint, work), joint.is_final),
            Reading::Shut | Reading::Beyond => (walker.press_on(goal, work), true),
        };
        let (moved, gap) = (drift(one), class.gap_for(walker.radius, &field.search.gaps));
        let left = target.length_from(walker.at) + length(one.goal() - target.end);
        let longest = if target.cut_off { f32::INFINITY } else { walker.longest_for(target.cost) };
        let changes = work.cache.log.since(field.search.pinned.version);
        let edits =
            changes.filter(|one| one.is_within(walker.at, target.end, longest, 2.0 * class.radius));
        let edited = edits.map(Change::priority).max();
        let priority = outdating(moved, left, walker.fit, work.now - born).max(edited);
        let is_served = match priority {
            Some(priority) => ask(shared, generation + 1, DRIFT * left, priority, work),
            None => is_final || ask(shared, generation, moved, Priority::Urgent, work),
        };
        let is_interim = !is_final || priority > Some(Priority::Aged);
        // After the goal is teleported, the old field is worse than none.
        let target = Some(target).filter(|_| priority != Some(Priority::Urgent));
        (is_served || !is_interim).then_some(Advice { target, is_interim, gap })
    }

    /// Follows the agent's own path, which is sought anew if it is lost or out of date.
    fn alone(&mut self, seeker: &Seeker, may_share: bool) -> Advice {
        let (mut interim, mut priority) = (Advice::WAIT, Priority::Urgent);
        if let Some((advice, need)) = self.by_path(seeker) {
            match need {
                Some(need) => (interim, priority) = (advice, need),
                None => return advice,
            }
        }
        if may_share {
            if let Some((advice, will_do)) = self.borrow(seeker) {
                if will_do {
                    self.searches.forget(seeker.request.id);
                    return advice;
                }
                if interim.target.is_none() {
                    (interim, priority) =
                        (Advice { is_interim: true, ..advice }, Priority::Outdated);
                }
            }
            let is_alone = interim.target.is_some() && priority != Priority::Urgent;
            if let Some(index) = self.found_field(seeker, !is_alone) {
                self.by_field(index, seeker, seeker.goal);
                return interim;
            }
        }
        let Seeker { request, walker, goal, class, .. } = *seeker;
        let distance = length(goal - walker.at) / class.scale();
        let greed = if distance > FAR { HASTY_GREED } else { GREED };
        let (from, away, radius) = (walker.at, request.away, walker.radius);
        let wanted = PathRequest { from, goal, away, class, radius, greed };
        if distance < QUICK_REACH
            && !self.searches.queue.contains(request.id)
            && self.search_quickly(request.id, wanted)
        {
            return self.by_path(seeker).map_or(interim, |(advice, _)| advice);
        }
        self.searches.queue.ask(request.id, wanted, priority, self.work.now);
        interim
    }

    /// What the agent's path offers, and how pressing it is to seek another.
    fn by_path(&mut self, seeker: &Seeker) -> Option<(Advice, Option<Priority>)> {
        let (Seeker { request, walker, goal, class, .. }, work) = (seeker, &mut self.work);
        let path = self.searches.path_mut(request.id);
        let path = path.filter(|path| path.flees == request.away.is_some())?;
        let target = path.steer(walker, class, work)?;
        path.check(walker, target.cost, work);
        let short = if path.flees { 0.0 } else { length(path.goal - target.end) };
        let (left, age) = (target.length_from(walker.at) + short, work.now - path.born);
        let drifted = outdating(length(path.goal - *goal), left, walker.fit, age);
        let is_own_class = path.class == class.key();
        if drifted == Some(Priority::Urgent) || (target.cut_off && !is_own_class) {
            return None;
        }
        let reclassed = (!is_own_class).then_some(Priority::Outdated);
        let need = drifted.max(path.outdated).max(reclassed);
        let gap = path.gap.filter(|_| is_own_class);
        let advice = Advice { target: Some(target), is_interim: need > Some(Priority::Aged), gap };
        Some((
            advice,
            need.filter(|&need| {
                need == Priority::Urgent || target.cut_off || age >= REFRESH_INTERVAL
            }),
        ))
    }

    /// The advice of a field whose goal is near the agent's, and whether that will do by itself.
    fn borrow(&mut self, seeker: &Seeker) -> Option<(Advice, bool)> {
        let (Seeker { walker, goal, class, .. }, key) = (*seeker, seeker.class.key());
        self.work.spend(self.searches.fields.len() as u32 / 4);
        let neighbours = self.searches.fields.iter().enumerate().filter_map(|(index, shared)| {
            let theirs = shared.generations.last()?.goal();
            let is_near = length(theirs - goal) <= NEIGHBOURING * class.scale();
            (is_near && shared.key.is_one_goal() && shared.class.key() == key)
                .then_some((index, theirs))
        });
        let solids = walker.costs.solids(self.level);
        let reachable = neighbours.filter(|&(_, theirs)| solids.is_clear(goal, theirs, walker.fit));
        let (index, theirs) =
            reachable.min_by_key(|&(_, theirs)| length(theirs - goal).to_bits())?;
        // A borrower goes by the field's goal, or its own would call for generations without end.
        let advice = self.by_field(index, seeker, theirs)?;
        let is_far = |target: SteerTarget| {
            target.length_from(walker.at) + length(theirs - target.end)
                > BORROW_RATIO * length(theirs - goal)
        };
        Some((advice, advice.target.is_none_or(is_far)))
    }

    /// Counts the agent's search, and starts a field for its goal if there have been enough like it:
    /// for the same goal, or if `neighbours_count`, between the same two districts.
    fn found_field(&mut self, seeker: &Seeker, neighbours_count: bool) -> Option<usize> {
        let Seeker { request, walker, goal, class, .. } = *seeker;
        let Searches { fields, demand, queue, .. } = &mut *self.searches;
        if queue.contains(request.id) || fields.len() >= MOST_FIELDS {
            return None;
        }
        let district = |point: Vec2, tier: u8| Cell::at(point, tier, &class).area(&class).low;
        let same = Digest(class.key()).word(request.key().digest()).0;
        let like =
            Digest(class.key()).point(district(goal, FINE)).point(district(walker.at, FINE + 1));
        let like = neighbours_count.then_some(like.0);
        let area = [Some(same), like].into_iter().flatten().find_map(|key| {
            let first = Demand { count: 1, last: request.id, area: Rect::around(walker.at, 0.0) };
            let demand = demand.entry(key).or_insert(first);
            demand.count = demand.count.saturating_add((demand.last != request.id).into());
            (demand.last, demand.area) = (request.id, demand.area.including(walker.at));
            (demand.count >= POPULAR).then(|| core::mem::replace(demand, first).area)
        })?;
        fields.push(SharedField::new(request.key(), class, Some(area), self.work.now));
        Some(fields.len() - 1)
    }

    /// Returns whether it found the path.
    fn search_quickly(&mut self, id: u64, request: PathRequest) -> bool {
        let built = self.work.built;
        let mut search = SlicedAStar::new(self.work.cache.pin(self.level), request, &mut self.work);
        loop {
            if let Some(path) = search.advance(&mut self.work) {
                Arc::make_mut(&mut self.searches.paths).insert(id, path);
                return true;
            }
            // Building tiles is what can overrun the budget.
            if search.done >= QUICK_NODES || (self.work.left < 0 && self.work.built > built) {
                return false;
            }
        }
    }
}

/// How pressing it is to replace a route of `age` seconds with `left` to go, whose goal has `moved`.
fn outdating(moved: f32, left: f32, radius: f32, age: f64) -> Option<Priority> {
    if moved > left + radius {
        Some(Priority::Urgent)
    } else if moved > DRIFT * left {
        Some(Priority::Outdated)
    } else {
        (moved > 0.0 && age as f32 > AGED_AFTER + left / (AGEING * radius))
            .then_some(Priority::Aged)
    }
}
