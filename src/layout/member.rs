//! [`Member`], a part of a buffer together with its name and its offset.
//!
//! The layout reports see a buffer as a tree of members, which is expanded on demand. The root is
//! the whole buffer, [`Member::children`] enters a struct, and [`Member::element`] enters an array:
//!
//! ```text
//! struct Light { float3 position; float range; };
//! cbuffer Scene { uint count; Light lights[8]; };
//!
//! path                  depth   offset
//! (the root)              0        0
//! count                   1        0
//! lights                  1       16
//! lights[0].position      2       16
//! lights[0].range         2       28
//! ```
//!
//! All offsets, sizes and strides here are in bytes.

use std::ops::Range;

use crate::target::Majorness;
use crate::types::{
    Field, LayoutRule, MajornessSource, Object, Scalar, Shape, StructId, Ty, TyKind, Types,
};

/// A whole buffer, a member of a struct, or an element of an array, as one rule lays it out.
#[derive(Clone)]
pub struct Member<'t> {
    pub types: &'t Types,
    pub rule: LayoutRule,
    /// The declared name. An element has the name of its array.
    pub name: String,
    /// The expression that the shader would write for the member, such as `lights[0].range`.
    pub path: String,
    /// The text that the paths of this member's children start with. It is `path`, except for a
    /// base class, whose members are written as members of the derived struct.
    child_prefix: String,
    /// The number of structs that enclose the member.
    pub depth: usize,
    /// The type as it was declared.
    pub ty: Ty,
    /// The majorness, which matters if the member is a matrix or an array of matrices.
    pub majorness: Majorness,
    pub majorness_source: MajornessSource,
    /// The offset from the start of the buffer.
    pub offset: u64,
    /// For a bit-field, the bits that it takes in the integer at `offset`.
    pub bits: Option<Range<u8>>,
    /// The member's place in its struct. The root and the elements of arrays have none.
    pub placement: Option<Placement<'t>>,
}

/// How a field lies among the other fields of its struct.
#[derive(Clone)]
pub struct Placement<'t> {
    /// The struct that has the field.
    pub owner: Ty,
    /// The field's index in the order of declaration.
    pub index: usize,
    pub field: &'t Field,
    /// The field that comes before this one in memory.
    pub previous: Option<PreviousField<'t>>,
    /// The number of unused bytes between this field and the next, or the end of the struct.
    pub padding: u64,
    /// Why the rule forbids the field's explicit offset, as a phrase such as "overlaps `count`".
    pub offset_error: Option<String>,
}

/// The field that comes before another in memory.
#[derive(Clone, Copy)]
pub struct PreviousField<'t> {
    pub field: &'t Field,
    /// The offset from the start of the buffer at which the field ends.
    pub end: u64,
}

/// One dimension of an array.
#[derive(Clone, Copy, PartialEq)]
pub struct ArrayDimension {
    /// The number of elements, or `None` for the elements of a structured buffer.
    pub length: Option<u32>,
    pub stride: u64,
}

/// The distances from an element of a matrix to its neighbours.
#[derive(Clone, Copy, PartialEq)]
pub struct MatrixSteps {
    pub next_row: u64,
    pub next_column: u64,
}

