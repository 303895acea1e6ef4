//! The life of a server, and what it does with messages that are wrong or come too late.

use serde_json::{Value, json};

use super::editor::{Editor, full_capabilities, list, range, summary};
use crate::support::language_client::LanguageClient;
use crate::support::{Folder, numbered};

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const INTERNAL_ERROR: i32 = -32603;
const NOT_INITIALIZED: i32 = -32002;
const REQUEST_CANCELLED: i32 = -32800;
const CONTENT_MODIFIED: i32 = -32801;

fn error_code(client: &mut LanguageClient, method: &str, params: Value) -> Value {
    client.request(method, params)["error"]["code"].take()
}

#[test]
fn requests_are_taken_only_between_initialize_and_shutdown() {
    let folder = Folder::with(&[]);
    let client = &mut LanguageClient::start(&mut folder.command("lsp --stdio"));
    assert_eq!(error_code(client, "shutdown", json!({})), NOT_INITIALIZED);
    assert_eq!(error_code(client, "initialize", json!({})), Value::Null);
    assert_eq!(error_code(client, "initialize", json!({})), INVALID_REQUEST);
    assert_eq!(
        client.request("shutdown", Value::Null).get("result"),
        Some(&Value::Null)
    );
    assert_eq!(
        error_code(client, "workspace/symbol", json!({"query": ""})),
        INVALID_REQUEST
    );
    client.notify("exit", Value::Null);
    assert_eq!(client.exit_code(), Some(0));
}

#[test]
fn a_server_whose_client_goes_away_ends_with_a_failure() {
    assert_eq!(Editor::with(&[]).client.exit_code(), Some(1));
}

#[test]
fn the_server_refuses_a_flag_that_names_an_output() {
    Folder::with(&[]).fails("lsp -Fo a.dxil", 2, &["writes no files"]);
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::with(&[("a.hlsl", "static int count;")]);
    editor.open("a.hlsl");
    let malformed: [(&[u8], Value, i32); 6] = [
        (
            b"Content-Length: 5\r\n\r\n{\"id\"",
            Value::Null,
            PARSE_ERROR,
        ),
        (
            b"Content-Length: 3\r\n\r\n\"\xff\"",
            Value::Null,
            PARSE_ERROR,
        ),
        (b"Content-Length: 2\r\n\r\n[]", Value::Null, INVALID_REQUEST),
        (
            b"content-length:10\n\n{\"id\":\"x\"}",
            json!("x"),
            INVALID_REQUEST,
        ),
        (b"Content-Length: many\r\n\r\n{}", Value::Null, PARSE_ERROR),
        (
            b"Content-Length: 99999999999999\r\n\r\n",
            Value::Null,
            PARSE_ERROR,
        ),
    ];
    for (bytes, id, code) in malformed {
        editor.client.write(bytes);
        let reply = editor
            .client
            .wait_for(|message| message["error"].is_object());
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)));
        assert!(editor.query("hover", "a.hlsl", 0, 12).is_object());
    }

    let client = &mut editor.client;
    assert_eq!(error_code(client, "no/such", json!({})), METHOD_NOT_FOUND);
    assert_eq!(
        error_code(client, "textDocument/hover", json!(7)),
        INVALID_PARAMS
    );
    client.notify("textDocument/didChange", json!({}));
    client.wait_for(|message| message["method"] == "window/logMessage");
    assert_eq!(editor.query("hover", "missing.hlsl", 0, 0), Value::Null);
    assert_eq!(editor.query("hover", "a.hlsl", 99, 99), Value::Null);
}

/// Only a debug build obeys the macro that asks for a panic.
#[cfg(debug_assertions)]
#[test]
fn an_internal_error_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::with(&[
        (
            "bad/shadertoolsconfig.json",
            r#"{"hlslc.flags": ["-D__HLSLC_FAULT"]}"#,
        ),
        ("bad/a.hlsl", "static int count;"),
        ("bad/closed.hlsl", "static int count;"),
        ("good.hlsl", "static int count;"),
    ]);
    let shown = editor.open("bad/a.hlsl");
    assert!(shown[0]["message"].to_string().contains("internal error"));
    for name in ["bad/a.hlsl", "bad/closed.hlsl"] {
        let params = editor.at(name, 0, 12);
        let code = error_code(&mut editor.client, "textDocument/hover", params);
        assert_eq!(code, INTERNAL_ERROR);
    }
    assert!(editor.query("hover", "good.hlsl", 0, 12).is_object());
}

