//! The requests about the name under the cursor that one analysis can answer.

use lsp_types::{
    Contents, Definition, DefinitionParams, DefinitionResponse, DocumentHighlight,
    DocumentHighlightKind, DocumentHighlightParams, Hover, HoverParams,
};

use super::{Answer, NoResult, RequestContext};
use crate::cli::lsp::documents::Locator;
use crate::ide::ReferenceRole;

pub(super) fn hover(cx: &mut RequestContext, params: HoverParams) -> Answer<Hover> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let hover = view.analysis.hover(&view.path, offset);
    let hover = hover.ok_or(NoResult::Nothing)?;
    let content = cx.session.client.hover_markup.content(hover.markdown);
    Ok(Hover {
        contents: Contents::MarkupContent(content),
        range: Some(view.document.text.range(&hover.range)),
    })
}

pub(super) fn definition(
    cx: &mut RequestContext,
    params: DefinitionParams,
) -> Answer<DefinitionResponse> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let place = view.analysis.definition(&view.path, offset);
    let place = place.ok_or(NoResult::Nothing)?;
    let location = Locator::new(&view.analysis, &cx.session.documents).locate(&place);
    Ok(DefinitionResponse::Definition(Definition::Location(
        location,
    )))
}

pub(super) fn highlights(
    cx: &mut RequestContext,
    params: DocumentHighlightParams,
) -> Answer<Vec<DocumentHighlight>> {
    let (view, offset) = cx.view_at(&params.text_document_position_params)?;
    let mut highlights = Vec::new();
    for reference in view.analysis.highlights(&view.path, offset) {
        highlights.push(DocumentHighlight {
            range: view.document.text.range(&reference.place.range),
            kind: Some(match reference.role {
                ReferenceRole::Declaration => DocumentHighlightKind::Text,
                ReferenceRole::Read => DocumentHighlightKind::Read,
                ReferenceRole::Write => DocumentHighlightKind::Write,
            }),
        });
    }
    Ok(highlights)
}
