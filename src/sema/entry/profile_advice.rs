//! Reduces the errors that a wrong `-T` causes to one, which says what to pass instead.
//!
//! A vertex shader that is compiled as `ps_6_0` breaks many rules, and so does a shader that uses
//! `RayQuery` ten times under `cs_6_0`. In both cases there is one mistake, and it is in the flags.

use super::candidates::candidates;
use crate::base::{Diagnostic, Requirement, Symbols};
use crate::sema::Program;
use crate::target::{Options, Profile, ProfileKind, ShaderModel, Stage, Stages};

/// How many other uses the error for an old shader model points at.
const MAX_OTHER_USES: usize = 3;

/// Returns the profile of the stage that the entry point's attributes and semantics suggest, if
/// they rule out the stage of `options`.
pub(super) fn likely_profile(
    program: &Program,
    symbols: &Symbols,
    options: &Options,
) -> Option<(Stage, Profile)> {
    let given = options.profile.stage()?;
    let candidates = candidates(program, symbols);
    let entry = candidates
        .iter()
        .find(|candidate| candidate.name == options.entry)?;
    if entry.stages.has(given) {
        return None;
    }
    let stage = Stage::all().find(|&stage| entry.stages.has(stage))?;

    let (kind, oldest) = if Stages::RAYS.has(stage) {
        (ProfileKind::Library, super::roots::RAY_TRACING_MODEL)
    } else {
        (ProfileKind::Shader(stage), ShaderModel(0))
    };
    let oldest = oldest.max(options.profile.model);
    let profile = Profile::all().find(|profile| profile.kind == kind && profile.model >= oldest)?;
    Some((stage, profile))
}

/// Keeps only one error, and adds to it the stage that would cure them all.
pub(super) fn blame_stage(reported: &mut Vec<Diagnostic>, stage: Stage, profile: Profile) {
    // The entry point's own declaration is checked last, and shows the mistake best.
    let Some(mut error) = reported.extract_if(.., |found| found.is_error()).last() else {
        return;
    };
    error.notes.extend(error.help.take());
    let shader = stage.description();
    reported.push(error.help(format!(
        "the entry point looks like {shader}: pass `-T {profile}`"
    )));
}

/// Replaces the errors that ask for a newer shader model with the one that asks for the newest.
pub(super) fn merge_model_errors(reported: &mut Vec<Diagnostic>) {
    let mut others: Vec<Diagnostic> = reported
        .extract_if(.., |error| model_needed(error).is_some())
        .collect();
    let newest = others.iter().map(model_needed).max().flatten();
    let Some(position) = others
        .iter()
        .position(|error| model_needed(error) == newest)
    else {
        return;
    };

    let mut error = others.remove(position);
    for other in others.iter().take(MAX_OTHER_USES) {
        if let Some(model) = model_needed(other)
            && other.primary.span != error.primary.span
        {
            let label = format!("this needs shader model {model}");
            error = error.related(other.primary.span, label);
        }
    }
    if others.len() > MAX_OTHER_USES {
        let count = others.len() - MAX_OTHER_USES;
        error = error.note(format!("{count} more uses need a newer shader model too"));
    }
    reported.push(error);
}

/// The shader model that would cure `error`, if one would.
fn model_needed(error: &Diagnostic) -> Option<ShaderModel> {
    match error.requirement {
        Some(Requirement::ShaderModel(minor)) => Some(ShaderModel(minor)),
        _ => None,
    }
}
