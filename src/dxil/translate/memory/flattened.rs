//! Flattens local, static and groupshared variables into one-dimensional arrays of scalars.
//!
//! The variable's type alone decides the arrays. Each member that is a scalar, a vector or a matrix
//! gets one array, and the arrays are numbered in the order of the members. Every level of array,
//! matrix or vector on the way to a scalar, from the outermost, is one digit of the index:
//!
//! ```text
//! struct { float3 a; int b[2]; } s[4];    array 0:  %a = alloca [12 x float]
//!                                         array 1:  %b = alloca [8 x i32]
//!
//! s[i].a[k]                               load (getelementptr %a, 0, i * 3 + k)
//! s[i].b[j] = n                           store %n, (getelementptr %b, 0, i * 2 + j)
//! ```
//!
//! If the shader model has native vectors, an array holds whole vectors or rows, and a component is
//! a further index. Then `%a` is `[4 x <3 x float>]`, and each of its vectors counts as one scalar.
//!
//! An array is made when it is first accessed, so a member that nothing uses takes no memory. A
//! variable is known by its *root*, which is the IR's reference to it. A *leaf* is one scalar of a
//! variable, and the *logical order* of leaves takes a struct by fields and a matrix by rows.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::atomics::PointerAtomic;
use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{memory_scalar, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{AddressSpace, Type};
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::{self, Atomic};
use crate::types::{StructId, Ty, TyKind, Types};

/// Where the arrays of a flattened variable live.
pub enum VariableStorage {
    Stack,
    GroupShared,
    /// Each array is a private global with an initializer.
    PrivateGlobal {
        /// The scalars that the whole variable starts with, in logical order.
        initial_values: Lanes,
        is_constant: bool,
    },
}

/// The flattened variables of the module and of the current function.
pub struct FlattenedVariables<'a> {
    types: &'a Types,
    /// The variables, by their roots.
    variables: FxHashMap<ir::Value, FlattenedVariable<'a>>,
    /// The roots of the variables that belong to the current function.
    locals: Vec<ir::Value>,
    /// A cache of [`Self::field_array_numbers`].
    field_array_numbers: FxHashMap<StructId, Rc<[u32]>>,
}

struct FlattenedVariable<'a> {
    name: &'a str,
    ty: Ty,
    /// The address space of the arrays if they are globals, or `None` if they are `alloca`s.
    global_space: Option<AddressSpace>,
    /// The elements that each array starts with, by the array's number. It is empty for a variable
    /// without an initializer.
    initializers: FxHashMap<u32, Vec<Value>>,
    is_constant: bool,
    /// The pointer to each array that has been made, by the array's number.
    arrays: FxHashMap<u32, Value>,
}

/// A part of a flattened variable. A part that is a scalar is one element of one array.
#[derive(Clone)]
struct VariablePart {
    ty: Ty,
    /// The number of the first array that holds any of the part.
    array_number: u32,
    /// The index that the digits on the way to the part make.
    index: LinearOffset,
    /// How many values `index` can have. For a scalar, this is the length of its array.
    length: u32,
    /// Whether the way to the part leads through an array, a vector or a matrix.
    is_indexed: bool,
    /// The component that is accessed, if the part is a native vector and is not accessed whole.
    component: Option<Value>,
}

impl VariablePart {
    /// Returns the part that is a whole variable of type `ty`.
    fn whole(ty: Ty) -> VariablePart {
        VariablePart {
            ty,
            array_number: 0,
            index: LinearOffset::default(),
            length: 1,
            is_indexed: false,
            component: None,
        }
    }

    fn is_native_vector(&self, b: &Builder) -> bool {
        b.has_native_vectors() && self.ty.is_vector()
    }

    /// Returns the LLVM type of the elements of the array that holds a part which is a scalar.
    fn element_type(&self, b: &mut Builder) -> Type {
        let scalar_type = register_type(memory_scalar(self.ty.element()));
        if self.ty.is_vector() {
            b.module.types.vector(scalar_type, self.ty.lanes().into())
        } else {
            scalar_type
        }
    }

