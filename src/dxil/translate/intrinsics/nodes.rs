//! Translates the ops of a work graph's node.
//!
//! An output is a `NodeHandle`, and an input or a set of records is a `NodeRecordHandle`. Each new
//! handle is annotated with its flags and the size of its record. A record is memory, which the
//! shader reaches through a pointer:
//!
//! ```text
//! r = output.GetThreadNodeOutputRecords(2)  %0 = dx.op.allocateNodeOutputRecords(%output, 2, true)
//!                                           %r = dx.op.annotateNodeRecordHandle(%0, {38, size})
//! r[1].x = n                                %1 = dx.op.getNodeRecordPtr(%r, 1)
//!                                           store %n, (getelementptr %1, 0, 0)
//! ```

use smallvec::smallvec;

use crate::dxil::abi::VectorLayout;
use crate::dxil::builder::{Builder, Lanes};
use crate::dxil::interface::node_props;
use crate::dxil::llvm::types::{AddressSpace, I1, I8, I32, Type, VOID};
use crate::dxil::llvm::{Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::memory::unflattened::UnflattenedPointer;
use crate::dxil::translate::{FunctionRole, FunctionTranslator, ScalarizedOperand};
use crate::ir::{Node, NodeShader};
use crate::target::Majorness;
use crate::types::{LayoutRule, NodeObject, Ty};

/// Returns the LLVM type of the handle that stands for an object.
pub fn handle_type(b: &mut Builder, object: NodeObject) -> Type {
    let name = if object.is_output() {
        "NodeHandle"
    } else {
        "NodeRecordHandle"
    };
    let byte_pointer = b.module.types.pointer(I8, AddressSpace::Private);
    b.dx_struct_type(name, &[byte_pointer])
}

impl<'a, 'w> FunctionTranslator<'a, 'w> {
    /// Translates a node's op, whose result has the type `result`, and returns that result.
    pub fn translate_node_op(
        &mut self,
        op: Node,
        operands: &[ScalarizedOperand],
        result: Ty,
    ) -> Lanes {
        let b = &mut *self.b;
        let mut arguments = Lanes::new();
        for operand in operands {
            // A handle that was never set stays `undef`, for the check of handles to find.
            let value = operand.lanes[0];
            arguments.push(if operand.ty.is_numeric() {
                b.undef_to_zero(value)
            } else {
                value
            });
        }
        match op {
            Node::ThreadRecords | Node::ThreadIncrement => arguments.push(b.module.const_i1(true)),
            Node::GroupRecords | Node::GroupIncrement => arguments.push(b.module.const_i1(false)),
            // DXIL numbers a node's inputs, although there is only one.
            Node::Input => arguments.push(b.module.const_i32(0)),
            _ => {}
        }

        let dxil_op = match op {
            Node::Input => Op::CreateNodeInputRecordHandle,
            Node::Output => Op::CreateNodeOutputHandle,
            Node::IndexOutput => Op::IndexNodeHandle,
            Node::InputCount => Op::GetInputRecordCount,
            Node::FinishSharing => Op::FinishedCrossGroupSharing,
            Node::IsValid => Op::NodeOutputIsValid,
            Node::ThreadRecords | Node::GroupRecords => Op::AllocateNodeOutputRecords,
            Node::Complete => Op::OutputComplete,
            Node::ThreadIncrement | Node::GroupIncrement => Op::IncrementOutputCount,
            Node::RemainingRecursion => Op::GetRemainingRecursionLevels,
        };
        match result {
            Ty::VOID => {
                b.call_op(dxil_op, VOID, VOID, &arguments);
                Lanes::new()
            }
            Ty::BOOL => smallvec![b.call_op(dxil_op, VOID, I1, &arguments)],
            Ty::UINT => smallvec![b.call_op(dxil_op, VOID, I32, &arguments)],
            _ => smallvec![self.new_node_handle(dxil_op, &arguments, result)],
        }
    }

    /// Calls an op that creates a handle to an object of type `ty`, and annotates the handle.
    fn new_node_handle(&mut self, op: Op, arguments: &[Value], ty: Ty) -> Value {
        let types = &self.cx.types;
        let (object, record) = types
            .as_node_object(ty)
            .expect("the op gives a node object");
        let record_size = types
            .layout(record, Majorness::default(), LayoutRule::Packed)
            .size;
        let flags = self.annotation_flags(op, arguments, object);

        let b = &mut *self.b;
        let (annotate, info_name) = if object.is_output() {
            (Op::AnnotateNodeHandle, "NodeInfo")
        } else {
            (Op::AnnotateNodeRecordHandle, "NodeRecordInfo")
        };
        let handle_type = handle_type(b, object);
        let handle = b.call_op(op, VOID, handle_type, arguments);
        let info_type = b.dx_struct_type(info_name, &[I32, I32]);
        let fields = [b.module.const_i32(flags), b.module.const_i32(record_size)];
        let info = b
            .module
            .intern_constant(ValueKind::Aggregate, info_type, &fields);
        b.call_op(annotate, VOID, handle_type, &[handle, info])
    }

    /// Returns the flags for the handle to `object` that `op` creates. As in DXC, only a
    /// parameter's own handle has the flags that come from its declaration.
    fn annotation_flags(&self, op: Op, arguments: &[Value], object: NodeObject) -> u32 {
        let parameters = match op {
            Op::CreateNodeInputRecordHandle => self.node_shader().input.as_slice(),
            Op::CreateNodeOutputHandle => &self.node_shader().outputs,
            // One output of an array keeps the flag that says it is an array.
            Op::IndexNodeHandle => {
                return node_props::object_flags(object) | node_props::flag::NODE_ARRAY;
            }
            _ => return node_props::object_flags(object),
        };
        let position = self.b.module.as_const_bits(arguments[0]);
        let position = position.expect("a parameter's position is a constant");
        node_props::parameter_flags(&parameters[position as usize])
    }

    fn node_shader(&self) -> &'w NodeShader {
        match self.role {
            FunctionRole::Entry(entry, _) if let Some(node) = &entry.node => node,
            _ => unreachable!("only a node's wrapper has ops for its parameters"),
        }
    }

    /// Returns the pointer to the record at `index` of the `records`, whose type is `record`.
    pub fn record_pointer(
        &mut self,
        records: Value,
        index: Value,
        record: Ty,
    ) -> UnflattenedPointer<'a> {
        let module = &mut self.b.module;
        let space = AddressSpace::NodeRecord;
        let struct_type =
            self.converter
                .convert_as(module, record, VectorLayout::ScalarArrays(space));
        let pointer_type = module.types.pointer(struct_type, space);
        let base = self.b.call_op(
            Op::GetNodeRecordPtr,
            struct_type,
            pointer_type,
            &[records, index],
        );
        UnflattenedPointer::new(&self.cx.types, base, record, Majorness::default())
    }
}
