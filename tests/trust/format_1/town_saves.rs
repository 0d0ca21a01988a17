//! `snapshot-1-<name>.postcard`: one town, saved in seven states.

use super::read;
use super::town::{self, Pieces, Town};
use drove::{Agent, Level, Move, Status, Steering, SteeringParams, Up, Vector};
use glam::Vec2;

/// Seconds for the longest journey, which takes 25 by the shortest way.
const LONG_ENOUGH: f32 = 35.0;

struct Loaded<const N: usize> {
    steering: Steering<[f32; N]>,
    town: Town,
}

type Step<const N: usize> = fn(&mut Steering<[f32; N]>, Vec<Agent<[f32; N]>>);

impl<const N: usize> Loaded<N>
where
    [f32; N]: Vector<N>,
{
    fn open(name: &str) -> Self {
        let snapshot = postcard::from_bytes(&read(&format!("snapshot-1-{name}.postcard"))).unwrap();
        let town = serde_json::from_slice(&read(&format!("snapshot-1-{name}-town.json"))).unwrap();
        let mut steering = Steering::new(SteeringParams::new(9.0, 9.0)).unwrap();
        steering.restore(&snapshot).unwrap();
        let loaded = Self { steering, town };
        loaded.check_kinds();
        loaded.check_plans();
        if let Some(pieces) = loaded.town.pieces {
            check_pieces(loaded.steering.level(), pieces);
        }
        loaded
    }

    fn check_kinds(&self) {
        let (steering, town) = (&self.steering, &self.town);
        let knight = steering.params(town.knight).unwrap();
        assert_eq!((knight.radius, knight.max_speed), (0.5, 5.0));
        assert_eq!(knight.chase.attack_cooldown, town::COOLDOWN);
        assert_eq!(knight.chase.max_attackers, Some(2));
        assert!(steering.params(town.deer).unwrap().herd.has_leader);
        assert_eq!(steering.params(town.fish).unwrap().radius, 0.3);
        assert_eq!(steering.herd_leader(town.deer, 0), Some(town.deer_leader));
    }

    fn check_plans(&self) {
        let (mut steering, town) = (self.steering.clone(), &self.town);
        assert_eq!(steering.waypoint_of(town::GUARD), Some(2));
        assert_eq!(steering.waypoint_of(town::COURIER), Some(2));
        let new = steering.add_path([[0.0; N]]).unwrap();
        assert!(new > town.beat.max(town.road), "a handle was given out again");
        assert!(steering.remove_path(town.beat) && steering.remove_path(town.road));
        assert!(town.formations.iter().all(|&formation| steering.remove_formation(formation)));
    }

    fn at(&self, id: u64) -> Vec2 {
        let (_, at) = self.town.positions.iter().find(|&&(other, _)| other == id).unwrap();
        self.steering.to_ground(at[..].try_into().unwrap()).into()
    }

    fn frame(&mut self, step: Step<N>) -> &[Move<[f32; N]>] {
        let Self { steering, town } = self;
        let agents = town.positions.iter().map(|(id, at)| {
            town.part(Agent::new(*id, at[..].try_into().unwrap()), |at| steering.to_world(at, 0.0))
        });
        let agents = agents.collect();
        step(steering, agents);
        for ((_, at), step) in town.positions.iter_mut().zip(steering.moves()) {
            at.iter_mut().zip(step.velocity).for_each(|(at, speed)| *at += speed * town::DT);
        }
        town.frames += 1;
        steering.moves()
    }

    /// Plays until all have had time to arrive.
    fn play_on(mut self, step: Step<N>) -> Self {
        let places: Vec<_> = town::SOLDIERS.map(|id| self.at(id)).collect();
        // Soldiers who had forgotten their places would now keep each other's.
        let positions = &mut self.town.positions;
        let first = positions.iter().position(|&(id, _)| id == town::SOLDIERS.start).unwrap();
        for pair in positions[first..][..places.len()].chunks_mut(2) {
            (pair[0].1, pair[1].1) = (pair[1].1.clone(), pair[0].1.clone());
        }

        let (mut struck, mut beat) = (Vec::new(), Vec::new());
        for _ in 0..(LONG_ENOUGH / town::DT) as u32 {
            let time = self.town.frames as f32 * town::DT;
            for step in self.frame(step) {
                assert!(!matches!(step.status, Status::NoTarget | Status::Invalid(_)), "{step:?}");
                struck.extend(step.attack.then_some((step.id, time)));
            }
            beat.extend(self.steering.waypoint_of(town::GUARD));
        }

        for knight in town::KNIGHTS {
            let &(_, time) = struck.iter().find(|&&(id, _)| id == knight).unwrap();
            assert!((time - town::COOLDOWN).abs() < 0.1, "knight {knight} struck at {time} s");
        }
        beat.dedup();
        assert_eq!(beat[..5], [2, 3, 0, 1, 2]);
        for (id, place) in town::SOLDIERS.zip(places) {
            self.assert_near(id, place, 1.0);
        }
        self.assert_near(town::COURIER, town::ROAD[3].into(), 1.0);
        town::HORDE.for_each(|id| self.assert_near(id, self.at(town::PLAYER), 6.0));
        assert!(struck.iter().any(|(id, _)| town::HORDE.contains(id)));
        self
    }

    fn assert_near(&self, id: u64, goal: Vec2, within: f32) {
        let mut offset = self.at(id) - goal;
        if self.town.pieces.is_none() {
            offset -= (offset / town::WRAP).round() * town::WRAP;
        }
        assert!(offset.length() < within, "agent {id} is {offset} from {goal}");
    }

    fn assert_that_the_travellers_arrived(&self) {
        town::TRAVELLERS.for_each(|id| self.assert_near(id, town::goal_of(id).into(), 1.0));
    }

    fn check(self) {
        let step: Step<N> = |steering, agents| _ = steering.step(agents, town::DT).unwrap();
        self.play_on(step).assert_that_the_travellers_arrived();
    }
}

