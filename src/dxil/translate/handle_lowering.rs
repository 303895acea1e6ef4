//! Replaces the placeholders for resource handles by the ops that create the handles.
//!
//! Only the resources that live code uses get registers, and most of these ops name a register. So
//! translation leaves a [`ValueKind::HandlePlaceholder`], and this step runs after optimization and
//! register allocation. For `textures[i]` in an array that starts at `t4`, it makes:
//!
//! ```text
//! before shader model 6.6     %0 = add %i, 4
//!                             %h = dx.op.createHandle(SRV, range id, %0, non-uniform)
//!
//! from shader model 6.6       %0 = add %i, 4
//!                             %1 = dx.op.createHandleFromBinding(binding, %0, non-uniform)
//!                             %h = dx.op.annotateHandle(%1, properties)
//!
//! in a library                %0 = getelementptr @textures, 0, %i
//!                             %1 = load %0
//!                             %h = dx.op.createHandleForLib(%1)
//! ```
//!
//! A resource from a descriptor heap uses `createHandleFromHeap`. From shader model 6.6, every
//! handle is annotated, however it was created.

use crate::dxil::abi::{TypeConverter, UniqueNames, mangling};
use crate::dxil::builder::Builder;
use crate::dxil::interface::resources::{ResourceRecord, ResourceTable};
use crate::dxil::llvm::types::{AddressSpace, I8, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::ir::Context;
use crate::target::ShaderModel;

/// The first shader model in which a handle is annotated with its resource's properties.
const ANNOTATED_HANDLES: ShaderModel = ShaderModel(6);

/// Gives each resource of a library a global variable, so that a linker can still choose its
/// register. From shader model 6.6 that variable holds a handle.
pub fn declare_resource_globals(
    b: &mut Builder,
    cx: &Context,
    resources: &mut ResourceTable,
    converter: &mut TypeConverter,
    symbols: &mut UniqueNames,
) {
    resources.update_bound(|record| {
        let handle_type = b.handle_type();
        let ty = if b.model < ANNOTATED_HANDLES {
            record.declared_type(cx, &mut b.module, converter)
        } else {
            record.wrap_in_array(&mut b.module, handle_type)
        };

        // The name of a buffer of constants is not mangled.
        let name = match record.global {
            Some(id) if !record.resource.holds_constants() => {
                mangling::variable_name(&cx.types, &cx.globals[id])
            }
            _ => record.name.clone(),
        };
        let name = symbols.claim(name);

        let initializer = None;
        let is_constant = true;
        let symbol = b
            .module
            .add_global(name, ty, AddressSpace::Private, initializer, is_constant);
        record.symbol = Some(symbol);
    });
}

/// Replaces each [`ValueKind::HandlePlaceholder`] by the ops that create the handle. Registers must
/// have been allocated.
pub fn lower_handles(b: &mut Builder, resources: &ResourceTable) {
    b.precise = false;
    let blocks: Vec<_> = b.module.blocks_in_order().collect();
    for block in blocks {
        // The body is built anew, so that new instructions land just before their placeholder.
        b.block = block;
        for instruction in std::mem::take(&mut b.module.blocks[block].body) {
            if let Some(record) = resources.of_handle(&b.module, instruction) {
                redefine_placeholder(b, record, instruction);
            }
            b.module.blocks[block].body.push(instruction);
        }
    }
}

/// Turns a placeholder into the call that gives its handle, and appends what that call needs.
fn redefine_placeholder(b: &mut Builder, record: &ResourceRecord, placeholder: Value) {
    let operands = b.module.operands(placeholder);
    let request = HandleRequest {
        record,
        handle_type: b.ty(placeholder),
        index: operands[0],
        non_uniform: operands[1],
    };
    b.loc = b.module[placeholder].loc.into();

    // The walk does not track dominance, so no other handle may reuse these instructions.
    let checkpoint = b.cse_checkpoint();
    let call = request.create_handle(b);
    b.cse_rollback(checkpoint);

    // Other instructions refer to the placeholder, so it takes the place of the last call.
    let kind = b.module[call].kind;
    let operands = b.module.operands(call).to_vec();
    b.module.redefine(placeholder, kind, &operands);
    b.module.blocks[b.block].body.pop();
}

/// The handle that a placeholder stands for.
struct HandleRequest<'a> {
    record: &'a ResourceRecord,
    handle_type: Type,
    /// The index into the resource's array or into the descriptor heap.
    index: Value,
    /// An `i1` constant that says whether the index differs among the lanes of a wave.
    non_uniform: Value,
}

