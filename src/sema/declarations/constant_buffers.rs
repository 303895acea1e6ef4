//! Declares `cbuffer` and `tbuffer` blocks, and gathers their members and those of `$Globals`.

use super::DeclChecker;
use super::annotations::{Annotations, is_constant_register};
use super::bindings::{make_binding, vulkan_origin};
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic};
use crate::builtins::attributes::Sites;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::context::CheckResult;
use crate::sema::model::{OpenBuffer, QualifiedType};
use crate::sema::tree::{Attributes, Expr, ExprKind};
use crate::syntax::ast::{self, Ident};
use crate::types::{Access, Field, LayoutRule, Resource, ResourceKind, StructId, Ty};

impl<'a> DeclChecker<'a, '_, '_> {
    fn open_buffer(&mut self, name: Ident, kind: ResourceKind, binding: Binding) -> OpenBuffer<'a> {
        let (id, element) = self
            .cx
            .model
            .program
            .types
            .declare_block(self.cx.symbols[name.name].into(), name.span);
        let ty = self
            .cx
            .model
            .program
            .types
            .resource(Resource::new(kind, Access::Read, element));
        let buffer = self.add_resource_global(name, ty, binding);
        OpenBuffer {
            id,
            contents: self
                .cx
                .rvalue(ExprKind::Contents(buffer), element, name.span),
            fields: Vec::new(),
        }
    }

    fn close_buffer(&mut self, buffer: OpenBuffer) {
        let is_pinned = buffer
            .fields
            .iter()
            .any(|field| field.pack_offset.is_some());
        self.cx
            .model
            .program
            .types
            .define_struct(buffer.id, buffer.fields);
        if self
            .require_bounded_size(buffer.contents.ty, buffer.contents.span)
            .is_ok()
            && is_pinned
        {
            self.check_pinned_members(buffer.id);
        }
    }

    /// Defines the struct of `$Globals`, which has all its members once the file ends.
    pub fn close_globals_buffer(&mut self) {
        if let Some(buffer) = self.cx.model.buffers.globals.take() {
            self.close_buffer(buffer);
        }
    }

    /// Members that `packoffset` placed must keep Direct3D's rules, and not overlap.
    fn check_pinned_members(&mut self, id: StructId) {
        let types = self.types();
        let mut pinned: Vec<_> = types[id]
            .fields
            .iter()
            .filter_map(|field| Some((field.pack_offset?, field)))
            .collect();
        pinned.sort_by_key(|&(offset, _)| offset);
        let (mut faults, mut previous) = (Vec::new(), None::<(u32, &Field)>);
        for (offset, field) in pinned {
            let layout = types.layout(field.ty, field.majorness, LayoutRule::Registers);
            let fault =
                |message: String| Diagnostic::error(Code::InvalidPackOffset, field.span, message);
            if let Some((_, other)) = previous.filter(|&(end, _)| offset < end) {
                faults.push(
                    fault(format!("`{}` overlaps `{}`", field.name, other.name))
                        .related(other.span, "placed here"),
                );
            } else if !types.may_start_at(offset, field.ty, field.majorness, LayoutRule::Registers)
            {
                faults.push(
                    fault(format!("`{}` cannot start in this lane of a register", field.name))
                        .note("a vector must fit in its register, and a matrix, an array or a struct starts one"),
                );
            }
            previous = Some((offset + layout.size, field));
        }
        for fault in faults {
            self.cx.report(fault);
        }
    }

    /// Declares a `cbuffer` or a `tbuffer` with its members.
    pub(super) fn declare_buffer_block(
        &mut self,
        block: &'a ast::Buffer<'a>,
        attributes: &[ast::Attribute<'a>],
    ) -> CheckResult<()> {
        let (attributes, annotations) = (
            self.check_attributes(attributes, Sites::GLOBAL),
            self.check_annotations(block.annotations),
        );
        self.validate_block_annotations(&annotations);
        let kind = if block.is_tbuffer {
            ResourceKind::TextureBuffer
        } else {
            ResourceKind::ConstantBuffer
        };
        let register = self.choose_register(
            &annotations.registers,
            Resource::new(kind, Access::Read, Ty::VOID),
        );
        let origin = vulkan_origin(attributes).unwrap_or(BufferOrigin::Block);
        let buffer = self.open_buffer(block.name, kind, make_binding(register, attributes, origin));
        self.cx.open_buffers.push(buffer);
        self.check_namespace_members(block.members);
        let buffer = self
            .cx
            .open_buffers
            .pop()
            .expect("the block was just pushed");
        self.close_buffer(buffer);
        Ok(())
    }

    /// Adds a member of type `ty` to the innermost `cbuffer`, or else to `$Globals`, and returns an
    /// expression for it.
    pub(super) fn add_buffer_member(
        &mut self,
        variable: &VariableDecl,
        ty: Ty,
        annotations: &Annotations,
        attributes: Attributes,
    ) -> &'a Expr<'a> {
        let (span, is_global) = (variable.name.span, self.cx.open_buffers.is_empty());
        if is_global && self.cx.model.buffers.globals.is_none() {
            let name = Ident {
                name: self.cx.symbols.intern("$Globals"),
                span,
            };
            let binding = Binding {
                origin: BufferOrigin::Globals,
                ..Binding::default()
            };
            self.cx.model.buffers.globals =
                Some(self.open_buffer(name, ResourceKind::ConstantBuffer, binding));
        }
        if is_global {
            self.note_reflection_qualifier(self.cx.current_namespace(), span);
        }
        let by_register = annotations
            .registers
            .iter()
            .filter_map(|register| register.slot)
            .find(is_constant_register);
        let pack_offset = match (is_global, annotations.pack_offset) {
            (true, Some((_, span))) => {
                self.cx.report(
                    Diagnostic::error(
                        Code::InvalidPackOffset,
                        span,
                        "`packoffset` is allowed only in a `cbuffer`",
                    )
                    .help("write `register(cN)`"),
                );
                None
            }
            (true, None) => by_register.map(|(_, number)| 16 * number),
            (false, offset) => offset.map(|(offset, _)| offset),
        };
        let field = Field {
            pack_offset,
            ..self.make_field(
                variable.name,
                QualifiedType {
                    ty,
                    ..variable.qualified
                },
                attributes,
            )
        };
        let buffer = self
            .cx
            .open_buffers
            .last_mut()
            .or(self.cx.model.buffers.globals.as_mut())
            .expect("a buffer is open");
        buffer.fields.push(field);
        let member = ExprKind::Field(buffer.contents, buffer.fields.len() as u32 - 1);
        self.cx.rvalue(member, ty, span)
    }
}
