//! A recursive-descent parser for the text of a root signature.
//!
//! ```text
//! root signature = element, element, ...
//! element        = RootFlags(flags)
//!                | RootConstants clause
//!                | CBV clause | SRV clause | UAV clause
//!                | DescriptorTable(table item, table item, ...)
//!                | StaticSampler clause
//! table item     = CBV clause | SRV clause | UAV clause | Sampler clause | visibility = value
//! clause         = (register, name = value, name = value, ...)      in any order
//! ```
//!
//! Keywords may be in any case, but a register's letter must be in lower case. The parser stops at
//! the first error.

use super::keywords::{self, KeywordFamily};
use super::lexer::{Lexer, Literal};
use super::settings::{self, Setting, ValueSyntax};
use super::{
    APPEND, Parameter, ParameterKind, RegisterRange, RootSignature, StaticSampler, Version,
};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::target::RegisterClass;

/// The keywords that start a root descriptor, with the class of register that each binds.
const ROOT_DESCRIPTOR_KEYWORDS: [(&str, RegisterClass); 3] = [
    ("CBV", RegisterClass::B),
    ("SRV", RegisterClass::T),
    ("UAV", RegisterClass::U),
];

/// The keywords that start a range in a descriptor table, with the class of register of each.
const TABLE_RANGE_KEYWORDS: [(&str, RegisterClass); 4] = [
    ("CBV", RegisterClass::B),
    ("SRV", RegisterClass::T),
    ("UAV", RegisterClass::U),
    ("Sampler", RegisterClass::S),
];

/// The keywords that start an element, for suggestions after a misspelling.
const ELEMENT_KEYWORDS: [&str; 7] = [
    "CBV",
    "SRV",
    "UAV",
    "RootFlags",
    "RootConstants",
    "DescriptorTable",
    "StaticSampler",
];

/// Parses the root signature that `literals` spell, and checks every rule that does not depend on a
/// shader.
pub fn parse(literals: &[Literal], version: Version) -> Result<RootSignature> {
    let text: String = literals.iter().map(|literal| literal.text).collect();
    let span = match literals.first() {
        Some(literal) => literal.span,
        None => Span::NONE,
    };
    let mut parser = Parser {
        lexer: Lexer::new(literals, &text),
        version,
    };
    let root_signature = parser.root_signature(span)?;
    root_signature.validate()?;
    Ok(root_signature)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    version: Version,
}

