//! Chooses the file through which a header is checked, if the header cannot stand alone.
//!
//! ```text
//! lit.hlsl:   struct Light {…};           shade.hlsli:   float3 shade(Light light) {…}
//!             #include "shade.hlsli"
//! ```
//!
//! By itself `shade.hlsli` has an unknown type, and `lit.hlsl` *cures* that error. An includer is
//! taken only if it cures one. An error that it merely skips with `#if` is not cured, since that
//! would hide a real mistake. The exceptions are an `#error` and a missing include.

use std::path::{Path, PathBuf};

use super::documents::{Overlay, path_in};
use super::project::{Analysed, Project};
use crate::Severity;
use crate::base::Code;
use crate::ide::{Analysis, Diagnostic, SemanticTokenKind};

/// How many of the files that may include a header are analysed.
const MAX_CANDIDATES: usize = 12;

/// How well an includer suits a header. The least is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Misfit {
    /// The includer has errors of its own, which may hide those of the header.
    is_broken: bool,
    /// How many of the header's errors it does not cure.
    uncured: usize,
}

pub fn has_errors(analysis: &Analysis) -> bool {
    errors(analysis).next().is_some()
}

fn errors(analysis: &Analysis) -> impl Iterator<Item = &Diagnostic> {
    let diagnostics = analysis.diagnostics().iter();
    diagnostics.filter(|diagnostic| diagnostic.severity == Severity::Error)
}

/// Returns the analysis of the best of the `candidates`, if it cures some error that `header` has
/// in its analysis `alone`.
pub fn choose(
    header: &Path,
    alone: &Analysis,
    candidates: Vec<PathBuf>,
    project: &Project,
    files: &Overlay,
) -> Option<Analysed> {
    let mut best: Option<(Misfit, Analysed)> = None;
    let others = candidates.into_iter().filter(|root| root != header);
    for root in others.take(MAX_CANDIDATES) {
        let analysed = project.analyse(&root, files);
        let Some(misfit) = misfit(header, alone, &analysed.analysis) else {
            continue;
        };
        if best.as_ref().is_none_or(|(least, _)| misfit < *least) {
            best = Some((misfit, analysed));
        }
        if misfit == Misfit::default() {
            break;
        }
    }
    let (misfit, analysed) = best?;
    if misfit.uncured == errors(alone).count() {
        return None;
    }
    Some(analysed)
}

/// Returns `None` if the `includer` does not read the header after all.
fn misfit(header: &Path, alone: &Analysis, includer: &Analysis) -> Option<Misfit> {
    let header = path_in(includer, header)?;
    let is_in_header = |error: &Diagnostic| {
        let mut places = error.place.iter().chain(&error.included_from);
        places.any(|place| place.path == header)
    };
    Some(Misfit {
        is_broken: !errors(includer).all(is_in_header),
        uncured: errors(alone)
            .filter(|error| !is_cured(error, includer))
            .count(),
    })
}

fn is_cured(error: &Diagnostic, includer: &Analysis) -> bool {
    let Some(place) = &error.place else {
        return false;
    };
    let is_same = |other: &Diagnostic| {
        let range = other.place.as_ref().map(|place| &place.range);
        other.code == error.code && range == Some(&place.range)
    };
    if errors(includer).any(is_same) {
        return false;
    }

    let may_be_skipped = [Code::ErrorDirective, Code::FileNotFound]
        .iter()
        .any(|code| error.code == Some(code.to_string()));
    let Some(path) = path_in(includer, &place.path) else {
        return true;
    };
    let is_skipped = || {
        includer.semantic_tokens(path).iter().any(|token| {
            token.kind == SemanticTokenKind::Inactive && token.range.contains(&place.range.start)
        })
    };
    may_be_skipped || !is_skipped()
}
