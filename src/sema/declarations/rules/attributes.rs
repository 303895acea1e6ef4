//! Reports attributes whose arguments are out of range, and attributes that contradict each other.

use std::ops::RangeInclusive;

use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Attribute;
use crate::sema::declarations::DeclChecker;
use crate::sema::tree::{Attributes, CheckedAttribute};

/// The attributes that may be repeated only with the same arguments.
const SINGLE_VALUED: [Attribute; 4] = [
    Attribute::WaveSize,
    Attribute::Shader,
    Attribute::MaxRecords,
    Attribute::MaxRecordsSharedWith,
];

/// The pairs of attributes that cannot stand on one declaration or statement.
const EXCLUSIVE_PAIRS: [(Attribute, Attribute); 7] = [
    (Attribute::MaxRecords, Attribute::MaxRecordsSharedWith),
    (Attribute::Loop, Attribute::Unroll),
    (Attribute::Branch, Attribute::Flatten),
    (Attribute::PushConstant, Attribute::Binding),
    (Attribute::ShaderRecord, Attribute::Binding),
    (Attribute::Builtin, Attribute::Location),
    (Attribute::BuiltinInput, Attribute::BuiltinOutput),
];

/// Direct3D's bounds on the number of lanes in a wave.
const WAVE_SIZES: RangeInclusive<u32> = 4..=128;

impl DeclChecker<'_, '_, '_> {
    /// Reports the attributes of one declaration or statement that are out of range or contradict
    /// each other.
    pub fn validate_attributes(&mut self, attributes: Attributes) {
        for given in attributes.0 {
            let range_error = match given.attribute {
                Attribute::WaveSize => wave_size_error(given.integers),
                Attribute::Index => blend_index_error(given.integers[0], attributes),
                _ => None,
            };
            if let Some(message) = range_error {
                self.cx.report(Diagnostic::error(
                    Code::InvalidAttribute,
                    given.span,
                    message,
                ));
            }

            if SINGLE_VALUED.contains(&given.attribute)
                && let Some(first) = attributes.get(given.attribute)
                && (first.integers != given.integers || first.text != given.text)
            {
                self.cx.report(contradiction(first, given));
            }
        }

        for (first, second) in EXCLUSIVE_PAIRS {
            // To Vulkan, `[branch]` and `[flatten]` are only hints, and the first one counts.
            if first == Attribute::Branch && self.cx.target_rules.allows_conflicting_branch_hints {
                continue;
            }
            if let Some(first) = attributes.get(first)
                && let Some(second) = attributes.get(second)
            {
                self.cx.report(contradiction(first, second));
            }
        }
    }
}

/// Returns what is wrong with the arguments of `[WaveSize(size)]`, `[WaveSize(least, most)]` or
/// `[WaveSize(least, most, preferred)]`.
fn wave_size_error(sizes: &[u32]) -> Option<String> {
    for size in sizes {
        if !size.is_power_of_two() || !WAVE_SIZES.contains(size) {
            return Some(format!(
                "`WaveSize` takes powers of two from 4 to 128, not {size}"
            ));
        }
    }

    let is_in_order = match *sizes {
        [least, most] => least <= most,
        [least, most, preferred] => least <= preferred && preferred <= most,
        _ => true,
    };
    if !is_in_order {
        return Some(
            "`WaveSize` must give the least size, then the greatest, then one between them".into(),
        );
    }
    None
}

/// Returns what is wrong with `[[vk::index(index)]]`. It picks one of the two outputs for
/// dual-source blending, and both go to the first render target.
fn blend_index_error(index: u32, attributes: Attributes) -> Option<String> {
    if index > 1 {
        Some(format!("`[[vk::index]]` takes 0 or 1, not {index}"))
    } else if attributes.integer(Attribute::Location) != Some(0) {
        Some("`[[vk::index]]` needs `[[vk::location(0)]]` beside it".into())
    } else {
        None
    }
}

/// Returns the error for two attributes that cannot both hold.
fn contradiction(first: &CheckedAttribute, second: &CheckedAttribute) -> Diagnostic {
    let first_name = first.attribute.name();
    let second_name = second.attribute.name();
    let message = if first.attribute == second.attribute {
        format!("`{first_name}` is given twice, with different arguments")
    } else {
        format!("`{first_name}` and `{second_name}` contradict each other")
    };
    Diagnostic::error(Code::InvalidAttribute, second.span, message).related(first.span, "the other")
}
