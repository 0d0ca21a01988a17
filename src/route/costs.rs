//! What ground costs to one kind of agent.
//!
//! Every cost in a route comes from [`Costs::leg`] or [`Costs::link`], so whatever else should make
//! a way dearer belongs here too.

use crate::level::digest::Digest;
use crate::level::plane::{Rect, heading, length};
use crate::level::{Breakable, Level, LevelView, Link, LocalTerrain, Sweep, Toll, Tolls};
use crate::math::{max, min, refill};
use crate::params::{RouteParams, SteeringParams};
use crate::types::{Profile, TERRAINS};
use alloc::vec::Vec;
use glam::Vec2;

/// The most that a unit of length can cost. Sums of such costs over the largest level stay finite.
const MOST_WEIGHT: f32 = 1e9;

/// Detour would call this a query filter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Costs {
    /// The cost of a unit of length on each terrain, at least 1.
    weights: [f32; TERRAINS],
    /// The terrains that may not be entered, one to a bit.
    pub(super) barred: u16,
    /// Whether routes may lead through breakable pieces.
    pub(super) breaches: bool,
    /// Whether it pays tolls.
    pub(super) minds_crowd: bool,
    /// Whether all terrains that may be entered cost 1.
    pub(super) even: bool,
    /// A hash of the rest.
    pub key: u64,
}

impl Costs {
    pub fn new(params: &RouteParams, breaches: bool, minds_crowd: bool) -> Self {
        let barred = params.barred();
        let weights = core::array::from_fn(|terrain| match params.terrain_speed[terrain] {
            0.0 => 1.0,
            speed => min(params.terrain_cost[terrain] / speed, MOST_WEIGHT),
        });
        let key = Digest(barred.into()).word(breaches.into()).word(minds_crowd.into());
        let key = weights.iter().fold(key, |key, &weight| key.number(weight)).0;
        Self { weights, barred, breaches, minds_crowd, even: weights == [1.0; TERRAINS], key }
    }

    /// The costs of a kind to which all ground is alike.
    pub fn plain() -> Self {
        Self::new(&RouteParams::new(), false, false)
    }

    #[cfg(feature = "serde")]
    pub(super) fn is_sound(&self) -> bool {
        self.weights.iter().all(|weight| (1.0..=MOST_WEIGHT).contains(weight))
    }

    /// The tolls that it pays in `level`.
    #[inline]
    pub(super) fn tolls<'a>(&self, level: &'a Level) -> Option<&'a Tolls> {
        level.tolls().filter(|_| self.minds_crowd).map(|tolls| &**tolls)
    }

    /// What stops a body.
    #[inline]
    pub(super) fn solids<'a>(&self, level: &'a Level) -> LevelView<'a> {
        level.view().barring(self.barred)
    }

    /// What stops a route.
    #[inline]
    pub(super) fn obstacles<'a>(&self, level: &'a Level) -> LevelView<'a> {
        self.solids(level).breached(self.breaches)
    }

    #[inline]
    pub(super) fn weight(&self, terrain: u8) -> f32 {
        self.weights[usize::from(terrain)]
    }

    fn weights_in(&self, level: &Level) -> impl Iterator<Item = f32> {
        let met = level.view().store.terrain.in_use() & !self.barred;
        let rest = core::iter::successors(Some(met), |set| Some(set & set.wrapping_sub(1)));
        rest.take_while(|&set| set != 0).map(|set| self.weight(set.trailing_zeros() as u8))
    }

    /// The least that a unit of length costs anywhere in `level`.
    pub(super) fn least_weight(&self, level: &Level) -> f32 {
        if self.even { 1.0 } else { self.weights_in(level).reduce(min).unwrap_or(1.0) }
    }

    /// Whether the cost of a walk in `level` is in proportion to its length, jams aside.
    pub(super) fn is_even_in(&self, level: &Level) -> bool {
        let least = self.least_weight(level);
        !self.breaches
            && !self.tolls(level).is_some_and(|tolls| tolls.has_bodies)
            && (self.even || self.weights_in(level).all(|weight| weight == least))
    }

    /// The cost of taking `link`, unless it may not be taken.
    pub(super) fn link(&self, link: &Link) -> Option<f32> {
        (self.barred >> link.terrain & 1 == 0).then(|| link.length * self.weight(link.terrain))
    }

    /// The cost of a straight leg over `terrain`, and through `breakables` and `tolls`.
    #[inline]
    pub(super) fn leg(
        &self,
        terrain: Option<&LocalTerrain>,
        breakables: &[Breakable],
        tolls: &[Toll],
        leg: Leg,
    ) -> f32 {
        let mut mean = MeanWeight::new(self, terrain.is_none());
        if let Some(terrain) = terrain {
            terrain.stretches(leg.from, leg.to, |terrain, share| mean.add(terrain, share));
        }
        mean.weight * length(leg.to - leg.from) + leg.breaking(breakables) + leg.tolls(tolls)
    }

    /// As [`leg`](Self::leg), looking up what lies along it.
    pub(super) fn leg_in(&self, level: &Level, leg: Leg) -> f32 {
        let (view, mut mean) = (level.view(), MeanWeight::new(self, self.even));
        if !self.even {
            view.store
                .terrain
                .stretches(leg.from, leg.to, |terrain, share| mean.add(terrain, share));
        }
        let widest = || Sweep::new(leg.from, leg.to, max(leg.radius, leg.contact[1]));
        let toll =
            if self.breaches { leg.breaking(&view.breakables_along(&widest())) } else { 0.0 };
        let tolls =
            self.tolls(level).filter(|tolls| leg.pays_for_jams || tolls.has_bodies).map(|tolls| {
                let (area, along) = (
                    Rect::spanning(leg.from, leg.to).grown(leg.radius),
                    heading(leg.to - leg.from).0,
                );
                let is_due = |toll: &Toll| {
                    (toll.is_body || leg.pays_for_jams)
                        && toll.bounds().near_line(leg.from, along, leg.radius)
                };
                leg.tolls(&tolls.within(area, is_due))
            });
        mean.weight * length(leg.to - leg.from) + toll + tolls.unwrap_or(0.0)
    }

    /// A cost that no route from `from` to `to` can beat.
    pub(super) fn lower_bound(&self, level: &Level, from: Vec2, to: Vec2) -> f32 {
        let (weight, direct) = (self.least_weight(level), length(to - from));
        let to_first = self.distance_to_shortcut(level, from, direct);
        if to_first >= direct {
            return weight * direct;
        }
        let from_last = level.view().store.least_by_link(to, direct, |link| {
            let cost = self.shortcut(link, weight);
            cost.map_or(f32::INFINITY, |cost| cost / weight + length(to - link.to))
        });
        weight * min(direct, to_first + from_last)
    }

    /// How far `point` is from the start of the nearest shortcut, or `most` if that is less.
    pub(super) fn distance_to_shortcut(&self, level: &Level, point: Vec2, most: f32) -> f32 {
        let weight = self.least_weight(level);
        level.view().store.least_by_link(point, most, |link| {
            self.shortcut(link, weight).map_or(f32::INFINITY, |_| length(link.from - point))
        })
    }

    /// The links that are shortcuts, with their costs.
    pub(super) fn shortcuts<'a>(&self, level: &'a Level) -> impl Iterator<Item = (&'a Link, f32)> {
        let (weight, links) = (self.least_weight(level), level.view().store.links.values());
        links.filter_map(move |link| Some((link, self.shortcut(link, weight)?)))
    }

    /// The cost of `link`, if it beats a straight walk over the cheapest ground, of `weight`.
    fn shortcut(&self, link: &Link, weight: f32) -> Option<f32> {
        self.link(link).filter(|&cost| cost < weight * length(link.to - link.from))
    }
}

