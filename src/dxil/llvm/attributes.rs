//! The attributes of functions, which tell an optimizer or a driver how a function behaves.
//!
//! LLVM has two sorts. An enum attribute is a keyword that LLVM knows. A string attribute is a key
//! with an optional value, which only DXIL gives a meaning. A module lists each distinct set of
//! attributes once, and its functions refer to the sets by number:
//!
//! ```text
//! declare float @dx.op.unary.f32(i32, float) #0
//! attributes #0 = { nounwind readnone }
//! attributes #1 = { "fp32-denorm-mode"="ftz" }
//! ```

use super::module::Function;

/// The combinations of LLVM attributes that DXIL's functions have. All but `Defined` are for
/// `dx.op` functions and intrinsics, and imply `nounwind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionAttributes {
    /// The function neither reads nor writes memory.
    ReadNone,
    /// The function reads memory, and does not write it.
    ReadOnly,
    /// The function may do anything, so it has only `nounwind`.
    WritesMemory,
    /// A call of the function must not be copied, as a barrier must not.
    NoDuplicate,
    NoReturn,
    /// The function accesses no memory but what its arguments point to.
    ArgumentMemoryOnly,
    /// The attributes of an entry point, or of a function that a library exports or imports.
    Defined {
        /// Whether helper lanes take part in wave operations.
        helpers_in_waves: bool,
        /// The value of `fp32-denorm-mode`, which says what becomes of denormal floats.
        denormals: Option<&'static str>,
    },
}

/// The enum attributes that DXIL uses. Each discriminant is the attribute's number in bitcode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EnumAttribute {
    NoDuplicate = 12,
    NoInline = 14,
    NoReturn = 17,
    /// The function throws no exception.
    NoUnwind = 18,
    ReadNone = 20,
    ReadOnly = 21,
    ArgMemOnly = 45,
}

impl EnumAttribute {
    /// Every attribute, in the order in which a set is written.
    const ALL: [EnumAttribute; 7] = [
        EnumAttribute::NoDuplicate,
        EnumAttribute::NoInline,
        EnumAttribute::NoReturn,
        EnumAttribute::NoUnwind,
        EnumAttribute::ReadNone,
        EnumAttribute::ReadOnly,
        EnumAttribute::ArgMemOnly,
    ];
}

/// An attribute that is written as `"key"` or as `"key"="value"`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StringAttribute {
    pub key: &'static str,
    pub value: Option<&'static str>,
}

/// All the attributes of one function.
#[derive(Clone, Copy)]
pub struct AttributeSet {
    attributes: FunctionAttributes,
    no_unwind: bool,
    no_inline: bool,
}

/// Sets are compared by what is written for them. An op and a defined function can have the same
/// attributes, and then share one set in the module.
impl PartialEq for AttributeSet {
    fn eq(&self, other: &AttributeSet) -> bool {
        self.enum_attributes().eq(other.enum_attributes())
            && self.string_attributes().eq(other.string_attributes())
    }
}

impl AttributeSet {
    /// Returns the attributes of a function, or `None` if it has none.
    pub fn of(function: &Function) -> Option<AttributeSet> {
        let is_built_in = !matches!(function.attributes, FunctionAttributes::Defined { .. });
        let set = AttributeSet {
            attributes: function.attributes,
            no_unwind: function.no_unwind || is_built_in,
            no_inline: function.no_inline,
        };
        if set.enum_attributes().count() + set.string_attributes().count() == 0 {
            return None;
        }
        Some(set)
    }

    fn contains(self, attribute: EnumAttribute) -> bool {
        match attribute {
            EnumAttribute::NoDuplicate => self.attributes == FunctionAttributes::NoDuplicate,
            EnumAttribute::ArgMemOnly => self.attributes == FunctionAttributes::ArgumentMemoryOnly,
            EnumAttribute::NoInline => self.no_inline,
            EnumAttribute::NoReturn => self.attributes == FunctionAttributes::NoReturn,
            EnumAttribute::NoUnwind => self.no_unwind,
            EnumAttribute::ReadNone => self.attributes == FunctionAttributes::ReadNone,
            EnumAttribute::ReadOnly => self.attributes == FunctionAttributes::ReadOnly,
        }
    }

    /// Returns the set's enum attributes, in the order in which they are written.
    pub fn enum_attributes(self) -> impl Iterator<Item = EnumAttribute> {
        EnumAttribute::ALL
            .into_iter()
            .filter(move |&attribute| self.contains(attribute))
    }

    /// Returns the set's string attributes, in the order in which they are written.
    pub fn string_attributes(self) -> impl Iterator<Item = StringAttribute> {
        let mut denormal_mode = None;
        let mut helper_lanes = None;
        if let FunctionAttributes::Defined {
            helpers_in_waves,
            denormals,
        } = self.attributes
        {
            if denormals.is_some() {
                denormal_mode = Some(StringAttribute {
                    key: "fp32-denorm-mode",
                    value: denormals,
                });
            }
            if helpers_in_waves {
                helper_lanes = Some(StringAttribute {
                    key: "waveops-include-helper-lanes",
                    value: None,
                });
            }
        }
        [denormal_mode, helper_lanes].into_iter().flatten()
    }
}
