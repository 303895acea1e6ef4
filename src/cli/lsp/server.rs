//! The server's main loop, and the messages that start it, stop it and change its state.
//!
//! Messages always go first, so a burst of edits is checked once, after the last. When none is
//! waiting, the loop takes one step of the work that is left: a quick check, or after a pause a
//! thorough one, or a look at the disk.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWorkspaceFoldersParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, ErrorCodes, LogMessageNotification, LogMessageParams, MessageType,
    Uri,
};
use serde_json::{Value, from_value};

use super::capabilities::ClientCapabilities;
use super::inbox::{Delivery, Inbox};
use super::project::Project;
use super::session::{Depth, Session};
use super::transport::{self, Incoming, ReplyError};
use super::{requests, uri};
use crate::cli::{Status, panics};
use crate::driver::{Request, WorkerError, panic_message};

/// How long the user must have stopped typing before the thorough checks run.
const PAUSE: Duration = Duration::from_millis(300);

/// How often the disk is polled while nothing else happens.
const POLL_INTERVAL: Duration = Duration::from_millis(500);

struct Server<'r> {
    command_line: &'r Request,
    inbox: Inbox,
    /// This is `None` before `initialize`.
    session: Option<Session>,
    is_shut_down: bool,
    last_edit: Instant,
    last_poll: Instant,
}

/// Serves one client until it says `exit` or goes away. It must run on a compiler's worker.
pub fn run(command_line: &Request) -> Status {
    let inbox = match Inbox::open() {
        Ok(inbox) => inbox,
        Err(error) => return panics::report(&WorkerError::CannotStart(error)),
    };
    let mut server = Server {
        command_line,
        inbox,
        session: None,
        is_shut_down: false,
        last_edit: Instant::now(),
        last_poll: Instant::now(),
    };
    loop {
        match server.inbox.next(server.time_until_work()) {
            Delivery::Message(Incoming::Notification { method, .. }) if method == "exit" => {
                // The protocol asks for these exit codes.
                return Status::from_success(server.is_shut_down);
            }
            Delivery::Closed => return Status::from_success(server.session.is_none()),
            Delivery::Message(message) => server.handle(message),
            Delivery::TimedOut => server.work(),
        }
    }
}

impl Server<'_> {
    fn time_until_work(&self) -> Duration {
        let has_unchecked = |depth| {
            let session = self.session.as_ref();
            session.is_some_and(|session| session.next_unchecked(depth).is_some())
        };
        if has_unchecked(Depth::Quick) {
            Duration::ZERO
        } else if has_unchecked(Depth::Thorough) {
            PAUSE.saturating_sub(self.last_edit.elapsed())
        } else {
            POLL_INTERVAL.saturating_sub(self.last_poll.elapsed())
        }
    }

    /// Takes one step of the work that no message has asked for.
    fn work(&mut self) {
        if let Some(session) = &mut self.session {
            for depth in [Depth::Quick, Depth::Thorough] {
                if let Some(document) = session.next_unchecked(depth) {
                    return session.check(&document, depth);
                }
            }
            session.refresh_client();
            session.poll_disk();
        }
        self.last_poll = Instant::now();
    }

    fn handle(&mut self, message: Incoming) {
        match message {
            Incoming::Malformed { id, error } => transport::reply(id, Err(error)),
            Incoming::Request { id, method, params } => {
                let answer = AssertUnwindSafe(|| self.answer(&method, params));
                let result = panic::catch_unwind(answer).unwrap_or_else(|payload| {
                    let message = format!("internal error: {}", panic_message(&*payload));
                    Err(ReplyError::new(ErrorCodes::InternalError, message))
                });
                transport::reply(id, result);
            }
            Incoming::Notification { method, params } => {
                // A notification has no reply, so its error goes to the client's log.
                if let Err(error) = self.obey(&method, params) {
                    let message = format!("`{method}` is malformed: {error}");
                    let params = LogMessageParams::new(MessageType::Error, message);
                    transport::notify::<LogMessageNotification>(params);
                }
            }
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, ReplyError> {
        let refuse = |code: ErrorCodes, message| Err(ReplyError::new(code, message));
        match (method, &mut self.session) {
            _ if self.is_shut_down => refuse(ErrorCodes::InvalidRequest, "the server is shut down"),
            ("initialize", None) => {
                let client = ClientCapabilities::new(&params["capabilities"]);
                let answer = client.answer();
                let project = Project::new(self.command_line, workspace_folders(&params));
                self.session = Some(Session::new(client, project));
                Ok(answer)
            }
            (_, None) => refuse(ErrorCodes::ServerNotInitialized, "`initialize` comes first"),
            ("initialize", _) => refuse(ErrorCodes::InvalidRequest, "the server is initialized"),
            ("shutdown", Some(session)) => {
                // A client that has sent all its messages at once still gets its diagnostics.
                while let Some(document) = session.next_unchecked(Depth::Quick) {
                    session.check(&document, Depth::Quick);
                }
                self.session = None;
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (_, Some(session)) => requests::answer(method, params, session, &mut self.inbox),
        }
    }

    /// Obeys a notification. Those that are unknown or come too early are dropped.
    fn obey(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        let Some(session) = &mut self.session else {
            return Ok(());
        };
        match method {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                session.outdate(&uri::to_path(&opened.uri));
                session
                    .documents
                    .open(opened.uri, opened.version, opened.text);
            }
            "textDocument/didChange" => {
                let params: DidChangeTextDocumentParams = from_value(params)?;
                let edited = params.text_document;
                let path = uri::to_path(&edited.text_document_identifier.uri);
                session.outdate(&path);
                session
                    .documents
                    .edit(&path, edited.version, params.content_changes);
                self.last_edit = Instant::now();
            }
            "textDocument/didClose" => {
                let closed = from_value::<DidCloseTextDocumentParams>(params)?.text_document;
                session.close(&uri::to_path(&closed.uri));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => session.poll_disk(),
            "workspace/didChangeWorkspaceFolders" => {
                let event = from_value::<DidChangeWorkspaceFoldersParams>(params)?.event;
                let folders = &mut session.project.folders;
                for removed in event.removed {
                    folders.retain(|folder| *folder != uri::to_path(&removed.uri));
                }
                folders.extend(event.added.iter().map(|added| uri::to_path(&added.uri)));
                session.outdate_all();
            }
            _ => {}
        }
        Ok(())
    }
}

/// The workspace's folders, from the newest of the three ways in which `initialize` can name them.
fn workspace_folders(params: &Value) -> Vec<PathBuf> {
    let to_path = |uri: &Value| Some(uri::to_path(&Uri::from(uri.as_str()?)));
    if let Some(folders) = params["workspaceFolders"].as_array() {
        return Vec::from_iter(folders.iter().filter_map(|folder| to_path(&folder["uri"])));
    }
    let root = to_path(&params["rootUri"]);
    Vec::from_iter(root.or(params["rootPath"].as_str().map(PathBuf::from)))
}
