//! The IR's types and constants in SPIR-V, and values that carry their IR type.
//!
//! A float matrix with at least two rows and two columns is a SPIR-V matrix, and any other such matrix an array of its
//! rows. A matrix of one row or one column is a vector or a scalar. These types have no layout: see [`super::storage`].

use rspirv::spirv::{Capability, Decoration, GlslStd450Op, Op, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{addresses, inline_decorations};
use crate::base::{IdMap, Span, limits};
use crate::ir::{Constant, ConstantId, Context};
use crate::reflect::Placements;
use crate::spirv::module::composite::{self, Note};
use crate::spirv::module::features;
use crate::spirv::module::writer::{Id, Literal, Words, Writer, ids};
use crate::target::{Options, SpirvOptions, Stage};
use crate::types::{Scalar, Shape, StructId, Ty, TyKind, Types};

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub id: Word,
    pub ty: Ty,
    /// The bits of a scalar constant.
    pub bits: Option<u64>,
}

impl Typed {
    pub fn new(id: Word, ty: Ty) -> Typed {
        Typed { id, ty, bits: None }
    }
}

pub struct Builder<'m> {
    pub w: Writer,
    pub cx: &'m Context,
    pub options: &'m Options,
    /// Filled in only when reflection is asked for.
    pub placements: Placements,
    /// Of the entry point that is being written. An exported function has none.
    pub stage: Option<Stage>,
    types: FxHashMap<Ty, Word>,
    constants: IdMap<Constant, Word>,
}

/// A row index picks nothing out of such a matrix: it is its row.
pub fn is_single_row(ty: Ty) -> bool {
    matches!(ty.as_numeric(), Some((_, Shape::Matrix(1, _))))
}

/// Whether the type is a scalar or a vector in SPIR-V.
pub fn is_flat(ty: Ty) -> bool {
    ty.as_numeric()
        .is_some_and(|(_, shape)| shape.grid().0 == 1 || shape.grid().1 == 1)
}

pub fn is_spirv_matrix(ty: Ty) -> bool {
    ty.is_matrix() && !is_flat(ty) && ty.element().is_float()
}

/// As in DXC, an instance of a template has the template's name.
pub fn struct_name(types: &Types, id: StructId) -> &str {
    types[id].name.split('<').next().unwrap_or_default()
}

