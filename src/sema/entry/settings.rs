//! Reads a stage's settings from its entry point, and checks them against the stage's limits.
//!
//! Most settings are attributes, such as `[numthreads]` and `[domain]`. A geometry shader's
//! primitives and a mesh shader's sizes come from the parameters:
//!
//! ```text
//! [maxvertexcount(4)]
//! void main(point Vertex input[1], inout TriangleStream<Vertex> output)
//! ```

use std::ops::RangeInclusive;

use super::checker::EntryChecker;
use super::{entry_error, node_settings};
use crate::base::{Code, Diagnostic, Result, Span};
use crate::builtins::attributes::Attribute;
use crate::ir::{
    Domain, EntryPoint, Geometry, Hull, Launch, Mesh, Partitioning, Primitive, Prototype,
    Tessellation, TessellatorOutput, WaveSize,
};
use crate::sema::tree::{
    Attributes, CheckedAttribute, Direction, ExprKind, Function, FunctionId, Param,
};
use crate::syntax::ast::Modifiers;
use crate::target::stage_limits::{self, GroupLimits, MAX_CONTROL_POINTS, MAX_GEOMETRY_STREAMS};
use crate::target::{EntryRules, Stage};
use crate::types::{Object, Scalar, Topology, Ty, TyKind, Types};

/// The keywords that name a geometry shader's input primitive.
const PRIMITIVE_KEYWORDS: [(Modifiers, Primitive); 5] = [
    (Modifiers::POINT, Primitive::Point),
    (Modifiers::LINE, Primitive::Line),
    (Modifiers::TRIANGLE, Primitive::Triangle),
    (Modifiers::LINEADJ, Primitive::LineWithAdjacency),
    (Modifiers::TRIANGLEADJ, Primitive::TriangleWithAdjacency),
];

/// The primitive that a keyword such as `triangle` gives a geometry shader's array of vertices.
pub(super) fn input_primitive(param: &Param) -> Option<Primitive> {
    let modifiers = param.specifiers.modifiers;
    PRIMITIVE_KEYWORDS
        .into_iter()
        .find(|&(keyword, _)| modifiers.contains(keyword))
        .map(|(_, primitive)| primitive)
}

/// Reads the settings of one entry point. Each method stops at its first error.
pub(super) struct SettingsReader<'p, 'a> {
    function: &'p Function<'a>,
    attributes: Attributes<'a>,
    stage: Stage,
    types: &'p Types,
    rules: &'static EntryRules,
}

impl<'p, 'a> SettingsReader<'p, 'a> {
    pub fn new(checker: &EntryChecker<'p, 'a>, function: FunctionId, stage: Stage) -> Self {
        let function = &checker.program.functions[function];
        SettingsReader {
            function,
            attributes: function.specifiers.attributes,
            stage,
            types: &checker.program.types,
            rules: checker.rules,
        }
    }

    /// Fills in the settings of `entry`, except for the length of a tessellation stage's input
    /// patch, which is found when the parameters are checked.
    pub fn read_into(&self, entry: &mut EntryPoint) -> Result<()> {
        let attributes = self.attributes;
        entry.wave_size = attributes.get(Attribute::WaveSize).map(wave_size);
        entry.waves_include_helpers = attributes.has(Attribute::WaveOpsIncludeHelperLanes);
        entry.root_signature = attributes
            .get(Attribute::RootSignature)
            .map(|given| given.span);
        if entry
            .node
            .as_ref()
            .is_some_and(|node| node.launch == Launch::Thread)
        {
            entry.threads = Some(node_settings::single_thread(attributes)?);
        } else if let Some(limits) = GroupLimits::of(self.stage) {
            entry.threads = Some(self.group_size(limits)?);
        }

        match self.stage {
            Stage::Pixel => {
                entry.early_depth_stencil = attributes.has(Attribute::EarlyDepthStencil);
                for given in attributes.0 {
                    if given.attribute == Attribute::PixelMode {
                        entry.vulkan_modes.push(given.text.into());
                    }
                }
            }
            Stage::Geometry => entry.geometry = Some(self.geometry()?),
            Stage::Hull | Stage::Domain => entry.tessellation = Some(self.tessellation(entry)?),
            Stage::Mesh => entry.mesh = Some(self.mesh()?),
            _ => {}
        }
        Ok(())
    }

