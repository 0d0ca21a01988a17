//! A step, as a list of phases. Data flows one way through them:
//!
//! admit -> index -> sense -> decide -> route -> steer -> avoid -> contacts -> report

mod admit;
mod advance;
mod arrival;
mod avoid;
mod batch;
mod census;
mod choose;
mod config;
mod contacts;
mod cruise;
mod decide;
mod dormancy;
mod explain;
mod facing;
mod flagging;
mod index;
mod lag;
mod locality;
mod movers;
mod profiles;
mod recall;
mod report;
mod roster;
mod route;
mod sense;
mod state;
mod steer;
mod terrain;
mod time_slicing;
mod travel;
mod walls;

pub(crate) use config::Config;
#[cfg(feature = "serde")]
pub(crate) use roster::Roster;
pub(crate) use state::State;
#[cfg(feature = "serde")]
pub(crate) use time_slicing::THINK_BUDGET;

use crate::goal::{Memory, Pose, World};
use crate::index::Sorter;
use crate::math::threads::BATCH;
use crate::math::{hand_on, max};
use crate::neighbours::Points;
use crate::route::Navigator;
use crate::types::{Body, Counters, Error, Explanation, Location, Phase};
use alloc::vec::Vec;
use batch::Batch;
use choose::Choosing;
use glam::Vec3;
use time_slicing::Sweep;

/// All of a `Steering` that does not depend on the game's vector type.
pub(crate) struct Core {
    pub config: Config,
    pub state: State,
    /// The state as a paused step left it. It serves that step's results and is then dropped.
    pub paused: Option<State>,
    pub counters: Counters,
    pub watched: Option<u64>,
    pub profiler: Option<fn(Phase)>,
    /// Whether the game's side holds the moves that the state gave last, so that one which has not
    /// changed need not be delivered again.
    pub moves_stand: bool,
    pub scratch: Scratch,
}

/// The working memory and the output of each phase. No result depends on what the last step left here.
#[derive(Default)]
pub(crate) struct Scratch {
    pub input: admit::Input,
    indexing: index::Indexing,
    senses: sense::Senses,
    decisions: decide::Decisions,
    router: route::Router,
    steerer: steer::Steerer,
    avoidance: avoid::Avoidance,
    collisions: contacts::Collisions,
    reporter: report::Reporter,
}

