//! [`Manifold::between`] for eight pairs of hulls at once, with the same bits.

use super::hull::Hull;
use super::manifold::{Feature, Manifold, PREFERENCE, Point};
use clawfin_simd::*;
use clawfin_spatial::MAX_CORNERS;
use glam::Vec2;

/// The manifolds of eight pairs.
#[derive(Debug, Default)]
pub(crate) struct Manifolds {
    /// For each lane: the normal, the distance and the face; each point; and the room and the number of points.
    records: [[[f32; 4]; LANES]; 4],
    /// One bit a lane: those whose reference face is the second hull's, and those that were worked out.
    are_flipped: u64,
    are_found: u64,
}

impl Manifolds {
    #[inline(always)]
    pub(crate) fn find<S: Simd>(
        &mut self,
        simd: S,
        pairs: &[[&Hull; LANES]; 2],
        reach: f32x8<S>,
        slop: f32x8<S>,
    ) {
        let mut longest = 0;
        self.are_found = 0;
        for (lane, (first, second)) in pairs[0].iter().zip(&pairs[1]).enumerate() {
            let lens = [first.len(), second.len()];
            longest = longest.max(lens[0]).max(lens[1]);
            self.are_found |= u64::from((lens[0] > 1) & (lens[1] > 1)) << lane;
        }
        match longest {
            _ if self.are_found == 0 => {}
            ..=4 => self.of_faces::<S, 4>(simd, pairs, reach, slop),
            _ => self.of_faces::<S, MAX_CORNERS>(simd, pairs, reach, slop),
        }
    }

    /// `None` for a circle, and where corners are nearest. Those are left to [`Manifold::between`].
    #[inline(always)]
    pub(crate) fn get(&self, lane: usize) -> Option<Manifold> {
        let [x, y, distance, face] = self.records[0][lane];
        let [against, along, len, _] = self.records[3][lane];
        let point = |[x, y, distance, overhang]: [f32; 4]| Point {
            on_second: Vec2::new(x, y),
            distance,
            overhang,
        };
        let face = face.to_bits() as u8;
        (self.are_found >> lane & 1 == 1).then(|| Manifold {
            normal: Vec2::new(x, y),
            distance,
            feature: if self.are_flipped >> lane & 1 == 1 {
                Feature::SecondFace(face)
            } else {
                Feature::FirstFace(face)
            },
            points: [point(self.records[1][lane]), point(self.records[2][lane])],
            len: (len.to_bits() as usize).min(2),
            room: [against, along],
        })
    }

    #[inline(always)]
    fn of_faces<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        pairs: &[[&Hull; LANES]; 2],
        reach: f32x8<S>,
        slop: f32x8<S>,
    ) {
        let zero = splat(simd, 0.0);
        let first = Hulls::<S, N>::gather(simd, &pairs[0]);
        let second = Hulls::<S, N>::gather(simd, &pairs[1]);
        let radii = first.radius + second.radius;
        let (first_face, second_face) =
            (first.farthest_face(&second), second.farthest_face(&first));
        let (first_gap, second_gap) = (first_face.score, second_face.score);
        let is_first_far = (first_gap - radii).simd_gt(reach);
        let is_second_far = (second_gap - radii).simd_gt(reach);
        let is_far = is_first_far | is_second_far;
        let is_flipped =
            !is_first_far & (is_second_far | second_gap.simd_gt(first_gap + slop * PREFERENCE));

        // Clip the other hull's nearest side to the reference face.
        let face = first_face.or(is_flipped, second_face);
        let normal = face.normal;
        let side = second.face_toward(&first, is_flipped, normal.scaled(splat(simd, -1.0)));
        let tangent = Wide { x: -normal.y, y: normal.x };
        let length = face.end.less(face.start).dot(tangent);
        let (to_low, to_high) = (side.end.less(face.start), side.start.less(face.start));
        let (low, high) = (to_low.dot(tangent), to_high.dot(tangent));
        let heights = [to_low.dot(normal) - radii, to_high.dot(normal) - radii];
        let clip = Clip {
            normal,
            span: high - low,
            radius: is_flipped.select(first.radius, second.radius),
            is_flipped,
        };
        let lower = clip.point([side.end, side.start], heights, -low);
        let upper = clip.point([side.start, side.end], [heights[1], heights[0]], high - length);
        let least_overlap = radii.simd_eq(zero).select(slop, zero);
        let overlaps = !is_far & high.simd_ge(least_overlap) & low.simd_le(length - least_overlap);
        let distance = is_far.select(face.score - radii, at_most(heights[1], heights[0]));

        let nearly = distance + slop * PREFERENCE;
        let is_cut_off = !overlaps | (lower[2].simd_gt(nearly) & upper[2].simd_gt(nearly));
        let may_be_corners =
            radii.simd_gt(zero) & at_least(second_gap, first_gap).simd_gt(-slop) & is_cut_off;
        let is_rare = !is_far & (may_be_corners | (!overlaps & distance.simd_lt(-slop)));
        self.are_found &= !is_rare.to_bitmask();
        self.are_flipped = is_flipped.to_bitmask();

        let (lower, upper) = (choose(is_flipped, upper, lower), choose(is_flipped, lower, upper));
        let (keeps_lower, keeps_upper) =
            (overlaps & lower[2].simd_le(reach), overlaps & upper[2].simd_le(reach));
        let len = (keeps_lower & keeps_upper)
            .select(count(simd, 2), (keeps_lower | keeps_upper).select(count(simd, 1), zero));
        let normal = normal.or(is_flipped, normal.scaled(splat(simd, -1.0)));
        self.records = [
            records::of_lanes([normal.x, normal.y, distance, face.number]),
            records::of_lanes(choose(keeps_lower, lower, upper)),
            records::of_lanes(upper),
            records::of_lanes([high, length - low, len, zero]),
        ];
    }
}