/// Each piece blocks a line of sight, and its handle still takes it away.
fn check_pieces(level: &Level, pieces: Pieces) {
    for (piece, from, to) in [
        (pieces.bounds, [110.0, 0.0], [130.0, 0.0]),
        (pieces.wall, [-1.0, 0.0], [2.0, 0.0]),
        (pieces.well, [-11.0, -20.0], [-5.0, -20.0]),
        (pieces.pillars, [-61.0, -92.5], [-55.0, -92.5]),
    ] {
        let mut level = level.clone();
        assert!(!level.line_of_sight(from, to, 0.0), "{piece:?} is missing");
        assert!(level.remove(piece) && level.line_of_sight(from, to, 0.0), "{piece:?} stays");
    }
}

fn door_is_shut(level: &Level) -> bool {
    !level.line_of_sight([-1.0, 20.0], [2.0, 20.0], 0.0)
}

#[test]
fn a_save_with_a_shared_flow_field_opens_and_plays_on() {
    let loaded = Loaded::<3>::open("field");
    let mut level = loaded.steering.level().clone();
    assert!(door_is_shut(&level));
    assert!(level.remove(loaded.town.pieces.unwrap().door) && !door_is_shut(&level));
    loaded.check();
}

/// One A* search is under way, and three more are queued.
#[test]
fn a_save_in_mid_search_opens_and_plays_on() {
    Loaded::<3>::open("searches").check();
}

/// Its routes are still those of the level before the edit.
#[test]
fn a_save_just_after_a_level_edit_opens_and_plays_on() {
    let loaded = Loaded::<3>::open("edited");
    assert_eq!(loaded.steering.up(), Up::Z);
    let mut level = loaded.steering.level().clone();
    assert!(!door_is_shut(&level) && !level.remove(loaded.town.pieces.unwrap().door));
    let (cleared, filled) = ([-58.5, -95.5], [-55.5, -98.5]);
    assert_eq!(level.nearest_walkable(cleared, 0.4), Some(cleared));
    assert_ne!(level.nearest_walkable(filled, 0.4), Some(filled));
    loaded.check();
}

#[test]
fn a_save_under_a_lent_navigator_opens_and_plays_on() {
    let step: Step<2> = |steering, agents| {
        let navigator = steering.level().clone();
        steering.step_with(agents, town::DT, &navigator).unwrap();
    };
    Loaded::open("lent").play_on(step).assert_that_the_travellers_arrived();
}

#[test]
fn a_save_of_a_world_that_wraps_opens_and_plays_on() {
    let loaded = Loaded::<2>::open("wrapped");
    let mut steering = loaded.steering.clone();
    let over_the_seam = Agent::new(1000, [119.0, 0.0]).move_to([-119.0, 0.0]);
    assert_eq!(steering.step([over_the_seam], town::DT).unwrap()[0].destination, [121.0, 0.0]);
    loaded.check();
}

#[test]
fn a_classic_save_stays_classic_and_plays_on() {
    let loaded = Loaded::<3>::open("classic");
    let params = loaded.steering.params(drove::Kind::DEFAULT);
    assert_eq!(params, Ok(&SteeringParams::classic(0.4, 4.0)));
    loaded.check();
}

#[test]
fn a_2d_save_opens_and_plays_on() {
    Loaded::<2>::open("2d").check();
}
