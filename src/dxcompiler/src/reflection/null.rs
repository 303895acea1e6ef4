//! The null object. Where a method of reflection returns a pointer, a bad index or name gives this
//! object in place of a null pointer. Its `GetDesc` fails, so a host may chain calls and check
//! once.

use std::ffi::{c_char, c_void};
use std::sync::OnceLock;

use super::descriptions::{BindingDesc, BufferDesc, FunctionDesc, TypeDesc, VariableDesc};
use super::interfaces::*;
use crate::com::{Class, HResult, NarrowStr, Out, Owned, Result, Vtable};

/// What `GetInterfaceSlot` gives for a variable that is not an interface, as none is in DXIL.
pub const NO_INTERFACE_SLOT: u32 = u32::MAX;

/// The pointers for each interface of a [`NullObject`].
#[derive(Clone, Copy)]
pub struct NullPointers {
    pub function: Lent,
    pub parameter: Lent,
    pub buffer: Lent,
    pub variable: Lent,
    pub ty: Lent,
}

pub struct NullObject {
    /// They are set as soon as the object has an address.
    pointers: OnceLock<NullPointers>,
}

impl NullObject {
    pub fn new() -> Owned<NullObject> {
        let object = Owned::new(NullObject {
            pointers: OnceLock::new(),
        });
        object.pointers.get_or_init(|| NullPointers {
            function: Lent::of::<dyn ID3D12FunctionReflection, _>(&object),
            parameter: Lent::of::<dyn ID3D12FunctionParameterReflection, _>(&object),
            buffer: Lent::of::<dyn ID3D12ShaderReflectionConstantBuffer, _>(&object),
            variable: Lent::of::<dyn ID3D12ShaderReflectionVariable, _>(&object),
            ty: Lent::of::<dyn ID3D12ShaderReflectionType, _>(&object),
        });
        object
    }

    pub fn pointers(&self) -> NullPointers {
        *self.pointers.get().expect("`new` sets the pointers")
    }
}

impl Class for NullObject {
    const INTERFACES: &[Vtable<Self>] = &[
        Vtable::of::<dyn ID3D12FunctionReflection>(),
        Vtable::of::<dyn ID3D12FunctionParameterReflection>(),
        Vtable::of::<dyn ID3D12ShaderReflectionConstantBuffer>(),
        Vtable::of::<dyn ID3D12ShaderReflectionVariable>(),
        Vtable::of::<dyn ID3D12ShaderReflectionType>(),
    ];
}

impl ID3D12FunctionReflection for NullObject {
    unsafe fn GetDesc(&self, _: Out<FunctionDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetConstantBufferByIndex(&self, _: u32) -> Lent {
        self.pointers().buffer
    }

    unsafe fn GetConstantBufferByName(&self, _: NarrowStr) -> Lent {
        self.pointers().buffer
    }

    unsafe fn GetResourceBindingDesc(&self, _: u32, _: Out<BindingDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    /// DXC gives a null pointer here.
    unsafe fn GetVariableByName(&self, _: NarrowStr) -> Lent {
        Lent::NULL
    }

    unsafe fn GetResourceBindingDescByName(&self, _: NarrowStr, _: Out<BindingDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetFunctionParameter(&self, _: i32) -> Lent {
        self.pointers().parameter
    }
}

impl ID3D12FunctionParameterReflection for NullObject {
    unsafe fn GetDesc(&self, _: *mut c_void) -> Result {
        Err(HResult::E_FAIL)
    }
}

impl ID3D12ShaderReflectionConstantBuffer for NullObject {
    unsafe fn GetDesc(&self, _: Out<BufferDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetVariableByIndex(&self, _: u32) -> Lent {
        self.pointers().variable
    }

    unsafe fn GetVariableByName(&self, _: NarrowStr) -> Lent {
        self.pointers().variable
    }
}

impl ID3D12ShaderReflectionVariable for NullObject {
    unsafe fn GetDesc(&self, _: Out<VariableDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetType(&self) -> Lent {
        self.pointers().ty
    }

    unsafe fn GetBuffer(&self) -> Lent {
        self.pointers().buffer
    }

    unsafe fn GetInterfaceSlot(&self, _: u32) -> u32 {
        NO_INTERFACE_SLOT
    }
}

impl ID3D12ShaderReflectionType for NullObject {
    unsafe fn GetDesc(&self, _: Out<TypeDesc>) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetMemberTypeByIndex(&self, _: u32) -> Lent {
        self.pointers().ty
    }

    unsafe fn GetMemberTypeByName(&self, _: NarrowStr) -> Lent {
        self.pointers().ty
    }

    unsafe fn GetMemberTypeName(&self, _: u32) -> *const c_char {
        c"$Invalid".as_ptr()
    }

    unsafe fn IsEqual(&self, _: Lent) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn GetSubType(&self) -> Lent {
        self.pointers().ty
    }

    unsafe fn GetBaseClass(&self) -> Lent {
        self.pointers().ty
    }

    unsafe fn GetNumInterfaces(&self) -> u32 {
        0
    }

    unsafe fn GetInterfaceByIndex(&self, _: u32) -> Lent {
        self.pointers().ty
    }

    unsafe fn IsOfType(&self, _: Lent) -> Result {
        Err(HResult::E_FAIL)
    }

    unsafe fn ImplementsInterface(&self, _: Lent) -> Result {
        Err(HResult::E_FAIL)
    }
}
