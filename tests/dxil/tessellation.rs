//! Hull and domain shaders: their signatures, their pipeline state and their limits.

use super::assert_refused;
use super::readers::{Assembly, PipelineState, Signature};
use crate::support::container::Container;

// Values of `D3D_TESSELLATOR_DOMAIN` and `D3D_TESSELLATOR_OUTPUT_PRIMITIVE`.
const DOMAIN_TRIANGLE: u32 = 2;
const DOMAIN_QUAD: u32 = 3;
const OUTPUT_TRIANGLE_CCW: u32 = 4;

// The values of `D3D_NAME` for tessellation factors.
const QUAD_EDGE: u32 = 11;
const QUAD_INSIDE: u32 = 12;
const TRIANGLE_EDGE: u32 = 13;
const TRIANGLE_INSIDE: u32 = 14;
const LINE_DETAIL: u32 = 15;
const LINE_DENSITY: u32 = 16;

/// The parts of a hull shader that differ between tests.
struct HullShader {
    domain: &'static str,
    topology: &'static str,
    /// The members of the struct that the patch constant function returns.
    patch_constants: &'static str,
    /// One more attribute for the entry point, or nothing.
    attribute: &'static str,
}

/// A valid hull shader, of which the tests make variations.
const TRIANGLE: HullShader = HullShader {
    domain: "tri",
    topology: "point",
    patch_constants: "float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;",
    attribute: "",
};

impl HullShader {
    /// Returns the shader, which takes 3 control points and gives 4.
    fn source(&self) -> String {
        let HullShader {
            domain,
            topology,
            patch_constants,
            attribute,
        } = self;
        format!(
            r#"struct V {{ float4 p : SV_Position; float2 t : T; }};
            struct C {{ {patch_constants} }};

            C patch(OutputPatch<V, 4> points) {{
                C c = (C)0;
                c.edges[1] = points[2].t.x;
                return c;
            }}

            [domain("{domain}")]
            [partitioning("pow2")]
            [outputtopology("{topology}")]
            [outputcontrolpoints(4)]
            {attribute}
            [patchconstantfunc("patch")]
            V main(InputPatch<V, 3> points, uint id : SV_OutputControlPointID) {{
                V v = points[id];
                v.t = v.t.yx;
                return v;
            }}"#
        )
    }

    #[track_caller]
    fn compile(&self) -> Container {
        Container::of(&self.source(), "-T hs_6_0")
    }

    /// Returns the `D3D_NAME` of each patch constant.
    #[track_caller]
    fn system_values(&self) -> Vec<u32> {
        Signature::read(&self.compile(), "PSG1").each(|record| record.system_value)
    }

    /// Asserts that the shader is refused with `words`, at the line that holds `code`.
    #[track_caller]
    fn assert_refused_at(&self, code: &str, words: &str) {
        let source = self
            .source()
            .replace(code, &format!("/* // here */ {code}"));
        assert_refused(&source, "-T hs_6_0", words);
    }
}

#[test]
fn edge_factors_take_the_last_column_and_leave_the_rest_to_other_constants() {
    let shader = HullShader {
        topology: "triangle_ccw",
        patch_constants: "
            float edges[3] : SV_TessFactor;
            float inside : SV_InsideTessFactor;
            float3 x : X;",
        ..TRIANGLE
    };
    let container = shader.compile();
    assert_eq!(
        Signature::read(&container, "PSG1").layout(),
        [
            "SV_TessFactor0 0.w",
            "X0 0.xyz",
            "SV_TessFactor1 1.w",
            "SV_TessFactor2 2.w",
            "SV_InsideTessFactor0 3.x",
        ]
    );

    let input_points = 3;
    let output_points = 4;
    assert_eq!(
        PipelineState::read(&container).stage_info(),
        [
            input_points,
            output_points,
            DOMAIN_TRIANGLE,
            OUTPUT_TRIANGLE_CCW
        ]
    );
}

#[test]
fn the_domain_decides_the_system_values_of_the_factors() {
    assert_eq!(
        TRIANGLE.system_values(),
        [TRIANGLE_EDGE, TRIANGLE_EDGE, TRIANGLE_EDGE, TRIANGLE_INSIDE]
    );

    let quad = HullShader {
        domain: "quad",
        topology: "triangle_cw",
        patch_constants: "float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor;",
        ..TRIANGLE
    };
    assert_eq!(
        quad.system_values(),
        [
            QUAD_EDGE,
            QUAD_EDGE,
            QUAD_EDGE,
            QUAD_EDGE,
            QUAD_INSIDE,
            QUAD_INSIDE
        ]
    );

    let isoline = HullShader {
        domain: "isoline",
        topology: "line",
        patch_constants: "float edges[2] : SV_TessFactor;",
        ..TRIANGLE
    };
    assert_eq!(isoline.system_values(), [LINE_DENSITY, LINE_DETAIL]);
}

#[test]
fn a_patch_constant_depends_on_the_inputs_of_the_control_points_that_it_reads() {
    // `t.y` comes in as component 5 and leaves as `t.x`. That becomes `edges[1]`, which lies in
    // row 1 and column 3, and so is component 7.
    let state = PipelineState::read(&TRIANGLE.compile());
    assert_eq!(
        state.last_dependency_masks(8),
        [0, 0, 0, 0, 0, 1 << 7, 0, 0]
    );
}

#[test]
fn a_domain_shaders_outputs_depend_on_patch_constants_too() {
    let source = r#"
        struct V { float4 p : SV_Position; float2 t : T; };

        [domain("quad")]
        float4 main(OutputPatch<V, 5> v, float2 at : SV_DomainLocation, float2 k : K)
            : SV_Position {
            return float4(at, v[4].t.x, k.y);
        }"#;
    let state = PipelineState::of(source, "-T ds_6_0");

    let input_points = 5;
    let has_position = 1;
    assert_eq!(
        state.stage_info(),
        [input_points, has_position, DOMAIN_QUAD, 0]
    );

    let (row_of_t, row_of_k) = state.last_dependency_masks(8).split_at(4);
    assert_eq!(row_of_t, [0b0100, 0, 0, 0]);
    assert_eq!(row_of_k, [0, 0b1000, 0, 0]);
}

#[test]
fn a_patch_function_in_a_library_is_internal_if_it_reads_control_points() {
    let shader = HullShader {
        attribute: r#"[shader("hull")]"#,
        ..TRIANGLE
    };
    Assembly::of(&shader.source(), "-T lib_6_3")
        .assert_has(r#"define internal void @"\01?patch@@"#);
}

#[test]
fn factors_that_do_not_fit_the_domain_are_refused() {
    let too_few_edges = HullShader {
        domain: "quad",
        ..TRIANGLE
    };
    too_few_edges.assert_refused_at("V main(", "`float[4]`");

    let no_inside = HullShader {
        patch_constants: "float edges[3] : SV_TessFactor;",
        ..TRIANGLE
    };
    no_inside.assert_refused_at("V main(", "SV_InsideTessFactor");
}

#[test]
fn a_topology_that_does_not_fit_the_domain_is_refused() {
    let shader = HullShader {
        topology: "line",
        ..TRIANGLE
    };
    shader.assert_refused_at("[outputtopology(", "line");
}

#[test]
fn a_maximum_factor_above_64_is_refused() {
    let shader = HullShader {
        attribute: "[maxtessfactor(65)]",
        ..TRIANGLE
    };
    shader.assert_refused_at("[maxtessfactor(", "64");
}
