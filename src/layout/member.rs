//! A part of a buffer with its place, and the ways from it to its own parts.

use std::ops::Range;

use crate::target::Majorness;
use crate::types::{Field, LayoutRule, MajornessSource, Object, Scalar, Shape, Ty, TyKind, Types};

#[derive(Clone)]
pub struct Member<'t> {
    pub types: &'t Types,
    pub rule: LayoutRule,
    pub name: String,
    /// As the shader would write it: `lights[0].colour`.
    pub path: String,
    /// What the paths of its members start with. That of a base is the derived struct's.
    stem: String,
    pub depth: usize,
    /// As it was declared.
    pub ty: Ty,
    pub majorness: Majorness,
    pub source: MajornessSource,
    /// From the start of the buffer.
    pub offset: u64,
    /// Of a bit-field, within the integer at `offset`.
    pub bits: Option<Range<u8>>,
    pub placement: Option<Placement<'t>>,
}

/// How a member lies among the others of its struct.
#[derive(Clone)]
pub struct Placement<'t> {
    pub owner: Ty,
    pub index: usize,
    pub field: &'t Field,
    /// The field before it in memory, and the byte at which that ends.
    pub previous: Option<(&'t Field, u64)>,
    /// The unused bytes before the next member or the end of the struct.
    pub padding: u64,
    /// Why these rules refuse the offset that it was given.
    pub fault: Option<String>,
}

/// One scalar, or a run of an array's elements that an abridged walk passed over.
#[derive(Clone)]
pub struct Cell {
    pub path: String,
    /// How much of `path` names the member. The rest is a lane, such as `.x` or `._m01`.
    pub member_length: usize,
    pub bytes: Range<u64>,
    pub bits: Option<Range<u8>>,
}

/// An abridged walk passes over the middle of an array that is longer than this.
const SHORT_ARRAY: u32 = 4;

pub fn keyword(majorness: Majorness) -> &'static str {
    if majorness == Majorness::Row {
        "row_major"
    } else {
        "column_major"
    }
}

/// What lies together in memory: `row` or `column`.
pub fn vector_word(majorness: Majorness) -> &'static str {
    keyword(majorness).trim_end_matches("_major")
}

impl<'t> Member<'t> {
    pub fn new(
        types: &'t Types,
        rule: LayoutRule,
        name: &str,
        ty: Ty,
        order: (Majorness, MajornessSource),
    ) -> Self {
        let [name, path, stem] = [name; 3].map(String::from);
        let (majorness, source) = order;
        Member {
            types,
            rule,
            name,
            path,
            stem,
            depth: 0,
            ty,
            majorness,
            source,
            offset: 0,
            bits: None,
            placement: None,
        }
    }

    /// Of a structured buffer, one element's.
    pub fn size(&self) -> u64 {
        match self.types.kind(self.ty) {
            TyKind::Array(_, None) => self.element(0).size(),
            _ => self
                .types
                .layout(self.ty, self.majorness, self.rule)
                .size
                .into(),
        }
    }

    pub fn align(&self) -> u64 {
        self.types
            .layout(self.ty, self.majorness, self.rule)
            .align
            .into()
    }

    /// From one element of an array to the next, or from one stored vector of a matrix to the next.
    pub fn stride(&self) -> u64 {
        self.types
            .layout(self.ty, self.majorness, self.rule)
            .stride
            .into()
    }

    pub fn type_name(&self) -> String {
        let name = self.types.name(self.ty);
        self.bits
            .as_ref()
            .map_or(name.clone(), |bits| format!("{name} : {}", bits.len()))
    }

    pub fn fault(&self) -> Option<&str> {
        self.placement.as_ref()?.fault.as_deref()
    }

    pub fn padding(&self) -> u64 {
        self.placement
            .as_ref()
            .map_or(0, |placement| placement.padding)
    }

    /// The length and the stride of each level of array, outermost first.
    pub fn dimensions(&self) -> Vec<(Option<u32>, u64)> {
        let stride = |level| {
            self.types
                .layout(level, self.majorness, self.rule)
                .stride
                .into()
        };
        self.types
            .dimensions(self.ty)
            .map(|(level, length)| (length, stride(level)))
            .collect()
    }

    /// The scalar and the shape of a number, an enum or a buffer pointer, or of an array of them.
    pub fn numbers(&self) -> Option<(Scalar, Shape)> {
        match self.types.kind(self.types.innermost(self.ty)) {
            TyKind::Numeric(scalar, shape) => Some((scalar.stored(), shape)),
            TyKind::Enum(id) => Some((self.types[id].underlying, Shape::Scalar)),
            TyKind::Object(Object::Pointer(..)) => Some((Scalar::U64, Shape::Scalar)),
            _ => None,
        }
    }

    /// For a matrix or an array of them, the bytes from an entry to the one in the next row, and in the next column.
    pub fn matrix_steps(&self) -> Option<(u64, u64)> {
        let matrix = Some(self.types.innermost(self.ty)).filter(|ty| ty.is_matrix())?;
        let (down, across) = self.types.matrix_steps(matrix, self.majorness, self.rule);
        Some((down.into(), across.into()))
    }

    /// For a matrix that is stored as several vectors, or an array of them, the stride of those.
    pub fn matrix_stride(&self) -> Option<u64> {
        let (down, across) = self.matrix_steps()?;
        Some(down.max(across)).filter(|_| down != across)
    }

