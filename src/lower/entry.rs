//! Wraps an entry point in a function that passes its parameters through the stage's inputs and outputs.

use super::body::Body;
use super::linker::Linker;
use super::roots::Root;
use super::settings::{self, Settings, error};
use super::varyings::{Interface, Piece, Slot};
use super::{inline_spirv, library, rules};
use crate::base::{Code, Diagnostic, Result, Span, Warning};
use crate::builtins::attributes::Attribute;
use crate::builtins::semantics::Points;
use crate::ir::{
    self, Args, Builder, Bundle, EntryPoint, Global, GlobalId, GlobalKind, Leaves, Math, Module,
    Op, PipelineStorage, SystemValue, Value,
};
use crate::sema::tree::{Direction, FunctionId, Param, Specifiers};
use crate::syntax::ast::Modifiers;
use crate::target::{Stage, Stages, Target};
use crate::types::{Object, Ty};

/// Where a stage's plain parameters come in, and where its results go out, if it has any.
fn points(stage: Stage) -> (Points, Option<Points>) {
    match stage {
        Stage::Vertex => (Points::VERTEX_INPUT, Some(Points::VERTEX_OUTPUT)),
        Stage::Hull => (Points::HULL_INPUT, Some(Points::HULL_OUTPUT)),
        Stage::Domain => (Points::DOMAIN_INPUT, Some(Points::DOMAIN_OUTPUT)),
        Stage::Geometry => (Points::GEOMETRY_INPUT, None),
        Stage::Pixel => (Points::PIXEL_INPUT, Some(Points::PIXEL_OUTPUT)),
        Stage::Mesh => (Points::MESH_INPUT, None),
        _ => (Points::COMPUTE_INPUT, None),
    }
}

/// The parameters of a ray tracing stage.
fn ray_params(stage: Stage) -> (&'static [PipelineStorage], &'static str) {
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

/// The entry point, unless an error is reported.
pub fn wrap(
    linker: &mut Linker,
    module: &mut Module,
    root: &Root,
    stage: Stage,
    patch: Option<FunctionId>,
) -> Result<EntryPoint> {
    let function = &linker.program.functions[root.function];
    let mut entry = EntryPoint::new(
        root.name.clone(),
        stage,
        module.functions.next_id(),
        function.name.span,
    );
    entry.prototype = library::prototype(linker.symbols, function, &root.name);
    rules::check_entry(function, stage, linker.options)?;
    Settings {
        function,
        stage,
        types: &module.cx.types,
        target: linker.options.target,
    }
    .read(&mut entry)?;
    let mut interface = Interface::new(stage);
    let mut wrap =
        |source: FunctionId, points, entry: &mut EntryPoint, interface: &mut Interface| {
            let name = linker.program.functions[source].name;
            let mut function = ir::Function::new(
                format!("{}.entry", &linker.symbols[name.name]),
                name.span,
                Ty::VOID,
            );
            let body = Body::new(Builder::new(&mut module.cx, &mut function), linker);
            Wrapper {
                body,
                interface,
                entry,
                points,
            }
            .fill(source)?;
            Result::Ok((
                module.functions.push(function),
                library::prototype(
                    linker.symbols,
                    &linker.program.functions[source],
                    &linker.symbols[name.name],
                ),
            ))
        };
    wrap(root.function, points(stage), &mut entry, &mut interface)?;
    if let Some(patch) = patch {
        interface.is_shared = true;
        let wrapped = wrap(
            patch,
            (Points::PATCH_INPUT, Some(Points::PATCH_OUTPUT)),
            &mut entry,
            &mut interface,
        )?;
        let hull = entry
            .tessellation
            .as_mut()
            .and_then(|it| it.hull.as_mut())
            .expect("only a hull shader has a patch function");
        (hull.patch_function, hull.patch_prototype) = wrapped;
    }
    Ok(EntryPoint {
        inputs: interface.inputs,
        outputs: interface.outputs,
        ..entry
    })
}

struct Wrapper<'w, 'b, 'p, 'a> {
    body: Body<'b, 'p, 'a>,
    interface: &'w mut Interface,
    entry: &'w mut EntryPoint,
    points: (Points, Option<Points>),
}

fn implied<'a>(ty: Ty, semantic: &'static str, span: Span) -> Piece<'static, 'a> {
    Piece {
        ty,
        specifiers: Specifiers::default(),
        name: semantic,
        implied: Some(semantic),
        span,
    }
}

