//! Declares the functions of a DXIL module, and has each translated.

use super::module::ModuleTranslator;
use super::{FunctionRole, calling_convention};
use crate::base::Result;
use crate::dxil::abi::{TypeConverter, UniqueNames, VectorLayout, mangling};
use crate::dxil::builder::Builder;
use crate::dxil::debug::DebugValueLog;
use crate::dxil::interface::signature::Signatures;
use crate::dxil::interface::{EntryInfo, ProgramInfo, StageProps};
use crate::dxil::llvm::types::{AddressSpace, Type, VOID};
use crate::dxil::llvm::{FunctionAttributes, Module, ValueKind};
use crate::dxil::ops;
use crate::dxil::shader_kind::ShaderKinds;
use crate::ir::{self, EntryPoint, GlobalKind, PipelineStorage};
use crate::types::Ty;

/// The validator holds the size that is declared against that of the pointer to the payload.
const LEAST_MESH_PAYLOAD_BYTES: u32 = 4;

/// What an amplification shader gives `DispatchMesh`.
fn dispatched(source: &ir::Module, entry: &EntryPoint) -> Option<(ir::Value, Ty)> {
    let function = &source.functions[entry.function];
    let payload = entry.mesh_payload(function)?;
    let ty = source.cx.type_of(function, payload);
    Some((payload, ty.referent().unwrap_or(ty)))
}

struct Declarer<'a, 'b> {
    source: &'a ir::Module,
    program: &'b ProgramInfo<'a>,
    b: &'b mut Builder,
    converter: &'b mut TypeConverter<'a>,
    symbols: &'b mut UniqueNames,
}

impl<'a> Declarer<'a, '_> {
    fn add(&mut self, name: String, signature: Vec<Type>, entry: Option<&EntryPoint>) -> u32 {
        let helpers_in_waves = entry.is_some_and(|entry| entry.waves_include_helpers);
        let attributes = FunctionAttributes::Defined {
            helpers_in_waves,
            denormals: self.program.options.denormals,
        };
        let function = self
            .b
            .module
            .add_function(self.symbols.claim(name), signature, attributes);
        self.b.module.functions[function as usize].no_unwind =
            entry.is_none_or(|it| ShaderKinds::RAY_TRACING.includes(it.stage));
        function
    }

    fn linked(&mut self, prototype: &ir::Prototype) -> u32 {
        let signature =
            calling_convention::function_signature(&mut self.b.module, self.converter, prototype);
        self.add(
            mangling::function_name(&self.source.cx.types, prototype),
            signature,
            None,
        )
    }

    fn size(&mut self, ty: Ty, form: VectorLayout) -> u32 {
        self.converter
            .size_in_bytes(&mut self.b.module, ty, form)
            .try_into()
            .unwrap_or(u32::MAX)
    }

    fn entry(&mut self, point: &'a EntryPoint) -> Result<EntryInfo<'a>> {
        let (cx, is_ray) = (
            &self.source.cx,
            ShaderKinds::RAY_TRACING.includes(point.stage),
        );
        let (mut signature, mut bytes) = (vec![VOID], [0; 2]);
        for (&id, bytes) in point.ray_parameters().iter().zip(&mut bytes) {
            let ty = cx.globals[id].ty;
            let held = self.converter.convert(&mut self.b.module, ty);
            signature.push(self.b.module.types.pointer(held, AddressSpace::Private));
            *bytes = self.size(ty, VectorLayout::LlvmVectors);
        }
        if !is_ray {
            let sent = dispatched(self.source, point).map(|(_, ty)| ty);
            let size = |ty| {
                self.size(ty, VectorLayout::ScalarArrays(AddressSpace::Private))
                    .max(LEAST_MESH_PAYLOAD_BYTES)
            };
            let mut passed = point.pipeline_globals.iter().map(|&id| &cx.globals[id]);
            let received = passed.find(|global| {
                matches!(
                    global.kind,
                    GlobalKind::Pipeline(PipelineStorage::MeshPayload)
                )
            });
            bytes[0] = received.map(|global| global.ty).or(sent).map_or(0, size);
        }
        let name = if is_ray {
            mangling::function_name(&cx.types, &point.prototype)
        } else {
            point.name.clone()
        };
        Ok(EntryInfo {
            source: point,
            function: self.add(name, signature, Some(point)),
            patch_constant_function: None,
            signatures: Signatures::of(cx, point, self.program.options)?,
            stage_props: StageProps::of(point),
            payload_bytes: bytes[0],
            attribute_bytes: bytes[1],
            groupshared_bytes: 0,
        })
    }
}

/// Translates every function of `source` into the builder's module, and gives `program` its entry
/// points. Returns the debug values that were met.
pub fn translate_module<'a>(
    source: &'a ir::Module,
    program: &mut ProgramInfo<'a>,
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    symbols: &mut UniqueNames,
) -> Result<DebugValueLog> {
    let (mut declarer, library) = (
        Declarer {
            source,
            program,
            b,
            converter,
            symbols,
        },
        &source.library,
    );
    let mut entries = source
        .entries
        .iter()
        .map(|point| declarer.entry(point))
        .collect::<Result<Vec<_>>>()?;
    let exports: Vec<u32> = library
        .exports
        .iter()
        .map(|export| declarer.linked(&export.prototype))
        .collect();
    let imports = library
        .imports
        .iter()
        .map(|(_, prototype)| declarer.linked(prototype))
        .collect();
    let hull = |entry: &EntryInfo<'a>| entry.source.tessellation.as_ref()?.hull.as_ref();
    for entry in &mut entries {
        let name = hull(entry)
            .map(|hull| mangling::function_name(&source.cx.types, &hull.patch_prototype));
        entry.patch_constant_function =
            name.map(|name| declarer.add(name, vec![VOID], Some(entry.source)));
    }

    let payloads = source
        .entries
        .iter()
        .filter_map(|point| dispatched(source, point)?.0.as_global());
    let mut translation = ModuleTranslator::new(
        source,
        program.options,
        &mut program.resources,
        b,
        converter,
        imports,
    );
    payloads.for_each(|global| translation.declare_mesh_payload(global));
    for entry in &entries {
        let root = FunctionRole::Entry(entry.source, &entry.signatures);
        translation.translate_function(entry.source.function, entry.function, root)?;
        if let Some((hull, index)) = hull(entry).zip(entry.patch_constant_function) {
            translation.translate_function(hull.patch_function, index, root)?;
        }
    }
    for (export, index) in library.exports.iter().zip(exports) {
        translation.translate_function(
            export.function,
            index,
            FunctionRole::Export(&export.prototype),
        )?;
    }
    let debug_values = translation.into_debug_values();
    if program.stage().is_none() {
        entries
            .iter()
            .filter_map(|entry| entry.patch_constant_function)
            .for_each(|patch| hide_if_it_reads_points(&mut b.module, patch));
    }
    program.entries = entries;
    Ok(debug_values)
}

/// The validator takes every function that a library shows for an entry point, where control points cannot be read.
fn hide_if_it_reads_points(module: &mut Module, function: u32) {
    let mut code = module.functions[function as usize]
        .blocks
        .iter()
        .flat_map(|&block| &module.blocks[block].body);
    let reads = code.any(|&call| {
        matches!(
            module[call].kind,
            ValueKind::CallOp(ops::Op::LoadOutputControlPoint, _)
        )
    });
    module.functions[function as usize].internal = reads;
}
