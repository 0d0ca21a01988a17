//! Survivors: stay alive until dawn, in a dungeon that fills with monsters.
//!
//! The rules alone, to be copied: it needs drove, glam and fastrand, and draws nothing.

use drove::{Agent, Error, Kind, PieceId, Steering, SteeringParams, Tiles};
use glam::{Vec2, vec2};
use std::collections::BTreeMap;

/// `#` is wall, `~` a pit, `=` a barricade, `S` where monsters come in and `@` the player.
pub const MAP: [&[u8; 33]; 21] = [
    b"#################################",
    b"#S......#...............#......S#",
    b"#.......#...............#.......#",
    b"#...............................#",
    b"#...............................#",
    b"#.......######==######..#.......#",
    b"###.#####............#..####..###",
    b"#.......#............#..........#",
    b"#.......#..#......#..#...~~~~...#",
    b"#.......=............#...~~~~...#",
    b"#..~~...=......@.........~~~~...#",
    b"#..~~...#.......................#",
    b"#.......#..#......#..#..........#",
    b"#.......#............#...#...#..#",
    b"###..####............#..........#",
    b"#.......#####..#######..####=####",
    b"#.......#...............#.......#",
    b"#...............................#",
    b"#...............................#",
    b"#S......#...............#......S#",
    b"#################################",
];
/// The side of a tile, in metres.
pub const TILE: f32 = 1.5;
pub const PLAYER: u64 = 0;
pub const BARRICADE_HEALTH: f32 = 12.0;
/// These are in seconds from the start.
pub const BOSS_TIME: f32 = 20.0;
pub const DAWN: f32 = 60.0;

const PIT: u8 = 1;
/// Collision layers.
const HERO: u32 = 1;
const WALKERS: u32 = 1 << 1;
const FLIERS: u32 = 1 << 2;
/// Monsters break a barricade rather than walk this many metres farther.
const BARRICADE_DETOUR: f32 = 6.0;
/// The player's health rises by this much for each kill.
const HEALING: f32 = 0.5;
const SPAWNS: [Class; 8] = {
    use Class::*;
    [Runner, Runner, Bat, Runner, Archer, Runner, Bat, Brute]
};
/// These are in seconds.
const SPAWN_INTERVAL: f32 = 0.15;
const RELOAD: f32 = 0.07;
const DASH_TIME: f32 = 0.25;
const DASH_COOLDOWN: f32 = 1.0;
const BUILD_COOLDOWN: f32 = 2.0;
const STUN_TIME: f32 = 0.12;
const KNOCKBACK_FADE: f32 = 0.12;
/// These are in metres and metres a second.
const GUN_RANGE: f32 = 10.0;
const SHOT_RADIUS: f32 = 0.1;
const BULLET_SPEED: f32 = 28.0;
const ARROW_SPEED: f32 = 11.0;
const DASH_SPEED: f32 = 11.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Player,
    Runner,
    Brute,
    Archer,
    Bat,
    Boss,
}

pub struct Stats {
    pub health: f32,
    damage: f32,
    /// A blow knocks back at this speed, times the attacker's weight over the victim's.
    knockback: f32,
    weight: f32,
}

impl Class {
    pub const ALL: [Self; 6] =
        [Self::Player, Self::Runner, Self::Brute, Self::Archer, Self::Bat, Self::Boss];

    pub fn stats(self) -> Stats {
        let (health, damage, knockback, weight) = match self {
            Self::Player => (100.0, 1.0, 4.0, 2.0),
            Self::Runner => (1.0, 2.0, 0.0, 1.0),
            Self::Brute => (6.0, 6.0, 5.0, 4.0),
            Self::Archer => (2.0, 2.0, 4.0, 1.0),
            Self::Bat => (1.0, 1.0, 0.0, 1.0),
            Self::Boss => (120.0, 10.0, 4.0, 12.0),
        };
        Stats { health, damage, knockback, weight }
    }

