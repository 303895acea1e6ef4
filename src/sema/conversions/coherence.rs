//! Follows `globallycoherent` and `reordercoherent` from a resource to whatever receives it.
//!
//! A resource has its coherence from the moment it is created, and every copy of it has the same. A
//! global is created by its declaration, which has a keyword or lacks one. An entry of a heap has
//! no declaration, so it takes the keyword from the first variable, field, parameter, result or
//! cast that receives it:
//!
//! ```text
//! globallycoherent RWBuffer<uint> a = ResourceDescriptorHeap[0];    // a coherent entry
//! RWBuffer<uint> b = ResourceDescriptorHeap[0];                     // a plain one
//! globallycoherent RWBuffer<uint> c = b;                            // still plain, with a warning
//! ```

use crate::base::{Diagnostic, Warning};
use crate::sema::context::CheckContext;
use crate::sema::model::Model;
use crate::sema::tree::{Callee, Expr, ExprKind};
use crate::types::{Coherence, Ty};

impl<'a> CheckContext<'a, '_> {
    /// Returns `value` as it is given to something that is declared with `coherence`. The heap
    /// entries in the value take that coherence.
    pub fn with_coherence(&self, value: &'a Expr<'a>, coherence: Coherence) -> &'a Expr<'a> {
        if coherence == Coherence::Plain {
            value
        } else {
            self.mark_coherent(value, coherence)
        }
    }

    /// Returns `value` as it is cast to a type with `coherence`. The cast says that a change of
    /// keyword is meant, so its result gets a node that hides the operand's keyword from
    /// [`Self::warn_of_coherence_change`].
    pub fn cast_coherence(&self, value: &'a Expr<'a>, coherence: Coherence) -> &'a Expr<'a> {
        match self.model.declared_coherence(value) {
            Some(declared) if declared != coherence => {
                self.rvalue(ExprKind::Cast(value), value.ty, value.span)
            }
            _ => self.with_coherence(value, coherence),
        }
    }

    /// Warns if `value` is a resource whose keyword is not the `receiver`'s, since the receiver's
    /// keyword then has no effect.
    pub fn warn_of_coherence_change(&mut self, value: &'a Expr<'a>, receiver: Coherence) {
        let Some(source) = self.model.declared_coherence(value) else {
            return;
        };
        let from = source.keyword();
        let to = receiver.keyword();
        let change = match (source, receiver) {
            _ if source == receiver => return,
            (Coherence::Plain, _) => format!("adds `{to}`"),
            (_, Coherence::Plain) => format!("loses `{from}`"),
            (Coherence::Reorder, _) => format!("promotes `{from}` to `{to}`"),
            (Coherence::Global, _) => format!("demotes `{from}` to `{to}`"),
        };
        let message = format!("this implicit conversion {change}");
        let warning = Diagnostic::warning(Warning::Conversion, value.span, message)
            .note("a copy of a resource is as coherent as the original, whatever its own keyword");
        self.report(warning);
    }

    /// Returns a copy of `value` in which each heap entry that can become its result has at least
    /// this coherence.
    fn mark_coherent(&self, value: &'a Expr<'a>, coherence: Coherence) -> &'a Expr<'a> {
        let mark = |operand: &'a Expr<'a>| self.mark_coherent(operand, coherence);
        let kind = match value.kind {
            ExprKind::HeapEntry {
                index,
                coherence: earlier,
            } => ExprKind::HeapEntry {
                index,
                coherence: coherence.max(earlier),
            },
            ExprKind::Choose {
                test,
                then,
                otherwise,
            } => ExprKind::Choose {
                test,
                then: mark(then),
                otherwise: mark(otherwise),
            },
            ExprKind::Sequence(first, second) => ExprKind::Sequence(first, mark(second)),
            ExprKind::Cast(operand) => ExprKind::Cast(mark(operand)),
            ExprKind::Construct(items) => {
                let marked = items.iter().map(|&item| mark(item));
                ExprKind::Construct(self.bump.alloc_slice_fill_iter(marked))
            }
            _ => return value,
        };
        self.lvalue(kind, value.ty, value.span, value.assignable)
    }

    /// Gives each item of an initializer list for `ty` the coherence of the first field that it
    /// fills.
    pub fn apply_field_coherence(&self, ty: Ty, items: &mut [&'a Expr<'a>]) {
        let mut of_leaves = Vec::new();
        let model = &self.model;
        model.append_leaf_coherence(ty, Coherence::Plain, &mut of_leaves);

        let mut first_leaf = 0;
        for item in items {
            if let Some(&coherence) = of_leaves.get(first_leaf) {
                *item = self.with_coherence(item, coherence);
            }
            first_leaf += model.program.types.contents(item.ty).elements as usize;
        }
    }
}

impl<'a> Model<'a> {
    /// Returns the keyword of the variable, the field or the function's result that a resource or
    /// an array of resources is read from. Any other expression gives `None`.
    #[inline]
    pub fn declared_coherence(&self, value: &'a Expr<'a>) -> Option<Coherence> {
        if value.ty.is_numeric() {
            return None;
        }
        let program = &self.program;
        program
            .types
            .as_resource(program.types.innermost(value.ty))?;

        let mut whole = value;
        while let ExprKind::Index(array, _) = whole.kind {
            whole = array;
        }
        match whole.kind {
            ExprKind::Local(id) => Some(program.locals[id].coherence),
            ExprKind::Global(id) => Some(program.globals[id].coherence),
            ExprKind::Field(record, field) => Some(self.field_coherence(record.ty, field)),
            ExprKind::Call(call) => match call.callee {
                Callee::Function(id) => Some(program.functions[id].specifiers.coherence()),
                _ => None,
            },
            _ => None,
        }
    }

    /// Appends, for each leaf of `ty` (each scalar, enum and resource), the coherence of the field
    /// that holds the leaf. `of_field` is that of the field whose type is `ty`.
    fn append_leaf_coherence(&self, ty: Ty, of_field: Coherence, of_leaves: &mut Vec<Coherence>) {
        let types = &self.program.types;
        let contents = types.contents(ty);
        let start = of_leaves.len();
        let end = start + contents.elements as usize;

        // Only the fields of a struct with resources can differ from each other.
        let element = types.innermost(ty);
        let fields = match types.as_struct(element) {
            Some(id) if contents.has_resources => &types[id].fields,
            _ => {
                of_leaves.resize(end, of_field);
                return;
            }
        };
        for (index, field) in fields.iter().enumerate() {
            let coherence = self.field_coherence(element, index as u32);
            for member in field.members() {
                self.append_leaf_coherence(member, coherence, of_leaves);
            }
        }

        // If `ty` is an array, its other elements repeat the first.
        let leaves_per_element = of_leaves.len() - start;
        for leaf in of_leaves.len()..end {
            of_leaves.push(of_leaves[leaf - leaves_per_element]);
        }
    }
}
