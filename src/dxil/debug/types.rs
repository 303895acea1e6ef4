//! The IR's types as DWARF describes them, in the shapes that debuggers know from DXC.
//!
//! A variable is laid out by C's rules with its matrices by rows. That is only a way to name its scalars.

use rustc_hash::FxHashMap;

use crate::base::Span;
use crate::dxil::llvm::debug_metadata::{DebugField, DebugNodeKind};
use crate::dxil::llvm::{MdNode, Module};
use crate::reflect::Locator;
use crate::target::Majorness;
use crate::types::{LayoutRule, Scalar, Shape, Ty, TyKind, Types};

const ARRAY: DebugField = DebugField::Symbolic("DW_TAG_array_type", 0x01);
const CLASS: DebugField = DebugField::Symbolic("DW_TAG_class_type", 0x02);
const MEMBER: DebugField = DebugField::Symbolic("DW_TAG_member", 0x0d);
const STRUCTURE: DebugField = DebugField::Symbolic("DW_TAG_structure_type", 0x13);
const TYPEDEF: DebugField = DebugField::Symbolic("DW_TAG_typedef", 0x16);
const INHERITANCE: DebugField = DebugField::Symbolic("DW_TAG_inheritance", 0x1c);
const BASE_TYPE: DebugField = DebugField::Symbolic("DW_TAG_base_type", 0x24);
const VALUE_PARAMETER: DebugField = DebugField::Symbolic("DW_TAG_template_value_parameter", 0x30);
/// LLVM holds an empty string in a debug node as null.
const EMPTY_STRING: DebugField = DebugField::Symbolic("\"\"", 0);

const RULE: LayoutRule = LayoutRule::Packed;

/// Returns the size that the debug information gives a type.
pub fn size_in_bits(types: &Types, ty: Ty) -> u64 {
    8 * u64::from(types.layout(ty, Majorness::Row, RULE).size)
}

/// Returns the type of a composite's part, and the bit that the part starts at.
pub fn part_and_offset(types: &Types, ty: Ty, index: u32) -> (Ty, u64) {
    let part = types.part(ty, index);
    let offset = match types.as_struct(ty) {
        Some(id) => 8 * u64::from(types.struct_layout(id, RULE).offsets[index as usize]),
        None => u64::from(index) * size_in_bits(types, part),
    };
    (part, offset)
}

/// Adds the first bit and the width of each scalar of a value that starts at `start`.
pub fn collect_pieces(types: &Types, ty: Ty, start: u64, found: &mut Vec<(u64, u64)>) {
    let Some(count) = types.part_count(ty) else {
        return found.push((start, ty.element().precision().into()));
    };
    for (part, offset) in (0..count)
        .take_while(|_| types.contents(ty).has_numbers)
        .map(|index| part_and_offset(types, ty, index))
    {
        collect_pieces(types, part, start + offset, found);
    }
}

/// Makes the debug node of each HLSL type, once.
pub struct DebugTypes<'a> {
    types: &'a Types,
    pub locator: Locator<'a>,
    known: FxHashMap<Ty, MdNode>,
}

