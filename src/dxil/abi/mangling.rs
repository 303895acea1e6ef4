//! Mangles the names that a library's functions and resources are linked by.
//!
//! Overloads share a name in the source, so the linker's name also encodes the scopes and the
//! types. DXC uses Microsoft's C++ scheme for that, and libraries only link if they agree on it:
//!
//! ```text
//! float Lights::shade(float3 n, int i)
//!
//! \01?  shade@Lights@@  YA  M  V?$vector@M$02@@  H  @Z
//!       |               |   |  |                 |  the end of the parameters
//!       |               |   |  |                 int
//!       |               |   |  the class vector<float, 3>
//!       |               |   the result, float
//!       |               a global function with the C calling convention
//!       the name and then its scopes, innermost first
//! ```
//!
//! The scheme shortens repeats with back references. The first ten distinct names are remembered,
//! and a later use of one is the digit of its position. The first ten distinct parameter types are
//! remembered likewise, in a list of their own.

use crate::base::Span;
use crate::ir::{Direction, Global, Parameter, Prototype};
use crate::types::{
    Dimension, LinkArgument, LinkName, LinkScope, Object, Resource, Scalar, Shape, Ty, TyKind,
    Types,
};

/// The start of every mangled name. The byte 1 tells LLVM to leave the name as it is.
const PREFIX: &str = "\u{1}?";
/// A back reference is one digit, so only this many names or parameter types are remembered.
const MAX_BACK_REFERENCES: usize = 10;

// The codes of the scheme. `@` ends a name, a number or a list.
const GLOBAL_FUNCTION: &str = "YA";
const GLOBAL_VARIABLE: &str = "3";
/// Follows a variable's type, and says that the variable is neither `const` nor `volatile`.
const UNQUALIFIED: &str = "A";
/// Comes before a result that is not a scalar or an array, such as a vector or a struct.
const CLASS_RESULT: &str = "?A";
const POINTER: &str = "PA";
/// A `__restrict` reference, which is what an `out` or `inout` parameter is.
const REFERENCE: &str = "AIA";
/// Comes before the dimensions of an array.
const ARRAY: &str = "Y";
/// Comes before an array type that is a result or a template argument.
const ARRAY_ESCAPE: &str = "$$B";
/// Comes before the element type of an `out` or `inout` array.
const WRITABLE_ELEMENTS: &str = "$$CA";
const CONST_ELEMENTS: &str = "$$CB";
const VOID: &str = "X";
const STRUCT: &str = "U";
const CLASS: &str = "V";
const ENUM: &str = "W4";
const TEMPLATE: &str = "?$";
/// Comes before a template argument that is a number.
const INTEGER_ARGUMENT: &str = "$0";
const NEGATIVE: &str = "?";
const END_OF_FUNCTION: &str = "Z";

/// Returns the name that the source gave, without the scopes and types of a mangled name.
pub fn unmangled_name(name: &str) -> &str {
    let Some(mangled) = name.strip_prefix(PREFIX) else {
        return name;
    };
    match mangled.split_once('@') {
        Some((source_name, _)) => source_name,
        None => mangled,
    }
}

/// Returns the mangled name of a function.
pub fn function_name(types: &Types, prototype: &Prototype) -> String {
    let mut mangler = Mangler::new(types, PREFIX);
    let namespaces = prototype.namespaces.iter().map(String::as_str);
    mangler.write_scoped_name(&prototype.name, namespaces);

    mangler.text += GLOBAL_FUNCTION;
    match types.kind(prototype.result) {
        TyKind::Void | TyKind::Numeric(_, Shape::Scalar) => {}
        TyKind::Array(..) => mangler.text += ARRAY_ESCAPE,
        _ => mangler.text += CLASS_RESULT,
    }
    mangler.write_type(prototype.result);
    mangler.write_parameters(&prototype.params);
    mangler.text + END_OF_FUNCTION
}

/// Returns the mangled name of a global variable.
pub fn variable_name(types: &Types, global: &Global) -> String {
    let mut mangler = Mangler::new(types, PREFIX);
    mangler.write_scoped_name(
        &global.name,
        enclosing_scopes(types, global.span).into_iter(),
    );

    // An array of any rank is written as a pointer to its innermost element.
    mangler.text += GLOBAL_VARIABLE;
    let element = types.innermost(global.ty);
    if element != global.ty {
        mangler.text += POINTER;
    }
    mangler.write_type(element);
    mangler.text + UNQUALIFIED
}

/// Returns the names of the scopes around the declaration at `span`, outermost first.
fn enclosing_scopes(types: &Types, span: Span) -> Vec<&str> {
    match types.qualifiers.get(&span) {
        Some(qualifier) => qualifier.split_terminator("::").collect(),
        None => Vec::new(),
    }
}

