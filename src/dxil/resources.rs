//! The resources that a shader uses, as Direct3D describes them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::builder::Builder;
use super::llvm::types::I64;
use super::llvm::{AddressSpace, Kind, Module, Type, Value};
use super::mangling;
use super::mirror::TypeMirror;
use super::ops::Op;
use super::registers::{self, Request};
use super::unique_names::UniqueNames;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{BufferOrigin, Context, GlobalId, GlobalKind};
use crate::rootsig::{Binding, BindingShape};
use crate::target::{Options, RegisterClass, ShaderModel, Stage};
use crate::types::{
    Access, Dimension, LayoutRule, Norm, Resource, ResourceKind, Scalar, StructId, Ty, Types,
};

const MOST_CONSTANT_BYTES: u32 = 65536;
const WIDEST_STRIDE: u32 = 2048;
/// As the space or the register of a library's resource: the linker is to choose.
pub const UNBOUND: u32 = u32::MAX;

#[derive(Debug)]
pub struct Record {
    /// `None` for a resource taken from a descriptor heap.
    pub global: Option<GlobalId>,
    pub name: String,
    pub span: Span,
    pub resource: Resource,
    pub coherent: bool,
    /// How many registers it takes. `None` is unbounded.
    pub count: Option<u32>,
    pub is_array: bool,
    /// The size of a constant buffer, or the stride of a structured one.
    pub bytes: u32,

    /// What the live code does with it.
    used: bool,
    pub counter_step: Option<i64>,
    pub has_64bit_atomics: bool,

    /// Its place among the resources of its class, and its registers.
    pub id: u32,
    pub space: u32,
    pub register: u32,
    /// The variable that stands for it in a library.
    pub symbol: Option<Value>,
}

/// DXIL's number for the type of a texel's or a signature's lanes.
pub fn component_type(scalar: Scalar, norm: Option<Norm>) -> u32 {
    let width = if scalar.is_min_precision() {
        0
    } else {
        scalar.bits() / 32
    };
    match norm {
        _ if scalar == Scalar::Bool => 1,
        _ if !scalar.is_float() => 2 + 2 * width + u32::from(!scalar.is_signed()),
        None => 8 + width,
        Some(norm) => 11 + 2 * width + u32::from(norm == Norm::Unsigned),
    }
}

impl Record {
    fn new(types: &Types, ty: Ty, coherent: bool, span: Span) -> Record {
        let resource = types
            .as_resource(types.innermost(ty))
            .expect("a resource's type");
        let (
            Resource {
                element, majorness, ..
            },
            count,
        ) = (resource, types.flat_length(ty));
        let rule = if resource.holds_constants() {
            LayoutRule::Registers
        } else {
            LayoutRule::Packed
        };
        Record {
            global: None,
            name: types.name(ty),
            span,
            resource,
            coherent: coherent && resource.is_writable(),
            count,
            is_array: types.innermost(ty) != ty,
            symbol: None,
            bytes: types.layout(element, majorness, rule).size,
            used: false,
            counter_step: None,
            has_64bit_atomics: false,
            id: 0,
            space: 0,
            register: 0,
        }
    }

    pub fn class(&self) -> RegisterClass {
        self.resource.register_class()
    }

    pub fn last_register(&self) -> u32 {
        self.count.map_or(u32::MAX, |count| {
            self.register.wrapping_add(count.saturating_sub(1))
        })
    }

    pub fn has_counter(&self) -> bool {
        self.counter_step.is_some()
    }

    pub fn is_ordered(&self) -> bool {
        self.resource.access == Access::RasterOrdered
    }

    /// DXIL's number for the resource's shape.
    pub fn kind(&self) -> u32 {
        match self.resource.kind {
            ResourceKind::Image(Dimension::D1) => 1,
            ResourceKind::Image(Dimension::D2) | ResourceKind::SubpassInput => 2,
            ResourceKind::Image(Dimension::D2Ms) | ResourceKind::SubpassInputMs => 3,
            ResourceKind::Image(Dimension::D3) => 4,
            ResourceKind::Image(Dimension::Cube) => 5,
            ResourceKind::Image(Dimension::D1Array) => 6,
            ResourceKind::Image(Dimension::D2Array) => 7,
            ResourceKind::Image(Dimension::D2MsArray) => 8,
            ResourceKind::Image(Dimension::CubeArray) => 9,
            ResourceKind::Image(Dimension::Buffer) => 10,
            ResourceKind::ByteAddress => 11,
            ResourceKind::Structured | ResourceKind::Append | ResourceKind::Consume => 12,
            ResourceKind::ConstantBuffer => 13,
            ResourceKind::Sampler | ResourceKind::ComparisonSampler => 14,
            ResourceKind::TextureBuffer => 15,
            ResourceKind::AccelerationStructure => 16,
            ResourceKind::Feedback(dimension) => 17 + u32::from(dimension.is_array()),
        }
    }

