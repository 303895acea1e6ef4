//! The table of macros, and the reading of a `#define`.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::{
    Arena, Code, Diagnostic, Id, IdMap, Result, Span, Spelling, Symbol, Symbols, Warning, limits,
};
use crate::syntax::token::{Kind, Substitution, Token};

/// Macros whose replacement is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    Line,
    File,
    Counter,
    IncludeLevel,
    Pragma,
    /// Left in place for `#if`, which can search for files.
    HasInclude,
    HasFeature,
    HasExtension,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Object,
    /// A variadic macro's last parameter takes the remaining arguments.
    Function {
        parameters: usize,
        variadic: bool,
    },
    Builtin(Builtin),
}

#[derive(Clone, Debug)]
pub struct Macro {
    pub form: Form,
    pub body: Range<usize>,
    /// From the name to the end of the body.
    pub span: Span,
    /// Whether its expansion is being read.
    pub active: bool,
    /// Whether this is a predefined macro whose value comes from the profile or the Vulkan
    /// environment.
    pub depends_on_profile: bool,
}

#[derive(Default)]
pub struct Macros {
    bindings: IdMap<Spelling, Option<Id<Macro>>>,
    pub definitions: Arena<Macro>,
    pub bodies: Vec<Token>,
    /// Whether an argument is expanded before `##` joins it, as FXC has it.
    pub expand_pasted: bool,
    /// The predefined macros that depend on the profile and have not been defined yet.
    pub awaited_profile_macros: Vec<Symbol>,
    /// Whether a macro that depends on the profile has been expanded or redefined.
    pub reads_profile: bool,
}

fn invalid(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidMacro, span, message).into()
}

impl Macros {
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<Id<Macro>> {
        self.bindings[name]
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.bindings[name] = None;
    }

    pub fn define_builtin(&mut self, name: Symbol, builtin: Builtin) {
        let definition = Macro {
            form: Form::Builtin(builtin),
            body: 0..0,
            span: Span::NONE,
            active: false,
            depends_on_profile: false,
        };
        self.bindings[name] = Some(self.definitions.push(definition));
    }

    /// Defines `name` by the `rest` of its line. Returns a warning if that changes its meaning.
    pub fn define(
        &mut self,
        name: Token,
        rest: &[Token],
        symbols: &mut Symbols,
    ) -> Result<Option<Diagnostic>> {
        let mut parameters = SmallVec::new();
        let (form, body) = match rest {
            [open, rest @ ..] if open.kind == Kind::OpenParen && !open.follows_space() => {
                read_parameters(*open, rest, &mut parameters, symbols)?
            }
            _ => (Form::Object, rest),
        };
        let body = self.store_body(body, form, &parameters)?;
        let span = name.span.to(rest.last().unwrap_or(&name).span);
        let depends_on_profile = self.awaited_profile_macros.contains(&name.symbol);
        if depends_on_profile {
            self.awaited_profile_macros
                .retain(|&awaited| awaited != name.symbol);
        }
        if let Some(old) = self.find(name.symbol) {
            self.reads_profile |= self.definitions[old].depends_on_profile;
        }
        let new = self.definitions.push(Macro {
            form,
            body,
            span,
            active: false,
            depends_on_profile,
        });
        let changed = self.bindings[name.symbol]
            .replace(new)
            .filter(|&old| !self.are_alike(old, new));
        Ok(changed.map(|old| {
            let message = format!("the macro `{}` is redefined", &symbols[name.symbol]);
            Diagnostic::warning(Warning::MacroRedefined, name.span, message)
                .related(self.definitions[old].span, "the earlier definition")
        }))
    }

    fn store_body(
        &mut self,
        body: &[Token],
        form: Form,
        parameters: &[Symbol],
    ) -> Result<Range<usize>> {
        if let Some(paste) = body
            .first()
            .into_iter()
            .chain(body.last())
            .find(|end| end.kind == Kind::Paste)
        {
            return Err(invalid(paste.span, "`##` needs a token on each side"));
        }
        let parameter = |token: &Token| {
            let number = parameters
                .iter()
                .position(|&name| token.kind == Kind::Ident && name == token.symbol);
            number.map(Symbol::new)
        };
        let start = self.bodies.len();
        let mut tokens = body.iter().enumerate();
        while let Some((index, &token)) = tokens.next() {
            self.bodies
                .push(if token.kind == Kind::Hash && form != Form::Object {
                    let operand = tokens
                        .next()
                        .and_then(|(_, next)| Some((parameter(next)?, token.span.to(next.span))));
                    let (symbol, span) = operand.ok_or_else(|| {
                        invalid(token.span, "`#` must be followed by a parameter")
                    })?;
                    Token {
                        kind: Kind::Parameter(Substitution::Quoted),
                        symbol,
                        span,
                        ..token
                    }
                } else if let Some(symbol) = parameter(&token) {
                    let neighbours = [body.get(index.wrapping_sub(1)), body.get(index + 1)];
                    let pasted = neighbours
                        .iter()
                        .flatten()
                        .any(|neighbour| neighbour.kind == Kind::Paste);
                    let substitution = if pasted && !self.expand_pasted {
                        Substitution::AsWritten
                    } else {
                        Substitution::Expanded
                    };
                    Token {
                        kind: Kind::Parameter(substitution),
                        symbol,
                        ..token
                    }
                } else {
                    token
                });
        }
        Ok(start..self.bodies.len())
    }

    fn are_alike(&self, first: Id<Macro>, second: Id<Macro>) -> bool {
        let body = |id: Id<Macro>| {
            let tokens = self.bodies[self.definitions[id].body.clone()]
                .iter()
                .enumerate();
            tokens.map(|(index, token)| {
                (token.kind, token.symbol, index > 0 && token.follows_space())
            })
        };
        self.definitions[first].form == self.definitions[second].form
            && body(first).eq(body(second))
    }
}

/// Reads up to the `)` and returns what follows it.
fn read_parameters<'t>(
    open: Token,
    tokens: &'t [Token],
    names: &mut SmallVec<[Symbol; 8]>,
    symbols: &mut Symbols,
) -> Result<(Form, &'t [Token])> {
    let Some(close) = tokens
        .iter()
        .position(|token| token.kind == Kind::CloseParen)
    else {
        return Err(invalid(open.span, "this list of parameters has no `)`"));
    };
    let mut variadic = false;
    for parameter in tokens[..close]
        .split(|token| token.kind == Kind::Comma)
        .filter(|_| close > 0)
    {
        let span = parameter.last().unwrap_or(&tokens[close]).span;
        let name = match parameter {
            _ if variadic => return Err(invalid(span, "`...` must be a macro's last parameter")),
            [
                Token {
                    kind: Kind::Ellipsis,
                    ..
                },
            ] => symbols.intern("__VA_ARGS__"),
            [name]
            | [
                name,
                Token {
                    kind: Kind::Ellipsis,
                    ..
                },
            ] if name.kind == Kind::Ident => name.symbol,
            _ => {
                return Err(invalid(
                    span,
                    "a macro's parameters are names, with commas between them",
                ));
            }
        };
        if names.contains(&name) {
            return Err(invalid(
                span,
                format!("the macro has two parameters named `{}`", &symbols[name]),
            ));
        }
        limits::MACRO_PARAMETERS.check(names.len() as u64 + 1, span)?;
        names.push(name);
        variadic = parameter.iter().any(|token| token.kind == Kind::Ellipsis);
    }
    Ok((
        Form::Function {
            parameters: names.len(),
            variadic,
        },
        &tokens[close + 1..],
    ))
}
