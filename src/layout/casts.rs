//! Finds the casts whose operand is part of a buffer, so that `--explain` can show which bytes each
//! of them reads.
//!
//! ```text
//! Instance instance = instances[id];
//! float3x3 rotation = (float3x3)instance.world;    the operand is instances[i].world
//! ```
//!
//! One walk over the typed tree follows each cast's operand back to a buffer, through members,
//! subscripts, swizzles, and locals that are never changed. It does not follow function parameters.
//! The same walk notes the resources that the code takes from the descriptor heap, and what it
//! moves at a device address. Neither has a declaration by which it could be found.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::buffer::BufferSource;
use super::inventory::BufferInventory;
use super::member::Member;
use crate::base::{SourceMap, Span};
use crate::builtins::signature::Step;
use crate::sema::tree::{Call, Callee, Expr, ExprKind, LocalId, Stmt, Storage};
use crate::sema::{Node, Program};
use crate::target::Majorness;
use crate::types::{Shape, Ty, TyKind};

/// One step from an aggregate to a part of it.
#[derive(Clone, Copy)]
enum AccessStep {
    /// The field of a struct that has this index.
    Field(usize),
    /// The element of an array at this index, or with `None` at an index chosen at run time.
    Element(Option<u32>),
}

/// The path from a buffer to the part of it that an expression reads.
#[derive(Clone)]
struct BufferAccess {
    source: BufferSource,
    steps: Vec<AccessStep>,
    /// If the path ends in a swizzle or a row of a matrix, the scalars that it picks. The scalars
    /// of a matrix are numbered row by row.
    lanes: Option<Vec<u16>>,
}

impl BufferAccess {
    fn whole_buffer(source: BufferSource) -> BufferAccess {
        BufferAccess {
            source,
            steps: Vec::new(),
            lanes: None,
        }
    }
}

/// A cast whose operand is part of a buffer.
pub struct BufferCast {
    /// The cast's file, line and source text, ready to print.
    pub site: String,
    /// The cast's source text, on one line.
    pub text: String,
    pub span: Span,
    operand: BufferAccess,
    /// The type of the operand.
    pub from: Ty,
    /// The type of the result.
    pub to: Ty,
}

impl BufferCast {
    /// The member that the cast reads, before any swizzle or choice of a row.
    ///
    /// Returns `None` if the member's buffer is not in `inventory`, or if the operand holds
    /// resources. A scalar or a short vector gives `None` too, as there is nothing to say about it.
    pub fn operand_member<'t>(&self, inventory: &'t BufferInventory) -> Option<Member<'t>> {
        let buffer = inventory
            .buffers
            .iter()
            .find(|buffer| buffer.source == Some(self.operand.source))?;
        let mut member = inventory.whole(buffer);
        for &step in &self.operand.steps {
            member = take_step(&member, step)?;
        }

        let is_small = member.ty.is_scalar() || member.ty.is_short_vector();
        if is_small || inventory.types.contents(self.from).has_resources {
            return None;
        }
        Some(member)
    }

    /// The scalars of the [`operand_member`](Self::operand_member) that a swizzle or the choice of
    /// a row picks, or `None` if the cast reads the whole member.
    pub fn operand_lanes(&self) -> Option<&[u16]> {
        self.operand.lanes.as_deref()
    }
}

/// The part of `member` that `step` leads to, if there is one.
fn take_step<'t>(member: &Member<'t>, step: AccessStep) -> Option<Member<'t>> {
    match step {
        AccessStep::Field(index) => member.children().into_iter().find(|child| {
            let placement = child.placement.as_ref();
            placement.is_some_and(|placement| placement.index == index)
        }),
        AccessStep::Element(_) if !member.is_array() => None,
        AccessStep::Element(Some(index)) => Some(member.element(index)),
        AccessStep::Element(None) => Some(member.any_element()),
    }
}

/// What the walk over a program's code has found.
#[derive(Default)]
pub struct BufferUses {
    pub casts: Vec<BufferCast>,
    /// The types of the resources that the code takes from the descriptor heap.
    pub heap_types: IndexSet<Ty>,
    /// The types that `vk::RawBufferLoad` and `vk::RawBufferStore` move, with their majorness.
    pub addressed_types: IndexSet<(Ty, Majorness)>,
}

/// Walks all the code of `program` once, for its casts and its uses of the descriptor heap.
pub fn find_buffer_uses(program: &Program, sources: &SourceMap) -> BufferUses {
    let mut finder = CastFinder {
        program,
        sources,
        copies: FxHashMap::default(),
        found: BufferUses::default(),
    };
    program.walk(&mut |node| finder.visit(node));
    finder.found
}