    pub fn tuning(self) -> SteeringParams {
        let mut params = match self {
            Self::Player => SteeringParams::new(0.4, 5.5),
            Self::Runner => SteeringParams::melee(0.35, 4.2),
            Self::Brute => SteeringParams::melee(0.65, 2.4),
            Self::Archer => SteeringParams::ranged(0.35, 3.0, 8.0),
            Self::Bat => SteeringParams::melee(0.25, 5.0),
            Self::Boss => SteeringParams::melee(1.2, 3.0),
        };
        params.route.terrain_speed[usize::from(PIT)] = 0.0;
        params.route.ignores_walls = self == Self::Bat;
        // The player goes where the stick says.
        params.crowd.avoidance = self != Self::Player;
        params
    }
}

/// What the player asks for in one step.
#[derive(Clone, Copy, Default)]
pub struct Input {
    /// No longer than 1.
    pub stick: Vec2,
    /// The gun aims itself.
    pub fire: bool,
    pub dash: bool,
    /// Drops a barricade behind the player.
    pub build: bool,
}

#[derive(Clone)]
pub struct Body {
    pub class: Class,
    pub position: Vec2,
    pub facing: Vec2,
    pub health: f32,
    /// When it was last hit.
    pub hit_at: f32,
    knockback: Vec2,
}

#[derive(Clone)]
pub struct Shot {
    pub shooter: Class,
    pub position: Vec2,
    pub velocity: Vec2,
}

#[derive(Clone)]
pub struct Barricade {
    pub piece: PieceId,
    pub centre: Vec2,
    pub health: f32,
}

#[derive(Clone)]
pub struct Survivors {
    pub steering: Steering<Vec2>,
    /// By class.
    pub kinds: Vec<Kind>,
    /// By id. The player stays here, even when dead.
    pub bodies: BTreeMap<u64, Body>,
    pub shots: Vec<Shot>,
    pub barricades: Vec<Barricade>,
    pub clock: f32,
    pub kills: usize,
    /// Whether the player won, once the game is over.
    pub won: Option<bool>,
    rng: fastrand::Rng,
    next_id: u64,
    next_spawn: f32,
    /// Seconds until the gun can fire.
    reload: f32,
    dashed_at: f32,
    built_at: f32,
}

impl Survivors {
    pub fn new(seed: u64) -> Result<Self, Error> {
        let mut steering = Steering::new(SteeringParams::default())?.with_seed(seed);
        let kinds = Class::ALL.iter().map(|class| steering.add_kind(class.tuning()));
        let kinds = kinds.collect::<Result<_, _>>()?;
        let (level, tiles) = (steering.level_mut(), Tiles::new(MAP[0].len(), MAP.len(), TILE));
        let grid = level.add_tiles(tiles, |column, row| MAP[row][column] == b'#')?;
        for (column, row) in tiles_of(b'~') {
            level.set_terrain(grid, column, row, PIT)?;
        }
        let mut game = Self {
            steering,
            kinds,
            bodies: BTreeMap::new(),
            shots: Vec::new(),
            barricades: Vec::new(),
            clock: 0.0,
            kills: 0,
            won: None,
            rng: fastrand::Rng::with_seed(seed),
            next_id: PLAYER,
            next_spawn: 0.0,
            reload: 0.0,
            dashed_at: f32::MIN,
            built_at: f32::MIN,
        };
        tiles_of(b'@').for_each(|tile| game.spawn(Class::Player, centre_of(tile)));
        tiles_of(b'=').try_for_each(|tile| game.add_barricade(centre_of(tile)))?;
        Ok(game)
    }

    pub fn player(&self) -> &Body {
        &self.bodies[&PLAYER]
    }

