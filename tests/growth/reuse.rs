//! The compiles of a batch share their work. Each test counts the instructions of one compile, and
//! of a batch of many that have something in common.

use std::ffi::OsStr;

use libtest_mimic::Failed;

use crate::count_instructions;
use crate::support::Folder;

/// A batch, and the most that it may cost, in compiles of its first shader alone.
pub struct Batch {
    pub name: &'static str,
    arguments: &'static str,
    most_compiles: f64,
}

pub const BATCHES: &[Batch] = &[
    Batch {
        name: "sixty_four_equal_permutations",
        arguments: "0.hlsl -E first --permute A=0,1,2,3,4,5,6,7 --permute B=0,1,2,3,4,5,6,7",
        most_compiles: 10.0,
    },
    Batch {
        name: "four_entry_points",
        arguments: "0.hlsl --all-entries",
        most_compiles: 2.0,
    },
    Batch {
        name: "eight_shaders_with_one_header",
        arguments: "0.hlsl 1.hlsl 2.hlsl 3.hlsl 4.hlsl 5.hlsl 6.hlsl 7.hlsl -E first",
        most_compiles: 3.5,
    },
];

pub fn check(batch: &Batch, compiler: &OsStr) -> Result<(), Failed> {
    let folder = engine();
    let cost_of = |arguments| {
        let arguments = format!("{arguments} -T ps_6_0 --out-dir out -j 1");
        count_instructions(compiler, &folder, &arguments)
    };
    let compiles = cost_of(batch.arguments)? as f64 / cost_of("0.hlsl -E first")? as f64;
    if compiles > batch.most_compiles {
        return Err(format!("the batch costs as much as {compiles:.1} compiles").into());
    }
    Ok(())
}

/// Writes a large header, and eight shaders that each use a little of it.
fn engine() -> Folder {
    let mut header = String::new();
    for index in 0..500 {
        header += &format!(
            "float3 light{index}(float3 normal, float3 toward) {{
                float facing = saturate(dot(normalize(normal), toward));
                return facing > 0.5 ? lerp(normal, toward, facing) * {index} : normal.zyx;
            }}\n"
        );
    }
    let folder = Folder::with(&[("common.h", &header)]);
    for index in 0..8 {
        let mut shader = String::from("#include \"common.h\"\n");
        for entry in ["first", "second", "third", "fourth"] {
            shader += &format!(
                "float3 {entry}(float3 n : N) : SV_Target {{ return light{index}(n, 1); }}\n"
            );
        }
        folder.write(&format!("{index}.hlsl"), shader);
    }
    folder
}
