//! Compiles and validates a call of every row of the intrinsic and method tables, on each target that has it.

#[path = "../../tests/harness/tools.rs"]
#[expect(dead_code, reason = "nothing runs on a GPU here")]
mod tools;

use std::path::Path;

use super::{Goal, Job, Session, WarningFlags};
use crate::base::files::Memory;
use crate::builtins::methods::{self, Action, Method, Role};
use crate::builtins::routines::{self, Param, Receiver, Routine};
use crate::builtins::signature::{Form, Intrinsic, Passing, Shapes, Step};
use crate::builtins::{constants, intrinsics};
use crate::ir::{Emit, Image, Interpolant, Op, Ray, RaySource};
use crate::target::{Options, Profile, Target, TargetEnv};
use crate::types::{Dimension, Resource, ResourceKind, Scalar, Shape, Ty, Types};

const PRELUDE: &str = "
ByteAddressBuffer input;
RWByteAddressBuffer output;
SamplerState plain;
SamplerComparisonState comparing;
static uint next;
template <typename T> T take() { next += 64; return input.Load<T>(next); }
template <typename T> void keep(T value) { next += 64; output.Store<T>(next, value); }
";

#[derive(Default)]
struct Shader {
    globals: String,
    params: Vec<String>,
    body: String,
    is_compute: bool,
}

impl Shader {
    /// Calls a function, and keeps its result and what it writes to `outputs`.
    fn call(
        &mut self,
        callee: &str,
        args: &[String],
        outputs: &[(String, String)],
        has_result: bool,
    ) {
        let call = format!("{callee}({})", args.join(", "));
        let declarations: String = outputs
            .iter()
            .map(|(ty, name)| format!("{ty} {name}; "))
            .collect();
        let kept: String = outputs
            .iter()
            .map(|(_, name)| format!(" keep({name});"))
            .collect();
        self.body += &format!(
            "{{ {declarations}{};{kept} }}\n",
            if has_result {
                format!("keep({call})")
            } else {
                call
            }
        );
    }

    fn check(&self, model: u8, native_16bit: bool, only: Option<Target>) -> Vec<String> {
        let (prefix, attribute) = if self.is_compute {
            ("cs", "[numthreads(4, 1, 1)]")
        } else {
            ("ps", "")
        };
        let source = format!(
            "{PRELUDE}{}{attribute} void main({}) {{\n{}}}\n",
            self.globals,
            self.params.join(", "),
            self.body
        );
        let profile = Profile::parse(&format!("{prefix}_6_{model}")).unwrap();
        let targets = [Target::Dxil, Target::Spirv]
            .into_iter()
            .filter(|&target| only.is_none_or(|only| only == target));
        let failure = |target| {
            let mut options = Options {
                native_16bit,
                ..Options::new(target, profile)
            };
            options.spirv.env = TargetEnv::Vulkan1_3;
            let fault = compile_and_validate(&source, options).err()?;
            Some(format!(
                "{target:?} {profile}: {fault}\n{}",
                &source[PRELUDE.len()..]
            ))
        };
        targets.filter_map(failure).collect()
    }
}

fn compile_and_validate(source: &str, options: Options) -> Result<(), String> {
    let flags = if options.target == Target::Spirv {
        "-spirv -fspv-target-env=vulkan1.3"
    } else {
        ""
    };
    let job = Job {
        options,
        warnings: WarningFlags::default(),
        goal: Goal::Binary,
        error_limit: 3,
    };
    let outcome = Session::default().compile(
        Path::new("row.hlsl"),
        &job,
        &Memory(&[("row.hlsl", source)]),
    );
    let messages = || {
        outcome
            .reports
            .iter()
            .map(|report| &*report.message)
            .collect::<Vec<_>>()
            .join("; ")
    };
    let binary = &outcome.product.as_ref().ok_or_else(messages)?.binary;
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("row.out"), binary).unwrap();
    tools::validate(&folder.path().join("row.out"), flags)
}

fn name(ty: Ty) -> String {
    Types::default().name(ty)
}

