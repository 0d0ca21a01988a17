//! The bars above and below the ground, and messages over it.

use crate::panel::{self, Panel};
use crate::playground::Playground;
use crate::theme;
use egui::{Align2, Context, Frame, TopBottomPanel};

/// The points between a message and the edges of the ground.
const MARGIN: f32 = 20.0;

pub fn toolbar(ctx: &Context, playground: &mut Playground, panel: &mut Panel) {
    let frame = Frame::side_top_panel(&ctx.style()).inner_margin(6);
    TopBottomPanel::top("toolbar").frame(frame).show(ctx, |ui| {
        ui.horizontal_wrapped(|ui| {
            if panel::is_narrow(ctx) {
                panel.open ^= panel::toggle(ui, "menu", panel.open);
            } else {
                ui.add_sized(
                    [280.0, 24.0],
                    egui::Label::new(egui::RichText::new("drove playground").heading()),
                );
            }
            playground.paused ^= panel::toggle(ui, "pause", playground.paused);
            if ui.button("step").clicked() {
                playground.single_step();
            }
            if ui.button("restart").clicked() {
                playground.restart();
            }
            playground.stage_mut().buttons(ui);
        });
    });
}

pub fn status_bar(ctx: &Context, playground: &Playground) {
    TopBottomPanel::bottom("status").show(ctx, |ui| {
        ui.horizontal_wrapped(|ui| playground.stage().status(ui));
        ui.label(playground.stage().hint());
    });
}

pub fn notice(ctx: &Context, playground: &Playground) {
    let (Some(text), view) = (playground.notice(), playground.camera.view) else {
        return;
    };
    let foot = egui::pos2(view.center().x, view.bottom() - MARGIN);
    // An area remembers its size, so each message has its own.
    let area = egui::Area::new(egui::Id::new(text)).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot);
    area.interactable(false).show(ctx, |ui| {
        ui.set_max_width((view.w - 2.0 * MARGIN).max(0.0));
        Frame::popup(ui.style()).show(ui, |ui| ui.label(theme::tinted(text, theme::LEMON)));
    });
}
