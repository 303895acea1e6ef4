//! Remembers where a shader's buffers, members and casts are written, so that the playground can
//! light them up. A span means nothing without the source map, which an inventory outlives.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::buffer::{Buffer, BufferSource};
use super::casts::BufferCast;
use crate::base::{SourceMap, Span};
use crate::sema::Program;
use crate::sema::tree::GlobalId;

/// Some bytes of a file, as its author wrote it.
struct WrittenRange {
    file_name: String,
    bytes: Range<usize>,
}

/// The places of the names of all globals and fields, and of the casts that read a buffer.
pub struct SourcePlaces {
    by_span: FxHashMap<Span, WrittenRange>,
    global_names: FxHashMap<GlobalId, Span>,
}

impl SourcePlaces {
    pub fn new(program: &Program, sources: &SourceMap, casts: &[BufferCast]) -> SourcePlaces {
        let mut global_names = FxHashMap::default();
        for (id, global) in program.globals.iter() {
            global_names.insert(id, global.span);
        }

        let mut spans: Vec<Span> = global_names.values().copied().collect();
        spans.extend(casts.iter().map(|cast| cast.span));
        for ty in program.types.structs() {
            if let Some(id) = program.types.as_struct(ty) {
                for field in &program.types[id].fields {
                    spans.push(field.span);
                    spans.extend(field.bit_fields.iter().map(|bits| bits.span));
                }
            }
        }

        let mut by_span = FxHashMap::default();
        for span in spans {
            if let Some((file, range)) = sources.file_range(sources.site(span)) {
                let written = WrittenRange {
                    file_name: file.name().into(),
                    bytes: file.written_range(range),
                };
                by_span.insert(span, written);
            }
        }
        SourcePlaces {
            by_span,
            global_names,
        }
    }

    /// The bytes of a field's name or of a cast, if it is in the file `file_name`.
    pub fn in_file(&self, file_name: &str, span: Span) -> Option<Range<usize>> {
        let written = self.by_span.get(&span)?;
        if written.file_name == file_name {
            Some(written.bytes.clone())
        } else {
            None
        }
    }

    /// The span of a buffer's name, if the shader declares the buffer.
    pub fn name_of(&self, buffer: &Buffer) -> Option<Span> {
        match buffer.source? {
            BufferSource::Global(id) => self.global_names.get(&id).copied(),
            _ => None,
        }
    }
}
