//! One agent, as the game sees it this frame.

mod goals;
mod modifiers;

use super::{Settings, Up, Vector};
use glam::Vec3;

/// One agent in one frame: where it is and what it wants. Make it afresh for every step.
///
/// It has one goal, the last one set, and is idle without any.
///
/// ```
/// # use drove::Agent;
/// const PLAYER: u64 = 0;
/// let player = Agent::new(PLAYER, [0.0, 0.0]).scripted();
/// let ogre = Agent::new(7, [12.0, 5.0]).with_radius(1.2).chase(PLAYER);
/// let villager = Agent::new(8, [3.0, 3.0]).move_to([40.0, 2.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "an agent does nothing until it is given to `Steering::step`"]
#[doc(alias(
    "dtCrowdAgent",
    "NavMeshAgent",
    "NavigationAgent2D",
    "NavigationAgent3D",
    "boid",
    "vehicle"
))]
pub struct Agent<V> {
    pub(crate) id: u64,
    pub(crate) position: V,
    pub(crate) velocity: Option<V>,
    pub(crate) facing: Option<V>,
    pub(crate) push: Option<V>,
    /// The point or velocity in its goal.
    pub(crate) point: Option<V>,
    pub(crate) settings: Settings,
}

impl<V> Agent<V> {
    /// An idle agent of the default kind. The `id` is the game's own, and must be the same in every
    /// frame: timers and the like are remembered by it.
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let villager = Agent::new(7, [3.0, 4.0]);
    /// assert_eq!((villager.id(), villager.position()), (7, [3.0, 4.0]));
    /// assert_eq!(steering.step([villager], 0.016)?[0].status, Status::Idle);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub const fn new(id: u64, position: V) -> Self {
        let settings = Settings::DEFAULT;
        Self { id, position, velocity: None, facing: None, push: None, point: None, settings }
    }

    /// Its id.
    ///
    /// See [`new`](Self::new) for an example.
    #[inline]
    #[must_use]
    pub const fn id(&self) -> u64 {
        self.id
    }

    /// Its position.
    ///
    /// See [`new`](Self::new) for an example.
    #[inline]
    #[must_use]
    pub const fn position(&self) -> V
    where
        V: Copy,
    {
        self.position
    }

    /// The same agent in ground coordinates.
    #[inline(always)]
    pub(crate) fn inward<const N: usize>(&self, up: Up) -> Agent<Vec3>
    where
        V: Vector<N>,
    {
        // `Option::map` would be a call for each field in a game's debug build.
        macro_rules! optional {
            ($vector:expr) => {
                match $vector {
                    Some(vector) => Some(up.inward(vector)),
                    None => None,
                }
            };
        }
        Agent {
            id: self.id,
            position: up.inward(self.position),
            velocity: optional!(self.velocity),
            facing: optional!(self.facing),
            push: optional!(self.push),
            point: optional!(self.point),
            settings: self.settings,
        }
    }
}
