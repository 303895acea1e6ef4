//! Warns of the declarations and accesses for which DXC reads other bytes than Direct3D's rules give.
//!
//! hlslc follows the rules, but an application may have grown round the fault.

use rustc_hash::{FxHashMap, FxHashSet};

use super::member::keyword;
use crate::base::{Diagnostic, Diagnostics, Span, Warning};
use crate::builtins::methods::Action;
use crate::sema::tree::{Call, Callee, Expr, ExprKind, RawAccess, Storage};
use crate::sema::{Node, Program};
use crate::target::{Majorness, Options, Target, VulkanLayout};
use crate::types::{Field, LayoutRule, REGISTER, ResourceKind, Scalar, StructId, Ty, Types};

struct Inspector<'i> {
    types: &'i Types,
    options: &'i Options,
    seen: FxHashSet<(StructId, LayoutRule)>,
    /// Whether each struct holds a `row_major` matrix.
    has_rows: FxHashMap<StructId, bool>,
    /// Those of [`Program::dependent_matrices`] that have had no warning, and the structs that were searched for them.
    dependent: FxHashSet<(Span, Majorness)>,
    searched: FxHashSet<StructId>,
    diagnostics: &'i mut Diagnostics,
}

/// Looks at each struct once for each kind of buffer that holds it.
pub fn warn_of_differences(program: &Program, options: &Options, diagnostics: &mut Diagnostics) {
    let (types, seen, has_rows) = (&program.types, FxHashSet::default(), FxHashMap::default());
    let dependent = program.dependent_matrices.iter().copied().collect();
    let mut inspector = Inspector {
        types,
        options,
        seen,
        has_rows,
        dependent,
        searched: FxHashSet::default(),
        diagnostics,
    };
    for access in &program.raw_accesses {
        inspector.raw_access(access);
        inspector.dependent_matrices(access.ty);
    }
    if options.target == Target::Dxil
        && program
            .raw_accesses
            .iter()
            .any(|access| types.as_struct(access.ty).is_some())
    {
        program.walk(&mut |node| inspector.entry_of_loaded_matrix(node));
    }
    for (_, global) in program
        .globals
        .iter()
        .filter(|(_, global)| matches!(global.storage, Storage::Resource(_)))
    {
        let Some(buffer) = types.as_resource(types.innermost(global.ty)) else {
            continue;
        };
        inspector.dependent_matrices(buffer.element);
        match options.target {
            Target::Dxil if buffer.holds_constants() => inspector.constants(buffer.element),
            Target::Dxil if buffer.is_structured() => {
                inspector.element(buffer.element, buffer.majorness, global.span);
                inspector.structured(buffer.element, global.span);
            }
            Target::Spirv
                if buffer.holds_constants() && options.spirv.layout == VulkanLayout::Direct3D =>
            {
                inspector.vulkan_constants(buffer.element);
            }
            _ => {}
        }
    }
}

/// Whether it is a matrix whose majorness changes the order of its elements.
fn is_grid(ty: Ty) -> bool {
    ty.is_matrix() && ty.shape().grid().0 > 1 && ty.shape().grid().1 > 1
}

fn is_matrix_of(ty: Ty, wanted: fn(Scalar) -> bool) -> bool {
    ty.is_matrix() && wanted(ty.element())
}

fn is_bool(scalar: Scalar) -> bool {
    scalar == Scalar::Bool
}

fn is_narrow(scalar: Scalar) -> bool {
    scalar.bits() == 16
}

