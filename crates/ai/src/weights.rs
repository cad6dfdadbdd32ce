//! Puts a behaviour's weights in lanes.

/// Gives a struct of weights `in_lanes` and `of_each`.
macro_rules! weights_in_lanes {
    ($name:ident { $($field:ident),* }) => {
        impl $name {
            /// The same weights for all of eight agents, to use in a kernel with their [`Senses`](crate::Senses).
            #[inline(always)]
            pub fn in_lanes<S: Simd>(&self, agents: &Agents<'_, S>) -> $name<Floats<S>> {
                $name { $($field: Floats::splat(agents.simd(), self.$field)),* }
            }

            /// Like [`in_lanes`](Self::in_lanes), where each agent has weights of its own, such as those of its
            /// species. `weights` gets its [row](clawfin_spatial::Item::row).
            #[inline(always)]
            pub fn of_each<'w, S: Simd>(
                agents: &Agents<'_, S>,
                weights: impl Fn(usize) -> &'w Self,
            ) -> $name<Floats<S>> {
                $name { $($field: agents.each(|row| weights(row).$field)),* }
            }
        }
    };
}

pub(crate) use weights_in_lanes;
