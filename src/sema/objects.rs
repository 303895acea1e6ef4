//! The built-in types that are neither numbers nor resources: streams, patches, queries, pointers and SPIR-V's own.

use smallvec::{SmallVec, smallvec};

use super::scopes::{Declared, Entity, GLOBAL_SCOPE, Member};
use super::templates::Argument;
use super::tree::{CheckedAttribute, Expr, ExprKind, Param, Specifiers};
use super::{Checked, Checker};
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::Attribute;
use crate::builtins::constants;
use crate::target::Target;
use crate::types::{Field, Object, SpirvOperand, SpirvType, Topology, Ty, TyKind};

/// Direct3D's bound on the control points of a patch.
const MOST_POINTS: i64 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectTemplate {
    Stream(Topology),
    Patch { is_output: bool },
    RayQuery,
    Pointer,
    SpirvType { is_opaque: bool },
    NumberedType,
    IntegralConstant,
    Literal,
}

/// `RAY_FLAG_FORCE_OMM_2_STATE`.
const FORCE_MICROMAP_TWO_STATE: i64 = 0x400;

/// Each template's name, and the arguments that it takes.
const TEMPLATES: [(&str, ObjectTemplate, &str); 12] = {
    use ObjectTemplate::*;
    const PATCH: &str = "a type of numbers, and a count from 1 to 32";
    [
        ("PointStream", Stream(Topology::Point), "a type of numbers"),
        ("LineStream", Stream(Topology::Line), "a type of numbers"),
        (
            "TriangleStream",
            Stream(Topology::Triangle),
            "a type of numbers",
        ),
        ("InputPatch", Patch { is_output: false }, PATCH),
        ("OutputPatch", Patch { is_output: true }, PATCH),
        (
            "RayQuery",
            RayQuery,
            "the ray flags, and then at most `RAYQUERY_FLAG_NONE`",
        ),
        (
            "vk::BufferPointer",
            Pointer,
            "a type, and then at most an alignment that is a power of two",
        ),
        (
            "vk::SpirvType",
            SpirvType { is_opaque: false },
            "an opcode, a size, an alignment, and then types",
        ),
        (
            "vk::SpirvOpaqueType",
            SpirvType { is_opaque: true },
            "an opcode, and then types",
        ),
        (
            "vk::ext_type",
            NumberedType,
            "the number that a `[[vk::ext_type_def]]` gives",
        ),
        (
            "vk::integral_constant",
            IntegralConstant,
            "an integer type and a value",
        ),
        ("vk::Literal", Literal, "a `vk::integral_constant`"),
    ]
};

impl ObjectTemplate {
    pub fn named(name: &str) -> Option<ObjectTemplate> {
        TEMPLATES.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    pub fn name(self) -> &'static str {
        TEMPLATES
            .iter()
            .find(|row| row.1 == self)
            .expect("every template has a row")
            .0
    }

