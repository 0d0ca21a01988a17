//! Runs egui in a macroquad window.

mod input;
mod paint;

use crate::host;
use egui::{Context, RawInput, Rect, accesskit};
use macroquad::prelude::{get_time, screen_dpi_scale, screen_height, screen_width};
use serde_json::{Value, json};

/// The vertices, and the indices, that one draw call must have room for.
pub const MESH_CAPACITY: usize = 30_000;

pub struct Gui {
    ctx: Context,
    input: input::Input,
    painter: paint::Painter,
}

impl Gui {
    pub fn new(style: egui::Style) -> Self {
        let ctx = Context::default();
        ctx.set_theme(egui::Theme::Dark);
        ctx.set_style(style);
        // A crowd of thousands can make the frames between a press and its release slow.
        ctx.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        if host::wants_widgets() {
            ctx.enable_accesskit();
        }
        Self { ctx, input: input::Input::new(), painter: paint::Painter::new() }
    }

    /// A finger that swipes up or down in `scroll_area` scrolls it, whatever widget it starts on.
    pub fn begin_frame(&mut self, scroll_area: Option<Rect>) -> Context {
        let size = egui::vec2(screen_width(), screen_height());
        let mut input = RawInput {
            screen_rect: Some(Rect::from_min_size(egui::Pos2::ZERO, size)),
            time: Some(get_time()),
            events: self.input.take_events(scroll_area),
            ..RawInput::default()
        };
        let viewport = input.viewports.entry(input.viewport_id).or_default();
        viewport.native_pixels_per_point = Some(screen_dpi_scale());
        self.ctx.begin_pass(input);
        self.ctx.clone()
    }

    pub fn end_frame(&mut self) {
        let output = self.ctx.end_pass();
        if let Some(tree) = &output.platform_output.accesskit_update {
            let widgets = tree.nodes.iter().filter_map(|(_, node)| describe(node));
            let report =
                json!({ "busy": self.input.is_busy(), "widgets": Value::from_iter(widgets) });
            host::report_widgets(&report.to_string());
        }
        let meshes = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        self.painter.paint(output.textures_delta, meshes, output.pixels_per_point);
    }
}

/// A widget as the browser test sees it, since a canvas has no elements to look up.
fn describe(node: &accesskit::Node) -> Option<Value> {
    let area = node.bounds()?;
    Some(json!({
        "role": format!("{:?}", node.role()),
        "text": node.label().or(node.value())?,
        "number": node.numeric_value(),
        "left": area.x0, "top": area.y0, "right": area.x1, "bottom": area.y1,
    }))
}
