//! The classifier's stack of open brackets, which is how it follows statements and scopes without
//! parsing.
//!
//! Each open bracket has a [`BracketFrame`] that says what the bracket is for, and what is known
//! about the current statement in it. At the `x` below, the stack holds:
//!
//! ```text
//! void f() { if (g(a[x         file, Block, Control, List, Square
//! ```
//!
//! The brackets need not balance, since the tokens may have syntax errors. A `)`, a `}` or a `;`
//! first closes the frames that cannot reach past it.
//!
//! A declaration that hides an outer meaning of its name saves that meaning on the stack of
//! *shadowed* names. A scope ends by popping that stack back to its earlier height.

use super::Classifier;
use super::depth::DepthEstimate;
use super::name_table::NameMeaning;
use super::scope_tree::{FILE_SCOPE, ScopeId};
use crate::base::{Result, limits};
use crate::syntax::token::TokenKind;

/// What an open bracket is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BracketKind {
    /// A `(` where an operand may stand. It holds an expression, or the type of a cast.
    Grouping,
    /// The `(` of arguments or of parameters.
    List,
    /// The `(` after a keyword such as `if`, `for` or `sizeof`.
    Control,
    /// A `[`.
    Square,
    /// The `<` of `name<…>`.
    TemplateArguments,
    /// The `<` of `template<…>`.
    TemplateParameters,
    /// A `{` whose variables are not visible after it: a block, or the body of a function, a struct
    /// or a namespace. The file's frame has this kind too.
    Block,
    /// The `{` of an initializer list, or of an enum's enumerators.
    Initializer,
    /// The `{` of a `cbuffer`, whose variables are global.
    Buffer,
}

impl BracketKind {
    pub fn is_paren(self) -> bool {
        matches!(self, Self::Grouping | Self::List | Self::Control)
    }

    pub fn is_angle(self) -> bool {
        matches!(self, Self::TemplateArguments | Self::TemplateParameters)
    }

    pub fn is_brace(self) -> bool {
        matches!(self, Self::Block | Self::Initializer | Self::Buffer)
    }
}

/// What a statement is known to declare.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeclarationKind {
    /// Nothing has shown the statement to be a declaration so far.
    Unknown,
    Variables,
    Typedef,
    Buffer,
    /// Any of the three declarations that start with `using`, which is the token at this index.
    Using {
        keyword: usize,
    },
}

/// What the next `{` of a statement will open.
#[derive(Clone, Copy)]
pub enum NextBody {
    /// Anything other than the two cases below.
    Ordinary,
    /// The members of the namespace, struct or enum whose keyword is the token at this index.
    Members { keyword: usize },
    /// The body of a function that is defined outside its own scope, as in `void S::f() {`.
    OutOfLineFunction { owner: ScopeId },
}

/// One open bracket, or the whole file.
#[derive(Clone, Copy)]
pub struct BracketFrame {
    pub bracket: BracketKind,
    /// The index of the opening bracket's token.
    pub opener: usize,
    /// The innermost namespace, struct or enum whose members are visible here.
    pub named_scope: ScopeId,
    /// Whether a name that is declared directly in this frame is a member of `named_scope`. If not,
    /// the name is local.
    pub holds_members: bool,
    /// Whether the bracket holds the members of a struct.
    pub is_struct_body: bool,
    /// Whether `named_scope` has been made for this block, to hold its `using namespace`.
    pub has_own_scope: bool,
    /// The height of the stack of shadowed names when the bracket was opened.
    pub shadowed_at_open: usize,
    /// The height to which that stack returns at the end of the current statement, if the statement
    /// has declared parameters or loop variables that shadow something.
    pub shadowed_at_statement: Option<usize>,
    /// Whether the current statement has had a `template<…>`, and not yet the declared name.
    pub awaits_template_name: bool,
    /// What the current statement declares.
    pub declaration: DeclarationKind,
    /// What the next `{` of the current statement opens.
    pub next_body: NextBody,
    pub depth: DepthEstimate,
}

