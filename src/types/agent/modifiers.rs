//! What a game can say of an agent on top of any goal.

use super::Agent;
use crate::types::Kind;
use crate::types::settings::Given;

impl<V> Agent<V> {
    /// Sets its actual velocity, for when physics may have changed it. The default is the velocity
    /// last returned, or for a scripted agent the one estimated from its positions.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let skidding = Agent::new(1, [0.0, 0.0]).with_velocity([0.0, 3.0]).move_to([9.0, 0.0]);
    /// let [x, y] = steering.step([skidding], 0.016)?[0].velocity;
    /// assert!(y > x); // it takes time to recover
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "set_velocity_forced")]
    pub fn with_velocity(self, velocity: V) -> Self {
        Self { velocity: Some(velocity), ..self }
    }

    /// Sets the direction in which it actually faces, as a vector of any length. Without this, or
    /// if it is zero, the facing last returned is used.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let sentry = Agent::new(1, [0.0, 0.0]).with_facing([0.0, -2.0]);
    /// assert_eq!(steering.step([sentry], 0.016)?[0].facing, [0.0, -1.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn with_facing(self, facing: V) -> Self {
        Self { facing: Some(facing), ..self }
    }

    /// A velocity added on top of any goal for this step, such as knockback or wind. It may exceed
    /// top speed, but takes the agent through no other body.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let knocked_back = Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0]).with_push([-20.0, 0.0]);
    /// assert!(steering.step([knocked_back], 0.016)?[0].velocity[0] < -15.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("knockback", "impulse"))]
    pub fn with_push(self, velocity: V) -> Self {
        Self { push: Some(velocity), ..self }
    }

    /// The radius of this body, in place of its kind's. The rest of the tuning stays the kind's.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let giant = Agent::new(1, [4.0, 0.0]).with_radius(2.0).chase(0);
    /// let moves = steering.step([giant, Agent::new(0, [0.0, 0.0]).scripted()], 0.016)?;
    /// assert!(moves[0].attack); // from beyond the kind's 2.5 m
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.settings.radius = Given::new(radius);
        self
    }

    /// Its top speed, in place of its kind's. At zero it stands and stays solid, but still turns and
    /// attacks, as a turret does. A turret that stands on a wall sees nothing, unless its kind
    /// [ignores walls](crate::RouteParams::ignores_walls).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let rooted = Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0]).with_max_speed(0.0);
    /// assert_eq!(steering.step([rooted], 0.016)?[0].velocity, [0.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn with_max_speed(mut self, max_speed: f32) -> Self {
        self.settings.max_speed = Given::new(max_speed);
        self
    }

    /// How near to its destination counts as there, in place of its goal's usual distance.
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let miner = Agent::new(1, [7.0, 0.0]).move_to([9.0, 0.0]).with_acceptance_radius(3.0);
    /// assert_eq!(steering.step([miner], 0.016)?[0].status, Status::Arrived);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("stoppingDistance", "target_desired_distance"))]
    pub fn with_acceptance_radius(mut self, acceptance_radius: f32) -> Self {
        self.settings.acceptance_radius = Given::new(acceptance_radius);
        self
    }

    /// The height of the ground under a flier, along the up axis. It then keeps its body above that,
    /// clears hills on its way, and lands on a goal that is no higher. A walker ignores it.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut params = SteeringParams::new(0.5, 4.0);
    /// params.flight.enabled = true;
    /// let mut steering = Steering::new(params)?;
    /// let drone = Agent::new(1, [0.0, 9.0, 0.0]).move_to([0.0, 0.0, 0.0]).with_ground_height(3.0);
    /// assert_eq!(steering.step([drone], 0.016)?[0].destination, [0.0, 3.5, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "terrain height", alias = "altitude", alias = "floor")]
    pub fn with_ground_height(mut self, height: f32) -> Self {
        self.settings.ground_height = Given::new(height);
        self
    }

    /// Its tuning. See [`Steering::add_kind`](crate::Steering::add_kind).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let hare = steering.add_kind(SteeringParams::new(0.2, 12.0))?;
    /// let racer = |id, y| Agent::new(id, [0.0, y]).move_to([90.0, y]);
    /// let moves = steering.step([racer(1, 0.0), racer(2, 9.0).with_kind(hare)], 0.016)?;
    /// assert!(moves[1].velocity[0] > moves[0].velocity[0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn with_kind(mut self, kind: Kind) -> Self {
        self.settings.kind = kind;
        self
    }

    /// Which herd or flock of its kind it belongs to. The default is 0.
    ///
    /// ```
    /// # use drove::{Agent, Kind, Steering, SteeringParams};
    /// let mut deer = SteeringParams::default();
    /// deer.herd.has_leader = true;
    /// let mut steering = Steering::new(deer)?;
    /// let animal = |id, group| Agent::new(id, [id as f32, 0.0]).with_group(group).herd();
    /// steering.step([animal(1, 0), animal(2, 0), animal(3, 7)], 0.016)?;
    /// assert_eq!(steering.herd_leader(Kind::DEFAULT, 7), Some(3)); // a herd of its own
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn with_group(mut self, group: u32) -> Self {
        self.settings.group = group;
        self
    }

    /// Its right of way: of two agents that meet, the one with the lower priority gives way. The
    /// default is 0.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let king = Agent::new(1, [0.0, 0.0]).with_priority(1);
    /// let moves = steering.step([king, Agent::new(2, [0.6, 0.0])], 0.016)?;
    /// assert!(moves[1].velocity[0] > moves[0].velocity[0].abs()); // the other makes room
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("avoidancePriority", "avoidance_priority"))]
    pub fn with_priority(mut self, priority: i16) -> Self {
        self.settings.priority = priority;
        self
    }

    /// Its team. The default is 0. Friends make way for each other. Enemies never do, and cannot
    /// shove each other, though a [push](Self::with_push) still moves them.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let guard = Agent::new(1, [0.0, 0.0]).with_team(1);
    /// let raider = Agent::new(2, [-0.8, 0.0]).with_team(2).move_to([9.0, 0.0]);
    /// assert_eq!(steering.step([guard, raider], 0.016)?[0].velocity, [0.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[doc(alias("faction", "alliance", "side"))]
    #[inline]
    pub fn with_team(mut self, team: u8) -> Self {
        self.settings.team = team;
        self
    }

    /// It does not move, turn or attack in this step. It stays solid and keeps its goal, and a
    /// [push](Self::with_push) still moves it.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let dazed = Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0]).stunned();
    /// assert_eq!(steering.step([dazed], 0.016)?[0].velocity, [0.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[doc(alias("frozen", "paralysed", "disabled"))]
    #[inline]
    pub fn stunned(mut self) -> Self {
        self.settings.stunned = true;
        self
    }

    /// Sets the collision layers as a bit mask. The default is 1. With 0, no other agent avoids it.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let ghost = Agent::new(1, [0.0, 0.0]).with_layers(0).with_mask(0);
    /// let moves = steering.step([ghost, Agent::new(2, [0.1, 0.0])], 0.016)?;
    /// assert!(moves.iter().all(|step| step.velocity == [0.0, 0.0])); // neither minds the overlap
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "avoidance_layers")]
    pub fn with_layers(mut self, layers: u32) -> Self {
        self.settings.layers = layers;
        self
    }

    /// Sets the [layers](Self::with_layers) whose agents it avoids and collides with, as a bit
    /// mask. The default is all of them.
    ///
    /// See [`with_layers`](Self::with_layers) for an example.
    #[inline]
    #[doc(alias = "avoidance_mask")]
    pub fn with_mask(mut self, mask: u32) -> Self {
        self.settings.mask = mask;
        self
    }
}
