//! Crowds that move, steered by drove or by dodgy.

use super::maps::Map;
use crate::peers::{Dodgy, MAX_SPEED};
use drove::{Agent, Steering, SteeringParams};
use fastrand::Rng;
use glam::Vec2;

const SEED: u64 = 1;
/// Between the centres of agents that are spread out, and of those that are packed.
const SPREAD: f32 = 1.5;
const PACKED: f32 = 0.9;
/// The share of the spacing by which an agent may start off its place, to break the lattice.
const JITTER: f32 = 0.1;
const FAR_AWAY: f32 = 1e9;
const GIANT_RADIUS: f32 = 20.0;
/// Under churn, one id in this many is replaced at each step.
const LIFETIME: usize = 10;
const PLAYER: u64 = u64::MAX;
/// The radius of the circle that the player runs, at half the chasers' speed.
const CIRCUIT: f32 = 4.0;
const MAP_SIDE: usize = 512;
/// In the map, the player runs along the wall of a room in the middle, which no pillar comes near.
const RUN: [Vec2; 2] = [Vec2::new(258.0, 258.0), Vec2::new(286.0, 258.0)];

#[derive(Clone, Copy, PartialEq)]
pub enum Scene {
    /// Spread out, each at top speed in its own direction, turning back at the edge of a square.
    Walk,
    /// Packed round a moving player that they all chase.
    Siege,
    /// All over a tile map, and chasing a moving player.
    Horde,
    /// Two packed armies, face to face, in which each chases its nearest enemy.
    Battle,
    /// Spread out, and all sent to one point.
    Converge,
    /// Spread out, with nowhere to go.
    Rest,
    /// Walkers that all start on one point.
    Pile,
    /// Walkers, one of them very far away.
    Outlier,
    /// Walkers, one of them fifty times the size.
    Giant,
    /// Walkers whose ids keep being replaced.
    Churn,
}

/// Where a scene's agents are and what they want, in no spatial order.
#[derive(Clone)]
struct Field {
    scene: Scene,
    half_side: f32,
    positions: Vec<[f32; 2]>,
    wanted: Vec<[f32; 2]>,
}

impl Field {
    fn new(scene: Scene, count: usize) -> Self {
        let mut random = Rng::with_seed(SEED);
        let spacing = match scene {
            Scene::Siege | Scene::Battle => PACKED,
            Scene::Pile => 0.0,
            _ => SPREAD,
        };
        let columns = (count as f32).sqrt().ceil() as usize;
        let middle = Vec2::splat((columns - 1) as f32 / 2.0);
        let mut positions: Vec<[f32; 2]> = (0..count)
            .map(|i| {
                let place = Vec2::new((i % columns) as f32, (i / columns) as f32) - middle;
                let jitter = (Vec2::new(random.f32(), random.f32()) - 0.5) * JITTER;
                ((place + jitter) * spacing).into()
            })
            .collect();
        random.shuffle(&mut positions);
        match scene {
            // Teams go by index, and each takes one half of the square.
            Scene::Battle => {
                positions.sort_by(|a, b| a[0].total_cmp(&b[0]));
                positions.chunks_mut(count / 2).for_each(|team| random.shuffle(team));
            }
            Scene::Outlier => positions[0] = [FAR_AWAY; 2],
            Scene::Giant => {
                positions[0] = [0.0; 2];
                // Those that it would stand on go beside the square instead.
                for position in &mut positions[1..] {
                    if Vec2::from(*position).length() < GIANT_RADIUS + SPREAD {
                        position[0] += middle.x * spacing + GIANT_RADIUS + 2.0 * SPREAD;
                    }
                }
            }
            _ => {}
        }
        let heading = |_| {
            let (sin, cos) = libm::sincosf(random.f32() * std::f32::consts::TAU);
            [cos * MAX_SPEED, sin * MAX_SPEED]
        };
        Self {
            scene,
            half_side: columns as f32 * SPREAD / 2.0,
            positions,
            wanted: (0..count).map(heading).collect(),
        }
    }
}

/// Turns a walker back at the edge, so that the crowd neither thins out nor drifts.
fn turn_back(position: [f32; 2], wanted: &mut [f32; 2], half_side: f32) {
    for (at, wanted) in position.into_iter().zip(wanted) {
        if at.abs() > half_side {
            *wanted = wanted.copysign(-at);
        }
    }
}

fn player_at(scene: Scene, time: f32) -> Vec2 {
    if scene == Scene::Horde {
        return RUN[0].move_towards(RUN[1], time * 0.5 * MAX_SPEED);
    }
    let (sin, cos) = libm::sincosf(time * 0.5 * MAX_SPEED / CIRCUIT);
    Vec2::new(cos, sin) * CIRCUIT
}

