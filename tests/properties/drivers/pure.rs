//! Calls the pure behaviours and the index.

use super::{assert_finite, draw::Draw};
use drove::behaviour::*;
use drove::{NeighbourIndex, SteeringParams};

pub fn drive(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    while !draw.is_spent() {
        behaviours::<2>(draw);
        behaviours::<3>(draw);
        index::<2>(draw);
        index::<3>(draw);
    }
}

fn behaviours<const N: usize>(draw: &mut Draw) {
    let [at, to, velocity, other]: [[f32; N]; 4] = std::array::from_fn(|_| draw.point());
    let (many, speed, length, dt) = (draw.points::<N>(6), draw.length(), draw.length(), draw.dt());
    let pace = Pace::new(speed, draw.length(), dt);
    let weighted: Vec<_> = many.iter().map(|&point| (point, draw.length())).collect();
    let (progress, seed) = (PathProgress::from_waypoint(draw.size()), draw.word().into());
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
        ("wander", wander(seed, draw.extreme().into(), dt, speed)),
    ];
    for (name, answer) in answers {
        assert!(
            answer.iter().all(|x| x.is_finite()),
            "{name} gave {answer:?} at {at:?} for {to:?}"
        );
    }
}

fn index<const N: usize>(draw: &mut Draw) {
    let (points, mut index) = (draw.points::<N>(40), NeighbourIndex::new());
    index.rebuild((0..).zip(points.iter().copied())).unwrap();
    assert_eq!(index.len() + index.skipped().len(), points.len());
    question(draw, &index);
    index.scan(draw.length(), draw.points::<N>(8), |_, around| {
        assert_finite([around.separation, around.mean_offset, around.mean_velocity].as_flattened());
    });
}

pub fn question<const N: usize>(draw: &mut Draw, index: &NeighbourIndex<[f32; N]>) {
    let within = index.within(draw.point(), draw.length());
    for (_, distance) in within.into_iter().chain(index.nearest(draw.point(), draw.size())) {
        assert_finite(&[distance]);
    }
}
