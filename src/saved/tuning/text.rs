//! Reads tuning from a format that describes itself. It takes whatever it finds and judges it
//! afterwards, since serde's own errors do not say which key they are about.

use super::draft::{BASE, Draft};
use crate::saved::settings::Value;
use crate::types::TERRAINS;
use alloc::{format, string::String};
use core::fmt::{self, Display};
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};

/// Whatever stands at one path: the whole tuning, a group or a setting.
pub(super) struct Entry<'a> {
    draft: &'a mut Draft,
    path: &'a str,
}

impl<'a> Entry<'a> {
    pub fn root(draft: &'a mut Draft) -> Self {
        Self { draft, path: "" }
    }

    fn take<E: Error>(self, value: Value) -> Result<(), E> {
        self.draft.set(self.path, value).map_err(E::custom)
    }

    fn refuse<E: Error>(self, found: impl Display) -> Result<(), E> {
        Err(E::custom(self.draft.refusal(self.path, found)))
    }
}

impl<'de> DeserializeSeed<'de> for Entry<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Entry<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path {
            "" => f.write_str("a table of settings"),
            path => write!(f, "a value for {path}"),
        }
    }

    fn visit_bool<E: Error>(self, flag: bool) -> Result<(), E> {
        self.take(Value::Flag(flag))
    }

    fn visit_i64<E: Error>(self, whole: i64) -> Result<(), E> {
        self.visit_f64(whole as f64)
    }

    fn visit_u64<E: Error>(self, whole: u64) -> Result<(), E> {
        self.visit_f64(whole as f64)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<(), E> {
        let whole = number as u32;
        // By bits, so that a negative zero loads back as it was.
        self.take(if f64::from(whole).to_bits() == number.to_bits() {
            Value::Whole(whole)
        } else {
            Value::Number(number as f32)
        })
    }

    fn visit_str<E: Error>(self, word: &str) -> Result<(), E> {
        if self.path == BASE {
            self.draft.set_base(word).map_err(E::custom)
        } else if word.eq_ignore_ascii_case("none") {
            self.take(Value::Off)
        } else {
            self.refuse(format_args!("the text {word:?}"))
        }
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        self.take(Value::Off)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }

    /// JSON's `null`, and RON's empty table. RON also reports any bare word this way.
    fn visit_unit<E: Error>(self) -> Result<(), E> {
        if self.path.is_empty() {
            Ok(())
        } else if !self.draft.keys_in(self.path).is_empty() {
            // `crowd: off` must not pass for the defaults.
            self.refuse("empty or a bare word")
        } else if self.path == BASE {
            self.refuse("not a name in quotes")
        } else {
            self.take(Value::Off)
        }
    }

    /// The terrains that a list leaves out get 1, which is the default of both settings that are lists.
    fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<(), A::Error> {
        let mut list = [1.0; TERRAINS];
        for index in 0..=TERRAINS {
            match (numbers.next_element(), list.get_mut(index)) {
                (Ok(None), _) => return self.take(Value::List(list)),
                (Ok(Some(number)), Some(place)) => *place = number,
                (Ok(Some(_)), None) => break,
                (Err(_), _) => {
                    return self.refuse("a list with something other than a number in it");
                }
            }
        }
        self.refuse("a list of more than 16")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        if self.draft.keys_in(self.path).is_empty() {
            return self.refuse("a table");
        }
        while let Some(path) = table.next_key_seed(Key(self.draft, self.path))? {
            table.next_value_seed(Entry { draft: self.draft, path: &path })?;
        }
        Ok(())
    }
}

/// A key in the table at a path. It reads as the full path.
struct Key<'a>(&'a mut Draft, &'a str);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = String;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for Key<'_> {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a setting")
    }

    fn visit_str<E: Error>(self, key: &str) -> Result<String, E> {
        let path = match (self.1, key) {
            (_, "") => return Err(E::custom("a key is empty")),
            ("", key) => key.into(),
            (group, key) => format!("{group}.{key}"),
        };
        self.0.expected(&path).map_err(E::custom)?;
        Ok(path)
    }
}
