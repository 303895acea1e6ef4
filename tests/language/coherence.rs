//! Which resources are `globallycoherent`, on both targets.

use super::assert_contains;
use crate::support::{compile, emit, refusal};

const FLAGS: &str = "-T cs_6_6";

/// Returns a compute shader, with the types that the tests use and the run-time index `k`.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "#define HEAP ResourceDescriptorHeap
        typedef RWByteAddressBuffer Plain;
        typedef globallycoherent Plain Coherent;
        struct S {{
            float2 n;
            Plain plain;
            globallycoherent Plain b;
            Coherent pair[2];
        }};
        uint k;
        {declarations}
        [numthreads(1, 1, 1)] void main() {{ {body} }}"
    )
}

#[derive(Clone, Copy, PartialEq)]
enum Coherence {
    Plain,
    Global,
}

/// Returns the start of the properties with which DXIL annotates a handle to a raw UAV.
fn dxil_properties(coherence: Coherence) -> String {
    const RAW_BUFFER: u32 = 11;
    const IS_UAV: u32 = 1 << 12;
    const IS_GLOBALLY_COHERENT: u32 = 1 << 14;

    let word = match coherence {
        Coherence::Plain => RAW_BUFFER | IS_UAV,
        Coherence::Global => RAW_BUFFER | IS_UAV | IS_GLOBALLY_COHERENT,
    };
    format!("{{ i32 {word},")
}

/// Stores to the buffer `resource` after `statements`, and asserts its coherence on both targets.
#[track_caller]
fn assert_coherence(declarations: &str, statements: &str, resource: &str, expected: Coherence) {
    let source = shader(
        declarations,
        &format!("{statements} {resource}.Store(0, 1);"),
    );

    compile(&source, FLAGS);
    let dxil = emit(&source, "asm", FLAGS);
    for coherence in [Coherence::Plain, Coherence::Global] {
        let is_present = dxil.contains(&dxil_properties(coherence));
        assert_eq!(is_present, coherence == expected, "{source}\n{dxil}");
    }

    let spirv = compile(&source, &format!("{FLAGS} -spirv")).disassembly();
    let is_decorated = spirv.contains(" Coherent");
    assert_eq!(
        is_decorated,
        expected == Coherence::Global,
        "{source}\n{spirv}"
    );
}

#[test]
fn a_global_is_coherent_by_its_typedef_or_its_field() {
    // The declarations, and the resource.
    let cases = [
        ("Coherent g;", "g"),
        ("typedef Coherent Two[2]; Two g;", "g[k]"),
        ("S s;", "s.b"),
        ("S s[2];", "s[1].pair[k]"),
        ("struct D : S {}; D d;", "d.b"),
    ];
    for (declarations, resource) in cases {
        assert_coherence(declarations, "", resource, Coherence::Global);
    }
    assert_coherence("S s;", "", "s.plain", Coherence::Plain);
}

#[test]
fn a_heap_entry_is_coherent_if_the_type_that_receives_it_is() {
    // The declarations, the statements, and the resource.
    #[rustfmt::skip]
    let cases = [
        ("", "Coherent b = HEAP[0];", "b"),
        ("", "globallycoherent Plain b; b = HEAP[0];", "b"),
        ("", "globallycoherent auto b = (Plain)HEAP[0];", "b"),
        ("", "Coherent b = k ? HEAP[0] : HEAP[1];", "b"),
        ("", "Coherent b[2]; b[1] = HEAP[0];", "b[1]"),
        ("", "Coherent b[2] = { (Plain)HEAP[0], (Plain)HEAP[1] };", "b[1]"),
        ("", "S s; s.b = HEAP[0];", "s.b"),
        ("", "", "((Coherent)HEAP[0])"),
        ("", "", "Coherent(HEAP[0])"),
        ("static Coherent b;", "b = HEAP[0];", "b"),
        ("Plain same(Coherent b) { return b; }", "", "same(HEAP[0])"),
        ("void get(out Coherent b) { b = HEAP[0]; }", "Coherent b; get(b);", "b"),
        ("Coherent get() { return HEAP[0]; }", "", "get()"),
    ];
    for (declarations, statements, resource) in cases {
        assert_coherence(declarations, statements, resource, Coherence::Global);
    }
    assert_coherence("", "S s; s.plain = HEAP[0];", "s.plain", Coherence::Plain);
}

#[test]
fn a_heap_entry_in_an_initializer_list_takes_the_coherence_of_its_field() {
    let declarations = "#define ENTRY (Plain)HEAP[k]";
    let statements = "
        S s[2] = {
            1, 2, ENTRY, ENTRY, ENTRY, ENTRY,
            float2(1, 2), ENTRY, ENTRY, ENTRY, ENTRY
        };";
    assert_coherence(declarations, statements, "s[1].b", Coherence::Global);
    assert_coherence(declarations, statements, "s[1].plain", Coherence::Plain);
}

#[test]
fn a_copy_keeps_the_coherence_of_its_source() {
    assert_coherence("Coherent g;", "Plain b = g;", "b", Coherence::Global);
    assert_coherence(
        "",
        "Plain b = HEAP[0]; Coherent g = b;",
        "g",
        Coherence::Plain,
    );
}

#[test]
fn the_keyword_is_refused_where_it_would_be_lost() {
    // The declarations, and words of the error.
    #[rustfmt::skip]
    let cases = [
        ("globallycoherent S s;",                               "`S` cannot be `globallycoherent`"),
        ("globallycoherent Buffer<float> b;",                   "only a writable resource"),
    ];
    for (declarations, words) in cases {
        assert_contains(&refusal(&shader(declarations, ""), FLAGS), words);
    }
}

#[test]
fn reordercoherent_needs_shader_model_6_9_in_dxil_and_means_nothing_in_spirv() {
    let source = shader("reordercoherent Plain b;", "b.Store(0, 1);");
    assert_contains(&refusal(&source, FLAGS), "needs shader model 6.9");

    let spirv = compile(&source, &format!("{FLAGS} -spirv")).disassembly();
    assert!(!spirv.contains(" Coherent"), "{spirv}");
}

#[test]
fn an_implicit_change_of_coherence_gets_a_warning() {
    let declarations = "
        Plain plain; Coherent global; reordercoherent Plain reorder[2];
        void take(Plain b) {}
        Coherent give() { return global; }";
    #[rustfmt::skip]
    let cases = [
        ("Coherent b = plain;",                 Some("adds `globallycoherent`")),
        ("take(reorder[k]);",                   Some("loses `reordercoherent`")),
        ("Coherent b[2]; b = reorder;",         Some("promotes `reordercoherent`")),
        ("reordercoherent Plain b = give();",   Some("demotes `globallycoherent`")),
        ("Coherent b = give();",                None),
        ("Coherent b = (Coherent)plain;",       None),
        ("reordercoherent Plain b = HEAP[0];",  None),
    ];
    for (statements, expected) in cases {
        let warnings = compile(&shader(declarations, statements), FLAGS).warnings;
        match expected {
            Some(words) => assert_contains(&warnings, words),
            None => assert_eq!(warnings, "", "{statements}"),
        }
    }
}
