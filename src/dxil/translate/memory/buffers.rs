//! Makes the ops that load and store values in constant, structured and byte-address buffers.
//!
//! A value is split into its scalars, vectors and matrices. A constant buffer is read by whole
//! registers of 16 bytes. In any other buffer, one op moves up to four adjacent scalars:
//!
//! ```text
//! a float at byte 20 of a cbuffer     %0 = dx.op.cbufferLoadLegacy(%handle, 1)
//!                                     %1 = extractvalue %0, 1
//!
//! a float2 at byte 8 of element i     %0 = dx.op.rawBufferLoad(%handle, %i, 8, mask 3, align 4)
//!                                     %1 = extractvalue %0, 0
//!                                     %2 = extractvalue %0, 1
//! ```
//!
//! A native vector of any length moves in one `rawBufferVectorLoad` or `rawBufferVectorStore`.
//!
//! In a buffer, a `bool` and a min-precision scalar are 32 bits wide, so they are converted.
//!
//! The *logical order* of a value's scalars takes a matrix row by row, whatever its majorness. The
//! *status* of a load says whether the memory was mapped, for `CheckAccessFullyMapped`.

use smallvec::{SmallVec, smallvec};

use super::atomics;
use super::buffer_address::BufferAddress;
use crate::base::Code;
use crate::dxil::abi::register_type;
use crate::dxil::builder::{Builder, Lanes, overload_suffix};
use crate::dxil::llvm::types::{self, I1, I16, I32, Type, VOID};
use crate::dxil::llvm::{BinaryOp, CastOp, Value, ValueKind};
use crate::dxil::ops::Op;
use crate::dxil::translate::{ScalarizedOperand, scalars};
use crate::ir::Atomic;
use crate::target::ShaderModel;
use crate::types::{LayoutRule, REGISTER, ResourceKind};

/// The first shader model that has `rawBufferLoad` and `rawBufferStore`. Older models use
/// `bufferLoad` and `bufferStore`.
const RAW_BUFFER_OPS: ShaderModel = ShaderModel(2);
/// The first shader model in which those ops move 64-bit scalars whole.
const RAW_BUFFER_OPS_64_BIT: ShaderModel = ShaderModel(3);

/// How many scalars one op can load or store.
const SCALARS_PER_OP: usize = 4;
/// How many instructions back a load is looked for, when its status is wanted.
const STATUS_SEARCH_DISTANCE: usize = 64;

/// How the ops move each component of a value.
#[derive(Clone, Copy)]
struct Transfer {
    /// The type of the scalars that the ops move, which is their overload.
    ty: Type,
    /// How many of those scalars make one component. It is 2 if a 64-bit component moves as words.
    scalars_per_component: usize,
}

/// Components of a vector or a matrix that are adjacent in a buffer, and that one op can move.
struct ComponentRun {
    /// The distance in bytes from the address of the vector or the matrix to the run.
    offset: u32,
    /// The logical position of each component, in the order of their addresses.
    positions: SmallVec<[usize; 4]>,
}

