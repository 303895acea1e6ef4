//! `hlslc lsp`: a server for the Language Server Protocol, on standard input and output.
//!
//! The answers come from [`crate::ide`], which knows nothing of the protocol. This module adds what
//! an editor needs round them:
//!
//! | Files | Job |
//! |---|---|
//! | `transport`, `inbox` | Read and write messages, and cancel the requests that are stale |
//! | `server`, `capabilities` | Run the main loop, and agree on features with the client |
//! | `documents`, `text`, `uri` | Hold the unsaved text, and convert positions and names |
//! | `settings`, `project` | Find a file's flags, and analyse the file under them |
//! | `workspace`, `includer` | Know which files include which, and choose a context for a header |
//! | `session`, `diagnostics` | Keep each open document's analysis and diagnostics up to date |
//! | `requests` | Turn each request into a query, and the result into the protocol's types |
//!
//! One thread reads messages, and one other does everything else. An analysis takes milliseconds,
//! so nothing is gained by running two at once.

mod capabilities;
mod diagnostics;
mod documents;
mod inbox;
mod includer;
mod project;
mod requests;
mod server;
mod session;
mod settings;
mod text;
mod transport;
mod uri;
mod workspace;

pub use self::server::run;
use super::arguments::Invocation;
use crate::base::Result;
use crate::driver::flags::usage_error;

/// Fails if the flags of the command line do not suit the server.
pub fn validate(invocation: &Invocation) -> Result<()> {
    if invocation.names_output() {
        let message = "`hlslc lsp` writes no files, so it takes no flag that names an output";
        return Err(usage_error(message).into());
    }
    // The job is made only to find flags that contradict each other.
    invocation.request.job()?;
    Ok(())
}