impl<'m> Builder<'m> {
    /// `start` is where to report what the options alone rule out.
    pub fn new(cx: &'m Context, options: &'m Options, start: Span) -> Builder<'m> {
        let mut w = Writer::new(options.profile.model, options.spirv.max_id);
        w.span = start;
        w.features.take_inline(&cx.inline);
        if options.spirv.vulkan_memory_model {
            w.need(Capability::VulkanMemoryModel);
        }
        Builder {
            w,
            cx,
            options,
            placements: Placements::default(),
            stage: None,
            types: FxHashMap::default(),
            constants: IdMap::default(),
        }
    }

    pub fn spirv(&self) -> &'m SpirvOptions {
        &self.options.spirv
    }

    /// The N of SPIR-V 1.N.
    pub fn version(&self) -> u8 {
        self.spirv().env.spirv_minor()
    }

    /// Whether the module is in Vulkan's memory model, where each access says which other threads it is coherent with.
    pub fn has_memory_model(&self) -> bool {
        self.w.features.has(Capability::VulkanMemoryModel)
    }

    pub fn ty(&mut self, ty: Ty) -> Word {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let made = self.declare_type(ty);
        self.types.insert(ty, made);
        made
    }

    fn declare_type(&mut self, ty: Ty) -> Word {
        let types = &self.cx.types;
        match types.kind(ty) {
            TyKind::Numeric(Scalar::Address, _) => self.ty(addresses::HALVES),
            TyKind::Numeric(scalar, shape) if shape.count() == 1 => self.scalar_type(scalar),
            TyKind::Numeric(scalar, shape) if is_flat(ty) => {
                let element = self.scalar_type(scalar);
                composite::vector_type(&mut self.w, element, shape.count().into())
            }
            TyKind::Numeric(scalar, shape) => {
                let (row, rows) = (self.ty(types.part(ty, 0)), shape.grid().0.into());
                if scalar.is_float() {
                    self.w
                        .global(Op::TypeMatrix, None, &[Id(row), Literal(rows)])
                } else {
                    self.array_type(row, Some(rows))
                }
            }
            TyKind::Array(element, length) => {
                let element = self.ty(element);
                self.array_type(element, length)
            }
            TyKind::Struct(id) => {
                let fields = &types[id].fields;
                let members: Vec<Word> = fields.iter().map(|field| self.ty(field.ty)).collect();
                let made = self.struct_type(&members, struct_name(types, id));
                for (index, field) in (0..).zip(fields) {
                    self.w.name_member(made, index, &field.name);
                    inline_decorations::decorate_field(self, made, index, id, index);
                }
                made
            }
            TyKind::Spirv(index) => inline_decorations::declare_type(self, types.spirv_type(index)),
            TyKind::Void => self.w.global(Op::TypeVoid, None, &[]),
            other => unreachable!("no value has the type {other:?}"),
        }
    }

    fn scalar_type(&mut self, scalar: Scalar) -> Word {
        let bits = scalar.bits();
        match (scalar.is_float(), bits) {
            (true, 16) => self.w.need(Capability::Float16),
            (true, 64) => self.w.need(Capability::Float64),
            (false, 16) => self.w.need(Capability::Int16),
            (false, 64) => self.w.need(Capability::Int64),
            _ => {}
        }
        match scalar {
            Scalar::Bool => self.w.global(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.w.global(Op::TypeFloat, None, &[Literal(bits)]),
            _ => self.w.global(
                Op::TypeInt,
                None,
                &[Literal(bits), Literal(scalar.is_signed().into())],
            ),
        }
    }

    /// An array without a stride.
    pub fn array_type(&mut self, element: Word, length: Option<u32>) -> Word {
        match length.map(|length| self.uint(length)) {
            Some(length) => self
                .w
                .global(Op::TypeArray, None, &[Id(element), Id(length)]),
            None => self.w.global(Op::TypeRuntimeArray, None, &[Id(element)]),
        }
    }

    pub fn struct_type(&mut self, members: &[Word], name: &str) -> Word {
        self.w.hold_to(limits::SPIRV_MEMBERS, members.len());
        let id = self.w.declare(Op::TypeStruct, None, ids(members));
        self.w.name(id, name);
        id
    }

    /// Whether the type holds min-precision numbers and nothing else.
    pub fn is_relaxed(&self, ty: Ty) -> bool {
        self.cx
            .types
            .innermost(ty)
            .as_numeric()
            .is_some_and(|(scalar, _)| scalar.is_min_precision())
    }

    pub fn relax(&mut self, id: Word, ty: Ty) {
        if self.is_relaxed(ty) {
            self.w.mark(id, Decoration::RelaxedPrecision);
        }
    }

    /// The words of a literal. One narrower than a word is extended by its sign.
    pub fn literal(scalar: Scalar, bits: u64) -> impl Iterator<Item = Word> {
        let bits = if scalar.is_signed() {
            scalar.decode_int(bits) as u64
        } else {
            bits
        };
        [bits as Word, (bits >> 32) as Word]
            .into_iter()
            .take(scalar.bits().div_ceil(32) as usize)
    }

    pub fn scalar(&mut self, scalar: Scalar, bits: u64) -> Typed {
        if scalar == Scalar::Address {
            return Typed {
                bits: Some(bits),
                ..addresses::constant(self, bits)
            };
        }
        let ty = Some(self.ty(Ty::scalar(scalar)));
        let id = match scalar {
            Scalar::Bool => self.w.global(
                if bits == 0 {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                },
                ty,
                &[],
            ),
            _ => {
                let words: SmallVec<[_; 2]> = Builder::literal(scalar, bits).map(Literal).collect();
                self.w.global(Op::Constant, ty, &words)
            }
        };
        self.w.set_note(id, Note::ScalarConstant);
        Typed {
            id,
            ty: Ty::scalar(scalar),
            bits: Some(bits),
        }
    }

    pub fn uint(&mut self, number: u32) -> Word {
        self.scalar(Scalar::U32, number.into()).id
    }

    /// `number` in every lane of a scalar or a vector.
    pub fn splat(&mut self, ty: Ty, number: i64) -> Word {
        let lane = self
            .scalar(ty.element(), ty.element().encode_int(number))
            .id;
        self.vector(ty.element(), &[lane; 4][..ty.lanes().into()])
            .id
    }

    pub fn constant(&mut self, id: ConstantId) -> Typed {
        let (constant, ty) = (&self.cx.constants[id], self.cx.constants.ty(id));
        if self.constants[id] == 0 {
            let type_id = self.ty(ty);
            self.constants[id] = match constant {
                &Constant::Scalar(bits) => self.scalar(ty.element(), bits).id,
                Constant::Zero if is_flat(ty) => self.splat(ty, 0),
                Constant::Zero => composite::zero(&mut self.w, type_id),
                Constant::Undefined => composite::undefined(&mut self.w, type_id),
                Constant::Composite(parts) => {
                    let parts = parts.iter().map(|part| {
                        part.as_constant()
                            .expect("a constant's parts are constants")
                    });
                    let parts: Words = parts.map(|part| self.constant(part).id).collect();
                    if is_single_row(ty) {
                        parts[0]
                    } else {
                        composite::constant(&mut self.w, type_id, &parts)
                    }
                }
            };
        }
        let bits = if let &Constant::Scalar(bits) = constant {
            Some(bits)
        } else {
            None
        };
        Typed {
            id: self.constants[id],
            ty,
            bits,
        }
    }

    pub fn undefined(&mut self, ty: Ty) -> Typed {
        let type_id = self.ty(ty);
        Typed::new(composite::undefined(&mut self.w, type_id), ty)
    }

    pub fn op(&mut self, op: Op, ty: Ty, args: &[Word]) -> Typed {
        let type_id = self.ty(ty);
        Typed::new(self.w.emit(op, type_id, ids(args)), ty)
    }

    pub fn glsl(&mut self, op: GlslStd450Op, ty: Ty, args: &[Word]) -> Typed {
        let type_id = self.ty(ty);
        Typed::new(
            self.w.extended(
                "GLSL.std.450",
                op as Word,
                type_id,
                args.iter().copied().map(Id),
            ),
            ty,
        )
    }

    /// A 32-bit index times `scale`, plus `step`. Constants fold.
    pub fn scaled(&mut self, index: Typed, scale: u32, step: Typed) -> Typed {
        if let (Some(index), Some(step)) = (index.bits, step.bits) {
            return self.scalar(
                Scalar::U32,
                (index as u32)
                    .wrapping_mul(scale)
                    .wrapping_add(step as u32)
                    .into(),
            );
        }
        let (uint, mut id) = (self.ty(Ty::UINT), index.id);
        if scale != 1 {
            let scale = self.uint(scale);
            id = self.w.shared(Op::IMul, uint, &[Id(id), Id(scale)]);
        }
        if step.bits != Some(0) {
            id = self.w.shared(Op::IAdd, uint, &[Id(id), Id(step.id)]);
        }
        Typed::new(id, Ty::UINT)
    }

    /// A part that is out of range is undefined.
    pub fn part(&mut self, whole: Typed, index: u32) -> Typed {
        let ty = self.cx.types.part(whole.ty, index);
        if self
            .cx
            .types
            .part_count(whole.ty)
            .is_some_and(|count| index >= count)
        {
            return self.undefined(ty);
        }
        if is_single_row(whole.ty) {
            return Typed::new(whole.id, ty);
        }
        let type_id = self.ty(ty);
        Typed::new(
            composite::extract(&mut self.w, type_id, whole.id, index),
            ty,
        )
    }

    /// A part that is out of range changes nothing.
    pub fn with_part(&mut self, whole: Typed, index: u32, part: Word) -> Typed {
        let id = match self.cx.types.part_count(whole.ty) {
            Some(count) if index >= count => whole.id,
            _ if is_single_row(whole.ty) => part,
            _ => composite::insert(&mut self.w, whole.id, index, part),
        };
        Typed::new(id, whole.ty)
    }

    pub fn compose(&mut self, ty: Ty, parts: &[Word]) -> Typed {
        if ty.is_scalar() || is_single_row(ty) {
            return Typed::new(parts[0], ty);
        }
        let type_id = self.ty(ty);
        Typed::new(composite::construct(&mut self.w, type_id, parts), ty)
    }

    /// A vector of these scalars, or the only one.
    pub fn vector(&mut self, element: Scalar, lanes: &[Word]) -> Typed {
        self.compose(Ty::vector(element, lanes.len() as u8), lanes)
    }

    /// The scalars of a value, in order.
    pub fn scalars(&mut self, value: Typed) -> SmallVec<[Typed; 4]> {
        let Some(count) = self.cx.types.part_count(value.ty) else {
            return [value].into_iter().collect();
        };
        let mut scalars = SmallVec::new();
        for index in 0..count {
            let part = self.part(value, index);
            scalars.extend(self.scalars(part));
        }
        scalars
    }

    /// A value whose scalars, in order, are what `next` gives for their types.
    pub fn assemble(&mut self, ty: Ty, next: &mut impl FnMut(&mut Self, Scalar) -> Word) -> Typed {
        let Some(count) = self.cx.types.part_count(ty) else {
            return Typed::new(next(self, ty.element()), ty);
        };
        let parts: Words = (0..count)
            .map(|index| self.assemble(self.cx.types.part(ty, index), next).id)
            .collect();
        self.compose(ty, &parts)
    }

    /// Applies an op that SPIR-V has only for scalars.
    pub fn each_lane(
        &mut self,
        value: Typed,
        mut op: impl FnMut(&mut Self, Typed) -> Typed,
    ) -> Typed {
        let results: SmallVec<[Typed; 4]> = self
            .scalars(value)
            .into_iter()
            .map(|lane| op(self, lane))
            .collect();
        self.vector(
            results[0].ty.element(),
            &results.iter().map(|result| result.id).collect::<Words>(),
        )
    }
}

/// What a pipeline's stages need. As in DXC, NVIDIA's older extension is used only when it is asked for.
pub fn ray_tracing_capability(b: &Builder) -> Capability {
    let is_nv = features::is_listed(b.spirv(), features::NV_RAY_TRACING);
    if is_nv {
        Capability::RayTracingNV
    } else {
        Capability::RayTracingKHR
    }
}
