//! Saves a `u64` as the `i64` with the same bits in a text format, since TOML's integers are signed.
//! Either form loads. Binary formats, and so snapshots, hold the `u64`.

use serde::{Deserialize, Deserializer, Serializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number of up to 64 bits")]
enum Whole {
    Unsigned(u64),
    Signed(i64),
}

pub(super) fn serialize<S: Serializer>(number: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.serialize_i64(number.cast_signed())
    } else {
        serializer.serialize_u64(*number)
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    if !deserializer.is_human_readable() {
        return u64::deserialize(deserializer);
    }
    Ok(match Whole::deserialize(deserializer)? {
        Whole::Unsigned(number) => number,
        Whole::Signed(number) => number.cast_unsigned(),
    })
}
