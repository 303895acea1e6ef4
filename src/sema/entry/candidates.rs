//! Finds the functions that could be entry points, and the stages that each could be for.
//!
//! This serves a command line without `-T` or `-E`. Most stages are known by an attribute. Vertex
//! and pixel shaders have none, so they are told apart by their semantics:
//!
//! ```text
//! [numthreads(8, 8, 1)] void blur()                     compute
//! float4 shade(float2 uv : TEXCOORD) : SV_Target        pixel
//! float4 place(float3 at : POSITION) : SV_Position      vertex
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::roots::free_functions;
use crate::base::{Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics::{self, SignaturePoints};
use crate::sema::tree::{Callee, Direction, ExprKind, Function, FunctionId};
use crate::sema::{Node, Program};
use crate::syntax::ast::Ident;
use crate::target::{Stage, Stages};
use crate::types::Ty;

/// A function that `-E` could name.
pub struct Candidate {
    pub(super) name: String,
    pub(super) span: Span,
    /// The stages that it could be for. Empty if nothing marks it as an entry point.
    pub(super) stages: Stages,
    /// Nothing calls the function, and it lacks no semantic.
    pub(super) is_likely: bool,
    /// An attribute such as `[numthreads]` makes the function an entry point.
    pub(super) is_marked: bool,
    pub(super) is_in_namespace: bool,
}

/// The functions that call each function directly.
type Callers = FxHashMap<FunctionId, Vec<FunctionId>>;

/// What a function's declaration suggests about its stage.
struct StageGuess {
    stages: Stages,
    /// An input or an output has no semantic, which no vertex or pixel shader can do without.
    lacks_semantic: bool,
}

/// Returns a candidate for each function that has a body and is neither a member nor a template.
pub fn candidates(program: &Program, symbols: &Symbols) -> Vec<Candidate> {
    let callers = find_callers(program);
    let mesh_dispatchers = find_mesh_dispatchers(program, &callers);

    let mut candidates = Vec::new();
    for (id, function) in free_functions(program) {
        let marked_stage = stage_from_attributes(function, mesh_dispatchers.contains(&id));
        let guess = match marked_stage {
            Some(stage) => StageGuess {
                stages: Stages::of(stage),
                lacks_semantic: false,
            },
            None => guess_from_semantics(function, program, symbols),
        };
        candidates.push(Candidate {
            name: symbols[function.name.name].into(),
            span: function.name.span,
            stages: guess.stages,
            is_likely: !guess.lacks_semantic && !callers.contains_key(&id),
            is_marked: marked_stage.is_some(),
            is_in_namespace: function.is_in_namespace,
        });
    }
    candidates
}

fn find_callers(program: &Program) -> Callers {
    let mut callers = Callers::default();
    for (caller, function) in program.functions.iter() {
        if let Some(definition) = function.definition {
            for &(callee, _) in definition.calls {
                callers.entry(callee).or_default().push(caller);
            }
        }
    }
    callers
}

/// The functions that call `DispatchMesh`, directly or through other functions.
fn find_mesh_dispatchers(program: &Program, callers: &Callers) -> FxHashSet<FunctionId> {
    let mut pending = Vec::new();
    for (id, function) in program.functions.iter() {
        let Some(definition) = function.definition else {
            continue;
        };
        definition.walk(&mut |node| {
            if let Node::Expression(expr) = node
                && let ExprKind::Call(call) = expr.kind
                && let Callee::Routine(row) = call.callee
                && row.name == "DispatchMesh"
            {
                pending.push(id);
            }
        });
    }

    let mut dispatchers = FxHashSet::default();
    while let Some(id) = pending.pop() {
        if dispatchers.insert(id)
            && let Some(its_callers) = callers.get(&id)
        {
            pending.extend(its_callers);
        }
    }
    dispatchers
}

fn stage_from_attributes(function: &Function, dispatches_mesh: bool) -> Option<Stage> {
    let attributes = function.specifiers.attributes;
    if let Some(given) = attributes.get(Attribute::Shader) {
        return Stage::all().find(|stage| stage.name() == given.text);
    }
    // The order matters: a hull shader also has `[domain]` and `[outputtopology]`, and a mesh
    // shader also has `[numthreads]`.
    if attributes.has(Attribute::MaxVertexCount) {
        Some(Stage::Geometry)
    } else if attributes.has(Attribute::PatchConstantFunc) {
        Some(Stage::Hull)
    } else if attributes.has(Attribute::Domain) {
        Some(Stage::Domain)
    } else if attributes.has(Attribute::OutputTopology) {
        Some(Stage::Mesh)
    } else if !attributes.has(Attribute::NumThreads) {
        None
    } else if dispatches_mesh {
        Some(Stage::Amplification)
    } else {
        Some(Stage::Compute)
    }
}

/// A parameter, a result or a field whose semantic has not been looked at yet.
struct PendingValue {
    ty: Ty,
    semantic: Option<Ident>,
    is_output: bool,
}

/// Starts from the vertex and pixel stages, and keeps those that can have each semantic.
fn guess_from_semantics(function: &Function, program: &Program, symbols: &Symbols) -> StageGuess {
    let types = &program.types;
    let mut pending = inputs_and_outputs(function);
    let has_outputs = pending.iter().any(|value| value.is_output);
    let mut stages = if pending.is_empty() {
        Stages::empty()
    } else {
        Stages::VERTEX | Stages::PIXEL
    };

    let mut lacks_semantic = false;
    let mut seen_structs = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if let Some(semantic) = value.semantic {
            stages &= stages_with_semantic(&symbols[semantic.name], value.is_output);
        } else if let Some(id) = types.as_struct(types.innermost(value.ty)) {
            if !seen_structs.insert((id, value.is_output)) {
                continue;
            }
            for (field, specifiers) in types[id].fields.iter().zip(program.field_specifiers[id]) {
                pending.push(PendingValue {
                    ty: field.ty,
                    semantic: specifiers.semantic,
                    is_output: value.is_output,
                });
            }
        } else {
            lacks_semantic = true;
        }
    }

    // A vertex shader without outputs is of no use, but a pixel shader may still discard or write
    // to a resource.
    if !has_outputs && stages.has(Stage::Pixel) {
        stages = Stages::PIXEL;
    }
    StageGuess {
        stages,
        lacks_semantic,
    }
}

