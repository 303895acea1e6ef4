//! Runs the checks on a module's roots (its entry points and exported functions), in order.
//!
//! 1. Find the roots, and each hull shader's patch constant function. An error here ends the check.
//! 2. Walk the code that the roots reach, and check what it uses.
//! 3. Refuse recursion.
//! 4. Check each root's attributes, parameters and semantics. An error ends the check of that root.
//! 5. Check a library's ray payloads and subobjects.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::checked::{CheckedRoot, CheckedRoots, CheckedShader};
use super::interface::StageInterface;
use super::roots::Root;
use super::settings::SettingsReader;
use super::{call_graph, node_settings, profile_advice, reach, uses};
use crate::base::{Diagnostic, Diagnostics, Result, Symbols};
use crate::ir::availability::LONG_VECTORS;
use crate::ir::{self, Partitioning};
use crate::sema::Program;
use crate::sema::long_vectors;
use crate::sema::tree::FunctionId;
use crate::target::{EntryRules, Options, Profile, ShaderModel, Stage};
use crate::types::Types;

/// Checks the entry point or the library that the options name. Returns `None` if it has reported
/// an error. `program` must be free of errors.
pub fn check<'a>(
    program: &Program<'a>,
    symbols: &Symbols,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<CheckedRoots<'a>> {
    let mut found = Diagnostics::default();
    let mut checker = EntryChecker::new(program, symbols, options, &mut found);
    let checked = CheckedRoots {
        roots: checker.run(),
        types: checker.types,
        imports: checker.imports,
        partitioning: checker.partitioning,
    };

    let has_errors = found.error_count() > 0;
    let mut reported = found.into_vec();
    if has_errors {
        condense_errors(&mut reported, program, symbols, options);
    }
    for diagnostic in reported {
        diagnostics.push(diagnostic);
    }
    if has_errors { None } else { Some(checked) }
}

/// Reduces the errors that the profile has caused to one.
fn condense_errors(
    reported: &mut Vec<Diagnostic>,
    program: &Program,
    symbols: &Symbols,
    options: &Options,
) {
    // A misspelt semantic suggests another stage too, so the guess is put to the test.
    if let Some((stage, profile)) = profile_advice::likely_profile(program, symbols, options) {
        let mut options = options.clone();
        options.profile = profile;
        let mut remaining = Diagnostics::default();
        let mut checker = EntryChecker::new(program, symbols, &options, &mut remaining);
        checker.model = ShaderModel::NEWEST;
        checker.run();
        if checker.diagnostics.error_count() == 0 {
            let model = profile.model.max(checker.newest_model_needed);
            return profile_advice::blame_stage(reported, stage, Profile { model, ..profile });
        }
    }
    profile_advice::merge_model_errors(reported);
}

/// The oldest shader model under which [`check`] would refuse nothing for being too new.
///
/// The model in `options.profile` is ignored, and so are the shader's errors. A compile may need a
/// newer model still, because a profile has a minimum of its own and later stages have rules too.
pub fn oldest_model(program: &Program, symbols: &Symbols, options: &Options) -> ShaderModel {
    let mut ignored = Diagnostics::default();
    let mut checker = EntryChecker::new(program, symbols, options, &mut ignored);
    checker.model = ShaderModel::NEWEST;
    checker.run();
    checker.newest_model_needed
}

/// The state that the checks on one module's roots share.
pub(super) struct EntryChecker<'p, 'a> {
    pub program: &'p Program<'a>,
    pub symbols: &'p Symbols,
    pub options: &'p Options,
    pub rules: &'static EntryRules,
    pub diagnostics: &'p mut Diagnostics,
    /// The shader model that the roots are checked against.
    pub model: ShaderModel,
    /// The newest shader model that anything has asked [`Self::meets_model`] for.
    newest_model_needed: ShaderModel,

    // These become the fields of `CheckedRoots` that have the same names.
    /// A copy of the program's types, which the checks and lowering add to.
    pub types: Types,
    /// The functions that a library calls and leaves for the linker to define.
    pub imports: IndexSet<FunctionId, FxBuildHasher>,
    /// The `[partitioning]` of the hull shaders, if there are any and they all agree.
    pub partitioning: Option<Partitioning>,
}

impl<'p, 'a> EntryChecker<'p, 'a> {
    fn new(
        program: &'p Program<'a>,
        symbols: &'p Symbols,
        options: &'p Options,
        diagnostics: &'p mut Diagnostics,
    ) -> Self {
        EntryChecker {
            program,
            symbols,
            options,
            rules: EntryRules::of(options.target),
            diagnostics,
            model: options.profile.model,
            newest_model_needed: ShaderModel(0),
            types: program.types.clone(),
            imports: IndexSet::default(),
            partitioning: None,
        }
    }

