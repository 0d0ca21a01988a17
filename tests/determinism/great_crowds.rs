//! A crowd so large that its records are rearranged as it plays. That must not show.

use crate::game::*;
use drove::{Agent, Move, Steering, Tiles};
use glam::Vec2;

const COUNT: u64 = 4_600;
const DT: f32 = 1.0 / 30.0;

fn steering() -> Steering<Vec2> {
    let mut steering = Steering::new(usual()).unwrap();
    let pillars = |x: usize, y: usize| x.is_multiple_of(16) && y % 16 < 3;
    steering.level_mut().add_tiles(Tiles::new(128, 128, 1.0), pillars).unwrap();
    steering
}

/// Agents come and go, some are invalid, and most go after another.
fn order(id: u64, at: Vec2, frame: u64) -> Option<Unit> {
    let (unit, is_absent) = (Agent::new(id, at), (id + frame / 7).is_multiple_of(41));
    (!is_absent && id < COUNT - frame / 11 % 2 * 300).then(|| match id % 8 {
        _ if (id + frame).is_multiple_of(997) => unit.with_radius(f32::NAN),
        0 => unit.with_layers(2).wander(),
        1 => unit.chase_nearest(2),
        2 => unit.chase(id % 5 * 8),
        3 => unit.flee(id - 3),
        4 => unit.with_facing(Vec2::Y).move_to(Vec2::splat(64.0)),
        5 => unit.with_velocity(Vec2::X).flock(),
        _ => unit.move_at(Vec2::from_angle(id as f32) * 3.0),
    })
}

#[test]
fn neither_the_order_of_a_great_crowd_nor_its_history_changes_a_bit() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut at: Vec<_> = (0..COUNT).map(|_| scatter(random, 60.0) + 64.0).collect();
    let [mut steady, mut shuffled] = [steering(), steering()];
    for frame in 0..45 {
        let mut units: Vec<_> =
            (0..).zip(&at).filter_map(|(id, &at)| order(id, at, frame)).collect();
        let moves: Vec<Move<Vec2>> = steady.step(&units, DT).unwrap().to_vec();
        assert!(moves.iter().map(|step| step.id).eq(units.iter().map(Unit::id)));
        assert!(steady.neighbours().skipped().is_sorted());
        for unit in units
            .iter()
            .step_by(97)
            .filter(|unit| !steady.neighbours().skipped().contains(&unit.id()))
        {
            assert_eq!(steady.neighbours().within(unit.position(), 0.0)[..], [(unit.id(), 0.0)]);
        }

        random.shuffle(&mut units);
        #[cfg(feature = "serde")]
        if frame % 16 == 15 {
            let saved = postcard::to_allocvec(&shuffled.snapshot()).unwrap();
            shuffled.restore(&postcard::from_bytes(&saved).unwrap()).unwrap();
        }
        assert!(shuffled.step([units[0], units[0]], DT).is_err());
        shuffled.step(&units[..100], 0.0).unwrap();
        shuffled.step(&units, DT).unwrap();
        for step in &moves {
            assert_eq!(Some(step), steady.move_of(step.id));
            assert_eq!(Some(step), shuffled.move_of(step.id), "in frame {frame}");
            at[step.id as usize] += step.velocity * DT;
        }
    }
}
