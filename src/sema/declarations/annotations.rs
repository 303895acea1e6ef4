//! Reads the annotations after a declared name: its semantic, `register(…)`, `packoffset(…)`, a
//! bit-field's width, and a payload's `read(…)` and `write(…)`.

use smallvec::SmallVec;

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::PayloadAccess;
use crate::sema::context::CheckResult;
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Attributes, Specifiers};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::target::Stages;

/// Whether it is one of the `cN` of a constant buffer.
pub fn is_constant_register(&(letter, number): &(char, u32)) -> bool {
    letter == 'c' && number < 4096
}

/// One `register(…)`.
#[derive(Clone, Copy, Debug)]
pub struct RegisterAnnotation {
    /// The letter, in lower case, and the number.
    pub slot: Option<(char, u32)>,
    pub space: Option<u32>,
    /// It names a profile, as `register(ps, t0)` does.
    pub has_profile: bool,
    pub span: Span,
}

/// All that follows a declared name after a colon.
#[derive(Debug, Default)]
pub struct Annotations<'a> {
    pub semantic: Option<Ident>,
    pub registers: SmallVec<[RegisterAnnotation; 1]>,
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

impl<'a> DeclChecker<'a, '_, '_> {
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
                    self.cx.report(Diagnostic::error(
                        Code::InvalidAnnotation,
                        arg.span,
                        message,
                    ));
                    Stages::empty()
                }
            };
        args.iter().copied().map(stage).collect()
    }

    fn word(&self, written: &ast::Expr) -> Option<&str> {
        if let ast::ExprKind::Name(name) = written.kind {
            Some(&self.cx.symbols[name])
        } else {
            None
        }
    }

    /// Reads the annotations after a declared name, and reports those that are malformed.
    pub(super) fn check_annotations(&mut self, written: ast::Annotations<'a>) -> Annotations<'a> {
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
                        self.cx.report(diagnostic.did_you_mean(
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
    fn register(
        &mut self,
        args: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<RegisterAnnotation> {
        let mut register = RegisterAnnotation {
            slot: None,
            space: None,
            has_profile: false,
            span,
        };
        for (position, &arg) in args.iter().enumerate() {
            let (word, extra) = match arg.kind {
                ast::ExprKind::Index(word, extra) => (
                    word,
                    self.check_constant_uint(extra, "a register's offset")?,
                ),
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
                return self.cx.fail(
                    diagnostic
                        .note("the letters are `b` for constants, `t` to read, `u` to write and `s` for samplers"),
                );
            }
        }
        Ok(register)
    }

    fn pack_offset(&mut self, args: &[&'a ast::Expr<'a>], span: Span) -> CheckResult<u32> {
        let offset = |arg: &ast::Expr| {
            let (register, lane) = match arg.kind {
                ast::ExprKind::Member(register, lane) => {
                    (register, &self.cx.symbols[lane.ident.name])
                }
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
            _ => self.cx.error(
                Code::InvalidAnnotation,
                span,
                "`packoffset` takes a register from `c0` to `c4095`, with a lane if you like: `c2.y`",
            ),
        }
    }

    /// Gathers what is written on a parameter, a result or a field. The payload access qualifiers
    /// are left empty.
    pub(super) fn make_specifiers(
        &self,
        semantic: Option<Ident>,
        modifiers: Modifiers,
        qualified: QualifiedType,
        attributes: Attributes<'a>,
    ) -> Specifiers<'a> {
        Specifiers {
            semantic,
            modifiers: if qualified.is_coherent {
                modifiers | Modifiers::GLOBALLYCOHERENT
            } else {
                modifiers
            },
            majorness: self.cx.majorness_of(qualified).0,
            attributes,
            access: PayloadAccess::default(),
            has_access: false,
        }
    }
}
