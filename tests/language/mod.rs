//! Which HLSL the front end accepts, and what it takes the source to mean. The values that shaders
//! compute are tested in `tests/cases`.

mod builtins;
mod checker;
mod coherence;
mod cpp_features;
mod declarations;
mod entry_points;
mod lookup;
mod noinline;
mod rare_constructs;

/// Asserts that `text`, such as a diagnostic or a dump of the IR, contains `words`.
#[track_caller]
fn assert_contains(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in\n{text}");
}
