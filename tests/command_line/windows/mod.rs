//! What the command does differently on Windows. `tests/windows/run` runs these tests under Wine.

mod console;
mod in_use;
mod paths;
mod patterns;