/// A crowd and whatever steers it.
pub trait Game {
    fn step(&mut self, dt: f32);
    fn positions(&self) -> &[[f32; 2]];
    /// Goes back to how `saved` stands, and keeps its buffers.
    fn rewind(&mut self, saved: &Self);
}

#[derive(Clone)]
pub struct DroveGame {
    pub steering: Steering<[f32; 2]>,
    field: Field,
    frame: usize,
    time: f32,
}

impl DroveGame {
    pub fn new(scene: Scene, count: usize) -> Self {
        let params = if scene == Scene::Battle {
            SteeringParams::melee(0.4, MAX_SPEED)
        } else {
            SteeringParams::default()
        };
        let mut steering = Steering::new(params).expect("the tuning is valid");
        let mut field = Field::new(scene, count);
        if scene == Scene::Horde {
            let random = &mut Rng::with_seed(SEED);
            let map = Map::generate(MAP_SIDE, random);
            *steering.level_mut() = map.level(false);
            field.positions = map.open_spots(count, random).into_iter().map(Into::into).collect();
        }
        Self { steering, field, frame: 0, time: 0.0 }
    }
}

impl Game for DroveGame {
    fn step(&mut self, dt: f32) {
        let (field, frame) = (&mut self.field, self.frame);
        let agents = field.positions.iter().zip(&field.wanted).enumerate();
        let agents = agents.map(|(i, (&position, &wanted))| {
            let agent = Agent::new(i as u64, position);
            match field.scene {
                Scene::Siege | Scene::Horde => agent.chase(PLAYER),
                Scene::Battle => {
                    let team = u8::from(i >= field.positions.len() / 2);
                    agent.with_team(team).with_layers(1 << team).chase_nearest(2 >> team)
                }
                Scene::Converge => agent.move_to([0.0; 2]),
                Scene::Rest => agent,
                Scene::Giant if i == 0 => agent.move_at(wanted).with_radius(GIANT_RADIUS),
                Scene::Churn => {
                    let generation = ((frame + i % LIFETIME) / LIFETIME) as u64;
                    Agent::new(generation << 32 | i as u64, position).move_at(wanted)
                }
                _ => agent.move_at(wanted),
            }
        });
        let player = Agent::new(PLAYER, player_at(field.scene, self.time).into()).scripted();
        let player = matches!(field.scene, Scene::Siege | Scene::Horde).then_some(player);
        let moves = self.steering.step(agents.chain(player), dt);
        let walkers = field.positions.iter_mut().zip(&mut field.wanted);
        for ((position, wanted), step) in walkers.zip(moves.expect("the agents are valid")) {
            *position = (Vec2::from(*position) + Vec2::from(step.velocity) * dt).into();
            turn_back(*position, wanted, field.half_side);
        }
        (self.frame, self.time) = (frame + 1, self.time + dt);
    }

    fn positions(&self) -> &[[f32; 2]] {
        &self.field.positions
    }

    fn rewind(&mut self, saved: &Self) {
        self.steering.clone_from(&saved.steering);
        self.field.positions.clone_from(&saved.field.positions);
        self.field.wanted.clone_from(&saved.field.wanted);
        (self.frame, self.time) = (saved.frame, saved.time);
    }
}

/// Plays [`Scene::Walk`] or [`Scene::Siege`].
#[derive(Clone)]
pub struct DodgyGame {
    dodgy: Dodgy,
    scene: Scene,
    half_side: f32,
    all_pairs: bool,
    time: f32,
}

impl DodgyGame {
    pub fn new(scene: Scene, count: usize, all_pairs: bool) -> Self {
        let field = Field::new(scene, count);
        let mut dodgy = Dodgy::new(field.positions, field.wanted);
        // drove's agents start from rest too.
        dodgy.velocities.fill([0.0; 2]);
        Self { dodgy, scene, half_side: field.half_side, all_pairs, time: 0.0 }
    }
}

impl Game for DodgyGame {
    fn step(&mut self, dt: f32) {
        let player = player_at(self.scene, self.time);
        self.time += dt;
        for (&position, wanted) in self.dodgy.positions.iter().zip(&mut self.dodgy.wanted) {
            if self.scene == Scene::Siege {
                *wanted = ((player - Vec2::from(position)).normalize_or_zero() * MAX_SPEED).into();
            } else {
                turn_back(position, wanted, self.half_side);
            }
        }
        if self.all_pairs {
            self.dodgy.step_all_pairs(dt);
        } else {
            self.dodgy.step(dt);
        }
    }

    fn positions(&self) -> &[[f32; 2]] {
        &self.dodgy.positions
    }

    fn rewind(&mut self, saved: &Self) {
        self.dodgy.positions.clone_from(&saved.dodgy.positions);
        self.dodgy.velocities.clone_from(&saved.dodgy.velocities);
        self.dodgy.wanted.clone_from(&saved.dodgy.wanted);
        self.time = saved.time;
    }
}
