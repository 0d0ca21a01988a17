//! A playground for drove: play a game or lead a crowd about, draw walls and drag the tuning.
//!
//!     cargo run --manifest-path examples/playground/Cargo.toml    # on the desktop
//!     python3 examples/playground/web.py                          # in a browser
//!
//! `survivors`, `skirmish`, `world` and `scene` show drove in use, and draw nothing. The rest is the
//! tool round them.

#[path = "../../games/skirmish.rs"]
mod skirmish;
#[path = "../../games/survivors.rs"]
mod survivors;

mod camera;
mod field;
mod gui;
mod host;
mod hud;
mod inspector;
mod knobs;
mod panel;
mod playground;
mod pointer;
mod scene;
mod stage;
#[cfg(test)]
mod tests;
mod theme;
mod world;

use macroquad::prelude::*;

fn window() -> macroquad::conf::Conf {
    macroquad::conf::Conf {
        miniquad_conf: Conf {
            window_title: "drove playground".into(),
            window_width: 1280,
            window_height: 800,
            high_dpi: true,
            sample_count: 4,
            ..Conf::default()
        },
        draw_call_vertex_capacity: gui::MESH_CAPACITY,
        draw_call_index_capacity: gui::MESH_CAPACITY,
        ..Default::default()
    }
}

#[macroquad::main(window)]
async fn main() {
    let mut gui = gui::Gui::new(theme::style());
    let mut playground = playground::Playground::new();
    let mut panel = panel::Panel::default();
    loop {
        let ctx = gui.begin_frame(panel.area);
        hud::toolbar(&ctx, &mut playground, &mut panel);
        panel.show(&ctx, &mut playground);
        hud::status_bar(&ctx, &playground);
        let pointer = pointer::read(&ctx, &mut playground.camera);
        playground.update(&pointer);

        field::draw_ground(&playground.camera);
        playground.stage().draw(&playground.camera, &pointer);
        hud::notice(&ctx, &playground);
        inspector::show(&ctx, &mut playground);
        gui.end_frame();
        next_frame().await;
    }
}
