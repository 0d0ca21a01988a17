//! Formations: shapes, places, losses, doors and turns.

use crate::game::*;
use drove::{Agent, FormationId, FormationShape, Status, Steering, SteeringParams, Up};
use glam::{Vec2, Vec3, vec2};

const SPACING: f32 = 1.5;

/// Agent 0 leads from the origin, and the rest start in a block behind it.
struct Squad {
    game: Game,
    formation: FormationId,
    metre: f32,
    fallen: Vec<u64>,
}

impl Squad {
    fn new(shape: FormationShape, members: usize, seed: u64, dt: f32, metre: f32) -> Self {
        let at = [Vec2::ZERO].into_iter().chain(block(members, vec2(-6.0, 0.0), 1.5, seed));
        let params = SteeringParams::new(0.4 * metre, 4.0 * metre);
        let mut game = seeded(params, at.map(|at| at * metre), seed, dt);
        let formation = game.steering.add_formation(shape).unwrap();
        Self { game, formation, metre, fallen: Vec::new() }
    }

    fn usual(shape: FormationShape, members: usize) -> Self {
        Self::new(shape, members, 1, 1.0 / 30.0, 1.0)
    }

    fn order(&self, to: Vec2) -> impl Fn(Unit) -> Unit + use<> {
        let (formation, metre) = (self.formation, self.metre);
        move |unit| match unit.id() {
            0 => unit.with_max_speed(2.0 * metre).move_to(to * metre),
            _ => unit.in_formation(0, formation),
        }
    }

    /// No two of those present overlap on the way.
    fn march(&mut self, to: Vec2, seconds: f32) {
        let order = self.order(to);
        for _ in 0..self.game.frames(seconds) {
            self.game.step_some(|unit| (!self.fallen.contains(&unit.id())).then(|| order(unit)));
            if self.fallen.is_empty() {
                assert_in!(self.game.closest() / self.metre, 0.76..);
            }
        }
    }

    /// Where each member is, in metres (forward, left) of a leader that faces `way`.
    fn offsets(&self, way: Vec2) -> Vec<Vec2> {
        let members = self.game.moves()[1..].iter();
        let offsets =
            members.map(|step| self.game.positions[step.id as usize] - self.game.positions[0]);
        offsets.map(|offset| vec2(offset.dot(way), way.perp_dot(offset)) / self.metre).collect()
    }

    #[track_caller]
    fn assert_fills(&self, way: Vec2, places: &[Vec2]) {
        let offsets = self.offsets(way);
        assert_eq!(offsets.len(), places.len());
        for place in places {
            let filled = offsets.iter().any(|offset| offset.distance(*place) < 0.35);
            assert!(filled, "nobody at {place} at dt {}: {offsets:.1?}", self.game.dt);
        }
    }
}

/// Pairs of places, left then right, each a `step` farther out.
fn pairs(step: Vec2, count: usize) -> Vec<Vec2> {
    let pairs = (1..).flat_map(|rank| [step, step * vec2(1.0, -1.0)].map(|at| at * rank as f32));
    pairs.take(count).collect()
}

fn wedge(count: usize) -> Vec<Vec2> {
    pairs(vec2(-1.2, 0.9), count)
}

/// Each shape, with its eight places worked out from its definition.
fn shapes() -> [(FormationShape, Vec<Vec2>); 5] {
    let (side, corner) = (1.96, 1.386);
    let ring = [vec2(side, 0.0), Vec2::splat(corner)].map(|at| [at, at.perp(), -at, -at.perp()]);
    let custom = [vec2(-2.0, 1.0), vec2(-2.0, -3.0), vec2(0.0, 2.0), vec2(2.0, -2.0)];
    let repeat = custom.map(|at| at - vec2(5.2, 0.0));
    [
        (FormationShape::line(SPACING), pairs(vec2(0.0, SPACING), 8)),
        (
            FormationShape::column(SPACING),
            (1..=8).map(|i| vec2(-SPACING * i as f32, 0.0)).collect(),
        ),
        (FormationShape::wedge(SPACING), wedge(8)),
        (FormationShape::ring(SPACING), ring.concat()),
        (FormationShape::custom(custom), [custom, repeat].concat()),
    ]
}

#[test]
fn every_shape_forms_on_the_march_and_rests_facing_as_its_leader_does() {
    for (seed, dt) in [(1, DT), (2, 0.1), (3, 1.0 / 144.0)] {
        for (shape, places) in shapes() {
            let (mut squad, way) = (Squad::new(shape, 8, seed, dt, 1.0), vec2(0.6, 0.8));
            squad.march(way * 30.0, 12.0);
            squad.assert_fills(way, &places);
            squad.march(way * 30.0, 6.0);
            squad.assert_fills(way, &places);
            for step in squad.game.moves() {
                assert_eq!(step.status, Status::Arrived);
                assert_near!(step.facing, way, 0.05);
            }
            squad.game.assert_still(1.0, squad.order(way * 30.0));
        }
    }
}

#[test]
fn left_is_the_leaders_left_whichever_axis_is_up() {
    let axes = [(Up::X, Vec3::X, Vec3::Z), (Up::Y, Vec3::Y, Vec3::X), (Up::Z, Vec3::Z, Vec3::Y)];
    for (axis, up, forward) in axes {
        let mut steering = Steering::new(usual()).unwrap().with_up(axis);
        let shape = steering.add_formation(FormationShape::custom([[-1.0, 2.0]])).unwrap();
        let leader = Agent::new(0, up * 7.0).with_facing(forward).scripted();
        let member = Agent::new(1, up * 7.0 - forward * 5.0).in_formation(0, shape);
        let place = steering.step([leader, member], DT).unwrap()[1].destination;
        assert_near!(place, up * 7.0 - forward + up.cross(forward) * 2.0, 1e-4);
    }
}

