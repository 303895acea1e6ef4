//! The builder's methods that make LLVM vectors and take them apart.
//!
//! From shader model 6.9 on, DXIL computes on whole vectors of two or more elements, which are
//! called *native vectors*. Before that, vectors appear only where libraries exchange them.
//!
//! Many ops still take and give scalars, so vectors are often taken apart and rebuilt. The methods
//! here look through that, and dead code removal deletes what they bypass:
//!
//! ```text
//! element 1 of (insertelement %v, %y, 1)        %y
//! the vector of %v[0], %v[1], %v[2]             %v, if it has three elements
//! the vector of %v[2], %v[0]                    shufflevector %v, undef, <2, 0>
//! the vector of %x, %x, %x                      %0 = insertelement undef, %x, 0
//!                                               shufflevector %0, undef, zeroinitializer
//! ```

use smallvec::{SmallVec, smallvec};

use super::{Builder, Lanes};
use crate::dxil::llvm::types::{I32, Type};
use crate::dxil::llvm::{Value, ValueKind};
use crate::ir::availability::LONG_VECTORS;

/// The search for an element's value goes back through at most this many instructions, so that the
/// time to take a long vector apart stays linear.
const MAX_SEARCHED_INSTRUCTIONS: usize = 16;

impl Builder {
    /// Whether the shader model has native vectors.
    pub fn has_native_vectors(&self) -> bool {
        self.model >= LONG_VECTORS.model
    }

    /// Whether values of this type are native vectors.
    pub fn is_native_vector_type(&self, ty: Type) -> bool {
        self.has_native_vectors() && matches!(self.module.types.as_vector(ty), Some((_, 2..)))
    }

    pub fn is_native_vector(&self, value: Value) -> bool {
        self.is_native_vector_type(self.ty(value))
    }

    /// Returns the element of a vector at a position that is in range.
    pub fn extract_element(&mut self, vector: Value, position: u32) -> Value {
        if let Some(known) = self.known_element(vector, position) {
            return known;
        }
        let ty = self.module.types.element(self.ty(vector));
        let index = self.module.const_i32(position);
        self.append_pure(ValueKind::ExtractElement, ty, &[vector, index])
    }

    /// Returns the element of a vector at a position, if that takes no instruction.
    pub fn known_element(&mut self, mut vector: Value, mut position: u32) -> Option<Value> {
        let module = &mut self.module;
        for _ in 0..MAX_SEARCHED_INSTRUCTIONS {
            match module.value_key(vector) {
                (ValueKind::Aggregate, _, elements) => return Some(elements[position as usize]),
                (ValueKind::Undef, ty, _) => return Some(module.undef(module.types.element(ty))),
                (ValueKind::InsertElement, _, &[base, element, index]) => {
                    if module.as_const_bits(index) == Some(position.into()) {
                        return Some(element);
                    }
                    vector = base;
                }
                (ValueKind::ShuffleVector, _, &[source, _, mask]) => {
                    let source_index = module.operands(mask)[position as usize];
                    position = module.as_const_bits(source_index)? as u32;
                    vector = source;
                }
                _ => return None,
            }
        }
        None
    }

    /// Returns a copy of a vector with another element at a position that is in range.
    pub fn insert_element(&mut self, vector: Value, element: Value, position: u32) -> Value {
        // The validator refuses `undef` here, and the old element is as good as an undefined one.
        if self.module.is_undef(element) {
            return vector;
        }
        let index = self.module.const_i32(position);
        let operands = [vector, element, index];
        self.append_pure(ValueKind::InsertElement, self.ty(vector), &operands)
    }

    /// Returns the elements of a vector, or any other value as it is.
    pub fn elements(&mut self, value: Value) -> Lanes {
        let Some((_, length)) = self.module.types.as_vector(self.ty(value)) else {
            return smallvec![value];
        };
        (0..length)
            .map(|position| self.extract_element(value, position))
            .collect()
    }

    /// Returns these values with each native vector replaced by its elements.
    pub fn scalarize(&mut self, values: Lanes) -> Lanes {
        if !self.has_native_vectors() {
            return values;
        }
        let mut scalars = Lanes::new();
        for value in values {
            scalars.extend(self.elements(value));
        }
        scalars
    }

