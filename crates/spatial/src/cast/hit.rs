/// Where a ray meets an item.
///
/// ```
/// use clawfin_spatial::{Index, Items, Ray, Shape};
///
/// let mut walls = Index::default();
/// walls.rebuild(Items::shapes(&[Shape::segment([5.0, -9.0], [5.0, 9.0]), Shape::rect([-9.0, 6.0], [4.0, 7.0])]))?;
///
/// let hit = walls.cast(Ray::new([0.0, 0.0], [1.0, 1.0]).radius(0.5))?.first().unwrap();
/// assert_eq!((hit.key, hit.normal), (0, [-1.0, 0.0]));
/// let ricochet = Ray::new(hit.position, [-1.0, 1.0]).radius(0.5);
/// assert_eq!(walls.cast(ricochet)?.first().map(|hit| hit.key), Some(1));
/// # Ok::<(), clawfin_spatial::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The item's key.
    pub key: u64,
    /// How far the ray travelled. It is 0 if the ray starts in the item, or on it and does not leave. As the ray's limit,
    /// or plus its radius as that of a search from its origin, it finds the item.
    pub distance: f32,
    /// The point of contact on the item, or the ray's origin if the distance is 0.
    pub point: [f32; 2],
    /// The unit normal out of the item. If the distance is 0, or a thin ray meets a point or a
    /// segment end on, it points back along the ray.
    pub normal: [f32; 2],
    /// Where the ray, or the middle of what it sweeps, stops. It is rounded back along the ray, so as to be clear of the
    /// item and of any that it was about to meet: start a ricochet here.
    pub position: [f32; 2],
    /// From the ray's origin to where it stops. If the index [wraps](crate::Wrap), `point` and `position` are beside the
    /// item as it is stored, which may be just outside the box, and this is the way that the ray went.
    pub offset: [f32; 2],
}
