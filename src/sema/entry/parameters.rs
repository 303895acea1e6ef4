//! Decides how each parameter of an entry point passes between the shader and the pipeline.
//!
//! Most parameters, and the result, pass by their semantics. Some stages also have special
//! parameters, which are known by their position, their type or a keyword:
//!
//! ```text
//! void miss(inout Payload payload)                        by position
//! void domain(OutputPatch<Point, 3> points, …)            by type
//! void mesh(out vertices Vertex v[64], in payload Task t) by keyword
//! ```
//!
//! The inputs and the special parameters are checked first, in order. Then come the outputs: the
//! result, the `out` parameters, and the distances that `[clipplanes]` adds. That is the order in
//! which the stage's *varyings* (its inputs and outputs, one for each semantic) are declared.

use super::checked::{FunctionInterface, ParameterPassing, Varyings};
use super::checker::EntryChecker;
use super::interface::{StageBoundary, StageInterface};
use super::varyings::{self, InterfaceValue};
use super::{entry_error, settings};
use crate::base::{Diagnostic, Result, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics::SignaturePoints;
use crate::ir::{EntryPoint, GlobalKind, PipelineStorage, SystemValue};
use crate::sema::long_vectors;
use crate::sema::tree::{Direction, Expr, Function, FunctionId, Param};
use crate::syntax::ast::Modifiers;
use crate::target::{Stage, Stages};
use crate::types::{Object, Ty};

/// The semantic of the distance from each plane in `[clipplanes]`, which has at most six.
const CLIP_DISTANCE_SEMANTICS: [&str; 6] = [
    "SV_ClipDistance0",
    "SV_ClipDistance1",
    "SV_ClipDistance2",
    "SV_ClipDistance3",
    "SV_ClipDistance4",
    "SV_ClipDistance5",
];

impl<'a> EntryChecker<'_, 'a> {
    /// Checks the parameters and the result of an entry point or of its patch constant function,
    /// and adds their varyings to `interface`.
    pub(super) fn check_parameters(
        &mut self,
        function: FunctionId,
        entry: &mut EntryPoint,
        interface: &mut StageInterface,
    ) -> Result<FunctionInterface<'a>> {
        let (input_point, output_point) = if interface.in_patch_function {
            (
                SignaturePoints::PATCH_INPUT,
                Some(SignaturePoints::PATCH_OUTPUT),
            )
        } else {
            ordinary_points(entry.stage)
        };
        let mut parameters = ParameterChecker {
            checker: self,
            stage: entry.stage,
            entry,
            interface,
            input_point,
            output_point,
            stream_count: 0,
            node_output_count: 0,
            writes_position: false,
        };
        parameters.check(function)
    }

    /// The planes in `[clipplanes]`, if the attribute takes effect for this stage and target.
    pub(super) fn clip_planes(&self, function: &Function<'a>, stage: Stage) -> &'a [&'a Expr<'a>] {
        match function.specifiers.attributes.get(Attribute::ClipPlanes) {
            Some(given) if stage == Stage::Vertex && self.rules.has_clip_planes => given.others,
            _ => &[],
        }
    }
}

/// Where a stage's ordinary parameters come in, and where its results go out if it has any. Such a
/// place is a *signature point*, and it decides which semantics are allowed.
fn ordinary_points(stage: Stage) -> (SignaturePoints, Option<SignaturePoints>) {
    match stage {
        Stage::Vertex => (
            SignaturePoints::VERTEX_INPUT,
            Some(SignaturePoints::VERTEX_OUTPUT),
        ),
        Stage::Hull => (
            SignaturePoints::HULL_INPUT,
            Some(SignaturePoints::HULL_OUTPUT),
        ),
        Stage::Domain => (
            SignaturePoints::DOMAIN_INPUT,
            Some(SignaturePoints::DOMAIN_OUTPUT),
        ),
        Stage::Geometry => (SignaturePoints::GEOMETRY_INPUT, None),
        Stage::Pixel => (
            SignaturePoints::PIXEL_INPUT,
            Some(SignaturePoints::PIXEL_OUTPUT),
        ),
        Stage::Mesh => (SignaturePoints::MESH_INPUT, None),
        // Compute, amplification and nodes. The ray tracing stages use no input point.
        _ => (SignaturePoints::COMPUTE_INPUT, None),
    }
}

/// The parameters that a ray tracing stage takes, and the words for them in an error.
fn ray_parameters(stage: Stage) -> (&'static [PipelineStorage], &'static str) {
    match stage {
        Stage::AnyHit | Stage::ClosestHit => (
            &[PipelineStorage::RayPayload, PipelineStorage::HitAttributes],
            "an `inout` payload, and then the hit's attributes",
        ),
        Stage::Miss => (&[PipelineStorage::RayPayload], "one `inout` payload"),
        Stage::Callable => (&[PipelineStorage::CallableData], "one `inout` struct"),
        _ => (&[], "no parameters"),
    }
}

