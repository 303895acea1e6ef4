//! The names and the numbers that reflection gives to scalars, structs and objects.
//!
//! DXC means to take prefixes such as `struct.` off the name of an LLVM struct. In fact it takes
//! off every leading character that occurs in the prefix, so `struct.surface` is named `face`. The
//! same is done here, because hosts compare these names with what DXC gave them.

use super::description::{Type, TypeClass};
use crate::dxil::ComponentType;

/// `D3D_SHADER_VARIABLE_TYPE`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum VariableType {
    Void = 0,
    Bool = 1,
    Int = 2,
    Float = 3,
    Texture1D = 6,
    Texture2D = 7,
    Texture3D = 8,
    TextureCube = 9,
    Sampler = 10,
    Uint = 19,
    Buffer = 25,
    ConstantBuffer = 26,
    Double = 39,
    ByteAddressBuffer = 46,
    StructuredBuffer = 48,
    AppendStructuredBuffer = 50,
    ConsumeStructuredBuffer = 51,
    Min16Float = 54,
    Min16Int = 56,
    Min16Uint = 57,
    Int16 = 58,
    Uint16 = 59,
    Float16 = 60,
    Int64 = 61,
    Uint64 = 62,
}

/// The components of a numeric type.
#[derive(Clone, Copy)]
pub struct ScalarDescription {
    pub variable_type: VariableType,
    name: &'static str,
    /// The size in a constant buffer.
    pub bytes: u32,
}

impl ScalarDescription {
    /// Describes a number of DXIL's `ComponentType`.
    pub fn of(component_type: u32, has_native_16bit: bool) -> ScalarDescription {
        use ComponentType::*;
        use VariableType::*;

        let (variable_type, name, bytes) = match ComponentType::from_number(component_type) {
            Some(I1) => (Bool, "bool", 4),
            Some(I16) if has_native_16bit => (Int16, "int16_t", 2),
            Some(I16) => (Min16Int, "min16int", 4),
            Some(U16) if has_native_16bit => (Uint16, "uint16_t", 2),
            Some(U16) => (Min16Uint, "min16uint", 4),
            Some(I32) => (Int, "int", 4),
            Some(U32) => (Uint, "uint", 4),
            Some(I64) => (Int64, "int64_t", 8),
            Some(U64) => (Uint64, "uint64_t", 8),
            Some(F16 | SNormF16 | UNormF16) if has_native_16bit => (Float16, "float16_t", 2),
            Some(F16 | SNormF16 | UNormF16) => (Min16Float, "min16float", 4),
            Some(F32 | SNormF32 | UNormF32) => (Float, "float", 4),
            Some(F64 | SNormF64 | UNormF64) => (Double, "double", 8),
            Some(PackedS8x32 | PackedU8x32) | None => (Void, "", 4),
        };
        ScalarDescription {
            variable_type,
            name,
            bytes,
        }
    }

    /// The name of a scalar, a vector or a matrix of these components.
    pub fn type_name(self, shape: &Type) -> String {
        match shape.class {
            TypeClass::Scalar if self.variable_type == VariableType::Uint => "dword".into(),
            TypeClass::Scalar => self.name.into(),
            TypeClass::Vector => format!("{}{}", self.name, shape.columns),
            _ => format!("{}{}x{}", self.name, shape.rows, shape.columns),
        }
    }
}

/// The name that reflection gives to an LLVM struct.
pub fn struct_name(llvm_name: &str) -> &str {
    let prefixes = ["dx.alignment.legacy.", "hostlayout.", "struct."];
    prefixes.into_iter().fold(llvm_name, trim_characters)
}

/// Takes off each leading character that `characters` has.
fn trim_characters<'a>(name: &'a str, characters: &str) -> &'a str {
    name.trim_start_matches(|character| characters.contains(character))
}

/// The objects that are known by how their names start.
const OBJECT_PREFIXES: [(&str, VariableType); 6] = [
    ("TriangleStream", VariableType::Void),
    ("PointStream", VariableType::Void),
    ("LineStream", VariableType::Void),
    (
        "AppendStructuredBuffer",
        VariableType::AppendStructuredBuffer,
    ),
    (
        "ConsumeStructuredBuffer",
        VariableType::ConsumeStructuredBuffer,
    ),
    ("ConstantBuffer", VariableType::ConstantBuffer),
];

/// The objects that are known by how their names start after any `RasterizerOrdered`. Taking that
/// off also takes the `R` off `RW`, so DXC shows the other writable resources as empty structs.
const VIEW_PREFIXES: [(&str, VariableType); 6] = [
    ("Buffer", VariableType::Buffer),
    ("StructuredBuffer", VariableType::StructuredBuffer),
    ("Texture1D", VariableType::Texture1D),
    ("Texture2D", VariableType::Texture2D),
    ("Texture3D", VariableType::Texture3D),
    ("TextureCube", VariableType::TextureCube),
];

/// The sort of object that DXC takes an LLVM struct of this name for, if any.
pub fn object_type(llvm_name: &str) -> Option<VariableType> {
    let name = trim_characters(trim_characters(llvm_name, "class."), "struct.");
    let view_name = trim_characters(name, "RasterizerOrdered");
    if name.ends_with("_slice_type") {
        return None;
    }
    if matches!(name, "SamplerState" | "SamplerComparisonState") {
        return Some(VariableType::Sampler);
    }
    if view_name == "ByteAddressBuffer" {
        return Some(VariableType::ByteAddressBuffer);
    }
    for (name, table) in [(name, OBJECT_PREFIXES), (view_name, VIEW_PREFIXES)] {
        for (prefix, variable_type) in table {
            if name.starts_with(prefix) {
                return Some(variable_type);
            }
        }
    }
    None
}
