//! Lays out our objects in memory, and gives each of them the methods of `IUnknown`.
//!
//! An object has one [`Entry`] for each of its vtables. An interface pointer is the address of an
//! entry, and the entry leads back to the object:
//!
//! ```text
//! IDxcCompiler2 * -> Entry { vtable, object } -+-> Object { entries, value }
//! IDxcCompiler3 * -> Entry { vtable, object } -+
//! ```

use std::ffi::{c_ulong, c_void};
use std::marker::PhantomData;
use std::ptr::{self, NonNull};
use std::sync::Arc;

use super::interface::UnknownFunctions;
use super::{ComPtr, Guid, HResult, IUnknown, OutAny, RawPtr, VtableFor, guard};

/// A value that can be made a COM object. The host may call it on any thread.
pub trait Class: Sized + Send + Sync + 'static {
    /// The object's interfaces. One that another row extends needs no row of its own.
    const INTERFACES: &[Vtable<Self>];

    /// Whether this object denies having an interface that its class has.
    fn hides(&self, _iid: &Guid) -> bool {
        false
    }
}

/// One interface of the class `T`.
pub struct Vtable<T> {
    pub(super) address: *const c_void,
    includes: fn(&Guid) -> bool,
    class: PhantomData<T>,
}

impl<T> Vtable<T> {
    pub const fn of<I: VtableFor<T> + ?Sized>() -> Vtable<T> {
        Vtable {
            address: I::ADDRESS,
            includes: I::includes,
            class: PhantomData,
        }
    }
}

/// A value with its entries. It lives in an `Arc`, whose count is the object's reference count.
pub(super) struct Object<T> {
    entries: Vec<Entry<T>>,
    pub(super) value: T,
}

/// What an interface pointer points to.
#[repr(C)]
struct Entry<T> {
    vtable: *const c_void,
    object: *const Object<T>,
}

// SAFETY: An entry never changes. It points to a constant and to its own object.
unsafe impl<T: Class> Send for Entry<T> {}
// SAFETY: As for `Send`.
unsafe impl<T: Class> Sync for Entry<T> {}

impl<T: Class> Object<T> {
    pub(super) fn new(value: T) -> Arc<Object<T>> {
        Arc::new_cyclic(|object| {
            let entries = T::INTERFACES.iter().map(|vtable| Entry {
                vtable: vtable.address,
                object: object.as_ptr(),
            });
            Object {
                entries: entries.collect(),
                value,
            }
        })
    }

    /// Finds the pointer for an interface, without counting a reference. The first row that fits
    /// is taken, so `IUnknown` always has the same pointer, as COM requires.
    pub(super) fn find(&self, iid: &Guid) -> Option<RawPtr> {
        if self.value.hides(iid) {
            return None;
        }
        let mut vtables = T::INTERFACES.iter();
        let index = vtables.position(|vtable| (vtable.includes)(iid))?;
        Some(NonNull::from(&self.entries[index]).cast())
    }
}

/// Finds the object behind an interface pointer.
///
/// # Safety
///
/// `this` must be an interface of a live object that holds a `T`.
unsafe fn object_behind<T>(this: RawPtr) -> *const Object<T> {
    // SAFETY: Such an interface pointer is the address of an `Entry<T>`.
    unsafe { this.cast::<Entry<T>>().as_ref().object }
}

/// Finds the value behind an interface pointer.
///
/// # Safety
///
/// `this` must be an interface of an object that holds a `T`, and that outlives `'a`.
pub unsafe fn value_behind<'a, T>(this: RawPtr) -> &'a T {
    // SAFETY: The caller promises both.
    unsafe { &(*object_behind::<T>(this)).value }
}

// SAFETY: Each function is made for `T`, and a constant's reference is static.
unsafe impl<T: Class> VtableFor<T> for dyn IUnknown {
    const FUNCTIONS: UnknownFunctions = UnknownFunctions {
        QueryInterface: query_interface::<T>,
        AddRef: add_ref::<T>,
        Release: release::<T>,
    };
    const ADDRESS: *const c_void = {
        let functions: &'static UnknownFunctions = &<Self as VtableFor<T>>::FUNCTIONS;
        ptr::from_ref(functions).cast()
    };
}

unsafe extern "system" fn query_interface<T: Class>(
    this: RawPtr,
    iid: Option<&Guid>,
    interface: OutAny,
) -> HResult {
    guard(|| {
        interface.0.set(None)?;
        // SAFETY: The caller holds a reference to the object, whose vtable has this function.
        let object = unsafe { &*object_behind::<T>(this) };
        let found = object.find(iid.ok_or(HResult::E_POINTER)?);
        let found = found.ok_or(HResult::E_NOINTERFACE)?;
        // SAFETY: `found` is an interface of the same object, and takes the new reference.
        let counted = unsafe {
            add_ref::<T>(this);
            ComPtr::from_raw(found)
        };
        interface.0.set(Some(counted))
    })
}

unsafe extern "system" fn add_ref<T: Class>(this: RawPtr) -> c_ulong {
    // SAFETY: The caller's reference is one count of the `Arc`. Both counts are kept below.
    let held = unsafe { Arc::from_raw(object_behind::<T>(this)) };
    std::mem::forget(Arc::clone(&held));
    let count = Arc::strong_count(&held);
    std::mem::forget(held);
    count as c_ulong
}

unsafe extern "system" fn release<T: Class>(this: RawPtr) -> c_ulong {
    // SAFETY: The caller's reference is one count of the `Arc`, which it gives up.
    let held = unsafe { Arc::from_raw(object_behind::<T>(this)) };
    // COM promises no exact count while other threads change it.
    let count = Arc::strong_count(&held) - 1;
    guard(|| drop(held));
    count as c_ulong
}
