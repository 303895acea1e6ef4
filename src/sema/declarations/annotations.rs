//! Reads *annotations*: what follows a declared name after a colon.
//!
//! The parser keeps each annotation as an expression, and its shape tells what it is:
//!
//! ```text
//! float4 position : SV_Position;               a name: a semantic
//! Texture2D albedo : register(t0, space1);     a call: a register, …
//! float scale : packoffset(c2.y);              … an offset in a `cbuffer`, …
//! float3 color : read(caller) : write(miss);   … or the access qualifiers of a ray payload
//! uint kind : 4;                               anything else: the width of a bit-field
//! ```
//!
//! Whether a declaration may have an annotation is checked in `rules::annotations`.

use smallvec::SmallVec;

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Span};
use crate::ir::PayloadAccess;
use crate::sema::context::CheckResult;
use crate::sema::model::QualifiedType;
use crate::sema::tree::{Attributes, Specifiers};
use crate::syntax::ast::{self, Ident, Modifiers};
use crate::target::{RegisterClass, Stages};
use crate::types::Coherence;

/// The size of one register of a constant buffer, such as `c0`.
pub const REGISTER_BYTES: u32 = 16;

/// The size of one of a register's four lanes, such as `c0.x`.
const LANE_BYTES: u32 = 4;

/// The number of registers in a constant buffer.
const CONSTANT_REGISTER_COUNT: u32 = 4096;

/// The letters that `register(…)` accepts. Only `b`, `t`, `u` and `s` bind a resource, and `c`
/// places a number in `$Globals`.
const REGISTER_LETTERS: &str = "btuscij";

/// All the annotations of one declared name.
#[derive(Debug, Default)]
pub struct Annotations<'a> {
    /// The last semantic.
    pub semantic: Option<Ident>,
    pub registers: SmallVec<[RegisterAnnotation; 1]>,
    pub pack_offset: Option<PackOffset>,
    /// The width of a bit-field, not yet evaluated.
    pub bit_width: Option<&'a ast::Expr<'a>>,
    /// The stages in all `read(…)` and `write(…)`.
    pub access: PayloadAccess,
    /// How many times `read(…)` is written.
    pub read_count: u32,
    /// How many times `write(…)` is written.
    pub write_count: u32,
}

impl Annotations<'_> {
    /// Whether there is a `read(…)` or a `write(…)`, even one that names no stage.
    pub fn has_payload_access(&self) -> bool {
        self.read_count > 0 || self.write_count > 0
    }
}

/// One `register(…)`.
#[derive(Clone, Copy, Debug)]
pub struct RegisterAnnotation {
    /// The register. `register(space1)` has none.
    pub slot: Option<RegisterSlot>,
    /// The N of `spaceN`.
    pub space: Option<u32>,
    /// Whether the annotation names a profile, as `register(ps, t0)` does.
    pub has_profile: bool,
    pub span: Span,
}

/// A register's name, such as `t12`.
#[derive(Clone, Copy, Debug)]
pub struct RegisterSlot {
    /// The letter, in lower case.
    pub letter: char,
    pub number: u32,
}

impl RegisterSlot {
    /// Parses any letter that is followed by a number.
    fn parse(text: &str) -> Option<RegisterSlot> {
        let letter = text.chars().next().filter(char::is_ascii_alphabetic)?;
        Some(RegisterSlot {
            letter: letter.to_ascii_lowercase(),
            number: text[1..].parse().ok()?,
        })
    }

    /// Returns the class of resources that the letter stands for, if it stands for one.
    pub fn class(self) -> Option<RegisterClass> {
        let classes = [
            RegisterClass::B,
            RegisterClass::S,
            RegisterClass::T,
            RegisterClass::U,
        ];
        classes
            .into_iter()
            .find(|class| class.letter() == self.letter)
    }

    /// Whether this is one of the registers `c0` to `c4095` of a constant buffer.
    pub fn is_constant_register(self) -> bool {
        self.letter == 'c' && self.number < CONSTANT_REGISTER_COUNT
    }
}

/// One `packoffset(…)`.
#[derive(Clone, Copy, Debug)]
pub struct PackOffset {
    /// The offset from the start of the buffer.
    pub bytes: u32,
    pub span: Span,
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Reads the annotations after a declared name. Malformed ones are reported and left out.
    pub(super) fn check_annotations(&mut self, written: ast::Annotations<'a>) -> Annotations<'a> {
        let mut found = Annotations::default();
        for annotation in written {
            let span = annotation.span;
            match annotation.kind {
                ast::ExprKind::Name(name) => found.semantic = Some(Ident { name, span }),
                ast::ExprKind::Call(call) => self.check_call_annotation(call, span, &mut found),
                ast::ExprKind::Error => {}
                _ => found.bit_width = Some(annotation),
            }
        }
        found
    }

    /// Gathers what is written on a parameter, a result or a field. The payload access qualifiers
    /// are left empty.
    pub(super) fn make_specifiers(
        &self,
        semantic: Option<Ident>,
        mut modifiers: Modifiers,
        qualified: QualifiedType,
        attributes: Attributes<'a>,
    ) -> Specifiers<'a> {
        // The keyword may have come with a typedef or a template argument.
        match qualified.coherence {
            Coherence::Plain => {}
            Coherence::Reorder => modifiers |= Modifiers::REORDERCOHERENT,
            Coherence::Global => modifiers |= Modifiers::GLOBALLYCOHERENT,
        }
        let (majorness, _) = self.cx.majorness_of(qualified);
        Specifiers {
            semantic,
            modifiers,
            majorness,
            attributes,
            access: PayloadAccess::default(),
            has_access: false,
        }
    }

