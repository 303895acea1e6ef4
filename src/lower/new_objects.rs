//! Creates the ray queries and the hit objects that variables and constructors stand for.
//!
//! These two types have default constructors. Declaring `RayQuery<flags> query;` creates a query,
//! which in the IR is the `uint` that a `NewQuery` op gives, and `dx::HitObject hit;` creates a
//! nop. So a variable without an initializer gets a new object stored to each such part of it, at
//! any depth.

use smallvec::smallvec;

use super::function_lowerer::FunctionLowerer;
use crate::base::Span;
use crate::ir::{Args, HitOp, Op, Ray, Value};
use crate::types::{Object, Ty, TyKind};

impl FunctionLowerer<'_, '_, '_> {
    /// Returns a new object of the checker's type `ty`, if that is a ray query or a hit object.
    pub fn new_object(&mut self, ty: Ty, span: Span) -> Option<Value> {
        match self.b.cx.types.as_object(ty)? {
            Object::RayQuery(ray_flags, query_flags) => {
                let mut flags: Args = smallvec![self.b.uint(ray_flags)];
                if query_flags != 0 {
                    flags.push(self.b.uint(query_flags));
                }
                Some(self.at(span).emit(Op::Ray(Ray::NewQuery), &flags, Ty::UINT))
            }
            Object::Hit => Some(
                self.at(span)
                    .emit(Op::Hit(HitOp::MakeNop), &[], Ty::HIT_OBJECT),
            ),
            _ => None,
        }
    }

    /// Stores a new object to each ray query and hit object at `place`, which is a reference to a
    /// variable and then an index for each level. `declared_type` is the checker's type for that
    /// place, which still tells queries from integers.
    pub fn create_objects(&mut self, declared_type: Ty, place: &mut Args) {
        if !self.b.cx.types.contents(declared_type).has_objects {
            return;
        }
        if let Some(object) = self.new_object(declared_type, self.b.loc.span) {
            self.b.store(object, place);
            return;
        }
        match self.b.cx.types.kind(declared_type) {
            TyKind::Array(element, Some(length)) => {
                for index in 0..length {
                    self.create_objects_in_part(element, place, index);
                }
            }
            TyKind::Struct(id) => {
                for (index, field) in self.module.program.types[id].fields.iter().enumerate() {
                    self.create_objects_in_part(field.declared, place, index as u32);
                }
            }
            _ => {}
        }
    }

    fn create_objects_in_part(&mut self, part_type: Ty, place: &mut Args, index: u32) {
        place.push(self.b.uint(index));
        self.create_objects(part_type, place);
        place.pop();
    }
}
