//! The goals that an agent can be given. Each replaces the one before.

use super::Agent;
use crate::types::{FormationId, Goal, GoalsId, PathId, PieceId, Settings};

impl<V> Agent<V> {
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
    /// Nearest means by route. A turret, which has no top speed, takes the nearest that it can see.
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
    /// level changes, and [`Steering::goal_of`](crate::Steering::goal_of) says which it chose.
    /// When an edit cuts that point off, it may be `Unreachable` for a moment before it finds another.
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

    #[inline(always)]
    fn aiming(self, goal: Goal, point: Option<V>) -> Self {
        Self { point, settings: Settings { goal, ..self.settings }, ..self }
    }
}
