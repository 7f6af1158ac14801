//! `heat_engine._native`: converts arguments, calls, and maps errors. It decides nothing.

mod dis;
mod engine;
mod layout;
mod reading;
mod store;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::dis::{DisCapture, DisListener, DisTraffic, dis_formats};
    #[pymodule_export]
    use crate::engine::{Engine, Frame, Tally};
    #[pymodule_export]
    use crate::reading::{ChunkReader, Replay, read_index};
    #[pymodule_export]
    use crate::store::Writer;
}

/// Frames and columns are large and short-lived. The system's allocator hands each back, to be faulted in afresh.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
