//! Works out the host structs that have the same bytes as a shader's buffers.
//!
//! A buffer may leave gaps between the elements of an array, and may put a member in the padding at
//! the end of another. A host language does neither, so the fields have to be reshaped:
//!
//! ```text
//! cbuffer C {               struct C {
//!     float  a[3];              float   a[2][4];    lanes fill each element's 16-byte stride
//!                               float   a_last;     `b` lies in the last element's padding
//!     float  b;                 float   b;
//!                               uint8_t _pad40[8];  a gap is an explicit field
//!     float4 c;                 float   c[4];
//! };                        };
//! ```
//!
//! For each struct, the builder goes through the members in the order of memory:
//!
//! 1. It pads up to the member's offset.
//! 2. While the member is an array whose last element has no room for its padding, it splits that
//!    element off as a field of its own. A matrix counts as an array of its stored rows or columns.
//! 3. It gives what is left a type that covers its bytes, building nested structs on the way.
//!
//! All offsets and sizes are in bytes.

use super::identifiers::{IdentifierScope, IsReserved};
use super::{HostElement, HostField, HostStruct, HostStructs, HostType};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::layout::buffer::Buffer;
use crate::layout::files::{FileLayouts, all_buffers};
use crate::layout::inventory::BufferInventory;
use crate::layout::majorness::majorness_keyword;
use crate::layout::member::Member;
use crate::types::{Ty, TyKind};

/// Builds the host structs for every buffer of the files, avoiding the host language's reserved
/// words. Fails if a member has an explicit offset that the rules forbid.
pub(super) fn build_structs(files: &[FileLayouts], is_reserved: IsReserved) -> Result<HostStructs> {
    let mut builder = StructBuilder {
        structs: HostStructs::new(),
        struct_names: IdentifierScope::new(is_reserved),
        is_reserved,
        buffer_label: "",
    };
    for (inventory, buffer) in all_buffers(files) {
        require_valid_offsets(inventory, buffer)?;

        builder.buffer_label = buffer.label();
        let mut contents = inventory.contents(buffer);
        let size = inventory.size(buffer);
        if !inventory.holds_struct(buffer) {
            // An element such as a `float4` is wrapped in a struct with the buffer's name.
            contents.name = "value".into();
            let base = 0;
            builder.build_struct(buffer.name.clone(), &[contents], base, size);
        } else if size > 0 {
            builder.struct_for(&contents, size);
        }
    }
    Ok(builder.structs)
}

fn require_valid_offsets(inventory: &BufferInventory, buffer: &Buffer) -> Result<()> {
    for member in inventory.members(buffer) {
        if let Some(problem) = member.offset_error() {
            let message = format!(
                "`{}` {problem} under the rules `{}`",
                member.path, inventory.configuration
            );
            return Err(Diagnostic::error(Code::VulkanOffset, Span::NONE, message).into());
        }
    }
    Ok(())
}

struct StructBuilder<'i> {
    structs: HostStructs,
    struct_names: IdentifierScope,
    is_reserved: IsReserved,
    /// A word for the buffer that is being built, to tell two layouts of one struct apart.
    buffer_label: &'i str,
}

/// The fields of the host struct that is being built.
struct FieldList {
    fields: Vec<HostField>,
    names: IdentifierScope,
    /// The offset at which the fields so far end.
    end: u64,
}

impl FieldList {
    /// Adds a field of padding if there is a gap before `offset`.
    fn pad_to(&mut self, offset: u64) {
        if offset <= self.end {
            return;
        }
        self.fields.push(HostField {
            name: self.names.claim(&format!("_pad{}", self.end)),
            ty: HostType {
                element: HostElement::Padding,
                lengths: vec![offset - self.end],
            },
            offset: self.end,
            comment: None,
        });
        self.end = offset;
    }
}

/// Some of the shader's data that is waiting to become one or more fields.
struct PendingField<'t> {
    member: Member<'t>,
    /// The identifier that has been claimed for the field.
    name: String,
    comment: String,
    /// The offset from the start of the host struct.
    offset: u64,
    /// The offset of the next member, or the size of the struct. The field must end by here.
    limit: u64,
}

