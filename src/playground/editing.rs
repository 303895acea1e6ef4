//! The playground's errors, colours, hover and completion. Each is an answer of [`crate::ide`],
//! which the language server gives too, turned into JSON.

use std::path::Path;

use serde_json::{Value, json};

use super::{FILE_NAME, Playground, Refusal, Shader};
use crate::driver::Severity;
use crate::ide::{Analysis, Diagnostic, FileRange, SemanticTokenKind};
use crate::layout::range_json;

impl Playground {
    pub(super) fn analyse(&self, shader: Shader) -> Result<Analysis, Refusal> {
        let root = Path::new(FILE_NAME);
        Analysis::new(&self.compiler, root, &shader.options(), &shader)
            .map_err(|error| Refusal(error.to_string()))
    }

    /// All the diagnostics that a compile would give, and what each name in the source stands for.
    pub fn check(&self, shader: Shader) -> Result<Value, Refusal> {
        let analysis = self.analyse(shader)?;
        let diagnostics = analysis.compile_diagnostics();
        let diagnostics: Vec<Value> = diagnostics.iter().map(diagnostic_json).collect();

        let mut names = Vec::new();
        for token in analysis.semantic_tokens(Path::new(FILE_NAME)) {
            let kind = match token.kind {
                SemanticTokenKind::Name(kind) => format!("{kind:?}"),
                SemanticTokenKind::Inactive => "Inactive".into(),
            };
            names.push(json!({ "range": range_json(&token.range), "kind": kind }));
        }
        Ok(json!({ "diagnostics": diagnostics, "names": names }))
    }

    /// The description of the name at a byte of the source, or null.
    pub fn hover(&self, shader: Shader, offset: usize) -> Result<Value, Refusal> {
        let Some(hover) = self.analyse(shader)?.hover(Path::new(FILE_NAME), offset) else {
            return Ok(Value::Null);
        };
        Ok(json!({ "range": range_json(&hover.range), "markdown": hover.markdown }))
    }

    /// What may be typed at a byte of the source.
    pub fn complete(&self, shader: Shader, offset: usize) -> Result<Value, Refusal> {
        let analysis = self.analyse(shader)?;
        let completions = analysis.completions(Path::new(FILE_NAME), offset, &shader);

        let mut items = Vec::new();
        for item in completions.items {
            items.push(json!({
                "label": item.label,
                "kind": format!("{:?}", item.kind),
                "detail": item.detail,
                "markdown": item.markdown,
            }));
        }
        Ok(json!({ "range": range_json(&completions.range), "items": items }))
    }
}

fn diagnostic_json(diagnostic: &Diagnostic) -> Value {
    // A problem in a built-in header is shown on the `#include` that leads to it.
    let mut places = diagnostic.place.iter().chain(&diagnostic.included_from);
    let range = places.find_map(range_in_source);

    let mut remarks = Vec::new();
    if !diagnostic.label.is_empty() {
        remarks.push(diagnostic.label.clone());
    }
    remarks.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    remarks.extend(diagnostic.help.iter().map(|help| format!("help: {help}")));

    let mut fix = Value::Null;
    if let Some(edit) = &diagnostic.fix
        && let Some(range) = range_in_source(&edit.place)
    {
        fix = json!({ "range": range, "replacement": edit.replacement });
    }

    json!({
        "isError": diagnostic.severity == Severity::Error,
        "code": diagnostic.code,
        "message": diagnostic.message,
        "remarks": remarks,
        "range": range,
        "fix": fix,
    })
}

fn range_in_source(place: &FileRange) -> Option<Value> {
    if place.path == Path::new(FILE_NAME) {
        Some(range_json(&place.range))
    } else {
        None
    }
}
