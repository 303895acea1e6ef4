//! Creates the ray queries that variables and constructors stand for.
//!
//! In the IR a `RayQuery` is a `uint` handle, which a `NewQuery` op gives. HLSL has no call for
//! that: declaring `RayQuery<flags> query;` creates the query. So a variable without an initializer
//! gets a new query stored to each `RayQuery` in it, at any depth.

use super::function_lowerer::FunctionLowerer;
use crate::base::Span;
use crate::ir::{Args, Op, Ray, Value};
use crate::types::{Object, Ty, TyKind};

impl FunctionLowerer<'_, '_, '_> {
    /// `flags` is the template argument of `RayQuery`.
    pub fn new_ray_query(&mut self, flags: u32, span: Span) -> Value {
        let flags = self.b.uint(flags);
        self.at(span)
            .emit(Op::Ray(Ray::NewQuery), &[flags], Ty::UINT)
    }

    /// Stores a new query to each `RayQuery` at `place`, which is a reference to a variable and
    /// then an index for each level. `declared_type` is the checker's type for that place, which
    /// still tells queries from integers.
    pub fn create_ray_queries(&mut self, declared_type: Ty, place: &mut Args) {
        if !self.b.cx.types.contents(declared_type).has_objects {
            return;
        }
        match self.b.cx.types.kind(declared_type) {
            TyKind::Object(Object::RayQuery(flags)) => {
                let query = self.new_ray_query(flags, self.b.loc.span);
                self.b.store(query, place);
            }
            TyKind::Array(element, Some(length)) => {
                for index in 0..length {
                    self.create_ray_queries_in_part(element, place, index);
                }
            }
            TyKind::Struct(id) => {
                for (index, field) in self.module.program.types[id].fields.iter().enumerate() {
                    self.create_ray_queries_in_part(field.declared, place, index as u32);
                }
            }
            _ => {}
        }
    }

    fn create_ray_queries_in_part(&mut self, part_type: Ty, place: &mut Args, index: u32) {
        place.push(self.b.uint(index));
        self.create_ray_queries(part_type, place);
        place.pop();
    }
}
