//! Finds the casts whose operands come from buffers, and shows which bytes feed each element of their results.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::inventory::{BufferInventory, Root};
use super::member::{Cell, Member};
use super::table::columns;
use crate::base::SourceMap;
use crate::sema::tree::{Expr, ExprKind, LocalId, Stmt, Storage};
use crate::sema::{Node, Program};
use crate::types::{Shape, Ty, TyKind};

/// How many elements of a result are listed.
const SHOWN: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Field(usize),
    /// `None` is chosen at run time.
    Element(Option<u32>),
}

/// A part of a buffer.
#[derive(Clone, PartialEq)]
struct Access {
    root: Root,
    steps: Vec<Step>,
    /// Of a row or a swizzle: which scalars, counted row by row.
    lanes: Option<Vec<u8>>,
}

pub struct Cast {
    /// The file, the line and the text.
    site: String,
    operand: Access,
    from: Ty,
    to: Ty,
}

struct Finder<'p, 'a> {
    program: &'p Program<'a>,
    /// The locals that are only ever a copy of part of a buffer.
    copies: FxHashMap<LocalId, Access>,
}

impl Finder<'_, '_> {
    fn access(&self, expr: &Expr) -> Option<Access> {
        let (types, start) = (&self.program.types, |root| Access {
            root,
            steps: Vec::new(),
            lanes: None,
        });
        let mut access = match expr.kind {
            ExprKind::Global(id) => {
                return matches!(self.program.globals[id].storage, Storage::Resource(_))
                    .then(|| start(Root::Global(id)));
            }
            ExprKind::HeapEntry { .. } => return Some(start(Root::Heap(expr.ty))),
            ExprKind::Local(id) => return self.copies.get(&id).cloned(),
            _ => self
                .access(expr.whole()?)
                .filter(|whole| whole.lanes.is_none())?,
        };
        match expr.kind {
            ExprKind::Contents(_) => {}
            ExprKind::Field(_, index) => access.steps.push(Step::Field(index as usize)),
            ExprKind::Swizzle(_, lanes) => access.lanes = Some(lanes.into()),
            ExprKind::Index(whole, index) => {
                let index = if let ExprKind::Constant(bits) = index.kind {
                    u32::try_from(bits).ok()
                } else {
                    None
                };
                match types.kind(whole.ty) {
                    TyKind::Numeric(_, Shape::Matrix(rows, columns)) => {
                        let row = index.filter(|&row| row < rows.into())? as u8;
                        access.lanes = Some((row * columns..(row + 1) * columns).collect());
                    }
                    TyKind::Numeric(..) => return None,
                    // Every buffer of an array has the same layout.
                    TyKind::Array(..) if types.contents(whole.ty).has_resources => {}
                    _ => access.steps.push(Step::Element(index)),
                }
            }
            _ => return None,
        }
        Some(access)
    }
}

/// The casts, and the types of the resources that are taken from the descriptor heap.
pub fn find(program: &Program, sources: &SourceMap) -> (Vec<Cast>, IndexSet<Ty>) {
    let mut finder = Finder {
        program,
        copies: FxHashMap::default(),
    };
    let (mut casts, mut heap_types) = (Vec::new(), IndexSet::new());
    program.walk(&mut |node| match node {
        Node::Statement(&Stmt::Declare(id, Some(init))) if !program.locals[id].is_written => {
            let copy = finder.access(init).map(|access| (id, access));
            finder.copies.extend(copy);
        }
        Node::Expression(&Expr {
            kind: ExprKind::HeapEntry { .. },
            ty,
            ..
        }) => _ = heap_types.insert(ty),
        Node::Expression(&Expr {
            kind: ExprKind::Cast(source),
            ty: to,
            span,
            ..
        }) => {
            if let (Some(operand), Some(point)) = (
                finder.access(source),
                sources.point(sources.site(span).start),
            ) {
                let text = sources
                    .text(span)
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                let site = format!("{}:{}: `{text}`", point.name, point.line);
                casts.push(Cast {
                    site,
                    operand,
                    from: source.ty,
                    to,
                });
            }
        }
        _ => {}
    });
    (casts, heap_types)
}

