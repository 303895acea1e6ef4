//! Disconnects the code that feeds only vector components which nothing reads.
//!
//! Ordinary dead code removal treats a vector as one value, so a shader that tests only alpha would
//! still compute its colour:
//!
//! ```text
//! %red: float = sqrt %x
//! %0: float2 = construct %red, %alpha     ->      %0: float2 = construct float(undef), %alpha
//! %1: float2 = mul %0, %tint                      %1: float2 = mul %0, %tint
//! %2: float = extract %1, 1u                      %2: float = extract %1, 1u
//! ```
//!
//! 1. Find which components of each value are read, working backwards from the side effects.
//! 2. Where a `construct` or an `insert` has an operand of which nothing is read, make that operand
//!    undefined. The next removal of dead code takes what computed it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::{IdMap, Result};
use crate::ir::{Binary, Context, Effect, Function, Inst, Local, LocalId, Math, Op, Value};
use crate::passes::analysis::{for_each_phi_input, own_operands};
use crate::passes::context::PassContext;

/// A bit for each component of a short vector. Any other value has all the bits or none.
type ComponentMask = u8;
const MAX_COMPONENTS: u64 = 4;
const ALL: ComponentMask = 0b1111;
const NONE: ComponentMask = 0;

pub fn run(pass: &mut PassContext) -> Result<()> {
    let used = UsedComponents::of(pass.cx, pass.function);

    // Each unread operand, as its instruction and its position there.
    let mut unread_operands = Vec::new();
    pass.function.walk(pass.function.body, &mut |id, inst| {
        match inst.op {
            // DXC may keep a load of which nothing is read, and applications then expect its
            // resource or input in the module. So the back end must still declare the global.
            Op::Load if used[inst.results.at(0)] == NONE => {
                if let Some(global) = inst.args[0].as_global() {
                    pass.cx.globals_of_dead_components.insert(global);
                }
            }
            Op::Construct | Op::Insert if used[inst.results.at(0)] != NONE => {
                for (position, arg) in inst.args.iter().enumerate() {
                    if arg.as_local().is_some_and(|local| used[local] == NONE) {
                        unread_operands.push((id, position));
                    }
                }
            }
            _ => {}
        }
    });

    for (id, position) in unread_operands {
        let operand = pass.function.insts[id].args[position];
        let ty = pass.cx.type_of(pass.function, operand);
        pass.function.insts[id].args[position] = pass.cx.constants.undefined(ty);
        pass.needs_simplifying = true;
    }
    Ok(())
}

/// The backward data-flow analysis that finds the components which are read.
struct UsedComponents<'a> {
    cx: &'a Context,
    function: &'a Function,
    masks: IdMap<Local, ComponentMask>,
    /// The values whose masks have grown since they were last passed on to their operands.
    worklist: Vec<LocalId>,
}

impl UsedComponents<'_> {
    /// The components that are read of each value in `function`.
    fn of(cx: &Context, function: &Function) -> IdMap<Local, ComponentMask> {
        let mut phi_inputs = FxHashMap::<LocalId, SmallVec<[Value; 2]>>::default();
        for_each_phi_input(function, &mut |input, phi| {
            phi_inputs.entry(phi).or_default().push(input);
        });

        let mut analysis = UsedComponents {
            cx,
            function,
            masks: IdMap::default(),
            worklist: Vec::new(),
        };
        function.walk(function.body, &mut |_, inst| {
            if always_runs(inst) {
                analysis.mark_each(own_operands(inst), ALL);
            }
        });

        while let Some(local) = analysis.worklist.pop() {
            let mask = analysis.masks[local];
            if let Some(inputs) = phi_inputs.get(&local) {
                analysis.mark_each(inputs, mask);
            }
            if let Some(inst) = function.producer(local.into())
                && !always_runs(inst)
            {
                analysis.mark_operands(inst, mask);
            }
        }
        analysis.masks
    }

    /// Records that these components of `value` are read.
    fn mark(&mut self, value: Value, mask: ComponentMask) {
        let Some(local) = value.as_local() else {
            return;
        };
        if mask == NONE {
            return;
        }
        let is_vector = self.function.locals[local].ty.is_short_vector();
        let mask = if is_vector { mask } else { ALL };
        if mask & !self.masks[local] != NONE {
            self.masks[local] |= mask;
            self.worklist.push(local);
        }
    }

    fn mark_each(&mut self, values: &[Value], mask: ComponentMask) {
        for &value in values {
            self.mark(value, mask);
        }
    }

    /// Marks what `inst` reads of its operands in order to give the components in `mask`.
    fn mark_operands(&mut self, inst: &Inst, mask: ComponentMask) {
        let args = &inst.args[..];
        let ty = self.cx.type_of(self.function, inst.result());
        match inst.op {
            Op::Extract if let Some(component) = self.indexed_component(args[1]) => {
                self.mark(args[0], component);
            }
            _ if !ty.is_short_vector() => self.mark_each(args, ALL),
            Op::Construct => {
                for (position, &part) in args.iter().enumerate() {
                    self.mark(part, mask & (1 << position));
                }
            }
            Op::Insert if let Some(component) = self.indexed_component(args[1]) => {
                self.mark(args[0], mask & !component);
                self.mark(args[2], mask & component);
            }
            Op::Swizzle(sources) => {
                let mut source_mask = NONE;
                for (position, source) in sources[..ty.lanes().into()].iter().enumerate() {
                    if mask & (1 << position) != NONE {
                        source_mask |= 1 << source;
                    }
                }
                self.mark(args[0], source_mask);
            }
            // Not even a component that nothing reads may divide an integer by an undefined value.
            Op::Binary(Binary::Div | Binary::Rem) if !ty.element().is_float() => {
                self.mark_each(args, ALL);
            }
            op if is_elementwise(op) => self.mark_each(args, mask),
            _ => self.mark_each(args, ALL),
        }
    }

    /// The mask of the one component that `index` picks, if it is a constant that could pick one.
    fn indexed_component(&self, index: Value) -> Option<ComponentMask> {
        match self.cx.constants.bits(index)? {
            position @ ..MAX_COMPONENTS => Some(1 << position),
            _ => None,
        }
    }
}

/// Whether an instruction reads its operands whether or not its results are used.
fn always_runs(inst: &Inst) -> bool {
    matches!(inst.op.effect(), Effect::Writes | Effect::Control)
}

/// Whether each component of the op's result depends only on the same component of its operands.
fn is_elementwise(op: Op) -> bool {
    match op {
        Op::Math(function) => !matches!(
            function,
            Math::Any
                | Math::All
                | Math::Dot
                | Math::Length
                | Math::Normalize
                | Math::Cross
                | Math::Reflect
                | Math::Refract
                | Math::MatrixMul
                | Math::Transpose
                | Math::Determinant
        ),
        Op::Binary(_) | Op::Compare(_) | Op::Select | Op::Convert | Op::Bitcast => true,
        _ => false,
    }
}