impl Inspector<'_> {
    fn warn(&mut self, span: Span, message: String, remedy: &str) {
        let warning = Diagnostic::warning(Warning::DxcLayout, span, message)
            .note("hlslc follows Direct3D's rules, so an application that was fitted to DXC's output needs a change");
        self.diagnostics
            .push(warning.help(format!("both compilers agree if you {remedy}")));
    }

    /// The struct that `ty` is, or is an array of, the first time that it is met under `rule`.
    fn unseen(&mut self, ty: Ty, rule: LayoutRule) -> Option<StructId> {
        self.types
            .as_struct(self.types.innermost(ty))
            .filter(|&id| self.seen.insert((id, rule)))
    }

    fn holds_rows(&mut self, ty: Ty, majorness: Majorness) -> bool {
        let (types, innermost) = (self.types, self.types.innermost(ty));
        let Some(id) = types.as_struct(innermost) else {
            return is_grid(innermost) && majorness == Majorness::Row;
        };
        if !self.has_rows.contains_key(&id) {
            let has_rows = types[id]
                .fields
                .iter()
                .any(|field| self.holds_rows(field.ty, field.majorness));
            self.has_rows.insert(id, has_rows);
        }
        self.has_rows[&id]
    }

    fn raw_access(
        &mut self,
        &RawAccess {
            ty,
            majorness,
            is_load,
            span,
        }: &RawAccess,
    ) {
        let options = self.options;
        match options.target {
            Target::Dxil if is_load && is_grid(ty) && majorness == Majorness::Column => {
                let message = format!(
                    "DXC loads this `{}` row by row, though it is `column_major`",
                    self.types.name(ty)
                );
                self.warn(
                    span,
                    message,
                    "write `row_major` before the type, or load its rows as vectors",
                );
            }
            Target::Spirv
                if !options.spirv.raw_matrices_by_row && self.holds_rows(ty, majorness) =>
            {
                let message = "DXC keeps a matrix in a byte-address buffer column by column, though it is `row_major`";
                self.warn(
                    span,
                    message.into(),
                    "declare the matrix `column_major`, or move its rows as vectors",
                );
            }
            Target::Dxil if is_load && self.holds_only_a_matrix(ty) => {
                let message = format!(
                    "DXC can misread a `{}`, which holds only a matrix",
                    self.types.name(ty)
                );
                self.warn(span, message, "load the rows of the matrix as vectors");
            }
            Target::Dxil => {}
            Target::Spirv => self.vulkan_offsets(ty, span),
        }
    }

    fn holds_only_a_matrix(&self, ty: Ty) -> bool {
        match self
            .types
            .as_struct(ty)
            .map(|id| &self.types[id].fields[..])
        {
            Some([only]) => is_grid(only.ty) || self.holds_only_a_matrix(only.ty),
            _ => false,
        }
    }

    /// DXC's DXIL gives the first entry for any subscript of a matrix in a struct that is still the result of `Load`.
    fn entry_of_loaded_matrix(&mut self, node: Node) {
        let Node::Expression(Expr {
            kind: ExprKind::Index(matrix, _) | ExprKind::Swizzle(matrix, _),
            span,
            ..
        }) = node
        else {
            return;
        };
        let ExprKind::Field(mut owner, _) = matrix.kind else {
            return;
        };
        while let ExprKind::Field(outer, _) = owner.kind {
            owner = outer;
        }
        if let ExprKind::Call(Call {
            callee: Callee::Method(method, _),
            ..
        }) = owner.kind
            && method.action == Action::LoadBytes(None)
            && is_grid(matrix.ty)
            && !self.holds_only_a_matrix(owner.ty)
        {
            let message = "DXC can misread a part of a matrix that is taken straight from `Load`";
            self.warn(
                *span,
                message.into(),
                "keep the loaded struct in a variable first",
            );
        }
    }

    /// DXC's SPIR-V places a struct's members in a byte-address buffer as it would in a structured one.
    fn vulkan_offsets(&mut self, ty: Ty, span: Span) {
        let (types, rule) = (
            self.types,
            LayoutRule::for_buffer(ResourceKind::Structured, false, self.options.spirv.layout),
        );
        let Some(id) = self.unseen(ty, rule) else {
            return;
        };
        let [theirs, ours] = [rule, LayoutRule::Packed].map(|rule| types.struct_layout(id, rule));
        let remedy = "pass `-fvk-use-dx-layout` or `-fvk-use-scalar-layout`";
        let offsets = theirs.offsets.iter().zip(&ours.offsets);
        if let Some((field, (theirs, ours))) = types[id]
            .fields
            .iter()
            .zip(offsets)
            .find(|(_, (a, b))| a != b)
        {
            let message = format!(
                "in a byte-address buffer DXC puts `{}` at byte {theirs} and not at {ours}",
                field.name
            );
            return self.warn(span, message, remedy);
        }
        if types.innermost(ty) != ty && theirs.layout.size != ours.layout.size {
            let (name, theirs, ours) = (&types[id].name, theirs.layout.size, ours.layout.size);
            let message = format!(
                "in a byte-address buffer DXC gives each `{name}` {theirs} bytes and not {ours}"
            );
            return self.warn(span, message, remedy);
        }
        types[id]
            .fields
            .iter()
            .for_each(|field| self.vulkan_offsets(field.ty, span));
    }

    /// DXC drops the majorness of a matrix whose type comes from a template's arguments, and follows the flags.
    fn dependent_matrices(&mut self, ty: Ty) {
        let types = self.types;
        let Some(id) = types.as_struct(types.innermost(ty)) else {
            return;
        };
        if self.dependent.is_empty() || !self.searched.insert(id) {
            return;
        }
        for field in &types[id].fields {
            if self.dependent.remove(&(field.span, field.majorness)) {
                let (name, keyword) = (&field.name, keyword(field.majorness));
                let message = format!(
                    "DXC ignores that `{name}` is `{keyword}`, because its type depends on a template"
                );
                self.warn(
                    field.span,
                    message,
                    "set the order with `-Zpr` or `-Zpc`, or declare the matrix outside the template",
                );
            }
            self.dependent_matrices(field.ty);
        }
    }

    /// Under `-fvk-use-dx-layout`, DXC's SPIR-V keeps two of Vulkan's rules in a constant buffer.
    fn vulkan_constants(&mut self, ty: Ty) {
        let (types, rule) = (self.types, LayoutRule::Registers);
        let Some(id) = self.unseen(ty, rule) else {
            return;
        };
        let mut end = 0;
        for (field, &offset) in types[id]
            .fields
            .iter()
            .zip(&types.struct_layout(id, rule).offsets)
        {
            self.vulkan_constants(field.ty);
            let innermost = types.innermost(field.ty);
            let has_wide_vectors = is_grid(innermost)
                && types.layout(innermost, field.majorness, rule).stride > REGISTER;
            let mut theirs = types.first_offset(end, field.ty, field.majorness, rule);
            if has_wide_vectors {
                theirs = theirs.next_multiple_of(2 * REGISTER);
            }
            if theirs != offset && field.pack_offset.or(field.vulkan_offset).is_none() {
                let message = format!(
                    "DXC's SPIR-V puts `{}` at byte {theirs} and not at {offset}",
                    field.name
                );
                return self.warn(field.span, message, "give it a `packoffset`");
            }
            end = offset.saturating_add(types.layout(field.ty, field.majorness, rule).size);
        }
    }

    fn element(&mut self, ty: Ty, majorness: Majorness, span: Span) {
        if is_grid(self.types.innermost(ty)) && majorness != self.options.majorness {
            let message = format!(
                "DXC ignores that this buffer's elements are `{}`",
                keyword(majorness)
            );
            self.warn(span, message, "make the matrix a member of a struct");
        }
    }

    fn structured(&mut self, ty: Ty, span: Span) {
        let (types, innermost) = (self.types, self.types.innermost(ty));
        if is_matrix_of(innermost, is_bool) {
            let message = format!(
                "DXC can misread a `{}` in a structured buffer",
                types.name(innermost)
            );
            self.warn(span, message, "make it a matrix of `uint`");
        } else if is_matrix_of(innermost, is_narrow) && innermost.lanes() > 1 {
            let message =
                "DXC indexes a 16-bit matrix in a structured buffer by four bytes an element";
            self.warn(span, message.into(), "make it an array of vectors");
        }
        if let Some(id) = self.unseen(ty, LayoutRule::Packed) {
            types[id]
                .fields
                .iter()
                .for_each(|field| self.structured(field.ty, field.span));
        }
    }

    /// The bytes that DXC adds to a member that ends in a 16-bit matrix, whose last vector it counts twice.
    fn overhang(&self, field: &Field) -> u32 {
        let innermost = self.types.innermost(field.ty);
        match self.types.as_struct(innermost) {
            Some(id) => self.types[id]
                .fields
                .last()
                .map_or(0, |last| self.overhang(last)),
            None if is_matrix_of(innermost, is_narrow) => {
                self.types
                    .layout(innermost, field.majorness, LayoutRule::Registers)
                    .size
                    % REGISTER
            }
            None => 0,
        }
    }

    /// Places each member as DXC would after the one before it, and warns where that is not our place.
    fn constants(&mut self, ty: Ty) {
        let (types, rule) = (self.types, LayoutRule::Registers);
        let Some(id) = self.unseen(ty, rule) else {
            return;
        };
        let (record, layout) = (&types[id], types.struct_layout(id, rule));
        let is_pinned = record
            .fields
            .iter()
            .any(|field| field.pack_offset.is_some());
        let (mut end, mut overhang, mut was_minimum) = (0_u32, 0_u32, false);
        for (field, &offset) in record.fields.iter().zip(&layout.offsets) {
            self.constants(field.ty);
            let size = types.layout(field.ty, field.majorness, rule).size;
            if size == 0 {
                continue;
            }
            let mut next = end + overhang;
            if record.is_block
                && !self.options.native_16bit
                && types.innermost(field.ty) == field.ty
            {
                let is_minimum = is_matrix_of(field.ty, is_bool)
                    || field
                        .ty
                        .as_numeric()
                        .is_some_and(|(scalar, _)| scalar.is_min_precision());
                if std::mem::replace(&mut was_minimum, is_minimum) != is_minimum {
                    next = next.next_multiple_of(REGISTER);
                }
            }
            let marked = if is_pinned {
                offset
            } else {
                types.first_offset(next, field.ty, field.majorness, rule)
            };
            let theirs = match field.ty.is_matrix() && !record.is_block {
                true => types.first_offset(next, field.ty, self.options.majorness, rule),
                false => marked,
            };
            let (name, lane) = (&field.name, offset % REGISTER);
            if theirs != offset {
                let cause = match () {
                    () if theirs != marked => {
                        format!("as if it were not `{}`", keyword(field.majorness))
                    }
                    () if overhang > 0 => {
                        "because it counts four bytes an element in the 16-bit matrix before it"
                            .into()
                    }
                    () => "because it takes a `bool` matrix for one of minimum precision".into(),
                };
                let message =
                    format!("DXC puts `{name}` at byte {theirs} and not at {offset}, {cause}");
                self.warn(field.span, message, "pad it to the start of a register");
            } else if field.ty.is_matrix() && lane != 0 {
                let message = format!(
                    "DXC reads `{name}` from the start of its register, and not from {lane} bytes in"
                );
                self.warn(
                    field.span,
                    message,
                    "make it a vector, or pad it to the start of a register",
                );
            }
            (end, overhang) = (offset + size, self.overhang(field));
        }
    }
}
