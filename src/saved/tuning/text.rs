//! Reads tuning from a format that describes itself. It takes whatever it finds and judges it
//! afterwards, since serde's own errors do not say which key they are about.
//!
//! MessagePack and CBOR come here too when the tuning is inside a tagged enum or a flattened struct:
//! serde buffers those, and its buffer always claims to be human-readable.

use super::draft::{BASE, Draft};
use crate::saved::settings::Value;
use crate::types::TERRAINS;
use alloc::{format, string::String};
use core::fmt::{self, Display};
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The name under which the tuning is saved. RON may write it before the table.
pub(super) const STRUCT_NAME: &str = "SteeringParams";
/// With its feature `arbitrary_precision`, serde_json gives a number as a table with this one key.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// A number, in either of the forms that serde_json gives.
#[derive(Deserialize)]
#[serde(untagged)]
enum Number {
    Plain(f32),
    Digits {
        #[serde(rename = "$serde_json::private::Number")]
        digits: String,
    },
}

impl Number {
    fn value(self) -> Option<f32> {
        match self {
            Self::Plain(number) => Some(number),
            Self::Digits { digits } => digits.parse().ok(),
        }
    }
}

/// The first item of a list that stands for the whole tuning, which tells its two forms apart.
#[derive(Deserialize)]
#[serde(untagged)]
enum FirstItem {
    /// The list of named values that a binary format is given.
    Named(String, Value),
    /// A struct without its keys.
    Radius(f32),
}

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

    fn read_whole_list<'de, A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        match items.next_element() {
            Ok(Some(FirstItem::Named(path, value))) => {
                self.draft.set(&path, value).map_err(A::Error::custom)?;
                while let Some((path, value)) = items.next_element::<(String, _)>()? {
                    self.draft.set(&path, value).map_err(A::Error::custom)?;
                }
                Ok(())
            }
            Ok(Some(FirstItem::Radius(radius))) => {
                self.draft.set("radius", Value::Number(radius)).map_err(A::Error::custom)?;
                let mut keys = self.draft.keys_in("");
                keys.retain(|key| ![BASE, "radius"].contains(key));
                self.read_unkeyed(&keys, items)
            }
            Ok(None) | Err(_) => self.refuse("a list"),
        }
    }

    /// MessagePack writes a struct as its values alone. `keys` are theirs, in the order written.
    fn read_unkeyed<'de, A: SeqAccess<'de>>(
        self,
        keys: &[&str],
        mut values: A,
    ) -> Result<(), A::Error> {
        self.draft.unkeyed.get_or_insert_with(|| self.path.into());
        for key in keys {
            let path = &join(self.path, key);
            if values.next_element_seed(Entry { draft: self.draft, path })?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The terrains that a list leaves out get 1, which is the default of both settings that are lists.
    fn read_terrains<'de, A: SeqAccess<'de>>(self, mut numbers: A) -> Result<(), A::Error> {
        let mut list = [1.0; TERRAINS];
        for index in 0..=TERRAINS {
            let next = numbers.next_element().map(|next| next.map(Number::value));
            match (next, list.get_mut(index)) {
                (Ok(None), _) => return self.take(Value::List(list)),
                (Ok(Some(Some(number))), Some(place)) => *place = number,
                (Ok(Some(Some(_))), None) => break,
                _ => return self.refuse("a list with something other than a number in it"),
            }
        }
        self.refuse("a list of more than 16")
    }

    /// Reads a table that stands where a setting should, which only a [`JSON_NUMBER`] may.
    fn read_json_number<'de, A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        let entry = table.next_entry::<String, String>().ok().flatten();
        match entry.filter(|(key, _)| key == JSON_NUMBER).map(|(_, digits)| digits.parse()) {
            Some(Ok(number)) => self.visit_f64(number),
            _ => self.refuse("a table"),
        }
    }
}

fn join(group: &str, key: &str) -> String {
    if group.is_empty() { key.into() } else { format!("{group}.{key}") }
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
        if self.path.is_empty() && word == STRUCT_NAME {
            Ok(())
        } else if self.path.is_empty() || self.path == BASE {
            self.draft.set_base(self.path, word).map_err(E::custom)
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

    /// JSON's `null`, and RON's empty table. RON also reports a bare word in a table this way.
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

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<(), A::Error> {
        match &self.draft.keys_in(self.path)[..] {
            _ if self.path.is_empty() => self.read_whole_list(items),
            [] => self.read_terrains(items),
            keys => self.read_unkeyed(keys, items),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<(), A::Error> {
        if self.draft.keys_in(self.path).is_empty() {
            return self.read_json_number(table);
        }
        while let Some(path) = table.next_key_seed(Key(self.draft, self.path))? {
            table.next_value_seed(Entry { draft: self.draft, path: &path })?;
        }
        Ok(())
    }
}

/// Whether a key is capitalised like a type, and is not just a setting in the wrong case.
fn is_struct_name(key: &str, draft: &mut Draft) -> bool {
    key.starts_with(char::is_uppercase)
        && !draft.keys_in("").iter().any(|known| known.eq_ignore_ascii_case(key))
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
            // RON shows a named struct as a table that holds the struct under its name.
            ("", name) if is_struct_name(name, self.0) => return Ok(String::new()),
            (group, JSON_NUMBER) => return Err(E::custom(self.0.refusal(group, "a number"))),
            (group, key) => join(group, key),
        };
        self.0.expected(&path).map_err(E::custom)?;
        Ok(path)
    }
}
