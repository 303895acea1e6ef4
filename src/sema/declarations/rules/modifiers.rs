//! Checks the keywords before a declaration's type, such as `static` and `nointerpolation`: which
//! of them each kind of declaration may have, and which contradict each other.
//!
//! The keywords that change the type itself, such as `row_major`, are checked in
//! `type_resolution::qualifiers`.

use crate::base::{Code, Diagnostic, Warning};
use crate::sema::declarations::DeclChecker;
use crate::sema::model::BuiltinEntity;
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

impl DeclarationKind {
    /// Returns the words for the kind in a diagnostic.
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

/// The keywords that say how a value is interpolated across a primitive.
const INTERPOLATING_MODES: Modifiers = Modifiers::LINEAR
    .union(Modifiers::CENTROID)
    .union(Modifiers::NOPERSPECTIVE)
    .union(Modifiers::SAMPLE)
    .union(Modifiers::CENTER);

/// The keywords that say whether or how a value is interpolated.
const INTERPOLATION: Modifiers = INTERPOLATING_MODES.union(Modifiers::NOINTERPOLATION);

/// The keywords for the input primitive of a geometry shader.
const PRIMITIVE: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEADJ)
    .union(Modifiers::TRIANGLEADJ);

/// The keywords for the outputs of a mesh shader.
const MESH_OUTPUT: Modifiers = Modifiers::VERTICES
    .union(Modifiers::PRIMITIVES)
    .union(Modifiers::INDICES);

/// The keywords for all the special parameters of a mesh shader.
const MESH: Modifiers = MESH_OUTPUT.union(Modifiers::PAYLOAD);

/// Each row has some keywords, and the only kinds of declaration that may have them. A keyword that
/// is in no row may stand anywhere.
#[rustfmt::skip]
const RESTRICTED_KEYWORDS: &[(Modifiers, &[DeclarationKind])] = {
    use DeclarationKind::*;
    &[
        (Modifiers::STATIC, &[Global, Local, Field, Function, Typedef]),
        (Modifiers::EXTERN, &[Global, Function]),
        (Modifiers::SHARED, &[Global]),
        (Modifiers::GROUPSHARED.union(Modifiers::UNIFORM), &[Global, Parameter]),
        (Modifiers::VOLATILE, &[Local, Typedef]),
        (Modifiers::EXPORT, &[Function]),
        (INTERPOLATION, &[Parameter, Field, Function]),
        (Modifiers::INOUT.union(PRIMITIVE).union(MESH), &[Parameter]),
    ]
};

/// The keywords that make a name visible outside the shader, which `static` rules out.
const EXTERNAL: Modifiers = Modifiers::EXTERN
    .union(Modifiers::SHARED)
    .union(Modifiers::UNIFORM)
    .union(Modifiers::EXPORT);

/// In each row, a keyword on the left contradicts every different keyword on the right.
#[rustfmt::skip]
const CONTRADICTIONS: &[(Modifiers, Modifiers)] = &[
    (Modifiers::STATIC, EXTERNAL),
    (Modifiers::GROUPSHARED, Modifiers::EXTERN.union(Modifiers::INOUT)),
    (Modifiers::NOINTERPOLATION, INTERPOLATING_MODES),
    (Modifiers::UNIFORM, INTERPOLATION.union(PRIMITIVE).union(Modifiers::OUT)),
    (PRIMITIVE, PRIMITIVE.union(INTERPOLATION)),
    (MESH, MESH),
];

