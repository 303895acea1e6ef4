//! Checks the attributes before a declaration or a statement, and evaluates their arguments.

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Warning};
use crate::builtins::attributes::{self, Attribute, Row, Sites, Takes};
use crate::sema::context::CheckResult;
use crate::sema::tree::{Attributes, CheckedAttribute, Expr, ExprKind};
use crate::syntax::ast;
use crate::types::{Scalar, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the attributes that stand at this kind of `site`, and returns those that have a
    /// meaning there.
    pub fn check_attributes(
        &mut self,
        written: &[ast::Attribute<'a>],
        site: Sites,
    ) -> Attributes<'a> {
        if written.is_empty() {
            return Attributes::default();
        }
        let checked: Vec<_> = written
            .iter()
            .filter_map(|attribute| self.attribute(attribute, site).ok().flatten())
            .collect();
        let attributes = Attributes(self.cx.bump.alloc_slice_copy(&checked));
        self.validate_attributes(attributes);
        attributes
    }

    fn attribute(
        &mut self,
        written: &ast::Attribute<'a>,
        site: Sites,
    ) -> CheckResult<Option<CheckedAttribute<'a>>> {
        let segments = written
            .name
            .qualifiers()
            .iter()
            .copied()
            .chain([written.name.last()]);
        let name = segments
            .map(|segment| &self.cx.symbols[segment.ident.name])
            .collect::<Vec<_>>()
            .join("::");
        let (span, is_vulkan) = (written.name.span(), name.starts_with("vk::"));
        let ignored = |warning, reason: &str| {
            Diagnostic::warning(warning, span, format!("`{name}` is ignored: {reason}"))
        };
        let diagnostic = match attributes::TABLE
            .iter()
            .find(|row| row.name.eq_ignore_ascii_case(&name))
        {
            _ if is_vulkan && !self.cx.target_rules.has_vulkan_attributes => return Ok(None),

            Some(row) if row.sites.intersects(site) => {
                return self.attribute_arguments(row, written).map(Some);
            }
            Some(_) if name.starts_with("vk::ext_") => {
                Diagnostic::unsupported(span, format_args!("`[[{name}]]` here"))
            }
            Some(_) if is_vulkan => Diagnostic::error(
                Code::InvalidAttribute,
                span,
                format!("`[[{name}]]` has no meaning here"),
            ),
            Some(_) => ignored(Warning::IgnoredAttributes, "it has no meaning here"),
            // Vulkan's attributes change the module, so one that is not known cannot be passed
            // over.
            None => match is_vulkan {
                true => Diagnostic::unsupported(span, format_args!("`[[{name}]]`")),
                false => ignored(Warning::UnknownAttributes, "there is no such attribute"),
            }
            .did_you_mean(span, &name, attributes::TABLE.iter().map(|row| row.name)),
        };
        self.cx.fail(diagnostic)
    }

    fn attribute_arguments(
        &mut self,
        row: &Row,
        written: &ast::Attribute<'a>,
    ) -> CheckResult<CheckedAttribute<'a>> {
        let mut checked = CheckedAttribute {
            attribute: row.attribute,
            integers: &[],
            others: &[],
            text: row.name,
            span: written.span,
        };
        let wanted = match (row.takes, written.args) {
            (Takes::Anything, _) => return Ok(checked),
            (Takes::Text, [only])
                if let &Expr {
                    kind: ExprKind::Text(text),
                    span,
                    ..
                } = self.expressions().check_expression(only)? =>
            {
                return Ok(CheckedAttribute {
                    text,
                    span,
                    ..checked
                });
            }
            (Takes::Integers(least, most), args) if (least..=most).contains(&args.len()) => {
                let integers: Vec<u32> = args
                    .iter()
                    .map(|arg| self.check_constant_uint(arg, "an attribute's argument"))
                    .collect::<CheckResult<_>>()?;
                checked.integers = self.cx.bump.alloc_slice_copy(&integers);
                return Ok(checked);
            }
            (Takes::Number, [only]) => {
                let number = self.expressions().check_expression(only)?;
                let number = self.cx.convert_implicitly(number, Ty::FLOAT)?;
                return Ok(CheckedAttribute {
                    others: self
                        .cx
                        .bump
                        .alloc([self.expressions().fold_to_scalar(number)?]),
                    ..checked
                });
            }
            (Takes::Texts(_) | Takes::Constants, [first, rest @ ..]) => {
                checked.integers = self
                    .cx
                    .bump
                    .alloc([self.check_constant_uint(first, "an attribute's argument")?]);
                let mut others = self.expressions().check_expressions(rest)?;
                match row.takes {
                    Takes::Texts(most)
                        if others.len() > most
                            || others.iter().any(|text| text.ty != Ty::STRING) =>
                    {
                        return self.cx.error(
                            Code::InvalidAttribute,
                            written.span,
                            format!("`{}` takes an integer, and then text", row.name),
                        );
                    }
                    Takes::Texts(_) => {}
                    _ => {
                        others = others
                            .into_iter()
                            .map(|other| self.expressions().fold_to_scalar(other))
                            .collect::<CheckResult<_>>()?
                    }
                }
                return Ok(CheckedAttribute {
                    others: self.cx.bump.alloc_slice_copy(&others),
                    ..checked
                });
            }
            (Takes::Planes(most), args) if args.len() <= most => {
                let planes: Vec<_> = args
                    .iter()
                    .map(|plane| self.clip_plane(plane))
                    .collect::<CheckResult<_>>()?;
                return Ok(CheckedAttribute {
                    others: self.cx.bump.alloc_slice_copy(&planes),
                    ..checked
                });
            }
            (Takes::Number, _) => "one number".into(),
            (Takes::Texts(_) | Takes::Constants, _) => "an integer first".into(),
            (Takes::Planes(most), _) => format!("at most {most} planes"),
            (Takes::Text, _) => "one string".into(),
            (Takes::Integers(_, 0), _) => "no arguments".into(),
            (Takes::Integers(1, 1), _) => "one integer".into(),
            (Takes::Integers(least, most), _) if least == most => format!("{most} integers"),
            (Takes::Integers(least, most), _) => format!("{least} to {most} integers"),
        };
        self.cx.error(
            Code::InvalidAttribute,
            written.span,
            format!("`{}` takes {wanted}", row.name),
        )
    }

    fn clip_plane(&mut self, written: &ast::Expr<'a>) -> CheckResult<&'a Expr<'a>> {
        let effects = self.body.side_effect_count;
        let plane = self.expressions().check_expression(written)?;
        let is_uniform = plane
            .outwards()
            .any(|part| matches!(part.kind, ExprKind::Contents(_)));
        let has_fixed_index = |part: &Expr| !matches!(part.kind, ExprKind::Index(_, index) if !matches!(index.kind, ExprKind::Constant(_)));
        if !is_uniform
            || self.body.side_effect_count != effects
            || !plane.outwards().all(has_fixed_index)
        {
            return self.cx.error(
                Code::InvalidAttribute,
                written.span,
                "a clip plane is a `float4` in a constant buffer",
            );
        }
        self.cx
            .convert_implicitly(plane, Ty::vector(Scalar::F32, 4))
    }

    /// Checks the attributes of a struct or a typedef, and notes what they ask of the module.
    pub(super) fn check_type_attributes(
        &mut self,
        ty: Ty,
        written: &[ast::Attribute<'a>],
        site: Sites,
    ) {
        let attributes = self.check_attributes(written, site);
        self.cx
            .model
            .program
            .payloads
            .extend(attributes.has(Attribute::RayPayload).then_some(ty));
        self.note_requirements(attributes);
    }

    /// Keeps attributes for lowering, which reads the SPIR-V capabilities and extensions among
    /// them.
    pub(super) fn note_requirements(&mut self, attributes: Attributes<'a>) {
        self.cx
            .model
            .program
            .requirements
            .extend((!attributes.0.is_empty()).then_some(attributes));
    }

    /// Checks the attributes of a local variable. Only those of inline SPIR-V could change the
    /// module, so the rest are skipped.
    pub(super) fn check_local_attributes(&mut self, written: &[ast::Attribute<'a>]) {
        let is_inline =
            |given: &&ast::Attribute| self.cx.symbols[given.name.ident.name].starts_with("ext_");
        let inline: Vec<_> = written.iter().filter(is_inline).copied().collect();
        let attributes = self.check_attributes(&inline, Sites::OTHER);
        self.note_requirements(attributes);
    }

    /// Checks an expression that must be a constant which fits a `uint`. `what` names it in the
    /// error.
    pub(super) fn check_constant_uint(
        &mut self,
        written: &ast::Expr<'a>,
        what: &str,
    ) -> CheckResult<u32> {
        let number = self.expressions().check_constant_integer(written, what)?;
        u32::try_from(number).or_else(|_| {
            self.cx.error(
                Code::InvalidAttribute,
                written.span,
                format!("{what} must fit a `uint`, and this is {number}"),
            )
        })
    }
}
