//! The result of checking a module's roots: its entry points and its exported functions.
//!
//! A *varying* is one input or output of a stage, with one semantic. A parameter of struct type
//! has a varying for each field, at any depth.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::{Arena, Id};
use crate::ir::{self, Partitioning, PipelineStorage};
use crate::sema::tree::{Attributes, Expr, FunctionId};
use crate::types::{Ty, Types};

/// The roots of a module, which have passed every check.
pub struct CheckedRoots<'a> {
    /// In the order of their definitions. Only a library has more or fewer than one.
    pub roots: Vec<CheckedRoot<'a>>,
    /// The program's types, and the array types that the varyings have added to them.
    pub types: Types,
    /// The functions that a library calls and leaves to a linker, in the order of the first calls.
    pub imports: IndexSet<FunctionId, FxBuildHasher>,
    /// The `[partitioning]` that all hull shaders in the module have, if they agree on one.
    pub partitioning: Option<Partitioning>,
}

/// An entry point or an exported function.
pub struct CheckedRoot<'a> {
    pub function: FunctionId,
    /// The name that the module gives the root, which `-exports` may have changed.
    pub name: String,
    /// `None` for an exported function.
    pub shader: Option<CheckedShader<'a>>,
}

/// An entry point with its stage's settings, inputs and outputs.
pub struct CheckedShader<'a> {
    /// The stage and its settings. Lowering fills in the functions, the prototypes and the lists
    /// of globals.
    pub entry: ir::EntryPoint,
    /// The varyings in the order of their first uses, each as the global that the IR will have.
    pub varyings: Arena<ir::Global, VaryingKey>,
    pub main: FunctionInterface<'a>,
    /// A hull shader's patch constant function.
    pub patch: Option<FunctionInterface<'a>>,
}

/// Marks the ids of [`CheckedShader::varyings`], to tell them from the ids of a module's globals.
pub enum VaryingKey {}

/// A parameter, a result or a field that passes through a varying.
#[derive(Clone, Copy)]
pub struct VaryingUse<'a> {
    pub varying: Id<VaryingKey>,
    /// The attributes of the parameter, the result or the field. They may decorate the varying.
    pub attributes: Attributes<'a>,
}

/// The varyings of one parameter or result, in the order of its fields.
pub type Varyings<'a> = Vec<VaryingUse<'a>>;

/// How the pipeline's inputs and outputs meet the parameters and the result of one function.
pub struct FunctionInterface<'a> {
    pub function: FunctionId,
    /// One for each parameter.
    pub parameters: Vec<ParameterPassing<'a>>,
    pub result: Varyings<'a>,
    /// A hull shader's `SV_OutputControlPointID`, which picks the element of each output that one
    /// invocation writes. It is declared whether or not a parameter has that semantic.
    pub control_point_id: Option<Varyings<'a>>,
    /// Each plane in a vertex shader's `[clipplanes]`, with the output for its distance.
    pub clip_planes: Vec<(&'a Expr<'a>, Varyings<'a>)>,
}

/// How one parameter of an entry point gets its value from the pipeline, or gives its value to it.
pub enum ParameterPassing<'a> {
    /// An ordinary parameter with semantics. An `in` parameter has no outputs, and an `out`
    /// parameter has no inputs.
    Semantics {
        inputs: Varyings<'a>,
        outputs: Varyings<'a>,
    },
    /// An array of vertices, control points or primitives. Each of its varyings is an array too.
    Array {
        varyings: Varyings<'a>,
        is_read_only: bool,
    },
    /// A geometry shader's output stream, with the type and the varyings of one vertex.
    Stream { vertex: Ty, varyings: Varyings<'a> },
    /// A payload, a hit's attributes or a mesh's indices, which pass without semantics.
    Whole(PipelineStorage),
    /// The input of a node.
    NodeInput,
    /// The output at this position among a node's outputs.
    NodeOutput(u32),
}