/// A small whole number, in the bits of a float.
#[inline(always)]
fn count<S: Simd>(simd: S, number: usize) -> f32x8<S> {
    splat(simd, f32::from_bits(number as u32))
}

#[inline(always)]
fn choose<S: Simd>(mask: mask32x8<S>, yes: [f32x8<S>; 4], no: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    [
        mask.select(yes[0], no[0]),
        mask.select(yes[1], no[1]),
        mask.select(yes[2], no[2]),
        mask.select(yes[3], no[3]),
    ]
}

/// A vector in each lane.
#[derive(Clone, Copy)]
struct Wide<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    fn less(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    fn scaled(self, by: f32x8<S>) -> Self {
        Self { x: self.x * by, y: self.y * by }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    /// `other` in the lanes of `mask`.
    #[inline(always)]
    fn or(self, mask: mask32x8<S>, other: Self) -> Self {
        Self { x: mask.select(other.x, self.x), y: mask.select(other.y, self.y) }
    }
}

#[derive(Clone, Copy)]
struct Face<S: Simd> {
    number: f32x8<S>,
    /// What it was chosen by.
    score: f32x8<S>,
    normal: Wide<S>,
    start: Wide<S>,
    end: Wide<S>,
}

impl<S: Simd> Face<S> {
    #[inline(always)]
    fn or(self, mask: mask32x8<S>, other: Self) -> Self {
        Self {
            number: mask.select(other.number, self.number),
            score: mask.select(other.score, self.score),
            normal: self.normal.or(mask, other.normal),
            start: self.start.or(mask, other.start),
            end: self.end.or(mask, other.end),
        }
    }
}

/// A hull of at most `N` corners in each lane.
struct Hulls<S: Simd, const N: usize> {
    corners: [Wide<S>; N],
    normals: [Wide<S>; N],
    radius: f32x8<S>,
}

impl<S: Simd, const N: usize> Hulls<S, N> {
    #[inline(always)]
    fn gather(simd: S, hulls: &[&Hull; LANES]) -> Self {
        let radii: [f32; LANES] = std::array::from_fn(|lane| hulls[lane].radius);
        let zero = Wide { x: splat(simd, 0.0), y: splat(simd, 0.0) };
        let mut all =
            Self { corners: [zero; N], normals: [zero; N], radius: load(simd, &radii, 0) };
        for four in 0..N / 4 {
            let xs = records::gather_with(simd, |lane| hulls[lane].xs.as_chunks().0[four]);
            let ys = records::gather_with(simd, |lane| hulls[lane].ys.as_chunks().0[four]);
            let normal_xs =
                records::gather_with(simd, |lane| hulls[lane].normal_xs.as_chunks().0[four]);
            let normal_ys =
                records::gather_with(simd, |lane| hulls[lane].normal_ys.as_chunks().0[four]);
            for nth in 0..4 {
                all.corners[4 * four + nth] = Wide { x: xs[nth], y: ys[nth] };
                all.normals[4 * four + nth] = Wide { x: normal_xs[nth], y: normal_ys[nth] };
            }
        }
        all
    }

    #[inline(always)]
    fn face(&self, nth: usize, score: f32x8<S>) -> Face<S> {
        let (start, end) = (self.corners[nth], self.corners[(nth + 1) % N]);
        Face { number: count(score.simd, nth), score, normal: self.normals[nth], start, end }
    }

    #[inline(always)]
    fn farthest_face(&self, other: &Self) -> Face<S> {
        let mut best = self.face(0, self.separation(0, other));
        for nth in 1..N {
            let face = self.face(nth, self.separation(nth, other));
            best = best.or(face.score.simd_gt(best.score), face);
        }
        best
    }

    #[inline(always)]
    fn separation(&self, face: usize, other: &Self) -> f32x8<S> {
        let mut lowest = self.normals[face].dot(other.corners[0].less(self.corners[face]));
        for corner in &other.corners[1..] {
            lowest = at_most(self.normals[face].dot(corner.less(self.corners[face])), lowest);
        }
        lowest
    }

    /// The face whose normal is nearest to `direction`. In the lanes of `mask`, it is that of `other`.
    #[inline(always)]
    fn face_toward(&self, other: &Self, mask: mask32x8<S>, direction: Wide<S>) -> Face<S> {
        let mut hulls = Self { ..*self };
        for nth in 0..N {
            hulls.corners[nth] = self.corners[nth].or(mask, other.corners[nth]);
            hulls.normals[nth] = self.normals[nth].or(mask, other.normals[nth]);
        }
        let mut best = hulls.face(0, hulls.normals[0].dot(direction));
        for nth in 1..N {
            let face = hulls.face(nth, hulls.normals[nth].dot(direction));
            best = best.or(face.score.simd_gt(best.score), face);
        }
        best
    }
}

/// A side of one hull against the reference face of the other.
struct Clip<S: Simd> {
    normal: Wide<S>,
    /// The side's length along the face.
    span: f32x8<S>,
    /// Of the side's hull.
    radius: f32x8<S>,
    is_flipped: mask32x8<S>,
}

impl<S: Simd> Clip<S> {
    /// The fields of the [`Point`] at the first of two `ends`, which goes on `beyond` the face.
    #[inline(always)]
    fn point(&self, ends: [Wide<S>; 2], heights: [f32x8<S>; 2], beyond: f32x8<S>) -> [f32x8<S>; 4] {
        let simd = beyond.simd;
        let overhang = at_least(splat(simd, 0.0), at_most(self.span, beyond));
        let share = overhang / at_least(splat(simd, f32::MIN_POSITIVE), self.span);
        let shift = ends[1].less(ends[0]).scaled(share);
        let on_side = Wide { x: ends[0].x + shift.x, y: ends[0].y + shift.y }
            .less(self.normal.scaled(self.radius));
        let distance = heights[0] + (heights[1] - heights[0]) * share;
        let on_second = on_side.or(self.is_flipped, on_side.less(self.normal.scaled(distance)));
        [on_second.x, on_second.y, distance, overhang]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::geometry::rotation;
    use clawfin_core::Random;

    fn random_hull(random: &mut Random, most_corners: usize) -> Hull {
        let count = 1 + random.below(most_corners);
        let corners = (0..count).map(|nth| {
            rotation(std::f32::consts::TAU * nth as f32 / count as f32) * Vec2::new(1.0, 0.6)
        });
        let radius = if count < 3 || random.below(3) == 0 { 0.2 } else { 0.0 };
        // Half are on a lattice, where faces tie.
        let mut number = |limit: f32| {
            [random.between(-limit, limit), random.below(3) as f32 * limit / 2.0][random.below(2)]
        };
        let position = Vec2::new(number(1.5), number(1.5));
        Hull::new(corners, radius).placed(position, rotation(number(std::f32::consts::PI)))
    }

    #[test]
    fn eight_manifolds_and_one_have_the_same_bits() {
        let mut random = Random::seeded(1);
        let mut manifolds = Manifolds::default();
        let mut touching = 0;
        for round in 0..4000 {
            let hulls: [[Hull; LANES]; 2] =
                [(); 2].map(|()| [(); LANES].map(|()| random_hull(&mut random, 4 << (round % 2))));
            let pairs = hulls.each_ref().map(|hulls| hulls.each_ref());
            dispatch!(simd => manifolds.find(simd, &pairs, splat(simd, 0.3), splat(simd, 0.005)));
            for (lane, found) in (0..LANES).filter_map(|lane| Some((lane, manifolds.get(lane)?))) {
                let plain = Manifold::between(pairs[0][lane], pairs[1][lane], 0.3, 0.005);
                let describe = |one: &Manifold| {
                    let room = one.points().first().map(|_| one.room);
                    format!("{:?}", (one.normal, one.distance, one.feature, one.points(), room))
                };
                assert_eq!(describe(&found), describe(&plain));
                touching += usize::from(!found.points().is_empty());
            }
        }
        assert!(touching > 5000, "{touching}");
    }
}
