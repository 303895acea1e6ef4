//! Parses the directives of an execution test that say which stages run, and how.
//!
//! A case with none of them dispatches the compute shader `main`. Other cases draw or trace rays:
//!
//! ```text
//! //@ stages vertex geometry pixel        //@ generation generate
//! //@ topology points                     //@ miss missed
//! //@ draw 2x2 3 => float 1*16            //@ hit closest any
//! ```

use serde_json::{Value as Json, json};

use super::values::{Contents, parse_extents, parse_number};

/// The stages of a draw. The columns are the name of the stage and of its entry point, the prefix
/// of its profile, and its `VkShaderStageFlagBits`.
const RASTER_STAGES: [(&str, &str, u32); 7] = [
    ("vertex", "vs", 0x1),
    ("hull", "hs", 0x2),
    ("domain", "ds", 0x4),
    ("geometry", "gs", 0x8),
    ("pixel", "ps", 0x10),
    ("amplification", "as", 0x40),
    ("mesh", "ms", 0x80),
];

// The other values of `VkShaderStageFlagBits`.
const COMPUTE: u32 = 0x20;
const RAY_GENERATION: u32 = 0x100;
const ANY_HIT: u32 = 0x200;
const CLOSEST_HIT: u32 = 0x400;
const MISS: u32 = 0x800;
const INTERSECTION: u32 = 0x1000;
const CALLABLE: u32 = 0x2000;

/// The shader tables of ray tracing, in the runner's order. The columns are the directive that
/// adds a record to the table, and the stages of the shaders that the directive names.
const SHADER_TABLES: [(&str, &[u32]); 4] = [
    ("generation", &[RAY_GENERATION]),
    ("miss", &[MISS]),
    ("hit", &[CLOSEST_HIT, ANY_HIT, INTERSECTION]),
    ("callable", &[CALLABLE]),
];

/// The names of the topologies, in the order of `VkPrimitiveTopology`.
const TOPOLOGIES: [&str; 11] = [
    "points",
    "lines",
    "line-strip",
    "triangles",
    "triangle-strip",
    "triangle-fan",
    "adjacent-lines",
    "adjacent-line-strip",
    "adjacent-triangles",
    "adjacent-triangle-strip",
    "patches",
];

/// The `VkFormat` of four floats, which every render target and vertex attribute has.
const FLOAT4_FORMAT: i32 = 109;
const FLOAT4_SIZE: usize = 16;

// The values of `VkImageViewType`.
const VIEW_2D: i32 = 1;
const VIEW_2D_ARRAY: i32 = 5;

/// One shader of a pipeline.
#[derive(Clone, PartialEq)]
pub struct PipelineStage {
    /// The name of the entry point.
    pub entry: String,
    /// The start of the profile, such as `ps`.
    pub profile_prefix: &'static str,
    /// The stage's `VkShaderStageFlagBits`.
    pub vk_stage: u32,
}

/// The stages of a case and their fixed-function state.
#[derive(Default)]
pub struct Pipeline {
    /// The stages that directives have named. See [`Pipeline::stages`] for the defaults.
    named_stages: Vec<PipelineStage>,
    /// The state of a draw in the form that the runner reads, or null if the case does not draw.
    pub draw: Json,
    /// The shader tables in the form that the runner reads, or null if the case traces no rays.
    pub shader_tables: Json,
    /// The render targets and the depth and stencil buffers, under the runner's names for them.
    pub attachments: Vec<(&'static str, Contents)>,
}

impl Pipeline {
    pub fn is_compute(&self) -> bool {
        self.named_stages.is_empty() && self.draw.is_null()
    }

    pub fn is_ray_tracing(&self) -> bool {
        !self.shader_tables.is_null()
    }

    /// Returns the stages that run. A draw that names none has a vertex and a pixel shader.
    pub fn stages(&self) -> Vec<PipelineStage> {
        if self.is_compute() {
            return vec![PipelineStage {
                entry: "main".into(),
                profile_prefix: "cs",
                vk_stage: COMPUTE,
            }];
        }
        if self.named_stages.is_empty() {
            return parse_raster_stages(&["vertex", "pixel"]).expect("both stages are known");
        }
        self.named_stages.clone()
    }