/// By kind, and then by whether it may go through breakable pieces and whether it pays tolls.
#[derive(Default)]
pub(crate) struct CostTable(Vec<[[Costs; 2]; 2]>);

impl CostTable {
    pub fn fill(&mut self, kinds: &[SteeringParams], has_breakables: bool) {
        let costs = kinds.iter().map(|kind| {
            let minds_crowd = kind.route.minds_crowd && kind.crowd.contacts;
            let both = |breaches| {
                [false, minds_crowd].map(|minds| Costs::new(&kind.route, breaches, minds))
            };
            let plain = both(false);
            [plain, if has_breakables { both(true) } else { plain }]
        });
        refill(&mut self.0, costs);
    }

    /// A body that passes through some others minds no crowd.
    #[inline]
    pub fn of(&self, body: &Profile, breaches: bool) -> &Costs {
        &self.0[body.kind.index()][usize::from(breaches)][usize::from(body.mask == u32::MAX)]
    }
}

/// A straight part of a route.
#[derive(Clone, Copy)]
pub(super) struct Leg {
    pub from: Vec2,
    pub to: Vec2,
    pub radius: f32,
    /// At each end, how near a breakable piece counts as being in it. That is the route's radius
    /// at a node, and 0 where a real body stands, since that has broken nothing yet.
    pub contact: [f32; 2],
    /// One whose goal is in plain reach heads for it, jam or no jam.
    pub pays_for_jams: bool,
}

impl Leg {
    fn tolls(&self, tolls: &[Toll]) -> f32 {
        /// A body that only grazes another, or is pressed a little into it, pays nothing.
        const CLEAR: f32 = 0.9;
        tolls.iter().map(|toll| toll.cost(self.from, self.to, CLEAR * self.radius)).sum()
    }

    fn breaking(&self, breakables: &[Breakable]) -> f32 {
        let toll = |piece: &Breakable| {
            piece.toll(&Sweep::new(self.from, self.to, self.radius), self.to, self.contact)
        };
        breakables.iter().map(toll).sum()
    }
}

/// Adds up the weight of a line, stretch by stretch.
struct MeanWeight<'a> {
    costs: &'a Costs,
    weight: f32,
    /// The share of the line so far.
    done: f32,
}

impl<'a> MeanWeight<'a> {
    /// On ground that `is_even` there is nothing to add.
    fn new(costs: &'a Costs, is_even: bool) -> Self {
        Self { costs, weight: is_even.into(), done: 0.0 }
    }

    #[inline]
    fn add(&mut self, terrain: u8, share: f32) {
        self.weight += self.costs.weight(terrain) * (share - self.done);
        self.done = share;
    }
}
