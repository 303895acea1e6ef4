//! Decides where each input and output of an entry point lives: at a location, or in a built-in
//! variable. It writes no SPIR-V.
//!
//! Inputs and outputs are called *varyings*. Several may share one built-in array, in the order of
//! their semantic indices:
//!
//! ```text
//! float2 a : SV_ClipDistance0;    ClipDistance[0] and ClipDistance[1]
//! float  b : SV_ClipDistance1;    ClipDistance[2]
//! ```

use rspirv::spirv::{BuiltIn, Decoration, StorageClass};
use rustc_hash::FxHashMap;

use super::builtins::{self, BuiltInVariable};
use super::locations::{self, Location, LocationOrder};
use super::stage_varying::{StageSide, StageVarying};
use super::system_values;
use crate::base::{Code, Diagnostic, Result};
use crate::ir::{Context, EntryPoint, GlobalId, GlobalKind, PipelineStorage, SystemValue};
use crate::spirv::module::extensions;
use crate::spirv::types::Builder;
use crate::target::{Extras, Options, Stage};

/// Where a varying lives.
#[derive(Clone, Copy)]
pub enum VaryingStorage {
    /// In a variable of its own. That has no location if inline SPIR-V says what the variable is.
    Own(Option<Location>),
    BuiltIn(BuiltInSlice),
    /// Nowhere, because Vulkan has no such input. It reads as zero.
    Absent,
}

/// The part of a built-in variable that one varying takes.
#[derive(Clone, Copy)]
pub struct BuiltInSlice {
    pub variable: BuiltInVariable,
    pub class: StorageClass,
    /// The element at which the varying starts, if the variable is an array.
    pub start: u32,
    /// Whether the varying and the variable have an outer array over vertices or primitives.
    pub is_arrayed: bool,
}

/// How large a built-in variable must be for the varyings that live in it.
#[derive(Clone, Copy, Default)]
pub struct BuiltInSize {
    /// The scalars of all those varyings, for one vertex or primitive.
    pub scalars: u32,
    /// The length of the outer array over vertices or primitives, if there is one.
    pub outer_length: Option<u32>,
}

/// Where all the varyings of one entry point live.
#[derive(Default)]
pub struct VaryingAssignment {
    storage: FxHashMap<GlobalId, VaryingStorage>,
    builtin_sizes: FxHashMap<(BuiltIn, StorageClass), BuiltInSize>,
}

impl VaryingAssignment {
    pub fn new(b: &mut Builder, entry: &EntryPoint) -> Result<VaryingAssignment> {
        let mut assignment = VaryingAssignment::default();
        let stage = entry.stage;
        assignment.assign_side(
            b,
            &entry.inputs,
            StageSide {
                stage,
                is_input: true,
            },
        )?;
        assignment.assign_side(
            b,
            &entry.outputs,
            StageSide {
                stage,
                is_input: false,
            },
        )?;
        for id in mesh_index_arrays(b.cx, entry) {
            assignment.assign_mesh_indices(b, id);
        }
        Ok(assignment)
    }

    pub fn storage(&self, id: GlobalId) -> VaryingStorage {
        self.storage[&id]
    }

    /// The size is zero for a variable that no varying lives in.
    pub fn builtin_size(&self, builtin: BuiltIn, class: StorageClass) -> BuiltInSize {
        self.builtin_sizes
            .get(&(builtin, class))
            .copied()
            .unwrap_or_default()
    }

    /// Assigns all the inputs, or all the outputs.
    fn assign_side(&mut self, b: &mut Builder, ids: &[GlobalId], side: StageSide) -> Result<()> {
        let mut located = Vec::new();
        let mut in_builtins = Vec::new();
        // In a geometry shader, a built-in variable belongs to the first stream that names it. In
        // the other streams the same semantic takes a location.
        let mut owning_streams: FxHashMap<BuiltIn, u8> = FxHashMap::default();

        for &id in ids {
            if b.has_inline_decoration(id, Decoration::BuiltIn)
                || b.has_inline_decoration(id, Decoration::Location)
            {
                self.storage.insert(id, VaryingStorage::Own(None));
                continue;
            }
            let varying = StageVarying::new(b.cx, id);
            let Some(variable) = builtin_variable(b, varying, side)? else {
                located.push(varying);
                continue;
            };
            let stream = varying.varying.stream;
            if *owning_streams.entry(variable.builtin).or_insert(stream) != stream {
                located.push(varying);
            } else if variable.is_absent(side.stage) {
                self.storage.insert(id, VaryingStorage::Absent);
            } else {
                in_builtins.push((varying, variable));
            }
        }

        in_builtins.sort_by_key(|(varying, _)| varying.varying.index);
        for (varying, variable) in in_builtins {
            self.assign_builtin(b.cx, varying, variable)?;
        }
        self.assign_locations(b, &located, side)
    }

