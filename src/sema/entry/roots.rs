//! Finds the *roots*, the functions that a module is made for: the entry point that `-E` names, or
//! a library's shaders and exported functions. Also finds a hull shader's patch constant function.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checker::EntryChecker;
use super::entry_error;
use crate::base::{Code, Diagnostic, Requirement, Result, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics;
use crate::ir::SystemValue;
use crate::sema::Program;
use crate::sema::tree::{Direction, Function, FunctionId};
use crate::syntax::ast::Modifiers;
use crate::target::{Export, ShaderModel, Stage, Stages};

/// The first shader model that has ray tracing stages, 6.3.
pub(super) const RAY_TRACING_MODEL: ShaderModel = ShaderModel(3);

/// Before shader model 6.3, a library exports functions that are not marked `export` too.
const EXPLICIT_EXPORT_MODEL: ShaderModel = ShaderModel(3);

/// How many functions the error for a missing entry point offers in its place.
const MAX_SUGGESTED_ENTRIES: usize = 8;

/// An entry point or an exported function.
pub(super) struct Root {
    pub function: FunctionId,
    /// The name that the module gives the root.
    pub name: String,
    /// `None` for an exported function.
    pub stage: Option<Stage>,
    /// A hull shader's patch constant function, once it has been looked up.
    pub patch_function: Option<FunctionId>,
}

/// The functions that could be roots: those that have a body and are neither members nor templates.
pub(super) fn free_functions<'p, 'a>(
    program: &'p Program<'a>,
) -> impl Iterator<Item = (FunctionId, &'p Function<'a>)> {
    program
        .functions
        .iter()
        .filter(|(_, function)| function.is_free && function.definition.is_some())
}

impl EntryChecker<'_, '_> {
    /// Returns the roots in the order of their definitions.
    pub(super) fn find_roots(&mut self) -> Result<Vec<Root>> {
        if let Some(stage) = self.options.profile.stage() {
            return Ok(vec![self.shader_root(stage)?]);
        }
        let mut roots = self.library_roots()?;
        let listed = &self.options.library.exports;
        if !listed.is_empty() {
            roots = select_listed_exports(&roots, listed)?;
        }
        self.check_shader_names_differ(&roots)?;
        Ok(roots)
    }

    /// The one root of a profile such as `ps_6_0`.
    fn shader_root(&self, stage: Stage) -> Result<Root> {
        let id = self.find_entry_point(&self.options.entry)?;
        let function = &self.program.functions[id];
        if let Some(marked) = marked_stage(function)?
            && marked != stage
        {
            let message = format!(
                "this is marked as {}, and the profile is `{}`",
                marked.description(),
                self.options.profile
            );
            return Err(entry_error(function.name.span, message).into());
        }
        Ok(Root {
            function: id,
            name: self.options.entry.clone(),
            stage: Some(stage),
            patch_function: None,
        })
    }

    fn find_entry_point(&self, name: &str) -> Result<FunctionId> {
        let functions = &self.program.functions;
        let error = match self.functions_named(name)[..] {
            [] => self.missing_entry_point(name),
            [first, ..] if functions[first].is_in_namespace => {
                let message = format!("the entry point `{name}` must be outside every namespace");
                entry_error(functions[first].name.span, message)
            }
            [only] => return Ok(only),
            [first, second, ..] => {
                let message = format!("the entry point `{name}` is overloaded");
                entry_error(functions[second].name.span, message)
                    .related(functions[first].name.span, "also defined here")
            }
        };
        Err(error.into())
    }

    fn missing_entry_point(&self, name: &str) -> Diagnostic {
        let message = format!("there is no entry point `{name}`");
        let error =
            entry_error(Span::NONE, message).did_you_mean(Span::NONE, name, self.function_names());

        let likely: Vec<String> = free_functions(self.program)
            .filter(|(_, function)| looks_like_entry_point(function))
            .take(MAX_SUGGESTED_ENTRIES)
            .map(|(_, function)| format!("`{}`", &self.symbols[function.name.name]))
            .collect();
        if likely.is_empty() {
            return error.help("name a function with `-E`");
        }
        error.help(format!(
            "name one with `-E`, such as {}",
            likely.join(" or ")
        ))
    }

    /// The free functions with this name. Those in a namespace count only if there is no other.
    fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        let mut global = Vec::new();
        let mut in_namespaces = Vec::new();
        for (id, function) in free_functions(self.program) {
            if self.symbols[function.name.name] != *name {
                continue;
            }
            if function.is_in_namespace {
                in_namespaces.push(id);
            } else {
                global.push(id);
            }
        }
        if global.is_empty() {
            in_namespaces
        } else {
            global
        }
    }

    fn function_names(&self) -> impl Iterator<Item = &str> {
        free_functions(self.program).map(|(_, function)| &self.symbols[function.name.name])
    }

    /// Every function with `[shader("…")]`, and every function that the library exports.
    fn library_roots(&mut self) -> Result<Vec<Root>> {
        let mut roots = Vec::new();
        for (id, function) in free_functions(self.program) {
            let stage = marked_stage(function)?;
            let is_ray_stage = stage.is_some_and(|stage| Stages::RAYS.has(stage));
            if is_ray_stage && !self.meets_model(RAY_TRACING_MODEL) {
                let message = format!("ray tracing needs shader model {RAY_TRACING_MODEL}");
                let error = Diagnostic::error(Code::NeedsNewerModel, function.name.span, message)
                    .requires(Requirement::ShaderModel(RAY_TRACING_MODEL.0));
                return Err(error.into());
            }
            match stage {
                Some(Stage::Node) => self.check_node_shader(function.name.span)?,
                Some(_) => {}
                None => self.warn_of_shader_attribute(function),
            }
            if stage.is_some() || self.is_exported(function) {
                roots.push(Root {
                    function: id,
                    name: self.symbols[function.name.name].into(),
                    stage,
                    patch_function: None,
                });
            }
        }
        Ok(roots)
    }

    /// Warns if a library's function, which has no `[shader("…")]`, is written as if it had.
    fn warn_of_shader_attribute(&mut self, function: &Function) {
        let mut attributes = function.specifiers.attributes.0.iter();
        let Some(given) = attributes.find(|given| given.attribute.describes_shader()) else {
            return;
        };
        let message = format!(
            "`{}` is ignored: `{}` is not a shader",
            given.attribute.name(),
            &self.symbols[function.name.name]
        );
        let warning = Diagnostic::warning(Warning::MisplacedAttributes, given.span, message);
        self.diagnostics
            .push(warning.help("a library's shader has `[shader(\"STAGE\")]`"));
    }

    fn is_exported(&self, function: &Function) -> bool {
        let library = &self.options.library;
        let modifiers = function.specifiers.modifiers;
        if library.shaders_only {
            return false;
        }
        if modifiers.contains(Modifiers::EXPORT) {
            return true;
        }
        let exports_by_default = library.external_by_default || self.model < EXPLICIT_EXPORT_MODEL;
        exports_by_default && !modifiers.intersects(Modifiers::STATIC | Modifiers::INLINE)
    }

    /// Exported functions may be overloaded, but an application finds a shader by its name alone.
    fn check_shader_names_differ(&self, roots: &[Root]) -> Result<()> {
        let mut seen = FxHashMap::default();
        for root in roots.iter().filter(|root| root.stage.is_some()) {
            let function = &self.program.functions[root.function];
            let namespaces = if self.rules.qualifies_shader_names {
                function.namespaces
            } else {
                &[]
            };
            if let Some(first) = seen.insert((namespaces, &root.name), function.name.span) {
                let message = format!("two shaders are named `{}`", root.name);
                let error =
                    entry_error(function.name.span, message).related(first, "the first is here");
                return Err(error.into());
            }
        }
        Ok(())
    }

    /// The function that a hull shader's `[patchconstantfunc]` names. Among overloads it is the
    /// last that writes tessellation factors, or the last of all if none does.
    pub(super) fn find_patch_function(&self, hull_shader: FunctionId) -> Result<FunctionId> {
        let hull_shader = &self.program.functions[hull_shader];
        let attributes = hull_shader.specifiers.attributes;
        let Some(attribute) = attributes.get(Attribute::PatchConstantFunc) else {
            let message = "a hull shader needs `[patchconstantfunc(\"name\")]`";
            return Err(entry_error(hull_shader.name.span, message).into());
        };

        let name = attribute.text;
        let overloads = self.functions_named(name);
        let with_factors = overloads
            .iter()
            .rfind(|&&id| self.writes_tessellation_factors(&self.program.functions[id]));
        if let Some(&found) = with_factors.or(overloads.last()) {
            return Ok(found);
        }
        let error = entry_error(
            attribute.span,
            format!("there is no patch function `{name}`"),
        )
        .did_you_mean(Span::NONE, name, self.function_names());
        Err(error.into())
    }

    /// Whether the result, an output parameter or any field in them has `SV_TessFactor`.
    fn writes_tessellation_factors(&self, function: &Function) -> bool {
        let types = &self.program.types;
        let mut pending = vec![(function.result, function.specifiers.semantic)];
        for param in function.params {
            if param.direction != Direction::In {
                pending.push((param.ty, param.specifiers.semantic));
            }
        }

        let mut seen_structs = FxHashSet::default();
        while let Some((ty, semantic)) = pending.pop() {
            if let Some(semantic) = semantic {
                let (name, _) = semantics::split_index(&self.symbols[semantic.name]);
                if semantics::system_value(name) == Some(SystemValue::TessFactor) {
                    return true;
                }
            }
            if let Some(id) = types.as_struct(types.innermost(ty))
                && seen_structs.insert(id)
            {
                let field_specifiers = self.program.field_specifiers[id];
                for (field, specifiers) in types[id].fields.iter().zip(field_specifiers) {
                    pending.push((field.ty, specifiers.semantic));
                }
            }
        }
        false
    }
}

