//! Skirmish: lead an army over a river and up a ramp, and raze the enemy's buildings.
//!
//! The rules alone, to be copied: it needs drove, glam and fastrand, and draws nothing.

use drove::{Agent, Error, Kind, PieceId, Status, Steering, SteeringParams, Tiles};
use glam::{Vec2, vec2};
use std::collections::BTreeMap;

/// `#` is rock, which also stops shots. The other letters are in `TERRAINS`.
pub const MAP: [&[u8; 40]; 24] = [
    b".................~~.......^.............",
    b".................~~.......^.............",
    b"....##..........,,,,,.....^.............",
    b"....##.........,,,,,,,..../.............",
    b"...............,,,,,,,..../.............",
    b"................,,,,,.....^.............",
    b".................~~.......^.............",
    b"..........##.....~~.......^.............",
    b"..........##.....~~.......^......==.....",
    b"................,~~,......^......==.....",
    b"...............,,,,,,.....^^^^^^^//^^^^^",
    b"..............,,,,,,,,...........==.....",
    b"..............,,,,,,,,...........==.....",
    b"...............,,,,,,....##......==.....",
    b"................,~~,.....##......==.....",
    b".................~~..............==.....",
    b".................~~..............==.....",
    b".....==============================.....",
    b".....==============================.....",
    b".................~~.....................",
    b".................~~........,,,,.........",
    b".................~~.......,,,,,,....##..",
    b".................~~........,,,,.....##..",
    b".................~~.....................",
];
/// Each terrain's letter, and the share of top speed on it: grass, road, ramp, mud, water and cliff.
pub const TERRAINS: [(u8, f32); 6] =
    [(b'.', 0.7), (b'=', 1.0), (b'/', 0.5), (b',', 0.25), (b'~', 0.0), (b'^', 0.0)];
pub const MUD: u8 = 3;
/// The side of a tile, in metres.
pub const TILE: f32 = 2.0;
/// The teams.
pub const BLUE: u8 = 0;
pub const RED: u8 = 1;
/// Half the side of a building, in metres.
pub const BUILDING_SIZE: f32 = 2.5;
pub const BUILDING_HEALTH: f32 = 150.0;

/// A unit that is free to fight goes for enemies within this many metres.
const SIGHT: f32 = 10.0;
/// These are in seconds.
const TRAINING_TIME: f32 = 9.0;
const RAID_INTERVAL: f32 = 40.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Swordsman,
    Archer,
    Knight,
    Catapult,
    Tower,
}

pub struct Stats {
    pub health: f32,
    damage: f32,
}

impl Class {
    pub const ALL: [Self; 5] =
        [Self::Swordsman, Self::Archer, Self::Knight, Self::Catapult, Self::Tower];

    pub fn stats(self) -> Stats {
        let (health, damage) = match self {
            Self::Swordsman => (12.0, 1.5),
            Self::Archer => (6.0, 1.0),
            Self::Knight => (26.0, 3.0),
            Self::Catapult => (16.0, 8.0),
            Self::Tower => (60.0, 2.5),
        };
        Stats { health, damage }
    }

