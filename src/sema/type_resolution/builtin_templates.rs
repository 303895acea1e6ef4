//! Makes the instances of built-in templates. It makes those of `vector` and `matrix` itself, and
//! leaves the other templates to `resources` and `objects`.

use smallvec::SmallVec;

use crate::base::{Code, Span};
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinTemplate, QualifiedType, TemplateArgument};
use crate::syntax::ast::TemplateArg;
use crate::types::{MAX_LANES, MAX_SHORT_LANES, Shape, Ty};

/// A vector's length, or a matrix's number of rows or columns, when it is left out.
const DEFAULT_SIZE: u16 = 4;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the instance of a built-in template with the `written` arguments, such as
    /// `vector<float, 3>`.
    pub fn resolve_builtin_template(
        &mut self,
        template: BuiltinTemplate,
        written: &[TemplateArg<'a>],
        span: Span,
    ) -> CheckResult<QualifiedType> {
        let mut args = SmallVec::<[TemplateArgument; 3]>::new();
        for &arg in written {
            let mut argument = self.resolve_template_argument(arg)?;
            if let TemplateArgument::Type(element) = &mut argument
                && element.is_reference
            {
                self.cx
                    .refuse_in_substitution(span, "a reference as an element")?;
                element.is_reference = false;
            }
            args.push(argument);
        }

        match template {
            BuiltinTemplate::Vector => {
                let usage = "`vector<T, N>`";
                let (element, [length]) =
                    self.check_numeric_template_arguments(&args, MAX_LANES, usage, span)?;
                if length > MAX_SHORT_LANES {
                    self.cx.note_long_vector(span)?;
                }
                Ok(with_shape(element, Shape::Vector(length)))
            }
            BuiltinTemplate::Matrix => {
                let usage = "`matrix<T, Rows, Columns>`";
                let (element, [rows, columns]) =
                    self.check_numeric_template_arguments(&args, MAX_SHORT_LANES, usage, span)?;
                Ok(with_shape(element, Shape::Matrix(rows, columns)))
            }
            BuiltinTemplate::Resource(resource) => Ok(self
                .resolve_resource_template(resource, &args, span)?
                .into()),
            BuiltinTemplate::Object(object) => {
                Ok(self.resolve_object_template(object, &args, span)?.into())
            }
        }
    }

    /// Checks the arguments of `vector` or `matrix`, and returns the scalar type and the `N` sizes.
    /// Trailing arguments may be left out, and the default type is `float`. `usage` shows the
    /// template in an error.
    fn check_numeric_template_arguments<const N: usize>(
        &mut self,
        args: &[TemplateArgument],
        max_size: u16,
        usage: &str,
        span: Span,
    ) -> CheckResult<(QualifiedType, [u16; N])> {
        let mut sizes = [DEFAULT_SIZE; N];
        let (element, given_sizes) = match args {
            [] => return Ok((Ty::FLOAT.into(), sizes)),
            [TemplateArgument::Type(element), rest @ ..]
                if element.ty.is_scalar() && rest.len() <= N =>
            {
                (*element, rest)
            }
            _ => {
                let message = format!("write {usage}, where `T` is a scalar type");
                return self.cx.error(Code::TemplateArguments, span, message);
            }
        };

        for (size, given) in sizes.iter_mut().zip(given_sizes) {
            match *given {
                TemplateArgument::Value(count) if (1..=max_size.into()).contains(&count) => {
                    *size = count as u16;
                }
                _ => {
                    let mut message = format!("each size in {usage} must be from 1 to {max_size}");
                    if let TemplateArgument::Value(count) = given {
                        message += &format!(", not {count}");
                    }
                    return self.cx.error(Code::TemplateArguments, span, message);
                }
            }
        }
        Ok((element, sizes))
    }
}

/// Returns the vector or matrix of the scalar `element`. It keeps the scalar's keywords, such as
/// `unorm`.
fn with_shape(element: QualifiedType, shape: Shape) -> QualifiedType {
    QualifiedType {
        ty: Ty::numeric(element.ty.element(), shape),
        ..element
    }
}
