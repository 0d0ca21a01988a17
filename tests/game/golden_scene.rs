//! One run that uses every feature, and its hash. It needs nothing but drove and the game loop, and
//! no arithmetic that differs between machines, because `.ci/golden` builds it for other targets.

use super::game_loop::{Game, mix};
use drove::{
    Agent, FormationId, FormationShape, GoalsId, Kind, Move, Navigator, ObstacleId, PathId,
    PieceId, Status, Steering, SteeringParams, Tiles,
};

pub type Point = [f32; 3];

pub const DT: f32 = 1.0 / 30.0;
/// Ids below this have parts of their own.
const EXTRAS: u64 = 16;
const PLAYER: u64 = 0;
const CAPTAIN: u64 = 1;
const BROKEN: u64 = 2;
/// Its two ends on the ground plan.
const TELEPORTER: [[f32; 2]; 2] = [[-18.0, 14.0], [26.0, 26.0]];
/// Enough for every pass to be split among threads.
const THRONG: usize = 4500;

#[derive(Clone)]
pub struct GoldenScene {
    pub game: Game<Point>,
    /// The id of the agent at each of the game's positions.
    ids: Vec<u64>,
    pub frame: u32,
    /// Where the origin has been moved to.
    pub origin: Point,
    pub props: Props,
}

#[derive(Clone, Copy)]
pub struct Props {
    pub duellist: Kind,
    pub deer: Kind,
    pub bird: Kind,
    pub fish: Kind,
    pub zombie: Kind,
    pub carter: Kind,
    pub bat: Kind,
    pub exits: GoalsId,
    pub soldier: Kind,
    pub rifleman: Kind,
    pub rock: PieceId,
    pub road: PathId,
    pub beat: PathId,
    pub wedge: FormationId,
    pub door: PieceId,
    pub maze: PieceId,
    pub balloon: ObstacleId,
}

impl Props {
    fn build(steering: &mut Steering<Point>) -> Result<Self, drove::Error> {
        let mut duellist = SteeringParams::new(0.5, 5.0);
        duellist.crowd.squeeze = 0.3;
        (duellist.chase.max_attackers, duellist.motion.max_turn_rate) = (Some(2), Some(6.0));
        let mut deer = SteeringParams::new(0.4, 6.0);
        (deer.fear.layers, deer.herd.has_leader, deer.herd.graze_time) = (2, true, 1.0);
        let mut bird = SteeringParams::new(0.2, 8.0);
        (bird.flight.enabled, bird.flight.max_climb_rate) = (true, Some(3.0));
        (bird.flock.nearest, bird.fear.layers) = (Some(7), 2);

        let (mut carter, mut bat) = (SteeringParams::new(0.3, 5.0), SteeringParams::new(0.2, 5.0));
        carter.route.terrain_speed[..3].copy_from_slice(&[0.6, 1.0, 0.0]);
        (carter.route.terrain_cost[3], bat.route.ignores_walls) = (2.5, true);

        let level = steering.level_mut();
        level.add_bounds([-90.0, -90.0], [90.0, 90.0])?;
        level.add_polygon([[8.0, -14.0], [9.0, -14.0], [9.0, 9.0], [4.0, 10.0], [8.0, 8.0]])?;
        let rock = level.add_circle([-8.0, 6.0], 2.5)?;
        let door = level.add_segment([8.5, -14.0], [8.5, -30.0])?;
        let tiles = Tiles::new(12, 8, 2.0).with_origin([-30.0, -28.0]).with_open_outside();
        let maze =
            level.add_tiles(tiles, |column, row| column % 3 == 0 && (row + column) % 4 != 0)?;
        (0..12).try_for_each(|column| level.set_terrain(maze, column, 5, 1))?;
        level.add_area([[-20.0, -8.0], [0.0, -12.0], [2.0, -2.0], [-14.0, 2.0]], 3)?;
        level.add_area([[-16.0, -6.0], [-9.0, -14.0], [-7.0, -4.0]], 2)?;
        level.add_link(TELEPORTER[0], TELEPORTER[1], 2.0, 1)?;
        level.set_breakable(door, Some(3.0))?;
        steering.set_soft_bounds([-40.0, -1.0, -40.0], [40.0, 20.0, 40.0])?;
        steering.add_box([-3.0, 0.0, 14.0], [3.0, 15.0, 18.0])?;
        Ok(Self {
            duellist: steering.add_kind(duellist)?,
            deer: steering.add_kind(deer)?,
            bird: steering.add_kind(bird)?,
            fish: steering.add_kind(SteeringParams::flock_school(0.3, 3.0))?,
            zombie: steering.add_kind(SteeringParams::classic(0.4, 2.0))?,
            carter: steering.add_kind(carter)?,
            bat: steering.add_kind(bat)?,
            exits: steering.add_goals([
                [-28.0, 0.0, -25.0],
                [12.0, 0.0, 0.0],
                [30.0, 0.0, 32.0],
            ])?,
            soldier: steering.add_kind(SteeringParams::melee(0.4, 4.0))?,
            rifleman: steering.add_kind(SteeringParams::ranged(0.4, 3.0, 7.0))?,
            rock,
            road: steering.add_path([[0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [25.0, 0.0, -20.0]])?,
            beat: steering.add_loop([[0.0, 0.0, -5.0], [-12.0, 0.0, 0.0], [-4.0, 0.0, 12.0]])?,
            wedge: steering.add_formation(FormationShape::wedge(1.5))?,
            balloon: steering.add_sphere([0.0, 8.0, 0.0], 3.0)?,
            door,
            maze,
        })
    }
}

impl GoldenScene {
    pub fn new(extras: usize) -> Self {
        let mut steering = Steering::new(SteeringParams::default()).unwrap().with_seed(7);
        let props = Props::build(&mut steering).unwrap();
        let game = Game::on(steering, vec![[14.0, 0.0, 0.0], [-10.0, 0.0, 20.0], [0.0; 3]]);
        let ids = vec![PLAYER, CAPTAIN, BROKEN];
        let mut scene = Self { game, ids, frame: 0, origin: [0.0; 3], props };
        scene.spawn(extras, 24.0);
        scene
    }

