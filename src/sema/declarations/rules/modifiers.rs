//! Which keywords each kind of declaration may have, and which keywords contradict each other.

use crate::base::{Code, Diagnostic, Warning};
use crate::sema::declarations::DeclChecker;
use crate::sema::tree::{Direction, Param};
use crate::sema::type_resolution::spell_modifiers;
use crate::syntax::ast::{self, Modifiers, TypeKind};
use crate::types::Object;

/// The kinds of declaration that differ in the keywords that they may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    Global,
    Local,
    Field,
    Parameter,
    Function,
    Typedef,
}

const INTERPOLATED: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

const INTERPOLATION: Modifiers = INTERPOLATED.union(Modifiers::NOINTERPOLATION);

const PRIMITIVE: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEADJ)
    .union(Modifiers::TRIANGLEADJ);

const MESH_OUTPUT: Modifiers = Modifiers::VERTICES
    .union(Modifiers::PRIMITIVES)
    .union(Modifiers::INDICES);

const MESH: Modifiers = MESH_OUTPUT.union(Modifiers::PAYLOAD);

/// The keywords that only some declarations can have, with those declarations.
const PLACES: [(Modifiers, &[DeclarationKind]); 8] = {
    use DeclarationKind::*;
    [
        (
            Modifiers::STATIC,
            &[Global, Local, Field, Function, Typedef],
        ),
        (Modifiers::EXTERN, &[Global, Function]),
        (Modifiers::SHARED, &[Global]),
        (
            Modifiers::GROUPSHARED.union(Modifiers::UNIFORM),
            &[Global, Parameter],
        ),
        (Modifiers::VOLATILE, &[Local, Typedef]),
        (Modifiers::EXPORT, &[Function]),
        (INTERPOLATION, &[Parameter, Field, Function]),
        (Modifiers::INOUT.union(PRIMITIVE).union(MESH), &[Parameter]),
    ]
};

/// No keyword on the left goes with another one on the right.
const CONTRADICTIONS: [(Modifiers, Modifiers); 6] = [
    (
        Modifiers::STATIC,
        Modifiers::EXTERN
            .union(Modifiers::SHARED)
            .union(Modifiers::UNIFORM)
            .union(Modifiers::EXPORT),
    ),
    (
        Modifiers::GROUPSHARED,
        Modifiers::EXTERN.union(Modifiers::INOUT),
    ),
    (Modifiers::NOINTERPOLATION, INTERPOLATED),
    (
        Modifiers::UNIFORM,
        INTERPOLATION.union(PRIMITIVE).union(Modifiers::OUT),
    ),
    (PRIMITIVE, PRIMITIVE.union(INTERPOLATION)),
    (MESH, MESH),
];

/// The types that no hardware has, and what each is compiled as.
const WIDENED_TYPES: [(&str, &str); 2] = [("min10float", "min16float"), ("min12int", "min16int")];

impl DeclarationKind {
    fn description(self) -> &'static str {
        match self {
            DeclarationKind::Global => "a global variable",
            DeclarationKind::Local => "a local variable",
            DeclarationKind::Field => "a field",
            DeclarationKind::Parameter => "a parameter",
            DeclarationKind::Function => "a function's result",
            DeclarationKind::Typedef => "a `typedef`",
        }
    }
}

fn modifier_error(modifiers: Modifiers, declaration: DeclarationKind) -> Option<String> {
    let misplaced: Modifiers = PLACES
        .iter()
        .filter(|(_, places)| !places.contains(&declaration))
        .map(|row| row.0 & modifiers)
        .collect();
    if !misplaced.is_empty() {
        return Some(format!(
            "{} cannot be {}",
            declaration.description(),
            spell_modifiers(misplaced, " or ")
        ));
    }
    CONTRADICTIONS.iter().find_map(|&(left, right)| {
        let first = (modifiers & left).iter().next()?;
        let second = ((modifiers & right) - first).iter().next()?;
        Some(format!(
            "{} contradict each other",
            spell_modifiers(first | second, " and ")
        ))
    })
}

impl DeclChecker<'_, '_, '_> {
    /// Reports the keywords, and a definition of a type, that this kind of declaration cannot start
    /// with.
    pub fn validate_specifiers(&mut self, written: &ast::Type, declaration: DeclarationKind) {
        if !(written.modifiers - Modifiers::CONST).is_empty()
            && let Some(message) = modifier_error(written.modifiers, declaration)
        {
            self.cx.report(Diagnostic::error(
                Code::InvalidModifier,
                written.span,
                message,
            ));
        }
        let defines_type = match written.kind {
            TypeKind::Named(path) => return self.warn_of_widened_type(path.ident),
            TypeKind::Elaborated(_) | TypeKind::Array(..) => false,
            TypeKind::Struct(record) => record.members.is_some(),
            TypeKind::Enum(enumeration) => enumeration.enumerators.is_some(),
        };
        if defines_type
            && matches!(
                declaration,
                DeclarationKind::Function | DeclarationKind::Parameter
            )
        {
            let message = format!("a type cannot be defined in {}", declaration.description());
            self.cx.report(
                Diagnostic::error(Code::InvalidDeclaration, written.span, message)
                    .help("define it before the function, and end that definition with `;`"),
            );
        }
    }

    fn warn_of_widened_type(&mut self, name: ast::Ident) {
        let Some((narrow, wide)) = WIDENED_TYPES
            .iter()
            .find(|row| self.cx.symbols[name.name].starts_with(row.0))
        else {
            return;
        };
        if self.cx.lookup_builtin(name.name).is_some() {
            self.cx.report(Diagnostic::warning(
                Warning::Conversion,
                name.span,
                format!("`{narrow}` is widened to `{wide}`"),
            ));
        }
    }

    /// Reports a parameter whose type or keywords need another direction, such as a stream that is
    /// not `inout`.
    pub fn validate_param_direction(&mut self, param: &Param) {
        let modifiers = param.specifiers.modifiers;
        let message = match self.types().as_object(param.ty) {
            Some(Object::Stream(..)) if param.direction != Direction::InOut => {
                "a stream must be an `inout` parameter"
            }
            Some(Object::Patch { .. }) if param.direction != Direction::In => {
                "a patch cannot be `out` or `inout`"
            }
            _ if modifiers.intersects(MESH_OUTPUT) && !modifiers.contains(Modifiers::OUT) => {
                "a mesh shader's output must be an `out` parameter"
            }
            _ if modifiers.contains(Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::IN) => {
                "a mesh shader's payload must be an `in` parameter"
            }
            _ => return,
        };
        self.cx.report(Diagnostic::error(
            Code::InvalidModifier,
            param.span,
            message,
        ));
    }
}
