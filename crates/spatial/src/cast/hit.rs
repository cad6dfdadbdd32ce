/// Where a ray meets an item.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The item's key.
    pub key: u64,
    /// How far the ray travelled. It is 0 if the ray starts in or on the item. As the ray's limit,
    /// or plus its radius as that of a search from its origin, it finds the item.
    pub distance: f32,
    /// The point of contact on the item, or the ray's origin if the distance is 0.
    pub point: [f32; 2],
    /// The unit normal out of the item. If the distance is 0, or a thin ray meets a point or a
    /// segment end on, it points back along the ray.
    pub normal: [f32; 2],
}
