//! Classes of agent, each of which has one graph and can share its searches.
//!
//! A body may use the class of bodies up to twice its size, since their routes fit it too. Searches
//! note the gaps that they find just too narrow, and a body that fits one gets a narrower class.

use super::costs::Costs;
use crate::level::Level;
use crate::level::digest::Digest;
use crate::level::plane::{TINY, magnitude};
use crate::math::{MAX_LENGTH, clamp, max};
use glam::Vec2;

/// A class is at most this many times as wide as a body that uses it.
pub(super) const WIDEST: f32 = 2.0;

/// Binary digits after the first to which a body's radius is rounded up: by 0.4% at most.
const FINE_DIGITS: u32 = 8;

/// The same where a class for every size would be too many: by 6% at most.
const COARSE_DIGITS: u32 = 4;

/// The class for a gap is this share of it, so that its corners leave room for a node.
const GAP_FIT: f32 = 0.993;

/// A gap counts as passable down to this share of the body, which may graze its sides.
const GRAZING: f32 = 0.999;

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Class {
    pub costs: Costs,
    /// The radius that routes are planned for.
    pub radius: f32,
    /// A power of two that sets the size of cells and the spacing of nodes.
    pub grain: f32,
}

impl Class {
    /// The grain is about the radius, but no finer than `detail` or a quarter of a tile.
    pub fn new(level: &Level, costs: Costs, radius: f32, detail: f32) -> Self {
        let tile = level.view().store.tile_size().unwrap_or(0.0);
        Self { costs, radius, grain: power_of_two(max(max(radius, detail), 0.25 * tile)) }
    }

    pub fn key(&self) -> u64 {
        Digest(self.costs.key).point(Vec2::new(self.radius, self.grain)).0
    }

    /// The length by which distances between nodes are measured.
    pub fn scale(&self) -> f32 {
        max(self.radius, self.grain)
    }

    /// The narrowest of `gaps`, which are half-widths in order, that a body of `radius` can pass.
    pub fn gap_for(&self, radius: f32, gaps: &[f32]) -> Option<f32> {
        gaps.iter().copied().find(|&gap| radius < self.radius && gap >= GRAZING * radius)
    }

    /// The narrower radius that a body of `radius` needs, after a search that found `gap` shut.
    /// If `thrifty`, a gap within 6% of the body is passed over unless it is the only way.
    pub fn narrower_for(
        &self,
        radius: f32,
        gap: Option<f32>,
        cut_off: bool,
        thrifty: bool,
    ) -> Option<f32> {
        let coarse = round_up(radius, COARSE_DIGITS);
        let wanted = match gap {
            Some(gap) => {
                let least = if thrifty && !cut_off { coarse } else { radius };
                max(round_up(GAP_FIT * gap, FINE_DIGITS), least)
            }
            // The narrowest point of a long wedge may lie where the search never came.
            None if cut_off => coarse,
            None => return None,
        };
        (wanted < self.radius).then_some(wanted)
    }

    #[cfg(feature = "serde")]
    pub fn is_sound(&self) -> bool {
        self.costs.is_sound()
            && planning_radius(self.radius, Vec2::ZERO, Vec2::ZERO) == self.radius
            && (power_of_two(self.radius)..=MAX_LENGTH).contains(&self.grain)
            && self.grain == power_of_two(self.grain)
    }
}

/// The least radius that a body's routes are planned for. It is well above the rounding error at
/// both ends.
pub(super) fn planning_radius(radius: f32, from: Vec2, to: Vec2) -> f32 {
    const RESOLVABLE: f32 = 1.0 / (1 << 17) as f32;
    let least = power_of_two(max(magnitude(from), magnitude(to)) * RESOLVABLE);
    round_up(clamp(max(radius, least), TINY * 16.0, MAX_LENGTH), FINE_DIGITS)
}

/// A gap's half-width, rounded as radii are.
pub(super) fn round_gap(half_width: f32) -> f32 {
    round_up(half_width, FINE_DIGITS + 2)
}

fn round_up(x: f32, digits: u32) -> f32 {
    let dropped = (1 << (f32::MANTISSA_DIGITS - 1 - digits)) - 1;
    f32::from_bits((x.to_bits() + dropped) & !dropped)
}

/// The greatest power of two not above `x`.
fn power_of_two(x: f32) -> f32 {
    f32::from_bits(x.to_bits() & 0x7f80_0000)
}
