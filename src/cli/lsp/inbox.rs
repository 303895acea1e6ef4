//! The queue of messages that have arrived, from which cancelled and stale requests are removed.
//!
//! A request is *stale* once a later edit of its document has arrived, because its answer would
//! point into text that is gone. A thread of its own reads the input, so the queue can see such
//! messages before their turn.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use lsp_types::LspErrorCodes;
use serde_json::Value;

use super::transport::{self, Incoming, ReplyError};

/// The requests that are never stale. Editors ask for these while the user types on, and then
/// narrow the answer themselves.
const OUTLIVE_EDITS: [&str; 2] = ["textDocument/completion", "textDocument/signatureHelp"];

/// The messages that wait for the main loop.
pub struct Inbox {
    arrivals: Receiver<Incoming>,
    queue: VecDeque<Incoming>,
    /// The latest request that has been handed out.
    current: Option<CurrentRequest>,
}

struct CurrentRequest {
    id: Value,
    /// The URI of the document whose edits make the request stale.
    document: Option<Value>,
    /// Why the work on the request should stop, if it should.
    interruption: Option<ReplyError>,
}

/// The result of a wait for a message.
pub enum Delivery {
    Message(Incoming),
    TimedOut,
    /// The client has closed the input.
    Closed,
}

impl Inbox {
    /// Starts the thread that reads standard input.
    pub fn open() -> io::Result<Inbox> {
        let (sender, arrivals) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut input = io::stdin().lock();
            while let Ok(message) = transport::read(&mut input) {
                _ = sender.send(message);
            }
        })?;
        Ok(Inbox {
            arrivals,
            queue: VecDeque::new(),
            current: None,
        })
    }

    /// Returns the next message, for which it waits no longer than `timeout`.
    pub fn next(&mut self, timeout: Duration) -> Delivery {
        loop {
            self.take_arrivals();
            if let Some(message) = self.queue.pop_front() {
                if let Incoming::Request { id, method, params } = &message {
                    self.current = Some(CurrentRequest {
                        id: id.clone(),
                        document: invalidating_document(method, params).cloned(),
                        interruption: None,
                    });
                }
                return Delivery::Message(message);
            }
            match self.arrivals.recv_timeout(timeout) {
                Ok(message) => self.add(message),
                Err(RecvTimeoutError::Timeout) => return Delivery::TimedOut,
                Err(RecvTimeoutError::Disconnected) => return Delivery::Closed,
            }
        }
    }

    /// Fails if the request that is being answered has been cancelled or has become stale. Long
    /// work calls this between its steps.
    pub fn check_interruption(&mut self) -> Result<(), ReplyError> {
        self.take_arrivals();
        let current = self.current.as_ref();
        match current.and_then(|current| current.interruption.clone()) {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    fn take_arrivals(&mut self) {
        while let Ok(message) = self.arrivals.try_recv() {
            self.add(message);
        }
    }

    fn add(&mut self, message: Incoming) {
        if let Incoming::Notification { method, params } = &message {
            if method == "$/cancelRequest" {
                let error = ReplyError::new(LspErrorCodes::RequestCancelled, "cancelled");
                return self.cancel(error, |id, _| *id == params["id"]);
            }
            if method == "textDocument/didChange" {
                let edited = &params["textDocument"]["uri"];
                let error = ReplyError::new(LspErrorCodes::ContentModified, "the text has changed");
                self.cancel(error, |_, document| document == Some(edited));
            }
        }
        self.queue.push_back(message);
    }

    /// Answers with `error` each request whose id and document `is_affected` accepts.
    fn cancel(&mut self, error: ReplyError, is_affected: impl Fn(&Value, Option<&Value>) -> bool) {
        if let Some(current) = &mut self.current
            && is_affected(&current.id, current.document.as_ref())
        {
            current.interruption = Some(error.clone());
        }
        self.queue.retain(|message| match message {
            Incoming::Request { id, method, params }
                if is_affected(id, invalidating_document(method, params)) =>
            {
                transport::reply(id.clone(), Err(error.clone()));
                false
            }
            _ => true,
        });
    }
}

/// The URI of the document whose edits make a request stale, if there is one.
fn invalidating_document<'p>(method: &str, params: &'p Value) -> Option<&'p Value> {
    if OUTLIVE_EDITS.contains(&method) {
        return None;
    }
    params.pointer("/textDocument/uri")
}
