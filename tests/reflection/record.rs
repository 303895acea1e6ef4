//! The JSON record that `--reflect` writes.
//!
//! Most tests turn a list of objects into a [`table`], and compare that with the expected rows.

use serde_json::{Value, json};

use crate::support::{Folder, outputs};

/// Compiles a shader and returns its reflection record.
#[track_caller]
fn reflect(source: &str, flags: &str) -> Value {
    let folder = Folder::with(&[("a.hlsl", source)]);
    let flags = format!("{flags} -Fo out --reflect a.json");
    let [json] = outputs(&folder, &flags, ["a.json"]);
    serde_json::from_slice(&json).expect("the file is JSON")
}

/// Returns a row for each object in `list`, with the object's value for each of `columns`.
///
/// A column such as `binding/space` reaches into a nested object. A missing value is `null`.
#[track_caller]
fn table(list: &Value, columns: &[&str]) -> Value {
    let mut rows = Vec::new();
    for object in list.as_array().expect("the value is a list") {
        let mut row = Vec::new();
        for column in columns {
            let cell = object.pointer(&format!("/{column}"));
            row.push(cell.cloned().unwrap_or(Value::Null));
        }
        rows.push(Value::Array(row));
    }
    Value::Array(rows)
}

/// A shader with an unused resource, an array, an unbounded array and a buffer with a counter.
const RESOURCES: &str = "
    Texture2D idle;
    Texture2D<float2> grid[2][3];
    Texture2D all[] : register(t0, space1);
    AppendStructuredBuffer<float3> list : register(u4);

    [numthreads(8, 4, 1)]
    void main(uint i : SV_GroupIndex) {
        list.Append(grid[1][2][uint2(i, i)].xyy + all[i][uint2(0, 0)].xyz);
    }";

#[test]
fn every_declared_resource_is_listed_with_its_kind_count_and_use() {
    for target in ["", "-spirv -fvk-use-dx-layout"] {
        let record = reflect(RESOURCES, &format!("-T cs_6_0 {target}"));
        assert_eq!(record["version"], 1);
        assert_eq!(
            table(&record["entry_points"], &["name", "stage", "threads"]),
            json!([["main", "compute", [8, 4, 1]]])
        );

        let columns = ["name", "kind", "count", "used", "element/name", "stride"];
        let expected = json!([
            ["idle", "Texture2D", 1, false, "float4", null],
            ["grid", "Texture2D", 6, true, "float2", null],
            ["all", "Texture2D", null, true, "float4", null],
            ["list", "AppendStructuredBuffer", 1, true, "float3", 12],
        ]);
        assert_eq!(table(&record["resources"], &columns), expected);
    }
}

#[test]
fn direct3d_gives_registers_only_to_used_resources() {
    let record = reflect(RESOURCES, "-T cs_6_0");
    let columns = [
        "name",
        "binding/class",
        "binding/register",
        "binding/space",
        "counter/register",
    ];
    let expected = json!([
        ["idle", null, null, null, null],
        ["grid", "t", 0, 0, null],
        ["all", "t", 0, 1, null],
        ["list", "u", 4, 0, 4],
    ]);
    assert_eq!(table(&record["resources"], &columns), expected);
}

#[test]
fn vulkan_numbers_every_resource_and_then_the_counters() {
    let record = reflect(RESOURCES, "-T cs_6_0 -spirv");
    let columns = ["name", "binding/set", "binding/binding", "counter/binding"];
    let expected = json!([
        ["idle", 0, 0, null],
        ["grid", 0, 1, null],
        ["all", 1, 0, null],
        ["list", 0, 4, 2],
    ]);
    assert_eq!(table(&record["resources"], &columns), expected);
}

/// A shader whose constant buffer holds an array, a matrix and a struct with bit-fields.
const MEMBERS: &str = "
    struct Light {
        float3 to;
        uint kind : 3;
        uint shadow : 5;
        float range;
    };
    cbuffer Frame {
        float weights[2];
        float after;
        row_major float2x3 turn;
        Light sun;
    };
    float main() : SV_Target { return after * sun.range; }";