impl Core {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            state: State::default(),
            paused: None,
            counters: Counters::default(),
            watched: None,
            profiler: None,
            moves_stand: false,
            scratch: Scratch::default(),
        }
    }

    /// Takes in the agents in `scratch.input`, and returns their number. Nothing fails after this.
    pub fn admit(&mut self, dt: f32) -> Result<usize, Error> {
        self.config.check_wrap()?;
        // A paused step works on a copy, and so leaves no trace.
        let mut paused = (dt == 0.0).then(|| self.state.clone());
        let state = paused.as_mut().unwrap_or(&mut self.state);
        self.scratch.input.admit(state)?;
        self.paused = paused;
        Ok(self.latest().memories.len())
    }

    /// Steps the agents just admitted. Returns the explanation of the one that is watched.
    pub fn step(
        &mut self,
        points: &mut Points,
        dt: f32,
        navigator: Option<&(dyn Navigator<Vec3> + Sync)>,
        deliver: report::Deliver<'_>,
    ) -> Option<Explanation<Vec3>> {
        let Scratch {
            input,
            indexing,
            senses,
            decisions,
            router,
            steerer,
            avoidance,
            collisions,
            reporter,
        } = &mut self.scratch;
        let state = self.paused.as_mut().unwrap_or(&mut self.state);
        let world = self.config.world(state, dt, navigator);
        let State {
            roster,
            poses,
            velocities,
            carried,
            memories,
            intents,
            assignments,
            corridors,
            routes,
            breaches,
            leaders,
            hand,
            ..
        } = state;
        let watched = self.watched.and_then(|id| roster.index_of(id));
        let (census, counters) = (&input.census(), &mut Counters::default());
        let done = |phase| self.profiler.into_iter().for_each(|profiler| profiler(phase));

        let world = World {
            ids: &roster.ids,
            inputs: &roster.inputs,
            agents: &roster.agents,
            carried,
            simd: points.tree.simd,
            watched,
            ..world
        };
        input.recall(&world, poses, velocities, memories);
        let lost = input.hold_back(&world, self.config.think_budget);
        done(Phase::Admit);
        let sorter = &mut core::mem::take(&mut input.sorter);
        points.ids.clone_from(&roster.ids);
        // Phases that change poses, and then velocities, get a world without them.
        let unmoved = World { bodies: input.bodies(&[]), ..world };
        let unposed = World { bodies: input.bodies(velocities), ..world };
        let world = &World { poses, ..unposed };
        let index = indexing.run(world, census, &input.invalid, sorter, points);
        done(Phase::Index);
        senses.borrow_room(census, &mut avoidance.outcomes);
        senses.run(world, census, index.tree, memories, sorter, counters);
        done(Phase::Sense);
        let choosing = Choosing { roster, memories, corridors, routes, breaches };
        choosing.run(world, census, index, sorter, router, decisions);
        decisions.assign(
            world,
            census,
            index,
            self.config.think_budget,
            sorter,
            memories,
            assignments,
        );
        decisions.gather_herds(world, census, &senses.alarms, memories, leaders);
        decisions.run(world, census, senses, assignments, memories, intents);
        done(Phase::Decide);
        router.run(world, routes, breaches, corridors, memories, intents);
        let world = &World { exits: &routes.exits, ..*world };
        done(Phase::Route);
        steerer.run(world, census, &senses.alarms, memories, intents, &mut decisions.travellers);
        done(Phase::Steer);
        senses.return_room(&mut avoidance.outcomes);
        if census.can_hinder(world) {
            hand_on(&mut sorter.0, &mut avoidance.headways);
        }
        let sweep = Sweep::new(*hand, index.agents.len(), self.config.think_budget, world.dt);
        *hand = sweep.hand;
        avoidance.set_roles(world, sweep);
        avoidance.run(world, census, index, memories, intents, counters);
        let unposed = &World { exits: &routes.exits, ..unposed };
        avoidance.rouse(unposed, index, sweep, routes.has_changes(), poses);
        sweep.hold_courses(unposed, index, avoidance, poses, memories, intents);
        let world = &World { poses, ..*unposed };
        avoidance.apply_limits(world, index);
        done(Phase::Avoid);

        collisions.run(world, census, index, avoidance, counters);
        done(Phase::Contacts);
        hand_on(&mut avoidance.headways, &mut sorter.0);
        let watched = watched.map(|agent| unmoved.body(agent).moving_at(velocities[agent]));
        let moves_stand = core::mem::replace(&mut self.moves_stand, dt > 0.0) && !input.has_changed;
        let motions = poses.chunks_mut(BATCH).zip(velocities.chunks_mut(BATCH));
        let world = &World { exits: &routes.exits, ..unmoved };
        reporter.run(
            world,
            index,
            avoidance,
            Batch::all(memories, intents).zip(motions),
            moves_stand,
            deliver,
        );
        done(Phase::Report);

        let explanation = watched.map(|body @ Body { agent, .. }| {
            let (stages, intent) = (avoidance.watched.zip(collisions.confined), &intents[agent]);
            let explanation = explain::explain(
                world,
                index.tree,
                &body,
                velocities[agent],
                &poses[agent],
                intent,
                stages,
            );
            let route = explain::route(world, &body, intent, &router.watched);
            Explanation { route, ..explanation }
        });
        (state.tick, state.clock, state.last_dt) =
            (state.tick.wrapping_add(1), state.clock + f64::from(dt), world.dt);
        state.lost = lost;
        state.widest = world.bodies.profiles.iter().map(|profile| profile.radius).fold(0.0, max);
        counters.capped = counters.capped_scans
            + counters.capped_avoidance
            + counters.capped_contacts
            + counters.piled;
        self.counters =
            Counters { agents: world.bodies.len(), invalid: points.skipped.len(), ..*counters };
        reporter.note_pushes(&mut state.carried, state.poses.len());
        points.skipped.sort_by_key(|&id| state.roster.input_of(id));
        locality::tidy(state, points, &mut indexing.ordinals, dt);
        input.sorter = core::mem::take(sorter);
        explanation
    }

    /// Indexes the agents where they were last seen.
    pub fn index_remembered(&mut self, points: &mut Points) {
        let location = |(pose, memory): (&Pose, &Memory)| {
            Location::new(if memory.seen { pose.position } else { Vec3::NAN }, 0)
        };
        let locations: Vec<_> =
            self.state.poses.iter().zip(&self.state.memories).map(location).collect();
        points.ids.clone_from(&self.state.roster.ids);
        points.tree.space = self.config.world(&self.state, 0.0, None).space;
        points.rebuild_bare(&locations, &mut Sorter::default());
    }

    /// The state that the last step's results belong to.
    #[inline]
    pub fn latest(&self) -> &State {
        self.paused.as_ref().unwrap_or(&self.state)
    }
}

impl Clone for Core {
    fn clone(&self) -> Self {
        let (state, paused) = (self.state.clone(), self.paused.clone());
        Self {
            state,
            paused,
            counters: self.counters,
            watched: self.watched,
            profiler: self.profiler,
            ..Self::new(self.config.clone())
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.config.clone_from(&source.config);
        self.state.clone_from(&source.state);
        self.paused.clone_from(&source.paused);
        (self.counters, self.watched, self.profiler) =
            (source.counters, source.watched, source.profiler);
        self.moves_stand = false;
    }
}
