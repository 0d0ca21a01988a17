//! Turns bytes into arguments: mostly sensible ones, so that a run gets somewhere, and some at
//! every edge of `f32`.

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

pub struct Draw<'a> {
    bytes: &'a [u8],
    /// How many numbers in 256 are extreme.
    wildness: u8,
    /// The unit of length.
    pub unit: f32,
}

impl<'a> Draw<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut draw = Self { bytes, wildness: 0, unit: 1.0 };
        draw.wildness = draw.pick(&[2, 8, 32, 128]);
        draw.unit = draw.pick(&[1.0, 1.0, 1.0, 1.0, 100.0, 1e-13, 1e-6, 1e12]);
        draw
    }

    pub fn is_spent(&self) -> bool {
        self.bytes.is_empty()
    }

    /// Zero, once they are spent.
    pub fn byte(&mut self) -> u8 {
        self.bytes.split_off_first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|_| self.byte()))
    }

    pub fn below(&mut self, end: usize) -> usize {
        usize::from(self.byte()) % end
    }

    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn any_of<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        (!choices.is_empty()).then(|| self.pick(choices))
    }

    pub fn extreme(&mut self) -> f32 {
        match self.below(8) {
            0 => f32::from_bits(self.word()),
            1 | 2 => -self.pick(&EDGES),
            _ => self.pick(&EDGES),
        }
    }

    /// `usual`, or now and then something extreme.
    pub fn or_extreme(&mut self, usual: f32) -> f32 {
        if !self.byte() < self.wildness { self.extreme() } else { usual }
    }

    /// On a coarse lattice, so that points often coincide or line up.
    pub fn coordinate(&mut self) -> f32 {
        let usual = f32::from(self.byte() as i8 / 2) * 0.25 * self.unit;
        self.or_extreme(usual)
    }

    pub fn point<const N: usize>(&mut self) -> [f32; N] {
        std::array::from_fn(|_| self.coordinate())
    }

    pub fn points<const N: usize>(&mut self, most: usize) -> Vec<[f32; N]> {
        (0..self.below(most + 1)).map(|_| self.point()).collect()
    }

    pub fn length(&mut self) -> f32 {
        let usual = self.pick(&[0.4, 0.1, 0.5, 1.0, 2.0, 4.0, 12.0]) * self.unit;
        self.or_extreme(usual)
    }

    pub fn dt(&mut self) -> f32 {
        let usual = self.pick(&[1.0 / 60.0, 1.0 / 30.0, 0.001, 0.1, 0.25, 2.0, 0.0]);
        self.or_extreme(usual)
    }

    /// A small count, or now and then one far too large.
    pub fn size(&mut self) -> usize {
        match self.byte() {
            255 => usize::MAX,
            254 => 1 << 31,
            small => usize::from(small % 70),
        }
    }
}
