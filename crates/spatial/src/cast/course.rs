/// Where a [`Ray`](crate::Ray) goes, for a cast against something that is not in an index.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Course {
    /// Where it starts.
    pub origin: [f32; 2],
    /// Its unit direction.
    pub direction: [f64; 2],
    /// How far it goes. For an endless ray, that is past every coordinate.
    pub length: f32,
    /// The radius of the circle that it sweeps, or by which its box is rounded.
    pub radius: f32,
    /// How far the box that it sweeps reaches along x and along y, before it is rounded. It is zero if there is none.
    pub box_reach: [f32; 2],
}
