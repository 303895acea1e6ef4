//! Chooses the `[noinline]` functions that can stay functions of their own, the *subroutines*.
//!
//! A subroutine is compiled without knowing its callers. So a function is inlined all the same if
//! it takes a resource, whose global only the caller knows, or if it does something that must be in
//! the entry point's own function. The passes decide later whether each call can be a real one.
//!
//! A static that a subroutine uses must be one variable for it and its callers, so it becomes
//! [`GlobalKind::Persistent`]. The exception is a static that always holds the same constant. Each
//! function initializes its own copy of that, so that its value still folds:
//!
//! ```text
//! static uint taps = 4, total;
//! [noinline] void add() { total += taps; }        initializes `taps`, and shares `total`
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::library::{prototype, wrap_function};
use super::module_lowerer::ModuleLowerer;
use super::statics::{static_operands, static_uses, stores_constant};
use crate::base::IdMap;
use crate::builtins::attributes::Attribute;
use crate::ir::{
    Context, Direction, Effect, Function, FunctionId, GlobalId, GlobalKind, Inst, Module, Op,
    Parameter, Prototype, Ray, Subroutine, Value,
};
use crate::sema::entry::CheckedRoot;
use crate::sema::tree;
use crate::target::Majorness;
use crate::types::{Access, Ty, Types};

/// A function that is to be a subroutine.
#[derive(Clone, Copy)]
pub struct ChosenFunction {
    source: tree::FunctionId,
    pub lowered: FunctionId,
}

/// Chooses among the module's functions, which must all have been lowered.
pub fn choose(
    lowerer: &ModuleLowerer,
    module: &Module,
    roots: &[CheckedRoot],
) -> Vec<ChosenFunction> {
    let is_library = lowerer.options.profile.stage().is_none();
    if lowerer.rules.calls_need_a_library && !is_library {
        return Vec::new();
    }

    let mut chosen = Vec::new();
    for (source, lowered) in lowerer.source_functions() {
        let function = &lowerer.program.functions[source];
        if function.specifiers.attributes.has(Attribute::NoInline)
            && has_passable_signature(&module.cx.types, function)
        {
            chosen.push(ChosenFunction { source, lowered });
        }
    }
    if chosen.is_empty() || defers_discard(lowerer, module) {
        return Vec::new();
    }

    // A library must not list a second function under the name of a shader or an export.
    let mut root_functions = FxHashSet::default();
    for root in roots {
        root_functions.insert(root.function);
        if let Some(shader) = &root.shader
            && let Some(patch) = &shader.patch
        {
            root_functions.insert(patch.function);
        }
    }

    let mut entry_point_code = CallTreeSearch::new(belongs_in_entry_point);
    chosen.retain(|function| {
        !root_functions.contains(&function.source)
            && !entry_point_code.finds_in(module, function.lowered)
    });
    chosen
}

/// Whether a pass may have to delay a `discard`. It must then see every derivative and every store
/// that follows, so the module can have no subroutine.
fn defers_discard(lowerer: &ModuleLowerer, module: &Module) -> bool {
    if !lowerer.rules.may_defer_discard || lowerer.options.spirv.demotes() {
        return false;
    }
    let mut insts = module
        .functions
        .iter()
        .flat_map(|(_, function)| function.insts.iter());
    insts.any(|(_, inst)| inst.op == Op::Discard)
}

/// Whether a call can copy the function's object, its parameters and its result.
fn has_passable_signature(types: &Types, function: &tree::Function) -> bool {
    let is_passable = |ty: Ty| is_data(types, ty);
    let mut params = function.params.iter();
    params.all(|param| !param.is_shared() && is_passable(param.ty))
        && function.this.is_none_or(is_passable)
        && (function.result == Ty::VOID || is_passable(function.result))
}

fn is_data(types: &Types, ty: Ty) -> bool {
    let contents = types.contents(ty);
    !contents.has_handles() && !contents.has_objects && !types.holds_hit_object(ty)
}

type InstructionTest = fn(&Context, &Function, &Inst) -> bool;

/// Looks for an instruction in a function, and in those that it calls at any depth.
struct CallTreeSearch {
    test: InstructionTest,
    answers: IdMap<Function, Option<bool>>,
}

impl CallTreeSearch {
    fn new(test: InstructionTest) -> CallTreeSearch {
        CallTreeSearch {
            test,
            answers: IdMap::default(),
        }
    }

    /// The checker has refused recursion, so the search ends.
    fn finds_in(&mut self, module: &Module, id: FunctionId) -> bool {
        if let Some(known) = self.answers[id] {
            return known;
        }
        let function = &module.functions[id];
        let answer = function.insts.iter().any(|(_, inst)| {
            (self.test)(&module.cx, function, inst)
                || matches!(inst.op, Op::Call(callee) if self.finds_in(module, callee))
        });
        self.answers[id] = Some(answer);
        answer
    }
}

