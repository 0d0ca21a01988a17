//! Calls the pure behaviours and the index.

use super::input::{Count, Dt, Extreme, Few, Length, Point};
use super::{Run, assert_finite};
use arbitrary::Arbitrary;
use drove::behaviour::*;
use drove::{NeighbourIndex, SteeringParams};

#[derive(Arbitrary, Clone, Debug)]
pub enum Call {
    Behaviours(Arguments),
    Index { query: Query, radius: Length, velocities: Few<Point, 8>, points: Few<Point, 40> },
}

/// Enough for any behaviour.
#[derive(Arbitrary, Clone, Debug)]
pub struct Arguments {
    points: [Point; 4],
    lengths: [Length; 3],
    dt: Dt,
    waypoint: Count,
    seed: u32,
    time: Extreme,
    weighted: Few<(Point, Length), 6>,
}

#[derive(Arbitrary, Clone, Debug)]
pub struct Query {
    at: Point,
    radius: Length,
    count: Count,
}

pub fn drive(run: Run<(), Call>) {
    for call in &run.calls {
        call.make::<2>();
        call.make::<3>();
    }
}

impl Call {
    fn make<const N: usize>(&self) {
        match self {
            Self::Behaviours(arguments) => behaviours::<N>(arguments),
            Self::Index { query, radius, velocities, points } => {
                index::<N>(&points.get(), velocities.get(), radius.0, query);
            }
        }
    }
}

fn behaviours<const N: usize>(given: &Arguments) {
    let [at, to, velocity, other]: [[f32; N]; 4] = given.points.map(|point| point.get());
    let ([speed, length, acceleration], Dt(dt)) = (given.lengths.map(|length| length.0), given.dt);
    let pace = Pace::new(speed, acceleration, dt);
    let weighted: Vec<_> = given.weighted.0.iter().map(|(at, by)| (at.get(), by.0)).collect();
    let many: Vec<_> = weighted.iter().map(|&(point, _)| point).collect();
    let (progress, seed) = (PathProgress::from_waypoint(given.waypoint.0), given.seed.into());
    let chase = SteeringParams::new(length, speed).chase;
    let answers = [
        ("seek", seek(at, to, speed)),
        ("flee", flee(at, to, speed)),
        ("arrive", arrive(at, to, pace)),
        ("blend_weighted", blend_weighted(weighted.iter().copied(), speed)),
        ("blend_by_priority", blend_by_priority(many.iter().copied(), speed)),
        ("cohesion_centroid", cohesion_centroid(at, &many)),
        ("interpose", interpose(at, to, other, dt, pace)),
        ("hide", hide(at, to, &weighted, length, pace)),
        ("match_velocity", match_velocity(velocity, other, length, dt)),
        ("face", face(at, velocity, to, speed, dt)),
        ("alignment", alignment(velocity, &many)),
        ("cohesion", cohesion(at, &many)),
        ("follow_path", follow_path(at, &many, progress, length, pace).0),
        ("follow_loop", follow_loop(at, &many, progress, length, pace).0),
        ("pursue", pursue(at, to, velocity, speed)),
        ("evade", evade(at, to, velocity, speed)),
        ("offset_pursuit", offset_pursuit(at, to, velocity, other, pace)),
        ("queue", queue(at, to, &many, length, pace)),
        ("separation", separation(at, &many, length, speed)),
        ("chase_target", chase_target(at, to, &many, &chase)),
        ("follow_flow_field", follow_flow_field(at, velocity, |_| other, dt, speed)),
        ("follow_wall", follow_wall(at, velocity, &many, length, speed)),
        ("contain", contain(at, to, other, length, speed)),
        ("wander", wander(seed, given.time.0.into(), dt, speed)),
    ];
    for (name, answer) in answers {
        assert!(
            answer.iter().all(|x| x.is_finite()),
            "{name} gave {answer:?} at {at:?} for {to:?}"
        );
    }
}

fn index<const N: usize>(
    points: &[[f32; N]],
    velocities: Vec<[f32; N]>,
    radius: f32,
    query: &Query,
) {
    let mut index = NeighbourIndex::new();
    index.rebuild((0..).zip(points.iter().copied())).unwrap();
    assert_eq!(index.len() + index.skipped().len(), points.len());
    query.ask(&index);
    index.scan(radius, velocities, |_, around| {
        assert_finite([around.separation, around.mean_offset, around.mean_velocity].as_flattened());
    });
}

impl Query {
    pub fn ask<const N: usize>(&self, index: &NeighbourIndex<[f32; N]>) {
        let within = index.within(self.at.get(), self.radius.0);
        for (_, distance) in within.into_iter().chain(index.nearest(self.at.get(), self.count.0)) {
            assert_finite(&[distance]);
        }
    }
}
