//! Follows the IR's indices into a variable, and loads and stores what they reach.
//!
//! The IR indexes the *value's* type, but `OpAccessChain` indexes the type in *memory*, and the
//! [`MemoryForm`] may make the two differ. The hardest case is a matrix held as an array of
//! columns:
//!
//! ```text
//! m[r][c]    the indices change places: OpAccessChain %m %c %r
//! m[r]       a row is not contiguous, so each of its elements is accessed on its own
//! ```
//!
//! A load or a store touches only the bytes that the indices name. It never reads a whole to change
//! a part.

use rspirv::spirv::{Decoration, MemoryAccess, Op, Scope, StorageClass, Word};
use smallvec::SmallVec;

use super::builder::{Builder, TypedId};
use super::memory_form::MemoryForm;
use super::shapes::is_single_row;
use crate::spirv::module::{Id, IdList, Literal, Operand};
use crate::types::Ty;

/// A variable and a path into it. No instruction is written until it is loaded, stored or asked
/// for a pointer.
#[derive(Clone)]
pub struct AccessChain {
    pub class: StorageClass,
    variable: Word,
    /// The operands of the `OpAccessChain` so far.
    indices: IdList,
    /// The IR type of the value that the chain reaches.
    ty: Ty,
    /// How memory holds that value. It is `None` in a field that takes no room.
    form: Option<MemoryForm>,
    /// Set while the chain reaches one row of a matrix that is held as columns.
    pending_row: Option<PendingRow>,
    /// Whether the variable is an array of descriptors, and the index differs among lanes.
    pub is_non_uniform: bool,
    /// The threads that see each other's accesses. Vulkan's memory model wants it on each access.
    pub coherence_scope: Option<Scope>,
    /// Whether two loads may give different values. Vulkan's memory model wants it on each access.
    is_volatile: bool,
}

/// A row index that must wait for the column index, which comes first in memory.
#[derive(Clone, Copy)]
enum PendingRow {
    Index(Word),
    /// The matrix has one row, so each column is a scalar and takes no index.
    OnlyRow,
}

impl AccessChain {
    /// The whole of a variable that holds a `ty` in the value's own type.
    pub fn new(class: StorageClass, variable: Word, ty: Ty) -> AccessChain {
        let coherence_scope = match class {
            StorageClass::Workgroup => Some(Scope::Workgroup),
            _ => None,
        };
        AccessChain {
            class,
            variable,
            indices: IdList::new(),
            ty,
            form: Some(MemoryForm::Plain),
            pending_row: None,
            is_non_uniform: false,
            coherence_scope,
            is_volatile: false,
        }
    }

    /// Adds an index for a level that only the SPIR-V variable has, such as the block round a
    /// buffer's elements. The IR type stays the same.
    pub fn with_outer_index(mut self, index: Word) -> AccessChain {
        self.indices.push(index);
        self
    }

    /// Says how memory holds the value that the chain reaches.
    pub fn with_form(mut self, form: MemoryForm) -> AccessChain {
        self.form = Some(form);
        self
    }

    pub fn make_volatile(&mut self, b: &mut Builder) {
        if !b.uses_vulkan_memory_model() {
            b.writer.decorate(self.variable, Decoration::Volatile);
        }
        self.is_volatile = true;
    }

    /// The threads that an atomic operation on this memory must be atomic among.
    pub fn atomic_scope(&self, b: &Builder) -> Scope {
        match self.class {
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => Scope::Workgroup,
            _ => b.device_scope(),
        }
    }

    /// Follows indices of the IR into the value.
    pub fn follow(mut self, b: &mut Builder, path: &[TypedId]) -> AccessChain {
        for &index in path {
            self.follow_index(b, index);
        }
        self
    }

