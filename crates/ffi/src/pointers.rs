//! Checks the host's pointers, and turns them into references.

use clawfin::BadValue;
use clawfin_host::{Error, Result};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// A handle, or a place for a result, that must not be null.
pub(crate) fn given<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| BadValue::new(name, format_args!("null"), "a pointer").into())
}

/// Stores what `make` gives, which does not run if there is nowhere to put it.
pub(crate) fn put<T>(
    name: &str,
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> Result<T>,
) -> Result {
    let out = given(name, out)?;
    out.write(make()?);
    Ok(())
}

/// Stores a new handle, or null if `make` fails.
pub(crate) fn put_new<T>(
    name: &str,
    out: Option<&mut MaybeUninit<*mut T>>,
    make: impl FnOnce() -> Result<T>,
) -> Result {
    let out = given(name, out)?.write(std::ptr::null_mut());
    *out = Box::into_raw(Box::new(make()?));
    Ok(())
}

/// A column to read. An empty one may be null.
pub(crate) unsafe fn column<'a, T>(name: &str, first: *const T, len: usize) -> Result<&'a [T]> {
    // SAFETY: `checked` has what can be known of the pointer, and the host vouches for the rest.
    Ok(unsafe { checked(name, first.cast_mut(), len)?.as_ref() })
}

/// Like [`column`], for one that may be left out.
pub(crate) unsafe fn optional<'a, T>(
    name: &str,
    first: *const T,
    len: usize,
) -> Result<Option<&'a [T]>> {
    // SAFETY: as for `column`.
    (!first.is_null()).then(|| unsafe { column(name, first, len) }).transpose()
}

/// A column to change.
pub(crate) unsafe fn column_mut<'a, T>(
    name: &str,
    first: *mut T,
    len: usize,
) -> Result<&'a mut [T]> {
    // SAFETY: as for `column`.
    Ok(unsafe { checked(name, first, len)?.as_mut() })
}

/// A buffer to fill, which need not hold anything yet.
pub(crate) unsafe fn buffer<'a, T>(
    name: &str,
    first: *mut T,
    capacity: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    // SAFETY: as for `column`.
    unsafe { column_mut(name, first.cast(), capacity) }
}

fn checked<T>(name: &str, first: *mut T, len: usize) -> Result<NonNull<[T]>> {
    let first = if len == 0 { NonNull::dangling() } else { given(name, NonNull::new(first))? };
    if !first.is_aligned() {
        return Err(
            BadValue::new(name, first, format!("aligned to {} bytes", align_of::<T>())).into()
        );
    }
    if len > isize::MAX as usize / size_of::<T>() {
        return Err(BadValue::new(
            name,
            format_args!("{len} long"),
            "a length that fits in memory",
        )
        .into());
    }
    Ok(NonNull::slice_from_raw_parts(first, len))
}

/// Fills the start of a buffer that has room.
pub(crate) fn fill<T>(buffer: &mut [MaybeUninit<T>], values: impl IntoIterator<Item = T>) {
    buffer.iter_mut().zip(values).for_each(|(place, value)| _ = place.write(value));
}

/// Reports the number of `values` in `count`, and copies them to the buffer if it has room for all.
pub(crate) unsafe fn copy_out<T: Copy>(
    name: &str,
    values: &[T],
    first: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Result {
    // SAFETY: as for `column`.
    let buffer = unsafe { buffer(name, first, capacity)? };
    given("count", count)?.write(values.len());
    if values.len() > capacity {
        return Err(Error::no_room(name, capacity, values.len() as u64));
    }
    fill(buffer, values.iter().copied());
    Ok(())
}

/// A struct that starts with its size.
pub(crate) unsafe fn sized<'a, T>(name: &str, pointer: *const T) -> Result<&'a T> {
    // SAFETY: whichever header the host has, the size comes first, and vouches for the rest.
    unsafe {
        check_size::<T>(name, column(name, pointer.cast::<usize>(), 1)?[0])?;
        Ok(&column(name, pointer, 1)?[0])
    }
}

/// Fills a struct that the host believes to have this size.
pub(crate) unsafe fn initialise<T>(name: &str, pointer: *mut T, size: usize, value: T) -> Result {
    check_size::<T>(name, size)?;
    // SAFETY: the host has room for `size` bytes.
    fill(unsafe { buffer(name, pointer, 1)? }, [value]);
    Ok(())
}

/// Like [`sized`], for a struct that once had an `earlier` size. A host that has that gets the rest from `usual`.
///
/// A new field must start beyond the old padding, or the size would not show it.
pub(crate) unsafe fn grown<T: Copy>(
    name: &str,
    pointer: *const T,
    earlier: usize,
    mut usual: T,
) -> Result<T> {
    // SAFETY: as for `sized`. The earlier struct is the start of the present one.
    unsafe {
        if column(name, pointer.cast::<usize>(), 1)?[0] != earlier {
            return sized(name, pointer).copied();
        }
        std::ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut usual).cast(), earlier);
    }
    Ok(usual)
}

/// Like [`initialise`], for such a struct.
pub(crate) unsafe fn initialise_grown<T>(
    name: &str,
    pointer: *mut T,
    size: usize,
    earlier: usize,
    value: T,
) -> Result {
    // SAFETY: as for `initialise`.
    unsafe {
        if size != earlier {
            return initialise(name, pointer, size, value);
        }
        let bytes = buffer(name, pointer.cast::<u8>(), size)?;
        std::ptr::copy_nonoverlapping((&raw const value).cast(), bytes.as_mut_ptr(), size);
    }
    Ok(())
}

fn check_size<T>(name: &str, size: usize) -> Result {
    if size == size_of::<T>() {
        return Ok(());
    }
    let expected = format!(
        "{}: start from its `_init` function, with a header no newer than the library",
        size_of::<T>()
    );
    Err(BadValue::new(&format!("{name}.size"), size, expected).into())
}
