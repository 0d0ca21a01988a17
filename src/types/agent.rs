//! One agent, as the game sees it this frame.

use super::settings::{Given, Settings};
use super::{FormationId, Goal, GoalsId, Kind, PathId, PieceId, Up, Vector};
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

    #[inline(always)]
    fn aiming(self, goal: Goal, point: Option<V>) -> Self {
        Self { point, settings: Settings { goal, ..self.settings }, ..self }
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

    /// Goal: close in on the agent with this id, surround it and attack it.
    /// See [`ChaseParams`](crate::ChaseParams).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let player = Agent::new(0, [0.0, 0.0]).scripted();
    /// let [near, far] = [(1, 2.0), (2, 20.0)].map(|(id, x)| Agent::new(id, [x, 0.0]).chase(0));
    /// let moves = steering.step([near, far, player], 0.016)?;
    /// assert!(moves[0].attack && moves[1].velocity[0] < 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("pursue", "attack"))]
    pub fn chase(self, target_id: u64) -> Self {
        self.aiming(Goal::Chase(target_id), None)
    }

    /// Goal: [`chase`](Self::chase) whichever other agent on any of these [layers](Self::with_layers) is
    /// nearest. It keeps that target until another is clearly nearer, and reports it as
    /// [`Move::target`](crate::Move::target). With nobody to chase, its status is `NoTarget`.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::melee(0.4, 4.0))?;
    /// const HEROES: u32 = 1 << 1;
    /// let hero = |id, x| Agent::new(id, [x, 0.0]).with_layers(HEROES).scripted();
    /// let orc = Agent::new(1, [0.0, 0.0]).chase_nearest(HEROES);
    /// assert_eq!(steering.step([orc, hero(7, 20.0), hero(8, -9.0)], 0.016)?[0].target, Some(8));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "attack_move", alias = "acquire_target")]
    pub fn chase_nearest(self, layers: u32) -> Self {
        self.aiming(Goal::ChaseNearest(layers), None)
    }

    /// Goal: attack a piece of the steering's [`Level`](crate::Level) from all round it, with range
    /// measured to its nearest edge. Once the piece is removed, the status is `NoTarget`.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::melee(0.4, 4.0))?;
    /// let tower = steering.level_mut().add_circle([0.0, 0.0], 2.0)?;
    /// let step = steering.step([Agent::new(1, [2.5, 0.0]).chase_piece(tower)], 0.016)?[0];
    /// assert!(step.attack && step.piece == Some(tower));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "attack_building")]
    pub fn chase_piece(self, piece: PieceId) -> Self {
        self.aiming(Goal::ChasePiece(piece.serial(), piece.check as u32), None)
    }

    /// Goal: roam with the others of its kind and group. See [`HerdParams`](crate::HerdParams).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let deer = (0..8).map(|id| Agent::new(id, [2.0 * id as f32, 0.0]).herd());
    /// for step in steering.step(deer, 0.016)? {
    ///     let [x, y]: [f32; 2] = step.destination;
    ///     assert!(f32::hypot(x - 7.0, y) <= 20.0); // each keeps near the middle of the herd
    /// }
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn herd(self) -> Self {
        self.aiming(Goal::Herd, None)
    }

    /// Goal: as [`herd`](Self::herd), but within the kind's home radius of `home`.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let stray = Agent::new(1, [500.0, 0.0]).herd_around([0.0, 0.0]);
    /// for _ in 0..60 {
    ///     steering.step([stray], 0.5)?;
    /// }
    /// assert!(steering.moves()[0].destination[0] < 500.0); // homeward
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn herd_around(self, home: V) -> Self {
        self.aiming(Goal::HerdAround, Some(home))
    }

    /// Goal: fly, swim or swarm with the others of its kind and group.
    /// See [`FlockParams`](crate::FlockParams).
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::flock_school(0.1, 2.0))?;
    /// let fish = (0..20).map(|id| Agent::new(id, [0.3 * id as f32, -5.0, 0.0]).flock());
    /// assert!(steering.step(fish, 0.016)?.iter().all(|step| step.status == Status::Moving));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("boids", "school", "swarm"))]
    pub fn flock(self) -> Self {
        self.aiming(Goal::Flock, None)
    }

    /// Goal: as [`flock`](Self::flock), and also head for `point`. A few that do can lead the rest.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let knows_the_way = Agent::new(1, [0.0, 0.0]).flock_to([80.0, 0.0]);
    /// let moves = steering.step([knows_the_way, Agent::new(2, [0.0, 2.0]).flock()], 0.016)?;
    /// assert!(moves[0].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn flock_to(self, point: V) -> Self {
        self.aiming(Goal::FlockTo, Some(point))
    }

    /// Goal: run from the agent with this id, until at a safe distance. To run from any of several
    /// threats on top of another goal, see [`FearParams`](crate::FearParams).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let (fox, hare) = (Agent::new(1, [0.0, 0.0]), Agent::new(2, [3.0, 0.0]));
    /// let moves = steering.step([fox.chase(2), hare.flee(1)], 0.016)?;
    /// assert!(moves[1].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "evade")]
    pub fn flee(self, threat_id: u64) -> Self {
        self.aiming(Goal::Flee(threat_id), None)
    }

    /// Goal: stroll about on its own. See [`WanderParams`](crate::WanderParams).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let hen = Agent::new(1, [0.0, 0.0]).wander();
    /// assert_ne!(steering.step([hen], 0.016)?[0].velocity, [0.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn wander(self) -> Self {
        self.aiming(Goal::Wander, None)
    }

    /// Goal: keep close behind the agent with this id, and out of its way.
    /// See [`FollowParams`](crate::FollowParams).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let (player, dog) = (Agent::new(0, [9.0, 0.0]).scripted(), Agent::new(1, [0.0, 0.0]));
    /// let moves = steering.step([player, dog.follow(0)], 0.016)?;
    /// assert!(moves[1].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias = "leader_following")]
    pub fn follow(self, leader_id: u64) -> Self {
        self.aiming(Goal::Follow(leader_id), None)
    }

    /// Goal: go from waypoint to waypoint, starting with the first. Its destination is the next one.
    /// See [`Steering::add_path`](crate::Steering::add_path).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let road = steering.add_path([[10.0, 0.0], [10.0, 10.0]])?;
    /// let moves = steering.step([Agent::new(1, [0.0, 0.0]).follow_path(road)], 0.016)?;
    /// assert_eq!(moves[0].destination, [10.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("patrol", "waypoints"))]
    pub fn follow_path(self, path: PathId) -> Self {
        self.follow_path_from(path, 0)
    }

    /// Goal: as [`follow_path`](Self::follow_path), but a fresh start is made at the waypoint with this
    /// index, or at the last if there are fewer. With
    /// [`Steering::waypoint_of`](crate::Steering::waypoint_of), it takes up a patrol after a fight.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let road = steering.add_path([[0.0, 0.0], [10.0, 0.0], [20.0, 0.0]])?;
    /// let moves = steering.step([Agent::new(1, [14.0, 3.0]).follow_path_from(road, 2)], 0.016)?;
    /// assert_eq!(moves[0].destination, [20.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    pub fn follow_path_from(self, path: PathId, waypoint: usize) -> Self {
        self.aiming(Goal::FollowPath(path, u32::try_from(waypoint).unwrap_or(u32::MAX)), None)
    }

    /// Goal: hold a place in a formation on the agent with this id.
    /// See [`Steering::add_formation`](crate::Steering::add_formation).
    ///
    /// ```
    /// # use drove::{Agent, FormationShape, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let file = steering.add_formation(FormationShape::column(2.0))?;
    /// let captain = Agent::new(1, [0.0, 0.0]).with_facing([1.0, 0.0]);
    /// let soldier = Agent::new(2, [-5.0, 3.0]).in_formation(1, file);
    /// assert_eq!(steering.step([captain, soldier], 0.016)?[1].destination, [-2.0, 0.0]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("offset_pursuit", "squad"))]
    pub fn in_formation(self, leader_id: u64, formation: FormationId) -> Self {
        self.aiming(Goal::InFormation(leader_id, formation), None)
    }

    /// Goal: go to `point` and stop. Agents sent to the same point pack round it.
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let unit = |at| [Agent::new(1, at).move_to([9.0, 0.0])];
    /// assert_eq!(steering.step(unit([9.0, 0.0]), 0.016)?[0].status, Status::Arrived);
    /// assert_eq!(steering.step(unit([0.0, 0.0]), 0.016)?[0].status, Status::Moving);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("arrive", "requestMoveTarget", "SetDestination", "target_position"))]
    pub fn move_to(self, point: V) -> Self {
        self.aiming(Goal::MoveTo, Some(point))
    }

    /// Goal: go to whichever point of a set is nearest by route, and stop. It chooses again as the
    /// level changes, and [`Move::destination`](crate::Move::destination) says which it chose.
    ///
    /// See [`Steering::add_goals`](crate::Steering::add_goals) for an example.
    #[inline]
    #[doc(alias = "nearest exit", alias = "multi-goal")]
    pub fn move_to_any(self, goals: GoalsId) -> Self {
        self.aiming(Goal::MoveToAny(goals), None)
    }

    /// Goal: move at this velocity, as far as top speed and other bodies allow. This is the way in
    /// for a game's own AI or pathfinder, and for the functions of [`behaviour`](crate::behaviour).
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let wanted = drove::behaviour::seek([0.0, 0.0], [9.0, 0.0], 2.0); // or your own AI
    /// let moves = steering.step([Agent::new(1, [0.0, 0.0]).move_at(wanted)], 0.016)?;
    /// assert!(moves[0].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("requestMoveVelocity", "setAgentPrefVelocity", "preferred_velocity"))]
    pub fn move_at(self, velocity: V) -> Self {
        self.aiming(Goal::MoveAt, Some(velocity))
    }

    /// Goal: none, because the game moves it, as it does the player. Others can chase it and must
    /// avoid it; it never gives way.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let player = Agent::new(0, [0.0, 0.0]).scripted();
    /// let moves = steering.step([player, Agent::new(1, [0.5, 0.0])], 0.016)?;
    /// assert_eq!(moves[0].velocity, [0.0, 0.0]);
    /// assert!(moves[1].velocity[0] > 0.0); // the other makes all the room
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[inline]
    #[doc(alias("kinematic", "NavMeshObstacle", "Character"))]
    pub fn scripted(self) -> Self {
        self.aiming(Goal::Scripted, None)
    }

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
    /// attacks, as a turret does.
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
