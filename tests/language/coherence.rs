//! Which resources are `globallycoherent`, on both targets.

use crate::support::{compile, emit, refusal};

const FLAGS: &str = "-T cs_6_6";

/// `G` is `B` made coherent.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "#define H ResourceDescriptorHeap
        typedef RWByteAddressBuffer B; typedef globallycoherent B G; uint k;
        struct S {{ float2 n; B plain; globallycoherent B b; G pair[2]; }};
        {declarations} [numthreads(1, 1, 1)] void main() {{ {body}; }}"
    )
}

/// Asserts whether the resource that `body` ends by naming is coherent.
#[track_caller]
fn assert_coherence(declarations: &str, body: &str, expected: bool) {
    let source = shader(declarations, &format!("{body}.Store(0, 1)"));
    compile(&source, FLAGS);
    // A raw buffer is kind 11. Bit 12 makes it a UAV, and bit 14 coherent.
    let properties =
        |coherent: bool| format!("{{ i32 {},", 11 | 1 << 12 | u32::from(coherent) << 14);
    let dxil = emit(&source, "asm", FLAGS);
    assert!(
        dxil.contains(&properties(expected)) && !dxil.contains(&properties(!expected)),
        "{source}\n{dxil}"
    );
    let spirv = compile(&source, &format!("{FLAGS} -spirv")).disassembly();
    assert_eq!(spirv.contains(" Coherent"), expected, "{source}\n{spirv}");
}

#[test]
fn a_global_is_coherent_by_its_typedef_or_its_field() {
    for (declarations, resource) in [
        ("G g;", "g"),
        ("typedef G Two[2]; Two g;", "g[k]"),
        ("S s;", "s.b"),
        ("S s[2];", "s[1].pair[k]"),
        ("struct D : S {}; D d;", "d.b"),
    ] {
        assert_coherence(declarations, resource, true);
    }
    assert_coherence("S s;", "s.plain", false);
}

#[test]
fn a_heap_entry_is_coherent_if_what_it_is_given_to_is() {
    let list = "S s[2] = { 1, 2, E, E, E, E, float2(1, 2), E, E, E, E };".replace('E', "(B)H[k]");
    for (declarations, body) in [
        ("", "G b = H[0]; b"),
        ("", "globallycoherent B b; b = H[0]; b"),
        ("", "globallycoherent auto b = (B)H[0]; b"),
        ("", "G b = k ? H[0] : H[1]; b"),
        ("", "G b[2]; b[1] = H[0]; b[1]"),
        ("", "G b[2] = { (B)H[0], (B)H[1] }; b[1]"),
        ("", "S s; s.b = H[0]; s.b"),
        ("", &format!("{list} s[1].b")),
        ("", "((G)H[0])"),
        ("", "G(H[0])"),
        ("static G b;", "b = H[0]; b"),
        ("B same(G b) { return b; }", "same(H[0])"),
        ("void get(out G b) { b = H[0]; }", "G b; get(b); b"),
        ("G get() { return H[0]; }", "get()"),
    ] {
        assert_coherence(declarations, body, true);
    }
    assert_coherence("", "S s; s.plain = H[0]; s.plain", false);
    assert_coherence("", &format!("{list} s[1].plain"), false);
}

#[test]
fn a_copy_is_like_its_source() {
    assert_coherence("G g;", "B b = g; b", true);
    assert_coherence("", "B b = H[0]; G g = b; g", false);
}

#[test]
fn the_keyword_is_refused_where_it_would_be_lost() {
    for (declarations, words) in [
        ("globallycoherent S s;", "`S` cannot be `globallycoherent`"),
        (
            "globallycoherent Buffer<float> b;",
            "only a writable resource",
        ),
        (
            "template<class T> struct W { T b; }; W<G> w;",
            "in a template's argument",
        ),
    ] {
        assert!(
            refusal(&shader(declarations, ""), FLAGS).contains(words),
            "{declarations}"
        );
    }
}

#[test]
fn reordercoherent_is_refused_and_not_dropped() {
    assert!(
        refusal(&shader("reordercoherent B b;", "b.Store(0, 1)"), FLAGS)
            .contains("`reordercoherent`")
    );
}
