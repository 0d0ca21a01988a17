//! A game's own navmesh, as steering asks it about the ground.

use crate::level::Level;
use crate::level::plane::usable_length;
use crate::math::all_in_range;
use crate::types::{PieceId, TERRAINS, Up, Vector};
use core::marker::PhantomData;
use glam::Vec3;

/// A game's own navmesh or physics, lent to [`Steering::step_with`](crate::Steering::step_with) to
/// answer in place of a [`Level`]. Points are in the game's own coordinates, and `radius` is the
/// radius of the body that asks. An answer that is not finite counts as `None`.
///
/// ```
/// use drove::{Agent, Navigator, Steering, SteeringParams};
/// use glam::Vec2;
///
/// /// A round island.
/// struct Island(f32);
///
/// impl Navigator<Vec2> for Island {
///     fn line_of_sight(&self, _from: Vec2, to: Vec2, radius: f32) -> bool {
///         to.length() <= self.0 - radius
///     }
///     fn nearest_walkable(&self, point: Vec2, radius: f32) -> Option<Vec2> {
///         Some(point.clamp_length_max(self.0 - radius))
///     }
///     fn next_waypoint(&self, _from: Vec2, to: Vec2, _radius: f32) -> Option<Vec2> {
///         Some(to)
///     }
/// }
///
/// let mut steering = Steering::new(SteeringParams::default())?;
/// let swimmer = Agent::new(1, Vec2::ZERO).move_to(Vec2::new(50.0, 0.0));
/// let moves = steering.step_with([swimmer], 0.016, &Island(10.4))?;
/// assert!(moves[0].destination.distance(Vec2::new(10.0, 0.0)) < 1e-3);
/// # Ok::<(), drove::Error>(())
/// ```
pub trait Navigator<V> {
    /// Whether a body can go straight from `from` to `to`. A `radius` of 0 asks for a sight line.
    ///
    /// Answer sight lines from your walls, not from the navmesh. A mesh stops a body's radius short of
    /// each wall, so a player who stands against one is off it, and would never be seen or attacked.
    /// For the same reason, move a `from` that is off the mesh on to it before you search.
    fn line_of_sight(&self, from: V, to: V, radius: f32) -> bool;

    /// The nearest point to `point` at which a body can stand: `point` itself if it can stand there.
    fn nearest_walkable(&self, point: V, radius: f32) -> Option<V>;

    /// The next corner of a route from `from` to `to`, which is `to` itself on the last stretch.
    /// `None` if there is no route.
    fn next_waypoint(&self, from: V, to: V, radius: f32) -> Option<V>;

    /// A point within `within` of `centre` that a body at `from` can reach, chosen by the random
    /// number `random`. Unless this gives one, steering draws points itself and tries them with
    /// the other three methods.
    fn random_reachable(
        &self,
        from: V,
        centre: V,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<V> {
        let _ = (from, centre, within, radius, random);
        None
    }

    /// Whether a body that can go straight from `from` to `to` should. Unless this says `false`, it
    /// does, and [`next_waypoint`](Self::next_waypoint) is not asked. Refuse where the line crosses
    /// costly ground, or where a link may be quicker.
    ///
    /// ```
    /// # use drove::{Agent, Navigator, Steering, SteeringParams};
    /// /// A lawn at x = 0, which is to be crossed only by the path at y = 5.
    /// struct Park;
    ///
    /// impl Navigator<[f32; 2]> for Park {
    /// #   fn line_of_sight(&self, _: [f32; 2], _: [f32; 2], _: f32) -> bool { true }
    /// #   fn nearest_walkable(&self, point: [f32; 2], _: f32) -> Option<[f32; 2]> { Some(point) }
    ///     fn allows_shortcut(&self, from: [f32; 2], to: [f32; 2], _radius: f32) -> bool {
    ///         from[0] * to[0] > 0.0
    ///     }
    ///     fn next_waypoint(&self, _: [f32; 2], to: [f32; 2], _: f32) -> Option<[f32; 2]> {
    ///         Some([to[0].signum(), 5.0])
    ///     }
    /// }
    ///
    /// let mut steering = Steering::new(SteeringParams::default())?;
    /// let visitor = Agent::new(1, [-5.0, 0.0]).move_to([5.0, 0.0]);
    /// assert!(steering.step_with([visitor], 0.016, &Park)?[0].velocity[1] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    fn allows_shortcut(&self, from: V, to: V, radius: f32) -> bool {
        let _ = (from, to, radius);
        true
    }

