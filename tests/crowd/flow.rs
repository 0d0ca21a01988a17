//! Flow through doors and corridors, for bodies of a person's size and speed. `--nocapture` prints
//! the figures of `docs/crowds.md`.

use crate::errands::*;
use crate::game::*;
use glam::Vec2;

const RADIUS: f32 = 0.2;
const SPEED: f32 = 1.3;
/// The most and fewest persons a metre and second that Seyfried et al. (2009) saw pass a door, one
/// way. People are slower both ways (Zhang et al., 2012).
const FASTEST: f32 = 2.0;
const SLOWEST: f32 = 1.6;

fn people(count: usize, side: f32, length: f32, seed: u64) -> impl Iterator<Item = Errand> {
    let starts = block(count, Vec2::X * side * (0.5 * length + 4.0), 0.55, seed);
    starts.into_iter().map(move |at| Errand::new(at, Vec2::X * -side * 40.0).sized(RADIUS, SPEED))
}

/// Persons a metre and second over the middle of the passage, from when a tenth have crossed for
/// good to when nine tenths have.
fn flow(all: impl Iterator<Item = Errand>, length: f32, width: f32) -> f32 {
    let mut crowd = Errands::new((1.0, 1.0 / 30.0), all).passage(length, width);
    let count = crowd.all.len();
    let mut crossed = vec![0.0; count];
    while crowd.game.time < 200.0 && crowd.time_to_cross(crowd.game.dt, 0.5 * length).is_infinite()
    {
        let behind = (0..count).filter(|&i| crowd.at(i).x * crowd.all[i].start.x > 0.0);
        behind.for_each(|i| crossed[i] = crowd.game.time);
    }
    crossed.sort_by(f32::total_cmp);
    0.8 * count as f32 / (crossed[count * 9 / 10] - crossed[count / 10]) / width
}

#[test]
fn doors_pass_no_fewer_than_they_do_people() {
    for width in [0.8, 1.0, 1.2, 2.0] {
        let flow = flow(people(80, -1.0, 2.8, 1), 2.8, width);
        println!("a door {width} m wide: {flow:.2}");
        assert_in!(flow, FASTEST..);
    }
}

#[test]
fn streams_that_fill_a_corridor_pass_in_lanes() {
    let all = people(100, -1.0, 8.0, 1).chain(people(100, 1.0, 8.0, 2));
    let mut crowd = Errands::new((1.0, 1.0 / 30.0), all).passage(8.0, 3.6);
    let crossed = |crowd: &Errands, first: usize| {
        (first..first + 100).filter(|&i| crowd.at(i).x * crowd.all[i].start.x < 0.0).count()
    };
    crowd.time_until(60.0, |crowd| crossed(crowd, 0) + crossed(crowd, 100) >= 100);
    // If they took turns, all of the first hundred would be of one stream.
    assert_in!(crossed(&crowd, 0), 12..89);
}

#[test]
fn nor_do_corridors_with_traffic_both_ways() {
    for width in [2.0, 3.6] {
        let flow = flow(people(100, -1.0, 8.0, 1).chain(people(100, 1.0, 8.0, 2)), 8.0, width);
        println!("a corridor {width} m wide, both ways: {flow:.2}");
        assert_in!(flow, SLOWEST..);
    }
}
