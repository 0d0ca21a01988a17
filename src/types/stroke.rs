//! Lines and circles, for any renderer.

/// Something to draw, from [`Explanation::marks`](crate::Explanation::marks) or
/// [`Level::outlines`](crate::Level::outlines).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Stroke<V> {
    /// A line between two points.
    Line(V, V),
    /// A circle with this centre and radius.
    Circle(V, f32),
}
