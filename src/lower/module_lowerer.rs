//! The state of lowering one module: which functions and globals of the program it has so far.
//!
//! A function or a global gets its place in the module when something first names it. A function's
//! id is handed out at once and its body is queued, so lowering one function never starts on
//! another. The queue is in the order of the ids, and the module's functions are its finished part.
//!
//! `sema::entry` has checked the code that this reaches, by following the same rules on the tree.

use std::collections::BTreeMap;

use super::cast;
use super::function_lowerer::FunctionLowerer;
use crate::base::{Diagnostics, IdMap, Span, Symbols};
use crate::ir::{self, Binding, Builder, Context, GlobalKind, Module, Value};
use crate::sema::Program;
use crate::sema::entry::CheckedRoots;
use crate::sema::tree::{self, FunctionId, GlobalId, Storage};
use crate::target::{LoweringRules, Options};
use crate::types::{Dimension, Scalar, StructType, Ty, Types};

/// The part of the program that one function of the IR is made from.
#[derive(Clone, Copy)]
enum FunctionSource {
    Function(FunctionId),
    /// The initializer of a static variable.
    Initializer(GlobalId),
}

/// A static variable and the function that gives it its first value.
#[derive(Clone, Copy)]
pub struct StaticInitializer {
    pub variable: ir::GlobalId,
    pub function: ir::FunctionId,
}

/// When the initializer of a static runs. The fields are compared in their order, and the ids of
/// globals are in source order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InitializerPosition {
    /// The global at whose place in the source the initializer runs.
    place: GlobalId,
    /// Whether it is that global's own initializer, which comes last.
    is_own_place: bool,
    definition: GlobalId,
}

impl InitializerPosition {
    fn of(program: &Program, id: GlobalId) -> InitializerPosition {
        // A static member that is defined outside its struct takes its turn at that definition.
        let definition = program.definitions.get(&id).copied().unwrap_or(id);
        let earlier_place = program.instantiated_before.get(&definition).copied();
        InitializerPosition {
            place: earlier_place.unwrap_or(definition),
            is_own_place: earlier_place.is_none(),
            definition,
        }
    }
}

/// What the functions of a module share while they are lowered.
pub struct ModuleLowerer<'p, 'a> {
    pub program: &'p Program<'a>,
    pub checked: &'p CheckedRoots<'a>,
    pub symbols: &'p Symbols,
    pub options: &'p Options,
    pub rules: &'static LoweringRules,
    pub diagnostics: &'p mut Diagnostics,

    /// The source of each function of the IR, by its id.
    queue: Vec<FunctionSource>,
    functions: IdMap<tree::Function<'static>, Option<ir::FunctionId>>,
    /// A reference to each global, or the value of a constant.
    globals: IdMap<tree::Global<'static>, Option<Value>>,
    /// A reference to each local's variable, or the value of a local that is never written.
    pub locals: IdMap<tree::Local, Option<Value>>,

    /// The statics that start as zero.
    pub zeroed_statics: Vec<ir::GlobalId>,
    /// The statics that have an initializer, by the place where each is defined.
    initializers: BTreeMap<InitializerPosition, StaticInitializer>,

    /// A cache of whether each function reaches an atomic or a barrier.
    pub synchronises: IdMap<tree::Function<'static>, Option<bool>>,
    /// A cache of whether each struct has a `precise` member at any depth.
    pub has_precise_members: IdMap<StructType, Option<bool>>,
}

impl<'p, 'a> ModuleLowerer<'p, 'a> {
    pub fn new(
        program: &'p Program<'a>,
        checked: &'p CheckedRoots<'a>,
        symbols: &'p Symbols,
        options: &'p Options,
        diagnostics: &'p mut Diagnostics,
    ) -> Self {
        ModuleLowerer {
            program,
            checked,
            symbols,
            options,
            rules: LoweringRules::of(options.target),
            diagnostics,
            queue: Vec::new(),
            functions: IdMap::default(),
            globals: IdMap::default(),
            locals: IdMap::default(),
            zeroed_statics: Vec::new(),
            initializers: BTreeMap::new(),
            synchronises: IdMap::default(),
            has_precise_members: IdMap::default(),
        }
    }

    /// Declares the globals that a module has even if nothing names them: all that take a binding,
    /// and every static whose initializer has side effects.
    pub fn declare_unconditional_globals(&mut self, cx: &mut Context) {
        for (id, global) in self.program.globals.iter() {
            let is_unconditional = match global.storage {
                Storage::Resource(_) | Storage::Inline(_, Some(_)) => true,
                Storage::Static { has_effects, .. } => has_effects,
                _ => false,
            };
            if is_unconditional {
                self.global(cx, id);
            }
        }
    }

    /// The id that a function has in the IR. The first request queues the function.
    pub fn function_id(&mut self, id: FunctionId) -> ir::FunctionId {
        if let Some(lowered) = self.functions[id] {
            return lowered;
        }
        let lowered = self.enqueue(FunctionSource::Function(id));
        self.functions[id] = Some(lowered);
        lowered
    }

    fn enqueue(&mut self, source: FunctionSource) -> ir::FunctionId {
        self.queue.push(source);
        ir::FunctionId::new(self.queue.len() - 1)
    }

