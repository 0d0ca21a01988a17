//! Which size class a body plans in, and when it needs a narrower one.

use super::anchor::{ANCHOR_PRICE, anchor};
use super::class::{Class, WIDEST, planning_radius};
use super::search::Terminal;
use super::string_pull::Walker;
use super::tile_cache::Work;
use glam::Vec2;

/// With this many classes, a body whose route is all but straight gets one more only if that is over
/// 6% narrower. No gap could save it more than this share of its way, and this many radii.
const MANY_CLASSES: usize = 8;
const SLIGHT_SHARE: f32 = 0.05;
const SLIGHT_RADII: f32 = 16.0;

/// Gives the largest radius below a limit, among this step's requests with the costs of a key.
pub(super) type LargestBelow<'a> = &'a dyn Fn(u64, f32) -> Option<f32>;

/// The body's class, and where it joins that class's graph. `None` if it stands where the wider
/// bodies of the class cannot, and has been given a narrower one for its next try.
pub(super) fn join_class(
    work: &mut Work,
    walker: &Walker,
    largest_below: LargestBelow,
) -> Option<(Class, Terminal)> {
    let class = class_for(work, walker, largest_below);
    let fits = class.radius <= walker.radius;
    let at = if fits { Some(walker.at) } else { anchor(walker.view, walker.at, class.radius) };
    work.spend(if at == Some(walker.at) { 2 } else { ANCHOR_PRICE });
    if at.is_none() {
        let pinned = work.cache.pin(walker.level);
        let cell = work.locate(&pinned, &class, walker.at);
        let gap = class.gap_for(walker.radius, &work.tile(&pinned, &class, cell).gaps);
        let radius = class.narrower_for(walker.radius, gap, true, false);
        add_class(work, walker, radius.unwrap_or(walker.radius));
    }
    Some((class, Terminal { at: at?, fit: walker.fit }))
}

/// Adds a narrower class, if what a search found shows that the body needs one. The lengths
/// are those of the straight line and of the route.
pub(super) fn narrows(
    work: &mut Work,
    walker: &Walker,
    class: &Class,
    gap: Option<f32>,
    cut_off: bool,
    [straight, route]: [f32; 2],
) -> bool {
    let thrifty = work.cache.classes.len() >= MANY_CLASSES
        && route - straight <= SLIGHT_SHARE * route + SLIGHT_RADII * walker.radius;
    let radius = class.narrower_for(walker.radius, gap, cut_off, thrifty);
    radius.map(|radius| add_class(work, walker, radius)).is_some()
}

/// The narrowest class in use that the body fits, or else a new one that as many as possible fit.
fn class_for(work: &mut Work, walker: &Walker, largest_below: LargestBelow) -> Class {
    let (costs, least, now) = (walker.costs, walker.radius, work.now);
    let classes = work.cache.classes.iter_mut().filter(|tiles| {
        let Class { costs: its, radius, grain } = &tiles.class;
        its.key == costs.key
            && (least..=WIDEST * least).contains(radius)
            && *grain == Class::new(walker.level, *costs, *radius, 0.0).grain
    });
    if let Some(tiles) = classes.min_by_key(|tiles| tiles.class.radius.to_bits()) {
        tiles.used = now;
        return tiles.class;
    }
    let below = |limit: f32| {
        let radius = largest_below(costs.key, limit)?;
        Some(planning_radius(radius, Vec2::ZERO, Vec2::ZERO))
    };
    // From the largest down, each class serves all the bodies that it can.
    let mut radii = core::iter::successors(below(f32::INFINITY), |&top| below(0.99 * top / WIDEST));
    let radius = radii.find(|&radius| radius <= WIDEST * least).filter(|&radius| radius >= least);
    add_class(work, walker, radius.unwrap_or(least))
}

fn add_class(work: &mut Work, walker: &Walker, radius: f32) -> Class {
    let class = Class::new(walker.level, *walker.costs, radius, 0.0);
    work.cache.index_of(&class, work.now);
    class
}
