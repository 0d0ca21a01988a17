//! Table-driven Hilbert keys.
//!
//! The state machine is that of C. Hamilton, "Compact Hilbert Indices" (2006). Each table entry
//! takes several levels of the curve at once.

/// Bits in a key, in two dimensions or three.
pub(super) const KEY_BITS: u32 = 24;

/// Indexed by state and 4 bits of each axis; holds the next state and 8 bits of key.
static PLANE: [u16; 8 << 8] = table(2, 4);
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

/// The Hilbert index of a cell in a 4,096 by 4,096 grid.
#[inline(always)]
pub(super) fn planar_key(x: u32, y: u32) -> u32 {
    let outer = (x & 0xf0f) | (y & 0xf0f) << 4;
    let look_up = |before: u16, cell: u32| PLANE[usize::from(before & 7 << 8 | cell as u16 & 255)];
    let coarse = look_up(0, outer >> 8);
    let middle = look_up(coarse, (x >> 4 & 15) | y & 0xf0);
    u32::from_be_bytes([0, coarse as u8, middle as u8, look_up(middle, outer) as u8])
}

/// The Hilbert index of a cell in a 256 by 256 by 256 grid.
#[inline(always)]
pub(super) fn solid_key(x: u32, y: u32, z: u32) -> u32 {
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
        assert_unbroken(square.map(|c| (planar_key(c[0], c[1]), c)).collect());
        let cube = (0..1 << 15).map(|i| [i & 31, i >> 5 & 31, i >> 10]);
        assert_unbroken(cube.map(|c| (solid_key(c[0], c[1], c[2]), c)).collect());
    }
}