/// Moving through the tree.
impl<'t> Member<'t> {
    /// Makes the root of a tree: a value of type `ty` at offset 0. If `name` is empty, the paths of
    /// its children are their bare names.
    pub fn root(
        types: &'t Types,
        rule: LayoutRule,
        name: &str,
        ty: Ty,
        majorness: Majorness,
        majorness_source: MajornessSource,
    ) -> Member<'t> {
        Member {
            types,
            rule,
            name: name.into(),
            path: name.into(),
            child_prefix: name.into(),
            depth: 0,
            ty,
            majorness,
            majorness_source,
            offset: 0,
            bits: None,
            placement: None,
        }
    }

    /// The element of this array at `index`.
    pub fn element(&self, index: u32) -> Member<'t> {
        let offset = self.offset + u64::from(index) * self.stride();
        self.element_with_subscript(&index.to_string(), offset)
    }

    /// An element of this array that is chosen at run time. Its path ends in `[i]`, and it has the
    /// offset of the first element.
    pub fn any_element(&self) -> Member<'t> {
        self.element_with_subscript("i", self.offset)
    }

    fn element_with_subscript(&self, subscript: &str, offset: u64) -> Member<'t> {
        let path = format!("{}[{subscript}]", self.path);
        Member {
            child_prefix: path.clone(),
            path,
            ty: self.types.part(self.ty, 0),
            offset,
            placement: None,
            ..self.clone()
        }
    }

    /// The members of this struct in the order of declaration. For an array of structs, they are
    /// the members of the first element. Members that take no room are left out.
    pub fn children(&self) -> Vec<Member<'t>> {
        let id = match self.types.kind(self.ty) {
            TyKind::Array(..) => return self.element(0).children(),
            TyKind::Struct(id) => id,
            _ => return Vec::new(),
        };

        let mut fields = self.placed_fields(id);
        fields.sort_by_key(|(_, placement)| placement.index);

        let mut children = Vec::new();
        for (offset, placement) in &fields {
            let field = placement.field;
            if field.bit_fields.is_empty() {
                children.push(self.child(&field.name, field.declared, *offset, placement));
            }
            for bit_field in field.named_bit_fields() {
                let mut child = self.child(&bit_field.name, bit_field.declared, *offset, placement);
                child.bits = Some(bit_field.offset..bit_field.offset + bit_field.width);
                children.push(child);
            }
        }
        children
    }

    /// The same members as [`children`](Self::children), in the order in which they lie in memory.
    pub fn children_by_offset(&self) -> Vec<Member<'t>> {
        let mut children = self.children();
        children.sort_by_key(|child| child.offset);
        children
    }

    /// This member and then its members at every depth, depth first and in the order of memory.
    pub fn with_descendants(self) -> Vec<Member<'t>> {
        let mut members = Vec::new();
        let mut pending = vec![self];
        while let Some(member) = pending.pop() {
            // The children are pushed last to first, so that the first is popped next.
            pending.extend(member.children_by_offset().into_iter().rev());
            members.push(member);
        }
        members
    }

    /// The offset in the buffer and the placement of each field of this member, which is the struct
    /// `id`. The fields are in the order of memory.
    fn placed_fields(&self, id: StructId) -> Vec<(u64, Placement<'t>)> {
        let types = self.types;
        let in_buffer = |offset: u32| self.offset + u64::from(offset);
        let by_offset = types.fields_by_offset(id, self.rule);

        let mut placed = Vec::new();
        let mut previous: Option<PreviousField> = None;
        for (position, (index, bytes)) in by_offset.iter().enumerate() {
            let field = &types[id].fields[*index];
            let start = in_buffer(bytes.start);
            let end = in_buffer(bytes.end);
            let next_start = match by_offset.get(position + 1) {
                Some((_, next_bytes)) => in_buffer(next_bytes.start),
                None => self.offset + self.size(),
            };

            let offset_error = if let Some(previous) = previous
                && previous.end > start
            {
                Some(format!("overlaps `{}`", previous.field.name))
            } else if !types.may_start_at(bytes.start, field.ty, field.majorness, self.rule) {
                Some(format!("cannot start at byte {start}"))
            } else {
                None
            };

            let placement = Placement {
                owner: self.ty,
                index: *index,
                field,
                previous,
                padding: next_start.saturating_sub(end),
                offset_error,
            };
            placed.push((start, placement));
            previous = Some(PreviousField { field, end });
        }
        placed
    }

    /// Makes a member of this struct that is held in the field at `placement`.
    fn child(&self, name: &str, ty: Ty, offset: u64, placement: &Placement<'t>) -> Member<'t> {
        let path = if self.child_prefix.is_empty() {
            name.into()
        } else {
            format!("{}.{name}", self.child_prefix)
        };
        let child_prefix = if placement.field.is_base {
            self.child_prefix.clone()
        } else {
            path.clone()
        };
        Member {
            types: self.types,
            rule: self.rule,
            name: name.into(),
            path,
            child_prefix,
            depth: self.depth + 1,
            ty,
            majorness: placement.field.majorness,
            majorness_source: placement.field.majorness_source,
            offset,
            bits: None,
            placement: Some(placement.clone()),
        }
    }
}

