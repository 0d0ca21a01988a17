//! A boolean for each SIMD lane.

use core::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Deref, Not};
use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*};

/// Wraps fearless_simd's mask, whose operators become function calls under debug assertions, as in
/// a game's debug build. These operators work on integer vectors, and stay single instructions.
#[derive(Clone, Copy)]
pub(crate) struct Mask<S: Simd>(mask32x8<S>);

impl<S: Simd> Mask<S> {
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn splat(simd: S, value: bool) -> Self {
        Self::of(i32x8::splat(simd, -i32::from(value)))
    }

    /// The first `count` lanes, or all if there are fewer.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    pub fn first(simd: S, count: usize) -> Self {
        i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).is_lt(count as i32)
    }

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn of(lanes: i32x8<S>) -> Self {
        Self(mask32x8::from_vector(lanes))
    }
}

impl<S: Simd> Deref for Mask<S> {
    type Target = mask32x8<S>;

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn deref(&self) -> &mask32x8<S> {
        &self.0
    }
}

impl<S: Simd> Not for Mask<S> {
    type Output = Self;

    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn not(self) -> Self {
        Self::of(self.0.to_vector() ^ -1)
    }
}

macro_rules! operator {
    ($op:ident::$method:ident, $assign:ident::$assign_method:ident) => {
        impl<S: Simd> $op for Mask<S> {
            type Output = Self;

            #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
            fn $method(self, other: Self) -> Self {
                Self::of(self.0.to_vector().$method(other.0.to_vector()))
            }
        }

        impl<S: Simd> $assign for Mask<S> {
            #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}
operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
operator!(BitOr::bitor, BitOrAssign::bitor_assign);

macro_rules! comparisons {
    ($($name:ident = $inner:ident),*) => {
        /// Comparisons, lane by lane.
        #[allow(clippy::wrong_self_convention, reason = "vectors are `Copy`")]
        pub(crate) trait Compare<S: Simd>: Sized {
            $(fn $name(self, other: impl SimdInto<Self, S>) -> Mask<S>;)*
        }
        comparisons!(f32x8: $($name = $inner),*);
        comparisons!(i32x8: $($name = $inner),*);
    };
    ($vector:ident: $($name:ident = $inner:ident),*) => {
        impl<S: Simd> Compare<S> for $vector<S> {
            $(#[cfg_attr(not(target_arch = "wasm32"), inline(always))]
            fn $name(self, other: impl SimdInto<Self, S>) -> Mask<S> {
                Mask(self.$inner(other))
            })*
        }
    };
}
comparisons!(is_lt = simd_lt, is_le = simd_le, is_eq = simd_eq, is_ge = simd_ge, is_gt = simd_gt);
