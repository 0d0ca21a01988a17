//! Colours, and the look of the widgets.

use drove::Status;
use egui::{Color32, FontId, RichText, Style, TextStyle, Visuals};
use macroquad::prelude::Color;

pub const GROUND: Color = Color::from_hex(0x11151c);
pub const GRID: Color = Color::from_hex(0x1a202a);
pub const WALL: Color = Color::from_hex(0x8794ab);
pub const ROCK: Color = Color::from_hex(0x323b4c);
pub const PANEL: Color = Color::from_hex(0x1b212c);
pub const CONTROL: Color = Color::from_hex(0x2b3444);
pub const HOVERED: Color = Color::from_hex(0x3b475d);
pub const TEXT: Color = Color::from_hex(0xe8ecf3);
pub const FAINT: Color = Color::from_hex(0x93a0b5);
pub const ACCENT: Color = Color::from_hex(0x5cc8ff);

pub const AMBER: Color = Color::from_hex(0xffa14a);
pub const MINT: Color = Color::from_hex(0x6fdc9a);
pub const LILAC: Color = Color::from_hex(0xa99bff);
pub const CORAL: Color = Color::from_hex(0xff5d6c);
pub const LEMON: Color = Color::from_hex(0xf5e663);

pub fn status_colour(status: Status) -> Color {
    match status {
        Status::Moving => AMBER,
        Status::Arrived => MINT,
        Status::Waiting => LILAC,
        Status::Blocked => CORAL,
        _ => FAINT,
    }
}

pub fn for_egui(colour: Color) -> Color32 {
    let [red, green, blue, alpha] = colour.into();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub fn tinted(text: impl Into<String>, colour: Color) -> RichText {
    RichText::new(text).color(for_egui(colour))
}

pub fn style() -> Style {
    let mut style = Style { visuals: Visuals::dark(), ..Style::default() };
    for text in [TextStyle::Body, TextStyle::Button] {
        style.text_styles.insert(text, FontId::proportional(14.0));
    }
    style.interaction.selectable_labels = false;
    style.spacing.button_padding = egui::vec2(8.0, 5.0);
    style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    // A bar that floats would lie over the ends of the sliders.
    style.spacing.scroll =
        egui::style::ScrollStyle { bar_width: 10.0, ..egui::style::ScrollStyle::solid() };

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill) = (for_egui(PANEL), for_egui(PANEL.with_alpha(0.94)));
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (state, fill) in [
        (&mut widgets.noninteractive, PANEL),
        (&mut widgets.inactive, CONTROL),
        (&mut widgets.hovered, HOVERED),
    ] {
        (state.bg_fill, state.weak_bg_fill) = (for_egui(fill), for_egui(fill));
        state.fg_stroke.color = for_egui(TEXT);
    }
    style
}
