//! An entry point's inputs and outputs. An input is declared when it is first read; an output always is.
//!
//! A built-in variable has Vulkan's type, whatever the shader declares, so it is converted scalar by scalar.

use rspirv::spirv::{BuiltIn, Capability, Decoration, GlslStd450Op, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::arithmetic::convert;
use super::builder::{Builder, Typed, is_flat};
use super::builtins::{self, Site, Spec};
use super::locations;
use super::place::{self, Place};
use super::storage::Form;
use super::writer::Words;
use crate::base::{Diagnostic, Result};
use crate::ir::{
    Context, EntryPoint, Function, Global, GlobalId, GlobalKind, Interpolant, Interpolation, Sampling, Varying,
};
use crate::target::Stage;
use crate::types::{Scalar, Ty};

#[derive(Clone, Copy)]
enum Home {
    Location(u32),
    /// With the element where the varying starts, if the variable is an array.
    BuiltIn(Spec, u32),
}

pub struct Varyings {
    stage: Stage,
    homes: FxHashMap<GlobalId, Home>,
    located: FxHashMap<GlobalId, Word>,
    /// The inputs that are an array of the primitive's three vertices.
    per_vertex: FxHashSet<GlobalId>,
    builtins: FxHashMap<(BuiltIn, StorageClass), Word>,
    lengths: FxHashMap<(BuiltIn, StorageClass), u32>,
}

fn parts(cx: &Context, id: GlobalId) -> (&Global, &Varying, StorageClass) {
    let global = &cx.globals[id];
    match &global.kind {
        GlobalKind::Input(varying) => (global, varying, StorageClass::Input),
        GlobalKind::Output(varying) => (global, varying, StorageClass::Output),
        _ => unreachable!("an entry point lists only inputs and outputs"),
    }
}

/// Inputs and outputs have no layout, but they hold `bool` as `uint`.
fn form(b: &mut Builder, ty: Ty) -> Form {
    let element = b.cx.types.innermost(ty).element();
    if element != Scalar::Bool || is_flat(ty) {
        return Form::flat(element);
    }
    let part = b.cx.types.part(ty, 0);
    let inner = form(b, part);
    let inner_id = inner.type_id(b, part);
    Form::Array(b.array_type(inner_id, b.cx.types.part_count(ty)), inner.into())
}

impl Varyings {
    pub fn new(b: &mut Builder, entry: &EntryPoint, function: &Function) -> Result<Varyings> {
        let mut per_vertex = FxHashSet::default();
        function.walk(function.body, &mut |_, inst| {
            if inst.op == crate::ir::Op::Interpolate(Interpolant::Vertex) {
                per_vertex.extend(function.producer(inst.args[0]).and_then(|load| load.args[0].as_global()));
            }
        });
        let (homes, located, builtins, lengths) = Default::default();
        let (mut this, cx) = (Varyings { stage: entry.stage, homes, located, per_vertex, builtins, lengths }, b.cx);
        for (side, is_input) in [(&entry.inputs, true), (&entry.outputs, false)] {
            let (mut plain, mut special) = (Vec::new(), Vec::new());
            for &id in side {
                let (global, varying, _) = parts(cx, id);
                match builtins::spec(varying, Site { stage: entry.stage, is_input, version: b.version() }, global.span)?
                {
                    Some(spec) => special.push((id, spec)),
                    None => plain.push(id),
                }
            }
            special.sort_by_key(|&(id, _)| parts(cx, id).1.index);
            for (id, spec) in special {
                let length = this.lengths.entry((spec.builtin, parts(cx, id).2)).or_default();
                this.homes.insert(id, Home::BuiltIn(spec, *length));
                *length += cx.types.contents(cx.globals[id].ty).leaves as u32;
            }
            let listed: Vec<_> = plain.iter().map(|&id| (parts(cx, id).0, parts(cx, id).1)).collect();
            let numbers = locations::assign(&cx.types, &listed, b.spirv().alphabetical_locations)?;
            this.homes.extend(plain.into_iter().zip(numbers.into_iter().map(Home::Location)));
        }
        // Declaring `SV_SampleIndex` is enough to run the shader for each sample.
        let is_kept = |id: &GlobalId| parts(cx, *id).1.system == Some(crate::ir::SystemValue::SampleIndex);
        let preserve = b.spirv().preserve_interface;
        for &id in entry.inputs.iter().filter(|id| preserve || is_kept(id)).chain(&entry.outputs) {
            let variable = this.variable(b, id);
            b.w.keep(variable);
        }
        Ok(this)
    }

    fn variable(&mut self, b: &mut Builder, id: GlobalId) -> Word {
        if let Some(&known) = self.located.get(&id) {
            return known;
        }
        let (global, varying, class) = parts(b.cx, id);
        let in_use = std::mem::replace(&mut b.w.span, global.span);
        let first_new = b.w.bound();
        let (variable, element) = match self.homes[&id] {
            Home::BuiltIn(spec, _) => (self.builtin(b, spec, class), spec.ty.element()),
            Home::Location(location) => {
                let (one, is_per_vertex) = (form(b, global.ty).type_id(b, global.ty), self.per_vertex.contains(&id));
                let ty = if is_per_vertex { b.array_type(one, Some(3)) } else { one };
                let (variable, element) = (b.w.variable(class, ty, None), b.cx.types.innermost(global.ty).element());
                let side = if class == StorageClass::Input { "in" } else { "out" };
                b.w.name(variable, format!("{side}.var.{}", locations::semantic(global, varying)));
                b.w.decorate(variable, Decoration::Location, location);
                varying.blend_index.into_iter().for_each(|index| b.w.decorate(variable, Decoration::Index, index));
                b.relax(variable, global.ty);
                if is_per_vertex {
                    b.w.need(Capability::FragmentBarycentricKHR);
                    b.w.mark(variable, Decoration::PerVertexKHR);
                }
                if element.bits() == 16 {
                    b.w.need(Capability::StorageInputOutput16);
                }
                (variable, if element == Scalar::Bool { Scalar::U32 } else { element })
            }
        };
        if variable >= first_new {
            if (self.stage == Stage::Pixel) == (class == StorageClass::Input) && !self.per_vertex.contains(&id) {
                decorate_interpolation(b, variable, element, varying.interpolation, self.homes[&id]);
            }
            if b.spirv().reflect {
                b.w.decorate_with_text(variable, Decoration::UserSemantic, locations::semantic(global, varying));
            }
        }
        b.w.span = in_use;
        self.located.insert(id, variable);
        variable
    }

    fn builtin(&mut self, b: &mut Builder, spec: Spec, class: StorageClass) -> Word {
        let key = (spec.builtin, class);
        *self.builtins.entry(key).or_insert_with(|| {
            spec.needs.into_iter().for_each(|capability| b.w.need(capability));
            let element = b.ty(spec.ty);
            let ty = if spec.is_array { b.array_type(element, Some(self.lengths[&key])) } else { element };
            let variable = b.w.variable(class, ty, None);
            b.w.decorate(variable, Decoration::BuiltIn, spec.builtin as u32);
            variable
        })
    }

    fn read(&mut self, b: &mut Builder, spec: Spec) -> Typed {
        let variable = self.builtin(b, spec, StorageClass::Input);
        if self.stage == Stage::Pixel {
            b.w.mark(variable, Decoration::Flat);
        }
        Place::new(StorageClass::Input, variable, spec.ty).load(b)
    }

    /// The lane's index or the wave's size.
    pub fn wave_constant(&mut self, b: &mut Builder, builtin: BuiltIn) -> Typed {
        self.read(b, Spec::new(builtin, Ty::UINT, None))
    }

    /// A place in a varying that has a location. Unless a vertex is named, it is the provoking one's.
    fn place(&mut self, b: &mut Builder, id: GlobalId, vertex: Option<Typed>, path: &[Typed]) -> Place {
        let ((global, _, class), variable) = (parts(b.cx, id), self.variable(b, id));
        let vertex = self.per_vertex.contains(&id).then(|| vertex.map_or(b.uint(0), |index| place::index(b, index)));
        Place::new(class, variable, global.ty).within(vertex, form(b, global.ty)).at(b, path)
    }

    /// A scalar or a vector of an input, elsewhere than at the pixel's own position.
    pub fn interpolate(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        path: &[Typed],
        at: Interpolant,
        operand: Option<Typed>,
    ) -> Result<Typed> {
        let (global, varying, _) = parts(b.cx, id);
        let ty = path.iter().fold(global.ty, |whole, _| b.cx.types.part(whole, 0));
        let is_flat = !ty.element().is_float() || varying.interpolation == Some(Interpolation::Flat);
        let refuse = |what| Err(Diagnostic::unsupported(b.w.span, format!("evaluating {what} in SPIR-V")).into());
        let (op, operand) = match (at, operand) {
            _ if matches!(self.homes[&id], Home::BuiltIn(..)) => return refuse("a system value"),
            (Interpolant::Vertex, vertex) => return Ok(self.place(b, id, vertex, path).load(b)),
            _ if is_flat => return Ok(self.load(b, id, path)),
            _ if ty.element().bits() != 32 => return refuse("an input that is not a 32-bit float"),
            (Interpolant::Snapped, Some(offset)) => (GlslStd450Op::InterpolateAtOffset, Some(in_pixels(b, offset))),
            (Interpolant::Sample, sample) => (GlslStd450Op::InterpolateAtSample, sample),
            _ => (GlslStd450Op::InterpolateAtCentroid, None),
        };
        b.w.need(Capability::InterpolationFunction);
        let pointee = b.ty(ty);
        let pointer = self.place(b, id, None, path).pointer(b, pointee);
        let args: Words = [pointer].into_iter().chain(operand.map(|operand| operand.id)).collect();
        Ok(b.glsl(op, ty, &args))
    }

    pub fn load(&mut self, b: &mut Builder, id: GlobalId, path: &[Typed]) -> Typed {
        let ((global, _, class), variable) = (parts(b.cx, id), self.variable(b, id));
        let Home::BuiltIn(spec, start) = self.homes[&id] else {
            return self.place(b, id, None, path).load(b);
        };
        let whole = self.load_builtin(b, spec, start, global.ty, Place::new(class, variable, spec.ty));
        match path.iter().map(|step| step.bits).collect::<Option<Vec<u64>>>() {
            Some(steps) => steps.into_iter().fold(whole, |part, index| b.part(part, index as u32)),
            None => spilled(b, whole).at(b, path).load(b),
        }
    }

    pub fn store(&mut self, b: &mut Builder, id: GlobalId, path: &[Typed], mut value: Typed) {
        let ((global, _, class), variable) = (parts(b.cx, id), self.variable(b, id));
        let Home::BuiltIn(spec, start) = self.homes[&id] else {
            return self.place(b, id, None, path).store(b, value);
        };
        let place = Place::new(class, variable, spec.ty);
        if !path.is_empty() {
            let before = self.load_builtin(b, spec, start, global.ty, place.clone());
            let copy = spilled(b, before);
            copy.clone().at(b, path).store(b, value);
            value = copy.load(b);
        }
        let element = spec.ty.element();
        let scalars: Words = b.scalars(value).into_iter().map(|scalar| convert(b, scalar, element).id).collect();
        if spec.is_array {
            for (index, scalar) in (start..).zip(scalars) {
                place.clone().within([b.uint(index)], Form::Value).store(b, Typed::new(scalar, spec.ty));
            }
        } else {
            let zero = b.splat(Ty::scalar(element), 0);
            let lanes: Words = scalars.into_iter().chain([zero; 4]).take(spec.ty.lanes().into()).collect();
            let whole = b.compose(spec.ty, &lanes);
            let adjusted = self.adjusted(b, spec, whole);
            place.store(b, adjusted);
        }
    }

    fn load_builtin(&mut self, b: &mut Builder, spec: Spec, start: u32, ty: Ty, place: Place) -> Typed {
        let scalars = if spec.is_array {
            let count = b.cx.types.contents(ty).leaves as u32;
            (start..start + count).map(|index| place.clone().within([b.uint(index)], Form::Value).load(b)).collect()
        } else {
            let whole = place.load(b);
            let adjusted = self.adjusted(b, spec, whole);
            b.scalars(adjusted)
        };
        let mut scalars = scalars.into_iter();
        b.assemble(ty, &mut |b, element| match scalars.next() {
            Some(scalar) => convert(b, scalar, element).id,
            None => b.splat(Ty::scalar(element), 0),
        })
    }

    /// Applies the flag that turns Vulkan's value of a built-in variable into Direct3D's, or back.
    fn adjusted(&mut self, b: &mut Builder, spec: Spec, value: Typed) -> Typed {
        let options = b.spirv();
        let base = match spec.builtin {
            BuiltIn::Position if options.invert_y => {
                let y = b.part(value, 1);
                let negated = b.op(Op::FNegate, y.ty, &[y.id]);
                return b.with_part(value, 1, negated.id);
            }
            BuiltIn::FragCoord if options.reciprocal_position_w => {
                let (one, w) = (b.splat(Ty::FLOAT, 1), b.part(value, 3));
                let reciprocal = b.op(Op::FDiv, w.ty, &[one, w.id]);
                return b.with_part(value, 3, reciprocal.id);
            }
            BuiltIn::VertexIndex if options.subtract_base_vertex => builtins::BASE_VERTEX,
            BuiltIn::InstanceIndex if options.subtract_base_instance => builtins::BASE_INSTANCE,
            _ => return value,
        };
        let base = self.read(b, base);
        b.op(Op::ISub, value.ty, &[value.id, base.id])
    }
}

/// Direct3D's offset is a signed number of sixteenths in its low four bits.
fn in_pixels(b: &mut Builder, offset: Typed) -> Typed {
    let (start, width) = (b.uint(0), b.uint(4));
    let steps = b.op(Op::BitFieldSExtract, offset.ty, &[offset.id, start, width]);
    let (steps, step) = (convert(b, steps, Scalar::F32), b.scalar(Scalar::F32, Scalar::F32.encode_float(1.0 / 16.0)));
    b.op(Op::VectorTimesScalar, steps.ty, &[steps.id, step.id])
}

/// A copy in memory, which can be indexed at run time.
fn spilled(b: &mut Builder, value: Typed) -> Place {
    let copy = Place::new(StorageClass::Function, place::variable(b, StorageClass::Function, value.ty, None), value.ty);
    copy.store(b, value);
    copy
}

fn decorate_interpolation(b: &mut Builder, variable: Word, element: Scalar, mode: Option<Interpolation>, home: Home) {
    // A built-in variable's name already says whether it is corrected for perspective.
    let is_located = matches!(home, Home::Location(_));
    let sampling = match mode {
        _ if element.is_integer() || element == Scalar::F64 => return b.w.mark(variable, Decoration::Flat),
        Some(Interpolation::Flat) if is_located => return b.w.mark(variable, Decoration::Flat),
        Some(Interpolation::Flat) | None => return,
        Some(Interpolation::NoPerspective(sampling)) if is_located => {
            b.w.mark(variable, Decoration::NoPerspective);
            sampling
        }
        Some(Interpolation::Perspective(sampling) | Interpolation::NoPerspective(sampling)) => sampling,
    };
    match sampling {
        Sampling::Center => {}
        Sampling::Centroid => b.w.mark(variable, Decoration::Centroid),
        Sampling::Sample => {
            b.w.need(Capability::SampleRateShading);
            b.w.mark(variable, Decoration::Sample);
        }
    }
}
