//! Borrows the memory of a NumPy array of any type, structured ones included.

use heat_arrays::{Array, Kind};
use numpy::npyffi::_PyArray_GET_ITEM_DATA;
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

pub type AnyArray<'py> = Bound<'py, PyUntypedArray>;

/// The caller keeps the GIL, and runs no Python code, for as long as it uses the result.
#[allow(unsafe_code)]
pub fn borrow<'a>(array: &'a AnyArray) -> PyResult<Array<'a>> {
    let dtype = array.dtype();
    let (&[len], &[stride], false) = (array.shape(), array.strides(), dtype.has_object()) else {
        return Err(PyTypeError::new_err("expected a one-dimensional array that holds no objects"));
    };
    let stride_bytes = match usize::try_from(stride) {
        _ if len < 2 => dtype.itemsize(),
        Ok(stride_bytes) => stride_bytes,
        Err(_) => return Err(PyTypeError::new_err("expected an array that runs forwards in memory")),
    };
    let bytes = match len {
        0 => &[][..],
        // SAFETY: NumPy keeps the bytes from an array's first element to the end of its last in one allocation, which
        // `array` keeps alive. Only Python code could free or move it, and none runs while the bytes are borrowed.
        _ => unsafe {
            let first = (*_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data.cast_const().cast();
            std::slice::from_raw_parts(first, (len - 1) * stride_bytes + dtype.itemsize())
        },
    };
    let kind = match dtype.kind() {
        b'i' => Kind::Signed,
        b'u' | b'b' => Kind::Unsigned,
        _ => Kind::Bytes,
    };
    Ok(Array { bytes, len, stride_bytes, width_bytes: dtype.itemsize(), kind })
}
