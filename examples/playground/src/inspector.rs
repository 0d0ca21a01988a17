//! "Why did it do that?": the watched agent's explanation, on the ground and in words.

use crate::camera::Camera;
use crate::playground::Playground;
use crate::theme::{self, tinted};
use drove::{Explanation, Stroke, Subject, Term};
use egui::{Align2, Context, Frame, Grid, Ui};
use macroquad::prelude::*;

/// The points between the card and the corner of the ground.
const MARGIN: f32 = 8.0;
/// In the order applied. Those that are zero keep their rows, so that the card does not flicker.
const TERMS: [Term; 6] =
    [Term::Goal, Term::Push, Term::Avoidance, Term::Limits, Term::Walls, Term::Contacts];

pub fn show(ctx: &Context, playground: &mut Playground) {
    let Some(why) = playground.explanation() else {
        return;
    };
    draw_marks(&why, &playground.camera);
    let view = playground.camera.view;
    let corner = egui::pos2(view.right() - MARGIN, view.top() + MARGIN);
    egui::Area::new("card".into()).pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ctx, |ui| {
        Frame::popup(ui.style()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.horizontal(|ui| {
                if ui.button("close").clicked() {
                    playground.stage_mut().steering_mut().watch(None);
                }
                let when = if playground.paused { "next" } else { "last" };
                ui.label(format!("agent {} in the {when} step", why.id));
            });
            Grid::new("facts").show(ui, |ui| {
                for (label, value, subject) in facts(&why) {
                    ui.label(tinted(label, colour(subject)));
                    ui.label(value.unwrap_or("-".into()));
                    ui.end_row();
                }
            });
            ui.add_space(MARGIN);
            sum(ui, &why);
        });
    });
}

fn draw_marks(why: &Explanation<Vec2>, camera: &Camera) {
    // Dimming the crowd lets thin marks stand out in the thick of it.
    let view = camera.view;
    draw_rectangle(view.x, view.y, view.w, view.h, theme::GROUND.with_alpha(0.45));
    for (subject, stroke) in why.marks() {
        match stroke {
            Stroke::Line(from, to) => {
                let is_term = matches!(subject, Subject::Term(_));
                camera.line(from, to, if is_term { 3.0 } else { 1.5 }, colour(subject));
            }
            Stroke::Circle(at, radius) => camera.ring(at, radius, 1.5, colour(subject)),
            _ => {}
        }
    }
}

/// The rows at the top of the card: a label, its value if it has one, and what gives it its colour.
pub fn facts(why: &Explanation<Vec2>) -> [(&'static str, Option<String>, Subject); 8] {
    let touching = why.neighbours.iter().filter(|other| other.touching).count();
    let corners = [&[why.position], &why.route[..]].concat();
    let way: f32 = corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let agent = |id| format!("agent {id}");
    let target = why.target.map(agent).or(why.piece.map(|_| "a piece of the level".into()));
    let culprit = why.blocked_by.map(agent).or(why.held_back_by.map(|term| term.to_string()));
    // In a large crowd, the goal and avoidance are not worked out in every step.
    let thought = match why.since_thought {
        0.0 => "in this step".into(),
        seconds => format!("{:.0} ms before", 1e3 * seconds),
    };
    [
        ("status", Some(format!("{:?}", why.status)), Subject::Body),
        ("thought", Some(thought), Subject::Body),
        ("waiting for", why.waiting_for.map(|wait| wait.to_string()), Subject::Body),
        ("held back by", culprit, Subject::Body),
        ("target", target, Subject::Body),
        ("route", Some(format!("{way:.1} m")), Subject::Route),
        ("neighbours", Some(why.neighbours.len().to_string()), Subject::Neighbour),
        ("touching", Some(touching.to_string()), Subject::Touching),
    ]
}

fn sum(ui: &mut Ui, why: &Explanation<Vec2>) {
    let (terms, total) = components(why);
    let terms = terms.map(|(term, parts)| (term.to_string(), parts, colour(Subject::Term(term))));
    Grid::new("sum").show(ui, |ui| {
        for heading in ["m/s", " ahead", " right"] {
            ui.label(tinted(heading, theme::FAINT).monospace());
        }
        ui.end_row();
        for (label, parts, colour) in terms.into_iter().chain([("velocity".into(), total, WHITE)]) {
            ui.label(tinted(label, colour));
            for hundredths in parts.to_array() {
                ui.monospace(format!("{:+6.2}", hundredths as f32 / 100.0));
            }
            ui.end_row();
        }
    });
}

/// Each term, and then the velocity, in hundredths of a metre a second: along the way that the agent
/// wants to go, and to the right of that. Unlike lengths, these add up.
pub fn components(why: &Explanation<Vec2>) -> ([(Term, IVec2); TERMS.len()], IVec2) {
    let first = why.terms.first().map_or(Vec2::X, |&(_, velocity)| velocity);
    let ahead = first.try_normalize().unwrap_or(Vec2::X);
    let round = |sum: Vec2| (100.0 * vec2(ahead.dot(sum), ahead.perp_dot(sum))).round().as_ivec2();
    // It is the running sum that is rounded, or the errors would add up too.
    let mut sum = Vec2::ZERO;
    let terms = TERMS.map(|term| {
        let before = round(sum);
        sum += why.terms.iter().find(|each| each.0 == term).map_or(Vec2::ZERO, |each| each.1);
        (term, round(sum) - before)
    });
    (terms, round(sum))
}

fn colour(subject: Subject) -> Color {
    match subject {
        Subject::Body => WHITE,
        Subject::Route => theme::ACCENT,
        Subject::Touching | Subject::Term(Term::Contacts) => theme::CORAL,
        Subject::Neighbour | Subject::Term(Term::Avoidance) => theme::LEMON,
        Subject::Term(Term::Goal) => theme::MINT,
        Subject::Term(Term::Push) => theme::AMBER,
        Subject::Term(Term::Limits) => theme::LILAC,
        _ => theme::WALL,
    }
}
