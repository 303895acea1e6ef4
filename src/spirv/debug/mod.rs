//! Debug information for SPIR-V: sources, lines, and with `NonSemantic.Shader.DebugInfo.100` functions and variables.
//!
//! While the code is written, the emitter leaves an `OpNoLine` with operands before each IR instruction's own. Once the module
//! is finished, and what nothing uses has gone, [`annotate`] replaces those with what a debugger reads.

mod code;
mod describe;
mod sections;

use rspirv::spirv::{Op as Spirv, SourceLanguage, Word};

use self::describe::Describer;
use self::sections::{Additions, LONGEST_TEXT, instructions, opcode, pieces, push, text};
use super::module::writer::id_limit;
use crate::base::{Id as Handle, Result, SourceMap, Span};
use crate::ir::{Context, Loc, NameId};
use crate::reflect::{Locator, PRODUCER};
use crate::target::{Options, SpirvDebug};

/// An `OpNoLine`'s operands, as words.
struct Mark<'a> {
    /// The span of the function that it is in.
    function: Span,
    loc: Loc,
    shown: Option<Shown<'a>>,
}

struct Shown<'a> {
    name: NameId,
    subject: Word,
    kind: Subject,
    path: &'a [Word],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Value,
    Undefined,
    Variable,
}

impl Mark<'_> {
    fn read(operands: &[Word]) -> Mark<'_> {
        let (&[first, last, start, end, site], rest) =
            operands.split_first_chunk().expect("`mark` wrote it");
        let shown = rest
            .split_first_chunk()
            .map(|(&[name, subject, kind], path)| {
                let kind = [Subject::Value, Subject::Undefined, Subject::Variable][kind as usize];
                Shown {
                    name: Handle::new(name as usize),
                    subject,
                    kind,
                    path,
                }
            });
        let inlined_at = site.checked_sub(1).map(|site| Handle::new(site as usize));
        Mark {
            function: Span::new(first, last),
            loc: Loc {
                span: Span::new(start, end),
                inlined_at,
            },
            shown,
        }
    }
}

/// The module with what the options ask for in place of its marks.
pub fn annotate(
    module: &[Word],
    cx: &Context,
    sources: &SourceMap,
    options: &Options,
) -> Result<Vec<Word>> {
    let (wanted, locator) = (options.debug.spirv, Locator::new(sources, options));
    let (mut additions, main) = (Additions::to(module), locator.name(0).to_owned());
    let mut texts: Vec<_> = locator
        .texts()
        .filter(|_| wanted.contains(SpirvDebug::FILE))
        .collect();
    if !wanted.contains(SpirvDebug::SOURCE) {
        texts.iter_mut().for_each(|(_, text)| text.clear());
    }
    let arguments = options.debug.arguments.join(" ");
    // SPIR-V 1.0 has no place for it.
    if wanted.contains(SpirvDebug::TOOL) && module[1] > 1 << 16 {
        for line in [PRODUCER, &format!("dxc-cl-option: {main} {arguments}")] {
            push(
                &mut additions.processes,
                Spirv::ModuleProcessed,
                text(pieces(line, LONGEST_TEXT)[0]),
            );
        }
    }
    let functions = sections::functions(module);
    let code = match &cx.debug {
        Some(table) => code::rewrite(
            functions,
            &mut Describer::new(cx, table, locator, &mut additions, &texts, &arguments),
        ),
        None => {
            name_sources(&mut additions, module, &texts);
            code::rewrite(
                functions,
                &mut code::Lines {
                    locator,
                    additions: &mut additions,
                    told: None,
                },
            )
        }
    };
    let limit = id_limit(options.spirv.max_id);
    limit.check(additions.bound.into(), Span::NONE)?;
    Ok(additions.join(module, &code))
}

/// An `OpSource` for each file.
fn name_sources(additions: &mut Additions, module: &[Word], texts: &[(String, String)]) {
    let version = instructions(&module[sections::HEADER..])
        .find(|it| opcode(it) == Some(Spirv::Source))
        .map_or(0, |it| it[2]);
    for (name, source) in texts {
        let (file, pieces) = (additions.string(name), pieces(source, LONGEST_TEXT));
        let first = text(pieces[0]).filter(|_| !source.is_empty());
        push(
            &mut additions.sources,
            Spirv::Source,
            [SourceLanguage::HLSL as Word, version, file]
                .into_iter()
                .chain(first),
        );
        pieces[1..]
            .iter()
            .for_each(|piece| push(&mut additions.sources, Spirv::SourceContinued, text(piece)));
    }
}