    /// The arguments of `[numthreads]`.
    fn group_size(&self, limits: GroupLimits) -> Result<[u32; 3]> {
        let Some(given) = self.attributes.get(Attribute::NumThreads) else {
            let message = format!("{} needs `[numthreads(x, y, z)]`", self.stage.description());
            let error = Diagnostic::error(Code::ThreadCount, self.function.name.span, message);
            return Err(error.into());
        };
        let size = [given.integers[0], given.integers[1], given.integers[2]];
        let is_too_large = self.rules.has_fixed_stage_limits && !limits.allows(size);
        if size.contains(&0) || is_too_large {
            let [x, y, z] = size;
            let count = u128::from(x) * u128::from(y) * u128::from(z);
            let message =
                format!("a thread group of {x} x {y} x {z} = {count} threads is out of range");
            let note = format!(
                "a group has 1 to {} threads, and at most {} along z",
                limits.max_threads, limits.max_z
            );
            let error = Diagnostic::error(Code::ThreadCount, given.span, message).note(note);
            return Err(error.into());
        }
        Ok(size)
    }

    // Geometry shaders.

    fn geometry(&self) -> Result<Geometry> {
        let primitive = self.geometry_input_primitive()?;
        let patch = match primitive {
            Some(_) => None,
            None => Some(self.geometry_input_patch()?),
        };
        let output = self.geometry_output_topology()?;
        let max_vertices = self.count(
            Attribute::MaxVertexCount,
            stage_limits::GEOMETRY_OUTPUT_VERTICES,
        )?;
        let instances = if self.attributes.has(Attribute::Instance) {
            self.count(Attribute::Instance, stage_limits::GEOMETRY_INSTANCES)?
        } else {
            1
        };
        Ok(Geometry {
            // Without a primitive, `patch` takes the place of this field.
            input: primitive.unwrap_or(Primitive::Point),
            patch,
            output,
            max_vertices,
            instances,
            streams: Vec::new(),
        })
    }

    /// The primitive that the parameters name, if any does. Every parameter that names one must be
    /// an array of that same primitive's vertices.
    fn geometry_input_primitive(&self) -> Result<Option<Primitive>> {
        let params = self.function.params;
        let Some(primitive) = params.iter().find_map(input_primitive) else {
            return Ok(None);
        };
        let vertex_count = primitive.vertices();
        for param in params {
            let length = self.array_length(param.ty);
            let has_any_length = self.rules.ignores_empty_geometry_input
                && length.is_some()
                && self.types.contents(param.ty).leaves == 0;
            if let Some(named) = input_primitive(param)
                && (named != primitive || (length != Some(vertex_count) && !has_any_length))
            {
                let message =
                    format!("this must be an array of the primitive's {vertex_count} vertices");
                return Err(entry_error(param.span, message).into());
            }
        }
        Ok(Some(primitive))
    }

    /// For a geometry shader that names no primitive: the length of its `InputPatch`, or 0 if it
    /// takes no vertices at all.
    fn geometry_input_patch(&self) -> Result<u32> {
        if !self.rules.has_geometry_patch_input {
            let message =
                "a geometry shader needs an array of vertices, such as `triangle Vertex input[3]`";
            return Err(entry_error(self.function.name.span, message).into());
        }
        for param in self.function.params {
            if let Some(Object::Patch {
                is_output: false,
                count,
                ..
            }) = self.types.as_object(param.ty)
            {
                self.check_range(
                    count,
                    1..=MAX_CONTROL_POINTS,
                    "a patch's length",
                    param.span,
                )?;
                return Ok(count);
            }
        }
        Ok(0)
    }

    /// The topology that all of a geometry shader's output streams have.
    fn geometry_output_topology(&self) -> Result<Topology> {
        let mut streams = Vec::new();
        for param in self.function.params {
            if let Some(Object::Stream(topology, _)) = self.types.as_object(param.ty) {
                streams.push((topology, param.span));
            }
        }
        if let Some(&(_, span)) = streams.get(MAX_GEOMETRY_STREAMS) {
            let message = format!("a geometry shader has at most {MAX_GEOMETRY_STREAMS} streams");
            return Err(entry_error(span, message).into());
        }
        if let [(topology, _)] = streams[..] {
            return Ok(topology);
        }
        for (topology, span) in streams {
            if topology != Topology::Point {
                let message = "where there are several streams, each must be a `PointStream`";
                return Err(entry_error(span, message).into());
            }
        }
        Ok(Topology::Point)
    }

