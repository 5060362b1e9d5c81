//! The transforms of the whole graph. Each rewrites the values that the `Roots` reach; `pipeline` gives their order.

mod arithmetic;
pub(super) mod barriers;
mod derivatives;
mod range_reduction;
mod recompute;
mod reuse;

pub(crate) use self::arithmetic::simplify_arithmetic;
pub(crate) use self::barriers::insert_hash_barriers;
pub(crate) use self::derivatives::compute_analytic_derivatives;
pub(crate) use self::range_reduction::reduce_ranges;
pub(crate) use self::recompute::recompute_intermediates;
pub(crate) use self::reuse::reuse_stored_values;