fn looks_like_entry_point(function: &Function) -> bool {
    let mut params = function.params.iter();
    function.specifiers.semantic.is_some()
        || function.specifiers.attributes.has(Attribute::NumThreads)
        || params.any(|param| param.specifiers.semantic.is_some())
}

/// The stage in a function's `[shader("…")]`, if it has that attribute.
fn marked_stage(function: &Function) -> Result<Option<Stage>> {
    let Some(attribute) = function.specifiers.attributes.get(Attribute::Shader) else {
        return Ok(None);
    };
    let name = attribute.text;
    if let Some(stage) = Stage::all().find(|stage| stage.name() == name) {
        return Ok(Some(stage));
    }

    let message = format!("there is no stage `{name}`");
    let error = Diagnostic::error(Code::InvalidAttribute, attribute.span, message);
    let stage_names = Stage::all().map(Stage::name);
    Err(error.did_you_mean(Span::NONE, name, stage_names).into())
}

/// The roots that `-exports` lists, under the names that it gives them. One name in the list
/// selects all overloads, and one function may be listed under several names.
fn select_listed_exports(roots: &[Root], listed: &[Export]) -> Result<Vec<Root>> {
    let mut roots_by_name: FxHashMap<&str, Vec<&Root>> = FxHashMap::default();
    for root in roots {
        roots_by_name.entry(&root.name).or_default().push(root);
    }

    let mut selected = Vec::new();
    for export in listed {
        let name = export.function.as_str();
        let Some(overloads) = roots_by_name.get(name) else {
            let message = format!("`-exports` names `{name}`, which the library does not export");
            let names = roots.iter().map(|root| root.name.as_str());
            let error = entry_error(Span::NONE, message).did_you_mean(Span::NONE, name, names);
            return Err(error.into());
        };
        for &root in overloads {
            selected.push(Root {
                name: export.name.clone(),
                ..*root
            });
        }
    }
    selected.sort_by(|a, b| (a.function, &a.name).cmp(&(b.function, &b.name)));
    selected.dedup_by(|a, b| a.function == b.function && a.name == b.name);
    Ok(selected)
}
