//! Keeps what the functions of one module share, and starts and ends the translation of each.

use rustc_hash::FxHashMap;

use super::control::{Flow, Join};
use super::memory::FlattenedVariables;
use super::memory::unflattened::UnflattenedPointer;
use super::value_map::ValueMap;
use super::{FunctionRole, FunctionTranslator, calling_convention};
use crate::base::Result;
use crate::dxil::abi::{TypeConverter, VectorLayout};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::debug::DebugValueLog;
use crate::dxil::interface::resources::ResourceTable;
use crate::dxil::llvm::types::AddressSpace;
use crate::ir::{self, FunctionId, GlobalId};
use crate::target::{Majorness, Options};

/// The state that the functions of one module share while they are translated.
pub struct ModuleTranslator<'a, 'b> {
    source: &'a ir::Module,
    options: &'a Options,
    resources: &'b mut ResourceTable,
    b: &'b mut Builder,
    converter: &'b mut TypeConverter<'a>,
    /// The DXIL function for each of the library's imports.
    imports: Vec<u32>,
    values: ValueMap<'a>,
    debug_values: DebugValueLog,
    variables: FlattenedVariables<'a>,
    unflattened: FxHashMap<ir::Value, UnflattenedPointer<'a>>,
}

impl<'a, 'b> ModuleTranslator<'a, 'b> {
    /// Starts on a module whose functions are declared. `imports` has the index of the DXIL
    /// function for each of the library's imports.
    pub fn new(
        source: &'a ir::Module,
        options: &'a Options,
        resources: &'b mut ResourceTable,
        b: &'b mut Builder,
        converter: &'b mut TypeConverter<'a>,
        imports: Vec<u32>,
    ) -> ModuleTranslator<'a, 'b> {
        ModuleTranslator {
            source,
            options,
            resources,
            b,
            converter,
            imports,
            values: ValueMap::new(&source.cx),
            debug_values: DebugValueLog::default(),
            variables: FlattenedVariables::new(&source.cx.types),
            unflattened: FxHashMap::default(),
        }
    }

    /// Ends the translation, and returns the debug values of all its functions.
    pub fn into_debug_values(self) -> DebugValueLog {
        self.debug_values
    }

    /// Keeps a groupshared variable unflattened, because it is a mesh payload.
    pub fn declare_mesh_payload(&mut self, id: GlobalId) {
        let (cx, module, space) = (
            &self.source.cx,
            &mut self.b.module,
            AddressSpace::GroupShared,
        );
        self.unflattened.entry(id.into()).or_insert_with(|| {
            let global = &cx.globals[id];
            let held =
                self.converter
                    .convert_as(module, global.ty, VectorLayout::ScalarArrays(space));
            let root = module.add_global(
                format!("{}.{}", global.name, module.globals.len()),
                held,
                space,
                None,
                false,
            );
            UnflattenedPointer::new(&cx.types, root, global.ty, Majorness::default())
        });
    }

    /// Translates a function of the IR into the body of the DXIL function with this index.
    pub(super) fn translate_function(
        &mut self,
        function: FunctionId,
        index: u32,
        root: FunctionRole,
    ) -> Result<()> {
        let (cx, b, function) = (
            &self.source.cx,
            &mut *self.b,
            &self.source.functions[function],
        );
        b.start_function(
            index,
            if let FunctionRole::Entry(entry, _) = root {
                Some(entry.stage)
            } else {
                None
            },
        );
        (b.loc, b.precise) = (function.span.into(), false);
        let mut start = Join::new(b);
        start.add_edge(b, Lanes::new());
        start.enter(b);
        self.variables.forget_locals();
        self.values.clear();
        let mut translator = FunctionTranslator {
            cx,
            function,
            role: root,
            import_prototypes: &self.source.library.imports,
            imports: &self.imports,
            resources: self.resources,
            b,
            converter: self.converter,
            all_precise: self.options.ieee_strict,
            values: &mut self.values,
            debug_values: &mut self.debug_values,
            variables: &mut self.variables,
            unflattened: &mut self.unflattened,
            flow: Flow::default(),
            merged_scalars: 0,
        };
        translator.bind_parameters();
        translator.flow.open(translator.b, None);
        translator.block(function.body, false)?;
        if let (Some(result), FunctionRole::Export(prototype)) =
            (translator.flow.close(translator.b), root)
        {
            calling_convention::return_result(
                translator.b,
                translator.converter,
                prototype,
                &result,
            );
        }
        translator.finish_debug_values(index);

        // The next function numbers its locals anew. Parameters are the only unflattened locals.
        for &parameter in &function.blocks[function.body].params {
            self.unflattened.remove(&parameter.into());
        }
        Ok(())
    }
}