    pub fn shuffled(mut self, shuffled: bool) -> Self {
        self.game.shuffled = shuffled;
        self
    }

    /// A copy of the game's half of the scene, on another steering.
    pub fn on(&self, steering: Steering<Point>) -> Self {
        let mut scene = self.clone();
        scene.game.steering = steering;
        scene
    }

    fn spawn(&mut self, count: usize, spread: f32) {
        let first = EXTRAS + 10_000 * u64::from(self.frame) + u64::from(self.frame % 16);
        for id in (first..).take(count) {
            let height = if matches!(id % 16, 4 | 5 | 15) { 9.0 + 5.0 * noise(id, 1) } else { 0.0 };
            let at = self.place([spread * noise(id, 0), height, spread * noise(id, 2)]);
            self.ids.push(id);
            self.game.positions.push(at);
        }
    }

    /// A fixed place in the world, as seen from the present origin.
    fn place(&self, point: Point) -> Point {
        std::array::from_fn(|axis| point[axis] - self.origin[axis])
    }

    pub fn agents(&self) -> Vec<Agent<Point>> {
        let props = self.props;
        let part = |(&id, &at): (&u64, &Point)| {
            let agent = Agent::new(id, at);
            match (id, id % 16) {
                (PLAYER, _) => agent.scripted().with_layers(3),
                (CAPTAIN, _) => agent.follow_path(props.road).with_max_speed(2.5).with_priority(1),
                (BROKEN, _) => agent.with_radius(f32::NAN),
                (_, 0 | 7) if id / 16 % 2 == 0 => {
                    let (team, kind) =
                        ((id % 2) as u8, [props.soldier, props.rifleman][id as usize / 32 % 2]);
                    let soldier = agent
                        .with_kind(kind)
                        .with_team(team)
                        .with_layers(4 << team)
                        .chase_nearest(8 >> team);
                    if (id + u64::from(self.frame) / 20).is_multiple_of(5) {
                        soldier.stunned()
                    } else {
                        soldier
                    }
                }
                (_, 14) if id / 16 % 2 == 0 => {
                    agent.with_kind(props.soldier).chase_piece(props.rock)
                }
                (_, 0) => agent.chase(PLAYER).with_radius(0.5 + 0.25 * noise(id, 3)),
                (_, 1) if id % 64 == 1 && self.frame % 50 > 35 => agent.chase(PLAYER).stunned(),
                (_, 1) => agent.chase(PLAYER).with_kind(props.duellist),
                (_, 2) => agent.herd().with_kind(props.deer),
                (_, 3) => agent
                    .herd_around(self.place([-20.0, 0.0, 20.0]))
                    .with_kind(props.deer)
                    .with_group(1),
                (_, 4) => agent.flock().with_kind(props.bird),
                (_, 5) => agent
                    .flock_to(self.place([0.0, 8.0, 25.0]))
                    .with_kind(props.bird)
                    .with_ground_height(self.place([0.0, 3.0, 0.0])[1]),
                (_, 6) => agent.flee(PLAYER).with_team(1).with_facing([0.0, 0.0, 1.0]),
                (_, 7) if id % 32 == 7 => agent.move_to_any(props.exits).with_kind(props.carter),
                (_, 7) => agent.wander().with_mask(2),
                (_, 8) if id % 64 == 8 => agent.follow(PLAYER).with_kind(props.bat),
                (_, 8) => agent.follow(CAPTAIN),
                (_, 9) => agent.follow_path(props.beat),
                (_, 10) => agent.in_formation(CAPTAIN, props.wedge),
                (_, 11) => {
                    agent.move_to(self.place([16.0, 0.0, -10.0])).with_acceptance_radius(0.5)
                }
                (_, 12) => agent.move_at([1.0, 0.0, 0.5]).with_push([0.0, 0.0, -1.0]),
                (_, 13) if id % 32 == 13 => agent.with_velocity([0.5, 0.0, 0.0]),
                (_, 13) => agent.chase(PLAYER),
                (_, 14) => agent.chase(PLAYER).with_kind(props.zombie),
                _ => agent.flock().with_kind(props.fish),
            }
        };
        self.ids.iter().zip(&self.game.positions).map(part).collect()
    }

