//! Turns tables of entities into protobuf frames: ids, units, cadence, the change gate and encoding.
//!
//! A [`Layout`] says which column fills which field. [`Engine::new`] compiles it against the schema's descriptors, and
//! [`Engine::tick`] runs the result over packed rows. No code here knows any one component, reads a clock or does I/O.

mod block;
mod cell;
mod component;
mod content;
mod engine;
mod error;
mod events;
mod frame;
mod gate;
mod head;
mod history;
mod id;
mod layout;
mod leaf;
mod plan;
mod prefetch;
mod raw;
mod roster;
mod rows;
mod schema;
mod sheet;
mod tally;
mod template;
mod units;
mod wire;

pub use cell::CellType;
pub use engine::{ComponentMessage, Engine, Snapshot, TickMode, TickTime};
pub use error::{Error, ErrorKind};
pub use events::{Event, Events};
pub use frame::Frame;
pub use id::{entity_id, fnv1a};
pub use layout::{Column, Constant, Input, Layout, Table};
pub use rows::{LIST_LIMIT, Rows};
pub use tally::{MalformedFrame, Tally};
