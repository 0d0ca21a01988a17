//! Calls everything on a `Steering`, in any order.

use super::{draw::Draw, level, pure};
use drove::{
    Agent, FormationId, FormationShape, Kind, Move, Navigator, ObstacleId, PathId, PieceId,
    Steering, SteeringParams, Up,
};

const MOST_AGENTS: usize = 48;
const MOST_CALLS: usize = 64;

pub fn drive(bytes: &[u8]) {
    let draw = &mut Draw::new(bytes);
    if draw.flag() {
        Game::<3>::new(draw).play(draw, add_obstacle);
    } else {
        Game::<2>::new(draw).play(draw, |_, _| None);
    }
}

fn add_obstacle(draw: &mut Draw, steering: &mut Steering<[f32; 3]>) -> Option<ObstacleId> {
    if draw.flag() {
        steering.add_sphere(draw.point(), draw.length()).ok()
    } else {
        steering.add_box(draw.point(), draw.point()).ok()
    }
}

type AddObstacle<const N: usize> = fn(&mut Draw, &mut Steering<[f32; N]>) -> Option<ObstacleId>;

struct Game<const N: usize> {
    steering: Steering<[f32; N]>,
    /// An earlier state to go back to, which makes later handles stale.
    earlier: Steering<[f32; N]>,
    roles: Vec<Role<N>>,
    kinds: Vec<Kind>,
    paths: Vec<PathId>,
    formations: Vec<FormationId>,
    obstacles: Vec<ObstacleId>,
    pieces: Vec<PieceId>,
}

/// An agent, as a function of where it has got to.
struct Role<const N: usize> {
    id: u64,
    at: [f32; N],
    traits: Vec<Trait<N>>,
}

type Trait<const N: usize> = Box<dyn Fn(Agent<[f32; N]>) -> Agent<[f32; N]>>;

impl<const N: usize> Game<N> {
    fn new(draw: &mut Draw) -> Self {
        let mut steering = Steering::new(tuning(draw))
            .or_else(|_| Steering::new(SteeringParams::default()))
            .unwrap()
            .with_up(draw.pick(&[Up::Y, Up::Z, Up::X]));
        steering.set_route_budget(draw.pick(&[100_000, 2_000, 0]));
        Self {
            earlier: steering.clone(),
            steering,
            roles: Vec::new(),
            kinds: vec![Kind::DEFAULT],
            paths: Vec::new(),
            formations: Vec::new(),
            obstacles: Vec::new(),
            pieces: Vec::new(),
        }
    }

    fn play(mut self, draw: &mut Draw, add_obstacle: AddObstacle<N>) {
        for _ in 0..MOST_CALLS {
            match draw.below(8) {
                _ if draw.is_spent() => break,
                0..=2 => self.step(draw),
                3..=5 => self.cast(draw),
                _ => self.configure(draw, add_obstacle),
            }
        }
        self.step(draw);
    }

    fn step(&mut self, draw: &mut Draw) {
        let (dt, lent) = (draw.dt(), (draw.below(8) == 7).then(|| Liar(draw.point(), draw.byte())));
        for _ in 0..1 + draw.below(6) {
            let agents = self.roles.iter().map(|role| {
                role.traits.iter().fold(Agent::new(role.id, role.at), |agent, add| add(agent))
            });
            let moves = match &lent {
                Some(liar) => self.steering.step_with(agents, dt, liar),
                None => self.steering.step(agents, dt),
            };
            let Ok(moves) = moves else { return };
            assert_eq!(moves.len(), self.roles.len());
            for (role, step) in self.roles.iter_mut().zip(moves) {
                assert_safe(step);
                role.at = std::array::from_fn(|axis| role.at[axis] + step.velocity[axis] * dt);
            }
        }
    }

    fn cast(&mut self, draw: &mut Draw) {
        let (id, at) = (id(draw), draw.point());
        let traits = vec![self.goal(draw), self.quirk(draw), self.quirk(draw)];
        match self.roles.iter().position(|role| role.id == id) {
            Some(index) => match draw.below(4) {
                0 => drop(self.roles.swap_remove(index)),
                1 => self.roles[index].at = at,
                _ => self.roles[index].traits = traits,
            },
            None if self.roles.len() < MOST_AGENTS => self.roles.push(Role { id, at, traits }),
            None => {}
        }
    }

