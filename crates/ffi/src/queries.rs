//! Batches of queries, into the host's buffers.

use crate::ClawfinIndex;
use crate::call::{ClawfinStatus, call};
use crate::float_mode::StandardFloats;
use crate::pointers::{buffer, column, fill, given, optional};
use crate::shape::{ClawfinRay, ClawfinShape, mask};
use crate::threads::{Library, spread};
use clawfin::spatial::{Item, NearestHit, RayHit};
use clawfin_host::argument::Mask;
use clawfin_host::origin::{Frame, Scene};
use clawfin_host::{Error, Lists, Result, batch, calls, neighbours, pairs};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// An item, and the distance to its edge, which is 0 from inside it.
#[repr(C)]
pub struct ClawfinNearestHit {
    pub key: u64,
    pub distance: f32,
}

/// Where a ray meets an item.
#[repr(C)]
pub struct ClawfinRayHit {
    pub key: u64,
    /// How far the ray travelled. It is 0 if the ray starts in the item, or on it and does not leave.
    pub distance: f32,
    pub point: [f32; 2],
    /// The unit normal out of the item.
    pub normal: [f32; 2],
}

/// Gets an item's key, and its neighbours' keys, rising. They last until it returns.
pub type ClawfinVisitor =
    Option<unsafe extern "C" fn(user: *mut c_void, key: u64, neighbours: *const u64, count: usize)>;

/// Runs a batch of `len` queries, and writes its lists to the buffer called `name`.
unsafe fn answer<T: Send + Sync, U: Send>(
    len: usize,
    starts: *mut usize,
    (name, entries, capacity): (&str, *mut U, usize),
    run: impl FnOnce() -> Result<Lists<T>> + Send,
    convert: impl Fn(&T) -> U + Sync,
) -> Result {
    let (out, entries) =
        unsafe { (buffer("starts", starts, len + 1)?, buffer(name, entries, capacity)?) };
    let lists = spread(len, run)?;
    fill(out, lists.starts());
    let lists = lists.ordered(name)?;
    spread(len, || lists.write(entries, |entry| MaybeUninit::new(convert(entry))));
    Ok(())
}

/// Lists, for each shape, the keys of the items that touch it, rising.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_touching(
    index: Option<&ClawfinIndex>,
    shapes: *const ClawfinShape,
    len: usize,
    layers: u32,
    starts: *mut usize,
    keys: *mut u64,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let (index, shapes) = (given("index", index)?, column("shapes", shapes, len)?);
        let run = || {
            batch::search(index, &ClawfinShape::read_all(shapes)?, false, mask(layers), capacity)
        };
        answer(len, starts, ("keys", keys, capacity), run, |&key| key)
    })
}

/// Lists, for each shape, the keys of the items whose centres are in it, rising.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_centred_in(
    index: Option<&ClawfinIndex>,
    shapes: *const ClawfinShape,
    len: usize,
    layers: u32,
    starts: *mut usize,
    keys: *mut u64,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let (index, shapes) = (given("index", index)?, column("shapes", shapes, len)?);
        let run =
            || batch::search(index, &ClawfinShape::read_all(shapes)?, true, mask(layers), capacity);
        answer(len, starts, ("keys", keys, capacity), run, |&key| key)
    })
}

/// Lists, for each point, up to `count` items within `max_distance`, by distance and then key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_nearest(
    index: Option<&ClawfinIndex>,
    xs: *const f32,
    ys: *const f32,
    len: usize,
    max_distance: f32,
    count: usize,
    layers: u32,
    starts: *mut usize,
    found: *mut ClawfinNearestHit,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let (index, xs, ys) =
            (given("index", index)?, column("xs", xs, len)?, column("ys", ys, len)?);
        let run = || batch::nearest(index, [xs, ys], max_distance, count, mask(layers), capacity);
        let convert = |&NearestHit { key, distance, .. }: &_| ClawfinNearestHit { key, distance };
        answer(len, starts, ("found", found, capacity), run, convert)
    })
}

/// Lists, for each ray, up to `count` hits, by distance and then key: 1 for a bullet, SIZE_MAX for a beam.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_cast(
    index: Option<&ClawfinIndex>,
    rays: *const ClawfinRay,
    len: usize,
    count: usize,
    layers: u32,
    starts: *mut usize,
    hits: *mut ClawfinRayHit,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let index = given("index", index)?;
        let rays: Vec<_> = column("rays", rays, len)?.iter().map(ClawfinRay::read).collect();
        let run = || batch::cast(index, &rays, count, mask(layers), capacity);
        let convert = |&RayHit { key, distance, point, normal, .. }: &_| ClawfinRayHit {
            key,
            distance,
            point,
            normal,
        };
        answer(len, starts, ("hits", hits, capacity), run, convert)
    })
}

