//! A make-believe editor: a folder of files, a server, and the documents that are open.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::support::Folder;
use crate::support::language_client::{LanguageClient, file_uri};

pub struct Editor {
    pub client: LanguageClient,
    pub folder: Folder,
    /// The capabilities that the server has declared.
    pub server: Value,
    /// The version of each document that has been opened, by its name.
    versions: HashMap<String, u64>,
}

/// The capabilities of a client that knows the whole protocol.
pub fn full_capabilities() -> Value {
    json!({
        "workspace": {"semanticTokens": {"refreshSupport": true}},
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "publishDiagnostics": {"relatedInformation": true},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
            "rename": {"prepareSupport": true},
            "documentSymbol": {
                "hierarchicalDocumentSymbolSupport": true,
                "symbolKind": {"valueSet": [23]},
            },
            "signatureHelp": {
                "signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}},
            },
        },
    })
}

/// The range from one column of a line to another.
pub fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

/// The elements of a JSON array.
#[track_caller]
pub fn list(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("{array}"))
}

/// The line and the code of each diagnostic, as in `2:E0300`. Lines count from 0.
pub fn summary(diagnostics: &Value) -> Vec<String> {
    let describe = |found: &Value| {
        let code = found["code"].as_str().unwrap_or_default();
        format!("{}:{code}", found["range"]["start"]["line"])
    };
    list(diagnostics).iter().map(describe).collect()
}

impl Editor {
    /// Starts a server for a workspace with these files.
    pub fn with(files: &[(&str, &str)]) -> Editor {
        Editor::start(Folder::with(files), "", full_capabilities())
    }

    /// Starts `hlslc lsp` with more `flags`, and initializes it.
    pub fn start(folder: Folder, flags: &str, capabilities: Value) -> Editor {
        let mut client = LanguageClient::start(&mut folder.command(&format!("lsp {flags}")));
        let params = json!({"rootUri": file_uri(&folder.path("")), "capabilities": capabilities});
        let server = client.request("initialize", params)["result"]["capabilities"].take();
        client.notify("initialized", json!({}));
        Editor {
            client,
            folder,
            server,
            versions: HashMap::new(),
        }
    }

    pub fn uri(&self, name: &str) -> String {
        file_uri(&self.folder.path(name))
    }

    /// Opens a file with its text on the disk, and returns its diagnostics.
    #[track_caller]
    pub fn open(&mut self, name: &str) -> Value {
        self.open_with(name, &self.folder.text(name))
    }

    /// Opens a document with `text`, and returns its diagnostics.
    #[track_caller]
    pub fn open_with(&mut self, name: &str, text: &str) -> Value {
        self.versions.insert(name.into(), 1);
        let item = json!({"uri": self.uri(name), "languageId": "hlsl", "version": 1, "text": text});
        self.client
            .notify("textDocument/didOpen", json!({"textDocument": item}));
        self.diagnostics(name)
    }

    /// Sends changes of a document, and does not wait.
    pub fn change(&mut self, name: &str, changes: Value) {
        *self.versions.get_mut(name).unwrap() += 1;
        let document = json!({"uri": self.uri(name), "version": self.versions[name]});
        let params = json!({"textDocument": document, "contentChanges": changes});
        self.client.notify("textDocument/didChange", params);
    }

    /// Replaces a range of a document, and returns its diagnostics.
    #[track_caller]
    pub fn edit(&mut self, name: &str, range: Value, text: &str) -> Value {
        self.change(name, json!([{"range": range, "text": text}]));
        self.diagnostics(name)
    }

    pub fn close(&mut self, name: &str) {
        self.versions.remove(name);
        let params = json!({"textDocument": {"uri": self.uri(name)}});
        self.client.notify("textDocument/didClose", params);
    }

    /// Waits for the next diagnostics of a file at its current version.
    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Value {
        let uri = self.uri(name);
        let version = json!(self.versions.get(name));
        let is_wanted = |message: &Value| {
            message["params"]["uri"] == uri && message["params"]["version"] == version
        };
        self.client.wait_for(is_wanted)["params"]["diagnostics"].take()
    }

    /// The parameters of a request about a position.
    pub fn at(&self, name: &str, line: u32, column: u32) -> Value {
        json!({
            "textDocument": {"uri": self.uri(name)},
            "position": {"line": line, "character": column},
            "context": {"includeDeclaration": true, "triggerKind": 1, "isRetrigger": false, "diagnostics": []},
        })
    }

    /// Sends the request `textDocument/METHOD`, which must succeed, and returns its result.
    #[track_caller]
    pub fn result(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self
            .client
            .request(&format!("textDocument/{method}"), params);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].take()
    }

    /// The result of a request about a position, or about the whole document.
    #[track_caller]
    pub fn query(&mut self, method: &str, name: &str, line: u32, column: u32) -> Value {
        self.result(method, self.at(name, line, column))
    }

    /// Spells the start of a range as `name:line:column`.
    pub fn place(&self, uri: &str, range: &Value) -> String {
        let name = uri.strip_prefix(&self.uri("")).unwrap_or(uri);
        let start = &range["start"];
        format!("{name}:{}:{}", start["line"], start["character"])
    }

    /// Spells the start of each location as `name:line:column`.
    pub fn places(&self, locations: &Value) -> Vec<String> {
        let spell = |at: &Value| self.place(at["uri"].as_str().unwrap(), &at["range"]);
        list(locations).iter().map(spell).collect()
    }
}
