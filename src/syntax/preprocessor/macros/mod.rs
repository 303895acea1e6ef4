//! The table of macros: which names are defined, and as what.
//!
//! A definition is never removed. `#undef` and a second `#define` only change what the name is
//! bound to, so an expansion that is under way can always finish with the definition it began with.
//!
//! The table also notes whether the source uses a predefined macro whose value comes from the
//! *profile*, such as `ps_6_0`. If it does not, the tokens would be the same under any profile.

mod definition;

use std::ops::{Index, IndexMut, Range};

use crate::base::{Arena, Diagnostic, Id, IdMap, Result, Span, Spelling, Symbol, Symbols, Warning};
use crate::syntax::token::Token;

/// One definition of a macro.
#[derive(Clone, Debug)]
pub struct Macro {
    pub kind: MacroKind,
    /// The positions of the body's tokens, for [`MacroTable::body_token`].
    pub body: Range<usize>,
    /// The span from the macro's name to the end of its body.
    pub span: Span,
    /// Whether an expansion of this macro is being read. C does not expand the macro again in it.
    pub is_expanding: bool,
    /// Whether this is a predefined macro whose value comes from the profile or the Vulkan
    /// environment.
    pub depends_on_profile: bool,
}

/// How a macro is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MacroKind {
    /// `#define NAME body`
    ObjectLike,
    /// `#define NAME(parameters) body`
    FunctionLike(MacroArity),
    Builtin(BuiltinMacro),
}

/// How many arguments a function-like macro takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroArity {
    /// The number of parameters, counting a `...` as one.
    pub parameters: usize,
    /// Whether the last parameter is a `...`, which takes all the remaining arguments.
    pub is_variadic: bool,
}

/// A macro that has no body, because the expander computes its replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BuiltinMacro {
    /// `__LINE__`
    Line,
    /// `__FILE__`
    File,
    /// `__COUNTER__`
    Counter,
    /// `__INCLUDE_LEVEL__`
    IncludeLevel,
    /// `_Pragma("…")`
    Pragma,
    /// `__has_include(…)`. The expander leaves it in place for `#if`, which can search for files.
    HasInclude,
    /// `__has_feature(name)`
    HasFeature,
    /// `__has_extension(name)`
    HasExtension,
}

/// All the macros of one run of the preprocessor. Indexing it with an id gives a definition.
#[derive(Clone, Default)]
pub struct MacroTable {
    /// The current definition of each name.
    bindings: IdMap<Spelling, Option<Id<Macro>>>,
    definitions: Arena<Macro>,
    /// The tokens of all the bodies, one body after another.
    body_tokens: Vec<Token>,
    /// Whether an argument is expanded before `##` joins it, as FXC does and C does not.
    expands_pasted_arguments: bool,
    /// The predefined macros that depend on the profile, until their `#define` has been read.
    awaited_profile_macros: Vec<Symbol>,
    /// Whether a macro that depends on the profile has been expanded or redefined.
    pub reads_profile: bool,
}

impl MacroTable {
    pub fn new(expands_pasted_arguments: bool) -> MacroTable {
        MacroTable {
            expands_pasted_arguments,
            ..MacroTable::default()
        }
    }

    /// About how much memory the table holds, in bytes.
    pub fn size(&self) -> usize {
        self.bindings.size()
            + self.definitions.len() * size_of::<Macro>()
            + size_of_val(self.body_tokens.as_slice())
    }

    /// Returns the current definition of `name`, if it has one.
    #[inline]
    pub fn find(&self, name: Symbol) -> Option<Id<Macro>> {
        self.bindings[name]
    }

    #[inline]
    pub fn is_defined(&self, name: Symbol) -> bool {
        self.find(name).is_some()
    }

    /// Returns the token at one of the positions in a [`Macro::body`].
    #[inline]
    pub fn body_token(&self, position: usize) -> Token {
        self.body_tokens[position]
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.bindings[name] = None;
    }

    pub fn define_builtin(&mut self, name: Symbol, builtin: BuiltinMacro) {
        let id = self.definitions.push(Macro {
            kind: MacroKind::Builtin(builtin),
            body: 0..0,
            span: Span::NONE,
            is_expanding: false,
            depends_on_profile: false,
        });
        self.bindings[name] = Some(id);
    }

    /// Announces that the next definition of `name` takes its value from the profile.
    pub fn await_profile_macro(&mut self, name: Symbol) {
        self.awaited_profile_macros.push(name);
    }

    /// Obeys `#define name rest`. Returns a warning if the name already had a different definition.
    pub fn define(
        &mut self,
        name: Token,
        rest: &[Token],
        symbols: &mut Symbols,
    ) -> Result<Option<Diagnostic>> {
        let parsed = definition::parse(rest, symbols)?;
        let body_start = self.body_tokens.len();
        parsed.compile_body(self.expands_pasted_arguments, &mut self.body_tokens)?;

        let depends_on_profile = self.awaited_profile_macros.contains(&name.symbol);
        if depends_on_profile {
            self.awaited_profile_macros
                .retain(|&awaited| awaited != name.symbol);
        }
        let last = rest.last().unwrap_or(&name);
        let new = self.definitions.push(Macro {
            kind: parsed.kind,
            body: body_start..self.body_tokens.len(),
            span: name.span.to(last.span),
            is_expanding: false,
            depends_on_profile,
        });

        let Some(old) = self.bindings[name.symbol].replace(new) else {
            return Ok(None);
        };
        // Whether there is a warning depends on the old value.
        self.reads_profile |= self[old].depends_on_profile;
        if self.are_identical(&self[old], &self[new]) {
            return Ok(None);
        }
        let message = format!("the macro `{}` is redefined", &symbols[name.symbol]);
        let warning = Diagnostic::warning(Warning::MacroRedefined, name.span, message)
            .related(self[old].span, "the earlier definition");
        Ok(Some(warning))
    }

    /// Whether two definitions have the same tokens, with white space between the same pairs. C
    /// allows a macro to be defined again in that case.
    fn are_identical(&self, first: &Macro, second: &Macro) -> bool {
        let first_body = &self.body_tokens[first.body.clone()];
        let second_body = &self.body_tokens[second.body.clone()];
        if first.kind != second.kind || first_body.len() != second_body.len() {
            return false;
        }
        for (index, (left, right)) in first_body.iter().zip(second_body).enumerate() {
            let has_same_spacing = index == 0 || left.follows_space() == right.follows_space();
            if left.kind != right.kind || left.symbol != right.symbol || !has_same_spacing {
                return false;
            }
        }
        true
    }
}

impl Index<Id<Macro>> for MacroTable {
    type Output = Macro;

    fn index(&self, id: Id<Macro>) -> &Macro {
        &self.definitions[id]
    }
}

impl IndexMut<Id<Macro>> for MacroTable {
    fn index_mut(&mut self, id: Id<Macro>) -> &mut Macro {
        &mut self.definitions[id]
    }
}
