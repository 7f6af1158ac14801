//! Memory that is touched before it is needed, and handed back once it is not.

use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(release_unused_memory, module)?)?;
    module.add_class::<TouchedMemory>()
}

/// Hands back what native code has freed. Its allocator keeps that for a while, and Python's cannot use it meanwhile.
#[pyfunction]
fn release_unused_memory(py: Python<'_>) {
    py.detach(|| mimalloc::collect(true));
}

/// The allocator keeps a freed piece of this size, and joins it to its neighbours. A huge one it hands back at once.
const PIECE_BYTES: usize = 2 << 20;

/// The system provides each page when it is first written, which takes far longer than writing it. Once this is
/// dropped, the allocator has that many pages ready for whatever is allocated next.
#[pyclass(frozen, module = "heat_engine._native")]
struct TouchedMemory {
    _pieces: Vec<Vec<u8>>,
}

#[pymethods]
impl TouchedMemory {
    #[new]
    fn new(py: Python<'_>, size_bytes: usize) -> PyResult<Self> {
        if size_bytes > 0 {
            // Otherwise a frame that grows past 32 MB is moved to fresh memory, however much is ready.
            mimalloc::option_set(mimalloc::sys::mi_option_remap_threshold, 0);
        }
        let pieces = (0..size_bytes.div_ceil(PIECE_BYTES)).map(|_| touched_piece());
        Ok(Self { _pieces: py.detach(|| pieces.collect::<PyResult<_>>())? })
    }
}

fn touched_piece() -> PyResult<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(PIECE_BYTES).map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    bytes.resize(PIECE_BYTES, 1);
    Ok(bytes)
}
