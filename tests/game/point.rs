//! The vector types that a test game can be played in.

use drove::{Agent, Error, Move, Navigator, Steering};
use glam::{Vec2, Vec3};

/// A game's own navigator, lent for a step.
pub type Lent<'a, V> = &'a (dyn Navigator<V> + Sync);

/// A [`drove::Vector`] whose number of dimensions need not be spelt out.
pub trait Point: Copy + 'static {
    /// The third coordinate is zero in 2D.
    fn widen(self) -> Vec3;

    fn narrow(wide: Vec3) -> Self;

    fn step<'a>(
        steering: &'a mut Steering<Self>,
        agents: &[Agent<Self>],
        dt: f32,
        navigator: Option<Lent<Self>>,
    ) -> Result<&'a [Move<Self>], Error>;
}

macro_rules! point {
    ($vector:ty, $axes:expr $(, $generic:ident)?) => {
        impl$(<const $generic: usize>)? Point for $vector {
            fn widen(self) -> Vec3 {
                widen::<$axes>(self.into())
            }

            fn narrow(wide: Vec3) -> Self {
                narrow::<$axes>(wide).into()
            }

            fn step<'a>(
                steering: &'a mut Steering<Self>,
                agents: &[Agent<Self>],
                dt: f32,
                navigator: Option<Lent<Self>>,
            ) -> Result<&'a [Move<Self>], Error> {
                match navigator {
                    Some(navigator) => steering.step_with(agents, dt, navigator),
                    None => steering.step(agents, dt),
                }
            }
        }
    };
}
point!(Vec2, 2);
point!(Vec3, 3);
point!([f32; N], N, N);

pub fn narrow<const N: usize>(v: Vec3) -> [f32; N] {
    std::array::from_fn(|axis| v[axis])
}

pub fn widen<const N: usize>(v: [f32; N]) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|axis| *v.get(axis).unwrap_or(&0.0)))
}
