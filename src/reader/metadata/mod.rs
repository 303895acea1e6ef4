//! Reads DXIL's own metadata, which describes a module's interface, into plain data.
//!
//! `dxil::metadata` writes the same formats, and shows an example of each. Enumerations keep DXIL's
//! numbers. Tags that are not known are skipped, because later versions of DXIL add some.
//!
//! | File | Job |
//! |---|---|
//! | `entry_points` | Each entry point, with the settings of its stage |
//! | `signatures` | The inputs and outputs of an entry point |
//! | `resources` | The SRVs, UAVs, constant buffers and samplers |
//! | `annotations` | The names, offsets and HLSL types of the fields of structs |
//! | `node` | Walks tuples within a budget |

#![expect(dead_code, reason = "reflection and the listing do not read it all")]

mod annotations;
mod entry_points;
mod node;
mod resources;
mod signatures;

use rustc_hash::FxHashMap;

pub use self::annotations::*;
pub use self::entry_points::*;
use self::node::Node;
pub use self::resources::*;
pub use self::signatures::*;
use super::ReadError;
use super::bitcode::{Constant, Metadata, Module, TypeId};
use super::work_budget::WorkBudget;
use crate::dxil::ShaderFlags;
use crate::target::Stage;

/// What the named metadata of a module says.
#[derive(Debug)]
pub struct DxilMetadata<'a> {
    /// The name of the compiler.
    pub producer: Option<&'a str>,
    pub profile: StoredProfile,
    /// The major and minor version of the validator that the module is for. 0.0 means the newest.
    pub validator_version: (u32, u32),
    /// There is at least one record. A shader has no more. A library's first record stands for no
    /// function, and has the flags of the whole library.
    pub entry_points: Vec<EntryRecord<'a>>,
    pub resources: ResourceLists<'a>,
    pub annotations: FxHashMap<TypeId, StructAnnotation<'a>>,
    /// The counts of instructions, by DXC's names for them. A count of 0 is left out.
    pub counters: FxHashMap<&'a str, u32>,
    /// The words of `dx.viewIdState`. There are none if the module lacks it.
    pub view_id_state: Vec<u32>,
}

/// The profile that a module was compiled for, such as `ps_6_0`.
#[derive(Clone, Copy, Debug)]
pub struct StoredProfile {
    /// A library has no stage.
    pub stage: Option<Stage>,
    pub major: u32,
    pub minor: u32,
}

impl<'a> DxilMetadata<'a> {
    pub fn read(module: &'a Module) -> Result<DxilMetadata<'a>, ReadError> {
        let reader = NamedReader {
            module,
            budget: work_budget(module),
        };
        let profile = reader.read("dx.shaderModel", read_profile)?;
        let entry_points = reader.read("dx.entryPoints", |records| {
            read_entry_points(records, profile)
        })?;
        // The first entry point has the resources, which `dx.resources` only repeats.
        let resources = reader.read("dx.entryPoints", |records| {
            read_resource_lists(records.first()?.optional_node(RESOURCES_OPERAND)?)
        })?;
        Ok(DxilMetadata {
            producer: reader.read("llvm.ident", read_producer)?,
            profile,
            validator_version: reader.read("dx.valver", read_validator_version)?,
            entry_points,
            resources,
            annotations: reader.read("dx.typeAnnotations", read_annotations)?,
            counters: reader.read("dx.counters", read_counters)?,
            view_id_state: reader.read("dx.viewIdState", read_view_id_state)?,
        })
    }

    /// The record of a shader's entry point, or of a library as a whole.
    pub fn main_record(&self) -> &EntryRecord<'a> {
        &self.entry_points[0]
    }

    /// Whether the 16-bit types have 16 bits. Otherwise they are the minimum-precision types.
    pub fn has_native_16bit(&self) -> bool {
        self.main_record().flags.contains(ShaderFlags::NATIVE_16BIT)
    }

    /// Whether the metadata says which constants and signature components the code uses. That is
    /// new in validator 1.5.
    pub fn records_usage(&self) -> bool {
        self.validator_version.0 == 0 || self.validator_version >= (1, 5)
    }

    /// The count of instructions with this name, such as `tex_load`.
    pub fn counter(&self, name: &str) -> u32 {
        self.counters.get(name).copied().unwrap_or(0)
    }
}

/// The budget for one walk over a module's metadata, types and code.
pub fn work_budget(module: &Module) -> WorkBudget {
    let mut size = module.values.len() + module.instructions.len();
    for (_, node) in module.metadata.iter() {
        size += match node {
            Metadata::String(bytes) => bytes.len(),
            Metadata::Tuple { operands, .. } => operands.len(),
            _ => 1,
        };
    }
    for (_, ty) in module.types.iter() {
        size += ty.parts().count() + ty.struct_name().unwrap_or_default().len();
    }
    WorkBudget::for_size(size)
}

/// Reads lists of named metadata, and names the list in the error if one is damaged.
struct NamedReader<'a> {
    module: &'a Module,
    budget: WorkBudget,
}

impl<'a> NamedReader<'a> {
    /// Gives `read` the operands of the list `name`, of which a list that is absent has none.
    fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&[Node<'a, '_>]) -> Option<T>,
    ) -> Result<T, ReadError> {
        let operands = self.module.named(name).iter();
        let nodes: Option<Vec<Node>> = operands
            .map(|&id| Node::new(self.module, id, &self.budget))
            .collect();
        nodes
            .and_then(|nodes| read(&nodes))
            .ok_or_else(|| ReadError::new(format!("the metadata `{name}` is missing or damaged")))
    }
}

fn read_profile(operands: &[Node]) -> Option<StoredProfile> {
    let node = operands.first()?;
    let stage = match node.string(0)? {
        "lib" => None,
        prefix => Some(Stage::all().find(|stage| stage.prefix() == prefix)?),
    };
    Some(StoredProfile {
        stage,
        major: node.word(1)?,
        minor: node.word(2)?,
    })
}

fn read_producer<'a>(operands: &[Node<'a, '_>]) -> Option<Option<&'a str>> {
    Some(operands.first().and_then(|node| node.string(0)))
}

fn read_validator_version(operands: &[Node]) -> Option<(u32, u32)> {
    match operands.first() {
        Some(node) => Some((node.word(0)?, node.word(1)?)),
        None => Some((1, 0)),
    }
}

fn read_counters<'a>(operands: &[Node<'a, '_>]) -> Option<FxHashMap<&'a str, u32>> {
    let mut counters = FxHashMap::default();
    if let Some(node) = operands.first() {
        for index in (0..node.len()).step_by(2) {
            counters.insert(node.string(index)?, node.word(index + 1)?);
        }
    }
    Some(counters)
}

fn read_view_id_state(operands: &[Node]) -> Option<Vec<u32>> {
    let Some(node) = operands.first() else {
        return Some(Vec::new());
    };
    let module = node.module;
    match module.constant(node.value(0)?)? {
        Constant::Null => Some(Vec::new()),
        Constant::Data(words) => words.iter().map(|&word| word.try_into().ok()).collect(),
        Constant::Aggregate(words) => words
            .iter()
            .map(|&word| module.integer(word)?.try_into().ok())
            .collect(),
        _ => None,
    }
}