#[test]
fn members_keep_their_places_round_a_corner() {
    for (shape, places) in shapes() {
        let mut squad = Squad::usual(shape, 8);
        squad.march(vec2(24.0, 0.0), 11.0);
        let before = squad.offsets(Vec2::X);
        let corner = vec2(squad.game.positions[0].x, 60.0);
        squad.march(corner, 14.0);
        squad.assert_fills(Vec2::Y, &places);
        for (now, before) in squad.offsets(Vec2::Y).into_iter().zip(before) {
            assert_near!(now, before, 0.5);
        }
    }
}

#[test]
fn every_shape_soon_re_forms_when_its_leader_turns_about() {
    for (shape, places) in shapes() {
        let mut squad = Squad::usual(shape, 8);
        squad.march(vec2(20.0, 0.0), 12.0);
        squad.march(vec2(-200.0, 0.0), 9.0);
        squad.assert_fills(squad.game.of(0).facing, &places);
    }
}

#[test]
fn losing_a_member_moves_one_other_at_most_and_the_gap_closes() {
    for lost in 1..=14 {
        let mut squad = Squad::usual(FormationShape::wedge(SPACING), 14);
        squad.march(vec2(16.0, 0.0), 12.0);
        let mut before = squad.offsets(Vec2::X);
        before.remove(lost - 1);
        squad.fallen.push(lost as u64);
        squad.march(vec2(16.0, 0.0), 8.0);
        squad.assert_fills(Vec2::X, &wedge(13));
        let offsets = squad.offsets(Vec2::X);
        let moved = offsets.iter().zip(before).filter(|(now, before)| now.distance(*before) > 0.3);
        assert_in!(moved.count(), ..=1);
    }
}

#[test]
fn a_newcomer_joins_at_the_back_and_displaces_nobody() {
    let mut squad = Squad::usual(FormationShape::wedge(SPACING), 7);
    squad.fallen.push(1);
    squad.march(vec2(100.0, 0.0), 8.0);
    let before = squad.offsets(Vec2::X);
    squad.fallen.clear();
    squad.march(vec2(100.0, 0.0), 14.0);
    squad.assert_fills(Vec2::X, &wedge(7));
    for (now, before) in squad.offsets(Vec2::X)[1..].iter().zip(before) {
        assert_near!(now, before, 0.3);
    }
}

#[test]
fn a_wedge_of_15_passes_a_door_two_bodies_wide_and_re_forms() {
    let cases = [(DT, 1.0), (1.0 / 30.0, 100.0), (0.1, 1.0), (1.0 / 144.0, 1.0), (0.05, 0.01)];
    for (seed, (dt, metre)) in (0..).zip(cases.repeat(2)) {
        // The leader is one of the 15, or else comes on top.
        let members = 14 + seed as usize % 2;
        let mut squad =
            Squad::new(FormationShape::wedge(SPACING * metre), members, seed, dt, metre);
        for (bottom, top) in [(0.8, 60.0), (-60.0, -0.8)] {
            let [low, high] = [[20.0, bottom], [21.0, top]].map(|at| at.map(|x| x * metre));
            add_box(&mut squad.game, low, high);
        }
        // Half of the leaders halt with only just room for the wedge beyond the wall.
        squad.march(vec2(if seed < 5 { 90.0 } else { 33.0 }, 0.0), 28.0);
        squad.assert_fills(Vec2::X, &wedge(members));
    }
}

#[test]
fn a_line_too_wide_for_a_corridor_comes_to_rest_in_it() {
    let mut squad = Squad::usual(FormationShape::line(SPACING), 8);
    add_box(&mut squad.game, [5.0, 1.5], [60.0, 30.0]);
    add_box(&mut squad.game, [5.0, -30.0], [60.0, -1.5]);
    squad.march(vec2(30.0, 0.0), 30.0);
    assert_in!(farthest(&squad.game.positions, vec2(30.0, 0.0)), ..5.0);
    squad.game.assert_still(2.0, squad.order(vec2(30.0, 0.0)));
}

#[test]
fn two_leaders_share_one_shape_and_their_squads_pass_through_each_other() {
    let at = [-12.0, 12.0].map(|x| block(7, vec2(x, 0.0), 1.5, 3)).concat();
    let mut game = Game::new(usual(), at).with_dt(1.0 / 30.0);
    let shape = game.steering.add_formation(FormationShape::wedge(SPACING)).unwrap();
    game.run(30.0, |unit| match unit.id() {
        0 => unit.with_max_speed(2.0).move_to(vec2(25.0, 0.0)),
        7 => unit.with_max_speed(2.0).move_to(vec2(-25.0, 0.0)),
        id => unit.in_formation(id / 7 * 7, shape),
    });
    for leader in [0, 7] {
        for place in wedge(6) {
            let place = game.positions[leader] + game.of(leader).facing.rotate(place);
            assert!(game.positions[leader..leader + 7].iter().any(|at| at.distance(place) < 0.2));
        }
    }
}

#[test]
fn a_stunned_member_does_not_stop_the_rest_from_wheeling() {
    for stunned in 1..=2 {
        let mut squad = Squad::usual(FormationShape::line(3.0), 2);
        squad.march(vec2(10.0, 0.0), 8.0);
        let order = squad.order(vec2(10.0, 30.0));
        squad.game.run(18.0, |unit| {
            if unit.id() == stunned { order(unit).with_max_speed(0.0) } else { order(unit) }
        });
        assert_in!(squad.offsets(Vec2::Y)[2 - stunned as usize].x.abs(), ..0.3);
    }
}
