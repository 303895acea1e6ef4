//! What a library (`-T lib_6_x`) has besides its entry points: the functions that it exports and
//! imports, and the declarations that configure a ray tracing pipeline.

use super::FunctionId;
use crate::base::{Arena, Id, Span};
use crate::target::{Majorness, Stages};
use crate::types::Ty;

pub type ImportId = Id<Prototype>;

/// The parts of a module that only a library has.
#[derive(Debug, Default)]
pub struct Library {
    pub exports: Vec<Export>,
    /// The functions that are called and not defined. [`super::Op::Import`] calls one.
    pub imports: Arena<Prototype>,
    /// The subobjects, in the order of their declarations.
    pub subobjects: Vec<Subobject>,
    /// Each `[raypayload]` struct, with the access qualifiers of each of its fields.
    pub payloads: Vec<(Ty, Vec<PayloadAccess>)>,
}

/// A function that other libraries can call once they are linked with this one.
#[derive(Clone, Debug)]
pub struct Export {
    /// The function's code. It has a parameter for each of the prototype's: a value for `in`, and a
    /// reference for `out` and `inout`.
    pub function: FunctionId,
    pub prototype: Prototype,
}

/// A function's signature as the source declares it, from which its mangled name is made.
///
/// The types are those of the type checker, so they may be ones that no IR value has, like enums.
#[derive(Clone, Debug)]
pub struct Prototype {
    pub name: String,
    /// The enclosing namespaces, outermost first.
    pub namespaces: Vec<String>,
    pub params: Vec<Parameter>,
    pub result: Ty,
    /// The orientation of the result, if it is a matrix.
    pub result_majorness: Majorness,
    pub span: Span,
}

impl Prototype {
    /// The prototype of `void name()`, in the global namespace.
    pub fn new(name: String, span: Span) -> Prototype {
        Prototype {
            name,
            namespaces: Vec::new(),
            params: Vec::new(),
            result: Ty::VOID,
            result_majorness: Majorness::default(),
            span,
        }
    }
}

/// A parameter of a [`Prototype`].
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: Ty,
    pub direction: Direction,
    pub is_const: bool,
    /// The orientation of the parameter, if it is a matrix.
    pub majorness: Majorness,
}

/// Whether a parameter is `in`, `out` or `inout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

/// The stages in the `read(…)` and `write(…)` qualifiers of a ray payload's field.
/// [`Stages::RAY_GENERATION`] stands for `caller`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PayloadAccess {
    pub read: Stages,
    pub write: Stages,
}

/// A piece of a Direct3D ray tracing pipeline's state that is declared in HLSL, as in
/// `RaytracingShaderConfig config = { 16, 8 };`.
#[derive(Clone, Debug)]
pub struct Subobject {
    pub name: String,
    pub kind: SubobjectKind,
    pub span: Span,
}

/// A subobject's type, with the values from its initializer.
#[derive(Clone, Debug)]
pub enum SubobjectKind {
    /// `StateObjectConfig`
    StateObjectConfig { flags: u32 },
    /// `GlobalRootSignature` or `LocalRootSignature`
    RootSignature {
        is_local: bool,
        /// The root signature, not yet parsed.
        text: String,
        /// The location of that text in the source.
        span: Span,
    },
    /// `SubobjectToExportsAssociation`, which applies the named subobject to the named exports.
    Association {
        subobject: String,
        exports: Vec<String>,
    },
    /// `RaytracingShaderConfig`. Both sizes are in bytes.
    ShaderConfig {
        max_payload: u32,
        max_attributes: u32,
    },
    /// `RaytracingPipelineConfig` or `RaytracingPipelineConfig1`
    PipelineConfig {
        /// How deeply calls of `TraceRay` may nest.
        max_depth: u32,
        /// Only `RaytracingPipelineConfig1` has flags.
        flags: Option<u32>,
    },
    /// `TriangleHitGroup` or `ProceduralPrimitiveHitGroup`, with the names of its shaders. A name
    /// is empty if the group has no such shader.
    HitGroup {
        any_hit: String,
        closest_hit: String,
        /// This is `None` for a triangle hit group, which cannot have an intersection shader.
        intersection: Option<String>,
    },
}
