//! The `hlslc` command.

fn main() {}
