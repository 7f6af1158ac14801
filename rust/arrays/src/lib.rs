//! General array kernels for the capture rules: matching rows by key, comparing them and copying them.
//!
//! They know nothing of entities or of the schema. The rules, which do, are Python.

mod array;
mod copying;
mod key_index;

pub use array::{Array, Kind, OutOfRange};
pub use copying::{Span, convert, differing, marked, side_by_side, take};
pub use key_index::{ABSENT, Changes, KeyIndex, identities};
