//! Tuning files, as designers write them.

use drove::SteeringParams;

fn from_toml(text: &str) -> Result<SteeringParams, String> {
    toml::from_str(text).map_err(|error| error.to_string())
}

fn from_ron(text: &str) -> Result<SteeringParams, String> {
    ron::from_str(text).map_err(|error| error.to_string())
}

fn from_json(text: &str) -> Result<SteeringParams, String> {
    serde_json::from_str(text).map_err(|error| error.to_string())
}

fn ogre() -> SteeringParams {
    let mut ogre = SteeringParams::new(2.0, 3.0);
    (ogre.chase.attack_range, ogre.chase.max_attackers) = (7.0, Some(3));
    (ogre.motion.max_acceleration, ogre.crowd.avoidance) = (None, false);
    ogre
}

#[test]
fn what_is_left_out_follows_from_the_radius_and_speed_wherever_they_stand() {
    let files = [
        from_toml(
            "radius = 2\nmax_speed = 3\ncrowd.avoidance = false\n\
             [chase]\nattack_range = 7\nmax_attackers = 3\n[motion]\nmax_acceleration = 'none'",
        ),
        from_ron(
            "SteeringParams(chase: (attack_range: 7, max_attackers: Some(3)),
             motion: (max_acceleration: None), crowd: (avoidance: false), max_speed: 3, radius: 2.0)",
        ),
        from_json(
            r#"{"chase": {"attack_range": 7, "max_attackers": 3.0}, "crowd.avoidance": false,
                "motion": {"max_acceleration": null}, "max_speed": 3, "radius": 2}"#,
        ),
    ];
    assert_eq!(files, [(); 3].map(|()| Ok(ogre())));
}

#[test]
fn an_empty_file_is_the_default() {
    let files = [from_toml(""), from_ron("()"), from_json("{}")];
    assert_eq!(files, [(); 3].map(|()| Ok(SteeringParams::default())));
}

#[test]
fn a_base_names_the_tuning_to_start_from() {
    assert_eq!(from_toml("radius = 40\nbase = 'classic'"), Ok(SteeringParams::classic(40.0, 4.0)));
    assert_eq!(
        from_ron(r#"(base: "flock_school", max_speed: 2)"#),
        Ok(SteeringParams::flock_school(0.4, 2.0))
    );
}

#[test]
fn a_misspelt_key_or_a_bad_value_is_named_in_full() {
    let cases = [
        (from_toml("[chase]\natack_range = 1"), "unknown key `chase.atack_range`"),
        (from_toml("[chase]\nradius = 1"), "unknown key `chase.radius`"),
        (from_ron("(chace: (attack_range: 1))"), "unknown key `chace`"),
        (from_toml("herd.pace = 2"), "herd.pace is 2.0, but must be from 0 to 1"),
        (from_toml("radius = nan"), "radius is NaN"),
        (from_json(r#"{"radius": 1e60}"#), "radius is inf"),
        (from_json(r#"{"radius": null}"#), "radius is none, but must be a number"),
        (from_json(r#"{"radius": 1, "radius": 2}"#), "radius is given twice"),
        (
            from_toml("fear.radius = '1,5'"),
            r#"fear.radius is the text "1,5", but must be a number"#,
        ),
        (
            from_toml("crowd.max_neighbours = 2.5"),
            "crowd.max_neighbours is 2.5, but must be a whole",
        ),
        (from_toml("flock.nearest = -1"), "flock.nearest is -1, but must be a whole"),
        (from_ron("(crowd: (contacts: 1))"), "crowd.contacts is 1, but must be true or false"),
        (from_toml("chase = 1"), "chase is 1, but must be a table"),
        (from_toml("wander.pace.fast = 1"), "wander.pace is a table"),
        (from_toml("height = [1]"), "height is a list"),
        (from_toml("base = 'clasic'"), r#"base is "clasic", but must be one of "new", "classic""#),
        (from_ron("(crowd: off)"), "crowd is empty or a bare word, but must be a table"),
        (from_ron("(base: classic)"), "base is not a name in quotes"),
        (from_json(r#"{"motion": {"facing_rate": "5"}}"#), r#"must be a number, or "none""#),
    ];
    for (result, expected) in cases {
        let refusal = result.expect_err(expected);
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn saved_tuning_loads_back_equal() {
    let mut fussy = SteeringParams::flock_mill(0.123_456_79, 1e-7);
    fussy.fear.layers = u32::MAX;
    for params in [ogre(), fussy, SteeringParams::classic(1e9, 0.0)] {
        assert_eq!(from_toml(&toml::to_string(&params).unwrap()), Ok(params));
        assert_eq!(from_ron(&ron::to_string(&params).unwrap()), Ok(params));
        assert_eq!(from_json(&serde_json::to_string(&params).unwrap()), Ok(params));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&params).unwrap()), Ok(params));
    }
}

#[test]
fn tuning_can_be_part_of_a_games_own_file() {
    #[derive(serde::Deserialize)]
    struct Monster {
        health: u32,
        #[serde(flatten)]
        steering: SteeringParams,
    }
    let monster: Monster = toml::from_str("health = 9\nradius = 1").unwrap();
    assert_eq!((monster.health, monster.steering), (9, SteeringParams::new(1.0, 4.0)));
}
