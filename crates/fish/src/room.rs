//! Lists with room to grow.

/// How many more than `len` a list has room for, so that a steady game never allocates.
pub(crate) fn spare(len: usize) -> usize {
    len.min(1 << 20) / 8
}

/// Makes `list` this long, to be overwritten. Growing by doubling could take twice the memory.
pub(crate) fn resized<T: Clone + Default>(list: &mut Vec<T>, len: usize) -> &mut [T] {
    if list.capacity() < len {
        *list = Vec::with_capacity(len + spare(len));
    }
    list.resize(len, T::default());
    list
}
