//! Calls of intrinsics and of resource methods, as their table rows direct.

use smallvec::{SmallVec, smallvec};

use super::body::Body;
use super::cast::cast;
use super::expressions::by_rows;
use super::places::{Place, Root};
use super::raw_buffers::Address;
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::barriers;
use crate::builtins::methods::{Action, Method, Role};
use crate::builtins::signature::{Intrinsic, Step};
use crate::ir::{Args, Atomic, Builder, Direct3d, Image, Op, Operands, Value};
use crate::sema::tree::{Argument, Call, Direction, ExprKind};
use crate::target::{Majorness, Options, ShaderModel, Target};
use crate::types::{Dimension, LayoutRule, Resource, Scalar, Ty};

/// The places of a call's `out` and `inout` arguments.
type Outputs<'c, 'a> = SmallVec<[(Place, &'c Argument<'a>); 2]>;

/// Each `in` argument of a method, with its role.
type Inputs = SmallVec<[(Role, Value); 8]>;

/// HLSL gives the comparand first, and the IR the value.
fn atomic_operands(inputs: &[Value]) -> impl Iterator<Item = Value> {
    inputs.iter().rev().copied()
}

impl<'a> Body<'_, '_, 'a> {
    /// Refuses what the target lacks. Vulkan has no shader models, so only DXIL is held to one.
    pub fn require(
        &mut self,
        needed: ShaderModel,
        only: Option<Target>,
        what: impl std::fmt::Display,
        span: Span,
    ) {
        let options = self.linker.options;
        if let Some(only) = only.filter(|&only| only != options.target) {
            self.linker.diagnostics.push(only.alone_has(&what, span));
        }
        if options.target == Target::Dxil && options.profile.model < needed {
            let message = format!(
                "{what} needs shader model {needed}, and the profile is `{}`",
                options.profile
            );
            let newer = crate::target::Profile {
                model: needed,
                ..options.profile
            };
            self.linker.diagnostics.push(
                Diagnostic::error(Code::NeedsNewerModel, span, message)
                    .help(format!("pass `-T {newer}`"))
                    .requires(crate::base::Requirement::ShaderModel(needed.0)),
            );
        }
    }

    fn arguments<'c>(&mut self, args: &'c [Argument<'a>]) -> (Args, Outputs<'c, 'a>) {
        let (mut inputs, mut outputs) = (Args::new(), Outputs::new());
        for arg in args {
            match arg.direction {
                Direction::In => inputs.push(self.value(arg.expr)),
                _ => outputs.push((self.place(arg.expr), arg)),
            }
        }
        (inputs, outputs)
    }

