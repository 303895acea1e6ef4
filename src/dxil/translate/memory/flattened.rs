//! Local, static and groupshared memory, flattened into one-dimensional arrays of scalars.
//!
//! The variable's type alone decides the arrays. Each scalar, vector or matrix member gets one, called a column, and
//! every array level round that member, from the outermost, becomes a digit of the index:
//!
//! ```text
//! struct { float3 a; int b[2]; } s[4];    s[i].a[k]  is  a[i * 3 + k]  in  [12 x float]
//!                                         s[i].b[j]  is  b[i * 2 + j]  in  [8 x i32]
//! ```

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::offset::LinearOffset;
use crate::base::Code;
use crate::dxil::abi::{memory_scalar, register_type};
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::llvm::types::{self, AddressSpace, I1, TypeKind};
use crate::dxil::llvm::{self, CastOp, Value, ValueKind};
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::{self, Atomic};
use crate::types::{Scalar, StructId, Ty, TyKind, Types};

/// Where the arrays of a flattened variable live.
pub enum VariableStorage {
    Stack,
    GroupShared,
    /// A private global that starts with these scalars.
    Initialised {
        scalars: Lanes,
        constant: bool,
    },
}

/// Where a walk into a variable has got to.
#[derive(Clone)]
struct Cursor {
    ty: Ty,
    column: u32,
    index: LinearOffset,
    /// The product of the lengths that were passed on the way.
    length: u32,
    /// Whether any of the way led through an array, a vector or a matrix.
    is_indexed: bool,
}

/// The flattened variables of the module and of the current function, keyed by the IR's reference
/// to each.
pub struct FlattenedVariables<'a> {
    types: &'a Types,
    variables: FxHashMap<ir::Value, Variable<'a>>,
    /// The keys of the variables that belong to the current function.
    locals: Vec<ir::Value>,
    /// The first column of each field of a struct, and lastly the count.
    field_columns: FxHashMap<StructId, Rc<[u32]>>,
}

struct Variable<'a> {
    name: &'a str,
    ty: Ty,
    space: Option<AddressSpace>,
    /// The first value of each column, if it has one.
    initial: FxHashMap<u32, Vec<Value>>,
    constant: bool,
    columns: FxHashMap<u32, Value>,
}

