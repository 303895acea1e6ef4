//! Libraries: the names that they link by, and the runtime data that describes them.

use super::{assembly, assert_refused, lines};
use crate::support::container::{Container, word, words};

const NONE: u32 = u32::MAX;

/// The `RDAT` part, read as Direct3D reads it.
struct RuntimeData(Vec<u8>);

impl RuntimeData {
    const TEXT: u32 = 1;
    const LISTS: u32 = 2;
    const RESOURCES: u32 = 3;
    const FUNCTIONS: u32 = 4;
    const BYTES: u32 = 5;
    const SUBOBJECTS: u32 = 6;

    #[track_caller]
    fn of(source: &str, flags: &str) -> RuntimeData {
        RuntimeData(Container::of(source, flags).part("RDAT").into())
    }

    fn section(&self, tag: u32) -> &[u8] {
        let mut starts = (0..word(&self.0, 1) as usize)
            .map(|index| &self.0[word(&self.0, 2 + index) as usize..]);
        let section = starts
            .find(|section| word(section, 0) == tag)
            .expect("the section is there");
        &section[8..][..word(section, 1) as usize]
    }

    fn table(&self, tag: u32) -> Vec<Vec<u32>> {
        let all = words(self.section(tag));
        all[2..]
            .chunks(all[1] as usize / 4)
            .map(Vec::from)
            .collect()
    }

    fn text(&self, offset: u32) -> &str {
        let bytes = self.section(Self::TEXT)[offset as usize..]
            .split(|&byte| byte == 0)
            .next();
        str::from_utf8(bytes.unwrap_or_default()).expect("a name is text")
    }

    fn list(&self, offset: u32) -> Vec<u32> {
        let all = words(self.section(Self::LISTS));
        all[offset as usize + 1..][..all[offset as usize] as usize].into()
    }

    fn function(&self, name: &str) -> Vec<u32> {
        self.table(Self::FUNCTIONS)
            .into_iter()
            .find(|record| self.text(record[1]) == name)
            .expect("it is listed")
    }

    /// The name, the space and the register of each resource.
    fn bindings(&self) -> Vec<(&str, u32, u32)> {
        self.table(Self::RESOURCES)
            .iter()
            .map(|record| (self.text(record[6]), record[3], record[4]))
            .collect()
    }
}

/// These are the names that DXC gives, and a linker matches nothing else.
#[test]
fn functions_have_microsofts_names() {
    let rows = [
        ("export void f() {}", "?f@@YAXXZ"),
        (
            "export bool f(int a, uint64_t b, uint64_t c, half d) { return a; }",
            "?f@@YA_NH_K0$halff@@Z",
        ),
        (
            "export float3 f(float3 v) { return v; }",
            "?f@@YA?AV?$vector@M$02@@V1@@Z",
        ),
        (
            "export void f(out float2x3 m) { m = 0; }",
            "?f@@YAXAIAV?$matrix@M$01$02@@@Z",
        ),
        (
            "struct S { int i; }; export S f(S a, inout S b) { return a; }",
            "?f@@YA?AUS@@U1@U1@@Z",
        ),
        (
            "export void f(const float a[3], inout int b[17][2]) {}",
            "?f@@YAXY02$$CBMY1BB@1$$CAH@Z",
        ),
        (
            "typedef int A[2]; export A f() { return (A)0; }",
            "?f@@YA$$BY01HXZ",
        ),
        (
            "enum E { A }; namespace N { export void f(E e) {} }",
            "?f@N@@YAXW4E@@@Z",
        ),
        (
            "namespace N { struct S { int i; }; export void f(S s) {} }",
            "?f@N@@YAXUS@1@@Z",
        ),
    ];
    for (source, name) in rows {
        let data = RuntimeData::of(source, "-T lib_6_3");
        assert_eq!(data.text(data.function("f")[0]), format!("\u{1}{name}"));
    }
}

