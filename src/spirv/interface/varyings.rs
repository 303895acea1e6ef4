//! An entry point's inputs and outputs. An input is declared when it is first read; an output always is.

use rspirv::spirv::{BuiltIn, Capability, Decoration, Op, StorageClass, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{self, Site, Spec};
use super::interpolation;
use super::locations::{self, Location, Order, is_arrayed};
use super::scalars::Scalars;
use crate::base::{Arena, Code, Diagnostic, Result};
use crate::ir::{
    self, Context, EntryPoint, Function, Global, GlobalId, GlobalKind, Interpolant,
    PipelineStorage, Rate, SystemValue, Varying,
};
use crate::spirv::module::features;
use crate::spirv::module::writer::Words;
use crate::spirv::types::builder::{Builder, Typed, is_flat};
use crate::spirv::types::inline_decorations;
use crate::spirv::types::place::{self, Place};
use crate::spirv::types::storage::Form;
use crate::target::Stage;
use crate::types::{Scalar, Ty};

#[derive(Clone, Copy)]
enum Home {
    /// `None` where inline SPIR-V says what the variable is.
    Location(Option<Location>),
    /// `start` is where the varying starts if the variable is an array. An arrayed one has an outer array round that.
    BuiltIn {
        spec: Spec,
        start: u32,
        is_arrayed: bool,
    },
    /// It reads as zero.
    Absent,
}

/// What the varyings in one built-in variable make of it.
#[derive(Clone, Copy, Default)]
struct Shape {
    scalars: u32,
    /// How many vertices or primitives have a part of it.
    outer: Option<u32>,
    stream: u8,
}

/// The default is for an exported function, which has only built-in inputs.
#[derive(Default)]
pub struct Varyings {
    homes: FxHashMap<GlobalId, Home>,
    variables: FxHashMap<GlobalId, Word>,
    /// The inputs of a pixel shader that are an array of the primitive's three vertices.
    per_vertex: FxHashSet<GlobalId>,
    builtins: FxHashMap<(BuiltIn, StorageClass), Word>,
    shapes: FxHashMap<(BuiltIn, StorageClass), Shape>,
}

pub fn parts(cx: &Context, id: GlobalId) -> (&Global, &Varying, StorageClass) {
    let global = &cx.globals[id];
    match &global.kind {
        GlobalKind::Input(varying) => (global, varying, StorageClass::Input),
        GlobalKind::Output(varying) => (global, varying, StorageClass::Output),
        _ => unreachable!("an entry point lists only inputs and outputs"),
    }
}

fn is_vertex_input(cx: &Context, id: GlobalId) -> bool {
    matches!(&cx.globals[id].kind, GlobalKind::Input(varying) if varying.rate == Rate::Vertex)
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
    Form::Array(
        b.array_type(inner_id, b.cx.types.part_count(ty)),
        inner.into(),
    )
}

fn order(
    b: &Builder,
    Site {
        stage, is_input, ..
    }: Site,
) -> Order {
    match (stage, is_input) {
        _ if b.spirv().alphabetical_locations => Order::Alphabetical,
        (Stage::Vertex, true) | (Stage::Pixel, false) => Order::Declared,
        _ if b.options.pack_optimised => Order::Packed,
        // The two stages may declare the points and the patch's own values in either order.
        (Stage::Hull, false) | (Stage::Domain, true) => Order::Alphabetical,
        _ => Order::Declared,
    }
}

impl Varyings {
    pub fn new(
        b: &mut Builder,
        entry: &EntryPoint,
        functions: &Arena<Function>,
    ) -> Result<Varyings> {
        let (mut this, cx) = (Varyings::default(), b.cx);
        let (hull, mut picks_vertex) = (
            entry.tessellation.as_ref().and_then(|it| it.hull.as_ref()),
            false,
        );
        for function in [entry.function]
            .into_iter()
            .chain(hull.map(|hull| hull.patch_function))
            .map(|id| &functions[id])
        {
            function.walk(
                function.body,
                &mut |_, inst| match (inst.op, &inst.args[..]) {
                    (ir::Op::Interpolate(Interpolant::Vertex), &[value, ..]) => {
                        this.per_vertex.extend(
                            function
                                .producer(value)
                                .and_then(|load| load.args[0].as_global()),
                        )
                    }
                    (ir::Op::Load, &[root, ref path @ ..])
                        if root.as_global().is_some_and(|id| is_vertex_input(cx, id)) =>
                    {
                        picks_vertex |= path
                            .first()
                            .is_none_or(|index| index.as_constant().is_none())
                    }
                    _ => {}
                },
            );
        }
        for (side, is_input) in [(&entry.inputs, true), (&entry.outputs, false)] {
            this.house(
                b,
                side,
                Site {
                    stage: entry.stage,
                    is_input,
                    version: b.version(),
                },
            )?;
        }
        // Declaring `SV_SampleIndex` is enough to run the shader for each sample. And where a vertex is picked at run
        // time, DXC keeps all that a vertex has, so applications expect to find it.
        let preserve = b.spirv().preserve_interface;
        let is_kept = |&&id: &&GlobalId| {
            preserve
                || cx.unread.contains(&id)
                || parts(cx, id).1.system == Some(SystemValue::SampleIndex)
                || picks_vertex && is_vertex_input(cx, id)
        };
        for &id in entry.inputs.iter().filter(is_kept).chain(&entry.outputs) {
            if !matches!(this.homes[&id], Home::Absent) {
                let variable = this.variable(b, id);
                b.w.keep(variable);
            }
        }
        for &id in entry.pipeline_globals.iter().filter(|&&id| {
            matches!(
                cx.globals[id].kind,
                GlobalKind::Pipeline(PipelineStorage::Indices)
            )
        }) {
            let (ty, is_nv) = (cx.globals[id].ty, features::has_nv_meshes(b.spirv()));
            let spec = builtins::indices(cx.types.part(ty, 0), is_nv);
            this.join(cx, id, spec, StorageClass::Output, !is_nv);
            let variable = this.builtin_variable(b, spec, StorageClass::Output);
            this.variables.insert(id, variable);
            b.w.keep(variable);
        }
        Ok(this)
    }

    /// Finds a home for each input, or for each output.
    fn house(&mut self, b: &mut Builder, side: &[GlobalId], site: Site) -> Result<()> {
        let (cx, mut plain, mut special) = (b.cx, Vec::new(), Vec::new());
        for &id in side {
            let (global, varying, class) = parts(cx, id);
            if [Decoration::BuiltIn, Decoration::Location]
                .iter()
                .any(|&it| inline_decorations::has_decoration(b, id, it))
            {
                self.homes.insert(id, Home::Location(None));
                continue;
            }
            // A built-in variable belongs to the first stream that names it.
            let is_own = |spec: &Spec| {
                let shape = Shape {
                    stream: varying.stream,
                    ..Shape::default()
                };
                self.shapes
                    .entry((spec.builtin, class))
                    .or_insert(shape)
                    .stream
                    == varying.stream
            };
            let spec = builtins::spec(varying, site, global.span)?;
            if let (Some(spec), Some(name)) = (spec, &varying.builtin) {
                builtins::check_type(spec, name, cx.types.innermost(global.ty), global.span)?;
            }
            match spec.filter(is_own) {
                Some(spec) if builtins::is_absent(spec, site) => {
                    _ = self.homes.insert(id, Home::Absent)
                }
                Some(spec) => special.push((id, spec)),
                None => plain.push(id),
            }
        }
        special.sort_by_key(|&(id, _)| parts(cx, id).1.index);
        for (id, spec) in special {
            let (global, varying, class) = parts(cx, id);
            let is_taken = self
                .shapes
                .get(&(spec.builtin, class))
                .is_some_and(|shape| shape.scalars > 0);
            if is_taken && varying.system == Some(SystemValue::Barycentrics) {
                let message =
                    "`SV_Barycentrics` can come twice only if exactly one is `noperspective`";
                return Err(Diagnostic::error(Code::VulkanBuiltIn, global.span, message).into());
            }
            self.join(cx, id, spec, class, is_arrayed(varying));
        }
        let listed: Vec<_> = plain
            .iter()
            .map(|&id| (parts(cx, id).0, parts(cx, id).1))
            .collect();
        let locations = locations::assign(&cx.types, &listed, order(b, site))?;
        super::placements::note_locations(b, &plain, &locations);
        self.homes.extend(
            plain
                .into_iter()
                .zip(locations.into_iter().map(|at| Home::Location(Some(at)))),
        );
        Ok(())
    }

    /// Puts a varying in a built-in variable, after those that are there.
    fn join(
        &mut self,
        cx: &Context,
        id: GlobalId,
        spec: Spec,
        class: StorageClass,
        is_arrayed: bool,
    ) {
        let (shape, mut ty) = (
            self.shapes.entry((spec.builtin, class)).or_default(),
            cx.globals[id].ty,
        );
        if is_arrayed {
            (shape.outer, ty) = (cx.types.part_count(ty), cx.types.part(ty, 0));
        }
        let start = if spec.length.is_some() {
            shape.scalars
        } else {
            0
        };
        self.homes.insert(
            id,
            Home::BuiltIn {
                spec,
                start,
                is_arrayed,
            },
        );
        shape.scalars += cx.types.contents(ty).leaves as u32;
    }

    fn variable(&mut self, b: &mut Builder, id: GlobalId) -> Word {
        if let Some(&known) = self.variables.get(&id) {
            return known;
        }
        let ((global, varying, class), home) = (parts(b.cx, id), self.homes[&id]);
        let (in_use, first_new) = (std::mem::replace(&mut b.w.span, global.span), b.w.bound());
        let (variable, element) = match home {
            Home::BuiltIn { spec, .. } => {
                (self.builtin_variable(b, spec, class), spec.ty.element())
            }
            Home::Location(location) => self.located_variable(b, id, location),
            Home::Absent => unreachable!("nothing asks for the variable of an absent input"),
        };
        if variable >= first_new {
            if let (Some(Stage::Pixel), StorageClass::Input)
            | (Some(Stage::Vertex | Stage::Mesh), StorageClass::Output) = (b.stage, class)
            {
                interpolation::decorate(
                    b,
                    variable,
                    element,
                    varying.interpolation,
                    self.is_located(id),
                );
            }
            match varying.rate {
                Rate::Patch => b.w.mark(variable, Decoration::Patch),
                Rate::Primitive => b.w.mark(variable, Decoration::PerPrimitiveEXT),
                Rate::Single | Rate::Vertex => {}
            }
            if varying.stream > 0 {
                b.w.need(Capability::GeometryStreams);
                b.w.decorate(variable, Decoration::Stream, varying.stream.into());
            }
            if b.spirv().reflect {
                b.w.decorate_with_text(
                    variable,
                    Decoration::UserSemantic,
                    locations::semantic(global, varying),
                );
            }
            inline_decorations::decorate_global(b, variable, id);
        }
        b.w.span = in_use;
        self.variables.insert(id, variable);
        variable
    }

    /// Gives the variable and the type of its scalars.
    fn located_variable(
        &self,
        b: &mut Builder,
        id: GlobalId,
        location: Option<Location>,
    ) -> (Word, Scalar) {
        let (global, varying, class) = parts(b.cx, id);
        let (one, is_per_vertex) = (
            form(b, global.ty).type_id(b, global.ty),
            self.per_vertex.contains(&id),
        );
        let ty = if is_per_vertex {
            b.array_type(one, Some(3))
        } else {
            one
        };
        let (variable, element) = (
            b.w.variable(class, ty, None),
            b.cx.types.innermost(global.ty).element(),
        );
        let side = if class == StorageClass::Input {
            "in"
        } else {
            "out"
        };
        b.w.name(
            variable,
            format!("{side}.var.{}", locations::semantic(global, varying)),
        );
        if let Some(Location { first, component }) = location {
            b.w.decorate(variable, Decoration::Location, first);
            if component > 0 {
                b.w.decorate(variable, Decoration::Component, component);
            }
        }
        varying
            .blend_index
            .into_iter()
            .for_each(|index| b.w.decorate(variable, Decoration::Index, index));
        b.relax(variable, global.ty);
        if is_per_vertex {
            b.w.need(Capability::FragmentBarycentricKHR);
            b.w.mark(variable, Decoration::PerVertexKHR);
        }
        if element.bits() == 16 {
            b.w.need(Capability::StorageInputOutput16);
        }
        (
            variable,
            if element == Scalar::Bool {
                Scalar::U32
            } else {
                element
            },
        )
    }

    fn builtin_variable(&mut self, b: &mut Builder, spec: Spec, class: StorageClass) -> Word {
        let key = (spec.builtin, class);
        *self.builtins.entry(key).or_insert_with(|| {
            spec.needs
                .into_iter()
                .for_each(|capability| b.w.need(capability));
            let shape = self.shapes.get(&key).copied().unwrap_or_default();
            let lengths = spec
                .length
                .map(|least| least.max(shape.scalars))
                .into_iter()
                .chain(shape.outer);
            let element = b.ty(spec.ty);
            let ty = lengths.fold(element, |inner, length| b.array_type(inner, Some(length)));
            let variable = b.w.variable(class, ty, None);
            b.w.decorate(variable, Decoration::BuiltIn, spec.builtin as u32);
            variable
        })
    }

    /// The place of a built-in variable, or of its first element.
    pub fn builtin(&mut self, b: &mut Builder, spec: Spec, class: StorageClass) -> Place {
        let variable = self.builtin_variable(b, spec, class);
        let place = Place::new(class, variable, spec.ty);
        if b.stage.is_some_and(|stage| spec.is_volatile(stage)) {
            place.volatile(b)
        } else {
            place
        }
    }

    /// A built-in input that no varying stands for.
    pub fn read(&mut self, b: &mut Builder, spec: Spec) -> Typed {
        if b.stage == Some(Stage::Pixel) {
            let variable = self.builtin_variable(b, spec, StorageClass::Input);
            b.w.mark(variable, Decoration::Flat);
        }
        self.builtin(b, spec, StorageClass::Input).load(b)
    }

    /// Reads a built-in `uint`, such as the lane's index.
    pub fn read_number(&mut self, b: &mut Builder, builtin: BuiltIn) -> Typed {
        self.read(b, Spec::new(builtin, Ty::UINT, None))
    }

    /// Whether the varying is a variable with its own type, and so has a [`Varyings::place`].
    pub fn is_located(&self, id: GlobalId) -> bool {
        matches!(self.homes[&id], Home::Location(_))
    }

    /// A place in a varying that has a location. Unless a vertex is named, it is the provoking one's.
    pub fn place(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        vertex: Option<Typed>,
        path: &[Typed],
    ) -> Place {
        let ((global, _, class), variable) = (parts(b.cx, id), self.variable(b, id));
        let vertex = self
            .per_vertex
            .contains(&id)
            .then(|| vertex.map_or(b.uint(0), |index| place::index(b, index)));
        Place::new(class, variable, global.ty)
            .within(vertex, form(b, global.ty))
            .at(b, path)
    }

    /// The part at `path` of a varying that is in a built-in variable.
    fn scalars(&mut self, b: &mut Builder, id: GlobalId, mut path: &[Typed]) -> Scalars {
        let Home::BuiltIn {
            spec,
            start,
            is_arrayed,
        } = self.homes[&id]
        else {
            unreachable!("the caller checked")
        };
        let (global, _) = (&b.cx.globals[id], self.variable(b, id));
        let is_input = matches!(global.kind, GlobalKind::Input(_));
        let mut place = self.builtin(
            b,
            spec,
            if is_input {
                StorageClass::Input
            } else {
                StorageClass::Output
            },
        );
        let mut ty = global.ty;
        if is_arrayed {
            place = place.within([place::index(b, path[0])], Form::Value);
            (ty, path) = (b.cx.types.part(ty, 0), &path[1..]);
        }
        Scalars::new(b, spec, place, start, ty, path)
    }

    pub fn load(&mut self, b: &mut Builder, id: GlobalId, path: &[Typed]) -> Typed {
        let (types, ty) = (&b.cx.types, b.cx.globals[id].ty);
        match self.homes[&id] {
            Home::Location(_) => self.place(b, id, None, path).load(b),
            Home::Absent => {
                let part = path.iter().fold(ty, |whole, _| types.part(whole, 0));
                b.assemble(part, &mut |b, element| b.scalar(element, 0).id)
            }
            Home::BuiltIn {
                is_arrayed: true, ..
            } if path.is_empty() => {
                let vertex = |index: u32| {
                    let index = b.scalar(Scalar::U32, index.into());
                    self.load(b, id, &[index]).id
                };
                let vertices: Words = (0..types.part_count(ty).unwrap_or(0)).map(vertex).collect();
                b.compose(ty, &vertices)
            }
            Home::BuiltIn { spec, .. } => self
                .scalars(b, id, path)
                .load(b, |b, value| self.adjusted(b, spec, value)),
        }
    }

    pub fn store(&mut self, b: &mut Builder, id: GlobalId, path: &[Typed], value: Typed) {
        match self.homes[&id] {
            Home::BuiltIn {
                is_arrayed: true, ..
            } if path.is_empty() => {
                for index in 0..b.cx.types.part_count(value.ty).unwrap_or(0) {
                    let (step, part) = (b.scalar(Scalar::U32, index.into()), b.part(value, index));
                    self.store(b, id, &[step], part);
                }
            }
            Home::BuiltIn { is_arrayed, .. } => {
                let flips = b.spirv().invert_y
                    && b.stage.is_some_and(|stage| builtins::RASTERIZED.has(stage));
                self.scalars(b, id, path).store(
                    b,
                    value,
                    path.len() == usize::from(is_arrayed),
                    flips,
                );
            }
            _ => self.place(b, id, None, path).store(b, value),
        }
    }

    /// Applies the flag that turns Vulkan's value of a built-in input into Direct3D's.
    fn adjusted(&mut self, b: &mut Builder, spec: Spec, value: Typed) -> Typed {
        let options = b.spirv();
        let base = match spec.builtin {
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
