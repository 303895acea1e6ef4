//! What stands round a declaration: attributes before it, and semantics, registers and offsets after it.

use smallvec::SmallVec;

use super::tree::{Attributes, CheckedAttribute, Expr, ExprKind, Specifiers};
use super::type_syntax::Qualified;
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::attributes::{self, Attribute, Row, Sites, Takes};
use crate::ir::PayloadAccess;
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::target::{Stages, Target};
use crate::types::{Scalar, Ty};

/// Whether it is one of the `cN` of a constant buffer.
pub fn is_constant_register(&(letter, number): &(char, u32)) -> bool {
    letter == 'c' && number < 4096
}

/// One `register(…)`.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    /// The letter, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    /// It names a profile, as `register(ps, t0)` does.
    pub has_profile: bool,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Annotations<'a> {
    pub semantic: Option<Ident>,
    pub registers: SmallVec<[Register; 1]>,
    /// In bytes.
    pub pack_offset: Option<(u32, Span)>,
    pub bit_width: Option<&'a ast::Expr<'a>>,
    pub access: PayloadAccess,
    /// How many times `read(…)` and `write(…)` were written.
    pub reads: u32,
    pub writes: u32,
}

/// `t12` as `t` and 12.
fn lettered_number(text: &str) -> Option<(char, u32)> {
    let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
    Some((letter.to_ascii_lowercase(), text[1..].parse().ok()?))
}

