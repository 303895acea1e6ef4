//! Types spelt as users write them.

use super::{Norm, Object, Shape, Ty, TyKind, Types};
use crate::target::Majorness;

impl Types {
    pub fn name(&self, ty: Ty) -> String {
        match self.kind(ty) {
            TyKind::Void => "void".into(),
            TyKind::Error => "?".into(),
            TyKind::String => "string".into(),
            TyKind::Numeric(scalar, Shape::Scalar) => scalar.name().into(),
            TyKind::Numeric(scalar, Shape::Vector(length)) => format!("{}{length}", scalar.name()),
            TyKind::Numeric(scalar, Shape::Matrix(rows, columns)) => {
                format!("{}{rows}x{columns}", scalar.name())
            }
            TyKind::Array(..) => {
                let bracket = |(_, length): (Ty, Option<u32>)| {
                    length.map_or("[]".into(), |length| format!("[{length}]"))
                };
                std::iter::once(self.name(self.innermost(ty)))
                    .chain(self.dimensions(ty).map(bracket))
                    .collect()
            }
            TyKind::Struct(id) => self[id].name.clone(),
            TyKind::Enum(id) => self[id].name.clone(),
            TyKind::Resource(resource) if resource.element == Ty::VOID => resource.name(),
            TyKind::Resource(resource) => {
                let keyword = match (resource.norm, resource.majorness) {
                    (Some(Norm::Signed), _) => "snorm ",
                    (Some(Norm::Unsigned), _) => "unorm ",
                    (None, Majorness::Row) => "row_major ",
                    (None, Majorness::Column) => "",
                };
                let samples = if resource.samples > 0 {
                    format!(", {}", resource.samples)
                } else {
                    String::new()
                };
                format!(
                    "{}<{keyword}{}{samples}>",
                    resource.name(),
                    self.name(resource.element)
                )
            }
            TyKind::Object(Object::Stream(topology, vertex)) => {
                format!("{}<{}>", topology.stream_name(), self.name(vertex))
            }
            TyKind::Object(Object::Patch {
                is_output,
                point,
                count,
            }) => {
                format!(
                    "{}Patch<{}, {count}>",
                    if is_output { "Output" } else { "Input" },
                    self.name(point)
                )
            }
            TyKind::Object(Object::RayQuery(flags)) => format!("RayQuery<{flags}>"),
            TyKind::Object(Object::Pointer(pointee, 0)) => {
                format!("vk::BufferPointer<{}>", self.name(pointee))
            }
            TyKind::Object(Object::Pointer(pointee, alignment)) => {
                format!("vk::BufferPointer<{}, {alignment}>", self.name(pointee))
            }
            TyKind::Spirv(index) => format!("vk::SpirvType<{}, …>", self.spirv_type(index).opcode),
            TyKind::Reference(referent) => format!("&{}", self.name(referent)),
        }
    }
}
