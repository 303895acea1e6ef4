//! Writes text from a shader into Markdown so that it stays text. A comment in a header that
//! someone else wrote must not become a link, an image or HTML.

/// The characters that can start markup anywhere in a line.
const INLINE_MARKUP: &str = "\\`*_[]<>#|~&!$@";

/// The characters that start a list or underline a heading, at the start of a line or after its
/// first digits.
const BLOCK_MARKUP: &str = "-+=.)";

/// Returns `code` as a block of HLSL.
pub fn code_block(code: &str) -> String {
    // Only a fence that is at least as long as the opening one closes the block.
    let runs = code.split(|character| character != '`');
    let longest_run = runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}hlsl\n{code}\n{fence}")
}

/// Returns Markdown that shows `text` as it is, without the blanks round each line.
pub fn plain_text(text: &str) -> String {
    let mut markdown = String::new();
    for line in text.split(['\n', '\r']).map(str::trim) {
        if !markdown.is_empty() {
            markdown.push('\n');
        }
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        for (offset, character) in line.char_indices() {
            // Some renderers make a link of any bare address.
            let is_in_address = line[offset..].starts_with("://")
                || (character == '.' && line[..offset].ends_with("www"));
            let starts_block = offset == digits && BLOCK_MARKUP.contains(character);
            if INLINE_MARKUP.contains(character) || starts_block || is_in_address {
                markdown.push('\\');
            }
            markdown.push(character);
        }
    }
    markdown.trim_end().into()
}

/// Joins the paragraphs that are not empty.
pub fn paragraphs(mut parts: Vec<String>) -> String {
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n")
}
