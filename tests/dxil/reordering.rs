//! Shader execution reordering: `dx::HitObject`, `dx::MaybeReorderThread`, `reordercoherent` and
//! `REORDER_SCOPE`. No test can run these, so the tests read the code.

use super::assert_refused;
use super::readers::numbers::{program_version, shader_kind};
use super::readers::{Assembly, RuntimeData};
use crate::support::{self, Folder};

const LIBRARY: &str = include_str!("reordering.hlsl");

const PRELUDE: &str = "
    RWByteAddressBuffer output;
    struct Holder { dx::HitObject hit; uint count; };
    struct Attributes { float2 uv; };
    struct [raypayload] Payload { float depth : read(caller, miss) : write(caller, miss); };
    using namespace dx;";

/// Returns a library whose ray generation shader has these statements.
fn library(declarations: &str, statements: &str) -> String {
    format!(
        "{PRELUDE}
        {declarations}
        [shader(\"raygeneration\")] void main() {{
            {statements}
        }}"
    )
}

#[track_caller]
fn assembly(declarations: &str, statements: &str) -> Assembly {
    Assembly::of(&library(declarations, statements), "-T lib_6_9")
}

#[test]
fn operands_keep_their_order_at_every_level_of_optimization() {
    const RAY: &str = "float 1.100000e+01, float 1.200000e+01, float 1.300000e+01, \
                       float 1.400000e+01, float 1.500000e+01";
    for flags in ["", "-Od", "-Zi -Qembed_debug", "-Od -Zi -Qembed_debug"] {
        let assembly = Assembly::of(LIBRARY, &format!("-T lib_6_9 {flags}"));
        assembly.assert_has(&format!("i32 1, i32 2, i32 3, i32 4, i32 5, {RAY}"));
        assembly.assert_has(&format!("MakeMiss(i32 265, i32 7, i32 8, {RAY}"));
        assembly.assert_first_has("maybeReorderThread", "i32 undef, i32 0)");
        assembly.assert_has("i32 21, i32 5)");
        assembly.assert_has("i32 22, i32 6)");
        // Element [2][1] of the 4x3 matrix is [1][2] of the op's 3x4 matrix.
        let elements = assembly.instructions("HitObject_ObjectToWorld3x4");
        assert!(elements.iter().any(|call| call.contains("i32 1, i32 2)")));
        assembly.assert_has("resource: reordercoherent RWTypedBuffer");
    }
}

#[test]
fn a_reorder_scope_narrows_an_export_to_ray_generation_in_shader_model_6_9() {
    let data = RuntimeData::of(LIBRARY, "-T lib_6_9");
    let export = data.function("publish");
    assert_eq!(
        export.compatible_kinds,
        1 << shader_kind::LIBRARY | 1 << shader_kind::RAY_GENERATION
    );
    assert_eq!(
        export.minimum_target,
        program_version(shader_kind::LIBRARY, 9)
    );
}

#[test]
fn a_hit_object_is_passed_and_copied_by_value() {
    let change = "void change(HitObject hit) { hit.SetShaderTableIndex(1); }";
    let statements = "HitObject a; HitObject b = a; b.SetShaderTableIndex(2); change(a);
                      MaybeReorderThread(a);";
    assembly(change, statements).assert_lacks("SetShaderTableIndex");
}

#[test]
fn setting_the_shader_table_index_changes_the_object_wherever_it_is() {
    let change = "void change(inout Holder holder) { holder.hit.SetShaderTableIndex(1); }";
    for statements in [
        "Holder h; change(h); MaybeReorderThread(h.hit);",
        "Holder h[2]; change(h[output.Load(0)]); MaybeReorderThread(h[1].hit);",
        "static Holder h; change(h); MaybeReorderThread(h.hit);",
        "const HitObject h; h.SetShaderTableIndex(1); MaybeReorderThread(h);",
    ] {
        assembly(change, statements).assert_first_function_has_in_order(&[
            "hitObject_MakeNop",
            "hitObject_SetShaderTableIndex",
            "maybeReorderThread",
        ]);
    }
}

#[test]
fn a_query_is_read_again_after_it_proceeds() {
    let statements = "RayQuery<0> q;
                      HitObject before = HitObject::FromRayQuery(q);
                      q.Proceed();
                      MaybeReorderThread(HitObject::FromRayQuery(q));
                      MaybeReorderThread(before);";
    assembly("", statements).assert_count("hitObject_FromRayQuery", 2);
}

#[test]
fn lanes_and_memory_are_read_again_after_a_reordering() {
    let statements = "uint before = WaveGetLaneIndex() + output.Load(0);
                      MaybeReorderThread(1, 1);
                      output.Store(4, before ^ (WaveGetLaneIndex() + output.Load(0)));";
    let assembly = assembly("", statements);
    assembly.assert_count("waveGetLaneIndex", 2);
    assembly.assert_count("rawBufferLoad", 2);
}

