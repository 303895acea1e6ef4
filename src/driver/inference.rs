//! Finds what a command such as `hlslc sky.hlsl -o sky.spv` leaves open: the entry point, its
//! stage, the shader model and the version of Vulkan.
//!
//! Without `-T` the file is checked once, as a library of the newest model, which may use anything.
//! Then:
//!
//! 1. The entry point and its stage are read from the checked program.
//! 2. So is the oldest shader model that has every intrinsic and semantic that the entry point
//!    reaches.
//! 3. The back end runs. A few needs show only there, because they vanish if the code is dead: a
//!    64-bit atomic, say, or a wave operation under Vulkan 1.0. Such an error says which version
//!    it requires, and the back end runs again on the same checked program.
//!
//! A file that tests a macro such as `__SHADER_TARGET_MINOR` is another program under each
//! profile. It alone is read again for each profile that is tried, from the oldest on.

use std::path::Path;

use super::stages::Checked;
use super::{BackEnd, Outcome, Report, Request, Severity};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostics, Requirement, Result, Span, Symbols};
use crate::builtins::attributes::Attribute;
use crate::sema::{Program, entry};
use crate::target::{Options, Profile, ProfileKind, ShaderModel, Target};

/// The versions of Vulkan that may be chosen, from the oldest on. Each has the N of its SPIR-V 1.N.
const VULKAN_VERSIONS: [(&str, u8); 4] = [
    ("vulkan1.0", 0),
    ("vulkan1.1", 3),
    ("vulkan1.2", 5),
    ("vulkan1.3", 6),
];

/// The shader model that SPIR-V is tried under next, when a file refuses the oldest by `#error`.
const SECOND_SPIRV_MODEL: ShaderModel = ShaderModel(8);

/// Compiles a checked file, and adds what is inferred to `request` as if flags had said it.
pub fn compile(
    path: &Path,
    request: &mut Request,
    checked: &Checked,
    files: &dyn FileSystem,
    back_end: BackEnd,
) -> Result<Outcome> {
    let job = request.job()?;
    let Some(program) = checked.program() else {
        return Ok(checked.conclude(&job, None, Diagnostics::default()));
    };
    let symbols = checked.symbols();
    // Under `-T` the flags are taken as they are, unless the entry point may be inferred and the
    // default one, `main`, is missing.
    let may_choose_entry =
        request.infers_entry && !request.has("-E") && job.options.profile.stage().is_some();
    if request.has("-T") && (!may_choose_entry || has_entry_point(program, symbols, &job.options)) {
        return Ok(checked.compile(&job, back_end));
    }

    // Step 1: choose the entry point and its stage.
    let named = request.has("-E").then_some(job.options.entry.as_str());
    let candidates = entry::candidates(program, symbols);
    let choice = match entry::choose(&candidates, named, job.options.profile.stage()) {
        Ok(choice) => choice,
        Err(mut error) => {
            // An error with no place in the source would not show which file of a batch it is for.
            if error.primary.span == Span::NONE {
                error.message += &format!(" in `{}`", path.display());
            }
            let mut diagnostics = Diagnostics::default();
            diagnostics.push(*error);
            return Ok(checked.conclude(&job, None, diagnostics));
        }
    };
    if let Some(name) = &choice.entry {
        request.set("-E", &[name])?;
    }
    if request.has("-T") {
        return Ok(checked.compile(&request.job()?, back_end));
    }

    // Step 2: find the oldest versions that may do. Step 3 is `compile_from`.
    let mut versions = Versions::oldest(choice.kind, request);
    if !checked.depends_on_profile() {
        let options = versions.apply(request)?.job()?.options;
        versions.require(Requirement::ShaderModel(
            entry::oldest_model(program, symbols, &options).0,
        ));
    }
    compile_from(versions, path, request, checked, files, back_end)
}

/// Whether the program defines the entry point that `options` names or, if they name a library,
/// any function that is marked as a shader.
pub fn has_entry_point(program: &Program, symbols: &Symbols, options: &Options) -> bool {
    program.functions.iter().any(|(_, function)| {
        let is_wanted = match options.profile.kind {
            ProfileKind::Library => function.specifiers.attributes.has(Attribute::Shader),
            _ => symbols[function.name.name] == *options.entry,
        };
        is_wanted && function.is_free && function.definition.is_some()
    })
}

