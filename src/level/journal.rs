//! A level's latest edits, from which routes learn where it has changed.

use super::plane::Rect;
use alloc::{collections::VecDeque, vec::Vec};

/// Edits remembered. After more than this between two steps, the whole level counts as changed.
pub(crate) const MOST_EDITS: usize = 1024;

/// What an edit can do to a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Effect {
    /// A jam has formed or eased, which routes can take their time over.
    Congests,
    /// A new wall, which matters only to routes that pass through it.
    Blocks,
    /// A wall removed or a cost changed, which may also draw routes from nearby.
    Reprices,
    /// A link added or removed, which can matter at any distance.
    Relinks,
}

/// One thing put into a level or taken out of it.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Edit {
    /// A hash of the thing.
    pub item: u64,
    pub added: bool,
    pub area: Rect,
    pub effect: Effect,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Journal {
    /// Oldest first. The first edit of each call has the digest that the level had before it.
    edits: VecDeque<(Option<u64>, Edit)>,
}

impl Journal {
    pub(super) fn record(&mut self, digest_before: u64, edits: impl IntoIterator<Item = Edit>) {
        let mut before = Some(digest_before);
        self.edits.extend(edits.into_iter().map(|edit| (before.take(), edit)));
        self.edits.drain(..self.edits.len().saturating_sub(MOST_EDITS));
    }

    /// The edits made since the level last had `digest`, if that is remembered.
    pub(super) fn since(&self, digest: u64) -> Option<Vec<Edit>> {
        let first = self.edits.iter().rposition(|&(before, _)| before == Some(digest))?;
        Some(self.edits.range(first..).map(|&(_, edit)| edit).collect())
    }
}

/// Drops the edits that undo each other, and sorts the rest, so that their order leaves no trace.
pub(crate) fn net_edits(mut edits: Vec<Edit>) -> Vec<Edit> {
    edits.sort_by_key(|edit| (edit.item, edit.added));
    let net = edits.chunk_by(|a, b| a.item == b.item).filter_map(|same| {
        let added = same.iter().filter(|edit| edit.added).count();
        (2 * added != same.len()).then(|| same[same.len() / 2])
    });
    net.collect()
}
