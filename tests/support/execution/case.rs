//! Parses the directives of an execution test, which are its lines that start with `//@`.
//! `tests/cases/README.md` describes them.
//!
//! A directive is some words, then optionally `=` and the initial values of a buffer, and then
//! optionally `=>` and the values that the buffer must end with.

use super::pipeline::Pipeline;
use super::resource::{self, Resource, ResourceKind};
use super::values::{Contents, Values, parse_extents, parse_number};

/// What the compiler is asked to write.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Spirv,
    Dxil,
}

/// An execution test: a shader, its inputs, and its expected results.
pub struct Case {
    /// The HLSL source, with its directives.
    pub(super) source: String,
    /// The shader model as a profile spells it, such as `6_0`.
    pub(super) model: String,
    /// Whether the shader has vectors of more than four elements, which dxil-spirv does not take.
    pub(super) has_long_vectors: bool,
    /// The case runs once with each of these sets of flags. There is at least one.
    pub(super) flags: Vec<String>,
    pub(super) targets: Vec<Target>,
    /// SPIR-V is compiled and run once for each of these versions of Vulkan.
    pub(super) vulkan_versions: Vec<String>,
    /// The number of thread groups, or of rays, along each axis.
    pub(super) groups: [u32; 3],
    pub(super) resources: Vec<Resource>,
    /// The bytes of Vulkan's push constants, in hexadecimal.
    pub(super) push_constants: String,
    /// The id of each specialization constant, and its bytes in hexadecimal.
    pub(super) specialization_constants: Vec<(u32, String)>,
    pub(super) pipeline: Pipeline,
    /// What vkd3d gets wrong in this case, with DXC's output too.
    pub(super) vkd3d_bug: Option<String>,
}

impl Case {
    /// Reads the directives in a shader's source.
    pub fn parse(source: &str) -> Result<Case, String> {
        let mut case = Case {
            source: source.into(),
            model: "6_0".into(),
            has_long_vectors: false,
            flags: Vec::new(),
            targets: vec![Target::Spirv, Target::Dxil],
            // Storage classes, interfaces and ops differ before and after SPIR-V 1.4, so one
            // version of Vulkan from each side runs.
            vulkan_versions: vec!["1.1".into(), "1.3".into()],
            groups: [1; 3],
            resources: Vec::new(),
            push_constants: String::new(),
            specialization_constants: Vec::new(),
            pipeline: Pipeline::default(),
            vkd3d_bug: None,
        };
        for mut words in split_directives(source) {
            let contents = Contents::take_from(&mut words)?;
            case.apply_directive(&words, contents)?;
        }

        if case.flags.is_empty() {
            case.flags.push(String::new());
        }
        if case
            .expectations()
            .iter()
            .all(|(_, expected)| expected.is_empty())
        {
            return Err("the case expects nothing: it needs a `=>`".into());
        }
        Ok(case)
    }

    /// Returns the runner's name for each buffer, counter and attachment, with the expected values
    /// of each of its elements.
    pub(super) fn expectations(&self) -> Vec<(String, &[Values])> {
        let mut expectations = Vec::new();
        for resource in &self.resources {
            let name = resource.register.to_string();
            expectations.push((name.clone(), resource.contents.expected.as_slice()));
            if let Some(counter) = &resource.counter {
                expectations.push((format!("{name}.counter"), counter.expected.as_slice()));
            }
        }
        for (name, contents) in &self.pipeline.attachments {
            expectations.push((name.to_string(), contents.expected.as_slice()));
        }
        expectations
    }

    fn apply_directive(&mut self, words: &[&str], contents: Contents) -> Result<(), String> {
        match *words {
            ["model", model] => self.model = model.replace('.', "_"),
            ["long", "vectors"] => self.has_long_vectors = true,
            ["flags", ref flags @ ..] => self.flags.push(flags.join(" ")),
            ["only", "spirv"] => self.targets = vec![Target::Spirv],
            ["only", "dxil"] => self.targets = vec![Target::Dxil],
            // The word "vkd3d" is the subject of the sentence that follows it.
            ["vkd3d", _, ..] => self.vkd3d_bug = Some(words.join(" ")),
            ["vulkan", version] => self.vulkan_versions = vec![version.into()],
            ["groups", groups] => self.groups = parse_extents(groups)?,
            ["push"] => self.push_constants = contents.initial_hex(),
            ["constant", id] => {
                let constant = (parse_number(id)?, contents.initial_hex());
                self.specialization_constants.push(constant);
            }
            ["counter"] => {
                let buffer = self
                    .resources
                    .last_mut()
                    .ok_or("a counter follows its buffer")?;
                buffer.counter = Some(contents);
            }
            ["instance", ref settings @ ..] => {
                let instance = resource::parse_instance(settings, &contents)?;
                self.last_scene()?.instances.push(instance);
            }
            ["triangles" | "boxes"] | ["triangles" | "boxes", "opaque"] => {
                self.last_scene()?.add_geometry(words, &contents)?;
            }
            _ => match Resource::parse(words, &contents)? {
                Some(resource) => self.resources.push(resource),
                None => self.pipeline.apply_directive(words, contents)?,
            },
        }
        Ok(())
    }

    /// Returns the last resource, which must be an acceleration structure.
    fn last_scene(&mut self) -> Result<&mut Resource, String> {
        match self.resources.last_mut() {
            Some(resource) if matches!(resource.kind, ResourceKind::Scene) => Ok(resource),
            _ => Err("an instance follows its scene".into()),
        }
    }
}

/// Returns the words of each directive. A line with two or more spaces after `//@` continues the
/// directive before it.
fn split_directives(source: &str) -> Vec<Vec<&str>> {
    let mut directives: Vec<Vec<&str>> = Vec::new();
    for line in source.lines() {
        let Some(text) = line.trim_start().strip_prefix("//@") else {
            continue;
        };
        match directives.last_mut() {
            Some(last) if text.starts_with("  ") => last.extend(text.split_whitespace()),
            _ => directives.push(text.split_whitespace().collect()),
        }
    }
    directives
}
