//! Finishes a module: drops unused declarations, writes the preamble, and joins the sections.

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction};
use rspirv::spirv::{AddressingModel, Capability, MemoryModel, Op, SourceLanguage, Word};

use super::{Writer, is_live, propagate_uses};
use crate::base::Result;
use crate::spirv::module::debug_marks::PlacedMark;
use crate::spirv::module::instruction::{Literal, Operand, encode, operand_ids, string_operand};
use crate::target::SpirvOptions;

/// A finished module. Its words are valid SPIR-V as they stand.
pub struct SpirvModule {
    pub words: Vec<Word>,
    /// The marks that [`crate::spirv::annotate`] has yet to turn into debug instructions.
    pub debug_marks: Vec<PlacedMark>,
}

impl Writer {
    /// Fails if the module exceeds a limit, or needs a feature that the options rule out.
    pub fn finish(mut self, options: &SpirvOptions) -> Result<SpirvModule> {
        self.check_limits()?;
        self.drop_unused_declarations();
        if self.entry_points.is_empty() {
            // Only a module that is made for a linker may lack entry points.
            self.need_capability(Capability::Linkage);
        }

        let mut module = self.preamble(options)?;
        let source = self.source_language();
        module.entry_points = self.entry_points;
        module.execution_modes = self.execution_modes.into_iter().collect();
        module.debug_string_source = self.strings;
        module.debug_string_source.push(source);
        module.debug_names = self.names;
        module.annotations = self.decorations;

        // The last two sections may hold opcodes that rspirv does not know, so they bypass it.
        let mut words = module.assemble();
        for instruction in &self.globals {
            encode(instruction, &mut words);
        }
        words.extend(self.functions);

        Ok(SpirvModule {
            words,
            debug_marks: self.debug_marks,
        })
    }

    /// Drops the globals and the imports that nothing uses, and the names and the decorations of
    /// everything that has been dropped.
    fn drop_unused_declarations(&mut self) {
        propagate_uses(&self.globals, &mut self.ids);
        let ids = &self.ids;
        let is_used = |id: Word| ids[id as usize].is_used;

        self.globals.retain(|global| is_live(global, ids));
        self.imports.retain(|&(_, id)| is_used(id));
        self.names.retain(|name| operand_ids(name).all(is_used));
        self.decorations
            .retain(|decoration| operand_ids(decoration).all(is_used));
    }

    /// A module with only its header, capabilities, extensions, imports and memory model.
    fn preamble(&mut self, options: &SpirvOptions) -> Result<dr::Module> {
        let mut module = dr::Module::default();
        let mut header = dr::ModuleHeader::new(self.next_id());
        header.set_version(1, options.env.spirv_minor());
        module.header = Some(header);

        let declared = self.features.resolve(options)?;
        for capability in declared.capabilities {
            let instruction = self.instruction(Op::Capability, vec![Literal(capability)]);
            module.capabilities.push(instruction);
        }
        for extension in declared.extensions {
            let instruction = self.instruction(Op::Extension, vec![string_operand(extension)]);
            module.extensions.push(instruction);
        }
        for (set, id) in std::mem::take(&mut self.imports) {
            let mut instruction = self.instruction(Op::ExtInstImport, vec![string_operand(set)]);
            instruction.result_id = Some(id);
            module.ext_inst_imports.push(instruction);
        }
        module.memory_model = Some(self.memory_model());
        Ok(module)
    }

    /// The `OpMemoryModel`, which follows from the capabilities.
    fn memory_model(&mut self) -> Instruction {
        let addressing = if self
            .features
            .has(Capability::PhysicalStorageBufferAddresses)
        {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let memory = if self.features.has(Capability::VulkanMemoryModel) {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        let operands = vec![
            Operand::AddressingModel(addressing),
            Operand::MemoryModel(memory),
        ];
        self.instruction(Op::MemoryModel, operands)
    }

    /// The `OpSource`. Its version is the shader model, so that 6.5 is written as 650.
    fn source_language(&mut self) -> Instruction {
        let version = 600 + 10 * Word::from(self.shader_model);
        let operands = vec![Literal(SourceLanguage::HLSL as Word), Literal(version)];
        self.instruction(Op::Source, operands)
    }
}
