//! Answers the requests about shaders, each with a query of the document's analysis.

mod decorations;
mod editing;
mod navigation;
mod search;
mod symbols;

use lsp_types::{
    CodeActionRequest, CompletionRequest, DefinitionRequest, DocumentHighlightRequest,
    DocumentSymbolRequest, ErrorCodes, FoldingRangeRequest, HoverRequest, InlayHintRequest,
    PrepareRenameRequest, ReferencesRequest, RenameRequest, Request, SemanticTokensRequest,
    SignatureHelpRequest, TextDocumentPositionParams, Uri, WorkspaceSymbolRequest,
};
use serde_json::{Value, json};

pub use self::decorations::{TOKEN_MODIFIERS, TOKEN_TYPES};
use super::inbox::Inbox;
use super::session::{Session, View};
use super::transport::ReplyError;

/// What a handler works with.
struct RequestContext<'s> {
    session: &'s mut Session,
    inbox: &'s mut Inbox,
}

/// Why a handler has no result.
enum NoResult {
    /// There is nothing to say, and the reply is null.
    Nothing,
    Failed(ReplyError),
}

impl From<ReplyError> for NoResult {
    fn from(error: ReplyError) -> NoResult {
        NoResult::Failed(error)
    }
}

type Answer<T> = Result<T, NoResult>;

/// Runs the handler of `method`.
pub fn answer(
    method: &str,
    params: Value,
    session: &mut Session,
    inbox: &mut Inbox,
) -> Result<Value, ReplyError> {
    let mut cx = RequestContext { session, inbox };
    macro_rules! dispatch {
        ($($request:ty => $handler:path,)*) => {
            $(if method == <$request>::METHOD.as_str() {
                return cx.run::<$request, _>(params, $handler);
            })*
        };
    }
    dispatch! {
        HoverRequest => navigation::hover,
        DefinitionRequest => navigation::definition,
        DocumentHighlightRequest => navigation::highlights,
        ReferencesRequest => search::references,
        PrepareRenameRequest => search::prepare_rename,
        RenameRequest => search::rename,
        DocumentSymbolRequest => symbols::of_document,
        WorkspaceSymbolRequest => symbols::of_workspace,
        CompletionRequest => editing::completions,
        SignatureHelpRequest => editing::signature_help,
        CodeActionRequest => editing::quick_fixes,
        InlayHintRequest => decorations::inlay_hints,
        SemanticTokensRequest => decorations::semantic_tokens,
        FoldingRangeRequest => decorations::folding_ranges,
    }
    let message = format!("there is no method `{method}`");
    Err(ReplyError::new(ErrorCodes::MethodNotFound, message))
}

impl RequestContext<'_> {
    fn run<R: Request, T: Into<R::Result>>(
        &mut self,
        params: Value,
        handler: fn(&mut Self, R::Params) -> Answer<T>,
    ) -> Result<Value, ReplyError> {
        let params = serde_json::from_value(params)
            .map_err(|error| ReplyError::new(ErrorCodes::InvalidParams, error.to_string()))?;
        match handler(self, params) {
            Ok(result) => Ok(json!(Into::<R::Result>::into(result))),
            Err(NoResult::Nothing) => Ok(Value::Null),
            Err(NoResult::Failed(error)) => Err(error),
        }
    }

    fn view(&mut self, uri: &Uri) -> Answer<View> {
        let view = self.session.view(uri)?;
        view.ok_or(NoResult::Nothing)
    }

    /// The view of a document, and the offset of a position in it.
    fn view_at(&mut self, at: &TextDocumentPositionParams) -> Answer<(View, usize)> {
        let view = self.view(&at.text_document.uri)?;
        let offset = view.document.text.offset(at.position);
        Ok((view, offset))
    }
}