    pub fn intrinsic(
        &mut self,
        row: &Intrinsic,
        majorness: Majorness,
        args: &[Argument<'a>],
        ty: Ty,
        span: Span,
    ) -> Value {
        let (inputs, outputs) = self.arguments(args);
        self.require(row.model, row.only, format_args!("`{}`", row.name), span);
        let is_dxil = self.linker.options.target == Target::Dxil;
        let is_native = is_dxil && inputs.iter().any(|input| input.as_constant().is_none());
        let make = |b: &mut Builder, step: Step, ty: Ty| match step {
            Step::Native(op, _) if is_native => b.emit(Op::Direct3d(op), &inputs, ty),
            Step::Op(op) => by_rows(b, &inputs, ty, |b, args, ty| b.emit(op, args, ty)),
            Step::Each(expansion) => by_rows(b, &inputs, ty, expansion),
            Step::ByTarget { dxil, spirv } => {
                by_rows(b, &inputs, ty, if is_dxil { dxil } else { spirv })
            }
            Step::Whole(expansion) | Step::Native(_, expansion) => expansion(b, &inputs, ty),
            _ => unreachable!("`{}` has that step alone", row.name),
        };
        self.at(span);
        match *row.steps {
            [Step::Perform(perform)] => perform(&mut self.b, &inputs),
            [Step::Barrier] if is_dxil => self.b.perform(Op::Direct3d(Direct3d::Barrier), &inputs),
            [Step::Barrier] => barriers::widened(&mut self.b, &inputs),
            [Step::Atomic(op)] => self.atomic(op, &inputs, &outputs),
            [Step::Mode(op)] => self.b.perform(Op::Vulkan(op), &inputs),
            [Step::Print] => {
                let ExprKind::Text(format) = args[0].expr.kind else {
                    unreachable!("the format is a literal")
                };
                let format = self.b.cx.names.push(format.into());
                self.b.perform(Op::Print(format), &inputs[1..]);
            }
            [Step::AddressLoad] if self.can_take_apart(ty, span) => {
                return Address::physical(
                    &self.b,
                    inputs[0],
                    inputs[1],
                    majorness,
                    self.linker.options,
                )
                .load(&mut self.b, ty);
            }
            [Step::AddressStore] if self.can_take_apart(self.b.ty(inputs[1]), span) => {
                Address::physical(
                    &self.b,
                    inputs[0],
                    inputs[2],
                    majorness,
                    self.linker.options,
                )
                .store(&mut self.b, inputs[1]);
            }
            [Step::AddressLoad | Step::AddressStore] => return self.b.cx.constants.undefined(ty),
            _ => {
                let mut steps = row.steps.iter().copied();
                let result = row
                    .result
                    .and_then(|_| steps.next())
                    .map(|step| make(&mut self.b, step, ty));
                for (step, (place, arg)) in steps.zip(&outputs) {
                    let ty = self.stored(arg.ty);
                    let value = make(&mut self.b, step, ty);
                    self.copy_out(value, place, arg.expr);
                }
                return result.unwrap_or_else(|| self.nothing());
            }
        }
        self.nothing()
    }

    fn atomic(&mut self, op: Atomic, inputs: &[Value], outputs: &Outputs<'_, 'a>) {
        let (destination, ty) = (&outputs[0].0, self.b.ty(inputs[0]));
        let old = match (destination.root, destination.operands()) {
            (
                Root::Texel {
                    image,
                    at,
                    plane: None,
                    ..
                },
                _,
            ) => self.b.emit(
                Op::ImageAtomic(op),
                &[image, at]
                    .into_iter()
                    .chain(atomic_operands(inputs))
                    .collect::<Args>(),
                ty,
            ),
            (Root::Address(address), _) if destination.is_whole() => {
                let args: Args = [address.byte(&mut self.b)]
                    .into_iter()
                    .chain(atomic_operands(inputs))
                    .collect();
                self.b.emit(Op::AddressAtomic(op), &args, ty)
            }
            (_, Some(place)) => self.b.emit(
                Op::Atomic(op),
                &atomic_operands(inputs).chain(place).collect::<Args>(),
                ty,
            ),
            _ => {
                return self.linker.diagnostics.push(Diagnostic::unsupported(
                    outputs[0].1.expr.span,
                    "an atomic on one sample of a texel, or on a swizzle behind a pointer",
                ));
            }
        };
        if let Some((place, original)) = outputs.get(1) {
            self.copy_out(old, place, original.expr);
        }
    }

    pub fn method(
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
        let resource = self
            .b
            .cx
            .types
            .as_resource(self.b.ty(object))
            .expect("the object is a resource");
        let (values, outputs) = self.arguments(call.args);
        self.require(row.model, row.only, format_args!("`{}`", row.name), span);
        let roles = row.roles(resource).0.take(call.args.len());
        let mut inputs: Inputs = roles
            .clone()
            .filter(|role| !role.is_out())
            .zip(values.iter().copied())
            .collect();
        if resource.has_sampler
            && row
                .required
                .first()
                .is_some_and(|role| role.operand() == Operands::SAMPLER)
        {
            inputs.insert(0, (Role::Sampler, object));
        }
        let moved = values.get(1).map_or(ty, |&value| self.b.ty(value));
        if matches!(row.action, Action::LoadBytes(_) | Action::StoreBytes(_))
            && !self.can_take_apart(moved, span)
        {
            return self.b.cx.constants.undefined(ty);
        }
        let (options, b) = (self.linker.options, self.at(span));
        // The result, if there is one, and then the outputs.
        let mut results: Args = match row.action {
            Action::Image(op) => image(b, op, object, inputs, !outputs.is_empty(), ty),
            Action::SampleLevelZero => {
                let inputs = inputs
                    .into_iter()
                    .chain([(Role::Level, b.float(Ty::FLOAT, 0.0))])
                    .collect();
                image(b, Image::Sample, object, inputs, !outputs.is_empty(), ty)
            }
            Action::Dimensions => roles
                .filter(|role| role.is_out())
                .map(|role| dimension(b, object, resource, role, values.first().copied(), options))
                .collect(),
            Action::LoadElement => smallvec![b.load(&[object, values[0]])],
            Action::LoadBytes(_) => {
                smallvec![Address::new(object, values[0], majorness, options).load(b, ty)]
            }
            Action::StoreBytes(_) => {
                Address::new(object, values[0], majorness, options).store(b, values[1]);
                Args::new()
            }
            Action::Atomic(op, _) => {
                let args: Args = [object, values[0]]
                    .into_iter()
                    .chain(atomic_operands(&values[1..]))
                    .collect();
                smallvec![b.emit(Op::RawAtomic(op), &args, b.ty(values[1]))]
            }
            Action::Increment => smallvec![b.emit(Op::IncrementCounter, &[object], ty)],
            Action::Decrement => smallvec![b.emit(Op::DecrementCounter, &[object], ty)],
            Action::Append => {
                let index = b.emit(Op::IncrementCounter, &[object], Ty::UINT);
                b.store(values[0], &[object, index]);
                Args::new()
            }
            Action::Consume => {
                let index = b.emit(Op::DecrementCounter, &[object], Ty::UINT);
                smallvec![b.load(&[object, index])]
            }
        };
        if matches!(row.action, Action::LoadElement | Action::LoadBytes(_)) && !outputs.is_empty() {
            results.push(self.b.emit(
                Op::Direct3d(Direct3d::LoadStatus),
                &[object, values[0]],
                Ty::UINT,
            ));
        }
        let result = if ty == Ty::VOID {
            self.nothing()
        } else {
            results.remove(0)
        };
        for (value, (place, arg)) in results.into_iter().zip(&outputs) {
            self.copy_out(value, place, arg.expr);
        }
        result
    }
}

/// The result of an image op as a `ty`, and then its status if that is wanted.
fn image(
    b: &mut Builder,
    op: Image,
    image: Value,
    mut inputs: Inputs,
    has_status: bool,
    ty: Ty,
) -> Args {
    let resource =
        b.cx.types
            .as_resource(b.ty(image))
            .expect("the object is a resource");
    if let Some(&(Role::TexelAndLevel, location)) = inputs.first() {
        let last = b.ty(location).lanes() - 1;
        inputs[0].1 = b.swizzle(location, &[0, 1, 2][..last.into()]);
        inputs.push((Role::MipLevel, b.lane(location, last)));
    }
    inputs.sort_by_key(|(role, _)| role.operand().bits());
    let status = if has_status {
        Operands::STATUS
    } else {
        Operands::empty()
    };
    let operands = inputs
        .iter()
        .fold(status, |operands, (role, _)| operands | role.operand());
    if op == Image::Feedback {
        b.perform(
            Op::Image(op, operands),
            &[image]
                .into_iter()
                .chain(inputs.iter().map(|input| input.1))
                .collect::<Args>(),
        );
        return Args::new();
    }
    let is_texel = !matches!(
        op,
        Image::ClampedLod | Image::UnclampedLod | Image::SamplePosition
    ) && (op != Image::Sample || !operands.contains(Operands::COMPARE));
    let given = if is_texel {
        Ty::vector(
            b.cx.types
                .texel(resource.element)
                .map_or(Scalar::F32, Ty::element),
            4,
        )
    } else {
        ty
    };
    let emit = |b: &mut Builder, inputs: &[(Role, Value)]| -> Args {
        let args: Args = [image]
            .into_iter()
            .chain(inputs.iter().map(|input| input.1))
            .collect();
        let inst = b.append(
            Op::Image(op, operands),
            &args,
            &[given, Ty::UINT][..1 + usize::from(has_status)],
        );
        b.function.insts[inst]
            .results
            .iter()
            .map(Value::from)
            .collect()
    };
    let mut results = match inputs
        .iter()
        .position(|input| input.0 == Role::Offset)
        .filter(|first| inputs.len() - first == 4)
    {
        // With an offset for each texel, lane N is lane N of the gather at offset N. The last one's status stands for all.
        Some(first) => {
            let mut gathers = [0, 1, 2, 3].map(|lane| {
                emit(
                    b,
                    &[&inputs[..first], &inputs[first + lane..][..1]].concat(),
                )
            });
            let lanes = [0, 1, 2, 3].map(|lane| b.lane(gathers[usize::from(lane)][0], lane));
            gathers[3][0] = b.vector(&lanes);
            std::mem::take(&mut gathers[3])
        }
        None => emit(b, &inputs),
    };
    results[0] = cast(b, results[0], ty);
    results
}

/// One output of `GetDimensions`.
fn dimension(
    b: &mut Builder,
    object: Value,
    resource: Resource,
    role: Role,
    level: Option<Value>,
    options: &Options,
) -> Value {
    let query = |b: &mut Builder, op| b.emit(Op::Image(op, Operands::empty()), &[object], Ty::UINT);
    match (role, resource.dimension()) {
        (Role::Count, _) => b.emit(Op::BufferLength, &[object], Ty::UINT),
        (Role::Stride, _) => {
            let rule = match options.target {
                Target::Dxil => LayoutRule::Packed,
                Target::Spirv => LayoutRule::for_buffer(resource.kind, false, options.spirv.layout),
            };
            b.uint(
                b.cx.types
                    .element_stride(resource.element, resource.majorness, rule),
            )
        }
        (Role::Levels, _) => query(b, Image::Levels),
        (Role::Samples, _) => query(b, Image::Samples),
        (_, dimension) => {
            let dimension = dimension.expect("only an image has extents");
            let has_levels = !resource.is_writable()
                && !dimension.is_multisampled()
                && dimension != Dimension::Buffer;
            let level = has_levels.then(|| level.unwrap_or_else(|| b.int(Ty::INT, 0)));
            let operands = if has_levels {
                Operands::LEVEL
            } else {
                Operands::empty()
            };
            let args: Args = [object].into_iter().chain(level).collect();
            let size = b.emit(
                Op::Image(Image::Size, operands),
                &args,
                Ty::vector(Scalar::U32, dimension.extents()),
            );
            b.lane(size, role as u8 - Role::Width as u8)
        }
    }
}
