//! Direct3D's rules for the elements of a signature: for each element alone, for the elements of
//! one signature together, and for a pixel shader's inputs and outputs.

use rustc_hash::FxHashSet;

use super::element::SignatureElement;
use super::packing::MAX_ROWS;
use super::semantics::{SemanticInterpretation, SemanticType, SignatureKind, semantic_info};
use super::{Signature, Signatures};
use crate::base::Result;
use crate::ir::{Interpolation, Sampling, SystemValue};
use crate::types::Scalar;

const MAX_SEMANTIC_NAME_LENGTH: usize = 64;

impl SignatureElement {
    /// Checks Direct3D's rules for the element's name, type and interpolation.
    pub(super) fn check(&self) -> Result<()> {
        self.check_limits()?;
        self.check_system_value_type()?;

        let is_tess_factor = self.interpretation == SemanticInterpretation::TessFactor;
        if is_tess_factor && self.semantic_indices[0] > 0 {
            return Err(self.error("must start at index 0"));
        }
        let is_interpolated = !matches!(self.interpolation, None | Some(Interpolation::Flat));
        if is_interpolated && !self.scalar.is_float() {
            return Err(self.error("is an integer, so it cannot be interpolated"));
        }
        Ok(())
    }

    /// Checks the limits that hold for every semantic.
    fn check_limits(&self) -> Result<()> {
        if self.name.len() > MAX_SEMANTIC_NAME_LENGTH {
            let problem = format!("is longer than {MAX_SEMANTIC_NAME_LENGTH} characters");
            return Err(self.error(&problem));
        }
        if self.scalar.bits() == 64 {
            return Err(self.error("cannot have a 64-bit type"));
        }
        if self.semantic_indices.len() > MAX_ROWS {
            let problem = format!("takes more than the {MAX_ROWS} rows of a signature");
            return Err(self.error(&problem));
        }
        // The indices count up from row to row, so they are out of order only if they overflowed.
        if !self.semantic_indices.is_sorted() {
            let problem = format!("cannot have an index above {}", u32::MAX);
            return Err(self.error(&problem));
        }
        Ok(())
    }

    /// Checks that the element has the type that its system value needs.
    fn check_system_value_type(&self) -> Result<()> {
        let is_float = self.scalar.is_float();
        let is_scalar = self.columns == 1;
        match semantic_info(self.system_value).allowed_type {
            SemanticType::AnyFloats if !is_float => {
                Err(self.error("must have a floating-point type"))
            }
            SemanticType::Float if !is_float || !is_scalar => Err(self.error("must be a `float`")),
            SemanticType::FloatVector(length) if !is_float || self.columns != length => {
                Err(self.error(&format!("must be a `float{length}`")))
            }
            SemanticType::FloatVector(_) if self.interpolation == Some(Interpolation::Flat) => {
                Err(self.error("cannot be `nointerpolation`"))
            }
            SemanticType::Uint if is_float || !is_scalar => Err(self.error("must be a `uint`")),
            SemanticType::Bool if self.scalar != Scalar::Bool || !is_scalar => {
                Err(self.error("must be a `bool`"))
            }
            _ => Ok(()),
        }
    }
}

impl Signature {
    /// Checks that no two rows of one stream have the same semantic name and index. Case does not
    /// matter in a name.
    pub(super) fn check_duplicate_semantics(&self) -> Result<()> {
        let mut seen = FxHashSet::default();
        for element in &self.elements {
            let name = element.name.to_ascii_uppercase();
            for &index in &element.semantic_indices {
                if !seen.insert((name.clone(), index, element.stream)) {
                    return Err(element.error(&format!("has the index {index} twice")));
                }
            }
        }
        Ok(())
    }
}

impl Signatures {
    /// Checks the rules for a pixel shader's depth outputs and barycentrics. No other stage has
    /// these system values.
    pub(super) fn check_pixel_rules(&self) -> Result<()> {
        let inputs = &self[SignatureKind::Input];
        check_depth_output(inputs, &self[SignatureKind::Output])?;
        check_barycentrics(inputs)
    }
}

/// A shader can have one depth output. If that is `SV_DepthGreaterEqual` or `SV_DepthLessEqual`,
/// then `SV_Position` must not be taken at the pixel's center, unless the shader runs per sample.
fn check_depth_output(inputs: &Signature, outputs: &Signature) -> Result<()> {
    let mut depths = outputs.elements.iter().filter(|element| element.is_depth());
    let Some(depth) = depths.next() else {
        return Ok(());
    };
    if let Some(second) = depths.next() {
        return Err(second.error("is a second depth output"));
    }

    let is_conservative = depth.system_value != Some(SystemValue::Depth);
    if is_conservative
        && let Some(position) = inputs.find(SystemValue::Position)
        && position.interpolation == Some(Interpolation::NoPerspective(Sampling::Center))
        && !inputs.is_per_sample()
    {
        let problem = "must be `centroid` or `sample` in a shader that writes a bounded depth";
        return Err(position.error(problem));
    }
    Ok(())
}

/// Of two `SV_Barycentrics` inputs, one must have perspective correction and the other must not.
fn check_barycentrics(inputs: &Signature) -> Result<()> {
    let has_perspective = |element: &SignatureElement| {
        matches!(element.interpolation, Some(Interpolation::Perspective(_)))
    };
    let barycentrics: Vec<_> = inputs.find_all(SystemValue::Barycentrics).collect();
    if let [first, second] = barycentrics[..]
        && has_perspective(first) == has_perspective(second)
    {
        return Err(second.error("can come twice only if exactly one is `noperspective`"));
    }
    Ok(())
}
