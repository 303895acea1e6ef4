//! The JSON of `--reflect`.

use serde_json::{Value, json};

use crate::support::{Folder, outputs};

#[track_caller]
fn reflect(source: &str, flags: &str) -> Value {
    let [json] = outputs(
        &Folder::with(&[("a.hlsl", source)]),
        &format!("{flags} -Fo out --reflect a.json"),
        ["a.json"],
    );
    serde_json::from_slice(&json).expect("the file is JSON")
}

/// These keys of each object in a list.
fn columns(list: &Value, keys: &[&str]) -> Value {
    let row = |row: &Value| {
        keys.iter()
            .map(|key| row.pointer(&format!("/{key}")).cloned().unwrap_or_default())
            .collect()
    };
    list.as_array()
        .expect("a list")
        .iter()
        .map(row)
        .collect::<Vec<Value>>()
        .into()
}

const RESOURCES: &str = "
    Texture2D idle;
    Texture2D<float2> grid[2][3];
    Texture2D all[] : register(t0, space1);
    AppendStructuredBuffer<float3> list : register(u4);
    [numthreads(8, 4, 1)] void main(uint i : SV_GroupIndex) {
        list.Append(grid[1][2][uint2(i, i)].xyy + all[i][uint2(0, 0)].xyz);
    }";

#[test]
fn every_declared_resource_is_listed_with_its_kind_count_and_use() {
    for target in ["", "-spirv -fvk-use-dx-layout"] {
        let record = reflect(RESOURCES, &format!("-T cs_6_0 {target}"));
        assert_eq!(record["version"], 1);
        assert_eq!(
            columns(&record["entry_points"], &["name", "stage", "threads"]),
            json!([["main", "compute", [8, 4, 1]]])
        );
        let expected = json!([
            ["idle", "Texture2D", 1, false, "float4", null],
            ["grid", "Texture2D", 6, true, "float2", null],
            ["all", "Texture2D", null, true, "float4", null],
            ["list", "AppendStructuredBuffer", 1, true, "float3", 12],
        ]);
        assert_eq!(
            columns(
                &record["resources"],
                &["name", "kind", "count", "used", "element/name", "stride"]
            ),
            expected
        );
    }
}

#[test]
fn direct3d_gives_registers_only_to_what_is_used() {
    let keys = [
        "binding/class",
        "binding/register",
        "binding/space",
        "counter/register",
    ];
    let expected = json!([
        [null, null, null, null],
        ["t", 0, 0, null],
        ["t", 0, 1, null],
        ["u", 4, 0, 4]
    ]);
    assert_eq!(
        columns(&reflect(RESOURCES, "-T cs_6_0")["resources"], &keys),
        expected
    );
}

#[test]
fn vulkan_numbers_every_resource_and_then_the_counters() {
    let keys = ["binding/set", "binding/binding", "counter/binding"];
    let expected = json!([[0, 0, null], [0, 1, null], [1, 0, null], [0, 4, 2]]);
    assert_eq!(
        columns(&reflect(RESOURCES, "-T cs_6_0 -spirv")["resources"], &keys),
        expected
    );
}

const MEMBERS: &str = "
    struct Light { float3 to; uint kind : 3; uint shadow : 5; float range; };
    cbuffer Frame { float weights[2]; float after; row_major float2x3 turn; Light sun; };
    float main() : SV_Target { return after * sun.range; }";

#[test]
fn members_lie_where_the_targets_layout_puts_them() {
    let keys = [
        "name",
        "offset",
        "type/size",
        "type/array_stride",
        "type/matrix_stride",
        "type/row_major",
    ];
    let members = |flags| {
        let record = reflect(MEMBERS, flags);
        let frame = record["resources"][0]["element"]["structure"]
            .as_u64()
            .expect("an index") as usize;
        columns(&record["structs"][frame]["members"], &keys)
    };
    // Direct3D lets the next member use the padding at the end of an array, a matrix or a struct, and Vulkan does not.
    let direct3d = json!([
        ["weights", 0, 20, 16, null, false],
        ["after", 20, 4, null, null, false],
        ["turn", 32, 28, null, 16, true],
        ["sun", 64, 20, null, null, false],
    ]);
    let vulkan = json!([
        ["weights", 0, 32, 16, null, false],
        ["after", 32, 4, null, null, false],
        ["turn", 48, 32, null, 16, true],
        ["sun", 80, 32, null, null, false],
    ]);
    assert_eq!(members("-T ps_6_0"), direct3d);
    assert_eq!(members("-T ps_6_0 -spirv"), vulkan);
}

