//! What Direct3D 12's reflection says of a compiled shader or library.
//!
//! Engines are written against DXC's answers, so these are the same, even where DXC's are odd. The
//! comments name each such place.
//!
//! | File | Job |
//! |---|---|
//! | `description` | The public data |
//! | `input` | Finds the module to reflect in a container, a PDB or a reflection file |
//! | `bindings`, `buffers` | The resources, and the variables in those that are buffers |
//! | `types`, `type_names` | The types of those variables |
//! | `shader`, `library` | What only a shader has, and what only a library has |
//! | `code_usage` | Finds in the code what older metadata does not say is used |

mod bindings;
mod buffers;
mod code_usage;
pub mod description;
mod input;
mod library;
mod shader;
mod type_names;
mod types;

use self::description::{ProgramKind, ProgramReflection};
pub use self::input::reflect;
use super::ReadError;
use super::bitcode::Module;
use super::metadata::{self, DxilMetadata};
use super::program::Program;
use super::runtime_data::RuntimeData;
use super::type_layout::TypeLayouts;
use super::work_budget::WorkBudget;

/// A module that is being reflected.
struct Reflector<'a> {
    module: &'a Module,
    metadata: DxilMetadata<'a>,
    layouts: TypeLayouts,
    budget: WorkBudget,
}

/// Reflects a module. `runtime_data` is the contents of the `RDAT` part that goes with it.
fn reflect_program(
    program: Program,
    runtime_data: Option<&[u8]>,
) -> Result<ProgramReflection, ReadError> {
    let runtime_data = runtime_data.map(RuntimeData::read).transpose()?;
    let module = Module::read(program.bitcode)?;
    let reflector = Reflector {
        module: &module,
        metadata: DxilMetadata::read(&module)?,
        layouts: TypeLayouts::of(&module),
        budget: metadata::work_budget(&module),
    };

    let bindings = reflector.bindings()?;
    let (buffers, members) = reflector.buffers()?;
    let kind = match reflector.metadata.profile.stage {
        Some(stage) => ProgramKind::Shader(Box::new(reflector.shader(stage)?)),
        None => ProgramKind::Library(reflector.functions(runtime_data.as_ref(), &buffers)?),
    };
    Ok(ProgramReflection {
        creator: reflector.metadata.producer.map(str::to_owned),
        bindings,
        buffers,
        members,
        kind,
    })
}

impl Reflector<'_> {
    /// Pays for visiting this many bytes or items.
    fn spend(&self, amount: usize) -> Result<(), ReadError> {
        self.budget.spend(amount).ok_or_else(|| {
            ReadError::new("the module's reflection is out of proportion to its size")
        })
    }

    /// Pays for a copy of a name, and makes it.
    fn copy_name(&self, name: &str) -> Result<String, ReadError> {
        self.spend(1 + name.len())?;
        Ok(name.to_owned())
    }

    /// Encodes a `ShaderKind` with the module's shader model, as the header of a program does.
    fn version(&self, shader_kind: u32) -> u32 {
        let profile = self.metadata.profile;
        shader_kind << 16 | profile.major << 4 | profile.minor
    }
}
