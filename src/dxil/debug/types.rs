//! Makes the debug nodes that describe HLSL's types, in the shapes that debuggers know from DXC.
//!
//! The nodes follow DWARF, which was made for C++ and has no HLSL vectors or matrices. So these are
//! described as instances of class templates, with a member for each component:
//!
//! ```text
//! float2      DIDerivedType     typedef "float2", of
//!             DICompositeType   class "vector<float, 2>", with the members
//!             DIDerivedType     member "x" at bit 0, and member "y" at bit 32, each a
//!             DIBasicType       "float"
//! ```
//!
//! Sizes and offsets are in bits, and come from `pieces`.

use rustc_hash::FxHashMap;

use super::pieces::{alignment_in_bits, part_offset, size_in_bits};
use crate::base::Span;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugNodeKind, NamedField};
use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::{Locator, member_name};
use crate::types::{MAX_SHORT_LANES, Scalar, Shape, Ty, TyKind, Types};

// DWARF's tags, which say what a node describes.
const TAG_ARRAY: DebugField = DebugField::Number(0x01);
const TAG_CLASS: DebugField = DebugField::Number(0x02);
const TAG_MEMBER: DebugField = DebugField::Number(0x0d);
const TAG_STRUCT: DebugField = DebugField::Number(0x13);
const TAG_TYPEDEF: DebugField = DebugField::Number(0x16);
const TAG_INHERITANCE: DebugField = DebugField::Number(0x1c);
const TAG_BASE_TYPE: DebugField = DebugField::Number(0x24);
const TAG_TEMPLATE_VALUE: DebugField = DebugField::Number(0x30);

// DWARF's encodings, which say how the bits of a scalar are read.
const ENCODING_BOOLEAN: DebugField = DebugField::Number(2);
const ENCODING_FLOAT: DebugField = DebugField::Number(4);
const ENCODING_SIGNED: DebugField = DebugField::Number(5);
const ENCODING_UNSIGNED: DebugField = DebugField::Number(7);

/// An empty string, which LLVM holds as null in a debug node.
const EMPTY_STRING: DebugField = DebugField::Number(0);

/// Makes the debug node of each HLSL type, once.
pub struct DebugTypes<'a> {
    types: &'a Types,
    /// Finds the file, the line and the column of a span.
    pub locator: Locator<'a>,
    nodes: FxHashMap<Ty, MdNode>,
}

