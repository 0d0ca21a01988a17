//! What a step allocates, and what a steering holds. `--nocapture` prints the figures.

mod meter;

use drove::{Agent, Steering, SteeringParams, Tiles, Wait};
use glam::Vec2;
use meter::{allocations, held, on_one_thread};
use rstar::{RStarInsertionStrategy, RTree, RTreeParams};

const DT: f32 = 1.0 / 60.0;
const PACKET: usize = 16;
/// Allocations that a step may make beyond rstar's, however many agents there are.
const CONSTANT: usize = 16;
const MOST_BYTES_AN_AGENT: isize = 640;

type Goal = fn(Agent<Vec2>) -> Agent<Vec2>;

const GOALS: [(&str, Goal); 5] = [
    ("chase", |agent| agent.chase(0)),
    ("herd", |agent| agent.herd()),
    ("flock", |agent| agent.flock()),
    ("move_to", |agent| agent.move_to(-agent.position())),
    ("wander", |agent| agent.wander()),
];

/// The shape of node that the index uses.
struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 4;
    const MAX_SIZE: usize = 16;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// One agent to every 1.5 m square, scattered.
fn crowd(count: usize) -> Vec<(u64, Vec2)> {
    let (mut random, side) = (fastrand::Rng::with_seed(1), 1.5 * (count as f32).sqrt());
    let place = |id| (id, (Vec2::new(random.f32(), random.f32()) - 0.5) * side);
    (0..count as u64).map(place).collect()
}

/// Not the shared game loop, whose own allocations would be counted.
fn step(steering: &mut Steering<Vec2>, crowd: &mut [(u64, Vec2)], goal: Goal) {
    let agents = crowd.iter().map(|&(id, at)| goal(Agent::new(id, at)));
    let moves = steering.step(agents, DT).unwrap();
    for ((_, at), step) in crowd.iter_mut().zip(moves) {
        *at += step.velocity * DT;
    }
}

fn steering() -> Steering<Vec2> {
    Steering::new(SteeringParams::default()).unwrap()
}

#[test]
fn a_warm_step_allocates_no_more_than_a_bulk_load_of_its_packets() {
    allocates_no_more_than_rstar(&GOALS[3..]);
}

#[test]
fn so_does_one_whose_goals_scan_their_neighbours() {
    allocates_no_more_than_rstar(&GOALS[..3]);
}

fn allocates_no_more_than_rstar(goals: &[(&str, Goal)]) {
    on_one_thread(|| {
        let mut over = Vec::new();
        for count in [100usize, 2_000, 10_000] {
            // Full packets: the fewest that there can be.
            let packets = crowd(count.div_ceil(PACKET)).into_iter();
            let bare = allocations(|| {
                let points = packets.map(|(_, at)| at.to_array()).collect();
                drop(RTree::<_, WideNodes>::bulk_load_with_params(points));
            });
            for &(name, goal) in goals {
                let (mut steering, mut crowd) = (steering(), crowd(count));
                let mut once = || allocations(|| step(&mut steering, &mut crowd, goal));
                let counts: Vec<_> = (0..30).map(|_| once()).collect();
                let most = *counts[20..].iter().max().unwrap();
                println!("{count} {name}: {most} allocations, and {bare} in rstar alone");
                over.extend((most > bare + CONSTANT).then_some((count, name, most, bare)));
            }
        }
        assert!(over.is_empty(), "{over:?}");
    });
}

#[test]
fn memory_stays_flat_over_100_000_steps_of_spawning_and_dying() {
    on_one_thread(|| {
        let (mut steering, starts) = (steering(), crowd(20));
        steering.level_mut().add_segment([0.0, -3.0], [0.0, 3.0]).unwrap();
        let (mut crowd, mut peaks) = (starts.clone(), [0; 5]);
        let (before, mixed): (_, Goal) = (held(), |agent| GOALS[agent.id() as usize % 5].1(agent));
        for frame in 0..100_000 {
            // The first stays, as the one that is chased.
            let slot = 1 + frame % (crowd.len() - 1);
            crowd[slot] = (100 + frame as u64, starts[slot].1);
            step(&mut steering, &mut crowd, mixed);
            peaks[frame / 20_000] = peaks[frame / 20_000].max(held() - before);
        }
        println!("the most bytes held in each fifth of the run: {peaks:?}");
        // A leak of one byte for each death would be 80,000.
        assert!(peaks[4] <= peaks[0] + 16_000, "{peaks:?}");
    });
}

#[test]
fn an_agent_among_100_000_takes_at_most_640_bytes() {
    on_one_thread(|| {
        let costs = GOALS.map(|(name, goal)| {
            let mut crowd = crowd(100_000);
            let (before, mut steering) = (held(), steering());
            for frame in 0..4 {
                // A change of ids brings the second roster into use.
                crowd[1].0 = u64::MAX - frame;
                step(&mut steering, &mut crowd, goal);
            }
            (name, (held() - before) / 100_000)
        });
        println!("bytes an agent: {costs:?}");
        assert!(costs.iter().all(|&(_, bytes)| bytes <= MOST_BYTES_AN_AGENT), "{costs:?}");
    });
}

#[test]
fn so_does_one_in_a_packed_siege() {
    on_one_thread(|| {
        let place = |id: u64| (id, (Vec2::new((id % 317) as f32, (id / 317) as f32) - 158.0) * 0.9);
        let mut crowd: Vec<_> = (0..100_000).map(place).collect();
        // The one that is chased stands in the middle.
        (crowd[0].0, crowd[158 * 318].0) = (158 * 318, 0);
        let (before, mut steering) = (held(), steering());
        let once = |_| {
            step(&mut steering, &mut crowd, GOALS[0].1);
            ((held() - before) / 100_000, steering.counters().contacts)
        };
        let (bytes, contacts) = (0..60).map(once).max().unwrap();
        println!("the most bytes a besieger: {bytes}, with {contacts} contacts");
        assert!(contacts > 100_000 && bytes <= MOST_BYTES_AN_AGENT, "{bytes}, {contacts}");
    });
}

#[test]
fn so_does_a_chaser_among_walls_with_its_share_of_the_level_and_the_routes() {
    on_one_thread(|| {
        let rooms = |x: usize, y: usize| {
            x.is_multiple_of(32) && y % 32 > 4 || y.is_multiple_of(32) && x % 32 > 4
        };
        let open_tiles = (0..512 * 512).filter(|tile| !rooms(tile % 512, tile / 512));
        let middle = |tile: usize| Vec2::new((tile % 512) as f32, (tile / 512) as f32) + 0.5;
        let mut places: Vec<_> = open_tiles.map(middle).collect();
        fastrand::Rng::with_seed(1).shuffle(&mut places);
        let [open, walled] = [false, true].map(|has_walls| {
            let mut crowd: Vec<_> = (0..100_000).zip(places.iter().copied()).collect();
            let (before, mut steering) = (held(), steering());
            if has_walls {
                steering.level_mut().add_tiles(Tiles::new(512, 512, 1.0), rooms).unwrap();
            }
            steering.set_route_budget(u32::MAX);
            (0..8).for_each(|_| step(&mut steering, &mut crowd, GOALS[0].1));
            assert!(steering.moves().iter().all(|step| step.waiting_for != Some(Wait::Route)));
            (held() - before) / 100_000
        });
        println!("bytes a chaser: {open} in the open, {walled} among walls");
        assert!(walled <= MOST_BYTES_AN_AGENT, "{open} in the open, {walled} among walls");
    });
}
