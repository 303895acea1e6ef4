//! Access chains, and the loads, stores and atomics through them. An access touches only the bytes of its own place.

use rspirv::spirv::{Capability, Decoration, MemoryAccess, Op, Scope, StorageClass, Word};
use smallvec::SmallVec;

use super::builder::{Builder, Typed, is_single_row};
use super::storage::Form;
use crate::base::{Diagnostic, Result};
use crate::ir::Atomic;
use crate::spirv::module::writer::{Id, Literal, Operand, Words};
use crate::types::Ty;

#[derive(Clone)]
pub struct Place {
    class: StorageClass,
    variable: Word,
    indices: Words,
    ty: Ty,
    /// `None` for a member that takes no room.
    form: Option<Form>,
    /// In a matrix that is held as columns: the row that was picked. Its index follows the column's.
    row: Option<Row>,
    /// The buffer's descriptor differs among lanes.
    pub non_uniform: bool,
    /// The threads that see each other's accesses. Only Vulkan's memory model wants this, and the next, at each access.
    pub shared_with: Option<Scope>,
    is_volatile: bool,
}

/// A column of one element is a scalar, and takes no index.
#[derive(Clone, Copy)]
struct Row(Option<Word>);

/// A variable that holds a value in its own type.
pub fn variable(b: &mut Builder, class: StorageClass, ty: Ty, initial: Option<Word>) -> Word {
    let type_id = b.ty(ty);
    let variable = b.w.variable(class, type_id, initial);
    b.relax(variable, ty);
    variable
}

/// An index for an access chain. Constants are all `uint`, so that equal chains are seen to be equal.
pub fn index(b: &mut Builder, index: Typed) -> Word {
    index.bits.map_or(index.id, |bits| b.uint(bits as u32))
}

/// The widest scope. In Vulkan's memory model `Device` is a feature of its own, and Direct3D promises no more than this.
pub fn device_scope(b: &Builder) -> Scope {
    if b.has_memory_model() {
        Scope::QueueFamily
    } else {
        Scope::Device
    }
}

impl Place {
    pub fn new(class: StorageClass, variable: Word, ty: Ty) -> Place {
        let (indices, row, non_uniform, is_volatile) = Default::default();
        let shared_with = (class == StorageClass::Workgroup).then_some(Scope::Workgroup);
        Place {
            class,
            variable,
            indices,
            ty,
            form: Some(Form::Value),
            row,
            non_uniform,
            shared_with,
            is_volatile,
        }
    }

    pub fn volatile(self, b: &mut Builder) -> Place {
        if !b.has_memory_model() {
            b.w.mark(self.variable, Decoration::Volatile);
        }
        Place {
            is_volatile: true,
            ..self
        }
    }

    /// Starts further in: at what these SPIR-V indices reach, which holds a value in this form.
    pub fn within(mut self, indices: impl IntoIterator<Item = Word>, form: Form) -> Place {
        self.indices.extend(indices);
        Place {
            form: Some(form),
            ..self
        }
    }

    /// Follows the IR's indices.
    pub fn at(mut self, b: &mut Builder, path: &[Typed]) -> Place {
        path.iter().for_each(|&step| self.step(b, step));
        self
    }

    fn step(&mut self, b: &mut Builder, step: Typed) {
        let (whole, number) = (self.ty, step.bits.unwrap_or(0) as u32);
        self.ty = b.cx.types.part(whole, number);
        let step = index(b, step);
        self.form = match self.form.take() {
            Some(Form::Columns(_, column)) if self.row.is_some() => {
                self.indices.extend(
                    [step]
                        .into_iter()
                        .chain(self.row.take().and_then(|row| row.0)),
                );
                Some(if let Form::Array(_, lane) = &*column {
                    (**lane).clone()
                } else {
                    (*column).clone()
                })
            }
            columns @ Some(Form::Columns(..)) => {
                self.row = Some(Row((!is_single_row(whole)).then_some(step)));
                columns
            }
            Some(Form::Array(_, element)) => {
                self.indices.push(step);
                Some((*element).clone())
            }
            Some(Form::Struct(_, members)) => {
                members[number as usize].clone().map(|(member, form)| {
                    self.indices.push(b.uint(member));
                    form
                })
            }
            flat => {
                self.indices.extend((!is_single_row(whole)).then_some(step));
                flat
            }
        };
    }

    /// The elements of a row that is spread over columns.
    fn scattered(&self, b: &mut Builder) -> Option<Vec<Place>> {
        self.row?;
        let element = |column: u8| {
            let column = b.scalar(crate::types::Scalar::U32, column.into());
            self.clone().at(b, &[column])
        };
        Some((0..self.ty.lanes()).map(element).collect())
    }

