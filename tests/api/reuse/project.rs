//! A small engine's shaders, which a seed generates and then edits.
//!
//! Three shaders share two headers. Each file is a list of *pieces*, and each piece defines one
//! function in one of several ways. Every entry point calls all the functions that it can see, so
//! any edit of a piece changes what is compiled, or what is said of it.

use std::collections::BTreeMap;

use crate::support::random::Random;

/// The ways to define the function `f$`. `$` stands for the piece's own number, and `@` for a
/// number that an edit may change.
const PIECES: &[&str] = &[
    "float f$(float x) { return x * @ + LEVEL; }",
    "struct S$ { float v; float get() { return v * @; } };
     float f$(float x) { S$ s; s.v = x; return s.get(); }",
    "cbuffer B$ { float4x4 m$; };
     float f$(float x) { return m$[0][1] * x + @; }",
    "float2x3 u$; float f$(float x) { return u$[1][2] * x + @; }",
    "template <typename T> T t$(T x) { return x + @; }
     float f$(float x) { return t$(x) + t$<int>(2); }",
    "#if LEVEL > 1
     float f$(float x) { return x - @; }
     #else
     float f$(float x) { return x / (@ + 1); }
     #endif",
    "#define SCALE$(a, b) ((a) * (b) + (a))
     float f$(float x) { return SCALE$(x,
     #ifdef FOG
         FOG +
     #endif
         @); }",
    "float f$(float x) { float2 narrow = float3(x, @, 1); return narrow.y * x; }",
    // The number chooses the pragma, so a new number changes no token.
    "#if @ % 2
     #pragma pack_matrix(row_major)
     #else
     #pragma pack_matrix(column_major)
     #endif
     float2x3 p$; float f$(float x) { return p$[1][0] * x; }",
    "#pragma warning(disable: 3206)
     float f$(float x) { return x + @; }",
    // The brace of this struct looks like the end of a declaration.
    "typedef struct { float v; }
     Pair$[2];
     float f$(float x) { Pair$ p = { x, @ }; return p[0].v * p[1].v; }",
    "// This comment takes the next line. \\
     static float lost$;
     float f$(float x) { return x + __LINE__ + __COUNTER__ + @; }",
    "static float count$ = @;
     namespace n$ { float g(float x) { return count$ += x; } float g(int x) { return 0; } }
     float f$(float x) { return n$::g(x); }",
    "Texture2D<vector<half, 2>> image$;
     float f$(float x) { return image$[uint2(x, @)].y; }",
    "float f$(float x) { return x * __SHADER_TARGET_MINOR + @; }",
];

/// The pieces that make a compile fail, each at another stage.
const WRONG_PIECES: &[&str] = &[
    "float f$(float x) { return x; } void never_called$() { f$(@, 1); }",
    "float f$(float x) { return x * @ }",
    "#error number @",
    "float f$(float x) { return f$(x) + @; }",
];

/// The flags that vary. A compile has one choice from each row.
const FLAGS: &[&[&str]] = &[
    &[
        "-T ps_6_0 -E shade",
        "-T ps_6_6 -E shade",
        "-T cs_6_2 -E count",
        "-T lib_6_6",
    ],
    &["", "", "-spirv"],
    &["-D LEVEL=1", "-D LEVEL=1", "-D LEVEL=2"],
    &["", "-D FOG=3", "-D UNUSED"],
    &["", "-Zpr"],
    &["", "", "-Zi"],
    &["-D SLOTS=\"64\"", "-D SLOTS=\"99\""],
    &["", "", "-Od", "-HV 202x", "-WX", "-Gis"],
];

/// Each file's name, the lines before its pieces, and how many pieces it has. A file sees the
/// pieces of all the headers before it in this table.
const FILES: [(&str, &str, usize); 5] = [
    ("common.h", COMMON_HEAD, 24),
    ("lighting.h", "#include \"common.h\"", 12),
    ("sky.hlsl", "#include \"lighting.h\"", 3),
    (
        "sea.hlsl",
        "#include \"common.h\"\n#include \"lighting.h\"",
        3,
    ),
    ("fog.hlsl", "#define FAR 9\n#include \"lighting.h\"", 3),
];