impl BracketFrame {
    fn new(bracket: BracketKind, opener: usize, named_scope: ScopeId, shadowed: usize) -> Self {
        BracketFrame {
            bracket,
            opener,
            named_scope,
            holds_members: false,
            is_struct_body: false,
            has_own_scope: false,
            awaits_template_name: false,
            shadowed_at_open: shadowed,
            shadowed_at_statement: None,
            declaration: DeclarationKind::Unknown,
            next_body: NextBody::Ordinary,
            depth: DepthEstimate::default(),
        }
    }

    /// Makes the frame at the bottom of the stack.
    pub fn for_file() -> Self {
        let opener = 0;
        let shadowed = 0;
        BracketFrame {
            holds_members: true,
            ..BracketFrame::new(BracketKind::Block, opener, FILE_SCOPE, shadowed)
        }
    }

    /// Whether the current statement is known to be a declaration that has declarators.
    pub fn is_in_declaration(&self) -> bool {
        !matches!(
            self.declaration,
            DeclarationKind::Unknown | DeclarationKind::Using { .. }
        )
    }

    /// Whether a comma here separates the items of a list. If not, it is the comma operator.
    pub fn commas_separate_items(&self) -> bool {
        matches!(self.bracket, BracketKind::List | BracketKind::Initializer)
            || self.bracket.is_angle()
            || self.is_in_declaration()
    }
}

