//! Where the agents that are inside a wall are leaving it.
//!
//! An exit is chosen in the step that buries the agent, when it is known which walls are new, and
//! kept until the agent is out.

use crate::level::LevelView;
use crate::level::plane::Rect;
use alloc::collections::BTreeMap;
use glam::Vec2;

/// Operations to find an exit.
const EXIT_PRICE: i64 = 400;

/// By the agent's id.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Exits(pub(super) BTreeMap<u64, Vec2>);

impl Exits {
    pub const NONE: &'static Self = &Self(BTreeMap::new());

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, id: u64) -> bool {
        self.0.contains_key(&id)
    }

    /// Where an agent should go, if it is buried.
    #[inline]
    pub fn way_out(&self, id: u64, level: LevelView, centre: Vec2, radius: f32) -> Option<Vec2> {
        level.buries(centre).then_some(())?;
        self.0.get(&id).copied().or_else(|| level.way_out(centre, radius, &[]))
    }

    /// Gives a buried agent an exit: the one that it had in `old`, if that is still free. Returns the
    /// operations that took.
    pub fn choose(
        &mut self,
        id: u64,
        level: LevelView,
        centre: Vec2,
        radius: f32,
        old: &Self,
        new_walls: &[Rect],
    ) -> i64 {
        let kept = old.0.get(&id).copied().filter(|&exit| level.is_free(exit, radius));
        self.0.extend(
            kept.or_else(|| level.way_out(centre, radius, new_walls)).map(|exit| (id, exit)),
        );
        if kept.is_some() { 0 } else { EXIT_PRICE }
    }
}