/// No pragma decides the majorness of this matrix. The root signature is no part of the tokens.
const COMMON_HEAD: &str = r#"#pragma once
    #define ROOT "DescriptorTable(CBV(b0, numDescriptors = " SLOTS "), UAV(u0)," \
                 "SRV(t0, numDescriptors = 64))"
    float2x3 camera;"#;

/// The index in [`FILES`] of the first that is not a header.
const FIRST_SHADER: usize = 2;

#[derive(Clone)]
struct Piece {
    template: &'static str,
    number: usize,
    /// How many empty lines come first. They move the messages, and leave the tokens alone.
    empty_lines: usize,
}

/// The files and the flags of one compile.
pub struct Project {
    seed: u64,
    /// The pieces of each of the [`FILES`].
    pieces: Vec<Vec<Piece>>,
    /// A choice for each row of [`FLAGS`].
    flags: Vec<&'static str>,
    /// The index of the file to compile.
    shader: usize,
}

impl Project {
    pub fn new(mut seed: u64) -> Project {
        let pieces = FILES.map(|(_, _, count)| (0..count).map(|_| piece(&mut seed)).collect());
        Project {
            seed,
            pieces: pieces.into(),
            flags: FLAGS.iter().map(|row| row[0]).collect(),
            shader: FIRST_SHADER,
        }
    }

    /// Mends what the last edit broke, and then makes one edit at random.
    pub fn edit(&mut self) {
        let seed = &mut self.seed;
        for wrong in self.pieces.iter_mut().flatten() {
            if WRONG_PIECES.contains(&wrong.template) {
                *wrong = piece(seed);
            }
        }
        let file = &mut self.pieces[seed.below(FILES.len())];
        let index = seed.below(file.len());
        let chosen = &mut file[index];
        match seed.below(20) {
            0 => chosen.template = seed.pick(WRONG_PIECES),
            1..3 => chosen.template = seed.pick(PIECES),
            3..8 => chosen.number += 1,
            8..10 => chosen.empty_lines += 1,
            10..13 => self.shader = FIRST_SHADER + seed.below(FILES.len() - FIRST_SHADER),
            _ => {
                let row = seed.below(FLAGS.len());
                self.flags[row] = seed.pick(FLAGS[row]);
            }
        }
    }

    pub fn shader(&self) -> &'static str {
        FILES[self.shader].0
    }

    pub fn arguments(&self) -> String {
        let flags = self.flags.join(" ");
        let is_shader = !flags.contains("-spirv") && !flags.contains("lib_");
        let root_signature = if is_shader {
            "-rootsig-define ROOT"
        } else {
            ""
        };
        format!("{} {flags} {root_signature}", self.shader())
    }

    /// The text of each file, by its name.
    pub fn files(&self) -> BTreeMap<&'static str, String> {
        let mut files = BTreeMap::new();
        let mut calls_of_headers = String::new();
        for (file, (name, head, _)) in FILES.into_iter().enumerate() {
            let mut text = format!("{head}\n");
            let mut calls = calls_of_headers.clone();
            for (index, piece) in self.pieces[file].iter().enumerate() {
                let id = format!("{file}_{index}");
                text += &"\n".repeat(piece.empty_lines);
                text += &piece
                    .template
                    .replace('$', &id)
                    .replace('@', &piece.number.to_string());
                text += "\n";
                calls += &format!("x = f{id}(x);\n");
            }
            if file < FIRST_SHADER {
                calls_of_headers = calls;
            } else {
                text += &format!(
                    r#"RWBuffer<float> results;
                    float all_pieces(float x) {{ {calls} return x * camera[0][1]; }}
                    [shader("pixel")] float shade(float x : X) : SV_Target {{ return all_pieces(x); }}
                    [shader("compute")] [numthreads(1, 1, 1)] void count() {{ results[0] = all_pieces(2); }}"#
                );
            }
            files.insert(name, text);
        }
        files
    }
}

fn piece(seed: &mut u64) -> Piece {
    Piece {
        template: seed.pick(PIECES),
        number: seed.below(9),
        empty_lines: 0,
    }
}
