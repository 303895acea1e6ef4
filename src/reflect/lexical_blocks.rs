//! The tree of lexical blocks in the source, for debug information.
//!
//! A lexical block is a statement that declares variables of its own. A debugger needs the blocks
//! so that it shows each variable only while the variable is in scope.
//!
//! ```text
//! for (int i = 0; i < n; i++)    block 0, which declares `i`
//! {                              block 1, which declares `x`; its parent is block 0
//!     float x = data[i];
//! }
//! ```
//!
//! The IR keeps only a list of these statements' spans. The nesting is recovered by sorting them.

use std::cmp::Reverse;

use crate::base::{SourceMap, Span};

/// A statement that has a scope of its own.
pub struct LexicalBlock {
    /// The statement's text, or the macro invocation that produced the statement.
    pub span: Span,
    /// The index of the innermost block that encloses this one.
    pub parent: Option<usize>,
}

/// The lexical blocks of a module. Index it with a block's number to get the [`LexicalBlock`].
pub struct LexicalBlocks<'a> {
    sources: &'a SourceMap,
    /// The blocks, sorted by where they start. A block comes after all those that enclose it.
    blocks: Vec<LexicalBlock>,
}

impl<'a> LexicalBlocks<'a> {
    /// Builds the tree from the spans of the statements, which may come in any order.
    pub fn new(sources: &'a SourceMap, statements: &[Span]) -> LexicalBlocks<'a> {
        // Of two blocks that start together, the longer one is the outer one. The statements of one
        // macro invocation all get that invocation's span, and become one block.
        let mut spans: Vec<Span> = statements.iter().map(|&span| sources.site(span)).collect();
        spans.sort_unstable_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup();

        let mut tree = LexicalBlocks {
            sources,
            blocks: Vec::new(),
        };
        for span in spans {
            let parent = tree.innermost_at(span.start);
            tree.blocks.push(LexicalBlock { span, parent });
        }
        tree
    }

    /// The index of the innermost block around the start of `span`.
    pub fn round(&self, span: Span) -> Option<usize> {
        self.innermost_at(self.sources.site(span).start)
    }

    /// The index of the innermost block that contains a position in the source.
    fn innermost_at(&self, position: u32) -> Option<usize> {
        // The answer is the last block to start at or before the position, or one of its ancestors.
        let started = self
            .blocks
            .partition_point(|block| block.span.start <= position);
        if started == 0 {
            return None;
        }
        let mut index = started - 1;
        while self[index].span.end <= position {
            index = self[index].parent?;
        }
        Some(index)
    }
}

impl std::ops::Index<usize> for LexicalBlocks<'_> {
    type Output = LexicalBlock;

    fn index(&self, index: usize) -> &LexicalBlock {
        &self.blocks[index]
    }
}
