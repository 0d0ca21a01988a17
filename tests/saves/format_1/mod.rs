//! Saves written by release 0.1.0, which every later release must open. They stand for players'
//! files. Later releases move by other rules, so these tests ask for outcomes and not for bits.

mod every_goal;
mod town;
mod town_saves;

use crate::game::fixture;
use std::fs;

/// Every released file, with its FNV-1a checksum.
const RELEASED: [(&str, u64); 17] = [
    ("snapshot-1-2d-town.json", 0xc76b_3399_5110_b28a),
    ("snapshot-1-2d.postcard", 0xda13_ac88_bd30_fa93),
    ("snapshot-1-cast.json", 0xd389_8fbc_f31e_3b93),
    ("snapshot-1-classic-town.json", 0xaec0_411c_263d_1c9a),
    ("snapshot-1-classic.postcard", 0x77e7_4301_b619_88a8),
    ("snapshot-1-edited-town.json", 0xe9d2_ae14_c7ff_2528),
    ("snapshot-1-edited.postcard", 0xd3a4_2aee_74c2_38f9),
    ("snapshot-1-field-town.json", 0xbf4f_52aa_f459_c737),
    ("snapshot-1-field.postcard", 0xaa46_b8f8_4055_158d),
    ("snapshot-1-lent-town.json", 0x25fd_30bb_2c78_0236),
    ("snapshot-1-lent.postcard", 0x0873_f558_c879_0d32),
    ("snapshot-1-searches-town.json", 0x1e92_fda3_94c0_3551),
    ("snapshot-1-searches.postcard", 0x39e3_1853_8e7f_ee16),
    ("snapshot-1-wrapped-town.json", 0x0e2b_3d67_615f_c9ae),
    ("snapshot-1-wrapped.postcard", 0xb37b_a0dc_bf2e_8ba8),
    ("snapshot-1.json", 0x5d1b_d74c_1974_7a93),
    ("snapshot-1.postcard", 0xe4ca_3d64_d814_205a),
];

fn read(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

#[test]
fn no_released_fixture_has_been_rewritten() {
    let round = |sum: u64, byte: u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    for (name, checksum) in RELEASED {
        let found = read(name).into_iter().fold(0xcbf2_9ce4_8422_2325, round);
        assert_eq!(found, checksum, "{name} has changed: restore it, and mend the reader instead");
    }
}