    pub fn tuning(self) -> SteeringParams {
        let mut params = match self {
            Self::Swordsman => SteeringParams::melee(0.4, 4.5),
            Self::Archer => SteeringParams::ranged(0.35, 4.5, 7.0),
            Self::Knight => SteeringParams::melee(0.65, 7.0),
            Self::Catapult => SteeringParams::ranged(0.9, 3.2, 11.0),
            // With no top speed it is a turret, and routes go round it.
            Self::Tower => SteeringParams::ranged(1.2, 0.0, 8.0),
        };
        for (speed, (_, share)) in params.route.terrain_speed.iter_mut().zip(TERRAINS) {
            *speed = share;
        }
        if self == Self::Catapult {
            params.route.terrain_speed[usize::from(MUD)] = 0.0;
            params.motion.max_turn_rate = Some(2.0);
            params.chase.attack_cooldown = 3.0;
        }
        params
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    /// Stand, and fight whatever comes into sight.
    Guard,
    /// Go there, whatever happens on the way.
    Move(Vec2),
    /// Go there and stay, and fight whatever comes into sight.
    AttackMove(Vec2),
    Attack(u64),
    /// Attack a building, and its defenders first.
    Raze(PieceId),
}

#[derive(Clone)]
pub struct Unit {
    pub class: Class,
    pub team: u8,
    pub position: Vec2,
    pub facing: Vec2,
    pub health: f32,
    pub order: Order,
    pub selected: bool,
    /// Where its last blow landed, and when.
    pub blow: (Vec2, f32),
    target: Option<u64>,
}

#[derive(Clone)]
pub struct Building {
    pub piece: PieceId,
    pub team: u8,
    pub centre: Vec2,
    pub health: f32,
}

#[derive(Clone)]
pub struct Skirmish {
    pub steering: Steering<Vec2>,
    /// By class.
    pub kinds: Vec<Kind>,
    /// By id.
    pub units: BTreeMap<u64, Unit>,
    pub buildings: Vec<Building>,
    pub clock: f32,
    /// Whether blue won, once the game is over.
    pub won: Option<bool>,
    rng: fastrand::Rng,
    next_id: u64,
}

impl Skirmish {
    pub fn new(seed: u64) -> Result<Self, Error> {
        let mut steering = Steering::new(SteeringParams::default())?.with_seed(seed);
        let kinds = Class::ALL.iter().map(|class| steering.add_kind(class.tuning()));
        let kinds = kinds.collect::<Result<_, _>>()?;
        let (level, tiles) = (steering.level_mut(), Tiles::new(MAP[0].len(), MAP.len(), TILE));
        let grid = level.add_tiles(tiles, |column, row| MAP[row][column] == b'#')?;
        for (row, letters) in MAP.iter().enumerate() {
            for (column, letter) in letters.iter().enumerate() {
                let terrain = TERRAINS.iter().position(|(other, _)| other == letter);
                level.set_terrain(grid, column, row, terrain.unwrap_or(0) as u8)?;
            }
        }
        let mut buildings = Vec::new();
        for (team, centre) in
            [(BLUE, vec2(6.0, 36.0)), (RED, vec2(74.0, 5.0)), (RED, vec2(63.0, 4.0))]
        {
            let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
            let piece = level.add_polygon(corners.map(|corner| centre + corner * BUILDING_SIZE))?;
            buildings.push(Building { piece, team, centre, health: BUILDING_HEALTH });
        }
        let (units, rng) = (BTreeMap::new(), fastrand::Rng::with_seed(seed));
        let mut game =
            Self { steering, kinds, units, buildings, clock: 0.0, won: None, rng, next_id: 0 };
        for (team, class, count, x, y) in [
            (BLUE, Class::Swordsman, 24, 19.0, 27.0),
            (BLUE, Class::Archer, 16, 12.0, 26.0),
            (BLUE, Class::Knight, 6, 20.0, 41.0),
            (BLUE, Class::Catapult, 3, 13.0, 42.0),
            (RED, Class::Swordsman, 12, 60.0, 31.0),
            (RED, Class::Knight, 3, 73.0, 29.0),
            (RED, Class::Archer, 8, 61.0, 16.0),
            (RED, Class::Swordsman, 8, 70.0, 12.0),
            (RED, Class::Tower, 1, 73.0, 18.0),
            (RED, Class::Tower, 1, 57.0, 12.0),
        ] {
            game.muster(team, class, count, vec2(x, y));
        }
        Ok(game)
    }

    /// Adds a loose block of units, which starts at `corner`.
    fn muster(&mut self, team: u8, class: Class, count: usize, corner: Vec2) {
        let (files, radius) = (count.isqrt() + 1, class.tuning().radius);
        for index in 0..count {
            let place = vec2((index % files) as f32, (index / files) as f32);
            let scatter = 0.2 * vec2(self.rng.f32(), self.rng.f32());
            let unit = Unit {
                class,
                team,
                position: corner + (place + scatter) * 2.6 * radius,
                facing: Vec2::X,
                health: class.stats().health,
                order: Order::Guard,
                selected: false,
                blow: (Vec2::ZERO, f32::MIN),
                target: None,
            };
            self.units.insert(self.next_id, unit);
            self.next_id += 1;
        }
    }

    /// Selects the blue units that touch the box with these opposite corners, and no others.
    pub fn select(&mut self, a: Vec2, b: Vec2) {
        for unit in self.units.values_mut() {
            let gap = unit.position.distance(unit.position.clamp(a.min(b), a.max(b)));
            unit.selected = unit.team == BLUE && gap <= unit.class.tuning().radius;
        }
    }

    /// Sends the selected units against the red unit or building at `point`, or else to that point.
    pub fn command(&mut self, point: Vec2, fight_on_the_way: bool) {
        let enemy = self.steering.overlapping_bodies(point, 0.0, layer(RED)).first().copied();
        let building = self.buildings.iter().find(|building| {
            building.team == RED && (point - building.centre).abs().max_element() <= BUILDING_SIZE
        });
        let order = match (enemy, building) {
            (Some(id), _) => Order::Attack(id),
            (None, Some(building)) => Order::Raze(building.piece),
            (None, None) if fight_on_the_way => Order::AttackMove(point),
            (None, None) => Order::Move(point),
        };
        self.units.values_mut().filter(|unit| unit.selected).for_each(|unit| unit.order = order);
    }

