//! Removes run-time indices from `extract` and `insert`, except on short vectors.
//!
//! The IR lets any array or matrix value be indexed at run time, but the targets can do that only
//! in memory. So such an array is *spilled*: it is stored to a variable once, where it is made, and
//! each extract becomes a load.
//!
//! ```text
//! %a: int[2] = construct %x, 1            %a: int[2] = construct %x, 1
//!                                 ->      %v: &int[2] = var indexed
//!                                         store %a, %v
//! %e: int = extract %a, %i                %e: int = load %v, %i
//! ```
//!
//! Three cases need no variable. A constant array becomes a global table. An array that only
//! repeats an array in a read-only buffer is [read from that buffer](buffer_view). A matrix's row
//! is chosen by selects. A vector of more than four components counts as an array.
//!
//! 1. Find the arrays that are read at a run-time index.
//! 2. Walk the function. Spill each of those arrays after its definition, and rewrite each extract
//!    and insert that has a run-time index.

mod buffer_view;

use rustc_hash::{FxHashMap, FxHashSet};

use self::buffer_view::BufferView;
use crate::base::Result;
use crate::ir::{
    Args, BlockId, Builder, Compare, Context, Function, Global, GlobalKind, Inst, InstId, Op, Value,
};
use crate::passes::context::PassContext;
use crate::passes::editor::{Action, Editor, Visitor, edit};

pub fn run(pass: &mut PassContext) -> Result<()> {
    let cx = &*pass.cx;
    let function = &*pass.function;
    if !pass.may_have(|inst| has_illegal_index(cx, function, inst)) {
        return Ok(());
    }

    let mut spiller = Spiller::default();
    function.walk(function.body, &mut |_, inst| {
        if inst.op == Op::Extract
            && has_illegal_index(cx, function, inst)
            && !cx.type_of(function, inst.args[0]).is_matrix()
        {
            spiller.indexed_arrays.insert(inst.args[0]);
        }
    });
    edit(pass.cx, pass.function, &mut spiller);
    pass.needs_simplifying = true;
    Ok(())
}

/// Whether `inst` is an extract or an insert with a run-time index, on anything but a short vector.
fn has_illegal_index(cx: &Context, function: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Extract | Op::Insert)
        && cx.constants.bits(inst.args[1]).is_none()
        && !cx.type_of(function, inst.args[0]).is_short_vector()
}

#[derive(Default)]
struct Spiller {
    /// The arrays that are read at a run-time index.
    indexed_arrays: FxHashSet<Value>,
    /// The address from which each value can be loaded. Nothing writes there again.
    addresses: FxHashMap<Value, Args>,
    /// The arrays that can be read from a buffer instead of being spilled.
    views: FxHashMap<Value, BufferView>,
}

impl Visitor for Spiller {
    fn enter_block(&mut self, editor: &mut Editor, block: BlockId) {
        for param in editor.b.function.blocks[block].params.clone() {
            self.spill_if_indexed(&mut editor.b, param.into());
        }
    }

    fn visit(&mut self, editor: &mut Editor, id: InstId) -> Action {
        let inst = editor.inst(id);
        let replacement = match (inst.op, &inst.args[..]) {
            (Op::Extract, &[composite, index]) => {
                self.rewrite_extract(&mut editor.b, composite, index)
            }
            (Op::Insert, &[composite, index, part]) => {
                self.rewrite_insert(&mut editor.b, composite, index, part)
            }
            _ => None,
        };
        let Some(replacement) = replacement else {
            return Action::Keep;
        };

        if self.indexed_arrays.contains(&editor.inst(id).result()) {
            self.indexed_arrays.insert(replacement);
        }
        editor.replace_results(id, &[replacement]);
        Action::Remove
    }

    fn after_inst(&mut self, editor: &mut Editor, id: InstId) {
        for result in editor.inst(id).results.iter() {
            self.spill_if_indexed(&mut editor.b, result.into());
        }
    }
}

impl Spiller {
    /// Gives a value that has just been defined a place in memory, if it needs one.
    fn spill_if_indexed(&mut self, b: &mut Builder, value: Value) {
        if !self.indexed_arrays.contains(&value) {
            return;
        }
        if let Some(view) = BufferView::of(b, value) {
            self.views.insert(value, view);
        } else {
            let variable = store_in_new_variable(b, value);
            self.addresses.insert(value, Args::from_slice(&[variable]));
        }
    }

