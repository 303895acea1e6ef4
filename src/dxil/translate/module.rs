//! Translates a whole module: declares its functions, and then translates the body of each.
//!
//! The functions share the module's resources and global variables. [`ModuleTranslator`] keeps that
//! state, and lends it to one [`FunctionTranslator`] after another.

use rustc_hash::FxHashMap;

use super::cfg_builder::CfgBuilder;
use super::declarations::{self, FunctionDeclarer};
use super::memory::FlattenedVariables;
use super::memory::unflattened::UnflattenedPointer;
use super::value_map::ValueMap;
use super::{FunctionRole, FunctionTranslator};
use crate::base::{IdMap, Result};
use crate::dxil::abi::{TypeConverter, UniqueNames, VectorLayout};
use crate::dxil::builder::Builder;
use crate::dxil::debug::DebugValueLog;
use crate::dxil::interface::resources::ResourceTable;
use crate::dxil::interface::{EntryInfo, ProgramInfo};
use crate::dxil::llvm::types::AddressSpace;
use crate::dxil::llvm::{Module, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::{self, FunctionId, GlobalId, Subroutine};
use crate::target::{Majorness, Options};

/// Translates every function of `source` into the builder's module, and gives `program` its entry
/// points. Returns the debug values of all the functions.
pub fn translate_module<'a>(
    source: &'a ir::Module,
    program: &mut ProgramInfo<'a>,
    b: &mut Builder,
    converter: &mut TypeConverter<'a>,
    symbols: &mut UniqueNames,
) -> Result<DebugValueLog> {
    let declarer = FunctionDeclarer {
        source,
        options: program.options,
        module: &mut b.module,
        converter,
        symbols,
    };
    let declared = declarer.declare_all()?;

    let mut translator = ModuleTranslator {
        source,
        options: program.options,
        resources: &mut program.resources,
        values: ValueMap::new(&source.cx, b.has_native_vectors()),
        b,
        converter,
        imports: &declared.imports,
        subroutines: &declared.subroutines,
        debug_values: DebugValueLog::default(),
        variables: FlattenedVariables::new(&source.cx.types),
        unflattened: FxHashMap::default(),
    };
    for entry in &source.entries {
        if let Some((payload, _)) = declarations::dispatched_mesh_payload(source, entry)
            && let Some(global) = payload.as_global()
        {
            translator.declare_groupshared_payload(global);
        }
    }
    for entry in &declared.entries {
        translator.translate_entry_point(entry)?;
    }
    for (export, &index) in source.library.exports.iter().zip(&declared.exports) {
        let role = FunctionRole::Callee(&export.prototype, None);
        translator.translate_function(export.function, index, role)?;
    }
    for (id, subroutine) in source.cx.subroutines.iter() {
        if let Some(index) = declared.subroutines[id] {
            let role = FunctionRole::Callee(&subroutine.prototype, subroutine.only_stage());
            translator.translate_function(subroutine.function, index, role)?;
        }
    }
    let debug_values = translator.debug_values;

    let is_library = program.stage().is_none();
    if is_library {
        hide_patch_constant_functions(&mut b.module, &declared.entries);
    }
    program.entries = declared.entries;
    Ok(debug_values)
}

/// The state that the functions of one module share while they are translated. The fields that
/// [`FunctionTranslator`] borrows are described there.
struct ModuleTranslator<'a, 'w> {
    source: &'a ir::Module,
    options: &'a Options,
    resources: &'w mut ResourceTable,
    b: &'w mut Builder,
    converter: &'w mut TypeConverter<'a>,
    imports: &'w [u32],
    subroutines: &'w IdMap<Subroutine, Option<u32>>,
    values: ValueMap<'a>,
    debug_values: DebugValueLog,
    variables: FlattenedVariables<'a>,
    unflattened: FxHashMap<ir::Value, UnflattenedPointer<'a>>,
}

impl ModuleTranslator<'_, '_> {
    /// Declares a groupshared variable that is passed to `DispatchMesh`. That op takes a pointer to
    /// the whole struct, so the variable is not flattened.
    fn declare_groupshared_payload(&mut self, id: GlobalId) {
        if self.unflattened.contains_key(&id.into()) {
            return;
        }

        let cx = &self.source.cx;
        let global = &cx.globals[id];
        let module = &mut self.b.module;
        let space = AddressSpace::GroupShared;
        let layout = VectorLayout::ScalarArrays(space);
        let llvm_type = self.converter.convert_as(module, global.ty, layout);
        // The number makes the name unique in the module.
        let name = format!("{}.{}", global.name, module.globals.len());
        let initializer = None;
        let is_constant = false;
        let base = module.add_global(name, llvm_type, space, initializer, is_constant);

        let pointer = UnflattenedPointer::new(&cx.types, base, global.ty, Majorness::default());
        self.unflattened.insert(id.into(), pointer);
    }

    /// Translates an entry point's function, and then its patch constant function if it has one.
    fn translate_entry_point(&mut self, entry: &EntryInfo) -> Result<()> {
        let role = FunctionRole::Entry(entry.source, &entry.signatures);
        self.translate_function(entry.source.function, entry.function, role)?;
        if let Some(hull) = declarations::hull_settings(entry.source)
            && let Some(index) = entry.patch_constant_function
        {
            self.translate_function(hull.patch_function, index, role)?;
        }
        Ok(())
    }

    /// Translates a function of the IR into the body of the DXIL function with this index.
    fn translate_function(&mut self, id: FunctionId, index: u32, role: FunctionRole) -> Result<()> {
        let function = &self.source.functions[id];
        self.variables.forget_locals();
        self.values.clear();

        let mut translator = FunctionTranslator {
            cx: &self.source.cx,
            function,
            role,
            import_prototypes: &self.source.library.imports,
            imports: self.imports,
            subroutines: self.subroutines,
            resources: self.resources,
            b: self.b,
            converter: self.converter,
            all_precise: self.options.ieee_strict,
            values: &mut self.values,
            debug_values: &mut self.debug_values,
            variables: &mut self.variables,
            unflattened: &mut self.unflattened,
            cfg: CfgBuilder::new(),
            merged_scalars: 0,
        };
        translator.translate_body(index)?;

        // The next function numbers its locals anew. Parameters are the only unflattened locals.
        for &parameter in &function.blocks[function.body].params {
            self.unflattened.remove(&parameter.into());
        }
        Ok(())
    }
}

/// Gives internal linkage to each patch constant function of a library that reads output control
/// points. The validator treats every function with external linkage as an entry point, and an
/// entry point may not read them.
fn hide_patch_constant_functions(module: &mut Module, entries: &[EntryInfo]) {
    for entry in entries {
        if let Some(index) = entry.patch_constant_function {
            module.functions[index as usize].internal = reads_output_control_points(module, index);
        }
    }
}

fn reads_output_control_points(module: &Module, function: u32) -> bool {
    let blocks = &module.functions[function as usize].blocks;
    let mut instructions = blocks.iter().flat_map(|&block| &module.blocks[block].body);
    instructions.any(|&instruction| {
        let kind = module[instruction].kind;
        matches!(kind, ValueKind::CallOp(Op::LoadOutputControlPoint, _))
    })
}
