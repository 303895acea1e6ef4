//! Where a piece of a shader came from.

/// A range of positions, which the [`SourceMap`](super::SourceMap) turns into a file and a line.
///
/// Each inclusion of a file and each expansion of a macro has a run of positions of its own. The
/// two ends of a span may lie in different runs, so `end` may be less than `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of something that has no source, such as a flag. No file has position 0.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    /// The span from the start of `self` to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span {
            start: self.start,
            end: last.end,
        }
    }
}
