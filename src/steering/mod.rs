//! The public, generic side of a steering. It only converts vectors, because generic code is
//! compiled in the game's crate, perhaps without optimisation.

mod bodies;
mod origin;
mod plans;
mod saving;
mod watch;
mod world;

pub use bodies::BodyHit;

use crate::math::{LEAD, fetch_at, set_len};
use crate::neighbours::NeighbourIndex;
use crate::params::SteeringParams;
use crate::route::{Lent, Navigator};
use crate::step::{Config, Core};
use crate::types::{Agent, Counters, Error, Explanation, Kind, Move, Up, Vector};
use alloc::vec::Vec;
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;
use glam::Vec3;

/// Steers a game's agents: give it each frame's agents, and get back their moves.
///
/// `V` is the game's own [`Vector`] type. The game owns the agents, and may teleport, add, drop and
/// reorder them on any frame; this remembers only timers and the like, by id.
///
/// ```
/// use drove::{Agent, Status, Steering, SteeringParams};
/// use glam::Vec2;
///
/// let mut steering = Steering::new(SteeringParams::new(0.4, 4.0))?;
/// let (mut position, dt) = (Vec2::ZERO, 1.0 / 60.0);
/// for _ in 0..240 {
///     let moves = steering.step([Agent::new(1, position).move_to(Vec2::new(10.0, 0.0))], dt)?;
///     position += moves[0].velocity * dt;
/// }
/// assert_eq!(steering.moves()[0].status, Status::Arrived);
/// # Ok::<(), drove::Error>(())
/// ```
#[doc(alias("dtCrowd", "RVOSimulator", "NavigationServer", "Archipelago"))]
pub struct Steering<V> {
    core: Core,
    neighbours: NeighbourIndex<V>,
    moves: Vec<Move<V>>,
    explanation: Option<Explanation<V>>,
}

impl<V> Steering<V> {
    /// A steering whose [`Kind::DEFAULT`] has this tuning.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// // In pixels: bodies 32 across, which cover up to 200 a second.
    /// let mut steering = Steering::new(SteeringParams::new(16.0, 200.0))?;
    /// let moves = steering.step([Agent::new(1, [0.0, 0.0]).move_to([640.0, 0.0])], 0.016)?;
    /// assert!(moves[0].velocity[0] > 0.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`], naming the first bad setting.
    pub fn new(params: SteeringParams) -> Result<Self, Error> {
        params.validate()?;
        Ok(Self {
            core: Core::new(Config::new(params)),
            neighbours: NeighbourIndex::new(),
            moves: Vec::new(),
            explanation: None,
        })
    }

