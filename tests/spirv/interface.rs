//! The interface of an entry point: locations, built-in variables, interpolation and execution
//! modes.

use super::assert_refused;
use crate::support::Listing;

/// A vertex shader whose inputs take 3, 0, 2, 2 and 1 locations. It does not use `idle`.
const MIXED_INPUTS: &str = "
    float4 main(float3x4 m : M,
                uint id : SV_VertexID,
                float idle[2] : IDLE,
                double3 wide : WIDE,
                float4 p : SV_Position) : SV_Position {
        return m[0] + id + (float)wide.x + p;
    }";

#[test]
fn locations_follow_the_declarations_and_count_unused_inputs() {
    let listing = Listing::of(MIXED_INPUTS, "-T vs_6_0");
    assert_eq!(
        listing.locations(["in_var_M", "in_var_WIDE", "in_var_SV_Position"]),
        [0, 5, 7]
    );
    listing.assert_lacks(&["IDLE"]);
}

#[test]
fn an_unused_input_is_declared_when_the_interface_is_preserved() {
    let listing = Listing::of(MIXED_INPUTS, "-T vs_6_0 -fspv-preserve-interface");
    assert_eq!(listing.locations(["in_var_IDLE"]), [3]);
}

#[test]
fn locations_can_follow_the_alphabetical_order_of_the_semantics() {
    let listing = Listing::of(MIXED_INPUTS, "-T vs_6_0 -fvk-stage-io-order=alpha");
    assert_eq!(
        listing.locations(["in_var_M", "in_var_SV_Position", "in_var_WIDE"]),
        [2, 5, 6]
    );
}

#[test]
fn the_location_of_a_render_target_is_its_index() {
    let source = "
        void main(out float4 a : SV_Target3, out uint b : SV_Target0) {
            a = 1;
            b = 2;
        }";
    let listing = Listing::of(source, "-T ps_6_0");
    assert_eq!(
        listing.locations(["out_var_SV_Target3", "out_var_SV_Target0"]),
        [3, 0]
    );
}

#[test]
fn explicit_locations_are_all_or_none_and_never_overlap() {
    let shader = |attribute_of_b: &str| {
        format!(
            "float main([[vk::location(4)]] float a[2] : A, {attribute_of_b} float b : B)
                : SV_Target {{
                return a[1] + b;
            }}"
        )
    };
    let listing = Listing::of(&shader("[[vk::location(1)]]"), "-T ps_6_0");
    assert_eq!(listing.locations(["in_var_A", "in_var_B"]), [4, 1]);

    assert_refused(&shader(""), "-T ps_6_0", "needs `[[vk::location]]`");
    assert_refused(
        &shader("[[vk::location(5)]]"),
        "-T ps_6_0",
        "location 5 is taken",
    );
}

#[test]
fn a_location_counts_on_the_members_of_a_struct_and_not_on_the_struct() {
    // The attributes of the two members, and their locations.
    let cases = [
        ("", "", [0, 4]),
        ("[[vk::location(5)]]", "[[vk::location(1)]]", [5, 1]),
    ];
    for (attribute_of_a, attribute_of_b, expected) in cases {
        let source = format!(
            "struct V {{
                {attribute_of_a} float4x2 a : A;
                {attribute_of_b} float b : B;
            }};
            float main([[vk::location(2)]] V v) : SV_Target {{ return v.a[3].x + v.b; }}"
        );
        let listing = Listing::of(&source, "-T ps_6_0");
        assert_eq!(listing.locations(["in_var_A", "in_var_B"]), expected);
    }
}

#[test]
fn the_two_sources_of_a_blend_share_a_location() {
    let source = "
        void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0,
                  [[vk::location(0), vk::index(1)]] out float4 b : SV_Target1) {
            a = 0;
            b = 1;
        }";
    Listing::of(source, "-T ps_6_0").assert_has(&[
        "%out_var_SV_Target1 Location 0",
        "%out_var_SV_Target1 Index 1",
    ]);
}

#[test]
fn integers_are_flat_and_interpolation_modifiers_become_decorations() {
    let source = "
        float main(int a : A,
                   noperspective centroid float b : B,
                   sample float c : C,
                   min16float d : D) : SV_Target {
            return a + b + c + d + WaveGetLaneIndex();
        }";
    let listing = Listing::of(source, "-T ps_6_0 -fspv-target-env=vulkan1.1");
    listing.assert_has(&[
        "%in_var_A Flat",
        "%in_var_B NoPerspective",
        "%in_var_B Centroid",
        "%in_var_C Sample",
        "%in_var_D RelaxedPrecision",
        "SampleRateShading",
    ]);
    listing.assert_lacks(&["%in_var_D Flat"]);
}

