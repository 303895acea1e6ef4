//! `hlslc lsp` as an editor sees it, through the protocol. `tests/ide` has the answers in depth,
//! and `tests/interop/neovim.rs` has a real editor.

mod diagnostics;
mod editor;
mod features;
mod positions;
mod protocol;
mod settings;
mod workspace;