    fn assign_builtin(
        &mut self,
        cx: &Context,
        varying: StageVarying,
        variable: BuiltInVariable,
    ) -> Result<()> {
        let is_taken = self.builtin_size(variable.builtin, varying.class).scalars > 0;
        if is_taken && varying.varying.system == Some(SystemValue::Barycentrics) {
            let message = "`SV_Barycentrics` can come twice only if exactly one is `noperspective`";
            return Err(
                Diagnostic::error(Code::VulkanBuiltIn, varying.global.span, message).into(),
            );
        }
        self.append_to_builtin(
            cx,
            varying.id,
            variable,
            varying.class,
            varying.is_arrayed(),
        );
        Ok(())
    }

    fn assign_mesh_indices(&mut self, b: &Builder, id: GlobalId) {
        let is_flat_array = extensions::uses_nv_mesh_shaders(b.spirv_options());
        let variable = if is_flat_array {
            BuiltInVariable::NV_MESH_INDICES
        } else {
            let primitive = b.cx.types.part(b.cx.globals[id].ty, 0);
            BuiltInVariable::mesh_indices(primitive.lanes())
        };
        self.append_to_builtin(b.cx, id, variable, StorageClass::Output, !is_flat_array);
    }

    /// Puts a global in a built-in variable, after those that are there already.
    fn append_to_builtin(
        &mut self,
        cx: &Context,
        id: GlobalId,
        variable: BuiltInVariable,
        class: StorageClass,
        is_arrayed: bool,
    ) {
        let size = self
            .builtin_sizes
            .entry((variable.builtin, class))
            .or_default();
        let start = if variable.is_array() { size.scalars } else { 0 };

        let mut ty = cx.globals[id].ty;
        if is_arrayed {
            size.outer_length = cx.types.part_count(ty);
            ty = cx.types.part(ty, 0);
        }
        size.scalars += cx.types.contents(ty).leaves as u32;

        let slice = BuiltInSlice {
            variable,
            class,
            start,
            is_arrayed,
        };
        self.storage.insert(id, VaryingStorage::BuiltIn(slice));
    }

    fn assign_locations(
        &mut self,
        b: &mut Builder,
        varyings: &[StageVarying],
        side: StageSide,
    ) -> Result<()> {
        let locations = locations::assign(&b.cx.types, varyings, location_order(b.options, side))?;
        for (varying, location) in varyings.iter().zip(locations) {
            self.storage
                .insert(varying.id, VaryingStorage::Own(Some(location)));
            if b.options.extras.contains(Extras::REFLECTION) {
                b.placements
                    .varyings
                    .insert(varying.id, (location.number, location.component));
            }
        }
        Ok(())
    }
}

/// A mesh shader's `indices` parameters. The IR does not count them among the outputs.
pub fn mesh_index_arrays(cx: &Context, entry: &EntryPoint) -> impl Iterator<Item = GlobalId> {
    let is_indices = |&id: &GlobalId| {
        matches!(
            cx.globals[id].kind,
            GlobalKind::Pipeline(PipelineStorage::Indices)
        )
    };
    entry.pipeline_globals.iter().copied().filter(is_indices)
}

/// The built-in variable that a varying's `[[vk::builtin]]` or its semantic stands for, if any.
fn builtin_variable(
    b: &Builder,
    StageVarying {
        global, varying, ..
    }: StageVarying,
    side: StageSide,
) -> Result<Option<BuiltInVariable>> {
    let Some(name) = &varying.builtin else {
        return Ok(system_values::builtin_for(varying, side, b.spirv_minor()));
    };
    let declared = b.cx.types.innermost(global.ty);
    builtins::by_name(name, declared, side, global.span).map(Some)
}

fn location_order(options: &Options, side: StageSide) -> LocationOrder {
    if options.spirv.alphabetical_locations {
        return LocationOrder::Alphabetical;
    }
    match (side.stage, side.is_input) {
        // The application sees these locations, so they are never packed.
        (Stage::Vertex, true) | (Stage::Pixel, false) => LocationOrder::Declared,
        _ if options.pack_optimised => LocationOrder::Packed,
        // The two stages may declare the control points and the patch constants in either order.
        (Stage::Hull, false) | (Stage::Domain, true) => LocationOrder::Alphabetical,
        _ => LocationOrder::Declared,
    }
}