impl BufferAddress<'_> {
    /// Loads the scalars or the native vectors of the value at this address, in logical order.
    pub fn load(&self, b: &mut Builder) -> Lanes {
        let mut lanes = Lanes::new();
        self.visit_numeric_parts(&mut |part| {
            let loaded = if part.resource.holds_constants() {
                let offsets = part.component_offsets();
                offsets
                    .iter()
                    .map(|&offset| part.load_constant(b, offset))
                    .collect()
            } else if part.moves_as_vector(b) {
                smallvec![part.load_vector(b)]
            } else {
                part.load_numeric(b)
            };
            let scalar = part.ty.element();
            for component in loaded {
                lanes.push(scalars::convert(b, component, scalar.in_buffer(), scalar));
            }
        });
        lanes
    }

    /// Stores the scalars or the native vectors of a value at this address.
    pub fn store(&self, b: &mut Builder, mut values: &[Value]) {
        self.visit_numeric_parts(&mut |part| {
            let (own, rest) = b.split_components(values, part.ty.lanes().into());
            if part.moves_as_vector(b) {
                part.store_vector(b, own);
            } else {
                let components = b.scalarize(own.into());
                part.store_numeric(b, &components);
            }
            values = rest;
        });
    }

    /// Whether the value is a native vector whose components are adjacent in the buffer. Those of a
    /// row of a column-major matrix are not.
    fn moves_as_vector(&self, b: &Builder) -> bool {
        b.has_native_vectors()
            && self.ty.is_vector()
            && self.stride() == Some(self.ty.element().bytes())
    }

    fn load_vector(&self, b: &mut Builder) -> Value {
        let element_type = register_type(self.ty.element().in_buffer());
        let ty = b.module.types.vector(element_type, self.ty.lanes().into());
        let [first, second] = self.coordinates(b, 0);
        let arguments = [self.handle, first, second, self.alignment(b)];
        let call = b.call_op_res_ret(Op::RawBufferVectorLoad, ty, &arguments);
        b.extract_value(call, 0)
    }

    fn store_vector(&self, b: &mut Builder, components: &[Value]) {
        let scalar = self.ty.element();
        let vector = b.join(components);
        let vector = b.require_defined(vector);
        let vector = scalars::convert(b, vector, scalar, scalar.in_buffer());
        let [first, second] = self.coordinates(b, 0);
        let arguments = [self.handle, first, second, vector, self.alignment(b)];
        b.call_op(Op::RawBufferVectorStore, b.ty(vector), VOID, &arguments);
    }

    /// Performs an atomic operation at this address, and returns the old value.
    pub fn atomic(&self, b: &mut Builder, op: Atomic, operands: &[ScalarizedOperand]) -> Value {
        let coordinates = self.coordinates(b, 0);
        atomics::resource_atomic(b, op, self.handle, &coordinates, operands)
    }

    /// Returns the status of a load at this address. It uses the load that was just made here if
    /// there is one, and makes a load of one word otherwise.
    pub fn load_status(&self, b: &mut Builder) -> Value {
        let [position, _] = self.coordinates(b, 0);
        let load = match find_recent_load(b, self.handle, position) {
            Some(load) => load,
            None => {
                let offset = 0;
                let word_count = 1;
                self.call_load(b, offset, I32, word_count)
            }
        };
        extract_status(b, load)
    }

    /// Loads the component that is `offset` bytes past this address in a constant buffer or a
    /// texture buffer. Loads of one constant register are equal, so the builder merges them.
    fn load_constant(&self, b: &mut Builder, offset: u32) -> Value {
        let scalar = self.ty.element().in_buffer();
        let ty = register_type(scalar);
        let (register, byte_in_register) = self.offset.plus(offset).divide(REGISTER);
        let register_index = register.materialize(b);
        if self.resource.kind == ResourceKind::TextureBuffer {
            return load_from_texture_buffer(b, self.handle, register_index, byte_in_register, ty);
        }

        let arguments = [self.handle, register_index];
        let call = b.call_op_returning(Op::CBufferLoadLegacy, ty, &arguments, |b| {
            cbuf_ret_type(b, ty, (REGISTER / scalar.bytes()) as usize)
        });

        let contents = self.resource.element;
        let buffer_bytes = self
            .types
            .layout(contents, self.majorness, LayoutRule::Registers)
            .size;
        if register.is_known_out_of_range(buffer_bytes.div_ceil(REGISTER)) {
            let message = "this index lies outside the constant buffer";
            b.defer_error(call, Code::DxilOperand, message);
        }
        b.extract_value(call, (byte_in_register / scalar.bytes()) as usize)
    }

    /// Loads a scalar, a vector or a matrix from a structured or a byte-address buffer.
    fn load_numeric(&self, b: &mut Builder) -> Lanes {
        let transfer = self.transfer(b.model);
        let component_type = register_type(self.ty.element().in_buffer());

        // The runs come in the order of their addresses. The handle only fills the list until they
        // have overwritten all of it.
        let mut components: Lanes = smallvec![self.handle; self.ty.lanes().into()];
        for run in self.component_runs(transfer) {
            let scalar_count = run.positions.len() * transfer.scalars_per_component;
            let call = self.call_load(b, run.offset, transfer.ty, scalar_count);
            let loaded = b.extract_first_values(call, scalar_count);

            let per_component = loaded.chunks(transfer.scalars_per_component);
            for (&position, pieces) in run.positions.iter().zip(per_component) {
                components[position] = match *pieces {
                    [low, high] => scalars::join_64(b, component_type, low, high),
                    _ => pieces[0],
                };
            }
        }
        components
    }

    /// Calls the op that loads `count` scalars of type `ty`, `offset` bytes past this address.
    fn call_load(&self, b: &mut Builder, offset: u32, ty: Type, count: usize) -> Value {
        let [first, second] = self.coordinates(b, offset);
        if b.model < RAW_BUFFER_OPS {
            return b.call_op_res_ret(Op::BufferLoad, ty, &[self.handle, first, second]);
        }
        let mask = component_mask(b, count);
        let alignment = self.alignment(b);
        b.call_op_res_ret(
            Op::RawBufferLoad,
            ty,
            &[self.handle, first, second, mask, alignment],
        )
    }

    /// Stores a scalar, a vector or a matrix in a structured or a byte-address buffer.
    fn store_numeric(&self, b: &mut Builder, components: &[Value]) {
        let transfer = self.transfer(b.model);
        let scalar = self.ty.element();
        for run in self.component_runs(transfer) {
            let mut arguments = vec![self.handle];
            arguments.extend(self.coordinates(b, run.offset));

            // The op always takes four values, and a mask says which of them count.
            let end_of_values = arguments.len() + SCALARS_PER_OP;
            for &position in &run.positions {
                let component = b.require_defined(components[position]);
                let component = scalars::convert(b, component, scalar, scalar.in_buffer());
                if transfer.scalars_per_component == 2 {
                    arguments.extend(scalars::split_64(b, component));
                } else {
                    arguments.push(component);
                }
            }
            arguments.resize(end_of_values, b.module.undef(transfer.ty));
            let scalar_count = run.positions.len() * transfer.scalars_per_component;
            arguments.push(component_mask(b, scalar_count));

            if b.model < RAW_BUFFER_OPS {
                b.call_op(Op::BufferStore, transfer.ty, VOID, &arguments);
            } else {
                arguments.push(self.alignment(b));
                b.call_op(Op::RawBufferStore, transfer.ty, VOID, &arguments);
            }
        }
    }

    /// Returns how the ops of a shader model move the components of the value at this address.
    fn transfer(&self, model: ShaderModel) -> Transfer {
        let ty = register_type(self.ty.element().in_buffer());
        if types::bit_width(ty) == 64 && model < RAW_BUFFER_OPS_64_BIT {
            Transfer {
                ty: I32,
                scalars_per_component: 2,
            }
        } else {
            Transfer {
                ty,
                scalars_per_component: 1,
            }
        }
    }

    /// Divides the components of a scalar, a vector or a matrix into runs, one for each op.
    fn component_runs(&self, transfer: Transfer) -> Vec<ComponentRun> {
        let offsets = self.component_offsets();
        let mut by_address: SmallVec<[usize; 16]> = (0..offsets.len()).collect();
        by_address.sort_by_key(|&position| offsets[position]);

        let component_bytes = self.ty.element().bytes();
        let are_adjacent =
            |&first: &usize, &next: &usize| offsets[first] + component_bytes == offsets[next];
        let components_per_op = SCALARS_PER_OP / transfer.scalars_per_component;

        let mut runs = Vec::new();
        for adjacent in by_address.chunk_by(are_adjacent) {
            for positions in adjacent.chunks(components_per_op) {
                runs.push(ComponentRun {
                    offset: offsets[positions[0]],
                    positions: positions.into(),
                });
            }
        }
        runs
    }

    /// Returns the two arguments that give an op the byte `offset` past this address. They are the
    /// element and the byte in a structured buffer, and otherwise the byte and `undef`.
    fn coordinates(&self, b: &mut Builder, offset: u32) -> [Value; 2] {
        let byte = self.offset.plus(offset).materialize(b);
        let unused = b.module.undef(I32);
        match self.element_index {
            Some(element_index) => [element_index, byte],
            None => [byte, unused],
        }
    }

    /// Returns the alignment argument of an op. It is the size of a component, but at most 4 in a
    /// byte-address buffer, where no more is known of an address.
    fn alignment(&self, b: &mut Builder) -> Value {
        let component_bytes = self.ty.element().bytes();
        let alignment = match self.element_index {
            Some(_) => component_bytes,
            None => component_bytes.min(4),
        };
        b.module.const_i32(alignment)
    }
}

