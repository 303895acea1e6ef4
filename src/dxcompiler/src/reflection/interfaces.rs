//! The interfaces of Direct3D 12's reflection, and the pointer that their methods return.

use std::ffi::{c_char, c_void};

use super::descriptions::*;
use crate::com::{
    Class, IUnknown, NarrowStr, Out, Owned, Result, Returned, Uncounted, VtableFor, interface,
};

/// A pointer to an interface that counts no references, or null. It is valid as long as the
/// reflection of its shader or library lives.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Lent(*const c_void);

// SAFETY: The library never follows the pointer, and what it points to is `Send` and `Sync`.
unsafe impl Send for Lent {}
// SAFETY: As for `Send`.
unsafe impl Sync for Lent {}

impl Lent {
    pub const NULL: Lent = Lent(std::ptr::null());

    /// Lends the interface `I` of an object.
    pub fn of<I: VtableFor<T> + ?Sized, T: Class>(object: &Owned<T>) -> Lent {
        Lent(object.interface::<I>().as_ptr())
    }
}

impl Returned for Lent {
    type Abi = Lent;
    const AFTER_PANIC: Lent = Lent::NULL;

    fn into_abi(self) -> Lent {
        self
    }
}

interface! {
    /// A shader with one entry point.
    ID3D12ShaderReflection: IUnknown = "5a58797d-a72c-478d-8ba2-efc6b0efe88e" {
        fn GetDesc(description: Out<ShaderDesc>) -> Result;
        fn GetConstantBufferByIndex(index: u32) -> Lent;
        fn GetConstantBufferByName(name: NarrowStr) -> Lent;
        fn GetResourceBindingDesc(index: u32, description: Out<BindingDesc>) -> Result;
        fn GetInputParameterDesc(index: u32, description: Out<ParameterDesc>) -> Result;
        fn GetOutputParameterDesc(index: u32, description: Out<ParameterDesc>) -> Result;
        fn GetPatchConstantParameterDesc(index: u32, description: Out<ParameterDesc>) -> Result;
        fn GetVariableByName(name: NarrowStr) -> Lent;
        fn GetResourceBindingDescByName(name: NarrowStr, description: Out<BindingDesc>) -> Result;
        fn GetMovInstructionCount() -> u32;
        fn GetMovcInstructionCount() -> u32;
        fn GetConversionInstructionCount() -> u32;
        fn GetBitwiseInstructionCount() -> u32;
        fn GetGSInputPrimitive() -> u32;
        fn IsSampleFrequencyShader() -> bool;
        fn GetNumInterfaceSlots() -> u32;
        fn GetMinFeatureLevel(level: Out<u32>) -> Result;
        fn GetThreadGroupSize(x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32;
        fn GetRequiresFlags() -> u64;
    }

    /// A library of functions.
    ID3D12LibraryReflection: IUnknown = "8e349d19-54db-4a56-9dc9-119d87bdb804" {
        fn GetDesc(description: Out<LibraryDesc>) -> Result;
        fn GetFunctionByIndex(index: i32) -> Lent;
    }

    /// One function of a library. Its indices count only the resources that it uses, but a name may
    /// be of any in the library.
    ID3D12FunctionReflection: Uncounted = "1108795c-2772-4ba9-b2a8-d464dc7e2799" {
        fn GetDesc(description: Out<FunctionDesc>) -> Result;
        fn GetConstantBufferByIndex(index: u32) -> Lent;
        fn GetConstantBufferByName(name: NarrowStr) -> Lent;
        fn GetResourceBindingDesc(index: u32, description: Out<BindingDesc>) -> Result;
        fn GetVariableByName(name: NarrowStr) -> Lent;
        fn GetResourceBindingDescByName(name: NarrowStr, description: Out<BindingDesc>) -> Result;
        fn GetFunctionParameter(index: i32) -> Lent;
    }

    /// A parameter of a function. DXC describes none, so only the null object has this interface.
    ID3D12FunctionParameterReflection: Uncounted = "ec25f42d-7006-4f2b-b33e-02cc3375733f" {
        fn GetDesc(description: *mut c_void) -> Result;
    }

    /// A constant buffer, a texture buffer or a structured buffer.
    ID3D12ShaderReflectionConstantBuffer: Uncounted = "c59598b4-48b3-4869-b9b1-b1618b14a8b7" {
        fn GetDesc(description: Out<BufferDesc>) -> Result;
        fn GetVariableByIndex(index: u32) -> Lent;
        fn GetVariableByName(name: NarrowStr) -> Lent;
    }

    /// A variable in a buffer.
    ID3D12ShaderReflectionVariable: Uncounted = "8337a8a6-a216-444a-b2f4-314733a73aea" {
        fn GetDesc(description: Out<VariableDesc>) -> Result;
        fn GetType() -> Lent;
        fn GetBuffer() -> Lent;
        fn GetInterfaceSlot(index: u32) -> u32;
    }

    /// The type of a variable or of a member.
    ID3D12ShaderReflectionType: Uncounted = "e913c351-783d-48ca-a1d1-4f306284ad56" {
        fn GetDesc(description: Out<TypeDesc>) -> Result;
        fn GetMemberTypeByIndex(index: u32) -> Lent;
        fn GetMemberTypeByName(name: NarrowStr) -> Lent;
        fn GetMemberTypeName(index: u32) -> *const c_char;
        fn IsEqual(other: Lent) -> Result;
        fn GetSubType() -> Lent;
        fn GetBaseClass() -> Lent;
        fn GetNumInterfaces() -> u32;
        fn GetInterfaceByIndex(index: u32) -> Lent;
        fn IsOfType(other: Lent) -> Result;
        fn ImplementsInterface(interface: Lent) -> Result;
    }
}
