//! Ray tracing's subobjects: declarations that look like variables, and go into a library as data.

use super::tree::ExprKind;
use super::{Checked, Checker, Reported};
use crate::base::{Code, Span};
use crate::ir::{Subobject, SubobjectKind};
use crate::syntax::ast::{self};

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

impl<'a> Checker<'a, '_> {
    /// `None` unless the type is a subobject's.
    pub(super) fn subobjects(
        &mut self,
        ty: &ast::Type<'a>,
        declarators: &[ast::Declarator<'a>],
    ) -> Option<Checked<()>> {
        let name = ty.plain_name()?;
        let &row = SUBOBJECTS
            .iter()
            .find(|row| row.0 == &self.symbols[name.name])?;
        let is_hidden = self
            .try_name(name.name, super::scopes::Wanted::TypeOrNamespace)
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
    ) -> Checked<()> {
        let name = self.plain_name(declarator.name.ok_or(Reported)?)?;
        let written = match declarator.init {
            Some(&ast::Expr {
                kind: ast::ExprKind::List(items),
                ..
            }) if declarator.dimensions.is_empty() => items,
            _ => &[],
        };
        let item = |item: &ast::Expr<'a>| match self.expression(item)?.kind {
            ExprKind::Text(text) => Ok(Item::Text(text, item.span)),
            _ => self
                .unsigned(item, "a subobject's number")
                .map(Item::Number),
        };
        let Some(kind) = kind(
            type_name,
            &written
                .iter()
                .copied()
                .map(item)
                .collect::<Checked<Vec<_>>>()?,
        ) else {
            return self.error(
                Code::InvalidInitializer,
                name.span,
                format!("a `{type_name}` needs `= {{ {takes} }}`"),
            );
        };
        let text: &str = self.bump.alloc_str(&self.symbols[name.name]);
        self.declare(
            name,
            super::scopes::Entity::Alias(self.value(
                ExprKind::Text(text),
                crate::types::Ty::STRING,
                name.span,
            )),
        );
        self.program.subobjects.push(Subobject {
            name: text.into(),
            kind,
            span: name.span,
        });
        Ok(())
    }
}
