//! What the client and the server tell each other that they can do.

use lsp_types::{Documentation, MarkupContent, MarkupKind};
use serde_json::{Value, json};

use super::requests::{TOKEN_MODIFIERS, TOKEN_TYPES};
use super::text::Encoding;

/// The optional parts of the protocol that the client knows.
pub struct ClientCapabilities {
    pub encoding: Encoding,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
    pub signature_markup: Markup,
    /// A parameter may be given as a range of its signature, and not only as a part of its text.
    pub has_parameter_offsets: bool,
    pub has_related_information: bool,
    /// A code action may hold its edit, and need not be a command.
    pub has_code_action_literals: bool,
    pub has_prepare_rename: bool,
    pub has_nested_symbols: bool,
    /// The client takes the kinds that came after the first version of the protocol.
    pub has_newer_document_symbol_kinds: bool,
    pub has_newer_workspace_symbol_kinds: bool,
    pub has_newer_completion_kinds: bool,
    /// The requests by which the client can be told to ask for its decorations again.
    pub refresh_requests: Vec<&'static str>,
}

impl ClientCapabilities {
    /// Reads the `capabilities` of `initialize`. Whatever is missing or malformed counts as absent.
    pub fn new(declared: &Value) -> ClientCapabilities {
        let document = &declared["textDocument"];
        let workspace = &declared["workspace"];
        let completion = &document["completion"];
        let signature = &document["signatureHelp"]["signatureInformation"];
        let symbols = &document["documentSymbol"];

        let mut refresh_requests = Vec::new();
        for (feature, method) in [
            ("semanticTokens", "workspace/semanticTokens/refresh"),
            ("inlayHint", "workspace/inlayHint/refresh"),
        ] {
            if workspace[feature]["refreshSupport"] == true {
                refresh_requests.push(method);
            }
        }

        ClientCapabilities {
            encoding: choose_encoding(&declared["general"]["positionEncodings"]),
            hover_markup: Markup::among(&document["hover"]["contentFormat"]),
            completion_markup: Markup::among(&completion["completionItem"]["documentationFormat"]),
            signature_markup: Markup::among(&signature["documentationFormat"]),
            has_parameter_offsets: signature["parameterInformation"]["labelOffsetSupport"] == true,
            has_related_information: document["publishDiagnostics"]["relatedInformation"] == true,
            has_code_action_literals: document["codeAction"]["codeActionLiteralSupport"]
                .is_object(),
            has_prepare_rename: document["rename"]["prepareSupport"] == true,
            has_nested_symbols: symbols["hierarchicalDocumentSymbolSupport"] == true,
            has_newer_document_symbol_kinds: symbols["symbolKind"]["valueSet"].is_array(),
            has_newer_workspace_symbol_kinds: workspace["symbol"]["symbolKind"]["valueSet"]
                .is_array(),
            has_newer_completion_kinds: completion["completionItemKind"]["valueSet"].is_array(),
            refresh_requests,
        }
    }

    /// The result of `initialize` for this client.
    pub fn answer(&self) -> Value {
        /// `TextDocumentSyncKind.Incremental`: the client sends only the part that has changed.
        const INCREMENTAL: u8 = 2;

        let rename = if self.has_prepare_rename {
            json!({"prepareProvider": true})
        } else {
            json!(true)
        };
        let code_actions = if self.has_code_action_literals {
            json!({"codeActionKinds": ["quickfix"]})
        } else {
            json!(false)
        };
        json!({
            "serverInfo": {"name": "hlslc", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding.name(),
                "textDocumentSync": {"openClose": true, "change": INCREMENTAL, "save": true},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "renameProvider": rename,
                "codeActionProvider": code_actions,
                "completionProvider": {"triggerCharacters": [".", ":", "[", "\"", "<", "/", "#"]},
                "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
                "inlayHintProvider": true,
                "foldingRangeProvider": true,
                "semanticTokensProvider": {
                    "legend": {"tokenTypes": TOKEN_TYPES, "tokenModifiers": TOKEN_MODIFIERS},
                    "full": true,
                },
            },
        })
    }
}

/// The first of the `offered` encodings that is known. Every client has UTF-16.
fn choose_encoding(offered: &Value) -> Encoding {
    for name in offered.as_array().into_iter().flatten() {
        if let Some(known) = Encoding::ALL
            .into_iter()
            .find(|known| *name == known.name())
        {
            return known;
        }
    }
    Encoding::Utf16
}

/// The form in which the client wants documentation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    PlainText,
}

impl Markup {
    fn among(formats: &Value) -> Markup {
        match formats.as_array() {
            Some(formats) if formats.iter().any(|format| format == "markdown") => Markup::Markdown,
            _ => Markup::PlainText,
        }
    }

    /// Puts `markdown` into this form.
    pub fn content(self, markdown: String) -> MarkupContent {
        match self {
            Markup::Markdown => MarkupContent::new(MarkupKind::Markdown, markdown),
            Markup::PlainText => MarkupContent::new(MarkupKind::PlainText, plain_text(&markdown)),
        }
    }

    /// The documentation of a completion or a signature, unless `markdown` is empty.
    pub fn documentation(self, markdown: String) -> Option<Documentation> {
        match self {
            _ if markdown.is_empty() => None,
            Markup::Markdown => Some(Documentation::MarkupContent(self.content(markdown))),
            Markup::PlainText => Some(Documentation::String(plain_text(&markdown))),
        }
    }
}

/// Removes the fences round blocks of code, and the backslashes that escape punctuation elsewhere.
fn plain_text(markdown: &str) -> String {
    let mut text = String::new();
    // The length of the fence that has opened the current block of code.
    let mut open_fence = None;
    for line in markdown.lines() {
        let backticks = line.len() - line.trim_start_matches('`').len();
        match open_fence {
            None if backticks >= "```".len() => open_fence = Some(backticks),
            Some(length) if backticks >= length => open_fence = None,
            Some(_) => text.extend([line, "\n"]),
            None => {
                let mut characters = line.chars().peekable();
                while let Some(character) = characters.next() {
                    let escaped =
                        characters.next_if(|next| character == '\\' && next.is_ascii_punctuation());
                    text.push(escaped.unwrap_or(character));
                }
                text.push('\n');
            }
        }
    }
    text.trim_end().to_owned()
}