    fn goal(&self, draw: &mut Draw) -> Trait<N> {
        let (goal, point) = (draw.below(16), draw.point());
        let other = self.roles.get(draw.below(3)).map_or(0, |role| role.id);
        let (path, formation) = (draw.any_of(&self.paths), draw.any_of(&self.formations));
        let first = other as usize;
        Box::new(move |agent| match (goal, path, formation) {
            (0, ..) => agent,
            (1, ..) => agent.scripted(),
            (2, ..) => agent.herd(),
            (3, ..) => agent.herd_around(point),
            (4, ..) => agent.flock(),
            (5, ..) => agent.flock_to(point),
            (6, ..) => agent.flee(other),
            (7, ..) => agent.wander(),
            (8, ..) => agent.follow(other),
            (9, ..) => agent.move_to(point),
            (10, ..) => agent.move_at(point),
            (11, Some(path), _) => agent.follow_path(path),
            (12, Some(path), _) => agent.follow_path_from(path, first),
            (13 | 14, _, Some(formation)) => agent.in_formation(other, formation),
            _ => agent.chase(other),
        })
    }

    fn quirk(&self, draw: &mut Draw) -> Trait<N> {
        let (quirk, vector, length, small) =
            (draw.below(16), draw.point(), draw.length(), draw.byte());
        let kind = draw.pick(&self.kinds);
        Box::new(move |agent| match quirk {
            0 => agent.with_velocity(vector),
            1 => agent.with_facing(vector),
            2 => agent.with_push(vector),
            3 => agent.with_radius(length),
            4 => agent.with_max_speed(length),
            5 => agent.with_acceptance_radius(length),
            6 => agent.with_group(u32::MAX * u32::from(small % 2)),
            7 => agent.with_priority([i16::MIN, -1, 1, i16::MAX][usize::from(small % 4)]),
            8 => agent.with_layers(small.into()),
            9 => agent.with_mask(small.into()),
            _ => agent.with_kind(kind),
        })
    }

    fn configure(&mut self, draw: &mut Draw, add_obstacle: AddObstacle<N>) {
        let steering = &mut self.steering;
        match draw.below(22) {
            0 | 1 => self.kinds.extend(steering.add_kind(tuning(draw))),
            2 => drop(steering.set_params(draw.pick(&self.kinds), tuning(draw))),
            3 => self.paths.extend(steering.add_path(draw.points::<N>(4))),
            4 => self.paths.extend(steering.add_loop(draw.points::<N>(4))),
            5 | 6 => self.formations.extend(steering.add_formation(shape(draw))),
            7 => self.obstacles.extend(add_obstacle(draw, steering)),
            8 => {
                draw.any_of(&self.paths).map(|path| steering.remove_path(path));
                draw.any_of(&self.formations).map(|shape| steering.remove_formation(shape));
                draw.any_of(&self.obstacles).map(|solid| steering.remove_obstacle(solid));
                steering.clear_soft_bounds();
            }
            9 => drop(steering.set_soft_bounds(draw.point(), draw.point())),
            10 => {
                if let Ok(wrapped) = steering.clone().with_wrap(draw.point().map(f32::abs)) {
                    *steering = wrapped;
                }
            }
            11 => _ = steering.forget(id(draw)),
            17 => steering.watch(draw.flag().then(|| id(draw))),
            12 => self.earlier.clone_from(steering),
            13 => steering.clone_from(&self.earlier),
            14 => {
                let offset = draw.point();
                if steering.shift_origin(offset).is_ok() {
                    for role in &mut self.roles {
                        role.at = std::array::from_fn(|axis| role.at[axis] - offset[axis]);
                    }
                }
            }
            15 => {
                let snapshot = steering.snapshot();
                #[cfg(feature = "serde")]
                let snapshot =
                    postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap();
                steering.restore(&snapshot).unwrap();
            }
            16 => {
                pure::question(draw, steering.neighbours());
                steering.move_of(id(draw)).into_iter().for_each(assert_safe);
                let _ = steering.waypoint_of(id(draw));
                let _ = steering.herd_leader(draw.pick(&self.kinds), 0);
            }
            _ => level::edit(draw, steering.level_mut(), &mut self.pieces),
        }
    }
}

pub fn assert_safe<const N: usize>(step: &Move<[f32; N]>) {
    let mut numbers = [step.destination, step.velocity]
        .into_iter()
        .flatten()
        .chain([step.acceptance_radius, step.bank]);
    assert!(numbers.all(f32::is_finite), "not finite: {step:?}");
    let facing: f32 = step.facing.iter().map(|x| x * x).sum();
    assert!((facing - 1.0).abs() < 1e-3, "the facing is no unit vector: {step:?}");
}

fn id(draw: &mut Draw) -> u64 {
    u64::from(draw.byte() % 64).wrapping_sub(2)
}

