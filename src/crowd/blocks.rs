//! Which parts of a district the solver has changed. Most contacts are settled after a pass or two,
//! and need no visit until a neighbour's velocity changes.

/// Ordinals in a district: enough that few contacts cross a border, where one thread sweeps them.
pub(super) const DISTRICT: usize = 4096;
/// Ordinals in a block.
const BLOCK: usize = 16;

/// A set of the blocks of one district.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Blocks([u64; DISTRICT / BLOCK / 64]);

impl Blocks {
    pub const ALL: Self = Self([u64::MAX; _]);

    /// Adds the block that holds `ordinal`.
    #[inline(always)]
    pub fn add(&mut self, ordinal: usize) {
        let block = ordinal % DISTRICT / BLOCK;
        self.0[block / 64] |= 1 << (block % 64);
    }

    #[inline(always)]
    pub fn holds(&self, ordinal: usize) -> bool {
        let block = ordinal % DISTRICT / BLOCK;
        self.0[block / 64] >> (block % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn union(self, other: &Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i] | other.0[i]))
    }

    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |both, (own, other)| both | own & other) != 0
    }
}

/// The blocks of a district in which velocities have changed.
#[derive(Clone, Copy)]
pub(super) struct Changes {
    /// In this pass or the one before.
    pub recent: Blocks,
    this_pass: Blocks,
    /// In this pass, however slightly.
    pub nudged: Blocks,
}

impl Changes {
    /// Before the first pass.
    pub const ALL: Self = Self { recent: Blocks::ALL, this_pass: Blocks::ALL, nudged: Blocks::ALL };

    pub fn start_pass(&mut self) {
        (self.recent, self.nudged) = (core::mem::take(&mut self.this_pass), Blocks::default());
    }

    /// Leaves the next pass nothing to do.
    pub fn settle(&mut self) {
        self.this_pass = Blocks::default();
    }

    #[inline(always)]
    pub fn add(&mut self, ordinal: usize) {
        self.recent.add(ordinal);
        self.this_pass.add(ordinal);
    }
}
