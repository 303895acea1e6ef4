//! Appends scalar instructions to a DXIL function, folding them and sharing equal ones as it goes.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::llvm::types::{self, F16, I1, I32, VOID};
use super::llvm::{
    AddressSpace, Binary, Block, BlockData, Cast, Kind, Module, Predicate, Type, TypeKind, Value,
};
use super::ops::{Effect, Op};
use super::{fold, kind};
use crate::base::Code;
use crate::ir::Loc;
use crate::target::{ShaderModel, Stage};

/// The scalars of an IR value, in logical order.
pub type Lanes = SmallVec<[Value; 4]>;

/// What the validator would refuse about an instruction. It is an error only if the instruction turns out to be live.
pub struct Fault {
    pub instruction: Value,
    pub code: Code,
    pub message: String,
}

pub struct Builder {
    pub module: Module,
    /// Of the function being built. An exported function has none.
    pub stage: Option<Stage>,
    pub model: ShaderModel,
    /// Where instructions go, and what they are stamped with.
    pub block: Block,
    pub loc: Loc,
    pub precise: bool,
    pub faults: Vec<Fault>,
    /// The function being built, and its first block, which holds what must dominate everything.
    function: usize,
    prologue: Block,
    /// The pure instructions that dominate `block`, and the same in the order they were made.
    available: HashTable<Value>,
    history: Vec<Value>,
    callees: FxHashMap<(&'static str, Type), u32>,
    handle_type: Option<Type>,
    /// The private variables that stand for no source variable.
    hidden: FxHashMap<&'static str, Value>,
}

impl Builder {
    pub fn new(module: Module, model: ShaderModel) -> Builder {
        let nowhere = module.blocks.next_id();
        Builder {
            module,
            stage: None,
            model,
            block: nowhere,
            loc: Loc::default(),
            precise: false,
            faults: Vec::new(),
            function: 0,
            prologue: nowhere,
            available: HashTable::with_capacity(256),
            history: Vec::new(),
            callees: FxHashMap::default(),
            handle_type: None,
            hidden: FxHashMap::default(),
        }
    }

    pub fn start_function(&mut self, function: u32, stage: Option<Stage>) {
        self.forget_all();
        (self.function, self.stage) = (function as usize, stage);
        self.prologue = self.new_block();
        self.enter(self.prologue);
    }

    /// Those of the function being built.
    pub fn parameters(&self) -> Vec<Value> {
        self.module.functions[self.function].parameters.clone()
    }

    pub fn result_type(&self, function: u32) -> Type {
        let types = &self.module.types;
        types[types.pointee(self.ty(self.module.functions[function as usize].value))].parts()[0]
    }

    pub fn new_block(&mut self) -> Block {
        self.module.blocks.push(BlockData::default())
    }

    /// Places `block` last in the function and goes on there.
    pub fn enter(&mut self, block: Block) {
        self.module.functions[self.function].blocks.push(block);
        self.block = block;
    }

    /// A point that `forget_since` can go back to.
    pub fn mark(&self) -> usize {
        self.history.len()
    }

    /// Stops sharing the instructions made since `mark`, because they do not dominate what comes next.
    pub fn forget_since(&mut self, mark: usize) {
        for value in self.history.drain(mark..) {
            let hash = FxBuildHasher.hash_one(self.module.identity(value));
            if let Ok(entry) = self.available.find_entry(hash, |&known| known == value) {
                entry.remove();
            }
        }
    }

    pub fn forget_all(&mut self) {
        self.history.clear();
        self.available.clear();
    }

    /// Runs `build` at the end of the function's first block. Its operands must be constants.
    pub fn in_prologue(&mut self, build: impl FnOnce(&mut Builder) -> Value) -> Value {
        let (block, mark) = (
            std::mem::replace(&mut self.block, self.prologue),
            self.mark(),
        );
        let value = build(self);
        self.history.truncate(mark);
        self.block = block;
        value
    }

    pub fn ty(&self, value: Value) -> Type {
        self.module[value].ty
    }

    pub fn refuse(&mut self, instruction: Value, code: Code, message: impl Into<String>) {
        self.faults.push(Fault {
            instruction,
            code,
            message: message.into(),
        });
    }

    /// Stands for a value that cannot be had.
    pub fn refused(&mut self, ty: Type, code: Code, message: String) -> Value {
        let zero = self.module.scalar(ty, 0);
        let value = self.append(Kind::Binary(Binary::Add), ty, &[zero, zero]);
        self.refuse(value, code, message);
        value
    }