    pub fn pointer(&self, b: &mut Builder, pointee: Word) -> Word {
        if self.indices.is_empty() {
            return self.variable;
        }
        let ty = b.w.pointer(self.class, pointee);
        let operands: SmallVec<[Operand; 6]> = [self.variable]
            .iter()
            .chain(&self.indices)
            .map(|&id| Id(id))
            .collect();
        let pointer = b.w.shared(Op::AccessChain, ty, &operands);
        if self.non_uniform {
            b.w.mark(pointer, Decoration::NonUniform);
        }
        pointer
    }

    /// A pointer to what the place holds.
    pub fn address(&self, b: &mut Builder) -> Word {
        let pointee = self
            .form
            .as_ref()
            .unwrap_or(&Form::Value)
            .type_id(b, self.ty);
        self.pointer(b, pointee)
    }

    /// `operands`, and then the memory operands of an access that makes itself known in this way.
    fn access(
        &self,
        b: &mut Builder,
        mut operands: Vec<Operand>,
        way: MemoryAccess,
    ) -> Vec<Operand> {
        match self.shared_with {
            Some(scope) if b.has_memory_model() => operands.extend([
                Literal((way | MemoryAccess::NON_PRIVATE_POINTER).bits()),
                Id(b.uint(scope as u32)),
            ]),
            _ if self.is_volatile && b.has_memory_model() => {
                operands.push(Literal(MemoryAccess::VOLATILE.bits()))
            }
            _ => {}
        }
        operands
    }

    pub fn load(&self, b: &mut Builder) -> Typed {
        if let Some(elements) = self.scattered(b) {
            let lanes: Words = elements.iter().map(|element| element.load(b).id).collect();
            return b.compose(self.ty, &lanes);
        }
        let Some(form) = &self.form else {
            return b.undefined(self.ty);
        };
        let type_id = form.type_id(b, self.ty);
        let pointer = self.pointer(b, type_id);
        let operands = self.access(b, vec![Id(pointer)], MemoryAccess::MAKE_POINTER_VISIBLE);
        let stored = b.w.emit(Op::Load, type_id, operands);
        form.decode(b, self.ty, stored)
    }

    pub fn store(&self, b: &mut Builder, value: Typed) {
        if let Some(elements) = self.scattered(b) {
            let lanes = b.scalars(value);
            elements
                .iter()
                .zip(lanes)
                .for_each(|(element, lane)| element.store(b, lane));
        } else if let Some(form) = &self.form {
            let (stored, type_id) = (form.encode(b, value), form.type_id(b, self.ty));
            let pointer = self.pointer(b, type_id);
            let operands = self.access(
                b,
                vec![Id(pointer), Id(stored)],
                MemoryAccess::MAKE_POINTER_AVAILABLE,
            );
            b.w.perform(Op::Store, operands);
        }
    }

    /// `operands` are the value and, for a comparison, the comparand.
    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[Typed], ty: Ty) -> Result<Typed> {
        let type_id = b.ty(ty);
        let pointer = self.pointer(b, type_id);
        let is_group_memory = matches!(
            self.class,
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT
        );
        let scope = if is_group_memory {
            Scope::Workgroup
        } else {
            device_scope(b)
        };
        atomic(b, op, ty.element().is_signed(), pointer, scope, operands)
    }
}

/// The operands have the type that `pointer` points to, which need not have the operation's sign.
pub fn atomic(
    b: &mut Builder,
    op: Atomic,
    signed: bool,
    pointer: Word,
    scope: Scope,
    operands: &[Typed],
) -> Result<Typed> {
    let ty = operands[0].ty;
    let opcode = match op {
        Atomic::Add => Op::AtomicIAdd,
        Atomic::And => Op::AtomicAnd,
        Atomic::Or => Op::AtomicOr,
        Atomic::Xor => Op::AtomicXor,
        Atomic::Min if signed => Op::AtomicSMin,
        Atomic::Min => Op::AtomicUMin,
        Atomic::Max if signed => Op::AtomicSMax,
        Atomic::Max => Op::AtomicUMax,
        Atomic::Exchange => Op::AtomicExchange,
        Atomic::CompareExchange if ty.element().is_float() => {
            let error = Diagnostic::unsupported(
                b.w.span,
                "an atomic comparison of `float` memory in SPIR-V",
            );
            return Err(error
                .help("hold the value as a `uint`, or in a byte-address buffer")
                .into());
        }
        Atomic::CompareExchange => Op::AtomicCompareExchange,
    };
    if ty.element().bits() == 64 {
        b.w.need(Capability::Int64Atomics);
    }
    // HLSL's atomics order nothing else. A comparison has one such operand for each of its outcomes.
    let (scope, relaxed) = (b.uint(scope as u32), b.uint(0));
    let args: SmallVec<[Word; 6]> = ([pointer, scope].into_iter())
        .chain(operands.iter().map(|_| relaxed))
        .chain(operands.iter().map(|operand| operand.id))
        .collect();
    let old = b.op(opcode, ty, &args);
    b.w.keep(old.id);
    Ok(old)
}
