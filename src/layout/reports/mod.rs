//! The reports of `hlslc layout` that show a shader's buffers under one configuration.
//!
//! | Function      | Flag          | What it shows                                       |
//! |---------------|---------------|-----------------------------------------------------|
//! | [`table()`]   | none          | Offsets, sizes, strides, majorness and padding      |
//! | [`json()`]    | `--emit json` | The same facts, for programs                        |
//! | [`map()`]     | `--map`       | The buffer's 16-byte rows, as text                  |
//! | [`svg()`]     | `--emit svg`  | The same rows, as a picture                         |
//! | [`explain()`] | `--explain`   | The rule that put one member where it is            |
//! | [`decode()`]  | `--decode`    | The values that a shader would read from a raw dump |
//!
//! `grid` and `panels` arrange what `map` and `svg` draw, which may be several configurations.
//! `cast_trace` is a part of `explain`. `views` gives the same facts to the playground.

mod cast_trace;
mod decode;
mod explain;
mod grid;
mod json;
mod map;
mod panels;
mod svg;
mod table;
mod views;

pub use decode::decode;
pub use explain::explain;
pub use json::json;
pub use map::map;
pub use svg::svg;
pub use table::table;
pub use views::{cast_view, layout_view, range_json};
