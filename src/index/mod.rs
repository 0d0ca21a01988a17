//! The neighbour index: an R*-tree of packets of nearby points, and the scans that run on it.
//!
//! Points are sorted along a Hilbert curve. A point's position in that order is its *ordinal*, and
//! its index in the caller's arrays is its *source*. Up to 16 consecutive points form a *packet*,
//! which is a leaf of the tree. A *scan* runs a *kernel* over many query points, eight at a time,
//! one in each SIMD *lane*.

mod bounds;
mod gather;
mod hilbert;
mod nearest;
mod order;
mod packets;
mod probe;
mod query;
mod row;
mod scan;
mod search;
mod shortlist;
mod subset;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use gather::Sieve;
pub(crate) use nearest::{MOST_NEAREST, Nearest};
pub(crate) use order::Sorter;
pub(crate) use packets::{Columns, PACKET, Packet, Packets, load, precedence};
pub(crate) use probe::Probe;
pub(crate) use scan::{Kernel, Scanner};
pub(crate) use search::{Filter, Reach, Search, Storeys};
pub(crate) use subset::{Among, Subset};
pub(crate) use tree::Tree;