#[test]
fn bit_fields_are_members_and_only_what_is_read_is_used() {
    let record = reflect(MEMBERS, "-T ps_6_0");
    assert_eq!(
        record["resources"][0]["used_members"],
        json!(["after", "sun"])
    );
    let expected = json!([
        ["to", 0, null, null],
        ["kind", 12, 0, 3],
        ["shadow", 12, 3, 8],
        ["range", 16, null, null]
    ]);
    assert_eq!(record["structs"][0]["name"], "Light");
    assert_eq!(
        columns(
            &record["structs"][0]["members"],
            &["name", "offset", "bits/start", "bits/end"]
        ),
        expected
    );
}

#[test]
fn varyings_share_registers_in_direct3d_and_have_locations_of_their_own_in_vulkan() {
    let source =
        "float2 main(float2 a : UV0, float2 b : UV1, out float depth : SV_Depth) : SV_Target1 {
        depth = 0; return b; }";
    let keys = [
        "semantic",
        "index",
        "type_name",
        "location",
        "component",
        "used",
    ];
    for (target, location, component) in [("", 0, 2), ("-spirv", 1, 0)] {
        let entry = &reflect(source, &format!("-T ps_6_0 {target}"))["entry_points"][0];
        let inputs = json!([
            ["UV", 0, "float2", 0, 0, false],
            ["UV", 1, "float2", location, component, true]
        ]);
        assert_eq!(columns(&entry["inputs"], &keys), inputs);
        assert_eq!(
            columns(&entry["outputs"], &["semantic", "location"]),
            json!([["SV_Target", 1], ["SV_Depth", null]])
        );
    }
}

#[test]
fn vulkans_own_constants_and_heaps_are_listed() {
    let source = "
        struct Push { uint at; }; [[vk::push_constant]] Push push;
        [[vk::constant_id(7)]] const uint scale = 3;
        float main() : SV_Target { Buffer<float> b = ResourceDescriptorHeap[push.at]; return b[scale]; }";
    let record = reflect(source, "-T ps_6_6 -spirv -fspv-entrypoint-name=start");
    let resources = json!([
        ["push", "push_constant", 1],
        ["ResourceDescriptorHeap", "descriptor", null]
    ]);
    assert_eq!(
        columns(&record["resources"], &["name", "binding/kind", "count"]),
        resources
    );
    assert_eq!(
        record["constants"],
        json!([{ "name": "scale", "id": 7, "type_name": "uint", "default": 3 }])
    );
    assert_eq!(record["entry_points"][0]["name"], "start");
}

#[test]
fn a_library_lists_each_entry_point() {
    let source = r#"struct P { float x; }; RWBuffer<float> b;
        [shader("miss")] void lost(inout P p) { p.x = 0; }
        [shader("raygeneration")] void start() { b[0] = 1; }"#;
    for target in ["", "-spirv -fspv-target-env=vulkan1.2"] {
        let record = reflect(source, &format!("-T lib_6_3 {target}"));
        assert_eq!(
            columns(&record["entry_points"], &["name", "stage"]),
            json!([["lost", "miss"], ["start", "raygeneration"]])
        );
        assert_eq!(record["resources"][0]["used"], true);
    }
}

#[test]
fn an_entry_point_has_the_name_that_the_module_gives_it() {
    let source = r#"[shader("compute")] [numthreads(1, 1, 1)] void main() {}"#;
    for (profile, name) in [("cs_6_0", "other"), ("lib_6_3", "main")] {
        let record = reflect(
            source,
            &format!("-T {profile} -spirv -fspv-entrypoint-name=other"),
        );
        assert_eq!(record["entry_points"][0]["name"], name);
    }
}