    pub fn element(&self, index: u32) -> Member<'t> {
        let offset = self.offset + u64::from(index) * self.stride();
        self.element_called(&index.to_string(), offset)
    }

    /// The first element, standing for one that is chosen at run time.
    pub fn any_element(&self) -> Member<'t> {
        self.element_called("i", self.offset)
    }

    fn element_called(&self, index: &str, offset: u64) -> Member<'t> {
        let path = format!("{}[{index}]", self.path);
        Member {
            stem: path.clone(),
            path,
            ty: self.types.part(self.ty, 0),
            offset,
            placement: None,
            ..self.clone()
        }
    }

    /// The members of a struct, or of the first in an array of them, in the order of their declarations.
    pub fn children(&self) -> Vec<Member<'t>> {
        let (types, rule) = (self.types, self.rule);
        let id = match types.kind(self.ty) {
            TyKind::Array(..) => return self.element(0).children(),
            TyKind::Struct(id) => id,
            _ => return Vec::new(),
        };
        let (fields, by_offset) = (&types[id].fields, types.fields_by_offset(id, rule));
        let absolute = |offset: u32| self.offset + u64::from(offset);

        let mut children = Vec::new();
        for (position, &(index, ref bytes)) in by_offset.iter().enumerate() {
            let (field, offset) = (&fields[index], absolute(bytes.start));
            let previous = by_offset[..position]
                .last()
                .map(|(last, bytes)| (&fields[*last], absolute(bytes.end)));
            let next = by_offset
                .get(position + 1)
                .map_or(self.offset + self.size(), |next| absolute(next.1.start));
            let fault = match previous {
                Some((other, end)) if end > offset => Some(format!("overlaps `{}`", other.name)),
                _ if types.may_start_at(bytes.start, field.ty, field.majorness, rule) => None,
                _ => Some(format!("cannot start at byte {offset}")),
            };
            let padding = next.saturating_sub(absolute(bytes.end));
            let placement = Placement {
                owner: self.ty,
                index,
                field,
                previous,
                padding,
                fault,
            };
            let child = |name: &str, ty, bits| {
                let path = if self.stem.is_empty() {
                    name.into()
                } else {
                    format!("{}.{name}", self.stem)
                };
                let stem = if field.is_base {
                    self.stem.clone()
                } else {
                    path.clone()
                };
                let (depth, placement) = (self.depth + 1, Some(placement.clone()));
                let plain = Member::new(
                    types,
                    rule,
                    name,
                    ty,
                    (field.majorness, field.majorness_source),
                );
                Member {
                    path,
                    stem,
                    depth,
                    offset,
                    bits,
                    placement,
                    ..plain
                }
            };
            if field.bit_fields.is_empty() {
                children.push((index, child(&field.name, field.declared, None)));
            }
            for bits in field.named_bit_fields() {
                children.push((
                    index,
                    child(
                        &bits.name,
                        bits.declared,
                        Some(bits.offset..bits.offset + bits.width),
                    ),
                ));
            }
        }
        children.sort_by_key(|&(index, _)| index);
        children.into_iter().map(|(_, child)| child).collect()
    }

    pub fn children_by_offset(&self) -> Vec<Member<'t>> {
        let mut children = self.children();
        children.sort_by_key(|child| child.offset);
        children
    }

    /// Adds this, and then its members at every depth.
    pub fn outline(self, members: &mut Vec<Member<'t>>) {
        let children = self.children_by_offset();
        members.push(self);
        children
            .into_iter()
            .for_each(|child| child.outline(members));
    }

    /// The bytes that are not padding.
    pub fn data_bytes(&self) -> u64 {
        let count: u64 = self
            .dimensions()
            .iter()
            .map(|(length, _)| u64::from(length.unwrap_or(1)))
            .product();
        if let Some((scalar, shape)) = self.numbers() {
            return count * u64::from(scalar.bytes()) * u64::from(shape.count());
        }
        let mut children = self.children();
        children.dedup_by_key(|child| child.offset);
        count * children.iter().map(Member::data_bytes).sum::<u64>()
    }

    /// Adds its scalars in the order in which a cast reads them, until `cells` holds about `most`.
    pub fn cells(&self, is_abridged: bool, most: usize, cells: &mut Vec<Cell>) {
        if let TyKind::Array(_, length) = self.types.kind(self.ty) {
            let (length, mut index) = (length.unwrap_or(1), 0);
            while index < length && cells.len() < most {
                if is_abridged && index == 2 && length > SHORT_ARRAY {
                    let path = format!("{}[2..{}]", self.path, length - 2);
                    let bytes = self.element(index).offset..self.element(length - 1).offset;
                    cells.push(Cell {
                        member_length: path.len(),
                        path,
                        bytes,
                        bits: None,
                    });
                    index = length - 1;
                }
                self.element(index).cells(is_abridged, most, cells);
                index += 1;
            }
        } else if let Some((scalar, shape)) = self.numbers() {
            let (bytes, columns) = (u64::from(scalar.bytes()), shape.grid().1);
            let (down, across) = self.matrix_steps().unwrap_or((0, bytes));
            cells.extend((0..shape.count()).map(|lane| {
                let (row, column) = (lane / columns, lane % columns);
                let path = match shape {
                    Shape::Scalar => self.path.clone(),
                    Shape::Vector(_) => {
                        format!("{}.{}", self.path, char::from(b"xyzw"[usize::from(lane)]))
                    }
                    Shape::Matrix(..) => format!("{}._m{row}{column}", self.path),
                };
                let start = self.offset + u64::from(row) * down + u64::from(column) * across;
                let (member_length, bits) = (self.path.len(), self.bits.clone());
                Cell {
                    path,
                    member_length,
                    bytes: start..start + bytes,
                    bits,
                }
            }));
        } else if cells.len() < most {
            self.children()
                .iter()
                .for_each(|child| child.cells(is_abridged, most, cells));
        }
    }
}

impl Cell {
    pub fn member(&self) -> &str {
        &self.path[..self.member_length]
    }
}
