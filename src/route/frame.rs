//! The frame of a flow field that was flooded before the origin moved.

use super::flow_field::FlowField;
use super::string_pull::Waypoint;
use crate::level::Link;
use alloc::vec::Vec;
use core::num::NonZeroU32;
use glam::Vec2;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Frame {
    /// Where the present origin lies in it.
    pub offset: Vec2,
    /// The field's goal, shifted step by step as the game's own is, so that the two round alike.
    pub goal: Vec2,
    /// The tag of each link in the field, in order, and the tag that it has now.
    pub links: Vec<(NonZeroU32, NonZeroU32)>,
}

impl Frame {
    /// The frame of `field` before any shift.
    pub fn of(field: &FlowField) -> Self {
        let tags = field.search.pinned.level.view().store.links.values().map(Link::tag);
        let mut links: Vec<_> = tags.map(|tag| (tag, tag)).collect();
        links.sort_unstable();
        Self { offset: Vec2::ZERO, goal: field.goal(), links }
    }

    /// A point of the field's, as it is now.
    pub fn present(&self, point: Waypoint) -> Waypoint {
        let link = point.link.map(|tag| {
            let place = self.links.binary_search_by_key(&tag, |&(old, _)| old);
            place.map_or(tag, |place| self.links[place].1)
        });
        Waypoint { at: point.at - self.offset, link, ..point }
    }
}
