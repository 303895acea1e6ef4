//! The builder's methods for LLVM's own instructions: arithmetic, comparisons, casts, selects and
//! addresses.

use super::{Builder, Lanes, fold};
use crate::dxil::llvm::types::{AddressSpace, I32, Type};
use crate::dxil::llvm::{BinaryOp, CastOp, Predicate, Value, ValueKind};

impl Builder {
    /// Replaces `undef` by zero. The validator allows `undef` only in phis and stores.
    pub fn undef_to_zero(&mut self, value: Value) -> Value {
        if self.module.is_undef(value) {
            self.module.const_scalar(self.ty(value), 0)
        } else {
            value
        }
    }

    /// Returns `left op right`, folded if possible.
    pub fn binary(&mut self, op: BinaryOp, left: Value, right: Value) -> Value {
        let operands = [self.undef_to_zero(left), self.undef_to_zero(right)];
        fold::binary(self, op, operands)
    }

    /// Returns `left op right`, where `right` holds the bits of a constant of `left`'s integer
    /// type.
    pub fn binary_imm(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let right = self.module.const_scalar(self.ty(left), right);
        self.binary(op, left, right)
    }

    /// Returns the bitwise or logical negation of a value.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_imm(BinaryOp::Xor, value, u64::MAX)
    }

    /// Returns the comparison of two values, folded if possible.
    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let operands = [self.undef_to_zero(left), self.undef_to_zero(right)];
        fold::compare(self, predicate, operands)
    }

    /// Compares `left` with the constant of its type that has the bits `right`.
    pub fn compare_imm(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.module.const_scalar(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    /// Casts a value, unless it has the type `to` already.
    pub fn cast(&mut self, op: CastOp, value: Value, to: Type) -> Value {
        match self.ty(value) {
            from if from == to => value,
            _ if self.module.is_undef(value) => self.module.undef(to),
            _ => fold::cast(self, op, value, to),
        }
    }

    /// Returns one of two values as `condition` says, folded if possible.
    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        let condition = self.undef_to_zero(condition);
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
        let (pointer, one) = (
            self.module.types.pointer(ty, AddressSpace::Private),
            self.module.const_i32(1),
        );
        self.in_entry_block(|b| b.append(ValueKind::Alloca, pointer, &[one]))
    }

    /// Returns a pointer to the compiler's own private `i32` with this name. The integer starts as
    /// 0, and all functions share it.
    pub fn internal_global(&mut self, name: &'static str, constant: bool) -> Value {
        let module = &mut self.module;
        let zero = module.const_i32(0);
        let global = *self.internal_globals.entry(name).or_insert_with(|| {
            let ty = module.types.array(I32, 1);
            let initial = module.intern_constant(ValueKind::Aggregate, ty, &[zero]);
            module.add_global(
                name.into(),
                ty,
                AddressSpace::Private,
                Some(initial),
                constant,
            )
        });
        self.gep(I32, &[global, zero, zero])
    }

    /// Returns a `getelementptr` that points to a `ty`. The operands are a pointer and its indices.
    pub fn gep(&mut self, ty: Type, operands: &[Value]) -> Value {
        let ty = self
            .module
            .types
            .pointer(ty, self.module.address_space(operands[0]));
        match operands
            .iter()
            .all(|&operand| self.module[operand].kind.is_constant())
        {
            true => self
                .module
                .intern_constant(ValueKind::ConstantGep, ty, operands),
            false => self.append_pure(ValueKind::GetElementPtr, ty, operands),
        }
    }
}
