//! What the game's format sees of a snapshot: a version, and then data that ends in its checksum.

use super::snapshot::Snapshot;
use super::{durable, v1, v2};
use alloc::{string::String, vec::Vec};
use core::fmt;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Snapshot")]
struct Envelope {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    data: Data,
}

/// Judged as soon as it is read, since what follows a newer version may have any shape.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        0 => Err(corrupt("there is no format version 0")),
        version if version <= Snapshot::VERSION => Ok(version),
        version => Err(D::Error::custom(format_args!(
            "the snapshot has format version {version}, which is newer than this release of drove \
             can read (up to {})",
            Snapshot::VERSION
        ))),
    }
}

fn corrupt<E: Error>(reason: impl fmt::Display) -> E {
    E::custom(format_args!("the snapshot is corrupt: {reason}"))
}

/// FNV-1a, 64 bits. Each round is one to one, so no change to a single byte goes unseen.
fn checksum(bytes: &[u8]) -> [u8; 8] {
    let round = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, round).to_le_bytes()
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = v2::write(self).map_err(ser::Error::custom)?;
        bytes.extend(checksum(&bytes));
        let (version, data) = (Self::VERSION, Data(bytes));
        Envelope { version, data }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Envelope { version, data: Data(data) } = Envelope::deserialize(deserializer)?;
        let (bytes, _) = (data.split_last_chunk())
            .filter(|&(bytes, sum)| checksum(bytes) == *sum)
            .ok_or_else(|| corrupt::<D::Error>("it is cut short or fails its checksum"))?;
        match version {
            1 => v1::read(bytes).and_then(durable::read),
            _ => v2::read(bytes),
        }
        .map_err(corrupt)
    }
}

/// Bytes, written as hexadecimal in a text format.
struct Data(Vec<u8>);

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(&self.0);
        }
        let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
        let digits = self.0.iter().flat_map(|byte| [byte >> 4, byte & 0xf]);
        serializer.serialize_str(&digits.map(digit).collect::<String>())
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_string(DataVisitor)
        } else {
            deserializer.deserialize_byte_buf(DataVisitor)
        }
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the data of a snapshot")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Data, E> {
        let digit = |&letter: &u8| char::from(letter).to_digit(16);
        let byte = |pair: &[u8]| Some((digit(&pair[0])? << 4 | digit(pair.get(1)?)?) as u8);
        let bytes: Option<_> = text.as_bytes().chunks(2).map(byte).collect();
        bytes.map(Data).ok_or_else(|| corrupt("its data is cut short or is not hexadecimal"))
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Data, E> {
        Ok(Data(bytes.into()))
    }

    /// For a format that has no bytes of its own.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let bytes = core::iter::from_fn(|| list.next_element::<u8>().transpose());
        bytes.collect::<Result<_, _>>().map(Data)
    }
}
