//! The shapes of formations.

use super::{BorrowPoint, Vector};
use crate::math::{direction, max};
use alloc::vec::Vec;
use core::f32::consts::TAU;
use glam::Vec2;

/// The unit direction of a wedge's left arm, as (forward, left).
const WEDGE_ARM: Vec2 = Vec2::new(-0.8, 0.6);
/// Up to this many fit round a ring whose radius is the spacing.
const SMALL_RING: usize = 6;

/// Where the members of a formation stand, relative to its leader.
/// See [`Steering::add_formation`](crate::Steering::add_formation).
///
/// `spacing` is the distance between the centres of neighbours. Three body radii or more leaves
/// room to change places.
///
/// ```
/// # use drove::{Agent, FormationShape, Steering, SteeringParams};
/// # let mut steering = Steering::new(SteeringParams::default())?;
/// let on_the_road = steering.add_formation(FormationShape::column(1.5))?;
/// let in_battle = steering.add_formation(FormationShape::line(1.5))?;
/// let captain = Agent::new(1, [0.0, 0.0]).with_facing([1.0, 0.0]);
/// for (shape, place) in [(on_the_road, [-1.5, 0.0]), (in_battle, [0.0, 1.5])] {
///     let soldier = Agent::new(2, [-4.0, 4.0]).in_formation(1, shape);
///     assert_eq!(steering.step([captain, soldier], 0.016)?[1].destination, place);
/// }
/// # Ok::<(), drove::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct FormationShape(pub(crate) Layout);

#[derive(Clone, Debug, PartialEq)]

pub(crate) enum Layout {
    Line(f32),
    Column(f32),
    Wedge(f32),
    Ring(f32),
    Custom(Vec<Vec2>),
}

impl FormationShape {
    /// Abreast, with the leader in the middle.
    ///
    /// See [`FormationShape`] for an example.
    #[must_use]
    pub fn line(spacing: f32) -> Self {
        Self(Layout::Line(spacing))
    }

    /// In single file behind the leader. Unlike the other shapes, it bends at a corner.
    ///
    /// See [`FormationShape`] for an example.
    #[must_use]
    pub fn column(spacing: f32) -> Self {
        Self(Layout::Column(spacing))
    }

    /// A V, with the leader at its point.
    ///
    /// See [`FormationShape`] for an example.
    #[must_use]
    pub fn wedge(spacing: f32) -> Self {
        Self(Layout::Wedge(spacing))
    }

    /// A circle round the leader, as wide as its members need.
    ///
    /// See [`FormationShape`] for an example.
    #[must_use]
    pub fn ring(spacing: f32) -> Self {
        Self(Layout::Ring(spacing))
    }

    /// One place at each offset, given as (forward, left) of the leader and filled in order. With
    /// more members than offsets, the pattern repeats behind.
    ///
    /// ```
    /// # use drove::{Agent, FormationShape, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let escort = steering.add_formation(FormationShape::custom([[3.0, 1.0], [3.0, -1.0]]))?;
    /// let queen = Agent::new(1, [0.0, 0.0]).with_facing([1.0, 0.0]);
    /// let guard = Agent::new(2, [5.0, 5.0]).in_formation(1, escort);
    /// assert_eq!(steering.step([queen, guard], 0.016)?[1].destination, [3.0, 1.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn custom<P: Vector<2>>(offsets: impl IntoIterator<Item = impl BorrowPoint<P>>) -> Self {
        let offsets = offsets.into_iter().map(|offset| Vec2::from_array((*offset.borrow()).into()));
        Self(Layout::Custom(offsets.collect()))
    }

    /// Whether the front turns a corner before the back does.
    pub(crate) fn bends(&self) -> bool {
        matches!(self.0, Layout::Column(_))
    }

    /// The offset, as (forward, left), of one of `count` places. `gap` separates repeated patterns.
    pub(crate) fn offset(&self, place: usize, count: usize, gap: f32) -> Vec2 {
        let (rank, side) =
            ((place / 2 + 1) as f32, if place.is_multiple_of(2) { 1.0 } else { -1.0 });
        match &self.0 {
            Layout::Line(spacing) => Vec2::new(0.0, side * rank * spacing),
            Layout::Column(spacing) => Vec2::new(-((place + 1) as f32) * spacing, 0.0),
            Layout::Wedge(spacing) => WEDGE_ARM * Vec2::new(1.0, side) * (rank * spacing),
            Layout::Ring(spacing) => {
                let arc = TAU / count as f32;
                let radius = if count > SMALL_RING {
                    0.5 * spacing / direction(0.5 * arc).y
                } else {
                    *spacing
                };
                -direction(arc * place as f32) * radius
            }
            Layout::Custom(offsets) => {
                let repeat = place / offsets.len();
                let (front, back) = offsets
                    .iter()
                    .take(if repeat > 0 { usize::MAX } else { 0 })
                    .fold((0.0, 0.0), |(front, back), o| (max(front, o.x), max(back, -o.x)));
                offsets[place % offsets.len()] - Vec2::X * (repeat as f32 * (front + back + gap))
            }
        }
    }
}
