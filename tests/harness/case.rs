//! Reads the `//@` lines of an execution test. `tests/cases/README.md` describes them.

use serde_json::{Value as Json, json};

use super::pipeline::Pipeline;
use super::values::{Values, hex};

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Spirv,
    Dxil,
}

/// A `VkFormat` and the bytes of one texel.
#[derive(Clone, Copy, Default)]
pub struct Format(pub i32, pub u32);

/// Each element type's one-channel `VkFormat`, the step to the next number of channels, and its bytes.
const FORMATS: [(&str, i32, i32, u32); 9] = [
    ("uint16", 74, 7, 2),
    ("int16", 75, 7, 2),
    ("half", 76, 7, 2),
    ("uint64", 110, 3, 8),
    ("int64", 111, 3, 8),
    ("uint", 98, 3, 4),
    ("int", 99, 3, 4),
    ("float", 100, 3, 4),
    ("depth", 126, 0, 4),
];

#[derive(Clone, Copy)]
pub struct Sampler {
    pub linear: bool,
    pub compares: bool,
}

#[derive(Clone, Copy, Default)]
pub enum Kind {
    /// A constant, structured or byte-address buffer.
    #[default]
    Memory,
    Typed(Format),
    /// With its width, height and mip levels.
    Texture(Format, [u32; 3]),
    Sampler(Sampler),
    /// A texture and a sampler in one descriptor.
    Combined(Format, [u32; 3], Sampler),
    /// An acceleration structure.
    Scene,
}

/// What a buffer starts with and must end with, for each element of its array.
#[derive(Clone, Default)]
pub struct Contents {
    pub before: Vec<Values>,
    pub after: Vec<Values>,
}

impl Contents {
    /// All that follows the `=`, in hexadecimal.
    pub fn given(&self) -> String {
        self.before
            .iter()
            .map(|values| hex(&values.bytes()))
            .collect()
    }
}

#[derive(Default)]
pub struct Resource {
    pub class: char,
    pub number: u32,
    pub kind: Kind,
    pub contents: Contents,
    pub counter: Option<Contents>,
    /// Those of a scene, as the runner takes them.
    pub instances: Vec<Json>,
}

pub struct Case {
    pub model: String,
    /// The case runs once with each.
    pub flags: Vec<String>,
    pub targets: Vec<Target>,
    /// The versions of Vulkan that SPIR-V is compiled for.
    pub vulkan: Vec<String>,
    pub groups: [u32; 3],
    pub resources: Vec<Resource>,
    pub push_constants: String,
    pub constants: Vec<(u32, String)>,
    pub pipeline: Pipeline,
    /// What vkd3d gets wrong in this case, with DXC's output too.
    pub vkd3d_fault: Option<String>,
}

pub fn number(word: &str) -> Result<u32, String> {
    word.parse()
        .map_err(|_| format!("`{word}` is not a number"))
}

/// `4`, `4x2` or `4x2x3`. What is left out is 1.
pub fn extents(word: &str) -> Result<[u32; 3], String> {
    let mut extents = [1; 3];
    for (extent, part) in extents.iter_mut().zip(word.split('x')) {
        *extent = number(part)?;
    }
    Ok(extents)
}

fn format(word: &str) -> Result<Format, String> {
    let channels = |rest: &str| ["", "2", "3", "4"].iter().position(|&count| count == rest);
    let found = FORMATS.iter().find_map(|&(name, first, step, bytes)| {
        let more = channels(word.strip_prefix(name)?)?;
        Some(Format(
            first + step * more as i32,
            bytes * (more as u32 + 1),
        ))
    });
    found.ok_or_else(|| format!("`{word}` is not a format"))
}

fn sampler(words: &[&str]) -> Result<Sampler, String> {
    match *words {
        [filter @ ("point" | "linear")] | [filter @ ("point" | "linear"), "less"] => Ok(Sampler {
            linear: filter == "linear",
            compares: words.len() == 2,
        }),
        _ => Err(format!("`{}` is not a kind of resource", words.join(" "))),
    }
}

/// Splits off what follows `sign`, and reads it as values.
fn take_values(words: &mut Vec<&str>, sign: &str) -> Result<Vec<Values>, String> {
    match words.iter().position(|&word| word == sign) {
        Some(at) => Values::parse(&words.split_off(at)[1..]),
        None => Ok(Vec::new()),
    }
}