fn call_intrinsic(shader: &mut Shader, row: &Intrinsic, element: Scalar, shape: Shape) {
    let (mut args, mut outputs) = (Vec::new(), Vec::new());
    for (index, slot) in row.params.iter().enumerate() {
        let (ty, unique) = (
            name(slot.instantiate(element, shape)),
            format!("v{}_{index}", shader.body.len()),
        );
        match (slot.passing, row.steps) {
            (Passing::Constant, _) => args.push("3".into()),
            (Passing::Place, _) => {
                shader.globals += &format!("RWStructuredBuffer<{ty}> {unique};\n");
                args.push(format!("{unique}[1]"));
            }
            (Passing::Out, _) => {
                args.push(unique.clone());
                outputs.push((ty, unique));
            }
            (_, &[Step::Op(Op::Interpolate(at))]) if index == 0 => {
                let keyword = if at == Interpolant::Vertex {
                    "nointerpolation"
                } else {
                    "linear"
                };
                shader
                    .params
                    .push(format!("{keyword} {ty} {unique} : {unique}_"));
                args.push(unique);
            }
            (_, [Step::Op(Op::Interpolate(Interpolant::Vertex))]) => args.push("1".into()),
            _ => args.push(format!("take<{ty}>()")),
        }
    }
    let moved = name(Ty::numeric(element, shape));
    match row.steps {
        [Step::Print] => shader.call(
            row.name,
            &["\"%f\"".into(), "take<float>()".into()],
            &[],
            false,
        ),
        [Step::AddressLoad] => shader.call(&format!("{}<{moved}>", row.name), &args, &[], true),
        [Step::AddressStore] => shader.call(
            row.name,
            &[args.remove(0), format!("take<{moved}>()")],
            &[],
            false,
        ),
        _ => shader.call(row.name, &args, &outputs, row.result.is_some()),
    }
}

fn shapes(row: &Intrinsic) -> &'static [Shape] {
    let is_settled = row.params.iter().any(|slot| slot.form == Form::Settled)
        || matches!(row.steps, [Step::AddressLoad | Step::AddressStore]);
    match row.shapes {
        _ if !is_settled => &[Shape::Scalar],
        Shapes::Any => &[Shape::Scalar, Shape::Vector(3), Shape::Matrix(2, 3)],
        Shapes::Vectors => &[Shape::Scalar, Shape::Vector(3)],
        Shapes::Pairs => &[Shape::Vector(2), Shape::Vector(4)],
        Shapes::Matrices => &[Shape::Matrix(2, 3), Shape::Matrix(1, 4)],
        Shapes::Squares => &[
            Shape::Matrix(1, 1),
            Shape::Matrix(2, 2),
            Shape::Matrix(3, 3),
            Shape::Matrix(4, 4),
        ],
        Shapes::Product => &[Shape::Scalar, Shape::Vector(3), Shape::Matrix(3, 3)],
    }
}

