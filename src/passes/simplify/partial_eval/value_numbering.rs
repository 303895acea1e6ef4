//! Value numbering, with loads forwarded from earlier loads and stores.
//!
//! Dominance follows nesting, so the table is a stack that is cut back when a block ends. What reads memory is keyed
//! by the time of the last write that could have reached it.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::ir::{
    Args, BlockId, Builder, Effect, Flags, Function, GlobalKind, LocalId, Op, Value, Wave,
};
use crate::types::Ty;

/// Up to this many scalars, a struct is read from a writable buffer whole.
const LOADED_WHOLE: u64 = 16;

#[derive(PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    ty: Ty,
    flags: Flags,
    version: u32,
    args: Args,
}

#[derive(Clone, Copy, PartialEq)]
enum Memory {
    ReadOnly,
    /// A variable, a static or an output.
    Private(Value),
    GroupShared(Value),
    /// Any two writable resources may be one.
    Device,
}

#[derive(Default)]
pub struct Numbering {
    known: IndexMap<Key, Value, FxBuildHasher>,
    clock: u32,
    /// When each root was last written.
    written: FxHashMap<Value, u32>,
    device_written: u32,
    /// When other threads' writes last became visible.
    synchronized: u32,
    /// When a loop began that could write anything.
    forgotten: u32,
    /// When each aggregate was loaded.
    loaded: FxHashMap<Value, u32>,
}

fn memory(b: &Builder, root: Value) -> Memory {
    match root.as_global().map(|id| &b.cx.globals[id].kind) {
        _ if b.cx.is_read_only(b.function, root) => Memory::ReadOnly,
        Some(GlobalKind::GroupShared) => Memory::GroupShared(root),
        // Another library can change it, by calling an export.
        Some(GlobalKind::Persistent) => Memory::Device,
        _ if b.ty(root).referent().is_some() => Memory::Private(root),
        _ => Memory::Device,
    }
}

