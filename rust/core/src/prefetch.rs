//! Asks for memory ahead of its use. A block's loops are too short for the processor to see the next one coming.

/// Starts loading the cache line that lies `ahead_bytes` past the start of `bytes`, whatever is there.
#[inline(always)]
pub fn prefetch(bytes: &[u8], ahead_bytes: usize) {
    prefetch_at(bytes.as_ptr().wrapping_add(ahead_bytes));
}

/// Starts loading the cache line at `address`, whatever is there.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub fn prefetch_at<Pointee>(address: *const Pointee) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is only a hint: it reads nothing and faults at no address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
}
