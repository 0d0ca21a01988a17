//! A game loop. It is compiled once against each version.

use super::drove::{Agent, NeighbourIndex, Steering, SteeringParams, Tiles};
use crate::workload::{DT, SCAN_RADIUS, SPEED, Scene, Workload};
use glam::Vec2;

const PLAYER: u64 = u64::MAX;

pub struct Game<'a> {
    pub steering: Steering<Vec2>,
    index: NeighbourIndex<Vec2>,
    workload: &'a Workload,
    positions: Vec<Vec2>,
    headings: Vec<Vec2>,
    frame: usize,
    /// The ground that all have gained toward their goals. In a map or a flock it is all that they
    /// covered, and in a siege how near they kept to the player. In a scan it is the neighbours found.
    pub headway: f64,
}

impl<'a> Game<'a> {
    pub fn new(workload: &'a Workload) -> Self {
        let params = match workload.scene {
            Scene::Classic => SteeringParams::classic(0.4, SPEED),
            _ => SteeringParams::default(),
        };
        let mut steering = Steering::new(params).unwrap();
        if let Some(map) = &workload.map {
            let tiles = Tiles::new(map.side, map.side, 1.0);
            steering.level_mut().add_tiles(tiles, |x, y| map.solid[y * map.side + x]).unwrap();
        }
        let (positions, headings) = (workload.starts.clone(), workload.headings.clone());
        Self {
            steering,
            index: NeighbourIndex::new(),
            workload,
            positions,
            headings,
            frame: 0,
            headway: 0.0,
        }
    }

    pub fn play(&mut self, frames: usize) {
        let frame = if self.workload.scene == Scene::Scan { Self::scan } else { Self::step };
        (0..frames).for_each(|_| frame(self));
    }

    fn scan(&mut self) {
        self.index.rebuild((0..).zip(self.positions.iter().copied())).unwrap();
        self.index.scan(SCAN_RADIUS, &self.headings, |_, around| {
            self.headway += f64::from(std::hint::black_box(around).count);
        });
    }

    fn step(&mut self) {
        let Workload { scene, half_side, .. } = *self.workload;
        let player = self.workload.player(self.frame);
        let agents = (0..).zip(&self.positions).zip(&self.headings).map(|((id, &at), &heading)| {
            let agent = Agent::new(id, at);
            match scene {
                Scene::Walk => agent.move_at(heading * SPEED),
                Scene::Siege | Scene::Level | Scene::Classic => agent.chase(PLAYER),
                Scene::Converge => agent.move_to(player),
                Scene::Rest | Scene::Huddle | Scene::Scan => agent,
                Scene::Flock => agent.flock(),
            }
        });
        let is_chased = matches!(scene, Scene::Siege | Scene::Level | Scene::Classic);
        let target = is_chased.then(|| Agent::new(PLAYER, player).scripted());
        let moves = self.steering.step(agents.chain(target), DT).unwrap();
        let mut gained = 0.0;
        for ((at, heading), step) in self.positions.iter_mut().zip(&mut self.headings).zip(moves) {
            gained += match scene {
                Scene::Walk => step.velocity.dot(*heading),

                Scene::Siege => 1.0 / at.distance(player),
                Scene::Converge | Scene::Classic => {
                    step.velocity.dot((player - *at).normalize_or_zero())
                }
                _ => step.velocity.length(),
            };
            *at += step.velocity * DT;
            let outside = at.abs().cmpgt(Vec2::splat(half_side));
            *heading = Vec2::select(outside, heading.copysign(-*at), *heading);
        }
        self.headway += f64::from(gained * DT);
        self.frame += 1;
    }
}
