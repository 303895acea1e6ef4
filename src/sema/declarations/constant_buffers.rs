//! Declares `cbuffer` and `tbuffer` blocks, and gathers their members.
//!
//! A block is treated as a `ConstantBuffer` of a struct that has the block's members as its fields:
//!
//! ```text
//! cbuffer Frame { float time; };    // `time` is an alias of field 0 of the buffer `Frame`
//! float4 tint;                      // `tint` is an alias of field 0 of the buffer `$Globals`
//! ```
//!
//! A buffer is *open* while it gains members, and its struct is defined when it closes. `$Globals`
//! is the implicit buffer of the uniforms outside any block. It opens at the first of them, and
//! closes at the end of the file.

use super::DeclChecker;
use super::annotations::{Annotations, REGISTER_BYTES};
use super::bindings::{make_binding, vulkan_buffer_origin};
use super::variables::VariableDecl;
use crate::base::{Code, Diagnostic, Span};
use crate::builtins::attributes::Sites;
use crate::ir::{Binding, BufferOrigin};
use crate::sema::model::{OpenBuffer, QualifiedType};
use crate::sema::tree::{Expr, ExprKind};
use crate::syntax::ast::{self, Ident};
use crate::types::{Access, Field, LayoutRule, Resource, ResourceKind, Ty, Types};

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares a `cbuffer` or a `tbuffer` with its members.
    pub(super) fn declare_buffer_block(
        &mut self,
        block: &'a ast::Buffer<'a>,
        attributes: &[ast::Attribute<'a>],
    ) {
        let attributes = self.check_attributes(attributes, Sites::GLOBAL);
        let annotations = self.check_annotations(block.annotations);
        self.validate_block_annotations(&annotations);

        let kind = if block.is_tbuffer {
            ResourceKind::TextureBuffer
        } else {
            ResourceKind::ConstantBuffer
        };
        // The members are not known yet, and the choice of a register does not depend on them.
        let resource = Resource::new(kind, Access::Read, Ty::VOID);
        let register = self.choose_register(&annotations.registers, resource);
        let origin = vulkan_buffer_origin(attributes).unwrap_or(BufferOrigin::Block);
        let binding = make_binding(register, attributes, origin);

        // The block is not a scope: its members are declared in the enclosing namespace.
        let buffer = self.open_buffer(block.name, kind, binding);
        self.cx.open_buffers.push(buffer);
        self.check_namespace_members(block.members);
        let buffer = self
            .cx
            .open_buffers
            .pop()
            .expect("the block was just pushed");
        self.close_buffer(buffer);
    }

    /// Adds a member for `variable` to the innermost block, or else to `$Globals`, and returns an
    /// expression for it. The member's type is `ty`, which is the variable's without any resources.
    pub(super) fn add_buffer_member(
        &mut self,
        variable: &VariableDecl,
        ty: Ty,
        annotations: &Annotations,
    ) -> &'a Expr<'a> {
        let span = variable.name.span;
        let pack_offset = if self.cx.in_buffer_block() {
            annotations.pack_offset.map(|offset| offset.bytes)
        } else {
            self.open_globals_buffer(span);
            self.note_reflection_qualifier(self.cx.current_namespace(), span);
            self.offset_in_globals_buffer(annotations)
        };

        let qualified = QualifiedType {
            ty,
            ..variable.qualified
        };
        let mut field = self.make_field(variable.name, qualified, variable.attributes);
        field.pack_offset = pack_offset;

        let block = self.cx.open_buffers.last_mut();
        let globals = self.cx.model.buffers.globals.as_mut();
        let buffer = block.or(globals).expect("a buffer is open");
        let member = ExprKind::Field(buffer.contents, buffer.fields.len() as u32);
        buffer.fields.push(field);
        self.cx.rvalue(member, ty, span)
    }

    /// Returns the byte offset that `register(cN)` gives a member of `$Globals`. Such a member
    /// cannot use `packoffset`.
    fn offset_in_globals_buffer(&mut self, annotations: &Annotations) -> Option<u32> {
        if let Some(offset) = annotations.pack_offset {
            let message = "`packoffset` is allowed only in a `cbuffer`";
            let diagnostic = Diagnostic::error(Code::InvalidPackOffset, offset.span, message);
            self.cx.report(diagnostic.help("write `register(cN)`"));
            return None;
        }

        for register in &annotations.registers {
            if let Some(slot) = register.slot
                && slot.is_constant_register()
            {
                return Some(slot.number * REGISTER_BYTES);
            }
        }
        None
    }

    /// Opens `$Globals`, unless it is open already. `span` is that of the member being added.
    fn open_globals_buffer(&mut self, span: Span) {
        if self.cx.model.buffers.globals.is_some() {
            return;
        }
        let name = Ident {
            name: self.cx.symbols.intern("$Globals"),
            span,
        };
        let binding = Binding {
            origin: BufferOrigin::Globals,
            ..Binding::default()
        };
        let buffer = self.open_buffer(name, ResourceKind::ConstantBuffer, binding);
        self.cx.model.buffers.globals = Some(buffer);
    }

    /// Defines the struct of `$Globals`, which has all its members once the file ends.
    pub fn close_globals_buffer(&mut self) {
        if let Some(buffer) = self.cx.model.buffers.globals.take() {
            self.close_buffer(buffer);
        }
    }

    /// Adds the global for a new buffer, whose struct is declared and not yet defined.
    fn open_buffer(&mut self, name: Ident, kind: ResourceKind, binding: Binding) -> OpenBuffer<'a> {
        let types = &mut self.cx.model.program.types;
        let (id, struct_type) = types.declare_block(self.cx.symbols[name.name].into(), name.span);
        let buffer_type = types.resource(Resource::new(kind, Access::Read, struct_type));

        let buffer = self.add_resource_global(name, buffer_type, binding);
        let contents = self
            .cx
            .rvalue(ExprKind::Contents(buffer), struct_type, name.span);
        OpenBuffer {
            id,
            contents,
            fields: Vec::new(),
        }
    }

    /// Defines a buffer's struct, and checks its size and its members' explicit offsets.
    fn close_buffer(&mut self, buffer: OpenBuffer) {
        let OpenBuffer {
            id,
            contents,
            fields,
        } = buffer;
        let has_errors = false;
        let program = &mut self.cx.model.program;
        program.define_struct(id, contents.ty, fields, has_errors);
        if self
            .require_bounded_size(contents.ty, contents.span)
            .is_err()
        {
            self.cx.model.program.has_unsound_globals = true;
            return;
        }

        let types = self.types();
        for error in explicit_offset_errors(types, &types[id].fields) {
            self.cx.report(error);
            self.cx.model.program.has_unsound_globals = true;
        }
    }
}

