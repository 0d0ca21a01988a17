//! Whole steps with default tuning.
//!
//! Each round replays the same frames, so a siege is still pressing in and a pile is still a
//! pile however long it is timed.

use super::crowds::{DodgyGame, DroveGame, Game, Scene};
use super::{Case, Side, Timed, hash_of};
use std::hint::black_box;
use std::time::{Duration, Instant};

const COUNTS: [usize; 5] = [10, 100, 1_000, USUAL, LARGE];
const USUAL: usize = 10_000;
const LARGE: usize = 100_000;
const HUGE: usize = 1_000_000;
const CONVERGING: usize = 2_000;
const MOST_FOR_ALL_PAIRS: usize = 100;
const DT: f32 = 1.0 / 60.0;
/// The frames played before timing. Long ones bring a large crowd to its usual state sooner.
const LEAD_IN: [f32; 18] = {
    let mut frames = [0.0625; 18];
    (frames[16], frames[17]) = (DT, DT);
    frames
};
/// Lead-ins played by a converging crowd, by which time its middle is packed.
const CONVERGING_LEAD_INS: usize = 4;
/// A round is about this many steps of single agents. Its frames are enough for all to take their
/// turns to think and to scan, so that work put off is counted.
const ROUND_WORK: usize = 1_200_000;
const FRAMES: [usize; 2] = [12, 120];
/// A pile bursts within a few frames.
const PILE_FRAMES: usize = 2;

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |name: &str, count: usize, headline: bool, sides: Vec<Side>| {
        cases.push(Case { name: format!("{name}/{count}"), sides, headline });
    };
    for (name, scene) in [("walk", Scene::Walk), ("siege", Scene::Siege)] {
        for count in COUNTS {
            let sides = vec![drove("drove", scene, count), dodgy(scene, count)];
            add(name, count, true, sides);
        }
        let eager = Side::new("drove", move || {
            let mut game = DroveGame::new(scene, USUAL);
            game.steering.set_think_budget(u32::MAX);
            Replay::new(game, scene)
        });
        add(&format!("every-step/{name}"), USUAL, true, vec![eager, dodgy(scene, USUAL)]);
    }
    let siege = drove("siege", Scene::Siege, USUAL);
    add("battle", USUAL, true, vec![drove("drove", Scene::Battle, USUAL), siege]);
    let walk = |count| drove("walk", Scene::Walk, count);
    let tenth = drove("a-tenth", Scene::Walk, HUGE / 10);
    add("scale", HUGE, false, vec![drove("drove", Scene::Walk, HUGE), tenth]);
    for (name, scene, count) in [
        ("hard/siege", Scene::Siege, USUAL),
        ("hard/pile", Scene::Pile, USUAL),
        ("hard/outlier", Scene::Outlier, USUAL),
        ("hard/giant", Scene::Giant, USUAL),
        ("hard/churn", Scene::Churn, USUAL),
        ("hard/converge", Scene::Converge, CONVERGING),
        ("rest", Scene::Rest, USUAL),
    ] {
        add(name, count, true, vec![drove("drove", scene, count), walk(count)]);
    }
    for (name, in_place) in [("clone", false), ("clone_from", true)] {
        let save = Side::new("drove", move || Save {
            replay: Replay::new(DroveGame::new(Scene::Walk, USUAL), Scene::Walk),
            in_place,
        });
        add(name, USUAL, true, vec![save, walk(USUAL)]);
    }
    #[cfg(feature = "parallel")]
    for (name, scene) in [
        ("parallel/walk", Scene::Walk),
        ("parallel/siege", Scene::Siege),
        ("parallel/level", Scene::Horde),
    ] {
        let pooled = Side::new("drove", move || Pooled {
            replay: Replay::new(DroveGame::new(scene, LARGE), scene),
            pool: (rayon::ThreadPoolBuilder::new().build()).expect("threads can be started"),
        });
        add(name, LARGE, true, vec![pooled, drove("one-thread", scene, LARGE)]);
    }
    cases
}

fn drove(name: &'static str, scene: Scene, count: usize) -> Side {
    Side::new(name, move || Replay::new(DroveGame::new(scene, count), scene))
}

fn dodgy(scene: Scene, count: usize) -> Side {
    let all_pairs = count <= MOST_FOR_ALL_PAIRS;
    let name = if all_pairs { "dodgy-all-pairs" } else { "dodgy-kiddo" };
    Side::new(name, move || Replay::new(DodgyGame::new(scene, count, all_pairs), scene))
}

struct Replay<G> {
    game: G,
    saved: G,
    frames: usize,
}

impl<G: Game + Clone> Replay<G> {
    fn new(mut game: G, scene: Scene) -> Self {
        let lead_in = match scene {
            Scene::Pile => vec![DT],
            Scene::Converge => LEAD_IN.repeat(CONVERGING_LEAD_INS),
            _ => LEAD_IN.to_vec(),
        };
        lead_in.into_iter().for_each(|dt| game.step(dt));
        let saved = game.clone();
        let frames = match scene {
            Scene::Pile => PILE_FRAMES,
            _ => (ROUND_WORK / game.positions().len()).clamp(FRAMES[0], FRAMES[1]),
        };
        Self { game, saved, frames }
    }
}

impl<G: Game> Timed for Replay<G> {
    fn round(&mut self) -> Duration {
        self.game.rewind(&self.saved);
        let start = Instant::now();
        (0..self.frames).for_each(|_| self.game.step(DT));
        start.elapsed() / self.frames as u32
    }

    fn hash(&self) -> u64 {
        hash_of(self.game.positions().as_flattened())
    }
}

/// Saving the state for rollback, with `clone` or `clone_from`.
struct Save {
    replay: Replay<DroveGame>,
    in_place: bool,
}

impl Timed for Save {
    fn round(&mut self) -> Duration {
        let Replay { game, saved, .. } = &mut self.replay;
        let start = Instant::now();
        if self.in_place {
            saved.steering.clone_from(&game.steering);
        } else {
            saved.steering = game.steering.clone();
        }
        black_box(saved);
        start.elapsed()
    }

    fn hash(&self) -> u64 {
        let moves = self.replay.saved.steering.moves();
        hash_of(moves.iter().flat_map(|step| &step.velocity))
    }
}

/// Steps with a thread for each core.
#[cfg(feature = "parallel")]
struct Pooled {
    replay: Replay<DroveGame>,
    pool: rayon::ThreadPool,
}

#[cfg(feature = "parallel")]
impl Timed for Pooled {
    fn round(&mut self) -> Duration {
        self.pool.install(|| self.replay.round())
    }

    fn hash(&self) -> u64 {
        self.replay.hash()
    }
}