    /// The component type of a typed resource. 64-bit lanes and the registers of a texture buffer are read as `uint`.
    pub fn component_type(&self) -> Option<u32> {
        match self.resource.kind {
            ResourceKind::Image(_) if self.resource.element.element().bits() < 64 => Some(
                component_type(self.resource.element.element(), self.resource.norm),
            ),
            ResourceKind::Image(_) | ResourceKind::TextureBuffer => {
                Some(component_type(Scalar::U32, None))
            }
            _ => None,
        }
    }

    pub fn feedback_type(&self) -> Option<u32> {
        matches!(self.resource.kind, ResourceKind::Feedback(_))
            .then_some(self.resource.samples.into())
    }

    /// The lanes of a texel.
    pub fn component_count(&self) -> u32 {
        self.resource
            .dimension()
            .map_or(0, |_| self.resource.element.lanes().into())
    }

    /// What `annotateHandle` says about it.
    pub fn properties(&self) -> [u32; 2] {
        let resource = self.resource;
        let last_flag = self.has_counter() || resource.kind == ResourceKind::ComparisonSampler;
        let flags = (12..).zip([
            resource.is_writable(),
            self.is_ordered(),
            self.coherent,
            last_flag,
        ]);
        let detail = match self
            .component_type()
            .filter(|_| resource.dimension().is_some())
        {
            Some(component) => {
                component | self.component_count() << 8 | u32::from(resource.samples) << 16
            }
            None => self.feedback_type().unwrap_or(self.bytes),
        };
        [
            flags.fold(self.kind(), |word, (bit, set)| word | u32::from(set) << bit),
            detail,
        ]
    }

    /// `element`, or an array of it if the resource is one. An array of any rank is one range.
    pub fn spread(&self, module: &mut Module, element: Type) -> Type {
        if self.is_array {
            module.types.array(element, self.count.unwrap_or(0))
        } else {
            element
        }
    }

    /// The LLVM type that it is declared with.
    pub fn declared_type(
        &self,
        cx: &Context,
        module: &mut Module,
        mirror: &mut TypeMirror,
    ) -> Type {
        let declared = cx.globals[self.global.expect("a bound resource is a global")].ty;
        let element = mirror.mirror(module, cx.types.innermost(declared));
        self.spread(module, element)
    }

    pub fn binding(&self) -> Binding<'_> {
        let shape = match self.component_type().or(self.feedback_type()) {
            Some(_) => BindingShape::Typed,
            None if self.has_counter() => BindingShape::Counted,
            None => BindingShape::Plain,
        };
        let Record {
            span,
            space,
            register: first,
            count,
            ..
        } = *self;
        Binding {
            name: &self.name,
            span,
            class: self.class(),
            space,
            first,
            count,
            shape,
        }
    }

    fn check(&self, stage: Option<Stage>, model: ShaderModel) -> Result<()> {
        let (name, resource) = (&self.name, self.resource);
        let message = if self.is_ordered() && stage.is_some_and(|stage| stage != Stage::Pixel) {
            format!("`{name}` is rasterizer-ordered, so only a pixel shader can use it")
        } else if model < ShaderModel(7)
            && resource.is_writable()
            && resource.dimension().is_some_and(|it| it.is_multisampled())
        {
            format!("`{name}` is writable and multisampled, which needs shader model 6.7 or later")
        } else if self.has_counter() && self.coherent {
            format!("`{name}` cannot be `globallycoherent` and have its counter used")
        } else if resource.kind == ResourceKind::ConstantBuffer && self.bytes > MOST_CONSTANT_BYTES
        {
            format!(
                "`{name}` takes {} bytes, and a constant buffer holds {MOST_CONSTANT_BYTES}",
                self.bytes
            )
        } else if resource.is_structured() && self.bytes > WIDEST_STRIDE {
            format!(
                "an element of `{name}` takes {} bytes, and the most is {WIDEST_STRIDE}",
                self.bytes
            )
        } else if resource.dimension().is_some() && self.bytes > 16 {
            format!(
                "an element of `{name}` takes {} bytes, and a texel holds 16",
                self.bytes
            )
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(Code::DxilResource, self.span, message).into())
    }
}

#[derive(Default)]
pub struct Resources {
    records: Vec<Record>,
    of_globals: FxHashMap<GlobalId, u32>,
    in_heaps: FxHashMap<(Ty, bool), u32>,
    /// The records that take registers, in the order of their IDs.
    bound: Vec<u32>,
}

impl std::ops::Index<u32> for Resources {
    type Output = Record;