struct CastFinder<'p, 'a> {
    program: &'p Program<'a>,
    sources: &'p SourceMap,
    /// The locals that are initialised from part of a buffer and never changed, with that part.
    copies: FxHashMap<LocalId, BufferAccess>,
    found: BufferUses,
}

impl CastFinder<'_, '_> {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Statement(&Stmt::Declare(local, Some(initializer))) => {
                if !self.program.locals[local].is_written
                    && let Some(access) = self.buffer_access(initializer)
                {
                    self.copies.insert(local, access);
                }
            }
            Node::Expression(expr) => match expr.kind {
                ExprKind::HeapEntry { .. } => _ = self.found.heap_types.insert(expr.ty),
                ExprKind::Cast(operand) => self.note_cast(expr, operand),
                ExprKind::Call(call) => self.note_address_access(call, expr.ty),
                _ => {}
            },
            _ => {}
        }
    }

    /// Records the type that `call` moves, if it is a load or a store at a device address.
    fn note_address_access(&mut self, call: &Call, result: Ty) {
        let Callee::Intrinsic(intrinsic, majorness) = call.callee else {
            return;
        };
        let ty = match intrinsic.steps {
            [Step::AddressLoad] => result,
            // The value follows the address.
            [Step::AddressStore] => call.args[1].ty,
            _ => return,
        };
        self.found.addressed_types.insert((ty, majorness));
    }

    /// Records `cast` if its operand is part of a buffer.
    fn note_cast(&mut self, cast: &Expr, operand: &Expr) {
        let Some(access) = self.buffer_access(operand) else {
            return;
        };
        let Some(point) = self.sources.point(self.sources.site(cast.span).start) else {
            return;
        };
        // The cast may be written over several lines, and is shown on one.
        let words: Vec<&str> = self.sources.text(cast.span).split_whitespace().collect();
        let text = words.join(" ");
        self.found.casts.push(BufferCast {
            site: format!("{}:{}: `{text}`", point.name, point.line),
            text,
            span: cast.span,
            operand: access,
            from: operand.ty,
            to: cast.ty,
        });
    }

    /// The part of a buffer that `expr` reads, if the expression can be followed back to a buffer.
    fn buffer_access(&self, expr: &Expr) -> Option<BufferAccess> {
        match expr.kind {
            ExprKind::Global(id) => match self.program.globals[id].storage {
                Storage::Resource(_) => Some(BufferAccess::whole_buffer(BufferSource::Global(id))),
                _ => None,
            },
            ExprKind::HeapEntry { .. } => {
                Some(BufferAccess::whole_buffer(BufferSource::Heap(expr.ty)))
            }
            ExprKind::Local(id) => self.copies.get(&id).cloned(),
            _ => {
                // `whole` is the operand of which `expr` selects a part: the `s` of `s.m` or
                // `s[i]`.
                let base = self.buffer_access(expr.whole()?)?;
                self.narrow(base, expr)
            }
        }
    }

    /// Extends `access` by `expr`, which selects a member, an element or some scalars from it.
    fn narrow(&self, mut access: BufferAccess, expr: &Expr) -> Option<BufferAccess> {
        // A path is not followed beyond a swizzle or a row.
        if access.lanes.is_some() {
            return None;
        }

        let types = &self.program.types;
        match expr.kind {
            // A constant buffer and the struct in it are the same member.
            ExprKind::Contents(_) => {}
            ExprKind::Field(_, index) => access.steps.push(AccessStep::Field(index as usize)),
            ExprKind::Swizzle(_, lanes) => access.lanes = Some(lanes.into()),
            ExprKind::Index(base, index) => match types.kind(base.ty) {
                TyKind::Numeric(_, Shape::Matrix(rows, columns)) => {
                    let row = constant_index(index).filter(|&row| row < rows.into())? as u16;
                    access.lanes = Some((row * columns..(row + 1) * columns).collect());
                }
                // A subscript of a vector is not followed.
                TyKind::Numeric(..) => return None,
                // Every buffer in an array of buffers has the same layout.
                TyKind::Array(..) if types.contents(base.ty).has_resources => {}
                _ => access
                    .steps
                    .push(AccessStep::Element(constant_index(index))),
            },
            _ => return None,
        }
        Some(access)
    }
}

/// The value of a subscript, if it is a constant.
fn constant_index(index: &Expr) -> Option<u32> {
    match index.kind {
        ExprKind::Constant(bits) => u32::try_from(bits).ok(),
        _ => None,
    }
}