/// Direct3D lets the next member use the padding at the end of an array, a matrix or a struct, and
/// Vulkan does not.
#[test]
fn members_lie_where_the_targets_layout_puts_them() {
    let columns = [
        "name",
        "offset",
        "type/size",
        "type/array_stride",
        "type/matrix_stride",
        "type/row_major",
    ];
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

    for (flags, expected) in [("-T ps_6_0", direct3d), ("-T ps_6_0 -spirv", vulkan)] {
        let record = reflect(MEMBERS, flags);
        let struct_index = &record["resources"][0]["element"]["structure"];
        let frame = &record["structs"][struct_index.as_u64().unwrap() as usize];
        assert_eq!(table(&frame["members"], &columns), expected, "{flags}");
    }
}

#[test]
fn only_the_members_that_are_read_are_listed_as_used() {
    let record = reflect(MEMBERS, "-T ps_6_0");
    let frame = &record["resources"][0];
    assert_eq!(frame["used_members"], json!(["after", "sun"]));
}

#[test]
fn a_bit_field_is_a_member_with_a_range_of_bits() {
    let record = reflect(MEMBERS, "-T ps_6_0");
    let light = &record["structs"][0];
    assert_eq!(light["name"], "Light");

    let columns = ["name", "offset", "bits/start", "bits/end"];
    let expected = json!([
        ["to", 0, null, null],
        ["kind", 12, 0, 3],
        ["shadow", 12, 3, 8],
        ["range", 16, null, null],
    ]);
    assert_eq!(table(&light["members"], &columns), expected);
}

#[test]
fn inputs_share_registers_in_direct3d_and_have_locations_of_their_own_in_vulkan() {
    let source = "
        float2 main(float2 a : UV0, float2 b : UV1, out float depth : SV_Depth) : SV_Target1 {
            depth = 0;
            return b;
        }";
    // The target, and the location and the first component of `b`.
    for (target, location, component) in [("", 0, 2), ("-spirv", 1, 0)] {
        let record = reflect(source, &format!("-T ps_6_0 {target}"));
        let entry_point = &record["entry_points"][0];

        let columns = [
            "semantic",
            "index",
            "type_name",
            "location",
            "component",
            "used",
        ];
        let inputs = json!([
            ["UV", 0, "float2", 0, 0, false],
            ["UV", 1, "float2", location, component, true],
        ]);
        assert_eq!(table(&entry_point["inputs"], &columns), inputs);
        assert_eq!(
            table(&entry_point["outputs"], &["semantic", "location"]),
            json!([["SV_Target", 1], ["SV_Depth", null]])
        );
    }
}

#[test]
fn push_constants_specialization_constants_and_heaps_are_listed_for_vulkan() {
    let source = "
        struct Push { uint at; };
        [[vk::push_constant]] Push push;
        [[vk::constant_id(7)]] const uint scale = 3;

        float main() : SV_Target {
            Buffer<float> b = ResourceDescriptorHeap[push.at];
            return b[scale];
        }";
    let record = reflect(source, "-T ps_6_6 -spirv -fspv-entrypoint-name=start");
    assert_eq!(record["entry_points"][0]["name"], "start");
    assert_eq!(
        table(&record["resources"], &["name", "binding/kind", "count"]),
        json!([
            ["push", "push_constant", 1],
            ["ResourceDescriptorHeap", "descriptor", null]
        ])
    );
    assert_eq!(
        record["constants"],
        json!([{ "name": "scale", "id": 7, "type_name": "uint", "default": 3 }])
    );
}

#[test]
fn a_library_lists_each_entry_point() {
    let source = r#"
        struct P { float x; };
        RWBuffer<float> b;
        [shader("miss")] void lost(inout P p) { p.x = 0; }
        [shader("raygeneration")] void start() { b[0] = 1; }"#;
    for target in ["", "-spirv -fspv-target-env=vulkan1.2"] {
        let record = reflect(source, &format!("-T lib_6_3 {target}"));
        assert_eq!(
            table(&record["entry_points"], &["name", "stage"]),
            json!([["lost", "miss"], ["start", "raygeneration"]])
        );
        assert_eq!(record["resources"][0]["used"], true);
    }
}

#[test]
fn an_entry_point_has_the_name_that_the_module_gives_it() {
    let source = r#"[shader("compute")] [numthreads(1, 1, 1)] void main() {}"#;

    // The flag renames a shader's entry point, but not those of a library.
    for (profile, name) in [("cs_6_0", "other"), ("lib_6_3", "main")] {
        let flags = format!("-T {profile} -spirv -fspv-entrypoint-name=other");
        assert_eq!(reflect(source, &flags)["entry_points"][0]["name"], name);
    }
}
