//! Makes the syntax tree's nodes for the grammar.
//!
//! The action of nearly every rule in `grammar/hlsl.lalrpop` is one call of a [`TreeBuilder`]
//! method, so that the grammar stays short and the code that builds the tree is ordinary Rust.
//!
//! The parser copies each value on its stack at every reduction, so all of them fit in two words. A
//! node is passed as a reference into the arena. That reference is mutable for as long as a later
//! rule may add to the node, as a modifier adds to a type.

mod declarations;
mod declarators;
mod expressions;
mod lists;
mod operators;
mod paths;
mod statements;
mod types;

use std::cell::Cell;

use bumpalo::Bump;

pub use self::declarations::{FunctionBody, FunctionHeader};
pub use self::declarators::DeclaratorSuffixes;
pub use self::lists::NodeList;
pub use self::operators::{InfixOperator, OperandStackBase};
pub use self::types::DeclSpecifiers;
use super::ast::{Attribute, Expr};
use super::literal::StringPieces;
use crate::base::{Diagnostic, Symbols};
use crate::target::Majorness;

/// The attributes that have been parsed so far for one declaration or statement.
pub type AttributeList<'a> = NodeList<'a, &'a Attribute<'a>>;

/// A `#pragma pack_matrix`, and where it stands among the tokens.
#[derive(Hash)]
pub struct PackMatrixPragma {
    pub tokens_before: usize,
    pub majorness: Majorness,
}

/// The state that the grammar's actions share. `'a` is the lifetime of the tree, and `'b` that of
/// the parse.
pub struct TreeBuilder<'a, 'b> {
    arena: &'a Bump,
    symbols: &'b mut Symbols,
    /// Each `#pragma pack_matrix` of the file, in order.
    pack_matrix_pragmas: &'b [PackMatrixPragma],
    /// How many tokens the parser has read, which tells which of those pragmas is in force.
    tokens_read: &'b Cell<usize>,
    /// The infix operators that wait for their right operands, each with its left operand.
    operand_stack: Vec<(&'a Expr<'a>, InfixOperator<'a>)>,
    /// The attributes that follow the names of the current declaration, as in `int x [[a]];`.
    trailing_attributes: AttributeList<'a>,
    /// The errors that do not stop the parser, such as a malformed number.
    pub errors: Vec<Diagnostic>,
    /// The literals that make up each string of the tree.
    pub strings: StringPieces,
}

impl<'a, 'b> TreeBuilder<'a, 'b> {
    pub fn new(
        arena: &'a Bump,
        symbols: &'b mut Symbols,
        pack_matrix_pragmas: &'b [PackMatrixPragma],
        tokens_read: &'b Cell<usize>,
    ) -> Self {
        TreeBuilder {
            arena,
            symbols,
            pack_matrix_pragmas,
            tokens_read,
            operand_stack: Vec::new(),
            trailing_attributes: NodeList::EMPTY,
            errors: Vec::new(),
            strings: StringPieces::default(),
        }
    }

    /// Moves `value` into the tree's arena.
    #[inline]
    pub fn alloc<T>(&self, value: T) -> &'a mut T {
        self.arena.alloc(value)
    }
}
