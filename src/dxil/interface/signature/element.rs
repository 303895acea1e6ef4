//! One element of a signature: its semantic, its type and its position.

use super::semantics::SemanticInterpretation;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::{Interpolation, Sampling, SystemValue};
use crate::types::{Norm, Scalar};

/// One input or output in a signature. It covers a rectangle of rows and columns.
#[derive(Clone, Debug)]
pub struct SignatureElement {
    /// The semantic's name, without its index.
    pub name: String,
    /// The semantic index of each row.
    pub semantic_indices: Vec<u32>,
    /// The system value, or `None` for an element that is packed as plain data.
    pub system_value: Option<SystemValue>,
    pub scalar: Scalar,
    /// As in DXC, `snorm` or `unorm` makes an element of no known format, which by default is not interpolated.
    pub norm: Option<Norm>,
    /// The interpolation, or `None` in a signature that is not interpolated.
    pub interpolation: Option<Interpolation>,
    pub columns: u8,
    pub stream: u8,
    /// The first row and column, or `None` for an element that is not packed.
    pub start: Option<(u32, u8)>,
    /// A bit for each column that the code reads or writes.
    pub usage_mask: u8,
    /// A bit for each column whose row the code chooses at run time.
    pub dynamic_index_mask: u8,
    pub(super) interpretation: SemanticInterpretation,
    /// Whether the validator wants every column of the element to be written.
    pub(super) is_required: bool,
    pub(super) span: Span,
}

impl SignatureElement {
    /// Returns how many rows the element covers.
    pub fn rows(&self) -> u32 {
        self.semantic_indices.len() as u32
    }

    /// Returns the element's number in DXIL's `InterpolationMode`.
    pub fn interpolation_mode(&self) -> u8 {
        let sampled = |sampling, center, centroid, sample| match sampling {
            Sampling::Center => center,
            Sampling::Centroid => centroid,
            Sampling::Sample => sample,
        };
        match self.interpolation {
            None => 0,
            Some(Interpolation::Flat) => 1,
            Some(Interpolation::Perspective(sampling)) => sampled(sampling, 2, 3, 6),
            Some(Interpolation::NoPerspective(sampling)) => sampled(sampling, 4, 5, 7),
        }
    }

    /// Shifts a mask of the element's columns to where those columns lie in the row.
    pub fn shift_to_start_column(&self, columns: u8) -> u8 {
        columns << self.start.map_or(0, |(_, column)| column)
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
        Diagnostic::error(
            Code::DxilSignature,
            self.span,
            format!("`{}` {problem}", self.name),
        )
        .into()
    }
}
