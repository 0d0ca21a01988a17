//! R*-trees of the parts of pieces.

use super::plane::Rect;
use crate::types::PieceId;
use alloc::vec::Vec;
use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry<T> {
    pub bounds: Rect,
    pub piece: PieceId,
    pub item: T,
}

impl<T> RTreeObject for Entry<T> {
    /// Not of arrays: rstar builds those with `map`, and where that is not inlined a bulk load takes
    /// twice as long.
    type Envelope = AABB<(f32, f32)>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.bounds.low.into(), self.bounds.high.into())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tree<T>(RTree<Entry<T>>);

impl<T> Default for Tree<T> {
    fn default() -> Self {
        Self(RTree::new())
    }
}

impl<T: PartialEq> Tree<T> {
    /// Many times quicker than inserting them one by one.
    pub fn of(entries: Vec<Entry<T>>) -> Self {
        Self(RTree::bulk_load(entries))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.size() == 0
    }

    pub fn insert(&mut self, piece: PieceId, bounds: Rect, item: T) {
        self.0.insert(Entry { bounds, piece, item });
    }

    /// Returns whether the entry was there.
    pub fn remove(&mut self, piece: PieceId, bounds: Rect, item: T) -> bool {
        self.0.remove(&Entry { bounds, piece, item }).is_some()
    }

    /// The box round all entries.
    pub fn bounds(&self) -> Option<Rect> {
        (!self.is_empty()).then(|| bounds_of(self.0.root()))
    }

    /// Visits the entries whose bounds are `wanted`, in no fixed order, until `visit` returns
    /// `false`. Returns whether it visited them all.
    #[inline]
    pub fn visit<'a>(
        &'a self,
        wanted: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(&'a Entry<T>) -> bool,
    ) -> bool {
        self.is_empty() || descend(self.0.root(), &wanted, &mut visit)
    }

    /// As [`visit`](Self::visit), with no early end.
    #[inline]
    pub fn for_each<'a>(
        &'a self,
        wanted: impl Fn(Rect) -> bool,
        mut visit: impl FnMut(&'a Entry<T>),
    ) {
        self.visit(wanted, |entry| {
            visit(entry);
            true
        });
    }
}

fn bounds_of<T>(node: &ParentNode<Entry<T>>) -> Rect {
    let envelope = node.envelope();
    Rect { low: envelope.lower().into(), high: envelope.upper().into() }
}

fn descend<'a, T>(
    node: &'a ParentNode<Entry<T>>,
    wanted: &impl Fn(Rect) -> bool,
    visit: &mut impl FnMut(&'a Entry<T>) -> bool,
) -> bool {
    node.children().iter().all(|child| match child {
        RTreeNode::Leaf(entry) => !wanted(entry.bounds) || visit(entry),
        RTreeNode::Parent(node) => !wanted(bounds_of(node)) || descend(node, wanted, visit),
    })
}
