//! Rebuilds state from frames, and decodes components into columns.
//!
//! A [`Replay`] takes each station's serialized frames in order. The fields to decode come as a [`Field`] tree, which
//! the caller makes from the file's own descriptors, so no code here knows a component's layout. Nothing here does I/O.

mod batch;
mod columns;
mod entity;
mod replay;
mod run;
mod selection;

pub use batch::{Batch, Life, Rows};
pub use columns::{Column, Field, Kind, Values};
pub use entity::Entity;
pub use heat_wire::Malformed;
pub use replay::{Frame, Replay};
pub use selection::Selection;
