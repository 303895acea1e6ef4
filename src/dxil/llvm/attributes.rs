//! The attributes of functions.

use super::module::Function;

/// The combinations of LLVM attributes that DXIL's functions have. All but `Defined` are for
/// `dx.op` functions and intrinsics, and imply `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionAttributes {
    ReadNone,
    ReadOnly,
    WritesMemory,
    NoDuplicate,
    NoReturn,
    /// The attributes of an entry point, or of a function that a library exports or imports.
    Defined {
        helpers_in_waves: bool,
        denormals: Option<&'static str>,
    },
}

/// All the attributes of one function.
#[derive(Clone, Copy)]
pub struct AttributeSet {
    attributes: FunctionAttributes,
    no_unwind: bool,
    no_inline: bool,
}

/// An op and a defined function can have the same attributes, and then share one entry in the module.
impl PartialEq for AttributeSet {
    fn eq(&self, other: &AttributeSet) -> bool {
        self.enum_attributes().eq(other.enum_attributes())
            && self.string_attributes().eq(other.string_attributes())
    }
}

impl AttributeSet {
    /// Returns the attributes of a function, or `None` if it has none.
    pub fn of(
        &Function {
            attributes,
            no_unwind,
            no_inline,
            ..
        }: &Function,
    ) -> Option<AttributeSet> {
        let no_unwind = no_unwind || !matches!(attributes, FunctionAttributes::Defined { .. });
        Some(AttributeSet {
            attributes,
            no_unwind,
            no_inline,
        })
        .filter(|set| set.enum_attributes().count() + set.string_attributes().count() > 0)
    }

    /// Returns the attributes that are built into LLVM, each with its number in bitcode.
    pub fn enum_attributes(self) -> impl Iterator<Item = (&'static str, u64)> {
        let rows = [
            (
                "noduplicate",
                12,
                self.attributes == FunctionAttributes::NoDuplicate,
            ),
            ("noinline", 14, self.no_inline),
            (
                "noreturn",
                17,
                self.attributes == FunctionAttributes::NoReturn,
            ),
            ("nounwind", 18, self.no_unwind),
            (
                "readnone",
                20,
                self.attributes == FunctionAttributes::ReadNone,
            ),
            (
                "readonly",
                21,
                self.attributes == FunctionAttributes::ReadOnly,
            ),
        ];
        rows.into_iter()
            .filter_map(|(name, number, has)| has.then_some((name, number)))
    }

    /// Returns the string attributes, each as a key and an optional value.
    pub fn string_attributes(self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        let (helpers_in_waves, denormals) = match self.attributes {
            FunctionAttributes::Defined {
                helpers_in_waves,
                denormals,
            } => (helpers_in_waves, denormals),
            _ => (false, None),
        };
        let denormals = denormals.map(|mode| ("fp32-denorm-mode", Some(mode)));
        denormals
            .into_iter()
            .chain(helpers_in_waves.then_some(("waveops-include-helper-lanes", None)))
    }
}