impl<'a> FlattenedVariables<'a> {
    pub fn new(types: &'a Types) -> FlattenedVariables<'a> {
        FlattenedVariables {
            types,
            variables: FxHashMap::default(),
            locals: Vec::new(),
            field_columns: FxHashMap::default(),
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
        let variable = self
            .variables
            .get(&root)
            .filter(|variable| self.types.innermost(variable.ty).is_numeric())?;
        variable.columns.get(&0).copied()
    }

    /// Registers a variable. Each of its arrays is made when it is first accessed.
    pub fn declare(
        &mut self,
        b: &mut Builder,
        root: ir::Value,
        name: &'a str,
        ty: Ty,
        storage: VariableStorage,
    ) {
        let mut variable = Variable {
            name,
            ty,
            space: None,
            initial: FxHashMap::default(),
            constant: false,
            columns: FxHashMap::default(),
        };
        match storage {
            VariableStorage::Stack => {}
            VariableStorage::GroupShared => variable.space = Some(AddressSpace::GroupShared),
            VariableStorage::Initialised { scalars, constant } => {
                (variable.space, variable.constant) = (Some(AddressSpace::Private), constant);
                for (leaf, value) in self.leaves(Cursor::start(ty)).into_iter().zip(scalars) {
                    let (scalar, value) = (leaf.ty.element(), b.undef_to_zero(value));
                    let value = scalars::convert(b, value, scalar, memory_scalar(scalar));
                    variable.initial.entry(leaf.column).or_default().push(value);
                }
            }
        }
        self.variables.insert(root, variable);
        if root.as_global().is_none() {
            self.locals.push(root);
        }
    }

    fn field_columns(&mut self, id: StructId) -> Rc<[u32]> {
        if !self.field_columns.contains_key(&id) {
            let (types, mut starts) = (self.types, vec![0]);
            for field in &types[id].fields {
                let inner = types.as_struct(types.innermost(field.ty));
                let count = inner.map_or(1, |inner| {
                    self.field_columns(inner)[types[inner].fields.len()]
                });
                starts.push(starts[starts.len() - 1] + count);
            }
            self.field_columns.insert(id, starts.into());
        }
        Rc::clone(&self.field_columns[&id])
    }

    /// The part at a constant `position`.
    fn part(&mut self, cursor: &Cursor, position: u32) -> Cursor {
        let ty = self.types.part(cursor.ty, position);
        if let TyKind::Struct(id) = self.types.kind(cursor.ty) {
            return Cursor {
                ty,
                column: cursor.column + self.field_columns(id)[position as usize],
                ..cursor.clone()
            };
        }
        let count = self.types.part_count(cursor.ty).unwrap_or(1);
        Cursor {
            ty,
            column: cursor.column,
            index: cursor.index.times(count).plus(position),
            length: cursor.length * count,
            is_indexed: true,
        }
    }

    fn walk(&mut self, b: &mut Builder, root: ir::Value, path: &[Value]) -> Cursor {
        path.iter()
            .fold(Cursor::start(self.variables[&root].ty), |cursor, &index| {
                let mut part =
                    self.part(&cursor, b.module.as_const_bits(index).unwrap_or(0) as u32);
                if b.module.as_const_bits(index).is_none() {
                    part.index.add_scaled(b, index, 1);
                }
                part
            })
    }

    /// The scalars under a cursor, in logical order.
    fn leaves(&mut self, cursor: Cursor) -> Vec<Cursor> {
        let (mut leaves, mut pending) = (Vec::new(), vec![cursor]);
        while let Some(cursor) = pending.pop() {
            match self.types.part_count(cursor.ty) {
                Some(count) => pending.extend(
                    (0..count)
                        .rev()
                        .map(|position| self.part(&cursor, position)),
                ),
                None => leaves.push(cursor),
            }
        }
        leaves
    }

    /// Makes one access to the scalar at `leaf`.
    fn access(
        &mut self,
        b: &mut Builder,
        root: ir::Value,
        leaf: &Cursor,
        access: impl FnOnce(&mut Builder, Value) -> Value,
    ) -> Value {
        let variable = self
            .variables
            .get_mut(&root)
            .expect("a variable is declared before it is used");
        let column = variable
            .columns
            .get(&leaf.column)
            .copied()
            .unwrap_or_else(|| variable.allocate(b, leaf));
        let pointer = if variable.is_scalar(leaf) {
            column
        } else {
            let element = register_type(memory_scalar(leaf.ty.element()));
            let operands = [column, b.module.const_i32(0), leaf.index.materialize(b)];
            b.gep(element, &operands)
        };
        let instruction = access(b, pointer);
        if leaf.index.is_constant() && leaf.index.constant >= leaf.length.into() {
            b.defer_error(
                instruction,
                Code::DxilOperand,
                format!("this index lies outside `{}`", variable.name),
            );
        }
        instruction
    }

    /// Loads the scalars of the part of a variable that an access path leads to.
    pub fn load(&mut self, b: &mut Builder, root: ir::Value, path: &[Value]) -> Lanes {
        let cursor = self.walk(b, root, path);
        let leaves = self.leaves(cursor);
        let load = |leaf: Cursor| {
            let (scalar, variable) = (leaf.ty.element(), &self.variables[&root]);
            let (held, constant) = (memory_scalar(scalar), variable.constant);
            let known = variable
                .initial
                .get(&leaf.column)
                .filter(|_| constant && leaf.index.is_constant());
            let value = known
                .and_then(|column| column.get(leaf.index.constant as usize).copied())
                .unwrap_or_else(|| {
                    let load = if constant {
                        Builder::append_pure
                    } else {
                        Builder::append
                    };
                    self.access(b, root, &leaf, |b, pointer| {
                        load(b, ValueKind::Load, register_type(held), &[pointer])
                    })
                });
            scalars::convert(b, value, held, scalar)
        };
        leaves.into_iter().map(load).collect()
    }

    /// Stores scalars in the part of a variable that an access path leads to, skipping those that
    /// are undefined.
    pub fn store(&mut self, b: &mut Builder, root: ir::Value, path: &[Value], values: &[Value]) {
        let cursor = self.walk(b, root, path);
        for (leaf, &value) in self.leaves(cursor).iter().zip(values) {
            if !b.module.is_undef(value) {
                let value = scalars::convert(
                    b,
                    value,
                    leaf.ty.element(),
                    memory_scalar(leaf.ty.element()),
                );
                self.access(b, root, leaf, |b, pointer| {
                    b.append(ValueKind::Store, types::VOID, &[pointer, value])
                });
            }
        }
    }

    /// Performs an atomic operation on a scalar of a variable. `operands` are the value and, for a
    /// compare-exchange, the comparand.
    pub fn atomic(
        &mut self,
        b: &mut Builder,
        root: ir::Value,
        path: &[Value],
        op: Atomic,
        operands: &[ScalarizedOperand],
    ) -> Value {
        let leaf = self.walk(b, root, path);
        groupshared_atomic(b, op, operands, |b, access| {
            self.access(b, root, &leaf, access)
        })
    }
}

/// Performs an atomic operation in groupshared memory. `reach` must call the function that it is
/// given with a pointer to the scalar.
pub fn groupshared_atomic(
    b: &mut Builder,
    op: Atomic,
    operands: &[ScalarizedOperand],
    reach: impl FnOnce(&mut Builder, &mut dyn FnMut(&mut Builder, Value) -> Value) -> Value,
) -> Value {
    let scalar = operands[0].ty.element();
    let (held, integer) = (
        register_type(scalar),
        types::same_width_integer(register_type(scalar)),
    );
    let mut arguments: Lanes = operands
        .iter()
        .rev()
        .map(|operand| operand.as_integer(b))
        .collect();
    let instruction = reach(b, &mut |b, pointer| {
        let ty = b
            .module
            .types
            .pointer(integer, b.module.address_space(pointer));
        arguments.insert(0, b.cast(CastOp::Bitcast, pointer, ty));
        match read_modify_write(op, scalar) {
            Some(op) => b.append(ValueKind::AtomicRmw(op), integer, &arguments),
            None => {
                let result = b
                    .module
                    .types
                    .intern(TypeKind::Struct(None, vec![integer, I1]));
                b.append(ValueKind::CmpXchg, result, &arguments)
            }
        }
    });
    if b.module.address_space(arguments[0]) != AddressSpace::GroupShared {
        b.defer_error(
            instruction,
            Code::DxilOperand,
            "an atomic operation needs groupshared memory or a writable resource",
        );
    } else if scalar.bits() == 64 {
        b.require_model(instruction, 6, "a 64-bit atomic operation");
    }
    let old = if op == Atomic::CompareExchange {
        b.extract_value(instruction, 0)
    } else {
        instruction
    };
    b.cast(CastOp::Bitcast, old, held)
}

fn read_modify_write(op: Atomic, scalar: Scalar) -> Option<llvm::AtomicRmwOp> {
    Some(match op {
        Atomic::Add => llvm::AtomicRmwOp::Add,
        Atomic::And => llvm::AtomicRmwOp::And,
        Atomic::Or => llvm::AtomicRmwOp::Or,
        Atomic::Xor => llvm::AtomicRmwOp::Xor,
        Atomic::Min if scalar.is_signed() => llvm::AtomicRmwOp::Min,
        Atomic::Min => llvm::AtomicRmwOp::UMin,
        Atomic::Max if scalar.is_signed() => llvm::AtomicRmwOp::Max,
        Atomic::Max => llvm::AtomicRmwOp::UMax,
        Atomic::Exchange => llvm::AtomicRmwOp::Xchg,
        Atomic::CompareExchange => return None,
    })
}

impl Cursor {
    fn start(ty: Ty) -> Cursor {
        Cursor {
            ty,
            column: 0,
            index: LinearOffset::default(),
            length: 1,
            is_indexed: false,
        }
    }
}

impl Variable<'_> {
    /// Whether the column that `leaf` lies in is a plain scalar. In a shader from DXC only groupshared memory has those,
    /// and vkd3d refuses them elsewhere.
    fn is_scalar(&self, leaf: &Cursor) -> bool {
        self.space == Some(AddressSpace::GroupShared) && !leaf.is_indexed
    }

    /// Makes the column that `leaf` lies in.
    fn allocate(&mut self, b: &mut Builder, leaf: &Cursor) -> Value {
        let element = register_type(memory_scalar(leaf.ty.element()));
        let ty = if self.is_scalar(leaf) {
            element
        } else {
            b.module.types.array(element, leaf.length)
        };
        let column = match self.space {
            None => b.alloca(ty),
            Some(space) => {
                let initial = self.initial.get(&leaf.column);
                let initializer = initial
                    .map(|scalars| b.module.intern_constant(ValueKind::Aggregate, ty, scalars));
                let name = format!("{}.{}", self.name, b.module.globals.len());
                b.module
                    .add_global(name, ty, space, initializer, self.constant)
            }
        };
        self.columns.insert(leaf.column, column);
        column
    }
}
