//! Reads the text of a root signature.

use std::fmt::Display;

use super::keywords::{self, Words};
use super::{
    APPEND, Parameter, ParameterKind, Range, RootSignature, StaticSampler, UNBOUNDED, Version,
};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

/// One of the adjacent string literals that spell a root signature.
#[derive(Clone, Copy, Debug)]
pub struct Literal<'a> {
    /// What lies between the quotes, with escapes read.
    pub text: &'a str,
    pub span: Span,
}

/// Parses a root signature, and checks it as far as can be done without a shader.
pub fn parse(literals: &[Literal], version: Version) -> Result<RootSignature> {
    let text: String = literals.iter().map(|literal| literal.text).collect();
    let mut end = 0;
    let ends = literals
        .iter()
        .map(|literal| (end += literal.text.len(), end).1)
        .collect();
    let mut parser = Parser {
        literals,
        ends,
        text: &text,
        token: "",
        start: 0,
        version,
    };
    parser.advance();
    let span = literals.first().map_or(Span::NONE, |literal| literal.span);
    let mut root = RootSignature {
        version,
        flags: 0,
        parameters: Vec::new(),
        samplers: Vec::new(),
        span,
    };
    parser.root_signature(&mut root)?;
    root.check()?;
    Ok(root)
}

/// The clauses that declare registers, with the class of each.
const CLAUSES: [(&str, RegisterClass); 4] = [
    ("CBV", RegisterClass::B),
    ("SRV", RegisterClass::T),
    ("UAV", RegisterClass::U),
    ("Sampler", RegisterClass::S),
];

const ELEMENTS: [&str; 7] = [
    "CBV",
    "SRV",
    "UAV",
    "RootFlags",
    "RootConstants",
    "DescriptorTable",
    "StaticSampler",
];

