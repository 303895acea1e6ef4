//! What is known about a shader or a library besides its code.
//!
//! A [`ProgramInfo`] starts with the versions and the subobjects. Translation adds the entry points
//! and the resources, and [`super::analyze`] adds what follows from the optimized code. The
//! metadata and the container are then written from it.

use super::function_usage::FunctionUsage;
use super::resources::ResourceTable;
use super::shader_flags::ShaderFlags;
use super::signature::Signatures;
use super::stage_props::StageProps;
use super::subobjects::DxilSubobject;
use super::view_id::ViewIdState;
use crate::base::{Code, Diagnostic, Requirement, Result, Span};
use crate::dxil::shader_kind::ShaderKinds;
use crate::ir::{self, Context, EntryPoint, Library};
use crate::target::{Options, ShaderModel, Stage};

/// A module is for validator 1.8 unless its shader model is newer or the options ask for another.
const DEFAULT_VALIDATOR: u8 = 8;
/// The N of the newest validator 1.N that the options may ask for.
const NEWEST_VALIDATOR: u32 = 9;
const FIRST_VALIDATOR_WITH_SUBOBJECTS: u8 = 4;
/// Libraries for earlier shader models are only for linking offline.
const FIRST_LIBRARY_MODEL: u8 = 3;

/// Everything that is known about a shader or a library besides its code.
pub struct ProgramInfo<'a> {
    pub cx: &'a Context,
    /// What the IR declares for a library, such as its ray payload types.
    pub library: &'a Library,
    pub options: &'a Options,
    pub model: ShaderModel,
    /// The N of validator 1.N, whose formats and rules the module follows.
    pub validator_minor: u8,
    /// The entry points, in the order of their functions.
    pub entries: Vec<EntryInfo<'a>>,
    pub resources: ResourceTable,
    pub subobjects: Vec<DxilSubobject>,
    /// What each defined function uses, in the order of the functions.
    pub function_usages: Vec<FunctionUsage>,
    /// The shader flags of the whole module.
    pub flags: ShaderFlags,
    /// Which inputs each output depends on. A library has no such state.
    pub view_id_state: Option<ViewIdState>,
}

/// Everything that is known about one entry point besides its code.
pub struct EntryInfo<'a> {
    /// The entry point in the IR.
    pub source: &'a EntryPoint,
    /// The index of the entry point's function in the DXIL module.
    pub function: u32,
    /// The index of a hull shader's patch constant function in the DXIL module.
    pub patch_constant_function: Option<u32>,
    pub signatures: Signatures,
    pub stage_props: StageProps,
    /// The size of a ray's payload, a callable shader's data or a mesh's payload.
    pub payload_bytes: u32,
    /// The size of a hit shader's intersection attributes.
    pub attribute_bytes: u32,
    /// The size of the groupshared memory that the live code uses.
    pub groupshared_bytes: u32,
}

impl<'a> ProgramInfo<'a> {
    /// Starts the description of a module, with nothing known about its code yet.
    pub fn new(source: &'a ir::Module, options: &'a Options) -> Result<ProgramInfo<'a>> {
        let validator_minor = validator_minor(options)?;
        let model = options.profile.model;
        if options.profile.stage().is_none() && model.0 < FIRST_LIBRARY_MODEL {
            let what = format_args!("DXIL for `{}`, a profile for linking,", options.profile);
            let error = Diagnostic::unsupported(Span::NONE, what)
                .help("Direct3D loads libraries from `lib_6_3` on")
                .requires(Requirement::ShaderModel(FIRST_LIBRARY_MODEL));
            return Err(error.into());
        }

        let mut subobjects = Vec::new();
        for subobject in &source.library.subobjects {
            if validator_minor < FIRST_VALIDATOR_WITH_SUBOBJECTS {
                let message = "a subobject needs validator 1.4";
                let error = Diagnostic::error(Code::DxilUnavailable, subobject.span, message);
                return Err(error.into());
            }
            subobjects.push(DxilSubobject::of(subobject, options)?);
        }

        Ok(ProgramInfo {
            cx: &source.cx,
            library: &source.library,
            options,
            model,
            validator_minor,
            entries: Vec::new(),
            resources: ResourceTable::default(),
            subobjects,
            function_usages: Vec::new(),
            flags: ShaderFlags::empty(),
            view_id_state: None,
        })
    }

    /// Returns the stage of a shader, or `None` for a library.
    pub fn stage(&self) -> Option<Stage> {
        self.options.profile.stage()
    }

    /// Returns the one entry point of a shader, or `None` for a library.
    pub fn shader_entry(&self) -> Option<&EntryInfo<'a>> {
        match self.stage() {
            Some(_) => self.entries.first(),
            None => None,
        }
    }

    /// Returns the entry point whose function has this index, if there is one.
    pub fn entry_of(&self, function: u32) -> Option<&EntryInfo<'a>> {
        let position = self
            .entries
            .binary_search_by_key(&function, |entry| entry.function)
            .ok()?;
        Some(&self.entries[position])
    }

    /// Returns what the defined function with this index uses.
    pub fn usage_of(&self, function: u32) -> &FunctionUsage {
        let position = self
            .function_usages
            .partition_point(|usage| usage.function < function);
        &self.function_usages[position]
    }
}

impl EntryInfo<'_> {
    /// Returns the size of a thread group, if the stage has thread groups.
    pub fn num_threads(&self) -> Option<[u32; 3]> {
        if ShaderKinds::THREAD_GROUP.includes(self.source.stage) {
            self.source.threads
        } else {
            None
        }
    }
}

/// Returns the N of the validator 1.N that the options ask for. Version 0.0 says that no validator
/// is to see the module, which then has the default validator's formats.
fn validator_minor(options: &Options) -> Result<u8> {
    let model = options.profile.model;
    // Shader model 6.N needs at least validator 1.N.
    let supported = u32::from(model.0)..=NEWEST_VALIDATOR;
    match options.dxil.validator_version {
        None | Some((0, 0)) => Ok(DEFAULT_VALIDATOR.max(model.0)),
        Some((1, minor)) if supported.contains(&minor) => Ok(minor as u8),
        Some((major, minor)) => {
            let message =
                format!("shader model {model} cannot be written for validator {major}.{minor}");
            let help = format!(
                "`-validator-version` can be 1.{} or later, and the newest is 1.{NEWEST_VALIDATOR}",
                model.0
            );
            Err(Diagnostic::error(Code::CommandLine, Span::NONE, message)
                .help(help)
                .into())
        }
    }
}
