//! [`SteeringParams`] in files. Text has a table for each group. A binary format has a list of
//! named values, so that it too still loads once there are more settings.

mod bare_word;
mod draft;
mod text;

use super::settings::{Setting, Value, settings};
use crate::params::SteeringParams;
use alloc::string::String;
use alloc::vec::Vec;
use draft::Draft;
use serde::de::Error;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writes every setting. A limit that is off is `"none"`.
impl Serialize for SteeringParams {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return named_values(self).serialize(serializer);
        }
        let mut copy = *self;
        let all = settings(&mut copy);
        let (top, grouped) = all.split_at(all.partition_point(|one| one.place().0.is_empty()));
        let groups = grouped.chunk_by(|a, b| a.place().0 == b.place().0);
        let count = top.len() + groups.clone().count();
        let mut table = serializer.serialize_struct(text::STRUCT_NAME, count)?;
        for setting in top {
            table.serialize_field(setting.path, setting)?;
        }
        for group in groups {
            table.serialize_field(group[0].place().0, &Group(group))?;
        }
        table.end()
    }
}

/// Reads any of the settings, and takes the rest from `base`, `radius` and `max_speed`. The name of
/// a base, such as `"classic"`, may stand for the whole tuning. The result has passed
/// [`validate`](SteeringParams::validate).
impl<'de> Deserialize<'de> for SteeringParams {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return from_named_values(Vec::deserialize(deserializer)?).map_err(D::Error::custom);
        }
        let mut draft = Draft::default();
        bare_word::read(deserializer, &mut draft)?;
        draft.finish().map_err(D::Error::custom)
    }
}

pub(super) fn named_values(params: &SteeringParams) -> Vec<(String, Value)> {
    settings(&mut { *params }).iter().map(|one| (one.path.into(), one.field.get())).collect()
}

pub(super) fn from_named_values(values: Vec<(String, Value)>) -> Result<SteeringParams, String> {
    let mut draft = Draft::default();
    values.into_iter().try_for_each(|(path, value)| draft.set(&path, value))?;
    draft.finish()
}

struct Group<'a, 'b>(&'a [Setting<'b>]);

impl Serialize for Group<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_struct(self.0[0].place().0, self.0.len())?;
        for setting in self.0 {
            table.serialize_field(setting.place().1, setting)?;
        }
        table.end()
    }
}

impl Serialize for Setting<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.field.get() {
            Value::Off => serializer.serialize_str("none"),
            Value::Flag(flag) => serializer.serialize_bool(flag),
            Value::Whole(whole) => serializer.serialize_u32(whole),
            Value::Number(number) => serializer.serialize_f32(number),
            Value::List(list) => list[..].serialize(serializer),
        }
    }
}
