//! Tests of tracing resources to their globals, and of the offsets of texture ops.
//!
//! [The parent module](super) explains the text of the programs, and the values that they can use.

use super::*;
use crate::base::Requirement;

const BUFFERS: &str = "@a: ByteAddressBuffer = resource; @b: ByteAddressBuffer = resource
    @all: ByteAddressBuffer[] = resource; struct Holder { buffer: ByteAddressBuffer, n: int }";
/// Reads the buffer `%r`, and outputs what it has read.
const READ: &str = "%n: int = raw_load %r, 0u; store %n, @int";
const TEXTURES: &str =
    "@t: Texture2D<float> = resource; @u: Texture2D<float> = resource; @s: SamplerState = resource";

/// Makes `%r` the resource at one of two addresses, as `%c` decides.
fn choose_resource(ty: &str, when_true: &str, when_false: &str) -> String {
    format!(
        "%r: {ty} = if ^0 %c {{ %p: {ty} = load {when_true}; \
        exit ^0 %p }} else {{ %q: {ty} = load {when_false}; exit ^0 %q }}"
    )
}

/// Samples the texture `%r` with the texel offset `(offset, 0)`, and outputs the red component.
fn sample(offset: &str) -> String {
    format!(
        "%s: SamplerState = load @s; %offset: int2 = construct {offset}, 0
        %texel: float4 = image_sample.sampler.coordinate.offset %r, %s, float2(zero), %offset
        %red: float = extract %texel, 0u; store %red, @float"
    )
}

#[test]
fn a_resource_is_traced_through_structs_and_whole_arrays() {
    let code = format!(
        "%all: ByteAddressBuffer[] = load @all; %one: ByteAddressBuffer = extract %all, %x
        %v: &Holder = var holder; store %one, %v, 0u; %h: Holder = load %v; \
        %r: ByteAddressBuffer = extract %h, 0u; {READ}"
    );
    assert_eq!(
        after(BUFFERS, &code),
        "%0: ByteAddressBuffer = load @all, %x; %1: int = raw_load %0, 0u; store %1, @int"
    );
}

#[test]
fn a_merge_of_elements_of_one_array_is_a_merge_of_indices() {
    let text = after(
        BUFFERS,
        &format!(
            "{}; {READ}",
            choose_resource("ByteAddressBuffer", "@all, 3", "@all, 5")
        ),
    );
    assert_eq!(text.matches("load.non_uniform @all").count(), 1, "{text}");
    assert_eq!(text.matches("raw_load").count(), 1, "{text}");
}

#[test]
fn a_merge_of_different_globals_repeats_the_use() {
    let text = after(
        BUFFERS,
        &format!(
            "{}; {READ}",
            choose_resource("ByteAddressBuffer", "@a", "@b")
        ),
    );
    assert!(
        text.contains("case 0 { %2: ByteAddressBuffer = load @a; %3: int = raw_load %2"),
        "{text}"
    );
    assert!(
        text.contains("case default { %4: ByteAddressBuffer = load @b; %5: int = raw_load %4"),
        "{text}"
    );
}

#[test]
fn a_sample_of_a_merged_texture_stays_out_of_the_branch() {
    let text = after(
        TEXTURES,
        &format!(
            "{}; {}",
            choose_resource("Texture2D<float>", "@t", "@u"),
            sample("0")
        ),
    );
    assert_eq!(text.matches("image_sample").count(), 2);
    assert!(text.rfind("image_sample") < text.find("switch"), "{text}");
}

#[test]
fn a_local_array_of_resources_can_be_indexed_at_run_time() {
    let code = format!(
        "%v: &ByteAddressBuffer[2] = var v; %a: ByteAddressBuffer = load @a; \
        %b: ByteAddressBuffer = load @b
        store %a, %v, 0; store %a, %v, 1; store %b, %v, %x; %k: int = neg %x; \
        %r: ByteAddressBuffer = load %v, %k; {READ}"
    );
    assert_eq!(after(BUFFERS, &code).matches("raw_load").count(), 2);
}

#[test]
fn a_non_uniform_mark_reaches_the_resource_through_arithmetic() {
    let code = format!(
        "%m: int = non_uniform %x; %k: int = add %m, 1; %r: ByteAddressBuffer = load @all, %k; \
        {READ}"
    );
    assert!(
        after(BUFFERS, &code)
            .starts_with("%0: int = add %x, 1; %1: ByteAddressBuffer = load.non_uniform @all, %0")
    );
}

#[test]
fn a_resource_that_was_never_set_is_an_error_with_its_calls() {
    let read = format!("{BUFFERS}; fn read(%r: ByteAddressBuffer) {{ {READ}; return }}");
    let error = error(
        Target::Spirv,
        &read,
        "%v: &ByteAddressBuffer = var v; %u: ByteAddressBuffer = load %v; call read %u",
    );
    assert_eq!(error.primary.text, "it is used before it is set");
    assert_eq!(
        error
            .secondary
            .iter()
            .map(|label| label.span.start)
            .collect::<Vec<_>>(),
        [102]
    );
}

#[test]
fn a_loop_unrolls_to_make_an_offset_constant() {
    let text = after(
        TEXTURES,
        &format!(
            "%r: Texture2D<float> = load @t; {}",
            counted_loop("", "2", &sample("%i"))
        ),
    );
    assert!(
        text.contains("int2(zero)") && text.contains("int2(1, 0)") && !text.contains("loop"),
        "{text}"
    );
}

#[test]
fn an_offset_that_stays_unknown_is_an_error() {
    let error = error(
        Target::Spirv,
        TEXTURES,
        &format!("%r: Texture2D<float> = load @t; {}", sample("%x")),
    );
    assert_eq!(error.message, "a texture offset must be constant");
    assert_eq!(error.primary.span.start, 103);
}

#[test]
fn a_variable_offset_asks_for_shader_model_6_7_only_in_dxil() {
    let code = format!("%r: Texture2D<float> = load @t; {}", sample("%x"));
    let requirement = |target| error(target, TEXTURES, &code).requirement;
    assert_eq!(requirement(Target::Dxil), Some(Requirement::ShaderModel(7)));
    assert_eq!(requirement(Target::Spirv), None);

    let profile = Profile::parse("ps_6_7").expect("the profile exists");
    let text = after_with(&Options::new(Target::Dxil, profile), TEXTURES, &code);
    assert!(text.contains("image_sample"), "{text}");
}

#[test]
fn the_offset_of_a_load_is_added_to_its_coordinate() {
    let code = "%r: Texture2D<float> = load @t; %offset: int2 = construct %x, 0
        %texel: float4 = image_load.coordinate.level.offset %r, int2(4, 4), 0, %offset
        %red: float = extract %texel, 0u; store %red, @float";
    assert!(after(TEXTURES, code).contains(
        "%2: int2 = add int2(4, 4), %1; %3: float4 = image_load.coordinate.level %0, %2, 0"
    ));
}

#[test]
fn a_swizzle_of_an_input_is_interpolated_before_it_is_swizzled() {
    let code =
        "%m: float2x3 = load @basis; %row: float3 = extract %m, 1u; %zx: float2 = swizzle zx %row
        %at: float2 = at_centroid %zx; %d: float = dot %at, %at; store %d, @float";
    let text = after("@basis: float2x3 = input B 0", code);
    assert!(
        text.starts_with(
            "%0: float3 = load @basis, 1u; %1: float3 = at_centroid %0; %2: float2 = swizzle zx %1"
        ),
        "{text}"
    );
}
