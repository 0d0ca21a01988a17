//! Hilbert keys, eight at a time.
//!
//! In three dimensions the state machine is that of C. Hamilton, "Compact Hilbert Indices" (2006). Each table entry
//! takes several levels of the curve at once.

use crate::math::wide::LANES;
use fearless_simd::{i32x8, prelude::*, u32x8};

/// Bits in a key, in two dimensions or three.
pub(super) const KEY_BITS: u32 = 24;

/// Indexed by state and 2 bits of each axis; holds the next state and 6 bits of key.
static VOLUME: [u16; 32 << 6] = table(3, 2);

const fn table<const LEN: usize>(axes: u32, levels: u32) -> [u16; LEN] {
    let (corners, width) = ((1 << axes) - 1, axes * levels);
    let mut table = [0; LEN];
    let mut i = 0;
    while i < LEN as u32 {
        let (mut entry, mut rotation) = ((i >> width) & corners, (i >> width >> axes) % axes);
        let (mut key, mut level) = (0, levels);
        while level > 0 {
            level -= 1;
            let (mut corner, mut axis) = (0, 0);
            while axis < axes {
                corner |= ((i >> (axis * levels + level)) & 1) << axis;
                axis += 1;
            }
            let by = (rotation + 1) % axes;
            let seen = corner ^ entry;
            let gray = ((seen >> by) | (seen << (axes - by))) & corners;
            let rank: u32 = gray ^ (gray >> 1) ^ (gray >> 2);
            key = (key << axes) | rank;
            if rank > 0 {
                let even = (rank - 1) & !1;
                let entry_corner = even ^ (even >> 1);
                entry ^= ((entry_corner << by) | (entry_corner >> (axes - by))) & corners;
                rotation += ((rank - 1) | 1).trailing_ones();
            }
            rotation = (rotation + 1) % axes;
        }
        table[i as usize] = (((rotation << axes | entry) << width) | key) as u16;
        i += 1;
    }
    table
}

/// The Hilbert indices of cells in a 4,096 by 4,096 grid. Higher bits are ignored.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn planar_keys<S: Simd>(x: i32x8<S>, mut y: i32x8<S>) -> [u32; LANES] {
    // A quadrant whose y is low holds the curve mirrored in one diagonal or the other. Neither
    // mirror changes `x ^ y`, so only y has to be followed down the levels.
    let differ = x ^ y;
    for level in (1..KEY_BITS / 2).rev() {
        let (is_high, is_far) = (y << (31 - level) >> 31, differ << (31 - level) >> 31);
        y ^= (is_high ^ -1) & (differ ^ is_far) & ((1 << level) - 1);
    }
    let mut digits = [(y ^ differ) & 0xfff, differ & 0xfff];
    for bits in &mut digits {
        for (by, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
            *bits = (*bits | *bits << by) & mask;
        }
    }
    (digits[0] << 1 | digits[1]).bitcast::<u32x8<S>>().to_array()
}

/// The same in a 256 by 256 by 256 grid.
#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
pub(super) fn solid_keys<S: Simd>([x, y, z]: [i32x8<S>; 3]) -> [u32; LANES] {
    let mut keys = [0; LANES];
    for (lane, key) in keys.iter_mut().enumerate() {
        *key = solid_key(x[lane] as u32, y[lane] as u32, z[lane] as u32);
    }
    keys
}

#[inline(always)]
fn solid_key(x: u32, y: u32, z: u32) -> u32 {
    let (mut key, mut state) = (0, 0);
    for shift in [6, 4, 2, 0] {
        let cell = (x >> shift & 3) | (y >> shift & 3) << 2 | (z >> shift & 3) << 4;
        let found = u32::from(VOLUME[(state | cell) as usize]);
        key = key << 6 | found & 63;
        state = found & 31 << 6;
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::wide::with_simd;
    use fearless_simd::Level;

    fn assert_unbroken(mut cells: Vec<(u32, [u32; 3])>) {
        cells.sort();
        for pair in cells.windows(2) {
            let apart: u32 = (0..3).map(|a| pair[0].1[a].abs_diff(pair[1].1[a])).sum();
            assert_eq!((pair[1].0 - pair[0].0, apart), (1, 1), "{pair:?}");
        }
    }

    #[test]
    fn consecutive_keys_are_adjacent_cells() {
        let square = (0..1 << 18).map(|i| [i & 511, i >> 9, 0]);
        let key = |[x, y, _]: [u32; 3]| {
            with_simd!(Level::baseline(), simd => {
                planar_keys(i32x8::splat(simd, x as i32), i32x8::splat(simd, y as i32))[0]
            })
        };
        assert_unbroken(square.map(|c| (key(c), c)).collect());
        let cube = (0..1 << 15).map(|i| [i & 31, i >> 5 & 31, i >> 10]);
        assert_unbroken(cube.map(|c| (solid_key(c[0], c[1], c[2]), c)).collect());
    }
}