impl Case {
    pub fn parse(source: &str) -> Result<Case, String> {
        let mut directives: Vec<Vec<&str>> = Vec::new();
        for line in source
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("//@"))
        {
            match directives.last_mut() {
                Some(last) if line.starts_with("  ") => last.extend(line.split_whitespace()),
                _ => directives.push(line.split_whitespace().collect()),
            }
        }
        let mut case = Case {
            model: "6_0".into(),
            flags: Vec::new(),
            targets: vec![Target::Spirv, Target::Dxil],
            // SPIR-V has other storage classes, interfaces and ops before and after its version 1.4.
            vulkan: vec!["1.1".into(), "1.3".into()],
            groups: [1; 3],
            resources: Vec::new(),
            push_constants: String::new(),
            constants: Vec::new(),
            pipeline: Pipeline::default(),
            vkd3d_fault: None,
        };
        directives
            .into_iter()
            .try_for_each(|words| case.read(words))?;
        if case.flags.is_empty() {
            case.flags.push(String::new());
        }
        Ok(case)
    }

    fn read(&mut self, mut words: Vec<&str>) -> Result<(), String> {
        let after = take_values(&mut words, "=>")?;
        let contents = Contents {
            before: take_values(&mut words, "=")?,
            after,
        };
        match words[..] {
            ["model", model] => self.model = model.replace('.', "_"),
            ["flags", ref flags @ ..] => self.flags.push(flags.join(" ")),
            ["only", "spirv"] => self.targets = vec![Target::Spirv],
            ["only", "dxil"] => self.targets = vec![Target::Dxil],
            ["vkd3d", _, ..] => self.vkd3d_fault = Some(words.join(" ")),
            ["vulkan", version] => self.vulkan = vec![version.into()],
            ["groups", groups] => self.groups = extents(groups)?,
            ["push"] => self.push_constants = contents.given(),
            ["constant", id] => self.constants.push((number(id)?, contents.given())),
            ["instance", ref settings @ ..] => {
                self.instances()?.push(instance(settings, &contents)?)
            }
            [shape @ ("triangles" | "boxes"), ref opacity @ ..]
                if matches!(opacity, [] | ["opaque"]) =>
            {
                let geometry = json!({ "is_procedural": shape == "boxes", "is_opaque": !opacity.is_empty(), "data": contents.given() });
                let instance = self
                    .instances()?
                    .last_mut()
                    .ok_or("a geometry follows its instance")?;
                instance["geometries"]
                    .as_array_mut()
                    .expect("a list")
                    .push(geometry);
            }
            ["counter"] => {
                self.resources
                    .last_mut()
                    .ok_or("a counter follows its buffer")?
                    .counter = Some(contents)
            }
            [register, ref kind @ ..]
                if register
                    .strip_prefix(['t', 'u', 'b', 's'])
                    .is_some_and(|rest| number(rest).is_ok()) =>
            {
                let class = char::from(register.as_bytes()[0]);
                let kind = match *kind {
                    [] if class != 's' => Kind::Memory,
                    ["scene"] => Kind::Scene,
                    ["buffer", texel] => Kind::Typed(format(texel)?),
                    ["texture", texel, size] => Kind::Texture(format(texel)?, extents(size)?),
                    ["texture", texel, size, ref rest @ ..] => {
                        Kind::Combined(format(texel)?, extents(size)?, sampler(rest)?)
                    }
                    _ => Kind::Sampler(sampler(kind)?),
                };
                self.resources.push(Resource {
                    class,
                    number: number(&register[1..])?,
                    kind,
                    contents,
                    ..Resource::default()
                });
            }
            _ => self.pipeline.read(&words, contents)?,
        }
        Ok(())
    }

    fn instances(&mut self) -> Result<&mut Vec<Json>, String> {
        let scene = self
            .resources
            .last_mut()
            .filter(|resource| matches!(resource.kind, Kind::Scene));
        Ok(&mut scene.ok_or("an instance follows its scene")?.instances)
    }
}

/// `settings` are pairs such as `mask 3`, and `transform` is the identity where none is given.
fn instance(settings: &[&str], transform: &Contents) -> Result<Json, String> {
    let identity = || {
        (0..12)
            .map(|at| hex(&f32::from(at % 5 == 0).to_le_bytes()))
            .collect()
    };
    let transform: String = if transform.before.is_empty() {
        identity()
    } else {
        transform.given()
    };
    let mut instance = json!({ "transform": transform, "id": 0, "mask": 255, "hit_group": 0, "flags": 0, "geometries": [] });
    for pair in settings.chunks(2) {
        match *pair {
            [name @ ("id" | "mask" | "hit_group" | "flags"), value] => {
                instance[name] = json!(number(value)?)
            }
            _ => {
                return Err(format!(
                    "`{}` is not a setting of an instance",
                    pair.join(" ")
                ));
            }
        }
    }
    Ok(instance)
}
