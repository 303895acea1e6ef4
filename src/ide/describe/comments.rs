//! Finds the comment that belongs to a declaration: the one just above it, or else the one at the
//! end of its line.

use std::ops::Range;

use super::markdown;
use crate::ide::files::File;
use crate::syntax::{RawToken, TokenKind};

/// Returns the comment on the declaration or the macro at `extent`, as Markdown. It may be empty.
pub fn comment_on(file: &File, extent: Range<usize>) -> String {
    let mut comments = comments_above(file, extent.start);
    if comments.is_empty() {
        comments = comment_after(file, extent);
    }

    let mut lines = Vec::new();
    for comment in comments {
        let text = &file.text()[comment.range()];
        // Drop what Doxygen adds to the opening, and the stars down the side of a block.
        let inside = text[2..].strip_suffix("*/").unwrap_or(&text[2..]);
        let mut inner_lines = inside.trim_start_matches(['/', '*', '!']).lines();
        lines.extend(inner_lines.next());
        lines.extend(inner_lines.map(|line| line.trim_start().trim_start_matches('*')));
    }
    markdown::plain_text(&lines.join("\n"))
}

/// Returns the comments that have lines to themselves just before the code at `offset`.
fn comments_above(file: &File, offset: usize) -> &[RawToken] {
    let tokens = file.tokens();
    let mut end = tokens.partition_point(|token| token.range().start < offset);
    if let Some(hash) = tokens.get(end).and_then(|token| token.directive) {
        end = hash as usize;
    }
    // The extent of a declaration starts inside the brackets of its first attribute.
    while end > 0 && tokens[end - 1].kind == TokenKind::OpenBracket {
        end -= 1;
    }

    let mut start = end;
    while start > 0 && start < tokens.len() && tokens[start - 1].is_comment() {
        let has_own_line = start == 1 || line_breaks_before(file, start - 1) > 0;
        if !has_own_line || line_breaks_before(file, start) > 1 {
            break;
        }
        start -= 1;
    }
    &tokens[start..end]
}

/// Returns the comment that follows `extent` on its line, if the extent has only one line.
fn comment_after(file: &File, extent: Range<usize>) -> &[RawToken] {
    let tokens = file.tokens();
    let mut next = tokens.partition_point(|token| token.range().start < extent.end);
    if tokens
        .get(next)
        .is_some_and(|token| token.kind == TokenKind::Comma)
    {
        next += 1;
    }
    match tokens.get(next) {
        Some(token)
            if token.is_comment()
                && !file.text()[extent.start..token.range().start].contains('\n') =>
        {
            &tokens[next..=next]
        }
        _ => &[],
    }
}

/// Counts the line breaks between the token at `position` and the one before it.
fn line_breaks_before(file: &File, position: usize) -> usize {
    let tokens = file.tokens();
    let gap = tokens[position - 1].range().end..tokens[position].range().start;
    file.text()[gap].matches('\n').count()
}
