//! Carries routes over to another origin.

use super::{Atlas, MOST_ERRANDS, Request, Routes, field::Field};
use crate::level::Level;
use crate::math::shifted_on_plan;
use alloc::sync::Arc;
use glam::Vec2;

impl Routes {
    /// Subtracts `offset` from every route, as was done to the level `old` to make `new`.
    ///
    /// Cells are fixed to the origin, so fields are flooded afresh. That is done here, outside the
    /// budget, or a horde would lose its way until the flood came back to it.
    pub fn shift(&mut self, offset: Vec2, [old, new]: [&Level; 2]) {
        let shift = |point: Vec2| shifted_on_plan(point, offset);
        let carry_over = |digest: &mut u64| {
            if *digest == old.digest() {
                *digest = new.digest();
            }
        };
        let state = &mut self.state;
        carry_over(&mut state.level);
        state.demand.clear();
        for path in Arc::make_mut(&mut state.paths).values_mut() {
            path.points = path.points.iter().map(|&(at, left)| (shift(at), left)).collect();
            path.goal = shift(path.goal);
            carry_over(&mut path.level);
        }
        if let Some(scout) = state.scout.take() {
            state.queue.push_front(scout.errand);
            state.queue.truncate(MOST_ERRANDS);
        }
        for errand in &mut state.queue {
            (errand.from, errand.goal) = (shift(errand.from), shift(errand.goal));
        }

        self.atlas = Atlas::default();
        let work = &mut self.atlas.work(i64::MAX, state.now);
        let mut room = super::MOST_FIELD_NODES;
        for horde in &mut state.hordes {
            for layer in &mut horde.layers {
                let Field { goal, done, .. } = *layer.field;
                if horde.key == Request::point_key(goal) {
                    horde.key = Request::point_key(shift(goal));
                }
                let mut field = Field::new(new, shift(goal), horde.radius, work);
                // Other cells take another number of steps to reach as far.
                let steps = done + done / 2;
                while field.done < steps && field.can_grow() && field.search.marks.len() < room {
                    field.advance(work);
                }
                room = room.saturating_sub(field.search.marks.len());
                layer.field = Arc::new(field);
            }
        }
    }
}
