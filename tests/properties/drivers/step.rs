//! Calls everything on a `Steering`, in any order.

use super::agents::{Goal, Known, Setting};
use super::input::{Dt, Few, Id, Length, Pick, Point};
use super::{Run, level::Edit, pure::Query, tuning::Tuning};
use arbitrary::Arbitrary;
use drove::{
    Agent, FormationShape, Kind, Move, Navigator, ObstacleId, PieceId, Steering, SteeringParams, Up,
};

/// So few agents are gone after that many share a target.
const MOST_TARGETS: usize = 3;

#[derive(Arbitrary, Clone, Debug)]
pub struct Start {
    is_3d: bool,
    up: Pick,
    route_budget: Pick,
    think_budget: Pick,
    tuning: Tuning,
    /// Every run ends with this, so that its last calls are put to use.
    last: Steps,
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Call {
    Step(Steps),
    /// Spawns an agent. If its id is in use, that agent is changed instead.
    Cast(Role, Recast),
    Configure(Change),
}

#[derive(Arbitrary, Clone, Debug)]
pub struct Steps {
    count: Pick,
    dt: Dt,
    /// One time in eight, the steps are under the liar.
    lent: Pick,
    liar: Liar,
}

#[derive(Arbitrary, Clone, Debug)]
pub struct Role {
    id: Id,
    at: Point,
    goal: Goal,
    kind: Pick,
    settings: Few<Setting, 2>,
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Recast {
    Order,
    Teleport,
    Remove,
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Change {
    /// One that gives out a handle, or edits the level.
    Build(Build),
    Maintain(Maintain),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Build {
    /// Several at once, since a level needs many more edits than it does paths.
    Level(Few<Edit, 3>),
    Kind(Tuning),
    Path {
        waypoints: Few<Point, 4>,
        looped: bool,
    },
    Goals(Few<Point, 4>),
    Formation(Shape),
    Obstacle(Obstacle),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Maintain {
    SetParams(Pick, Tuning),
    /// Removes a path, a formation, a set of goals, an obstacle and the soft bounds.
    Remove(Pick),
    SoftBounds(Point, Point),
    Wrap(Point),
    Forget(Id),
    Watch(Option<Id>),
    KeepClone,
    /// Which makes later handles stale.
    GoBackToClone,
    ShiftOrigin(Point),
    SaveAndLoad,
    Ask(Query, Id, Pick),
    CastBodies(Point, Point, Length),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Shape {
    Line(Length),
    Column(Length),
    Wedge(Length),
    Ring(Length),
    Custom(Few<Point, 3>),
}

#[derive(Arbitrary, Clone, Debug)]
pub enum Obstacle {
    Sphere(Point, Length),
    Box(Point, Point),
}

pub fn drive(run: Run<Start, Call>) {
    if run.start.is_3d {
        play::<3>(run, |steering, obstacle| match obstacle {
            Obstacle::Sphere(centre, radius) => steering.add_sphere(centre.get(), radius.0).ok(),
            Obstacle::Box(low, high) => steering.add_box(low.get(), high.get()).ok(),
        });
    } else {
        play::<2>(run, |_, _| None);
    }
}

type AddObstacle<const N: usize> = fn(&mut Steering<[f32; N]>, Obstacle) -> Option<ObstacleId>;

/// Not the shared game loop, for which a refused step is a failure.
struct Session<const N: usize> {
    steering: Steering<[f32; N]>,
    earlier: Steering<[f32; N]>,
    roles: Vec<Role>,
    known: Known,
    obstacles: Vec<ObstacleId>,
    pieces: Vec<PieceId>,
}

fn play<const N: usize>(Run { start, calls }: Run<Start, Call>, add_obstacle: AddObstacle<N>) {
    let mut steering = Steering::new(start.tuning.params())
        .or_else(|_| Steering::new(SteeringParams::default()))
        .unwrap()
        .with_up(start.up.of(&[Up::Y, Up::Z, Up::X]).unwrap());
    steering.set_route_budget(start.route_budget.of(&[100_000, 2_000, 0]).unwrap());
    steering.set_think_budget(start.think_budget.of(&[1_024, 3, 0]).unwrap());
    let mut session = Session {
        earlier: steering.clone(),
        steering,
        roles: Vec::new(),
        known: Known { kinds: vec![Kind::DEFAULT], ..Known::default() },
        obstacles: Vec::new(),
        pieces: Vec::new(),
    };
    for call in calls {
        match call {
            Call::Step(steps) => session.step(&steps),
            Call::Cast(role, recast) => session.cast(role, recast),
            Call::Configure(Change::Build(build)) => session.build(build, add_obstacle),
            Call::Configure(Change::Maintain(change)) => session.maintain(change),
        }
    }
    session.step(&start.last);
}

impl<const N: usize> Session<N> {
    fn agent(&self, role: &Role) -> Agent<[f32; N]> {
        let agent = role.goal.give(Agent::new(role.id.0, role.at.get()), &self.known, &self.pieces);
        let agent = agent.with_kind(role.kind.of(&self.known.kinds).unwrap());
        role.settings.0.iter().fold(agent, |agent, setting| setting.give(agent))
    }

    fn step(&mut self, &Steps { count, dt: Dt(dt), lent, ref liar }: &Steps) {
        for _ in 0..=count.index(6).unwrap() {
            let agents: Vec<_> = self.roles.iter().map(|role| self.agent(role)).collect();
            let moves = match lent.index(8) {
                Some(7) => self.steering.step_with(agents, dt, liar),
                _ => self.steering.step(agents, dt),
            };
            let Ok(moves) = moves else { return };
            assert_eq!(moves.len(), self.roles.len());
            for (role, step) in self.roles.iter_mut().zip(moves) {
                assert_safe(step);
                role.at.0.iter_mut().zip(step.velocity).for_each(|(at, speed)| *at += speed * dt);
            }
        }
    }

    fn cast(&mut self, role: Role, recast: Recast) {
        match (self.roles.iter().position(|other| other.id.0 == role.id.0), recast) {
            (None, _) => {
                self.known.targets.push(role.id.0);
                self.known.targets.truncate(MOST_TARGETS);
                self.roles.push(role);
            }
            (Some(old), Recast::Order) => self.roles[old] = Role { at: self.roles[old].at, ..role },
            (Some(old), Recast::Teleport) => self.roles[old].at = role.at,
            (Some(old), Recast::Remove) => drop(self.roles.swap_remove(old)),
        }
    }

    fn build(&mut self, build: Build, add_obstacle: AddObstacle<N>) {
        let (steering, known) = (&mut self.steering, &mut self.known);
        match build {
            Build::Level(Few(edits)) => {
                edits
                    .into_iter()
                    .for_each(|edit| edit.make(steering.level_mut(), &mut self.pieces));
            }
            Build::Kind(tuning) => known.kinds.extend(steering.add_kind(tuning.params())),
            Build::Path { waypoints, looped } => known.paths.extend(match looped {
                true => steering.add_loop(waypoints.get::<N>()),
                false => steering.add_path(waypoints.get::<N>()),
            }),
            Build::Goals(points) => known.goal_sets.extend(steering.add_goals(points.get::<N>())),
            Build::Formation(shape) => {
                known.formations.extend(steering.add_formation(match shape {
                    Shape::Line(spacing) => FormationShape::line(spacing.0),
                    Shape::Column(spacing) => FormationShape::column(spacing.0),
                    Shape::Wedge(spacing) => FormationShape::wedge(spacing.0),
                    Shape::Ring(spacing) => FormationShape::ring(spacing.0),
                    Shape::Custom(offsets) => FormationShape::custom(offsets.get::<2>()),
                }))
            }
            Build::Obstacle(obstacle) => self.obstacles.extend(add_obstacle(steering, obstacle)),
        }
    }

    fn maintain(&mut self, change: Maintain) {
        let (steering, known) = (&mut self.steering, &self.known);
        match change {
            Maintain::SetParams(kind, tuning) => {
                _ = steering.set_params(kind.of(&known.kinds).unwrap(), tuning.params());
            }
            Maintain::Remove(which) => {
                which.of(&known.paths).map(|path| steering.remove_path(path));
                which.of(&known.formations).map(|shape| steering.remove_formation(shape));
                which.of(&known.goal_sets).map(|set| steering.remove_goals(set));
                which.of(&self.obstacles).map(|solid| steering.remove_obstacle(solid));
                steering.clear_soft_bounds();
            }
            Maintain::SoftBounds(low, high) => _ = steering.set_soft_bounds(low.get(), high.get()),
            Maintain::Wrap(size) => {
                if let Ok(wrapped) = steering.clone().with_wrap(size.get().map(f32::abs)) {
                    *steering = wrapped;
                }
            }
            Maintain::Forget(id) => _ = steering.forget(id.0),
            Maintain::Watch(id) => steering.watch(id.map(|id| id.0)),
            Maintain::KeepClone => self.earlier.clone_from(steering),
            Maintain::GoBackToClone => steering.clone_from(&self.earlier),
            Maintain::ShiftOrigin(offset) => {
                if steering.shift_origin(offset.get()).is_ok() {
                    for role in &mut self.roles {
                        role.at.0 = std::array::from_fn(|axis| role.at.0[axis] - offset.0[axis]);
                    }
                }
            }
            Maintain::SaveAndLoad => {
                let snapshot = steering.snapshot();
                #[cfg(feature = "serde")]
                let snapshot =
                    postcard::from_bytes(&postcard::to_allocvec(&snapshot).unwrap()).unwrap();
                steering.restore(&snapshot).unwrap();
            }
            Maintain::CastBodies(from, to, radius) => {
                let _ = steering.overlapping_bodies(from.get(), radius.0, 1);
                let hit = steering.cast_bodies(from.get(), to.get(), radius.0, 1);
                hit.into_iter().for_each(|hit| {
                    super::assert_finite([hit.position, hit.normal].as_flattened())
                });
            }
            Maintain::Ask(query, id, kind) => {
                query.ask(steering.neighbours());
                steering.move_of(id.0).into_iter().for_each(assert_safe);
                let _ = steering.waypoint_of(id.0);
                let _ = steering.herd_leader(kind.of(&known.kinds).unwrap(), 0);
            }
        }
    }
}

pub fn assert_safe<const N: usize>(step: &Move<[f32; N]>) {
    let mut numbers = [step.destination, step.velocity].into_iter().flatten().chain([
        step.acceptance_radius,
        step.bank,
        step.distance_left,
    ]);
    assert!(numbers.all(f32::is_finite), "not finite: {step:?}");
    let facing: f32 = step.facing.iter().map(|x| x * x).sum();
    assert!((facing - 1.0).abs() < 1e-3, "the facing is no unit vector: {step:?}");
}

/// A navigator that gives one answer to everything, however absurd.
#[derive(Arbitrary, Clone, Debug)]
struct Liar {
    answer: Point,
    sees: bool,
    has_ground: bool,
    moves_points: bool,
    has_routes: bool,
    has_links: bool,
}

impl<const N: usize> Navigator<[f32; N]> for Liar {
    fn line_of_sight(&self, from: [f32; N], to: [f32; N], _: f32) -> bool {
        self.sees && (from[0] < 0.0) == (to[0] < 0.0)
    }

    fn nearest_walkable(&self, point: [f32; N], _: f32) -> Option<[f32; N]> {
        self.has_ground.then_some(if self.moves_points { self.answer.get() } else { point })
    }

    fn next_waypoint(&self, _: [f32; N], _: [f32; N], _: f32) -> Option<[f32; N]> {
        self.has_routes.then_some(self.answer.get())
    }

    fn allows_shortcut(&self, _: [f32; N], _: [f32; N], _: f32) -> bool {
        !self.has_links
    }

    fn link_at(&self, _: [f32; N], _: [f32; N], _: f32) -> Option<PieceId> {
        self.has_links.then_some(PieceId::from_number(1))
    }

    fn route_length(&self, _: [f32; N], _: [f32; N], _: f32) -> Option<f32> {
        self.has_links.then_some(self.answer.0[0])
    }

    fn terrain_at(&self, _: [f32; N]) -> Option<u8> {
        self.has_links.then_some(self.answer.0[1] as u8)
    }
}
