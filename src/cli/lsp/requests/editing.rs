//! The requests that help to write code: completion, signature help and quick fixes.

use lsp_types::{
    ActiveParameter, CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse,
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionParams,
    CompletionResponse, ParameterInformation, ParameterInformationLabel, SignatureHelp,
    SignatureHelpParams, SignatureInformation, TextEdit, WorkspaceEdit,
};

use super::{Answer, NoResult, RequestContext};
use crate::cli::lsp::capabilities::ClientCapabilities;
use crate::cli::lsp::documents::Overlay;
use crate::ide::{Completion, Signature, SymbolKind};

pub(super) fn completions(
    cx: &mut RequestContext,
    params: CompletionParams,
) -> Answer<CompletionResponse> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let files = Overlay::new(&cx.session.documents);
    let found = view.analysis.completions(&view.path, offset, &files);

    let trigger = params.context.and_then(|context| context.trigger_character);
    let before = &view.document.text.as_str()[..offset];
    if trigger.is_some() && !are_invited(&found.items, before) {
        return Err(NoResult::Nothing);
    }

    let client = &cx.session.client;
    let range = view.document.text.range(&found.range);
    let mut items = Vec::new();
    for (rank, item) in found.items.into_iter().enumerate() {
        let edit = TextEdit::new(range, item.label.clone());
        items.push(CompletionItem {
            label: item.label,
            kind: Some(completion_kind(
                item.kind,
                client.has_newer_completion_kinds,
            )),
            detail: Some(item.detail).filter(|detail| !detail.is_empty()),
            documentation: client.completion_markup.documentation(item.markdown),
            sort_text: Some(format!("{rank:05}")),
            text_edit: Some(CompletionItemTextEdit::TextEdit(edit)),
            ..CompletionItem::default()
        });
    }
    Ok(CompletionResponse::CompletionItemList(items))
}

/// Whether the character that ends `before` should open a list of these `items` by itself. Most
/// such characters are operators too: the `<` of `#include <` should, and that of `a <` should not.
fn are_invited(items: &[Completion], before: &str) -> bool {
    let expected: &[SymbolKind] = match before.as_bytes() {
        [.., b':', b':'] => return true,
        [.., b':'] => &[SymbolKind::Semantic],
        [.., b'['] => &[SymbolKind::Attribute],
        [.., b'"' | b'<' | b'/'] => &[SymbolKind::File, SymbolKind::Folder],
        _ => return true,
    };
    items.iter().any(|item| expected.contains(&item.kind))
}

fn completion_kind(kind: SymbolKind, has_newer_kinds: bool) -> CompletionItemKind {
    use SymbolKind::*;
    match kind {
        Struct | ConstantBuffer if has_newer_kinds => CompletionItemKind::Struct,
        Enumerator if has_newer_kinds => CompletionItemKind::EnumMember,
        TypeParameter if has_newer_kinds => CompletionItemKind::TypeParameter,
        Macro if has_newer_kinds => CompletionItemKind::Constant,
        Folder if has_newer_kinds => CompletionItemKind::Folder,
        Struct | ConstantBuffer | TypeAlias | TypeParameter | BuiltinType => {
            CompletionItemKind::Class
        }
        Enumerator | Macro => CompletionItemKind::Value,
        Namespace => CompletionItemKind::Module,
        Enum => CompletionItemKind::Enum,
        Function | Intrinsic => CompletionItemKind::Function,
        Method => CompletionItemKind::Method,
        Field | Swizzle => CompletionItemKind::Field,
        Global | Local | Parameter => CompletionItemKind::Variable,
        Semantic | Attribute => CompletionItemKind::Property,
        Keyword => CompletionItemKind::Keyword,
        File | Folder => CompletionItemKind::File,
    }
}

pub(super) fn signature_help(
    cx: &mut RequestContext,
    params: SignatureHelpParams,
) -> Answer<SignatureHelp> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let help = view.analysis.signature_help(&view.path, offset);
    let help = help.ok_or(NoResult::Nothing)?;
    let describe = |signature| describe_signature(signature, &cx.session.client);
    Ok(SignatureHelp {
        signatures: help.signatures.into_iter().map(describe).collect(),
        active_signature: Some(help.active_signature as u32),
        active_parameter: Some(ActiveParameter::Int(help.active_parameter as u32)),
    })
}

fn describe_signature(signature: Signature, client: &ClientCapabilities) -> SignatureInformation {
    let column = |offset: usize| client.encoding.width(&signature.label[..offset]);
    let mut parameters = Vec::new();
    for bytes in signature.parameters {
        let label = if client.has_parameter_offsets {
            ParameterInformationLabel::Tuple((column(bytes.start), column(bytes.end)))
        } else {
            ParameterInformationLabel::String(signature.label[bytes].into())
        };
        parameters.push(ParameterInformation::new(label, None));
    }
    SignatureInformation {
        label: signature.label,
        documentation: client.signature_markup.documentation(signature.markdown),
        parameters: Some(parameters),
        active_parameter: None,
    }
}

/// Offers the compiler's suggestion for each diagnostic on the lines of the range.
pub(super) fn quick_fixes(
    cx: &mut RequestContext,
    params: CodeActionParams,
) -> Answer<Vec<CodeActionResponse>> {
    let wanted_kinds = params.context.only.unwrap_or_default();
    if !wanted_kinds.is_empty() && !wanted_kinds.contains(&CodeActionKind::QuickFix) {
        return Ok(Vec::new());
    }

    let view = cx.view(&params.text_document.uri)?;
    let mut actions = Vec::new();
    for finding in view.findings.iter() {
        let range = finding.diagnostic.range;
        if let Some(fix) = &finding.fix
            && range.start.line <= params.range.end.line
            && params.range.start.line <= range.end.line
        {
            let edit = TextEdit::new(fix.location.range, fix.replacement.clone());
            actions.push(CodeActionResponse::CodeAction(CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(vec![finding.diagnostic.clone()]),
                is_preferred: Some(true),
                edit: Some(WorkspaceEdit {
                    changes: Some([(fix.location.uri.clone(), vec![edit])].into()),
                    ..WorkspaceEdit::default()
                }),
                ..CodeAction::default()
            }));
        }
    }
    Ok(actions)
}
