//! The builder's methods for LLVM's own instructions: arithmetic, comparisons, casts, selects,
//! addresses, loads and stores.
//!
//! A method that returns a computed value may append nothing, because the value can be a constant
//! or an earlier instruction.
//!
//! The operands of the elementwise instructions may be native vectors. A scalar beside a vector is
//! repeated to the vector's length.

use super::{Builder, Lanes, fold};
use crate::dxil::llvm::types::{AddressSpace, HIT_OBJECT, I1, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value, ValueKind};

/// A private `i32` variable that stands for nothing in the source. It starts as 0, and all
/// functions share it.
#[derive(Clone, Copy)]
pub struct InternalGlobal {
    pub name: &'static str,
    pub is_constant: bool,
}

impl Builder {
    /// Replaces `undef` by zero, except for a hit object, which has no zero. The validator allows
    /// `undef` only in phis and stores.
    pub fn undef_to_zero(&mut self, value: Value) -> Value {
        if self.module.is_undef(value) && self.ty(value) != HIT_OBJECT {
            self.module.const_scalar(self.ty(value), 0)
        } else {
            value
        }
    }

    /// Returns these values with each `undef` replaced by zero.
    pub fn undefs_to_zero(&mut self, values: &[Value]) -> Lanes {
        values
            .iter()
            .map(|&value| self.undef_to_zero(value))
            .collect()
    }

    /// Returns `left op right`, folded if possible.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let left = self.undef_to_zero(left);
        let right = self.undef_to_zero(right);
        let Some(vectors) = self.broadcast([left, right]) else {
            return fold::binary(self, op, left, right);
        };
        let element_type = self.module.types.element(self.ty(left));
        let on_scalars = |b: &mut Builder, scalars: &[Value]| b.binary(op, scalars[0], scalars[1]);
        let result = self.elementwise(ValueKind::Binary(op), element_type, &vectors, on_scalars);
        fold::check_divisor(self, op, result, vectors[1]);
        result
    }

    /// Returns `left op right`, where `right` holds the bits of a constant of `left`'s integer
    /// type.
    pub fn binary_imm(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.module.const_scalar(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// Returns `left op right`, where `right` becomes a constant of `left`'s float type.
    pub fn binary_float_imm(&mut self, op: BinaryOp, left: Value, right: f64) -> Value {
        let right = self.module.const_float(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// Returns the bitwise or logical negation of a value.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinaryOp::Xor, value, u64::MAX)
    }

    /// Returns the comparison of two values, folded if possible.
    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let left = self.undef_to_zero(left);
        let right = self.undef_to_zero(right);
        let Some(vectors) = self.broadcast([left, right]) else {
            return fold::compare(self, predicate, left, right);
        };
        self.elementwise(ValueKind::Compare(predicate), I1, &vectors, |b, scalars| {
            b.compare(predicate, scalars[0], scalars[1])
        })
    }

    /// Compares `left` with the constant of its type that has the bits `right`.
    pub fn compare_imm(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.module.const_scalar(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    /// Casts a value, or each element of a vector, unless it has the type `to` already.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        if self.module.types.element(self.ty(value)) == to {
            value
        } else if self.is_native_vector(value) {
            self.elementwise(ValueKind::Cast(op), to, &[value], |b, scalars| {
                b.cast(op, scalars[0], to)
            })
        } else if self.module.is_undef(value) {
            self.module.undef(to)
        } else {
            fold::cast(self, op, value, to)
        }
    }

    /// Returns one of two values as `condition` says, folded if possible.
    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        let condition = self.undef_to_zero(condition);
        // One condition may choose between two whole vectors.
        let arms = [when_true, when_false];
        let [when_true, when_false] = self.broadcast(arms).unwrap_or(arms);
        fold::select(self, condition, when_true, when_false)
    }

    /// Returns one member of a struct value.
    pub fn extract_value(&mut self, aggregate: Value, member: usize) -> Value {
        let ty = self.module.types[self.ty(aggregate)].contained_types()[member];
        self.append_pure(ValueKind::ExtractValue(member as u8), ty, &[aggregate])
    }

    /// Returns the first `count` members of a struct value.
    pub fn extract_first_values(&mut self, aggregate: Value, count: usize) -> Lanes {
        (0..count)
            .map(|member| self.extract_value(aggregate, member))
            .collect()
    }

    /// Adds a stack variable to the entry block, and returns the pointer to it.
    pub fn alloca(&mut self, ty: Type) -> Value {
        let pointer_type = self.module.types.pointer(ty, AddressSpace::Private);
        let element_count = self.module.const_i32(1);
        self.in_entry_block(|b| b.append(ValueKind::Alloca, pointer_type, &[element_count]))
    }

    /// Returns a pointer to the `i32` in one of the compiler's own variables. The variable is added
    /// to the module at its first use, as an array of one element.
    pub fn internal_global(&mut self, global: InternalGlobal) -> Value {
        let module = &mut self.module;
        let zero = module.const_i32(0);
        let array = *self.internal_globals.entry(global.name).or_insert_with(|| {
            let ty = module.types.array(I32, 1);
            let initializer = module.intern_constant(ValueKind::Aggregate, ty, &[zero]);
            module.add_global(
                global.name.into(),
                ty,
                AddressSpace::Private,
                Some(initializer),
                global.is_constant,
            )
        });
        self.gep(I32, &[array, zero, zero])
    }

    /// Returns a `getelementptr` that points to a `pointee`. The operands are a pointer and its
    /// indices. If they are all constants, the result is a constant expression.
    pub fn gep(&mut self, pointee: Type, operands: &[Value]) -> Value {
        let module = &mut self.module;
        let space = module.address_space(operands[0]);
        let ty = module.types.pointer(pointee, space);
        let is_constant = |&operand: &Value| module[operand].kind.is_constant();
        if operands.iter().all(is_constant) {
            module.intern_constant(ValueKind::ConstantGep, ty, operands)
        } else {
            self.append_pure(ValueKind::GetElementPtr, ty, operands)
        }
    }

    /// Appends a load of a `ty` through a pointer.
    pub fn load(&mut self, ty: Type, pointer: Value) -> Value {
        self.append(ValueKind::Load, ty, &[pointer])
    }

    /// Appends a store through a pointer, and returns the instruction.
    pub fn store(&mut self, pointer: Value, value: Value) -> Value {
        self.append(ValueKind::Store, VOID, &[pointer, value])
    }
}
