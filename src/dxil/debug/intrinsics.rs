//! Gives instructions their source locations, and inserts the calls that tell a debugger where each
//! variable is.
//!
//! LLVM 3.7 has two intrinsic functions for that, whose calls do nothing at run time.
//! `llvm.dbg.declare` says that a variable lives in an `alloca`. `llvm.dbg.value` says that, from
//! this point on, a variable or a piece of it has a certain SSA value:
//!
//! ```text
//! float2 v = a * b;       %1 = fmul float ...
//!                         %2 = fmul float ...
//!                         call @llvm.dbg.value(%1, 0, v, DIExpression(DW_OP_bit_piece, 0, 32))
//!                         call @llvm.dbg.value(%2, 0, v, DIExpression(DW_OP_bit_piece, 32, 32))
//! ```
//!
//! For each function, the calls are first made from the debug values that translation logged, and
//! grouped by where they go. Then the body of each block is rebuilt with the calls in it.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::pieces::{self, BitPiece};
use super::scopes::DebugScopes;
use super::value_log::{DebugOperand, DebugValue, FunctionDebugValues, InsertionPoint};
use crate::base::IdMap;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugLocation, DebugNodeKind};
use crate::dxil::llvm::types::{I64, METADATA, VOID};
use crate::dxil::llvm::{
    Block, FunctionAttributes, MdNode, Module, Value, ValueData, ValueKind, ValueList,
};
use crate::ir::{Context, DebugTable};
use crate::types::Ty;

/// The DWARF operator that selects a range of bits. Its offset and its size follow it.
const OP_BIT_PIECE: DebugField = DebugField::Number(0x9d);

#[derive(Clone, Copy, PartialEq, Eq)]
enum DebugIntrinsic {
    /// `llvm.dbg.value`
    Value,
    /// `llvm.dbg.declare`
    Declare,
}

/// The source variable that a call describes.
#[derive(Clone, Copy)]
struct DescribedVariable {
    /// The variable's `DILocalVariable`.
    node: MdNode,
    ty: Ty,
    /// Where the variable is declared, which is the location of the call too.
    location: DebugLocation,
}

/// Identifies a piece of a variable in one inlined copy of its function.
#[derive(PartialEq, Eq, Hash)]
struct PieceKey {
    variable: MdNode,
    inlined_at: Option<MdNode>,
    offset: u64,
}

/// The calls that have been made for one function, and are not in its blocks yet.
#[derive(Default)]
struct PendingCalls {
    /// The calls for each place, in order. A later call for a piece replaces an earlier one.
    by_point: FxHashMap<InsertionPoint, IndexMap<PieceKey, Value, FxBuildHasher>>,
    /// The pieces that a call has given a value so far, by their variable and their offset.
    assigned_pieces: FxHashSet<(MdNode, u64)>,
}

impl PendingCalls {
    /// Moves the calls that belong at `point` to the end of `body`.
    fn move_into(&mut self, point: InsertionPoint, body: &mut ValueList) {
        if let Some(calls) = self.by_point.remove(&point) {
            body.extend(calls.into_values());
        }
    }
}

/// Gives instructions their debug locations, and inserts the calls of the debug intrinsics.
pub(super) struct IntrinsicInserter<'a> {
    module: &'a mut Module,
    cx: &'a Context,
    table: &'a DebugTable,
    scopes: DebugScopes<'a>,
    /// Marks the instructions of the finished code, and the globals that it loads from.
    survives: IdMap<ValueData, bool>,
    /// The index of `llvm.dbg.value` among the module's functions.
    dbg_value: u32,
    /// The index of `llvm.dbg.declare` among the module's functions.
    dbg_declare: u32,
}

