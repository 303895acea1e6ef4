//! A small client of the Language Server Protocol, which talks to a server that it starts.
//!
//! The package `tests/tools/measure` includes this file too, so the file uses only the standard
//! library and `serde_json`.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// A server that is silent for this long is taken to hang.
const PATIENCE: Duration = Duration::from_secs(120);

/// A connection to a server. Dropping it ends the server.
pub struct LanguageClient {
    server: Child,
    messages: Receiver<Value>,
    /// The messages that have been received, and that nothing has waited for yet.
    pub unclaimed: Vec<Value>,
    requests_sent: u64,
}

impl LanguageClient {
    /// Starts the server, and sends it nothing.
    pub fn start(command: &mut Command) -> LanguageClient {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().expect("the server starts");
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                _ = sender.send(message);
            }
        });
        LanguageClient {
            server,
            messages,
            unclaimed: Vec::new(),
            requests_sent: 0,
        }
    }

    /// Returns the server's process id.
    pub fn process_id(&self) -> u32 {
        self.server.id()
    }

    /// Writes bytes to the server's input as they are.
    pub fn write(&mut self, bytes: &[u8]) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(bytes).expect("the server reads its input");
    }

    /// Sends a message with its header.
    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    /// Sends a notification.
    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// Sends a request, and returns its id.
    pub fn ask(&mut self, method: &str, params: Value) -> u64 {
        self.requests_sent += 1;
        let id = self.requests_sent;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        self.send(&request.to_string());
        id
    }

    /// Waits for the reply to a request, and returns the whole message.
    #[track_caller]
    pub fn reply(&mut self, id: u64) -> Value {
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// Sends a request, and returns the whole reply.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.ask(method, params);
        self.reply(id)
    }

    /// Returns the first unclaimed message that `is_wanted`, and waits for one if need be.
    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.unclaimed.iter().position(&is_wanted) {
            return self.unclaimed.remove(index);
        }
        loop {
            match self.messages.recv_timeout(PATIENCE) {
                Ok(message) if is_wanted(&message) => return message,
                Ok(message) => self.unclaimed.push(message),
                Err(error) => panic!("{error}; the server has sent {:#?}", self.unclaimed),
            }
        }
    }

    /// Closes the server's input, and returns its exit code.
    pub fn exit_code(&mut self) -> Option<i32> {
        self.server.wait().expect("the server has run").code()
    }
}

impl Drop for LanguageClient {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

/// Reads a message whose header has only a length. Returns `None` at the end of the output.
fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim_end();
    let mut rest = vec![0; "\r\n".len() + length.parse::<usize>().ok()?];
    output.read_exact(&mut rest).ok()?;
    serde_json::from_slice(&rest).ok()
}

/// Returns the URI of an absolute path.
pub fn file_uri(path: &Path) -> String {
    let path = path.to_string_lossy().replace('\\', "/");
    let mut uri = String::from("file:///");
    for byte in path.trim_start_matches('/').bytes() {
        if byte.is_ascii_alphanumeric() || b"/:-._~".contains(&byte) {
            uri.push(byte.into());
        } else {
            uri += &format!("%{byte:02X}");
        }
    }
    uri
}