    pub fn step(&mut self, input: Input, dt: f32) -> Result<(), Error> {
        if self.won.is_some() {
            return Ok(());
        }
        self.clock += dt;
        self.send_monsters(dt);
        self.use_skills(input)?;
        self.steer(input.stick, dt)?;
        self.attack();
        self.reload = self.reload.max(0.0) - dt;
        if input.fire && self.reload < 0.0 {
            self.fire();
        }
        self.move_shots(dt);
        self.clear_away();
        Ok(())
    }

    fn send_monsters(&mut self, dt: f32) {
        let doors: Vec<_> = tiles_of(b'S').map(centre_of).collect();
        let door = doors[self.rng.usize(..doors.len())];
        if (self.clock - dt..self.clock).contains(&BOSS_TIME) {
            self.spawn(Class::Boss, door);
        } else if self.clock >= self.next_spawn {
            self.next_spawn += SPAWN_INTERVAL;
            let class = SPAWNS[self.rng.usize(..SPAWNS.len())];
            self.spawn(class, door);
        }
    }

    fn spawn(&mut self, class: Class, place: Vec2) {
        let clear = self.steering.level().nearest_walkable(place, class.tuning().radius);
        let (position, health) = (clear.unwrap_or(place), class.stats().health);
        let (facing, hit_at, knockback) = (Vec2::X, f32::MIN, Vec2::ZERO);
        self.bodies
            .insert(self.next_id, Body { class, position, facing, health, hit_at, knockback });
        self.next_id += 1;
    }

    fn use_skills(&mut self, input: Input) -> Result<(), Error> {
        if input.dash && self.clock >= self.dashed_at + DASH_COOLDOWN {
            self.dashed_at = self.clock;
        }
        if input.build && self.clock >= self.built_at + BUILD_COOLDOWN {
            let place = self.player().position - self.player().facing * TILE;
            if self.steering.level().line_of_sight(self.player().position, place, 0.0) {
                self.built_at = self.clock;
                self.add_barricade(place)?;
            }
        }
        Ok(())
    }

    fn add_barricade(&mut self, centre: Vec2) -> Result<(), Error> {
        let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
        let level = self.steering.level_mut();
        let piece = level.add_polygon(corners.map(|corner| centre + corner * TILE / 2.0))?;
        level.set_breakable(piece, Some(BARRICADE_DETOUR))?;
        self.barricades.push(Barricade { piece, centre, health: BARRICADE_HEALTH });
        Ok(())
    }

    fn steer(&mut self, stick: Vec2, dt: f32) -> Result<(), Error> {
        let dashing = self.clock < self.dashed_at + DASH_TIME;
        let run = stick * self.steering.params(self.kinds[Class::Player as usize])?.max_speed;
        let agents = self.bodies.iter().map(|(&id, body)| {
            let agent = Agent::new(id, body.position).with_kind(self.kinds[body.class as usize]);
            // With the right of way, the boss wades through its own horde.
            let agent = agent.with_priority((body.class == Class::Boss).into());
            let agent = agent.with_push(body.knockback);
            let stunned = self.clock < body.hit_at + STUN_TIME;
            let monster = if stunned { agent.stunned() } else { agent }.chase(PLAYER).with_team(1);
            match body.class {
                // On no layer and minding none, the player passes through bodies and shots.
                Class::Player if dashing => {
                    agent.move_at(run).with_push(stick * DASH_SPEED).with_layers(0).with_mask(0)
                }
                Class::Player => agent.move_at(run).with_layers(HERO).with_mask(WALKERS),
                Class::Bat => monster.with_layers(FLIERS).with_mask(FLIERS | HERO),
                _ => monster.with_layers(WALKERS).with_mask(WALKERS | HERO),
            }
        });
        let moves = self.steering.step(agents, dt)?;
        for (body, step) in self.bodies.values_mut().zip(moves) {
            body.position += step.velocity * dt;
            body.facing = step.facing;
            body.knockback *= KNOCKBACK_FADE / (KNOCKBACK_FADE + dt);
        }
        Ok(())
    }

