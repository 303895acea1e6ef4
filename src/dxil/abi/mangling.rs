//! The names that a library's functions and resources are linked by, which follow Microsoft's C++ scheme.

use crate::base::Span;
use crate::ir::{Direction, Global, Parameter, Prototype};
use crate::types::{
    Dimension, LinkArgument, LinkName, LinkScope, Object, Scalar, Shape, Ty, TyKind, Types,
};

/// Tells LLVM to leave the name as it is.
const PREFIX: &str = "\u{1}?";
/// One digit refers back to an earlier name or parameter.
const REMEMBERED: usize = 10;

/// Returns the name that the source gave, without the scopes and types of a mangled name.
pub fn unmangled_name(name: &str) -> &str {
    name.strip_prefix(PREFIX)
        .and_then(|rest| rest.split('@').next())
        .unwrap_or(name)
}

/// Returns the mangled name of a function.
pub fn function_name(types: &Types, prototype: &Prototype) -> String {
    let mut mangler = Mangler::new(types, PREFIX);
    mangler.scoped(
        prototype
            .namespaces
            .iter()
            .chain([&prototype.name])
            .map(String::as_str),
    );
    mangler.text += match types.kind(prototype.result) {
        TyKind::Void | TyKind::Numeric(_, Shape::Scalar) => "YA",
        TyKind::Array(..) => "YA$$B",
        _ => "YA?A",
    };
    mangler.ty(prototype.result);
    let mut earlier = Vec::new();
    for &Parameter {
        ty,
        direction,
        is_const,
        ..
    } in &prototype.params
    {
        let (start, is_array) = (
            mangler.text.len(),
            matches!(types.kind(ty), TyKind::Array(..)),
        );
        let key @ (_, writes, is_const) = (ty, direction != Direction::In, is_const && is_array);
        if let Some(position) = earlier.iter().position(|&known| known == key) {
            mangler.text += &position.to_string();
            continue;
        }
        mangler.extents(ty);
        mangler.text += match types.kind(ty) {
            TyKind::Array(..) if writes => "$$CA",
            TyKind::Array(..) if is_const => "$$CB",
            TyKind::Numeric(..) | TyKind::Enum(_) if writes => "AIA",
            _ => "",
        };
        mangler.ty(types.innermost(ty));
        if mangler.text.len() - start > 1 && earlier.len() < REMEMBERED {
            earlier.push(key);
        }
    }
    mangler.text
        + if prototype.params.is_empty() {
            "XZ"
        } else {
            "@Z"
        }
}

/// Returns the mangled name of a global variable.
pub fn variable_name(
    types: &Types,
    &Global {
        ref name, ty, span, ..
    }: &Global,
) -> String {
    let mut mangler = Mangler::new(types, PREFIX);
    mangler.qualified(name, span);
    mangler.text += if types.innermost(ty) == ty {
        "3"
    } else {
        "3PA"
    };
    mangler.ty(types.innermost(ty));
    mangler.text + "A"
}

struct Mangler<'a> {
    types: &'a Types,
    text: String,
    names: Vec<String>,
}

impl<'a> Mangler<'a> {
    fn new(types: &'a Types, start: &str) -> Mangler<'a> {
        Mangler {
            types,
            text: start.into(),
            names: Vec::new(),
        }
    }

    fn name(&mut self, name: &str) {
        match self.names.iter().position(|known| known == name) {
            Some(position) => self.text += &position.to_string(),
            None => {
                self.text.extend([name, "@"]);
                self.names
                    .extend((self.names.len() < REMEMBERED).then(|| name.into()));
            }
        }
    }

    /// `path` goes from the outermost scope in.
    fn scoped<'p>(&mut self, path: impl DoubleEndedIterator<Item = &'p str>) {
        path.rev().for_each(|name| self.name(name));
        self.text.push('@');
    }

    /// A name with the scopes of what is declared at `span`.
    fn qualified(&mut self, name: &str, span: Span) {
        let scopes = self
            .types
            .qualifiers
            .get(&span)
            .map_or("", String::as_str)
            .split_terminator("::");
        self.scoped(scopes.chain([name]).collect::<Vec<_>>().into_iter());
    }

    fn number(&mut self, number: u64) {
        if (1..=10).contains(&number) {
            return self.text += &(number - 1).to_string();
        }
        let digits = format!("{number:x}")
            .chars()
            .filter_map(|digit| digit.to_digit(16))
            .collect::<Vec<_>>();
        self.text.extend(
            digits
                .into_iter()
                .map(|digit| char::from(b'A' + digit as u8))
                .chain(['@']),
        );
    }

