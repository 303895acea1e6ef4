//! Ray tracing's subobjects: declarations that look like variables, and go into a library as data.

use super::DeclChecker;
use crate::base::{Code, Span};
use crate::ir::{Subobject, SubobjectKind};
use crate::sema::context::{CheckResult, ErrorReported};
use crate::sema::model::{Entity, LookupFilter};
use crate::sema::tree::ExprKind;
use crate::syntax::ast;

enum Item<'a> {
    Text(&'a str, Span),
    Number(u32),
}

/// Each subobject's type, and the list that it takes.
const SUBOBJECTS: [(&str, &str); 9] = [
    ("StateObjectConfig", "flags"),
    ("GlobalRootSignature", "\"root signature\""),
    ("LocalRootSignature", "\"root signature\""),
    (
        "SubobjectToExportsAssociation",
        "\"subobject\", \"export;export\"",
    ),
    ("RaytracingShaderConfig", "payload size, attribute size"),
    ("RaytracingPipelineConfig", "depth"),
    ("RaytracingPipelineConfig1", "depth, flags"),
    ("TriangleHitGroup", "\"any hit\", \"closest hit\""),
    (
        "ProceduralPrimitiveHitGroup",
        "\"any hit\", \"closest hit\", \"intersection\"",
    ),
];

fn kind(type_name: &str, items: &[Item]) -> Option<SubobjectKind> {
    use Item::{Number, Text};
    use SubobjectKind::*;
    let group = |any_hit: &str, closest_hit: &str, intersection: Option<&str>| HitGroup {
        any_hit: any_hit.into(),
        closest_hit: closest_hit.into(),
        intersection: intersection.map(String::from),
    };
    Some(match (type_name, items) {
        ("StateObjectConfig", &[Number(flags)]) => StateObjectConfig { flags },
        ("GlobalRootSignature" | "LocalRootSignature", &[Text(text, span)]) => RootSignature {
            is_local: type_name.starts_with("Local"),
            text: text.into(),
            span,
        },
        ("SubobjectToExportsAssociation", &[Text(subobject, _), Text(exports, _)]) => Association {
            subobject: subobject.into(),
            exports: exports
                .split(';')
                .filter(|name| !name.is_empty())
                .map(String::from)
                .collect(),
        },
        ("RaytracingShaderConfig", &[Number(max_payload), Number(max_attributes)]) => {
            ShaderConfig {
                max_payload,
                max_attributes,
            }
        }
        ("RaytracingPipelineConfig", &[Number(max_depth)]) => PipelineConfig {
            max_depth,
            flags: None,
        },
        ("RaytracingPipelineConfig1", &[Number(max_depth), Number(flags)]) => PipelineConfig {
            max_depth,
            flags: Some(flags),
        },
        ("TriangleHitGroup", &[Text(any, _), Text(closest, _)]) => group(any, closest, None),
        (
            "ProceduralPrimitiveHitGroup",
            &[Text(any, _), Text(closest, _), Text(intersection, _)],
        ) if !intersection.is_empty() => group(any, closest, Some(intersection)),
        _ => return None,
    })
}

impl<'a> DeclChecker<'a, '_, '_> {
    /// Declares ray tracing subobjects. It returns `None`, and does nothing, unless the type is a
    /// subobject's.
    pub(super) fn try_declare_subobjects(
        &mut self,
        ty: &ast::Type<'a>,
        declarators: &[ast::Declarator<'a>],
    ) -> Option<CheckResult<()>> {
        let name = ty.plain_name()?;
        let &row = SUBOBJECTS
            .iter()
            .find(|row| row.0 == &self.cx.symbols[name.name])?;
        let is_hidden = self
            .cx
            .try_resolve_name(name.name, LookupFilter::TypeOrNamespace)
            .is_some();
        (!is_hidden).then(|| {
            declarators
                .iter()
                .try_for_each(|declarator| self.subobject(row, declarator))
        })
    }

    fn subobject(
        &mut self,
        (type_name, takes): (&str, &str),
        declarator: &ast::Declarator<'a>,
    ) -> CheckResult<()> {
        let name = self
            .cx
            .require_plain_name(declarator.name.ok_or(ErrorReported)?)?;
        let written = match declarator.init {
            Some(&ast::Expr {
                kind: ast::ExprKind::List(items),
                ..
            }) if declarator.dimensions.is_empty() => items,
            _ => &[],
        };
        let item = |item: &ast::Expr<'a>| match self.expressions().check_expression(item)?.kind {
            ExprKind::Text(text) => Ok(Item::Text(text, item.span)),
            _ => self
                .check_constant_uint(item, "a subobject's number")
                .map(Item::Number),
        };
        let Some(kind) = kind(
            type_name,
            &written
                .iter()
                .copied()
                .map(item)
                .collect::<CheckResult<Vec<_>>>()?,
        ) else {
            return self.cx.error(
                Code::InvalidInitializer,
                name.span,
                format!("a `{type_name}` needs `= {{ {takes} }}`"),
            );
        };
        let text: &str = self.cx.bump.alloc_str(&self.cx.symbols[name.name]);
        self.cx.declare_name(
            name,
            Entity::Alias(self.cx.rvalue(
                ExprKind::Text(text),
                crate::types::Ty::STRING,
                name.span,
            )),
        );
        self.cx.model.program.subobjects.push(Subobject {
            name: text.into(),
            kind,
            span: name.span,
        });
        Ok(())
    }
}