    /// Obeys one directive. It is an error if the directive is not about the pipeline.
    pub fn apply_directive(&mut self, words: &[&str], contents: Contents) -> Result<(), String> {
        match *words {
            ["stages", ref names @ ..] => self.named_stages = parse_raster_stages(names)?,
            // A mesh pipeline has no count of vertices.
            ["draw", size] => self.set_draw(size, "0", contents)?,
            ["draw", size, counts] => self.set_draw(size, counts, contents)?,
            // The number is that of the control points in a patch, which is 3 by default.
            ["topology", name] => self.set_topology(name, 3)?,
            ["topology", name, points] => self.set_topology(name, parse_number(points)?)?,
            ["vertices", ref semantics @ ..] => self.set_vertex_buffer(semantics, &contents),
            [setting @ ("samples" | "viewports"), count] => {
                self.draw[setting] = json!(parse_number(count)?);
            }
            ["views"] => self.draw["has_views"] = json!(true),
            ["depth"] => {
                self.draw["depth"] = json!(contents.initial_hex());
                self.attachments.push(("depth", contents));
            }
            ["stencil"] => {
                self.draw["has_stencil"] = json!(true);
                self.attachments.push(("stencil", contents));
            }
            _ => {
                let table = SHADER_TABLES
                    .iter()
                    .position(|(directive, _)| words.first() == Some(directive))
                    .ok_or_else(|| format!("`{}` is not a directive", words.join(" ")))?;
                self.add_shader_record(table, &words[1..], &contents);
            }
        }
        Ok(())
    }

    /// Obeys `draw WIDTHxHEIGHTxLAYERS VERTICESxINSTANCES`.
    fn set_draw(&mut self, size: &str, counts: &str, targets: Contents) -> Result<(), String> {
        let [width, height, layers] = parse_extents(size)?;
        let view = if layers > 1 { VIEW_2D_ARRAY } else { VIEW_2D };
        self.draw["target_image"] =
            json!({ "view": view, "width": width, "height": height, "layers": layers });

        let target_count = targets.expected.len().max(1);
        self.draw["target_formats"] = json!(vec![FLOAT4_FORMAT; target_count]);
        self.attachments.push(("target", targets));

        let [vertices, instances, _] = parse_extents(counts)?;
        self.draw["count"] = json!(vertices);
        self.draw["instances"] = json!(instances);
        Ok(())
    }

    fn set_topology(&mut self, name: &str, control_points: u32) -> Result<(), String> {
        let topology = TOPOLOGIES
            .iter()
            .position(|&known| known == name)
            .ok_or_else(|| format!("`{name}` is not a topology"))?;
        self.draw["topology"] = json!(topology);
        self.draw["control_points"] = json!(control_points);
        Ok(())
    }

    /// Describes a vertex buffer that has one `float4` for each semantic.
    fn set_vertex_buffer(&mut self, semantics: &[&str], contents: &Contents) {
        let mut attributes = Vec::new();
        for (index, semantic) in semantics.iter().enumerate() {
            attributes.push(json!([semantic, FLOAT4_FORMAT, index * FLOAT4_SIZE]));
        }
        self.draw["attributes"] = json!(attributes);
        self.draw["stride"] = json!(semantics.len() * FLOAT4_SIZE);
        self.draw["vertices"] = json!(contents.initial_hex());
    }

    /// Adds a record to one of [`SHADER_TABLES`]. The entry point `_` stands for no shader.
    fn add_shader_record(&mut self, table: usize, entries: &[&str], data: &Contents) {
        let (_, vk_stages) = SHADER_TABLES[table];
        let mut shaders = Vec::new();
        for (&entry, &vk_stage) in entries.iter().zip(vk_stages) {
            if entry != "_" {
                shaders.push(self.find_or_add_stage(PipelineStage {
                    entry: entry.into(),
                    profile_prefix: "lib",
                    vk_stage,
                }));
            }
        }

        if self.shader_tables.is_null() {
            self.shader_tables = json!([[], [], [], []]);
        }
        let records = self.shader_tables[table]
            .as_array_mut()
            .expect("a table is a list");
        records.push(json!({ "shaders": shaders, "data": data.initial_hex() }));
    }

    /// Returns the index of a stage. Several records may name the same shader.
    fn find_or_add_stage(&mut self, stage: PipelineStage) -> usize {
        if let Some(index) = self.named_stages.iter().position(|known| *known == stage) {
            return index;
        }
        self.named_stages.push(stage);
        self.named_stages.len() - 1
    }
}

fn parse_raster_stages(names: &[&str]) -> Result<Vec<PipelineStage>, String> {
    let mut stages = Vec::new();
    for &name in names {
        let row = RASTER_STAGES.into_iter().find(|&(known, ..)| known == name);
        let Some((_, profile_prefix, vk_stage)) = row else {
            return Err(format!("`{name}` is not a stage"));
        };
        stages.push(PipelineStage {
            entry: name.into(),
            profile_prefix,
            vk_stage,
        });
    }
    Ok(stages)
}
