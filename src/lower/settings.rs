//! Reads what an entry point's attributes and parameters say about its stage, and checks it against the stage's limits.

use std::ops::RangeInclusive;

use crate::base::{Code, Diagnostic, Result, Span};
use crate::builtins::attributes::Attribute;
use crate::ir::{
    Domain, EntryPoint, Geometry, Hull, Mesh, Partitioning, Primitive, Prototype, Tessellated,
    Tessellation, WaveSize,
};
use crate::sema::tree::{CheckedAttribute, Direction, ExprKind, Function, Param};
use crate::syntax::ast::Modifiers;
use crate::target::stage_limits::{self, GroupLimits, MAX_CONTROL_POINTS, MAX_GEOMETRY_STREAMS};
use crate::target::{Stage, Stages, Target};
use crate::types::{Object, Scalar, Topology, Types};

const PRIMITIVES: [(Modifiers, Primitive); 5] = [
    (Modifiers::POINT, Primitive::Point),
    (Modifiers::LINE, Primitive::Line),
    (Modifiers::TRIANGLE, Primitive::Triangle),
    (Modifiers::LINEADJ, Primitive::LineWithAdjacency),
    (Modifiers::TRIANGLEADJ, Primitive::TriangleWithAdjacency),
];

/// The keyword on a geometry shader's array of vertices.
pub fn primitive(param: &Param) -> Option<Primitive> {
    PRIMITIVES
        .iter()
        .find(|row| param.specifiers.modifiers.contains(row.0))
        .map(|row| row.1)
}

pub struct Settings<'s, 'a> {
    pub function: &'s Function<'a>,
    pub stage: Stage,
    pub types: &'s Types,
    pub target: Target,
}

pub fn error<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::error(Code::EntryPoint, span, message).into())
}