    /// Records that the shader needs the model `needed`, and returns whether it has that model.
    /// Every rule that a newer model would satisfy asks here, so [`oldest_model`] sees them all.
    pub fn meets_model(&mut self, needed: ShaderModel) -> bool {
        self.newest_model_needed = self.newest_model_needed.max(needed);
        self.model >= needed
    }

    pub fn is_library(&self) -> bool {
        self.options.profile.stage().is_none()
    }

    /// Reports the error of a check after which the other checks can go on.
    pub fn report<T>(&mut self, outcome: Result<T>) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(error) => {
                self.diagnostics.push(*error);
                None
            }
        }
    }

    /// Runs every check. The roots that it returns are complete only if it has reported no error.
    fn run(&mut self) -> Vec<CheckedRoot<'a>> {
        // Without `-T`, the program was checked under the newest shader model.
        if let Some(span) = self.program.first_long_vector
            && !self.meets_model(LONG_VECTORS.model)
        {
            self.diagnostics.push(long_vectors::needs_newer_model(span));
        }

        let found = self.find_roots_and_patch_functions();
        let Some(roots) = self.report(found) else {
            return Vec::new();
        };

        let reached = reach::check_reached_code(self, &roots);
        let recursion = call_graph::refuse_recursion(self.program, self.symbols, &reached);
        self.report(recursion);

        let mut checked_roots = Vec::with_capacity(roots.len());
        for root in roots {
            let outcome = self.check_root(root);
            if let Some(checked) = self.report(outcome) {
                checked_roots.push(checked);
            }
        }

        if self.is_library() {
            let payloads = self.check_payload_fields();
            self.report(payloads);
            self.check_pipeline_flags();
        }
        checked_roots
    }

    /// Returns the roots, with each hull shader's patch constant function filled in. It also
    /// records the partitioning that the hull shaders share, on which the rounding of intrinsics
    /// such as `ProcessTriTessFactorsAvg` depends.
    fn find_roots_and_patch_functions(&mut self) -> Result<Vec<Root>> {
        let mut roots = self.find_roots()?;
        let mut partitionings = Vec::new();
        for root in &mut roots {
            if root.stage != Some(Stage::Hull) {
                continue;
            }
            let settings = SettingsReader::new(self, root.function, Stage::Hull);
            partitionings.push(settings.partitioning()?);

            let patch_function = self.find_patch_function(root.function)?;
            self.check_patch_function_calls(root.function, patch_function)?;
            root.patch_function = Some(patch_function);
        }

        // The hull shaders of a library may disagree, and one may lack the attribute. Then there is
        // no shared partitioning, which is an error only at a call that needs it.
        if let Some(&Some(first)) = partitionings.first()
            && partitionings.iter().all(|&other| other == Some(first))
        {
            self.partitioning = Some(first);
        }
        Ok(roots)
    }

    fn check_root(&mut self, root: Root) -> Result<CheckedRoot<'a>> {
        let shader = match root.stage {
            Some(stage) => Some(self.check_shader(&root, stage)?),
            None => {
                uses::check_linkable(&self.program.types, &self.program.functions[root.function])?;
                None
            }
        };
        Ok(CheckedRoot {
            function: root.function,
            name: root.name,
            shader,
        })
    }

    fn check_shader(&mut self, root: &Root, stage: Stage) -> Result<CheckedShader<'a>> {
        let function = &self.program.functions[root.function];
        self.check_stage_rules(function, stage)?;

        let not_yet_lowered = ir::FunctionId::new(0);
        let mut entry = ir::EntryPoint::new(
            root.name.clone(),
            stage,
            not_yet_lowered,
            function.name.span,
        );
        if stage == Stage::Node {
            let node = node_settings::read_node(self.program, self.symbols, function)?;
            entry.node = Some(Box::new(node));
        }
        SettingsReader::new(self, root.function, stage).read_into(&mut entry)?;

        let mut interface = StageInterface::new(stage, self.rules);
        let main = self.check_parameters(root.function, &mut entry, &mut interface)?;
        let mut patch = None;
        if let Some(patch_function) = root.patch_function {
            interface.in_patch_function = true;
            patch = Some(self.check_parameters(patch_function, &mut entry, &mut interface)?);
        }
        Ok(CheckedShader {
            entry,
            varyings: interface.varyings,
            main,
            patch,
        })
    }
}