impl Numbering {
    pub fn with_capacity(instructions: usize) -> Numbering {
        let known = IndexMap::with_capacity_and_hasher(instructions / 2, FxBuildHasher);
        // Version 0 is for memory that never changes.
        Numbering {
            known,
            clock: 1,
            forgotten: 1,
            ..Numbering::default()
        }
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn truncate(&mut self, len: usize) {
        // `IndexMap::truncate` may sweep the whole table.
        while self.known.len() > len {
            self.known.pop();
        }
    }

    /// Notes the writes in the body of a loop in `source` before it is copied, because its later trips see them all.
    /// `copies` holds the copy of each value from before the loop.
    pub fn enter_loop(&mut self, b: &Builder, source: &Function, body: BlockId, copies: &[Value]) {
        self.clock += 1;
        // Shared memory is always read again, since the loop may be waiting for another thread.
        self.synchronized = self.clock;
        let (mut own_variables, mut is_opaque) = (FxHashSet::default(), false);
        source.walk(body, &mut |_, inst| match (inst.op, inst.args.get(1)) {
            _ if is_opaque => {}
            (Op::Var(_), _) => _ = own_variables.insert(inst.result()),
            (Op::Call(_) | Op::Access | Op::Inline(_), _) => is_opaque = true,
            (Op::Store, Some(root)) if own_variables.contains(root) => {}
            (Op::Store, Some(&root)) if b.cx.type_of(source, root).referent().is_some() => {
                let root = root.as_local().map_or(root, |local| copies[local.index()]);
                let root = b
                    .function
                    .operands_of(root, Op::Access)
                    .map_or(root, |place| place[0]);
                self.written.insert(root, self.clock);
            }
            _ => {}
        });
        if is_opaque {
            self.forgotten = self.clock;
        }
    }

    fn version(&self, memory: Memory) -> u32 {
        let written = |root| {
            self.written
                .get(&root)
                .map_or(self.forgotten, |&time| time.max(self.forgotten))
        };
        match memory {
            Memory::ReadOnly => 0,
            Memory::Private(root) => written(root),
            Memory::GroupShared(root) => written(root).max(self.synchronized),
            Memory::Device => self
                .device_written
                .max(self.synchronized)
                .max(self.forgotten),
        }
    }

    /// Appends an op without a result.
    pub fn perform(&mut self, b: &mut Builder, op: Op, args: &[Value]) {
        let id = b.function.insts.next_id();
        b.perform(op, args);
        if op != Op::Store {
            return self.note_write(op);
        }
        let (value, place) = (args[0], &b.function.insts[id].args[1..]);
        let memory = memory(b, place[0]);
        self.clock += 1;
        match memory {
            Memory::Private(root) | Memory::GroupShared(root) => {
                self.written.insert(root, self.clock);
                let (ty, flags) = (b.ty(value), Flags::empty());
                // A load stays a load until the `precise` on its store has been spread.
                if !b.flags.contains(Flags::PRECISE) {
                    self.known.insert(
                        Key {
                            op: Op::Load,
                            ty,
                            flags,
                            version: self.clock,
                            args: Args::from_slice(place),
                        },
                        value,
                    );
                }
            }
            // Direct3D drops a store that is out of bounds, so a load after it may give something else.
            _ => self.device_written = self.clock,
        }
    }

    pub fn note_write(&mut self, op: Op) {
        if op.effect() == Effect::Writes {
            self.clock += 1;
            match op {
                Op::RawStore | Op::Image(..) | Op::Discard => self.device_written = self.clock,
                Op::Inline(_) => self.forgotten = self.clock,
                _ => self.synchronized = self.clock,
            }
        }
    }

    /// The value of an op with one result.
    pub fn emit(&mut self, b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Value {
        if let Some(original) = self.original(b, op, args) {
            let extract = |whole, &index| {
                self.emit(
                    b,
                    Op::Extract,
                    &[whole, index],
                    b.cx.part_type(b.ty(whole), index),
                )
            };
            return args[1..].iter().fold(original, extract);
        }
        let first_new = b.function.locals.next_id();
        let value = match self.narrowed(b, op, args) {
            Some(place) => b.emit(Op::Load, &place, ty),
            None => b.emit(op, args, ty),
        };
        self.note_write(op);
        let is_newest =
            |local: LocalId| local >= first_new && local.index() + 1 == b.function.locals.len();
        let Some(key) = value
            .as_local()
            .filter(|&local| is_newest(local))
            .and_then(|_| self.key(b, value, ty))
        else {
            return value;
        };
        let is_aggregate_load = key.op == Op::Load && key.version != 0 && !ty.is_numeric();
        match self.known.entry(key) {
            Entry::Occupied(earlier) => {
                b.retract();
                *earlier.get()
            }
            Entry::Vacant(slot) => {
                self.loaded
                    .extend(is_aggregate_load.then_some((value, self.clock)));
                *slot.insert(value)
            }
        }
    }

    /// For a load from part of a variable that now holds a copy of read-only memory: the load that was copied.
    fn original(&self, b: &Builder, op: Op, args: &[Value]) -> Option<Value> {
        let ty = (op == Op::Load && args.len() > 1).then(|| b.ty(args[0]).referent())??;
        let version = self.version(Memory::Private(args[0]));
        let &whole = self.known.get(&Key {
            op,
            ty,
            flags: Flags::empty(),
            version,
            args: Args::from_slice(&args[..1]),
        })?;
        let source = b.function.operands_of(whole, Op::Load)?[0];
        (memory(b, args[0]) == Memory::Private(args[0]) && memory(b, source) == Memory::ReadOnly)
            .then_some(whole)
    }

    /// The place of what an `Extract` takes from an aggregate that memory still holds.
    fn narrowed(&self, b: &Builder, op: Op, args: &[Value]) -> Option<Args> {
        let &time = (op == Op::Extract).then(|| self.loaded.get(&args[0]))??;
        let place = b.function.operands_of(args[0], Op::Load)?;
        let memory = memory(b, place[0]);
        let is_small =
            memory == Memory::Device && b.cx.types.contents(b.ty(args[0])).leaves <= LOADED_WHOLE;
        (self.version(memory) <= time && !is_small)
            .then(|| place.iter().copied().chain([args[1]]).collect())
    }

    fn key(&self, b: &Builder, value: Value, ty: Ty) -> Option<Key> {
        let inst = b.function.producer(value)?;
        let version = match (inst.op.effect(), inst.op) {
            (_, Op::Wave(Wave::GetLaneCount)) => 0,
            // Lanes may be dealt into new waves while a ray is traced or another shader is called.
            (_, Op::Wave(Wave::GetLaneIndex)) => self.version(Memory::Device),
            (Effect::Reads, Op::Ray(_) | Op::RayValue(..)) => return None,
            (_, Op::Var(_) | Op::IsHelperLane | Op::Wave(_))
            | (Effect::Writes | Effect::Control, _) => return None,
            (Effect::Pure, _) => 0,
            (Effect::Reads, _) => self.version(memory(b, inst.args[0])),
            (Effect::Convergent, _) => b.block.index() as u32,
        };
        let mut args = Args::from_slice(&inst.args);
        if matches!(inst.op, Op::Binary(op) if op.commutes()) && args[0] > args[1] {
            args.swap(0, 1);
        }
        Some(Key {
            op: inst.op,
            ty,
            flags: inst.flags,
            version,
            args,
        })
    }
}