    /// Returns the LLVM type that a load or a store of a part which is a scalar moves.
    fn memory_type(&self, b: &mut Builder) -> Type {
        let element_type = self.element_type(b);
        match self.component {
            Some(_) => b.module.types.element(element_type),
            None => element_type,
        }
    }
}

impl<'a> FlattenedVariables<'a> {
    pub fn new(types: &'a Types) -> FlattenedVariables<'a> {
        FlattenedVariables {
            types,
            variables: FxHashMap::default(),
            locals: Vec::new(),
            field_array_numbers: FxHashMap::default(),
        }
    }

    /// Forgets the variables of the last function. Globals stay, for the next function to share.
    pub fn forget_locals(&mut self) {
        for local in self.locals.drain(..) {
            self.variables.remove(&local);
        }
    }

    /// Whether [`Self::declare`] has been called for this variable.
    pub fn is_declared(&self, root: ir::Value) -> bool {
        self.variables.contains_key(&root)
    }

    /// Returns the one array of a variable that holds no struct, if the array has been made.
    pub fn sole_array(&self, root: ir::Value) -> Option<Value> {
        let variable = self.variables.get(&root)?;
        if !self.types.innermost(variable.ty).is_numeric() {
            return None;
        }
        variable.arrays.get(&0).copied()
    }

    /// Registers a variable, without making any of its arrays yet.
    pub fn declare(
        &mut self,
        b: &mut Builder,
        root: ir::Value,
        name: &'a str,
        ty: Ty,
        storage: VariableStorage,
    ) {
        let mut variable = FlattenedVariable {
            name,
            ty,
            global_space: None,
            initializers: FxHashMap::default(),
            is_constant: false,
            arrays: FxHashMap::default(),
        };
        match storage {
            VariableStorage::Stack => {}
            VariableStorage::GroupShared => variable.global_space = Some(AddressSpace::GroupShared),
            VariableStorage::PrivateGlobal {
                initial_values,
                is_constant,
            } => {
                variable.global_space = Some(AddressSpace::Private);
                variable.is_constant = is_constant;
                variable.initializers = self.split_initializer(b, ty, &initial_values);
            }
        }

        self.variables.insert(root, variable);
        if root.as_global().is_none() {
            self.locals.push(root);
        }
    }

    /// Sorts the initial scalars of a variable of type `ty` into its arrays, by their numbers.
    fn split_initializer(
        &mut self,
        b: &mut Builder,
        ty: Ty,
        values: &[Value],
    ) -> FxHashMap<u32, Vec<Value>> {
        let mut initializers: FxHashMap<u32, Vec<Value>> = FxHashMap::default();
        for (leaf, &value) in self.leaves(b, VariablePart::whole(ty)).iter().zip(values) {
            let scalar = leaf.ty.element();
            let value = b.undef_to_zero(value);
            let value = scalars::convert(b, value, scalar, memory_scalar(scalar));
            initializers
                .entry(leaf.array_number)
                .or_default()
                .push(value);
        }
        initializers
    }

    /// Loads the scalars of the part of a variable that an access path leads to.
    pub fn load(&mut self, b: &mut Builder, root: ir::Value, path: &[Value]) -> Lanes {
        let part = self.follow_path(b, root, path);
        let leaves = self.leaves(b, part);
        let variable = self.variable_mut(root);
        leaves.iter().map(|leaf| variable.load(b, leaf)).collect()
    }

    /// Stores scalars in the part of a variable that an access path leads to, skipping those that
    /// are undefined.
    pub fn store(&mut self, b: &mut Builder, root: ir::Value, path: &[Value], values: &[Value]) {
        let part = self.follow_path(b, root, path);
        let leaves = self.leaves(b, part);
        let variable = self.variable_mut(root);
        for (leaf, &value) in leaves.iter().zip(values) {
            if !b.module.is_undef(value) {
                variable.store(b, leaf, value);
            }
        }
    }

    /// Performs an atomic operation on a scalar of a variable, and returns the old value.
    /// `operands` are the value and, for a compare-exchange, the comparand.
    pub fn atomic(
        &mut self,
        b: &mut Builder,
        root: ir::Value,
        path: &[Value],
        op: Atomic,
        operands: &[ScalarizedOperand],
    ) -> Value {
        let leaf = self.follow_path(b, root, path);
        let variable = self.variable_mut(root);

        let atomic = PointerAtomic::new(b, op, operands);
        let pointer = variable.pointer_to(b, &leaf);
        let instruction = atomic.append(b, pointer);
        variable.check_bounds(b, &leaf, instruction);
        atomic.old_value(b, instruction)
    }

    fn variable_mut(&mut self, root: ir::Value) -> &mut FlattenedVariable<'a> {
        self.variables
            .get_mut(&root)
            .expect("a variable is declared before it is used")
    }

