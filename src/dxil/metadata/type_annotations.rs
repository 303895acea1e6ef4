//! `dx.typeAnnotations`: the LLVM type of each buffer's contents, and what HLSL says of each field.
//!
//! A reader takes a constant buffer's offsets from the annotations, and a structured buffer's from the type, so the
//! types hold matrices as memory does, and every scalar at its width in a buffer.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::Span;
use crate::dxil::interface::component_type;
use crate::dxil::llvm::types::{F16, F32, F64, I1, I16, I32, I64, Type, TypeKind};
use crate::dxil::llvm::{MdNode, Module};
use crate::ir::{Context, GlobalId};
use crate::reflect::Usage;
use crate::target::Majorness;
use crate::types::{Field, LayoutRule, Resource, Scalar, Shape, StructId, Ty, TyKind};

mod tag {
    pub const STRUCTS: u32 = 0;
    pub const MATRIX: u32 = 2;
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    pub const USED: u32 = 9;
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

/// Tags, each followed by its value.
type Tagged = SmallVec<[MdNode; 10]>;

/// Makes the LLVM types of resources for reflection, and collects the annotations of their structs.
pub struct TypeAnnotator<'a> {
    pub module: &'a mut Module,
    cx: &'a Context,
    usage: &'a Usage,
    /// Of structs, and of resources other than constant buffers.
    known: FxHashMap<Ty, Type>,
    /// Each type by its name, with its annotation if it has one.
    names: FxHashMap<String, (Type, Option<MdNode>)>,
    /// A value of each type, followed by its annotation.
    annotations: Vec<MdNode>,
}

