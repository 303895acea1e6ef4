//! What the flags of one compile have said, and the job that they add up to.

use std::ffi::OsString;

use super::flags::{Given, table, usage};
use super::{Goal, Job, WarningFlags};
use crate::base::Result;
use crate::target::{
    DebugLevel, LanguageVersion, Options, Profile, ProfileKind, ShaderModel, SpirvDebug, Target,
};

/// The flags of which a compile may have only one.
const EXCLUSIVE: [&[&str]; 6] = [
    &["-Zpr", "-Zpc"],
    &["-Zi", "-Zs"],
    &["-Zss", "-Zsb"],
    &["-Gfa", "-Gfp"],
    &["-pack-optimized", "-pack-prefix-stable"],
    &["-fvk-use-dx-layout", "-fvk-use-gl-layout"],
];

#[derive(Clone)]
pub struct Request {
    pub options: Options,
    pub warnings: WarningFlags,
    pub error_limit: usize,
    /// Whether the debug information stays out of the container, unless `-Qembed_debug` says otherwise.
    pub parts_debug: bool,
    /// Whether an entry point other than `main` may be found under `-T`. DXC would report an error.
    pub infers_entry: bool,
    pub given: Vec<Given>,
}

impl Default for Request {
    /// Without `-T`, a file is read as a library, which may use anything.
    fn default() -> Request {
        Request {
            options: Options::new(
                Target::Dxil,
                Profile {
                    kind: ProfileKind::Library,
                    model: ShaderModel::NEWEST,
                },
            ),
            warnings: WarningFlags::default(),
            error_limit: 20,
            parts_debug: false,
            infers_entry: false,
            given: Vec::new(),
        }
    }
}

impl Request {
    /// Obeys a flag of [`table`].
    pub fn apply(&mut self, given: Given) -> Result<()> {
        (table::named(given.flag.name).apply)(self, &given)?;
        self.given.push(given);
        Ok(())
    }

    /// As if the flag had been given last.
    pub fn set(&mut self, name: &str, values: &[&str]) -> Result<()> {
        self.apply(Given {
            flag: &table::named(name).usage,
            values: values.iter().map(OsString::from).collect(),
        })
    }

    pub fn has(&self, flag: &str) -> bool {
        self.given.iter().any(|given| given.flag.name == flag)
    }

    pub fn job(&self, goal: Goal) -> Result<Job> {
        let mut options = self.options.clone();
        if options.backward_compatible && !self.has("-HV") {
            options.version = LanguageVersion::V2016;
        }
        self.check(&options)?;
        // Until shader model 5.1, an unused resource kept its register. DXC keeps that rule as it raises the profile to 6.0.
        let profile = self
            .given
            .iter()
            .rfind(|given| given.flag.name == "-T")
            .and_then(|given| given.text(0).ok());
        options.dxil.reserve_unused |= profile.is_some_and(|name| {
            ["_4_0", "_4_1", "_5_0"]
                .iter()
                .any(|old| name.ends_with(old))
        });
        let debug = &mut options.debug;
        if debug.level != DebugLevel::None {
            let words = |given: &Given| match given.flag.name {
                "-fdebug-prefix-map" => Vec::new(),
                "-I" => vec![
                    "-I".into(),
                    debug.recorded_name(&given.values[0].to_string_lossy()),
                ],
                _ => given.words(),
            };
            debug.arguments = self.given.iter().flat_map(words).collect();
        }
        if debug.level == DebugLevel::Full {
            debug.embed |= !self.parts_debug;
            if debug.spirv.is_empty() {
                debug.spirv = SpirvDebug::all() - SpirvDebug::VULKAN;
            }
        }
        Ok(Job {
            options,
            warnings: self.warnings.clone(),
            goal,
            error_limit: self.error_limit,
        })
    }

    fn check(&self, options: &Options) -> Result<()> {
        for group in EXCLUSIVE {
            let mut used = group.iter().filter(|name| self.has(name));
            if let (Some(first), Some(second)) = (used.next(), used.next()) {
                return Err(
                    usage(format!("`{first}` and `{second}` contradict each other")).into(),
                );
            }
        }
        let Options {
            native_16bit,
            profile,
            version,
            debug,
            ..
        } = options;
        let needs = [
            (
                *native_16bit
                    && (profile.model < ShaderModel(2) || *version < LanguageVersion::V2018),
                "`-enable-16bit-types` needs shader model 6.2 and `-HV 2018`, or later ones",
            ),
            (
                options.backward_compatible && *version > LanguageVersion::V2016,
                "`-Gec` means HLSL 2016, and `-HV` names a later version",
            ),
            (
                debug.embed && debug.level != DebugLevel::Full,
                "`-Qembed_debug` needs `-Zi`",
            ),
            (
                debug.hash_sources && debug.level == DebugLevel::None,
                "`-Zss` needs `-Zi` or `-Zs`",
            ),
        ];
        needs
            .into_iter()
            .find(|(is_unmet, _)| *is_unmet)
            .map_or(Ok(()), |(_, message)| Err(usage(message).into()))
    }
}
