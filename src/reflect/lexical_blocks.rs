//! The statements that declare variables of their own, so that a debugger shows a variable only in its scope.

use crate::base::{SourceMap, Span};

pub struct Block {
    pub span: Span,
    pub parent: Option<usize>,
}

/// In the order of their starts, and each after those that hold it.
pub struct Blocks<'a> {
    sources: &'a SourceMap,
    blocks: Vec<Block>,
}

impl<'a> Blocks<'a> {
    pub fn new(sources: &'a SourceMap, statements: &[Span]) -> Blocks<'a> {
        let mut sites: Vec<Span> = statements.iter().map(|&span| sources.site(span)).collect();
        sites.sort_unstable_by_key(|site| (site.start, !site.end));
        sites.dedup();
        let mut this = Blocks {
            sources,
            blocks: Vec::new(),
        };
        for span in sites {
            this.blocks.push(Block {
                span,
                parent: this.holding(span.start),
            });
        }
        this
    }

    /// The innermost that `span` starts in.
    pub fn round(&self, span: Span) -> Option<usize> {
        self.holding(self.sources.site(span).start)
    }

    fn holding(&self, position: u32) -> Option<usize> {
        let last_begun = self
            .blocks
            .partition_point(|block| block.span.start <= position)
            .checked_sub(1);
        std::iter::successors(last_begun, |&block| self[block].parent)
            .find(|&block| position < self[block].span.end)
    }
}

impl std::ops::Index<usize> for Blocks<'_> {
    type Output = Block;

    fn index(&self, index: usize) -> &Block {
        &self.blocks[index]
    }
}
