//! A step, as a list of phases. Data flows one way through them:
//!
//! admit -> index -> sense -> intend -> avoid -> settle contacts -> report

mod admit;
mod batch;
mod census;
mod config;
mod crowd;
mod desk;
mod explain;
mod facing;
mod intend;
mod movers;
mod profiles;
mod report;
mod route;
mod sense;
mod state;

pub(crate) use admit::Arrivals;
pub(crate) use config::Config;
pub(crate) use route::Guide;
pub(crate) use state::State;

use crate::goal::{Memory, Slate, World};
use crate::level::Navigator;
use crate::math::{set_len, threads};
use crate::neighbours::Points;
use crate::types::{Counters, Error, Explanation, Move, Site};
use alloc::vec::Vec;
use batch::Batch;
use desk::Desk;
use glam::Vec3;
use intend::Order;
use sense::Survey;

/// All of a `Steering` that does not depend on the game's vector type.
pub(crate) struct Core {
    pub config: Config,
    pub state: State,
    /// The state as a paused step left it. It serves that step's results and is then dropped.
    pub paused: Option<State>,
    pub counters: Counters,
    pub watched: Option<u64>,
    pub scratch: Scratch,
}

/// Working memory. Nothing in it lasts from one step to the next but its allocations.
#[derive(Default)]
pub(crate) struct Scratch {
    pub arrivals: Arrivals,

    /// The slot of each valid agent.
    slots: Vec<u32>,
    slates: Vec<Slate>,
    senses: sense::Senses,
    tables: intend::Tables,
    desks: Vec<Desk>,
    crowd: crowd::Crowd,
}

impl Core {
    pub fn new(config: Config) -> Self {
        Self {
            config,
            state: State::default(),
            paused: None,
            counters: Counters::default(),
            watched: None,
            scratch: Scratch::default(),
        }
    }

    /// Takes in the agents in `scratch.arrivals`, and returns their number. Nothing fails after this.
    pub fn admit(&mut self, dt: f32) -> Result<usize, Error> {
        self.config.check_wrap()?;
        // A paused step works on a copy, and so leaves no trace.
        let mut paused = (dt == 0.0).then(|| self.state.clone());
        let state = paused.as_mut().unwrap_or(&mut self.state);
        self.scratch.arrivals.admit(state, &mut self.scratch.slots)?;
        self.paused = paused;
        Ok(self.latest().memories.len())
    }

    /// Steps the agents just admitted. `deliver` gets their moves in order, a few at a time. Returns
    /// the explanation of the one that is watched.
    pub fn step(
        &mut self,
        points: &mut Points,
        dt: f32,
        navigator: Option<&(dyn Navigator<Vec3> + Sync)>,
        deliver: &mut dyn FnMut(&[Move<Vec3>]),
    ) -> Option<Explanation<Vec3>> {
        let Scratch { arrivals, slots, slates, senses, tables, desks, crowd } = &mut self.scratch;
        let state = self.paused.as_mut().unwrap_or(&mut self.state);
        let (census, counters) = (arrivals.census(), &mut Counters::default());
        let watched = self.watched.and_then(|id| state.roster.index_of(id));
        let setting = self.config.world(state, dt, navigator);

        let world = World { ids: &state.roster.ids, ..setting };
        arrivals.recall(&world, &mut state.memories);
        arrivals.index(&world, points);
        let (bodies, sorter) = arrivals.bodies_and_sorter();
        let (tree, world) = (&points.tree, &World { bodies, ids: &points.ids, ..setting });
        let hindered = dt > 0.0
            && (census.minds_others() || !world.ground.is_open() || !world.airspace.is_empty());
        let order = Order::new(tree, slots, world.bodies.len(), hindered || census.surrounders);

        set_len(slates, world.bodies.len(), Slate::default());
        let memories = &mut state.memories;
        senses.scan(
            &census,
            &mut Survey { world, everyone: tree, memories, slates, sorter, counters },
        );
        let asker = tables.draw_up((world, &census, &senses.alarms), order, state, slates, sorter);

        let (memories, mut intent) = (&mut state.memories, None);
        let intend = |batch: Batch<'_>, desk: &mut Desk| {
            let first = batch.first;
            desk.intend(world, &asker, batch, hindered, watched);
            first
        };
        if hindered {
            crowd.begin(order, watched);
        }
        threads::relay(Batch::all(memories, slates), desks, intend, |first, desk| {
            intent = intent.or(desk.watched);
            if hindered {
                crowd.take_in(&order.slots[first..], &desk.movers)
            } else {
                deliver(&desk.moves)
            }
        });
        if hindered {
            crowd.avoid(world, &census, tree, memories, counters);
            crowd.settle_contacts(world, &census, tree, counters);
            let outcomes = crowd.outcomes(order);
            let conclude =
                |batch: Batch<'_>, desk: &mut Desk| desk.conclude(world, batch, outcomes);
            threads::relay(Batch::all(memories, slates), desks, conclude, |(), desk| {
                deliver(&desk.moves)
            });
        }

        (state.tick, state.clock, state.last_dt) =
            (state.tick.wrapping_add(1), state.clock + f64::from(dt), world.dt);
        self.counters =
            Counters { agents: world.bodies.len(), invalid: points.skipped.len(), ..*counters };
        let stages = crowd.take_stages();
        Some(explain::explain(world, tree, state, watched?, &intent?, stages))
    }

    /// Indexes the agents where they were last seen.
    pub fn index_remembered(&mut self, points: &mut Points) {
        let site =
            |memory: &Memory| Site::new(if memory.seen { memory.position } else { Vec3::NAN }, 0);
        let sites: Vec<_> = self.state.memories.iter().map(site).collect();
        points.ids.clone_from(&self.state.roster.ids);
        points.tree.space = self.config.world(&self.state, 0.0, None).space;
        points.rebuild_bare(&sites, self.scratch.arrivals.bodies_and_sorter().1);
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
            ..Self::new(self.config.clone())
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.config.clone_from(&source.config);
        self.state.clone_from(&source.state);
        self.paused.clone_from(&source.paused);
        (self.counters, self.watched) = (source.counters, source.watched);
    }
}
