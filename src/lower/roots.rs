//! Finds the functions that a module is made for: the entry point, or a library's shaders and exports.

use rustc_hash::FxHashMap;

use crate::base::{Code, Diagnostic, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::sema::Program;
use crate::sema::tree::{Function, FunctionId};
use crate::syntax::ast::Modifiers;
use crate::target::{Options, ShaderModel, Stage, Stages, Target};

#[derive(Clone)]
pub struct Root {
    pub function: FunctionId,
    /// What the module calls it.
    pub name: String,
    /// `None` for an export.
    pub stage: Option<Stage>,
}

fn defined<'p, 'a>(
    program: &'p Program<'a>,
) -> impl Iterator<Item = (FunctionId, &'p Function<'a>)> {
    program
        .functions
        .iter()
        .filter(|(_, function)| function.is_free && function.definition.is_some())
}

pub fn find(program: &Program, symbols: &Symbols, options: &Options) -> Result<Vec<Root>> {
    match options.profile.stage() {
        Some(stage) => {
            let function = entry_point(program, symbols, &options.entry)?;
            let entry = &program.functions[function];
            if let Some(marked) = marked_stage(entry)?.filter(|&marked| marked != stage) {
                let message = format!(
                    "this is marked as {}, and the profile is `{}`",
                    marked.description(),
                    options.profile
                );
                return Err(Diagnostic::error(Code::EntryPoint, entry.name.span, message).into());
            }
            Ok(vec![Root {
                function,
                name: options.entry.clone(),
                stage: Some(stage),
            }])
        }
        None => {
            let roots = library(program, symbols, options)?;
            let mut shaders = FxHashMap::default();
            for root in roots.iter().filter(|root| root.stage.is_some()) {
                let function = &program.functions[root.function];
                // Vulkan knows an entry point by its bare name.
                let namespaces = if options.target == Target::Dxil {
                    function.namespaces
                } else {
                    &[]
                };
                if let Some(first) = shaders.insert((namespaces, &root.name), function.name.span) {
                    let error = Diagnostic::error(
                        Code::EntryPoint,
                        function.name.span,
                        format!("two shaders are named `{}`", root.name),
                    );
                    return Err(error.related(first, "the first is here").into());
                }
            }
            Ok(roots)
        }
    }
}

/// The functions with a name. Those in a namespace count only if there is no other.
fn named(program: &Program, symbols: &Symbols, name: &str) -> Vec<FunctionId> {
    let named = || defined(program).filter(|(_, function)| symbols[function.name.name] == *name);
    let is_global = named().any(|(_, function)| !function.is_in_namespace);
    named()
        .filter(|(_, function)| function.is_in_namespace != is_global)
        .map(|(id, _)| id)
        .collect()
}

fn entry_point(program: &Program, symbols: &Symbols, wanted: &str) -> Result<FunctionId> {
    let error = match named(program, symbols, wanted)[..] {
        [only, ..] if program.functions[only].is_in_namespace => {
            let message = format!("the entry point `{wanted}` must be outside every namespace");
            Diagnostic::error(Code::EntryPoint, program.functions[only].name.span, message)
        }
        [only] => return Ok(only),
        [first, second, ..] => {
            let [first, second] = [first, second].map(|id| program.functions[id].name.span);
            let message = format!("the entry point `{wanted}` is overloaded");
            Diagnostic::error(Code::EntryPoint, second, message).related(first, "also defined here")
        }
        [] => {
            let error = Diagnostic::error(
                Code::EntryPoint,
                Span::NONE,
                format!("there is no entry point `{wanted}`"),
            );
            let has_interface = |function: &Function| {
                function.specifiers.semantic.is_some()
                    || function.specifiers.attributes.has(Attribute::NumThreads)
                    || function
                        .params
                        .iter()
                        .any(|param| param.specifiers.semantic.is_some())
            };
            let name = |(_, function): (_, &Function)| &symbols[function.name.name];
            let likely = defined(program)
                .filter(|(_, function)| has_interface(function))
                .map(name)
                .take(8);
            let likely: Vec<String> = likely.map(|name| format!("`{name}`")).collect();
            let error = error.did_you_mean(Span::NONE, wanted, defined(program).map(name));
            if likely.is_empty() {
                error.help("name a function with `-E`")
            } else {
                error.help(format!(
                    "name one with `-E`, such as {}",
                    likely.join(" or ")
                ))
            }
        }
    };
    Err(error.into())
}

/// The function that `[patchconstantfunc]` names. Among overloads it is the last that gives tessellation factors.
pub fn patch_function(
    program: &Program,
    symbols: &Symbols,
    hull: &Function,
    gives_factors: impl Fn(&Function) -> bool,
) -> Result<FunctionId> {
    let Some(given) = hull.specifiers.attributes.get(Attribute::PatchConstantFunc) else {
        return Err(Diagnostic::error(
            Code::EntryPoint,
            hull.name.span,
            "a hull shader needs `[patchconstantfunc(\"name\")]`",
        )
        .into());
    };
    let candidates = named(program, symbols, given.text);
    let found = candidates
        .iter()
        .rfind(|&&id| gives_factors(&program.functions[id]))
        .or(candidates.last());
    found.copied().ok_or_else(|| {
        let error = Diagnostic::error(
            Code::EntryPoint,
            given.span,
            format!("there is no patch function `{}`", given.text),
        );
        error
            .did_you_mean(
                Span::NONE,
                given.text,
                defined(program).map(|(_, function)| &symbols[function.name.name]),
            )
            .into()
    })
}

/// The stage in a function's `[shader("…")]`.
fn marked_stage(function: &Function) -> Result<Option<Stage>> {
    let Some(given) = function.specifiers.attributes.get(Attribute::Shader) else {
        return Ok(None);
    };
    let error = match Stage::all().find(|stage| stage.name() == given.text) {
        Some(stage) => return Ok(Some(stage)),
        None if given.text == "node" => Diagnostic::unsupported(given.span, "work graphs"),
        None => Diagnostic::error(
            Code::InvalidAttribute,
            given.span,
            format!("there is no stage `{}`", given.text),
        )
        .did_you_mean(Span::NONE, given.text, Stage::all().map(Stage::name)),
    };
    Err(error.into())
}

fn library(program: &Program, symbols: &Symbols, options: &Options) -> Result<Vec<Root>> {
    let (wanted, mut roots) = (&options.library, Vec::<Root>::new());
    let is_external = wanted.external_by_default || options.profile.model < ShaderModel(3);
    for (id, function) in defined(program) {
        let (stage, modifiers) = (marked_stage(function)?, function.specifiers.modifiers);
        let is_exported = modifiers.contains(Modifiers::EXPORT)
            || is_external && !modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE);
        if stage.is_some_and(|stage| Stages::RAYS.has(stage))
            && options.profile.model < ShaderModel(3)
        {
            return Err(Diagnostic::error(
                Code::NeedsNewerModel,
                function.name.span,
                "ray tracing needs shader model 6.3",
            )
            .into());
        } else if stage.is_some() || is_exported && !wanted.shaders_only {
            roots.push(Root {
                function: id,
                name: symbols[function.name.name].into(),
                stage,
            });
        }
    }
    if wanted.exports.is_empty() {
        return Ok(roots);
    }
    let mut chosen = Vec::new();
    for export in &wanted.exports {
        let before = chosen.len();
        let found = roots.iter().filter(|root| root.name == export.function);
        chosen.extend(found.map(|root| Root {
            name: export.name.clone(),
            ..*root
        }));
        if chosen.len() == before {
            let message = format!(
                "`-exports` names `{}`, which the library does not export",
                export.function
            );
            let error = Diagnostic::error(Code::EntryPoint, Span::NONE, message);
            return Err(error
                .did_you_mean(
                    Span::NONE,
                    &export.function,
                    roots.iter().map(|root| &*root.name),
                )
                .into());
        }
    }
    chosen.sort_by(|a, b| (a.function, &a.name).cmp(&(b.function, &b.name)));
    chosen.dedup_by(|a, b| (a.function, &a.name) == (b.function, &b.name));
    Ok(chosen)
}