/// Returns `%dx.types.CBufRet`, which holds the `count` scalars of type `ty` in one register.
fn cbuf_ret_type(b: &mut Builder, ty: Type, count: usize) -> Type {
    // As in DXC, only the struct of eight 16-bit scalars has the count in its name.
    let count_suffix = if count == 8 { ".8" } else { "" };
    let name = format!("CBufRet{}{count_suffix}", overload_suffix(ty));
    b.dx_struct_type(&name, &vec![ty; count])
}

/// Loads a scalar of type `ty` from a `tbuffer`. That has the layout of a constant buffer, but is
/// read as a typed buffer with one `uint4` for each register.
fn load_from_texture_buffer(
    b: &mut Builder,
    handle: Value,
    register_index: Value,
    byte_in_register: u32,
    ty: Type,
) -> Value {
    let unused = b.module.undef(I32);
    let register = b.call_op_res_ret(Op::BufferLoad, I32, &[handle, register_index, unused]);
    let word_index = byte_in_register as usize / 4;
    let word = b.extract_value(register, word_index);

    match types::bit_width(ty) {
        64 => {
            let high_word = b.extract_value(register, word_index + 1);
            scalars::join_64(b, ty, word, high_word)
        }
        16 => {
            let bit_in_word = byte_in_register % 4 * 8;
            let shifted = b.binary_imm(BinaryOp::LShr, word, bit_in_word.into());
            let bits = b.cast(CastOp::Trunc, shifted, I16);
            b.cast(CastOp::Bitcast, bits, ty)
        }
        _ => b.cast(CastOp::Bitcast, word, ty),
    }
}

