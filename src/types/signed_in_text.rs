//! Saves a `u64` as the `i64` with the same bits in a text format, since TOML's integers are signed.
//! Either form loads. Binary formats, and so snapshots, hold the `u64`.

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serializer};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a whole number of up to 64 bits")]
enum Whole {
    Unsigned(u64),
    Signed(i64),
}

pub(super) fn serialize<S: Serializer>(
    number: &(impl Into<u64> + Copy),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let number: u64 = (*number).into();
    if serializer.is_human_readable() {
        serializer.serialize_i64(number.cast_signed())
    } else {
        serializer.serialize_u64(number)
    }
}

pub(super) fn deserialize<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let number = if deserializer.is_human_readable() {
        match Whole::deserialize(deserializer)? {
            Whole::Unsigned(number) => number,
            Whole::Signed(number) => number.cast_unsigned(),
        }
    } else {
        u64::deserialize(deserializer)?
    };
    T::try_from(number)
        .map_err(|_| Error::invalid_value(Unexpected::Unsigned(number), &"the number of a handle"))
}
