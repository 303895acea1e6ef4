//! The pointers that keep an object alive.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::Deref;
use std::ptr::NonNull;
use std::sync::Arc;

use super::interface::UnknownFunctions;
use super::object::Object;
use super::{Class, Guid, IUnknown, Interface, Out, OutAny, Result, VtableFor};

/// An interface pointer that holds no reference.
pub type RawPtr = NonNull<c_void>;

/// A counted reference to the interface `I` of an object, ours or the host's. `I` extends
/// [`IUnknown`].
#[repr(transparent)]
pub struct ComPtr<I: Interface + ?Sized> {
    raw: RawPtr,
    interface: PhantomData<I>,
}

// SAFETY: Our objects are `Send` and `Sync`. One of the host's is only called during a call from
// the host and on that call's thread, so the host chooses which threads use it.
unsafe impl<I: Interface + ?Sized> Send for ComPtr<I> {}
// SAFETY: As for `Send`.
unsafe impl<I: Interface + ?Sized> Sync for ComPtr<I> {}

impl<I: Interface + ?Sized> ComPtr<I> {
    /// Makes `value` an object.
    pub fn new<T: Class>(value: T) -> ComPtr<I>
    where
        I: VtableFor<T>,
    {
        assert!(I::includes(&<dyn IUnknown>::IID), "`I` has no count");
        let object = Owned::new(value);
        let raw = object.interface::<I>();
        std::mem::forget(object);
        // SAFETY: `raw` has the interface `I`, and takes the reference that `object` held.
        unsafe { ComPtr::from_raw(raw) }
    }

    /// Takes over a reference.
    ///
    /// # Safety
    ///
    /// `raw` must have the interface `I`, and the caller must own one reference to it.
    pub(super) unsafe fn from_raw(raw: RawPtr) -> ComPtr<I> {
        ComPtr {
            raw,
            interface: PhantomData,
        }
    }

    pub fn as_raw(&self) -> RawPtr {
        self.raw
    }

    /// The object's vtable.
    pub fn functions(&self) -> &I::Functions {
        // SAFETY: An interface pointer points to the address of its vtable.
        unsafe { self.raw.cast::<&I::Functions>().read() }
    }

    /// The same reference as an `IUnknown`.
    pub fn into_unknown(self) -> ComPtr<dyn IUnknown> {
        let raw = self.raw;
        std::mem::forget(self);
        // SAFETY: `I` extends `IUnknown`, and the reference moves to the result.
        unsafe { ComPtr::from_raw(raw) }
    }

    /// Whether both objects have one vtable, and so are of one class. `QueryInterface` could not
    /// tell, since a host's object may pass that call on to one of ours.
    pub fn has_vtable_of(&self, other: &Self) -> bool {
        std::ptr::eq(self.functions(), other.functions())
    }

    /// Asks the object for another of its interfaces.
    pub fn cast<J: Interface + ?Sized>(&self) -> Option<ComPtr<J>> {
        let found = self.query(&J::IID).ok()?;
        let raw = found.raw;
        std::mem::forget(found);
        // SAFETY: The object gave this pointer for `J`, and the reference moves to the result.
        Some(unsafe { ComPtr::from_raw(raw) })
    }

    /// Calls `QueryInterface`.
    pub(super) fn query(&self, iid: &Guid) -> Result<ComPtr<dyn IUnknown>> {
        let mut found = None;
        let out = OutAny(Out::to(&mut found));
        // SAFETY: The object is alive, and both pointers are valid.
        unsafe { (self.unknown().QueryInterface)(self.raw, Some(iid), out) }.ok()?;
        found.ok_or(super::HResult::E_NOINTERFACE)
    }

    fn unknown(&self) -> &UnknownFunctions {
        // SAFETY: The vtable of `I` begins with that of `IUnknown`.
        unsafe { self.raw.cast::<&UnknownFunctions>().read() }
    }
}

impl<I: Interface + ?Sized> Clone for ComPtr<I> {
    fn clone(&self) -> ComPtr<I> {
        // SAFETY: The object is alive, and the result takes the new reference.
        unsafe {
            (self.unknown().AddRef)(self.raw);
            ComPtr::from_raw(self.raw)
        }
    }
}

impl<I: Interface + ?Sized> Drop for ComPtr<I> {
    fn drop(&mut self) {
        // SAFETY: This gives up the reference that `self` holds.
        unsafe { (self.unknown().Release)(self.raw) };
    }
}

/// One of our objects, held by its type. It lends the host pointers that hold no reference, as
/// the [`Uncounted`](super::Uncounted) interfaces need.
pub struct Owned<T>(Arc<Object<T>>);

impl<T: Class> Owned<T> {
    pub fn new(value: T) -> Owned<T> {
        Owned(Object::new(value))
    }

    /// The object's pointer for `I`, which is valid as long as the object lives.
    pub fn interface<I: VtableFor<T> + ?Sized>(&self) -> RawPtr {
        self.0.find(&I::IID).expect("the class lists the interface")
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}
