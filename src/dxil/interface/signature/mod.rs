//! The signatures of an entry point.
//!
//! A signature lists the inputs or the outputs that pass between two stages. It is a grid of up to
//! 32 rows of four components, in which each element covers a rectangle:
//!
//! ```text
//! float4 position : SV_Position;      row 0   position.xyzw
//! float2 uv       : TEXCOORD0;        row 1   uv.xy  fog.x  -
//! float  fog      : FOG;
//! ```
//!
//! `layout` makes an `element` for each input and output, as the table in `semantics` says, and has
//! `packing` place it. `checks` has Direct3D's rules for the result. After optimization, `access`
//! records which components the code uses.

mod access;
mod checks;
mod element;
mod layout;
mod packing;
mod semantics;

use rustc_hash::FxHashMap;

pub use self::access::SignatureAccess;
pub use self::element::SignatureElement;
pub use self::semantics::{SignatureKind, semantic_info};
use crate::dxil::ops::Op;
use crate::ir::{GlobalId, Interpolation, Sampling, SystemValue};

/// How many output streams a geometry shader can have.
pub const MAX_STREAMS: u8 = 4;

/// Where the code finds an input or an output.
#[derive(Clone, Copy, Debug)]
pub enum VaryingLocation {
    /// The value is the result of this op, as a thread's id is.
    Op(Op),
    /// The value is always zero.
    Zero,
    /// The value is in the element with this index in one of the signatures.
    Element {
        signature_kind: SignatureKind,
        index: u32,
        rows: u32,
    },
    /// The value is in render targets, each of which has an element of the output signature.
    /// `first` is the index of the first such element.
    Targets { first: u32, count: u32 },
}

/// One signature: the inputs, the outputs, or the patch constants or primitives of an entry point.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    /// The elements. Ops and metadata refer to an element by its index here.
    pub elements: Vec<SignatureElement>,
}

impl Signature {
    /// Returns the first element that holds this system value.
    pub fn find(&self, system: SystemValue) -> Option<&SignatureElement> {
        self.find_all(system).next()
    }

    /// Returns every element that holds this system value.
    pub fn find_all(&self, system: SystemValue) -> impl Iterator<Item = &SignatureElement> {
        self.elements
            .iter()
            .filter(move |element| element.system_value == Some(system))
    }

    /// Returns how many components of a stream there are up to the last that an element covers,
    /// counting four for each row.
    pub fn component_count(&self, stream: u8) -> u32 {
        let mut count = 0;
        for element in &self.elements {
            if element.stream == stream
                && let Some((row, column)) = element.start
            {
                let last_row = row + element.rows() - 1;
                count = count.max(last_row * 4 + u32::from(column + element.columns));
            }
        }
        count
    }

    /// Returns how many rows of a stream there are up to the last that an element covers.
    pub fn rows(&self, stream: u8) -> u32 {
        self.component_count(stream).div_ceil(4)
    }

    /// Whether a pixel shader with these inputs runs once for each sample.
    pub fn is_per_sample(&self) -> bool {
        self.elements.iter().any(|element| {
            let is_interpolated_at_sample = matches!(
                element.interpolation,
                Some(
                    Interpolation::Perspective(Sampling::Sample)
                        | Interpolation::NoPerspective(Sampling::Sample)
                )
            );
            is_interpolated_at_sample || element.system_value == Some(SystemValue::SampleIndex)
        })
    }
}

/// The three signatures of an entry point. Indexing by a [`SignatureKind`] gives one of them.
#[derive(Debug, Default)]
pub struct Signatures {
    by_kind: [Signature; 3],
    /// The location of each input and output variable of the IR.
    locations: FxHashMap<GlobalId, VaryingLocation>,
}

impl Signatures {
    /// Returns where the code finds one of the entry point's inputs or outputs.
    pub fn location_of(&self, global: GlobalId) -> VaryingLocation {
        self.locations[&global]
    }
}

impl std::ops::Index<SignatureKind> for Signatures {
    type Output = Signature;

    fn index(&self, kind: SignatureKind) -> &Signature {
        &self.by_kind[kind as usize]
    }
}
