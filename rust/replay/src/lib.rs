//! Turns frames into state, and into batches of columns. Nothing here does I/O or reads a clock.
//!
//! A [`Replay`] takes each station's serialized frames in order, and gives a [`Batch`] whenever it is asked. Components
//! and payloads are decoded by [`Field`] trees that the caller makes from descriptors. The few fields that say who and
//! where an entity is are known here by their numbers, which the schema never changes.

mod batch;
mod entity;
mod events;
mod geodesy;
mod hollow;
mod motion;
mod narrowing;
mod party;
mod records;
mod replay;
mod run;
mod schema;
mod selection;
mod series;
mod shots;
mod station;
mod totals;

pub use batch::{Batch, ComponentRows};
pub use geodesy::Place;
pub use heat_wire::Malformed;
pub use hollow::is_hollow;
pub use motion::Pose;
pub use replay::{Replay, Request};
pub use schema::{Field, Type};
pub use selection::Selection;
pub use series::{Series, Values, Words};
pub use station::Frame;
pub use totals::Totals;

const NS_PER_MS: i64 = 1_000_000;
const NS_PER_SECOND: i64 = 1_000_000_000;