/// What two parameters must have in common for the second to be a back reference to the first.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ParameterType {
    ty: Ty,
    /// Whether the parameter is `out` or `inout`.
    is_written: bool,
    /// Whether the parameter is a `const` array. On other types, `const` is not mangled.
    is_const_array: bool,
}

/// A mangled name that is being built.
struct Mangler<'a> {
    types: &'a Types,
    text: String,
    /// The names that a back reference can stand for.
    remembered_names: Vec<String>,
}

impl<'a> Mangler<'a> {
    fn new(types: &'a Types, prefix: &str) -> Mangler<'a> {
        Mangler {
            types,
            text: prefix.into(),
            remembered_names: Vec::new(),
        }
    }

    fn is_array(&self, ty: Ty) -> bool {
        matches!(self.types.kind(ty), TyKind::Array(..))
    }

    /// Writes one name, or a back reference to it.
    fn write_name(&mut self, name: &str) {
        let remembered = &mut self.remembered_names;
        if let Some(position) = remembered.iter().position(|known| known == name) {
            self.text += &position.to_string();
            return;
        }
        if remembered.len() < MAX_BACK_REFERENCES {
            remembered.push(name.into());
        }
        self.text += name;
        self.text.push('@');
    }

    /// Writes a name with its scopes, which are given outermost first.
    fn write_scoped_name<'s>(
        &mut self,
        name: &str,
        scopes: impl DoubleEndedIterator<Item = &'s str>,
    ) {
        self.write_name(name);
        for scope in scopes.rev() {
            self.write_name(scope);
        }
        self.text.push('@');
    }

    /// Writes a number. The numbers 1 to 10 are the digits `0` to `9`. Any other is hexadecimal,
    /// with the letters `A` to `P` as its digits, and ends in `@`.
    fn write_number(&mut self, number: u64) {
        if (1..=10).contains(&number) {
            self.text += &(number - 1).to_string();
            return;
        }
        let top_digit = number.checked_ilog(16).unwrap_or(0);
        for position in (0..=top_digit).rev() {
            let digit = (number >> (4 * position)) & 0xf;
            self.text.push(char::from(b'A' + digit as u8));
        }
        self.text.push('@');
    }

    /// Writes a function's list of parameters. An empty list is written as `void`.
    fn write_parameters(&mut self, parameters: &[Parameter]) {
        if parameters.is_empty() {
            self.text += VOID;
            return;
        }

        let mut remembered = Vec::new();
        for parameter in parameters {
            let parameter_type = ParameterType {
                ty: parameter.ty,
                is_written: parameter.direction != Direction::In,
                is_const_array: parameter.is_const && self.is_array(parameter.ty),
            };
            if let Some(position) = remembered.iter().position(|&known| known == parameter_type) {
                self.text += &position.to_string();
                continue;
            }

            // A type that takes one character is not remembered, since a digit would save nothing.
            let start = self.text.len();
            self.write_parameter_type(parameter_type);
            if self.text.len() - start > 1 && remembered.len() < MAX_BACK_REFERENCES {
                remembered.push(parameter_type);
            }
        }
        self.text.push('@');
    }

    fn write_parameter_type(&mut self, parameter: ParameterType) {
        match self.types.kind(parameter.ty) {
            TyKind::Array(..) => {
                self.write_dimensions(parameter.ty);
                if parameter.is_written {
                    self.text += WRITABLE_ELEMENTS;
                } else if parameter.is_const_array {
                    self.text += CONST_ELEMENTS;
                }
            }
            TyKind::Numeric(..) | TyKind::Enum(_) if parameter.is_written => self.text += REFERENCE,
            _ => {}
        }
        self.write_type(self.types.innermost(parameter.ty));
    }

    fn write_type(&mut self, ty: Ty) {
        match self.types.kind(ty) {
            TyKind::Void => self.text += VOID,
            TyKind::Numeric(scalar, Shape::Scalar) => self.text += scalar_code(scalar),
            TyKind::Numeric(scalar, Shape::Vector(length)) => {
                self.write_built_in_template("vector", Ty::scalar(scalar), &[length.into()]);
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                let sizes = [rows.into(), columns.into()];
                self.write_built_in_template("matrix", Ty::scalar(scalar), &sizes);
            }
            TyKind::Array(..) => {
                self.write_dimensions(ty);
                self.write_type(self.types.innermost(ty));
            }
            TyKind::Resource(resource) if resource.element != Ty::VOID => {
                self.write_resource_template(resource);
            }
            TyKind::Object(Object::Patch {
                is_output,
                point,
                count,
            }) => {
                let template = if is_output {
                    "OutputPatch"
                } else {
                    "InputPatch"
                };
                self.write_built_in_template(template, point, &[count]);
            }
            _ => self.write_named_type(ty),
        }
    }

