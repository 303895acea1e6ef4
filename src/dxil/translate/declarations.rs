//! Declares the functions of a DXIL module, before any body is translated.
//!
//! An entry point keeps its name and has no parameters, because ops read its inputs and write its
//! outputs. A ray tracing shader has a mangled name, and takes pointers to its payload and its hit
//! attributes. A function that a library exports or imports has a mangled name too, and follows
//! [`calling_convention`]:
//!
//! ```text
//! float4 main(float2 uv : UV) : SV_Target     void @main()
//! [shader("miss")] void miss(inout P p)       void @"\01?miss@@YAXUP@@@Z"(%struct.P* %p)
//! export float twice(float x)                 float @"\01?twice@@YAMM@Z"(float %x)
//! ```

use super::calling_convention;
use crate::base::{IdMap, Result};
use crate::dxil::abi::{TypeConverter, UniqueNames, VectorLayout, mangling};
use crate::dxil::interface::signature::Signatures;
use crate::dxil::interface::{EntryInfo, StageProps};
use crate::dxil::llvm::types::{AddressSpace, Type, VOID};
use crate::dxil::llvm::{FunctionAttributes, Module};
use crate::dxil::shader_kind::ShaderKinds;
use crate::ir::{self, EntryPoint, GlobalKind, PipelineStorage, Prototype, Subroutine};
use crate::target::DenormalMode;
use crate::target::Options;
use crate::types::Ty;

/// The least size that is declared for a mesh payload. The validator compares the declared size
/// with the size of the pointer to the payload.
const MIN_MESH_PAYLOAD_BYTES: u32 = 4;

/// The DXIL functions of a module. Each list is in the order of the IR's own list.
pub struct DeclaredFunctions<'a> {
    pub entries: Vec<EntryInfo<'a>>,
    /// The index of the DXIL function for each of the library's exports.
    pub exports: Vec<u32>,
    /// The index of the DXIL function for each of the library's imports.
    pub imports: Vec<u32>,
    /// The index of the DXIL function for each subroutine that is called.
    pub subroutines: IdMap<Subroutine, Option<u32>>,
}

/// Adds a DXIL function without a body to `module` for each function of `source`.
pub struct FunctionDeclarer<'a, 'w> {
    pub source: &'a ir::Module,
    pub options: &'a Options,
    pub module: &'w mut Module,
    pub converter: &'w mut TypeConverter<'a>,
    pub symbols: &'w mut UniqueNames,
}

