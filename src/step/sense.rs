//! The sense phase: the scans of neighbours that goals need. Each brings its own R*-tree, queries
//! and reach, so a wide one slows no other.

use super::census::Census;
use crate::behaviour::{FlockKernel, FlockSteer, Sums, SumsKernel, Totals};
use crate::goal::chase::Separation;
use crate::goal::escape::{Alarm, Escape, Threats};
use crate::goal::herd::Centroid;
use crate::goal::{Memory, World, flock};
use crate::index::{Columns, Filter, Reach, Scanner, Search, Sorter, Subset, Tree};
use crate::math::{fetch_at, hand_on, is_same_ground, set_len, threads, unit_and_length};
use crate::types::{Bodies, Body, Counters, Tag};
use alloc::vec::Vec;

/// The cap on the candidates of one chaser's separation query, for kinds that surround. A packed
/// siege with default tuning needs about a third of this.
const SEPARATION_CAP: usize = 1024;

#[derive(Default)]
pub(super) struct Senses {
    subset: Subset,
    sums: Scanner<Sums>,
    steers: Scanner<FlockSteer>,
    totals: Totals,
    headings: Columns,
    /// These three are by agent, and current only for those whose scan was due.
    pub separations: Vec<Separation>,
    pub centroids: Vec<Centroid>,
    pub flock_steers: Vec<FlockSteer>,
    /// By agent. Empty if nobody fears anything.
    pub alarms: Vec<Alarm>,
}

/// The arguments that every scan takes.
struct Survey<'a> {
    world: &'a World<'a>,
    everyone: &'a Tree,
    memories: &'a [Memory],
    sorter: &'a mut Sorter,
    counters: &'a mut Counters,
}

impl Senses {
    /// Has a scan keep its results in the room of `spare`, which is not in use until avoidance.
    pub fn borrow_room<T>(&mut self, census: &Census, spare: &mut Vec<T>) {
        if census.chasers.any {
            hand_on(spare, &mut self.separations);
        } else if census.flockers {
            hand_on(spare, &mut self.flock_steers);
        } else if census.herds {
            hand_on(spare, &mut self.centroids);
        }
    }

    pub fn return_room<T>(&mut self, spare: &mut Vec<T>) {
        hand_on(&mut self.separations, spare);
        hand_on(&mut self.flock_steers, spare);
        hand_on(&mut self.centroids, spare);
    }

    pub fn run(
        &mut self,
        world: &World<'_>,
        census: &Census,
        everyone: &Tree,
        memories: &[Memory],
        sorter: &mut Sorter,
        counters: &mut Counters,
    ) {
        let survey = &mut Survey { world, everyone, memories, sorter, counters };
        if census.chasers.any {
            self.separate_chasers(survey);
        }
        if census.herds {
            self.find_centroids(survey);
        }
        if census.flockers {
            self.weigh_flocks(survey);
        }
        self.alarms.clear();
        if survey.world.bodies.profiles.iter().any(|profile| profile.layers & census.feared != 0) {
            self.find_threats(survey, census.feared);
        }
    }

    fn separate_chasers(&mut self, survey: &mut Survey<'_>) {
        let Survey { world, everyone, sorter, counters, .. } = survey;
        set_len(&mut self.separations, world.bodies.len(), Separation::default());
        // Every chaser counts. Queries are tagged by kind, which settles their reach and cap.
        let Bodies { locations, profiles, .. } = world.bodies;
        let tags = |profile: u32| {
            let profile = &profiles[profile as usize];
            profile.goal.chases().then_some([0, profile.kind.0.into()])
        };
        let chasers = self.subset.among(everyone, locations, sorter, tags, |it| it.tag.separates());
        let search = |tag: u64| {
            let params = &world.kinds[chasers.query_tag.unwrap_or(tag) as usize];
            Search {
                reach: params
                    .reach(params.chase.separation_radius, world.is_3d && params.flight.enabled),
                cap: if params.chase.surround { SEPARATION_CAP } else { usize::MAX },
                filter: Filter::All,
            }
        };
        let kernel = SumsKernel { search: &search, velocities: None, excluded: chasers.excluded };
        counters.scans += chasers.askers;
        counters.capped_scans +=
            self.sums.scan(chasers.tree, chasers.queries, &kernel, |first, sums, ()| {
                for agent in chasers.sources_from(first).take(sums.len()) {
                    fetch_at(&self.separations, agent);
                }
                for (sums, agent) in sums.iter().zip(chasers.sources_from(first)) {
                    self.separations[agent] =
                        Separation { push: sums.separation, count: sums.count };
                }
            });
    }