/// How the value of a `name = value` is written.
#[derive(Clone, Copy)]
enum Form {
    Number,
    NumberOr(&'static str),
    Float,
    Filter,
    One(&'static Words),
    /// Joined by `|`, or `0`.
    Flags(&'static Words),
}

/// A setting's name, its form, and its value when it is left out.
type Setting = (&'static str, Form, Option<u32>);

const SPACE: Setting = ("space", Form::Number, Some(0));
const VISIBILITY: Setting = (
    "visibility",
    Form::One(&keywords::VISIBILITIES),
    Some(keywords::VISIBLE_TO_ALL),
);

const CONSTANTS: [Setting; 3] = [SPACE, VISIBILITY, ("num32BitConstants", Form::Number, None)];

const DESCRIPTOR: [Setting; 3] = [
    SPACE,
    VISIBILITY,
    ("flags", Form::Flags(&keywords::DESCRIPTOR_FLAGS), Some(0)),
];

const TABLE_RANGE: [Setting; 4] = [
    SPACE,
    ("numDescriptors", Form::NumberOr("unbounded"), Some(1)),
    ("flags", Form::Flags(&keywords::RANGE_FLAGS), Some(0)),
    (
        "offset",
        Form::NumberOr("DESCRIPTOR_RANGE_OFFSET_APPEND"),
        Some(APPEND),
    ),
];

const STATIC_SAMPLER: [Setting; 12] = [
    SPACE,
    VISIBILITY,
    ("filter", Form::Filter, Some(0x55)),
    ("addressU", Form::One(&keywords::ADDRESS_MODES), Some(1)),
    ("addressV", Form::One(&keywords::ADDRESS_MODES), Some(1)),
    ("addressW", Form::One(&keywords::ADDRESS_MODES), Some(1)),
    ("mipLODBias", Form::Float, Some(0)),
    ("maxAnisotropy", Form::Number, Some(16)),
    ("comparisonFunc", Form::One(&keywords::COMPARISONS), Some(4)),
    ("borderColor", Form::One(&keywords::BORDER_COLORS), Some(2)),
    ("minLOD", Form::Float, Some(0)),
    ("maxLOD", Form::Float, Some(f32::MAX.to_bits())),
];

struct Parser<'a> {
    literals: &'a [Literal<'a>],
    /// Where each literal ends in `text`.
    ends: Vec<usize>,
    text: &'a str,
    /// It is empty at the end of the text.
    token: &'a str,
    /// Where the token starts.
    start: usize,
    version: Version,
}

impl<'a> Parser<'a> {
    fn advance(&mut self) {
        let rest = self.text[self.start + self.token.len()..].trim_start();
        self.start = self.text.len() - rest.len();
        let word = rest
            .find(|c: char| matches!(c, ',' | '(' | ')' | '=' | '|') || c.is_whitespace())
            .unwrap_or(rest.len());
        self.token = &rest[..word.max(1).min(rest.len())];
    }

    /// The token itself where its literal is written without escapes, and otherwise the whole literal.
    fn span(&self) -> Span {
        let index = self
            .ends
            .partition_point(|&end| end <= self.start)
            .min(self.ends.len().saturating_sub(1));
        let Some(&Literal { text, span }) = self.literals.get(index) else {
            return Span::NONE;
        };
        if span.end.checked_sub(span.start) != Some(text.len() as u32 + 2) {
            return span;
        }
        let position =
            |offset: usize| span.end - 1 - self.ends[index].saturating_sub(offset) as u32;
        Span::new(
            position(self.start),
            position(self.start + self.token.len()).max(position(self.start) + 1),
        )
    }

    fn error(&self, message: String) -> Box<Diagnostic> {
        Diagnostic::error(Code::RootSignatureSyntax, self.span(), message).into()
    }

    fn expected<'b>(
        &self,
        what: &str,
        candidates: impl IntoIterator<Item = &'b str>,
    ) -> Box<Diagnostic> {
        let message = match self.token {
            "" => format!("expected {what}, but the root signature ends here"),
            token => format!("expected {what} in the root signature, found `{token}`"),
        };
        self.error(message)
            .did_you_mean(self.span(), self.token, candidates)
            .into()
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.token.eq_ignore_ascii_case(word);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        if self.eat(word) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{word}`"), []))
        }
    }

    /// `( item, item, ... )`
    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect("(")?;
        loop {
            item(self)?;
            if self.eat(")") {
                return Ok(());
            } else if !self.eat(",") {
                return Err(self.expected("`,` or `)`", []));
            }
        }
    }

    fn root_signature(&mut self, root: &mut RootSignature) -> Result<()> {
        let mut flags = None;
        while !self.token.is_empty() {
            let span = self.span();
            if self.token.eq_ignore_ascii_case("RootFlags") {
                self.once(&flags, "`RootFlags`")?;
                self.advance();
                self.expect("(")?;
                flags = Some(self.flags(&keywords::ROOT_FLAGS)?);
                self.expect(")")?;
            } else if self.eat("StaticSampler") {
                let (register, [_, visibility, state @ ..]) =
                    self.clause(RegisterClass::S, span, STATIC_SAMPLER)?;
                root.samplers.push(StaticSampler {
                    state,
                    register,
                    visibility,
                });
            } else {
                root.parameters.push(self.parameter()?);
            }
            if !self.token.is_empty() {
                self.expect(",")?;
            }
        }
        root.flags = flags.unwrap_or(0);
        Ok(())
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let span = self.span();
        if self.eat("DescriptorTable") {
            self.table()
        } else if self.eat("RootConstants") {
            let (range, [_, visibility, count]) = self.clause(RegisterClass::B, span, CONSTANTS)?;
            Ok(Parameter {
                visibility,
                kind: ParameterKind::Constants(range, count),
            })
        } else if let Some(&(_, class)) = CLAUSES[..3].iter().find(|(name, _)| self.eat(name)) {
            let (range, [_, visibility, flags]) = self.clause(class, span, DESCRIPTOR)?;
            Ok(Parameter {
                visibility,
                kind: ParameterKind::Descriptor(Range { flags, ..range }),
            })
        } else {
            Err(self.expected(
                "a root parameter, a static sampler or `RootFlags`",
                ELEMENTS,
            ))
        }
    }

    fn table(&mut self) -> Result<Parameter> {
        let (mut ranges, mut visibility) = (Vec::new(), None);
        self.list(|parser| {
            let span = parser.span();
            if let Some(&(_, class)) = CLAUSES.iter().find(|(name, _)| parser.eat(name)) {
                let (range, [_, count, flags, offset]) = parser.clause(class, span, TABLE_RANGE)?;
                ranges.push(Range {
                    count,
                    flags,
                    offset,
                    ..range
                });
                Ok(())
            } else if parser.token.eq_ignore_ascii_case(VISIBILITY.0) {
                parser.setting(VISIBILITY, &mut visibility)
            } else {
                let words = CLAUSES.iter().map(|clause| clause.0).chain([VISIBILITY.0]);
                Err(parser.expected("`CBV`, `SRV`, `UAV`, `Sampler` or `visibility`", words))
            }
        })?;
        Ok(Parameter {
            visibility: visibility.unwrap_or(keywords::VISIBLE_TO_ALL),
            kind: ParameterKind::Table(ranges),
        })
    }

    /// A register and settings in any order, in parentheses. The first of `settings` is the space.
    fn clause<const N: usize>(
        &mut self,
        class: RegisterClass,
        span: Span,
        settings: [Setting; N],
    ) -> Result<(Range, [u32; N])> {
        let (mut register, mut written) = (None, [None; N]);
        let wanted = || format!("a `{}` register", class.letter());
        self.list(|parser| {
            let token = parser.token;
            if let Some(index) = settings
                .iter()
                .position(|setting| setting.0.eq_ignore_ascii_case(token))
            {
                return parser.setting(settings[index], &mut written[index]);
            }
            let Some(number) = token
                .strip_prefix(class.letter())
                .and_then(|digits| digits.parse().ok())
            else {
                return Err(parser.expected(
                    &(wanted() + " or a setting"),
                    settings.map(|setting| setting.0),
                ));
            };
            parser.once(&register, "the register")?;
            register = Some(number);
            parser.advance();
            Ok(())
        })?;
        let missing = |what| {
            Diagnostic::error(
                Code::RootSignatureSyntax,
                span,
                format!("this clause needs {what}"),
            )
        };
        let mut values = [0; N];
        for ((value, written), (name, _, default)) in values.iter_mut().zip(written).zip(settings) {
            *value = written
                .or(default)
                .ok_or_else(|| missing(format!("`{name}`")))?;
        }
        let first = register.ok_or_else(|| missing(wanted()))?;
        Ok((
            Range {
                class,
                first,
                count: 1,
                space: values[0],
                flags: 0,
                offset: APPEND,
                span,
            },
            values,
        ))
    }

    fn once(&self, earlier: &Option<u32>, what: impl Display) -> Result<()> {
        if earlier.is_some() {
            Err(self.error(format!("{what} is given twice")))
        } else {
            Ok(())
        }
    }

    fn setting(&mut self, (name, form, _): Setting, value: &mut Option<u32>) -> Result<()> {
        self.once(value, format_args!("`{name}`"))?;
        if matches!(form, Form::Flags(_)) && self.version == Version::V1_0 {
            return Err(self.error("`flags` needs root signature version 1.1".into()));
        }
        self.advance();
        self.expect("=")?;
        *value = Some(match form {
            Form::NumberOr(word) if self.eat(word) => UNBOUNDED,
            Form::NumberOr(word) => self.read(format_args!("a number or `{word}`"), |token| {
                token.parse().ok()
            })?,
            Form::Number => self.read("a whole number", |token| token.parse().ok())?,
            Form::Float => self.read("a number", |token| {
                let number: f32 = token
                    .strip_suffix(['f', 'F'])
                    .unwrap_or(token)
                    .parse()
                    .ok()?;
                number.is_finite().then_some(number.to_bits())
            })?,
            Form::Filter => self.word(&keywords::FILTERS, keywords::filter(self.token))?,
            Form::One(words) => self.word(words, words.value(self.token))?,
            Form::Flags(words) => self.flags(words)?,
        });
        Ok(())
    }

    fn read(&mut self, what: impl Display, meaning: impl Fn(&str) -> Option<u32>) -> Result<u32> {
        let value = meaning(self.token).ok_or_else(|| self.expected(&what.to_string(), []))?;
        self.advance();
        Ok(value)
    }

    fn word(&mut self, words: &Words, value: Option<u32>) -> Result<u32> {
        let value = value.ok_or_else(|| {
            self.expected(words.what, words.spellings().iter().map(String::as_str))
        })?;
        self.advance();
        Ok(value)
    }

    fn flags(&mut self, words: &Words) -> Result<u32> {
        if self.eat("0") {
            return Ok(0);
        }
        let mut flags = self.word(words, words.value(self.token))?;
        while self.eat("|") {
            flags |= self.word(words, words.value(self.token))?;
        }
        Ok(flags)
    }
}