/// `[clipplanes]` has at most six, and each gives a distance of its own.
const PLANE_DISTANCES: [&str; 6] = [
    "SV_ClipDistance0",
    "SV_ClipDistance1",
    "SV_ClipDistance2",
    "SV_ClipDistance3",
    "SV_ClipDistance4",
    "SV_ClipDistance5",
];

impl<'p, 'a> Wrapper<'_, '_, 'p, 'a> {
    fn fill(&mut self, source: FunctionId) -> Result<()> {
        let (function, stage) = (
            &self.body.linker.program.functions[source],
            self.entry.stage,
        );
        let (passed, takes) = ray_params(stage);
        if Stages::RAYS.has(stage)
            && (function.params.len() > passed.len()
                || function.params.len() < passed.len() && self.target() == Target::Dxil)
        {
            return error(
                function.name.span,
                format!("{} takes {takes}", stage.description()),
            );
        }
        super::statics::initialize(self.body.linker, &mut self.body.b);
        inline_spirv::enter(&mut self.body, function.specifiers.attributes);
        let (mut args, mut outputs) = (Args::new(), Vec::new());
        for (index, param) in function.params.iter().enumerate() {
            self.body.at(param.span);
            args.push(match passed.get(index) {
                Some(&passed) => self.pass_whole(param, passed, takes)?,
                None => match self.special_argument(param)? {
                    Some(argument) => argument,
                    None => self.plain_argument(param, &mut outputs),
                },
            });
        }
        let (callee, result) = (
            self.body.linker.function(source, function.name.span),
            self.body.stored(function.result),
        );
        let call = self
            .body
            .at(Span::NONE)
            .call(Op::Call(callee), &args, result);
        if result != Ty::VOID {
            let name = &self.body.linker.symbols[function.name.name];
            let value = self.body.b.function.insts[call].result();
            self.write(
                Piece {
                    ty: result,
                    specifiers: function.specifiers,
                    name,
                    implied: None,
                    span: function.name.span,
                },
                value,
            )?;
        }
        for (piece, variable) in outputs {
            let value = self.body.at(piece.span).load(&[variable]);
            self.write(piece, value)?;
        }
        if let Some(planes) = function
            .specifiers
            .attributes
            .get(Attribute::ClipPlanes)
            .filter(|_| stage == Stage::Vertex)
        {
            match self.target() {
                Target::Dxil => self.clip(planes.others, planes.span)?,
                Target::Spirv => {
                    let message = "`clipplanes` is ignored for SPIR-V, as it is by DXC";
                    let warning =
                        Diagnostic::warning(Warning::IgnoredAttributes, planes.span, message);
                    self.body
                        .linker
                        .diagnostics
                        .push(warning.help("give the distances as `SV_ClipDistance` outputs"));
                }
            }
        }
        if self.points.0 == Points::HULL_INPUT {
            self.output_point();
        }
        self.body.b.perform(Op::Return, &[]);
        Ok(())
    }

    fn target(&self) -> Target {
        self.body.linker.options.target
    }

    fn piece(&mut self, param: &Param<'a>, ty: Ty) -> Piece<'p, 'a> {
        let name = param
            .name
            .map_or("", |name| &self.body.linker.symbols[name]);
        Piece {
            ty: self.body.stored(ty),
            specifiers: param.specifiers,
            name,
            implied: None,
            span: param.span,
        }
    }

    fn declare(&mut self, piece: Piece<'_, 'a>, slot: Slot) -> Option<Vec<GlobalId>> {
        self.interface
            .declare(self.body.linker, self.body.b.cx, piece, slot)
    }

    fn read(&mut self, piece: Piece<'_, 'a>) -> Value {
        match self.declare(piece, Slot::single(self.points.0, false)) {
            Some(leaves) => {
                Leaves::new(piece.ty, &leaves, None, self.target()).load(&mut self.body.b)
            }
            None => self.body.b.cx.constants.undefined(piece.ty),
        }
    }

    /// Which of a hull shader's points this run makes.
    fn output_point(&mut self) -> Value {
        self.read(implied(
            Ty::UINT,
            "SV_OutputControlPointID",
            self.entry.span,
        ))
    }