    /// Returns the part of a variable that an access path leads to.
    fn follow_path(&mut self, b: &mut Builder, root: ir::Value, path: &[Value]) -> VariablePart {
        let mut part = VariablePart::whole(self.variables[&root].ty);
        for &index in path {
            match b.module.as_const_bits(index) {
                _ if part.is_native_vector(b) => part.component = Some(index),
                Some(position) => part = self.child(&part, position as u32),
                None => {
                    // The new digit starts as 0, and the run-time index is added to it.
                    part = self.child(&part, 0);
                    part.index.add_scaled(b, index, 1);
                }
            }
        }
        part
    }

    /// Returns the field, element, row or component of `parent` at a constant position.
    fn child(&mut self, parent: &VariablePart, position: u32) -> VariablePart {
        let ty = self.types.part(parent.ty, position);

        // A field moves on to later arrays. Any other part adds a digit to the index.
        if let TyKind::Struct(id) = self.types.kind(parent.ty) {
            return VariablePart {
                ty,
                array_number: parent.array_number + self.field_array_numbers(id)[position as usize],
                ..parent.clone()
            };
        }
        let count = self.types.part_count(parent.ty).unwrap_or(1);
        VariablePart {
            ty,
            array_number: parent.array_number,
            index: parent.index.times(count).plus(position),
            length: parent.length * count,
            is_indexed: true,
            component: None,
        }
    }

    /// Returns the scalars within a part, in logical order.
    fn leaves(&mut self, b: &Builder, part: VariablePart) -> Vec<VariablePart> {
        let mut leaves = Vec::new();
        let mut stack = vec![part];
        while let Some(part) = stack.pop() {
            match self.types.part_count(part.ty) {
                // The first child goes on the stack last, so that it comes off first.
                Some(count) if !part.is_native_vector(b) => {
                    stack.extend((0..count).rev().map(|position| self.child(&part, position)));
                }
                _ => leaves.push(part),
            }
        }
        leaves
    }

    /// Returns how many arrays come before each field of a struct, and lastly how many arrays the
    /// whole struct has.
    fn field_array_numbers(&mut self, id: StructId) -> Rc<[u32]> {
        if let Some(numbers) = self.field_array_numbers.get(&id) {
            return Rc::clone(numbers);
        }

        let types = self.types;
        let mut array_count = 0;
        let mut numbers = vec![0];
        for field in &types[id].fields {
            array_count += match types.as_struct(types.innermost(field.ty)) {
                Some(inner) => self.field_array_numbers(inner)[types[inner].fields.len()],
                None => 1,
            };
            numbers.push(array_count);
        }

        let numbers: Rc<[u32]> = numbers.into();
        self.field_array_numbers.insert(id, Rc::clone(&numbers));
        numbers
    }
}

