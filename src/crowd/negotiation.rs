//! Who claims the right of way, and who gives way for it.
//!
//! An agent that is jammed by friends makes a claim. Those going the same way share it, so a stream
//! passes as one. A friend in a holder's path gives way, and borrows the claim to clear its own
//! path. One that is cornered, or has waited too long, makes a stronger claim, and the roles swap.
//! This is priority inheritance with backtracking (Okumura et al., 2019), off the grid.

use super::claim::{Against, Claim, Packed, Room, Strength};
use super::mover::{Headway, Mover, Role};
use super::progress::{CRAWL, Progress, Sleep, Station};
use super::touch::Touch;
use crate::math::{max, min, unit_or_zero};
use glam::{Vec2, Vec3};

// Times are in the body's time scale, in which it covers its own radius.
/// The time for which an agent is jammed before it acts, where walls leave no other hope.
const PATIENCE: f32 = 2.5;
/// The same by a wall, with room to pass. Any sooner, and two abreast would drive one back before them.
const WALL_PATIENCE: f32 = 8.0;
/// The same behind one who stands, or when it is wedged by those going its own way.
const LONG_PATIENCE: f32 = 25.0;
/// The same in a moving crowd, where a jam mostly clears by itself.
const CROWD_PATIENCE: f32 = 80.0;
/// The same for one that gives way and is held up by bodies, which are likely to move.
const YIELDING_PATIENCE: f32 = 45.0;
/// The same for one that gives way and is held up by walls.
const CORNERED_PATIENCE: f32 = 0.5;
/// What a `crowd.squeeze` of 1 would add to the patience by a wall: those who squeeze can pass.
const SQUEEZE_PATIENCE: f32 = 40.0;
/// Each swap of roles adds this share to the patience of those who give way.
const ESCALATION: f32 = 0.3;
/// The time for which one waits its turn before it takes it.
const LONGEST_WAIT: f32 = 250.0;
/// One that has been jammed for less time than this is still getting on.
const GETTING_ON: f32 = 8.0;
/// How long a claim outlasts the last sight of oncoming traffic by a wall.
const LEASE: f32 = 10.0;
/// A shared claim lapses this much sooner, so that a ring of sharers cannot keep it alive.
const SHARING: f32 = 0.5;
/// How long an agent goes on giving way after it was last asked to.
const LINGER: f32 = 2.0;

// Distances are between centres, in summed radii.
/// The distance within which claims are heard.
pub(super) const EARSHOT: f32 = 2.0;
/// The distance within which bodies are in each other's way.
const CLOSE: f32 = 1.4;
/// The half width of a holder's path.
const PATH: f32 = 1.2;
/// Giving way gets urgent over this distance.
const RAMP: f32 = 0.3;
/// The distance kept behind one that gives way between walls, or it is wedged into the next corner.
const COURTESY: f32 = 1.2;
/// Two directions with this cosine are the same way.
const SAME_WAY: f32 = 0.6;
/// The most bodies in a row that give way for one claim. A limit lets a claim die with its holder.
const MOST_HOPS: u8 = 16;

/// A friend within earshot.
pub(super) struct Neighbour<'a> {
    pub mover: &'a Mover,
    pub headway: &'a Headway,
    pub progress: &'a Progress,
    /// A unit vector.
    pub towards: Vec2,
    pub distance: f32,
    pub same_goal: bool,
}

/// One agent, in one step.
pub(super) struct Negotiator<'a> {
    pub mover: &'a Mover,
    pub progress: &'a Progress,
    pub position: Vec3,
    pub time_scale: f32,
    pub squeeze: f32,
    pub dt: f32,
    /// From 0 to 1. It breaks ties.
    pub luck: f32,
}

/// What comes of a negotiation, for the next step.
pub(crate) struct Settlement {
    claim: Claim,
    /// See [`Progress::place`].
    pub(super) place: u8,
}

