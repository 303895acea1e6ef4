//! As much of COM as DXC's interfaces need, on Windows and elsewhere.
//!
//! An interface pointer points to a pointer to a table of functions, the *vtable*. Each function
//! takes the interface pointer first. A vtable begins with that of the interface it extends.
//!
//! Here an interface is a trait, declared with [`interface!`]. An object is any value that
//! implements some of those traits, and [`Class`], which lists them:
//!
//! ```text
//! interface! {
//!     /// Counts.
//!     ICounter: IUnknown = "00112233-4455-6677-8899-aabbccddeeff" {
//!         fn GetCount(count: Out<u32>) -> Result;
//!     }
//! }
//!
//! impl ICounter for Counter {
//!     unsafe fn GetCount(&self, count: Out<u32>) -> Result {
//!         count.set(self.count)
//!     }
//! }
//!
//! impl Class for Counter {
//!     const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ICounter>()];
//! }
//!
//! let counter: ComPtr<dyn ICounter> = ComPtr::new(Counter { count: 3 });
//! ```
//!
//! The types of the parameters, such as [`In`], [`Out`] and [`WideStr`], have the layout of the
//! pointers that the host passes. They check for null and trust the host for the rest, so most
//! methods need no `unsafe` block.

mod boundary;
mod guid;
mod hresult;
mod interface;
mod object;
mod parameters;
mod pointer;
mod strings;

pub use self::boundary::{Returned, guard, silence_panics};
pub use self::guid::Guid;
pub use self::hresult::{HResult, Result};
pub(crate) use self::interface::interface;
pub use self::interface::{IUnknown, Interface, Uncounted, VtableFor};
pub use self::object::{Class, Vtable, value_behind};
pub use self::parameters::{Bool, In, Out, OutAny, OutPtr, host_slice};
pub use self::pointer::{ComPtr, Owned, RawPtr};
pub use self::strings::{NarrowStr, WideChar, WideStr, copy_for_host, to_wide};
