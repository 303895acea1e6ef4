//! DXIL's memory holds only scalars and one-dimensional arrays of scalars, so structs, vectors and
//! matrices are flattened into those.

use super::compute_shader;
use super::readers::Assembly;

/// Returns the sorted types of the groupshared globals, which are those in address space 3.
fn groupshared_types(assembly: &Assembly) -> Vec<&str> {
    let mut types = Vec::new();
    for line in assembly.text.lines() {
        if let Some((_, rest)) = line.split_once("addrspace(3) global ") {
            types.push(rest.split(", align").next().unwrap());
        }
    }
    types.sort_unstable();
    types
}

#[test]
fn elementwise_casts_make_no_alloca_and_ignore_majorness() {
    let declarations = "struct Pair { int head; float tail[3]; };";
    let body = "
        int2x2 m = int2x2(In[0], In[1], In[2], In[3]);
        Pair p = (Pair)m;
        Out[0] = (int4)m;
        Out[1] = (int4)(uint[4])(float2x2)p;
        Out[2] = (int4)(Pair)In[4];";
    for level in ["-O3", "-Od"] {
        let row_major = compute_shader(declarations, body, &format!("-Zpr {level}"));
        let column_major = compute_shader(declarations, body, &format!("-Zpc {level}"));
        row_major.assert_count("alloca", 0);
        assert_eq!(row_major.text, column_major.text);
    }
}

#[test]
fn arrays_of_vectors_and_matrices_become_arrays_of_scalars() {
    let declarations = "
        groupshared float3 v[5];
        groupshared int2x3 m[2][4];
        groupshared bool2 b[3];";
    let body = "
        v[i] = i;
        m[i][i] = i;
        b[i] = i;
        GroupMemoryBarrierWithGroupSync();
        Out[0] = v[In[0]].y + m[1][In[1]][1].z + b[1].y;";
    assert_eq!(
        groupshared_types(&compute_shader(declarations, body, "")),
        ["[15 x float]", "[48 x i32]", "[6 x i32]"]
    );
}

#[test]
fn an_array_in_a_struct_is_indexed_from_its_own_start() {
    let declarations = "
        struct S { float4 first; int2 items[3]; };
        groupshared S s;";
    let body = "
        s.items[2].y = i;
        s.first.z = 1;
        Out[0] = s.items[i].x + s.first[i];";
    let assembly = compute_shader(declarations, body, "");
    assert_eq!(groupshared_types(&assembly), ["[4 x float]", "[6 x i32]"]);

    // `items[2].y` is scalar 5 of its array, and `first.z` is scalar 2 of the other.
    assembly.assert_first_has("store i32", "i32 0, i32 5)");
    assembly.assert_first_has("store float", "i32 0, i32 2)");
}

#[test]
fn an_array_of_structs_of_arrays_has_one_array_for_each_member() {
    let declarations = "
        struct S { float3 a[2]; int b[5]; };
        groupshared S s[4];";
    let body = "
        s[3].a[1].y = 1;
        s[2].b[4] = i;
        Out[0] = s[i].a[0].x + s[i].b[0];";
    let assembly = compute_shader(declarations, body, "");
    assert_eq!(groupshared_types(&assembly), ["[20 x i32]", "[24 x float]"]);

    let index_in_a = (3 * 2 + 1) * 3 + 1;
    let index_in_b = 2 * 5 + 4;
    assembly.assert_first_has("store float", &format!("i32 0, i32 {index_in_a})"));
    assembly.assert_first_has("store i32", &format!("i32 0, i32 {index_in_b})"));
}

#[test]
fn a_variable_is_flattened_by_its_type_however_it_is_accessed() {
    for store in [
        "a[i] = i;",
        "a[1].x = i;",
        "a[i][i] = i;",
        "a = (int2[3])i;",
    ] {
        let body = format!("{store} Out[0] = a[In[0]].x;");
        let assembly = compute_shader("groupshared int2 a[3];", &body, "");
        assert_eq!(groupshared_types(&assembly), ["[6 x i32]"], "{store}");
    }
}

#[test]
fn local_and_static_arrays_are_flattened_too() {
    let declarations = "
        static int3 kept[2] = { 1, 2, 3, 4, 5, 6 };
        static const float2 table[3] = { 1, 2, 3, 4, 5, 6 };";
    let body = "
        int2 local[4] = (int2[4])In[0];
        local[i] = 1;
        kept[i].x = 9;
        Out[0] = local[In[1]].x + kept[In[2]].y + table[i].y;";
    let assembly = compute_shader(declarations, body, "");
    assembly.assert_count("alloca [8 x i32]", 1);
    assembly.assert_has("[6 x i32]");
    assembly.assert_has("internal unnamed_addr constant [6 x float]");

    // An array of vectors would read `[4 x <2 x i32>]`.
    assembly.assert_lacks("x <");
}

#[test]
fn a_struct_carried_round_a_loop_has_a_scalar_phi_for_each_component_that_changes() {
    let declarations = "
        struct S { int2 sum; float unused; int fixed; };
        RWStructuredBuffer<S> Whole;";
    let body = "
        S s = { 0, 0, 0, In[0] };
        for (int k = 0; k < In[1]; k++) s.sum += int2(k, In[k]);
        Whole[0] = s;";

    // The phis are those of `k`, `s.sum.x` and `s.sum.y`.
    let assembly = compute_shader(declarations, body, "");
    assembly.assert_count("phi", 3);
    assembly.assert_count("phi i32", 3);
}