fn shape(draw: &mut Draw) -> FormationShape {
    match draw.below(5) {
        0 => FormationShape::line(draw.length()),
        1 => FormationShape::column(draw.length()),
        2 => FormationShape::wedge(draw.length()),
        3 => FormationShape::ring(draw.length()),
        _ => FormationShape::custom(draw.points::<2>(3)),
    }
}

fn tuning(draw: &mut Draw) -> SteeringParams {
    let bases = [
        SteeringParams::new,
        SteeringParams::new,
        SteeringParams::classic,
        SteeringParams::flock_mill,
    ];
    let mut params = draw.pick(&bases)(draw.length(), draw.length());
    let SteeringParams {
        height,
        motion,
        crowd,
        chase,
        herd,
        flock,
        wander,
        follow,
        fear,
        flight,
        ..
    } = &mut params;
    let flags = [
        &mut crowd.avoidance,
        &mut crowd.contacts,
        &mut chase.commit_to_attack,
        &mut chase.surround,
        &mut herd.has_leader,
        &mut flock.zoned,
        &mut flight.enabled,
    ];
    for flag in flags {
        *flag ^= draw.below(4) == 3;
    }
    let limits = [
        &mut motion.max_acceleration,
        &mut motion.max_turn_rate,
        &mut motion.facing_rate,
        &mut flight.max_climb_rate,
    ];
    for limit in limits {
        *limit = if draw.below(4) == 3 { draw.flag().then(|| draw.length()) } else { *limit };
    }
    chase.max_attackers = draw.pick(&[None, None, Some(0), Some(2)]).filter(|_| chase.surround);
    flock.nearest = draw.pick(&[None, None, Some(1), Some(32)]);
    crowd.max_neighbours = draw.pick(&[10, 1, 32]);
    fear.layers = draw.pick(&[0, 0, 1, 2]);
    let numbers = [
        height,
        &mut motion.acceptance_radius,
        &mut crowd.look_ahead,
        &mut crowd.think_interval,
        &mut chase.acceptance_radius,
        &mut chase.separation_radius,
        &mut chase.separation_strength,
        &mut chase.scan_interval,
        &mut chase.attack_range,
        &mut chase.attack_cooldown,
        &mut chase.lead_time,
        &mut chase.keep_distance,
        &mut herd.radius,
        &mut herd.scan_interval,
        &mut herd.patrol_radius,
        &mut herd.acceptance_radius,
        &mut herd.graze_time,
        &mut herd.rejoin_radius,
        &mut herd.spacing,
        &mut herd.pace,
        &mut herd.travel_time,
        &mut herd.travel_interval,
        &mut herd.home_radius,
        &mut flock.separation_radius,
        &mut flock.alignment_radius,
        &mut flock.cohesion_radius,
        &mut flock.separation_weight,
        &mut flock.alignment_weight,
        &mut flock.cohesion_weight,
        &mut flock.goal_weight,
        &mut flock.view_angle,
        &mut flock.min_speed,
        &mut flock.noise,
        &mut flock.response_time,
        &mut flock.scan_interval,
        &mut wander.pace,
        &mut wander.interval,
        &mut follow.gap,
        &mut follow.waypoint_radius,
        &mut fear.radius,
        &mut fear.strength,
        &mut fear.safe_distance,
        &mut flight.max_bank,
        &mut flight.bank_acceleration,
    ];
    for _ in 0..draw.below(4) {
        // Mostly the edges of what is allowed, or the tuning would seldom get past validation.
        let (index, extreme) = (draw.below(numbers.len()), draw.extreme());
        *numbers[index] = draw.pick(&[0.0, 1e-45, 1e-15, 1.0, 1e15, 1e15, extreme]);
    }
    params
}

/// A navigator that gives one answer to everything, however absurd.
struct Liar<const N: usize>([f32; N], u8);

impl<const N: usize> Navigator<[f32; N]> for Liar<N> {
    fn line_of_sight(&self, from: [f32; N], to: [f32; N], _: f32) -> bool {
        self.1 & 1 == 1 && (from[0] < 0.0) == (to[0] < 0.0)
    }

    fn nearest_walkable(&self, point: [f32; N], _: f32) -> Option<[f32; N]> {
        (self.1 & 2 == 2).then_some(if self.1 & 4 == 4 { self.0 } else { point })
    }

    fn next_waypoint(&self, _: [f32; N], _: [f32; N], _: f32) -> Option<[f32; N]> {
        (self.1 & 8 == 8).then_some(self.0)
    }
}
