//! Writes a library's subobjects, which are pieces of a ray tracing pipeline's state.
//!
//! ```text
//! ; Subobjects:
//! ;
//! ;  RaytracingPipelineConfig config = { MaxTraceRecursionDepth = 1 };
//! ```

use super::{Comment, Result, name_of};
use crate::reader::runtime_data::{SubobjectContents, SubobjectRow};

/// The names of the bits of a set of flags.
struct FlagNames {
    bits: [(u32, &'static str); 3],
    /// What stands for any other bit.
    unknown: &'static str,
}

#[rustfmt::skip]
const STATE_OBJECT_FLAGS: FlagNames = FlagNames {
    bits: [
        (0x1, "STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS"),
        (0x2, "STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"),
        (0x4, "STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS"),
    ],
    unknown: "<invalid StateObjectFlag>",
};

const PIPELINE_FLAGS: FlagNames = FlagNames {
    bits: [
        (0x100, "RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES"),
        (0x200, "RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES"),
        (0x400, "RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS"),
    ],
    unknown: "<invalid RaytracingPipelineFlags>",
};

pub fn write(comment: &mut Comment, subobjects: &[SubobjectRow]) -> Result {
    if subobjects.is_empty() {
        return Ok(());
    }
    comment.title("Subobjects:")?;
    for subobject in subobjects {
        if let Some((type_name, fields)) = describe(&subobject.contents) {
            let name = subobject.name;
            comment.line(format!(" {type_name} {name} = {{ {fields} }};"))?;
        }
    }
    comment.blank_line()
}

/// Returns the HLSL type of a subobject and the text of its fields, unless its kind is unknown.
fn describe(contents: &SubobjectContents) -> Option<(&'static str, String)> {
    use SubobjectContents::*;

    Some(match contents {
        StateObjectConfig { flags } => ("StateObjectConfig", STATE_OBJECT_FLAGS.spell(*flags)),
        GlobalRootSignature(bytes) => ("GlobalRootSignature", format!("<{} bytes>", bytes.len())),
        LocalRootSignature(bytes) => ("LocalRootSignature", format!("<{} bytes>", bytes.len())),
        Association { subobject, exports } => {
            let exports: Vec<String> = exports.iter().map(|name| format!("\"{name}\"")).collect();
            let fields = format!("\"{subobject}\", {{ {} }} ", exports.join(", "));
            ("SubobjectToExportsAssociation", fields)
        }
        ShaderConfig {
            max_payload_bytes,
            max_attribute_bytes,
        } => {
            let fields = format!(
                "MaxPayloadSizeInBytes = {max_payload_bytes}, \
                 MaxAttributeSizeInBytes = {max_attribute_bytes}"
            );
            ("RaytracingShaderConfig", fields)
        }
        PipelineConfig {
            max_recursion_depth,
            flags,
        } => {
            let depth = format!("MaxTraceRecursionDepth = {max_recursion_depth}");
            match flags {
                None => ("RaytracingPipelineConfig", depth),
                Some(flags) => {
                    let fields = format!("{depth}, Flags = {}", PIPELINE_FLAGS.spell(*flags));
                    ("RaytracingPipelineConfig1", fields)
                }
            }
        }
        HitGroup {
            is_procedural,
            any_hit,
            closest_hit,
            intersection,
        } => {
            let geometry = if *is_procedural {
                "ProceduralPrimitive"
            } else {
                "Triangle"
            };
            let fields = format!(
                "HitGroupType = {geometry}, Anyhit = \"{any_hit}\", \
                 Closesthit = \"{closest_hit}\", Intersection = \"{intersection}\""
            );
            ("HitGroup", fields)
        }
        Unknown => return None,
    })
}

impl FlagNames {
    /// Spells flags as `A | B`, or as `0` if there are none.
    fn spell(&self, flags: u32) -> String {
        if flags == 0 {
            return "0".into();
        }
        let mut names = Vec::new();
        for position in 0..u32::BITS {
            let bit = 1 << position;
            if flags & bit != 0 {
                names.push(name_of(bit, &self.bits).unwrap_or(self.unknown));
            }
        }
        names.join(" | ")
    }
}
