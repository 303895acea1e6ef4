//! Removes run-time indices from `Extract` and `Insert`, except on vectors.
//!
//! A matrix's row is chosen by selects. An array goes to memory, once, where it is made: a constant to a table, and
//! any other to a variable, unless it only repeats an array in a read-only buffer.

mod buffer_view;

use rustc_hash::{FxHashMap, FxHashSet};

use self::buffer_view::View;
use crate::base::Result;
use crate::ir::{Args, BlockId, Builder, Compare, Global, GlobalKind, Inst, InstId, Op, Value};
use crate::passes::context::PassContext;
use crate::passes::editor::{Editor, Visitor, edit};

pub fn run(unit: &mut PassContext) -> Result<()> {
    let (cx, function) = (&*unit.cx, &*unit.function);
    let is_indexed = |inst: &Inst| {
        matches!(inst.op, Op::Extract | Op::Insert)
            && cx.constants.bits(inst.args[1]).is_none()
            && !cx.type_of(function, inst.args[0]).is_vector()
    };
    if !unit.may_have(is_indexed) {
        return Ok(());
    }
    let mut spiller = Spiller::default();
    function.walk(function.body, &mut |_, inst| {
        if inst.op == Op::Extract
            && is_indexed(inst)
            && !cx.type_of(function, inst.args[0]).is_matrix()
        {
            spiller.arrays.insert(inst.args[0]);
        }
    });
    edit(unit.cx, unit.function, &mut spiller);
    unit.needs_simplifying = true;
    Ok(())
}

#[derive(Default)]
struct Spiller {
    /// Those that are read at a run-time index.
    arrays: FxHashSet<Value>,
    /// Where a value can be loaded from. Nothing writes there again.
    places: FxHashMap<Value, Args>,
    views: FxHashMap<Value, View>,
}

impl Visitor for Spiller {
    fn enter(&mut self, editor: &mut Editor, block: BlockId) {
        for param in editor.b.function.blocks[block].params.clone() {
            self.spill(&mut editor.b, param.into());
        }
    }

    fn keep(&mut self, editor: &mut Editor, id: InstId) -> bool {
        let inst = editor.inst(id);
        if !matches!(inst.op, Op::Extract | Op::Insert) {
            return true;
        }
        let (old, composite, index, part) = (
            inst.result(),
            inst.args[0],
            inst.args[1],
            inst.args.get(2).copied(),
        );
        let (ty, b) = (editor.b.ty(composite), &mut editor.b);
        let is_known = b.cx.constants.bits(index).is_some();
        let value = match (part, self.places.get(&composite)) {
            _ if ty.is_vector() => return true,
            (None, Some(place)) if !is_known || !self.arrays.contains(&composite) => {
                self.load(b, place.clone(), index)
            }
            _ if is_known => return true,
            _ if ty.is_matrix() => select_row(b, composite, index, part),
            (None, _) if let Some(view) = self.views.get(&composite) => view.element(b, index),
            (None, _) => {
                let place = self.table(b, composite);
                self.load(b, place, index)
            }
            (Some(part), _) => {
                let variable = variable(b, composite);
                b.store(part, &[variable, index]);
                let changed = b.load(&[variable]);
                self.places.insert(changed, [variable][..].into());
                changed
            }
        };
        if self.arrays.contains(&old) {
            self.arrays.insert(value);
        }
        editor.replace_results(id, &[value]);
        false
    }

    fn after(&mut self, editor: &mut Editor, id: InstId) {
        editor
            .inst(id)
            .results
            .iter()
            .for_each(|result| self.spill(&mut editor.b, result.into()));
    }
}

impl Spiller {
    fn spill(&mut self, b: &mut Builder, value: Value) {
        if self.arrays.contains(&value) {
            match View::of(b, value) {
                Some(view) => _ = self.views.insert(value, view),
                None => _ = self.places.insert(value, [variable(b, value)][..].into()),
            }
        }
    }

    fn table(&mut self, b: &mut Builder, constant: Value) -> Args {
        let (name, ty) = (format!("table{}", b.cx.globals.len()), b.ty(constant));
        let table = b.cx.globals.push(Global {
            name,
            ty,
            kind: GlobalKind::Table(constant),
            span: b.loc.span,
        });
        self.arrays.insert(constant);
        self.places
            .entry(constant)
            .or_insert([table.into()][..].into())
            .clone()
    }

    fn load(&mut self, b: &mut Builder, mut place: Args, index: Value) -> Value {
        place.push(index);
        let part = b.load(&place);
        if !b.ty(part).is_numeric() {
            self.places.insert(part, place);
        }
        part
    }
}

fn variable(b: &mut Builder, value: Value) -> Value {
    let name = b.cx.names.push("indexed".into());
    let variable = b.emit(Op::Var(name), &[], b.ty(value).reference());
    b.store(value, &[variable]);
    variable
}

/// The row at `index`, or the matrix with `new` in that row's place.
fn select_row(b: &mut Builder, matrix: Value, index: Value, new: Option<Value>) -> Value {
    let mut rows = Args::new();
    for at in 0..b.ty(matrix).shape().grid().0 {
        let (row, number) = (b.extract(matrix, at.into()), b.int(b.ty(index), at.into()));
        let chosen = b.compare(Compare::Eq, index, number);
        let chosen = b.splat(chosen, b.ty(row).lanes());
        rows.push(match (new, rows.last()) {
            (Some(new), _) => b.select(chosen, new, row),
            (None, Some(&earlier)) => b.select(chosen, row, earlier),
            (None, None) => row,
        });
    }
    if new.is_some() {
        b.emit(Op::Construct, &rows, b.ty(matrix))
    } else {
        rows[rows.len() - 1]
    }
}
