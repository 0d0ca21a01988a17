//! What the mouse or a finger does on the ground, which is all the room that the panels leave.

use crate::camera::Camera;
use egui::{CentralPanel, Context, Frame, PointerButton, Pos2, Sense};
use macroquad::prelude::{Rect, Vec2, vec2};

/// The view doubles in size for this many points of scrolling.
const SCROLL_TO_DOUBLE: f32 = 250.0;
/// A click this many points outside a body still picks it, because it is small and moving.
const PICK_SLACK: f32 = 6.0;

#[derive(Clone, Copy, Default)]
pub struct Pointer {
    /// In metres.
    pub at: Vec2,
    /// The metres by which a click may miss.
    pub slack: f32,
    pub hovering: bool,
    /// The left button, or a finger, went down on the ground in this frame.
    pub pressed: bool,
    /// It went down on the ground, and has not come up.
    pub held: bool,
    /// It came up where it went down.
    pub clicked: bool,
    pub right_clicked: bool,
}

/// Pans and zooms the camera, and returns what is left for the stage.
pub fn read(ctx: &Context, camera: &mut Camera) -> Pointer {
    let panel = CentralPanel::default().frame(Frame::NONE);
    let ground =
        panel.show(ctx, |ui| ui.allocate_rect(ui.max_rect(), Sense::click_and_drag())).inner;
    let area = ground.rect;
    camera.view = Rect::new(area.left(), area.top(), area.width().max(1.0), area.height().max(1.0));

    let (mouse, scroll) = ctx.input(|input| (input.pointer.clone(), input.smooth_scroll_delta.y));
    let pixel = to_vec2(mouse.latest_pos().unwrap_or_default());
    if ground.dragged_by(PointerButton::Secondary) || ground.dragged_by(PointerButton::Middle) {
        camera.pan(to_vec2(ground.drag_delta().to_pos2()));
    }
    if let Some(pinch) = ctx.multi_touch().filter(|_| !mouse.any_down()) {
        camera.pan(to_vec2(pinch.translation_delta.to_pos2()));
        camera.zoom(to_vec2(pinch.center_pos), pinch.zoom_delta);
    } else if ground.hovered() {
        camera.zoom(pixel, (scroll / SCROLL_TO_DOUBLE).exp2());
    }
    let held = ground.is_pointer_button_down_on() && mouse.primary_down();
    Pointer {
        at: camera.to_ground(pixel),
        slack: PICK_SLACK / camera.scale(),
        hovering: ground.hovered(),
        pressed: held && mouse.primary_pressed(),
        held,
        clicked: ground.clicked(),
        right_clicked: ground.secondary_clicked(),
    }
}

fn to_vec2(point: Pos2) -> Vec2 {
    vec2(point.x, point.y)
}
