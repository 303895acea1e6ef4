//! One element of a signature: its semantic, its type and its position.

use super::semantics::SemanticInterpretation;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::{Interpolation, Sampling, SystemValue};
use crate::types::{Norm, Scalar};

/// DXIL's `InterpolationMode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InterpolationMode {
    Undefined = 0,
    Constant = 1,
    Linear = 2,
    LinearCentroid = 3,
    LinearNoperspective = 4,
    LinearNoperspectiveCentroid = 5,
    LinearSample = 6,
    LinearNoperspectiveSample = 7,
}

/// One input or output in a signature. It covers a rectangle of rows and columns.
#[derive(Clone, Debug)]
pub struct SignatureElement {
    /// The semantic's name, without its index.
    pub name: String,
    /// The semantic index of each row.
    pub semantic_indices: Vec<u32>,
    /// The system value, or `None` for an element that is packed as plain data.
    pub system_value: Option<SystemValue>,
    /// The type of each component.
    pub scalar: Scalar,
    /// The `snorm` or `unorm` modifier. As in DXC, an element that has one is of no known format,
    /// and by default is not interpolated.
    pub norm: Option<Norm>,
    /// The interpolation, or `None` in a signature that is not interpolated.
    pub interpolation: Option<Interpolation>,
    /// How many components of each of its rows the element takes.
    pub columns: u8,
    /// The output stream of a geometry shader that the element is in. It is 0 in other stages.
    pub stream: u8,
    /// The first row and column, or `None` for an element that is not packed.
    pub start: Option<(u32, u8)>,
    /// A bit for each column that the code reads or writes. Bit 0 is the element's first column.
    pub usage_mask: u8,
    /// A bit for each column whose row the code chooses at run time.
    pub dynamic_index_mask: u8,
    pub(super) interpretation: SemanticInterpretation,
    /// Whether the validator wants every column of the element to be written.
    pub(super) must_be_fully_written: bool,
    pub(super) span: Span,
}

impl SignatureElement {
    /// Returns how many rows the element covers.
    pub fn rows(&self) -> u32 {
        self.semantic_indices.len() as u32
    }

    /// Returns the element's interpolation in DXIL's terms.
    pub fn interpolation_mode(&self) -> InterpolationMode {
        match self.interpolation {
            None => InterpolationMode::Undefined,
            Some(Interpolation::Flat) => InterpolationMode::Constant,
            Some(Interpolation::Perspective(sampling)) => match sampling {
                Sampling::Center => InterpolationMode::Linear,
                Sampling::Centroid => InterpolationMode::LinearCentroid,
                Sampling::Sample => InterpolationMode::LinearSample,
            },
            Some(Interpolation::NoPerspective(sampling)) => match sampling {
                Sampling::Center => InterpolationMode::LinearNoperspective,
                Sampling::Centroid => InterpolationMode::LinearNoperspectiveCentroid,
                Sampling::Sample => InterpolationMode::LinearNoperspectiveSample,
            },
        }
    }

    /// Shifts a mask of the element's columns to where those columns lie in the row.
    pub fn shift_to_start_column(&self, mask: u8) -> u8 {
        match self.start {
            Some((_, start_column)) => mask << start_column,
            None => mask,
        }
    }

    /// Returns the mask of the row's components that the element covers.
    pub fn mask(&self) -> u8 {
        self.shift_to_start_column((1 << self.columns) - 1)
    }

    /// Whether the element is `SV_Depth` or one of its conservative forms.
    pub fn is_depth(&self) -> bool {
        matches!(
            self.system_value,
            Some(SystemValue::Depth | SystemValue::DepthGreaterEqual | SystemValue::DepthLessEqual)
        )
    }

    /// Makes an error whose message is the semantic's name and then the given text.
    pub(super) fn error(&self, problem: &str) -> Box<Diagnostic> {
        let message = format!("`{}` {problem}", self.name);
        Diagnostic::error(Code::DxilSignature, self.span, message).into()
    }
}