    pub fn step(&mut self, dt: f32) -> Result<(), Error> {
        if self.won.is_some() {
            return Ok(());
        }
        self.clock += dt;
        self.play_red(dt);
        self.steer(dt)?;
        self.attack();
        self.clear_away();
        Ok(())
    }

    /// Red's buildings train swordsmen, and now and then all its melee units raid blue's.
    fn play_red(&mut self, dt: f32) {
        let due = |interval: f32| self.clock % interval < dt && self.clock > dt;
        let (train, raid) = (due(TRAINING_TIME), due(RAID_INTERVAL));
        for index in 0..self.buildings.len() {
            let Building { piece, team, centre, .. } = self.buildings[index];
            if team == RED && train {
                self.muster(RED, Class::Swordsman, 1, centre + Vec2::Y * (BUILDING_SIZE + 1.0));
            } else if team == BLUE && raid {
                for unit in self.units.values_mut().filter(|unit| unit.team == RED) {
                    if matches!(unit.class, Class::Swordsman | Class::Knight) {
                        unit.order = Order::Raze(piece);
                    }
                }
            }
        }
    }

    fn agent(&self, id: u64, unit: &Unit) -> Agent<Vec2> {
        let agent = Agent::new(id, unit.position).with_kind(self.kinds[unit.class as usize]);
        let agent = agent.with_team(unit.team).with_layers(layer(unit.team));
        // Catapults are slow to turn, so the rest make way for them.
        let agent = agent.with_priority((unit.class == Class::Catapult).into());
        let enemies = !layer(unit.team);
        // The way to an enemy may lead out of sight of it, so a fight lasts while the target lives.
        let fights = unit.target.is_some_and(|target| self.units.contains_key(&target))
            || !self.steering.overlapping_bodies(unit.position, SIGHT, enemies).is_empty();
        match unit.order {
            Order::Move(point) => agent.move_to(point),
            Order::Attack(target) => agent.chase(target),
            _ if fights => agent.chase_nearest(enemies),
            Order::AttackMove(point) => agent.move_to(point),
            Order::Raze(piece) => agent.chase_piece(piece),
            Order::Guard => agent,
        }
    }

    fn steer(&mut self, dt: f32) -> Result<(), Error> {
        let agents: Vec<_> = self.units.iter().map(|(&id, unit)| self.agent(id, unit)).collect();
        let moves = self.steering.step(agents, dt)?;
        for (unit, step) in self.units.values_mut().zip(moves) {
            unit.position += step.velocity * dt;
            (unit.facing, unit.target) = (step.facing, step.target);
            let stands = |piece| self.buildings.iter().any(|building| building.piece == piece);
            unit.order = match (unit.order, step.status) {
                // It keeps its place in the group, and goes back there after a fight.
                (Order::Move(point), Status::Arrived) => Order::AttackMove(point),
                (Order::Attack(_), Status::NoTarget) => Order::Guard,
                (Order::Raze(piece), _) if !stands(piece) => Order::Guard,
                (order, _) => order,
            };
        }
        Ok(())
    }

    fn attack(&mut self) {
        for step in self.steering.moves().iter().filter(|step| step.attack) {
            let Unit { class, position, .. } = self.units[&step.id];
            let building = self.buildings.iter_mut().find(|each| Some(each.piece) == step.piece);
            let (health, mark) =
                match (building, step.target.and_then(|id| self.units.get_mut(&id))) {
                    (Some(Building { health, centre, .. }), _) => {
                        (health, position.clamp(*centre - BUILDING_SIZE, *centre + BUILDING_SIZE))
                    }
                    (None, Some(victim)) => (&mut victim.health, victim.position),
                    (None, None) => continue,
                };
            *health -= class.stats().damage;
            self.units.entry(step.id).and_modify(|unit| unit.blow = (mark, self.clock));
        }
    }

    fn clear_away(&mut self) {
        self.units.retain(|_, unit| unit.health > 0.0);
        for razed in self.buildings.extract_if(.., |building| building.health <= 0.0) {
            self.steering.level_mut().remove(razed.piece);
        }
        let stands = |team| self.buildings.iter().any(|building| building.team == team);
        self.won = (!stands(BLUE) || !stands(RED)).then(|| stands(BLUE));
    }
}

/// Each team is on a collision layer of its own, so that the other can look for it.
fn layer(team: u8) -> u32 {
    1 << team
}
