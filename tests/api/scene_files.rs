//! The scene files that the documentation shows.

use crate::game::scene::Scene;
use crate::game::*;

fn documented() -> &'static str {
    let page = include_str!("../../docs/scenes.md");
    let (_, rest) = page.split_once("```json").unwrap();
    rest.split_once("```").unwrap().0
}

#[test]
fn the_documented_scenes_play_to_a_good_end() {
    let mut verdict = Verdict::default();
    for text in [documented(), include_str!("../../docs/media/crowd.json")] {
        let run = verdict.play("documented", Scene::parse(text).unwrap());
        verdict.at_most("finish", run.finish(None), run.scene.seconds).solid(&run, 0.0);
    }
}

#[test]
fn a_bad_scene_file_is_refused_with_the_field_named() {
    for (good, bad, named) in [
        ("0.02", "0", "dt"),
        ("0.8", "-1", "agents[1].radius"),
        ("\"chase\"", "\"flee\"", "agents[0]"),
        ("[4, 10", "[-4, 10", "target.path[1]"),
    ] {
        let error = Scene::parse(&documented().replace(good, bad)).unwrap_err();
        assert!(error.contains(named), "{error}");
    }
}
