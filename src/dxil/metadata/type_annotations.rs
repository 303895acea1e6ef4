//! `dx.typeAnnotations`: the LLVM type of each buffer's contents, and what HLSL says of each field.
//!
//! An LLVM struct has no names or offsets for its fields. An *annotation* supplies them: it is the
//! struct's size, and then a tuple for each field in which a tag comes before each value.
//!
//! ```text
//! cbuffer Light { float3 color; float range; }
//!
//! %hostlayout.Light = type { <3 x float>, float }
//! !dx.typeAnnotations = !{!{i32 0, %hostlayout.Light undef, !1}}
//! !1 = !{i32 16, !2, !3}
//! !2 = !{NAME, !"color", OFFSET, i32 0, COMPONENT_TYPE, i32 9, VECTOR_SIZE, i32 3}
//! !3 = !{NAME, !"range", OFFSET, i32 12, COMPONENT_TYPE, i32 9}
//! ```
//!
//! A reader takes a constant buffer's offsets from the annotations, but computes a structured
//! buffer's from the LLVM type. So these types are not the ones that the code uses: they hold
//! matrices as memory does, and every scalar at its width in a buffer.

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

/// The tag that opens the list of struct annotations.
pub const STRUCT_ANNOTATIONS_TAG: u32 = 0;

/// The tags in the annotation of a field.
pub mod tag {
    /// A tuple of the rows, the columns and the orientation.
    pub const MATRIX: u32 = 2;
    /// The offset in bytes in a constant buffer, or in bits for a bit-field.
    pub const OFFSET: u32 = 3;
    pub const NAME: u32 = 6;
    pub const COMPONENT_TYPE: u32 = 7;
    /// Whether the code reads this member of a constant buffer.
    pub const USED: u32 = 9;
    /// A tuple with an annotation for each bit-field that is packed into the field.
    pub const BIT_FIELDS: u32 = 11;
    pub const BIT_WIDTH: u32 = 12;
    pub const VECTOR_SIZE: u32 = 13;
}

// The values of DXC's `MatrixOrientation`.
pub const ROW_MAJOR: u32 = 1;
const COLUMN_MAJOR: u32 = 2;

/// The operands of a field's annotation: tags, each followed by its value.
type FieldOperands = SmallVec<[MdNode; 10]>;

/// The fields of a struct, as a constant buffer lays them out.
struct StructContents<'f> {
    fields: &'f [Field],
    offsets: &'f [u32],
    size: u32,
    /// The `cbuffer` or `tbuffer` that has the fields as members. Only those can be marked as used.
    buffer: Option<GlobalId>,
}

/// A named struct type that has been made for reflection.
#[derive(Clone, Copy)]
struct DeclaredStruct {
    ty: Type,
    annotation: Option<MdNode>,
}

/// Makes the LLVM types of resources for reflection, and collects the annotations of their structs.
pub struct TypeAnnotator<'a> {
    pub module: &'a mut Module,
    cx: &'a Context,
    usage: &'a Usage,
    /// The LLVM types that have been made for structs, and for resources other than constant
    /// buffers.
    converted: FxHashMap<Ty, Type>,
    structs_by_name: FxHashMap<String, DeclaredStruct>,
    /// An `undef` of each annotated type, followed by the type's annotation.
    annotations: Vec<MdNode>,
}