/// Checks the parameters of one function.
struct ParameterChecker<'c, 'p, 'a> {
    checker: &'c mut EntryChecker<'p, 'a>,
    stage: Stage,
    entry: &'c mut EntryPoint,
    interface: &'c mut StageInterface,
    /// Where the ordinary parameters come in.
    input_point: SignaturePoints,
    /// Where the result and the ordinary `out` parameters go, unless the stage has no such outputs.
    output_point: Option<SignaturePoints>,
    /// How many of a geometry shader's output streams have been met.
    stream_count: u8,
    /// How many of a node's outputs have been met.
    node_output_count: u32,
    /// Whether an output so far is an `SV_Position` with four components.
    writes_position: bool,
}

impl<'p, 'a> ParameterChecker<'_, 'p, 'a> {
    fn check(&mut self, id: FunctionId) -> Result<FunctionInterface<'a>> {
        let function = &self.checker.program.functions[id];
        let types = &self.checker.program.types;
        for param in function.params {
            long_vectors::refuse(types, param.ty, "a shader's parameter", param.span)?;
        }
        let result_span = function.name.span;
        long_vectors::refuse(types, function.result, "a shader's result", result_span)?;

        let mut parameters = if Stages::RAYS.has(self.stage) {
            self.ray_tracing_parameters(function)?
        } else {
            let params = function.params.iter();
            params
                .map(|param| self.parameter(param))
                .collect::<Result<_>>()?
        };

        let mut control_point_id = None;
        if self.input_point == SignaturePoints::HULL_INPUT {
            let value =
                InterfaceValue::implied(Ty::UINT, "SV_OutputControlPointID", self.entry.span);
            control_point_id = Some(self.declare_input(value));
        }

        let result = self.result(function)?;
        for (param, passing) in function.params.iter().zip(&mut parameters) {
            if let ParameterPassing::Semantics { outputs, .. } = passing
                && param.direction != Direction::In
            {
                let value = self.parameter_value(param, param.ty);
                *outputs = self.declare_output(value)?;
            }
        }
        let clip_planes = self.clip_distances(function)?;

        Ok(FunctionInterface {
            function: id,
            parameters,
            result,
            control_point_id,
            clip_planes,
        })
    }

    fn ray_tracing_parameters(
        &mut self,
        function: &Function<'a>,
    ) -> Result<Vec<ParameterPassing<'a>>> {
        let (expected, description) = ray_parameters(self.stage);
        let count = function.params.len();
        let has_too_few = count < expected.len() && !self.checker.rules.may_omit_ray_parameters;
        if count > expected.len() || has_too_few {
            return Err(self.stage_takes(description, function.name.span).into());
        }
        let pairs = function.params.iter().zip(expected);
        pairs
            .map(|(param, &storage)| self.whole(param, storage, description))
            .collect()
    }

    /// Checks a parameter of any stage but those of ray tracing. The outputs of an ordinary
    /// parameter are left empty, because they are declared after the result's.
    fn parameter(&mut self, param: &Param<'a>) -> Result<ParameterPassing<'a>> {
        if let Some(passing) = self.stream_or_patch(param)? {
            return Ok(passing);
        }
        let types = &self.checker.program.types;
        // A node's input and outputs have been checked with its settings.
        if self.stage == Stage::Node
            && let Some((object, _)) = types.as_node_object(param.ty)
        {
            if object.is_input() {
                return Ok(ParameterPassing::NodeInput);
            }
            self.node_output_count += 1;
            return Ok(ParameterPassing::NodeOutput(self.node_output_count - 1));
        }
        if types.contents(param.ty).has_objects {
            let stage = self.stage.description();
            let message = format!("{stage} cannot take a `{}`", types.name(param.ty));
            return Err(entry_error(param.span, message).into());
        }
        if let Some(passing) = self.keyword_parameter(param)? {
            return Ok(passing);
        }

        let mut inputs = Varyings::new();
        if param.direction != Direction::Out {
            let value = self.parameter_value(param, param.ty);
            inputs = self.declare_input(value);
        }
        Ok(ParameterPassing::Semantics {
            inputs,
            outputs: Varyings::new(),
        })
    }

    /// Returns `None` unless the parameter is a stream or a patch that this function may take.
    fn stream_or_patch(&mut self, param: &Param<'a>) -> Result<Option<ParameterPassing<'a>>> {
        match self.checker.program.types.as_object(param.ty) {
            Some(Object::Stream(_, vertex)) if self.stage == Stage::Geometry => {
                Ok(Some(self.stream(param, vertex)))
            }
            Some(Object::Patch {
                is_output, count, ..
            }) => self.patch(param, is_output, count),
            _ => Ok(None),
        }
    }

    fn stream(&mut self, param: &Param<'a>, vertex: Ty) -> ParameterPassing<'a> {
        let boundary = StageBoundary {
            stream: self.stream_count,
            ..StageBoundary::output(SignaturePoints::GEOMETRY_OUTPUT)
        };
        self.stream_count += 1;
        let value = self.parameter_value(param, vertex);
        let varyings = self.declare(value, boundary);
        ParameterPassing::Stream { vertex, varyings }
    }

    /// Returns `None` if this function cannot take this kind of patch.
    fn patch(
        &mut self,
        param: &Param<'a>,
        is_output_patch: bool,
        length: u32,
    ) -> Result<Option<ParameterPassing<'a>>> {
        let incoming = StageBoundary::input(SignaturePoints::INCOMING_VERTEX);

        // A hull shader's input is an `InputPatch`, and a domain shader's is an `OutputPatch`.
        if let Some(tessellation) = &mut self.entry.tessellation
            && is_output_patch == (self.stage == Stage::Domain)
        {
            // The count is 0 until the first patch has been met.
            if tessellation.input_points != 0 && tessellation.input_points != length {
                let message = "this patch's length differs from that of the one before";
                return Err(entry_error(param.span, message).into());
            }
            tessellation.input_points = length;
            return Ok(Some(self.array(param, incoming)));
        }

        // A patch constant function may also read the control points that its hull shader wrote.
        if is_output_patch && self.interface.in_patch_function {
            let control_points = StageBoundary::output(SignaturePoints::HULL_OUTPUT);
            return Ok(Some(self.array(param, control_points)));
        }

        // In DXIL, a geometry shader may take an `InputPatch` in place of a primitive.
        if let Some(geometry) = &self.entry.geometry
            && !is_output_patch
            && geometry.patch == Some(length)
        {
            return Ok(Some(self.array(param, incoming)));
        }
        Ok(None)
    }

    /// Returns `None` unless a keyword of this stage, such as `triangle`, is on the parameter.
    fn keyword_parameter(&mut self, param: &Param<'a>) -> Result<Option<ParameterPassing<'a>>> {
        let modifiers = param.specifiers.modifiers;
        let passing = match self.stage {
            Stage::Geometry if settings::input_primitive(param).is_some() => self.array(
                param,
                StageBoundary::input(SignaturePoints::INCOMING_VERTEX),
            ),
            Stage::Mesh if modifiers.contains(Modifiers::VERTICES) => {
                self.array(param, StageBoundary::output(SignaturePoints::MESH_VERTEX))
            }
            Stage::Mesh if modifiers.contains(Modifiers::PRIMITIVES) => self.array(
                param,
                StageBoundary::output(SignaturePoints::MESH_PRIMITIVE),
            ),
            Stage::Mesh if modifiers.contains(Modifiers::INDICES) => {
                self.whole(param, PipelineStorage::Indices, "`out indices`")?
            }
            Stage::Mesh if modifiers.contains(Modifiers::PAYLOAD) => {
                self.whole(param, PipelineStorage::MeshPayload, "an `in payload`")?
            }
            _ => return Ok(None),
        };
        Ok(Some(passing))
    }

    /// Declares the varyings of an array of vertices, control points or primitives.
    fn array(&mut self, param: &Param<'a>, boundary: StageBoundary) -> ParameterPassing<'a> {
        let types = &mut self.checker.types;
        let array = types.stored(param.ty);
        let element = types.part(array, 0);
        let length = types
            .part_count(array)
            .expect("the settings found an array");

        let value = self.parameter_value(param, element);
        ParameterPassing::Array {
            varyings: self.declare(value, boundary.with_array_length(length)),
            // An array of a hull shader's outputs is an `OutputPatch`, which is only read.
            is_read_only: !boundary.is_output || boundary.point == SignaturePoints::HULL_OUTPUT,
        }
    }

    /// Checks a parameter that passes without semantics. `description` says what the stage takes.
    fn whole(
        &self,
        param: &Param<'a>,
        storage: PipelineStorage,
        description: &str,
    ) -> Result<ParameterPassing<'a>> {
        let direction = match storage {
            PipelineStorage::RayPayload | PipelineStorage::CallableData => Direction::InOut,
            PipelineStorage::HitAttributes | PipelineStorage::MeshPayload => Direction::In,
            PipelineStorage::Indices => Direction::Out,
        };
        // The type of a mesh's indices has been checked with the stage's settings.
        let has_valid_type = storage == PipelineStorage::Indices
            || self.checker.program.types.is_plain_struct(param.ty);
        if param.direction != direction || !has_valid_type {
            let error = self
                .stage_takes(description, param.span)
                .note("what a stage passes whole is a struct of numbers");
            return Err(error.into());
        }
        if storage == PipelineStorage::RayPayload {
            self.checker.check_payload_type(param.ty, param.span)?;
        }
        Ok(ParameterPassing::Whole(storage))
    }

    fn stage_takes(&self, description: &str, span: Span) -> Diagnostic {
        entry_error(
            span,
            format!("{} takes {description}", self.stage.description()),
        )
    }

    fn result(&mut self, function: &Function<'a>) -> Result<Varyings<'a>> {
        if function.result == Ty::VOID {
            return Ok(Varyings::new());
        }
        if self.checker.types.holds_hit_object(function.result) {
            let message = format!(
                "{} cannot return a `dx::HitObject`",
                self.stage.description()
            );
            return Err(entry_error(function.name.span, message).into());
        }
        let value = InterfaceValue {
            ty: self.checker.types.stored(function.result),
            specifiers: function.specifiers,
            name: &self.checker.symbols[function.name.name],
            implied_semantic: None,
            span: function.name.span,
        };
        self.declare_output(value)
    }

    /// Declares an output for the distance of the position from each plane in `[clipplanes]`.
    fn clip_distances(
        &mut self,
        function: &Function<'a>,
    ) -> Result<Vec<(&'a Expr<'a>, Varyings<'a>)>> {
        let attribute = function.specifiers.attributes.get(Attribute::ClipPlanes);
        let (Some(attribute), Stage::Vertex) = (attribute, self.stage) else {
            return Ok(Vec::new());
        };
        if !self.checker.rules.has_clip_planes {
            let message = "`clipplanes` is ignored for SPIR-V, as it is by DXC";
            let warning = Diagnostic::warning(Warning::IgnoredAttributes, attribute.span, message)
                .help("give the distances as `SV_ClipDistance` outputs");
            self.checker.diagnostics.push(warning);
            return Ok(Vec::new());
        }
        if !self.writes_position {
            let message = "`[clipplanes]` needs a `float4` output with `SV_Position`";
            return Err(entry_error(attribute.span, message).into());
        }

        let mut distances = Vec::new();
        for (&plane, semantic) in attribute.others.iter().zip(CLIP_DISTANCE_SEMANTICS) {
            let value = InterfaceValue::implied(Ty::FLOAT, semantic, attribute.span);
            distances.push((plane, self.declare_output(value)?));
        }
        Ok(distances)
    }

    /// Describes a parameter, or with another `ty` than its own, one element or vertex of it.
    fn parameter_value(&mut self, param: &Param<'a>, ty: Ty) -> InterfaceValue<'p, 'a> {
        let symbols = self.checker.symbols;
        InterfaceValue {
            ty: self.checker.types.stored(ty),
            specifiers: param.specifiers,
            name: param.name.map_or("", |name| &symbols[name]),
            implied_semantic: None,
            span: param.span,
        }
    }

    fn declare_input(&mut self, value: InterfaceValue<'p, 'a>) -> Varyings<'a> {
        self.declare(value, StageBoundary::input(self.input_point))
    }

    /// Declares the varyings of the result or of an ordinary `out` parameter.
    fn declare_output(&mut self, value: InterfaceValue<'p, 'a>) -> Result<Varyings<'a>> {
        let Some(point) = self.output_point else {
            if self.checker.types.contents(value.ty).leaves == 0 {
                return Ok(Varyings::new());
            }
            let stage = self.stage.description();
            let message = format!("{stage} cannot give `{}` as an output", value.name);
            return Err(entry_error(value.span, message).into());
        };

        // A hull shader's outputs have an element for each output control point.
        let mut boundary = StageBoundary::output(point);
        if point == SignaturePoints::HULL_OUTPUT
            && let Some(tessellation) = &self.entry.tessellation
            && let Some(hull) = &tessellation.hull
        {
            if hull.output_points == 0 {
                let message = "a hull shader with no output points has no outputs";
                return Err(entry_error(value.span, message).into());
            }
            boundary = boundary.with_array_length(hull.output_points);
        }

        let varyings = self.declare(value, boundary);
        for used in &varyings {
            let global = &self.interface.varyings[used.varying];
            if let GlobalKind::Output(varying) = &global.kind
                && varying.system == Some(SystemValue::Position)
                && global.ty.is_numeric()
                && global.ty.lanes() == 4
            {
                self.writes_position = true;
            }
        }
        Ok(varyings)
    }

    fn declare(&mut self, value: InterfaceValue<'p, 'a>, boundary: StageBoundary) -> Varyings<'a> {
        varyings::declare(self.checker, self.interface, value, boundary)
    }
}
