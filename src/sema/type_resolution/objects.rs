//! Checks the arguments of the built-in templates that are neither numbers nor resources: streams,
//! patches, ray queries and buffer pointers.

use crate::base::{Code, Diagnostic, Span};
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{ObjectTemplate, TemplateArgument};
use crate::target::Target;
use crate::types::{Object, Ty};

/// Direct3D's bound on the control points of a patch.
const MOST_POINTS: i64 = 32;

/// `RAY_FLAG_FORCE_OMM_2_STATE`.
const FORCE_MICROMAP_TWO_STATE: i64 = 0x400;

impl DeclChecker<'_, '_, '_> {
    /// Returns the instance of a built-in template that is neither a number nor a resource, such as
    /// `InputPatch<V, 3>`.
    pub(super) fn resolve_object_template(
        &mut self,
        template: ObjectTemplate,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Ty> {
        use TemplateArgument::{Type, Value};
        let name = template.name();
        let takes = template.expected_arguments();
        if name.starts_with("vk::") {
            self.cx.require_target(Target::Spirv, name, span)?;
        }
        // A struct may hold a pointer to itself, so what a pointer points at is instantiated only
        // when it is read.
        for &arg in args.iter().filter(|_| template != ObjectTemplate::Pointer) {
            if let Type(given) = arg {
                self.instantiate_struct(given.ty, span)?;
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
                return self
                    .cx
                    .fail(Diagnostic::unsupported(span, "opacity micromaps"));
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
            .map(|object| self.cx.model.program.types.object(object))
            .or_else(|| self.make_spirv_type(template, args, span))
        {
            Some(ty) => Ok(ty),
            None => self.cx.error(
                Code::TemplateArguments,
                span,
                format!("`{name}` takes {takes}"),
            ),
        }
    }
}
