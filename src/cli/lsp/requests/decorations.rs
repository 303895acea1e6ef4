//! The requests for what an editor draws over a whole document: hints, colours and folds.

use lsp_types::{
    FoldingRange, FoldingRangeKind, FoldingRangeParams, InlayHint, InlayHintParams, Label,
    Position, SemanticToken, SemanticTokens, SemanticTokensParams,
};

use super::{Answer, RequestContext};
use crate::ide::{FoldingKind, SemanticTokenKind, SymbolKind};

/// The types of semantic tokens, which are sent as their indices here. All are the protocol's own,
/// so that every theme has colours for them.
pub const TOKEN_TYPES: [&str; 15] = [
    "namespace",
    "type",
    "struct",
    "enum",
    "enumMember",
    "typeParameter",
    "function",
    "method",
    "property",
    "variable",
    "parameter",
    "macro",
    "decorator",
    "keyword",
    "comment",
];

/// The modifiers of semantic tokens, which are sent as bits in this order.
pub const TOKEN_MODIFIERS: [&str; 3] = ["declaration", "readonly", "defaultLibrary"];

pub(super) fn inlay_hints(
    cx: &mut RequestContext,
    params: InlayHintParams,
) -> Answer<Vec<InlayHint>> {
    let view = cx.view(&params.text_document.uri)?;
    let text = &view.document.text;
    let wanted = text.offsets(params.range);
    let mut hints = Vec::new();
    for hint in view.analysis.inlay_hints(&view.path) {
        if (wanted.start..=wanted.end).contains(&hint.offset) {
            hints.push(InlayHint {
                position: text.position(hint.offset),
                label: Label::String(hint.label),
                padding_left: Some(true),
                padding_right: None,
                kind: None,
                text_edits: None,
                tooltip: None,
                data: None,
            });
        }
    }
    Ok(hints)
}

pub(super) fn semantic_tokens(
    cx: &mut RequestContext,
    params: SemanticTokensParams,
) -> Answer<SemanticTokens> {
    let view = cx.view(&params.text_document.uri)?;
    let mut data = Vec::new();
    let mut previous = Position::default();
    for token in view.analysis.semantic_tokens(&view.path) {
        let range = view.document.text.range(&token.range);
        let start = range.start;
        if range.end.line != start.line || range.end == start {
            continue;
        }
        // A token's place is relative to the start of the one before, on the same line.
        if start.line != previous.line {
            previous.character = 0;
        }
        let type_name = token_type(token.kind);
        let type_index = TOKEN_TYPES.iter().position(|&name| name == type_name);
        data.push(SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - previous.character,
            length: range.end.character - start.character,
            token_type: type_index.expect("every type is listed") as u32,
            token_modifiers_bitset: u32::from(token.is_declaration)
                | u32::from(token.is_readonly) << 1
                | u32::from(token.is_builtin) << 2,
        });
        previous = start;
    }
    Ok(SemanticTokens::new(None, data))
}

fn token_type(kind: SemanticTokenKind) -> &'static str {
    use SymbolKind::*;
    // As in clangd, an inactive line is dimmed by passing for a comment.
    let SemanticTokenKind::Name(kind) = kind else {
        return "comment";
    };
    match kind {
        Namespace => "namespace",
        TypeAlias | BuiltinType => "type",
        Struct | ConstantBuffer => "struct",
        Enum => "enum",
        Enumerator => "enumMember",
        TypeParameter => "typeParameter",
        Function | Intrinsic => "function",
        Method => "method",
        Field | Swizzle => "property",
        Global | Local => "variable",
        Parameter => "parameter",
        Macro => "macro",
        Semantic | Attribute => "decorator",
        Keyword | File | Folder => "keyword",
    }
}

pub(super) fn folding_ranges(
    cx: &mut RequestContext,
    params: FoldingRangeParams,
) -> Answer<Vec<FoldingRange>> {
    let view = cx.view(&params.text_document.uri)?;
    let mut folds = Vec::new();
    for fold in view.analysis.folding_ranges(&view.path) {
        let range = view.document.text.range(&fold.range);
        if range.start.line < range.end.line {
            folds.push(FoldingRange {
                start_line: range.start.line,
                end_line: range.end.line,
                kind: match fold.kind {
                    FoldingKind::Block | FoldingKind::Conditional => None,
                    FoldingKind::Comment => Some(FoldingRangeKind::Comment),
                    FoldingKind::Region => Some(FoldingRangeKind::Region),
                    FoldingKind::Includes => Some(FoldingRangeKind::Imports),
                },
                ..FoldingRange::default()
            });
        }
    }
    Ok(folds)
}