    fn write(&mut self, piece: Piece<'_, 'a>, value: Value) -> Result<()> {
        let hull = self
            .entry
            .tessellation
            .as_ref()
            .and_then(|it| it.hull.as_ref());
        let (slot, vertex) = match (self.points.1, hull.map(|hull| hull.output_points)) {
            (Some(Points::HULL_OUTPUT), Some(0)) => {
                return error(
                    piece.span,
                    "a hull shader with no output points has no outputs",
                );
            }
            (Some(Points::HULL_OUTPUT), Some(count)) => (
                Slot::each(Points::HULL_OUTPUT, true, count),
                Some(self.output_point()),
            ),
            (Some(point), _) => (Slot::single(point, true), None),
            (None, _) if self.body.b.cx.types.contents(piece.ty).leaves == 0 => return Ok(()),
            (None, _) => {
                return error(
                    piece.span,
                    format!(
                        "{} cannot give `{}` as an output",
                        self.entry.stage.description(),
                        piece.name
                    ),
                );
            }
        };
        if let Some(leaves) = self.declare(piece, slot) {
            Leaves::new(piece.ty, &leaves, vertex, self.target()).store(&mut self.body.b, value);
        }
        Ok(())
    }

    /// A parameter with a semantic. Each `out` one is added to `outputs`, with its variable.
    fn plain_argument(
        &mut self,
        param: &Param<'a>,
        outputs: &mut Vec<(Piece<'p, 'a>, Value)>,
    ) -> Value {
        let piece = self.piece(param, param.ty);
        let input = (param.direction != Direction::Out).then(|| self.read(piece));
        let argument = self.argument(param, input);
        outputs.extend((param.direction != Direction::In).then_some((piece, argument)));
        argument
    }

    /// The value itself, or a variable that starts with it.
    fn argument(&mut self, param: &Param, value: Option<Value>) -> Value {
        value
            .filter(|_| param.direction == Direction::In)
            .unwrap_or_else(|| {
                let ty = self.body.stored(param.ty);
                let variable = self.body.variable(param.name, ty);
                value.inspect(|&value| self.body.b.store(value, &[variable]));
                variable
            })
    }

    fn global(&mut self, param: &Param<'a>, ty: Ty, kind: GlobalKind) -> GlobalId {
        let Piece { ty, name, span, .. } = self.piece(param, ty);
        self.body.b.cx.globals.push(Global {
            name: name.into(),
            ty,
            kind,
            span,
        })
    }

    /// The global itself where the function writes it, and else its value.
    fn global_argument(&mut self, param: &Param, global: GlobalId) -> Value {
        if !self
            .body
            .b
            .cx
            .is_read_only(self.body.b.function, global.into())
        {
            return global.into();
        }
        let value = self.body.b.load(&[global.into()]);
        self.argument(param, Some(value))
    }

    fn pass_whole(
        &mut self,
        param: &Param<'a>,
        passed: PipelineStorage,
        takes: &str,
    ) -> Result<Value> {
        let direction = match passed {
            PipelineStorage::RayPayload | PipelineStorage::CallableData => Direction::InOut,
            PipelineStorage::HitAttributes | PipelineStorage::MeshPayload => Direction::In,
            PipelineStorage::Indices => Direction::Out,
        };
        if param.direction != direction
            || passed != PipelineStorage::Indices && !self.body.b.cx.types.is_plain_struct(param.ty)
        {
            let error = Diagnostic::error(
                Code::EntryPoint,
                param.span,
                format!("{} takes {takes}", self.entry.stage.description()),
            );
            return Err(error
                .note("what a stage passes whole is a struct of numbers")
                .into());
        }
        if passed == PipelineStorage::RayPayload {
            rules::check_payload_use(
                self.body.linker,
                &self.body.b.cx.types,
                param.ty,
                param.span,
            )?;
        }
        let global = self.global(param, param.ty, GlobalKind::Pipeline(passed));
        self.entry.pipeline_globals.push(global);
        Ok(self.global_argument(param, global))
    }

    /// An array of vertices or primitives.
    fn pass_array(&mut self, param: &Param<'a>, point: Points, is_output: bool) -> Value {
        let (array, types) = (self.body.stored(param.ty), &self.body.b.cx.types);
        let (element, count) = (
            types.part(array, 0),
            types
                .part_count(array)
                .expect("the settings found an array"),
        );
        let piece = self.piece(param, element);
        let leaves = self
            .declare(piece, Slot::each(point, is_output, count))
            .unwrap_or_default();
        let is_read_only = !is_output || point == Points::HULL_OUTPUT;
        let bundle = self.global(
            param,
            array,
            GlobalKind::Bundle(Bundle {
                leaves,
                is_read_only,
            }),
        );
        self.global_argument(param, bundle)
    }

