//! Declares the functions of a DXIL module, and has each translated.

use super::builder::Builder;
use super::kind::Kinds;
use super::llvm::types::VOID;
use super::llvm::{AddressSpace, Attributes, Kind, Module, Type};
use super::mirror::{Form, TypeMirror};
use super::program::{Entry, Program};
use super::signature::Signatures;
use super::state::State;
use super::translate::{self, Root, Translation};
use super::unique_names::UniqueNames;
use super::{mangling, ops};
use crate::base::Result;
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
    program: &'b Program<'a>,
    b: &'b mut Builder,
    mirror: &'b mut TypeMirror<'a>,
    symbols: &'b mut UniqueNames,
}

impl<'a> Declarer<'a, '_> {
    fn add(&mut self, name: String, signature: Vec<Type>, entry: Option<&EntryPoint>) -> u32 {
        let helpers_in_waves = entry.is_some_and(|entry| entry.waves_include_helpers);
        let attributes = Attributes::Defined {
            helpers_in_waves,
            denormals: self.program.options.denormals,
        };
        let function = self
            .b
            .module
            .add_function(self.symbols.claim(name), signature, attributes);
        self.b.module.functions[function as usize].no_unwind =
            entry.is_none_or(|it| Kinds::RAYS.has(it.stage));
        function
    }

    fn linked(&mut self, prototype: &ir::Prototype) -> u32 {
        let signature = translate::signature(&mut self.b.module, self.mirror, prototype);
        self.add(
            mangling::function(&self.source.cx.types, prototype),
            signature,
            None,
        )
    }

    fn size(&mut self, ty: Ty, form: Form) -> u32 {
        self.mirror
            .size(&mut self.b.module, ty, form)
            .try_into()
            .unwrap_or(u32::MAX)
    }

    fn entry(&mut self, point: &'a EntryPoint) -> Result<Entry<'a>> {
        let (cx, is_ray) = (&self.source.cx, Kinds::RAYS.has(point.stage));
        let (mut signature, mut bytes) = (vec![VOID], [0; 2]);
        for (&id, bytes) in point.ray_parameters().iter().zip(&mut bytes) {
            let ty = cx.globals[id].ty;
            let held = self.mirror.mirror(&mut self.b.module, ty);
            signature.push(self.b.module.types.pointer(held, AddressSpace::Private));
            *bytes = self.size(ty, Form::Vectors);
        }
        if !is_ray {
            let sent = dispatched(self.source, point).map(|(_, ty)| ty);
            let size = |ty| {
                self.size(ty, Form::Arrays(AddressSpace::Private))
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
            mangling::function(&cx.types, &point.prototype)
        } else {
            point.name.clone()
        };
        Ok(Entry {
            point,
            function: self.add(name, signature, Some(point)),
            patch_function: None,
            signatures: Signatures::of(cx, point, self.program.options)?,
            state: State::of(point),
            payload_bytes: bytes[0],
            attribute_bytes: bytes[1],
            group_bytes: 0,
        })
    }
}

/// Fills the module, and gives `program` its entries.
pub fn translate<'a>(
    source: &'a ir::Module,
    program: &mut Program<'a>,
    b: &mut Builder,
    mirror: &mut TypeMirror<'a>,
    symbols: &mut UniqueNames,
) -> Result<()> {
    let (mut declarer, library) = (
        Declarer {
            source,
            program,
            b,
            mirror,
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
    let hull = |entry: &Entry<'a>| entry.point.tessellation.as_ref()?.hull.as_ref();
    for entry in &mut entries {
        let name =
            hull(entry).map(|hull| mangling::function(&source.cx.types, &hull.patch_prototype));
        entry.patch_function = name.map(|name| declarer.add(name, vec![VOID], Some(entry.point)));
    }

    let payloads = source
        .entries
        .iter()
        .filter_map(|point| dispatched(source, point)?.0.as_global());
    let mut translation = Translation::new(
        source,
        program.options,
        &mut program.resources,
        b,
        mirror,
        imports,
    );
    payloads.for_each(|global| translation.expose(global));
    for entry in &entries {
        let root = Root::Entry(entry.point, &entry.signatures);
        translation.function(entry.point.function, entry.function, root)?;
        if let Some((hull, index)) = hull(entry).zip(entry.patch_function) {
            translation.function(hull.patch_function, index, root)?;
        }
    }
    for (export, index) in library.exports.iter().zip(exports) {
        translation.function(export.function, index, Root::Export(&export.prototype))?;
    }
    if program.stage().is_none() {
        entries
            .iter()
            .filter_map(|entry| entry.patch_function)
            .for_each(|patch| hide_if_it_reads_points(&mut b.module, patch));
    }
    program.entries = entries;
    Ok(())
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
            Kind::Call(ops::Op::LoadOutputControlPoint, _)
        )
    });
    module.functions[function as usize].internal = reads;
}
