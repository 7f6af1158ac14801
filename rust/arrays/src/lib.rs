//! General array kernels for the capture rules: matching rows by key, comparing them and copying them.
//!
//! They know nothing of entities or of the schema. The rules, which do, are Python.

mod array;
mod copying;
mod key_index;
mod key_map;
mod marks;
mod neighbours;
mod prefetch;
mod renumbering;
mod scanning;
mod transfer;

pub use array::{Array, BadPositions, Kind};
pub use copying::{copied, decimals, keep, look_up, put, take};
pub use key_index::{ABSENT, Changes, KeyIndex, identities};
pub use key_map::KeyMap;
pub use neighbours::{Neighbours, Points, neighbours};
pub use prefetch::{prefetch, prefetch_all, prefetch_at, prefetch_range, prefetch_value};
pub use renumbering::{inverse, renumbered};
pub use scanning::{Extent, count, count_and_lowest, differing, extent, has_nan, other_than};
pub use transfer::{Recoding, Span, Transfer};