    /// The value that replaces an extract, or `None` if the extract can stay.
    fn rewrite_extract(
        &mut self,
        b: &mut Builder,
        composite: Value,
        index: Value,
    ) -> Option<Value> {
        let ty = b.ty(composite);
        if ty.is_short_vector() {
            return None;
        }
        let is_constant_index = b.cx.constants.bits(index).is_some();

        // A constant index needs no load from an array that was spilled for the sake of other
        // indices. But if the composite is itself a load from memory, a longer load replaces both.
        if let Some(address) = self.addresses.get(&composite)
            && !(is_constant_index && self.indexed_arrays.contains(&composite))
        {
            return Some(self.load_part(b, address.clone(), index));
        }
        if is_constant_index {
            return None;
        }
        if ty.is_matrix() {
            return Some(select_row(b, composite, index));
        }
        if let Some(view) = self.views.get(&composite) {
            return Some(view.load_element(b, index));
        }
        // Every other array has been spilled where it is defined, so this one is a constant.
        let address = self.make_table(b, composite);
        Some(self.load_part(b, address, index))
    }

    /// The value that replaces an insert, or `None` if the insert can stay.
    fn rewrite_insert(
        &mut self,
        b: &mut Builder,
        composite: Value,
        index: Value,
        part: Value,
    ) -> Option<Value> {
        let ty = b.ty(composite);
        if ty.is_short_vector() || b.cx.constants.bits(index).is_some() {
            return None;
        }
        if ty.is_matrix() {
            return Some(replace_row(b, composite, index, part));
        }

        let variable = store_in_new_variable(b, composite);
        b.store(part, &[variable, index]);
        let changed = b.load(&[variable]);
        self.addresses
            .insert(changed, Args::from_slice(&[variable]));
        Some(changed)
    }

    /// Makes a global that holds a constant array, and returns its address.
    fn make_table(&mut self, b: &mut Builder, constant: Value) -> Args {
        let table = Global {
            name: format!("table{}", b.cx.globals.len()),
            ty: b.ty(constant),
            kind: GlobalKind::Table(constant),
            span: b.loc.span,
        };
        let address = Args::from_slice(&[b.cx.globals.push(table).into()]);
        // Like a spilled array, the constant is then loaded from only at run-time indices.
        self.indexed_arrays.insert(constant);
        self.addresses.insert(constant, address.clone());
        address
    }

    /// Loads the part at `index` of what is at `address`. If that part is a struct or an array, its
    /// address is remembered for the extracts from it.
    fn load_part(&mut self, b: &mut Builder, mut address: Args, index: Value) -> Value {
        address.push(index);
        let part = b.load(&address);
        if !b.ty(part).is_numeric() || b.ty(part).is_long_vector() {
            self.addresses.insert(part, address);
        }
        part
    }
}

/// Declares a variable that holds `value`, and returns the reference to it.
fn store_in_new_variable(b: &mut Builder, value: Value) -> Value {
    let name = b.cx.names.push("indexed".into());
    let variable = b.emit(Op::Var(name), &[], b.ty(value).reference());
    b.store(value, &[variable]);
    variable
}

/// The row of `matrix` at `index`, by a chain of selects.
fn select_row(b: &mut Builder, matrix: Value, index: Value) -> Value {
    let (mut selected, _) = row_and_test(b, matrix, index, 0);
    for number in 1..row_count(b, matrix) {
        let (row, is_indexed) = row_and_test(b, matrix, index, number);
        selected = b.select(is_indexed, row, selected);
    }
    selected
}

/// `matrix` with `new_row` at `index`, by a select for each row.
fn replace_row(b: &mut Builder, matrix: Value, index: Value, new_row: Value) -> Value {
    let mut rows = Args::new();
    for number in 0..row_count(b, matrix) {
        let (row, is_indexed) = row_and_test(b, matrix, index, number);
        rows.push(b.select(is_indexed, new_row, row));
    }
    b.emit(Op::Construct, &rows, b.ty(matrix))
}

fn row_count(b: &Builder, matrix: Value) -> u16 {
    let (rows, _columns) = b.ty(matrix).shape().grid();
    rows
}

/// The row with this number, and `index == number` for each component of the row.
fn row_and_test(b: &mut Builder, matrix: Value, index: Value, number: u16) -> (Value, Value) {
    let row = b.extract(matrix, number.into());
    let number = b.int(b.ty(index), number.into());
    let is_indexed = b.compare(Compare::Eq, index, number);
    (row, b.splat(is_indexed, b.ty(row).lanes()))
}