/// Measuring and describing one member.
impl Member<'_> {
    /// The member's size. For the whole of a structured buffer, it is the size of one element.
    pub fn size(&self) -> u64 {
        if let TyKind::Array(_, None) = self.types.kind(self.ty) {
            return self.element(0).size();
        }
        let layout = self.types.layout(self.ty, self.majorness, self.rule);
        layout.size.into()
    }

    pub fn align(&self) -> u64 {
        let layout = self.types.layout(self.ty, self.majorness, self.rule);
        layout.align.into()
    }

    /// The distance between an array's elements, or between the rows or columns that a matrix is
    /// stored as.
    pub fn stride(&self) -> u64 {
        let layout = self.types.layout(self.ty, self.majorness, self.rule);
        layout.stride.into()
    }

    /// The name of the member's type, with the width of a bit-field, as in `uint : 4`.
    pub fn type_name(&self) -> String {
        let name = self.types.name(self.ty);
        match &self.bits {
            Some(bits) => format!("{name} : {}", bits.len()),
            None => name,
        }
    }

    /// Why the rule forbids the member's explicit offset, if it does.
    pub fn offset_error(&self) -> Option<&str> {
        self.placement.as_ref()?.offset_error.as_deref()
    }

    /// The number of unused bytes after the member in its struct.
    pub fn padding(&self) -> u64 {
        match &self.placement {
            Some(placement) => placement.padding,
            None => 0,
        }
    }

    pub fn is_array(&self) -> bool {
        matches!(self.types.kind(self.ty), TyKind::Array(..))
    }

    /// The dimensions of an array, outermost first. Any other member has none.
    pub fn dimensions(&self) -> Vec<ArrayDimension> {
        let mut dimensions = Vec::new();
        for (array, length) in self.types.dimensions(self.ty) {
            let layout = self.types.layout(array, self.majorness, self.rule);
            let stride = layout.stride.into();
            dimensions.push(ArrayDimension { length, stride });
        }
        dimensions
    }

    /// The stored scalar and the shape of a numeric type, an enum or a buffer pointer, or of the
    /// elements of an array of those. A struct has none.
    pub fn numeric_type(&self) -> Option<(Scalar, Shape)> {
        match self.types.kind(self.types.innermost(self.ty)) {
            TyKind::Numeric(scalar, shape) => Some((scalar.stored(), shape)),
            TyKind::Enum(id) => Some((self.types[id].underlying, Shape::Scalar)),
            TyKind::Object(Object::Pointer(..)) => Some((Scalar::U64, Shape::Scalar)),
            _ => None,
        }
    }

    /// Whether the member is a matrix or an array of matrices.
    pub fn has_majorness(&self) -> bool {
        self.types.innermost(self.ty).is_matrix()
    }

    /// The steps between a matrix's elements, if the member is a matrix or an array of matrices.
    pub fn matrix_steps(&self) -> Option<MatrixSteps> {
        if !self.has_majorness() {
            return None;
        }
        let matrix = self.types.innermost(self.ty);
        let (next_row, next_column) = self.types.matrix_steps(matrix, self.majorness, self.rule);
        Some(MatrixSteps {
            next_row: next_row.into(),
            next_column: next_column.into(),
        })
    }

    /// The distance between the rows or columns that a matrix is stored as, if the member is a
    /// matrix or an array of matrices. It is `None` if the matrix lies like a single vector.
    pub fn matrix_stride(&self) -> Option<u64> {
        let steps = self.matrix_steps()?;
        // One step is the size of a scalar, within a stored vector. The other, if it is greater,
        // leads to the next stored vector.
        if steps.next_row == steps.next_column {
            return None;
        }
        Some(steps.next_row.max(steps.next_column))
    }

    /// The number of the member's bytes that are not padding. A structured buffer counts as one
    /// element.
    pub fn data_bytes(&self) -> u64 {
        let mut element_count = 1;
        for dimension in self.dimensions() {
            element_count *= u64::from(dimension.length.unwrap_or(1));
        }
        if let Some((scalar, shape)) = self.numeric_type() {
            return element_count * u64::from(scalar.bytes()) * u64::from(shape.count());
        }

        // Bit-fields that share an integer count once.
        let mut children = self.children();
        children.dedup_by_key(|child| child.offset);
        element_count * children.iter().map(Member::data_bytes).sum::<u64>()
    }
}