/// Finds the items that overlap, sorted: those of `index` with each other, or with those of `among` unless
/// that is null. The first of a pair is in `first_layers`, and the second in `second_layers`.
///
/// `count` gets the number of pairs. `pairs` has room for `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_pairs(
    index: Option<&ClawfinIndex>,
    among: Option<&ClawfinIndex>,
    first_layers: u32,
    second_layers: u32,
    pairs: *mut [u64; 2],
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ClawfinStatus {
    call(|| {
        let (index, count) = (given("index", index)?, given("count", count)?);
        let pairs = unsafe { buffer("pairs", pairs, capacity)? };
        let layers = [first_layers, second_layers].map(mask);
        let found = spread(index.len(), || pairs::sorted(index, among, layers, capacity));
        let needed = found.as_ref().map_or_else(|&needed| needed, |found| found.count() as u64);
        count.write(needed.try_into().unwrap_or(usize::MAX));
        let found = found.map_err(|_| Error::no_room("pairs", capacity, needed))?;
        spread(index.len(), || found.write(pairs, MaybeUninit::new));
        Ok(())
    })
}

/// Lists, for each item of `index` by rising key, the keys of the centres within `radius` of its own,
/// rising. They are its others, or those of `among` unless that is null.
///
/// `starts` has room for one more than the number of items. If the keys are rows, list `n` is row `n`'s.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_neighbours(
    index: Option<&ClawfinIndex>,
    among: Option<&ClawfinIndex>,
    radius: f32,
    layers: u32,
    starts: *mut usize,
    keys: *mut u64,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let index = given("index", index)?;
        let run = || neighbours::lists(index, among, radius, mask(layers), capacity);
        let (lists, ranks) = spread(index.len(), run)?;
        answer(index.len(), starts, ("keys", keys, capacity), || Ok(lists), |&rank| ranks.key(rank))
    })
}

/// Lists, for each item by rising key, the `count` others whose centres are nearest to its own and within `radius`, by
/// distance and then key. `radius` may be INFINITY, and `starts` has room for one more than the number of items.
///
/// `seeking` is null, or has a mask for each item, of the layers that it looks for. `headings` is null, or has two numbers
/// for each item: the direction about which it sees a cone of `angle` radians.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_nearest_neighbours(
    index: Option<&ClawfinIndex>,
    count: usize,
    radius: f32,
    seeking: *const u32,
    headings: *const f32,
    angle: f32,
    starts: *mut usize,
    found: *mut ClawfinNearestHit,
    capacity: usize,
) -> ClawfinStatus {
    call(|| unsafe {
        let index = given("index", index)?;
        let (starts, found) =
            (buffer("starts", starts, index.len() + 1)?, buffer("found", found, capacity)?);
        let seeking = optional("seeking", seeking, index.len())?
            .map(|all| all.iter().copied().map(Mask).collect());
        let headings = optional("headings", headings.cast(), index.len())?.map(<[_]>::to_vec);
        let angle = headings.as_ref().map(|_| angle);
        let scene = Scene { index, frame: Frame::default() };
        let lists = calls::index::nearest_neighbours(
            scene,
            &Library,
            count,
            Some(radius),
            seeking,
            headings,
            angle,
        )?;
        fill(starts, lists.starts);
        if lists.keys.len() > capacity {
            return Err(Error::no_room("found", capacity, lists.keys.len() as u64));
        }
        fill(
            found,
            lists
                .keys
                .into_iter()
                .zip(lists.distances)
                .map(|(key, distance)| ClawfinNearestHit { key, distance }),
        );
        Ok(())
    })
}

/// The parallel neighbour pass: like `clawfin_index_neighbours`, but hands each list to `visit`.
///
/// That is called once for each item, in any order and on several threads at once. It may query, and
/// write to that item's own row of your columns. It must not throw, jump out or change either index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn clawfin_index_visit_neighbours(
    index: Option<&ClawfinIndex>,
    among: Option<&ClawfinIndex>,
    radius: f32,
    layers: u32,
    visit: ClawfinVisitor,
    user: *mut c_void,
) -> ClawfinStatus {
    call(|| {
        let (index, visit) = (given("index", index)?, given("visit", visit)?);
        let pass = neighbours::pass(index, among, radius, mask(layers))?;
        // The host has agreed to share it between threads.
        let user = user.expose_provenance();
        let each =
            |keys: &mut Vec<u64>, item: Item<'_>, near: clawfin::spatial::Neighbourhood<'_>| {
                keys.clear();
                keys.extend(near.map(Item::key));
                keys.sort_unstable();
                let user = std::ptr::with_exposed_provenance_mut(user);
                unsafe { visit(user, item.key(), keys.as_ptr(), keys.len()) };
                StandardFloats::insist();
            };
        spread(index.len(), || pass.fold(Vec::new, each, |keys, _| keys));
        Ok(())
    })
}
