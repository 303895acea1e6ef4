//! Which functions of a program could be entry points, of which stages, and the choice among them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics;
use crate::sema::tree::{
    Call, Callee, Definition, Direction, Expr, ExprKind, Function, FunctionId, Specifiers,
};
use crate::sema::{Node, Program};
use crate::target::{ProfileKind, Stage, Stages};
use crate::types::Ty;

/// How many candidates a message lists.
const MOST_LISTED: usize = 16;

/// A function that `-E` could name.
pub struct Candidate {
    name: String,
    span: Span,
    /// Those that it could be. None, if nothing marks it as an entry point.
    stages: Stages,
    /// Nothing calls it, and it lacks no semantic.
    is_likely: bool,
}

pub struct Choice {
    /// A library has none.
    pub entry: Option<String>,
    pub kind: ProfileKind,
}

type Callers = FxHashMap<FunctionId, Vec<FunctionId>>;

fn definitions<'a>(program: &Program<'a>) -> impl Iterator<Item = (FunctionId, Definition<'a>)> {
    program
        .functions
        .iter()
        .filter_map(|(id, function)| Some((id, function.definition?)))
}

pub fn candidates(program: &Program, symbols: &Symbols) -> Vec<Candidate> {
    let mut callers = Callers::default();
    for (id, definition) in definitions(program) {
        definition
            .calls
            .iter()
            .for_each(|&(callee, _)| callers.entry(callee).or_default().push(id));
    }
    let dispatchers = dispatchers(program, &callers);
    let defined = program
        .functions
        .iter()
        .filter(|(_, function)| function.is_free && function.definition.is_some());
    let candidate = |(id, function): (_, &Function)| {
        let marked = by_attributes(function, dispatchers.contains(&id))
            .map(|stage| (Stages::of(stage), true));
        let (stages, is_whole) = marked.unwrap_or_else(|| by_semantics(function, program, symbols));
        let is_likely = is_whole && !callers.contains_key(&id);
        Candidate {
            name: symbols[function.name.name].into(),
            span: function.name.span,
            stages,
            is_likely,
        }
    };
    defined.map(candidate).collect()
}

fn by_attributes(function: &Function, is_dispatcher: bool) -> Option<Stage> {
    let attributes = function.specifiers.attributes;
    if let Some(given) = attributes.get(Attribute::Shader) {
        return Stage::all().find(|stage| stage.name() == given.text);
    }
    // A hull shader has `[domain]` too, and a mesh shader has `[numthreads]`.
    let marks = [
        (Attribute::MaxVertexCount, Stage::Geometry),
        (Attribute::PatchConstantFunc, Stage::Hull),
        (Attribute::Domain, Stage::Domain),
        (Attribute::OutputTopology, Stage::Mesh),
        (
            Attribute::NumThreads,
            if is_dispatcher {
                Stage::Amplification
            } else {
                Stage::Compute
            },
        ),
    ];
    marks
        .into_iter()
        .find(|&(attribute, _)| attributes.has(attribute))
        .map(|(_, stage)| stage)
}

/// The functions that call `DispatchMesh`, themselves or through others.
fn dispatchers(program: &Program, callers: &Callers) -> FxHashSet<FunctionId> {
    let (mut found, mut open) = (FxHashSet::default(), Vec::new());
    for (id, definition) in definitions(program) {
        definition.walk(&mut |node| {
            if let Node::Expression(Expr {
                kind:
                    ExprKind::Call(Call {
                        callee: Callee::Routine(routine),
                        ..
                    }),
                ..
            }) = node
                && routine.name == "DispatchMesh"
            {
                open.push(id);
            }
        });
    }
    while let Some(id) = open.pop() {
        if found.insert(id) {
            open.extend(callers.get(&id).into_iter().flatten());
        }
    }
    found
}

/// Only vertex and pixel shaders have no attribute of their own. Also says whether each input and output has a semantic.
fn by_semantics(function: &Function, program: &Program, symbols: &Symbols) -> (Stages, bool) {
    let mut open = vec![(function.result, function.specifiers, true)];
    for param in function.params {
        open.extend((param.direction != Direction::Out).then_some((
            param.ty,
            param.specifiers,
            false,
        )));
        open.extend((param.direction != Direction::In).then_some((
            param.ty,
            param.specifiers,
            true,
        )));
    }
    open.retain(|&(ty, ..)| ty != Ty::VOID);
    let mut stages = if open.is_empty() {
        Stages::empty()
    } else {
        Stages::VERTEX | Stages::PIXEL
    };
    let (mut seen, mut writes, mut is_whole) = (FxHashSet::default(), false, true);
    while let Some((ty, Specifiers { semantic, .. }, is_output)) = open.pop() {
        writes |= is_output;
        match (
            semantic,
            program.types.as_struct(program.types.innermost(ty)),
        ) {
            (Some(semantic), _) => stages &= stages_with(&symbols[semantic.name], is_output),
            (None, Some(id)) if seen.insert((id, is_output)) => {
                let fields = program.types[id]
                    .fields
                    .iter()
                    .zip(program.field_specifiers[id]);
                open.extend(fields.map(|(field, &specifiers)| (field.ty, specifiers, is_output)));
            }
            (None, Some(_)) => {}
            (None, None) => is_whole = false,
        }
    }
    // A vertex shader that writes nothing is of no use, and a pixel shader may still discard or write to a resource.
    (
        if !writes && stages.has(Stage::Pixel) {
            Stages::PIXEL
        } else {
            stages
        },
        is_whole,
    )
}

