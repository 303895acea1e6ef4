//! Runs a case on lavapipe, as SPIR-V and as DXIL, and compares what it leaves in its buffers with what it expects.
//! DXIL gets there through dxil-spirv, and for a compute shader also through Direct3D 12 on vkd3d.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};

use super::case::{Case, Contents, Format, Kind, Resource, Sampler, Target};
use super::values::{hex, unhex};
use super::{OUTPUT, tools, try_compile};

/// What is added to a register to make its Vulkan binding. Counters take the numbers from 0.
const SHIFTS: [(char, u32); 4] = [('b', 100), ('t', 200), ('u', 300), ('s', 400)];

/// How a run ended that did not fail.
pub enum Outcome {
    /// Every buffer holds what is expected.
    Passed,
    /// It could not run, for this reason.
    Skipped(String),
}

/// Runs a shader whose `//@` lines give its inputs and its expected results. `tests/cases/README.md` describes them.
#[track_caller]
pub fn execute(source: &str) {
    if let Err(failure) = try_execute(source) {
        panic!("{failure}");
    }
}

/// [`execute`], with a failure as text.
pub fn try_execute(source: &str) -> Result<(), String> {
    let case = Case::parse(source)?;
    if expectations(&case).all(|(_, contents)| contents.after.is_empty()) {
        return Err("the case expects nothing: it needs a `=>`".into());
    }
    // While one back end is being changed, the other's runs can be left out.
    let skipped = match std::env::var("HLSLC_TEST_TARGET").as_deref() {
        Ok("spirv") => Some(Target::Dxil),
        Ok("dxil") => Some(Target::Spirv),
        _ => None,
    };
    for flags in &case.flags {
        for &target in case
            .targets
            .iter()
            .filter(|&&target| Some(target) != skipped)
        {
            for flags in configurations(&case, target, flags) {
                if let Outcome::Skipped(reason) = run(&case, source, &flags, tools::gpu_runner())? {
                    return Err(format!("with {flags}: {reason}"));
                }
            }
        }
    }
    Ok(())
}

/// Runs a case's DXIL through Direct3D 12. `None` stands for a case that has no compute shader in DXIL.
pub fn try_execute_on_direct3d(source: &str) -> Option<Result<Outcome, String>> {
    let case = Case::parse(source).ok()?;
    if !case.targets.contains(&Target::Dxil) || case.pipeline.stages()[0].prefix != "cs" {
        return None;
    }
    let skipped = |reason: &str| Some(Ok(Outcome::Skipped(reason.into())));
    if std::env::var("HLSLC_TEST_TARGET").as_deref() == Ok("spirv") {
        return skipped("HLSLC_TEST_TARGET is spirv");
    }
    for flags in case
        .flags
        .iter()
        .flat_map(|flags| configurations(&case, Target::Dxil, flags))
    {
        let Some(runner) = tools::direct3d_runner() else {
            return skipped("vkd3d is not installed");
        };
        match (run(&case, source, &flags, runner), &case.vkd3d_fault) {
            (Ok(Outcome::Passed), _) => {}
            (Err(_), Some(fault)) => return skipped(fault),
            (other, _) => return Some(other),
        }
    }
    Some(Ok(Outcome::Passed))
}

fn configurations(case: &Case, target: Target, flags: &str) -> Vec<String> {
    if target == Target::Dxil {
        let is_shared = |flag: &&str| !flag.starts_with("-fvk-") && !flag.starts_with("-fspv-");
        return vec![
            flags
                .split_whitespace()
                .filter(is_shared)
                .collect::<Vec<_>>()
                .join(" "),
        ];
    }
    let shifts = SHIFTS
        .map(|(class, shift)| format!("-fvk-{class}-shift {shift} 0"))
        .join(" ");
    let layout = if case.targets.contains(&Target::Dxil) {
        "-fvk-use-dx-layout"
    } else {
        ""
    };
    case.vulkan
        .iter()
        .map(|version| format!("-spirv -fspv-target-env=vulkan{version} {layout} {shifts} {flags}"))
        .collect()
}

fn name(resource: &Resource) -> String {
    format!("{}{}", resource.class, resource.number)
}

/// Each buffer under the runner's name for it.
fn expectations(case: &Case) -> impl Iterator<Item = (String, &Contents)> {
    let own = case
        .resources
        .iter()
        .map(|resource| (name(resource), &resource.contents));
    let counters = case
        .resources
        .iter()
        .filter_map(|r| Some((format!("{}.counter", name(r)), r.counter.as_ref()?)));
    own.chain(counters).chain(
        case.pipeline
            .attachments
            .iter()
            .map(|(name, contents)| (name.to_string(), contents)),
    )
}

