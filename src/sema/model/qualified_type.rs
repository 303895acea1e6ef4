//! A type together with the keywords that were written on it.

use crate::target::Majorness;
use crate::types::{Coherence, MajornessSource, Norm, Ty};

/// A type with the keywords that a typedef or a template argument carries along. They are not part
/// of [`Ty`], since they do not make two types differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct QualifiedType {
    pub ty: Ty,
    /// The order of a matrix in memory, if a keyword or `#pragma pack_matrix` has set it.
    pub majorness: Option<(Majorness, MajornessSource)>,
    /// `snorm` or `unorm`.
    pub norm: Option<Norm>,
    pub is_const: bool,
    pub coherence: Coherence,
    /// Whether this is a reference to the type, which only `__decltype` can give.
    pub is_reference: bool,
}

impl From<Ty> for QualifiedType {
    fn from(ty: Ty) -> QualifiedType {
        QualifiedType {
            ty,
            majorness: None,
            norm: None,
            is_const: false,
            coherence: Coherence::Plain,
            is_reference: false,
        }
    }
}