    /// Lowers the queued functions, and those that they queue in turn.
    pub fn lower_queued(&mut self, module: &mut Module) {
        while let Some(&source) = self.queue.get(module.functions.len()) {
            let lowered = match source {
                FunctionSource::Function(id) => self.lower_function(&mut module.cx, id),
                FunctionSource::Initializer(id) => self.lower_initializer(&mut module.cx, id),
            };
            module.functions.push(lowered);
        }
    }

    fn lower_function(&mut self, cx: &mut Context, id: FunctionId) -> ir::Function {
        let function = &self.program.functions[id];
        let name = self.symbols[function.name.name].into();
        let result = cx.types.stored(function.result);
        let mut lowered = ir::Function::new(name, function.name.span, result);
        FunctionLowerer::new(Builder::new(cx, &mut lowered), self).function_body(function);
        lowered
    }

    fn lower_initializer(&mut self, cx: &mut Context, id: GlobalId) -> ir::Function {
        let global = &self.program.globals[id];
        let name = format!("{}.initializer", &self.symbols[global.name]);
        let mut lowered = ir::Function::new(name, global.span, Ty::VOID);
        FunctionLowerer::new(Builder::new(cx, &mut lowered), self).initializer_body(id);
        lowered
    }

    /// A reference to a global, or the value of a constant. The first request declares the global.
    pub fn global(&mut self, cx: &mut Context, id: GlobalId) -> Value {
        if let Some(value) = self.globals[id] {
            return value;
        }
        let value = self.declare_global(cx, id);
        self.globals[id] = Some(value);
        value
    }

    fn declare_global(&mut self, cx: &mut Context, id: GlobalId) -> Value {
        let global = &self.program.globals[id];
        let ty = cx.types.stored(global.ty);
        let kind = match &global.storage {
            Storage::Constant(scalars) => return cast::constant(cx, scalars, ty),
            Storage::Static { .. } => GlobalKind::Static,
            Storage::GroupShared => GlobalKind::GroupShared,
            Storage::Opaque => unreachable!("reached code uses no opaque uniform"),
            &Storage::Inline(storage_class, _) => GlobalKind::Inline { storage_class },
            Storage::Resource(binding) => {
                let mut binding = Binding::clone(binding);
                if self.rules.has_image_formats && binding.image_format.is_none() {
                    binding.image_format = half_image_format(&cx.types, global.ty).map(Into::into);
                }
                GlobalKind::Resource(binding)
            }
            &Storage::Specialization { id, default } => GlobalKind::Specialization {
                id,
                default: cx.constants.scalar(ty.element(), default),
            },
        };
        let variable = cx.globals.push(ir::Global {
            name: self.symbols[global.name].into(),
            ty,
            kind,
            span: global.span,
        });
        self.apply_spirv_attributes(cx, variable, global.attributes);
        if let Storage::Inline(_, Some(binding)) = &global.storage {
            cx.inline.bindings.push((variable, Binding::clone(binding)));
        }

        if let Storage::Static { init, .. } = global.storage {
            if init.is_none() {
                self.zeroed_statics.push(variable);
            }
            // A ray query or a hit object needs code to create it, even without an initializer.
            if init.is_some() || cx.types.contents(global.ty).has_objects {
                let function = self.enqueue(FunctionSource::Initializer(id));
                let position = InitializerPosition::of(self.program, id);
                self.initializers
                    .insert(position, StaticInitializer { variable, function });
            }
        }
        variable.into()
    }

    /// Adds a static `bool` that starts as false, and returns a reference to it.
    pub fn declare_static_flag(&mut self, cx: &mut Context, name: String, span: Span) -> Value {
        let variable = cx.globals.push(ir::Global {
            name,
            ty: Ty::BOOL,
            kind: GlobalKind::Static,
            span,
        });
        self.zeroed_statics.push(variable);
        variable.into()
    }

    /// The initializers of the module's statics, in the order in which they must run.
    pub fn static_initializers(&self) -> impl Iterator<Item = StaticInitializer> {
        self.initializers.values().copied()
    }

    /// The functions of the program that have been queued, each with its id in the IR.
    pub fn source_functions(&self) -> impl Iterator<Item = (FunctionId, ir::FunctionId)> {
        let sources = self.queue.iter().enumerate();
        sources.filter_map(|(index, source)| match *source {
            FunctionSource::Function(id) => Some((id, ir::FunctionId::new(index))),
            FunctionSource::Initializer(_) => None,
        })
    }
}

/// The format of a storage image or a typed buffer whose texels are `half`. DXC stores such texels
/// in 16 bits even where `half` arithmetic has 32.
fn half_image_format(types: &Types, ty: Ty) -> Option<&'static str> {
    let resource = types.as_resource(types.innermost(ty))?;
    let dimension = resource.dimension()?;
    if !resource.is_writable() && dimension != Dimension::Buffer {
        return None;
    }
    let (Scalar::Half, shape) = resource.element.as_numeric()? else {
        return None;
    };
    match shape.count() {
        1 => Some("r16f"),
        2 => Some("rg16f"),
        4 => Some("rgba16f"),
        _ => None,
    }
}