    /// Splits a list of scalars and native vectors after its first `count` components.
    pub fn split_components<'v>(
        &self,
        values: &'v [Value],
        count: usize,
    ) -> (&'v [Value], &'v [Value]) {
        if !self.has_native_vectors() {
            return values.split_at(count);
        }
        let mut components = 0;
        let mut end = 0;
        while components < count {
            components += match self.module.types.as_vector(self.ty(values[end])) {
                Some((_, length)) => length as usize,
                None => 1,
            };
            end += 1;
        }
        values.split_at(end)
    }

    /// Returns the vector of two or more scalars. A single value is returned as it is.
    pub fn join(&mut self, values: &[Value]) -> Value {
        if let [only] = *values {
            return only;
        }
        let element_type = self.ty(values[0]);
        let ty = self.module.types.vector(element_type, values.len() as u32);
        match self.as_rearrangement(ty, values) {
            Some(vector) => vector,
            None => self.build_vector(ty, values),
        }
    }

    /// Returns the vector of type `ty` that has these elements, as a constant or by inserting each.
    pub fn build_vector(&mut self, ty: Type, elements: &[Value]) -> Value {
        let module = &mut self.module;
        if elements.iter().all(|&element| module.is_undef(element)) {
            return module.undef(ty);
        }
        if elements
            .iter()
            .all(|&element| module[element].kind.is_constant())
        {
            let elements = self.undefs_to_zero(elements);
            return self
                .module
                .intern_constant(ValueKind::Aggregate, ty, &elements);
        }

        let mut vector = module.undef(ty);
        for (position, &element) in (0..).zip(elements) {
            vector = self.insert_element(vector, element, position);
        }
        vector
    }

    /// Returns the vector of type `ty` that has these elements, if they are all one instruction or
    /// all come from one vector.
    fn as_rearrangement(&mut self, ty: Type, elements: &[Value]) -> Option<Value> {
        let first = elements[0];
        let is_splat = elements.iter().all(|&element| element == first);
        if is_splat && !self.module[first].kind.is_constant() {
            let undefined = self.module.undef(ty);
            let source = self.insert_element(undefined, first, 0);
            let mask_type = self.module.types.shaped_like(ty, I32);
            let mask = self.module.const_scalar(mask_type, 0);
            return Some(self.shuffle(ty, source, mask));
        }

        let mut source = None;
        let mut indices = Lanes::new();
        for &element in elements {
            let (ValueKind::ExtractElement, _, &[vector, index]) = self.module.value_key(element)
            else {
                return None;
            };
            if *source.get_or_insert(vector) != vector {
                return None;
            }
            indices.push(index);
        }

        let source = source?;
        let positions = indices
            .iter()
            .map(|&index| self.module.as_const_bits(index));
        if self.ty(source) == ty && positions.eq((0..indices.len() as u64).map(Some)) {
            return Some(source);
        }
        let mask = self.join(&indices);
        Some(self.shuffle(ty, source, mask))
    }

    /// Returns the vector of type `ty` whose elements the constant `mask` picks from `source`.
    fn shuffle(&mut self, ty: Type, source: Value, mask: Value) -> Value {
        let unused = self.module.undef(self.ty(source));
        self.append_pure(ValueKind::ShuffleVector, ty, &[source, unused, mask])
    }

    /// Repeats each scalar among the operands to the length of the native vector among them.
    /// Returns `None` if there is no such vector.
    pub(super) fn broadcast<const N: usize>(&mut self, operands: [Value; N]) -> Option<[Value; N]> {
        let vector = *operands
            .iter()
            .find(|&&value| self.is_native_vector(value))?;
        let (_, length) = self.module.types.as_vector(self.ty(vector))?;
        Some(operands.map(|operand| {
            if self.is_native_vector(operand) {
                operand
            } else {
                self.join(&Lanes::from_elem(operand, length as usize))
            }
        }))
    }

    /// Returns an elementwise instruction on vectors, whose result has elements of `element_type`.
    /// If the operands are constants, `on_scalars` computes each element of a constant instead.
    pub(super) fn elementwise(
        &mut self,
        kind: ValueKind,
        element_type: Type,
        operands: &[Value],
        on_scalars: impl Fn(&mut Builder, &[Value]) -> Value,
    ) -> Value {
        let is_constant = |&operand: &Value| self.module[operand].kind.is_constant();
        if !operands.iter().all(is_constant) {
            let ty = self
                .module
                .types
                .shaped_like(self.ty(operands[0]), element_type);
            return self.append_pure(kind, ty, operands);
        }

        let vectors: Vec<Lanes> = operands
            .iter()
            .map(|&vector| self.elements(vector))
            .collect();
        let mut results = Lanes::new();
        for position in 0..vectors[0].len() {
            let scalars: SmallVec<[Value; 2]> =
                vectors.iter().map(|elements| elements[position]).collect();
            results.push(on_scalars(self, &scalars));
        }
        self.join(&results)
    }
}
