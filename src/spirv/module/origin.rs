//! What the writer remembers of how an id was made, so that later instructions can be simplified.

use rspirv::spirv::Word;

use super::instruction::IdList;

/// How an id was made. [`super::composite`] sets and reads most of these.
#[derive(Clone, Default)]
pub enum IdOrigin {
    /// Nothing useful is known.
    #[default]
    Unknown,
    /// The id is a vector type with this element type and this number of lanes.
    VectorType { element: Word, lanes: u32 },
    /// The id is an `OpConstant`, an `OpConstantTrue` or an `OpConstantFalse`.
    ScalarConstant,
    /// The id is an `OpConstantNull`.
    Zero,
    /// The id is an `OpUndef`.
    Undefined,
    /// The id is the part at `index` of the composite `whole`.
    Extracted { whole: Word, index: u32 },
    /// The id is a composite of these parts. The parts of a vector are its scalars.
    Constructed(IdList),
}