impl<'a> Settings<'_, 'a> {
    pub fn read(&self, entry: &mut EntryPoint) -> Result<()> {
        let attributes = self.function.specifiers.attributes;
        entry.wave_size = attributes.get(Attribute::WaveSize).map(|given| {
            let [least, most, preferred] =
                [0, 1, 2].map(|index| given.integers.get(index).copied().unwrap_or(0));
            WaveSize {
                least,
                most,
                preferred,
            }
        });
        entry.waves_include_helpers = attributes.has(Attribute::WaveOpsIncludeHelperLanes);
        entry.root_signature = attributes
            .get(Attribute::RootSignature)
            .map(|given| given.span);
        entry.threads = Stages::GROUPS
            .has(self.stage)
            .then(|| self.threads())
            .transpose()?;
        match self.stage {
            Stage::Pixel => {
                let modes = attributes
                    .0
                    .iter()
                    .filter(|given| given.attribute == Attribute::PixelMode);
                entry.vulkan_modes = modes.map(|given| given.text.into()).collect();
                entry.early_depth_stencil = attributes.has(Attribute::EarlyDepthStencil);
            }
            Stage::Geometry => entry.geometry = Some(self.geometry()?),
            Stage::Hull | Stage::Domain => {
                let domain = self.direct3d_word(Attribute::Domain, Domain::ALL, Domain::name)?;
                let hull = (self.stage == Stage::Hull)
                    .then(|| self.hull(domain, entry))
                    .transpose()?;
                entry.tessellation = Some(Tessellation {
                    domain,
                    input_points: 0,
                    hull,
                });
            }
            Stage::Mesh => entry.mesh = Some(self.mesh()?),
            _ => {}
        }
        Ok(())
    }

    fn needed(&self, attribute: Attribute) -> Result<&'a CheckedAttribute<'a>> {
        match self.function.specifiers.attributes.get(attribute) {
            Some(given) => Ok(given),
            None => error(
                self.function.name.span,
                format!(
                    "{} needs `[{}(…)]`",
                    self.stage.description(),
                    attribute.name()
                ),
            ),
        }
    }

    /// Which of `choices` an attribute names, in any letter case.
    fn word<T: Copy>(
        &self,
        attribute: Attribute,
        choices: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Result<T> {
        let given = self.needed(attribute)?;
        if let Some(&choice) = choices
            .iter()
            .find(|&&choice| name(choice).eq_ignore_ascii_case(given.text))
        {
            return Ok(choice);
        }
        let names: Vec<String> = choices
            .iter()
            .map(|&choice| format!("`{}`", name(choice)))
            .collect();
        error(
            given.span,
            format!("`{}` takes one of {}", attribute.name(), names.join(", ")),
        )
    }

    /// [`word`](Self::word) for an attribute that only Direct3D insists on.
    fn direct3d_word<T: Copy>(
        &self,
        attribute: Attribute,
        choices: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Result<Option<T>> {
        if self.target == Target::Spirv && !self.function.specifiers.attributes.has(attribute) {
            return Ok(None);
        }
        self.word(attribute, choices, name).map(Some)
    }

    /// Vulkan's upper bounds are each device's own, so only Direct3D's are checked.
    fn bounded(
        &self,
        count: u32,
        range: RangeInclusive<u32>,
        what: &str,
        span: Span,
    ) -> Result<u32> {
        if range.contains(&count) || self.target == Target::Spirv && count > *range.end() {
            return Ok(count);
        }
        error(
            span,
            format!(
                "{what} must be from {} to {}, not {count}",
                range.start(),
                range.end()
            ),
        )
    }

    fn count(&self, attribute: Attribute, range: RangeInclusive<u32>) -> Result<u32> {
        let given = self.needed(attribute)?;
        self.bounded(
            given.integers[0],
            range,
            &format!("`{}`", attribute.name()),
            given.span,
        )
    }

    fn threads(&self) -> Result<[u32; 3]> {
        let Some(given) = self
            .function
            .specifiers
            .attributes
            .get(Attribute::NumThreads)
        else {
            let message = format!("{} needs `[numthreads(x, y, z)]`", self.stage.description());
            return Err(
                Diagnostic::error(Code::ThreadCount, self.function.name.span, message).into(),
            );
        };
        let size = [0, 1, 2].map(|axis| given.integers[axis]);
        let limits = GroupLimits::of(self.stage).expect("the stage runs in thread groups");
        if size.contains(&0) || self.target == Target::Dxil && !limits.allows(size) {
            let error = Diagnostic::error(
                Code::ThreadCount,
                given.span,
                "this thread group's size is out of range",
            );
            return Err(error
                .note(format!(
                    "a group has 1 to {} threads, and at most {} along z",
                    limits.max_threads, limits.max_z
                ))
                .into());
        }
        Ok(size)
    }

    fn geometry(&self) -> Result<Geometry> {
        let params = self.function.params;
        let mut arrays = params
            .iter()
            .filter_map(|param| Some((primitive(param)?, param)));
        let points = |param: &Param| match self.types.as_object(param.ty) {
            Some(Object::Patch {
                is_output: false,
                count,
                ..
            }) => Some(self.bounded(
                count,
                1..=MAX_CONTROL_POINTS,
                "a patch's length",
                param.span,
            )),
            _ => None,
        };
        let (input, patch) = match arrays.clone().next() {
            Some((input, _)) => (input, None),
            None if self.target == Target::Dxil => (
                Primitive::Point,
                Some(params.iter().find_map(points).unwrap_or(Ok(0))?),
            ),
            None => {
                let message = "a geometry shader needs an array of vertices, such as `triangle Vertex input[3]`";
                return error(self.function.name.span, message);
            }
        };
        let is_whole = |param: &Param| {
            !param.ty.is_numeric()
                && self.types.as_struct(param.ty).is_none()
                && self.types.part_count(param.ty) == Some(input.vertices())
        };
        if let Some((_, odd)) =
            arrays.find(|&(primitive, param)| primitive != input || !is_whole(param))
        {
            return error(
                odd.span,
                format!(
                    "this must be an array of the primitive's {} vertices",
                    input.vertices()
                ),
            );
        }
        let stream = |param: &Param| match self.types.as_object(param.ty) {
            Some(Object::Stream(topology, _)) => Some((topology, param.span)),
            _ => None,
        };
        let streams: Vec<(Topology, Span)> = params.iter().filter_map(stream).collect();
        if let Some(&(_, extra)) = streams.get(MAX_GEOMETRY_STREAMS) {
            return error(
                extra,
                format!("a geometry shader has at most {MAX_GEOMETRY_STREAMS} streams"),
            );
        } else if let Some(&(_, span)) = streams
            .iter()
            .find(|stream| streams.len() > 1 && stream.0 != Topology::Point)
        {
            return error(
                span,
                "where there are several streams, each must be a `PointStream`",
            );
        }
        let is_instanced = self.function.specifiers.attributes.has(Attribute::Instance);
        Ok(Geometry {
            input,
            patch,
            output: streams.first().map_or(Topology::Point, |stream| stream.0),
            max_vertices: self.count(
                Attribute::MaxVertexCount,
                stage_limits::GEOMETRY_OUTPUT_VERTICES,
            )?,
            instances: if is_instanced {
                self.count(Attribute::Instance, stage_limits::GEOMETRY_INSTANCES)?
            } else {
                1
            },
            streams: Vec::new(),
        })
    }

    /// Without its patch function, for which the entry point's own stands in.
    fn hull(&self, domain: Option<Domain>, entry: &EntryPoint) -> Result<Hull> {
        let topology = self.word(
            Attribute::OutputTopology,
            Tessellated::ALL,
            Tessellated::name,
        )?;
        if let Some(domain) = domain.filter(|_| self.target == Target::Dxil)
            && topology != Tessellated::Point
            && (topology == Tessellated::Line) != (domain == Domain::Isoline)
        {
            let message = format!(
                "the domain `{}` cannot give `{}`",
                domain.name(),
                topology.name()
            );
            return error(self.needed(Attribute::OutputTopology)?.span, message);
        }
        let max_factor = match self
            .function
            .specifiers
            .attributes
            .get(Attribute::MaxTessFactor)
        {
            Some(given) if let ExprKind::Constant(bits) = given.others[0].kind => {
                let factor = Scalar::F32.decode_float(bits) as f32;
                if !stage_limits::TESSELLATION_FACTORS.contains(&factor) {
                    return error(given.span, "`maxtessfactor` must be from 1 to 64");
                }
                Some(factor)
            }
            _ => None,
        };
        Ok(Hull {
            partitioning: self.partitioning()?,
            topology,
            output_points: self.count(Attribute::OutputControlPoints, 0..=MAX_CONTROL_POINTS)?,
            max_factor,
            patch_function: entry.function,
            patch_prototype: Prototype::new(String::new(), entry.span),
        })
    }

    pub fn partitioning(&self) -> Result<Option<Partitioning>> {
        self.direct3d_word(
            Attribute::Partitioning,
            Partitioning::ALL,
            Partitioning::name,
        )
    }

    fn mesh(&self) -> Result<Mesh> {
        let choices = &Topology::ALL[usize::from(self.target == Target::Dxil)..];
        let topology = self.word(Attribute::OutputTopology, choices, |it| {
            ["point", "line", "triangle"][it as usize]
        })?;
        let (mut max_vertices, mut max_primitives) = (None, None);
        for param in self.function.params {
            let (modifiers, types) = (param.specifiers.modifiers, self.types);
            let (known, what) = match modifiers {
                _ if modifiers.contains(Modifiers::VERTICES) => {
                    (&mut max_vertices, "the number of vertices")
                }
                _ if modifiers.intersects(Modifiers::PRIMITIVES | Modifiers::INDICES) => {
                    (&mut max_primitives, "the number of primitives")
                }
                _ => continue,
            };
            let is_array = !param.ty.is_numeric()
                && types.as_struct(param.ty).is_none()
                && param.direction == Direction::Out;
            let Some(length) = types.part_count(param.ty).filter(|_| is_array) else {
                return error(param.span, "a mesh shader's output is an `out` array");
            };
            let corners = crate::types::Ty::vector(Scalar::U32, topology.corners());
            let element = types.part(param.ty, 0);
            if modifiers.contains(Modifiers::INDICES) && element != corners {
                return error(
                    param.span,
                    format!(
                        "the indices of each of these primitives are a `{}`",
                        types.name(corners)
                    ),
                );
            } else if *known.get_or_insert(self.bounded(
                length,
                stage_limits::MESH_OUTPUT_LENGTH,
                what,
                param.span,
            )?) != length
            {
                return error(
                    param.span,
                    format!("{what} differs from that of an earlier parameter"),
                );
            }
        }
        Ok(Mesh {
            topology,
            max_vertices: max_vertices.unwrap_or(0),
            max_primitives: max_primitives.unwrap_or(0),
        })
    }
}