    fn follow_index(&mut self, b: &mut Builder, index: TypedId) {
        let whole = self.ty;
        // Only a struct needs the number, and a struct's index is always a constant.
        let field_number = index.constant_bits.unwrap_or(0) as u32;
        self.ty = b.cx.types.part(whole, field_number);
        let index = b.chain_index(index);

        match &self.form {
            Some(MemoryForm::Columns { column, .. }) => match self.pending_row.take() {
                // This is the row index, which has to wait.
                None if is_single_row(whole) => self.pending_row = Some(PendingRow::OnlyRow),
                None => self.pending_row = Some(PendingRow::Index(index)),
                // This is the column index, and the chain now reaches a scalar.
                Some(row) => {
                    self.indices.push(index);
                    if let PendingRow::Index(row) = row {
                        self.indices.push(row);
                    }
                    // A column that is itself an array of scalars has a form for those. A vector's
                    // form is that of its scalars too.
                    self.form = Some(match &**column {
                        MemoryForm::Array { element, .. } => MemoryForm::clone(element),
                        vector => vector.clone(),
                    });
                }
            },
            Some(MemoryForm::Array { element, .. }) => {
                self.indices.push(index);
                self.form = Some(MemoryForm::clone(element));
            }
            Some(MemoryForm::Struct { fields, .. }) => match &fields[field_number as usize] {
                Some(field) => {
                    self.indices.push(b.uint(field.member));
                    self.form = Some(field.form.clone());
                }
                None => self.form = None,
            },
            Some(MemoryForm::Plain | MemoryForm::BoolAsUint) | None => {
                // In SPIR-V a matrix of one row is that row, and takes no row index.
                if !is_single_row(whole) {
                    self.indices.push(index);
                }
            }
        }
    }

    /// A chain to each element of a row that is spread over columns.
    fn row_elements(&self, b: &mut Builder) -> Vec<AccessChain> {
        let mut elements = Vec::with_capacity(self.ty.lanes().into());
        for column in 0..self.ty.lanes() {
            let column = b.typed_uint(column.into());
            elements.push(self.clone().follow(b, &[column]));
        }
        elements
    }

    /// A pointer to what the chain reaches.
    pub fn pointer(&self, b: &mut Builder) -> Word {
        let pointee = match &self.form {
            Some(form) => form.type_id(b, self.ty),
            None => b.type_id(self.ty),
        };
        self.pointer_to(b, pointee)
    }

    /// A pointer to what the chain reaches, whose SPIR-V type the caller knows to be `pointee`.
    pub fn pointer_to(&self, b: &mut Builder, pointee: Word) -> Word {
        if self.indices.is_empty() {
            return self.variable;
        }
        let pointer_type = b.writer.pointer_type(self.class, pointee);
        let mut operands: SmallVec<[Operand; 6]> = SmallVec::new();
        operands.push(Id(self.variable));
        operands.extend(self.indices.iter().map(|&index| Id(index)));

        let pointer = b.writer.emit_pure(Op::AccessChain, pointer_type, &operands);
        if self.is_non_uniform {
            b.writer.decorate(pointer, Decoration::NonUniform);
        }
        pointer
    }

    pub fn load(&self, b: &mut Builder) -> TypedId {
        if self.pending_row.is_some() {
            let elements = self.row_elements(b);
            let lanes: IdList = elements.iter().map(|element| element.load(b).id).collect();
            return b.construct(self.ty, &lanes);
        }
        let Some(form) = &self.form else {
            return b.undefined(self.ty);
        };

        let type_id = form.type_id(b, self.ty);
        let mut operands = vec![Id(self.pointer_to(b, type_id))];
        self.push_memory_operands(b, &mut operands, MemoryAccess::MAKE_POINTER_VISIBLE);
        let stored = b.writer.emit(Op::Load, type_id, operands);
        form.decode(b, self.ty, stored)
    }

    pub fn store(&self, b: &mut Builder, value: TypedId) {
        if self.pending_row.is_some() {
            let elements = self.row_elements(b);
            let lanes = b.scalars(value);
            for (element, lane) in elements.iter().zip(lanes) {
                element.store(b, lane);
            }
            return;
        }
        let Some(form) = &self.form else {
            return;
        };

        let stored = form.encode(b, value);
        let mut operands = vec![Id(self.pointer(b)), Id(stored)];
        self.push_memory_operands(b, &mut operands, MemoryAccess::MAKE_POINTER_AVAILABLE);
        b.writer.emit_void(Op::Store, operands);
    }

    /// Adds the operands that Vulkan's memory model wants on a load or a store. `coherent_access`
    /// is the flag that makes this kind of access coherent with other threads.
    fn push_memory_operands(
        &self,
        b: &mut Builder,
        operands: &mut Vec<Operand>,
        coherent_access: MemoryAccess,
    ) {
        let is_private = self.coherence_scope.is_none() && !self.is_volatile;
        if is_private || !b.uses_vulkan_memory_model() {
            return;
        }
        match self.coherence_scope {
            Some(scope) => {
                let flags = coherent_access | MemoryAccess::NON_PRIVATE_POINTER;
                operands.push(Literal(flags.bits()));
                operands.push(Id(b.uint(scope as u32)));
            }
            None => operands.push(Literal(MemoryAccess::VOLATILE.bits())),
        }
    }
}