/// A function's result and parameters. An `inout` parameter is there twice.
fn inputs_and_outputs(function: &Function) -> Vec<PendingValue> {
    let mut values = Vec::new();
    let mut add = |ty: Ty, semantic: Option<Ident>, is_output: bool| {
        if ty != Ty::VOID {
            values.push(PendingValue {
                ty,
                semantic,
                is_output,
            });
        }
    };
    const AS_INPUT: bool = false;
    const AS_OUTPUT: bool = true;
    add(function.result, function.specifiers.semantic, AS_OUTPUT);
    for param in function.params {
        if param.direction != Direction::Out {
            add(param.ty, param.specifiers.semantic, AS_INPUT);
        }
        if param.direction != Direction::In {
            add(param.ty, param.specifiers.semantic, AS_OUTPUT);
        }
    }
    values
}

/// The stages that can have this semantic on an output, or on an input.
fn stages_with_semantic(semantic: &str, is_output: bool) -> Stages {
    let (name, _) = semantics::split_index(semantic);
    let Some(system) = semantics::system_value(name) else {
        // A pixel shader writes only system values, and Direct3D 9's `COLOR` and `DEPTH`.
        let is_legacy_output =
            semantics::modern_name(name, SignaturePoints::PIXEL_OUTPUT).is_some();
        if is_output && !is_legacy_output {
            return Stages::VERTEX;
        }
        return Stages::all();
    };

    let rule = semantics::rule(system);
    let mut stages = if is_output { rule.outputs } else { rule.inputs };
    // Some stages pass a system value like any other semantic, as a vertex shader takes in an
    // `SV_Position`.
    for stage in Stages::all().iter() {
        if semantics::is_ordinary(system, stage, is_output) {
            stages |= stage;
        }
    }
    stages
}
