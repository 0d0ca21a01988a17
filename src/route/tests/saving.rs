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
fn so_has_one_whose_fields_were_flooded_before_the_origin_moved() {
    let mut level = random_level(2, 1.0);
    level.add_link([2.0, 2.0], [30.0, 30.0], 1.0, 0).unwrap();
    let mut crowd = Crowd { budget: Some(3000), ..random_crowd(&level, 2, 0.3, 0.1, 1.0) };
    let (offset, mut framed) = (Vec2::new(37.3, -11.1), 0);
    for _ in 0..10 {
        crowd.run(&level, 11);
        let shifted = level.shifted(offset).unwrap();
        crowd.routes.shift(offset, [&level, &shifted]);
        for (trip, corridor) in crowd.trips.iter_mut().zip(&mut crowd.corridors) {
            (trip.position, trip.goal) = (trip.position - offset, trip.goal - offset);
            corridor.shift(offset.extend(0.0), [&level, &shifted]);
        }
        level = shifted;
        framed += crowd.routes.searches.fields.len();
        let (_, routes, corridors): Saved = serde_json::from_str(&save(&level, &crowd)).unwrap();
        let mut twin = Crowd { routes: routes.load(&level).unwrap(), corridors, ..crowd.clone() };
        assert_eq!(crowd.run(&level, 9), twin.run(&level, 9));
        assert_eq!(save(&level, &crowd), save(&level, &twin));
    }
    assert!(framed >= 5, "only {framed} fields were shifted");
}

#[test]
fn corrupt_data_gives_an_error_or_a_crowd_that_still_runs() {
    let level = random_level(2, 1.0);
    let mut crowd = Crowd { budget: Some(9000), ..random_crowd(&level, 2, 0.3, 0.1, 1.0) };
    crowd.run(&level, 40);
    let (text, rng) = (save(&level, &crowd), &mut Rng::with_seed(1));
    let after = |marks: &[char]| text.match_indices(marks).map(|(at, _)| at + 1).collect();
    // The fields' long lists of nodes would otherwise draw nearly every change.
    let places: [Vec<usize>; 2] = [after(&[':', '[']), after(&[','])];
    let mut loaded = 0;
    for trial in 0..400 {
        let numbers = &places[usize::from(trial % 4 == 0)];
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
