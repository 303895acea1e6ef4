//! Gives each function and global its place in the module the first time that something names it.

use std::collections::BTreeMap;

use super::body::Body;
use super::{cast, inline_spirv, library, reach};
use crate::base::{Arena, Code, Diagnostic, Diagnostics, IdMap, Span, Symbols};
use crate::ir::{
    self, Binding, Builder, Context, GlobalKind, ImportId, Module, Partitioning, Prototype, Value,
};
use crate::sema::Program;
use crate::sema::tree::{self, FunctionId, GlobalId, Storage};
use crate::target::{Options, Target};
use crate::types::{Dimension, Scalar, StructType, Ty, Types};

/// Something that becomes a function of the IR.
#[derive(Clone, Copy)]
enum Routine {
    Function(FunctionId),
    Initializer(GlobalId),
}

pub struct Linker<'p, 'a> {
    pub program: &'p Program<'a>,
    pub symbols: &'p Symbols,
    pub options: &'p Options,
    pub diagnostics: &'p mut Diagnostics,
    /// In the order of the module's functions. Those past its last are still to be lowered.
    routines: Vec<Routine>,
    functions: IdMap<tree::Function<'static>, Option<ir::FunctionId>>,
    /// A reference, or for a constant its value.
    globals: IdMap<tree::Global<'static>, Option<Value>>,
    /// What each local stands for in its function: a reference, or the value of one that is never written.
    pub locals: IdMap<tree::Local, Option<Value>>,
    /// Each static and its initializer, by where it is defined.
    initializers: BTreeMap<GlobalId, (ir::GlobalId, ir::FunctionId)>,
    /// The statics that start as zero.
    pub zeroed: Vec<Value>,
    /// Where statics are kept, the `bool` that says that they have their first values.
    pub ready: Option<Value>,
    pub synchronising: reach::Synchronising,
    /// Whether each struct has a `precise` member at any depth, once that has been asked.
    pub has_precise_members: IdMap<StructType, Option<bool>>,
    pub imports: Arena<Prototype>,
    imported: IdMap<tree::Function<'static>, Option<ImportId>>,
    /// That of every hull shader in the module.
    pub partitioning: Option<Partitioning>,
}

/// DXC stores `half` texels in 16 bits even where `half` arithmetic has 32.
fn half_format(types: &Types, ty: Ty) -> Option<&'static str> {
    let image = types
        .as_resource(types.innermost(ty))
        .filter(|image| image.is_writable() || image.dimension() == Some(Dimension::Buffer))?;
    let (_, shape) = image
        .element
        .as_numeric()
        .filter(|&(scalar, _)| scalar == Scalar::Half && image.dimension().is_some())?;
    [Some("r16f"), Some("rg16f"), None, Some("rgba16f")]
        .get(usize::from(shape.count()) - 1)
        .copied()
        .flatten()
}

impl<'p, 'a> Linker<'p, 'a> {
    pub fn new(
        program: &'p Program<'a>,
        symbols: &'p Symbols,
        options: &'p Options,
        diagnostics: &'p mut Diagnostics,
        cx: &mut Context,
    ) -> Self {
        let (routines, functions, globals, locals, initializers, zeroed, synchronising) =
            Default::default();
        let mut linker = Linker {
            program,
            symbols,
            options,
            diagnostics,
            routines,
            functions,
            globals,
            locals,
            initializers,
            zeroed,
            ready: None,
            synchronising,
            has_precise_members: IdMap::default(),
            imports: Arena::default(),
            imported: IdMap::default(),
            partitioning: None,
        };
        for (id, global) in program.globals.iter() {
            if let Storage::Resource(_)
            | Storage::Static {
                has_effects: true, ..
            } = global.storage
            {
                linker.global(cx, id);
            }
        }
        linker
    }

    fn schedule(&mut self, routine: Routine) -> ir::FunctionId {
        self.routines.push(routine);
        ir::FunctionId::new(self.routines.len() - 1)
    }

    pub fn function(&mut self, id: FunctionId, call: Span) -> ir::FunctionId {
        self.functions[id].unwrap_or_else(|| {
            let function = &self.program.functions[id];
            if function.definition.is_none() {
                let message = format!(
                    "`{}` is called but has no body",
                    &self.symbols[function.name.name]
                );
                self.diagnostics.push(
                    Diagnostic::error(Code::UndefinedFunction, call, message)
                        .related(function.name.span, "declared here"),
                );
            }
            let lowered = self.schedule(Routine::Function(id));
            *self.functions[id].insert(lowered)
        })
    }