/// Whether an instruction may do more than compute its function's result and `out` parameters.
fn has_side_effect(cx: &Context, function: &Function, inst: &Inst) -> bool {
    let is_local_reference =
        |root: Value| root.as_local().is_some() && cx.type_of(function, root).referent().is_some();
    match inst.op {
        // A store through a reference is judged where the reference is made.
        Op::Store => !is_local_reference(inst.args[1]),
        Op::Access => !is_local_reference(inst.args[0]),
        Op::Call(_) => inst.args.iter().any(|arg| arg.as_global().is_some()),
        // A loop may be waiting for another thread.
        Op::Loop(_) => true,
        op => op.effect() == Effect::Writes,
    }
}

/// Whether an instruction works only when it is inlined into its entry point.
fn belongs_in_entry_point(cx: &Context, function: &Function, inst: &Inst) -> bool {
    // These ops end the shader, depend on whether it has ended, or name its inputs and outputs.
    let is_stage_op = matches!(
        inst.op,
        Op::Discard
            | Op::IsHelperLane
            | Op::Ray(Ray::IgnoreHit | Ray::AcceptHit | Ray::ReportHit)
            | Op::Interpolate(_)
            | Op::Emit(_)
            | Op::Node(_)
    );
    // Vulkan's fragment interlock is placed round the entry point's own accesses.
    let is_raster_ordered = inst.args.iter().any(|&arg| {
        let resource = cx.types.as_resource(cx.type_of(function, arg));
        resource.is_some_and(|resource| resource.access == Access::RasterOrdered)
    });
    let has_opaque_static =
        static_operands(cx, inst).any(|variable| !is_data(&cx.types, cx.globals[variable].ty));
    is_stage_op || is_raster_ordered || has_opaque_static
}

/// Adds a subroutine for each chosen function, and makes the statics that they share persistent.
pub fn add_all(lowerer: &ModuleLowerer, module: &mut Module, chosen: &[ChosenFunction]) {
    if chosen.is_empty() {
        return;
    }
    let constant_statics = find_constant_statics(lowerer, module);
    let mut side_effects = CallTreeSearch::new(has_side_effect);
    for function in chosen {
        let mut initializers = Vec::new();
        for used in static_uses(module, vec![function.lowered]) {
            match constant_statics.get(&used.variable) {
                Some(&initializer) => initializers.push(initializer),
                None => module.cx.globals[used.variable].kind = GlobalKind::Persistent,
            }
        }
        initializers.sort_unstable();
        initializers.dedup();

        let name = module.functions[function.lowered].name.clone();
        let source = &lowerer.program.functions[function.source];
        let prototype = subroutine_prototype(lowerer, source, &name);
        let wrapper = wrap_function(module, function.lowered, name, |b| {
            for initializer in initializers {
                b.perform(Op::Call(initializer), &[]);
            }
        });
        let has_side_effects = side_effects.finds_in(module, function.lowered);
        module.cx.subroutines.push(Subroutine {
            callee: function.lowered,
            function: wrapper,
            prototype,
            has_side_effects,
            calling_stages: Vec::new(),
        });
    }
}

/// The statics that start as a constant and never change, each with its initializer.
fn find_constant_statics(
    lowerer: &ModuleLowerer,
    module: &Module,
) -> FxHashMap<GlobalId, FunctionId> {
    let mut constant_statics = FxHashMap::default();
    for initializer in lowerer.static_initializers() {
        if stores_constant(module, initializer) {
            constant_statics.insert(initializer.variable, initializer.function);
        }
    }
    for (id, function) in module.functions.iter() {
        for (_, inst) in function.insts.iter() {
            for variable in static_operands(&module.cx, inst) {
                if inst.op != Op::Load && constant_statics.get(&variable) != Some(&id) {
                    constant_statics.remove(&variable);
                }
            }
        }
    }
    constant_statics
}

/// An `out` parameter counts as `inout`, because an argument that is passed by reference keeps the
/// parts that the function does not set.
fn subroutine_prototype(lowerer: &ModuleLowerer, source: &tree::Function, name: &str) -> Prototype {
    let mut prototype = prototype(lowerer.symbols, source, name);
    for param in &mut prototype.params {
        if param.direction == Direction::Out {
            param.direction = Direction::InOut;
        }
    }
    if let Some(owner) = source.this {
        let object = Parameter {
            ty: owner,
            direction: Direction::InOut,
            is_const: false,
            majorness: Majorness::default(),
        };
        prototype.params.insert(0, object);
    }
    prototype
}
