//! Generates shaders that have any number of one construct, such as cases, functions or macros.
//!
//! The templates go through [`numbered`], in which `@` counts from 0 and `$` from 1.

use crate::support::numbered;

/// A family of shaders that differ only in size.
pub struct Shape {
    pub name: &'static str,
    pub profile: &'static str,
    /// The smaller of the two sizes that are measured.
    pub size: usize,
    /// Returns the source of the shader that has this many of the construct.
    pub generate: fn(usize) -> String,
}

/// The shapes whose cost `book/src/limits.md` promises to be linear. The sizes are as large as a
/// few seconds under Valgrind allow. At ten times its size, a switch, a struct or a table must also
/// still fit one SPIR-V instruction.
#[rustfmt::skip]
pub const SHAPES: &[Shape] = &[
    Shape { name: "branches",        profile: "cs_6_0",  size: 300,  generate: branches },
    Shape { name: "entry_points",    profile: "lib_6_5", size: 100,  generate: entry_points },
    Shape { name: "functions",       profile: "cs_6_0",  size: 500,  generate: functions },
    Shape { name: "locals",          profile: "cs_6_0",  size: 1000, generate: locals },
    Shape { name: "long_vectors",    profile: "cs_6_9",  size: 100,  generate: long_vectors },
    Shape { name: "loops",           profile: "cs_6_0",  size: 300,  generate: loops },
    Shape { name: "macros",          profile: "cs_6_0",  size: 5000, generate: macros },
    Shape { name: "namespaces",      profile: "cs_6_0",  size: 500,  generate: namespaces },
    Shape { name: "overloads",       profile: "cs_6_0",  size: 500,  generate: overloads },
    Shape { name: "specializations", profile: "cs_6_0",  size: 500,  generate: specializations },
    Shape { name: "struct_members",  profile: "cs_6_0",  size: 500,  generate: struct_members },
    Shape { name: "switch_cases",    profile: "cs_6_0",  size: 500,  generate: switch_cases },
    Shape { name: "table_entries",   profile: "cs_6_0",  size: 6500, generate: table_entries },
    Shape { name: "types",           profile: "cs_6_0",  size: 500,  generate: types },
];

/// Returns a compute shader whose `body` turns `x` into the result. The value of `x` is not known
/// until the shader runs, so the body cannot be folded away.
fn compute_shader(declarations: &str, body: &str) -> String {
    format!(
        "RWStructuredBuffer<uint> data : register(u0);
        {declarations}
        [numthreads(64, 1, 1)]
        void main(uint id : SV_DispatchThreadID) {{
            uint x = data[id];
            {body}
            data[id] = x;
        }}"
    )
}

fn branches(size: usize) -> String {
    let body = numbered(size, "uint v@ = $; if (x & 1) v@ = data[x]; x += v@;\n");
    compute_shader("", &body)
}

/// A library with many entry points and as many statics. Each entry point uses one of the statics.
fn entry_points(size: usize) -> String {
    let statics = numbered(size, "static uint s@ = $;\n");
    let shaders = numbered(
        size,
        "[shader(\"compute\")] [numthreads(1, 1, 1)]
        void main@(uint id : SV_DispatchThreadID) { s@ += data[id]; data[id] = s@; }\n",
    );
    format!("RWStructuredBuffer<uint> data : register(u0);\n{statics}{shaders}")
}

fn functions(size: usize) -> String {
    let functions = numbered(size, "uint f@(uint v) { return v * 3 ^ $; }\n");
    compute_shader(&functions, &numbered(size, "x = f@(x);\n"))
}

fn locals(size: usize) -> String {
    let chain = numbered(size, "uint v$ = v@ * x ^ $;\n");
    compute_shader("", &format!("uint v0 = x;\n{chain}x = v{size};"))
}

/// Builds a vector of this length element by element, computes on it, and takes it apart again.
fn long_vectors(size: usize) -> String {
    let writes = numbered(size, "v[@] = x + data[@];\n");
    let reads = numbered(size, "x ^= w[@];\n");
    let body = format!(
        "vector<uint, {size}> v;
        {writes}
        vector<uint, {size}> w = max(v * v + x, 3);
        w[x] = dot(v, w);
        {reads}"
    );
    compute_shader("", &body)
}

fn loops(size: usize) -> String {
    let body = numbered(size, "for (uint i@ = $; i@ < x; i@++) x ^= data[i@];\n");
    compute_shader("", &body)
}

fn macros(size: usize) -> String {
    let definitions = numbered(size, "#ifndef M$\n#define M$ $\n#endif\n");
    compute_shader(&definitions, &format!("x ^= M{size};"))
}

/// Many `using namespace` directives, and a use of one name from each namespace.
fn namespaces(size: usize) -> String {
    let namespaces = numbered(size, "namespace N@ { static const uint c@ = $; }\n");
    let directives = numbered(size, "using namespace N@;\n");
    compute_shader(
        &(namespaces + &directives),
        &numbered(size, "x = x * 3 ^ c@;\n"),
    )
}

/// Overloads of one name that differ in a struct, and a call of each.
fn overloads(size: usize) -> String {
    let overloads = numbered(
        size,
        "struct S@ { uint a; }; uint f(S@ s) { return s.a * 3 ^ $; }\n",
    );
    compute_shader(&overloads, &numbered(size, "x = f((S@)x);\n"))
}

/// Explicit specializations of one template, and a use of each.
fn specializations(size: usize) -> String {
    let template = "template<uint N> struct T {};\n";
    let specializations = numbered(
        size,
        "template<> struct T<@> { static const uint value = $; };\n",
    );
    compute_shader(
        &format!("{template}{specializations}"),
        &numbered(size, "x = x * 3 ^ T<@>::value;\n"),
    )
}

/// A struct with many members that goes round a loop, and is changed by a call in each iteration.
fn struct_members(size: usize) -> String {
    let members = numbered(size, "uint m@;\n");
    let updates = numbered(size, "v = w.m@ += v ^ $;\n");
    let reads = numbered(size, "x ^= w.m@;\n");
    compute_shader(
        &format!(
            "struct Wide {{ {members} }};
            Wide advance(Wide w, uint v) {{ {updates} return w; }}"
        ),
        &format!(
            "Wide w = (Wide)0;
            for (uint i = 0; i < x; i++) w = advance(w, data[i]);
            {reads}"
        ),
    )
}

fn switch_cases(size: usize) -> String {
    let cases = numbered(size, "case @: x = data[@] * $; break;\n");
    compute_shader("", &format!("switch (x) {{ {cases} }}"))
}

/// A table of constants that all differ, which is indexed at run time.
/// Multiplying by an odd number, modulo 2^32, scatters the indices and keeps them distinct.
fn table_entries(size: usize) -> String {
    let mut entries = String::new();
    for index in 0..size as u32 {
        entries += &format!("{}u,\n", index.wrapping_mul(2_654_435_761));
    }
    compute_shader(
        &format!("static const uint table[{size}] = {{ {entries} }};"),
        &format!("x = table[x % {size}];"),
    )
}

fn types(size: usize) -> String {
    let structs = numbered(size, "struct S@ { uint a, b; };\n");
    let uses = numbered(size, "{ S@ s = { x, $ }; x = s.a * 3 ^ s.b; }\n");
    compute_shader(&structs, &uses)
}