fn stages_with(semantic: &str, is_output: bool) -> Stages {
    let (name, _) = semantics::split_index(semantic);
    let Some(value) = semantics::system_value(name) else {
        // In Direct3D 9 a pixel shader wrote these, so they say nothing.
        let is_legacy = semantics::modern_name(name, semantics::Points::PIXEL_OUTPUT).is_some();
        return if is_output && !is_legacy {
            Stages::VERTEX
        } else {
            Stages::all()
        };
    };
    let rule = semantics::rule(value);
    let ordinary = Stages::all()
        .iter()
        .filter(|&stage| semantics::is_ordinary(value, stage, is_output));
    ordinary.fold(
        if is_output { rule.outputs } else { rule.inputs },
        Stages::union,
    )
}

/// `named` is what `-E` said, and `stage` what `-T` said.
pub fn choose(
    candidates: &[Candidate],
    named: Option<&str>,
    stage: Option<Stage>,
) -> Result<Choice> {
    if let Some(candidate) = candidates
        .iter()
        .find(|candidate| candidate.name == named.unwrap_or("main"))
    {
        return candidate.choice(stage);
    }
    let wanted = stage.map_or(Stages::all(), Stages::of);
    let likely: Vec<_> = candidates
        .iter()
        .filter(|each| each.stages.intersects(wanted) && each.is_likely)
        .collect();
    let fault = match (named, &likely[..]) {
        (None, [only]) => return only.choice(stage),
        // Ray tracing shaders exist only in libraries, which hold any number.
        (None, several) if several.iter().any(|each| each.stages.intersects(Stages::RAYS)) => {
            return Ok(Choice { entry: None, kind: ProfileKind::Library });
        }
        (None, []) => error(Span::NONE, "there is no entry point").note(
            "an entry point is `main`, or has `[shader]`, `[numthreads]`, or a semantic on each input and output",
        ),
        (None, several) => error(Span::NONE, format!("{} functions could be the entry point", several.len())),
        (Some(name), _) => error(Span::NONE, format!("there is no entry point `{name}`")).did_you_mean(
            Span::NONE,
            name,
            candidates.iter().map(|each| each.name.as_str()),
        ),
    };
    let list = |fault: Diagnostic, each: &&Candidate| {
        let stages: Vec<_> = each.stages().map(Stage::name).collect();
        fault.note(format!(
            "`-E {}` compiles the {} shader",
            each.name,
            stages.join(" or ")
        ))
    };
    Err(likely.iter().take(MOST_LISTED).fold(fault, list).into())
}

fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::EntryPoint, span, message)
}

impl Candidate {
    fn stages(&self) -> impl Iterator<Item = Stage> {
        Stage::all().filter(|&stage| self.stages.has(stage))
    }

    fn choice(&self, named: Option<Stage>) -> Result<Choice> {
        let stages: Vec<Stage> = named.map_or_else(|| self.stages().collect(), |stage| vec![stage]);
        match stages[..] {
            [stage] if Stages::RAYS.has(stage) => Ok(Choice {
                entry: None,
                kind: ProfileKind::Library,
            }),
            [stage] => Ok(Choice {
                entry: Some(self.name.clone()),
                kind: ProfileKind::Shader(stage),
            }),
            _ => {
                let fault = error(
                    self.span,
                    format!("nothing tells which stage `{}` is for", self.name),
                );
                let choices = if stages.is_empty() {
                    &[Stage::Vertex, Stage::Pixel, Stage::Compute][..]
                } else {
                    &stages
                };
                let list = |fault: Diagnostic, stage: &Stage| {
                    fault.note(format!(
                        "`-T {}_6_0` compiles it as a {} shader",
                        stage.prefix(),
                        stage.name()
                    ))
                };
                Err(choices.iter().fold(fault, list).into())
            }
        }
    }
}
