//! Attributes whose arguments are out of range, and attributes that contradict each other.

use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Attribute;
use crate::sema::declarations::DeclChecker;
use crate::sema::tree::{Attributes, CheckedAttribute};

/// The attributes that may be repeated only with the same arguments.
const SINGLE_VALUED: [Attribute; 2] = [Attribute::WaveSize, Attribute::Shader];

/// The pairs that cannot stand on one declaration or statement.
const EXCLUSIVE: [(Attribute, Attribute); 6] = [
    (Attribute::Loop, Attribute::Unroll),
    (Attribute::Branch, Attribute::Flatten),
    (Attribute::PushConstant, Attribute::Binding),
    (Attribute::ShaderRecord, Attribute::Binding),
    (Attribute::Builtin, Attribute::Location),
    (Attribute::BuiltinInput, Attribute::BuiltinOutput),
];

fn wave_size_error(sizes: &[u32]) -> Option<&'static str> {
    match *sizes {
        _ if !sizes
            .iter()
            .all(|size| size.is_power_of_two() && (4..=128).contains(size)) =>
        {
            Some("`WaveSize` takes powers of two from 4 to 128")
        }
        [least, most, ..] if !(least..=most).contains(sizes.get(2).unwrap_or(&least)) => {
            Some("`WaveSize` must give the least size, then the greatest, then one between them")
        }
        _ => None,
    }
}

/// `[[vk::index]]` picks one of the two sources of a blend, and both go to the first render target.
fn blend_index_error(index: u32, attributes: Attributes) -> Option<&'static str> {
    if index > 1 {
        Some("`[[vk::index]]` takes 0 or 1")
    } else if attributes.integer(Attribute::Location) != Some(0) {
        Some("`[[vk::index]]` needs `[[vk::location(0)]]` beside it")
    } else {
        None
    }
}

impl DeclChecker<'_, '_, '_> {
    /// Reports the attributes of one declaration or statement that are out of range or contradict
    /// each other.
    pub fn validate_attributes(&mut self, attributes: Attributes) {
        for given in attributes.0 {
            let message = match given.attribute {
                Attribute::WaveSize => wave_size_error(given.integers),
                Attribute::Index => blend_index_error(given.integers[0], attributes),
                _ => None,
            };
            if let Some(message) = message {
                self.cx.report(Diagnostic::error(
                    Code::InvalidAttribute,
                    given.span,
                    message,
                ));
            }
            if SINGLE_VALUED.contains(&given.attribute)
                && let Some(first) = attributes.get(given.attribute)
                && (first.integers, first.text) != (given.integers, given.text)
            {
                self.report_contradiction(first, given);
            }
        }
        for (first, second) in EXCLUSIVE {
            // To Vulkan these two are only hints, and the first one counts.
            let is_hint =
                first == Attribute::Branch && self.cx.target_rules.allows_conflicting_branch_hints;
            if let (Some(first), Some(second), false) =
                (attributes.get(first), attributes.get(second), is_hint)
            {
                self.report_contradiction(first, second);
            }
        }
    }

    fn report_contradiction(&mut self, first: &CheckedAttribute, second: &CheckedAttribute) {
        let message = match first.attribute == second.attribute {
            true => format!(
                "`{}` is given twice, with different arguments",
                first.attribute.name()
            ),
            false => format!(
                "`{}` and `{}` contradict each other",
                first.attribute.name(),
                second.attribute.name()
            ),
        };
        self.cx.report(
            Diagnostic::error(Code::InvalidAttribute, second.span, message)
                .related(first.span, "the other"),
        );
    }
}
