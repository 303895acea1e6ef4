//! What is known about a shader or a library besides its code.

use super::dependence::Dependence;
use super::flags::Flags;
use super::kind::Kinds;
use super::resources::Resources;
use super::signature::Signatures;
use super::state::State;
use super::subobjects::Subobject;
use super::usage::Usage;
use crate::base::{Code, Diagnostic, Result, Span};
use crate::ir::{Context, EntryPoint, Library};
use crate::target::{Options, ShaderModel, Stage};

/// Unless it is asked for another, a module is for validator 1.8, the first that knows every shader model here.
const DEFAULT_VALIDATOR: u8 = 8;
const NEWEST_VALIDATOR: u32 = 9;

pub struct Program<'a> {
    pub cx: &'a Context,
    pub library: &'a Library,
    pub options: &'a Options,
    pub model: ShaderModel,
    /// The N of validator 1.N, whose formats and rules the module follows.
    pub validator: u8,
    /// In the order of their functions.
    pub entries: Vec<Entry<'a>>,
    pub resources: Resources,
    pub subobjects: Vec<Subobject>,
    /// Of each function that is defined, in order.
    pub usages: Vec<Usage>,
    pub flags: Flags,
    /// A library has none.
    pub dependence: Option<Dependence>,
}

pub struct Entry<'a> {
    pub point: &'a EntryPoint,
    /// Indices of functions in the DXIL module.
    pub function: u32,
    pub patch_function: Option<u32>,
    pub signatures: Signatures,
    pub state: State,
    /// The size of a ray's payload, a callable shader's data or a mesh's payload.
    pub payload_bytes: u32,
    pub attribute_bytes: u32,
    pub group_bytes: u32,
}

impl<'a> Program<'a> {
    /// A library has none.
    pub fn stage(&self) -> Option<Stage> {
        self.options.profile.stage()
    }

    /// The entry point of what is not a library.
    pub fn shader(&self) -> Option<&Entry<'a>> {
        self.stage().and(self.entries.first())
    }

    pub fn entry_of(&self, function: u32) -> Option<&Entry<'a>> {
        self.entries
            .binary_search_by_key(&function, |entry| entry.function)
            .ok()
            .map(|at| &self.entries[at])
    }

    pub fn usage_of(&self, function: u32) -> &Usage {
        &self.usages[self
            .usages
            .partition_point(|usage| usage.function < function)]
    }
}

impl Entry<'_> {
    pub fn threads(&self) -> Option<[u32; 3]> {
        self.point
            .threads
            .filter(|_| Kinds::GROUPS.has(self.point.stage))
    }
}

/// Version 0.0 says that no validator is to see the module, which then has the default's formats.
pub fn validator(options: &Options) -> Result<u8> {
    let model = options.profile.model;
    match options.dxil.validator_version {
        None | Some((0, 0)) => Ok(DEFAULT_VALIDATOR),
        Some((1, minor)) if (model.0.into()..=NEWEST_VALIDATOR).contains(&minor) => Ok(minor as u8),
        Some((major, minor)) => {
            let message =
                format!("shader model {model} cannot be written for validator {major}.{minor}");
            let help = format!(
                "`-validator-version` can be from 1.{} to 1.{NEWEST_VALIDATOR}",
                model.0
            );
            Err(Diagnostic::error(Code::CommandLine, Span::NONE, message)
                .help(help)
                .into())
        }
    }
}
