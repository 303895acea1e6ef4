//! Checks calls. This is the expression checker's work.
//!
//! `dispatch` checks the arguments, finds what the callee names, and hands a [`CallSite`] to the
//! file for that kind of callee:
//!
//! | Callee | Example | Files |
//! |---|---|---|
//! | A declared function | `shade(light)` | `overloads` chooses it, `functions` checks the call |
//! | An intrinsic | `lerp(a, b, t)` | `intrinsics`, `intrinsic_signatures` |
//! | An irregular intrinsic | `printf("%d", i)` | `special_intrinsics` |
//! | An intrinsic that hlslc lacks | `tex2D(s, uv)` | `refused_functions` |
//! | A method of a resource | `image.Load(at)` | `resource_methods`, `method_signatures` |
//! | A pipeline function | `TraceRay(…)`, `stream.Append(v)` | `routines` |
//! | A method of a node's object | `records.OutputComplete()` | `node_methods` |
//!
//! All of them use `arguments`, which ranks and converts the arguments and builds the node, and
//! `mismatch`, which says why a call fits nothing. `numbered_types` handles the calls that define a
//! type of inline SPIR-V, and `matrix_length` the one whose operand is such a type.

mod arguments;
mod dispatch;
mod functions;
mod intrinsic_signatures;
mod intrinsics;
mod matrix_length;
mod method_signatures;
mod mismatch;
mod node_methods;
mod numbered_types;
mod overloads;
mod refused_functions;
mod resource_methods;
mod routines;
mod special_intrinsics;

pub use method_signatures::general_method_signature;
pub use mismatch::{CallMismatch, check_argument_count};

use smallvec::SmallVec;

use crate::base::Span;
use crate::sema::tree::{Direction, Expr, Param};
use crate::syntax::ast::{self, Segment};
use crate::types::{Ty, Types};

/// A call whose arguments have been checked, and not yet converted to any parameters.
#[derive(Clone, Copy)]
pub struct CallSite<'s, 'a> {
    /// The callee's name without its qualifiers, with any template arguments.
    pub name: Segment<'a>,
    pub callee_syntax: CalleeSyntax,
    /// Whether an argument may depend on a template's parameters. Only then can a call in a
    /// template find a function that is declared after the template.
    pub is_dependent: bool,
    /// The object of a method or of an overloaded operator.
    pub object: Option<&'a Expr<'a>>,
    pub args: &'s [&'a Expr<'a>],
    /// The syntax of the arguments, for diagnostics. It is empty for an overloaded operator.
    pub written: &'s [&'a ast::Expr<'a>],
    /// The span of the whole call.
    pub span: Span,
}

impl<'s, 'a> CallSite<'s, 'a> {
    /// Returns the same call with other arguments.
    fn with_args(self, args: &'s [&'a Expr<'a>]) -> Self {
        CallSite { args, ..self }
    }
}

/// How a call writes its function's name, which decides where candidates are sought.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CalleeSyntax {
    /// `f`, which also finds the intrinsics and the functions in the arguments' namespaces.
    Plain,
    /// `::f`, which finds an intrinsic only if no declared function fits.
    Global,
    /// `N::f` or `(f)`, which finds only the functions that it names.
    Qualified,
}

/// What a call needs to know of one parameter, whether its callee is declared or built in.
#[derive(Clone, Copy)]
struct ParamType {
    ty: Ty,
    direction: Direction,
}

impl ParamType {
    /// Returns an `in` parameter of type `ty`.
    fn input(ty: Ty) -> ParamType {
        ParamType::new(Direction::In, ty)
    }

    fn new(direction: Direction, ty: Ty) -> ParamType {
        ParamType { ty, direction }
    }

    /// Returns the type with any `out` or `inout`.
    fn spelling(self, types: &Types) -> String {
        let keyword = match self.direction {
            Direction::In => "",
            Direction::Out => "out ",
            Direction::InOut => "inout ",
        };
        format!("{keyword}{}", types.name(self.ty))
    }
}

impl From<&Param<'_>> for ParamType {
    fn from(param: &Param) -> ParamType {
        ParamType::new(param.direction, param.ty)
    }
}

/// The parameters of a callee.
type ParamTypes = SmallVec<[ParamType; 8]>;
