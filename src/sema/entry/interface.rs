//! Collects one entry point's inputs and outputs (its *varyings*), and refuses a semantic that is
//! used twice.
//!
//! A semantic is a name, in any letter case, and an index. In DXIL a varying with several rows
//! takes a run of indices:
//!
//! ```text
//! float2x2 a : TEXCOORD0     takes the indices 0 and 1
//! float2   b : texcoord1     an error
//! ```
//!
//! The runs that are taken are kept in a sorted map, so one lookup finds an overlap.

use std::collections::BTreeMap;
use std::ops::Range;

use super::checked::VaryingKey;
use crate::base::{Arena, Code, Diagnostic, Id, Result, Span};
use crate::builtins::semantics::SignaturePoints;
use crate::ir::{Global, GlobalKind, Rate, Varying};
use crate::target::{EntryRules, Stage};
use crate::types::Ty;

/// Where a value enters or leaves a stage.
#[derive(Clone, Copy)]
pub(super) struct StageBoundary {
    /// One single point, such as a vertex shader's input or a mesh shader's per-primitive output.
    pub point: SignaturePoints,
    pub is_output: bool,
    /// How many vertices or primitives there are, if each has a value of its own.
    pub array_length: Option<u32>,
    /// The number of a geometry shader's output stream.
    pub stream: u8,
}

impl StageBoundary {
    pub fn input(point: SignaturePoints) -> StageBoundary {
        StageBoundary {
            point,
            is_output: false,
            array_length: None,
            stream: 0,
        }
    }

    pub fn output(point: SignaturePoints) -> StageBoundary {
        StageBoundary {
            is_output: true,
            ..StageBoundary::input(point)
        }
    }

    pub fn with_array_length(self, length: u32) -> StageBoundary {
        StageBoundary {
            array_length: Some(length),
            ..self
        }
    }

    /// Whether there is a value for each vertex, for each primitive, or only one.
    pub fn rate(self) -> Rate {
        match self.array_length {
            None => Rate::Single,
            Some(_) if self.point == SignaturePoints::MESH_PRIMITIVE => Rate::Primitive,
            Some(_) => Rate::Vertex,
        }
    }

    pub fn direction_name(self) -> &'static str {
        if self.is_output { "output" } else { "input" }
    }
}

/// A varying as the source declares it.
pub(super) struct DeclaredVarying {
    pub varying: Varying,
    /// The type for one vertex or primitive.
    pub ty: Ty,
    /// The highest semantic index that the varying takes.
    pub last_index: u32,
    pub stage: Stage,
    pub boundary: StageBoundary,
    pub semantic_span: Span,
    /// Where the parameter, the field or the function is named.
    pub value_span: Span,
}

/// The varyings of one entry point.
pub(super) struct StageInterface {
    pub stage: Stage,
    rules: &'static EntryRules,
    pub varyings: Arena<Global, VaryingKey>,
    /// Set while a patch constant function is checked. It shares its hull shader's varyings.
    pub in_patch_function: bool,
    /// The runs of semantic indices that are in use, by where each run starts.
    claims: BTreeMap<SemanticKey, SemanticClaim>,
}

/// One index of one semantic, in one of the groups of varyings within which it must be unique.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SemanticKey {
    is_output: bool,
    /// Per-primitive varyings and patch constants each have a group of their own.
    separate_rate: Option<Rate>,
    stream: u8,
    upper_case_name: String,
    index: u32,
}

struct SemanticClaim {
    /// The first index after the run.
    end: u32,
    owner: Id<VaryingKey>,
}

impl StageInterface {
    pub fn new(stage: Stage, rules: &'static EntryRules) -> StageInterface {
        StageInterface {
            stage,
            rules,
            varyings: Arena::default(),
            in_patch_function: false,
            claims: BTreeMap::new(),
        }
    }

    /// Adds a varying, as a global with this name and type. If its semantic is taken, this returns
    /// the earlier varying where the two may be one, and an error elsewhere.
    pub fn claim(
        &mut self,
        declared: DeclaredVarying,
        name: String,
        ty: Ty,
    ) -> Result<Id<VaryingKey>> {
        let runs = self.index_runs(&declared);
        let boundary = declared.boundary;
        let span = declared.semantic_span;
        let error = |problem: &str| {
            let message = format!("the semantic `{name}` {problem}");
            Diagnostic::error(Code::InvalidSemantic, span, message)
        };

        if let Some(owner) = self.find_owner(&declared, &runs) {
            // Several parameters may read a value that the pipeline supplies, and a patch constant
            // function reads the same control points as its hull shader.
            let may_share = SignaturePoints::SYSTEM_ONLY.contains(boundary.point)
                || self.in_patch_function && boundary.rate() == Rate::Vertex;
            let earlier = &self.varyings[owner];
            if may_share && earlier.ty == ty {
                return Ok(owner);
            }
            let problem = if may_share {
                "has two types"
            } else {
                "is used twice"
            };
            return Err(error(problem)
                .related(earlier.span, "first used here")
                .into());
        }
        if self.in_patch_function && boundary.point == SignaturePoints::HULL_OUTPUT {
            return Err(error("is not among the hull shader's outputs").into());
        }

        let owner = self.varyings.next_id();
        for Range { start, end } in runs {
            let key = SemanticKey::new(&declared, start);
            self.claims.insert(key, SemanticClaim { end, owner });
        }
        let kind = if boundary.is_output {
            GlobalKind::Output(declared.varying)
        } else {
            GlobalKind::Input(declared.varying)
        };
        Ok(self.varyings.push(Global {
            name,
            ty,
            kind,
            span,
        }))
    }

    /// The runs of semantic indices that no other varying may have.
    fn index_runs(&self, declared: &DeclaredVarying) -> Vec<Range<u32>> {
        let run = |first: u32, last: u32| first..last.saturating_add(1);
        let varying = &declared.varying;
        if !self.rules.semantics_occupy_rows {
            vec![run(varying.index, varying.index)]
        } else if varying.indices.is_empty() {
            vec![run(varying.index, declared.last_index)]
        } else {
            varying
                .indices
                .iter()
                .map(|&index| run(index, index))
                .collect()
        }
    }

    /// The varying that already has one of these indices of `declared`'s semantic.
    fn find_owner(
        &self,
        declared: &DeclaredVarying,
        runs: &[Range<u32>],
    ) -> Option<Id<VaryingKey>> {
        for run in runs {
            // Claims do not overlap, so only the last that starts before the run's end can meet it.
            let before_end = SemanticKey::new(declared, 0)..SemanticKey::new(declared, run.end);
            if let Some((_, claim)) = self.claims.range(before_end).next_back()
                && claim.end > run.start
            {
                return Some(claim.owner);
            }
        }
        None
    }
}

impl SemanticKey {
    fn new(declared: &DeclaredVarying, index: u32) -> SemanticKey {
        let varying = &declared.varying;
        let separate_rate = match varying.rate {
            Rate::Single | Rate::Vertex => None,
            Rate::Primitive | Rate::Patch => Some(varying.rate),
        };
        SemanticKey {
            is_output: declared.boundary.is_output,
            separate_rate,
            stream: varying.stream,
            upper_case_name: varying.semantic.to_ascii_uppercase(),
            index,
        }
    }
}
