//! References and rename, which search the whole workspace.
//!
//! An analysis knows one main file and its includes. Two analyses mean the same thing by a name if
//! both find it at one place of a file that they share:
//!
//! ```text
//! sky.hlsl:  fog(1)  --+
//!                      +-->  common.hlsli:  float fog(float depth)
//! sea.hlsl:  fog(2)  --+
//! ```
//!
//! 1. Ask the document's own analysis for the places.
//! 2. Analyse each shader that may read a file with such a place, and ask it at those places.
//! 3. Repeat that for the files in which new places were found.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use lsp_types::{
    Location, LspErrorCodes, PrepareRenameParams, PrepareRenameResult, ReferenceParams,
    RenameParams, TextEdit, WorkspaceEdit,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, NoResult, RequestContext};
use crate::base::files::identity;
use crate::cli::lsp::documents::{Documents, Locator, Overlay};
use crate::cli::lsp::includer;
use crate::cli::lsp::session::View;
use crate::cli::lsp::transport::ReplyError;
use crate::ide::{Analysis, Reference, ReferenceRole, RenameError};

pub(super) fn references(
    cx: &mut RequestContext,
    params: ReferenceParams,
) -> Answer<Vec<Location>> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let query = |analysis: &Analysis, path: &Path, offset| Ok(analysis.references(path, offset));
    let mut locations = Vec::new();
    for found in search(cx, &view, offset, &query)? {
        if params.context.include_declaration || found.role != ReferenceRole::Declaration {
            locations.push(found.location);
        }
    }
    Ok(locations)
}

pub(super) fn prepare_rename(
    cx: &mut RequestContext,
    params: PrepareRenameParams,
) -> Answer<PrepareRenameResult> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    match view.analysis.prepare_rename(&view.path, offset) {
        Ok(name) => Ok(PrepareRenameResult::Range(view.document.text.range(&name))),
        Err(RenameError::NoName) => Err(NoResult::Nothing),
        Err(error) => Err(refusal(&error)),
    }
}

pub(super) fn rename(cx: &mut RequestContext, params: RenameParams) -> Answer<WorkspaceEdit> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let query = |analysis: &Analysis, path: &Path, offset| {
        let places = match analysis.rename(path, offset, &params.new_name) {
            Ok(places) => places,
            Err(RenameError::NoName) => Vec::new(),
            Err(error) => return Err(refusal(&error)),
        };
        let role = ReferenceRole::Write;
        Ok(Vec::from_iter(
            places.into_iter().map(|place| Reference { place, role }),
        ))
    };

    let mut changes: HashMap<_, Vec<TextEdit>> = HashMap::new();
    for Occurrence { location, .. } in search(cx, &view, offset, &query)? {
        let edit = TextEdit::new(location.range, params.new_name.clone());
        changes.entry(location.uri).or_default().push(edit);
    }
    if changes.is_empty() {
        return Err(refusal(&RenameError::NoName));
    }
    Ok(WorkspaceEdit {
        changes: Some(changes),
        ..WorkspaceEdit::default()
    })
}

fn refusal(error: &RenameError) -> NoResult {
    ReplyError::new(LspErrorCodes::RequestFailed, error.to_string()).into()
}

/// Asks an analysis for all the places of the name at an offset of a file.
type Query<'q> = &'q dyn Fn(&Analysis, &Path, usize) -> Answer<Vec<Reference>>;

/// One place of the name.
struct Occurrence {
    location: Location,
    role: ReferenceRole,
}

/// Returns the places of the name at `offset`, in the order of their files and offsets.
fn search(
    cx: &mut RequestContext,
    view: &View,
    offset: usize,
    query: Query,
) -> Answer<Vec<Occurrence>> {
    let session = &mut *cx.session;
    session.index.expire();
    session
        .index
        .refresh(&session.project.folders, &session.documents);

    let mut found = Occurrences::default();
    let own_references = query(&view.analysis, &view.path, offset)?;
    found.add(&own_references, &view.analysis, &session.documents);

    // A shader that has not had the name at the places so far is asked again after more are found.
    let mut answered = FxHashSet::default();
    let mut already_read: FxHashSet<PathBuf> = view.analysis.files().map(PathBuf::from).collect();
    while !found.new_files.is_empty() {
        let new_files = std::mem::take(&mut found.new_files);
        for root in session.index.readers_of(new_files) {
            if answered.contains(&root) {
                continue;
            }
            cx.inbox.check_interruption()?;
            let files = Overlay::new(&session.documents);
            let analysis = session.project.analyse(&root, &files).analysis;
            // A header that cannot stand alone is searched only through its includers.
            if already_read.contains(&root) && includer::has_errors(&analysis) {
                continue;
            }
            already_read.extend(analysis.files().skip(1).map(PathBuf::from));
            if found.extend_from(&analysis, query, &session.documents)? {
                answered.insert(root);
            }
        }
    }
    let files = found.by_file.into_values();
    Ok(files.flat_map(BTreeMap::into_values).collect())
}

/// The places that a search has found so far.
#[derive(Default)]
struct Occurrences {
    /// The places by the identity of their file, and then by their offset.
    by_file: BTreeMap<PathBuf, BTreeMap<usize, Occurrence>>,
    /// The files with places whose includers have not been searched yet.
    new_files: Vec<PathBuf>,
    /// For each path that has been met, a value that all the paths to its file share.
    identities: FxHashMap<PathBuf, PathBuf>,
}

impl Occurrences {
    /// Asks `analysis` at the known places. Returns whether it has the name at any of them.
    fn extend_from(
        &mut self,
        analysis: &Analysis,
        query: Query,
        documents: &Documents,
    ) -> Answer<bool> {
        let mut answered = FxHashSet::default();
        for path in analysis.files() {
            let file = self.identity(path);
            let known = self.by_file.get(&file).into_iter().flat_map(BTreeMap::keys);
            for offset in Vec::from_iter(known.copied()) {
                if answered.contains(&(path.to_owned(), offset)) {
                    continue;
                }
                let references = query(analysis, path, offset)?;
                self.add(&references, analysis, documents);
                for Reference { place, .. } in references {
                    answered.insert((place.path, place.range.start));
                }
            }
        }
        Ok(!answered.is_empty())
    }

    fn add(&mut self, references: &[Reference], analysis: &Analysis, documents: &Documents) {
        let mut locator = Locator::new(analysis, documents);
        for Reference { place, role } in references {
            let file = self.identity(&place.path);
            let in_file = self.by_file.entry(file).or_default();
            if in_file.is_empty() {
                self.new_files.push(place.path.clone());
            }
            in_file
                .entry(place.range.start)
                .or_insert_with(|| Occurrence {
                    location: locator.locate(place),
                    role: *role,
                });
        }
    }

    fn identity(&mut self, path: &Path) -> PathBuf {
        // A document that has never been saved has only its path.
        let find = || identity(path).unwrap_or_else(|_| path.to_owned());
        let known = self.identities.entry(path.to_owned());
        known.or_insert_with(find).clone()
    }
}
