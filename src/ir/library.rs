//! What a library has besides its entry points: functions that it gives and takes, and ray tracing's subobjects.

use super::FunctionId;
use crate::base::{Arena, Id, Span};
use crate::target::{Majorness, Stages};
use crate::types::Ty;

pub type ImportId = Id<Prototype>;

#[derive(Debug, Default)]
pub struct Library {
    pub exports: Vec<Export>,
    /// The functions that are called and not defined. See [`super::Op::Import`].
    pub imports: Arena<Prototype>,
    /// In the order of their declarations.
    pub subobjects: Vec<Subobject>,
    /// Each `[raypayload]` struct, with the access to each of its fields.
    pub payloads: Vec<(Ty, Vec<PayloadAccess>)>,
}

#[derive(Clone, Debug)]
pub struct Export {
    /// It has a parameter for each of the prototype's: a value for `in`, and a reference for `out` and `inout`.
    pub function: FunctionId,
    pub prototype: Prototype,
}

/// A function as the source declares it, from which a linker's name for it is made. Its types are the checker's.
#[derive(Clone, Debug)]
pub struct Prototype {
    pub name: String,
    /// From the outermost in.
    pub namespaces: Vec<String>,
    pub params: Vec<Parameter>,
    pub result: Ty,
    pub result_majorness: Majorness,
    pub span: Span,
}

impl Prototype {
    /// Of `void name()`.
    pub fn new(name: String, span: Span) -> Prototype {
        let (namespaces, params, result_majorness) = Default::default();
        Prototype {
            name,
            namespaces,
            params,
            result: Ty::VOID,
            result_majorness,
            span,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: Ty,
    pub direction: Direction,
    pub is_const: bool,
    pub majorness: Majorness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// The stages in a field's `read(…)` and `write(…)`, with [`Stages::RAY_GENERATION`] for `caller`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess {
    pub read: Stages,
    pub write: Stages,
}

#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SubobjectKind {
    StateObjectConfig {
        flags: u32,
    },

    RootSignature {
        is_local: bool,
        text: String,
        span: Span,
    },
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    ShaderConfig {
        max_payload: u32,
        max_attributes: u32,
    },
    /// Only `RaytracingPipelineConfig1` has flags.
    PipelineConfig {
        max_depth: u32,
        flags: Option<u32>,
    },
    /// A name is empty where there is no shader, and a triangle hit group has no intersection shader.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        intersection: Option<String>,
    },
}