/// Looks among the last instructions of the current block for a load from a buffer whose first
/// coordinate is `position`.
fn find_recent_load(b: &Builder, handle: Value, position: Value) -> Option<Value> {
    let body = &b.module.blocks[b.block].body;
    for &instruction in body.iter().rev().take(STATUS_SEARCH_DISTANCE) {
        // The first operand of a call is its opcode.
        if let ValueKind::CallOp(op, _) = b.module[instruction].kind
            && matches!(
                op,
                Op::BufferLoad | Op::RawBufferLoad | Op::RawBufferVectorLoad
            )
            && b.module.operands(instruction)[1..3] == [handle, position]
        {
            return Some(instruction);
        }
    }
    None
}

/// Returns the status of a read of any resource, as HLSL sees it. DXIL's status may be used only by
/// `CheckAccessFullyMapped`, so this is that op's answer as an integer.
pub fn extract_status(b: &mut Builder, load: Value) -> Value {
    // The status is the last member of the result.
    let member_count = b.module.types[b.ty(load)].contained_types().len();
    let status = b.extract_value(load, member_count - 1);
    let is_mapped = b.call_op(Op::CheckAccessFullyMapped, I32, I1, &[status]);
    b.cast(CastOp::ZExt, is_mapped, I32)
}

/// Returns the mask that selects the first `count` components of a load or a store.
pub fn component_mask(b: &mut Builder, count: usize) -> Value {
    b.module.const_i8((1 << count) - 1)
}

/// Adds `step`, which is 1 or -1, to the hidden counter of a structured buffer.
pub fn update_counter(b: &mut Builder, handle: Value, step: i8) -> Value {
    let step = b.module.const_i8(step as u8);
    b.call_op(Op::BufferUpdateCounter, VOID, I32, &[handle, step])
}