    /// Adds an annotation of the form `keyword(args)` to `found`. The keyword may be in any case.
    fn check_call_annotation(
        &mut self,
        call: &ast::Call<'a>,
        span: Span,
        found: &mut Annotations<'a>,
    ) {
        let keyword = self.annotation_word(call.callee).to_ascii_lowercase();
        match keyword.as_str() {
            "register" => {
                if let Ok(register) = self.check_register(call.args, span) {
                    found.registers.push(register);
                }
            }
            "packoffset" => found.pack_offset = self.check_pack_offset(call.args, span).ok(),
            "read" => {
                found.access.read |= self.check_payload_stages(call.args);
                found.read_count += 1;
            }
            "write" => {
                found.access.write |= self.check_payload_stages(call.args);
                found.write_count += 1;
            }
            _ => {
                let message = "expected a semantic, `register(…)` or `packoffset(…)`";
                let diagnostic = Diagnostic::error(Code::InvalidAnnotation, span, message)
                    .did_you_mean(call.callee.span, &keyword, ["register", "packoffset"]);
                self.cx.report(diagnostic);
            }
        }
    }

    /// Returns the text of an expression that is an identifier, and the empty string for any other.
    fn annotation_word(&self, written: &ast::Expr) -> &str {
        match written.kind {
            ast::ExprKind::Name(name) => &self.cx.symbols[name],
            _ => "",
        }
    }

    /// Reads the arguments of `register(…)`: a profile, a register and a space, each optional.
    fn check_register(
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
            // `t2[3]` means `t5`.
            let (name, offset) = match arg.kind {
                ast::ExprKind::Index(name, offset) => (
                    name,
                    self.check_constant_uint(offset, "a register's offset")?,
                ),
                _ => (arg, 0),
            };

            let word = self.annotation_word(name);
            if let Some(digits) = word.strip_prefix("space")
                && let Ok(space) = digits.parse()
            {
                register.space = Some(space);
            } else if let Some(mut slot) = RegisterSlot::parse(word)
                && REGISTER_LETTERS.contains(slot.letter)
            {
                slot.number = slot.number.saturating_add(offset);
                register.slot = Some(slot);
            } else if position == 0 && args.len() > 1 && looks_like_profile(word) {
                // As in DXC, the profile is not compared with the one that is being compiled.
                register.has_profile = true;
            } else {
                let message = "expected a register such as `t0`, or a space such as `space1`";
                let note = "the letters are `b` for constants, `t` to read, `u` to write \
                            and `s` for samplers";
                let diagnostic = Diagnostic::error(Code::InvalidAnnotation, arg.span, message);
                return self.cx.fail(diagnostic.note(note));
            }
        }
        Ok(register)
    }

    /// Reads the arguments of `packoffset(…)`.
    fn check_pack_offset(
        &mut self,
        args: &[&'a ast::Expr<'a>],
        span: Span,
    ) -> CheckResult<PackOffset> {
        if let [only] = args
            && let Some(bytes) = self.parse_pack_offset(only)
        {
            return Ok(PackOffset { bytes, span });
        }
        let message = "`packoffset` takes a register from `c0` to `c4095`, \
                       with a lane if you like: `c2.y`";
        self.cx.error(Code::InvalidAnnotation, span, message)
    }

    /// Returns the byte offset of a register such as `c2`, or of a lane such as `c2.y`.
    fn parse_pack_offset(&self, written: &ast::Expr) -> Option<u32> {
        let (register, lane_name) = match written.kind {
            ast::ExprKind::Member(register, lane) => (register, &self.cx.symbols[lane.ident.name]),
            _ => (written, "x"),
        };

        let slot = RegisterSlot::parse(self.annotation_word(register))?;
        if !slot.is_constant_register() {
            return None;
        }
        let lane = match lane_name {
            "x" | "r" => 0,
            "y" | "g" => 1,
            "z" | "b" => 2,
            "w" | "a" => 3,
            _ => return None,
        };
        Some(slot.number * REGISTER_BYTES + lane * LANE_BYTES)
    }

    /// Returns the stages in `read(…)` or `write(…)`. The ray generation stage stands for `caller`.
    fn check_payload_stages(&mut self, args: &[&'a ast::Expr<'a>]) -> Stages {
        let mut stages = Stages::empty();
        for arg in args {
            match self.annotation_word(arg) {
                "caller" => stages |= Stages::RAY_GENERATION,
                "anyhit" => stages |= Stages::ANY_HIT,
                "closesthit" => stages |= Stages::CLOSEST_HIT,
                "miss" => stages |= Stages::MISS,
                _ => {
                    let message = "expected `caller`, `anyhit`, `closesthit` or `miss`";
                    self.cx.report(Diagnostic::error(
                        Code::InvalidAnnotation,
                        arg.span,
                        message,
                    ));
                }
            }
        }
        stages
    }
}

/// Whether a word could be a profile such as `vs` or `ps_5_0`. Only its second letter is tested.
fn looks_like_profile(word: &str) -> bool {
    word.get(1..2) == Some("s")
}