fn run(case: &Case, source: &str, flags: &str, mut runner: Command) -> Result<Outcome, String> {
    let (mut modules, mut shaders) = (Vec::new(), Vec::new());
    for stage in case.pipeline.stages() {
        // One library holds all the stages of ray tracing.
        if stage.prefix != "lib" || modules.is_empty() {
            let entry = if stage.prefix == "lib" {
                String::new()
            } else {
                format!("-E {}", stage.entry)
            };
            modules.push(try_compile(
                source,
                &format!("-T {}_{} {entry} {flags}", stage.prefix, case.model),
            )?);
        }
        let path = modules[modules.len() - 1].folder.path().join(OUTPUT);
        shaders.push(json!({ "path": path, "stage": stage.bit, "entry": stage.entry, "constants": case.constants }));
    }
    let mut counters = 0..;
    let resources = case
        .resources
        .iter()
        .map(|r| describe(r, r.counter.as_ref().and_then(|_| counters.next())));
    let job = json!({
        "shaders": shaders,
        "resources": resources.collect::<Json>(),
        "push_constants": case.push_constants,
        "groups": case.groups,
        "draw": case.pipeline.draw,
        "trace": case.pipeline.trace,
    });
    let path = modules[0].folder.path().join("job.json");
    fs::write(&path, job.to_string()).expect("a temporary file");

    let printed =
        tools::run(runner.arg(path)).map_err(|failure| format!("with {flags}: {failure}"))?;
    let left: BTreeMap<String, Vec<String>> =
        match serde_json::from_str(printed.lines().last().unwrap_or_default())
            .expect("the runner prints JSON")
        {
            Json::String(reason) => return Ok(Outcome::Skipped(reason)),
            buffers => serde_json::from_value(buffers).expect("the runner prints buffers"),
        };
    for (name, contents) in expectations(case) {
        for (index, expected) in contents.after.iter().enumerate() {
            let element = if contents.after.len() > 1 {
                format!("[{index}]")
            } else {
                String::new()
            };
            expected
                .check(&unhex(&left[&name][index]))
                .map_err(|fault| format!("with {flags}:\n{name}{element} {fault}"))?;
        }
    }
    Ok(Outcome::Passed)
}

fn image(format: Format, [width, height, mips]: [u32; 3]) -> Json {
    json!({ "width": width, "height": height, "mips": mips, "texel_size": format.1 })
}

fn sampler(Sampler { linear, compares }: Sampler) -> Json {
    let (filter, clamp) = (i32::from(linear), 2);
    json!({
        "min_filter": filter, "mag_filter": filter, "address": clamp, "compare": i32::from(compares),
        "min_lod": 0, "max_lod": 1000, "lod_bias": 0,
    })
}

fn describe(resource: &Resource, counter_binding: Option<u32>) -> Json {
    let is_writable = i32::from(resource.class == 'u');
    // The `VkDescriptorType`, and what goes with it.
    let (descriptor, format, image, sampler) = match resource.kind {
        Kind::Sampler(state) => (0, 0, None, Some(sampler(state))),
        Kind::Combined(format, size, state) => {
            (1, format.0, Some(image(format, size)), Some(sampler(state)))
        }
        Kind::Texture(format, size) => (2 + is_writable, format.0, Some(image(format, size)), None),
        Kind::Typed(format) => (4 + is_writable, format.0, None, None),
        Kind::Scene => (1_000_150_000, 0, None, None),
        Kind::Memory => (if resource.class == 'b' { 6 } else { 7 }, 0, None, None),
    };
    // An output that is given no contents starts as a pattern, so that a missing store of 0 shows.
    let elements: Vec<String> = match &resource.contents {
        Contents { before, .. } if !before.is_empty() => {
            before.iter().map(|values| hex(&values.bytes())).collect()
        }
        Contents { after, .. } if !after.is_empty() => after
            .iter()
            .map(|values| "cd".repeat(values.size()))
            .collect(),
        _ => vec![String::new()],
    };
    let shift = SHIFTS
        .iter()
        .find(|row| row.0 == resource.class)
        .expect("every class has a shift")
        .1;
    json!({
        "name": name(resource), "descriptor": descriptor, "set": 0, "binding": resource.number + shift,
        "counter_binding": counter_binding, "register": [resource.class, 0, resource.number],
        "format": format, "elements": elements, "image": image, "sampler": sampler, "instances": resource.instances,
        "pointers": resource.contents.before.first().map_or(&[][..], |values| &values.pointers),
    })
}