/// What it makes of its neighbours.
#[derive(Default)]
struct View {
    /// The strongest claim that it holds or may share.
    held: Option<Claim>,
    /// The strongest that asks it to give way, and the sums for its `away` and `aside`.
    asked: Option<Claim>,
    away: Vec2,
    aside: Vec2,
    asked_by: Against,
    restraint: f32,
    /// Whether anybody ahead is going another way, or nowhere.
    oncoming: bool,
    /// Whether such a one is close.
    obstructed: bool,
    /// Whether one that is close comes the opposite way.
    head_on: bool,
    /// The highest rank of those that stand.
    stander: Option<i32>,
    /// Whether anybody at all is close.
    hemmed_in: bool,
    /// Whether one that is close ahead goes its way.
    queued: bool,
    /// Whether anybody near is getting on.
    flowing: bool,
    /// Its place in a queue that is stuck.
    place: Option<u8>,
}

impl Negotiator<'_> {
    pub fn negotiate<'a>(&self, neighbours: impl Iterator<Item = Neighbour<'a>>) -> Settlement {
        let old = self.progress.claim;
        let held = Some(old).filter(|old| old.is_held() && self.progress.is_going());
        let mut view = View { held, ..View::default() };
        neighbours.for_each(|neighbour| self.hear(&neighbour, &mut view));
        let restraint = (100.0 * view.restraint) as u8;
        let claim = Claim { restraint, room: old.room, ..self.decide(&view) };
        Settlement { claim, place: view.place.unwrap_or(0) }
    }

    fn hear(&self, neighbour: &Neighbour<'_>, view: &mut View) {
        let &Neighbour { mover: other, progress: theirs, towards, distance, same_goal, .. } =
            neighbour;
        let (own, mine, claim) = (self.mover, self.progress.claim, theirs.claim);
        let asleep = own.role.has(Role::ASLEEP) || other.role.has(Role::ASLEEP);
        let at_link = [self.progress.station, theirs.station].contains(&Station::AtLink);
        if same_goal && asleep && !claim.gives_way() || at_link {
            return;
        }
        // By a door, those on both sides of the wall head for it alike, so their goals must agree too.
        let (heading, their_heading) = (self.progress.heading.get(), theirs.heading.get());
        let to_goal = |progress: &Progress| unit_or_zero(progress.anchor - self.position);
        let goals_agree = || to_goal(self.progress).dot(to_goal(theirs));
        let same_way = their_heading.dot(heading) > SAME_WAY && (same_goal || goals_agree() > 0.0);
        let is_in_path =
            |way: Vec2| towards.dot(way) > 0.0 && way.perp_dot(towards).abs() * distance < 1.0;
        // Nobody asks its own leader to move.
        let at = self.position.truncate() + towards * (distance * (own.radius + other.radius));
        let leader =
            own.role.has(Role::SHARES_GOAL) && at.distance(own.shared_goal) < 0.1 * other.radius;
        let (ahead, close) = (towards.dot(heading), distance < CLOSE && !leader);
        let obstructs = close && ahead > 0.0 && !same_way && !same_goal;
        let leads = same_way && towards.dot(their_heading) > SAME_WAY;
        view.oncoming |= ahead > 0.0 && !same_way && !same_goal;
        view.obstructed |= obstructs;
        view.head_on |= obstructs && their_heading.dot(heading) < -SAME_WAY;
        view.stander =
            view.stander.max((obstructs && !theirs.is_going()).then(|| other.role.rank()));
        view.hemmed_in |= close;
        view.flowing |= theirs.is_going() && theirs.jammed < GETTING_ON * self.time_scale;
        view.queued |= close && ahead > SAME_WAY && leads;
        if theirs.sleep == Sleep::Stuck
            && is_in_path(heading)
            && towards.dot(heading + their_heading) > 0.0
            && (same_goal || goals_agree() > SAME_WAY)
        {
            // Places in a ring with no head count up until they overflow, which frees it.
            let ahead = if theirs.touch.has(Touch::BARRED) { 0 } else { theirs.place };
            view.place = view.place.into_iter().chain(ahead.checked_add(1)).min();
        }

        if claim.hops > mine.hops && claim.room >= Room::Tight && self.squeeze == 0.0 {
            let way = if mine.gives_way() { mine.away.get().normalize_or_zero() } else { heading };
            if is_in_path(way) {
                let pace =
                    max(neighbour.headway.velocity.truncate().dot(way), 0.0) / own.speed_limit;
                view.restraint = max(1.0 - pace + COURTESY - distance, view.restraint);
            }
        }
        // A request travels outward from the holder, and back only to one that merely waits.
        let outward = claim.hops < mine.hops
            || mine.away.get().length() <= CRAWL
            || claim.strength > mine.strength;
        // It need not be asked to go where it is going anyway, and takes the claim forward instead.
        let leaves = same_way && ahead < -SAME_WAY;
        if claim.is_held() && (!claim.is_sole() || leaves) && (same_way || same_goal) {
            let shared =
                Claim { lease: claim.lease - max(SHARING * self.time_scale, self.dt), ..claim };
            let is_better =
                |held: Claim| (shared.strength, shared.lease) > (held.strength, held.lease);
            if same_way
                && shared.lease > self.dt
                && self.progress.is_going()
                && view.held.is_none_or(is_better)
            {
                view.held = Some(shared);
            }
        } else if claim.is_live() && claim.hops < MOST_HOPS && outward && !leaves {
            self.make_way(neighbour, same_way, view);
        }
    }

    /// Adds up what a neighbour with a claim asks of the agent, if anything.
    fn make_way(&self, neighbour: &Neighbour<'_>, same_way: bool, view: &mut View) {
        let &Neighbour { mover, progress: &Progress { claim, .. }, towards, distance, .. } =
            neighbour;
        let (way, speed) = mover.preferred.truncate().normalize_and_length();
        let (along, across) = (-towards.dot(way) * distance, -way.perp_dot(towards) * distance);
        let reach = match (
            claim.is_held() && !claim.is_sole(),
            claim.is_held() || claim.room >= Room::Tight,
        ) {
            (true, _) => EARSHOT,
            (false, true) => CLOSE + RAMP,
            (false, false) => CLOSE,
        };
        // In a tight spot, walls may turn one that is held up against a body beside it.
        let rear = RAMP
            * (1.0 + if claim.room >= Room::Tight { neighbour.headway.frustration } else { 0.0 });
        let depth = min(min(PATH - across.abs(), reach - distance), along + rear);
        let is_outdone = view.asked.is_some_and(|asked| asked.strength > claim.strength);
        if depth <= 0.0 || speed == 0.0 || is_outdone {
            return;
        }
        let urgency = min(depth / RAMP, 1.0) * min(2.0 * speed / mover.speed_limit, 1.0);
        let hops = match view.asked.filter(|asked| asked.strength == claim.strength) {
            Some(asked) => asked.hops.min(claim.hops + 1),
            None => {
                (view.away, view.aside) = (Vec2::ZERO, Vec2::ZERO);
                claim.hops + 1
            }
        };
        view.asked = Some(Claim { hops, ..claim });
        view.asked_by =
            if same_way && claim.is_held() { Against::OwnStream } else { Against::Others };
        view.away -= towards * urgency;
        view.aside += way.perp() * urgency.copysign(across);
    }

    fn decide(&self, view: &View) -> Claim {
        let (progress, old, rank) = (self.progress, self.progress.claim, self.mover.role.rank());
        let may_claim = progress.is_going() && progress.station == Station::None;
        // One that has already arrived has only stepped aside, and is in no hurry.
        let home = progress.has_been_there;
        let jammed = |time: f32| may_claim && progress.jammed > time * self.time_scale;
        // It borrows the rank of one who stands in its way, or that one would come straight back.
        let fresh =
            Strength { level: rank.max(view.stander.unwrap_or(rank)) * Strength::SWAPS, age: 0.0 };
        let claim = |Strength { level, age }, against| {
            let age = (age + 0.01 * self.luck * self.time_scale).next_up();
            Claim {
                strength: Strength { level, age },
                lease: self.lease(LEASE),
                against,
                ..Claim::default()
            }
        };
        // Those who will not move are what holds it up, so taking turns with its own would not help.
        let shut_out = progress.touch.has(Touch::WALLED_IN)
            || progress.touch.has(Touch::AMONG_SLEEPERS)
            || progress.sleep.has_arrived();
        let beats_own = |asked: &Claim| view.held.is_none_or(|held| asked.strength > held.strength);
        if let Some(asked) =
            view.asked.filter(beats_own).filter(|asked| !(asked.is_sole() && shut_out))
        {
            // Each swap waits longer than the last, so that one side gets time enough in the end.
            let Strength { level, age } = asked.strength;
            let swaps = level.rem_euclid(Strength::SWAPS) as f32;
            let patience =
                if old.room == Room::Cornered { CORNERED_PATIENCE } else { YIELDING_PATIENCE };
            let longest = LONGEST_WAIT * (1.0 + swaps * swaps) * self.time_scale;
            let starved = may_claim && view.away.length() <= CRAWL && progress.stalled > longest;
            let (away, aside) = (Packed::new(view.away), Packed::new(view.aside));
            return if may_claim && !home && rank > asked.strength.rank() {
                claim(fresh, Against::Others)
            } else if starved || old.gives_way() && jammed(patience * (1.0 + ESCALATION * swaps)) {
                claim(Strength { level: level.saturating_add(1), age }, view.asked_by)
            } else {
                Claim { lease: self.lease(LINGER), away, aside, ..asked }
            };
        }
        let walled = old.room > Room::Open;
        let locked =
            !shut_out && !view.queued && view.hemmed_in && !view.flowing && jammed(LONG_PATIENCE);
        let patience = match old.room {
            _ if home => CROWD_PATIENCE,
            Room::Open if view.stander.is_none() => CROWD_PATIENCE,
            Room::Open => LONG_PATIENCE,
            Room::ByWall => WALL_PATIENCE + SQUEEZE_PATIENCE * self.squeeze,
            Room::Tight | Room::Cornered => PATIENCE + SQUEEZE_PATIENCE * self.squeeze,
        };
        match view.held {
            Some(held) if locked => claim(held.strength, Against::OwnStream),
            Some(held) => {
                let sole = held.is_sole() && progress.is_held_up();
                let contested = view.oncoming || view.hemmed_in && progress.is_held_up();
                let lease =
                    if sole || contested && walled { self.lease(LEASE) } else { held.lease };
                let against = match held.against {
                    Against::OwnStream if !sole => Against::Others,
                    Against::Others if view.head_on => Against::Oncoming,
                    against => against,
                };
                Claim { against, lease, ..held }
            }
            None if old.gives_way() => old,
            None if view.obstructed && !view.queued && jammed(patience) => {
                claim(fresh, Against::Others)
            }
            None if locked && walled => claim(fresh, Against::OwnStream),
            None => Claim::default(),
        }
    }

    /// `time` in seconds, but long enough to last until the next step.
    fn lease(&self, time: f32) -> f32 {
        max(time * self.time_scale, 2.5 * self.dt)
    }
}

impl Progress {
    /// Whatever it is jammed for next is timed afresh, if this changes its part.
    pub fn set_claim(&mut self, Settlement { claim, place }: Settlement) {
        let old = core::mem::replace(&mut self.claim, claim);
        let is_new =
            claim.is_held() && (!old.is_held() || claim.is_sole() && claim.strength > old.strength);
        if is_new || claim.gives_way() != old.gives_way() {
            self.jammed = 0.0;
        }
        self.place = place;
    }

    /// Whether it has been jammed for so long that it might make a claim by a wall.
    #[inline(always)]
    pub fn is_impatient(&self, time_scale: f32) -> bool {
        self.jammed > PATIENCE * time_scale
    }

    /// Whether it has been jammed for so long that it might make one where it is.
    #[inline(always)]
    pub fn may_claim(&self, time_scale: f32) -> bool {
        self.jammed
            > time_scale * if self.claim.room == Room::Open { LONG_PATIENCE } else { PATIENCE }
    }
}