    fn index(&self, index: u32) -> &Record {
        &self.records[index as usize]
    }
}

impl Resources {
    pub fn of_global(&mut self, cx: &Context, id: GlobalId) -> u32 {
        *self.of_globals.entry(id).or_insert_with(|| {
            let global = &cx.globals[id];
            let record = Record::new(
                &cx.types,
                global.ty,
                declaration(cx, id).coherent,
                global.span,
            );
            self.records.push(Record {
                global: Some(id),
                name: global.name.clone(),
                ..record
            });
            self.records.len() as u32 - 1
        })
    }

    pub fn in_heap(&mut self, types: &Types, ty: Ty, coherent: bool, span: Span) -> u32 {
        *self.in_heaps.entry((ty, coherent)).or_insert_with(|| {
            self.records.push(Record::new(types, ty, coherent, span));
            self.records.len() as u32 - 1
        })
    }

    /// The record behind a handle that has not been lowered.
    pub fn behind(&self, module: &Module, handle: Value) -> Option<&Record> {
        if let Kind::Handle(index) = module[handle].kind {
            Some(&self[index])
        } else {
            None
        }
    }

    pub fn bound(&self) -> impl Iterator<Item = &Record> + Clone {
        self.bound.iter().map(|&index| &self[index])
    }

    pub fn of_class(&self, class: RegisterClass) -> impl Iterator<Item = &Record> {
        self.bound().filter(move |record| record.class() == class)
    }

    /// The bound records with their indices, in the order of a container's lists.
    pub fn listed(&self) -> impl Iterator<Item = (u32, &Record)> {
        let of_class = |class| {
            self.bound
                .iter()
                .copied()
                .zip(self.bound())
                .filter(move |it| it.1.class() == class)
        };
        [
            RegisterClass::B,
            RegisterClass::S,
            RegisterClass::T,
            RegisterClass::U,
        ]
        .into_iter()
        .flat_map(of_class)
    }

    /// Notes what the live code does with each resource, drops the rest, and gives registers to those that stay.
    pub fn bind(&mut self, cx: &Context, module: &Module, options: &Options) -> Result<()> {
        let stage = options.profile.stage();
        module
            .instructions()
            .try_for_each(|instruction| self.note_use(cx, module, instruction, stage))?;
        self.records
            .iter()
            .filter(|record| record.used)
            .try_for_each(|record| record.check(stage, options.profile.model))?;
        let bound = self.in_turn(cx, options);
        // A library leaves to the linker what names no register, unless it is given a space for that.
        let allocates = stage.is_some() || options.default_space.is_some();
        let is_placed = |id: GlobalId| allocates || declaration(cx, id).register.is_some();
        let mut requests = Vec::new();
        for &(id, index) in bound.iter().filter(|each| is_placed(each.0)) {
            let (
                record @ Record {
                    name,
                    span,
                    count,
                    used,
                    ..
                },
                declared,
            ) = (&self[index], declaration(cx, id));
            let takes_default = declared.register.is_none() && !is_in_space_zero(declared);
            let space = declared
                .space
                .or(options.default_space.filter(|_| takes_default))
                .unwrap_or(0);
            let (class, register) = (record.class(), declared.register);
            requests.push(Request {
                name,
                span: *span,
                class,
                space,
                register,
                count: *count,
                used: *used,
            });
        }
        if options.dxil.reserve_unused {
            // DXC reserves registers while a texture buffer is still a constant buffer, so it holds a `b` register too.
            let is_texture_buffer =
                |index: u32| self[index].resource.kind == ResourceKind::TextureBuffer;
            let placed = bound.iter().filter(|each| is_placed(each.0)).zip(&requests);
            let named = placed
                .filter(|(each, request)| is_texture_buffer(each.1) && request.register.is_some());
            let shadows: Vec<_> = named
                .map(|(_, request)| Request {
                    class: RegisterClass::B,
                    used: false,
                    ..*request
                })
                .collect();
            requests.extend(shadows);
        }
        let mut places = registers::allocate(&requests)?.into_iter();
        let mut next_ids = [0; 4];
        for (id, index) in bound {
            let declared = declaration(cx, id);
            let open_space = declared.space.unwrap_or(if is_in_space_zero(declared) {
                0
            } else {
                UNBOUND
            });
            let (space, register) = is_placed(id)
                .then(|| places.next())
                .flatten()
                .unwrap_or((open_space, UNBOUND));
            let record = &mut self.records[index as usize];
            if !record.used {
                continue;
            }
            let next_id = &mut next_ids[record.class() as usize];
            (record.id, record.space, record.register) = (*next_id, space, register);
            *next_id += 1;
            self.bound.push(index);
        }
        Ok(())
    }

