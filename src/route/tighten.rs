//! Pulls a whole route taut. The graph's nodes lie a little off the best line: portals wherever the
//! cells happen to meet, and corner nodes on a polygon round the arc.

use super::costs::Leg;
use super::string_pull::{Walker, Waypoint};
use crate::level::plane::length;
use alloc::vec::Vec;
use glam::Vec2;

/// Times that a leg is halved in looking for the last point of it that can be cut to.
const HALVINGS: usize = 4;

/// The same route with its corners cut wherever that is clear and no dearer.
pub(super) fn tighten(walker: &Walker, points: &[Waypoint]) -> Vec<Waypoint> {
    let mut route: Vec<Waypoint> = Vec::new();
    let mut passed = 0;
    for walk in points.split_inclusive(|point| point.link.is_some()) {
        let mut line: Vec<Vec2> = walk.iter().map(|point| point.at).collect();
        line.dedup();
        let string = Taut { walker, is_even: walker.costs.is_even_in(walker.level) };
        for round in 0..2 {
            line = string.slide(&string.skip(&line));
            line.reverse();
            line = string.slide(&line);
            line.reverse();
            if round == 0 {
                line = string.cut(&string.skip(&line));
            }
        }
        // Each point holds its own leg's cost and length for now, and the sums are made below.
        let legs = line.windows(2).map(|leg| Waypoint {
            at: leg[0],
            cost: string.cost(leg[0], leg[1]),
            length: length(leg[1] - leg[0]),
            link: None,
        });
        route.extend(legs);
        let last = walk[walk.len() - 1];
        passed += walk.len();
        let after = points.get(passed);
        let (cost, length) =
            after.map_or((0.0, 0.0), |next| (last.cost - next.cost, last.length - next.length));
        route.push(Waypoint { cost, length, ..last });
    }
    for index in (1..route.len()).rev() {
        let Waypoint { cost, length, .. } = route[index];
        route[index - 1].cost += cost;
        route[index - 1].length += length;
    }
    route
}

struct Taut<'a> {
    walker: &'a Walker<'a>,
    is_even: bool,
}

impl Taut<'_> {
    fn cost(&self, from: Vec2, to: Vec2) -> f32 {
        let leg =
            Leg { from, to, radius: self.walker.fit, contact: [0.0; 2], pays_for_jams: false };
        self.walker.costs.leg_in(self.walker.level, leg)
    }

    /// Whether the straight leg from `a` to `b` can replace the way by `corner`.
    fn cuts(&self, a: Vec2, corner: Vec2, b: Vec2) -> bool {
        const ROUNDING: f32 = 1e-5;
        let by_corner = || (1.0 + ROUNDING) * (self.cost(a, corner) + self.cost(corner, b));
        (self.is_even || self.cost(a, b) <= by_corner())
            // A leg may graze as deep as its start does, and a little more, which would add up.
&& self.walker.view.is_free(a, self.walker.fit) && self.walker.view.is_clear(a, b, self.walker.fit)
    }

    /// The greatest share for which `works` was found to hold, or 0.
    fn farthest(works: impl Fn(f32) -> bool) -> f32 {
        let halve = |share: f32, halvings| {
            let further = share + 1.0 / (1 << halvings) as f32;
            if works(further) { further } else { share }
        };
        (1..=HALVINGS).fold(0.0, halve)
    }

    /// Replaces each corner in turn by what `change` appends, given the points on both sides of it.
    fn each_corner(line: &[Vec2], change: impl Fn([Vec2; 3], &mut Vec<Vec2>)) -> Vec<Vec2> {
        let mut changed: Vec<Vec2> = line[..1].into();
        for pair in line[1..].windows(2) {
            change([changed[changed.len() - 1], pair[0], pair[1]], &mut changed);
        }
        changed.extend(line[1..].last());
        changed
    }

    fn skip(&self, line: &[Vec2]) -> Vec<Vec2> {
        Self::each_corner(line, |[a, corner, b], out| {
            out.extend((!self.cuts(a, corner, b)).then_some(corner))
        })
    }

    /// Moves each corner on along the leg after it.
    fn slide(&self, line: &[Vec2]) -> Vec<Vec2> {
        Self::each_corner(line, |[a, corner, b], out| {
            let along = |share: f32| corner + (b - corner) * share;
            out.push(along(Self::farthest(|share| self.cuts(a, corner, along(share)))));
        })
    }

    /// Makes two corners of each.
    fn cut(&self, line: &[Vec2]) -> Vec<Vec2> {
        Self::each_corner(line, |[a, corner, b], out| {
            // Squared, to try short cuts more finely than long ones.
            let ends = |share: f32| [a, b].map(|end| corner + (end - corner) * (share * share));
            let share = Self::farthest(|share| self.cuts(ends(share)[0], corner, ends(share)[1]));
            out.extend(&ends(share)[..1 + usize::from(share > 0.0)]);
        })
    }
}
