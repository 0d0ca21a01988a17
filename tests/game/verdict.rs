//! Holds runs to limits, and reports every broken limit at once: one seldom tells the whole story.

use super::{Run, ScenePlayer, scene::Scene};

/// The frame rates that the library is meant for, from end to end.
pub const FRAMES: [f64; 5] = [1.0 / 240.0, 1.0 / 75.0, 1.0 / 30.0, 0.1, 0.25];

/// The promised 4% of overlap, and a little for the rounding of positions far from the origin.
pub const DEEPEST: f64 = 0.04 + 0.001;

/// Fails the test when it is dropped, if any limit was broken.
#[derive(Default)]
pub struct Verdict {
    case: String,
    broken: Vec<String>,
}

impl Verdict {
    /// Plays a scene with default tuning, and holds it to top speed.
    pub fn play(&mut self, name: impl std::fmt::Display, scene: Scene) -> Run {
        self.case = format!("{name}, {} agents, dt {:.4}", scene.agents.len(), scene.dt);
        let run = ScenePlayer::new(scene).unwrap().record().unwrap();
        self.at_most("speed", run.speed(), 1.01);
        run
    }

    pub fn at_most(&mut self, measure: &str, value: f64, most: f64) -> &mut Self {
        self.hold(value <= most, format!("{measure} is {value:.3}, over {most:.3}"))
    }

    pub fn at_least(&mut self, measure: &str, value: f64, least: f64) -> &mut Self {
        self.hold(value >= least, format!("{measure} is {value:.3}, under {least:.3}"))
    }

    /// Bodies stay apart after `grace` seconds, and do not shake.
    pub fn solid(&mut self, run: &Run, grace: f64) -> &mut Self {
        if run.scene.target.is_some() {
            self.at_most("overlap with the target", run.on_target(grace), DEEPEST);
        }
        self.at_most("overlap", run.overlap(grace), DEEPEST).at_most("shake", run.shake(), 0.5)
    }

    pub fn at_rest(&mut self, run: &Run) -> &mut Self {
        self.at_most("rest", run.rest(), 0.01).at_most("restless", run.restless(), 0.05)
    }

    /// All get to their points in time, stay apart on the way, and come to rest.
    pub fn through(&mut self, run: &Run, within: Option<f32>, seconds: f64) -> &mut Self {
        self.at_most("finish", run.finish(within), seconds).solid(run, 0.0).at_rest(run)
    }

    fn hold(&mut self, holds: bool, complaint: String) -> &mut Self {
        if !holds {
            self.broken.push(format!("{}: {complaint}", self.case));
        }
        self
    }
}

impl Drop for Verdict {
    fn drop(&mut self) {
        assert!(self.broken.is_empty() || std::thread::panicking(), "{}", self.broken.join("\n"));
    }
}
