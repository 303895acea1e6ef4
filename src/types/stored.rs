//! Maps the checker's types to the smaller set of types that the IR stores values in.
//!
//! ```text
//! in the checker                         in the IR
//! the types of the literals 1 and 1.0    int, float
//! half, without 16-bit types             float
//! int8_t4_packed, uint8_t4_packed        uint
//! float1                                 float
//! an enum                                its underlying integer
//! TriangleStream<T>, RayQuery<flags>     uint
//! InputPatch<T, N>                       T[N]
//! dx::HitObject                          Scalar::HitObject
//! vk::BufferPointer<T>                   Scalar::Address
//! Texture2D<struct { float a, b; }>      Texture2D<float2>
//! ```

use super::{Object, Resource, Scalar, Shape, Ty, TyKind, Types};

/// The most channels that a texel can have.
const MAX_TEXEL_LANES: u64 = 4;

impl Types {
    /// The IR's type for the checker's type `ty`. A struct maps to itself, because each of its
    /// fields already records its stored type.
    pub fn stored(&mut self, ty: Ty) -> Ty {
        match self.kind(ty) {
            TyKind::Numeric(scalar, Shape::Vector(1)) => Ty::scalar(scalar.stored()),
            TyKind::Numeric(scalar, shape) => Ty::numeric(scalar.stored(), shape),
            TyKind::Enum(id) => Ty::scalar(self[id].underlying),
            TyKind::Array(element, length) => {
                let element = self.stored(element);
                self.array(element, length)
            }
            TyKind::Resource(resource) => {
                let is_image = resource.dimension().is_some();
                let element = if is_image {
                    self.texel(resource.element).unwrap_or(Ty::ERROR)
                } else {
                    self.stored(resource.element)
                };
                self.resource(Resource {
                    element,
                    ..resource
                })
            }
            TyKind::Object(Object::Stream(..) | Object::RayQuery(..)) => Ty::UINT,
            TyKind::Object(Object::Hit) => Ty::HIT_OBJECT,
            TyKind::Object(Object::Pointer(..)) => Ty::scalar(Scalar::Address),
            TyKind::Object(Object::Patch { point, count, .. }) => {
                let point = self.stored(point);
                self.array(point, Some(count))
            }
            _ => ty,
        }
    }

    /// The scalar or vector in which a texture or a typed buffer stores an `element`. Returns
    /// `None` unless the element consists of one to four scalars of the same type.
    pub fn texel(&self, element: Ty) -> Option<Ty> {
        let lanes = self.contents(element).leaves;
        if !(1..=MAX_TEXEL_LANES).contains(&lanes) {
            return None;
        }
        // No image format has `bool` channels.
        let channel = match self.sole_scalar(element)? {
            Scalar::Bool => Scalar::U32,
            scalar => scalar,
        };
        Some(Ty::vector(channel, lanes as u16))
    }

    /// The stored scalar type that all of `ty` is made of, if there is exactly one.
    fn sole_scalar(&self, ty: Ty) -> Option<Scalar> {
        match self.kind(self.innermost(ty)) {
            TyKind::Numeric(scalar, _) => Some(scalar.stored()),
            TyKind::Enum(id) => Some(self[id].underlying),
            TyKind::Struct(id) => {
                let (first, others) = self[id].fields.split_first()?;
                let scalar = self.sole_scalar(first.ty)?;
                for field in others {
                    if self.sole_scalar(field.ty) != Some(scalar) {
                        return None;
                    }
                }
                Some(scalar)
            }
            _ => None,
        }
    }
}
