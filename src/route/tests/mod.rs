//! Bare walkers, which follow their corridors and ignore each other.

mod edits;
mod routes;
#[cfg(feature = "serde")]
mod saving;

use super::costs::Costs;
use super::*;
use crate::level::tests::*;
use crate::level::{Level, Tiles, plane};
use alloc::vec::Vec;
use fastrand::Rng;
use glam::Vec2;

const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug)]
struct Trip {
    id: u64,
    position: Vec2,
    goal: Vec2,
    radius: f32,
    travel: f32,
}

#[derive(Clone, Default)]
struct Crowd {
    routes: Routes,
    trips: Vec<Trip>,
    corridors: Vec<Corridor>,
    walked: Vec<f32>,
    budget: Option<u32>,
}

impl Crowd {
    fn add(&mut self, position: Vec2, goal: Vec2, radius: f32, travel: f32) {
        self.trips.push(Trip { id: self.trips.len() as u64, position, goal, radius, travel });
        self.corridors.push(Corridor::default());
        self.walked.push(0.0);
    }

    fn step(&mut self, level: &Level) {
        let (budget, costs) = (self.budget.unwrap_or(Routes::DEFAULT_BUDGET), &Costs::plain());
        let request = |index: usize| {
            let Trip { id, position, goal, radius, travel } = self.trips[index];
            Some(Request { id, position, goal, target: None, away: None, radius, travel, costs })
        };
        self.routes.update(level);
        let mut ticker = self.routes.ticker(level);
        let tick = |(agent, corridor)| ticker.tick(agent, &request(agent)?, corridor, DT);
        let mut due: Vec<_> = self.corridors.iter_mut().enumerate().filter_map(tick).collect();
        let budget = Budget::new(budget, DT, self.trips.len());
        self.routes.plan(level, budget, DT, &mut due, request, &mut self.corridors);
        let mut planes = Vec::new();
        for (i, trip) in self.trips.iter_mut().enumerate() {
            let Trip { id, position, radius, travel, .. } = *trip;
            let toward = |point: Vec2| (point - position).clamp_length_max(travel);
            planes.clear();
            level.view().planes(position, radius, travel, &mut planes);
            let step = match Exits::NONE.way_out(id, level.view(), position, radius) {
                Some(place) => toward(place),
                None => slide(toward(self.corridors[i].waypoint()), &planes),
            };
            trip.position += step;
            self.walked[i] += step.length();
        }
    }

    fn run(&mut self, level: &Level, steps: usize) -> Vec<Vec2> {
        (0..steps).for_each(|_| self.step(level));
        self.trips.iter().map(|trip| trip.position).collect()
    }

    fn all_arrived(&self) -> bool {
        self.trips.iter().all(|r| r.position.distance(r.goal) < r.radius)
    }
}

/// Twelve bodies with one goal and twelve with their own, all in free places.
fn random_crowd(level: &Level, seed: u64, radius: f32, travel: f32, scale: f32) -> Crowd {
    let rng = &mut Rng::with_seed(!seed);
    let mut place = || loop {
        let point = spot(rng, SIDE) * scale;
        if level.view().is_free(point, 1.2 * radius * scale) {
            break point;
        }
    };
    let (mut crowd, shared) = (Crowd::default(), place());
    for i in 0..24 {
        let goal = if i < 12 { shared } else { place() };
        crowd.add(place(), goal, radius * scale, travel * scale);
    }
    crowd
}
