//! Relabels tokens so that an LR(1) grammar can parse HLSL without a symbol table.
//!
//! It finds keywords, the `(` of a cast, the `<` and `>` of a template list, effects syntax, and parentheses round a
//! declared name. A wrong guess is never wrong code, because the checker rejects a cast to a value and a type used as a
//! value. It also bounds the depth of the tree, so that later stages may recurse.

mod scopes;

use self::scopes::{FILE_SCOPE, ScopeId, Scopes};
use super::names::{self, Meaning, Names, Word};
use super::token::{Flags, Kind, Token};
use crate::base::{Result, Symbol, Symbols, limits};

/// How far to look for the `>` that decides what a `<` is.
const LOOKAHEAD: usize = 256;

pub fn classify(tokens: &mut [Token], names: &mut Names, symbols: &mut Symbols) -> Result<()> {
    let templates = find_keywords(tokens, names, symbols);
    let file = Frame {
        holds_members: true,
        ..Frame::new(Bracket::Namespace, 0, 0, FILE_SCOPE)
    };
    let mut classifier = Classifier {
        tokens,
        names,
        symbols,
        frame: file,
        outer: Vec::new(),
        hidden: Vec::new(),
        scopes: Scopes::new(),
        template_name: 0,
    };
    // A method may use a template that its struct declares later.
    for keyword in templates {
        if let Some(name) = classifier.template_name_after(keyword) {
            classifier.names.meanings[classifier.tokens[name].symbol] |= Meaning::TEMPLATE;
        }
    }
    classifier.run()
}

/// Returns the index of each `template`.
fn find_keywords(tokens: &mut [Token], names: &mut Names, symbols: &mut Symbols) -> Vec<usize> {
    let mut templates = Vec::new();
    for index in 0..tokens.len() {
        let token = tokens[index];
        // One branch, which is seldom taken, is cheaper than two that cannot be foreseen.
        if (token.kind != Kind::Ident) | names.is_known_name(token.symbol) {
            continue;
        }
        let word = |offset: usize| {
            tokens
                .get(index + offset)
                .filter(|next| next.kind == Kind::Ident)
        };
        match names.word(token.symbol, symbols) {
            Word::Name | Word::NotMet => {}
            _ if token.flags.contains(Flags::NOT_KEYWORD) => {}
            Word::Keyword(kind) => {
                tokens[index].kind = kind;
                templates.extend((kind == Kind::Template).then_some(index));
            }
            Word::ModifierOr(otherwise) => {
                let ahead = |offset: usize| tokens.get(index + offset).map(|next| next.kind);
                let has_attribute = ahead(1) == Some(Kind::OpenBracket) && ahead(2) == ahead(1);
                let may_be_name = otherwise == Kind::Ident;
                let leads_type = word(1).is_some()
                    || !may_be_name && (has_attribute || ahead(1) == Some(Kind::Scope));
                tokens[index].kind = if leads_type {
                    Kind::Modifier
                } else {
                    otherwise
                };
            }
            Word::Unsigned => {
                let is_type = |next: &Token| {
                    names.word(next.symbol, symbols);
                    names.meanings[next.symbol].contains(Meaning::TYPE) || word(2).is_some()
                };
                let follows_int = index > 0
                    && tokens[index - 1].kind == Kind::Ident
                    && &symbols[tokens[index - 1].symbol] == "int";
                if follows_int || word(1).is_some_and(is_type) {
                    tokens[index].kind = Kind::Modifier;
                } else {
                    tokens[index].symbol = symbols.intern("uint");
                    names.word(tokens[index].symbol, symbols);
                }
            }
        }
    }
    templates
}

