//! The scenes and their tuning: down the left of a wide window, or on demand under a narrow one.

use crate::playground::{Playground, TIMED_STEPS};
use crate::{host, knobs, theme};
use egui::{Align, Button, Context, Layout, Rect, Slider, SliderClamping, Ui};

const WIDTH: f32 = 290.0;
/// A window of fewer points across has no room for the panel beside the ground.
const NARROW: f32 = 720.0;
/// The share of a narrow window's height that the panel takes.
const SHEET: f32 = 0.45;
const GRAPH_HEIGHT: f32 = 28.0;
const KEYS: &str = "Keys: 1 to 8 scene, Space pause, full stop step, R restart, M W E tool. \
                    Scroll or pinch to zoom, and drag with the right button or two fingers to pan.";

#[derive(Default)]
pub struct Panel {
    /// Whether it shows in a narrow window.
    pub open: bool,
    /// Where its controls are, if they show.
    pub area: Option<Rect>,
}

impl Panel {
    pub fn show(&mut self, ctx: &Context, playground: &mut Playground) {
        let contents = |ui: &mut Ui| {
            let scroll = egui::ScrollArea::vertical().auto_shrink(false);
            scroll.show(ui, |ui| controls(ui, playground)).inner_rect
        };
        self.area = if is_narrow(ctx) {
            let height = SHEET * ctx.content_rect().height();
            let sheet = egui::TopBottomPanel::bottom("sheet").exact_height(height);
            self.open.then(|| sheet.show(ctx, contents).inner)
        } else {
            let side = egui::SidePanel::left("side").exact_width(WIDTH).resizable(false);
            Some(side.show(ctx, contents).inner)
        };
    }
}

pub fn is_narrow(ctx: &Context) -> bool {
    ctx.content_rect().width() < NARROW
}

fn controls(ui: &mut Ui, playground: &mut Playground) {
    heading(ui, "SCENE");
    let names = playground.stages.iter().map(|stage| stage.name());
    if let Some(index) = choice(ui, names, Some(playground.current)) {
        playground.switch_to(index);
    }
    playground.stage_mut().settings(ui);
    heading(ui, "TUNING");
    tuning(ui, playground);
    heading(ui, "TIME");
    timer(ui, playground);
    ui.separator();
    ui.label(theme::tinted(KEYS, theme::FAINT));
}

fn tuning(ui: &mut Ui, playground: &mut Playground) {
    let tunables = playground.stage().tunables();
    if tunables.len() > 1 {
        let names = tunables.iter().map(|tunable| &*tunable.name);
        playground.tuned = choice(ui, names, Some(playground.tuned)).unwrap_or(playground.tuned);
    }
    let (tunable, params) = (playground.tunable(), playground.params());
    ui.horizontal_wrapped(|ui| {
        for (name, preset) in tunable.presets {
            if toggle(ui, name, preset == params) {
                playground.retune(preset);
            }
        }
        let file = format!("{}.tuning.json", tunable.name);
        if ui.button("copy").clicked() {
            host::copy(&playground.tuning_file());
        }
        if ui.button("save").clicked() {
            host::save(&file, &playground.tuning_file());
        }
        if ui.button("load").clicked() {
            host::load(&file);
        }
    });
    for knob in knobs::BODY.iter().chain(playground.stage().knobs()) {
        let mut number = (knob.get)(&params);
        let changed = if let Some([low, high]) = knob.range {
            slider(ui, knob.name, &(knob.show)(&params), Slider::new(&mut number, low..=high))
        } else {
            let mut on = number > 0.0;
            let changed = ui.checkbox(&mut on, knob.name).changed();
            number = on.into();
            changed
        };
        if changed {
            playground.retune(knob.turned(params, number));
        }
    }
}

fn timer(ui: &mut Ui, playground: &Playground) {
    let times = &playground.step_times;
    let mean = times.iter().fold(0.0, |sum, time| sum + time) / times.len().max(1) as f64;
    let worst = times.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    ui.label(format!("{:.2} ms a step, and {:.2} at worst", 1e3 * mean, 1e3 * worst));
    let (_, area) = ui.allocate_space(egui::vec2(ui.available_width(), GRAPH_HEIGHT));
    let point = |(index, time): (usize, &f64)| {
        area.lerp_inside(egui::vec2(index as f32 / TIMED_STEPS as f32, 1.0 - (time / worst) as f32))
    };
    let stroke = egui::Stroke::new(1.0, theme::for_egui(theme::ACCENT));
    ui.painter().line(times.iter().enumerate().map(point).collect(), stroke);
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(theme::tinted(text, theme::FAINT));
}

/// A button that can be lit. Returns whether it was clicked.
pub fn toggle(ui: &mut Ui, text: &str, lit: bool) -> bool {
    ui.add(Button::new(text).selected(lit)).clicked()
}

/// A row of buttons, of which one may be lit. Returns the place of the one clicked.
pub fn choice<'a>(
    ui: &mut Ui,
    names: impl IntoIterator<Item = &'a str>,
    lit: Option<usize>,
) -> Option<usize> {
    let mut chosen = None;
    ui.horizontal_wrapped(|ui| {
        for (index, name) in names.into_iter().enumerate() {
            if toggle(ui, name, lit == Some(index)) {
                chosen = Some(index);
            }
        }
    });
    chosen
}

/// A slider as wide as the panel, under its name and value. Returns whether it was moved.
pub fn slider(ui: &mut Ui, name: &str, value: &str, slider: Slider<'_>) -> bool {
    ui.horizontal(|ui| {
        ui.label(name);
        let value = theme::tinted(value, theme::ACCENT);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(value));
    });
    ui.spacing_mut().slider_width = ui.available_width();
    // A loaded file may hold a value beyond the slider's ends.
    let response = ui.add(slider.show_value(false).clamping(SliderClamping::Edits));
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    response.changed()
}