impl HandleRequest<'_> {
    /// Appends the ops that create the handle. The handle is the last instruction appended.
    fn create_handle(&self, b: &mut Builder) -> Value {
        let class = b.module.const_i8(self.record.class() as u8);
        let handle = if self.record.is_from_heap() {
            self.create_from_heap(b)
        } else if let Some(symbol) = self.record.symbol {
            self.create_for_library(b, symbol)
        } else if b.model < ANNOTATED_HANDLES {
            self.create_from_range_id(b, class)
        } else {
            self.create_from_binding(b, class)
        };

        if b.model < ANNOTATED_HANDLES {
            handle
        } else {
            self.annotate(b, handle)
        }
    }

    fn create_from_heap(&self, b: &mut Builder) -> Value {
        let is_sampler = b.module.const_i1(self.record.resource.is_sampler());
        let arguments = [self.index, is_sampler, self.non_uniform];
        b.call_op(Op::CreateHandleFromHeap, VOID, self.handle_type, &arguments)
    }

    /// Loads the resource from its global variable `symbol`, and creates a handle from that.
    fn create_for_library(&self, b: &mut Builder, symbol: Value) -> Value {
        let mut pointer = symbol;
        let mut ty = b.module.types.pointee(b.ty(symbol));
        if self.record.is_array {
            let zero = b.module.const_i32(0);
            ty = b.module.types[ty].contained_types()[0];
            pointer = b.gep(ty, &[symbol, zero, self.index]);

            // The op has no operand for non-uniformity, so the `getelementptr` carries the mark.
            let is_non_uniform = b.module.as_const_bits(self.non_uniform) == Some(1);
            if is_non_uniform && b.module[pointer].kind == ValueKind::GetElementPtr {
                b.module[pointer].non_uniform = true;
            }
        }

        let resource = b.load(ty, pointer);
        b.call_op(Op::CreateHandleForLib, ty, self.handle_type, &[resource])
    }

    /// Creates a handle from the id that the resource has in the metadata. `class` is the constant
    /// for the resource's class of register.
    fn create_from_range_id(&self, b: &mut Builder, class: Value) -> Value {
        let range_id = b.module.const_i32(self.record.id);
        let arguments = [class, range_id, self.register(b), self.non_uniform];
        b.call_op(Op::CreateHandle, VOID, self.handle_type, &arguments)
    }

    /// Creates a handle from the resource's range of registers, their space and their class.
    fn create_from_binding(&self, b: &mut Builder, class: Value) -> Value {
        let fields = [
            b.module.const_i32(self.record.register),
            b.module.const_i32(self.record.last_register()),
            b.module.const_i32(self.record.space),
            class,
        ];
        let binding_type = b.dx_struct_type("ResBind", &[I32, I32, I32, I8]);
        let binding = b
            .module
            .intern_constant(ValueKind::Aggregate, binding_type, &fields);

        let arguments = [binding, self.register(b), self.non_uniform];
        b.call_op(
            Op::CreateHandleFromBinding,
            VOID,
            self.handle_type,
            &arguments,
        )
    }

    /// Returns the number of the register that the index picks.
    fn register(&self, b: &mut Builder) -> Value {
        b.binary_imm(BinaryOp::Add, self.index, self.record.register.into())
    }

    fn annotate(&self, b: &mut Builder, handle: Value) -> Value {
        let words = self
            .record
            .resource_properties()
            .map(|word| b.module.const_i32(word));
        let properties_type = b.dx_struct_type("ResourceProperties", &[I32; 2]);
        let properties = b
            .module
            .intern_constant(ValueKind::Aggregate, properties_type, &words);
        b.call_op(
            Op::AnnotateHandle,
            VOID,
            self.handle_type,
            &[handle, properties],
        )
    }
}