    /// A function that a DXIL library calls and leaves to another.
    pub fn import(&mut self, types: &Types, id: FunctionId) -> Option<ImportId> {
        let (function, options) = (&self.program.functions[id], self.options);
        let is_linked = options.target == Target::Dxil && options.profile.stage().is_none();
        if is_linked
            && function.is_free
            && function.definition.is_none()
            && self.imported[id].is_none()
        {
            library::require_linkable(types, function)
                .unwrap_or_else(|error| self.diagnostics.push(*error));
            self.imported[id] = Some(self.imports.push(library::prototype(
                self.symbols,
                function,
                &self.symbols[function.name.name],
            )));
        }
        self.imported[id]
    }

    /// A reference to the global, or a constant's value.
    pub fn global(&mut self, cx: &mut Context, id: GlobalId) -> Value {
        if let Some(known) = self.globals[id] {
            return known;
        }
        let global = &self.program.globals[id];
        let ty = cx.types.stored(global.ty);
        let kind = match &global.storage {
            Storage::Constant(leaves) => {
                return *self.globals[id].insert(cast::constant(cx, leaves, ty));
            }
            Storage::Static { .. } => GlobalKind::Static,
            Storage::GroupShared => GlobalKind::GroupShared,
            &Storage::Inline(storage_class) => GlobalKind::Inline { storage_class },
            Storage::Resource(binding) => {
                let implied = || {
                    half_format(&cx.types, global.ty)
                        .filter(|_| self.options.target == Target::Spirv)
                        .map(String::from)
                };
                GlobalKind::Resource(Binding {
                    image_format: binding.image_format.clone().or_else(implied),
                    ..(**binding).clone()
                })
            }
            &Storage::Specialization { id, default } => GlobalKind::Specialization {
                id,
                default: cx.constants.scalar(ty.element(), default),
            },
        };
        let lowered = cx.globals.push(ir::Global {
            name: self.symbols[global.name].into(),
            ty,
            kind,
            span: global.span,
        });
        inline_spirv::decorate(cx, lowered, global.attributes);
        let reference = lowered.into();
        if let Storage::Static { init: None, .. } = global.storage {
            self.zeroed.push(reference);
        }
        if matches!(global.storage, Storage::Static { init, .. } if init.is_some() || cx.types.contents(global.ty).has_objects)
        {
            let initializer = self.schedule(Routine::Initializer(id));
            let position = self.program.definitions.get(&id).copied().unwrap_or(id);
            self.initializers.insert(position, (lowered, initializer));
        }
        *self.globals[id].insert(reference)
    }

    /// A static `bool` that starts false.
    pub fn flag(&mut self, cx: &mut Context, name: String, span: Span) -> Value {
        let reference = cx
            .globals
            .push(ir::Global {
                name,
                ty: Ty::BOOL,
                kind: GlobalKind::Static,
                span,
            })
            .into();
        self.zeroed.push(reference);
        reference
    }

    /// Lowers everything that is named and not yet lowered.
    pub fn lower_reached(&mut self, module: &mut Module) {
        while let Some(&routine) = self.routines.get(module.functions.len()) {
            let (program, cx) = (self.program, &mut module.cx);
            let mut lowered = match routine {
                Routine::Function(id) => {
                    let function = &program.functions[id];
                    ir::Function::new(
                        self.symbols[function.name.name].into(),
                        function.name.span,
                        cx.types.stored(function.result),
                    )
                }
                Routine::Initializer(id) => ir::Function::new(
                    format!("{}.initializer", &self.symbols[program.globals[id].name]),
                    program.globals[id].span,
                    Ty::VOID,
                ),
            };
            let mut body = Body::new(Builder::new(cx, &mut lowered), self);
            match routine {
                Routine::Function(id) => body.function(&program.functions[id]),
                Routine::Initializer(id) => body.initializer(id),
            }
            module.functions.push(lowered);
        }
    }

    /// Each static that has an initializer, with the function that runs it.
    pub fn initialized(&self) -> impl Iterator<Item = (ir::GlobalId, ir::FunctionId)> {
        self.initializers.values().copied()
    }

    /// Every function that was reached, starting with the roots.
    pub fn reached(&self) -> Vec<FunctionId> {
        self.routines
            .iter()
            .filter_map(|routine| {
                if let Routine::Function(id) = *routine {
                    Some(id)
                } else {
                    None
                }
            })
            .collect()
    }

    /// What those were lowered to.
    pub fn bodies(&self) -> impl Iterator<Item = ir::FunctionId> {
        self.reached()
            .into_iter()
            .filter_map(|id| self.functions[id])
    }
}
