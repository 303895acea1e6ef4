//! The types of a method's parameters. Each has the layout of what the host passes.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use super::{ComPtr, Guid, HResult, IUnknown, Interface, RawPtr, Result};

/// A `BOOL` in memory. It has four bytes on Windows. Elsewhere DXC's headers make it C++'s `bool`.
#[cfg(windows)]
pub type Bool = i32;
/// A `BOOL` in memory. It has four bytes on Windows. Elsewhere DXC's headers make it C++'s `bool`.
#[cfg(not(windows))]
pub type Bool = u8;

/// An interface pointer that the caller lends, or null.
#[repr(transparent)]
pub struct In<'a, I: Interface + ?Sized>(Option<RawPtr>, PhantomData<&'a I>);

impl<I: Interface + ?Sized> In<'_, I> {
    /// Takes a reference of our own, or gives `None` for null.
    pub fn get(&self) -> Option<ComPtr<I>> {
        // SAFETY: The caller lends an `I`. Its own reference is not released.
        let lent = ManuallyDrop::new(unsafe { ComPtr::from_raw(self.0?) });
        Some(ComPtr::clone(&lent))
    }
}

/// A place where the caller wants a result, or null. What it holds before is never read.
#[repr(transparent)]
pub struct Out<'a, T>(Option<NonNull<T>>, PhantomData<&'a mut T>);

/// A place for an interface pointer, whose reference passes to the caller.
pub type OutPtr<'a, I> = Out<'a, Option<ComPtr<I>>>;

impl<'a, T> Out<'a, T> {
    pub const NULL: Out<'a, T> = Out(None, PhantomData);

    /// Lends a variable to a method that we call.
    pub fn to(variable: &'a mut T) -> Out<'a, T> {
        Out(Some(NonNull::from(variable)), PhantomData)
    }

    pub fn is_null(&self) -> bool {
        self.0.is_none()
    }

    /// Stores the result, or fails with `E_POINTER` if the place is null.
    pub fn set(&self, value: T) -> Result {
        let place = self.0.ok_or(HResult::E_POINTER)?;
        // SAFETY: The caller passed a place for a `T`.
        unsafe { place.write(value) };
        Ok(())
    }

    /// Stores a result that the caller may decline by passing null.
    pub fn set_if_wanted(&self, value: T) {
        _ = self.set(value);
    }
}

impl<I: Interface + ?Sized> OutPtr<'_, I> {
    /// Stores the object that `make` gives. After a failure the place holds null, as COM requires.
    pub fn set_with(&self, make: impl FnOnce() -> Result<ComPtr<I>>) -> Result {
        self.set(None)?;
        self.set(Some(make()?))
    }
}

/// A place for the pointer to an interface that the caller names in another parameter.
#[repr(transparent)]
pub struct OutAny<'a>(pub(super) OutPtr<'a, dyn IUnknown>);

impl OutAny<'_> {
    /// Stores the interface `iid` of the object that `make` gives, or null after a failure.
    pub fn set_with<I: Interface + ?Sized>(
        &self,
        iid: Option<&Guid>,
        make: impl FnOnce() -> Result<ComPtr<I>>,
    ) -> Result {
        self.0.set_with(|| {
            let iid = iid.ok_or(HResult::E_POINTER)?;
            make()?.query(iid)
        })
    }
}

/// Borrows an array of the host's. Null is allowed only for an empty one.
///
/// # Safety
///
/// Unless it is null, `start` must point to `count` values that do not change during `'a`.
pub unsafe fn host_slice<'a, T>(start: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if start.is_null() {
        return Err(HResult::E_INVALIDARG);
    }
    // SAFETY: The caller promises that the values are there.
    Ok(unsafe { std::slice::from_raw_parts(start, count) })
}