    /// Plays one frame of the story.
    pub fn advance(&mut self) {
        self.change_the_world().unwrap();
        self.game.dt = if self.frame == 100 { 0.0 } else { DT };
        let agents = self.agents();
        let order = |agent: Agent<Point>| agents[agent.id() as usize];
        if (200..230).contains(&self.frame) {
            self.game.step_with(&Fence(self.place([0.0; 3])), order);
        } else {
            self.game.step(order);
        }
        let landing = self.place([TELEPORTER[1][0], 0.0, TELEPORTER[1][1]]);
        for (&id, at) in self.ids.iter().zip(&mut self.game.positions) {
            if self.game.steering.move_of(id).is_some_and(|step| step.status == Status::AtLink) {
                *at = landing;
            }
        }
        let player_speed = if self.frame % 240 < 120 { 2.0 } else { -2.0 };
        self.game.positions[PLAYER as usize][2] += player_speed * self.game.dt;
        self.frame += 1;
    }

    fn change_the_world(&mut self) -> Result<(), drove::Error> {
        let (steering, props) = (&mut self.game.steering, self.props);
        match self.frame {
            30 => steering.set_think_budget(0),
            400 => steering.set_think_budget(u32::MAX),
            60 => assert!(steering.level_mut().remove(props.door)),
            90 => steering.level_mut().set_tile(props.maze, 3, 2, false)?,
            110 => steering.level_mut().set_terrain(props.maze, 4, 5, 2)?,
            120 => steering.set_params(Kind::DEFAULT, SteeringParams::new(0.4, 5.0))?,
            150 => _ = steering.forget(CAPTAIN),
            170 => assert!(steering.remove_obstacle(props.balloon)),
            260 => self.spawn(THRONG, 80.0),
            264 => {
                self.ids.truncate(self.ids.len() - THRONG);
                self.game.positions.truncate(self.ids.len());
            }
            300 => self.shift_origin([64.0, 4.0, -32.0]),
            330 => steering.restore(&steering.snapshot())?,
            frame if frame % 7 == 6 => {
                self.ids.remove(3);
                self.game.positions.remove(3);
                self.spawn(1, 24.0);
            }
            _ => {}
        }
        Ok(())
    }

