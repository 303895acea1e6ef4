//! Collects the flags of one compile, and validates them into a job.

use std::ffi::OsString;

use super::ContainerEdits;
use super::flags::{FlagUse, include_folder, table, usage_error};
use super::reports::WarningFlags;
use crate::base::Result;
use crate::target::{
    DebugLevel, Extras, LanguageVersion, Options, Profile, ProfileKind, ShaderModel, SpirvDebug,
    Target,
};

/// The pairs of flags of which a compile may have only one.
const EXCLUSIVE: [(&str, &str); 12] = [
    ("-Zpr", "-Zpc"),
    ("-Zi", "-Zs"),
    ("-Zss", "-Zsb"),
    ("-Gfa", "-Gfp"),
    ("-setprivate", "-Qstrip_priv"),
    ("-setprivate", "-Qpdb_in_private"),
    ("-Qpdb_in_private", "-Qstrip_priv"),
    ("-spirv", "-setprivate"),
    ("-spirv", "-setrootsignature"),
    ("-spirv", "-verifyrootsignature"),
    ("-pack-optimized", "-pack-prefix-stable"),
    ("-fvk-use-dx-layout", "-fvk-use-gl-layout"),
];

/// The flags of a compile, as far as they have been read. What one flag means may depend on others
/// that follow it, so nothing is validated until [`Request::job`].
#[derive(Clone)]
pub struct Request {
    pub options: Options,
    pub container_edits: ContainerEdits,
    pub warnings: WarningFlags,
    /// Reports stop after this many errors.
    pub error_limit: usize,
    /// Whether debug information stays out of the container, unless `-Qembed_debug` is given.
    pub separates_debug_info: bool,
    /// Whether an entry point other than `main` may be chosen under `-T`. DXC would report an
    /// error.
    pub infers_entry: bool,
    /// Every flag that has been applied, in order.
    pub flags: Vec<FlagUse>,
}

/// The complete and consistent settings of one compile.
#[derive(Clone, Debug)]
pub struct Job {
    pub options: Options,
    pub container_edits: ContainerEdits,
    pub warnings: WarningFlags,
    /// Reports stop after this many errors.
    pub error_limit: usize,
}

impl Default for Request {
    /// Without `-T`, a file is read as a library of the newest model, which may use anything.
    fn default() -> Request {
        let profile = Profile {
            kind: ProfileKind::Library,
            model: ShaderModel::NEWEST,
        };
        Request {
            options: Options::new(Target::Dxil, profile),
            container_edits: ContainerEdits::default(),
            warnings: WarningFlags::default(),
            error_limit: 20,
            separates_debug_info: false,
            infers_entry: false,
            flags: Vec::new(),
        }
    }
}

impl Request {
    /// Obeys a flag of [`table`].
    pub fn apply(&mut self, flag: FlagUse) -> Result<()> {
        (table::named(flag.spec.name).apply)(self, &flag)?;
        self.flags.push(flag);
        Ok(())
    }

    /// Applies the flag `name` as if it had been the last on the command line.
    pub fn set(&mut self, name: &str, values: &[&str]) -> Result<()> {
        self.apply(FlagUse {
            spec: &table::named(name).spec,
            values: values.iter().map(OsString::from).collect(),
        })
    }

    /// Whether the flag `name` has been given.
    pub fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.spec.name == name)
    }

    /// Checks that the flags agree, and works out the options that depend on several of them.
    pub fn job(&self) -> Result<Job> {
        let mut options = self.options.clone();
        if options.backward_compatible && !self.has("-HV") {
            options.version = LanguageVersion::V2016;
        }
        self.validate(&options)?;

        // Until shader model 5.1, an unused resource kept its register. DXC keeps that rule when it
        // raises such a profile to 6.0.
        options.dxil.reserve_unused |= self.names_profile_before_5_1();

        if options.debug.level != DebugLevel::None {
            options.debug.arguments = self.recorded_arguments();
        }
        if self.container_edits.has_pdb_as_private_data {
            options.extras |= Extras::PDB;
        }
        if options.debug.level == DebugLevel::Full {
            options.debug.embed |= !self.separates_debug_info;
            if options.debug.spirv.is_empty() {
                options.debug.spirv = SpirvDebug::all() - SpirvDebug::VULKAN;
            }
        }
        Ok(Job {
            options,
            container_edits: self.container_edits.clone(),
            warnings: self.warnings.clone(),
            error_limit: self.error_limit,
        })
    }

    fn names_profile_before_5_1(&self) -> bool {
        let last_profile = self.flags.iter().rfind(|flag| flag.spec.name == "-T");
        let Some(Ok(name)) = last_profile.map(|flag| flag.text(0)) else {
            return false;
        };
        ["_4_0", "_4_1", "_5_0"]
            .iter()
            .any(|model| name.ends_with(model))
    }

    /// The flags as debug information records them, so that a debugger can compile again. The paths
    /// that `-fdebug-prefix-map` hides do not appear.
    fn recorded_arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        for flag in &self.flags {
            match flag.spec.name {
                "-fdebug-prefix-map" => {}
                "-I" => {
                    let folder = include_folder(flag);
                    let folder = folder.to_string_lossy();
                    arguments.push("-I".into());
                    arguments.push(self.options.debug.recorded_name(&folder));
                }
                "--virtual-dir" => {
                    let value = flag.values[0].to_string_lossy();
                    let (name, folder) = value.split_once('=').unwrap_or_default();
                    let folder = self.options.debug.recorded_name(folder);
                    arguments.push("--virtual-dir".into());
                    arguments.push(format!("{name}={folder}"));
                }
                _ => arguments.extend(flag.words()),
            }
        }
        arguments
    }

    fn validate(&self, options: &Options) -> Result<()> {
        for (first, second) in EXCLUSIVE {
            if self.has(first) && self.has(second) {
                return Err(
                    usage_error(format!("`{first}` and `{second}` contradict each other")).into(),
                );
            }
        }
        let allows_16bit =
            options.profile.model >= ShaderModel(2) && options.version >= LanguageVersion::V2018;
        let message = if options.native_16bit && !allows_16bit {
            "`-enable-16bit-types` needs shader model 6.2 and `-HV 2018`, or later ones"
        } else if options.backward_compatible && options.version > LanguageVersion::V2016 {
            "`-Gec` means HLSL 2016, and `-HV` names a later version"
        } else if options.debug.embed && options.debug.level != DebugLevel::Full {
            "`-Qembed_debug` needs `-Zi`"
        } else if options.debug.hash_sources && options.debug.level == DebugLevel::None {
            "`-Zss` needs `-Zi` or `-Zs`"
        } else if self.container_edits.has_pdb_as_private_data
            && (options.debug.level == DebugLevel::None || options.target == Target::Spirv)
        {
            "`-Qpdb_in_private` needs DXIL, with `-Zi` or `-Zs`"
        } else {
            return Ok(());
        };
        Err(usage_error(message).into())
    }
}
