//! The bindings and the buffers of a program, and the ways to look them up. A shader and the
//! functions of a library answer from these alike.

use std::ffi::CString;

use hlslc::container::reflection::{Binding, BufferKind, ProgramReflection};

use super::buffers::BufferObject;
use super::c_string;
use super::descriptions::BindingDesc;
use super::interfaces::Lent;
use super::null::{NullObject, NullPointers};
use super::types::MemberTypes;
use crate::com::{HResult, NarrowStr, Out, Owned, Result};

pub struct Resources {
    /// Each binding, after its name.
    bindings: Vec<(CString, Binding)>,
    buffers: Vec<Owned<BufferObject>>,
    _member_types: MemberTypes,
    null: Owned<NullObject>,
}

impl Resources {
    pub fn new(program: &ProgramReflection) -> Resources {
        let null = NullObject::new();
        let member_types = MemberTypes::new(&program.members, null.pointers());
        let mut bindings = Vec::new();
        for binding in &program.bindings {
            bindings.push((c_string(&binding.name), binding.clone()));
        }
        let mut buffers = Vec::new();
        for buffer in &program.buffers {
            buffers.push(BufferObject::new(buffer, &member_types, null.pointers()));
        }
        Resources {
            bindings,
            buffers,
            _member_types: member_types,
            null,
        }
    }

    pub fn null(&self) -> NullPointers {
        self.null.pointers()
    }

    pub fn binding_count(&self) -> u32 {
        self.bindings.len() as u32
    }

    pub fn buffer_count(&self) -> u32 {
        self.buffers.len() as u32
    }

    pub fn buffer(&self, index: usize) -> Lent {
        match self.buffers.get(index) {
            Some(buffer) => BufferObject::lend(buffer),
            None => self.null().buffer,
        }
    }

    /// Names can repeat. Then DXC prefers any other buffer to a structured one, and takes the last.
    pub fn buffer_by_name(&self, name: NarrowStr) -> Lent {
        let name = name.get();
        let buffers = self.buffers.iter();
        let found = buffers
            .filter(|buffer| name == Some(&buffer.name))
            .max_by_key(|buffer| buffer.kind != BufferKind::Structured);
        match found {
            Some(buffer) => BufferObject::lend(buffer),
            None => self.null().buffer,
        }
    }

    /// Finds the first variable of this name in any buffer.
    pub fn variable_by_name(&self, name: NarrowStr) -> Lent {
        let name = name.get();
        let mut buffers = self.buffers.iter();
        let found = buffers.find_map(|buffer| buffer.find_variable(name));
        found.unwrap_or(self.null().variable)
    }

    pub fn describe_binding(&self, index: usize, description: Out<BindingDesc>) -> Result {
        let (name, binding) = self.bindings.get(index).ok_or(HResult::E_INVALIDARG)?;
        let written = description.set(BindingDesc {
            name: name.as_ptr(),
            input_type: binding.input_type,
            register: binding.register,
            count: binding.count,
            flags: binding.flags,
            return_type: binding.return_type,
            dimension: binding.dimension,
            samples: binding.samples,
            space: binding.space,
            id: binding.id,
        });
        written.or(Err(HResult::E_INVALIDARG))
    }

    pub fn describe_binding_by_name(
        &self,
        name: NarrowStr,
        description: Out<BindingDesc>,
    ) -> Result {
        let wanted = name.get().ok_or(HResult::E_INVALIDARG)?;
        let mut bindings = self.bindings.iter();
        let index = bindings.position(|(name, _)| name.as_c_str() == wanted);
        self.describe_binding(index.ok_or(HResult::NOT_FOUND)?, description)
    }
}
