//! The attributes of functions.

use super::Function;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attributes {
    Pure,
    ReadsMemory,
    WritesMemory,
    NoDuplicate,
    NoReturn,
    /// Of a function that is no op.
    Defined {
        helpers_in_waves: bool,
        denormals: Option<&'static str>,
    },
}

/// All the attributes of one function.
#[derive(Clone, Copy)]
pub struct AttributeSet {
    attributes: Attributes,
    no_unwind: bool,
    no_inline: bool,
}

/// An op and a defined function can have the same attributes, and then share one entry in the module.
impl PartialEq for AttributeSet {
    fn eq(&self, other: &AttributeSet) -> bool {
        self.known().eq(other.known()) && self.textual().eq(other.textual())
    }
}

impl AttributeSet {
    /// `None` is the empty set.
    pub fn of(
        &Function {
            attributes,
            no_unwind,
            no_inline,
            ..
        }: &Function,
    ) -> Option<AttributeSet> {
        let no_unwind = no_unwind || !matches!(attributes, Attributes::Defined { .. });
        Some(AttributeSet {
            attributes,
            no_unwind,
            no_inline,
        })
        .filter(|set| set.known().count() + set.textual().count() > 0)
    }

    /// Those that LLVM knows, each with its number in bitcode.
    pub fn known(self) -> impl Iterator<Item = (&'static str, u64)> {
        let rows = [
            (
                "noduplicate",
                12,
                self.attributes == Attributes::NoDuplicate,
            ),
            ("noinline", 14, self.no_inline),
            ("noreturn", 17, self.attributes == Attributes::NoReturn),
            ("nounwind", 18, self.no_unwind),
            ("readnone", 20, self.attributes == Attributes::Pure),
            ("readonly", 21, self.attributes == Attributes::ReadsMemory),
        ];
        rows.into_iter()
            .filter_map(|(name, number, has)| has.then_some((name, number)))
    }

    /// Those that are only text: a key, and perhaps a value.
    pub fn textual(self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        let (helpers_in_waves, denormals) = match self.attributes {
            Attributes::Defined {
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
