use super::*;
use crate::level::SavedLevel;

type Saved = (SavedLevel, SavedRoutes, Vec<Corridor>);

fn save(level: &Level, crowd: &Crowd) -> String {
    serde_json::to_string(&(
        SavedLevel::of(level),
        SavedRoutes::of(&crowd.routes, level),
        &crowd.corridors,
    ))
    .unwrap()
}

#[test]
fn a_restored_crowd_has_the_same_future_even_in_mid_search_and_after_an_edit() {
    let mut level = random_level(2, 1.0);
    let mut crowd = Crowd { budget: Some(3000), ..random_crowd(&level, 2, 0.3, 0.1, 1.0) };
    for round in 0..20 {
        if round % 3 == 2 {
            level.add_circle([round as f32, 15.0], 0.3).unwrap();
        }
        let (loaded, routes, corridors): Saved =
            serde_json::from_str(&save(&level, &crowd)).unwrap();
        let loaded = loaded.load().unwrap();
        let routes = routes.load(&loaded).unwrap();
        let mut twin = Crowd { routes, corridors, ..crowd.clone() };
        assert_eq!(crowd.run(&level, 13), twin.run(&loaded, 13));
        assert_eq!(save(&level, &crowd), save(&loaded, &twin));
    }
}

#[test]
fn corrupt_data_gives_an_error_or_a_crowd_that_still_runs() {
    let level = random_level(2, 1.0);
    let mut crowd = Crowd { budget: Some(9000), ..random_crowd(&level, 2, 0.3, 0.1, 1.0) };
    crowd.run(&level, 40);
    let (text, rng) = (save(&level, &crowd), &mut Rng::with_seed(1));
    let numbers: Vec<usize> = text.match_indices([':', ',', '[']).map(|(at, _)| at + 1).collect();
    let mut loaded = 0;
    for _ in 0..400 {
        let start = numbers[rng.usize(..numbers.len())];
        let end = start + text[start..].find([',', ']', '}']).unwrap();
        let mut corrupt = text.clone();
        corrupt.replace_range(
            start..end,
            ["0", "-1", "4294967295", "1e38", "1e-40", "7"][rng.usize(..6)],
        );
        if let Ok((level, routes, corridors)) = serde_json::from_str::<Saved>(&corrupt)
            && let Ok(level) = level.load()
            && let Some(routes) = routes.load(&level)
            && corridors.iter().all(Corridor::is_sound)
        {
            let ends = Crowd { routes, corridors, ..crowd.clone() }.run(&level, 3);
            assert!(ends.iter().all(|end| end.is_finite()));
            loaded += 1;
        }
    }
    assert!((100..=300).contains(&loaded), "{loaded} of 400 loaded, so one outcome went untried");
}
