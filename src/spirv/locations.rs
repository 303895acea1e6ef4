//! Gives locations to the inputs, or to the outputs, of an entry point, as DXC does. Unused ones are numbered too.
//!
//! Either all have `[[vk::location]]` or none does. Without it `SV_TargetN` is at N, and the rest follow in order.

use rustc_hash::FxHashMap;

use crate::base::limits::SPIRV_LOCATIONS;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Global, SystemValue, Varying};
use crate::types::{Ty, TyKind, Types};

/// A varying's semantic with its index, which is left out if it is 0 and was not written.
pub fn semantic(global: &Global, varying: &Varying) -> String {
    let indexed = format!("{}{}", varying.semantic, varying.index);
    if varying.index > 0 || global.name == indexed { indexed } else { varying.semantic.clone() }
}

/// A location holds 16 bytes, and each row of a matrix has its own.
fn span_of(types: &Types, ty: Ty) -> u32 {
    match types.kind(ty) {
        TyKind::Array(element, length) => span_of(types, element).saturating_mul(length.unwrap_or(1)),
        _ if super::builder::is_flat(ty) => (ty.element().bytes() * u32::from(ty.lanes())).div_ceil(16),
        _ => span_of(types, types.part(ty, 0)) * u32::from(ty.shape().grid().0),
    }
}

/// The first location of each of `varyings`.
pub fn assign(types: &Types, varyings: &[(&Global, &Varying)], alphabetical: bool) -> Result<Vec<u32>> {
    if let Some((placed, _)) = varyings.iter().find(|(_, varying)| varying.location.is_some())
        && let Some((unplaced, varying)) = varyings.iter().find(|(_, varying)| varying.location.is_none())
    {
        let message = format!("`{}` needs `[[vk::location]]`, because another has it", semantic(unplaced, varying));
        let error = Diagnostic::error(Code::VulkanLocation, unplaced.span, message);
        return Err(error.related(placed.span, "this has a location").into());
    }
    let fixed =
        |varying: &Varying| varying.location.or((varying.system == Some(SystemValue::Target)).then_some(varying.index));
    let mut order: Vec<usize> = (0..varyings.len()).collect();
    order.sort_by_cached_key(|&at| {
        let (global, varying) = varyings[at];
        (fixed(varying).is_none(), alphabetical.then(|| semantic(global, varying)))
    });
    let (mut taken, mut locations, mut next) = (FxHashMap::default(), vec![0; varyings.len()], 0);
    for at in order {
        let (global, varying) = varyings[at];
        let count = span_of(types, global.ty);
        let first = fixed(varying).unwrap_or(next);
        if !SPIRV_LOCATIONS.allows(u64::from(first) + u64::from(count)) {
            return Err(SPIRV_LOCATIONS.exceeded(global.span).into());
        }
        for location in first..first + count {
            if let Some(earlier) = taken.insert((location, varying.blend_index.unwrap_or(0)), global.span) {
                let error =
                    Diagnostic::error(Code::VulkanLocation, global.span, format!("location {location} is taken"));
                return Err(error.related(earlier, "by this").into());
            }
        }
        (locations[at], next) = (first, next.max(first + count));
    }
    Ok(locations)
}