    // Hull and domain shaders.

    fn tessellation(&self, entry: &EntryPoint) -> Result<Tessellation> {
        let domain = self.tessellation_choice(Attribute::Domain, Domain::ALL, Domain::name)?;
        let hull = match self.stage {
            Stage::Hull => Some(self.hull(domain, entry)?),
            _ => None,
        };
        Ok(Tessellation {
            domain,
            // The check of the parameters fills this in.
            input_points: 0,
            hull,
        })
    }

    fn hull(&self, domain: Option<Domain>, entry: &EntryPoint) -> Result<Hull> {
        let topology = self.hull_output_topology(domain)?;
        let max_factor = self.max_tessellation_factor()?;
        let partitioning = self.partitioning()?;
        let output_points = self.count(Attribute::OutputControlPoints, 0..=MAX_CONTROL_POINTS)?;
        Ok(Hull {
            partitioning,
            topology,
            output_points,
            max_factor,
            // Lowering replaces these two.
            patch_function: entry.function,
            patch_prototype: Prototype::new(String::new(), entry.span),
        })
    }

    /// Any domain can give points. Otherwise isolines give lines, and the other domains triangles.
    fn hull_output_topology(&self, domain: Option<Domain>) -> Result<TessellatorOutput> {
        let topology = self.choice(
            Attribute::OutputTopology,
            TessellatorOutput::ALL,
            TessellatorOutput::name,
        )?;
        if self.rules.needs_all_tessellation_settings
            && let Some(domain) = domain
            && topology != TessellatorOutput::Point
            && (topology == TessellatorOutput::Line) != (domain == Domain::Isoline)
        {
            let span = self.required(Attribute::OutputTopology)?.span;
            let message = format!(
                "the domain `{}` cannot give `{}`",
                domain.name(),
                topology.name()
            );
            return Err(entry_error(span, message).into());
        }
        Ok(topology)
    }

    fn max_tessellation_factor(&self) -> Result<Option<f32>> {
        let Some(given) = self.attributes.get(Attribute::MaxTessFactor) else {
            return Ok(None);
        };
        // An argument that is a float is among the `others`, already folded to a constant.
        let ExprKind::Constant(bits) = given.others[0].kind else {
            return Ok(None);
        };
        let factor = Scalar::F32.decode_float(bits) as f32;
        let range = stage_limits::TESSELLATION_FACTORS;
        if !range.contains(&factor) {
            let message = format!(
                "`maxtessfactor` must be from {} to {}, not {factor}",
                range.start(),
                range.end()
            );
            return Err(entry_error(given.span, message).into());
        }
        Ok(Some(factor))
    }

    /// A hull shader's `[partitioning]`, unless the target lets it be left out and it is.
    pub fn partitioning(&self) -> Result<Option<Partitioning>> {
        self.tessellation_choice(
            Attribute::Partitioning,
            Partitioning::ALL,
            Partitioning::name,
        )
    }