impl<'a> TypeAnnotator<'a> {
    pub fn new(module: &'a mut Module, cx: &'a Context, usage: &'a Usage) -> TypeAnnotator<'a> {
        TypeAnnotator {
            module,
            cx,
            usage,
            converted: FxHashMap::default(),
            structs_by_name: FxHashMap::default(),
            annotations: Vec::new(),
        }
    }

    /// Returns the operand of `dx.typeAnnotations`, if any struct was annotated.
    pub fn finish(self) -> Option<MdNode> {
        if self.annotations.is_empty() {
            return None;
        }
        let tag = self.module.md_i32(STRUCT_ANNOTATIONS_TAG);
        let operands = std::iter::once(tag).chain(self.annotations);
        Some(self.module.md_tuple(operands))
    }

    /// Returns the LLVM type of a resource's variable, and annotates the structs in it.
    pub fn resource_type(&mut self, id: GlobalId) -> Type {
        let types = &self.cx.types;
        let global = &self.cx.globals[id];
        let ty = types.innermost(global.ty);
        let resource = types.as_resource(ty).expect("a resource's type");

        let converted = match types.as_struct(resource.element) {
            Some(members) if global.name == "$Globals" => self.globals_buffer_type(id, members),
            // A `cbuffer` or a `tbuffer`.
            Some(members) if types[members].is_block => {
                self.struct_type(&global.name, members, Some(id))
            }
            // A `ConstantBuffer<T>` or a `TextureBuffer<T>`. The struct and its one field are both
            // named after the variable.
            _ if resource.holds_constants() => {
                self.wrapper_type(&global.name, &global.name, resource)
            }
            _ => self.object_type(ty, resource),
        };
        if resource.holds_constants() && global.ty != ty {
            // DXC gives an array of these buffers one dimension, and its readers expect no more.
            let length = types.flat_length(global.ty).unwrap_or(0);
            return self.module.types.array(converted, length);
        }
        self.wrap_in_arrays(global.ty, converted)
    }

    /// Returns the type of `$Globals`, the buffer of the uniform globals. Its members have their
    /// qualified names.
    fn globals_buffer_type(&mut self, buffer: GlobalId, members: StructId) -> Type {
        let cx = self.cx;
        let mut fields = cx.types[members].fields.to_vec();
        for field in &mut fields {
            field.name = self.qualified_name(&field.name, field.span);
        }

        let struct_layout = cx.types.struct_layout(members, LayoutRule::Registers);
        let contents = StructContents {
            fields: &fields,
            offsets: &struct_layout.offsets,
            size: struct_layout.layout.size,
            buffer: Some(buffer),
        };
        self.annotated_struct(&cx.globals[buffer].name, &contents)
    }

    /// Returns a name with the scopes that enclose its declaration, as in `Lighting::sun`.
    fn qualified_name(&self, name: &str, declaration: Span) -> String {
        match self.cx.types.qualifiers.get(&declaration) {
            Some(qualifier) => format!("{qualifier}{name}"),
            None => name.into(),
        }
    }

    /// Returns the type of a resource that is not a constant buffer: a struct that is named after
    /// the HLSL type, and holds one element or texel.
    fn object_type(&mut self, ty: Ty, resource: Resource) -> Type {
        if let Some(&converted) = self.converted.get(&ty) {
            return converted;
        }
        let name = format!("class.{}", self.cx.types.name(ty));
        let converted = if resource.is_structured() {
            // `h` is the name that DXC gives to this field.
            self.wrapper_type(&name, "h", resource)
        } else if resource.element.is_numeric() {
            let texel = self.data_type(resource.element, Majorness::Row);
            let annotation = None;
            self.declare_struct(&name, vec![texel], annotation)
        } else {
            // A resource without elements, such as a sampler, holds an `i32`.
            let annotation = None;
            self.declare_struct(&name, vec![I32], annotation)
        };
        self.converted.insert(ty, converted);
        converted
    }

    /// Returns an annotated struct whose one field is a buffer's element.
    fn wrapper_type(&mut self, name: &str, field_name: &str, buffer: Resource) -> Type {
        let field = Field {
            majorness: buffer.majorness,
            ..Field::new(field_name, buffer.element, Span::NONE)
        };
        let types = &self.cx.types;
        let layout = types.layout(field.ty, field.majorness, LayoutRule::Registers);
        let contents = StructContents {
            fields: &[field],
            offsets: &[0],
            size: layout.size,
            buffer: None,
        };
        self.annotated_struct(name, &contents)
    }

    /// Returns the annotated type of an HLSL struct, or of the members of `buffer`.
    fn struct_type(&mut self, name: &str, id: StructId, buffer: Option<GlobalId>) -> Type {
        let types = &self.cx.types;
        let struct_layout = types.struct_layout(id, LayoutRule::Registers);
        let contents = StructContents {
            fields: &types[id].fields,
            offsets: &struct_layout.offsets,
            size: struct_layout.layout.size,
            buffer,
        };
        self.annotated_struct(name, &contents)
    }

    /// Converts and annotates the fields of a struct, and declares its type.
    fn annotated_struct(&mut self, name: &str, contents: &StructContents) -> Type {
        let mut members = Vec::with_capacity(contents.fields.len());
        let mut annotation = Vec::with_capacity(contents.fields.len() + 1);
        annotation.push(self.module.md_i32(contents.size));
        for (index, field) in contents.fields.iter().enumerate() {
            let is_used = match contents.buffer {
                Some(buffer) => self.usage.has_member(buffer, index as u32),
                None => false,
            };
            // `declared` is the type as it was written. In `ty`, the IR's type, an enum or a
            // `float1` has become a plain scalar.
            members.push(self.data_type(field.declared, field.majorness));
            annotation.push(self.field_annotation(field, contents.offsets[index], is_used));
        }
        let annotation = self.module.md_tuple(annotation);
        self.declare_struct(name, members, Some(annotation))
    }

    /// Returns the named struct with these members and this annotation, and adds it if it is new.
    /// If a different struct has the name, the new one gets a number after its name.
    fn declare_struct(
        &mut self,
        name: &str,
        members: Vec<Type>,
        annotation: Option<MdNode>,
    ) -> Type {
        // The prefix keeps these types apart from the code's own. Readers take it off.
        let mut name = format!("hostlayout.{name}");
        while let Some(&existing) = self.structs_by_name.get(&name) {
            if existing.annotation == annotation
                && self.module.types[existing.ty].contained_types() == members
            {
                return existing.ty;
            }
            name = format!("{name}.{}", self.structs_by_name.len());
        }

        let ty = self.module.types.named_struct(&name, members);
        self.structs_by_name
            .insert(name, DeclaredStruct { ty, annotation });
        if let Some(annotation) = annotation {
            let undef = self.module.undef(ty);
            self.annotations.push(self.module.md_value(undef));
            self.annotations.push(annotation);
        }
        ty
    }

    /// Returns `innermost` inside as many levels of array as `ty` has, with the same lengths.
    fn wrap_in_arrays(&mut self, ty: Ty, innermost: Type) -> Type {
        let TyKind::Array(element, length) = self.cx.types.kind(ty) else {
            return innermost;
        };
        let element = self.wrap_in_arrays(element, innermost);
        self.module.types.array(element, length.unwrap_or(0))
    }

    /// Returns the LLVM type that has the layout of `ty` in a buffer.
    fn data_type(&mut self, ty: Ty, majorness: Majorness) -> Type {
        let types = &self.cx.types;
        let innermost = types.innermost(ty);
        let converted = match types.kind(innermost) {
            TyKind::Numeric(scalar, shape) => self.numeric_type(scalar, shape, majorness),
            TyKind::Enum(id) => scalar_type(types[id].underlying),
            TyKind::Struct(id) => self.nested_struct_type(innermost, id),
            // Anything else, such as a resource inside a struct, takes no room.
            _ => self.module.types.intern(TypeKind::Struct(None, Vec::new())),
        };
        self.wrap_in_arrays(ty, converted)
    }

    /// Returns the annotated type of a struct inside a buffer. `ty` is the type of the struct `id`.
    fn nested_struct_type(&mut self, ty: Ty, id: StructId) -> Type {
        if let Some(&converted) = self.converted.get(&ty) {
            return converted;
        }
        // An unnamed struct has a description in parentheses in place of a name. DXC calls it
        // `anon`, without the scopes around it.
        let definition = &self.cx.types[id];
        let name = if definition.name.starts_with('(') {
            "anon".into()
        } else {
            self.qualified_name(&definition.name, definition.span)
        };
        let name = format!("struct.{name}");

        let buffer = None;
        let converted = self.struct_type(&name, id, buffer);
        self.converted.insert(ty, converted);
        converted
    }

    /// Returns the type of a scalar, a vector or a matrix. A matrix is an array of its rows or of
    /// its columns, or a plain vector if it has only one of those.
    fn numeric_type(&mut self, scalar: Scalar, shape: Shape, majorness: Majorness) -> Type {
        let component = scalar_type(scalar);
        let (vector_count, vector_length) = match shape {
            Shape::Scalar => return component,
            Shape::Matrix(rows, columns) if majorness == Majorness::Column => (columns, rows),
            _ => shape.grid(),
        };

        let types = &mut self.module.types;
        let vector = types.intern(TypeKind::Vector(component, vector_length.into()));
        if vector_count == 1 {
            vector
        } else {
            types.array(vector, vector_count.into())
        }
    }

    fn field_annotation(&mut self, field: &Field, offset: u32, is_used: bool) -> MdNode {
        // A field that holds bit-fields has no name of its own.
        let has_bit_fields = !field.bit_fields.is_empty();
        let name = if has_bit_fields { "" } else { &field.name };
        let mut operands = self.common_operands(name, field.ty, offset);

        match self.cx.types.innermost(field.declared).as_numeric() {
            Some((_, Shape::Vector(length))) => {
                self.push_number(&mut operands, tag::VECTOR_SIZE, length.into());
            }
            Some((_, Shape::Matrix(rows, columns))) => {
                let orientation = match field.majorness {
                    Majorness::Row => ROW_MAJOR,
                    Majorness::Column => COLUMN_MAJOR,
                };
                let matrix = [rows.into(), columns.into(), orientation];
                operands.push(self.module.md_i32(tag::MATRIX));
                operands.push(self.module.md_i32_tuple(matrix));
            }
            _ => {}
        }
        if is_used {
            operands.push(self.module.md_i32(tag::USED));
            operands.push(self.module.md_scalar(I1, 1));
        }
        if has_bit_fields {
            let bit_fields = self.bit_field_annotations(field);
            operands.push(self.module.md_i32(tag::BIT_FIELDS));
            operands.push(self.module.md_tuple(bit_fields));
        }
        self.module.md_tuple(operands)
    }

    fn bit_field_annotations(&mut self, field: &Field) -> Vec<MdNode> {
        let mut annotations = Vec::with_capacity(field.bit_fields.len());
        for bits in &field.bit_fields {
            let mut operands = self.common_operands(&bits.name, field.ty, bits.offset.into());
            self.push_number(&mut operands, tag::BIT_WIDTH, bits.width.into());
            annotations.push(self.module.md_tuple(operands));
        }
        annotations
    }

    /// Starts the annotation of a field or a bit-field with its name, offset and component type.
    fn common_operands(&mut self, name: &str, ty: Ty, offset: u32) -> FieldOperands {
        let mut operands = FieldOperands::new();
        if !name.is_empty() {
            operands.push(self.module.md_i32(tag::NAME));
            operands.push(self.module.md_string(name));
        }
        self.push_number(&mut operands, tag::OFFSET, offset);
        if let Some((scalar, _)) = self.cx.types.innermost(ty).as_numeric() {
            let norm = None;
            let component_type = component_type(scalar, norm);
            self.push_number(&mut operands, tag::COMPONENT_TYPE, component_type);
        }
        operands
    }

    fn push_number(&mut self, operands: &mut FieldOperands, tag: u32, number: u32) {
        operands.push(self.module.md_i32(tag));
        operands.push(self.module.md_i32(number));
    }
}

/// Returns the LLVM type that is as wide as a scalar is in a buffer, where `bool` and the
/// minimum-precision types take 32 bits.
fn scalar_type(scalar: Scalar) -> Type {
    match scalar.stored().bits() {
        16 if scalar.is_float() => F16,
        32 if scalar.is_float() => F32,
        _ if scalar.is_float() => F64,
        16 => I16,
        32 => I32,
        _ => I64,
    }
}
