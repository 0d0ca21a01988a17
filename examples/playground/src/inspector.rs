//! "Why did it do that?": the watched agent's explanation, on the ground and in words.

use crate::camera::Camera;
use crate::theme::{self, LINE_HEIGHT, PADDING};
use crate::world::World;
use drove::{Explanation, Stroke, Subject, Term};
use macroquad::prelude::*;

const CARD_WIDTH: f32 = 270.0;

pub fn draw(world: &World, camera: &Camera) {
    let Some(why) = world.steering.explanation() else {
        return;
    };
    // Dimming the crowd lets thin marks stand out in the thick of it.
    theme::fill(crate::camera::viewport(), theme::GROUND.with_alpha(0.45));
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

    let rows = describe(why);
    let height = rows.len() as f32 * LINE_HEIGHT + 2.0 * PADDING;
    let left = screen_width() - CARD_WIDTH - PADDING;
    theme::card(Rect::new(left, PADDING, CARD_WIDTH, height));
    let mut at = vec2(left + PADDING, 2.0 * PADDING);
    for (label, value, colour) in rows {
        theme::write(&label, at, colour);
        let indent = CARD_WIDTH - 2.0 * PADDING - theme::width_of(&value);
        theme::write(&value, at + Vec2::X * indent, theme::TEXT);
        at.y += LINE_HEIGHT;
    }
}

/// A label, a value, and the colour of the marks that they go with.
fn describe(why: &Explanation<Vec2>) -> Vec<(String, String, Color)> {
    let mut rows = Vec::new();
    let mut row = |label: &str, value, colour| rows.push((label.to_owned(), value, colour));
    let speed = |velocity: Vec2| format!("{:.2} m/s", velocity.length());

    let name = format!("agent {}", why.id);
    row(&name, format!("{:?}", why.status), colour(Subject::Body));
    let (near, neighbour) = (why.neighbours.len(), colour(Subject::Neighbour));
    row("neighbours", near.to_string(), neighbour);
    let touching = why.neighbours.iter().filter(|other| other.touching).count();
    row("touching", touching.to_string(), colour(Subject::Touching));
    let corners = [&[why.position], &why.route[..]].concat();
    let way: f32 = corners.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    row("route", format!("{way:.1} m"), colour(Subject::Route));

    // Terms that are zero keep their rows, so that the card does not flicker.
    for term in [Term::Goal, Term::Avoidance, Term::Limits, Term::Contacts, Term::Walls] {
        let found = why.terms.iter().find(|(other, _)| *other == term);
        let value = found.map_or("-".into(), |&(_, velocity)| speed(velocity));
        row(&format!("+ {term}"), value, colour(Subject::Term(term)));
    }
    row("= velocity", speed(why.velocity), theme::TEXT);
    let culprit = why.held_back_by.map(|term| term.to_string());
    row("held back by", culprit.unwrap_or("-".into()), theme::TEXT);
    row("Esc to let go", String::new(), theme::FAINT);
    rows
}

fn colour(subject: Subject) -> Color {
    match subject {
        Subject::Body => WHITE,
        Subject::Route => theme::ACCENT,
        Subject::Touching | Subject::Term(Term::Contacts) => theme::CORAL,
        Subject::Neighbour | Subject::Term(Term::Avoidance) => theme::LEMON,
        Subject::Term(Term::Goal) => theme::MINT,
        Subject::Term(Term::Limits) => theme::LILAC,
        _ => theme::WALL,
    }
}