impl DeclChecker<'_, '_, '_> {
    /// Checks how a declaration starts. It reports the keywords that this kind of declaration
    /// cannot have, a type that is widened, and a type that is defined in a function's signature.
    pub fn validate_specifiers(&mut self, written: &ast::Type, declaration: DeclarationKind) {
        if let Some(message) = modifier_error(written.modifiers, declaration) {
            self.cx.report(Diagnostic::error(
                Code::InvalidModifier,
                written.span,
                message,
            ));
        }
        if let TypeKind::Named(path) = written.kind {
            self.warn_of_widened_type(path.ident);
        }

        let is_in_signature = matches!(
            declaration,
            DeclarationKind::Function | DeclarationKind::Parameter
        );
        if is_in_signature && is_type_definition(written) {
            let message = format!("a type cannot be defined in {}", declaration.description());
            let diagnostic = Diagnostic::error(Code::InvalidDeclaration, written.span, message)
                .help("define it before the function, and end that definition with `;`");
            self.cx.report(diagnostic);
        }
    }

    /// Warns if `name` is a min-precision type that is compiled as another type. No hardware has
    /// `min10float` or `min12int`, and under `-enable-16bit-types` none of them is kept.
    fn warn_of_widened_type(&mut self, name: ast::Ident) {
        if self.cx.symbols[name.name].starts_with("min")
            && let Some(BuiltinEntity::Type(ty)) = self.cx.lookup_builtin(name.name)
            && let Some((narrow, _)) = ty.as_numeric()
            && narrow.stored() != narrow
        {
            let wide = narrow.stored().name();
            let message = format!("`{}` is widened to `{wide}`", narrow.name());
            self.cx
                .report(Diagnostic::warning(Warning::Conversion, name.span, message));
        }
    }

    /// Reports a parameter whose type or keywords need another direction, such as a stream that is
    /// not `inout`.
    pub fn validate_param_direction(&mut self, param: &Param) {
        let modifiers = param.specifiers.modifiers;
        let object = self.types().as_object(param.ty);
        let is_stream = matches!(object, Some(Object::Stream(..)));
        let is_patch = matches!(object, Some(Object::Patch { .. }));

        let message = if is_stream && param.direction != Direction::InOut {
            "a stream must be an `inout` parameter"
        } else if is_patch && param.direction != Direction::In {
            "a patch cannot be `out` or `inout`"
        } else if modifiers.intersects(MESH_OUTPUT) && !modifiers.contains(Modifiers::OUT) {
            "a mesh shader's output must be an `out` parameter"
        } else if modifiers.contains(Modifiers::PAYLOAD) && !modifiers.contains(Modifiers::IN) {
            "a mesh shader's payload must be an `in` parameter"
        } else {
            return;
        };
        self.cx.report(Diagnostic::error(
            Code::InvalidModifier,
            param.span,
            message,
        ));
    }
}

/// Returns the message for the keywords that this kind of declaration cannot have, or else for the
/// first two keywords that contradict each other.
fn modifier_error(modifiers: Modifiers, declaration: DeclarationKind) -> Option<String> {
    // Most declarations have no keyword, or only `const`.
    if (modifiers - Modifiers::CONST).is_empty() {
        return None;
    }

    let mut misplaced = Modifiers::empty();
    for &(keywords, allowed_on) in RESTRICTED_KEYWORDS {
        if !allowed_on.contains(&declaration) {
            misplaced |= modifiers & keywords;
        }
    }
    if !misplaced.is_empty() {
        let keywords = spell_modifiers(misplaced, " or ");
        return Some(format!(
            "{} cannot be {keywords}",
            declaration.description()
        ));
    }

    for &(left, right) in CONTRADICTIONS {
        if let Some(first) = (modifiers & left).iter().next()
            && let Some(second) = ((modifiers & right) - first).iter().next()
        {
            let keywords = spell_modifiers(first | second, " and ");
            return Some(format!("{keywords} contradict each other"));
        }
    }
    None
}

/// Whether a type is a struct or an enum with its braces.
fn is_type_definition(written: &ast::Type) -> bool {
    match written.kind {
        TypeKind::Struct(record) => record.members.is_some(),
        TypeKind::Enum(enumeration) => enumeration.enumerators.is_some(),
        TypeKind::Named(_) | TypeKind::Elaborated(_) | TypeKind::Array(..) => false,
    }
}
