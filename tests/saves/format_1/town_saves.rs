//! `snapshot-1-<name>.postcard`: one town, saved in seven states.

use super::read;
use super::town::{self, Pieces, Town};
use crate::game::{Game, Lent, index};
use drove::{Agent, Level, Move, Status, Steering, SteeringParams, Up};
use glam::Vec2;

/// Seconds for the longest journey, which takes 25 by the shortest way.
const LONG_ENOUGH: f32 = 35.0;

struct Loaded<const N: usize> {
    game: Game<[f32; N]>,
    town: Town,
}

impl<const N: usize> Loaded<N> {
    fn open(name: &str) -> Self {
        let snapshot = postcard::from_bytes(&read(&format!("snapshot-1-{name}.postcard"))).unwrap();
        let town: Town =
            serde_json::from_slice(&read(&format!("snapshot-1-{name}-town.json"))).unwrap();
        let mut steering = Steering::new(SteeringParams::new(9.0, 9.0)).unwrap();
        steering.restore(&snapshot).unwrap();
        let positions = town.positions.iter().map(|(_, at)| at[..].try_into().unwrap());
        let mut game = Game::on(steering, positions.collect()).with_dt(town::DT);
        game.time = town.frames as f32 * town::DT;
        let loaded = Self { game, town };
        loaded.check_kinds();
        loaded.check_plans();
        if let Some(pieces) = loaded.town.pieces {
            check_pieces(loaded.game.steering.level(), pieces);
        }
        loaded
    }

    fn check_kinds(&self) {
        let (steering, town) = (&self.game.steering, &self.town);
        let knight = steering.params(town.knight).unwrap();
        assert_eq!((knight.radius, knight.max_speed), (0.5, 5.0));
        assert_eq!(knight.chase.attack_cooldown, town::COOLDOWN);
        assert_eq!(knight.chase.max_attackers, Some(2));
        assert!(steering.params(town.deer).unwrap().herd.has_leader);
        assert_eq!(steering.params(town.fish).unwrap().radius, 0.3);
        assert_eq!(steering.herd_leader(town.deer, 0), Some(town.deer_leader));
    }

    fn check_plans(&self) {
        let (mut steering, town) = (self.game.steering.clone(), &self.town);
        assert_eq!(steering.waypoint_of(town::GUARD), Some(2));
        assert_eq!(steering.waypoint_of(town::COURIER), Some(2));
        let new = steering.add_path([[0.0; N]]).unwrap();
        assert!(new > town.beat.max(town.road), "a handle was given out again");
        assert!(steering.remove_path(town.beat) && steering.remove_path(town.road));
        assert!(town.formations.iter().all(|&formation| steering.remove_formation(formation)));
    }

    fn index_of(&self, id: u64) -> usize {
        self.town.positions.iter().position(|&(other, _)| other == id).unwrap()
    }

    fn at(&self, id: u64) -> Vec2 {
        self.game.steering.to_ground(self.game.positions[self.index_of(id)]).into()
    }

    fn frame(&mut self, navigator: Option<Lent<[f32; N]>>) -> &[Move<[f32; N]>] {
        let Self { game, town } = self;
        let agents = game.agents(|agent| {
            let agent = Agent::new(town.positions[index(&agent)].0, agent.position());
            town.part(agent, |at| game.steering.to_world(at, 0.0))
        });
        match navigator {
            Some(navigator) => game.step_with(navigator, |agent| agents[index(&agent)]),
            None => game.step(|agent| agents[index(&agent)]),
        }
    }

    /// Plays until all have had time to arrive.
    fn play_on(mut self, navigator: Option<Lent<[f32; N]>>) {
        let places: Vec<_> = town::SOLDIERS.map(|id| self.at(id)).collect();
        // Soldiers who had forgotten their places would now keep each other's.
        let first = self.index_of(town::SOLDIERS.start);
        self.game.positions[first..][..places.len()].chunks_mut(2).for_each(|pair| pair.swap(0, 1));

        let (mut struck, mut beat) = (Vec::new(), Vec::new());
        for _ in 0..(LONG_ENOUGH / town::DT) as u32 {
            let time = self.game.time;
            for step in self.frame(navigator) {
                assert!(!matches!(step.status, Status::NoTarget | Status::Invalid(_)), "{step:?}");
                struck.extend(step.attack.then_some((step.id, time)));
            }
            beat.extend(self.game.steering.waypoint_of(town::GUARD));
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
        town::TRAVELLERS.for_each(|id| self.assert_near(id, town::goal_of(id).into(), 1.0));
    }

    fn assert_near(&self, id: u64, goal: Vec2, within: f32) {
        let mut offset = self.at(id) - goal;
        if self.town.pieces.is_none() {
            offset -= (offset / town::WRAP).round() * town::WRAP;
        }
        assert!(offset.length() < within, "agent {id} is {offset} from {goal}");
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
    let mut level = loaded.game.steering.level().clone();
    assert!(door_is_shut(&level));
    assert!(level.remove(loaded.town.pieces.unwrap().door) && !door_is_shut(&level));
    loaded.play_on(None);
}

/// One A* search is under way, and three more are queued.
#[test]
fn a_save_in_mid_search_opens_and_plays_on() {
    Loaded::<3>::open("searches").play_on(None);
}

/// Its routes are still those of the level before the edit.
#[test]
fn a_save_just_after_a_level_edit_opens_and_plays_on() {
    let loaded = Loaded::<3>::open("edited");
    assert_eq!(loaded.game.steering.up(), Up::Z);
    let mut level = loaded.game.steering.level().clone();
    assert!(!door_is_shut(&level) && !level.remove(loaded.town.pieces.unwrap().door));
    let (cleared, filled) = ([-58.5, -95.5], [-55.5, -98.5]);
    assert_eq!(level.nearest_walkable(cleared, 0.4), Some(cleared));
    assert_ne!(level.nearest_walkable(filled, 0.4), Some(filled));
    loaded.play_on(None);
}

#[test]
fn a_save_under_a_lent_navigator_opens_and_plays_on() {
    let loaded = Loaded::<2>::open("lent");
    let navigator = loaded.game.steering.level().clone();
    loaded.play_on(Some(&navigator));
}

#[test]
fn a_save_of_a_world_that_wraps_opens_and_plays_on() {
    let loaded = Loaded::<2>::open("wrapped");
    let mut steering = loaded.game.steering.clone();
    let over_the_seam = Agent::new(1000, [119.0, 0.0]).move_to([-119.0, 0.0]);
    assert_eq!(steering.step([over_the_seam], town::DT).unwrap()[0].destination, [121.0, 0.0]);
    loaded.play_on(None);
}

#[test]
fn a_classic_save_stays_classic_and_plays_on() {
    let loaded = Loaded::<3>::open("classic");
    let params = loaded.game.steering.params(drove::Kind::DEFAULT);
    assert_eq!(params, Ok(&SteeringParams::classic(0.4, 4.0)));
    loaded.play_on(None);
}

#[test]
fn a_2d_save_opens_and_plays_on() {
    Loaded::<2>::open("2d").play_on(None);
}
