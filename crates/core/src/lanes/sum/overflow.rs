//! Plain sums, for what outgrows the registers.
//!
//! Each function takes all the numbers of a term in one call, and by value. Any that outlived a call, or was
//! lent to one, would be kept out of registers.

use crate::fold::Sum;
use crate::lanes::level::Simd;
use crate::lanes::term::Term;
use clawfin_simd::LANES;

/// A partial sum. Each lane is `whole + steps × Sum::STEP`.
#[derive(Clone, Copy)]
pub(super) struct Exact {
    pub(super) whole: [f32; LANES],
    pub(super) steps: [i64; LANES],
}

impl Exact {
    fn sum(&self, lane: usize) -> Sum {
        let mut sum = Sum::of_steps(self.steps[lane]);
        sum += self.whole[lane];
        sum
    }
}

/// The lanes of each number of a term.
pub(super) type Sums<S, T> = <T as Term<S>>::Each<[Sum; LANES]>;

/// All of what came `before`, a `partial` sum and one more `term`.
#[cold]
#[inline(never)]
pub(super) fn add<S: Simd, T: Term<S>>(
    before: Option<Sums<S, T>>,
    partial: T::Each<Exact>,
    term: T::Each<[f32; LANES]>,
) -> Sums<S, T> {
    T::each(0, &mut |nth| {
        let mut sums = before.map(|before| T::nth(before, nth)).unwrap_or_default();
        for (lane, (sum, term)) in sums.iter_mut().zip(T::nth(term, nth)).enumerate() {
            *sum = *sum + T::nth(partial, nth).sum(lane);
            *sum += term;
        }
        sums
    })
}

/// The totals of `sums` and a `partial` sum.
#[cold]
#[inline(never)]
pub(super) fn values<S: Simd, T: Term<S>>(
    sums: Sums<S, T>,
    partial: T::Each<Exact>,
) -> T::Each<[f32; LANES]> {
    T::each(0, &mut |nth| {
        std::array::from_fn(|lane| {
            (T::nth(sums, nth)[lane] + T::nth(partial, nth).sum(lane)).value()
        })
    })
}
