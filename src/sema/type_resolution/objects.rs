//! Checks the arguments of the built-in templates that give neither numbers nor resources, and
//! makes their types.
//!
//! ```text
//! TriangleStream<Vertex>         the output of a geometry shader
//! InputPatch<Vertex, 3>          the control points of a tessellation shader
//! RayQuery<RAY_FLAG_NONE>        the state of inline ray tracing
//! NodeOutput<Record>             an output of a work graph's node
//! vk::BufferPointer<Node, 16>    a Vulkan buffer device address, with its alignment
//! ```
//!
//! The templates of inline SPIR-V pass through here to `spirv_types`.

use crate::base::{Code, Diagnostic, Span, Warning};
use crate::ir::ray_flags;
use crate::sema::context::CheckResult;
use crate::sema::declarations::DeclChecker;
use crate::sema::model::{BuiltinTemplate, ObjectTemplate, TemplateArgument};
use crate::target::{Target, stage_limits};
use crate::types::{Object, Ty};

/// Direct3D's bound on the control points of a patch.
const MOST_CONTROL_POINTS: i64 = stage_limits::MAX_CONTROL_POINTS as i64;

impl DeclChecker<'_, '_, '_> {
    /// Returns the instance of `template` with these arguments.
    pub(super) fn resolve_object_template(
        &mut self,
        template: ObjectTemplate,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Ty> {
        let name = template.name();
        if name.starts_with("vk::") {
            self.cx.require_target(Target::Spirv, name, span)?;
        }

        // A struct may hold a pointer to itself, so what a pointer points at is instantiated only
        // when it is read.
        if template != ObjectTemplate::Pointer {
            for arg in args {
                if let TemplateArgument::Type(given) = arg {
                    self.instantiate_struct(given.ty, span)?;
                }
            }
        }

        if let Some(object) = self.check_object_arguments(template, args, span)? {
            return Ok(self.cx.model.program.types.object(object));
        }
        if let Some(ty) = self.make_spirv_type(template, args, span) {
            let instance = self.cx.model.builtins.spirv_instances.entry(ty);
            instance.or_insert_with(|| (BuiltinTemplate::Object(template), args.into()));
            return Ok(ty);
        }
        let mut message = format!("`{name}` takes {}", template.expected_arguments());
        if let [TemplateArgument::Type(_), TemplateArgument::Value(number)] = args {
            message += &format!("; the number here is {number}");
        }
        self.cx.error(Code::TemplateArguments, span, message)
    }

    /// Returns the stream, patch, ray query or pointer that the arguments describe. It returns
    /// `None`, and reports nothing, for another template or for arguments of the wrong form.
    fn check_object_arguments(
        &mut self,
        template: ObjectTemplate,
        args: &[TemplateArgument],
        span: Span,
    ) -> CheckResult<Option<Object>> {
        use ObjectTemplate::{Patch, Pointer, RayQuery, Stream};
        use TemplateArgument::{Type, Value};

        let object = match (template, args) {
            (Stream(topology), &[Type(vertex)]) => {
                self.require_storable(vertex.ty, span)?;
                self.cx.refuse_long_vectors(vertex.ty, "a stream", span)?;
                Object::Stream(topology, vertex.ty)
            }
            (Patch { is_output }, &[Type(point), Value(count @ 1..=MOST_CONTROL_POINTS)]) => {
                self.require_storable(point.ty, span)?;
                self.cx.refuse_long_vectors(point.ty, "a patch", span)?;
                Object::Patch {
                    is_output,
                    point: point.ty,
                    count: count as u32,
                }
            }

            (RayQuery, &[Value(of_ray)]) => return Ok(self.check_ray_query(of_ray, 0, span)),
            (RayQuery, &[Value(of_ray), Value(of_query)]) => {
                return Ok(self.check_ray_query(of_ray, of_query, span));
            }

            (ObjectTemplate::Node(object), []) if object.is_empty() => {
                Object::Node(object, Ty::VOID)
            }
            (ObjectTemplate::Node(object), &[Type(record)]) if !object.is_empty() => {
                self.require_complete(record.ty, span)?;
                self.cx
                    .refuse_long_vectors(record.ty, "a node's record", span)?;
                let types = self.types();
                if !types.is_plain_struct(record.ty) || types.contents(record.ty).leaves == 0 {
                    return Ok(None);
                }
                Object::Node(object, record.ty)
            }
            // An alignment of 0 is the same as none.
            (Pointer, &[Type(pointee)] | &[Type(pointee), Value(0)]) => {
                Object::Pointer(pointee.ty, 0)
            }
            (Pointer, &[Type(pointee), Value(alignment)]) => match u32::try_from(alignment) {
                Ok(bytes) if bytes.is_power_of_two() => Object::Pointer(pointee.ty, bytes),
                _ => return Ok(None),
            },

            _ => return Ok(None),
        };
        Ok(Some(object))
    }

    /// Returns the `RayQuery` with these ray flags and query flags, if both fit in a `uint`.
    fn check_ray_query(&mut self, of_ray: i64, of_query: i64, span: Span) -> Option<Object> {
        let of_ray = u32::try_from(of_ray).ok()?;
        let of_query = u32::try_from(of_query).ok()?;
        if ray_flags::are_in_conflict(of_ray, of_query) {
            let warning = Diagnostic::warning(Warning::RayQueryFlags, span, ray_flags::CONFLICT);
            self.cx.report(warning);
        }
        Some(Object::RayQuery(of_ray, of_query))
    }
}