#[test]
fn a_request_that_is_cancelled_or_stale_gets_an_error_in_place_of_its_answer() {
    // A search of these files never ends before the messages behind it have arrived.
    let header = numbered(500, "float f$(float x) { return sin(x) * $; }\n");
    let folder = Folder::with(&[("a.hlsl", "static int count;"), ("big.hlsli", &header)]);
    for index in 0..1000 {
        let text = format!("static int first{index};\n#include \"big.hlsli\"");
        folder.write(&format!("{index}.hlsl"), text);
    }
    let mut editor = Editor::start(folder, "", full_capabilities());
    editor.open("a.hlsl");

    let at_name = editor.at("a.hlsl", 0, 12);
    let search = editor.client.ask("workspace/symbol", json!({"query": ""}));
    let cancelled = editor.client.ask("textDocument/hover", at_name.clone());
    editor
        .client
        .notify("$/cancelRequest", json!({"id": cancelled}));
    let stale = editor.client.ask("textDocument/hover", at_name.clone());
    let completion = editor
        .client
        .ask("textDocument/completion", at_name.clone());
    editor.change("a.hlsl", json!([{"text": "static int total;"}]));
    let fresh = editor.client.ask("textDocument/hover", at_name);
    editor
        .client
        .notify("$/cancelRequest", json!({"id": search}));

    for (id, code) in [
        (search, json!(REQUEST_CANCELLED)),
        (cancelled, json!(REQUEST_CANCELLED)),
        (stale, json!(CONTENT_MODIFIED)),
        (completion, Value::Null),
    ] {
        assert_eq!(editor.client.reply(id)["error"]["code"], code, "{id}");
    }
    assert!(editor.client.reply(fresh).to_string().contains("total"));
}

#[test]
fn a_client_with_no_capabilities_gets_the_oldest_forms() {
    let source =
        "// Is *dim*.\nstruct Lamp { int watts; };\nint f(Lamp a, int b) { int b; return f(a, ); }";
    let mut editor = Editor::start(Folder::with(&[("a.hlsl", source)]), "", json!({}));
    assert_eq!(editor.server["positionEncoding"], "utf-16");
    assert_eq!(editor.server["renameProvider"], true);
    assert_eq!(editor.server["codeActionProvider"], false);

    let hover = &editor.query("hover", "a.hlsl", 1, 8)["contents"];
    let text = hover["value"].as_str().unwrap();
    assert_eq!(hover["kind"], "plaintext");
    assert!(
        text.contains("Is *dim*.") && !text.contains("```"),
        "{text}"
    );

    // The kind 5 is a class, which stands in for a struct.
    let symbols = editor.query("documentSymbol", "a.hlsl", 0, 0);
    assert_eq!(symbols[0]["kind"], 5);
    assert_eq!(symbols[1]["containerName"], "Lamp");
    assert_eq!(symbols[1]["location"]["range"], range(1, 18, 23));

    let help = editor.query("signatureHelp", "a.hlsl", 2, 42);
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], "int b");

    let redefinition = &editor.open_with("b.hlsl", "static int a;\nstatic int a;")[0];
    assert!(redefinition["relatedInformation"].is_null());
    assert!(redefinition["message"].to_string().contains("b.hlsl:1: "));
}

#[cfg(target_os = "linux")]
#[test]
fn memory_is_flat_over_ten_thousand_edits() {
    const ALLOWED_GROWTH_IN_KILOBYTES: u64 = 4096;

    let header = numbered(
        12,
        "float f$(float x) { return sin(x) * $ + cos(x) * x; }\n",
    );
    let source = "#include \"h.hlsli\"\nfloat g(float x) {\n\nreturn x; }";
    let mut editor = Editor::with(&[("a.hlsl", source), ("h.hlsli", &header)]);
    editor.open("a.hlsl");
    let status = format!("/proc/{}/status", editor.client.process_id());
    let resident_kilobytes = || -> u64 {
        let text = std::fs::read_to_string(&status).unwrap();
        let (_, rest) = text.split_once("RssAnon:").unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };

    let mut after_warming_up = 0;
    for count in 0..10_000 {
        // Each edit brings a new name, and every other one a syntax error.
        let is_broken = count % 2 == 1;
        let line = format!(
            "float v{count} = f3(x){};",
            if is_broken { " +" } else { "" }
        );
        let shown = editor.edit("a.hlsl", range(2, 0, 99), &line);
        assert_eq!(
            list(&shown).len(),
            usize::from(is_broken),
            "{:?}",
            summary(&shown)
        );
        if count == 1000 {
            after_warming_up = resident_kilobytes();
        }
    }
    let growth = resident_kilobytes().saturating_sub(after_warming_up);
    assert!(
        growth < ALLOWED_GROWTH_IN_KILOBYTES,
        "{after_warming_up} kB grew by {growth} kB"
    );
}
