//! The objects for buffers and for their variables.

use std::ffi::{CStr, CString};
use std::sync::OnceLock;

use hlslc::container::reflection::{Buffer, BufferKind, Variable};

use super::c_string;
use super::descriptions::{BufferDesc, VariableDesc};
use super::interfaces::{
    ID3D12ShaderReflectionConstantBuffer, ID3D12ShaderReflectionVariable, Lent,
};
use super::null::{NO_INTERFACE_SLOT, NullPointers};
use super::types::{MemberTypes, TypeObject};
use crate::com::{Class, NarrowStr, Out, Owned, Result, Vtable};

/// `D3D_SVF_USED`.
const VARIABLE_IS_USED: u32 = 2;

pub struct BufferObject {
    pub name: CString,
    pub kind: BufferKind,
    size: u32,
    /// They are set as soon as the buffer has an address, to which they point back.
    variables: OnceLock<Vec<Owned<VariableObject>>>,
    null_variable: Lent,
}

impl BufferObject {
    pub fn new(buffer: &Buffer, types: &MemberTypes, null: NullPointers) -> Owned<BufferObject> {
        let object = Owned::new(BufferObject {
            name: c_string(&buffer.name),
            kind: buffer.kind,
            size: buffer.size,
            variables: OnceLock::new(),
            null_variable: null.variable,
        });
        let variable_object = |variable: &Variable| {
            Owned::new(VariableObject {
                name: c_string(&variable.name),
                offset: variable.offset,
                size: variable.size,
                is_used: variable.is_used,
                ty: types.object_for(variable.ty.as_ref(), null),
                buffer: BufferObject::lend(&object),
                buffer_kind: buffer.kind,
            })
        };
        let variables = buffer.variables.iter().map(variable_object).collect();
        object.variables.get_or_init(|| variables);
        object
    }

    pub fn lend(object: &Owned<BufferObject>) -> Lent {
        Lent::of::<dyn ID3D12ShaderReflectionConstantBuffer, _>(object)
    }

    fn variables(&self) -> &[Owned<VariableObject>] {
        self.variables.get().expect("`new` sets the variables")
    }

    pub fn find_variable(&self, name: Option<&CStr>) -> Option<Lent> {
        let name = name?;
        let mut variables = self.variables().iter();
        let found = variables.find(|variable| variable.name.as_c_str() == name);
        found.map(VariableObject::lend)
    }
}

impl Class for BufferObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12ShaderReflectionConstantBuffer>()];
}

impl ID3D12ShaderReflectionConstantBuffer for BufferObject {
    unsafe fn GetDesc(&self, description: Out<BufferDesc>) -> Result {
        description.set(BufferDesc {
            name: self.name.as_ptr(),
            kind: self.kind as u32,
            variable_count: self.variables().len() as u32,
            size: self.size,
            _flags: 0,
        })
    }

    unsafe fn GetVariableByIndex(&self, index: u32) -> Lent {
        match self.variables().get(index as usize) {
            Some(variable) => VariableObject::lend(variable),
            None => self.null_variable,
        }
    }

    unsafe fn GetVariableByName(&self, name: NarrowStr) -> Lent {
        self.find_variable(name.get()).unwrap_or(self.null_variable)
    }
}

struct VariableObject {
    name: CString,
    offset: u32,
    size: u32,
    is_used: bool,
    ty: Owned<TypeObject>,
    buffer: Lent,
    buffer_kind: BufferKind,
}

impl VariableObject {
    fn lend(object: &Owned<VariableObject>) -> Lent {
        Lent::of::<dyn ID3D12ShaderReflectionVariable, _>(object)
    }
}

impl Class for VariableObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12ShaderReflectionVariable>()];
}

impl ID3D12ShaderReflectionVariable for VariableObject {
    unsafe fn GetDesc(&self, description: Out<VariableDesc>) -> Result {
        // No variable has textures or samplers. DXC says so with 0 in a constant buffer.
        let no_register = match self.buffer_kind {
            BufferKind::Constant => 0,
            BufferKind::Texture | BufferKind::Structured => u32::MAX,
        };
        description.set(VariableDesc {
            name: self.name.as_ptr(),
            offset: self.offset,
            size: self.size,
            flags: if self.is_used { VARIABLE_IS_USED } else { 0 },
            first_texture: no_register,
            first_sampler: no_register,
            ..VariableDesc::default()
        })
    }

    unsafe fn GetType(&self) -> Lent {
        TypeObject::lend(&self.ty)
    }

    unsafe fn GetBuffer(&self) -> Lent {
        self.buffer
    }

    unsafe fn GetInterfaceSlot(&self, _: u32) -> u32 {
        NO_INTERFACE_SLOT
    }
}