impl<'a> FunctionDeclarer<'a, '_> {
    /// Declares the entry points, the exports, the imports, the subroutines and the patch constant
    /// functions, in that order.
    pub fn declare_all(mut self) -> Result<DeclaredFunctions<'a>> {
        let source = self.source;

        let mut entries = Vec::new();
        for entry in &source.entries {
            entries.push(self.declare_entry_point(entry)?);
        }
        let mut exports = Vec::new();
        for export in &source.library.exports {
            exports.push(self.declare_linked_function(&export.prototype));
        }
        let mut imports = Vec::new();
        for (_, prototype) in source.library.imports.iter() {
            imports.push(self.declare_linked_function(prototype));
        }
        let mut subroutines = IdMap::default();
        for (id, subroutine) in source.cx.subroutines.iter() {
            if !subroutine.calling_stages.is_empty() {
                subroutines[id] = Some(self.declare_subroutine(subroutine));
            }
        }
        for entry in &mut entries {
            if let Some(hull) = hull_settings(entry.source) {
                let name = mangling::function_name(&source.cx.types, &hull.patch_prototype);
                let index = self.add_function(name, vec![VOID], Some(entry.source));
                entry.patch_constant_function = Some(index);
            }
        }

        Ok(DeclaredFunctions {
            entries,
            exports,
            imports,
            subroutines,
        })
    }

    /// Declares an entry point's function, and describes what the entry point's declaration says.
    fn declare_entry_point(&mut self, entry: &'a EntryPoint) -> Result<EntryInfo<'a>> {
        let cx = &self.source.cx;

        // A ray tracing shader has at most two parameters: a payload, and then hit attributes.
        let mut signature = vec![VOID];
        let mut parameter_bytes = [0; 2];
        for (&parameter, bytes) in entry.ray_parameters().iter().zip(&mut parameter_bytes) {
            let ty = cx.globals[parameter].ty;
            let pointee = self.converter.convert(self.module, ty);
            signature.push(self.module.types.pointer(pointee, AddressSpace::Private));
            *bytes = self.size_in_bytes(ty, VectorLayout::LlvmVectors);
        }
        let [mut payload_bytes, attribute_bytes] = parameter_bytes;

        let name = if ShaderKinds::RAY_TRACING.includes(entry.stage) {
            mangling::function_name(&cx.types, &entry.prototype)
        } else {
            payload_bytes = self.mesh_payload_bytes(entry);
            entry.name.clone()
        };

        Ok(EntryInfo {
            source: entry,
            function: self.add_function(name, signature, Some(entry)),
            patch_constant_function: None,
            signatures: Signatures::of(cx, entry, self.options)?,
            stage_props: StageProps::of(entry),
            payload_bytes,
            attribute_bytes,
            // This is known only when the code has been optimized.
            groupshared_bytes: 0,
        })
    }

    /// Returns the size of the payload that a mesh shader receives or an amplification shader
    /// sends, or 0 if there is none.
    fn mesh_payload_bytes(&mut self, entry: &EntryPoint) -> u32 {
        let Some(ty) = mesh_payload_type(self.source, entry) else {
            return 0;
        };
        let bytes = self.size_in_bytes(ty, VectorLayout::ScalarArrays(AddressSpace::Private));
        bytes.max(MIN_MESH_PAYLOAD_BYTES)
    }

    /// Returns the size of a type, or `u32::MAX` if the size is larger than that.
    fn size_in_bytes(&mut self, ty: Ty, layout: VectorLayout) -> u32 {
        let bytes = self.converter.size_in_bytes(self.module, ty, layout);
        bytes.try_into().unwrap_or(u32::MAX)
    }

    /// Declares a function that a library exports or imports, and returns its index.
    fn declare_linked_function(&mut self, prototype: &Prototype) -> u32 {
        let signature =
            calling_convention::function_signature(self.module, self.converter, prototype);
        let name = mangling::function_name(&self.source.cx.types, prototype);
        self.add_function(name, signature, None)
    }

    /// Declares a `[noinline]` function, which is like an export that no other library can see.
    fn declare_subroutine(&mut self, subroutine: &Subroutine) -> u32 {
        let index = self.declare_linked_function(&subroutine.prototype);
        let function = &mut self.module.functions[index as usize];
        function.internal = true;
        function.no_inline = true;
        index
    }

    /// Adds a function to the module, and returns its index. `entry` is the entry point that the
    /// function belongs to, or `None` for an export or an import.
    fn add_function(
        &mut self,
        name: String,
        signature: Vec<Type>,
        entry: Option<&EntryPoint>,
    ) -> u32 {
        let attributes = FunctionAttributes::Defined {
            helpers_in_waves: entry.is_some_and(|entry| entry.waves_include_helpers),
            denormals: self.options.denormals.map(DenormalMode::name),
        };
        let name = self.symbols.claim(name);
        let index = self.module.add_function(name, signature, attributes);
        // The functions with a calling convention are `nounwind`: exports, imports and ray tracing
        // shaders. The other stages' entry points have no such attribute.
        self.module.functions[index as usize].no_unwind =
            entry.is_none_or(|entry| ShaderKinds::RAY_TRACING.includes(entry.stage));
        index
    }
}

/// Returns the settings of an entry point that is a hull shader.
pub fn hull_settings(entry: &EntryPoint) -> Option<&ir::Hull> {
    entry.tessellation.as_ref()?.hull.as_ref()
}

/// Returns the operand that an amplification shader passes to `DispatchMesh` as its payload, and
/// the payload's struct type. The operand is a struct value or a groupshared variable.
pub fn dispatched_mesh_payload(source: &ir::Module, entry: &EntryPoint) -> Option<(ir::Value, Ty)> {
    let function = &source.functions[entry.function];
    let payload = entry.mesh_payload(function)?;
    let ty = source.cx.type_of(function, payload);
    Some((payload, ty.referent().unwrap_or(ty)))
}

/// Returns the type of the payload that a mesh shader receives or an amplification shader sends.
fn mesh_payload_type(source: &ir::Module, entry: &EntryPoint) -> Option<Ty> {
    for &id in &entry.pipeline_globals {
        let global = &source.cx.globals[id];
        if let GlobalKind::Pipeline(PipelineStorage::MeshPayload) = global.kind {
            return Some(global.ty);
        }
    }
    let (_, sent_type) = dispatched_mesh_payload(source, entry)?;
    Some(sent_type)
}