    /// Refuses `instruction` before shader model 6.`minor`.
    pub fn require_model(&mut self, instruction: Value, minor: u8, what: &str) {
        if self.model.0 < minor {
            self.refuse(
                instruction,
                Code::DxilUnavailable,
                format!("{what} needs shader model 6.{minor} or later"),
            );
        }
    }

    /// Appends an instruction as it is.
    pub fn append(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        let value = self.module.define(kind, ty, operands);
        self.module[value].loc = self.loc;
        self.module.blocks[self.block].body.push(value);
        self.mark_precise(value);
        value
    }

    /// Only float arithmetic can be precise, and a call only if it is not of min-precision.
    fn mark_precise(&mut self, value: Value) {
        if self.precise {
            let (kind, ty, operands) = self.module.identity(value);
            let has =
                |wanted: fn(Type) -> bool| operands.iter().any(|&operand| wanted(self.ty(operand)));
            self.module[value].precise |= match kind {
                Kind::CallFunction(_) | Kind::InsertLane => false,
                Kind::Call(..) => {
                    ty != VOID
                        && has(types::is_float)
                        && (self.module.native_16bit || !has(|ty| ty == F16))
                }
                _ => has(types::is_float),
            };
        }
    }

    /// An instruction that depends on nothing but its operands.
    pub fn shared(&mut self, kind: Kind, ty: Type, operands: &[Value]) -> Value {
        let key = (kind, ty, operands);
        let hash = FxBuildHasher.hash_one(key);
        if let Some(&known) = self
            .available
            .find(hash, |&known| self.module.identity(known) == key)
        {
            self.mark_precise(known);
            return known;
        }
        let value = self.append(kind, ty, operands);
        self.available.insert_unique(hash, value, |&known| {
            FxBuildHasher.hash_one(self.module.identity(known))
        });
        self.history.push(value);
        value
    }

    /// The validator allows `undef` only in phis and stores, so elsewhere it is taken to be zero.
    pub fn defined(&mut self, value: Value) -> Value {
        if self.module.is_undef(value) {
            self.module.scalar(self.ty(value), 0)
        } else {
            value
        }
    }

    /// A value that is to be stored in a resource, where the validator refuses `undef`.
    pub fn stored(&mut self, value: Value) -> Value {
        if !self.module.is_undef(value) {
            return value;
        }
        self.refused(
            self.ty(value),
            Code::DxilUnsetValue,
            "a part of the value that this stores is never set".into(),
        )
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Value {
        let operands = [self.defined(left), self.defined(right)];
        fold::binary(self, op, operands)
    }

    /// `left op right`, for a constant of `left`'s integer type.
    pub fn binary_with(&mut self, op: Binary, left: Value, right: u64) -> Value {
        let right = self.module.scalar(self.ty(left), right);
        self.binary(op, left, right)
    }

    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(Binary::Xor, value, u64::MAX)
    }

    pub fn compare(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let operands = [self.defined(left), self.defined(right)];
        fold::compare(self, predicate, operands)
    }

    /// Compares with the constant of `left`'s type that has these bits.
    pub fn compare_with(&mut self, predicate: Predicate, left: Value, right: u64) -> Value {
        let right = self.module.scalar(self.ty(left), right);
        self.compare(predicate, left, right)
    }

    pub fn cast(&mut self, op: Cast, value: Value, to: Type) -> Value {
        match self.ty(value) {
            from if from == to => value,
            _ if self.module.is_undef(value) => self.module.undef(to),
            _ => fold::cast(self, op, value, to),
        }
    }

    pub fn select(&mut self, condition: Value, when_true: Value, when_false: Value) -> Value {
        let condition = self.defined(condition);
        fold::select(self, condition, when_true, when_false)
    }

    pub fn extract(&mut self, aggregate: Value, member: usize) -> Value {
        let ty = self.module.types[self.ty(aggregate)].parts()[member];
        self.shared(Kind::Extract(member as u8), ty, &[aggregate])
    }

    pub fn extract_first(&mut self, aggregate: Value, count: usize) -> Lanes {
        (0..count)
            .map(|member| self.extract(aggregate, member))
            .collect()
    }

    /// A variable on the stack.
    pub fn allocate(&mut self, ty: Type) -> Value {
        let (pointer, one) = (
            self.module.types.pointer(ty, AddressSpace::Private),
            self.module.int(1),
        );
        self.in_prologue(|b| b.append(Kind::Alloca, pointer, &[one]))
    }

