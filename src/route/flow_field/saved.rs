//! A flow field as saved.

use super::{Candidate, FlowField, MOST_STEPS, Prospect};
use crate::level::plane::Rect;
use crate::route::class::Class;
use crate::route::search::SavedSearch;
use crate::route::tile_cache::{Pinned, Work};
use alloc::{sync::Arc, vec::Vec};
use core::cmp::Reverse;
use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(in crate::route) struct SavedFlowField {
    pub goals: Arc<[Candidate]>,
    pub readers: Rect,
    done: u32,
    ends: Vec<Vec2>,
    /// In order.
    prospects: Vec<(u32, Prospect)>,
    search: SavedSearch,
}

impl SavedFlowField {
    pub fn of(field: &FlowField) -> Self {
        let mut prospects: Vec<_> = field.prospects.iter().map(|&Reverse(one)| one).collect();
        prospects.sort_unstable();
        Self {
            goals: field.goals.clone(),
            readers: field.readers,
            done: field.done,
            ends: field.ends.clone(),
            prospects,
            search: field.search.save(),
        }
    }

    /// `None` if no flood could have left it so. The caller has checked the goals and the readers.
    pub fn load(self, pinned: Pinned, class: Class, work: &mut Work) -> Option<FlowField> {
        let Self { goals, readers, done, ends, prospects, search } = self;
        (done <= MOST_STEPS && ends.iter().all(|&end| Rect::EVERYWHERE.holds(end))).then_some(())?;
        let mut field = FlowField::new(pinned, class, goals, readers);
        field.search.load(search, ends.len(), work)?;
        for (source, &end) in (0..).zip(ends.iter().take(field.goals.len())) {
            field.goals_in.entry(field.search.visit_at(end)?).or_default().push(source);
        }
        let is_sound = |&(_, prospect): &(u32, Prospect)| match prospect {
            Prospect::Node(node) => field.search.has(node),
            Prospect::Cell(cell) => cell.is_sound(),
        };
        prospects.iter().all(is_sound).then_some(())?;
        let prospects = prospects.into_iter().map(Reverse).collect();
        Some(FlowField { done, ends, prospects, ..field })
    }
}
