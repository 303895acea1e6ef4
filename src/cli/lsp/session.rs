//! Keeps the analysis and the diagnostics of each open document up to date.
//!
//! A document is checked at two depths:
//!
//! - After an edit, a *quick* check runs the front end, through the same main file as before.
//! - When the document is opened, and when the user pauses, a *thorough* check chooses that main
//!   file again, and also compiles the entry point.
//!
//! A check notes each path that it has read or looked for. An edit of one of those outdates it, and
//! so does a change on the disk. The disk is polled, as for `hlslc check --watch`, so the client
//! need not watch any files.

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{ErrorCodes, PublishDiagnosticsParams, Range, Uri};
use rustc_hash::FxHashMap;

use super::capabilities::ClientCapabilities;
use super::diagnostics::{self, Finding, Publisher};
use super::documents::{Document, Documents, Overlay, is_same_file, path_in};
use super::project::Project;
use super::settings::{self, SettingsSource};
use super::transport::ReplyError;
use super::workspace::WorkspaceIndex;
use super::{includer, transport, uri};
use crate::Severity;
use crate::cli::watch::Dependency;
use crate::driver::panic_message;
use crate::ide::Analysis;

/// All that the server knows once it has been initialized.
pub struct Session {
    pub client: ClientCapabilities,
    pub documents: Documents,
    pub project: Project,
    pub index: WorkspaceIndex,
    /// The latest check of each open document, by the document's path.
    checks: FxHashMap<PathBuf, Check>,
    publisher: Publisher,
    /// Whether a document may look different though its own text has not changed.
    needs_refresh: bool,
    requests_sent: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    Quick,
    Thorough,
}

/// What a check of one document has found.
#[derive(Default)]
struct Check {
    /// This is `None` once the check is outdated.
    depth: Option<Depth>,
    /// A settings file has no view, nor has a shader whose check has panicked.
    view: Option<View>,
    /// The message of the panic, if there has been one.
    internal_error: Option<String>,
    /// The file through which the document is checked, if it cannot stand alone.
    includer: Option<PathBuf>,
    /// Whether a thorough check has found errors in the document by itself.
    fails_alone: bool,
    /// Whether compiling has added diagnostics. Then each check compiles, or they would flicker.
    must_compile: bool,
    dependencies: Vec<Dependency>,
    /// The settings files whose diagnostics this check has published.
    settings_files: Vec<Uri>,
}

/// A document with an analysis that has read its current text.
#[derive(Clone)]
pub struct View {
    pub document: Rc<Document>,
    pub analysis: Rc<Analysis>,
    /// The path by which the analysis knows the document.
    pub path: PathBuf,
    pub findings: Rc<[Finding]>,
}

impl Session {
    pub fn new(client: ClientCapabilities, project: Project) -> Session {
        Session {
            documents: Documents::new(client.encoding),
            client,
            project,
            index: WorkspaceIndex::default(),
            checks: FxHashMap::default(),
            publisher: Publisher::default(),
            needs_refresh: false,
            requests_sent: 0,
        }
    }

    /// Outdates all that depends on a document which is being opened, edited or closed.
    pub fn outdate(&mut self, path: &Path) {
        self.index.forget(path);
        for (checked, check) in &mut self.checks {
            let mut read = check.dependencies.iter();
            if checked == path || read.any(|dependency| is_same_file(&dependency.path, path)) {
                check.outdate();
                self.needs_refresh |= checked != path;
            } else if check.fails_alone {
                // The document may have become the best includer.
                check.depth = check.depth.min(Some(Depth::Quick));
            }
        }
    }

    /// Outdates every check, as a change of the workspace's folders does.
    pub fn outdate_all(&mut self) {
        self.index.expire();
        self.checks.values_mut().for_each(Check::outdate);
        self.needs_refresh = true;
    }

    /// Outdates the checks that have read a file which has since changed on the disk.
    pub fn poll_disk(&mut self) {
        for check in self.checks.values_mut() {
            self.needs_refresh |= check.poll_disk(&self.documents);
        }
    }

    pub fn close(&mut self, path: &Path) {
        self.outdate(path);
        self.documents.close(path);
        self.checks.remove(path);
        self.clear_unused_diagnostics();
    }

    /// The document that was touched last, of those that have not been checked to this `depth`.
    pub fn next_unchecked(&self, depth: Depth) -> Option<Rc<Document>> {
        let is_unchecked = |open: &&Rc<Document>| {
            let check = self.checks.get(&open.path);
            check.is_none_or(|check| check.depth < Some(depth))
        };
        self.documents.iter().find(is_unchecked).cloned()
    }

    /// Returns a current view of the document at `uri`, or `None` if that is no readable shader.
    pub fn view(&mut self, uri: &Uri) -> Result<Option<View>, ReplyError> {
        let path = uri::to_path(uri);
        let Some(document) = self.documents.find(&path).cloned() else {
            let Ok(content) = Overlay::new(&self.documents).read_text(&path) else {
                return Ok(None);
            };
            let document = self.documents.find_or_make(&path, &content);
            let mut check = Check::default();
            self.run_check(&document, Depth::Thorough, &mut check);
            return Ok(check.view);
        };

        let is_current = self.checks.get_mut(&document.path).is_some_and(|check| {
            self.needs_refresh |= check.poll_disk(&self.documents);
            check.depth.is_some()
        });
        if !is_current {
            self.check(&document, Depth::Quick);
        }
        let check = &self.checks[&document.path];
        match &check.internal_error {
            Some(message) => Err(ReplyError::new(ErrorCodes::InternalError, message)),
            None => Ok(check.view.clone()),
        }
    }

