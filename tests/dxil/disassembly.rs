//! The disassembly of a stored shader, which is also the compiler's own listing.

use hlslc::container::{Container, disassemble};

use crate::support::{compile, emit};

const SHADER: &str = include_str!("varied.hlsl");

fn disassembly(flags: &str) -> String {
    disassemble(&compile(SHADER, flags).bytes).unwrap()
}

#[track_caller]
fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "`{piece}` is not in\n{text}");
    }
}

#[test]
fn code_is_spelled_as_llvm_spells_it() {
    let pieces = [
        "target triple = \"dxil-ms-dx\"\n\n%",
        "\n%dx.types.Handle = type { i8* }\n",
        " = external addrspace(3) global [4 x i32], align 4\n",
        // Only a number that seven digits give exactly is decimal.
        "[float 0x3FB99999A0000000, float -2.500000e+00, float 0x4415AF1D80000000]",
        "atomicrmw add i32 addrspace(3)* getelementptr ",
        " seq_cst seq_cst\n",
        " = alloca [40 x float], align 4\n",
        " = phi i32 [ 0, %",
        " [\n    i32 1, label %",
        "; preds = %",
        "; Function Attrs: nounwind readnone\ndeclare float @dx.op.unary.f32(i32, float) #",
        "!{!\"cs\", i32 6, i32 6}\n",
    ];
    assert_has(&disassembly("-T cs_6_6"), &pieces);
}

#[test]
fn comments_name_operations_and_resources() {
    let pieces = [
        "  ; Sin(value)\n",
        "  ; AnnotateHandle(res,props)  resource: CBuffer\n",
        "  resource: Texture2D<4xF32>\n",
        "  resource: RWStructuredBuffer<stride=12>\n",
    ];
    assert_has(&disassembly("-T cs_6_6"), &pieces);
}

#[test]
fn the_debug_module_is_printed_if_it_is_embedded() {
    let pieces = [
        " ; line:30 col:",
        " ; var:\"id\" !DIExpression() func:\"main\"\n",
        "distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, ",
        "!DIBasicType(name: \"float\", size: 32, align: 32, encoding: DW_ATE_float)",
    ];
    assert_has(&disassembly("-T cs_6_0 -Zi -Qembed_debug"), &pieces);
    assert!(!disassembly("-T cs_6_0 -Zi -Fd out.pdb").contains("!dbg"));
}

#[test]
fn the_listing_ends_with_the_disassembly_of_the_code() {
    for flags in ["-T cs_6_0", "-T lib_6_6"] {
        let text = disassembly(flags);
        let module = &text[text.find("target datalayout").unwrap()..];
        assert!(emit(SHADER, "asm", flags).ends_with(module));
    }
}

#[test]
fn a_part_and_bare_bitcode_are_disassembled_too() {
    const PROGRAM_HEADER_BYTES: usize = 24;
    let bytes = compile(SHADER, "-T cs_6_0").bytes;
    let container = Container::read(&bytes).unwrap();
    let whole = container.disassemble().unwrap();
    let module = &whole[whole.find("target datalayout").unwrap()..];

    let part = container.part(b"DXIL").unwrap();
    assert!(disassemble(part).unwrap().ends_with(module));
    assert!(
        disassemble(&part[PROGRAM_HEADER_BYTES..])
            .unwrap()
            .ends_with(module)
    );
}

#[test]
fn a_pdb_is_disassembled_as_its_debug_module() {
    let compiled = compile(SHADER, "-T cs_6_0 -Zi -Fd out.pdb");
    let pdb = std::fs::read(compiled.folder().join("out.pdb")).unwrap();
    assert_has(&disassemble(&pdb).unwrap(), &["!DICompileUnit("]);
}

#[test]
fn other_bytes_are_refused() {
    let error = |bytes: &[u8]| disassemble(bytes).unwrap_err().to_string();
    assert_eq!(error(b"float4 main();"), "this is not a DXIL container");
    assert_eq!(
        error(b"BC\xc0\xde"),
        "the bitcode is damaged: it is cut short"
    );

    let mut bytes = compile(SHADER, "-T cs_6_0").bytes;
    let code = bytes.windows(4).position(|word| word == b"BC\xc0\xde");
    bytes.truncate(code.unwrap());
    assert_eq!(error(&bytes), "the container is cut short");
}
