//! The keywords that say who is to see a thread's writes to a resource.

/// How far the writes to a resource become visible after a barrier. Each variant includes the ones
/// before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Coherence {
    /// The resource has neither keyword.
    #[default]
    Plain,
    /// `reordercoherent`: a thread sees its own writes after it has been reordered, which may move
    /// it to another processor. Only DXIL can reorder threads, so SPIR-V ignores this.
    Reorder,
    /// `globallycoherent`: every thread of the device sees the writes.
    Global,
}

impl Coherence {
    /// The keyword in HLSL. It is empty for [`Coherence::Plain`].
    pub fn keyword(self) -> &'static str {
        match self {
            Coherence::Plain => "",
            Coherence::Reorder => "reordercoherent",
            Coherence::Global => "globallycoherent",
        }
    }
}