    /// Sets the axis that points up in 3D; the default is [`Up::Y`]. Call it before the first step.
    ///
    /// ```
    /// # use drove::{Steering, SteeringParams, Up};
    /// let steering = Steering::<[f32; 3]>::new(SteeringParams::default())?.with_up(Up::Z);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn with_up(mut self, up: Up) -> Self {
        (self.core.config.up, self.core.moves_stand) = (up, false);
        self
    }

    /// Sets the seed of all that is random; the default is 0. An agent's random numbers are a hash
    /// of this, its id and the number of steps taken.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let stroll = |seed| {
    ///     let mut steering = Steering::new(SteeringParams::default())?.with_seed(seed);
    ///     steering.step([Agent::new(1, [0.0, 0.0]).wander()], 0.016).map(|moves| moves[0])
    /// };
    /// assert_eq!(stroll(7)?, stroll(7)?); // a replay
    /// assert_ne!(stroll(7)?, stroll(8)?); // a new game
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.core.config.seed = seed;
        self
    }

    /// Adds a kind of agent with its own tuning, for [`Agent::with_kind`].
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// let mut steering = Steering::new(SteeringParams::new(0.4, 4.0))?;
    /// let rat = steering.add_kind(SteeringParams::new(0.1, 6.0))?;
    /// steering.step([Agent::new(1, [0.0, 0.0]).with_kind(rat).herd()], 0.016)?;
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`], or [`Error::TooManyKinds`] past 65,536.
    pub fn add_kind(&mut self, params: SteeringParams) -> Result<Kind, Error> {
        params.validate()?;
        let kinds = &mut self.core.config.kinds;
        let kind =
            u16::try_from(kinds.len()).map_err(|_| Error::TooManyKinds { limit: kinds.len() })?;
        kinds.push(params);
        Ok(Kind(kind))
    }

    /// The tuning of a kind.
    ///
    /// ```
    /// # use drove::{Kind, Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// let mut enraged = *steering.params(Kind::DEFAULT)?;
    /// enraged.chase.attack_cooldown /= 2.0;
    /// steering.set_params(Kind::DEFAULT, enraged)?;
    /// assert_eq!(steering.params(Kind::DEFAULT)?.chase.attack_cooldown, 0.5);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::UnknownKind`].
    pub fn params(&self, kind: Kind) -> Result<&SteeringParams, Error> {
        self.core.config.kinds.get(kind.index()).ok_or(Error::UnknownKind { kind, id: None })
    }

    /// Swaps the tuning of a kind while the game runs. Its agents keep their memory.
    ///
    /// ```
    /// # use drove::{Kind, Steering, SteeringParams};
    /// # let mut steering = Steering::<[f32; 2]>::new(SteeringParams::default())?;
    /// steering.set_params(Kind::DEFAULT, SteeringParams::new(0.4, 7.0))?; // night falls
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidParam`] or [`Error::UnknownKind`].
    pub fn set_params(&mut self, kind: Kind, params: SteeringParams) -> Result<(), Error> {
        params.validate()?;
        *self
            .core
            .config
            .kinds
            .get_mut(kind.index())
            .ok_or(Error::UnknownKind { kind, id: None })? = params;
        self.core.state.poses.iter_mut().for_each(|pose| pose.thought.next_in = 0.0);
        Ok(())
    }

    /// Works out the next `dt` seconds, and returns one move for each agent, in the order given.
    ///
    /// The order changes no bit of any move. An id that is absent is forgotten. An agent with a bad
    /// value is set aside as [`Status::Invalid`](crate::Status::Invalid) while the others carry on.
    /// A `dt` of zero is a paused frame: nothing attacks, and later steps are as if it had not been.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let (mut wolves, dt) = ([[9.0, 0.0], [0.0, 9.0]], 1.0 / 60.0);
    /// let pack = (1..).zip(wolves).map(|(id, at)| Agent::new(id, at).chase(0));
    /// let moves = steering.step(pack.chain([Agent::new(0, [0.0, 0.0]).scripted()]), dt)?;
    /// for ([x, y], step) in wolves.iter_mut().zip(moves) {
    ///     (*x, *y) = (*x + step.velocity[0] * dt, *y + step.velocity[1] * dt);
    /// }
    /// assert!(wolves[0][0] < 9.0 && wolves[1][1] < 9.0);
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidTimeStep`], [`Error::DuplicateId`], [`Error::UnknownKind`],
    /// [`Error::TooManyAgents`] or [`Error::WrapWithLevel`].
    /// The steering is then as it was, last moves included.
    #[doc(alias("update", "doStep", "tick"))]
    pub fn step<const N: usize>(
        &mut self,
        agents: impl IntoIterator<Item = impl Borrow<Agent<V>>>,
        dt: f32,
    ) -> Result<&[Move<V>], Error>
    where
        V: Vector<N>,
    {
        self.step_on(agents, dt, None)
    }

    /// As [`step`](Self::step), with the game's own navmesh or physics answering for routes, lines
    /// of sight and patrol points. See [`Navigator`] for how to write one.
    ///
    /// Agents slide along its edges, but only the walls of a [`Level`](crate::Level) are certain
    /// to hold.
    ///
    /// ```
    /// # use drove::{Agent, Level, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let mut navigator = Level::new();
    /// navigator.add_segment([0.0, -10.0], [0.0, 2.0])?;
    /// let scout = Agent::new(1, [-5.0, 0.0]).move_to([5.0, 0.0]);
    /// let moves = steering.step_with([scout], 0.016, &navigator)?;
    /// assert!(moves[0].velocity[1] > 0.0); // round the near end
    /// # Ok::<(), drove::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `step`.
    pub fn step_with<const N: usize>(
        &mut self,
        agents: impl IntoIterator<Item = impl Borrow<Agent<V>>>,
        dt: f32,
        navigator: &(impl Navigator<V> + Sync + ?Sized),
    ) -> Result<&[Move<V>], Error>
    where
        V: Vector<N>,
    {
        self.step_on(agents, dt, Some(&Lent(navigator, self.core.config.up, PhantomData)))
    }

    fn step_on<const N: usize>(
        &mut self,
        agents: impl IntoIterator<Item = impl Borrow<Agent<V>>>,
        dt: f32,
        navigator: Option<&(dyn Navigator<Vec3> + Sync)>,
    ) -> Result<&[Move<V>], Error>
    where
        V: Vector<N>,
    {
        let (agents, up) = (agents.into_iter(), self.core.config.up);
        self.core.config.is_3d = N == 3;
        let input = &mut self.core.scratch.input;
        let (roster, kinds) = (&self.core.state.roster, &self.core.config.kinds[..]);
        let known = (&roster.agents[..], &roster.ids[..]);
        input.begin(agents.size_hint().0, known.0, dt)?;
        for agent in agents {
            input.add(&agent.borrow().inward(up), known, kinds, N == 3)?;
        }
        let (count, moves) = (self.core.admit(dt)?, &mut self.moves);
        set_len(moves, count, Move::BLANK.outward(up));
        let deliver = &mut |inputs: &[u32], some: &[Move<Vec3>]| {
            let moves = &mut moves[..];
            for (i, (&input, step)) in inputs.iter().zip(some).enumerate() {
                fetch_at(moves, *inputs.get(i + LEAD).unwrap_or(&0) as usize);
                moves[input as usize] = step.outward(up);
            }
        };
        let explanation = self.core.step(&mut self.neighbours.points, dt, navigator, deliver);
        self.explanation = explanation.map(|explanation| explanation.outward(up));
        self.neighbours.up = up;
        Ok(&self.moves)
    }

    /// The moves of the last step.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.step([Agent::new(0, [0.0, 0.0]), Agent::new(1, [2.0, 0.0]).chase(0)], 0.016)?;
    /// // Later in the frame, in a system that only reads:
    /// let blows = steering.moves().iter().filter(|step| step.attack).count();
    /// assert_eq!(blows, 1);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn moves(&self) -> &[Move<V>] {
        &self.moves
    }

    /// The last step's move for this id, in constant time.
    ///
    /// ```
    /// # use drove::{Agent, Status, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.step([Agent::new(42, [0.0, 0.0]).move_to([9.0, 0.0])], 0.016)?;
    /// let play_walk = steering.move_of(42).is_some_and(|step| step.status == Status::Moving);
    /// assert!(play_walk && steering.move_of(43).is_none());
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn move_of(&self, id: u64) -> Option<&Move<V>> {
        self.moves.get(self.core.latest().roster.input_of(id)?)
    }

    /// Where the valid agents of the last step were, for the game's own queries. Distances are to
    /// their centres, so to hit a large body add its radius to the query's.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.step([Agent::new(1, [0.0, 0.0]), Agent::new(2, [9.0, 0.0])], 0.016)?;
    /// let caught_in_blast = steering.neighbours().within([8.0, 0.0], 3.0);
    /// assert_eq!(caught_in_blast[..], [(2, 1.0)]);
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn neighbours(&self) -> &NeighbourIndex<V> {
        &self.neighbours
    }

    /// What the last step did, and whether any agent had too many neighbours to consider them all.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// steering.step([Agent::new(1, [0.0, 0.0]), Agent::new(2, [f32::NAN, 0.0])], 0.016)?;
    /// let counters = steering.counters();
    /// assert_eq!((counters.agents, counters.invalid), (2, 1));
    /// # Ok::<(), drove::Error>(())
    /// ```
    #[must_use]
    pub fn counters(&self) -> Counters {
        self.core.counters
    }

    /// Forgets an id, so that the next step takes it for a new agent. Needed only by a pool that
    /// reuses an id with no step in between: an id that misses a step is forgotten anyway.
    /// Returns whether it was remembered.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let agents = [Agent::new(0, [0.0, 0.0]), Agent::new(1, [2.0, 0.0]).chase(0)];
    /// assert!(steering.step(agents, 0.016)?[1].attack);
    /// assert!(steering.forget(1)); // it died, and the pool gave its id to a new enemy
    /// assert!(steering.step(agents, 0.016)?[1].attack); // which has no cooldown to wait out
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn forget(&mut self, id: u64) -> bool {
        let state = &mut self.core.state;
        state.roster.index_of(id).is_some_and(|agent| {
            let remembered = state.memories[agent].seen;
            state.forget(agent);
            remembered
        })
    }

    /// [Forgets](Self::forget) every id, for a scene that starts again. Kinds, the level and all
    /// else that the game has set stay.
    ///
    /// ```
    /// # use drove::{Agent, Steering, SteeringParams};
    /// # let mut steering = Steering::new(SteeringParams::default())?;
    /// let guards = [Agent::new(1, [0.0, 0.0]).move_to([9.0, 0.0])];
    /// steering.step(guards, 0.016)?;
    /// steering.forget_all(); // the player tries again
    /// assert!(steering.step(guards, 0.016)?[0].destination_changed); // as on first sight
    /// # Ok::<(), drove::Error>(())
    /// ```
    pub fn forget_all(&mut self) {
        (0..self.core.state.memories.len()).for_each(|agent| self.core.state.forget(agent));
    }
}

impl<V: Clone> Clone for Steering<V> {
    fn clone(&self) -> Self {
        Self {
            core: self.core.clone(),
            neighbours: self.neighbours.clone(),
            moves: self.moves.clone(),
            explanation: self.explanation.clone(),
        }
    }

    /// Reuses this steering's memory, which makes it the faster way to roll back.
    fn clone_from(&mut self, source: &Self) {
        self.core.clone_from(&source.core);
        self.neighbours.clone_from(&source.neighbours);
        self.moves.clone_from(&source.moves);
        self.explanation.clone_from(&source.explanation);
    }
}

impl<V> fmt::Debug for Steering<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Steering")
            .field("config", &self.core.config)
            .field("counters", &self.core.counters)
            .finish_non_exhaustive()
    }
}
