//! The objects for the reflection of a library and of its functions.

use std::ffi::CString;
use std::sync::Arc;

use hlslc::container::reflection::Function;

use super::c_string;
use super::descriptions::{BindingDesc, FunctionDesc, LibraryDesc};
use super::interfaces::{ID3D12FunctionReflection, ID3D12LibraryReflection, Lent};
use super::resources::Resources;
use crate::com::{Class, HResult, NarrowStr, Out, Owned, Result, Vtable};

pub struct LibraryObject {
    functions: Vec<Owned<FunctionObject>>,
    resources: Arc<Resources>,
}

impl LibraryObject {
    pub fn new(functions: &[Function], resources: Resources) -> LibraryObject {
        let resources = Arc::new(resources);
        let mut objects = Vec::new();
        for function in functions {
            objects.push(Owned::new(FunctionObject {
                function: function.clone(),
                name: c_string(&function.name),
                resources: Arc::clone(&resources),
            }));
        }
        LibraryObject {
            functions: objects,
            resources,
        }
    }
}

impl Class for LibraryObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12LibraryReflection>()];
}

impl ID3D12LibraryReflection for LibraryObject {
    unsafe fn GetDesc(&self, description: Out<LibraryDesc>) -> Result {
        description.set(LibraryDesc {
            function_count: self.functions.len() as u32,
            ..LibraryDesc::default()
        })
    }

    unsafe fn GetFunctionByIndex(&self, index: i32) -> Lent {
        match self.functions.get(index.cast_unsigned() as usize) {
            Some(function) => Lent::of::<dyn ID3D12FunctionReflection, _>(function),
            None => self.resources.null().function,
        }
    }
}

struct FunctionObject {
    function: Function,
    name: CString,
    /// The resources of the whole library.
    resources: Arc<Resources>,
}

impl Class for FunctionObject {
    const INTERFACES: &[Vtable<Self>] = &[Vtable::of::<dyn ID3D12FunctionReflection>()];
}

impl ID3D12FunctionReflection for FunctionObject {
    unsafe fn GetDesc(&self, description: Out<FunctionDesc>) -> Result {
        description.set(FunctionDesc {
            version: self.function.version,
            buffer_count: self.function.buffers.len() as u32,
            binding_count: self.function.bindings.len() as u32,
            required_features: self.function.required_features,
            name: self.name.as_ptr(),
            ..FunctionDesc::default()
        })
    }

    unsafe fn GetConstantBufferByIndex(&self, index: u32) -> Lent {
        match self.function.buffers.get(index as usize) {
            Some(&index) => self.resources.buffer(index),
            None => self.resources.null().buffer,
        }
    }

    unsafe fn GetConstantBufferByName(&self, name: NarrowStr) -> Lent {
        self.resources.buffer_by_name(name)
    }

    unsafe fn GetResourceBindingDesc(&self, index: u32, description: Out<BindingDesc>) -> Result {
        match self.function.bindings.get(index as usize) {
            Some(&index) => self.resources.describe_binding(index, description),
            None => Err(HResult::E_INVALIDARG),
        }
    }

    unsafe fn GetVariableByName(&self, name: NarrowStr) -> Lent {
        self.resources.variable_by_name(name)
    }

    unsafe fn GetResourceBindingDescByName(
        &self,
        name: NarrowStr,
        description: Out<BindingDesc>,
    ) -> Result {
        self.resources.describe_binding_by_name(name, description)
    }

    unsafe fn GetFunctionParameter(&self, _: i32) -> Lent {
        self.resources.null().parameter
    }
}