/// In these methods, `leaf` is a part of the variable that is a scalar.
impl FlattenedVariable<'_> {
    fn load(&mut self, b: &mut Builder, leaf: &VariablePart) -> Value {
        let scalar = leaf.ty.element();
        if let Some(constant) = self.known_value(leaf) {
            return scalars::convert(b, constant, memory_scalar(scalar), scalar);
        }

        let pointer = self.pointer_to(b, leaf);
        let ty = leaf.memory_type(b);
        let load = if self.is_constant {
            // Constant memory never changes, so an earlier load can be reused.
            b.append_pure(ValueKind::Load, ty, &[pointer])
        } else {
            b.load(ty, pointer)
        };
        self.check_bounds(b, leaf, load);
        scalars::convert(b, load, memory_scalar(scalar), scalar)
    }

    /// Returns the value of a scalar that is at a constant index in a constant variable.
    fn known_value(&self, leaf: &VariablePart) -> Option<Value> {
        if !self.is_constant || !leaf.index.is_constant() || leaf.component.is_some() {
            return None;
        }
        let elements = self.initializers.get(&leaf.array_number)?;
        elements.get(leaf.index.constant as usize).copied()
    }

    fn store(&mut self, b: &mut Builder, leaf: &VariablePart, value: Value) {
        let scalar = leaf.ty.element();
        let value = scalars::convert(b, value, scalar, memory_scalar(scalar));
        let pointer = self.pointer_to(b, leaf);
        let store = b.store(pointer, value);
        self.check_bounds(b, leaf, store);
    }

    /// Returns the pointer to a scalar, and makes the scalar's array if this is its first access.
    fn pointer_to(&mut self, b: &mut Builder, leaf: &VariablePart) -> Value {
        let array = match self.arrays.get(&leaf.array_number) {
            Some(&array) => array,
            None => self.allocate_array(b, leaf),
        };
        if self.is_plain_scalar(leaf) && leaf.component.is_none() {
            return array;
        }
        let mut operands: Lanes = smallvec![array, b.module.const_i32(0)];
        if !self.is_plain_scalar(leaf) {
            operands.push(leaf.index.materialize(b));
        }
        operands.extend(leaf.component);
        let pointee = leaf.memory_type(b);
        b.gep(pointee, &operands)
    }

    /// Defers an error on the instruction that accesses `leaf`, if a constant index is too large.
    fn check_bounds(&self, b: &mut Builder, leaf: &VariablePart, instruction: Value) {
        let component = leaf
            .component
            .and_then(|index| b.module.as_const_bits(index));
        if leaf.index.is_known_out_of_range(leaf.length)
            || component.is_some_and(|position| position >= leaf.ty.lanes().into())
        {
            let message = format!("this index lies outside `{}`", self.name);
            b.defer_error(instruction, Code::DxilOperand, message);
        }
    }

    /// Whether `leaf` gets a scalar variable, and not an array of one element. In a shader from DXC
    /// only groupshared memory has scalar variables, and vkd3d refuses them elsewhere.
    fn is_plain_scalar(&self, leaf: &VariablePart) -> bool {
        self.global_space == Some(AddressSpace::GroupShared) && !leaf.is_indexed
    }

    /// Makes the array that holds `leaf`, and returns the pointer to it.
    fn allocate_array(&mut self, b: &mut Builder, leaf: &VariablePart) -> Value {
        let element_type = leaf.element_type(b);
        let ty = if self.is_plain_scalar(leaf) {
            element_type
        } else {
            b.module.types.array(element_type, leaf.length)
        };

        let array = match self.global_space {
            None => b.alloca(ty),
            Some(space) => {
                let elements = self.initializers.get(&leaf.array_number);
                let initializer = elements
                    .map(|elements| b.module.intern_constant(ValueKind::Aggregate, ty, elements));
                // The number makes the name unique in the module.
                let name = format!("{}.{}", self.name, b.module.globals.len());
                b.module
                    .add_global(name, ty, space, initializer, self.is_constant)
            }
        };
        self.arrays.insert(leaf.array_number, array);
        array
    }
}