    fn weigh_flocks(&mut self, survey: &mut Survey<'_>) {
        let Survey { world, everyone, sorter, counters, .. } = survey;
        set_len(&mut self.flock_steers, world.bodies.len(), FlockSteer::default());
        let Bodies { locations, profiles, .. } = world.bodies;
        let tags = |profile: u32| {
            let profile = &profiles[profile as usize];
            profile.goal.flocks().then_some([profile.group_key(); 2])
        };
        let flocks =
            self.subset.among(everyone, locations, sorter, tags, |it| it.tag.has(Tag::SCAN_DUE));
        if flocks.askers == 0 {
            return;
        }
        let agents = &flocks.tree.packets.sources;
        // A loop of nothing but scattered reads lets their cache misses overlap.
        let velocities = world.bodies.velocities;
        self.headings.fill(agents.len(), |ordinal| velocities[agents[ordinal] as usize]);
        let drifting = world.bodies.profiles.iter().any(|profile| profile.pushed);
        self.headings.revise(|ordinal, velocity| match unit_and_length(velocity) {
            (heading, speed) if speed > 0.0 && !drifting => heading,
            _ => flock::heading(world, &world.body(agents[ordinal] as usize)),
        });
        let kernel = FlockKernel {
            kinds: world.kinds,
            headings: &self.headings,
            flocks: &flocks,
            is_3d: world.is_3d,
        };
        counters.scans += flocks.askers;
        counters.capped_scans +=
            self.steers.scan(flocks.tree, flocks.queries, &kernel, |first, steers, ()| {
                for (steer, agent) in steers.iter().zip(flocks.sources_from(first)) {
                    self.flock_steers[agent] = *steer;
                }
            });
    }

    fn find_centroids(&mut self, survey: &mut Survey<'_>) {
        let Survey { world, everyone, sorter, counters, .. } = survey;
        set_len(&mut self.centroids, world.bodies.len(), Centroid::default());
        let count =
            world.bodies.thinkers().filter(|body| body.scan_due() && body.goal.herds()).count();
        if count == 0 {
            return;
        }
        counters.scans += count;
        let herd_of = |agent: usize| {
            let body = world.body(agent);
            body.goal.herds().then(|| body.group_key())
        };
        let one_herd = (1..world.bodies.len()).all(|agent| herd_of(agent) == herd_of(0));
        let herds =
            if one_herd { everyone } else { self.subset.tree_of(everyone, sorter, herd_of) };
        self.totals.measure(herds);
        threads::for_each(&mut self.centroids, |agent, centroid| {
            let body = &world.body(agent);
            if !(body.scan_due() && body.goal.herds()) {
                return;
            }
            if Centroid::is_put_off(world, body, count) {
                *centroid = Centroid::default();
            } else {
                let tag = (!one_herd).then(|| body.group_key());
                *centroid = Centroid::scan(world, body, herds, tag, &self.totals);
            }
        });
    }

    fn find_threats(&mut self, survey: &mut Survey<'_>, feared: u32) {
        let Survey { world, everyone, memories, sorter, .. } = survey;
        // Threats are tagged by their layers, and queries by kind and by the layers that they fear.
        let some = |layers: u32| (layers != 0).then_some(layers);
        let threat = |agent: usize| some(world.body(agent).layers & feared).map(u64::from);
        let fears = |agent: usize| {
            let body = &world.body(agent);
            some(world.params(body).fear.layers & !body.layers)
                .map(|layers| body.kind.group_key(layers))
        };
        let (threats, fearful) = self.subset.between(everyone, sorter, threat, fears);
        let search = |tag: u64| {
            let params = &world.kinds[(tag >> 32) as usize];
            Search {
                reach: Reach {
                    radius: params.fear.radius,
                    height: Some(params.height + params.fear.radius),
                },
                cap: usize::MAX,
                filter: Filter::Sharing(tag & u64::from(u32::MAX)),
            }
        };
        // The kernel only picks out the few agents that may have a threat near.
        let kernel = SumsKernel { search: &search, velocities: None, excluded: &[] };
        set_len(&mut self.alarms, world.bodies.len(), Alarm::default());
        self.sums.scan(threats, fearful, &kernel, |first, sums, ()| {
            for (_, &ordinal) in
                sums.iter().zip(&fearful.sources[first..]).filter(|(sums, _)| sums.count > 0)
            {
                let agent = everyone.packets.sources[ordinal as usize] as usize;
                self.alarms[agent] =
                    weigh_threats(world, threats, &world.body(agent), memories[agent].escape);
            }
        });
    }
}

/// Sums the threats near one agent. Those up or down a slope count, and those on another floor do
/// not.
fn weigh_threats(world: &World<'_>, threats: &Tree, body: &Body, resolve: Escape) -> Alarm {
    let (params, mut seen) = (world.params(body), Threats::default());
    threats.for_each_within(body.position, 2.0 * params.fear.radius + params.height, |agent| {
        let threat = world.body(agent);
        let offset = world.space.offset(body.position, threat.position);
        if threat.layers & params.fear.layers & !body.layers != 0
            && is_same_ground(offset, params.storey(body.flies))
        {
            seen.add(body.movable(offset), params.fear.radius);
        }
    });
    seen.alarm(resolve)
}
