//! The outline of a document, and the search for a declaration in the workspace.

use std::path::Path;

use lsp_types::{
    BaseSymbolInformation, DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, Location,
    SymbolInformation, SymbolKind, WorkspaceSymbolParams, WorkspaceSymbolResponse,
};

use super::{Answer, RequestContext};
use crate::cli::lsp::documents::{Document, Locator, Overlay};
use crate::cli::lsp::session::Session;
use crate::cli::lsp::workspace::FlatSymbol;
use crate::ide;

/// How many symbols a search of the workspace gives. The client asks again as the query grows.
const MAX_MATCHES: usize = 1000;

pub(super) fn of_document(
    cx: &mut RequestContext,
    params: DocumentSymbolParams,
) -> Answer<DocumentSymbolResponse> {
    let view = cx.view(&params.text_document.uri)?;
    let symbols = view.analysis.document_symbols(&view.path);
    let has_newer_kinds = cx.session.client.has_newer_document_symbol_kinds;
    if cx.session.client.has_nested_symbols {
        let tree = nest(symbols, &view.document, has_newer_kinds);
        return Ok(DocumentSymbolResponse::DocumentSymbolList(tree));
    }
    let mut flat = Vec::new();
    flatten(symbols, None, &view.document, &mut flat);
    let list = flat.iter().map(|symbol| describe(symbol, has_newer_kinds));
    Ok(DocumentSymbolResponse::SymbolInformationList(
        list.collect(),
    ))
}

pub(super) fn of_workspace(
    cx: &mut RequestContext,
    params: WorkspaceSymbolParams,
) -> Answer<WorkspaceSymbolResponse> {
    let session = &mut *cx.session;
    session
        .index
        .refresh(&session.project.folders, &session.documents);
    for root in session.index.shaders() {
        cx.inbox.check_interruption()?;
        collect_symbols(&root, session);
    }

    let query = params.query.to_lowercase();
    let mut matches = Vec::new();
    for file in session.index.files() {
        for symbol in file.symbols.iter().flatten() {
            if let Some(rank) = rank(&query, &symbol.name.to_lowercase()) {
                matches.push((rank, symbol));
            }
        }
    }
    matches.sort_by_key(|&(rank, symbol)| (rank, symbol.name.len()));
    matches.truncate(MAX_MATCHES);

    let has_newer_kinds = session.client.has_newer_workspace_symbol_kinds;
    let list = matches
        .iter()
        .map(|(_, symbol)| describe(symbol, has_newer_kinds));
    Ok(WorkspaceSymbolResponse::SymbolInformationList(
        list.collect(),
    ))
}

/// Unless the index has the symbols of the shader at `root`, gives it those, and those of each
/// header of the shader that it lacks.
fn collect_symbols(root: &Path, session: &mut Session) {
    let indexed = session.index.file_mut(root);
    if indexed.is_none_or(|file| file.symbols.is_some()) {
        return;
    }
    let files = Overlay::new(&session.documents);
    let analysis = session.project.analyse(root, &files).analysis;
    let mut locator = Locator::new(&analysis, &session.documents);
    for path in analysis.files() {
        if let Some(file) = session.index.file_mut(path)
            && file.symbols.is_none()
        {
            let symbols = analysis.document_symbols(path);
            flatten(
                symbols,
                None,
                locator.document(path),
                file.symbols.insert(Vec::new()),
            );
        }
    }
}

/// How a name matches a query, from the best on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchRank {
    Prefix,
    Substring,
    /// The name has the query's letters in order, with others between them.
    Scattered,
}

fn rank(query: &str, name: &str) -> Option<MatchRank> {
    let mut letters = name.chars();
    match name.find(query) {
        Some(0) => Some(MatchRank::Prefix),
        Some(_) => Some(MatchRank::Substring),
        None if query
            .chars()
            .all(|wanted| letters.any(|letter| letter == wanted)) =>
        {
            Some(MatchRank::Scattered)
        }
        None => None,
    }
}

fn nest(
    symbols: Vec<ide::DocumentSymbol>,
    document: &Document,
    has_newer_kinds: bool,
) -> Vec<DocumentSymbol> {
    let mut nested = Vec::new();
    for symbol in symbols {
        let tags = None;
        let is_deprecated = None;
        nested.push(DocumentSymbol::new(
            symbol.name,
            Some(symbol.detail),
            symbol_kind(symbol.kind, has_newer_kinds),
            tags,
            is_deprecated,
            document.text.range(&symbol.range),
            document.text.range(&symbol.name_range),
            Some(nest(symbol.children, document, has_newer_kinds)),
        ));
    }
    nested
}

/// Appends `symbols` to `flat`, each followed by all that it holds.
fn flatten(
    symbols: Vec<ide::DocumentSymbol>,
    container: Option<&str>,
    document: &Document,
    flat: &mut Vec<FlatSymbol>,
) {
    for symbol in symbols {
        flat.push(FlatSymbol {
            name: symbol.name.clone(),
            kind: symbol.kind,
            container: container.map(String::from),
            location: Location::new(
                document.uri.clone(),
                document.text.range(&symbol.name_range),
            ),
        });
        flatten(symbol.children, Some(&symbol.name), document, flat);
    }
}

fn describe(symbol: &FlatSymbol, has_newer_kinds: bool) -> SymbolInformation {
    let base = BaseSymbolInformation {
        name: symbol.name.clone(),
        kind: symbol_kind(symbol.kind, has_newer_kinds),
        tags: None,
        container_name: symbol.container.clone(),
    };
    let is_deprecated = None;
    SymbolInformation::new(is_deprecated, symbol.location.clone(), base)
}

fn symbol_kind(kind: ide::SymbolKind, has_newer_kinds: bool) -> SymbolKind {
    use ide::SymbolKind::*;
    match kind {
        Struct | ConstantBuffer if has_newer_kinds => SymbolKind::Struct,
        Enumerator if has_newer_kinds => SymbolKind::EnumMember,
        Struct | ConstantBuffer | TypeAlias | TypeParameter | BuiltinType => SymbolKind::Class,
        Enumerator | Macro => SymbolKind::Constant,
        Namespace => SymbolKind::Namespace,
        Enum => SymbolKind::Enum,
        Function | Intrinsic => SymbolKind::Function,
        Method => SymbolKind::Method,
        Field | Swizzle => SymbolKind::Field,
        Global | Local | Parameter => SymbolKind::Variable,
        Semantic | Attribute | Keyword => SymbolKind::Property,
        File | Folder => SymbolKind::File,
    }
}