    /// The rank and the lengths of an array.
    fn extents(&mut self, ty: Ty) {
        let lengths: Vec<_> = self
            .types
            .dimensions(ty)
            .map(|(_, length)| length.unwrap_or(0))
            .collect();
        if !lengths.is_empty() {
            self.text.push('Y');
            [lengths.len() as u32]
                .into_iter()
                .chain(lengths)
                .for_each(|number| self.number(number.into()));
        }
    }

    /// A template's name with its arguments, which remember names of their own.
    fn template(&mut self, template: &str, arguments: &[LinkArgument]) {
        let mut inner = Mangler::new(self.types, "?$");
        inner.name(template);
        for argument in arguments {
            match argument {
                &LinkArgument::Type(ty) => {
                    inner.text += if matches!(self.types.kind(ty), TyKind::Array(..)) {
                        "$$B"
                    } else {
                        ""
                    };
                    inner.ty(ty);
                }
                &LinkArgument::Value(number) => {
                    inner.text += if number < 0 { "$0?" } else { "$0" };
                    inner.number(number.unsigned_abs());
                }
                LinkArgument::Template(name) => {
                    inner.text.push('U');
                    inner.scoped([name.as_str()].into_iter());
                }
            }
        }
        self.name(&inner.text);
    }

    /// An instance of a built-in template.
    fn instance(&mut self, template: &str, element: Ty, numbers: &[u32]) {
        let mut arguments = vec![LinkArgument::Type(element)];
        arguments.extend(
            numbers
                .iter()
                .map(|&number| LinkArgument::Value(number.into())),
        );
        self.text.push('V');
        self.template(template, &arguments);
        self.text.push('@');
    }

    /// A struct's or an enum's own name, without its scopes.
    fn unqualified(&mut self, ty: Ty) {
        match self.types.link_names.get(&ty) {
            Some(LinkName {
                name,
                arguments: Some(arguments),
                ..
            }) => self.template(name, arguments),
            _ => self.name(&self.types.name(ty)),
        }
    }

    /// A struct, a class or an enum, or a built-in type that is no template.
    fn named_type(&mut self, ty: Ty) {
        let link_name = self.types.link_names.get(&ty);
        self.text += match self.types.kind(ty) {
            TyKind::Enum(_) => "W4",
            _ if link_name.is_some_and(|it| it.is_class) => "V",
            _ => "U",
        };
        self.unqualified(ty);
        for scope in link_name.map_or(&[][..], |it| &it.scopes) {
            match scope {
                LinkScope::Namespace(name) => self.name(name),
                &LinkScope::Struct(outer) => self.unqualified(outer),
            }
        }
        self.text.push('@');
    }

    fn ty(&mut self, ty: Ty) {
        match self.types.kind(ty) {
            TyKind::Numeric(scalar, Shape::Scalar) => self.text += scalar_code(scalar),
            TyKind::Numeric(scalar, Shape::Vector(lanes)) => {
                self.instance("vector", Ty::scalar(scalar), &[lanes.into()])
            }
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                self.instance("matrix", Ty::scalar(scalar), &[rows.into(), columns.into()])
            }
            TyKind::Array(..) => {
                self.extents(ty);
                self.ty(self.types.innermost(ty));
            }
            TyKind::Resource(resource) if resource.element != Ty::VOID => {
                let samples = resource
                    .dimension()
                    .is_some_and(Dimension::is_multisampled)
                    .then_some(resource.samples);
                self.instance(
                    &resource.name(),
                    resource.element,
                    samples.map(u32::from).as_slice(),
                )
            }
            TyKind::Object(Object::Patch {
                is_output,
                point,
                count,
            }) => self.instance(
                if is_output {
                    "OutputPatch"
                } else {
                    "InputPatch"
                },
                point,
                &[count],
            ),
            TyKind::Void => self.text.push('X'),
            _ => self.named_type(ty),
        }
    }
}

fn scalar_code(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "_N",
        Scalar::MinI16 => "$min16i@",
        Scalar::I16 => "F",
        Scalar::MinU16 => "$min16ui@",
        Scalar::U16 => "G",
        Scalar::I32 | Scalar::LiteralInt => "H",
        Scalar::PackedI8 => "$i8_4pk@",
        Scalar::PackedU8 => "$ui8_4pk@",
        Scalar::U32 => "I",
        Scalar::I64 => "_J",
        Scalar::U64 | Scalar::Address => "_K",
        Scalar::MinF16 => "$min16f@",
        Scalar::F16 => "$f16@",
        Scalar::Half => "$halff@",
        Scalar::F32 | Scalar::LiteralFloat => "M",
        Scalar::F64 => "N",
    }
}
