//! Writes the contents of each constant, texture and structured buffer as an HLSL struct.
//!
//! ```text
//! ; cbuffer Light
//! ; {
//! ;
//! ;   struct Light
//! ;   {
//! ;
//! ;       float3 color;                                 ; Offset:    0
//! ;       float range;                                  ; Offset:   12
//! ;
//! ;   } Light;                                          ; Offset:    0 Size:    16
//! ;
//! ; }
//! ```
//!
//! The LLVM type of a buffer gives its structs and arrays, and the type annotations give the names
//! and the HLSL types of the fields. A struct is written in full wherever it is used, so a few
//! types can stand for any amount of text. The walk keeps its own stack, and each of its steps
//! writes a line, so the limit on the length of the comment also limits the time.

use super::comment::left_aligned;
use super::{Comment, Result};
use crate::base::IdMap;
use crate::reader::ReadError;
use crate::reader::bitcode::{Module, Type, TypeId};
use crate::reader::metadata::{DxilMetadata, FieldAnnotation, ResourceShape, StoredResource};
use crate::reader::type_layout::TypeLayouts;

/// The indent of a buffer's outermost struct, and what each level of nesting adds to it.
const FIRST_INDENT: usize = 3;
const INDENT_STEP: usize = 4;

/// The width of a declaration with its indent, after which the offset is written.
const DECLARATION_WIDTH: usize = 53;

/// What stands for the contents of a buffer in a shader that is stripped of its reflection.
const NO_ANNOTATION: &str = "(type annotation not present)";

/// The name that is given to an element of a structured buffer.
const ELEMENT_NAME: &str = "$Element";

/// The names of each of DXIL's `ComponentType`s, in the order of their numbers: with native 16-bit
/// types, and with minimum precision.
#[rustfmt::skip]
const SCALAR_NAMES: [(&str, &str); 19] = [
    ("unknown", "unknown"),
    ("bool", "bool"),
    ("int16_t", "min16i"),
    ("uint16_t", "min16ui"),
    ("int", "int"),
    ("uint", "uint"),
    ("int64_t", "int64_t"),
    ("uint64_t", "uint64_t"),
    ("half", "min16float"),
    ("float", "float"),
    ("double", "double"),
    ("snorm_half", "snorm_min16f"),
    ("unorm_half", "unorm_min16f"),
    ("snorm_float", "snorm_float"),
    ("unorm_float", "unorm_float"),
    ("snorm_double", "snorm_double"),
    ("unorm_double", "unorm_double"),
    ("int8_t_packed", "int8_t_packed"),
    ("uint8_t_packed", "uint8_t_packed"),
];

pub fn write(comment: &mut Comment, module: &Module, metadata: &DxilMetadata) -> Result {
    comment.title("Buffer Definitions:")?;
    let mut writer = BufferWriter {
        comment,
        module,
        metadata,
        layouts: TypeLayouts::of(module),
        arrays: flatten_arrays(module),
        open_structs: Vec::new(),
    };
    for resource in metadata.resources.all() {
        writer.write_buffer(resource)?;
    }
    Ok(())
}

/// An array of any number of dimensions, seen as an array of one.
#[derive(Clone, Copy)]
struct FlatArray {
    /// The type of the elements, which is no array.
    element: TypeId,
    length: u32,
    dimensions: usize,
}

/// Flattens each array type of a module.
fn flatten_arrays(module: &Module) -> IdMap<Type, Option<FlatArray>> {
    let mut arrays: IdMap<Type, Option<FlatArray>> = IdMap::default();
    // A type refers only to those before it, which are flattened by then.
    for (id, ty) in module.types.iter() {
        if let Type::Array { element, length } = *ty {
            let inner = arrays[element].unwrap_or(FlatArray {
                element,
                length: 1,
                dimensions: 0,
            });
            arrays[id] = Some(FlatArray {
                element: inner.element,
                length: inner.length.wrapping_mul(length as u32),
                dimensions: inner.dimensions + 1,
            });
        }
    }
    arrays
}

/// Where the offsets of a struct's fields come from.
#[derive(Clone, Copy)]
enum OffsetSource {
    /// The type annotations, which have the offsets in a constant buffer.
    Annotations,
    /// LLVM's data layout, which a structured buffer follows.
    DataLayout,
}

/// Where a value is in its buffer.
#[derive(Clone, Copy)]
struct Extent {
    offset: u32,
    /// The size in bytes of a whole buffer or element. It is 0 for a field, and is then not shown.
    size: u32,
}