/// Elements and clauses. A `keyword` parameter is the span of the keyword that was just consumed.
impl Parser<'_> {
    fn root_signature(&mut self, span: Span) -> Result<RootSignature> {
        let mut flags = None;
        let mut parameters = Vec::new();
        let mut samplers = Vec::new();

        while !self.lexer.is_at_end() {
            let keyword = self.lexer.span();
            if self.lexer.is_at("RootFlags") {
                if flags.is_some() {
                    return Err(self.given_twice("`RootFlags`"));
                }
                self.lexer.advance();
                self.expect("(")?;
                flags = Some(self.flags(&keywords::ROOT_FLAGS)?);
                self.expect(")")?;
            } else if self.lexer.eat("StaticSampler") {
                samplers.push(self.static_sampler(keyword)?);
            } else if self.lexer.eat("DescriptorTable") {
                parameters.push(self.descriptor_table()?);
            } else if self.lexer.eat("RootConstants") {
                parameters.push(self.root_constants(keyword)?);
            } else if let Some(class) = self.eat_any(&ROOT_DESCRIPTOR_KEYWORDS) {
                parameters.push(self.root_descriptor(class, keyword)?);
            } else {
                let wanted = "a root parameter, a static sampler or `RootFlags`";
                return Err(self.expected(wanted, ELEMENT_KEYWORDS));
            }

            if !self.lexer.is_at_end() {
                self.expect(",")?;
            }
        }

        Ok(RootSignature {
            version: self.version,
            flags: flags.unwrap_or(0),
            parameters,
            samplers,
            span,
        })
    }

    fn root_constants(&mut self, keyword: Span) -> Result<Parameter> {
        let allowed = [
            settings::SPACE,
            settings::VISIBILITY,
            settings::NUM_32BIT_CONSTANTS,
        ];
        let (register, [_space, visibility, value_count]) =
            self.clause(RegisterClass::B, keyword, allowed)?;
        let kind = ParameterKind::Constants {
            register,
            value_count,
        };
        Ok(Parameter { visibility, kind })
    }

    fn root_descriptor(&mut self, class: RegisterClass, keyword: Span) -> Result<Parameter> {
        let allowed = [
            settings::SPACE,
            settings::VISIBILITY,
            settings::DESCRIPTOR_FLAGS,
        ];
        let (register, [_space, visibility, flags]) = self.clause(class, keyword, allowed)?;
        let kind = ParameterKind::Descriptor(RegisterRange { flags, ..register });
        Ok(Parameter { visibility, kind })
    }

    fn descriptor_table(&mut self) -> Result<Parameter> {
        let mut ranges = Vec::new();
        let mut visibility = None;

        self.expect("(")?;
        loop {
            let keyword = self.lexer.span();
            if let Some(class) = self.eat_any(&TABLE_RANGE_KEYWORDS) {
                ranges.push(self.table_range(class, keyword)?);
            } else if self.lexer.is_at(settings::VISIBILITY.name) {
                self.setting(settings::VISIBILITY, &mut visibility)?;
            } else {
                let wanted = "`CBV`, `SRV`, `UAV`, `Sampler` or `visibility`";
                let range_keywords = TABLE_RANGE_KEYWORDS.into_iter().map(|(word, _)| word);
                let candidates = range_keywords.chain([settings::VISIBILITY.name]);
                return Err(self.expected(wanted, candidates));
            }
            if !self.list_continues()? {
                break;
            }
        }

        Ok(Parameter {
            visibility: visibility.unwrap_or(keywords::VISIBLE_TO_ALL),
            kind: ParameterKind::Table(ranges),
        })
    }

    fn table_range(&mut self, class: RegisterClass, keyword: Span) -> Result<RegisterRange> {
        let allowed = [
            settings::SPACE,
            settings::NUM_DESCRIPTORS,
            settings::RANGE_FLAGS,
            settings::OFFSET,
        ];
        let (register, [_space, count, flags, offset]) = self.clause(class, keyword, allowed)?;
        Ok(RegisterRange {
            count,
            flags,
            offset,
            ..register
        })
    }

    fn static_sampler(&mut self, keyword: Span) -> Result<StaticSampler> {
        let allowed = [
            settings::SPACE,
            settings::VISIBILITY,
            settings::FILTER,
            settings::ADDRESS_U,
            settings::ADDRESS_V,
            settings::ADDRESS_W,
            settings::MIP_LOD_BIAS,
            settings::MAX_ANISOTROPY,
            settings::COMPARISON_FUNC,
            settings::BORDER_COLOR,
            settings::MIN_LOD,
            settings::MAX_LOD,
        ];
        let (register, values) = self.clause(RegisterClass::S, keyword, allowed)?;
        let [
            _space,
            visibility,
            filter,
            address_u,
            address_v,
            address_w,
            mip_lod_bias,
            max_anisotropy,
            comparison,
            border_color,
            min_lod,
            max_lod,
        ] = values;

        Ok(StaticSampler {
            filter,
            address_modes: [address_u, address_v, address_w],
            mip_lod_bias: f32::from_bits(mip_lod_bias),
            max_anisotropy,
            comparison,
            border_color,
            min_lod: f32::from_bits(min_lod),
            max_lod: f32::from_bits(max_lod),
            register,
            visibility,
        })
    }

    /// Parses a parenthesised list of one register of `class` and any of the `allowed` settings.
    ///
    /// Returns the register as a range of one, and the value of each setting in the order of
    /// `allowed`. The first of `allowed` must be `space`, which the range also gets.
    fn clause<const N: usize>(
        &mut self,
        class: RegisterClass,
        keyword: Span,
        allowed: [Setting; N],
    ) -> Result<(RegisterRange, [u32; N])> {
        let letter = class.letter();
        let mut register = None;
        let mut written_values = [None; N];

        self.expect("(")?;
        loop {
            let setting_index = allowed
                .iter()
                .position(|setting| self.lexer.is_at(setting.name));
            if let Some(index) = setting_index {
                self.setting(allowed[index], &mut written_values[index])?;
            } else if let Some(number) = parse_register(self.lexer.token(), letter) {
                if register.is_some() {
                    return Err(self.given_twice("the register"));
                }
                register = Some(number);
                self.lexer.advance();
            } else {
                let wanted = format!("a `{letter}` register or a setting");
                return Err(self.expected(&wanted, allowed.map(|setting| setting.name)));
            }
            if !self.list_continues()? {
                break;
            }
        }

        // Fill in the defaults, and report whatever is required and missing.
        let mut values = [0; N];
        for (index, setting) in allowed.iter().enumerate() {
            let Some(value) = written_values[index].or(setting.default) else {
                return Err(clause_needs(keyword, &format!("`{}`", setting.name)));
            };
            values[index] = value;
        }
        let Some(first) = register else {
            return Err(clause_needs(keyword, &format!("a `{letter}` register")));
        };

        let range = RegisterRange {
            class,
            first,
            count: 1,
            space: values[0],
            flags: 0,
            offset: APPEND,
            span: keyword,
        };
        Ok((range, values))
    }
}

