//! The `//@` lines that say which stages run and how: a draw, or rays and their shader tables.

use serde_json::{Value as Json, json};

use super::case::{Contents, extents, number};

/// A stage's entry point in a draw, the prefix of its profile, and its `VkShaderStageFlagBits`.
const RASTER_STAGES: [(&str, &str, u32); 7] = [
    ("vertex", "vs", 0x1),
    ("hull", "hs", 0x2),
    ("domain", "ds", 0x4),
    ("geometry", "gs", 0x8),
    ("pixel", "ps", 0x10),
    ("amplification", "as", 0x40),
    ("mesh", "ms", 0x80),
];

/// The directive for a record of each shader table, and the `VkShaderStageFlagBits` of the shaders that it names.
const TABLES: [(&str, &[u32]); 4] = [
    ("generation", &[0x100]),
    ("miss", &[0x800]),
    ("hit", &[0x400, 0x200, 0x1000]),
    ("callable", &[0x2000]),
];

/// In the order of `VkPrimitiveTopology`.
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

/// `VkFormat`'s four floats.
const FLOAT4: i32 = 109;

#[derive(Clone, PartialEq)]
pub struct Stage {
    pub entry: String,
    pub prefix: &'static str,
    pub bit: u32,
}

#[derive(Default)]
pub struct Pipeline {
    stages: Vec<Stage>,
    /// These two are as the runner takes them, and null in a pipeline of another kind.
    pub draw: Json,
    pub trace: Json,
    /// What a draw leaves, under the runner's names.
    pub attachments: Vec<(&'static str, Contents)>,
}

impl Pipeline {
    pub fn stages(&self) -> Vec<Stage> {
        match self.stages[..] {
            [] if self.draw.is_null() => vec![Stage {
                entry: "main".into(),
                prefix: "cs",
                bit: 0x20,
            }],
            [] => ["vertex", "pixel"]
                .into_iter()
                .flat_map(raster_stage)
                .collect(),
            _ => self.stages.clone(),
        }
    }

    pub fn read(&mut self, words: &[&str], contents: Contents) -> Result<(), String> {
        match *words {
            ["stages", ref names @ ..] => {
                self.stages = names
                    .iter()
                    .copied()
                    .map(raster_stage)
                    .collect::<Result<_, _>>()?
            }
            ["draw", size, ref counts @ ..] => {
                let ([width, height, layers], [vertices, instances, _]) =
                    (extents(size)?, extents(counts.first().unwrap_or(&"0"))?);
                let view = if layers > 1 { 5 } else { 1 };
                self.draw["target_image"] =
                    json!({ "view": view, "width": width, "height": height, "layers": layers });
                self.draw["target_formats"] = json!(vec![FLOAT4; contents.after.len().max(1)]);
                (self.draw["count"], self.draw["instances"]) = (json!(vertices), json!(instances));
                self.attachments.push(("target", contents));
            }
            ["topology", name, ref points @ ..] => {
                let found = TOPOLOGIES.iter().position(|&known| known == name);
                self.draw["topology"] =
                    json!(found.ok_or_else(|| format!("`{name}` is not a topology"))?);
                self.draw["control_points"] = json!(number(points.first().unwrap_or(&"3"))?);
            }
            ["vertices", ref semantics @ ..] => {
                self.draw["attributes"] = (0..)
                    .zip(semantics)
                    .map(|(at, name)| json!([name, FLOAT4, at * 16]))
                    .collect();
                (self.draw["stride"], self.draw["vertices"]) =
                    (json!(semantics.len() * 16), json!(contents.given()));
            }
            [setting @ ("samples" | "viewports"), count] => {
                self.draw[setting] = json!(number(count)?)
            }
            ["views"] => self.draw["has_views"] = json!(true),
            ["depth"] => {
                self.draw["depth"] = json!(contents.given());
                self.attachments.push(("depth", contents));
            }
            ["stencil"] => {
                self.draw["has_stencil"] = json!(true);
                self.attachments.push(("stencil", contents));
            }
            _ => {
                let table = TABLES
                    .iter()
                    .position(|table| words.first() == Some(&table.0));
                let table =
                    table.ok_or_else(|| format!("`{}` is not a directive", words.join(" ")))?;
                self.add_record(table, &words[1..], &contents);
            }
        }
        Ok(())
    }

    fn add_record(&mut self, table: usize, entries: &[&str], contents: &Contents) {
        let mut shaders = Vec::new();
        for (&entry, &bit) in entries
            .iter()
            .zip(TABLES[table].1)
            .filter(|&(&entry, _)| entry != "_")
        {
            let stage = Stage {
                entry: entry.into(),
                prefix: "lib",
                bit,
            };
            shaders.push(
                self.stages
                    .iter()
                    .position(|known| *known == stage)
                    .unwrap_or_else(|| {
                        self.stages.push(stage);
                        self.stages.len() - 1
                    }),
            );
        }
        if self.trace.is_null() {
            self.trace = json!([[], [], [], []]);
        }
        self.trace[table]
            .as_array_mut()
            .expect("a table")
            .push(json!({ "shaders": shaders, "data": contents.given() }));
    }
}

fn raster_stage(name: &str) -> Result<Stage, String> {
    let &(_, prefix, bit) = RASTER_STAGES
        .iter()
        .find(|row| row.0 == name)
        .ok_or_else(|| format!("`{name}` is not a stage"))?;
    Ok(Stage {
        entry: name.into(),
        prefix,
        bit,
    })
}
