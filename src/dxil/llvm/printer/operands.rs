//! Spells types, constants and names in LLVM assembly.
//!
//! Most operands are printed after their type, as in `i32 7`, `float %3` or
//! `[2 x float] addrspace(3)* @shared`.

use super::Printer;
use crate::dxil::llvm::instruction::ValueKind;
use crate::dxil::llvm::module::Value;
use crate::dxil::llvm::types::{AddressSpace, F16, I1, Type, TypeKind};

impl Printer<'_> {
    pub(super) fn type_text(&self, ty: Type) -> String {
        match &self.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Metadata => "metadata".into(),
            TypeKind::Label => "label".into(),
            TypeKind::Integer(bits) => format!("i{bits}"),
            TypeKind::Float(16) => "half".into(),
            TypeKind::Float(32) => "float".into(),
            TypeKind::Float(_) => "double".into(),
            &TypeKind::Pointer(pointee, space) => {
                let pointee = self.type_text(pointee);
                format!("{pointee}{}*", address_space_suffix(space))
            }
            &TypeKind::Array(element, length) => {
                format!("[{length} x {}]", self.type_text(element))
            }
            &TypeKind::Vector(element, length) => {
                format!("<{length} x {}>", self.type_text(element))
            }
            TypeKind::Struct(Some(name), _) => identifier('%', name),
            TypeKind::Struct(None, members) => self.struct_body_text(members),
            TypeKind::Function(signature) => {
                let result = self.type_text(signature[0]);
                format!("{result} ({})", self.type_list_text(&signature[1..]))
            }
        }
    }

    pub(super) fn type_list_text(&self, types: &[Type]) -> String {
        comma_separated(types.iter().map(|&ty| self.type_text(ty)))
    }

    /// Returns the members of a struct in braces, as in `{ float, i32 }`.
    pub(super) fn struct_body_text(&self, members: &[Type]) -> String {
        if members.is_empty() {
            return "{}".into();
        }
        format!("{{ {} }}", self.type_list_text(members))
    }

    pub(super) fn pointee_type_text(&self, pointer: Value) -> String {
        self.type_text(self.module.pointee_type(pointer))
    }

    /// Returns a value after its type, as in `i32 7`.
    pub(super) fn typed_value_text(&self, value: Value) -> String {
        let ty = self.type_text(self.module[value].ty);
        format!("{ty} {}", self.value_text(value))
    }

    /// Returns values after their types, as in `i32 7, float %3`.
    pub(super) fn typed_list_text(&self, values: &[Value]) -> String {
        comma_separated(values.iter().map(|&value| self.typed_value_text(value)))
    }

    /// Returns a value without its type. A constant is spelt out, and anything else is named.
    pub(super) fn value_text(&self, value: Value) -> String {
        let module = self.module;
        let (kind, ty, operands) = module.value_key(value);
        match kind {
            ValueKind::Scalar(bits) => self.scalar_text(value, bits),
            ValueKind::Undef => "undef".into(),
            ValueKind::Aggregate => self.aggregate_text(value),
            ValueKind::ConstantGep => {
                let pointee = self.pointee_type_text(operands[0]);
                let operands = self.typed_list_text(operands);
                format!("getelementptr inbounds ({pointee}, {operands})")
            }
            ValueKind::ConstantBitcast => {
                let pointer = self.typed_list_text(operands);
                format!("bitcast ({pointer} to {})", self.type_text(ty))
            }
            ValueKind::Global(index) => identifier('@', &module.globals[index as usize].name),
            ValueKind::Function(index) => identifier('@', &module.functions[index as usize].name),
            ValueKind::Metadata(node) => self.node_text(node),
            _ => format!("%{}", self.value_slots[value]),
        }
    }

    fn scalar_text(&self, constant: Value, bits: u64) -> String {
        let module = self.module;
        let ty = module[constant].ty;
        if ty == I1 {
            (bits != 0).to_string()
        } else if ty == F16 {
            format!("0xH{bits:04X}")
        } else if let Some(number) = module.as_const_float(constant) {
            float_text(number)
        } else {
            let integer = module.as_const_signed(constant);
            integer.expect("the constant is a scalar").to_string()
        }
    }

    fn aggregate_text(&self, constant: Value) -> String {
        let module = self.module;
        if module.is_null_value(constant) {
            return "zeroinitializer".into();
        }
        let elements = self.typed_list_text(module.operands(constant));
        match module.types[module[constant].ty] {
            TypeKind::Array(..) => format!("[{elements}]"),
            TypeKind::Vector(..) => format!("<{elements}>"),
            _ => format!("{{ {elements} }}"),
        }
    }
}

/// Spells a `float` or a `double`: as `1.500000e+00` if six decimal places are exact, and otherwise
/// as the bits of the `double` in hexadecimal.
fn float_text(number: f64) -> String {
    let decimal = format!("{number:.6e}");
    if decimal.parse() == Ok(number)
        && let Some((digits, exponent)) = decimal.split_once('e')
        && let Ok(exponent) = exponent.parse::<i32>()
    {
        // Unlike Rust, LLVM gives the exponent a sign and at least two digits.
        return format!("{digits}e{exponent:+03}");
    }
    format!("0x{:X}", number.to_bits())
}

/// Returns a name after its sigil, `@` or `%`. A name with unusual characters is quoted.
fn identifier(sigil: char, name: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
    if name.bytes().all(is_plain) {
        format!("{sigil}{name}")
    } else {
        format!("{sigil}{}", quoted(name))
    }
}

/// Returns a string literal. A quote, a backslash and any byte that is not printable ASCII become a
/// backslash and two hexadecimal digits.
pub(super) fn quoted(text: &str) -> String {
    let mut literal = String::with_capacity(text.len() + 2);
    literal.push('"');
    for byte in text.bytes() {
        let is_printable = (b' '..=b'~').contains(&byte);
        if is_printable && byte != b'"' && byte != b'\\' {
            literal.push(char::from(byte));
        } else {
            literal += &format!("\\{byte:02X}");
        }
    }
    literal.push('"');
    literal
}

/// Returns the words that name an address space. The default address space needs none.
pub(super) fn address_space_suffix(space: AddressSpace) -> &'static str {
    match space {
        AddressSpace::Private => "",
        AddressSpace::GroupShared => " addrspace(3)",
    }
}

pub(super) fn comma_separated(items: impl Iterator<Item = String>) -> String {
    let mut list = String::new();
    for (position, item) in items.enumerate() {
        if position > 0 {
            list += ", ";
        }
        list += &item;
    }
    list
}