impl Classifier<'_> {
    /// Opens a frame for the bracket at `index`.
    pub(super) fn push_frame(&mut self, bracket: BracketKind, index: usize) -> Result<()> {
        // The bracket counts towards the limit on the depth of the tree (see `depth.rs`).
        self.lengthen_chain(index)?;
        self.outer_frames.push(self.frame);
        self.frame = BracketFrame::new(bracket, index, self.frame.named_scope, self.shadowed.len());

        if limits::NESTING.allows(self.nesting() as u64) {
            return Ok(());
        }
        Err(limits::NESTING.exceeded(self.tokens[index].span).into())
    }

    /// Returns how many brackets enclose the current token.
    pub(super) fn nesting(&self) -> usize {
        self.outer_frames.len() + self.closed_enclosing_brackets
    }

    /// Closes the innermost frame, unless it is the file's.
    pub(super) fn pop_frame(&mut self) {
        let Some(outer) = self.outer_frames.pop() else {
            return;
        };
        let inner = std::mem::replace(&mut self.frame, outer);
        self.frame.depth.add_closed_bracket(inner.depth);

        if inner.bracket == BracketKind::Block {
            self.restore_shadowed(inner.shadowed_at_open);
        } else if !inner.bracket.is_brace() && self.shadowed.len() > inner.shadowed_at_open {
            // Parameters and a loop's variables outlive their parentheses. They last until the end
            // of the statement, which includes the body of the function or the loop.
            self.frame
                .shadowed_at_statement
                .get_or_insert(inner.shadowed_at_open);
        }
    }

    pub(super) fn open_paren(&mut self, index: usize) -> Result<()> {
        use TokenKind::*;

        // Among members, a `(` may begin the parameters of a function, whose body is then next.
        if self.frame.holds_members && self.kind_before(index) != Decltype {
            // At the start of the file this wraps round, and an index out of range is `End`.
            if let Some(owner) = self.owner_of_name(index.wrapping_sub(1)) {
                self.frame.next_body = NextBody::OutOfLineFunction { owner };
            } else if let NextBody::Members { .. } = self.frame.next_body {
                // The keyword was part of the return type, as in `struct S f() {`.
                self.frame.next_body = NextBody::Ordinary;
            }
        }

        let bracket = match self.kind_before(index) {
            Ident | CloseAngle | CloseTwoAngles | StaticAssert => BracketKind::List,
            If | For | While | Switch | SizeOf | Decltype => BracketKind::Control,
            _ => BracketKind::Grouping,
        };
        self.push_frame(bracket, index)
    }

    /// Closes the frame of a `(`. This is when a cast is recognized and labelled.
    pub(super) fn close_paren(&mut self, index: usize) {
        while self.frame.bracket.is_angle() || self.frame.bracket == BracketKind::Square {
            self.pop_frame();
        }
        if self.frame.bracket == BracketKind::Grouping && self.is_cast(self.frame.opener, index) {
            self.tokens[self.frame.opener].kind = TokenKind::OpenCast;
        }
        if self.frame.bracket.is_paren() {
            self.pop_frame();
        }
    }

    /// Notes the `operator` at `index`, which begins the name of a function.
    pub(super) fn visit_operator_keyword(&mut self, index: usize) -> Result<()> {
        self.frame.awaits_template_name = false;
        if self.frame.holds_members
            && let Some(owner) = self.owner_of_name(index)
        {
            self.frame.next_body = NextBody::OutOfLineFunction { owner };
        }
        self.lengthen_chain(index)
    }

    /// Handles the `{` at `index`, and returns the index of the next token to visit.
    pub(super) fn open_brace(&mut self, index: usize) -> Result<usize> {
        let bracket = self.brace_kind(index);
        let body = std::mem::replace(&mut self.frame.next_body, NextBody::Ordinary);
        self.frame.awaits_template_name = false;

        if self.frame.is_struct_body
            && bracket == BracketKind::Block
            && !matches!(body, NextBody::Members { .. })
            && let Some(end) = self.defer_method_body(index)
        {
            return Ok(end);
        }

        let mut is_struct_body = false;
        let (named_scope, holds_members) = match body {
            // In `struct S s = {`, the brace opens an initializer and not the members.
            NextBody::Members { keyword } if self.kind_before(index) != TokenKind::Equals => {
                let scope = self.open_named_scope(keyword, index);
                if self.declares_enum(keyword) {
                    self.declare_enumerators(keyword, index, scope);
                } else {
                    is_struct_body = self.kind(keyword) != TokenKind::Namespace;
                }
                (scope, true)
            }
            NextBody::OutOfLineFunction { owner } => (owner, false),
            _ => (self.frame.named_scope, bracket == BracketKind::Buffer),
        };

        self.push_frame(bracket, index)?;
        self.frame.named_scope = named_scope;
        self.frame.holds_members = holds_members;
        self.frame.is_struct_body = is_struct_body;
        Ok(index + 1)
    }

    /// Decides what the `{` at `index` is for.
    fn brace_kind(&self, index: usize) -> BracketKind {
        if self.frame.declaration == DeclarationKind::Buffer {
            return BracketKind::Buffer;
        }
        // At the start of the file this wraps round, and an index out of range is `End`.
        let before = index.wrapping_sub(1);
        let opens_initializer = self.kind(before) == TokenKind::Equals
            || self.frame.bracket == BracketKind::Initializer;
        let opens_enum = self.kind(before) == TokenKind::Enum
            || self.meaning(before).contains(NameMeaning::ENUM);
        if opens_initializer || opens_enum {
            BracketKind::Initializer
        } else {
            BracketKind::Block
        }
    }

    pub(super) fn close_brace(&mut self, index: usize) -> Result<()> {
        while !self.frame.bracket.is_brace() {
            self.pop_frame();
        }
        let is_nested_struct = || {
            self.outer_frames
                .last()
                .is_some_and(|outer| outer.is_struct_body)
        };
        if self.frame.is_struct_body && !is_nested_struct() {
            self.visit_deferred_bodies()?;
        }

        let was_initializer = self.frame.bracket == BracketKind::Initializer;
        self.pop_frame();

        // A statement goes on after an initializer, and after the body of a struct in a `typedef`.
        if !was_initializer && self.frame.declaration != DeclarationKind::Typedef {
            self.end_statement(index);
        }
        Ok(())
    }

    pub(super) fn visit_semicolon(&mut self, index: usize) {
        // A `;` can stand only between braces, or in the header of a `for`.
        while !self.frame.bracket.is_brace() && self.frame.bracket != BracketKind::Control {
            self.pop_frame();
        }

        self.frame.next_body = NextBody::Ordinary;
        self.frame.awaits_template_name = false;
        if let DeclarationKind::Using { keyword } = self.frame.declaration {
            self.apply_using(keyword, index);
        }
        self.end_statement(index);
    }

    /// Ends the current statement at the `;` or the `}` at `index`.
    pub(super) fn end_statement(&mut self, index: usize) {
        self.frame.declaration = DeclarationKind::Unknown;

        // An `else` continues the `if`, which stays one statement with one scope.
        if self.kind(index + 1) == TokenKind::Else {
            return;
        }
        self.frame.depth.end_chain();
        if let Some(height) = self.frame.shadowed_at_statement.take() {
            self.restore_shadowed(height);
        }
    }
}
