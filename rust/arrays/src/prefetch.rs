//! Asks for memory ahead of its use. A block's loops are too short for the processor to see the next one coming.

pub(crate) const CACHE_LINE_BYTES: usize = 64;

/// A part of any second-level cache.
const MOST_HELD_BYTES: usize = 192 << 10;

/// Starts loading the cache line that lies `ahead_bytes` past the start of `bytes`, whatever is there.
#[inline(always)]
pub fn prefetch(bytes: &[u8], ahead_bytes: usize) {
    prefetch_at(bytes.as_ptr().wrapping_add(ahead_bytes));
}

/// Starts loading `size_bytes` from `ahead_bytes` past the start of `bytes` on.
#[inline(always)]
pub fn prefetch_range(bytes: &[u8], ahead_bytes: usize, size_bytes: usize) {
    let mut at = 0;
    while at < size_bytes {
        prefetch(bytes, ahead_bytes + at);
        at += CACHE_LINE_BYTES;
    }
}

/// Starts loading `elements`, if they are few enough to stay in the cache until they are read in any order.
pub fn prefetch_all<Element>(elements: &[Element]) {
    let size_bytes = if size_of_val(elements) <= MOST_HELD_BYTES { size_of_val(elements) } else { 0 };
    (0..size_bytes).step_by(CACHE_LINE_BYTES).for_each(|at| prefetch_at(elements.as_ptr().wrapping_byte_add(at)));
}

/// Starts loading all of `value`.
#[inline(always)]
pub fn prefetch_value<Value>(value: &Value) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    for line in 0..size_of::<Value>().div_ceil(CACHE_LINE_BYTES) {
        prefetch_at(start.wrapping_add(line * CACHE_LINE_BYTES));
    }
    prefetch_at(start.wrapping_add(size_of::<Value>() - 1));
}

/// Starts loading the cache line at `address`, whatever is there.
///
/// It asks for the first-level cache. AMD's processors seem to drop the weaker hints for a page that is not in the TLB.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch_at<Pointee>(address: *const Pointee) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint: it reads nothing and faults at no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
