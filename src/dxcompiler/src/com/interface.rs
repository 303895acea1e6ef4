//! Declares interfaces: the [`interface!`] macro, and the two roots from which all others extend.

use std::ffi::{c_ulong, c_void};

use super::{Guid, HResult, OutAny, RawPtr};

/// The facts of an interface. It is implemented by the type `dyn ISomething`.
///
/// # Safety
///
/// `Functions` must have the layout of the interface's vtable.
pub unsafe trait Interface: 'static {
    const IID: Guid;
    type Functions;

    /// Whether `iid` identifies this interface, or one that it extends.
    fn includes(iid: &Guid) -> bool;
}

/// The vtable of an interface, for objects that hold a `T`.
///
/// # Safety
///
/// `ADDRESS` must point to a static copy of `FUNCTIONS`, which must expect such an object.
pub unsafe trait VtableFor<T>: Interface {
    const FUNCTIONS: Self::Functions;
    const ADDRESS: *const c_void;
}

/// The root of the interfaces that count references and answer `QueryInterface`. Every object gets
/// those methods from `object.rs`.
pub trait IUnknown {}

impl<T> IUnknown for T {}

/// The vtable of [`IUnknown`]. It has no destructor on any system. A count is an `unsigned long`,
/// which has 32 bits on Windows and 64 elsewhere.
#[repr(C)]
pub struct UnknownFunctions {
    pub QueryInterface: unsafe extern "system" fn(RawPtr, Option<&Guid>, OutAny) -> HResult,
    pub AddRef: unsafe extern "system" fn(RawPtr) -> c_ulong,
    pub Release: unsafe extern "system" fn(RawPtr) -> c_ulong,
}

// SAFETY: `UnknownFunctions` has COM's three functions in their order.
unsafe impl Interface for dyn IUnknown {
    const IID: Guid = Guid::parse("00000000-0000-0000-c000-000000000046");
    type Functions = UnknownFunctions;

    fn includes(iid: &Guid) -> bool {
        *iid == Self::IID
    }
}

/// The root of the interfaces that do not extend [`IUnknown`], such as the parts of a shader's
/// reflection. Another object keeps such a one alive, in an [`Owned`](super::Owned).
pub trait Uncounted {}

impl<T> Uncounted for T {}

// SAFETY: This root adds no function to a vtable.
unsafe impl Interface for dyn Uncounted {
    const IID: Guid = Guid::parse("00000000-0000-0000-0000-000000000000");
    type Functions = ();

    fn includes(_: &Guid) -> bool {
        false
    }
}

// SAFETY: An empty vtable is never read.
unsafe impl<T> VtableFor<T> for dyn Uncounted {
    const FUNCTIONS: () = ();
    const ADDRESS: *const c_void = std::ptr::dangling();
}

/// Declares interfaces, each with the one it extends, its identifier and its methods in the order
/// of the vtable. For `ISomething` that gives:
///
/// - The trait `ISomething`, for our objects to implement. Its methods are `unsafe`, because their
///   arguments must be as the interface documents them.
/// - A vtable for each type that implements the trait, whose functions catch panics.
/// - The same methods on `ComPtr<dyn ISomething>`, which call any object, ours or the host's.
macro_rules! interface {
    ($(
        $(#[$attribute:meta])*
        $name:ident: $base:ident = $iid:literal {$(
            $(#[$method_attribute:meta])*
            fn $method:ident($($parameter:ident: $type:ty),* $(,)?) -> $returned:ty;
        )*}
    )*) => {$(
        $(#[$attribute])*
        #[allow(clippy::too_many_arguments, reason = "the interface is given")]
        pub trait $name: $base {$(
            $(#[$method_attribute])*
            unsafe fn $method(&self, $($parameter: $type),*) -> $returned;
        )*}

        const _: () = {
            use $crate::com;

            #[repr(C)]
            pub struct Functions {
                base: <dyn $base as com::Interface>::Functions,
                $($method: unsafe extern "system" fn(com::RawPtr, $($type),*)
                    -> <$returned as com::Returned>::Abi,)*
            }

            // SAFETY: `Functions` has the base's functions, and then the declared ones in order.
            unsafe impl com::Interface for dyn $name {
                const IID: com::Guid = com::Guid::parse($iid);
                type Functions = Functions;

                fn includes(iid: &com::Guid) -> bool {
                    *iid == Self::IID || <dyn $base as com::Interface>::includes(iid)
                }
            }

            $(unsafe extern "system" fn $method<T: $name + com::Class>(
                this: com::RawPtr,
                $($parameter: $type),*
            ) -> <$returned as com::Returned>::Abi {
                // SAFETY: This function is only in the vtables of objects that hold a `T`, and the
                // caller answers for the arguments.
                com::guard(|| unsafe {
                    <T as $name>::$method(com::value_behind::<T>(this), $($parameter),*)
                })
            })*

            // SAFETY: Each function is made for `T`, and a constant's reference is static.
            unsafe impl<T: $name + com::Class> com::VtableFor<T> for dyn $name {
                const FUNCTIONS: Functions = Functions {
                    base: <dyn $base as com::VtableFor<T>>::FUNCTIONS,
                    $($method: $method::<T>,)*
                };
                const ADDRESS: *const std::ffi::c_void = {
                    let functions: &'static Functions = &<Self as com::VtableFor<T>>::FUNCTIONS;
                    std::ptr::from_ref(functions).cast()
                };
            }

            #[allow(dead_code, reason = "most methods are called only by the host")]
            #[allow(clippy::too_many_arguments, reason = "the interface is given")]
            impl com::ComPtr<dyn $name> {$(
                pub unsafe fn $method(&self, $($parameter: $type),*)
                    -> <$returned as com::Returned>::Abi
                {
                    // SAFETY: The object is alive, and the caller answers for the arguments.
                    unsafe { (self.functions().$method)(self.as_raw(), $($parameter),*) }
                }
            )*}

            impl std::ops::Deref for com::ComPtr<dyn $name> {
                type Target = com::ComPtr<dyn $base>;

                fn deref(&self) -> &Self::Target {
                    // SAFETY: A `ComPtr` is one pointer, and this vtable begins with the base's.
                    unsafe { &*std::ptr::from_ref(self).cast() }
                }
            }
        };
    )*};
}

pub(crate) use interface;
