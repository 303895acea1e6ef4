//! Makes source text for tests, and normalizes the text that they get back.

/// A minimal pixel shader, for tests in which the shader's contents do not matter.
pub const PLAIN: &str = "float4 main() : SV_Target { return 1; }\n";

/// Returns `count` copies of `text`. In each copy, `@` becomes the copy's number counting from 0,
/// and `$` becomes its number counting from 1.
///
/// ```text
/// numbered(2, "int v$ = v@; ")  ->  "int v1 = v0; int v2 = v1; "
/// ```
pub fn numbered(count: usize, text: &str) -> String {
    let mut copies = String::new();
    for index in 0..count {
        copies += &text
            .replace('@', &index.to_string())
            .replace('$', &(index + 1).to_string());
    }
    copies
}

/// Trims each line and turns each run of spaces into one, so that a test can match the rows of a
/// table whatever the widths of its columns.
pub fn squeeze_spaces(text: &str) -> String {
    let mut squeezed = String::new();
    for line in text.lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        squeezed += &words.join(" ");
        squeezed.push('\n');
    }
    squeezed
}