    /// Like [`Self::choice`], for a setting that Vulkan lets the other tessellation stage give.
    fn tessellation_choice<T: Copy>(
        &self,
        attribute: Attribute,
        choices: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Result<Option<T>> {
        if !self.rules.needs_all_tessellation_settings && !self.attributes.has(attribute) {
            return Ok(None);
        }
        self.choice(attribute, choices, name_of).map(Some)
    }

    // Mesh shaders.

    fn mesh(&self) -> Result<Mesh> {
        let topologies: &[Topology] = if self.rules.has_point_meshes {
            &Topology::ALL
        } else {
            &[Topology::Line, Topology::Triangle]
        };
        let topology = self.choice(Attribute::OutputTopology, topologies, mesh_topology_name)?;

        // The length of an output array is the most vertices or primitives that the mesh can have.
        let mut max_vertices = None;
        let mut max_primitives = None;
        for param in self.function.params {
            let modifiers = param.specifiers.modifiers;
            let (maximum, subject) = if modifiers.contains(Modifiers::VERTICES) {
                (&mut max_vertices, "the number of vertices")
            } else if modifiers.intersects(Modifiers::PRIMITIVES | Modifiers::INDICES) {
                (&mut max_primitives, "the number of primitives")
            } else {
                continue;
            };

            let length = self.mesh_output_length(param, topology)?;
            self.check_range(
                length,
                stage_limits::MESH_OUTPUT_LENGTH,
                subject,
                param.span,
            )?;
            if maximum.is_some_and(|earlier| earlier != length) {
                let message = format!("{subject} differs from that of an earlier parameter");
                return Err(entry_error(param.span, message).into());
            }
            *maximum = Some(length);
        }
        Ok(Mesh {
            topology,
            max_vertices: max_vertices.unwrap_or(0),
            max_primitives: max_primitives.unwrap_or(0),
        })
    }

    /// Checks the type of a `vertices`, `primitives` or `indices` parameter, and returns its
    /// length.
    fn mesh_output_length(&self, param: &Param, topology: Topology) -> Result<u32> {
        let (Some(length), Direction::Out) = (self.array_length(param.ty), param.direction) else {
            let message = "a mesh shader's output is an `out` array";
            return Err(entry_error(param.span, message).into());
        };
        let indices_type = Ty::vector(Scalar::U32, topology.corners());
        if param.specifiers.modifiers.contains(Modifiers::INDICES)
            && self.types.part(param.ty, 0) != indices_type
        {
            let type_name = self.types.name(indices_type);
            let message = format!("the indices of each of these primitives are a `{type_name}`");
            return Err(entry_error(param.span, message).into());
        }
        Ok(length)
    }

    // Reading one attribute or parameter.

    /// An attribute that the stage cannot do without.
    fn required(&self, attribute: Attribute) -> Result<&'a CheckedAttribute<'a>> {
        self.attributes.get(attribute).ok_or_else(|| {
            let message = format!(
                "{} needs `[{}(…)]`",
                self.stage.description(),
                attribute.name()
            );
            entry_error(self.function.name.span, message).into()
        })
    }

    /// The one of `choices` that a required attribute's string names, in any letter case.
    fn choice<T: Copy>(
        &self,
        attribute: Attribute,
        choices: &[T],
        name_of: fn(T) -> &'static str,
    ) -> Result<T> {
        let given = self.required(attribute)?;
        for &choice in choices {
            if name_of(choice).eq_ignore_ascii_case(given.text) {
                return Ok(choice);
            }
        }
        let names: Vec<String> = choices
            .iter()
            .map(|&choice| format!("`{}`", name_of(choice)))
            .collect();
        let message = format!("`{}` takes one of {}", attribute.name(), names.join(", "));
        Err(entry_error(given.span, message).into())
    }

    /// The integer in a required attribute, which must lie in `range`.
    fn count(&self, attribute: Attribute, range: RangeInclusive<u32>) -> Result<u32> {
        let given = self.required(attribute)?;
        let count = given.integers[0];
        self.check_range(count, range, &format!("`{}`", attribute.name()), given.span)?;
        Ok(count)
    }

    /// Checks the lower bound on every target, and the upper bound where the target fixes it.
    fn check_range(
        &self,
        count: u32,
        range: RangeInclusive<u32>,
        subject: &str,
        span: Span,
    ) -> Result<()> {
        let (min, max) = range.into_inner();
        if count < min || self.rules.has_fixed_stage_limits && count > max {
            let message = format!("{subject} must be from {min} to {max}, not {count}");
            return Err(entry_error(span, message).into());
        }
        Ok(())
    }

    /// Returns `None` unless `ty` is an array that has a length.
    fn array_length(&self, ty: Ty) -> Option<u32> {
        match self.types.kind(ty) {
            TyKind::Array(_, length) => length,
            _ => None,
        }
    }
}

/// Reads `[WaveSize(least, most, preferred)]`, with 0 for each argument that is left out.
fn wave_size(given: &CheckedAttribute) -> WaveSize {
    let argument = |index: usize| given.integers.get(index).copied().unwrap_or(0);
    WaveSize {
        least: argument(0),
        most: argument(1),
        preferred: argument(2),
    }
}

fn mesh_topology_name(topology: Topology) -> &'static str {
    match topology {
        Topology::Point => "point",
        Topology::Line => "line",
        Topology::Triangle => "triangle",
    }
}
