//! Lowers calls of the methods of buffers and textures.
//!
//! A method's row in [`crate::builtins::methods`] gives its *action*, and a *role* for each
//! parameter, such as "the sampler" or "the mip level". The actions on buffers and `GetDimensions`
//! are lowered here, and sampling, gathering and loading from images in [`super::image_methods`].

use smallvec::smallvec;

use super::{atomic_operands, image_methods};
use crate::base::Span;
use crate::builtins::methods::{Action, Method, Role};
use crate::ir::{Args, Builder, Direct3d, Image, Op, Operands, Value};
use crate::lower::byte_addresses::ByteAddress;
use crate::lower::function_lowerer::FunctionLowerer;
use crate::sema::tree::Call;
use crate::target::Majorness;
use crate::types::{Dimension, LayoutRule, Resource, Scalar, Ty};

/// A call of a method whose object and `in` arguments have been evaluated.
pub(super) struct MethodCall<'c> {
    pub row: &'c Method,
    pub object: Value,
    /// The type of the object.
    pub resource: Resource,
    /// The values of the `in` arguments.
    pub inputs: &'c [Value],
    /// How many `out` arguments the call has.
    pub output_count: usize,
    pub result_type: Ty,
}

impl MethodCall<'_> {
    /// The role of each argument that the call gives.
    pub fn roles(&self) -> impl Iterator<Item = Role> + use<> {
        let (roles, _) = self.row.roles(self.resource);
        roles.take(self.inputs.len() + self.output_count)
    }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `majorness` is that of a matrix which the method loads or stores.
    pub(super) fn method_call(
        &mut self,
        row: &Method,
        majorness: Majorness,
        call: &Call<'a>,
        ty: Ty,
        span: Span,
    ) -> Value {
        let object = call.object.expect("a method has an object");
        if matches!(row.action, Action::Increment | Action::Decrement) {
            self.reserve_counter(object);
        }
        let object = self.value(object);
        let (inputs, outputs) = self.builtin_arguments(call.args);

        if matches!(row.action, Action::LoadBytes(_) | Action::StoreBytes(_)) {
            // A store has the value after the offset.
            let moved_type = inputs.get(1).map_or(ty, |&value| self.b.ty(value));
            if !self.check_elementwise_limit(moved_type, span) {
                return self.undefined(ty);
            }
        }

        let resource = self.b.cx.types.as_resource(self.b.ty(object));
        let call = MethodCall {
            row,
            object,
            resource: resource.expect("the object is a resource"),
            inputs: &inputs,
            output_count: outputs.len(),
            result_type: ty,
        };
        self.set_location(span);
        let mut values = self.method_action(&call, majorness);

        let result = if ty == Ty::VOID {
            self.void()
        } else {
            values.remove(0)
        };
        for (value, output) in values.into_iter().zip(&outputs) {
            self.copy_out(value, output);
        }
        result
    }

    /// Emits the action. Returns the method's result if it has one, and then a value for each
    /// `out` argument.
    fn method_action(&mut self, call: &MethodCall, majorness: Majorness) -> Args {
        let options = self.module.options;
        let b = &mut self.b;
        let object = call.object;
        // A load, a store or an atomic on a buffer has its index or byte offset first, and then
        // any values.
        let inputs = call.inputs;
        match call.row.action {
            Action::Image(op) => image_methods::emit(b, op, call),
            Action::SampleLevelZero => image_methods::emit_sample_level_zero(b, call),
            Action::Dimensions => {
                let roles = call.roles().filter(|role| role.is_out());
                roles.map(|role| self.dimension(call, role)).collect()
            }
            Action::LoadElement => {
                let element = b.load(&[object, inputs[0]]);
                with_load_status(b, element, call)
            }
            Action::LoadBytes(_) => {
                let address = ByteAddress::in_buffer(object, inputs[0], majorness, options);
                let loaded = address.load(b, call.result_type);
                with_load_status(b, loaded, call)
            }
            Action::StoreBytes(_) => {
                ByteAddress::in_buffer(object, inputs[0], majorness, options).store(b, inputs[1]);
                Args::new()
            }
            Action::Atomic(op, _) => {
                let mut args: Args = smallvec![object, inputs[0]];
                args.extend(atomic_operands(&inputs[1..]));
                smallvec![b.emit(Op::RawAtomic(op), &args, b.ty(inputs[1]))]
            }
            Action::Increment => {
                smallvec![b.emit(Op::IncrementCounter, &[object], call.result_type)]
            }
            Action::Decrement => {
                smallvec![b.emit(Op::DecrementCounter, &[object], call.result_type)]
            }
            // An increment gives the counter's old value, and a decrement gives its new value.
            Action::Append => {
                let index = b.emit(Op::IncrementCounter, &[object], Ty::UINT);
                b.store(inputs[0], &[object, index]);
                Args::new()
            }
            Action::Consume => {
                let index = b.emit(Op::DecrementCounter, &[object], Ty::UINT);
                smallvec![b.load(&[object, index])]
            }
        }
    }

    /// The output of `GetDimensions` that has this role.
    fn dimension(&mut self, call: &MethodCall, role: Role) -> Value {
        let b = &mut self.b;
        let query = |op: Image| Op::Image(op, Operands::empty());
        match role {
            Role::Width => image_extent(b, call, 0),
            Role::Height => image_extent(b, call, 1),
            Role::Depth => image_extent(b, call, 2),
            Role::Levels => b.emit(query(Image::Levels), &[call.object], Ty::UINT),
            Role::Samples => b.emit(query(Image::Samples), &[call.object], Ty::UINT),
            Role::Count => b.emit(Op::BufferLength, &[call.object], Ty::UINT),
            Role::Stride => {
                let stride = self.element_stride(call.resource);
                self.b.uint(stride)
            }
            _ => unreachable!("no other role is an output of `GetDimensions`"),
        }
    }

    /// The bytes from one element of a structured buffer to the next.
    fn element_stride(&self, buffer: Resource) -> u32 {
        let layout_rule = if self.module.rules.has_vulkan_layouts {
            let is_push_constant = false;
            LayoutRule::for_buffer(
                buffer.kind,
                is_push_constant,
                self.module.options.spirv.layout,
            )
        } else {
            LayoutRule::Packed
        };
        self.b
            .cx
            .types
            .element_stride(buffer.element, buffer.majorness, layout_rule)
    }
}

/// The value that a buffer's `Load` gave, and then its status if the call has an argument for that.
fn with_load_status(b: &mut Builder, loaded: Value, call: &MethodCall) -> Args {
    let mut values: Args = smallvec![loaded];
    if call.output_count > 0 {
        let operands = [call.object, call.inputs[0]];
        values.push(b.emit(Op::Direct3d(Direct3d::LoadStatus), &operands, Ty::UINT));
    }
    values
}

/// The size of an image along one axis. For an image with mip levels, that is the size of the level
/// that the call names, or of level 0.
fn image_extent(b: &mut Builder, call: &MethodCall, axis: u16) -> Value {
    let dimension = call
        .resource
        .dimension()
        .expect("only an image has extents");
    let has_levels = !call.resource.is_writable()
        && !dimension.is_multisampled()
        && dimension != Dimension::Buffer;

    let mut operands = Operands::empty();
    let mut args: Args = smallvec![call.object];
    if has_levels {
        operands = Operands::LEVEL;
        args.push(match call.inputs.first() {
            Some(&level) => level,
            None => b.int(Ty::INT, 0),
        });
    }
    let size_type = Ty::vector(Scalar::U32, dimension.extents());
    let size = b.emit(Op::Image(Image::Size, operands), &args, size_type);
    b.lane(size, axis)
}