    /// Checks an open document, and publishes its diagnostics. The first check is always thorough.
    pub fn check(&mut self, document: &Rc<Document>, mut depth: Depth) {
        if !self.checks.contains_key(&document.path) {
            depth = Depth::Thorough;
        }
        let mut check = self.checks.remove(&document.path).unwrap_or_default();
        check.outdate();
        let run = AssertUnwindSafe(|| self.run_check(document, depth, &mut check));
        let outcome = panic::catch_unwind(run);
        check.depth = Some(depth);

        let mut shown = Vec::new();
        match outcome {
            Ok(settings_sources) => {
                check.settings_files.clear();
                for source in &settings_sources {
                    let params = diagnostics::of_settings(source, &self.documents);
                    check.settings_files.push(params.uri.clone());
                    self.publisher.publish(params);
                }
            }
            Err(payload) => {
                let message = format!("internal error: {}", panic_message(&*payload));
                check.internal_error = Some(message.clone());
                shown.push(diagnostics::plain(
                    Severity::Error,
                    Range::default(),
                    message,
                ));
            }
        }
        if let Some(view) = &check.view {
            shown.extend(view.findings.iter().map(|found| found.diagnostic.clone()));
        }
        if !settings::is_settings_file(&document.path) {
            let params =
                PublishDiagnosticsParams::new(document.uri.clone(), document.version, shown);
            self.publisher.publish(params);
        }
        self.checks.insert(document.path.clone(), check);
        self.clear_unused_diagnostics();
    }

    /// Fills in `check`, and returns the settings files that it has read.
    fn run_check(
        &mut self,
        document: &Rc<Document>,
        depth: Depth,
        check: &mut Check,
    ) -> Vec<SettingsSource> {
        let path = &document.path;
        let files = Overlay::new(&self.documents);
        if settings::is_settings_file(path) {
            let sources = self.project.settings_sources(path, &files);
            check.dependencies = files.into_dependencies();
            return sources;
        }

        // A quick check keeps the includer, for as long as that includes the document.
        let earlier_includer = check.includer.take();
        let mut through_includer = None;
        if depth == Depth::Quick
            && let Some(root) = &earlier_includer
        {
            let analysed = self.project.analyse(root, &files);
            if path_in(&analysed.analysis, path).is_some() {
                check.includer = Some(root.clone());
                through_includer = Some(analysed);
            }
        }
        let mut analysed = through_includer.unwrap_or_else(|| self.project.analyse(path, &files));

        // A thorough check has analysed the document alone. After errors it tries the includers,
        // the open ones first.
        check.fails_alone = depth == Depth::Thorough && includer::has_errors(&analysed.analysis);
        if check.fails_alone {
            self.index.refresh(&self.project.folders, &self.documents);
            let mut candidates = self.index.readers_of(vec![path.clone()]);
            candidates.sort_by_key(|root| self.documents.find(root).is_none());
            let alone = &analysed.analysis;
            if let Some(chosen) = includer::choose(path, alone, candidates, &self.project, &files) {
                check.includer = chosen.analysis.files().next().map(PathBuf::from);
                analysed = chosen;
            }
        }
        self.needs_refresh |= check.includer != earlier_includer;
        check.dependencies = files.into_dependencies();
        check.view = Some(self.make_view(document, analysed.analysis, depth, check));
        analysed.settings_sources
    }

    /// Finds the document's diagnostics in `analysis`, which is compiled if the check asks for it.
    fn make_view(
        &self,
        document: &Rc<Document>,
        analysis: Analysis,
        depth: Depth,
        check: &mut Check,
    ) -> View {
        let path = path_in(&analysis, &document.path).unwrap_or(&document.path);
        let convert = |found: &[_]| {
            diagnostics::findings(found, &analysis, path, &self.documents, &self.client)
        };
        let mut findings = convert(analysis.diagnostics());
        if (depth == Depth::Thorough || check.must_compile) && !includer::has_errors(&analysis) {
            let compiled = convert(&analysis.compile_diagnostics());
            check.must_compile = compiled.len() > findings.len();
            findings = compiled;
        }
        View {
            document: Rc::clone(document),
            path: path.to_owned(),
            analysis: Rc::new(analysis),
            findings: findings.into(),
        }
    }

    fn clear_unused_diagnostics(&mut self) {
        self.publisher.retain(|uri| {
            let mut checks = self.checks.values();
            self.documents.iter().any(|open| open.uri == *uri)
                || checks.any(|check| check.settings_files.contains(uri))
        });
    }

    /// Has the client ask for its tokens and hints again, if they may have changed unseen.
    pub fn refresh_client(&mut self) {
        if !std::mem::take(&mut self.needs_refresh) {
            return;
        }
        for method in &self.client.refresh_requests {
            self.requests_sent += 1;
            transport::request(self.requests_sent, method);
        }
    }
}

impl Check {
    fn outdate(&mut self) {
        self.depth = None;
        self.view = None;
        self.internal_error = None;
    }

    /// Outdates the check if a file that is not open has changed, and returns whether one has.
    fn poll_disk(&mut self, documents: &Documents) -> bool {
        let has_changed = self.depth.is_some()
            && self
                .dependencies
                .iter()
                .any(|read| read.has_changed() && documents.find(&read.path).is_none());
        if has_changed {
            self.outdate();
        }
        has_changed
    }
}
