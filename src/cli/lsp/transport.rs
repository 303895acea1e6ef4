//! Reads and writes JSON-RPC messages, each of which has a header with its length:
//!
//! ```text
//! Content-Length: 44
//!
//! {"jsonrpc":"2.0","id":1,"method":"shutdown"}
//! ```
//!
//! The crate `lsp-server` does this too, but it cannot answer a malformed message or find the one
//! after a malformed header.

use std::io::{self, BufRead, Read, Write};

use lsp_types::{ErrorCodes, Notification};
use serde_json::{Value, json};

/// The longest message that is taken, in bytes. It has room for the largest source file.
const MAX_MESSAGE_BYTES: u64 = 1 << 29;

/// A message from the client. Replies to the server's own requests are of no interest.
pub enum Incoming {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// Something that is no message. `id` is null if none could be read.
    Malformed {
        id: Value,
        error: ReplyError,
    },
}

/// The error that answers a request.
#[derive(Clone, Debug)]
pub struct ReplyError {
    code: i32,
    message: String,
}

impl ReplyError {
    pub fn new(code: impl Into<i32>, message: impl Into<String>) -> ReplyError {
        ReplyError {
            code: code.into(),
            message: message.into(),
        }
    }
}

/// Reads the next message. It fails at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Incoming> {
    loop {
        let Some(length) = read_header(input)? else {
            let problem = "the header has no valid `Content-Length`";
            return Ok(malformed(Value::Null, ErrorCodes::ParseError, problem));
        };
        let mut body = Vec::new();
        input.take(length).read_to_end(&mut body)?;
        if let Some(message) = parse(&body) {
            return Ok(message);
        }
    }
}

/// Reads a header up to its empty line, and returns the length of the body if it gives one.
fn read_header(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let mut length = None;
    let mut has_field = false;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() {
            if has_field {
                return Ok(length);
            }
            continue;
        }
        has_field = true;
        // After a bad header, the line starts with the body that was never read.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            let number = value.trim().parse().ok();
            length = number.filter(|&number| number <= MAX_MESSAGE_BYTES);
        }
    }
}

/// Sorts a message by its fields. Returns `None` for a reply.
fn parse(body: &[u8]) -> Option<Incoming> {
    let mut fields = match serde_json::from_slice(body) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => {
            let problem = "a message must be an object";
            return Some(malformed(Value::Null, ErrorCodes::InvalidRequest, problem));
        }
        Err(error) => {
            let problem = format!("the message is not JSON: {error}");
            return Some(malformed(Value::Null, ErrorCodes::ParseError, &problem));
        }
    };
    let params = fields.remove("params").unwrap_or_default();
    Some(match (fields.remove("id"), fields.remove("method")) {
        (None, Some(Value::String(method))) => Incoming::Notification { method, params },
        (Some(id), Some(Value::String(method))) => Incoming::Request { id, method, params },
        (_, None) if fields.contains_key("result") || fields.contains_key("error") => return None,
        (id, _) => {
            let problem = "the message has no `method`";
            malformed(id.unwrap_or_default(), ErrorCodes::InvalidRequest, problem)
        }
    })
}

fn malformed(id: Value, code: ErrorCodes, problem: &str) -> Incoming {
    let error = ReplyError::new(code, problem);
    Incoming::Malformed { id, error }
}

/// Answers the request `id`.
pub fn reply(id: Value, result: Result<Value, ReplyError>) {
    let mut message = json!({"id": id});
    match result {
        Ok(result) => message["result"] = result,
        Err(error) => message["error"] = json!({"code": error.code, "message": error.message}),
    }
    send(message);
}

/// Sends the client a notification.
pub fn notify<N: Notification>(params: N::Params) {
    send(json!({"method": N::METHOD.as_str(), "params": params}));
}

/// Sends the client a request that has no parameters, and whose reply does not matter.
pub fn request(id: u64, method: &str) {
    send(json!({"id": id, "method": method}));
}

fn send(mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    // A write fails only if the client has gone, and then the input ends too.
    let mut output = io::stdout().lock();
    _ = output.write_all(framed.as_bytes());
    _ = output.flush();
}