impl StructBuilder<'_> {
    /// The host struct of `size` bytes for a member that is a struct.
    fn struct_for(&mut self, member: &Member, size: u64) -> HostElement {
        let shader_name = member.types.name(member.ty);
        let children = member.children_by_offset();
        self.build_struct(shader_name, &children, member.offset, size)
    }

    /// Builds a struct of `size` bytes from `members`, which are in the order of memory. `base` is
    /// the struct's own offset in the buffer.
    fn build_struct(
        &mut self,
        shader_name: String,
        members: &[Member],
        base: u64,
        size: u64,
    ) -> HostElement {
        // Each group becomes one field. Bit-fields stay together in their integer, because C does
        // not say how it orders its own bit-fields.
        let groups: Vec<&[Member]> = members
            .chunk_by(|first, second| first.offset == second.offset)
            .collect();

        // The shader's names are claimed first, so that no invented name can take one of them.
        let mut list = FieldList {
            fields: Vec::new(),
            names: IdentifierScope::new(self.is_reserved),
            end: 0,
        };
        let names: Vec<String> = groups
            .iter()
            .map(|group| list.names.claim(&joined_name(group)))
            .collect();

        for (index, (group, name)) in groups.iter().zip(names).enumerate() {
            let limit = match groups.get(index + 1) {
                Some(next) => next[0].offset - base,
                None => size,
            };
            let pending = PendingField {
                member: group[0].clone(),
                name,
                comment: describe_group(group),
                offset: group[0].offset - base,
                limit,
            };
            list.pad_to(pending.offset);
            let rest = self.split_off_leading_elements(pending, &mut list);
            self.push_field(rest, &mut list);
        }
        list.pad_to(size);

        // The size of a host struct is always a multiple of its alignment. So the alignment can be
        // at most the greatest power of two that divides `size`.
        let natural_align = self.natural_alignment(&list.fields);
        let greatest_align = 1 << size.max(1).trailing_zeros();
        let align = natural_align.min(greatest_align);
        self.intern(HostStruct {
            shader_name,
            fields: list.fields,
            size,
            align,
            is_packed: align < natural_align,
        })
    }

    /// Deals with an array or a matrix in whose final padding the next member lies. All but its
    /// last element become a field, and the last element is returned, split again if need be.
    /// Anything that fits whole is returned unchanged.
    fn split_off_leading_elements<'t>(
        &mut self,
        mut pending: PendingField<'t>,
        list: &mut FieldList,
    ) -> PendingField<'t> {
        while let Some(array) = ArrayView::of(&pending.member)
            && pending.offset + array.padded_size() > pending.limit
        {
            let leading_count = array.count - 1;
            if leading_count > 0 {
                let last_name = list.names.claim(&format!("{}_last", pending.name));
                list.fields.push(HostField {
                    name: pending.name,
                    ty: self.array_type(&array, leading_count),
                    offset: pending.offset,
                    comment: Some(pending.comment + ", all but the end"),
                });
                pending.name = last_name;
                pending.comment = format!("the end of {}", pending.member.name);
            }
            pending.offset += leading_count * array.stride;
            pending.member = array.element;
        }
        pending
    }

    /// Adds a field for `pending`. The field includes the padding at its end if there is room.
    fn push_field(&mut self, pending: PendingField, list: &mut FieldList) {
        let member = &pending.member;
        let padded_size = match ArrayView::of(member) {
            Some(array) => array.padded_size(),
            None if member.numeric_type().is_some() => member.size(),
            None => member.size().next_multiple_of(member.align()),
        };
        let size = if pending.offset + padded_size <= pending.limit {
            padded_size
        } else {
            member.size()
        };

        list.fields.push(HostField {
            name: pending.name,
            ty: self.host_type(member, size),
            offset: pending.offset,
            comment: Some(pending.comment),
        });
        list.end = pending.offset + size;
    }

    /// A type that holds `member` in exactly `size` bytes. A scalar or a vector gains lanes to fill
    /// them, and a struct gains padding.
    fn host_type(&mut self, member: &Member, size: u64) -> HostType {
        if let Some(array) = ArrayView::of(member) {
            return self.array_type(&array, array.count);
        }
        let Some((scalar, _)) = member.numeric_type() else {
            return HostType {
                element: self.struct_for(member, size),
                lengths: Vec::new(),
            };
        };
        let lanes = size / u64::from(scalar.bytes());
        HostType {
            element: HostElement::Scalar(scalar),
            lengths: if lanes > 1 { vec![lanes] } else { Vec::new() },
        }
    }

    /// The type of the first `count` elements of `array`, each of which fills its stride.
    fn array_type(&mut self, array: &ArrayView, count: u64) -> HostType {
        let mut ty = self.host_type(&array.element, array.stride);
        ty.lengths.insert(0, count);
        ty
    }

    /// The alignment that the host gives a struct with these fields, unless it is told otherwise.
    fn natural_alignment(&self, fields: &[HostField]) -> u64 {
        let mut align = 1;
        for field in fields {
            let field_align = match field.ty.element {
                HostElement::Scalar(scalar) => scalar.bytes().into(),
                HostElement::Padding => 1,
                HostElement::Struct(index) => {
                    let entry = self.structs.get_index(index);
                    let (nested, _) = entry.expect("a nested struct is built first");
                    nested.align
                }
            };
            align = align.max(field_align);
        }
        align
    }

    /// Adds a struct to the list and names it, unless an identical one is there already. A second
    /// layout of the same struct is named after its buffer, as in `Light_in_Frame`.
    fn intern(&mut self, definition: HostStruct) -> HostElement {
        if let Some(index) = self.structs.get_index_of(&definition) {
            return HostElement::Struct(index);
        }
        let mut wanted = definition.shader_name.clone();
        if self.struct_names.is_taken(&wanted) {
            wanted = format!("{wanted}_in_{}", self.buffer_label);
        }
        let name = self.struct_names.claim(&wanted);
        let (index, _) = self.structs.insert_full(definition, name);
        HostElement::Struct(index)
    }
}

