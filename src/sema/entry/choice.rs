//! Chooses the entry point and its stage among a program's candidates, where the flags leave
//! either of them open.
//!
//! The function that `-E` names wins, or without `-E` the one called `main`. Failing that, there
//! must be exactly one likely candidate. Ray tracing shaders and the nodes of a work graph are
//! compiled together, as a library.

use rustc_hash::FxHashSet;

use super::candidates::Candidate;
use super::entry_error;
use crate::base::{Diagnostic, Result, Span};
use crate::target::{ProfileKind, Stage, Stages};

/// How many candidates an error lists.
const MAX_CANDIDATES_LISTED: usize = 16;

/// What to compile.
pub struct Choice {
    /// The name of the entry point. A library has none.
    pub entry: Option<String>,
    pub kind: ProfileKind,
}

const LIBRARY: Choice = Choice {
    entry: None,
    kind: ProfileKind::Library,
};

/// `name` is the entry point that `-E` gave, and `stage` is the stage that `-T` gave.
pub fn choose(
    candidates: &[Candidate],
    name: Option<&str>,
    stage: Option<Stage>,
) -> Result<Choice> {
    let preferred_name = name.unwrap_or("main");
    if let Some(named) = candidates
        .iter()
        .find(|candidate| candidate.name == preferred_name)
    {
        return choose_stage(named, stage);
    }

    let wanted_stages = stage.map_or(Stages::all(), Stages::of);
    let likely: Vec<&Candidate> = candidates
        .iter()
        .filter(|candidate| candidate.is_likely && candidate.stages.intersects(wanted_stages))
        .collect();

    if let Some(name) = name {
        let names = candidates.iter().map(|candidate| candidate.name.as_str());
        let error = entry_error(Span::NONE, format!("there is no entry point `{name}`"))
            .did_you_mean(Span::NONE, name, names);
        return Err(with_candidates_listed(error, &likely).into());
    }

    let needs_library = likely
        .iter()
        .any(|candidate| candidate.stages.intersects(Stages::LIBRARY_ONLY));
    match likely[..] {
        [] => {
            let note = "an entry point is `main`, or has `[shader]`, `[numthreads]`, \
                        or a semantic on each input and output";
            Err(entry_error(Span::NONE, "there is no entry point")
                .note(note)
                .into())
        }
        [only] => choose_stage(only, stage),
        // Ray tracing shaders and nodes exist only in libraries, which hold any number of shaders.
        _ if needs_library => Ok(LIBRARY),
        _ => {
            let message = format!("{} functions could be the entry point", likely.len());
            let error = entry_error(Span::NONE, message).help("`--all-entries` builds them all");
            Err(with_candidates_listed(error, &likely).into())
        }
    }
}

/// One of the entry points of a file.
#[derive(Clone)]
pub struct FoundEntry {
    pub name: String,
    /// Whether this is the first ray tracing shader or node. Compiling it compiles all of them.
    pub stands_for_library: bool,
}

/// Returns every entry point, or those that can be for the `stage` that `-T` gave.
pub fn choose_all(candidates: &[Candidate], stage: Option<Stage>) -> Vec<FoundEntry> {
    let wanted_stages = stage.map_or(Stages::all(), Stages::of);
    let mut entries = Vec::new();
    let mut names = FxHashSet::default();
    let mut has_library = false;
    for candidate in candidates {
        let looks_like_entry = candidate.is_likely || candidate.name == "main";
        let is_entry = candidate.is_marked || (looks_like_entry && !candidate.is_in_namespace);
        let stands_for_library = candidate.stages.intersects(Stages::LIBRARY_ONLY);
        if is_entry
            && candidate.stages.intersects(wanted_stages)
            && !(stands_for_library && has_library)
            && names.insert(&candidate.name)
        {
            has_library |= stands_for_library;
            entries.push(FoundEntry {
                name: candidate.name.clone(),
                stands_for_library,
            });
        }
    }
    entries
}

/// Compiles `candidate` for the stage that `-T` gave, or else for the only stage that it can be.
fn choose_stage(candidate: &Candidate, given: Option<Stage>) -> Result<Choice> {
    let stages = match given {
        Some(stage) => vec![stage],
        None => possible_stages(candidate).collect(),
    };
    match stages[..] {
        [stage] if Stages::LIBRARY_ONLY.has(stage) => Ok(LIBRARY),
        [stage] => Ok(Choice {
            entry: Some(candidate.name.clone()),
            kind: ProfileKind::Shader(stage),
        }),
        [] => {
            let common_stages = [Stage::Vertex, Stage::Pixel, Stage::Compute];
            Err(unknown_stage_error(candidate, &common_stages).into())
        }
        _ => Err(unknown_stage_error(candidate, &stages).into()),
    }
}

fn possible_stages(candidate: &Candidate) -> impl Iterator<Item = Stage> {
    Stage::all().filter(|&stage| candidate.stages.has(stage))
}

/// Adds a note to `error` with the `-E` flag for each of `candidates`.
fn with_candidates_listed(mut error: Diagnostic, candidates: &[&Candidate]) -> Diagnostic {
    for candidate in candidates.iter().take(MAX_CANDIDATES_LISTED) {
        let stage_names: Vec<&str> = possible_stages(candidate).map(Stage::name).collect();
        let stages = stage_names.join(" or ");
        error = error.note(format!(
            "`-E {}` compiles the {stages} shader",
            candidate.name
        ));
    }
    error
}

/// The error has a note with the `-T` flag for each of `offered_stages`.
fn unknown_stage_error(candidate: &Candidate, offered_stages: &[Stage]) -> Diagnostic {
    let message = format!("nothing tells which stage `{}` is for", candidate.name);
    let mut error = entry_error(candidate.span, message);
    for stage in offered_stages {
        let prefix = stage.prefix();
        error = error.note(format!(
            "`-T {prefix}_6_0` compiles it as a {} shader",
            stage.name()
        ));
    }
    error
}