impl Cast {
    /// The operand, unless its buffer was not selected or it is a plain scalar or vector, of which there is nothing to say.
    pub fn operand<'t>(&self, inventory: &'t BufferInventory) -> Option<Member<'t>> {
        let buffer = inventory
            .buffers
            .iter()
            .find(|buffer| buffer.root == Some(self.operand.root))?;
        let step = |member: Member<'t>, &step: &Step| match step {
            Step::Field(index) => member
                .children()
                .into_iter()
                .find(|child| child.placement.as_ref().is_some_and(|at| at.index == index)),
            Step::Element(_) if member.dimensions().is_empty() => None,
            Step::Element(index) => {
                Some(index.map_or_else(|| member.any_element(), |index| member.element(index)))
            }
        };
        let operand = self
            .operand
            .steps
            .iter()
            .try_fold(inventory.whole(buffer), step)?;
        let is_plain = operand.ty.is_numeric() && !operand.ty.is_matrix();
        (!is_plain && !inventory.types.contents(self.from).has_resources).then_some(operand)
    }

    /// The scalar of the operand that each element of the result takes.
    fn feeds(&self, inventory: &BufferInventory) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.operand(inventory)
            .inspect(|operand| operand.cells(false, SHOWN, &mut cells));
        if let Some(lanes) = &self.operand.lanes {
            cells = lanes
                .iter()
                .filter_map(|&lane| cells.get(usize::from(lane)).cloned())
                .collect();
        }
        match (self.from.as_numeric(), self.to.as_numeric()) {
            _ if cells.len() == 1 => vec![cells[0].clone(); SHOWN],
            // A smaller matrix is the upper left corner.
            (Some((_, Shape::Matrix(_, wide))), Some((_, Shape::Matrix(_, narrow)))) => cells
                .chunks(wide.into())
                .flat_map(|row| row.iter().take(narrow.into()))
                .cloned()
                .collect(),
            _ => cells,
        }
    }
}

/// The cast at `index` of each inventory, which are of one shader under `-Zpc` and `-Zpr`.
pub fn trace(surveys: [&BufferInventory; 2], index: usize) -> Option<String> {
    let [first, second] = surveys.map(|inventory| inventory.casts.get(index));
    let (cast, twin) = (first?, second?);
    let (operand, mut results) = (cast.operand(surveys[0])?, Vec::new());
    let order = (operand.majorness, operand.source);
    Member::new(operand.types, operand.rule, "result", cast.to, order).cells(
        false,
        SHOWN,
        &mut results,
    );

    let (by_column, by_row) = (cast.feeds(surveys[0]), twin.feeds(surveys[1]));
    let bytes = |cell: &Cell| format!("{}..{}", cell.bytes.start, cell.bytes.end - 1);
    let mut rows = vec![
        ["element", "takes", "bytes with -Zpc", "bytes with -Zpr"]
            .map(String::from)
            .into(),
    ];
    for ((result, column), row) in results.iter().zip(&by_column).zip(&by_row).take(SHOWN) {
        rows.push(vec![
            result.path.clone(),
            column.path.clone(),
            bytes(column),
            bytes(row),
        ]);
    }
    let rest = match operand
        .types
        .contents(cast.to)
        .elements
        .saturating_sub(SHOWN as u64)
    {
        0 => String::new(),
        rest => format!("  and {rest} more\n"),
    };
    let verdict = match rows[1..].iter().all(|row| row[2] == row[3]) {
        true => "The flags move none of these bytes.",
        false => {
            "The cast takes the same elements under both flags. Only the bytes that hold them move."
        }
    };
    let (site, to) = (&cast.site, operand.types.name(cast.to));
    Some(format!(
        "{site} makes a `{to}`:\n{}{rest}{verdict}\n",
        columns(&rows, |_| false)
    ))
}