    /// Writes the rank of an array, and then each of its lengths. An unbounded length is 0.
    fn write_dimensions(&mut self, array: Ty) {
        let types = self.types;
        self.text += ARRAY;
        self.write_number(types.dimensions(array).count() as u64);
        for (_, length) in types.dimensions(array) {
            self.write_number(length.unwrap_or(0).into());
        }
    }

    /// Writes a resource type that has an element type. A multisampled texture has its number of
    /// samples as a second template argument.
    fn write_resource_template(&mut self, resource: Resource) {
        let name = resource.name();
        if resource.dimension().is_some_and(Dimension::is_multisampled) {
            self.write_built_in_template(&name, resource.element, &[resource.samples.into()]);
        } else {
            self.write_built_in_template(&name, resource.element, &[]);
        }
    }

    /// Writes an instance of a built-in class template, whose arguments are a type and some
    /// numbers.
    fn write_built_in_template(&mut self, template: &str, element: Ty, numbers: &[u32]) {
        let mut arguments = vec![LinkArgument::Type(element)];
        for &number in numbers {
            arguments.push(LinkArgument::Value(number.into()));
        }
        self.text += CLASS;
        self.write_template_name(template, &arguments);
        self.text.push('@');
    }

    /// Writes a template's name with its arguments. They have back references of their own, and
    /// together count as one name to the outside.
    fn write_template_name(&mut self, template: &str, arguments: &[LinkArgument]) {
        let mut inner = Mangler::new(self.types, TEMPLATE);
        inner.write_name(template);
        for argument in arguments {
            match argument {
                &LinkArgument::Type(ty) => {
                    if inner.is_array(ty) {
                        inner.text += ARRAY_ESCAPE;
                    }
                    inner.write_type(ty);
                }
                &LinkArgument::Value(number) => {
                    inner.text += INTEGER_ARGUMENT;
                    if number < 0 {
                        inner.text += NEGATIVE;
                    }
                    inner.write_number(number.unsigned_abs());
                }
                LinkArgument::Template(name) => {
                    inner.text += STRUCT;
                    inner.write_scoped_name(name, std::iter::empty());
                }
            }
        }
        self.write_name(&inner.text);
    }

    /// Writes a struct, a class or an enum, or a built-in type that is no template.
    fn write_named_type(&mut self, ty: Ty) {
        let link_name = self.types.link_names.get(&ty);
        self.text += match self.types.kind(ty) {
            TyKind::Enum(_) => ENUM,
            _ if link_name.is_some_and(|name| name.is_class) => CLASS,
            _ => STRUCT,
        };
        self.write_unscoped_type_name(ty);
        if let Some(link_name) = link_name {
            for scope in &link_name.scopes {
                match scope {
                    LinkScope::Namespace(name) => self.write_name(name),
                    &LinkScope::Struct(outer) => self.write_unscoped_type_name(outer),
                }
            }
        }
        self.text.push('@');
    }

    /// Writes a type's own name and its template arguments, without its scopes.
    fn write_unscoped_type_name(&mut self, ty: Ty) {
        match self.types.link_names.get(&ty) {
            Some(LinkName {
                name,
                arguments: Some(arguments),
                ..
            }) => self.write_template_name(name, arguments),
            _ => self.write_name(&self.types.name(ty)),
        }
    }
}

/// Returns the code of a scalar type. The codes that start with `$` are for types that C++ lacks.
fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::MinI12 | Scalar::NativeMinI12 => "$min12i@",
        Scalar::MinI16 | Scalar::NativeMinI16 => "$min16i@",
        Scalar::I16 => "F",
        Scalar::MinU16 | Scalar::NativeMinU16 => "$min16ui@",
        Scalar::U16 => "G",
        Scalar::I32 | Scalar::LiteralInt => "H",
        Scalar::PackedI8 => "$i8_4pk@",
        Scalar::PackedU8 => "$ui8_4pk@",
        Scalar::U32 => "I",
        Scalar::I64 => "_J",
        Scalar::U64 | Scalar::Address => "_K",
        Scalar::MinF10 | Scalar::NativeMinF10 => "$min10f@",
        Scalar::MinF16 | Scalar::NativeMinF16 => "$min16f@",
        Scalar::F16 => "$f16@",
        Scalar::Half => "$halff@",
        Scalar::F32 | Scalar::LiteralFloat => "M",
        Scalar::F64 => "N",
        Scalar::HitObject => "VHitObject@dx@@",
    }
}