#[test]
fn only_ray_tracing_entries_have_their_names_mangled() {
    let source = "[shader(\"raygeneration\")] void start() {} [shader(\"compute\")] [numthreads(1, 1, 1)] void run() {}";
    let data = RuntimeData::of(source, "-T lib_6_3");
    let [start, run] = ["start", "run"].map(|name| data.function(name));
    assert_eq!(
        [data.text(start[0]), data.text(run[0])],
        ["\u{1}?start@@YAXXZ", "run"]
    );
    assert_eq!([start[4], run[4]], [7, 5], "the kinds");
}

const RESOURCES: &str =
    "Buffer<float> named : register(t3, space2), free[2], unused; RWBuffer<float> results;
    export float read(uint i) { return named[0] + free[NonUniformResourceIndex(i)][0]; }
    export void write() { results[0] = 1; }";

#[test]
fn what_names_no_register_is_left_to_the_linker_unless_it_is_given_a_space() {
    let data = RuntimeData::of(RESOURCES, "-T lib_6_3");
    assert_eq!(
        data.bindings(),
        [
            ("named", 2, 3),
            ("free", NONE, NONE),
            ("results", NONE, NONE)
        ]
    );
    let data = RuntimeData::of(RESOURCES, "-T lib_6_6 -auto-binding-space 7");
    assert_eq!(
        data.bindings(),
        [("named", 2, 3), ("free", 7, 0), ("results", 7, 0)]
    );
    assert!(
        lines(&assembly(RESOURCES, "-T lib_6_6"), "getelementptr")[0].contains("!dx.nonuniform")
    );
}

#[test]
fn each_function_lists_its_own_resources_and_the_functions_that_it_needs() {
    let data = RuntimeData::of(
        &format!("{RESOURCES} void far(); export void calls() {{ far(); }}"),
        "-T lib_6_3",
    );
    let [read, write, calls] = ["read", "write", "calls"].map(|name| data.function(name));
    assert_eq!(
        [data.list(read[2]), data.list(write[2])],
        [vec![0, 1], vec![2]]
    );
    assert_eq!([read[3], calls[2]], [NONE; 2]);
    assert_eq!(data.text(data.list(calls[3])[0]), "\u{1}?far@@YAXXZ");
}

#[test]
fn an_exports_ops_narrow_the_stages_and_models_that_can_link_it() {
    let source = "export float slope(float x) { return ddx(x); } export uint index() { return GeometryIndex(); }";
    let data = RuntimeData::of(source, "-T lib_6_5");
    let (pixel, compute, library, hits, mesh_and_later) =
        (1, 1 << 5, 1 << 6, 0b111 << 8, 0b111 << 13);
    assert_eq!(
        data.function("slope")[9..11],
        [pixel | compute | library | mesh_and_later, 6 << 16 | 0x60]
    );
    assert_eq!(
        data.function("index")[9..11],
        [library | hits, 6 << 16 | 0x65]
    );
}

#[test]
fn arguments_pass_as_dxc_passes_them() {
    let source = "struct S { bool b; };
        S far(bool b, float3 v, float2x3 m, int a[2], out bool2 o, inout S s);
        export float3 near(float2x3 m, inout S s) { int a[2] = { 1, 2 }; bool2 o; return far(true, m[1], m, a, o, s).b + o.y; }";
    let text = assembly(source, "-T lib_6_3");
    let declared = "(%struct.S*, i1, <3 x float>, %class.matrix.float.2.3, [2 x i32]*, <2 x i32>*, %struct.S*)";
    assert!(
        text.lines()
            .any(|line| line.starts_with("declare void") && line.contains(declared)),
        "{text}"
    );
    assert_eq!(lines(&text, "ret <3 x float>").len(), 1);
}

#[test]
fn a_matrix_behind_a_pointer_lies_in_the_order_of_its_majorness() {
    let place = |keyword| {
        let text = assembly(
            &format!("export void f(inout {keyword} float2x3 m) {{ m._12 = 7; }}"),
            "-T lib_6_3",
        );
        let pointer = lines(&text, "store float 7")[0]
            .split("float* ")
            .nth(1)
            .and_then(|rest| rest.split(',').next());
        lines(&text, &format!("{} = ", pointer.expect("a pointer")))[0].to_string()
    };
    assert!(place("row_major").ends_with("i32 0, i32 0, i32 0, i32 1"));
    assert!(place("column_major").ends_with("i32 0, i32 0, i32 0, i32 2"));
}