    /// `None` for a parameter that only has semantics.
    fn special_argument(&mut self, param: &Param<'a>) -> Result<Option<Value>> {
        let (modifiers, stage, types) = (
            param.specifiers.modifiers,
            self.entry.stage,
            &self.body.b.cx.types,
        );
        let is_mesh = |keyword| stage == Stage::Mesh && modifiers.contains(keyword);
        Ok(Some(
            match (
                types.as_object(param.ty),
                &mut self.entry.tessellation,
                &self.entry.geometry,
            ) {
                (Some(Object::Stream(_, vertex)), _, Some(geometry)) => {
                    let stream = geometry.streams.len() as u8;
                    let piece = self.piece(param, vertex);
                    let leaves = self
                        .declare(
                            piece,
                            Slot {
                                stream,
                                ..Slot::single(Points::GEOMETRY_OUTPUT, true)
                            },
                        )
                        .unwrap_or_default();
                    let bundle = self.global(
                        param,
                        vertex,
                        GlobalKind::Bundle(Bundle {
                            leaves,
                            is_read_only: false,
                        }),
                    );
                    self.entry
                        .geometry
                        .as_mut()
                        .expect("it was just seen")
                        .streams
                        .push(bundle);
                    let number = self.body.b.uint(stream.into());
                    self.argument(param, Some(number))
                }
                (
                    Some(Object::Patch {
                        is_output, count, ..
                    }),
                    Some(tessellation),
                    _,
                ) if is_output == (stage == Stage::Domain) => {
                    if ![0, count]
                        .contains(&std::mem::replace(&mut tessellation.input_points, count))
                    {
                        return error(
                            param.span,
                            "this patch's length differs from that of the one before",
                        );
                    }
                    self.pass_array(param, Points::INCOMING_VERTEX, false)
                }
                (
                    Some(Object::Patch {
                        is_output: true, ..
                    }),
                    ..,
                ) if self.interface.is_shared => self.pass_array(param, Points::HULL_OUTPUT, true),
                (
                    Some(Object::Patch {
                        is_output: false,
                        count,
                        ..
                    }),
                    _,
                    Some(geometry),
                ) if geometry.patch == Some(count) => {
                    self.pass_array(param, Points::INCOMING_VERTEX, false)
                }
                _ if types.contents(param.ty).has_objects => {
                    return error(
                        param.span,
                        format!(
                            "{} cannot take a `{}`",
                            stage.description(),
                            types.name(param.ty)
                        ),
                    );
                }
                (_, _, Some(_)) if settings::primitive(param).is_some() => {
                    self.pass_array(param, Points::INCOMING_VERTEX, false)
                }
                _ if is_mesh(Modifiers::VERTICES) => {
                    self.pass_array(param, Points::MESH_VERTEX, true)
                }
                _ if is_mesh(Modifiers::PRIMITIVES) => {
                    self.pass_array(param, Points::MESH_PRIMITIVE, true)
                }
                _ if is_mesh(Modifiers::INDICES) => {
                    self.pass_whole(param, PipelineStorage::Indices, "`out indices`")?
                }
                _ if is_mesh(Modifiers::PAYLOAD) => {
                    self.pass_whole(param, PipelineStorage::MeshPayload, "an `in payload`")?
                }
                _ => return Ok(None),
            },
        ))
    }

    /// `[clipplanes]`: the distances of the position from the planes are outputs too.
    fn clip(&mut self, planes: &[&'a crate::sema::tree::Expr<'a>], span: Span) -> Result<()> {
        let b = &self.body.b;
        let is_position = |root: Value| {
            root.as_global().is_some_and(|id| matches!(&b.cx.globals[id].kind, GlobalKind::Output(it) if it.system == Some(SystemValue::Position)))
        };
        let stored = b
            .function
            .insts
            .iter()
            .find(|(_, inst)| inst.op == Op::Store && is_position(inst.args[1]))
            .map(|(_, inst)| inst.args[0]);
        let Some(position) = stored.filter(|&position| b.ty(position).lanes() == 4) else {
            return error(
                span,
                "`[clipplanes]` needs a `float4` output with `SV_Position`",
            );
        };
        let position = self.body.b.convert(position, crate::types::Scalar::F32);
        for (plane, semantic) in planes.iter().zip(PLANE_DISTANCES) {
            let plane = self.body.value(plane);
            let distance = self
                .body
                .b
                .emit(Op::Math(Math::Dot), &[position, plane], Ty::FLOAT);
            self.write(implied(Ty::FLOAT, semantic, span), distance)?;
        }
        Ok(())
    }
}
