//! The state of the tool, its clock and its keyboard.

use crate::camera::Camera;
use crate::host::{self, Reply};
use crate::pointer::Pointer;
use crate::stage::{self, Stage, Tunable};
use drove::{Error, Explanation, SteeringParams};
use macroquad::prelude::*;
use std::collections::VecDeque;

/// How many of the latest steps are timed.
pub const TIMED_STEPS: usize = 120;
const SINGLE_STEP: f32 = 1.0 / 60.0;
/// After a longer frame the scene slows down instead of leaping.
const LONGEST_STEP: f32 = 1.0 / 20.0;
const NOTICE_SECONDS: f64 = 5.0;
const STAGE_KEYS: [KeyCode; 8] = {
    use KeyCode::*;
    [Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8]
};

pub struct Playground {
    /// All of them stay alive, so that each keeps its tuning and walls.
    pub stages: Vec<Box<dyn Stage>>,
    pub current: usize,
    /// The place among the stage's tunables of the one on show.
    pub tuned: usize,
    pub camera: Camera,
    pub paused: bool,
    /// The seconds that each of the latest steps took, oldest first.
    pub step_times: VecDeque<f64>,
    /// A message, and when it was given.
    notice: Option<(String, f64)>,
}

impl Playground {
    pub fn new() -> Self {
        let stages = stage::all().expect("the scenes are valid");
        let (camera, step_times) = (Camera::showing(stages[0].ground()), VecDeque::new());
        Self { stages, current: 0, tuned: 0, camera, paused: false, step_times, notice: None }
    }

    pub fn stage(&self) -> &dyn Stage {
        &*self.stages[self.current]
    }

    pub fn stage_mut(&mut self) -> &mut dyn Stage {
        &mut *self.stages[self.current]
    }

    pub fn switch_to(&mut self, index: usize) {
        (self.current, self.tuned) = (index, 0);
        let view = self.camera.view;
        self.camera = Camera::showing(self.stage().ground());
        self.camera.view = view;
        self.step_times.clear();
    }

    pub fn update(&mut self, pointer: &Pointer) {
        match host::reply() {
            Some(Reply::Notice(text)) => self.announce(text),
            Some(Reply::File(text)) => self.load_tuning(&text),
            None => {}
        }
        self.read_keys();
        self.point(pointer);
        if !self.paused {
            self.step(get_frame_time().min(LONGEST_STEP));
        }
    }

    fn read_keys(&mut self) {
        for key in get_keys_pressed() {
            match key {
                KeyCode::Space => self.paused = !self.paused,
                KeyCode::Period => self.single_step(),
                KeyCode::R => self.restart(),
                KeyCode::Escape => self.stage_mut().steering_mut().watch(None),
                _ => {
                    if let Some(index) = STAGE_KEYS.iter().position(|&other| other == key) {
                        self.switch_to(index);
                    }
                }
            }
        }
        // A quick tap is over before the frame that hears of it.
        self.stage_mut().read_keys(|key| is_key_down(key) || is_key_pressed(key));
    }

    pub fn point(&mut self, pointer: &Pointer) {
        let paused = self.paused;
        if paused && pointer.pressed {
            // Bodies are picked where the last step saw them, and they may be new since then.
            let indexed = self.stage_mut().step(0.0);
            self.report(indexed);
        }
        let used = self.stage_mut().point(pointer, paused);
        self.report(used);
    }

    fn step(&mut self, dt: f32) {
        let start = host::seconds();
        let stepped = self.stage_mut().step(dt);
        if self.step_times.len() == TIMED_STEPS {
            self.step_times.pop_front();
        }
        self.step_times.push_back(host::seconds() - start);
        self.report(stepped);
    }

    pub fn single_step(&mut self) {
        self.paused = true;
        self.step(SINGLE_STEP);
    }

    /// Starts the stage again, with the tuning that it has now.
    pub fn restart(&mut self) {
        let stage = self.stage_mut();
        let old = stage.steering().clone();
        let restarted = stage.restart().and_then(|()| {
            stage.tunables().iter().try_for_each(|&Tunable { kind, .. }| {
                stage.steering_mut().set_params(kind, *old.params(kind)?)
            })
        });
        stage.steering_mut().watch(None);
        self.report(restarted);
    }

    /// Why the watched agent moves as it does. A step of no length works out no avoidance, so in a
    /// pause this is the step that comes next.
    pub fn explanation(&self) -> Option<Explanation<Vec2>> {
        match self.paused {
            true => self.stage().preview(SINGLE_STEP),
            false => self.stage().steering().explanation().cloned(),
        }
    }

    pub fn tunable(&self) -> Tunable {
        self.stage().tunables().swap_remove(self.tuned)
    }

    pub fn params(&self) -> SteeringParams {
        *self.stage().steering().params(self.tunable().kind).expect("a stage knows its kinds")
    }

    pub fn retune(&mut self, params: SteeringParams) {
        let kind = self.tunable().kind;
        let swapped = self.stage_mut().steering_mut().set_params(kind, params);
        self.report(swapped);
    }

    /// The tuning as `serde_json::from_str::<SteeringParams>` reads it.
    pub fn tuning_file(&self) -> String {
        serde_json::to_string_pretty(&self.params()).expect("tuning is plain numbers") + "\n"
    }

    pub fn load_tuning(&mut self, text: &str) {
        match serde_json::from_str(text) {
            Ok(params) => {
                self.announce("Loaded".into());
                self.retune(params);
            }
            Err(error) => self.announce(format!("Not loaded: {error}")),
        }
    }

    pub fn notice(&self) -> Option<&str> {
        let (text, since) = self.notice.as_ref()?;
        (host::seconds() - since < NOTICE_SECONDS).then_some(text)
    }

    /// A call that drove refuses changes nothing, so it is enough to say why.
    fn report(&mut self, result: Result<(), Error>) {
        if let Err(error) = result {
            self.announce(error.to_string());
        }
    }

    fn announce(&mut self, text: String) {
        self.notice = Some((text, host::seconds()));
    }
}
