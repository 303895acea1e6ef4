//! Hull and domain shaders: their execution modes, the patch constant function, and the locations
//! through which the two stages meet.

use crate::support::Listing;

/// A hull shader and the domain shader that follows it.
const SOURCE: &str = r#"
    struct V {
        float4 position : SV_Position;
        float2 z : Z;
        float2 clip : SV_ClipDistance;
        float3x2 a : A;
    };
    struct Patch {
        float edges[3] : SV_TessFactor;
        float inside : SV_InsideTessFactor;
        float4 middle : M;
    };

    Patch constants(OutputPatch<V, 3> points, uint id : SV_PrimitiveID) {
        Patch patch = { 1, 2, 3, 4, points[id].position + points[2].clip.y };
        return patch;
    }

    [domain("tri")]
    [partitioning("pow2")]
    [outputtopology("triangle_ccw")]
    [outputcontrolpoints(3)]
    [patchconstantfunc("constants")]
    V hull(InputPatch<V, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }

    [domain("tri")]
    float4 domain(Patch patch, OutputPatch<V, 3> points, float3 at : SV_DomainLocation)
        : SV_Position {
        return patch.middle * patch.edges[uint(at.x)]
            + points[1].z.x + points[2].a[1].y + points[0].position;
    }"#;

const HULL: &str = "-T hs_6_0 -E hull";
const DOMAIN: &str = "-T ds_6_0 -E domain";

#[test]
fn a_hull_shaders_attributes_become_execution_modes() {
    Listing::of(SOURCE, HULL).assert_has(&[
        "Triangles",
        "SpacingEqual",
        "VertexOrderCcw",
        "OutputVertices 3",
    ]);
}

#[test]
fn patch_constants_are_outputs_of_the_whole_patch() {
    // Vulkan has four outer factors, whatever the domain.
    Listing::of(SOURCE, HULL).assert_has(&[
        "%out_var_M Patch",
        "%gl_TessLevelOuter = OpVariable %_ptr_Output__arr_float_uint_4",
        "%gl_TessLevelInner Patch",
    ]);
}

#[test]
fn the_patch_function_runs_in_one_invocation_after_a_barrier() {
    let listing = Listing::of(SOURCE, HULL);
    let steps = [
        "OpControlBarrier",
        "OpIEqual",
        "OpBranchConditional",
        "OpStore %out_var_M",
    ];
    listing.assert_has(&steps);

    let positions = steps.map(|step| listing.text.find(step));
    assert!(positions.is_sorted(), "{listing}");
}

#[test]
fn between_hull_and_domain_shaders_locations_are_in_alphabetical_order() {
    // The hull shader's inputs keep the order of their declarations.
    let hull = Listing::of(SOURCE, HULL);
    assert_eq!(hull.locations(["in_var_Z", "in_var_A"]), [0, 1]);
    assert_eq!(
        hull.locations(["out_var_A", "out_var_M", "out_var_Z"]),
        [0, 3, 4]
    );

    let domain = Listing::of(SOURCE, DOMAIN);
    assert_eq!(
        domain.locations(["in_var_A", "in_var_M", "in_var_Z"]),
        [0, 3, 4]
    );
}

#[test]
fn inverting_y_negates_a_domain_shaders_output_position_and_not_its_input() {
    let listing = Listing::of(SOURCE, &format!("{DOMAIN} -fvk-invert-y"));
    assert_eq!(listing.count("OpFNegate"), 1);
}