impl<'a> DebugTypes<'a> {
    pub fn new(types: &'a Types, locator: Locator<'a>) -> DebugTypes<'a> {
        DebugTypes {
            types,
            locator,
            nodes: FxHashMap::default(),
        }
    }

    /// Returns the `DIFile` of the source file with this index.
    pub fn file_node(&self, module: &mut Module, file: usize) -> MdNode {
        let fields = [
            ("filename", module.md_string(self.locator.name(file)).into()),
            ("directory", EMPTY_STRING),
        ];
        module.debug_node(DebugNodeKind::File, &fields)
    }

    /// Returns the debug node that describes a type.
    pub fn type_node(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        if let Some(&known) = self.nodes.get(&ty) {
            return known;
        }
        let node = match self.types.kind(ty) {
            TyKind::Numeric(scalar, Shape::Scalar) => make_scalar(module, scalar),
            TyKind::Numeric(scalar, shape) => self.make_vector_or_matrix(module, ty, scalar, shape),
            TyKind::Array(..) => self.make_array(module, ty),
            _ => self.make_struct(module, ty),
        };
        self.nodes.insert(ty, node);
        node
    }

    /// Describes a vector or a matrix as a typedef, such as `float4`, for an instance of the
    /// `vector` or the `matrix` template.
    fn make_vector_or_matrix(
        &mut self,
        module: &mut Module,
        ty: Ty,
        scalar: Scalar,
        shape: Shape,
    ) -> MdNode {
        let element = Ty::scalar(scalar);
        let mut members = Vec::with_capacity(shape.count().into());
        for index in 0..shape.count() {
            let name = component_name(shape, index);
            let fields = self.declaration_fields(module, TAG_MEMBER, &name, Span::NONE);
            let offset = u64::from(index) * u64::from(scalar.bits());
            members.push(self.make_member(module, fields, element, offset));
        }

        let (rows, columns) = shape.grid();
        let class_name;
        let template_arguments;
        if let Shape::Matrix(..) = shape {
            class_name = format!("matrix<{}, {rows}, {columns}>", scalar.name());
            let sizes = [("row_count", rows), ("col_count", columns)];
            template_arguments = self.make_template_arguments(module, element, &sizes);
        } else {
            class_name = format!("vector<{}, {columns}>", scalar.name());
            let sizes = [("element_count", columns)];
            template_arguments = self.make_template_arguments(module, element, &sizes);
        }
        let mut fields = self.declaration_fields(module, TAG_CLASS, &class_name, Span::NONE);
        fields.push(("templateParams", template_arguments.into()));
        let class = self.make_composite(module, fields, ty, members);

        let typedef_name = self.types.name(ty);
        let mut fields = self.declaration_fields(module, TAG_TYPEDEF, &typedef_name, Span::NONE);
        fields.push(("baseType", class.into()));
        module.debug_node(DebugNodeKind::DerivedType, &fields)
    }

    /// Makes the tuple of the arguments of `vector` or `matrix`: the element type, and then each
    /// size with the name of its template parameter.
    fn make_template_arguments(
        &mut self,
        module: &mut Module,
        element: Ty,
        sizes: &[(&str, u16)],
    ) -> MdNode {
        let fields = [
            ("name", module.md_string("element").into()),
            ("type", self.type_node(module, element).into()),
        ];
        let mut arguments = vec![module.debug_node(DebugNodeKind::TemplateTypeParameter, &fields)];

        let int_node = self.type_node(module, Ty::INT);
        for &(parameter, size) in sizes {
            let fields = [
                ("tag", TAG_TEMPLATE_VALUE),
                ("name", module.md_string(parameter).into()),
                ("type", int_node.into()),
                ("value", module.md_i32(size.into()).into()),
            ];
            arguments.push(module.debug_node(DebugNodeKind::TemplateValueParameter, &fields));
        }
        module.md_tuple(arguments)
    }

    /// Describes an array of any rank as one node, with a subrange for each dimension.
    fn make_array(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        let mut subranges = Vec::new();
        for (_, length) in self.types.dimensions(ty) {
            let count = length.unwrap_or(0);
            subranges.push(module.debug_node(DebugNodeKind::Subrange, &[("count", count.into())]));
        }
        let element = self.type_node(module, self.types.innermost(ty));
        let fields = vec![("tag", TAG_ARRAY), ("baseType", element.into())];
        self.make_composite(module, fields, ty, subranges)
    }

    /// Describes a struct. A resource is described as a struct without members.
    fn make_struct(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        let types = self.types;
        let mut members = Vec::new();
        let mut declared = Span::NONE;
        if let Some(id) = types.as_struct(ty) {
            declared = types[id].span;
            for (index, field) in (0..).zip(&types[id].fields) {
                let tag = if field.is_base {
                    TAG_INHERITANCE
                } else {
                    TAG_MEMBER
                };
                let fields = self.declaration_fields(module, tag, &member_name(field), field.span);
                let offset = part_offset(types, ty, index);
                members.push(self.make_member(module, fields, field.ty, offset));
            }
        }

        let fields = self.declaration_fields(module, TAG_STRUCT, &types.name(ty), declared);
        self.make_composite(module, fields, ty, members)
    }

    /// Returns the fields that start every named type and every member.
    ///
    /// LLVM's verifier refuses a class that names no file. So a built-in type, which is declared at
    /// `Span::NONE`, is said to be in the compiled file, as in DXC.
    fn declaration_fields(
        &mut self,
        module: &mut Module,
        tag: DebugField,
        name: &str,
        declared: Span,
    ) -> Vec<NamedField> {
        let position = self.locator.position(declared);
        let mut fields = vec![
            ("tag", tag),
            ("name", module.md_string(name).into()),
            ("file", self.file_node(module, position.file).into()),
        ];
        if position.line > 0 {
            fields.push(("line", position.line.into()));
        }
        fields
    }

    /// Makes the node for a member of type `ty` at the bit `offset`, starting with `fields`.
    fn make_member(
        &mut self,
        module: &mut Module,
        mut fields: Vec<NamedField>,
        ty: Ty,
        offset: u64,
    ) -> MdNode {
        fields.push(("baseType", self.type_node(module, ty).into()));
        fields.push(("offset", DebugField::Number(offset)));
        self.push_size_and_alignment(&mut fields, ty);
        module.debug_node(DebugNodeKind::DerivedType, &fields)
    }

    /// Makes the `DICompositeType` for `ty`, starting with `fields`. The `elements` are the members
    /// of a struct or a class, or the subranges of an array.
    fn make_composite(
        &self,
        module: &mut Module,
        mut fields: Vec<NamedField>,
        ty: Ty,
        elements: Vec<MdNode>,
    ) -> MdNode {
        self.push_size_and_alignment(&mut fields, ty);
        fields.push(("elements", module.md_tuple(elements).into()));
        module.debug_node(DebugNodeKind::CompositeType, &fields)
    }

    fn push_size_and_alignment(&self, fields: &mut Vec<NamedField>, ty: Ty) {
        let size = size_in_bits(self.types, ty);
        let alignment = alignment_in_bits(self.types, ty);
        fields.push(("size", DebugField::Number(size)));
        fields.push(("align", DebugField::Number(alignment)));
    }
}

/// Makes the `DIBasicType` of a scalar.
fn make_scalar(module: &mut Module, scalar: Scalar) -> MdNode {
    let encoding = match scalar {
        Scalar::Bool => ENCODING_BOOLEAN,
        _ if scalar.is_float() => ENCODING_FLOAT,
        _ if scalar.is_signed() => ENCODING_SIGNED,
        _ => ENCODING_UNSIGNED,
    };
    // The size and the alignment differ for a min-precision type, whose 16 bits are stored in 32.
    let fields = [
        ("tag", TAG_BASE_TYPE),
        ("name", module.md_string(scalar.name()).into()),
        ("size", scalar.precision().into()),
        ("align", scalar.bits().into()),
        ("encoding", encoding),
    ];
    module.debug_node(DebugNodeKind::BasicType, &fields)
}

/// Returns the name of a component: `x` to `w` in a vector, `c0` and on in a long vector, and `_11`
/// to `_44` in a matrix.
fn component_name(shape: Shape, index: u16) -> String {
    match shape {
        Shape::Matrix(_, columns) => format!("_{}{}", index / columns + 1, index % columns + 1),
        Shape::Vector(length) if length > MAX_SHORT_LANES => format!("c{index}"),
        _ => ["x", "y", "z", "w"][usize::from(index)].into(),
    }
}
