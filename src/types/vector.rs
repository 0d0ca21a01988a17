//! The game's own vector type, in and out.

use core::borrow::Borrow;
use glam::Vec3;

/// A 2D or 3D vector of `f32`: any `Copy` type that converts to and from `[f32; N]`.
///
/// There is nothing to implement. The vectors of glam (any release), nalgebra and mint qualify, as
/// do arrays and tuples, and `N` is inferred. An `N` other than 2 or 3 fails to compile. For a
/// type without those conversions, such as Godot's vectors, pass arrays.
///
/// ```
/// # use drove::behaviour::seek;
/// # use glam::Vec3;
/// assert_eq!(seek(Vec3::ZERO, Vec3::X, 2.0), Vec3::X * 2.0);
/// assert_eq!(seek([0.0, 0.0], [1.0, 0.0], 2.0), [2.0, 0.0]);
/// assert_eq!(seek((0.0, 0.0), (1.0, 0.0), 2.0), (2.0, 0.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a vector of `f32` with the dimensions needed here",
    label = "needs to be `Copy`, and to convert to and from `[f32; {N}]`",
    note = "the `f32` vectors of glam, nalgebra and mint qualify, as do arrays and tuples",
    note = "a `Level` takes 2D points even in a 3D game: see `Steering::to_ground`"
)]
pub trait Vector<const N: usize>: Copy + From<[f32; N]> + Into<[f32; N]> {}

#[diagnostic::do_not_recommend]
impl<V: Copy + From<[f32; N]> + Into<[f32; N]>, const N: usize> Vector<N> for V {}

/// A 2D [`Vector`] or a reference to one, so that a list of points can be given or lent.
///
/// There is nothing to implement. With [`Borrow`] alone, `P` could not be inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a 2D vector of `f32`, or a reference to one",
    note = "a `Level` takes 2D points even in a 3D game: see `Steering::to_ground`"
)]
pub trait BorrowPoint<P: Vector<2>>: Borrow<P> {}

#[diagnostic::do_not_recommend]
impl<P: Vector<2>> BorrowPoint<P> for P {}

#[diagnostic::do_not_recommend]
impl<P: Vector<2>> BorrowPoint<P> for &P {}

/// The coordinates in their own order; the third is zero in 2D.
#[inline(always)]
pub(crate) fn widen<V: Vector<N>, const N: usize>(vector: V) -> Vec3 {
    const { assert!(N == 2 || N == 3, "drove works in 2 or 3 dimensions") };
    let given: [f32; N] = vector.into();
    Vec3 { x: given[0], y: given[1], z: if N == 3 { given[N - 1] } else { 0.0 } }
}

/// The inverse of [`widen`].
#[inline(always)]
pub(crate) fn narrow<V: Vector<N>, const N: usize>(vector: Vec3) -> V {
    const { assert!(N == 2 || N == 3, "drove works in 2 or 3 dimensions") };
    let mut coordinates = [vector.z; N];
    coordinates[0] = vector.x;
    coordinates[1] = vector.y;
    V::from(coordinates)
}
