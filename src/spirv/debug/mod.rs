//! Adds debug information to a finished module.
//!
//! While the code is written, the emitter leaves a debug mark before the code of each IR
//! instruction. Debug instructions are made from those marks only afterwards, when dead code has
//! gone. So they describe only the code that is left.
//!
//! There are two formats. `lines.rs` writes SPIR-V's own `OpSource` and `OpLine`. `debug_info/`
//! writes `NonSemantic.Shader.DebugInfo.100`, which also has functions, inlined calls and
//! variables.

mod additions;
mod debug_info;
mod lines;
mod rewrite;
mod words;

use rspirv::spirv::Word;

use self::additions::Additions;
use self::debug_info::DebugInfo;
use self::lines::LineInfo;
use super::module::{SpirvModule, id_limit};
use crate::base::{Result, SourceMap, Span};
use crate::ir::Context;
use crate::reflect::{Locator, PRODUCER};
use crate::target::{Options, SpirvDebug};

/// Returns the module with the debug information that the options ask for.
pub fn annotate(
    module: &SpirvModule,
    cx: &Context,
    sources: &SourceMap,
    options: &Options,
) -> Result<SpirvModule> {
    let wanted = options.debug.spirv;
    let locator = Locator::new(sources, options);
    let files = files_to_record(&locator, wanted);
    let arguments = options.debug.arguments.join(" ");
    let mut additions = Additions::to(&module.words);

    // SPIR-V 1.0 has no `OpModuleProcessed`.
    if wanted.contains(SpirvDebug::TOOL) && options.spirv.env.spirv_minor() > 0 {
        additions.module_processed(PRODUCER);
        let main_file = locator.name(0);
        additions.module_processed(&format!("dxc-cl-option: {main_file} {arguments}"));
    }

    // The IR has a table of the source's variables only if the richer format is asked for.
    let functions: Vec<Word> = match &cx.debug {
        Some(table) => {
            let mut format = DebugInfo::new(cx, table, locator, &mut additions, &files, &arguments);
            rewrite::functions(module, &mut format)
        }
        None => {
            let mut format = LineInfo::new(locator, &mut additions, &files);
            rewrite::functions(module, &mut format)
        }
    };

    id_limit(options.spirv.max_id).check(additions.next_id().into(), Span::NONE)?;
    Ok(SpirvModule {
        words: additions.assemble(&functions),
        debug_marks: Vec::new(),
    })
}

/// The name and the text of each source file that is to be recorded, in the locator's order. The
/// text is empty if only names are asked for.
fn files_to_record(locator: &Locator, wanted: SpirvDebug) -> Vec<(String, String)> {
    if !wanted.contains(SpirvDebug::FILE) {
        return Vec::new();
    }
    let mut files: Vec<(String, String)> = locator.texts().collect();
    if !wanted.contains(SpirvDebug::SOURCE) {
        for (_, text) in &mut files {
            text.clear();
        }
    }
    files
}