#[test]
fn every_system_value_of_a_pixel_shader_is_a_built_in_variable() {
    let source = "
        [earlydepthstencil]
        float4 main(float4 p : SV_Position,
                    uint front : SV_IsFrontFace,
                    uint s : SV_SampleIndex,
                    uint primitive : SV_PrimitiveID,
                    uint layer : SV_RenderTargetArrayIndex,
                    uint viewport : SV_ViewportArrayIndex,
                    uint view : SV_ViewID,
                    uint rate : SV_ShadingRate,
                    uint covered : SV_Coverage,
                    float3 weights : SV_Barycentrics,
                    float2 cull : SV_CullDistance,
                    out uint mask : SV_Coverage,
                    out float depth : SV_DepthLessEqual,
                    out uint stencil : SV_StencilRef) : SV_Target {
            mask = covered;
            depth = cull.y;
            stencil = front + primitive + layer + viewport + view + rate;
            return p + weights.z;
        }";
    for environment in ["vulkan1.0", "vulkan1.3"] {
        let listing = Listing::of(source, &format!("-T ps_6_4 -fspv-target-env={environment}"));
        listing.assert_has(&[
            "BuiltIn FragCoord",
            "BuiltIn FrontFacing",
            "BuiltIn SampleId",
            "BuiltIn PrimitiveId",
            "BuiltIn Layer",
            "BuiltIn ViewportIndex",
            "BuiltIn ViewIndex",
            "BuiltIn ShadingRateKHR",
            "BuiltIn SampleMask",
            "BuiltIn BaryCoordKHR",
            "BuiltIn CullDistance",
            "BuiltIn FragDepth",
            "BuiltIn FragStencilRefEXT",
        ]);
        listing.assert_has(&["DepthReplacing", "DepthLess", "EarlyFragmentTests"]);
    }
}

#[test]
fn a_pixel_shader_may_declare_a_built_in_that_only_earlier_stages_have() {
    let source = r#"
        float main([[vk::builtin("PointSize")]] float size : PSIZE, float a : A) : SV_Target {
            return a;
        }"#;
    let listing = Listing::of(source, "-T ps_6_0 -fspv-preserve-interface");
    listing.assert_lacks(&["PointSize"]);
    assert_eq!(listing.locations(["in_var_A"]), [0]);
}

#[test]
fn a_vertex_shaders_layer_and_draw_index_need_extensions_before_vulkan_1_2() {
    let source = r#"
        uint main([[vk::builtin("DrawIndex")]] uint draw : DRAW,
                  [[vk::builtin("PointSize")]] out float size : SIZE) : SV_RenderTargetArrayIndex {
            size = 2;
            return draw;
        }"#;
    let extensions = [
        "SPV_EXT_shader_viewport_index_layer",
        "SPV_KHR_shader_draw_parameters",
    ];
    Listing::of(source, "-T vs_6_0").assert_has(&extensions);
    Listing::of(source, "-T vs_6_0 -fspv-target-env=vulkan1.2").assert_lacks(&extensions);

    let only_khr = "-T vs_6_0 -fspv-extension=KHR";
    assert_refused(source, only_khr, "`SPV_EXT_shader_viewport_index_layer`");
}

#[test]
fn depth_and_stencil_attributes_become_execution_modes_unless_they_contradict() {
    let shader = |extra_attribute: &str, semantic: &str| {
        format!(
            "[[vk::early_and_late_tests]]
            [[vk::depth_unchanged]]
            [[vk::stencil_ref_unchanged_front]]
            [[vk::stencil_ref_less_equal_back]]
            {extra_attribute}
            float main() : {semantic} {{ return 1; }}"
        )
    };
    Listing::of(&shader("", "SV_Depth"), "-T ps_6_0").assert_has(&[
        "EarlyAndLateFragmentTestsAMD",
        "DepthUnchanged",
        "StencilRefUnchangedFrontAMD",
        "StencilRefLessBackAMD",
    ]);

    let two_back_modes = shader("[[vk::stencil_ref_unchanged_back]]", "SV_Depth");
    assert_refused(&two_back_modes, "-T ps_6_0", "contradicts");

    let two_depth_modes = shader("", "SV_DepthLessEqual");
    assert_refused(&two_depth_modes, "-T ps_6_0", "contradicts");
}

#[test]
fn the_base_vertex_and_instance_are_subtracted_on_request() {
    let source = "float main(uint v : SV_VertexID, uint i : SV_InstanceID) : X { return v * i; }";
    assert_eq!(Listing::of(source, "-T vs_6_0").count("OpISub"), 0);

    let flags = "-T vs_6_0 -fvk-support-nonzero-base-vertex -fvk-support-nonzero-base-instance";
    let listing = Listing::of(source, flags);
    assert_eq!(listing.count("OpISub"), 2);
    listing.assert_has(&["BuiltIn BaseVertex", "BuiltIn BaseInstance"]);
}

#[test]
fn the_entry_point_can_be_renamed_and_made_to_reconverge() {
    let flags = "-T cs_6_0 -fspv-entrypoint-name=go -fspv-enable-maximal-reconvergence";
    Listing::of("[numthreads(2, 3, 4)] void main() {}", flags).assert_has(&[
        r#"OpEntryPoint GLCompute %go "go""#,
        "LocalSize 2 3 4",
        "MaximallyReconvergesKHR",
    ]);
}
