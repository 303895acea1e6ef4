//! Direct3D's rules for the elements of a signature.

use rustc_hash::FxHashSet;

use super::element::SignatureElement;
use super::packing::MAX_ROWS;
use super::semantics::{SemanticInterpretation, SemanticType, SignatureKind, semantic_info};
use super::{Signature, Signatures};
use crate::base::Result;
use crate::ir::{Interpolation, Sampling, SystemValue};
use crate::types::Scalar;

const LONGEST_SEMANTIC: usize = 64;

impl SignatureElement {
    /// Checks Direct3D's rules for the element's name, type and interpolation.
    pub(super) fn check(&self) -> Result<()> {
        let (info, float) = (semantic_info(self.system_value), self.scalar.is_float());

        let problem = match info.allowed_type {
            _ if self.name.len() > LONGEST_SEMANTIC => {
                format!("is longer than {LONGEST_SEMANTIC} characters")
            }
            _ if self.scalar.bits() == 64 => "cannot have a 64-bit type".into(),
            _ if self.semantic_indices.len() > MAX_ROWS => {
                format!("takes more than the {MAX_ROWS} rows of a signature")
            }
            _ if !self.semantic_indices.is_sorted() => {
                format!("cannot have an index above {}", u32::MAX)
            }
            SemanticType::Floats(0) if !float => "must have a floating-point type".into(),
            SemanticType::Floats(1) if !float || self.columns != 1 => "must be a `float`".into(),
            SemanticType::Floats(lanes @ 2..) if !float || self.columns != lanes => {
                format!("must be a `float{lanes}`")
            }
            SemanticType::Floats(2..) if self.interpolation == Some(Interpolation::Flat) => {
                "cannot be `nointerpolation`".into()
            }
            SemanticType::Uint if float || self.columns != 1 => "must be a `uint`".into(),
            SemanticType::Bool if self.scalar != Scalar::Bool || self.columns != 1 => {
                "must be a `bool`".into()
            }
            _ if self.interpretation == SemanticInterpretation::TessFactor
                && self.semantic_indices[0] > 0 =>
            {
                "must start at index 0".into()
            }
            _ if !float && self.interpolation_mode() > 1 => {
                "is an integer, so it cannot be interpolated".into()
            }
            _ => return Ok(()),
        };
        Err(self.error(&problem))
    }
}

impl Signature {
    /// Checks that no two rows of one stream have the same semantic name and index.
    pub(super) fn check_overlaps(&self) -> Result<()> {
        let mut taken = FxHashSet::default();
        for element in &self.elements {
            let name = element.name.to_ascii_uppercase();
            if let Some(index) = element
                .semantic_indices
                .iter()
                .find(|&&index| !taken.insert((name.clone(), index, element.stream)))
            {
                return Err(element.error(&format!("has the index {index} twice")));
            }
        }
        Ok(())
    }
}

impl Signatures {
    /// Checks the rules for a pixel shader's depth outputs and barycentrics.
    pub(super) fn check_pixel_rules(&self) -> Result<()> {
        let (inputs, mut depths) = (
            &self[SignatureKind::Input],
            self[SignatureKind::Output]
                .elements
                .iter()
                .filter(|each| each.is_depth()),
        );
        let bounded = depths
            .next()
            .is_some_and(|depth| depth.system_value != Some(SystemValue::Depth));
        if let Some(second) = depths.next() {
            return Err(second.error("is a second depth output"));
        }
        let at_center = |position: &&SignatureElement| {
            position.interpolation == Some(Interpolation::NoPerspective(Sampling::Center))
        };
        if let Some(position) = inputs
            .find(SystemValue::Position)
            .filter(at_center)
            .filter(|_| bounded && !inputs.is_per_sample())
        {
            return Err(position
                .error("must be `centroid` or `sample` in a shader that writes a bounded depth"));
        }
        let weights = inputs
            .elements
            .iter()
            .filter(|element| element.system_value == Some(SystemValue::Barycentrics));
        let corrected = |element: &SignatureElement| {
            matches!(element.interpolation, Some(Interpolation::Perspective(_)))
        };
        match weights.collect::<Vec<_>>()[..] {
            [first, second] if corrected(first) == corrected(second) => {
                Err(second.error("can come twice only if exactly one is `noperspective`"))
            }
            _ => Ok(()),
        }
    }
}
