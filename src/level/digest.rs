//! Hashes of content, the same on every machine, and a map that uses them.

use core::hash::{BuildHasherDefault, Hasher};
use glam::Vec2;

/// No result may depend on the order in which one of these iterates.
pub(crate) type Map<K, V> = hashbrown::HashMap<K, V, BuildHasherDefault<Digest>>;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Digest(pub u64);

impl Digest {
    /// The mixer is SplitMix64 (Steele, Lea and Flood, 2014).
    #[inline]
    pub fn word(self, word: u64) -> Self {
        let mut x = self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(word).wrapping_add(1);
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(x ^ (x >> 31))
    }

    #[inline]
    pub fn number(self, x: f32) -> Self {
        self.word(x.to_bits().into())
    }

    #[inline]
    pub fn point(self, p: Vec2) -> Self {
        self.word(u64::from(p.x.to_bits()) << 32 | u64::from(p.y.to_bits()))
    }
}

impl Hasher for Digest {
    #[inline]
    fn finish(&self) -> u64 {
        Self(0).word(self.0).0
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(byte.into()));
    }

    #[inline]
    fn write_u32(&mut self, word: u32) {
        self.write_u64(word.into());
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}
