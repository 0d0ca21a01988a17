//! Lets a bare word stand for the whole tuning, as in RON's `(tuning: classic)`.
//!
//! RON reports a bare word as `()`, which is an empty table, to every visitor but the one with which
//! serde buffers an untagged enum. So the tuning is read inside such an enum. It is not buffered,
//! though, or errors would lose their line numbers: it goes straight to an [`Entry`], and the enum
//! is given `()` in its place.

use super::draft::Draft;
use super::text::Entry;
use core::fmt;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

#[derive(Deserialize)]
#[serde(untagged)]
enum Untagged {
    Empty,
}

/// Reads the whole tuning into `draft`.
pub(super) fn read<'de, D: Deserializer<'de>>(file: D, draft: &mut Draft) -> Result<(), D::Error> {
    Untagged::deserialize(Diverted(Entry::root(draft), file)).map(|Untagged::Empty| ())
}

/// A deserialiser or a visitor whose input goes to the entry instead.
struct Diverted<'a, T>(Entry<'a>, T);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Diverted<'_, D> {
    type Error = D::Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.1.deserialize_any(Diverted(self.0, visitor))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

macro_rules! divert {
    ($($visit:ident<$type:ident: $bound:path>($($input:ident: $of:ty)?) -> $error:ty;)*) => {$(
        fn $visit<$type: $bound>(self, $($input: $of)?) -> Result<V::Value, $error> {
            self.0.$visit::<$type>($($input)?)?;
            self.1.visit_unit()
        }
    )*};
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Diverted<'_, V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    divert! {
        visit_unit<E: Error>() -> E;
        visit_str<E: Error>(word: &str) -> E;
        visit_some<D: Deserializer<'de>>(inner: D) -> D::Error;
        visit_seq<A: SeqAccess<'de>>(items: A) -> A::Error;
        visit_map<A: MapAccess<'de>>(table: A) -> A::Error;
    }
}
