//! How branches, loops and `discard` are written in SPIR-V's structured control flow.

use super::pixel_shader;
use crate::support::{self, Listing, numbered};

#[test]
fn discard_demotes_where_it_can_and_kills_elsewhere() {
    let body = "
        for (int i = 0; i < s; i++) {
            if (a[i] < 0) continue;
            clip(b[i]);
        }
        return a;";

    // The flags, and how many kills and demotions there are.
    let cases = [
        ("", 1, 0),
        ("-fspv-target-env=vulkan1.3", 0, 1),
        ("-fspv-extension=SPV_EXT_demote_to_helper_invocation", 0, 1),
    ];
    for (flags, kills, demotions) in cases {
        let listing = Listing::of(&pixel_shader("", body), &format!("-T ps_6_0 {flags}"));
        assert_eq!(listing.count("OpKill"), kills, "{flags}");
        assert_eq!(
            listing.count("OpDemoteToHelperInvocation"),
            demotions,
            "{flags}"
        );
    }
}

#[test]
fn continue_branches_to_the_continue_target_without_a_flag() {
    let body = "
        [loop] for (int i = 0; i < s; i++) {
            if (a[i] < 0) continue;
            if (a[i] > 9) break;
            b += a;
        }
        return b;";
    let listing = Listing::of(&pixel_shader("", body), "-T ps_6_0");
    assert_eq!(listing.count("DontUnroll"), 1, "{listing}");
    assert_eq!(listing.count("OpSwitch"), 0, "{listing}");
    assert!(!listing.types_of("OpPhi").contains(&"bool"), "{listing}");
}

/// Returns a shader with a chain of `length` `else if`s in a loop.
///
/// The loop runs over the first four elements of `Out`. It adds `Out[4]` to an element that is
/// below `length`, and sets any other to 7.
fn else_if_chain(length: usize) -> String {
    let chain = numbered(
        length,
        "if (x == @) { if (Out[0] == 9) continue; x = Out[4] + @; } else ",
    );
    format!(
        "RWStructuredBuffer<uint> Out : register(u0);

        [numthreads(1, 1, 1)]
        void main() {{
            for (uint i = 0; i < Out[4] - 1; i++) {{
                uint x = Out[i];
                {chain} x = 7;
                Out[i] = x;
            }}
        }}"
    )
}

#[test]
fn a_chain_of_branches_deeper_than_spirv_may_nest_is_written_flat() {
    // The flat form lies in one `OpSwitch`, which each arm leaves when it is done.
    let listing = Listing::of(&else_if_chain(1100), "-T cs_6_0");
    assert_eq!(listing.count("OpSwitch"), 1);
}

#[test]
fn a_chain_of_branches_that_is_written_flat_takes_the_right_arm() {
    // The chain is short because lavapipe miscounts beyond 80 levels, however they are written.
    let source = else_if_chain(60);
    assert_eq!(Listing::of(&source, "-T cs_6_0").count("OpSwitch"), 1);
    support::execute(&format!("//@ u0 = 0 31 59 2000 5 => 5 36 64 7 5\n{source}"));
}

#[test]
fn a_long_loop_that_is_not_a_plain_count_keeps_its_unroll_hint_for_the_driver() {
    // The loop's header, its first statement, and how many loops are left with the hint.
    let cases = [
        ("int i = 0; i < 30; i++", "", 0),
        ("int i = 0; i < 30; i++", "if (a.x > 0) continue;", 1),
        ("uint i = 1 << 30; i > 0; i /= 2", "", 1),
        ("uint i = 2; i > 0; i /= 2", "", 0),
    ];
    for (header, first_statement, loops) in cases {
        let body = format!(
            "[unroll] for ({header}) {{
                {first_statement}
                a = sin(a * b + i) * cos(a - s);
            }}
            return a;"
        );
        let listing = Listing::of(&pixel_shader("", &body), "-T ps_6_0");
        assert_eq!(listing.count("OpLoopMerge"), loops, "{body}");
        assert_eq!(listing.count("Unroll"), loops, "{body}");
    }
}

#[test]
fn an_unroll_loop_over_an_array_of_resources_is_always_unrolled() {
    let source = "
        Buffer<float4> parts[32];

        float4 main(float4 a : A) : SV_Target {
            [unroll] for (int i = 0; i < 32; i++) {
                if (a.x > 0) continue;
                a = sin(a * parts[i][0]);
            }
            return a;
        }";
    let listing = Listing::of(source, "-T ps_6_0 -fspv-flatten-resource-arrays");
    assert_eq!(listing.count("OpImageFetch"), 32);
}
