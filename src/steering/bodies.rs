//! Casts and overlaps against the bodies of the last step, for projectiles and blasts.

use super::Steering;
use crate::math::{all_in_range, max, min, sqrt, unit_and_length, unit_or_zero};
use crate::neighbours::Points;
use crate::params::Rule;
use crate::step::State;
use crate::types::Vector;
use glam::Vec3;
use smallvec::SmallVec;

/// A cast looks for bodies in stages of this many times the reach of the widest, so that it can stop
/// at the first; but in no more than `MOST_STAGES`.
const STAGE: f32 = 8.0;
const MOST_STAGES: f32 = 64.0;

/// Where a [`Steering::cast_bodies`] meets a body.
///
/// See [`Steering::cast_bodies`] for an example.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit<V> {
    /// The agent's id.
    pub id: u64,
    /// How far the cast's centre has travelled.
    pub distance: f32,
    /// Where its centre is then.
    pub position: V,
    /// A unit vector from the body's centre to there; zero if the two are the same.
    pub normal: V,
}

impl<V> Steering<V> {
    /// The first body on any of `layers` that a ball of `radius` meets on its way from `from` to `to`.
    ///
    /// Bodies are balls round the positions given to the last step. One that the cast starts in is
    /// hit at distance 0, so leave the shooter's layer out. Walls stop nothing here: shorten the
    /// cast by [`Level::cast`](crate::Level::cast) first. A NaN or a negative radius gives `None`.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// const ENEMIES: u32 = 2;
    /// let mut steering = Steering::new(SteeringParams::new(0.5, 4.0))?;
    /// steering.step([Agent::new(1, [0.0, 0.0]), Agent::new(2, [9.0, 0.0]).with_layers(ENEMIES)], 0.016)?;
    /// let hit = steering.cast_bodies([0.0, 0.0], [20.0, 0.0], 0.25, ENEMIES).unwrap();
    /// assert!(hit.id == 2 && (hit.distance - 8.25).abs() < 1e-3);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "raycast", alias = "sphere_cast", alias = "hitscan")]
    pub fn cast_bodies<const N: usize>(
        &self,
        from: V,
        to: V,
        radius: f32,
        layers: u32,
    ) -> Option<BodyHit<V>>
    where
        V: Vector<N>,
    {
        let up = self.neighbours.up;
        let hit = self.bodies(layers).cast(up.inward(from), up.inward(to), radius)?;
        let BodyHit { id, distance, position, normal } = hit;
        Some(BodyHit { id, distance, position: up.outward(position), normal: up.outward(normal) })
    }

    /// The ids of the bodies on any of `layers` that a ball of `radius` at `centre` touches, the
    /// nearest centre first.
    ///
    /// Bodies are balls round the positions given to the last step. A NaN or a negative radius
    /// gives none.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::new(0.5, 4.0))?;
    /// steering.step([Agent::new(1, [4.0, 0.0]), Agent::new(2, [0.0, 4.0]).with_radius(2.0)], 0.016)?;
    /// assert_eq!(steering.overlapping_bodies([0.0, 0.0], 3.0, u32::MAX)[..], [2]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "overlap_sphere", alias = "intersect_shape")]
    pub fn overlapping_bodies<const N: usize>(
        &self,
        centre: V,
        radius: f32,
        layers: u32,
    ) -> SmallVec<[u64; 16]>
    where
        V: Vector<N>,
    {
        self.bodies(layers).overlapping(self.neighbours.up.inward(centre), radius)
    }

    fn bodies(&self, layers: u32) -> Bodies<'_> {
        Bodies { points: &self.neighbours.points, state: self.core.latest(), layers }
    }
}

/// The bodies on some layers, in ground coordinates.
struct Bodies<'a> {
    points: &'a Points,
    state: &'a State,
    layers: u32,
}

impl Bodies<'_> {
    /// The id, offset from `centre` and radius of each that may come within `reach` of it.
    fn near(&self, centre: Vec3, reach: f32) -> impl Iterator<Item = (u64, Vec3, f32)> {
        let Points { tree, ids, .. } = self.points;
        tree.within(ids, centre, reach + self.state.widest).into_iter().filter_map(
            move |(id, _)| {
                let agent = self.state.roster.index_of(id)?;
                let memory = &self.state.memories[agent];
                let offset = tree.space.offset(centre, self.state.poses[agent].position);
                (memory.layers & self.layers != 0).then_some((id, offset, memory.radius))
            },
        )
    }

    fn overlapping(&self, centre: Vec3, radius: f32) -> SmallVec<[u64; 16]> {
        let near =
            Rule::Amount.allows(radius).then(|| self.near(centre, radius)).into_iter().flatten();
        near.filter(|(_, offset, size)| offset.length() <= radius + size)
            .map(|(id, ..)| id)
            .collect()
    }

    fn cast(&self, from: Vec3, to: Vec3, radius: f32) -> Option<BodyHit<Vec3>> {
        (all_in_range(from) && all_in_range(to) && Rule::Amount.allows(radius)).then_some(())?;
        let (along, length) = unit_and_length(to - from);
        let stage = min(max(STAGE * (radius + self.state.widest), length / MOST_STAGES), length);
        let mut first: Option<BodyHit<Vec3>> = None;
        for start in (0..=MOST_STAGES as u8).map(|stages| f32::from(stages) * stage) {
            let middle = start + 0.5 * stage;
            for (id, offset, size) in self.near(from + along * middle, 0.5 * stage + radius) {
                let (ahead, reach) = (offset.dot(along), radius + size);
                let aside = (offset - along * ahead).length();
                let half_chord = sqrt(max((reach - aside) * (reach + aside), 0.0));
                let distance = max(middle + ahead - half_chord, 0.0);
                let meets =
                    aside <= reach && middle + ahead + half_chord >= 0.0 && distance <= length;
                if meets && first.is_none_or(|first| (distance, id) < (first.distance, first.id)) {
                    let normal = unit_or_zero(along * (distance - middle) - offset);
                    first =
                        Some(BodyHit { id, distance, position: from + along * distance, normal });
                }
            }
            if first.map_or(length, |first| first.distance) <= start + stage {
                break;
            }
        }
        first
    }
}
