//! A view of one input or output of an entry point, and of the side of the stage that it is on.

use rspirv::spirv::StorageClass;

use crate::ir::{Context, Global, GlobalId, GlobalKind, Rate, Varying};
use crate::target::{Stage, Stages};

/// The stages that can be the last before the rasterizer.
pub const PRE_RASTERIZER_STAGES: Stages = Stages::VERTEX
    .union(Stages::DOMAIN)
    .union(Stages::GEOMETRY)
    .union(Stages::MESH);

/// The inputs of a stage, or its outputs.
#[derive(Clone, Copy)]
pub struct StageSide {
    pub stage: Stage,
    pub is_input: bool,
}

/// A global that is known to be an input or an output.
#[derive(Clone, Copy)]
pub struct StageVarying<'m> {
    pub id: GlobalId,
    pub global: &'m Global,
    pub varying: &'m Varying,
    /// `Input` or `Output`.
    pub class: StorageClass,
}

impl<'m> StageVarying<'m> {
    pub fn new(cx: &'m Context, id: GlobalId) -> StageVarying<'m> {
        let global = &cx.globals[id];
        let (varying, class) = match &global.kind {
            GlobalKind::Input(varying) => (varying, StorageClass::Input),
            GlobalKind::Output(varying) => (varying, StorageClass::Output),
            _ => unreachable!("an entry point lists only inputs and outputs"),
        };
        StageVarying {
            id,
            global,
            varying,
            class,
        }
    }

    /// The semantic with its index, as in `TEXCOORD1`. An index of 0 appears only if it was
    /// written.
    pub fn semantic(self) -> String {
        let indexed = format!("{}{}", self.varying.semantic, self.varying.index);
        if self.varying.index > 0 || self.global.name == indexed {
            indexed
        } else {
            self.varying.semantic.clone()
        }
    }

    /// Whether the type is an array whose outermost index picks a vertex or a primitive.
    pub fn is_arrayed(self) -> bool {
        matches!(self.varying.rate, Rate::Vertex | Rate::Primitive)
    }
}
