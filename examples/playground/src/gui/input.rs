//! Turns the window's mouse and touch events into egui's.

use egui::{Event, Modifiers, MouseWheelUnit, PointerButton, Pos2, Rect, Vec2};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, MouseButton, TouchPhase};
use std::collections::VecDeque;

/// A finger has shown which way it is going once it has moved this many points.
const TOUCH_SLOP: f32 = 8.0;
/// Platforms disagree on the size of a wheel's notch: 1 on X11, and about 100 elsewhere.
const POINTS_PER_WHEEL_UNIT: f32 = if cfg!(target_os = "linux") { 50.0 } else { 0.5 };

/// What the first finger on the screen is doing.
#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    /// Its press is held back, because a slider would jump to it at once.
    Undecided,
    Dragging,
    Scrolling,
    Pinching,
}

pub struct Input {
    subscriber: usize,
    queue: VecDeque<Event>,
    scroll_area: Option<Rect>,
    pointer: Pos2,
    finger: Option<(u64, Gesture)>,
}

impl Input {
    pub fn new() -> Self {
        macroquad::input::simulate_mouse_with_touch(false);
        Self {
            subscriber: register_input_subscriber(),
            queue: VecDeque::new(),
            scroll_area: None,
            pointer: Pos2::ZERO,
            finger: None,
        }
    }

    /// A press or release gets a frame to itself, so that a drag within one slow frame is still a drag.
    pub fn take_events(&mut self, scroll_area: Option<Rect>) -> Vec<Event> {
        self.scroll_area = scroll_area;
        repeat_all_miniquad_input(self, self.subscriber);
        let button =
            self.queue.iter().position(|event| matches!(event, Event::PointerButton { .. }));
        let count = button.map_or(self.queue.len(), |index| index.max(1));
        self.queue.drain(..count).collect()
    }

    /// Whether events are waiting for a later frame.
    pub fn is_busy(&self) -> bool {
        !self.queue.is_empty()
    }

    fn move_to(&mut self, point: Pos2) {
        self.pointer = point;
        self.queue.push_back(Event::PointerMoved(point));
    }

    fn press(&mut self, button: MouseButton, pressed: bool) {
        let button = match button {
            MouseButton::Left => PointerButton::Primary,
            MouseButton::Right => PointerButton::Secondary,
            MouseButton::Middle => PointerButton::Middle,
            MouseButton::Unknown => return,
        };
        let (pos, modifiers) = (self.pointer, Modifiers::NONE);
        self.queue.push_back(Event::PointerButton { pos, button, pressed, modifiers });
    }

    fn scroll(&mut self, delta: Vec2) {
        let (unit, modifiers) = (MouseWheelUnit::Point, Modifiers::NONE);
        self.queue.push_back(Event::MouseWheel { unit, delta, modifiers });
    }

    /// Follows the first finger to `point`, and returns what it is doing now.
    fn slide(&mut self, mut gesture: Gesture, point: Pos2) -> Gesture {
        let moved = point - self.pointer;
        if gesture == Gesture::Undecided && moved.length() > TOUCH_SLOP {
            let scrollable = self.scroll_area.is_some_and(|area| area.contains(self.pointer));
            if scrollable && moved.y.abs() > moved.x.abs() {
                gesture = Gesture::Scrolling;
            } else {
                gesture = Gesture::Dragging;
                self.press(MouseButton::Left, true);
            }
        }
        match gesture {
            Gesture::Dragging => self.move_to(point),
            Gesture::Scrolling => {
                self.pointer = point;
                self.scroll(Vec2::Y * moved.y);
            }
            Gesture::Undecided | Gesture::Pinching => {}
        }
        gesture
    }
}

impl EventHandler for Input {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.move_to(to_points(x, y));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.scroll(Vec2::new(x, y) * POINTS_PER_WHEEL_UNIT);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pointer = to_points(x, y);
        self.press(button, true);
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.pointer = to_points(x, y);
        self.press(button, false);
    }

    fn touch_event(&mut self, phase: TouchPhase, id: u64, x: f32, y: f32) {
        let pos = to_points(x, y);
        match (phase, self.finger) {
            (TouchPhase::Started, None) => {
                self.move_to(pos);
                self.finger = Some((id, Gesture::Undecided));
            }
            (TouchPhase::Started, Some((first, Gesture::Undecided))) => {
                self.finger = Some((first, Gesture::Pinching));
            }
            (TouchPhase::Moved, Some((first, gesture))) if first == id => {
                self.finger = Some((id, self.slide(gesture, pos)));
            }
            (TouchPhase::Ended | TouchPhase::Cancelled, Some((first, gesture))) if first == id => {
                let tapped = gesture == Gesture::Undecided && phase == TouchPhase::Ended;
                if tapped {
                    self.press(MouseButton::Left, true);
                }
                if tapped || gesture == Gesture::Dragging {
                    self.press(MouseButton::Left, false);
                }
                self.finger = None;
            }
            _ => {}
        }
        // egui works out pinches from these.
        let phase = match phase {
            TouchPhase::Started => egui::TouchPhase::Start,
            TouchPhase::Moved => egui::TouchPhase::Move,
            TouchPhase::Ended => egui::TouchPhase::End,
            TouchPhase::Cancelled => egui::TouchPhase::Cancel,
        };
        let (device_id, id) = (egui::TouchDeviceId(0), egui::TouchId(id));
        self.queue.push_back(Event::Touch { device_id, id, phase, pos, force: None });
    }

    /// The window has lost the focus, and will not hear of a release.
    fn window_minimized_event(&mut self) {
        for button in [MouseButton::Left, MouseButton::Right, MouseButton::Middle] {
            self.press(button, false);
        }
    }
}

fn to_points(x: f32, y: f32) -> Pos2 {
    Pos2::new(x, y) / macroquad::window::screen_dpi_scale()
}
