//! Which HLSL the front end accepts, and what it takes the source to mean. The values that shaders
//! compute are tested in `tests/cases`.

mod builtins;
mod checker;
mod coherence;
mod declarations;
mod entry_points;
mod overloads;
