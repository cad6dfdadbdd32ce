//! Values that are a few numbers in each lane.

use super::floats::Floats;
use super::level::Simd;
use super::vectors::Vectors;

/// What a [`LaneSum`](super::LaneSum) adds: [`Floats`], [`Vectors`], or a pair of terms.
pub trait Term<S: Simd>: Copy {
    /// How many numbers it has.
    const PARTS: usize;

    /// One `P` for each of them. Unlike an array, it stays in registers.
    type Each<P: Copy>: Copy;

    /// `make(first)`, `make(first + 1)`, and so on.
    fn each<P: Copy>(first: usize, make: &mut impl FnMut(usize) -> P) -> Self::Each<P>;

    /// One of those.
    fn nth<P: Copy>(each: Self::Each<P>, nth: usize) -> P;

    /// One of its numbers.
    fn part(self, nth: usize) -> Floats<S>;

    /// The term whose numbers are `number(first)`, `number(first + 1)`, and so on.
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self;
}

impl<S: Simd> Term<S> for Floats<S> {
    const PARTS: usize = 1;
    type Each<P: Copy> = P;

    #[inline(always)]
    fn each<P: Copy>(first: usize, make: &mut impl FnMut(usize) -> P) -> P {
        make(first)
    }

    #[inline(always)]
    fn nth<P: Copy>(each: P, _: usize) -> P {
        each
    }

    #[inline(always)]
    fn part(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        number(first)
    }
}

impl<S: Simd> Term<S> for Vectors<S> {
    const PARTS: usize = 2;
    type Each<P: Copy> = (P, P);

    #[inline(always)]
    fn each<P: Copy>(first: usize, make: &mut impl FnMut(usize) -> P) -> (P, P) {
        (make(first), make(first + 1))
    }

    #[inline(always)]
    fn nth<P: Copy>((x, y): (P, P), nth: usize) -> P {
        if nth == 0 { x } else { y }
    }

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth == 0 { self.x } else { self.y }
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        Self::new(number(first), number(first + 1))
    }
}

impl<S: Simd, A: Term<S>, B: Term<S>> Term<S> for (A, B) {
    const PARTS: usize = A::PARTS + B::PARTS;
    type Each<P: Copy> = (A::Each<P>, B::Each<P>);

    #[inline(always)]
    fn each<P: Copy>(first: usize, make: &mut impl FnMut(usize) -> P) -> Self::Each<P> {
        (A::each(first, make), B::each(first + A::PARTS, make))
    }

    #[inline(always)]
    fn nth<P: Copy>((a, b): Self::Each<P>, nth: usize) -> P {
        if nth < A::PARTS { A::nth(a, nth) } else { B::nth(b, nth - A::PARTS) }
    }

    #[inline(always)]
    fn part(self, nth: usize) -> Floats<S> {
        if nth < A::PARTS { self.0.part(nth) } else { self.1.part(nth - A::PARTS) }
    }

    #[inline(always)]
    fn from_fn(first: usize, number: &mut impl FnMut(usize) -> Floats<S>) -> Self {
        (A::from_fn(first, number), B::from_fn(first + A::PARTS, number))
    }
}

/// Calls [`Term::each`] or [`Term::from_fn`] with a closure that is sure to be inlined.
macro_rules! by_parts {
    ($function:path, |$nth:pat_param| $value:expr) => {
        $function(0, &mut {
            #[inline(always)]
            |$nth| $value
        })
    };
}
pub(super) use by_parts;
