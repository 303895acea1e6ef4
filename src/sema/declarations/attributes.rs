//! Checks the attributes before a declaration or a statement, such as `[numthreads(8, 8, 1)]` and
//! `[[vk::binding(0)]]`.
//!
//! Each attribute is looked up in the table of `builtins::attributes`, whose row says where it may
//! stand and what arguments it takes. An unknown or misplaced attribute is ignored with a warning.
//! As in DXC, it is an error if it is one of Vulkan's, or if it belongs on a shader's function.

use super::DeclChecker;
use crate::base::{Code, Diagnostic, Span, Warning};
use crate::builtins::attributes::{Attribute, AttributeRow, Sites, TABLE};
use crate::sema::tree::{Attributes, CheckedAttribute};
use crate::syntax::ast;
use crate::types::Ty;

impl<'a> DeclChecker<'a, '_, '_> {
    /// Checks the attributes that stand at this kind of `site`, and returns those that are valid
    /// and have a meaning there.
    pub fn check_attributes(
        &mut self,
        written: &[ast::Attribute<'a>],
        site: Sites,
    ) -> Attributes<'a> {
        if written.is_empty() {
            return Attributes::default();
        }

        let checked: Vec<_> = written
            .iter()
            .filter_map(|attribute| self.check_attribute(attribute, site))
            .collect();
        let attributes = Attributes(self.cx.bump.alloc_slice_copy(&checked));
        self.validate_attributes(attributes);
        attributes
    }

    /// Checks the attributes of a struct, and records what they ask of the module.
    pub(super) fn check_struct_attributes(&mut self, ty: Ty, written: &[ast::Attribute<'a>]) {
        let attributes = self.check_attributes(written, Sites::STRUCT);
        let program = &mut self.cx.model.program;
        if attributes.has(Attribute::RayPayload) {
            program.payloads.push(ty);
        }
        if attributes.has(Attribute::NodeTrackInputSharing) {
            program.shared_records.insert(ty);
        }
        if attributes.has(Attribute::Capability) || attributes.has(Attribute::Extension) {
            program.type_requirements.push((ty, attributes));
        }
        if attributes.has(Attribute::NoDiscard)
            && let Some(id) = program.types.as_struct(ty)
        {
            self.cx.model.records[id].is_nodiscard = true;
        }
    }

    /// Checks one attribute. Returns `None` if it is ignored or has an error.
    fn check_attribute(
        &mut self,
        written: &ast::Attribute<'a>,
        site: Sites,
    ) -> Option<CheckedAttribute<'a>> {
        let name = self.attribute_name(written);
        if is_vulkan_attribute(&name) && !self.cx.target_rules.has_vulkan_attributes {
            return None;
        }

        let span = written.name.span();
        let Some(row) = TABLE
            .iter()
            .find(|row| row.name.eq_ignore_ascii_case(&name))
        else {
            self.cx.report(unknown_attribute(&name, span));
            return None;
        };
        if !row.sites.intersects(site) {
            self.cx.report(misplaced_attribute(row, &name, span));
            return None;
        }
        self.check_attribute_arguments(row, written).ok()
    }

    /// Returns an attribute's name with its qualifiers, such as `vk::binding`.
    fn attribute_name(&self, written: &ast::Attribute) -> String {
        let mut name = String::new();
        for qualifier in written.name.qualifiers() {
            name.push_str(&self.cx.symbols[qualifier.ident.name]);
            name.push_str("::");
        }
        name.push_str(&self.cx.symbols[written.name.ident.name]);
        name
    }
}

/// Like the rest of the name, the prefix is matched whatever its case.
fn is_vulkan_attribute(name: &str) -> bool {
    name.get(..4)
        .is_some_and(|prefix| prefix.eq_ignore_ascii_case("vk::"))
}

/// Returns the diagnostic for an attribute that is not in the table.
fn unknown_attribute(name: &str, span: Span) -> Diagnostic {
    let diagnostic = if name == "payload" {
        // This word is a keyword, so DXC refuses it too.
        let message = "a ray payload's attribute is `[raypayload]`";
        Diagnostic::error(Code::InvalidAttribute, span, message)
    } else {
        let message = format!("`{name}` is ignored: there is no such attribute");
        Diagnostic::warning(Warning::UnknownAttributes, span, message)
    };
    diagnostic.did_you_mean(span, name, TABLE.iter().map(|row| row.name))
}

/// Returns the diagnostic for an attribute on the wrong kind of declaration or statement.
fn misplaced_attribute(row: &AttributeRow, name: &str, span: Span) -> Diagnostic {
    if is_vulkan_attribute(name) {
        let message = format!("`[[{name}]]` has no meaning here");
        Diagnostic::error(Code::InvalidAttribute, span, message)
    } else if row.sites == Sites::FUNCTION && row.attribute.describes_shader() {
        let message = format!("only a function can have `[{name}]`");
        Diagnostic::error(Code::InvalidAttribute, span, message)
    } else {
        let message = format!("`{name}` is ignored: it has no meaning here");
        Diagnostic::warning(Warning::IgnoredAttributes, span, message)
    }
}