impl<'a> IntrinsicInserter<'a> {
    /// Declares the two intrinsics in a module whose code is finished.
    pub(super) fn new(
        module: &'a mut Module,
        cx: &'a Context,
        table: &'a DebugTable,
        scopes: DebugScopes<'a>,
    ) -> IntrinsicInserter<'a> {
        let dbg_value = module.add_function(
            "llvm.dbg.value".into(),
            vec![VOID, METADATA, I64, METADATA, METADATA],
            FunctionAttributes::ReadNone,
        );
        let dbg_declare = module.add_function(
            "llvm.dbg.declare".into(),
            vec![VOID, METADATA, METADATA, METADATA],
            FunctionAttributes::ReadNone,
        );

        let mut survives = IdMap::default();
        for instruction in module.instructions() {
            survives[instruction] = true;
            if module[instruction].kind == ValueKind::Load {
                let pointer = module.operands(instruction)[0];
                survives[module.underlying_object(pointer)] = true;
            }
        }

        IntrinsicInserter {
            module,
            cx,
            table,
            scopes,
            survives,
            dbg_value,
            dbg_declare,
        }
    }

    /// Returns the `DICompileUnit` that lists everything that was described.
    pub(super) fn finish(self) -> MdNode {
        self.scopes.into_compile_unit(self.module)
    }

    /// Adds the locations and the intrinsic calls to one function.
    pub(super) fn annotate_function(&mut self, logged: &FunctionDebugValues) {
        let function = &self.module.functions[logged.index as usize];
        if function.is_declaration() {
            return;
        }
        let blocks = function.blocks.clone();
        let definition = function.value;
        // The table knows a function of the source by its span.
        let source_function = self.table.root(logged.span);
        self.scopes
            .enter_function(self.module, source_function, definition);

        let mut calls = PendingCalls::default();
        let points = logged.insertion_points(self.module, &self.survives);
        for (debug_value, point) in logged.values.iter().zip(points) {
            if let Some(point) = point {
                self.describe(debug_value, point, &mut calls);
            }
        }
        for block in blocks {
            self.annotate_block(block, &mut calls);
        }
    }

    /// Gives the instructions of a block their locations, and puts the calls among them.
    fn annotate_block(&mut self, block: Block, calls: &mut PendingCalls) {
        let old_body = std::mem::take(&mut self.module.blocks[block].body);
        let mut body = ValueList::with_capacity(old_body.len());
        let mut last_location = None;

        calls.move_into(InsertionPoint::Start(block), &mut body);
        for instruction in old_body {
            if self.module[instruction].kind != ValueKind::Alloca {
                let loc = self.module[instruction].loc.into();
                let location = self.scopes.location(self.module, loc);
                self.module.debug_locations.instructions[instruction] = location;
                last_location = location.or(last_location);
            }
            calls.move_into(InsertionPoint::Before(instruction), &mut body);
            body.push(instruction);
            calls.move_into(InsertionPoint::After(instruction), &mut body);
        }
        self.module.blocks[block].body = body;

        // A terminator does not know its own source, so it takes the block's last location.
        self.module.debug_locations.terminators[block] = last_location;
    }

    /// Makes the calls for one debug value, to be inserted at `point`.
    fn describe(
        &mut self,
        debug_value: &DebugValue,
        point: InsertionPoint,
        calls: &mut PendingCalls,
    ) {
        let &DebugValue { name, declared, .. } = debug_value;
        let Some(location) = self.scopes.location(self.module, declared) else {
            return;
        };
        let types = &self.cx.types;
        let variable_type = self.table.variables[&name].ty;
        let (part_type, offset) = pieces::follow_path(types, variable_type, &debug_value.path);

        // Find the LLVM values, and the piece of the variable that each stands for.
        let mut bit_pieces = Vec::new();
        let (intrinsic, values) = match &debug_value.operand {
            // The variable never got memory that a debugger can use.
            DebugOperand::Reference(_) => return,
            // A variable that lives in a global is described by a node, and needs no call.
            &DebugOperand::Memory(global) if self.module[global].kind != ValueKind::Alloca => {
                if self.survives[global] && debug_value.path.is_empty() {
                    self.scopes.add_global(self.module, name, declared, global);
                }
                return;
            }
            DebugOperand::Memory(alloca) => {
                let size = pieces::size_in_bits(types, part_type);
                bit_pieces.push(BitPiece { offset, size });
                (DebugIntrinsic::Declare, std::slice::from_ref(alloca))
            }
            DebugOperand::Scalars(scalars) => {
                pieces::collect_scalar_pieces(types, part_type, offset, &mut bit_pieces);
                bit_pieces = pieces::merge_vector_pieces(self.module, scalars, &bit_pieces);
                (DebugIntrinsic::Value, &scalars[..])
            }
        };

        let variable = DescribedVariable {
            node: self.scopes.local_variable(self.module, name, declared),
            ty: variable_type,
            location,
        };
        let calls_here = calls.by_point.entry(point).or_default();
        for (&value, piece) in values.iter().zip(bit_pieces) {
            // A value that was optimized away needs a call only if the piece had a value before.
            // The call then passes `undef`, so that a debugger stops showing the old value.
            let mut value = self.module.resolve_alias(value);
            let assigned_piece = (variable.node, piece.offset);
            if self.is_available(value) {
                calls.assigned_pieces.insert(assigned_piece);
            } else if intrinsic == DebugIntrinsic::Value
                && calls.assigned_pieces.contains(&assigned_piece)
            {
                value = self.module.undef(self.module[value].ty);
            } else {
                continue;
            }

            let key = PieceKey {
                variable: variable.node,
                inlined_at: location.inlined_at,
                offset: piece.offset,
            };
            calls_here.insert(key, self.make_call(intrinsic, value, variable, piece));
        }
    }

    /// Whether the finished code has this value for a debugger to read.
    fn is_available(&self, value: Value) -> bool {
        match self.module[value].kind {
            ValueKind::Undef => false,
            ValueKind::Parameter(_) => true,
            kind => kind.is_constant() || self.survives[value],
        }
    }

    /// Makes the call which says that `value` is this piece of the variable, or its address.
    fn make_call(
        &mut self,
        intrinsic: DebugIntrinsic,
        value: Value,
        variable: DescribedVariable,
        piece: BitPiece,
    ) -> Value {
        let value_node = self.module.md_value(value);
        let expression_node = self.piece_expression(variable.ty, piece);

        // A metadata node must be wrapped as a value to be an argument.
        let module = &mut *self.module;
        let mut wrap = |node| module.define(ValueKind::Metadata(node), METADATA, &[]);
        let value_argument = wrap(value_node);
        let variable_argument = wrap(variable.node);
        let expression = wrap(expression_node);

        let call = match intrinsic {
            DebugIntrinsic::Value => {
                // The expression gives the piece, so the intrinsic's own offset is always zero.
                let offset = module.const_scalar(I64, 0);
                let arguments = [value_argument, offset, variable_argument, expression];
                module.define(ValueKind::CallFunction(self.dbg_value), VOID, &arguments)
            }
            DebugIntrinsic::Declare => {
                let arguments = [value_argument, variable_argument, expression];
                module.define(ValueKind::CallFunction(self.dbg_declare), VOID, &arguments)
            }
        };
        module.debug_locations.instructions[call] = Some(variable.location);
        call
    }

    /// Returns the `DIExpression` that selects a piece of a variable. LLVM allows no piece that is
    /// the whole variable, which gets an empty expression instead.
    fn piece_expression(&mut self, variable_type: Ty, piece: BitPiece) -> MdNode {
        let is_whole = variable_type.is_scalar()
            || piece.size == pieces::size_in_bits(&self.cx.types, variable_type);
        if is_whole {
            return self.module.debug_node(DebugNodeKind::Expression, &[]);
        }
        // The fields of an expression have no names.
        let fields = [
            ("", OP_BIT_PIECE),
            ("", DebugField::Number(piece.offset)),
            ("", DebugField::Number(piece.size)),
        ];
        self.module.debug_node(DebugNodeKind::Expression, &fields)
    }
}
