//! From a chain of roadmap nodes to the farthest point along it that a body can head straight for.

use super::atlas::Work;
use crate::level::Level;
use crate::level::plane::{heading, length};
use crate::level::wall::Sweep;
use crate::math::min;
use glam::Vec2;

/// The most points of a route that are looked at.
pub(super) const AHEAD: usize = 8;

/// Times that the stretch between a point in sight and a hidden one is halved.
const HALVINGS: usize = 2;

/// A point in sight this many radii away will do: a farther one would change the heading little.
const HORIZON: f32 = 40.0;

/// A leg of more radii than this crosses a cell too large to hold a corner. The gates of such
/// cells lie far off the straight way, so no point among them will do merely for being distant.
const OPEN_LEG: f32 = 96.0;

/// A corner further than this many radii is aimed at, not past. There will be another look.
const NEAR_CORNER: f32 = 16.0;

/// Operations for each wall or stretch of tiles that a sweep looks at.
const SWEEP_PRICE: u32 = 5;

/// Points of a route, each with the length left from it. The first is in plain reach.
pub(super) type Chain = smallvec::SmallVec<[(Vec2, f32); AHEAD]>;

/// A body, about to look for its way.
#[derive(Clone, Copy)]
pub(super) struct Walker<'a> {
    pub level: &'a Level,
    pub at: Vec2,
    /// The radius it sweeps with.
    pub fit: f32,
    /// The radius that its routes are planned for, which is never zero.
    pub class: f32,
}

/// Where a walker should head.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lead {
    pub waypoint: Vec2,
    /// The length of the route after the waypoint.
    pub beyond: f32,
    pub end: Vec2,
    /// Whether the route ends short of the goal, because none leads there.
    pub cut_off: bool,
}

impl Walker<'_> {
    pub fn sees(&self, point: Vec2, work: &mut Work) -> bool {
        let sweep = Sweep::new(self.at, point, self.fit);
        let (run, effort) = self.level.store.run(&sweep);
        work.spend(effort.saturating_mul(SWEEP_PRICE));
        run >= sweep.length
    }

    /// The share of the leg from `start` to `end` that lies behind it, if that is over a radius.
    fn share_passed(&self, start: Vec2, end: Vec2) -> Option<f32> {
        let (along, span) = heading(end - start);
        let behind = min(along.dot(self.at - start), span);
        (behind > self.class).then(|| behind / span)
    }

    /// The lead along `chain`, and the index of the point that its waypoint is at or just after.
    ///
    /// The waypoint mostly lies past the next corner, on a line that grazes it. So each of a crowd
    /// has a line of its own, and nobody has to touch the corner to go on.
    pub fn follow(
        &self,
        chain: &Chain,
        end: Vec2,
        cut_off: bool,
        work: &mut Work,
    ) -> (Lead, usize) {
        let last = chain.len() - 1;
        let (mut seen, mut hidden) = (0, last + 1);
        let is_long = |leg: Vec2| length(leg) > OPEN_LEG * self.class;
        let open = is_long(chain[0].0 - self.at)
            || chain.windows(2).any(|leg| is_long(leg[1].0 - leg[0].0));
        let within = |index: usize, radii: f32| {
            open || length(chain[index].0 - self.at) < radii * self.class
        };
        let passed = |index: usize| self.share_passed(chain[index].0, chain[index + 1].0);
        while seen + 1 < hidden && (within(seen, HORIZON) || passed(seen).is_some()) {
            // Doubling, then halving.
            let next = if hidden > last { (2 * seen + 1).min(last) } else { (seen + hidden) / 2 };
            if self.sees(chain[next].0, work) { seen = next } else { hidden = next }
        }
        let (mut waypoint, mut beyond) = chain[seen];
        let (corner, next) = (waypoint, chain.get(hidden).filter(|_| hidden == seen + 1));
        // One who is already alongside the next leg must join it there, not go back to its start.
        let abreast = next.and_then(|&(next, _)| {
            passed(seen).filter(|&share| self.sees(corner + (next - corner) * share, work))
        });
        if let Some(&(next, _)) = next.filter(|_| abreast.is_some() || within(seen, NEAR_CORNER)) {
            let leg = next - corner;
            let (mut low, mut high) = (abreast.unwrap_or(0.0), 1.0);
            for _ in 0..HALVINGS {
                let middle = 0.5 * (low + high);
                if self.sees(corner + leg * middle, work) { low = middle } else { high = middle }
            }
            // So near the corner, the wall itself will turn a body that aims just round it.
            if length(corner + leg * low - self.at) < self.class {
                low = min(low + self.class / length(leg), 1.0);
            }
            (waypoint, beyond) = (corner + leg * low, beyond - length(leg) * low);
        }
        (Lead { waypoint, beyond: crate::math::max(beyond, 0.0), end, cut_off }, seen)
    }

    /// The lead for a walker with no way to `goal`: as near as it can slide.
    pub fn press_on(&self, goal: Vec2, work: &mut Work) -> Lead {
        work.spend(APPROACH_PRICE);
        let end = self.level.approach(self.at, goal, self.fit);
        Lead { waypoint: end, beyond: 0.0, end, cut_off: true }
    }
}

/// Operations for [`Level::approach`].
pub(super) const APPROACH_PRICE: u32 = 60;
