//! Declares the subobjects of DirectX Raytracing, which configure a pipeline from a library.
//!
//! A subobject looks like a global with an initializer list of strings and numbers:
//!
//! ```text
//! TriangleHitGroup group = { "AnyHit", "ClosestHit" };
//! RaytracingShaderConfig config = { 16, 8 };
//! ```
//!
//! It is not a variable, and goes into the library as data. Its name stands for the string that
//! spells the name, so that an association can refer to the subobject without quotes.

use super::DeclChecker;
use crate::base::{Code, Span};
use crate::ir::{Subobject, SubobjectKind};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::Entity;
use crate::sema::tree::ExprKind;
use crate::syntax::ast;
use crate::types::Ty;

/// One of the built-in types that declare a subobject.
pub struct SubobjectType {
    name: &'static str,
    /// The items of the initializer list, as a diagnostic shows them.
    expected_items: &'static str,
    /// Makes the subobject from its initializer list, or returns `None` if the items are wrong.
    build: fn(&[ListItem]) -> Option<SubobjectKind>,
}

/// An evaluated item of a subobject's initializer list.
enum ListItem<'a> {
    Text(&'a str, Span),
    Number(u32),
}

static SUBOBJECT_TYPES: [SubobjectType; 9] = [
    SubobjectType {
        name: "StateObjectConfig",
        expected_items: "flags",
        build: state_object_config,
    },
    SubobjectType {
        name: "GlobalRootSignature",
        expected_items: r#""root signature""#,
        build: global_root_signature,
    },
    SubobjectType {
        name: "LocalRootSignature",
        expected_items: r#""root signature""#,
        build: local_root_signature,
    },
    SubobjectType {
        name: "SubobjectToExportsAssociation",
        expected_items: r#""subobject", "export;export""#,
        build: association,
    },
    SubobjectType {
        name: "RaytracingShaderConfig",
        expected_items: "payload size, attribute size",
        build: shader_config,
    },
    SubobjectType {
        name: "RaytracingPipelineConfig",
        expected_items: "depth",
        build: pipeline_config,
    },
    SubobjectType {
        name: "RaytracingPipelineConfig1",
        expected_items: "depth, flags",
        build: pipeline_config_with_flags,
    },
    SubobjectType {
        name: "TriangleHitGroup",
        expected_items: r#""any hit", "closest hit""#,
        build: triangle_hit_group,
    },
    SubobjectType {
        name: "ProceduralPrimitiveHitGroup",
        expected_items: r#""any hit", "closest hit", "intersection""#,
        build: procedural_hit_group,
    },
];

impl<'a> DeclChecker<'a, '_, '_> {
    /// Returns the subobject type that `written` names. A type that the source declares with the
    /// same name hides it.
    pub(super) fn as_subobject_type(
        &mut self,
        written: &ast::Type<'a>,
    ) -> Option<&'static SubobjectType> {
        let name = written.plain_name()?;
        let spelling = &self.cx.symbols[name.name];
        let subobject_type = SUBOBJECT_TYPES.iter().find(|row| row.name == spelling)?;
        if self.is_known_type_name(name) {
            return None;
        }
        Some(subobject_type)
    }

    /// Declares the subobjects of one declaration, up to the first that has an error.
    pub(super) fn declare_subobjects(
        &mut self,
        subobject_type: &SubobjectType,
        declarators: &[ast::Declarator<'a>],
    ) -> CheckResult<()> {
        for declarator in declarators {
            self.declare_subobject(subobject_type, declarator)?;
        }
        Ok(())
    }

    fn declare_subobject(
        &mut self,
        subobject_type: &SubobjectType,
        declarator: &ast::Declarator<'a>,
    ) -> CheckResult<()> {
        let path = declarator.name.ok_or(ErrorReported)?;
        let name = self.cx.require_plain_name(path)?;

        // An array, or a declarator without a list, has no items, which suits no subobject.
        let mut items = Vec::new();
        if let Some(init) = declarator.init
            && let ast::ExprKind::List(written_items) = init.kind
            && declarator.dimensions.is_empty()
        {
            for written in written_items {
                items.push(self.check_subobject_item(written)?);
            }
        }
        let Some(kind) = (subobject_type.build)(&items) else {
            let message = format!(
                "a `{}` needs `= {{ {} }}`",
                subobject_type.name, subobject_type.expected_items
            );
            return self.cx.error(Code::InvalidInitializer, name.span, message);
        };

        let spelling: &str = self.cx.bump.alloc_str(&self.cx.symbols[name.name]);
        let string = self
            .cx
            .rvalue(ExprKind::Text(spelling), Ty::STRING, name.span);
        self.cx.declare_name(name, Entity::Alias(string));
        self.cx.model.program.subobjects.push(Subobject {
            name: spelling.into(),
            kind,
            span: name.span,
        });
        Ok(())
    }

    fn check_subobject_item(&mut self, written: &ast::Expr<'a>) -> CheckResult<ListItem<'a>> {
        if let ExprKind::Text(text) = self.expressions().check_expression(written)?.kind {
            return Ok(ListItem::Text(text, written.span));
        }
        let number = self.check_constant_uint(written, "a subobject's number")?;
        Ok(ListItem::Number(number))
    }
}

fn state_object_config(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Number(flags)] = items else {
        return None;
    };
    Some(SubobjectKind::StateObjectConfig { flags })
}

fn global_root_signature(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Text(text, span)] = items else {
        return None;
    };
    Some(SubobjectKind::RootSignature {
        is_local: false,
        text: text.into(),
        span,
    })
}

fn local_root_signature(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Text(text, span)] = items else {
        return None;
    };
    Some(SubobjectKind::RootSignature {
        is_local: true,
        text: text.into(),
        span,
    })
}

fn association(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Text(subobject, _), ListItem::Text(exports, _)] = items else {
        return None;
    };
    let exports = exports.split(';').filter(|name| !name.is_empty());
    Some(SubobjectKind::Association {
        subobject: subobject.into(),
        exports: exports.map(String::from).collect(),
    })
}

fn shader_config(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[
        ListItem::Number(max_payload),
        ListItem::Number(max_attributes),
    ] = items
    else {
        return None;
    };
    Some(SubobjectKind::ShaderConfig {
        max_payload,
        max_attributes,
    })
}

fn pipeline_config(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Number(max_depth)] = items else {
        return None;
    };
    Some(SubobjectKind::PipelineConfig {
        max_depth,
        flags: None,
    })
}

fn pipeline_config_with_flags(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Number(max_depth), ListItem::Number(flags)] = items else {
        return None;
    };
    Some(SubobjectKind::PipelineConfig {
        max_depth,
        flags: Some(flags),
    })
}

fn triangle_hit_group(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[ListItem::Text(any_hit, _), ListItem::Text(closest_hit, _)] = items else {
        return None;
    };
    Some(SubobjectKind::HitGroup {
        any_hit: any_hit.into(),
        closest_hit: closest_hit.into(),
        intersection: None,
    })
}

/// An empty name means that a hit group lacks that shader. It cannot lack its intersection shader.
fn procedural_hit_group(items: &[ListItem]) -> Option<SubobjectKind> {
    let &[
        ListItem::Text(any_hit, _),
        ListItem::Text(closest_hit, _),
        ListItem::Text(intersection, _),
    ] = items
    else {
        return None;
    };
    if intersection.is_empty() {
        return None;
    }
    Some(SubobjectKind::HitGroup {
        any_hit: any_hit.into(),
        closest_hit: closest_hit.into(),
        intersection: Some(intersection.into()),
    })
}
