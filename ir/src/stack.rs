//! Recursion that is safe on a small stack.

/// Runs one level of a recursion whose depth the input decides. If the thread's stack is nearly
/// used up, it runs on a new piece of stack.
#[inline]
pub fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, level)
}
