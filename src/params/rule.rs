//! The ranges that settings must lie in.

use crate::math::MAX_LENGTH;
use crate::types::Error;

#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// A length, speed, time or weight.
    Amount,
    /// A value that is squared or divided by, and so must be above zero.
    Size,
    /// A fraction, from 0 to 1.
    Share,
    Coordinate,
    /// Any other range: its two bounds, and how an error describes it.
    Between(f32, f32, &'static str),
}

impl Rule {
    #[inline(always)]
    fn range(self) -> (f32, f32, &'static str) {
        match self {
            Self::Amount => (0.0, MAX_LENGTH, "from 0 to 1e15"),
            Self::Size => (1.0 / MAX_LENGTH, MAX_LENGTH, "above 0 (from 1e-15 to 1e15)"),
            Self::Share => (0.0, 1.0, "from 0 to 1"),
            Self::Coordinate => (-MAX_LENGTH, MAX_LENGTH, "from -1e15 to 1e15"),
            Self::Between(low, high, words) => (low, high, words),
        }
    }

    #[inline(always)]
    pub fn allows(self, value: f32) -> bool {
        let (low, high, _) = self.range();
        (low..=high).contains(&value)
    }

    pub fn check(self, field: &'static str, value: f32) -> Result<(), Error> {
        if self.allows(value) {
            Ok(())
        } else {
            Err(Error::InvalidParam { field, value, expected: self.range().2 })
        }
    }

    pub fn check_point(field: &'static str, point: glam::Vec3) -> Result<(), Error> {
        point.to_array().into_iter().try_for_each(|x| Self::Coordinate.check(field, x))
    }

    pub fn check_if_set(self, field: &'static str, value: Option<f32>) -> Result<(), Error> {
        value.map_or(Ok(()), |value| self.check(field, value))
    }
}