    pub fn shift_origin(&mut self, offset: Point) {
        self.game.steering.shift_origin(offset).unwrap();
        for (axis, offset) in offset.into_iter().enumerate() {
            self.origin[axis] += offset;
            self.game.positions.iter_mut().for_each(|at| at[axis] -= offset);
        }
    }

    /// The last moves, in the order of the positions.
    pub fn moves(&self) -> impl Iterator<Item = &Move<Point>> {
        self.ids.iter().map(|&id| self.game.steering.move_of(id).unwrap())
    }

    /// Plays on, and hashes every bit of every move.
    pub fn hash_of_next(&mut self, frames: u32) -> u64 {
        (0..frames).fold(0, |hash, _| {
            self.advance();
            self.moves().fold(hash, hash_move)
        })
    }
}

/// A game's own navigator: a fence runs from this post towards -z, and the way round is past it.
struct Fence(Point);

impl Navigator<Point> for Fence {
    fn line_of_sight(&self, from: Point, to: Point, _: f32) -> bool {
        let [x, _, z] = self.0;
        (from[0] < x) == (to[0] < x) || from[2].max(to[2]) > z
    }

    fn nearest_walkable(&self, point: Point, _: f32) -> Option<Point> {
        Some(point)
    }

    fn next_waypoint(&self, from: Point, _: Point, _: f32) -> Option<Point> {
        Some([self.0[0], from[1], self.0[2] + 2.0])
    }
}

/// The hash that `tests/fixtures/golden.txt` holds.
pub fn golden_hash(shuffled: bool) -> u64 {
    let mut scene = GoldenScene::new(160).shuffled(shuffled);
    mix(
        mix(scene.hash_of_next(600), hash_of_a_world_that_wraps(shuffled)),
        hash_of_a_camp(shuffled),
    )
}

/// Two walk through a crowd that lies dormant, and that the rest of the run leaves no peace for.
fn hash_of_a_camp(shuffled: bool) -> u64 {
    let positions = (0..300).map(|id| [0.9 * (id / 6) as f32, 0.9 * (id % 6) as f32]).collect();
    let mut game: Game<[f32; 2]> =
        Game::on(Steering::new(SteeringParams::default()).unwrap(), positions);
    (game.dt, game.shuffled) = (DT, shuffled);
    game.steering.set_think_budget(0);
    (0..150).fold(0, |hash, frame| {
        game.step(
            |agent| if agent.id() < 2 && frame > 20 { agent.move_to([30.0, 2.0]) } else { agent },
        );
        (0..game.positions.len()).fold(hash, |hash, id| hash_move(hash, &game.of(id)))
    })
}

/// In 2D, and apart from the rest because such a world can have no level.
fn hash_of_a_world_that_wraps(shuffled: bool) -> u64 {
    let steering = Steering::new(SteeringParams::default()).unwrap();
    let positions = (0..80).map(|id| [20.0 * noise(id, 0), 15.0 * noise(id, 1)]).collect();
    let mut game: Game<[f32; 2]> = Game::on(steering.with_wrap([40.0, 30.0]).unwrap(), positions);
    (game.dt, game.shuffled) = (DT, shuffled);
    (0..200).fold(0, |hash, _| {
        game.step(|agent| match agent.id() % 5 {
            0 => agent.chase(1),
            1 => agent.herd(),
            2 => agent.move_to([39.0, 1.0]),
            _ => agent.flock(),
        });
        (0..game.positions.len()).fold(hash, |hash, id| hash_move(hash, &game.of(id)))
    })
}

fn hash_move<const N: usize>(hash: u64, step: &Move<[f32; N]>) -> u64 {
    let vectors = [step.destination, step.velocity, step.facing];
    let floats = vectors.into_iter().flatten().chain([
        step.acceptance_radius,
        step.bank,
        step.distance_left,
    ]);

    let status =
        format!("{:?}", (step.status, step.target, step.piece.is_some(), step.waiting_for))
            .into_bytes();
    let flags = [step.attack, step.destination_changed];
    (floats.map(|x| x.to_bits().into()))
        .chain(status.into_iter().map(u64::from))
        .chain(flags.map(u64::from))
        .fold(mix(hash, step.id), mix)
}

/// From -1 to 1.
fn noise(id: u64, stream: u64) -> f32 {
    (mix(id, stream) >> 48) as f32 / 32_768.0 - 1.0
}