impl<'a> DebugTypes<'a> {
    pub fn new(types: &'a Types, locator: Locator<'a>) -> DebugTypes<'a> {
        DebugTypes {
            types,
            locator,
            known: FxHashMap::default(),
        }
    }

    /// Returns the `DIFile` of the source file with this index.
    pub fn file(&self, module: &mut Module, file: usize) -> MdNode {
        let fields = [
            ("filename", module.md_string(self.locator.name(file)).into()),
            ("directory", EMPTY_STRING),
        ];
        module.debug_node(DebugNodeKind::File, &fields)
    }

    /// The fields that start every named type and member. LLVM's verifier refuses a class that names no file, so what
    /// is built in is said to be in the compiled file, as in DXC.
    fn heading(
        &mut self,
        module: &mut Module,
        tag: DebugField,
        name: &str,
        declared: Span,
    ) -> Vec<(&'static str, DebugField)> {
        let position = self.locator.position(declared);
        let name = module.md_string(name).into();
        let mut fields = vec![
            ("tag", tag),
            ("name", name),
            ("file", self.file(module, position.file).into()),
        ];
        if position.line > 0 {
            fields.push(("line", position.line.into()));
        }
        fields
    }

    /// Returns the debug node that describes a type.
    pub fn node(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        if let Some(&known) = self.known.get(&ty) {
            return known;
        }
        let made = match self.types.kind(ty) {
            TyKind::Numeric(scalar, Shape::Scalar) => basic(module, scalar),
            TyKind::Numeric(scalar, shape) => self.numeric(module, ty, scalar, shape),
            TyKind::Array(..) => self.array(module, ty),
            _ => self.structure(module, ty),
        };
        *self.known.entry(ty).or_insert(made)
    }

    fn extent(&self, ty: Ty) -> [(&'static str, DebugField); 2] {
        let align = 8 * self.types.layout(ty, Majorness::Row, RULE).align;
        [
            ("size", DebugField::Number(size_in_bits(self.types, ty))),
            ("align", align.into()),
        ]
    }

    fn composite(
        &self,
        module: &mut Module,
        ty: Ty,
        fields: &[(&'static str, DebugField)],
        elements: Vec<MdNode>,
    ) -> MdNode {
        let elements = [("elements", module.md_tuple(elements).into())];
        module.debug_node(
            DebugNodeKind::CompositeType,
            &[fields, &self.extent(ty), &elements].concat(),
        )
    }

    fn member(
        &mut self,
        module: &mut Module,
        mut fields: Vec<(&'static str, DebugField)>,
        ty: Ty,
        offset: u64,
    ) -> MdNode {
        fields.extend([
            ("baseType", self.node(module, ty).into()),
            ("offset", DebugField::Number(offset)),
        ]);
        fields.extend(self.extent(ty));
        module.debug_node(DebugNodeKind::DerivedType, &fields)
    }

    /// A name such as `float4` for an instance of the `vector` or the `matrix` template.
    fn numeric(&mut self, module: &mut Module, ty: Ty, scalar: Scalar, shape: Shape) -> MdNode {
        let (element, (rows, columns)) = (Ty::scalar(scalar), shape.grid());
        let (template, counts) = match shape {
            Shape::Matrix(..) => ("matrix", vec![("row_count", rows), ("col_count", columns)]),
            _ => ("vector", vec![("element_count", columns)]),
        };
        let members = (0..shape.count()).map(|at| {
            let name = match shape {
                Shape::Matrix(..) => format!("_{}{}", at / columns + 1, at % columns + 1),
                _ => ["x", "y", "z", "w"][usize::from(at)].into(),
            };
            let heading = self.heading(module, MEMBER, &name, Span::NONE);
            self.member(
                module,
                heading,
                element,
                u64::from(at) * u64::from(scalar.bits()),
            )
        });
        let members = members.collect();

        let fields = [
            ("name", module.md_string("element").into()),
            ("type", self.node(module, element).into()),
        ];
        let (mut arguments, int) = (
            vec![module.debug_node(DebugNodeKind::TemplateTypeParameter, &fields)],
            self.node(module, Ty::INT),
        );
        let mut name = format!("{template}<{}", scalar.name());
        for (parameter, count) in counts {
            name += &format!(", {count}");
            let (parameter, count) = (
                module.md_string(parameter).into(),
                module.md_i32(count.into()).into(),
            );
            let fields = [
                ("tag", VALUE_PARAMETER),
                ("name", parameter),
                ("type", int.into()),
                ("value", count),
            ];
            arguments.push(module.debug_node(DebugNodeKind::TemplateValueParameter, &fields));
        }
        let mut class = self.heading(module, CLASS, &(name + ">"), Span::NONE);
        class.push(("templateParams", module.md_tuple(arguments).into()));
        let mut alias = self.heading(module, TYPEDEF, &self.types.name(ty), Span::NONE);
        alias.push((
            "baseType",
            self.composite(module, ty, &class, members).into(),
        ));
        module.debug_node(DebugNodeKind::DerivedType, &alias)
    }

    fn array(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        let lengths = self
            .types
            .dimensions(ty)
            .map(|(_, length)| length.unwrap_or(0));
        let ranges = lengths
            .map(|length| module.debug_node(DebugNodeKind::Subrange, &[("count", length.into())]))
            .collect();
        let element = self.node(module, self.types.innermost(ty)).into();
        self.composite(module, ty, &[("tag", ARRAY), ("baseType", element)], ranges)
    }

    /// A struct, or a resource as one without members.
    fn structure(&mut self, module: &mut Module, ty: Ty) -> MdNode {
        let types = self.types;
        let members = (0..)
            .zip(types.as_struct(ty).map_or(&[][..], |id| &types[id].fields))
            .map(|(index, field)| {
                let tag = if field.is_base { INHERITANCE } else { MEMBER };
                let heading =
                    self.heading(module, tag, &crate::reflect::member_name(field), field.span);
                self.member(
                    module,
                    heading,
                    field.ty,
                    part_and_offset(types, ty, index).1,
                )
            });
        let members = members.collect();
        let declared = types.as_struct(ty).map_or(Span::NONE, |id| types[id].span);
        let heading = self.heading(module, STRUCTURE, &types.name(ty), declared);
        self.composite(module, ty, &heading, members)
    }
}

fn basic(module: &mut Module, scalar: Scalar) -> MdNode {
    let encoding = match scalar {
        Scalar::Bool => DebugField::Symbolic("DW_ATE_boolean", 2),
        _ if scalar.is_float() => DebugField::Symbolic("DW_ATE_float", 4),
        _ if scalar.is_signed() => DebugField::Symbolic("DW_ATE_signed", 5),
        _ => DebugField::Symbolic("DW_ATE_unsigned", 7),
    };
    let (name, size, align) = (
        module.md_string(scalar.name()).into(),
        scalar.precision().into(),
        scalar.bits().into(),
    );
    let fields = [
        ("tag", BASE_TYPE),
        ("name", name),
        ("size", size),
        ("align", align),
        ("encoding", encoding),
    ];
    module.debug_node(DebugNodeKind::BasicType, &fields)
}
