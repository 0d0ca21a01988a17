//! A stage puts one game on screen: it draws it, and turns the user's input into its calls.

mod demo;
mod skirmish;
mod survivors;
mod tools;

use crate::camera::Camera;
use crate::knobs::{self, Knob};
use crate::pointer::Pointer;
use crate::scene::Scene;
use drove::{Error, Explanation, Kind, Steering, SteeringParams};
use macroquad::prelude::{KeyCode, Rect, Vec2};

/// One kind of agent whose tuning is on show.
pub struct Tunable {
    pub name: String,
    pub kind: Kind,
    /// The first is the one that it starts with.
    pub presets: Vec<(&'static str, SteeringParams)>,
}

pub trait Stage {
    fn name(&self) -> &'static str;
    /// What it shows, and how to play.
    fn hint(&self) -> String;
    /// The ground that is first in view, in metres.
    fn ground(&self) -> Rect;
    fn steering(&self) -> &Steering<Vec2>;
    fn steering_mut(&mut self) -> &mut Steering<Vec2>;
    fn tunables(&self) -> Vec<Tunable>;
    /// Its knobs beside `knobs::BODY`.
    fn knobs(&self) -> &'static [Knob] {
        knobs::FIGHT
    }

    /// Starts again. The caller puts back the tuning.
    fn restart(&mut self) -> Result<(), Error>;
    fn step(&mut self, dt: f32) -> Result<(), Error>;
    /// What the watched agent would do in the next step, which is taken on a copy.
    fn preview(&self, dt: f32) -> Option<Explanation<Vec2>>;
    fn point(&mut self, pointer: &Pointer, paused: bool) -> Result<(), Error>;
    /// Called in every frame, with a test for the keys that are down.
    fn read_keys(&mut self, _is_down: fn(KeyCode) -> bool) {}

    fn draw(&self, camera: &Camera, pointer: &Pointer);
    /// Its own buttons, in the toolbar.
    fn buttons(&mut self, ui: &mut egui::Ui);
    /// Its own settings, in the panel.
    fn settings(&mut self, _ui: &mut egui::Ui) {}
    /// Its line of the status bar.
    fn status(&self, ui: &mut egui::Ui);
}

pub fn all() -> Result<Vec<Box<dyn Stage>>, Error> {
    let mut stages: Vec<Box<dyn Stage>> = Vec::new();
    for scene in Scene::ALL {
        stages.push(Box::new(demo::DemoStage::new(scene)?));
    }
    stages.push(Box::new(survivors::SurvivorsStage::new(0)?));
    stages.push(Box::new(skirmish::SkirmishStage::new(0)?));
    Ok(stages)
}

/// The agent under the pointer.
fn pick(steering: &Steering<Vec2>, pointer: &Pointer) -> Option<u64> {
    steering.overlapping_bodies(pointer.at, pointer.slack, u32::MAX).first().copied()
}

fn radius_of(steering: &Steering<Vec2>, kind: Kind) -> f32 {
    steering.params(kind).map_or(0.0, |params| params.radius)
}

/// Says how a game ended, if it has.
fn show_outcome(ui: &mut egui::Ui, won: Option<bool>) {
    use crate::theme::{CORAL, MINT, tinted};
    if let Some(won) = won {
        let (words, colour) = if won { ("You won.", MINT) } else { ("You lost.", CORAL) };
        ui.label(tinted(format!("{words} Restart to play again."), colour));
    }
}