/// Compiles under `versions`, and under newer ones for as long as that may cure the errors.
fn compile_from(
    mut versions: Versions,
    path: &Path,
    request: &mut Request,
    checked: &Checked,
    files: &dyn FileSystem,
    back_end: BackEnd,
) -> Result<Outcome> {
    let mut fewest_errors: Option<Outcome> = None;
    loop {
        let attempt = versions.apply(request)?;
        let job = attempt.job()?;
        let outcome = if checked.depends_on_profile() {
            Checked::from_file(path, &job.options, files, checked.caches()).compile(&job, back_end)
        } else {
            checked.compile(&job, back_end)
        };
        if outcome.product.is_some() || exceeds_limit(&outcome) {
            *request = attempt;
            return Ok(outcome);
        }

        let tried = versions;
        for requirement in errors(&outcome).filter_map(|report| report.requirement) {
            versions.require(requirement);
        }
        if versions == tried && checked.depends_on_profile() {
            // The error may be the shader's own `#error`, which says nothing of what would cure it.
            versions.advance();
        }

        // Keep the attempt with the fewest errors, and the later of two equals. Its errors are
        // those that a newer version does not cure. If the versions have not changed, nothing is
        // left to try.
        let best = match fewest_errors {
            Some(earlier) if errors(&earlier).count() < errors(&outcome).count() => earlier,
            _ => outcome,
        };
        if versions == tried {
            return Ok(best);
        }
        fewest_errors = Some(best);
    }
}

/// The versions under which a compile is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Versions {
    profile: Profile,
    /// An index into [`VULKAN_VERSIONS`]. It is `None` for DXIL, and if a flag names the version.
    vulkan: Option<usize>,
}

impl Versions {
    /// The oldest versions that the kind of shader and the flags allow.
    fn oldest(kind: ProfileKind, request: &Request) -> Versions {
        let oldest_model = match kind {
            // Older libraries are for DXC's offline linker only.
            ProfileKind::Library => ShaderModel(3),
            // Shader model 6.2 introduced both 16-bit types and the denormal modes.
            _ if request.options.native_16bit || request.has("-denorm") => ShaderModel(2),
            _ => ShaderModel(0),
        };
        let profile = Profile::all()
            .find(|profile| profile.kind == kind && profile.model >= oldest_model)
            .expect("every kind of shader has a profile");
        let chooses_vulkan =
            request.options.target == Target::Spirv && !request.has("-fspv-target-env");
        Versions {
            profile,
            vulkan: chooses_vulkan.then_some(0),
        }
    }

    /// A copy of `request` with the flags that name these versions.
    fn apply(self, request: &Request) -> Result<Request> {
        let mut request = request.clone();
        request.set("-T", &[&self.profile.to_string()])?;
        // The first version is the default, and needs no flag.
        if let Some(index @ 1..) = self.vulkan {
            request.set("-fspv-target-env", &[VULKAN_VERSIONS[index].0])?;
        }
        Ok(request)
    }

    /// Raises the versions as far as `requirement` asks, where they may be chosen.
    fn require(&mut self, requirement: Requirement) {
        match requirement {
            // The model is never lowered, and never raised beyond the newest.
            Requirement::ShaderModel(minor) => {
                self.profile.model =
                    ShaderModel(minor).clamp(self.profile.model, ShaderModel::NEWEST);
            }
            Requirement::SpirvVersion(minor) => {
                let needed = VULKAN_VERSIONS
                    .iter()
                    .position(|&(_, spirv)| spirv >= minor);
                if self.vulkan.is_some() {
                    self.vulkan = self.vulkan.max(needed);
                }
            }
        }
    }

    /// Moves on to the next versions to try. After the newest, it changes nothing.
    fn advance(&mut self) {
        let model = self.profile.model;
        match self.vulkan {
            Some(index) if index + 1 < VULKAN_VERSIONS.len() => self.vulkan = Some(index + 1),
            _ if model == ShaderModel::NEWEST => {}
            // Every version of Vulkan has been tried under this model. In SPIR-V a shader model
            // changes little but what is allowed, so skip the older ones, and go through the
            // versions of Vulkan again.
            Some(_) => {
                self.profile.model = SECOND_SPIRV_MODEL.max(ShaderModel(model.0 + 1));
                self.vulkan = Some(0);
            }
            None => self.profile.model = ShaderModel(model.0 + 1),
        }
    }
}

fn errors(outcome: &Outcome) -> impl Iterator<Item = &Report> {
    outcome
        .reports
        .iter()
        .filter(|report| report.severity == Severity::Error)
}

/// Whether the shader is too large. Trying it again would take long, and would not help.
fn exceeds_limit(outcome: &Outcome) -> bool {
    let code = Some(Code::LimitExceeded.to_string());
    errors(outcome).any(|report| report.code == code)
}
