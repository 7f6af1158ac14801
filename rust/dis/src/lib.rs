//! Turns DIS traffic (IEEE 1278.1, versions 4 to 7) into the tables that the engine takes.
//!
//! [`capture`] and [`live`] are the edges, where datagrams come from. [`Traffic`] takes each with its time, decodes
//! its [`pdu`]s, keeps the state of one [`exercise`], and once a tick hands that over as packed [`rows`].

pub mod capture;
pub mod exercise;
pub mod geodesy;
pub mod live;
pub mod pdu;
pub mod rows;
mod traffic;

pub use traffic::Traffic;