/// Settings and their values.
impl Parser<'_> {
    /// Parses `name = value`, starting at the name, and stores the value in `slot`.
    fn setting(&mut self, setting: Setting, slot: &mut Option<u32>) -> Result<()> {
        if slot.is_some() {
            return Err(self.given_twice(&format!("`{}`", setting.name)));
        }
        if matches!(setting.syntax, ValueSyntax::Flags(_)) && self.version == Version::V1_0 {
            return Err(self.error("`flags` needs root signature version 1.1".into()));
        }
        self.lexer.advance();
        self.expect("=")?;
        *slot = Some(self.value(setting.syntax)?);
        Ok(())
    }

    fn value(&mut self, syntax: ValueSyntax) -> Result<u32> {
        let token = self.lexer.token();
        let value = match syntax {
            ValueSyntax::Flags(family) => return self.flags(family),
            ValueSyntax::OneOf(family) => return self.constant(family),
            ValueSyntax::Filter => {
                keywords::filter(token).ok_or_else(|| self.expected_one_of(&keywords::FILTERS))?
            }
            ValueSyntax::Integer => token
                .parse()
                .map_err(|_| self.expected("a whole number", []))?,
            ValueSyntax::IntegerOr(word, value) if self.lexer.is_at(word) => value,
            ValueSyntax::IntegerOr(word, _) => token
                .parse()
                .map_err(|_| self.expected(&format!("a number or `{word}`"), []))?,
            ValueSyntax::Float => parse_float(token)
                .ok_or_else(|| self.expected("a number", []))?
                .to_bits(),
        };
        self.lexer.advance();
        Ok(value)
    }

    /// Parses `0`, or constants of `family` joined by `|`.
    fn flags(&mut self, family: &KeywordFamily) -> Result<u32> {
        if self.lexer.eat("0") {
            return Ok(0);
        }
        let mut flags = self.constant(family)?;
        while self.lexer.eat("|") {
            flags |= self.constant(family)?;
        }
        Ok(flags)
    }

    /// Parses one named constant of `family`.
    fn constant(&mut self, family: &KeywordFamily) -> Result<u32> {
        let Some(value) = family.value(self.lexer.token()) else {
            return Err(self.expected_one_of(family));
        };
        self.lexer.advance();
        Ok(value)
    }
}

/// Single tokens, and errors at the current token.
impl Parser<'_> {
    /// Consumes the current token if it is one of `choices`, and returns its class of register.
    fn eat_any(&mut self, choices: &[(&str, RegisterClass)]) -> Option<RegisterClass> {
        for &(word, class) in choices {
            if self.lexer.eat(word) {
                return Some(class);
            }
        }
        None
    }

    fn expect(&mut self, punctuation: &str) -> Result<()> {
        if self.lexer.eat(punctuation) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{punctuation}`"), []))
        }
    }

    /// Consumes the `,` or the `)` after an item of a list, and returns whether it was a `,`.
    fn list_continues(&mut self) -> Result<bool> {
        if self.lexer.eat(",") {
            Ok(true)
        } else if self.lexer.eat(")") {
            Ok(false)
        } else {
            Err(self.expected("`,` or `)`", []))
        }
    }

    fn error(&self, message: String) -> Box<Diagnostic> {
        Diagnostic::error(Code::RootSignatureSyntax, self.lexer.span(), message).into()
    }

    fn given_twice(&self, what: &str) -> Box<Diagnostic> {
        self.error(format!("{what} is given twice"))
    }

    /// The error for a token that is not the `wanted` one. It suggests whichever of `candidates`
    /// the token seems to misspell. Callers pass `[]` when there is nothing to suggest.
    fn expected<'c>(
        &self,
        wanted: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> Box<Diagnostic> {
        let token = self.lexer.token();
        let message = if self.lexer.is_at_end() {
            format!("expected {wanted}, but the root signature ends here")
        } else {
            format!("expected {wanted} in the root signature, found `{token}`")
        };
        self.error(message)
            .did_you_mean(self.lexer.span(), token, candidates)
            .into()
    }

    fn expected_one_of(&self, family: &KeywordFamily) -> Box<Diagnostic> {
        let spellings = family.spellings();
        self.expected(family.description, spellings.iter().map(String::as_str))
    }
}

/// The error for a clause that lacks its register or a required setting.
fn clause_needs(keyword: Span, what: &str) -> Box<Diagnostic> {
    let message = format!("this clause needs {what}");
    Diagnostic::error(Code::RootSignatureSyntax, keyword, message).into()
}

/// The number in a register's name, such as the 3 of `t3`, if the name starts with `letter`.
fn parse_register(token: &str, letter: char) -> Option<u32> {
    token.strip_prefix(letter)?.parse().ok()
}

/// Reads a finite number, which may end in `f`.
fn parse_float(token: &str) -> Option<f32> {
    let digits = token.strip_suffix(['f', 'F']).unwrap_or(token);
    let number: f32 = digits.parse().ok()?;
    if number.is_finite() {
        Some(number)
    } else {
        None
    }
}
