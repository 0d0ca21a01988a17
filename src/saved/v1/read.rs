//! The encoding of format 1.
//!
//! | Item | Bytes |
//! |---|---|
//! | Integer, `bool`, enum variant | Seven bits a byte, low bits first; the sign is the lowest bit |
//! | Float | Its bits, little-endian; it must be finite |
//! | Option | 0, or 1 and the value |
//! | Text, list, map, struct | A count, and the items in order |
//! | Tuple | The items in order |

use serde::de::{
    Deserialize, DeserializeSeed, Deserializer, EnumAccess, Error, IntoDeserializer, SeqAccess,
    VariantAccess, Visitor,
};

/// A message and nothing else.
type Fault = serde::de::value::Error;

pub fn unpack<'de, T: Deserialize<'de>>(bytes: &'de [u8]) -> Result<T, Fault> {
    let mut reader = Reader(bytes);
    let value = T::deserialize(&mut reader)?;
    require(reader.0.is_empty(), "there are bytes after the end")?;
    Ok(value)
}

fn require(condition: bool, otherwise: &str) -> Result<(), Fault> {
    condition.then_some(()).ok_or_else(|| Fault::custom(otherwise))
}

struct Reader<'de>(&'de [u8]);

impl<'de> Reader<'de> {
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        let (bytes, rest) =
            self.0.split_first_chunk().ok_or_else(|| Fault::custom("it ends too soon"))?;
        self.0 = rest;
        Ok(*bytes)
    }

    fn integer(&mut self) -> Result<u64, Fault> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let [byte] = self.bytes()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Fault::custom("an integer is too long"))
    }

    fn flag(&mut self) -> Result<bool, Fault> {
        let value = self.integer()?;
        require(value <= 1, "a flag is neither on nor off")?;
        Ok(value == 1)
    }

    /// Every item takes a byte or more, so a false count cannot claim much time or memory.
    fn count(&mut self) -> Result<usize, Fault> {
        let count = self.integer()?;
        require(count <= self.0.len() as u64, "a list runs past the end")?;
        Ok(count as usize)
    }
}

macro_rules! read_as {
    ($wide:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.$wide(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Reader<'de> {
    type Error = Fault;

    // serde's visitors check that a wide integer fits the narrow one.
    read_as!(deserialize_u64: deserialize_u8 deserialize_u16 deserialize_u32);
    read_as!(deserialize_i64: deserialize_i8 deserialize_i16 deserialize_i32);
    read_as!(deserialize_bytes: deserialize_str deserialize_string deserialize_byte_buf);
    serde::forward_to_deserialize_any!(char map unit unit_struct identifier ignored_any);

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Fault> {
        Err(Fault::custom("a snapshot holds no such type"))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(self.flag()?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_u64(self.integer()?)
    }

    fn deserialize_i64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let folded = self.integer()?;
        visitor.visit_i64((folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = f32::from_le_bytes(self.bytes()?);
        require(value.is_finite(), "a number is not finite")?;
        visitor.visit_f32(value)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = f64::from_le_bytes(self.bytes()?);
        require(value.is_finite(), "a number is not finite")?;
        visitor.visit_f64(value)
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let count = self.count()?;
        let (bytes, rest) = self.0.split_at(count);
        self.0 = rest;
        visitor.visit_borrowed_bytes(bytes)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.flag()? { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let count = self.count()?;
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        left: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let mut items = Items { reader: self, left };
        let value = visitor.visit_seq(&mut items)?;
        require(items.left == 0, "a record has more fields than this release knows")?;
        Ok(value)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        _: &[&str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self)
    }
}

struct Items<'a, 'de> {
    reader: &'a mut Reader<'de>,
    left: usize,
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Fault;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Fault> {
        if self.left == 0 {
            return Ok(None);
        }
        self.left -= 1;
        seed.deserialize(&mut *self.reader).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'de> EnumAccess<'de> for &mut Reader<'de> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Fault> {
        let index = IntoDeserializer::<Fault>::into_deserializer(self.integer()?);
        Ok((seed.deserialize(index)?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Reader<'de> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Fault> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_seq(visitor)
    }
}