    /// A pointer to the private integer with this name, which starts as 0 and which all functions share.
    pub fn hidden_variable(&mut self, name: &'static str, constant: bool) -> Value {
        let module = &mut self.module;
        let zero = module.int(0);
        let global = *self.hidden.entry(name).or_insert_with(|| {
            let ty = module.types.array(I32, 1);
            let initial = module.constant(Kind::Aggregate, ty, &[zero]);
            module.add_global(
                name.into(),
                ty,
                AddressSpace::Private,
                Some(initial),
                constant,
            )
        });
        self.element(I32, &[global, zero, zero])
    }

    /// A pointer to the `ty` that a pointer and its indices lead to.
    pub fn element(&mut self, ty: Type, operands: &[Value]) -> Value {
        let ty = self
            .module
            .types
            .pointer(ty, self.module.address_space(operands[0]));
        match operands
            .iter()
            .all(|&operand| self.module[operand].kind.is_constant())
        {
            true => self.module.constant(Kind::ConstantElement, ty, operands),
            false => self.shared(Kind::Element, ty, operands),
        }
    }

    pub fn handle_type(&mut self) -> Type {
        self.handle_type.unwrap_or_else(|| {
            let byte_pointer = self.module.types.pointer(types::I8, AddressSpace::Private);
            let ty = self.result_struct("Handle", &[byte_pointer]);
            *self.handle_type.insert(ty)
        })
    }

    /// One of the structs that ops return.
    pub fn result_struct(&mut self, name: &str, members: &[Type]) -> Type {
        self.module
            .types
            .named(format!("dx.types.{name}"), members.into())
    }

    /// Four lanes and a status.
    pub fn resource_result(&mut self, element: Type) -> Type {
        self.result_struct(
            &format!("ResRet{}", suffix(element)),
            &[element, element, element, element, I32],
        )
    }

    /// Calls an op. `overload` names the function, and is `VOID` when the op has one form. `result` is asked for only
    /// when the function is first declared.
    pub fn call_returning(
        &mut self,
        op: Op,
        overload: Type,
        arguments: &[Value],
        result: impl FnOnce(&mut Builder) -> Type,
    ) -> Value {
        let mut operands = SmallVec::<[Value; 20]>::new();
        operands.push(self.module.int(op as u32));
        operands.extend_from_slice(arguments);
        let callee = self
            .callees
            .get(&(op.class(), overload))
            .copied()
            .unwrap_or_else(|| {
                let signature = [result(self)]
                    .into_iter()
                    .chain(operands.iter().map(|&operand| self.ty(operand)))
                    .collect();
                let name = match &self.module.types[overload] {
                    TypeKind::Struct(Some(name), _) => format!("dx.op.{}.{name}", op.class()),
                    _ => format!("dx.op.{}{}", op.class(), suffix(overload)),
                };
                let callee = self.module.add_function(name, signature, op.attributes());
                self.callees.insert((op.class(), overload), callee);
                callee
            });
        let ty = self.result_type(callee);
        let call = match op.effect() {
            Effect::Pure | Effect::ReadsConstants => {
                self.shared(Kind::Call(op, callee), ty, &operands)
            }
            _ => self.append(Kind::Call(op, callee), ty, &operands),
        };
        self.check_available(op, call);
        call
    }

    pub fn call(&mut self, op: Op, overload: Type, result: Type, arguments: &[Value]) -> Value {
        self.call_returning(op, overload, arguments, |_| result)
    }

    /// Calls an op whose overload and result have the type of its first argument.
    pub fn apply(&mut self, op: Op, arguments: &[Value]) -> Value {
        self.call(op, self.ty(arguments[0]), self.ty(arguments[0]), arguments)
    }

    /// Calls an op that tests its argument.
    pub fn test(&mut self, op: Op, argument: Value) -> Value {
        self.call(op, self.ty(argument), I1, &[argument])
    }

    fn check_available(&mut self, op: Op, call: Value) {
        let first = op.first_model(self.stage);
        if first.is_some_and(|first| first <= self.model) {
            return;
        }
        let what = if op.takes_derivatives() {
            "an operation that takes derivatives"
        } else {
            "this operation"
        };
        match first {
            Some(first) => self.require_model(
                call,
                first.0,
                &format!("in {}, {what}", kind::described(self.stage)),
            ),
            None => self.refuse(
                call,
                Code::DxilUnavailable,
                format!("{} cannot use {what}", kind::described(self.stage)),
            ),
        }
    }
}

/// How an overload ends a function's or a struct's name.
pub fn suffix(overload: Type) -> &'static str {
    [
        "", ".i1", ".i8", ".i16", ".i32", ".i64", ".f16", ".f32", ".f64",
    ][overload.index()]
}
