//! Tuning and handles inside a game's own files, in each way that serde lets a game nest them.

use drove::{Level, PieceId, SteeringParams};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::fmt::Debug;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Field<T> {
    tuning: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    health: u32,
    #[serde(flatten)]
    inner: T,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Tagged<T> {
    Monster(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Monster(T),
}

fn ogre() -> SteeringParams {
    let mut ogre = SteeringParams::classic(2.1, 3.0);
    (ogre.chase.max_attackers, ogre.fear.layers) = (Some(3), u32::MAX);
    ogre.route.terrain_speed[2] = 0.3;
    ogre
}

fn assert_loads_back<T: Debug + PartialEq + Serialize + DeserializeOwned>(saved: T) {
    for bytes in [rmp_serde::to_vec(&saved), rmp_serde::to_vec_named(&saved)] {
        assert_eq!(rmp_serde::from_slice::<T>(&bytes.unwrap()).unwrap(), saved);
    }
    let mut cbor = Vec::new();
    ciborium::into_writer(&saved, &mut cbor).unwrap();
    assert_eq!(ciborium::from_reader::<T, _>(&cbor[..]).unwrap(), saved);
    assert_eq!(serde_json::from_str::<T>(&serde_json::to_string(&saved).unwrap()).unwrap(), saved);
    assert_eq!(toml::Value::try_from(&saved).unwrap().try_into::<T>().unwrap(), saved);
}

fn assert_loads_however_nested<T>(inner: T)
where
    T: Copy + Debug + PartialEq + Serialize + DeserializeOwned,
{
    let field = Field { tuning: inner };
    assert_loads_back(inner);
    assert_loads_back(Flattened { health: 9, inner });
    assert_loads_back(Tagged::Monster(inner));
    assert_loads_back(Untagged::Monster(inner));
    assert_loads_back(Flattened { health: 9, inner: field.clone() });
    assert_loads_back(Tagged::Monster(field.clone()));
    assert_loads_back(field);
}

#[test]
fn tuning_loads_back_from_tagged_enums_and_flattened_structs() {
    assert_loads_however_nested(ogre());
}

/// The first release wrote this for `Tagged::Monster(SteeringParams::classic(2.0, 3.0))`, with
/// `rmp_serde::to_vec`. It has no keys, so it also pins the order of the settings.
#[test]
fn keyless_messagepack_from_the_first_release_loads() {
    let bytes = include_bytes!("../fixtures/tuning-1-tagged.msgpack");
    let Tagged::<SteeringParams>::Monster(loaded) = rmp_serde::from_slice(bytes).unwrap();
    assert_eq!(loaded, SteeringParams::classic(2.0, 3.0));
}

#[test]
fn a_short_list_does_not_pass_for_a_table() {
    for (text, expected) in [
        ("[]", "the tuning is a list, but must be a table"),
        ("[0.4, 4]", "the tuning is a list, but must be a table"),
        (r#"{"wander": [0.5, 2]}"#, "wander is a list, but must be a table"),
    ] {
        let refusal = serde_json::from_str::<SteeringParams>(text).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn the_name_of_a_base_stands_for_the_whole_tuning() {
    let classic = Field { tuning: SteeringParams::classic(0.4, 4.0) };
    assert_eq!(ron::from_str("(tuning: classic)").as_ref(), Ok(&classic));
    assert_eq!(toml::from_str("tuning = 'classic'").as_ref(), Ok(&classic));
    let refusal = ron::from_str::<Field<SteeringParams>>("(tuning: clasic)").unwrap_err();
    assert!(refusal.to_string().contains(r#"the tuning is "clasic", but must be"#), "{refusal}");
}

#[test]
fn ron_takes_a_table_in_each_of_its_spellings() {
    let load = |text: &str| ron::from_str::<Field<SteeringParams>>(text).unwrap().tuning;
    for table in ["(radius: 2)", "SteeringParams(radius: 2)", "Ogre(radius: 2)", r#"{"radius": 2}"#]
    {
        assert_eq!(load(&format!("(tuning: {table})")), SteeringParams::new(2.0, 4.0));
    }
    assert_eq!(load("(tuning: ())"), SteeringParams::default());
    let refusal = ron::from_str::<SteeringParams>("(Radius: 2)").unwrap_err();
    assert!(refusal.to_string().contains("unknown key `Radius`"), "{refusal}");
    let named = ron::ser::PrettyConfig::new().struct_names(true);
    assert_eq!(
        load(&ron::ser::to_string_pretty(&Field { tuning: ogre() }, named).unwrap()),
        ogre()
    );
}

#[test]
fn a_refusal_gives_the_line_of_the_bad_setting() {
    let text = "(tuning: (\n radius: 2,\n max_speed: true,\n height: 1,\n))";
    assert_eq!(ron::from_str::<Field<SteeringParams>>(text).unwrap_err().span.end.line, 3);
}

/// Turning that feature on would change it for every other test, so this writes what it sends.
#[test]
fn numbers_load_as_serde_json_gives_them_under_arbitrary_precision() {
    let load = |text: &str| {
        let text = text.replace('<', r#"{"$serde_json::private::Number": ""#).replace('>', r#""}"#);
        serde_json::from_str::<SteeringParams>(&text).map_err(|error| error.to_string())
    };
    let mut expected = SteeringParams::new(0.4, 4.0);
    (expected.chase.max_attackers, expected.route.terrain_speed[1]) = (Some(3), 0.25);
    let text = r#"{"radius": <0.4>, "chase": {"max_attackers": <3.0>},
                   "route": {"terrain_speed": [1, <2.5e-1>]}}"#;
    assert_eq!(load(text), Ok(expected));
    assert!(load(r#"{"herd": {"pace": <2.5>}}"#).unwrap_err().contains("herd.pace is 2.5"));
    assert!(load(r#"{"herd": <2.5>}"#).unwrap_err().contains("herd is a number, but must be"));
}

#[test]
fn every_piece_id_loads_back_from_every_format() {
    let mut level = Level::new();
    let pieces = (0..16).map(|x| level.add_circle([x as f32, 0.0], 0.4).unwrap());
    pieces.chain([0, u64::MAX].map(PieceId::from_number)).for_each(assert_loads_however_nested);
}

#[test]
fn a_piece_id_keeps_its_bytes_and_loads_from_unsigned_text() {
    let id = PieceId::from_number(1 << 63);
    let text = r#"{"serial": 18446744073709551614, "check": 9223372036854775808}"#;
    assert_eq!(serde_json::from_str::<PieceId>(text).unwrap(), id);
    assert_eq!(postcard::to_allocvec(&id), postcard::to_allocvec(&(u64::MAX - 1, 1u64 << 63)));
}