/// Returns the errors among the members that `packoffset` or `register(cN)` has placed. They must
/// not overlap, and must keep Direct3D's rules for packing values into registers.
fn explicit_offset_errors(types: &Types, fields: &[Field]) -> Vec<Diagnostic> {
    let mut placed = Vec::new();
    for field in fields {
        if let Some(offset) = field.pack_offset {
            placed.push((offset, field));
        }
    }
    placed.sort_by_key(|&(offset, _)| offset);

    let mut errors = Vec::new();
    let mut previous: Option<&Field> = None;
    let mut previous_end = 0;
    for (offset, field) in placed {
        if let Some(previous) = previous
            && offset < previous_end
        {
            let message = format!("`{}` overlaps `{}`", field.name, previous.name);
            let error = Diagnostic::error(Code::InvalidPackOffset, field.span, message);
            errors.push(error.related(previous.span, "placed here"));
        } else if !types.may_start_at(offset, field.ty, field.majorness, LayoutRule::Registers) {
            let message = format!("`{}` cannot start in this lane of a register", field.name);
            let rule = "a vector must fit in its register, \
                        and a matrix, an array or a struct starts one";
            errors.push(Diagnostic::error(Code::InvalidPackOffset, field.span, message).note(rule));
        }

        let layout = types.layout(field.ty, field.majorness, LayoutRule::Registers);
        previous = Some(field);
        previous_end = offset + layout.size;
    }
    errors
}