#[test]
fn the_namespace_can_be_extended_and_does_not_take_the_name_from_variables() {
    let extension = "namespace dx { uint kind(HitObject hit) { return hit.GetHitKind(); } }";
    let statements = "float dx = 1; dx::HitObject hit; output.Store(0, dx + kind(hit));";
    assembly(extension, statements).assert_has("HitObject_HitKind");
}

#[test]
fn misused_statements_are_refused() {
    #[rustfmt::skip]
    let cases = [
        ("HitObject h; h.LoadLocalRootTableConstant(4) + h;",       "takes numbers"),
        ("output.Store(0, HitObject().LoadLocalRootTableConstant(6));", "multiple of 4"),
        ("HitObject h = h; MaybeReorderThread(h);",                 "used before it is set"),
        ("Holder h = (Holder)0;",                                   "cannot cast"),
        ("HitObject::IsHit();",                                     "needs an object"),
        ("MaybeReorderThread(1);",                                  "no function fits"),
        ("HitObject::FromRayQuery(1);",                             "no function fits"),
        ("Holder h; h.hit.GetAttributes(h);",                       "no function fits"),
        ("HitObject h; h.GetAttributes<Attributes>();",             "no template arguments"),
        ("Attributes a; HitObject::Invoke(HitObject(), a);",        "needs `[raypayload]`"),
        ("HitObject h; h.GetClusterID();",                          "shader model 6.10"),
    ];
    for (statements, words) in cases {
        let source = library("", &format!("{statements} // here"));
        assert_refused(&source, "-T lib_6_9", words);
    }
}

#[test]
fn misplaced_declarations_are_refused() {
    const MISS: &str = "[shader(\"miss\")] void miss(inout Payload p)";
    const COMPUTE: &str = "[shader(\"compute\")] [numthreads(1, 1, 1)] void compute()";
    #[rustfmt::skip]
    let cases = [
        ("static Holder h;",                    "",                             "a global variable"),
        ("HitObject h;",                        "",                             "cannot set"),
        ("groupshared HitObject h;",            "",                             "only numbers"),
        ("StructuredBuffer<Holder> b;",         "",                             "cannot hold"),
        ("export void f(Holder h)",             "{}",                           "between libraries"),
        ("export void f()",                     "{ HitObject::MakeNop(); }",    "an exported function"),
        ("[shader(\"vertex\")] Holder f() : A", "{ Holder h; return h; }",      "cannot return"),
        (COMPUTE,                               "{ HitObject::MakeNop(); }",    "a compute shader"),
        (MISS,                                  "{ MaybeReorderThread(1, 1); }", "a miss shader"),
        (MISS,                                  "{ Barrier(1, REORDER_SCOPE); }", "ray generation"),
    ];
    for (head, body, words) in cases {
        let source = library(&format!("{head} {body} // here"), "");
        assert_refused(&source, "-T lib_6_9", words);
    }
}

#[test]
fn a_function_that_two_stages_share_is_refused_for_the_one_that_cannot_reorder() {
    let declarations = "
        void sort() { MaybeReorderThread(1, 1); } // here
        [shader(\"miss\")] void miss(inout Payload p) { sort(); }";
    assert_refused(
        &library(declarations, "sort();"),
        "-T lib_6_9",
        "a miss shader",
    );
}

#[test]
fn only_reached_code_needs_dxil_and_shader_model_6_9() {
    const SPIRV: &str = "-T lib_6_9 -spirv -fspv-target-env=vulkan1.2";
    for statement in ["Holder h;", "MaybeReorderThread(1, 1);"] {
        let unreached = library(&format!("void f() {{ {statement} }}"), "");
        support::compile(&unreached, "-T lib_6_8");
        support::compile(&unreached, SPIRV);

        let reached = library("", &format!("{statement} // here"));
        assert_refused(&reached, "-T lib_6_8", "needs shader model 6.9");
        assert_refused(&reached, SPIRV, "not in SPIR-V");
    }
}

#[test]
fn without_a_profile_each_new_feature_chooses_shader_model_6_9() {
    const CONFIG: &str = "RaytracingPipelineConfig1 config = { 1, 0x400 };";
    for (declarations, statements) in [
        ("", "HitObject hit;"),
        ("", "Barrier(UAV_MEMORY, REORDER_SCOPE);"),
        ("", "RayQuery<0, 1> query;"),
        ("reordercoherent RWBuffer<uint> b;", "b[0] = 1;"),
        (CONFIG, ""),
    ] {
        let folder = Folder::with(&[("a.hlsl", &library(declarations, statements))]);
        folder.passes("a.hlsl -o a.dxil -Fc a.txt");
        let listing = folder.text("a.txt");
        assert!(listing.contains("!\"lib\", i32 6, i32 9"), "{listing}");
    }
}
