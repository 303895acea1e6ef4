//! Spells types in HLSL's syntax, for diagnostics, reports and reflection.

use std::fmt::Write;

use super::{MAX_SHORT_LANES, Norm, Object, Resource, Scalar, Shape, Ty, TyKind, Types};
use crate::target::Majorness;

impl Types {
    /// The name of `ty` as a user would write it, such as `float4x3`, `Light[8]` or
    /// `RWTexture2D<unorm float4>`.
    pub fn name(&self, ty: Ty) -> String {
        match self.kind(ty) {
            TyKind::Void => "void".into(),
            TyKind::Error => "?".into(),
            TyKind::String => "string".into(),
            TyKind::Numeric(scalar, shape) => numeric_name(scalar, shape),
            TyKind::Array(..) => self.array_name(ty),
            TyKind::Struct(id) => self[id].name.clone(),
            TyKind::Enum(id) => self[id].name.clone(),
            TyKind::Resource(resource) => self.resource_name(resource),
            TyKind::Object(object) => self.object_name(object),
            TyKind::Spirv(index) => match self.spirv_type(index).result_of {
                Some(value) => format!("vk::ext_result_id<{}>", self.name(value)),
                None => format!("vk::SpirvType<{}, …>", self.spirv_type(index).opcode),
            },
            TyKind::Reference(referent) => format!("&{}", self.name(referent)),
        }
    }

    fn array_name(&self, array: Ty) -> String {
        let mut name = self.name(self.innermost(array));
        for (_, length) in self.dimensions(array) {
            match length {
                Some(length) => _ = write!(name, "[{length}]"),
                None => name.push_str("[]"),
            }
        }
        name
    }

    fn resource_name(&self, resource: Resource) -> String {
        let template = resource.name();
        if resource.element == Ty::VOID {
            return template;
        }

        let modifier = match (resource.norm, resource.majorness) {
            (Some(Norm::Signed), _) => "snorm ",
            (Some(Norm::Unsigned), _) => "unorm ",
            (None, Majorness::Row) => "row_major ",
            (None, Majorness::Column) => "",
        };
        let element = self.name(resource.element);
        match resource.samples {
            0 => format!("{template}<{modifier}{element}>"),
            samples => format!("{template}<{modifier}{element}, {samples}>"),
        }
    }

    fn object_name(&self, object: Object) -> String {
        match object {
            Object::Stream(topology, vertex) => {
                format!("{}<{}>", topology.stream_name(), self.name(vertex))
            }
            Object::Patch {
                is_output,
                point,
                count,
            } => {
                let direction = if is_output { "Output" } else { "Input" };
                format!("{direction}Patch<{}, {count}>", self.name(point))
            }
            Object::RayQuery(ray_flags, 0) => format!("RayQuery<{ray_flags}>"),
            Object::RayQuery(ray_flags, flags) => format!("RayQuery<{ray_flags}, {flags}>"),
            Object::Hit => Scalar::HitObject.name().into(),
            Object::Node(object, Ty::VOID) => object.name().into(),
            Object::Node(object, record) => format!("{}<{}>", object.name(), self.name(record)),
            Object::Pointer(pointee, 0) => format!("vk::BufferPointer<{}>", self.name(pointee)),
            Object::Pointer(pointee, alignment) => {
                format!("vk::BufferPointer<{}, {alignment}>", self.name(pointee))
            }
        }
    }
}

fn numeric_name(scalar: Scalar, shape: Shape) -> String {
    let scalar = scalar.name();
    match shape {
        Shape::Scalar => scalar.into(),
        Shape::Vector(length) if length > MAX_SHORT_LANES => format!("vector<{scalar}, {length}>"),
        Shape::Vector(length) => format!("{scalar}{length}"),
        Shape::Matrix(rows, columns) => format!("{scalar}{rows}x{columns}"),
    }
}