impl<'a> Checker<'a, '_> {
    pub(super) fn attributes(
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
        let attributes = Attributes(self.bump.alloc_slice_copy(&checked));
        self.check_attributes(attributes);
        attributes
    }

    fn attribute(
        &mut self,
        written: &ast::Attribute<'a>,
        site: Sites,
    ) -> Checked<Option<CheckedAttribute<'a>>> {
        let segments = written
            .name
            .qualifiers()
            .iter()
            .copied()
            .chain([written.name.last()]);
        let name = segments
            .map(|segment| &self.symbols[segment.ident.name])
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
            _ if is_vulkan && self.options.target != Target::Spirv => return Ok(None),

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
            // Vulkan's attributes change the module, so one that is not known cannot be passed over.
            None => match is_vulkan {
                true => Diagnostic::unsupported(span, format_args!("`[[{name}]]`")),
                false => ignored(Warning::UnknownAttributes, "there is no such attribute"),
            }
            .did_you_mean(span, &name, attributes::TABLE.iter().map(|row| row.name)),
        };
        self.fail(diagnostic)
    }

    fn attribute_arguments(
        &mut self,
        row: &Row,
        written: &ast::Attribute<'a>,
    ) -> Checked<CheckedAttribute<'a>> {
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
                } = self.expression(only)? =>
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
                    .map(|arg| self.unsigned(arg, "an attribute's argument"))
                    .collect::<Checked<_>>()?;
                checked.integers = self.bump.alloc_slice_copy(&integers);
                return Ok(checked);
            }
            (Takes::Number, [only]) => {
                let number = self.expression(only)?;
                let number = self.coerce(number, Ty::FLOAT)?;
                return Ok(CheckedAttribute {
                    others: self.bump.alloc([self.folded_scalar(number)?]),
                    ..checked
                });
            }
            (Takes::Texts(_) | Takes::Constants, [first, rest @ ..]) => {
                checked.integers = self
                    .bump
                    .alloc([self.unsigned(first, "an attribute's argument")?]);
                let mut others = self.expressions(rest)?;
                match row.takes {
                    Takes::Texts(most)
                        if others.len() > most
                            || others.iter().any(|text| text.ty != Ty::STRING) =>
                    {
                        return self.error(
                            Code::InvalidAttribute,
                            written.span,
                            format!("`{}` takes an integer, and then text", row.name),
                        );
                    }
                    Takes::Texts(_) => {}
                    _ => {
                        others = others
                            .into_iter()
                            .map(|other| self.folded_scalar(other))
                            .collect::<Checked<_>>()?
                    }
                }
                return Ok(CheckedAttribute {
                    others: self.bump.alloc_slice_copy(&others),
                    ..checked
                });
            }
            (Takes::Planes(most), args) if args.len() <= most => {
                let planes: Vec<_> = args
                    .iter()
                    .map(|plane| self.clip_plane(plane))
                    .collect::<Checked<_>>()?;
                return Ok(CheckedAttribute {
                    others: self.bump.alloc_slice_copy(&planes),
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
        self.error(
            Code::InvalidAttribute,
            written.span,
            format!("`{}` takes {wanted}", row.name),
        )
    }

    fn clip_plane(&mut self, written: &ast::Expr<'a>) -> Checked<&'a Expr<'a>> {
        let effects = self.body.effects;
        let plane = self.expression(written)?;
        let is_uniform = plane
            .outwards()
            .any(|part| matches!(part.kind, ExprKind::Contents(_)));
        let has_fixed_index = |part: &Expr| !matches!(part.kind, ExprKind::Index(_, index) if !matches!(index.kind, ExprKind::Constant(_)));
        if !is_uniform || self.body.effects != effects || !plane.outwards().all(has_fixed_index) {
            return self.error(
                Code::InvalidAttribute,
                written.span,
                "a clip plane is a `float4` in a constant buffer",
            );
        }
        self.coerce(plane, Ty::vector(Scalar::F32, 4))
    }

    /// A scalar whose value is known, as a constant.
    pub(super) fn folded_scalar(&mut self, expr: &'a Expr<'a>) -> Checked<&'a Expr<'a>> {
        let expr = self.converted(expr, expr.ty.concrete());
        match self
            .constant_scalar(expr.ty)
            .and_then(|_| self.evaluate(expr))
        {
            Some(leaves) => Ok(self.value(ExprKind::Constant(leaves[0].1), expr.ty, expr.span)),
            None => self.error(
                Code::NotConstant,
                expr.span,
                "this must be a scalar that is known when the shader is compiled",
            ),
        }
    }

    pub(super) fn type_attributes(&mut self, ty: Ty, written: &[ast::Attribute<'a>], site: Sites) {
        let attributes = self.attributes(written, site);
        self.program
            .payloads
            .extend(attributes.has(Attribute::RayPayload).then_some(ty));
        self.note_requirements(attributes);
    }

    pub(super) fn note_requirements(&mut self, attributes: Attributes<'a>) {
        self.program
            .requirements
            .extend((!attributes.0.is_empty()).then_some(attributes));
    }

    /// Of a local's attributes, only those of inline SPIR-V could change the module.
    pub(super) fn local_attributes(&mut self, written: &[ast::Attribute<'a>]) {
        let is_inline =
            |given: &&ast::Attribute| self.symbols[given.name.ident.name].starts_with("ext_");
        let inline: Vec<_> = written.iter().filter(is_inline).copied().collect();
        let attributes = self.attributes(&inline, Sites::OTHER);
        self.note_requirements(attributes);
    }

    /// The stages in `read(…)` or `write(…)`.
    fn payload_stages(&mut self, args: &[&'a ast::Expr<'a>]) -> Stages {
        const STAGES: [(&str, Stages); 4] = [
            ("caller", Stages::RAY_GENERATION),
            ("anyhit", Stages::ANY_HIT),
            ("closesthit", Stages::CLOSEST_HIT),
            ("miss", Stages::MISS),
        ];
        let stage =
            |arg: &ast::Expr<'a>| match STAGES.iter().find(|row| self.word(arg) == Some(row.0)) {
                Some(row) => row.1,
                None => {
                    let message = "expected `caller`, `anyhit`, `closesthit` or `miss`";
                    self.report(Diagnostic::error(
                        Code::InvalidAnnotation,
                        arg.span,
                        message,
                    ));
                    Stages::empty()
                }
            };
        args.iter().copied().map(stage).collect()
    }

    pub(super) fn unsigned(&mut self, written: &ast::Expr<'a>, what: &str) -> Checked<u32> {
        let number = self.constant_integer(written, what)?;
        u32::try_from(number).or_else(|_| {
            self.error(
                Code::InvalidAttribute,
                written.span,
                format!("{what} must fit a `uint`, and this is {number}"),
            )
        })
    }

    fn word(&self, written: &ast::Expr) -> Option<&str> {
        if let ast::ExprKind::Name(name) = written.kind {
            Some(&self.symbols[name])
        } else {
            None
        }
    }

    pub(super) fn annotations(&mut self, written: ast::Annotations<'a>) -> Annotations<'a> {
        let mut found = Annotations::default();
        for annotation in written {
            let span = annotation.span;
            match annotation.kind {
                ast::ExprKind::Name(name) => found.semantic = Some(Ident { name, span }),
                ast::ExprKind::Call(&ast::Call {
                    callee: keyword,
                    args,
                }) => match self.word(keyword).map(str::to_ascii_lowercase).as_deref() {
                    Some("register") => found.registers.extend(self.register(args, span).ok()),
                    Some("packoffset") => {
                        found.pack_offset = self
                            .pack_offset(args, span)
                            .ok()
                            .map(|offset| (offset, span))
                    }
                    Some("read") => {
                        found.access.read |= self.payload_stages(args);
                        found.reads += 1;
                    }
                    Some("write") => {
                        found.access.write |= self.payload_stages(args);
                        found.writes += 1;
                    }
                    word => {
                        let diagnostic = Diagnostic::error(
                            Code::InvalidAnnotation,
                            span,
                            "expected a semantic, `register(…)` or `packoffset(…)`",
                        );
                        self.report(diagnostic.did_you_mean(
                            keyword.span,
                            word.unwrap_or(""),
                            ["register", "packoffset"],
                        ));
                    }
                },
                ast::ExprKind::Error => {}
                _ => found.bit_width = Some(annotation),
            }
        }
        found
    }

    /// As in DXC, the profile in `register(vs, t0)` is not compared with the one that is compiled.
    fn register(&mut self, args: &[&'a ast::Expr<'a>], span: Span) -> Checked<Register> {
        let mut register = Register {
            slot: None,
            space: None,
            has_profile: false,
            span,
        };
        for (position, &arg) in args.iter().enumerate() {
            let (word, extra) = match arg.kind {
                ast::ExprKind::Index(word, extra) => {
                    (word, self.unsigned(extra, "a register's offset")?)
                }
                _ => (arg, 0),
            };
            let word = self.word(word).unwrap_or("");
            if let Some(space) = word
                .strip_prefix("space")
                .and_then(|number| number.parse().ok())
            {
                register.space = Some(space);
            } else if let Some((letter, number)) =
                lettered_number(word).filter(|(letter, _)| "btuscij".contains(*letter))
            {
                register.slot = Some((letter, number.saturating_add(extra)));
            } else if position == 0 && args.len() > 1 && word.get(1..2) == Some("s") {
                register.has_profile = true;
            } else {
                let diagnostic = Diagnostic::error(
                    Code::InvalidAnnotation,
                    arg.span,
                    "expected a register such as `t0`, or a space such as `space1`",
                );
                return self.fail(
                    diagnostic
                        .note("the letters are `b` for constants, `t` to read, `u` to write and `s` for samplers"),
                );
            }
        }
        Ok(register)
    }

    fn pack_offset(&mut self, args: &[&'a ast::Expr<'a>], span: Span) -> Checked<u32> {
        let offset = |arg: &ast::Expr| {
            let (register, lane) = match arg.kind {
                ast::ExprKind::Member(register, lane) => (register, &self.symbols[lane.ident.name]),
                _ => (arg, "x"),
            };
            let (_, number) = lettered_number(self.word(register)?).filter(is_constant_register)?;
            let lane = ["x", "y", "z", "w", "r", "g", "b", "a"]
                .iter()
                .position(|&known| known == lane)?;
            Some(16 * number + 4 * (lane as u32 % 4))
        };
        match args {
            [only] if let Some(offset) = offset(only) => Ok(offset),
            _ => self.error(
                Code::InvalidAnnotation,
                span,
                "`packoffset` takes a register from `c0` to `c4095`, with a lane if you like: `c2.y`",
            ),
        }
    }

    pub(super) fn specifiers(
        &self,
        semantic: Option<Ident>,
        modifiers: Modifiers,
        qualified: Qualified,
        attributes: Attributes<'a>,
    ) -> Specifiers<'a> {
        Specifiers {
            semantic,
            modifiers: if qualified.is_coherent {
                modifiers | Modifiers::GLOBALLYCOHERENT
            } else {
                modifiers
            },
            majorness: self.majorness(qualified).0,
            attributes,
            access: PayloadAccess::default(),
            has_access: false,
        }
    }
}