impl<'a> TypeAnnotator<'a> {
    pub fn new(module: &'a mut Module, cx: &'a Context, usage: &'a Usage) -> TypeAnnotator<'a> {
        let (known, names, annotations) = Default::default();
        TypeAnnotator {
            module,
            cx,
            usage,
            known,
            names,
            annotations,
        }
    }

    /// Returns the operand of `dx.typeAnnotations`, if any struct was annotated.
    pub fn finish(self) -> Option<MdNode> {
        let tag = self.module.md_i32(tag::STRUCTS);
        (!self.annotations.is_empty()).then(|| {
            self.module
                .md_tuple([tag].into_iter().chain(self.annotations))
        })
    }

    /// Returns the LLVM type of a resource's variable, and annotates the structs in it.
    pub fn resource_type(&mut self, id: GlobalId) -> Type {
        let (types, global, usage) = (&self.cx.types, &self.cx.globals[id], self.usage);
        let ty = types.innermost(global.ty);
        let resource = types.as_resource(ty).expect("a resource's type");
        let one = match types.as_struct(resource.element) {
            Some(block) if global.name == "$Globals" => {
                let qualify = |field: &Field| Field {
                    name: self.qualified(&field.name, field.span),
                    ..field.clone()
                };
                let (fields, laid): (Vec<_>, _) = (
                    types[block].fields.iter().map(qualify).collect(),
                    types.struct_layout(block, LayoutRule::Registers),
                );
                self.annotated(
                    &global.name,
                    laid.layout.size,
                    &fields,
                    &laid.offsets,
                    |at| usage.has_member(id, at),
                )
            }
            Some(block) if types[block].is_block => {
                self.structure(block, &global.name, |at| usage.has_member(id, at))
            }
            _ if resource.holds_constants() => self.wrapper(&global.name, &global.name, resource),
            _ => self.known.get(&ty).copied().unwrap_or_else(|| {
                let made = self.view(ty, resource);
                *self.known.entry(ty).or_insert(made)
            }),
        };
        self.arrays(global.ty, one)
    }

    fn qualified(&self, name: &str, declaration: Span) -> String {
        [
            self.cx
                .types
                .qualifiers
                .get(&declaration)
                .map_or("", String::as_str),
            name,
        ]
        .concat()
    }

    fn view(&mut self, ty: Ty, resource: Resource) -> Type {
        let name = format!("class.{}", self.cx.types.name(ty));
        if resource.is_structured() {
            return self.wrapper(&name, "h", resource);
        }
        let texel = if resource.element.is_numeric() {
            self.ty(resource.element, Majorness::Row)
        } else {
            I32
        };
        self.named(&name, vec![texel], None)
    }

    /// A struct whose one field is a buffer's element.
    fn wrapper(&mut self, name: &str, field: &str, buffer: Resource) -> Type {
        let field = Field {
            majorness: buffer.majorness,
            ..Field::new(field, buffer.element, Span::NONE)
        };
        let size = self
            .cx
            .types
            .layout(field.ty, field.majorness, LayoutRule::Registers)
            .size;
        self.annotated(name, size, &[field], &[0], |_| false)
    }

    fn structure(&mut self, id: StructId, name: &str, is_used: impl Fn(u32) -> bool) -> Type {
        let (types, laid) = (
            &self.cx.types,
            self.cx.types.struct_layout(id, LayoutRule::Registers),
        );
        self.annotated(
            name,
            laid.layout.size,
            &types[id].fields,
            &laid.offsets,
            is_used,
        )
    }

    fn annotated(
        &mut self,
        name: &str,
        size: u32,
        fields: &[Field],
        offsets: &[u32],
        is_used: impl Fn(u32) -> bool,
    ) -> Type {
        let (mut members, mut annotation) = (
            Vec::with_capacity(fields.len()),
            Vec::with_capacity(fields.len() + 1),
        );
        annotation.push(self.module.md_i32(size));
        for ((at, field), &offset) in (0..).zip(fields).zip(offsets) {
            members.push(self.ty(field.declared, field.majorness));
            annotation.push(self.field(field, offset, is_used(at)));
        }
        let annotation = self.module.md_tuple(annotation);
        self.named(name, members, Some(annotation))
    }

    /// Readers take the prefix off. It keeps these types apart from the code's own.
    fn named(&mut self, name: &str, members: Vec<Type>, annotation: Option<MdNode>) -> Type {
        let mut name = format!("hostlayout.{name}");
        while let Some(&(rival, its_annotation)) = self.names.get(&name) {
            if its_annotation == annotation && self.module.types[rival].contained_types() == members
            {
                return rival;
            }
            name = format!("{name}.{}", self.names.len());
        }
        let ty = self.module.types.named_struct(&name, members);
        self.names.insert(name, (ty, annotation));
        if let Some(annotation) = annotation {
            let value = self.module.undef(ty);
            self.annotations
                .extend([self.module.md_value(value), annotation]);
        }
        ty
    }

    /// `innermost` inside the array levels of `ty`.
    fn arrays(&mut self, ty: Ty, innermost: Type) -> Type {
        let TyKind::Array(element, length) = self.cx.types.kind(ty) else {
            return innermost;
        };
        let element = self.arrays(element, innermost);
        self.module.types.array(element, length.unwrap_or(0))
    }

    fn ty(&mut self, ty: Ty, majorness: Majorness) -> Type {
        let (types, inner) = (&self.cx.types, self.cx.types.innermost(ty));
        let one = match types.kind(inner) {
            TyKind::Numeric(scalar, shape) => self.numeric(scalar, shape, majorness),
            TyKind::Enum(id) => stored(types[id].underlying),
            TyKind::Struct(id) => self.known.get(&inner).copied().unwrap_or_else(|| {
                let name = if types[id].name.starts_with('(') {
                    "anon"
                } else {
                    &types[id].name
                };
                let made = self.structure(
                    id,
                    &format!("struct.{}", self.qualified(name, types[id].span)),
                    |_| false,
                );
                *self.known.entry(inner).or_insert(made)
            }),
            _ => self.module.types.intern(TypeKind::Struct(None, Vec::new())),
        };
        self.arrays(ty, one)
    }

    fn numeric(&mut self, scalar: Scalar, shape: Shape, majorness: Majorness) -> Type {
        let (vectors, lanes) = match shape {
            Shape::Scalar => return stored(scalar),
            Shape::Matrix(rows, columns) if majorness == Majorness::Column => (columns, rows),
            _ => shape.grid(),
        };
        let vector = self
            .module
            .types
            .intern(TypeKind::Vector(stored(scalar), lanes.into()));
        if vectors == 1 {
            vector
        } else {
            self.module.types.array(vector, vectors.into())
        }
    }

    fn field(&mut self, field: &Field, offset: u32, is_used: bool) -> MdNode {
        let mut tagged = self.member(
            if field.bit_fields.is_empty() {
                &field.name
            } else {
                ""
            },
            field.ty,
            offset,
        );
        let module = &mut *self.module;
        match self.cx.types.innermost(field.declared).as_numeric() {
            Some((_, Shape::Vector(lanes))) => {
                tagged.extend([tag::VECTOR_SIZE, lanes.into()].map(|it| module.md_i32(it)))
            }
            Some((_, Shape::Matrix(rows, columns))) => {
                let orientation = if field.majorness == Majorness::Row {
                    1
                } else {
                    2
                };
                tagged.extend([
                    module.md_i32(tag::MATRIX),
                    module.md_i32_tuple([rows.into(), columns.into(), orientation]),
                ]);
            }
            _ => {}
        }
        if is_used {
            tagged.extend([module.md_i32(tag::USED), module.md_scalar(I1, 1)]);
        }
        if !field.bit_fields.is_empty() {
            let bit_fields = field.bit_fields.iter().map(|bits| {
                let mut tagged = self.member(&bits.name, field.ty, bits.offset.into());
                tagged.extend(
                    [tag::BIT_WIDTH, bits.width.into()].map(|word| self.module.md_i32(word)),
                );
                self.module.md_tuple(tagged)
            });
            let bit_fields: Vec<_> = bit_fields.collect();
            tagged.extend([
                self.module.md_i32(tag::BIT_FIELDS),
                self.module.md_tuple(bit_fields),
            ]);
        }
        self.module.md_tuple(tagged)
    }

    fn member(&mut self, name: &str, ty: Ty, offset: u32) -> Tagged {
        let (module, mut tagged) = (&mut *self.module, Tagged::new());
        if !name.is_empty() {
            tagged.extend([module.md_i32(tag::NAME), module.md_string(name)]);
        }
        tagged.extend([tag::OFFSET, offset].map(|word| module.md_i32(word)));
        if let Some((scalar, _)) = self.cx.types.innermost(ty).as_numeric() {
            tagged.extend(
                [tag::COMPONENT_TYPE, component_type(scalar, None)].map(|word| module.md_i32(word)),
            );
        }
        tagged
    }
}

fn stored(scalar: Scalar) -> Type {
    let widths = if scalar.is_float() {
        [F16, F32, F64]
    } else {
        [I16, I32, I64]
    };
    widths[scalar.stored().bits() as usize / 32]
}
