//! Asking for memory before it is needed. An army's minds do not fit in a core's cache, and a mind that meets its
//! lists one by one spends more time waiting for them than thinking.

const LINE_BYTES: usize = 64;

/// Only a hint, and only to x86-64 processors.
#[inline]
pub(crate) fn prefetch<T: ?Sized>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<i8>();
    for _line in (0..size_of_val(value)).step_by(LINE_BYTES).map(|offset| start.wrapping_add(offset)) {
        // SAFETY: every x86-64 processor has the instruction, and it neither reads for the program nor faults.
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_line);
        }
    }
}