/// A member that the host holds as an array: an array, or a matrix that is stored as several
/// vectors.
struct ArrayView<'t> {
    /// The first element, or the first stored row or column.
    element: Member<'t>,
    count: u64,
    stride: u64,
}

impl<'t> ArrayView<'t> {
    fn of(member: &Member<'t>) -> Option<ArrayView<'t>> {
        if let TyKind::Array(_, length) = member.types.kind(member.ty) {
            return Some(ArrayView {
                count: length?.into(),
                element: member.element(0),
                stride: member.stride(),
            });
        }

        let stride = member.matrix_stride()?;
        let (scalar, shape) = member.numeric_type()?;
        // A matrix's size leaves out the padding after its last stored vector, so round up.
        let count = member.size().div_ceil(stride);
        let mut vector = member.clone();
        vector.ty = Ty::vector(scalar, shape.count() / count as u16);
        Some(ArrayView {
            element: vector,
            count,
            stride,
        })
    }

    /// The size, including the padding after the last element.
    fn padded_size(&self) -> u64 {
        self.count * self.stride
    }
}

/// The name for a field that holds one member, or all the bit-fields of one integer.
fn joined_name(group: &[Member]) -> String {
    let names: Vec<&str> = group.iter().map(|member| member.name.as_str()).collect();
    names.join("_")
}

/// The comment on such a field: the member's type in the shader, or the bits of each bit-field.
fn describe_group(group: &[Member]) -> String {
    let descriptions: Vec<String> = group.iter().map(describe_member).collect();
    descriptions.join(", ")
}

fn describe_member(member: &Member) -> String {
    if let Some(bits) = &member.bits {
        format!("{}: bits {} to {}", member.name, bits.start, bits.end - 1)
    } else if member.has_majorness() {
        let keyword = majorness_keyword(member.majorness);
        format!("{keyword} {}", member.type_name())
    } else {
        member.type_name()
    }
}
