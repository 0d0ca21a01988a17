//! The arguments of calls: mostly sensible ones, so that a run gets somewhere, and some at every
//! edge of `f32`. Zero bytes give the plainest of each, which is what shrinking tends towards.

use arbitrary::{Arbitrary, Result, Unstructured};
use std::cell::Cell;

/// The edges of `f32`, of the accepted range, and of what can be squared.
const EDGES: [f32; 20] = [
    0.0,
    1e-45,
    f32::MIN_POSITIVE,
    1e-30,
    1e-20,
    1e-15,
    1e-10,
    f32::EPSILON,
    1e-3,
    1e3,
    1e6,
    16_777_216.0,
    1e9,
    9.9e14,
    1e15,
    1.1e15,
    1e20,
    f32::MAX,
    f32::INFINITY,
    f32::NAN,
];

/// What all the numbers of one run have in common.
#[derive(Clone, Copy)]
struct Scale {
    /// How many numbers in 256 are extreme.
    wildness: u8,
    /// The unit of length.
    unit: f32,
}

thread_local! {
    /// That of the run being read. Derived implementations of `Arbitrary` can pass nothing down.
    static SCALE: Cell<Scale> = const { Cell::new(Scale { wildness: 0, unit: 1.0 }) };
}

/// Reads the scale of a run, which holds for all that this thread reads next.
pub fn read_scale(bytes: &mut Unstructured) -> Result<()> {
    let wildness = *bytes.choose(&[2, 8, 32, 128])?;
    let unit = *bytes.choose(&[1.0, 1.0, 1.0, 1.0, 100.0, 1e-13, 1e-6, 1e12])?;
    SCALE.set(Scale { wildness, unit });
    Ok(())
}

/// Declares a wrapper, and how it is read from bytes.
macro_rules! argument {
    ($(#[$doc:meta])* $name:ident($inner:ty) = |$bytes:ident| $read:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub $inner);

        impl Arbitrary<'_> for $name {
            fn arbitrary($bytes: &mut Unstructured) -> Result<Self> {
                Ok(Self($read))
            }
        }
    };
}

argument! {
    Extreme(f32) = |bytes| match bytes.choose_index(8)? {
        0..5 => *bytes.choose(&EDGES)?,
        5 | 6 => -*bytes.choose(&EDGES)?,
        _ => bytes.arbitrary()?,
    }
}

/// `usual`, or now and then something extreme.
fn or_extreme(usual: f32, bytes: &mut Unstructured) -> Result<f32> {
    let (chance, Extreme(extreme)): (u8, _) = bytes.arbitrary()?;
    Ok(if u8::MAX - chance < SCALE.get().wildness { extreme } else { usual })
}

argument! {
    /// On a coarse lattice, so that points often coincide or line up.
    Point([f32; 3]) = |bytes| {
        let mut coordinate =
            || or_extreme(f32::from(i8::arbitrary(bytes)? / 2) * 0.25 * SCALE.get().unit, bytes);
        [coordinate()?, coordinate()?, coordinate()?]
    }
}

impl Point {
    /// Its first `N` coordinates.
    pub fn get<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|axis| self.0[axis])
    }
}

argument! {
    /// Or a speed, or any other amount that follows the unit.
    Length(f32) = |bytes| {
        let metres = *bytes.choose(&[0.4, 0.1, 0.5, 1.0, 2.0, 4.0, 12.0])?;
        or_extreme(metres * SCALE.get().unit, bytes)?
    }
}

argument! {
    Dt(f32) = |bytes| {
        or_extreme(*bytes.choose(&[1.0 / 60.0, 1.0 / 30.0, 0.001, 0.1, 0.25, 2.0, 0.0])?, bytes)?
    }
}

argument! {
    /// A small count, or now and then one far too large.
    Count(usize) = |bytes| match u8::arbitrary(bytes)? {
        255 => usize::MAX,
        254 => 1 << 31,
        small => usize::from(small % 70),
    }
}

argument! {
    /// One of few ids, so that calls often name the same agent. The greatest two are among them.
    Id(u64) = |bytes| bytes.int_in_range(0..=63u64)?.wrapping_sub(2)
}

/// One of a list that is known only when the call is made, such as the handles given out so far.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub struct Pick(pub u8);

impl Pick {
    pub fn index(self, count: usize) -> Option<usize> {
        usize::from(self.0).checked_rem(count)
    }

    pub fn of<T: Copy>(self, list: &[T]) -> Option<T> {
        self.index(list.len()).map(|index| list[index])
    }
}

/// A list of up to `MOST`.
#[derive(Clone, Debug)]
pub struct Few<T, const MOST: usize>(pub Vec<T>);

impl<'a, T: Arbitrary<'a>, const MOST: usize> Arbitrary<'a> for Few<T, MOST> {
    fn arbitrary(bytes: &mut Unstructured<'a>) -> Result<Self> {
        let count = bytes.int_in_range(0..=MOST)?;
        (0..count).map(|_| bytes.arbitrary()).collect::<Result<_>>().map(Self)
    }
}

impl<const MOST: usize> Few<Point, MOST> {
    pub fn get<const N: usize>(&self) -> Vec<[f32; N]> {
        self.0.iter().map(Point::get).collect()
    }
}