    /// The globals that are used or that reserve a register, each with its record, in the order in which DXC numbers them.
    fn in_turn(&mut self, cx: &Context, options: &Options) -> Vec<(GlobalId, u32)> {
        let mut bound = Vec::new();
        for (id, global) in cx.globals.iter() {
            let GlobalKind::Resource(declared) = &global.kind else {
                continue;
            };
            let reserves =
                options.dxil.reserve_unused && declared.register.is_some() && !declared.is_member();
            if reserves
                || self
                    .of_globals
                    .get(&id)
                    .is_some_and(|&index| self[index].used)
            {
                bound.push((id, self.of_global(cx, id)));
            }
        }
        bound.sort_by_key(|&(id, index)| (Turn::of(cx, id, &self[index]), id));
        bound
    }

    fn note_use(
        &mut self,
        cx: &Context,
        module: &Module,
        instruction: Value,
        stage: Option<Stage>,
    ) -> Result<()> {
        let (kind, ty, operands) = module.identity(instruction);
        let handle = if let Kind::Call(..) = kind {
            operands.get(1).copied()
        } else {
            Some(instruction)
        };
        let Some(Kind::Handle(index)) = handle.map(|handle| module[handle].kind) else {
            return Ok(());
        };
        let record = &mut self.records[index as usize];
        record.used = true;
        match kind {
            Kind::Call(Op::AtomicBinary | Op::AtomicCompareExchange, _) => {
                record.has_64bit_atomics |= ty == I64
            }
            Kind::Call(Op::BufferUpdateCounter, _) => {
                let step = module.signed(operands[2]);
                let earlier = std::mem::replace(&mut record.counter_step, step);
                if stage.is_some()
                    && record.global.is_some()
                    && earlier.is_some()
                    && earlier != step
                {
                    let (loc, name) = (module[instruction].loc, &record.name);
                    let message = format!(
                        "one shader cannot both increment and decrement the counter of `{name}`"
                    );
                    return Err(cx
                        .with_call_chain(
                            Diagnostic::error(Code::DxilResource, loc.span, message),
                            loc,
                        )
                        .into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives each resource of a library its variable. From shader model 6.6 that holds a handle.
    pub fn declare(
        &mut self,
        cx: &Context,
        b: &mut Builder,
        mirror: &mut TypeMirror,
        symbols: &mut UniqueNames,
    ) {
        for &index in &self.bound {
            let (record, handle) = (&mut self.records[index as usize], b.handle_type());
            let ty = match b.model.0 {
                ..6 => record.declared_type(cx, &mut b.module, mirror),
                _ => record.spread(&mut b.module, handle),
            };
            let name = match record.global.filter(|_| !record.resource.holds_constants()) {
                Some(id) => mangling::variable(&cx.types, &cx.globals[id]),
                None => record.name.clone(),
            };
            record.symbol = Some(b.module.add_global(
                symbols.claim(name),
                ty,
                AddressSpace::Private,
                None,
                true,
            ));
        }
    }
}

/// When DXC gives a resource its place among the others. Those with the same turn go in the order of their declarations.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Globals,
    Plain,
    /// Those in global structs come first, and then those of each `cbuffer`, by the rank of the code that names them.
    Member(Option<StructId>, u32, MemberTurn),
    TextureBuffer,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum MemberTurn {
    /// The parts of one struct or array go in the order of their first use.
    Part {
        variable: usize,
        position: u32,
    },
    Whole(Reverse<GlobalId>),
}

impl Turn {
    fn of(cx: &Context, id: GlobalId, record: &Record) -> Turn {
        let declared = declaration(cx, id);
        let block = declared
            .block
            .filter(|_| !record.resource.holds_constants());
        let (rank, position) = cx
            .reservations
            .ranks
            .get(&id)
            .copied()
            .unwrap_or((u32::MAX, 0));
        match declared.part_of {
            _ if declared.origin == BufferOrigin::Globals => Turn::Globals,
            _ if record.resource.kind == ResourceKind::TextureBuffer => Turn::TextureBuffer,
            Some(variable) => Turn::Member(block, rank, MemberTurn::Part { variable, position }),
            None if block.is_some() => Turn::Member(block, rank, MemberTurn::Whole(Reverse(id))),
            None => Turn::Plain,
        }
    }
}

/// Whether `-auto-binding-space` and the linker leave it in space 0.
fn is_in_space_zero(declared: &crate::ir::Binding) -> bool {
    declared.origin == BufferOrigin::Globals || declared.is_member()
}

fn declaration(cx: &Context, id: GlobalId) -> &crate::ir::Binding {
    match &cx.globals[id].kind {
        GlobalKind::Resource(binding) => binding,
        _ => unreachable!("only a resource has a record"),
    }
}