#[test]
fn every_intrinsic_compiles_for_every_element_type_that_it_takes() {
    use Scalar::*;
    let mut failures = Vec::new();
    // Modes and pointer casts take no numbers. The tests of inline SPIR-V and of pointers have them.
    for row in intrinsics::TABLE
        .iter()
        .filter(|row| !matches!(row.steps, [Step::Mode(_) | Step::PointerCast { .. }]))
    {
        let slots = || row.params.iter().chain(&row.result);
        let is_16bit = slots().any(|slot| slot.element.is_some_and(|scalar| scalar.bits() == 16));
        // The first shader has the row's own shader model, and the second all that the newest adds.
        let groups: [(u8, bool, &[Scalar]); 2] = [
            (
                row.model.0,
                false,
                &[F32, I32, U32, Bool, MinF16, MinI16, MinU16],
            ),
            (8, true, &[F32, F16, F64, I16, U16, I64, U64]),
        ];
        let mut calls = 0;
        for (model, native_16bit, elements) in
            groups.into_iter().filter(|group| group.1 || !is_16bit)
        {
            let mut shader = Shader {
                is_compute: row.name.contains("Barrier"),
                ..Shader::default()
            };
            let is_varying = matches!(row.steps, [Step::Op(Op::Interpolate(_))]);
            let is_generic = slots().any(|slot| slot.element.is_none())
                || matches!(row.steps, [Step::AddressLoad | Step::AddressStore]);
            let admitted = elements.iter().filter(|&&element| {
                row.elements.admit(element) == Some(element)
                    && !(is_varying && element.bits() == 64)
            });
            for &element in admitted.take(if is_generic { usize::MAX } else { 1 }) {
                shapes(row)
                    .iter()
                    .for_each(|&shape| call_intrinsic(&mut shader, row, element, shape));
                calls += 1;
            }
            // Vulkan cannot evaluate a 16-bit input anywhere but at the pixel.
            let is_evaluated =
                matches!(row.steps, &[Step::Op(Op::Interpolate(at))] if at != Interpolant::Vertex);
            failures.extend(
                shader.check(
                    model,
                    native_16bit,
                    row.only
                        .or((is_evaluated && native_16bit).then_some(Target::Dxil)),
                ),
            );
        }
        assert!(calls > 0, "`{}` was not called", row.name);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn the_parser_knows_every_named_integer_type() {
    let body = constants::INTEGER_TYPES
        .iter()
        .map(|name| format!("keep<uint>(({name})-1);\n"))
        .collect();
    let failures = Shader {
        body,
        ..Shader::default()
    }
    .check(8, false, None);
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn call_method(shader: &mut Shader, row: &Method, type_name: &str, resource: Resource) {
    let (object, dimension) = (
        format!("the{type_name}"),
        resource.addressing().unwrap_or(Dimension::Buffer),
    );
    let (attribute, argument) = match resource.kind {
        ResourceKind::ByteAddress => ("", ""),
        ResourceKind::Feedback(_) => ("", "<SAMPLER_FEEDBACK_MIN_MIP>"),
        ResourceKind::SubpassInput | ResourceKind::SubpassInputMs => {
            ("[[vk::input_attachment_index(0)]]", "")
        }
        _ if row.action == Action::Image(Image::GatherRaw) => ("", "<uint>"),
        _ if row.required.contains(&Role::Compare) => ("", "<float>"),
        _ => ("", "<float4>"),
    };
    shader.globals += &format!("{attribute} {type_name}{argument} {object};\n");
    let value = match row.action {
        Action::StoreBytes(words) => Ty::vector(Scalar::U32, words.unwrap_or(1)),
        Action::Atomic(_, scalar) => Ty::scalar(scalar),
        _ => Ty::vector(Scalar::F32, 4),
    };
    let (roles, required) = row.roles(resource);
    let (mut args, mut outputs, mut checks) = (Vec::new(), Vec::new(), String::new());
    let has_result = !matches!(
        row.action,
        Action::Dimensions
            | Action::StoreBytes(_)
            | Action::Atomic(..)
            | Action::Append
            | Action::Image(Image::Feedback)
    );
    for (count, role) in roles.map(Some).chain([None]).enumerate() {
        if count >= required {
            shader.call(
                &format!("{object}.{}", row.name),
                &args,
                &outputs,
                has_result,
            );
            shader.body += &checks;
        }
        let Some(role) = role else { break };
        let ty = name(if matches!(role, Role::Value | Role::Original) {
            value
        } else {
            role.ty(dimension)
        });
        args.push(match role {
            Role::Sampler | Role::AnySampler => "plain".into(),
            Role::ComparisonSampler => "comparing".into(),
            Role::Offset => format!("({ty}){}", count % 4),
            Role::Texture => {
                shader.globals += &format!(
                    "{} paired{type_name};\n",
                    type_name.trim_start_matches("Feedback")
                );
                format!("paired{type_name}")
            }
            Role::Status => {
                shader.globals += &format!("static uint status{type_name};\n");
                checks = format!("keep(CheckAccessFullyMapped(status{type_name}));\n");
                format!("status{type_name}")
            }
            _ if role.is_out() => {
                outputs.push((ty, format!("out{count}")));
                format!("out{count}")
            }
            _ => format!("take<{ty}>()"),
        });
    }
}

#[test]
fn every_method_compiles_on_every_resource_that_has_it() {
    let mut failures = Vec::new();
    for row in methods::TABLE {
        let (mut shader, mut only, mut model) = (Shader::default(), row.only, row.model.0);
        for type_name in Resource::names() {
            let resource = Resource::named(&type_name).unwrap();
            let is_multisampled_output = resource.is_writable()
                && resource.dimension().is_some_and(Dimension::is_multisampled);
            if methods::of(resource).any(|method| std::ptr::eq(method, row)) {
                call_method(&mut shader, row, &type_name, resource);
                only = only.or(type_name.starts_with("Subpass").then_some(Target::Spirv));
                model = model.max(if is_multisampled_output { 7 } else { 0 });
            }
        }
        assert!(!shader.body.is_empty(), "no resource has `{}`", row.name);
        failures.extend(shader.check(model, false, only));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The start of an entry point that may call the routine, and its profile.
fn caller_of(row: &Routine) -> (&'static str, &'static str) {
    const HULL: &str = r#"
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        void body();
        Factors patch() { body(); return (Factors)1; }
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("point")] [outputcontrolpoints(1)]
        [patchconstantfunc("patch")] Vertex main(InputPatch<Vertex, 1> points) { return points[0]; }
        void body()"#;
    match row.action {
        routines::Action::Factors(_) => ("hs", HULL),
        routines::Action::Op(op) | routines::Action::Transposed(op) => match op {
            Op::Emit(Emit::MeshCounts) => (
                "ms",
                r#"[numthreads(1, 1, 1)] [outputtopology("line")] void main(out vertices Vertex v[2], out indices uint2 i[1])"#,
            ),
            Op::Emit(Emit::DispatchMesh) => ("as", "[numthreads(1, 1, 1)] void main()"),
            Op::Emit(_) => (
                "gs",
                "[maxvertexcount(3)] void main(point Vertex v[1], inout LineStream<Vertex> stream)",
            ),
            Op::Ray(Ray::Trace | Ray::Call) => ("lib", r#"[shader("raygeneration")] void main()"#),
            Op::Ray(Ray::ReportHit) => ("lib", r#"[shader("intersection")] void main()"#),
            Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) | Op::RayValue(RaySource::Pipeline, _) => (
                "lib",
                r#"[shader("anyhit")] void main(inout Data payload, Data attributes)"#,
            ),
            _ => ("cs", "[numthreads(1, 1, 1)] void main()"),
        },
    }
}

#[test]
fn every_function_of_the_pipeline_compiles_in_a_stage_that_has_it() {
    const GLOBALS: &str = "RaytracingAccelerationStructure scene; struct Data { float2 x; }; struct Vertex { float4 at : AT; };";
    let mut failures = Vec::new();
    for rows in routines::TABLE
        .chunk_by(|a, b| a.receiver == Receiver::Query && b.receiver == Receiver::Query)
    {
        let mut shader = Shader::default();
        if rows[0].receiver == Receiver::Query {
            shader.body += "RayQuery<0> query;\n";
        }
        for row in rows {
            let mut outputs = Vec::new();
            let argument = |(index, param): (usize, &Param)| match *param {
                Param::In(ty) => format!("take<{}>()", name(ty)),
                Param::Out(_) | Param::Payload => {
                    outputs.push((
                        if let Param::Out(ty) = *param {
                            name(ty)
                        } else {
                            "Data".into()
                        },
                        format!("out{index}"),
                    ));
                    format!("out{index}")
                }
                Param::Structure => "scene".into(),
                Param::Ray => "take<RayDesc>()".into(),
                Param::Vertex => "take<Vertex>()".into(),
                Param::Data => "take<Data>()".into(),
            };
            let args: Vec<String> = row.params.iter().enumerate().map(argument).collect();
            let callee = format!(
                "{}{}",
                ["", "stream.", "query."][row.receiver as usize],
                row.name
            );
            shader.call(&callee, &args, &outputs, row.result != Ty::VOID);
        }
        let (prefix, head) = caller_of(&rows[0]);
        let source = format!("{PRELUDE}{GLOBALS}\n{head} {{\n{}}}\n", shader.body);
        for target in [Target::Dxil, Target::Spirv] {
            let mut options = Options::new(
                target,
                Profile::parse(&format!("{prefix}_6_{}", rows[0].model.0)).unwrap(),
            );
            options.spirv.env = TargetEnv::Vulkan1_3;
            failures.extend(
                compile_and_validate(&source, options)
                    .err()
                    .map(|fault| format!("{target:?} {}: {fault}", rows[0].name)),
            );
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
