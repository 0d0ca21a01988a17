//! Questions about one piece of a level.

use super::{Level, shape::Shape};
use crate::types::PieceId;
use core::num::NonZeroU64;

/// Names a piece within one step, in a third of the room of an optional [`PieceId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PieceKey(NonZeroU64);

impl From<PieceId> for PieceKey {
    #[inline(always)]
    fn from(piece: PieceId) -> Self {
        Self(NonZeroU64::MIN.saturating_add(piece.serial))
    }
}

impl Level {
    pub(crate) fn piece(&self, key: PieceKey) -> Option<(PieceId, &Shape)> {
        let first = PieceId { serial: key.0.get() - 1, check: 0 };
        let (&piece, shape) = self.store.pieces.range(first..).next()?;
        (piece.serial == first.serial).then_some((piece, shape))
    }
}
