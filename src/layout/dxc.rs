//! Warns of the declarations and accesses for which DXC reads other bytes than Direct3D's rules give.
//!
//! hlslc follows the rules, but an application may have grown round the fault.

use rustc_hash::{FxHashMap, FxHashSet};

use super::member::keyword;
use crate::base::{Diagnostic, Diagnostics, Span, Warning};
use crate::sema::Program;
use crate::sema::tree::{RawAccess, Storage};
use crate::target::{Majorness, Options, Target};
use crate::types::{Field, LayoutRule, REGISTER, Scalar, StructId, Ty, Types};

struct Inspector<'i> {
    types: &'i Types,
    options: &'i Options,
    seen: FxHashSet<(StructId, LayoutRule)>,
    /// Whether each struct holds a `row_major` matrix.
    has_rows: FxHashMap<StructId, bool>,
    diagnostics: &'i mut Diagnostics,
}

/// Looks at each struct once for each kind of buffer that holds it.
pub fn warn_of_differences(program: &Program, options: &Options, diagnostics: &mut Diagnostics) {
    let (types, seen, has_rows) = (&program.types, FxHashSet::default(), FxHashMap::default());
    let mut inspector = Inspector { types, options, seen, has_rows, diagnostics };
    program.raw_accesses.iter().for_each(|access| inspector.raw_access(access));
    if options.target != Target::Dxil {
        return;
    }
    for (_, global) in program.globals.iter().filter(|(_, global)| matches!(global.storage, Storage::Resource(_))) {
        match types.as_resource(types.innermost(global.ty)) {
            Some(buffer) if buffer.holds_constants() => inspector.constants(buffer.element),
            Some(buffer) if buffer.is_structured() => {
                inspector.element(buffer.element, buffer.majorness, global.span);
                inspector.structured(buffer.element, global.span);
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
        self.diagnostics.push(warning.help(format!("both compilers agree if you {remedy}")));
    }

    /// The struct that `ty` is, or is an array of, the first time that it is met under `rule`.
    fn unseen(&mut self, ty: Ty, rule: LayoutRule) -> Option<StructId> {
        self.types.as_struct(self.types.innermost(ty)).filter(|&id| self.seen.insert((id, rule)))
    }

    fn holds_rows(&mut self, ty: Ty, majorness: Majorness) -> bool {
        let (types, innermost) = (self.types, self.types.innermost(ty));
        let Some(id) = types.as_struct(innermost) else { return is_grid(innermost) && majorness == Majorness::Row };
        if !self.has_rows.contains_key(&id) {
            let has_rows = types[id].fields.iter().any(|field| self.holds_rows(field.ty, field.majorness));
            self.has_rows.insert(id, has_rows);
        }
        self.has_rows[&id]
    }

    fn raw_access(&mut self, &RawAccess { ty, majorness, is_load, span }: &RawAccess) {
        let options = self.options;
        match options.target {
            Target::Dxil if is_load && is_grid(ty) && majorness == Majorness::Column => {
                let message =
                    format!("DXC loads this `{}` row by row, though it is `column_major`", self.types.name(ty));
                self.warn(span, message, "write `row_major` before the type, or load its rows as vectors");
            }
            Target::Spirv if !options.spirv.raw_matrices_by_row && self.holds_rows(ty, majorness) => {
                let message = "DXC keeps a matrix in a byte-address buffer column by column, though it is `row_major`";
                self.warn(span, message.into(), "declare the matrix `column_major`, or move its rows as vectors");
            }
            _ => {}
        }
    }

    fn element(&mut self, ty: Ty, majorness: Majorness, span: Span) {
        if is_grid(self.types.innermost(ty)) && majorness != self.options.majorness {
            let message = format!("DXC ignores that this buffer's elements are `{}`", keyword(majorness));
            self.warn(span, message, "make the matrix a member of a struct");
        }
    }

    fn structured(&mut self, ty: Ty, span: Span) {
        let (types, innermost) = (self.types, self.types.innermost(ty));
        if is_matrix_of(innermost, is_bool) {
            let message = format!("DXC can misread a `{}` in a structured buffer", types.name(innermost));
            self.warn(span, message, "make it a matrix of `uint`");
        } else if is_matrix_of(innermost, is_narrow) && innermost.lanes() > 1 {
            let message = "DXC indexes a 16-bit matrix in a structured buffer by four bytes an element";
            self.warn(span, message.into(), "make it an array of vectors");
        }
        if let Some(id) = self.unseen(ty, LayoutRule::Packed) {
            types[id].fields.iter().for_each(|field| self.structured(field.ty, field.span));
        }
    }

    /// The bytes that DXC adds to a member that ends in a 16-bit matrix, whose last vector it counts twice.
    fn overhang(&self, field: &Field) -> u32 {
        let innermost = self.types.innermost(field.ty);
        match self.types.as_struct(innermost) {
            Some(id) => self.types[id].fields.last().map_or(0, |last| self.overhang(last)),
            None if is_matrix_of(innermost, is_narrow) => {
                self.types.layout(innermost, field.majorness, LayoutRule::Registers).size % REGISTER
            }
            None => 0,
        }
    }

    /// Places each member as DXC would after the one before it, and warns where that is not our place.
    fn constants(&mut self, ty: Ty) {
        let (types, rule) = (self.types, LayoutRule::Registers);
        let Some(id) = self.unseen(ty, rule) else { return };
        let (record, layout) = (&types[id], types.struct_layout(id, rule));
        let is_pinned = record.fields.iter().any(|field| field.pack_offset.is_some());
        let (mut end, mut overhang, mut was_minimum) = (0_u32, 0_u32, false);
        for (field, &offset) in record.fields.iter().zip(&layout.offsets) {
            self.constants(field.ty);
            let size = types.layout(field.ty, field.majorness, rule).size;
            if size == 0 {
                continue;
            }
            let mut next = end + overhang;
            if record.is_block && !self.options.native_16bit && types.innermost(field.ty) == field.ty {
                let is_minimum = is_matrix_of(field.ty, is_bool)
                    || field.ty.as_numeric().is_some_and(|(scalar, _)| scalar.is_min_precision());
                if std::mem::replace(&mut was_minimum, is_minimum) != is_minimum {
                    next = next.next_multiple_of(REGISTER);
                }
            }
            let marked = if is_pinned { offset } else { types.first_offset(next, field.ty, field.majorness, rule) };
            let theirs = match field.ty.is_matrix() && !record.is_block {
                true => types.first_offset(next, field.ty, self.options.majorness, rule),
                false => marked,
            };
            let (name, lane) = (&field.name, offset % REGISTER);
            if theirs != offset {
                let cause = match () {
                    () if theirs != marked => format!("as if it were not `{}`", keyword(field.majorness)),
                    () if overhang > 0 => {
                        "because it counts four bytes an element in the 16-bit matrix before it".into()
                    }
                    () => "because it takes a `bool` matrix for one of minimum precision".into(),
                };
                let message = format!("DXC puts `{name}` at byte {theirs} and not at {offset}, {cause}");
                self.warn(field.span, message, "pad it to the start of a register");
            } else if field.ty.is_matrix() && lane != 0 {
                let message =
                    format!("DXC reads `{name}` from the start of its register, and not from {lane} bytes in");
                self.warn(field.span, message, "make it a vector, or pad it to the start of a register");
            }
            (end, overhang) = (offset + size, self.overhang(field));
        }
    }
}