    /// The template that `object` is an instance of, with all its arguments.
    pub fn of(object: Object) -> (ObjectTemplate, SmallVec<[Argument; 3]>) {
        let (of, number) = (
            |ty: Ty| Argument::Type(ty.into()),
            |number: u32| Argument::Value(number.into()),
        );
        match object {
            Object::Stream(topology, vertex) => (Self::Stream(topology), smallvec![of(vertex)]),
            Object::Patch {
                is_output,
                point,
                count,
            } => (
                Self::Patch { is_output },
                smallvec![of(point), number(count)],
            ),
            Object::RayQuery(flags) => (Self::RayQuery, smallvec![number(flags), number(0)]),
            Object::Pointer(pointee, alignment) => {
                (Self::Pointer, smallvec![of(pointee), number(alignment)])
            }
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn object_type(
        &mut self,
        template: ObjectTemplate,
        args: &[Argument],
        span: Span,
    ) -> Checked<Ty> {
        use Argument::{Type, Value};
        let &(name, _, takes) = TEMPLATES
            .iter()
            .find(|row| row.1 == template)
            .expect("every template has a row");
        if name.starts_with("vk::") {
            self.require_target(Target::Spirv, name, span)?;
        }
        // A struct may hold a pointer to itself, so what a pointer points at is instantiated only when it is read.
        for &arg in args.iter().filter(|_| template != ObjectTemplate::Pointer) {
            if let Type(given) = arg {
                self.instantiate(given.ty, span)?;
            }
        }
        let object = match (template, args) {
            (ObjectTemplate::Stream(topology), &[Type(vertex)]) => {
                self.require_storable(vertex.ty, span)?;
                Some(Object::Stream(topology, vertex.ty))
            }
            (
                ObjectTemplate::Patch { is_output },
                &[Type(point), Value(count @ 1..=MOST_POINTS)],
            ) => {
                self.require_storable(point.ty, span)?;
                Some(Object::Patch {
                    is_output,
                    point: point.ty,
                    count: count as u32,
                })
            }
            (ObjectTemplate::RayQuery, &[Value(flags), ..])
                if flags & FORCE_MICROMAP_TWO_STATE != 0 =>
            {
                return self.fail(Diagnostic::unsupported(span, "opacity micromaps"));
            }
            (ObjectTemplate::RayQuery, &[Value(flags)] | &[Value(flags), Value(0)]) => {
                u32::try_from(flags).ok().map(Object::RayQuery)
            }
            (ObjectTemplate::Pointer, &[Type(pointee)] | &[Type(pointee), Value(0)]) => {
                Some(Object::Pointer(pointee.ty, 0))
            }
            (ObjectTemplate::Pointer, &[Type(pointee), Value(alignment)]) => {
                u32::try_from(alignment)
                    .ok()
                    .filter(|it| it.is_power_of_two())
                    .map(|it| Object::Pointer(pointee.ty, it))
            }
            _ => None,
        };
        match object
            .map(|object| self.program.types.object(object))
            .or_else(|| self.spirv_type(template, args, span))
        {
            Some(ty) => Ok(ty),
            None => self.error(
                Code::TemplateArguments,
                span,
                format!("`{name}` takes {takes}"),
            ),
        }
    }

    fn spirv_type(
        &mut self,
        template: ObjectTemplate,
        args: &[Argument],
        span: Span,
    ) -> Option<Ty> {
        use Argument::{Type, Value};
        let word = |number: i64| u32::try_from(number).ok();
        let (opcode, extent, operands) = match (template, args) {
            (ObjectTemplate::IntegralConstant, &[Type(ty), Value(number)]) => {
                let scalar = self
                    .constant_scalar(ty.ty)
                    .filter(|scalar| !scalar.is_float())?;
                return Some(self.operand_marker(
                    SpirvOperand::Constant(scalar, scalar.encode_int(number)),
                    span,
                ));
            }
            (ObjectTemplate::Literal, &[Type(constant)]) => {
                let SpirvOperand::Constant(scalar, bits) = self.spirv_operand(constant.ty) else {
                    return None;
                };
                return Some(self.operand_marker(SpirvOperand::Literal(scalar, bits), span));
            }
            (ObjectTemplate::NumberedType, &[Value(number)]) => {
                let numbered = SpirvType {
                    number: Some(word(number)?),
                    ..SpirvType::default()
                };
                return Some(self.program.types.declare_spirv_type(numbered));
            }
            (
                ObjectTemplate::SpirvType { is_opaque: true },
                &[Value(opcode), ref operands @ ..],
            ) => (opcode, None, operands),
            (
                ObjectTemplate::SpirvType { .. },
                &[
                    Value(opcode),
                    Value(size),
                    Value(alignment),
                    ref operands @ ..,
                ],
            ) => {
                let extent = (word(size)?, word(alignment)?);
                (
                    opcode,
                    Some(extent)
                        .filter(|&(size, alignment)| size > 0 && alignment.is_power_of_two()),
                    operands,
                )
            }
            _ => return None,
        };
        let operand = |arg: &Argument| {
            if let Type(ty) = arg {
                Some(self.spirv_operand(ty.ty))
            } else {
                None
            }
        };
        let operands = operands.iter().map(operand).collect::<Option<_>>()?;
        let opcode = u16::try_from(opcode).ok()?.into();
        Some(self.program.types.declare_spirv_type(SpirvType {
            number: None,
            opcode,
            extent,
            operands,
        }))
    }

    /// A call of a function with `[[vk::ext_type_def(N, opcode)]]` defines `vk::ext_type<N>`. Its arguments are the
    /// operands of the instruction that declares the type.
    pub(super) fn define_numbered_type(
        &mut self,
        given: &CheckedAttribute,
        params: &[Param],
        args: &[&'a Expr<'a>],
    ) -> Checked<()> {
        let mut operands = Vec::new();
        for (param, &arg) in params.iter().zip(args) {
            if let TyKind::Spirv(index) = self.program.types.kind(param.ty) {
                if let Some(number) = self.program.types.spirv_type(index).number {
                    return self.fail(SpirvType::undefined(number, arg.span));
                }
                operands.push(SpirvOperand::Type(param.ty));
                continue;
            }
            let converted = self.coerce(arg, param.ty)?;
            let constant = self.folded_scalar(converted)?;
            let ExprKind::Constant(bits) = constant.kind else {
                unreachable!("it was just folded")
            };
            let scalar = self.program.types.stored(constant.ty).element();
            if param.specifiers.attributes.has(Attribute::Literal) {
                operands.push(SpirvOperand::Literal(scalar, bits));
            } else {
                operands.push(SpirvOperand::Constant(scalar, bits));
            }
        }
        let Ok(opcode) = u16::try_from(given.integers[1]) else {
            return self.error(Code::InvalidAttribute, given.span, "an opcode has 16 bits");
        };
        let definition = SpirvType {
            opcode: opcode.into(),
            operands,
            ..SpirvType::default()
        };
        self.program
            .types
            .define_numbered_spirv_type(given.integers[0], definition);
        Ok(())
    }

    /// An empty struct that stands for a number among a `vk::SpirvType`'s arguments.
    fn operand_marker(&mut self, operand: SpirvOperand, span: Span) -> Ty {
        if let Some(&(ty, _)) = self
            .builtins
            .operands
            .iter()
            .find(|known| known.1 == operand)
        {
            return ty;
        }
        let ty = self.complete_struct("vk::integral_constant", &[], span);
        self.builtins.operands.push((ty, operand));
        ty
    }

    fn spirv_operand(&mut self, ty: Ty) -> SpirvOperand {
        let known = self
            .builtins
            .operands
            .iter()
            .find(|known| known.0 == ty)
            .map(|known| known.1);
        known.unwrap_or_else(|| SpirvOperand::Type(self.program.types.stored(ty)))
    }

    /// A built-in struct is defined the first time that it is named.
    pub(super) fn builtin_struct(&mut self, row: &'static constants::Struct) -> Ty {
        if let Some(&ty) = self.builtins.structs.get(row.name) {
            return ty;
        }
        let ty = self.complete_struct(row.name, row.fields, Span::NONE);
        *self.builtins.structs.entry(row.name).or_insert(ty)
    }

    fn complete_struct(&mut self, name: &str, fields: &[(&str, Ty)], span: Span) -> Ty {
        let ((id, owner), scope) = (
            self.program.types.declare_struct(name.into(), span),
            self.scopes.create(GLOBAL_SCOPE),
        );
        self.scopes[scope].record = Some(owner);
        for (&(name, ty), field) in fields.iter().zip(0..) {
            let entity = Entity::Member(self.bump.alloc(Member {
                owner,
                field,
                ty,
                bits: None,
                is_const: false,
                inner: None,
            }));
            self.scopes
                .declare_in(scope, self.symbols.intern(name), Declared { entity, span });
        }
        self.program.types.define_struct(
            id,
            fields
                .iter()
                .map(|&(name, ty)| Field::new(name, ty, span))
                .collect(),
        );
        self.program.field_specifiers[id] = self
            .bump
            .alloc_slice_fill_copy(fields.len(), Specifiers::default());
        (self.records[id].scope, self.records[id].is_complete) = (Some(scope), true);
        owner
    }

    /// Whether memory that others see can hold the type.
    pub(super) fn is_storable(&self, ty: Ty) -> bool {
        let (types, contents) = (&self.program.types, self.program.types.contents(ty));
        match types.kind(types.innermost(ty)) {
            TyKind::Spirv(index) => types.spirv_type(index).extent.is_some(),
            TyKind::Struct(id) if contents.has_objects => types[id]
                .fields
                .iter()
                .all(|field| self.is_storable(field.declared)),
            _ => !contents.has_resources && !contents.has_objects,
        }
    }
}
