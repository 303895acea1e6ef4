//! Generates a call of every function through which a shader drives the pipeline, such as
//! `TraceRay` or a stream's `Append`, in a stage that may call it.

use super::{Arguments, ShaderBuilder, TestShader, type_name};
use crate::builtins::routines::{Action, Param, Receiver, Routine, TABLE};
use crate::ir::{Emit, Op, Ray, RaySource};
use crate::types::Ty;

/// The declarations that the arguments and the entry points use.
const GLOBALS: &str = "
RaytracingAccelerationStructure scene;
struct [raypayload] Data { float2 x : read(caller, anyhit) : write(caller, anyhit); };
struct Vertex { float4 at : AT; };
";

/// The overload of `keep` for a hit object, which no buffer can store.
const KEEP_HIT_OBJECT: &str = "void keep(dx::HitObject hit) { keep(hit.IsHit()); }\n";

/// A stage that can hold a call.
struct CallerStage {
    profile_prefix: &'static str,
    /// The text that precedes the opening brace of the function that holds the call.
    head: &'static str,
}

/// The calls that compute tessellation factors belong in a hull shader's patch constant function.
const HULL: CallerStage = CallerStage {
    profile_prefix: "hs",
    head: r#"
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
        void body();
        Factors patch() { body(); return (Factors)1; }
        [domain("tri")] [partitioning("fractional_odd")] [outputtopology("point")]
        [outputcontrolpoints(1)] [patchconstantfunc("patch")]
        Vertex main(InputPatch<Vertex, 1> points) { return points[0]; }
        void body()"#,
};
const GEOMETRY: CallerStage = CallerStage {
    profile_prefix: "gs",
    head: "[maxvertexcount(3)] void main(point Vertex v[1], inout LineStream<Vertex> stream)",
};
const COMPUTE: CallerStage = CallerStage {
    profile_prefix: "cs",
    head: "[numthreads(1, 1, 1)] void main()",
};
const AMPLIFICATION: CallerStage = CallerStage {
    profile_prefix: "as",
    head: "[numthreads(1, 1, 1)] void main()",
};
const MESH: CallerStage = CallerStage {
    profile_prefix: "ms",
    head: r#"[numthreads(1, 1, 1)] [outputtopology("line")]
        void main(out vertices Vertex v[2], out indices uint2 i[1])"#,
};
const RAY_GENERATION: CallerStage = CallerStage {
    profile_prefix: "lib",
    head: r#"[shader("raygeneration")] void main()"#,
};
const INTERSECTION: CallerStage = CallerStage {
    profile_prefix: "lib",
    head: r#"[shader("intersection")] void main()"#,
};
const ANY_HIT: CallerStage = CallerStage {
    profile_prefix: "lib",
    head: r#"[shader("anyhit")] void main(inout Data payload, Data attributes)"#,
};

/// Generates one shader for each row of the table. The methods of `RayQuery` share one, and so
/// do those of `dx::HitObject`.
pub fn pipeline_functions() -> Vec<TestShader> {
    let share_a_shader = |first: &Routine, second: &Routine| {
        first.receiver == second.receiver
            && matches!(first.receiver, Receiver::Query | Receiver::HitObject)
    };

    let mut shaders = Vec::new();
    for rows in TABLE.chunk_by(share_a_shader) {
        let first = &rows[0];
        let mut builder = ShaderBuilder::new(first.model);
        builder.globals += GLOBALS;
        if first.receiver == Receiver::Query {
            builder.body += "RayQuery<0> query;\n";
        }
        builder.only_target = first.only_target();
        if let Action::Op(Op::Hit(_)) = first.action {
            builder.globals += KEEP_HIT_OBJECT;
            builder.body += "RayQuery<0> query;\ndx::HitObject hit;\n";
        }
        for row in rows {
            add_call(&mut builder, row);
        }

        let stage = caller_stage(first);
        shaders.push(builder.into_shader(stage.profile_prefix, stage.head));
    }
    shaders
}

fn add_call(builder: &mut ShaderBuilder, row: &Routine) {
    let mut arguments = Arguments::default();
    for &param in row.params {
        match param {
            Param::In(ty) => arguments.push_unknown(&type_name(ty)),
            Param::Out(ty) => arguments.push_output(&type_name(ty)),
            Param::Structure => arguments.push("scene"),
            Param::Ray => arguments.push_unknown("RayDesc"),
            Param::Vertex => arguments.push_unknown("Vertex"),
            Param::Data => arguments.push_unknown("Data"),
            Param::Payload | Param::OutData => arguments.push_output("Data"),
            Param::Query => arguments.push("query"),
            Param::HitObject => arguments.push("hit"),
        }
    }

    let receiver = row.receiver.prefix();
    builder.call(
        &format!("{receiver}{}", row.name),
        &arguments,
        row.result != Ty::VOID,
    );
}

/// Returns a stage that may call this function.
fn caller_stage(row: &Routine) -> CallerStage {
    let op = match row.action {
        Action::Factors(_) => return HULL,
        Action::Op(op) | Action::Transposed(op) | Action::Update(op) => op,
    };
    match op {
        Op::Emit(Emit::MeshCounts) => MESH,
        Op::Emit(Emit::DispatchMesh) => AMPLIFICATION,
        Op::Emit(_) => GEOMETRY,
        Op::Ray(Ray::Trace | Ray::Call) | Op::Hit(_) => RAY_GENERATION,
        Op::Ray(Ray::ReportHit) => INTERSECTION,
        Op::Ray(Ray::IgnoreHit | Ray::AcceptHit) | Op::RayValue(RaySource::Pipeline, _) => ANY_HIT,
        _ => COMPUTE,
    }
}