fn ends_declarator(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Semicolon | Comma | Equals | OpenBracket | Colon | CloseParen | Kind::GREATER
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bracket {
    /// A `(` where an operand may stand.
    Group,
    /// The `(` of arguments or of parameters.
    List,
    /// The `(` after `if`, `for` and their kin.
    Control,
    Square,
    TemplateArguments,
    TemplateParameters,
    /// A `{` whose variables are not seen after it.
    Namespace,
    Initializer,
    /// The `{` of a `cbuffer`, whose variables are global.
    Buffer,
}

/// An open bracket, or the file.
#[derive(Clone, Copy)]
struct Frame {
    bracket: Bracket,
    opener: usize,
    /// The length of `hidden` when it was opened.
    scope: usize,
    /// The length of `hidden` before the parameters of the current declaration.
    parameters: Option<usize>,
    declaration: Declaration,
    /// The innermost namespace, struct or enum whose members are in sight.
    named_scope: ScopeId,
    /// What is declared directly in the frame is a member of that scope, and not local to a function.
    holds_members: bool,
    /// What the next `{` of the current statement opens.
    body: Body,
    /// The operators and branches so far in the current statement or list item, each of which may deepen the tree.
    chain: u32,
    /// The greatest depth of a bracket that has closed in this chain, and of an earlier chain.
    deepest_child: u32,
    deepest_chain: u32,
}

#[derive(Clone, Copy)]
enum Body {
    Block,
    /// That of the namespace, struct or enum whose keyword is at this index.
    Members(usize),
    /// That of a function which is defined outside this scope of its own.
    Method(ScopeId),
}

/// What the current statement of a frame is known to be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Declaration {
    Unknown,
    Variables,
    Typedef,
    Buffer,
}

impl Frame {
    fn new(bracket: Bracket, opener: usize, scope: usize, named_scope: ScopeId) -> Frame {
        Frame {
            bracket,
            opener,
            scope,
            parameters: None,
            declaration: Declaration::Unknown,
            named_scope,
            holds_members: false,
            body: Body::Block,
            chain: 0,
            deepest_child: 0,
            deepest_chain: 0,
        }
    }

    fn is_angled(&self) -> bool {
        matches!(
            self.bracket,
            Bracket::TemplateArguments | Bracket::TemplateParameters
        )
    }

    fn is_braced(&self) -> bool {
        matches!(
            self.bracket,
            Bracket::Namespace | Bracket::Initializer | Bracket::Buffer
        )
    }

    fn is_parenthesised(&self) -> bool {
        matches!(
            self.bracket,
            Bracket::Group | Bracket::List | Bracket::Control
        )
    }

    fn end_chain(&mut self) {
        self.deepest_chain = self.deepest_chain.max(self.chain + self.deepest_child);
        (self.chain, self.deepest_child) = (0, 0);
    }
}

struct Classifier<'a> {
    tokens: &'a mut [Token],
    names: &'a mut Names,
    symbols: &'a Symbols,
    frame: Frame,
    outer: Vec<Frame>,
    /// The meanings that variables and template parameters have hidden.
    hidden: Vec<(Symbol, Meaning)>,
    scopes: Scopes,
    /// The index of the name that the latest `template<…>` declares.
    template_name: usize,
}