    fn attack(&mut self) {
        let attacks = self.steering.moves().iter().filter(|step| step.attack);
        for step in attacks.copied().collect::<Vec<_>>() {
            let Body { class, position, .. } = self.bodies[&step.id];
            let aim = (self.player().position - position).normalize_or_zero();
            match step.piece {
                Some(piece) => self.hit_piece(piece, class),
                None if class == Class::Archer => {
                    self.shots.push(Shot { shooter: class, position, velocity: aim * ARROW_SPEED });
                }
                None => self.hit(PLAYER, class, aim),
            }
        }
    }

    /// Shoots at the nearest monster in sight.
    fn fire(&mut self) {
        let (position, level) = (self.player().position, self.steering.level());
        let near = self.steering.overlapping_bodies(position, GUN_RANGE, WALKERS | FLIERS);
        let mut places = near.iter().map(|id| self.bodies[id].position);
        if let Some(mark) = places.find(|&place| level.line_of_sight(position, place, SHOT_RADIUS))
        {
            let velocity = (mark - position).normalize_or(Vec2::X) * BULLET_SPEED;
            self.shots.push(Shot { shooter: Class::Player, position, velocity });
            self.reload += RELOAD;
        }
    }

    fn move_shots(&mut self, dt: f32) {
        for shot in std::mem::take(&mut self.shots) {
            let (from, to) = (shot.position, shot.position + shot.velocity * dt);
            let wall = self.steering.level().cast(from, to, SHOT_RADIUS);
            let end = wall.map_or(to, |wall| wall.position);
            let victims = if shot.shooter == Class::Player { WALKERS | FLIERS } else { HERO };
            match (self.steering.cast_bodies(from, end, SHOT_RADIUS, victims), wall) {
                (Some(body), _) => {
                    self.hit(body.id, shot.shooter, shot.velocity.normalize_or_zero())
                }
                (None, Some(wall)) => self.hit_piece(wall.piece, shot.shooter),
                (None, None) => self.shots.push(Shot { position: to, ..shot }),
            }
        }
    }

    fn hit(&mut self, id: u64, attacker: Class, direction: Vec2) {
        let Stats { damage, knockback, weight, .. } = attacker.stats();
        self.bodies.entry(id).and_modify(|body| {
            let ratio = weight / body.class.stats().weight;
            body.health -= damage;
            body.knockback += direction * knockback * ratio;
            // Gunfire would otherwise pin the heavy monsters for good.
            if ratio >= 1.0 || id == PLAYER {
                body.hit_at = self.clock;
            }
        });
    }

    fn hit_piece(&mut self, piece: PieceId, attacker: Class) {
        if let Some(barricade) = self.barricades.iter_mut().find(|each| each.piece == piece) {
            barricade.health -= attacker.stats().damage;
        }
    }

    fn clear_away(&mut self) {
        for broken in self.barricades.extract_if(.., |barricade| barricade.health <= 0.0) {
            self.steering.level_mut().remove(broken.piece);
        }
        let kills = self.bodies.extract_if(PLAYER + 1.., |_, body| body.health <= 0.0).count();
        self.kills += kills;
        let alive = self.player().health > 0.0;
        self.won = (!alive || self.clock >= DAWN).then_some(alive);
        self.bodies.entry(PLAYER).and_modify(|Body { class, health, .. }| {
            *health = class.stats().health.min(*health + HEALING * kills as f32 * f32::from(alive));
        });
    }
}

/// The column and row of each tile with this letter.
pub fn tiles_of(letter: u8) -> impl Iterator<Item = (usize, usize)> {
    let tiles = (0..MAP.len()).flat_map(|row| (0..MAP[row].len()).map(move |column| (column, row)));
    tiles.filter(move |&(column, row)| MAP[row][column] == letter)
}

pub fn centre_of((column, row): (usize, usize)) -> Vec2 {
    (vec2(column as f32, row as f32) + 0.5) * TILE
}