/// A struct whose opening brace has been written, but not its closing brace.
struct OpenStruct {
    ty: TypeId,
    /// The text between the closing brace and the semicolon.
    declarator: String,
    extent: Extent,
    next_field: usize,
}

struct BufferWriter<'a> {
    comment: &'a mut Comment,
    module: &'a Module,
    metadata: &'a DxilMetadata<'a>,
    layouts: TypeLayouts,
    arrays: IdMap<Type, Option<FlatArray>>,
    /// The structs around the next line, the outermost first.
    open_structs: Vec<OpenStruct>,
}

impl BufferWriter<'_> {
    /// Writes the definition of a resource, if it is a buffer that has one.
    fn write_buffer(&mut self, resource: &StoredResource) -> Result {
        let heading = match resource.shape {
            ResourceShape::CBuffer => "cbuffer",
            ResourceShape::TBuffer => "tbuffer",
            ResourceShape::StructuredBuffer => "Resource bind info for",
            _ => return Ok(()),
        };
        self.comment.line(format!("{heading} {}", resource.name))?;
        self.comment.line("{")?;
        self.comment.blank_line()?;
        if resource.shape == ResourceShape::StructuredBuffer {
            self.write_structured_element(resource)?;
        } else {
            self.write_constants(resource)?;
        }
        self.comment.line("}")?;
        self.comment.blank_line()
    }

    /// Writes the members of a `cbuffer` or a `tbuffer`.
    fn write_constants(&mut self, buffer: &StoredResource) -> Result {
        let ty = self.without_arrays(buffer.ty);
        let is_cbuffer = buffer.shape == ResourceShape::CBuffer;
        let Some(annotation) = self.metadata.annotations.get(&ty) else {
            if is_cbuffer {
                self.write_bytes(buffer.size_or_stride)?;
            } else {
                self.line(NO_ANNOTATION)?;
            }
            return self.comment.blank_line();
        };
        // The record of a `tbuffer` has no size.
        let size = if is_cbuffer {
            buffer.size_or_stride
        } else {
            annotation.size
        };
        self.open_struct(ty, buffer.name.into(), Extent { offset: 0, size })?;
        self.finish_structs(OffsetSource::Annotations)
    }

    /// Writes one element of a structured buffer, whose type is a struct around that element.
    fn write_structured_element(&mut self, buffer: &StoredResource) -> Result {
        let annotations = &self.metadata.annotations;
        let wrapper = self.without_arrays(buffer.ty);
        let element = self.module.types[wrapper]
            .member(0)
            .ok_or_else(|| ReadError::new("the type of a structured buffer is damaged"))?;

        if self.is_struct(element) && !self.is_matrix(element) {
            let size = self.layouts.size(element);
            if !annotations.contains_key(&element) {
                return self.write_bytes(size);
            }
            self.open_struct(element, ELEMENT_NAME.into(), Extent { offset: 0, size })?;
            return self.finish_structs(OffsetSource::DataLayout);
        }

        // The HLSL type of any other element is in the annotation of the wrapper's field.
        let size = self.layouts.size(wrapper);
        if let Some(annotation) = annotations.get(&wrapper)
            && let Some(field) = annotation.fields.first()
        {
            self.write_field(element, field, ELEMENT_NAME, Extent { offset: 0, size })?;
            // DXC gives an array of structs the offsets that it would have in a constant buffer.
            self.finish_structs(OffsetSource::Annotations)?;
        } else {
            self.write_bytes(size)?;
        }
        self.comment.blank_line()
    }

    /// Writes the line for contents of which only the size is known.
    fn write_bytes(&mut self, size: u32) -> Result {
        self.line(&format!("[{size} x i8] {NO_ANNOTATION}"))
    }

    /// Writes the lines that come before the fields of a struct.
    fn open_struct(&mut self, ty: TypeId, declarator: String, extent: Extent) -> Result {
        let name = self.module.types[ty].struct_name().unwrap_or_default();
        self.line(&format!("struct {name}"))?;
        self.line("{")?;
        self.comment.blank_line()?;
        self.open_structs.push(OpenStruct {
            ty,
            declarator,
            extent,
            next_field: 0,
        });
        if !self.metadata.annotations.contains_key(&ty) {
            self.line("/* empty struct */")?;
        }
        Ok(())
    }

    /// Writes the remaining fields of the open structs, and closes each after its last field.
    fn finish_structs(&mut self, offsets: OffsetSource) -> Result {
        while let Some(mut innermost) = self.open_structs.pop() {
            let index = innermost.next_field;
            let annotation = self.metadata.annotations.get(&innermost.ty);
            let field = annotation.and_then(|annotation| annotation.fields.get(index));
            let field_type = self.module.types[innermost.ty].member(index as u64);
            let (Some(field), Some(field_type)) = (field, field_type) else {
                self.close_struct(&innermost)?;
                continue;
            };

            // DXC takes an offset that is absent for -1.
            let offset_in_struct = match offsets {
                OffsetSource::Annotations => field.offset.unwrap_or(u32::MAX),
                OffsetSource::DataLayout => self.layouts.field_offsets(innermost.ty)[index],
            };
            let offset = innermost.extent.offset.wrapping_add(offset_in_struct);
            innermost.next_field += 1;
            self.open_structs.push(innermost);
            self.write_field(field_type, field, field.name, Extent { offset, size: 0 })?;
        }
        Ok(())
    }

    fn close_struct(&mut self, finished: &OpenStruct) -> Result {
        self.line("")?;
        self.write_declaration(&format!("}} {};", finished.declarator), finished.extent)?;
        self.comment.blank_line()
    }

    /// Writes a field's declaration. If the field holds structs, this only opens the struct.
    fn write_field(
        &mut self,
        ty: TypeId,
        field: &FieldAnnotation,
        name: &str,
        extent: Extent,
    ) -> Result {
        let element = self.without_arrays(ty);
        let declarator = match self.shown_length(ty, field) {
            0 => name.to_owned(),
            length => format!("{name}[{length}]"),
        };
        if field.matrix.is_none() {
            let extent = Extent { size: 0, ..extent };
            if self.is_struct(ty) {
                return self.open_struct(ty, declarator, extent);
            }
            if self.is_struct(element) && !self.is_matrix(element) {
                // DXC ends an array of structs with two semicolons.
                return self.open_struct(element, declarator + ";", extent);
            }
        }
        let type_name = self.numeric_type_name(element, field);
        self.write_declaration(&format!("{type_name} {declarator};"), extent)
    }

    /// The number that is shown in brackets after a field's name, or 0 if none is.
    fn shown_length(&self, ty: TypeId, field: &FieldAnnotation) -> u32 {
        let Some(array) = self.arrays[ty] else {
            return 0;
        };
        let Some(matrix) = field.matrix else {
            return array.length;
        };
        // The last dimension is taken for that of the matrix's rows or columns.
        if array.dimensions == 1 {
            return 0;
        }
        let vectors = if matrix.is_row_major {
            matrix.rows
        } else {
            matrix.columns
        };
        array.length.checked_div(vectors).unwrap_or(0)
    }

    /// The HLSL name of a scalar, a vector or a matrix.
    fn numeric_type_name(&self, ty: TypeId, field: &FieldAnnotation) -> String {
        let &(native_name, min_precision_name) = SCALAR_NAMES
            .get(field.component_type as usize)
            .unwrap_or(&SCALAR_NAMES[0]);
        let scalar = if self.metadata.has_native_16bit() {
            native_name
        } else {
            min_precision_name
        };
        if let Some(matrix) = field.matrix {
            let order = if matrix.is_row_major { "row" } else { "column" };
            return format!("{order}_major {scalar}{}x{}", matrix.rows, matrix.columns);
        }
        match self.module.types[ty] {
            Type::Vector { length, .. } => format!("{scalar}{length}"),
            _ => scalar.to_owned(),
        }
    }

    /// Writes a line that ends with an offset, and with a size if there is one.
    fn write_declaration(&mut self, declaration: &str, extent: Extent) -> Result {
        let width = DECLARATION_WIDTH.saturating_sub(self.indent());
        let mut line = left_aligned(declaration, width);
        line.push_str(&format!("; Offset:{:5}", extent.offset));
        if extent.size != 0 {
            line.push_str(&format!(" Size: {:5}", extent.size));
        }
        self.line(&line)
    }

    /// Writes a line inside the innermost open struct.
    fn line(&mut self, text: &str) -> Result {
        self.comment.indented_line(self.indent(), text)
    }

    fn indent(&self) -> usize {
        FIRST_INDENT + INDENT_STEP * self.open_structs.len()
    }

    fn without_arrays(&self, ty: TypeId) -> TypeId {
        match self.arrays[ty] {
            Some(array) => array.element,
            None => ty,
        }
    }

    fn is_struct(&self, ty: TypeId) -> bool {
        matches!(
            self.module.types[ty],
            Type::Struct { .. } | Type::Opaque { .. }
        )
    }

    /// Whether a type is one of the structs that stand for matrices outside constant buffers.
    fn is_matrix(&self, ty: TypeId) -> bool {
        let name = self.module.types[ty].struct_name().unwrap_or_default();
        name.starts_with("class.matrix.")
    }
}