    /// The link that the route to `to` takes from `waypoint`, which is a corner that
    /// [`next_waypoint`](Self::next_waypoint) gave. The agent stops there, and reports
    /// [`Status::AtLink`](crate::Status::AtLink) with this [`Move::piece`](crate::Move::piece).
    /// Name your own links with [`PieceId::from_number`].
    #[doc(alias = "off-mesh connection")]
    fn link_at(&self, waypoint: V, to: V, radius: f32) -> Option<PieceId> {
        let _ = (waypoint, to, radius);
        None
    }

    /// The length of the route from `from` to `to`, for [`Move::distance_left`](crate::Move::distance_left)
    /// and for choosing the nearest of several goals. Unless this gives one, steering estimates it.
    fn route_length(&self, from: V, to: V, radius: f32) -> Option<f32> {
        let _ = (from, to, radius);
        None
    }

    /// The terrain under `point`, which sets the [speed](crate::RouteParams::terrain_speed) of a body
    /// there. Unless this gives one from 0 to 15, the steering's own level is asked.
    fn terrain_at(&self, point: V) -> Option<u8> {
        let _ = point;
        None
    }
}

impl<V: Vector<2>> Navigator<V> for Level {
    fn line_of_sight(&self, from: V, to: V, radius: f32) -> bool {
        Self::line_of_sight(self, from, to, radius)
    }

    fn nearest_walkable(&self, point: V, radius: f32) -> Option<V> {
        Self::nearest_walkable(self, point, radius)
    }

    fn next_waypoint(&self, from: V, to: V, radius: f32) -> Option<V> {
        Self::next_waypoint(self, from, to, radius)
    }

    fn random_reachable(
        &self,
        from: V,
        centre: V,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<V> {
        Self::random_reachable(self, from, centre, within, radius, random)
    }

    fn allows_shortcut(&self, _: V, _: V, _: f32) -> bool {
        self.view().store.links.is_empty()
    }

    fn link_at(&self, waypoint: V, to: V, radius: f32) -> Option<PieceId> {
        let route =
            (!self.view().store.links.is_empty()).then(|| self.route(waypoint, to, radius))??;
        route.links.first().filter(|(index, _)| *index == 0).map(|&(_, link)| link)
    }

    fn route_length(&self, from: V, to: V, radius: f32) -> Option<f32> {
        Self::route_length(self, from, to, radius)
    }

    fn terrain_at(&self, point: V) -> Option<u8> {
        Some(Self::terrain_at(self, point)).filter(|_| self.view().store.terrain.in_use() != 1)
    }
}

/// A game's navigator, in ground coordinates and with its answers checked.
pub(crate) struct Lent<'a, T: ?Sized, V, const N: usize>(pub &'a T, pub Up, pub PhantomData<fn(V)>);

impl<T: ?Sized, V: Vector<N>, const N: usize> Lent<'_, T, V, N> {
    fn checked(&self, answer: Option<V>) -> Option<Vec3> {
        answer.map(|point| self.1.inward(point)).filter(|&point| all_in_range(point))
    }
}

impl<T: Navigator<V> + ?Sized, V: Vector<N>, const N: usize> Navigator<Vec3> for Lent<'_, T, V, N> {
    fn line_of_sight(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.0.line_of_sight(self.1.outward(from), self.1.outward(to), radius)
    }

    fn nearest_walkable(&self, point: Vec3, radius: f32) -> Option<Vec3> {
        self.checked(self.0.nearest_walkable(self.1.outward(point), radius))
    }

    fn next_waypoint(&self, from: Vec3, to: Vec3, radius: f32) -> Option<Vec3> {
        self.checked(self.0.next_waypoint(self.1.outward(from), self.1.outward(to), radius))
    }

    fn random_reachable(
        &self,
        from: Vec3,
        centre: Vec3,
        within: f32,
        radius: f32,
        random: u64,
    ) -> Option<Vec3> {
        self.checked(self.0.random_reachable(
            self.1.outward(from),
            self.1.outward(centre),
            within,
            radius,
            random,
        ))
    }

    fn allows_shortcut(&self, from: Vec3, to: Vec3, radius: f32) -> bool {
        self.0.allows_shortcut(self.1.outward(from), self.1.outward(to), radius)
    }

    fn link_at(&self, waypoint: Vec3, to: Vec3, radius: f32) -> Option<PieceId> {
        self.0.link_at(self.1.outward(waypoint), self.1.outward(to), radius)
    }

    fn route_length(&self, from: Vec3, to: Vec3, radius: f32) -> Option<f32> {
        let length = self.0.route_length(self.1.outward(from), self.1.outward(to), radius);
        length.filter(|&length| usable_length(length))
    }

    fn terrain_at(&self, point: Vec3) -> Option<u8> {
        self.0.terrain_at(self.1.outward(point)).filter(|&terrain| usize::from(terrain) < TERRAINS)
    }
}
