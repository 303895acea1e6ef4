//! The editor's queries, asked of `hlslc::ide` with no protocol between.

mod colours;
mod edits;
mod fixture;
mod hover;
mod navigation;
mod rename;
mod sweep;
mod typing;