impl Classifier<'_> {
    /// `End` on either side of the tokens.
    fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    fn before(&self, index: usize) -> Kind {
        self.kind(index.wrapping_sub(1))
    }

    fn meaning(&self, index: usize) -> Meaning {
        if self.kind(index) == Kind::Ident {
            self.names.meanings[self.tokens[index].symbol]
        } else {
            Meaning::empty()
        }
    }

    fn run(&mut self) -> Result<()> {
        for index in 0..self.tokens.len() {
            match self.kind(index) {
                Kind::Ident => self.name(index),
                Kind::OpenParen if self.drop_declarator_parens(index) => {}
                Kind::OpenParen => self.open_paren(index)?,
                Kind::OpenBracket => self.open(Bracket::Square, index)?,
                Kind::OpenBrace => self.open_brace(index)?,
                Kind::LESS => self.less(index)?,
                Kind::CloseParen => self.close_paren(index),
                Kind::CloseBracket if self.frame.bracket == Bracket::Square => self.close(),
                Kind::CloseBrace => self.close_brace(index),
                Kind::GREATER if self.frame.is_angled() && self.before(index) != Kind::Operator => {
                    self.tokens[index].kind = Kind::CloseAngle;
                    self.close();
                }
                Kind::SHIFT_RIGHT
                    if self.frame.is_angled()
                        && self.outer.last().is_some_and(Frame::is_angled) =>
                {
                    self.tokens[index].kind = Kind::CloseTwoAngles;
                    self.close();
                    self.close();
                }
                Kind::Semicolon => self.semicolon(index),
                Kind::Comma if self.separates_items() => self.frame.end_chain(),
                Kind::Struct | Kind::Class | Kind::Interface | Kind::Enum => {
                    self.frame.body = Body::Members(index);
                    self.declare_type(index);
                }
                Kind::Typename | Kind::Using => self.declare_type(index),
                Kind::Namespace => self.frame.body = Body::Members(index),
                Kind::Template => self.declare_template(index),
                Kind::Typedef => self.frame.declaration = Declaration::Typedef,
                Kind::Buffer => self.frame.declaration = Declaration::Buffer,
                Kind::Technique | Kind::SamplerState => self.drop_effect_block(index),
                Kind::Number | Kind::String | Kind::Dropped | Kind::Case | Kind::Colon => {}
                _ => self.lengthen_chain(index)?,
            }
        }
        Ok(())
    }

    fn lengthen_chain(&mut self, index: usize) -> Result<()> {
        self.frame.chain += 1;
        if limits::CHAIN.allows((self.frame.chain + self.frame.deepest_child).into()) {
            return Ok(());
        }
        Err(limits::CHAIN.exceeded(self.tokens[index].span).into())
    }

    fn separates_items(&self) -> bool {
        let is_list = matches!(self.frame.bracket, Bracket::List | Bracket::Initializer)
            || self.frame.is_angled();
        is_list || self.frame.declaration != Declaration::Unknown
    }

    fn paren(&self, index: usize) -> Bracket {
        match self.before(index) {
            Kind::Ident | Kind::CloseAngle | Kind::CloseTwoAngles | Kind::StaticAssert => {
                Bracket::List
            }
            Kind::If | Kind::For | Kind::While | Kind::Switch | Kind::SizeOf | Kind::Decltype => {
                Bracket::Control
            }
            _ => Bracket::Group,
        }
    }

    fn brace(&self, index: usize) -> Bracket {
        let opens_enum = || {
            self.meaning(index.wrapping_sub(1)).contains(Meaning::ENUM)
                || self.before(index) == Kind::Enum
        };
        if self.frame.declaration == Declaration::Buffer {
            Bracket::Buffer
        } else if self.before(index) == Kind::Equals
            || self.frame.bracket == Bracket::Initializer
            || opens_enum()
        {
            Bracket::Initializer
        } else {
            Bracket::Namespace
        }
    }

    fn open_paren(&mut self, index: usize) -> Result<()> {
        if self.frame.holds_members {
            let is_qualified =
                self.before(index) == Kind::Ident && self.before(index - 1) == Kind::Scope;
            let owner = if is_qualified {
                self.qualifying_scope(index - 1)
            } else {
                None
            };
            match (owner, self.frame.body) {
                (Some(scope), _) => self.frame.body = Body::Method(scope),
                (None, Body::Members(_)) => self.frame.body = Body::Block,
                (None, _) => {}
            }
        }
        self.open(self.paren(index), index)
    }

    fn open_brace(&mut self, index: usize) -> Result<()> {
        let bracket = self.brace(index);
        let outer_scope = self.frame.named_scope;
        let (named_scope, holds_members) =
            match std::mem::replace(&mut self.frame.body, Body::Block) {
                Body::Members(keyword) if self.before(index) != Kind::Equals => {
                    let scope = self.open_scope(keyword, index);
                    if self.kind(keyword) == Kind::Enum || self.before(keyword) == Kind::Enum {
                        self.declare_enumerators(index, scope, self.kind(keyword) == Kind::Enum);
                    }
                    (scope, true)
                }
                Body::Method(scope) => (scope, false),
                _ => (outer_scope, bracket == Bracket::Buffer),
            };
        self.open(bracket, index)?;
        self.frame.named_scope = named_scope;
        self.frame.holds_members = holds_members;
        Ok(())
    }

    /// Notes the names in the list of the enum that opens at `brace`.
    fn declare_enumerators(&mut self, brace: usize, scope: ScopeId, is_unscoped: bool) {
        let mut index = brace + 1;
        while !matches!(
            self.kind(index),
            Kind::CloseBrace | Kind::OpenBrace | Kind::Semicolon | Kind::End
        ) {
            if self.kind(index) == Kind::Ident
                && matches!(self.before(index), Kind::OpenBrace | Kind::Comma)
                && matches!(
                    self.kind(index + 1),
                    Kind::Comma | Kind::Equals | Kind::CloseBrace
                )
            {
                self.scopes
                    .declare(scope, self.tokens[index].symbol, Meaning::VALUE);
                if is_unscoped && self.frame.holds_members {
                    self.scopes.declare(
                        self.frame.named_scope,
                        self.tokens[index].symbol,
                        Meaning::VALUE,
                    );
                }
            }
            index += 1;
        }
    }

    fn open(&mut self, bracket: Bracket, index: usize) -> Result<()> {
        self.lengthen_chain(index)?;
        self.outer.push(self.frame);
        self.frame = Frame::new(bracket, index, self.hidden.len(), self.frame.named_scope);
        if limits::NESTING.allows(self.outer.len() as u64) {
            return Ok(());
        }
        Err(limits::NESTING.exceeded(self.tokens[index].span).into())
    }

    fn close(&mut self) {
        let Some(outer) = self.outer.pop() else {
            return;
        };
        let mut inner = std::mem::replace(&mut self.frame, outer);
        inner.end_chain();
        self.frame.deepest_child = self.frame.deepest_child.max(inner.deepest_chain);
        if inner.bracket == Bracket::Namespace {
            self.reveal(inner.scope);
        } else if !inner.is_braced() && self.hidden.len() > inner.scope {
            // Parameters last until the end of their declaration, and a loop's variables until the end of its body.
            self.frame.parameters.get_or_insert(inner.scope);
        }
    }

    fn close_paren(&mut self, index: usize) {
        while self.frame.is_angled() || self.frame.bracket == Bracket::Square {
            self.close();
        }
        if self.frame.bracket == Bracket::Group && self.is_cast(self.frame.opener, index) {
            self.tokens[self.frame.opener].kind = Kind::OpenCast;
        }
        if self.frame.is_parenthesised() {
            self.close();
        }
    }

    fn close_brace(&mut self, index: usize) {
        while !self.frame.is_braced() {
            self.close();
        }
        let is_initializer = self.frame.bracket == Bracket::Initializer;
        self.close();
        // Names may still follow the body of a struct in a `typedef`.
        if !is_initializer && self.frame.declaration != Declaration::Typedef {
            self.end_statement(index);
        }
    }

    fn semicolon(&mut self, index: usize) {
        while !self.frame.is_braced() && self.frame.bracket != Bracket::Control {
            self.close();
        }
        if let Body::Members(keyword) = std::mem::replace(&mut self.frame.body, Body::Block)
            && self.before(keyword) == Kind::Using
        {
            self.use_namespace(index);
        }
        self.end_statement(index);
    }

    fn end_statement(&mut self, index: usize) {
        self.frame.declaration = Declaration::Unknown;
        if !matches!(self.kind(index + 1), Kind::Else) {
            self.frame.end_chain();
            if let Some(length) = self.frame.parameters.take() {
                self.reveal(length);
            }
        }
    }

    fn hide(&mut self, index: usize, meaning: Meaning) {
        let symbol = self.tokens[index].symbol;
        self.hidden.push((
            symbol,
            std::mem::replace(&mut self.names.meanings[symbol], meaning),
        ));
    }

    fn reveal(&mut self, length: usize) {
        for (symbol, meaning) in self.hidden.drain(length.min(self.hidden.len())..).rev() {
            self.names.meanings[symbol] = meaning;
        }
    }

    /// Notes an identifier that a declarator introduces.
    #[inline]
    fn name(&mut self, index: usize) {
        use Kind::*;
        let declaration = self.frame.declaration;
        let follows_type = match self.before(index) {
            Ident | CloseAngle | CloseTwoAngles => true,
            Comma | CloseBrace | Modifier => declaration != Declaration::Unknown,
            _ => false,
        };
        if follows_type && ends_declarator(self.kind(index + 1)) {
            self.declare_name(index);
        }
    }

    fn declare_name(&mut self, index: usize) {
        let declaration = self.frame.declaration;
        if declaration == Declaration::Typedef {
            return self.add_meaning(index, Meaning::TYPE);
        }
        if declaration == Declaration::Unknown
            && self.frame.bracket != Bracket::List
            && !self.frame.is_angled()
        {
            self.frame.declaration = Declaration::Variables;
        }
        let symbol = self.tokens[index].symbol;
        if index == self.template_name {
            return;
        }
        if self.frame.holds_members {
            self.scopes
                .declare(self.frame.named_scope, symbol, Meaning::VALUE);
        }
        if !self.meaning(index).is_empty() || self.scopes.is_contested(symbol) {
            self.hide(
                index,
                if self.frame.holds_members {
                    Meaning::VALUE
                } else {
                    Meaning::VALUE | Meaning::LOCAL
                },
            );
        }
    }

    /// Notes that the name at `index` is declared as a type or a template.
    fn add_meaning(&mut self, index: usize, meaning: Meaning) {
        let symbol = self.tokens[index].symbol;
        let known = self.names.meanings[symbol] - Meaning::VALUE;
        if self.frame.holds_members {
            self.scopes.declare(self.frame.named_scope, symbol, meaning);
            self.names.meanings[symbol] = known | meaning;
        } else {
            self.hide(index, known | meaning | Meaning::LOCAL);
        }
    }

    /// Reads `float (x);` as `float x;`, since C++ takes for a declaration whatever can be one.
    fn drop_declarator_parens(&mut self, open: usize) -> bool {
        if !self.expects_declarator(open) {
            return false;
        }
        let depth = (open..open + LOOKAHEAD)
            .take_while(|&index| self.kind(index) == Kind::OpenParen)
            .count();
        let (name, close) = (open + depth, self.skip_attributes(open + depth + 1));
        let is_declarator = self.kind(name) == Kind::Ident
            && (close..close + depth).all(|index| self.kind(index) == Kind::CloseParen)
            && (ends_declarator(self.kind(close + depth))
                || self.kind(close + depth) == Kind::OpenParen);
        if is_declarator {
            self.drop(open..name);
            self.drop(close..close + depth);
            if self.kind(close + depth) != Kind::OpenParen {
                self.declare_name(name);
            }
        }
        is_declarator
    }

    /// Whether `index` follows the type or a comma of a declaration.
    #[inline]
    fn expects_declarator(&self, index: usize) -> bool {
        use Kind::*;
        let last = index.wrapping_sub(1);
        if !self.meaning(last).contains(Meaning::TYPE) {
            return self.kind(last) == Comma && self.frame.declaration != Declaration::Unknown;
        }
        // A function may hide a struct, but not a built-in type.
        let is_surely_type = || names::is_numeric_type(&self.symbols[self.tokens[last].symbol]);
        match self.before(last) {
            Modifier | Typedef => self.frame.is_braced(),
            End | Semicolon | OpenBrace | CloseBrace => {
                self.frame.is_braced()
                    && self.frame.bracket != Bracket::Initializer
                    && is_surely_type()
            }
            // Parameters follow a type and a name, and arguments a name alone.
            OpenParen | Comma if self.frame.bracket == Bracket::List => {
                self.before(self.frame.opener.wrapping_sub(1)) == Ident && is_surely_type()
            }
            _ => false,
        }
    }

    /// The index after any attributes at `index`.
    fn skip_attributes(&self, mut index: usize) -> usize {
        while self.kind(index) == Kind::OpenBracket {
            index = self.skip_balanced(index, Kind::OpenBracket, Kind::CloseBracket, LOOKAHEAD);
        }
        index
    }

    /// The index after the `close` that matches the `open` at `index`, looking at no more than `most` tokens.
    fn skip_balanced(&self, index: usize, open: Kind, close: Kind, most: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(token.kind == open) - i32::from(token.kind == close);
            depth == 0
        };
        index
            + self.tokens[index..]
                .iter()
                .take(most)
                .position(closes)
                .unwrap_or(0)
            + 1
    }

    /// The index after the `)` that matches the `(` at `open`. Those of casts inside have been relabelled.
    fn skip_parentheses(&self, open: usize) -> usize {
        let mut depth = 0;
        let closes = |token: &Token| {
            depth += i32::from(matches!(token.kind, Kind::OpenParen | Kind::OpenCast));
            depth -= i32::from(token.kind == Kind::CloseParen);
            depth == 0
        };
        open + self.tokens[open..]
            .iter()
            .take(LOOKAHEAD)
            .position(closes)
            .unwrap_or(0)
            + 1
    }

    fn declare_type(&mut self, keyword: usize) {
        let index = self.skip_attributes(keyword + 1);
        let is_dependent =
            self.kind(keyword) == Kind::Typename && self.kind(index + 1) == Kind::LESS;
        if self.kind(index) != Kind::Ident || self.kind(index + 1) == Kind::Scope || is_dependent {
            return;
        }
        if self.frame.bracket == Bracket::TemplateParameters {
            let is_template = self.before(keyword) == Kind::CloseAngle;
            let meaning = if is_template {
                Meaning::TYPE | Meaning::TEMPLATE
            } else {
                Meaning::TYPE
            };
            return self.hide(index, meaning | Meaning::LOCAL);
        }
        let is_enum = self.kind(keyword) == Kind::Enum || self.before(keyword) == Kind::Enum;
        self.add_meaning(
            index,
            if is_enum {
                Meaning::TYPE | Meaning::ENUM
            } else {
                Meaning::TYPE
            },
        );
    }

    fn declare_template(&mut self, keyword: usize) {
        if let Some(name) = self.template_name_after(keyword) {
            self.add_meaning(name, Meaning::TEMPLATE);
            self.template_name = name;
        }
    }

    /// The index of the name that `template<…>` declares.
    fn template_name_after(&self, keyword: usize) -> Option<usize> {
        use Kind::*;
        let is_parameter = matches!(self.before(keyword), Kind::LESS | OpenAngle | Comma);
        let end = self.end_of_angles(keyword + 1).filter(|_| !is_parameter)?;
        let start = self.skip_attributes(end);
        let name = if matches!(self.kind(start), Struct | Class | Using) {
            Some(self.skip_attributes(start + 1))
        } else {
            let ends_name = |&index: &usize| {
                matches!(
                    self.kind(index),
                    OpenParen | Equals | Semicolon | OpenBrace | End
                )
            };
            (start..start + LOOKAHEAD)
                .find(ends_name)
                .map(|after| after - 1)
        };
        name.filter(|&name| self.kind(name) == Ident)
    }

    /// The index after the `>` that matches a `<` at `open`, if there is one near.
    fn end_of_angles(&self, open: usize) -> Option<usize> {
        use Kind::*;
        let (mut angles, mut brackets) = (0, 0);
        for index in open..open + LOOKAHEAD {
            match self.kind(index) {
                Kind::LESS | OpenAngle if brackets == 0 => angles += 1,
                _ if index == open => return None,
                Kind::GREATER | CloseAngle if brackets == 0 => angles -= 1,
                Kind::SHIFT_RIGHT | CloseTwoAngles if brackets == 0 => angles -= 2,
                OpenParen | OpenCast | OpenBracket => brackets += 1,
                CloseParen | CloseBracket if brackets > 0 => brackets -= 1,
                CloseParen | CloseBracket | Semicolon | OpenBrace | CloseBrace | End => {
                    return None;
                }
                _ => {}
            }
            if angles <= 0 {
                return Some(index + 1);
            }
        }
        None
    }

    fn less(&mut self, index: usize) -> Result<()> {
        let bracket = match self.before(index) {
            Kind::Template => Bracket::TemplateParameters,
            Kind::Ident if self.opens_arguments(index) => Bracket::TemplateArguments,
            _ if self.follows_operator_name(index) => Bracket::TemplateArguments,
            _ => {
                self.drop_effect_annotations(index);
                return self.lengthen_chain(index);
            }
        };
        self.tokens[index].kind = Kind::OpenAngle;
        self.open(bracket, index)
    }

    /// Whether `index` follows something like `operator+` or `operator()`.
    fn follows_operator_name(&self, index: usize) -> bool {
        let length = if matches!(self.before(index), Kind::CloseParen | Kind::CloseBracket) {
            3
        } else {
            2
        };
        self.kind(index.wrapping_sub(length)) == Kind::Operator
    }

    /// Whether the `<` after a name opens its template arguments.
    fn opens_arguments(&self, index: usize) -> bool {
        let name = index - 1;
        // What a dot is followed by depends on the object's type, which only the checker knows.
        let meaning = if self.before(name) == Kind::Dot {
            self.meaning(name)
        } else {
            self.scoped_meaning(name)
        };
        let is_template = meaning.contains(Meaning::TEMPLATE)
            && (!meaning.contains(Meaning::VALUE) || self.end_of_angles(index).is_some());
        // No comparison reads `a < float,` or `a < float>`, so a misspelt template is left for the checker to name.
        let holds_type = self.meaning(index + 1).contains(Meaning::TYPE)
            && matches!(
                self.kind(index + 2),
                Kind::Comma | Kind::GREATER | Kind::SHIFT_RIGHT
            );
        let is_called_or_qualifies = || {
            self.end_of_angles(index)
                .is_some_and(|end| matches!(self.kind(end), Kind::OpenParen | Kind::Scope))
        };
        match self.before(name) {
            Kind::Template => true,
            Kind::Dot => {
                (is_template
                    || holds_type
                    || names::is_template_method(&self.symbols[self.tokens[name].symbol]))
                    && is_called_or_qualifies()
            }
            _ => is_template || holds_type,
        }
    }

    /// Whether the parentheses at `open` and `close` hold a type and have an operand after them.
    fn is_cast(&self, open: usize, close: usize) -> bool {
        use Kind::*;
        let needs_known_type = match self.kind(close + 1) {
            Ident | Number | Character | String | Bool | This | Not | Complement | SizeOf
            | Scope | Invalid => false,
            OpenParen | Sign(_) | Increment | Decrement => true,
            _ => return false,
        };
        let (mut index, mut marked, mut named) = (open + 1, false, None);
        while index < close {
            match self.kind(index) {
                Modifier | Struct | Class | Enum | Typename => marked = true,
                Ident if named.is_none() || matches!(self.before(index), Scope | Template) => {
                    let in_enum = self.before(index) == Scope
                        && self.meaning(index.wrapping_sub(2)).contains(Meaning::ENUM);
                    named = Some(self.scoped_meaning(index).contains(Meaning::TYPE) && !in_enum);
                }
                Scope | Template => {}
                Decltype if named.is_none() && self.kind(index + 1) == OpenParen => {
                    named = Some(true);
                    index = self.skip_parentheses(index + 1) - 1;
                }
                OpenAngle => index = self.end_of_angles(index).unwrap_or(close) - 1,
                OpenBracket if named.is_some() => index = self.skip_attributes(index) - 1,
                _ => return false,
            }
            index += 1;
        }
        named.is_some_and(|is_type| is_type || marked || !needs_known_type)
    }

    fn drop(&mut self, range: std::ops::Range<usize>) {
        self.tokens[range]
            .iter_mut()
            .for_each(|token| token.kind = Kind::Dropped);
    }

    /// Drops `technique Name {…}` and `= sampler_state {…}`.
    fn drop_effect_block(&mut self, keyword: usize) {
        let is_state = self.kind(keyword) == Kind::SamplerState;
        let after_name =
            keyword + 1 + usize::from(!is_state && self.kind(keyword + 1) == Kind::Ident);
        let open = self
            .end_of_effect_annotations(after_name)
            .unwrap_or(after_name);
        if self.kind(open) == Kind::OpenBrace && is_state == (self.before(keyword) == Kind::Equals)
        {
            let end = self.skip_balanced(open, Kind::OpenBrace, Kind::CloseBrace, usize::MAX);
            self.drop(keyword - usize::from(is_state)..if end == open + 1 { keyword } else { end });
        }
    }

    fn drop_effect_annotations(&mut self, open: usize) {
        if let Some(end) = self
            .end_of_effect_annotations(open)
            .filter(|_| self.frame.is_braced())
        {
            self.drop(open..end);
        }
    }

    /// The index after a `<string name = "value";>` at `open`.
    fn end_of_effect_annotations(&self, open: usize) -> Option<usize> {
        let ends = |&index: &usize| {
            self.kind(index) == Kind::GREATER && self.before(index) == Kind::Semicolon
        };
        match [open, open + 1, open + 2].map(|index| self.kind(index)) {
            [Kind::LESS, Kind::GREATER, _] => Some(open + 2),
            [Kind::LESS, Kind::Ident, Kind::Ident] => {
                (open..open + LOOKAHEAD).find(ends).map(|last| last + 1)
            }
            _ => None,
        }
    }
}
