//! DIS from pcap or pcapng: one file, several files, or a pipe.
//!
//! Each layer reads the one before it. An [`Input`] gives bytes, uncompressed. `framing` cuts them into `packets`.
//! `udp` and `tunnels` find the datagrams. A [`Capture`] merges its inputs and keeps those that are DIS. A [`Player`]
//! hands them over in step with a clock.
//!
//! Files are played twice: first into a [`Survey`], so that their exercises and damage are known before a recording
//! is begun. A pipe can be played only once.

mod findings;
mod framing;
mod input;
mod merge;
mod packets;
mod player;
mod sieve;
mod survey;
mod tunnels;
mod udp;

use std::io;

pub use findings::{Ending, Findings, NoDis};
pub use input::Input;
pub use merge::Capture;
pub use player::Player;
pub use survey::Survey;

/// Why an input cannot be read at all.
#[derive(Debug, thiserror::Error)]
pub enum CaptureError {
    /// The system could not read it.
    #[error("cannot read {name}: {source}")]
    Io {
        /// The input.
        name: String,
        /// What the system said.
        source: io::Error,
    },
    /// It is some other kind of file.
    #[error("{name} is not a pcap or pcapng capture{}", instead.map(|it| format!(": it is {it}")).unwrap_or_default())]
    NotACapture {
        /// The input.
        name: String,
        /// What it is, if its first bytes tell.
        instead: Option<&'static str>,
    },
}
