//! Carries routes over to another origin.

use super::congestion::Congestion;
use super::frame::Frame;
use super::request::GoalKey;
use super::routes::Routes;
use super::searches::Searches;
use super::string_pull::Waypoint;
use super::tile_cache::ClassTiles;
use crate::level::plane::Rect;
use crate::level::{Level, Toll, Tolls};
use crate::math::shifted_on_plan;
use alloc::sync::Arc;
use glam::Vec2;

impl Routes {
    /// Subtracts `offset` from every route, as was done to the level `old` to make `new`.
    ///
    /// Cells are fixed to the origin, so the tiles are dropped, and a field stays in the frame that it
    /// was flooded in for as long as it is read.
    pub fn shift(&mut self, offset: Vec2, [old, new]: [&Level; 2]) {
        let shift = |point: Vec2| shifted_on_plan(point, offset);
        let shift_area = |area: Rect| Rect { low: shift(area.low), high: shift(area.high) };
        let Searches { fields, paths, queue, demand, .. } = &mut self.searches;
        demand.clear();
        self.exits.0.values_mut().for_each(|exit| *exit = shift(*exit));
        for path in Arc::make_mut(paths).values_mut() {
            let points = path.points.iter().map(|point| Waypoint {
                at: shift(point.at),
                link: point.link.map(|tag| old.shifted_link(tag, new)),
                ..*point
            });
            (path.points, path.goal) = (points.collect(), shift(path.goal));
        }
        // Its agent asks again.
        queue.running = None;
        for request in queue.tickets.values_mut().map(|ticket| &mut ticket.request) {
            (request.from, request.goal) = (shift(request.from), shift(request.goal));
        }

        // Jams are pooled in squares that are fixed to the origin, so the next survey starts afresh.
        let Congestion { tolls, squares, .. } = &mut self.congestion;
        squares.clear();
        *tolls = tolls.as_ref().map(|tolls| {
            let shifted =
                tolls.list().iter().map(|toll| Toll { centre: shift(toll.centre), ..*toll });
            Arc::new(Tolls::new(shifted.collect()))
        });

        let cache = &mut self.cache;
        (cache.backlog, cache.digest) = (cache.edits_to(old), new.digest());
        let logged = cache.log.changes.iter_mut().map(|change| &mut change.area);
        for area in logged.chain(cache.backlog.iter_mut().map(|edit| &mut edit.area)) {
            *area = shift_area(*area);
        }
        for tiles in &mut cache.classes {
            *tiles = ClassTiles::new(tiles.class, tiles.used, Arc::default());
        }
        for shared in fields {
            shared.readers = shared.readers.map(|area| area.map(shift_area));
            for generation in &mut shared.generations {
                let goal = generation.goal();
                if shared.key == GoalKey::point(goal) {
                    shared.key = GoalKey::point(shift(goal));
                }
                let frame = generation.frame.get_or_insert_with(|| Frame::of(&generation.field));
                (frame.offset, frame.goal) = (shifted_on_plan(frame.offset, -offset), shift(goal));
                frame.links.iter_mut().for_each(|(_, tag)| *tag = old.shifted_link(*tag, new));
            }
        }
    }
}
