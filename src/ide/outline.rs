//! Lists what a file declares outside its functions, as a tree.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::FileId;
use super::index::declarations::{DeclarationId, Level};
use super::{Analysis, DocumentSymbol, SymbolKind};
use crate::base::Span;
use crate::syntax::ast::Ident;

/// The symbols under each declaration, or at the top under `None`. A macro has no declaration.
type Children = FxHashMap<Option<DeclarationId>, Vec<(Option<DeclarationId>, DocumentSymbol)>>;

impl Analysis {
    /// Returns the declarations and the macros of a file, in order.
    pub fn document_symbols(&self, path: &Path) -> Vec<DocumentSymbol> {
        let Some(file) = self.files.find(path) else {
            return Vec::new();
        };
        let declarations = &self.index().declarations;
        let is_in_file = |&id: &DeclarationId| {
            self.site(declarations[id].name.span)
                .is_some_and(|site| site.file == file)
        };

        // What lies in a function is left out, and so is all that lies in that.
        let mut children = Children::default();
        for (id, declaration) in declarations.iter() {
            if declaration.surroundings.level != Level::Function
                && declaration.kind != SymbolKind::TypeParameter
                && let Some(mut symbol) = self.symbol_in(file, declaration.name, declaration.extent)
            {
                symbol.kind = declaration.kind;
                symbol.detail = self.spell_heading(&declaration.heading);
                let parent = declaration.surroundings.parent.filter(is_in_file);
                children.entry(parent).or_default().push((Some(id), symbol));
            }
        }
        for definition in &self.snapshot.preprocessed.log.definitions {
            let name = Ident {
                name: definition.name,
                span: definition.name_span,
            };
            if let Some(symbol) = self.symbol_in(file, name, definition.span) {
                children.entry(None).or_default().push((None, symbol));
            }
        }
        take_tree(None, &mut children)
    }

    /// Makes the symbol of a macro, if `name` is in `file`. The caller makes any other kind of it.
    fn symbol_in(&self, file: FileId, name: Ident, extent: Span) -> Option<DocumentSymbol> {
        let name_site = self
            .site(name.span)
            .filter(|site| site.file == file && !site.range.is_empty())?;
        let mut range = name_site.range.clone();
        if let Some(extent) = self.site(extent).filter(|site| site.file == file) {
            range = range.start.min(extent.range.start)..range.end.max(extent.range.end);
        }
        let source = self.files[file].source();
        Some(DocumentSymbol {
            name: self.snapshot.symbols[name.name].into(),
            detail: String::new(),
            kind: SymbolKind::Macro,
            range: source.written_range(range),
            name_range: source.written_range(name_site.range),
            children: Vec::new(),
        })
    }
}

/// Takes the symbols under `parent` out of `children`, each with its own descendants.
fn take_tree(parent: Option<DeclarationId>, children: &mut Children) -> Vec<DocumentSymbol> {
    let mut symbols = Vec::new();
    // A file that is included twice declares everything twice.
    let mut seen = FxHashSet::default();
    for (id, mut symbol) in children.remove(&parent).unwrap_or_default() {
        if seen.insert((symbol.name_range.start, symbol.name.clone())) {
            if id.is_some() {
                symbol.children = take_tree(id, children);
            }
            symbols.push(symbol);
        }
    }
    symbols.sort_by_key(|symbol| symbol.name_range.start);
    symbols
}