#[test]
fn an_exports_local_array_starts_afresh_on_each_call() {
    let source = "export int f(uint i) { int a[3] = { 1, 2, 3 }; a[i] += 1; return a[0]; }";
    assert_eq!(
        lines(&assembly(source, "-T lib_6_3"), "alloca [3 x i32]").len(),
        1
    );
}

#[test]
fn a_static_that_an_export_changes_is_kept_and_gets_its_first_value_once() {
    let source = "uint start; static uint count = start, history[4];
        export uint next() { history[count % 4] = 1; return count++; }
        export uint seen(uint i) { return history[i]; }";
    let text = assembly(source, "-T lib_6_3");
    assert!(
        text.contains("internal global [4 x i32] zeroinitializer"),
        "{text}"
    );
    let next = text.split("define").nth(1).expect("the first function");
    let at = |what: &str| {
        next.find(what)
            .unwrap_or_else(|| panic!("no `{what}` in {text}"))
    };
    assert!(
        at("@statics.ready") < at("br i1") && at("br i1") < at("cbufferLoadLegacy"),
        "{text}"
    );
}

#[test]
fn functions_share_groupshared_memory() {
    let source = "groupshared float g[4]; export void set(uint i) { g[i] = 1; } export float get() { return g[2]; }";
    assert_eq!(
        assembly(source, "-T lib_6_3")
            .lines()
            .filter(|line| line.starts_with('@'))
            .count(),
        1
    );
}

#[test]
fn a_store_to_groupshared_memory_stays_where_another_function_can_load_it() {
    let stores = |code: &str| {
        let source = format!(
            "groupshared uint g; export uint get() {{ return g; }} void elsewhere(); {code}"
        );
        lines(&assembly(&source, "-T lib_6_3"), "store i32").len()
    };
    let shader = r#"[shader("compute")] [numthreads(8, 1, 1)] void main(uint x : SV_GroupIndex)"#;
    assert_eq!(stores("export void put(uint x) { g = x; }"), 1);
    assert_eq!(stores(&format!("{shader} {{ g = x; elsewhere(); }}")), 1);
    // Another library may declare the variable too.
    assert_eq!(stores(&format!("{shader} {{ g = x; }}")), 1);
}

#[test]
fn subobjects_are_listed_in_order_and_a_local_root_signature_says_that_it_is_local() {
    let source = r#"LocalRootSignature local = { "SRV(t1)" };
        ProceduralPrimitiveHitGroup group = { "", "closest", "sphere" };
        SubobjectToExportsAssociation pair = { "local", "a;b" };
        RaytracingShaderConfig sizes = { 16, 8 };"#;
    let data = RuntimeData::of(source, "-T lib_6_3");
    let [local, group, pair, sizes] = &data.table(RuntimeData::SUBOBJECTS)[..] else {
        panic!("four subobjects")
    };
    assert_eq!([local[0], group[0], pair[0], sizes[0]], [2, 11, 8, 9]);
    assert_eq!(
        word(&data.section(RuntimeData::BYTES)[local[2] as usize..], 5),
        0x80
    );
    assert_eq!(
        [1, 3, 4, 5].map(|field| data.text(group[field])),
        ["group", "", "closest", "sphere"]
    );
    assert_eq!(
        data.list(pair[3])
            .into_iter()
            .map(|name| data.text(name))
            .collect::<Vec<_>>(),
        ["a", "b"]
    );
    assert_eq!(sizes[2..], [16, 8, 0, 0]);
}

#[test]
fn a_resource_cannot_pass_between_libraries() {
    assert_refused(
        "export float f(Buffer<float> b) { return b[0]; } // here",
        "-T lib_6_3",
        "Buffer<float>",
    );
}
