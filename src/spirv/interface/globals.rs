//! Declares the globals that hold a value in its own type, such as groupshared variables, statics
//! and constant tables. Each is declared on first use.

use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use rustc_hash::FxHashMap;

use crate::base::{Result, limits};
use crate::ir::{Constant, Context, Global, GlobalId, GlobalKind, Value};
use crate::spirv::module::{IdList, composite};
use crate::spirv::types::{AccessChain, Builder, TypedId};
use crate::target::Stage;
use crate::types::Ty;

/// A constant table that is too long for one `OpConstantComposite` becomes an array of chunks, each
/// of this many elements. It is a power of two, so that a shift and a mask split an index.
const CHUNK_LENGTH: u32 = 1 << 15;

/// The words of an `OpConstantComposite` besides its parts.
const CONSTANT_HEADER_WORDS: u64 = 3;

/// The variables that have been declared.
#[derive(Default)]
pub struct Globals {
    /// The key has the class because one groupshared variable may be the payload of one entry point
    /// and ordinary groupshared memory in another.
    variables: FxHashMap<(GlobalId, StorageClass), Word>,
}

impl Globals {
    /// The variable of a global, if the code uses it and its storage class is one of descriptors.
    pub fn descriptor_variable(&self, id: GlobalId) -> Option<Word> {
        use StorageClass::{StorageBuffer, Uniform, UniformConstant};

        [UniformConstant, Uniform, StorageBuffer]
            .into_iter()
            .find_map(|class| self.variables.get(&(id, class)).copied())
    }

    /// The part at `path` of a global that lives in this storage class.
    pub fn access_chain(
        &mut self,
        b: &mut Builder,
        id: GlobalId,
        class: StorageClass,
        path: &[TypedId],
    ) -> Result<AccessChain> {
        let cached = self.variables.entry((id, class));
        let variable = *cached.or_insert_with(|| declare_variable(b, id, class));

        let global = &b.cx.globals[id];
        if oversized_table(b.cx, global).is_none() {
            return Ok(AccessChain::new(class, variable, global.ty).follow(b, path));
        }

        // A table in chunks has no SPIR-V value as a whole, so it must be indexed.
        let Some((index, rest)) = path.split_first() else {
            return Err(limits::SPIRV_WORDS.exceeded(b.writer.span).into());
        };
        let shift = b.uint(CHUNK_LENGTH.ilog2());
        let chunk = b.op(Op::ShiftRightLogical, Ty::UINT, &[index.id, shift]);
        let mask = b.uint(CHUNK_LENGTH - 1);
        let position = b.op(Op::BitwiseAnd, Ty::UINT, &[index.id, mask]);

        let element = AccessChain::new(class, variable, b.cx.types.part(global.ty, 0))
            .with_outer_index(chunk.id)
            .with_outer_index(position.id);
        Ok(element.follow(b, rest))
    }
}

fn declare_variable(b: &mut Builder, id: GlobalId, class: StorageClass) -> Word {
    let global = &b.cx.globals[id];
    let variable = match oversized_table(b.cx, global) {
        Some(elements) => declare_chunked_table(b, elements),
        None => {
            let initializer = initializer(b, global);
            b.variable(class, global.ty, initializer)
        }
    };
    describe_variable(b, variable, id, class);
    variable
}

/// Gives the variable of the global `id` its name and its decorations.
pub(super) fn describe_variable(
    b: &mut Builder,
    variable: Word,
    id: GlobalId,
    class: StorageClass,
) {
    let global = &b.cx.globals[id];
    b.writer.name(variable, &global.name);
    b.add_global_decorations(variable, id);

    // Inline SPIR-V can declare an input, and Vulkan cannot interpolate an integer.
    let numeric = b.cx.types.innermost(global.ty).as_numeric();
    let is_integer = numeric.is_some_and(|(element, _)| element.is_integer());
    if is_integer && class == StorageClass::Input && b.stage == Some(Stage::Pixel) {
        b.writer.decorate(variable, Decoration::Flat);
    }
}

/// The constant that a global starts as, if it has one.
fn initializer(b: &mut Builder, global: &Global) -> Option<Word> {
    match global.kind {
        // A static that outlives a function starts as zero.
        GlobalKind::Persistent => {
            let type_id = b.type_id(global.ty);
            Some(composite::zero(&mut b.writer, type_id))
        }
        GlobalKind::Table(value) => Some(b.constant(value.as_constant()?).id),
        _ => None,
    }
}

/// The elements of a global, if it is a constant table that is too long for one instruction.
fn oversized_table<'m>(cx: &'m Context, global: &Global) -> Option<&'m [Value]> {
    let GlobalKind::Table(value) = global.kind else {
        return None;
    };
    let Constant::Composite(elements) = &cx.constants[value.as_constant()?] else {
        return None;
    };
    if limits::SPIRV_WORDS.allows(CONSTANT_HEADER_WORDS + elements.len() as u64) {
        return None;
    }
    Some(elements)
}

/// Declares a private variable that holds the elements as an array of chunks.
fn declare_chunked_table(b: &mut Builder, elements: &[Value]) -> Word {
    let constants = elements.iter().filter_map(|element| element.as_constant());
    let ids: Vec<Word> = constants.map(|constant| b.constant(constant).id).collect();
    let chunk_type = b.array_type(b.writer.type_of(ids[0]), Some(CHUNK_LENGTH));

    let mut chunks = IdList::new();
    for chunk in ids.chunks(CHUNK_LENGTH as usize) {
        // The last chunk is filled up by repeating its own elements.
        let padded: Vec<Word> = chunk
            .iter()
            .copied()
            .cycle()
            .take(CHUNK_LENGTH as usize)
            .collect();
        chunks.push(composite::constant(&mut b.writer, chunk_type, &padded));
    }

    let table_type = b.array_type(chunk_type, Some(chunks.len() as u32));
    let table = composite::constant(&mut b.writer, table_type, &chunks);
    b.writer
        .variable(StorageClass::Private, table_type, Some(table))
}
