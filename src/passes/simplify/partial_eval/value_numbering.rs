//! Value numbering: reuses the result of an earlier instruction that computes the same thing, and
//! forwards stored values to loads.
//!
//! ```text
//! %0: int = add %x, %y                    %0: int = add %x, %y
//! store %0, @shared, %i           ->      store %0, @shared, %i
//! %1: int = load @shared, %i              %3: int = mul %0, %0
//! %2: int = add %y, %x
//! %3: int = mul %1, %2
//! ```
//!
//! The partial evaluator appends every instruction through [`ValueNumbering`], which looks it up in
//! a table by its op and operands. A value is visible only in the blocks nested inside its own, so
//! the table is a stack that is cut back when a block ends.
//!
//! A read of memory can be reused only until that memory is written. So a clock ticks at each
//! write, and a read's key includes the *version* of its memory: the time of the last write that
//! could have changed it. After a write, the old entries simply no longer match.
//!
//! An *address* is a run of operands: a *root*, which is a variable or a buffer, and then indices.
//! A `store` has its value first and its address after that.

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::ir::{Args, BlockId, Builder, Effect, Flags, Function, GlobalKind, Op, Value, Wave};
use crate::types::Ty;

/// An aggregate of up to this many scalars is read from a writable buffer whole, and not in parts.
/// Both ways are correct, so this decides only which loads the output has.
const MAX_SCALARS_LOADED_WHOLE: u64 = 16;

/// A reading of [`ValueNumbering::clock`].
type Time = u32;

/// The version of what depends on no memory, or on memory that never changes.
const UNCHANGING: Time = 0;

/// What makes two instructions give the same value.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    ty: Ty,
    flags: Flags,
    /// For a read, the version of its memory. For a derivative or the like, its block.
    version: Time,
    args: Args,
}

impl Key {
    fn of_load(address: &[Value], ty: Ty, version: Time) -> Key {
        Key {
            op: Op::Load,
            ty,
            flags: Flags::empty(),
            version,
            args: Args::from_slice(address),
        }
    }
}

/// A region of memory. A store to one region cannot change another.
#[derive(Clone, Copy, PartialEq)]
enum Memory {
    ReadOnly,
    /// A variable, a static or an output, which only this thread can write.
    Private(Value),
    GroupShared(Value),
    /// All the writable resources, because any two of them may be views of the same memory.
    Device,
}

impl Memory {
    /// The region that the root of an address, or a resource, is in.
    fn of(b: &Builder, root: Value) -> Memory {
        if b.cx.is_read_only(b.function, root) {
            return Memory::ReadOnly;
        }
        match root.as_global().map(|id| &b.cx.globals[id].kind) {
            Some(GlobalKind::GroupShared) => Memory::GroupShared(root),
            // A subroutine can change such a static, and so can another library through an export.
            Some(GlobalKind::Persistent) => Memory::Device,
            _ if b.ty(root).referent().is_some() => Memory::Private(root),
            _ => Memory::Device,
        }
    }
}

pub struct ValueNumbering {
    /// The values that are visible at the current point, in the order in which they were made.
    available: IndexMap<Key, Value, FxBuildHasher>,
    /// Ticks at each write to memory.
    clock: Time,
    /// When each private or groupshared variable was last written.
    variable_written: FxHashMap<Value, Time>,
    /// When a resource was last written.
    device_written: Time,
    /// When the writes of other threads may last have become visible.
    synchronized: Time,
    /// When something last happened that could write any memory at all.
    all_clobbered: Time,
    /// When each struct or array was loaded from memory that can change.
    aggregate_loaded: FxHashMap<Value, Time>,
}

impl ValueNumbering {
    /// A table for a function of about so many instructions.
    pub fn with_capacity(instructions: usize) -> ValueNumbering {
        // Every writable memory counts as clobbered at the start, so its version is never
        // `UNCHANGING`.
        let start = UNCHANGING + 1;
        ValueNumbering {
            // The capacity is only a guess.
            available: IndexMap::with_capacity_and_hasher(instructions / 2, FxBuildHasher),
            clock: start,
            variable_written: FxHashMap::default(),
            device_written: 0,
            synchronized: 0,
            all_clobbered: start,
            aggregate_loaded: FxHashMap::default(),
        }
    }

    /// The number of available values, for a later [`truncate`](Self::truncate).
    pub fn len(&self) -> usize {
        self.available.len()
    }

    /// Forgets all but the oldest `len` values.
    pub fn truncate(&mut self, len: usize) {
        // This pops one by one, because `IndexMap::truncate` may sweep the whole table.
        while self.available.len() > len {
            self.available.pop();
        }
    }

    /// Appends an op that has one result, unless its value is available, and returns that value.
    pub fn emit(&mut self, b: &mut Builder, op: Op, args: &[Value], ty: Ty) -> Value {
        if op == Op::Load
            && let Some(value) = self.read_from_original(b, args)
        {
            return value;
        }

        // An extract from a loaded aggregate may become a load of just that part.
        let first_new_local = b.function.locals.next_id();
        let value = if op == Op::Extract
            && let Some(address) = self.address_of_part(b, args[0], args[1])
        {
            b.emit(Op::Load, &address, ty)
        } else {
            b.emit(op, args, ty)
        };
        self.note_side_effect(op);

        // The builder may have folded the op to a constant or to an older value.
        let is_newest_inst = value.as_local().is_some_and(|local| {
            local >= first_new_local && local.index() + 1 == b.function.locals.len()
        });
        if is_newest_inst {
            self.reuse_or_record(b, value, ty)
        } else {
            value
        }
    }

    /// Appends an op that has no result.
    pub fn perform(&mut self, b: &mut Builder, op: Op, args: &[Value]) {
        let id = b.function.insts.next_id();
        b.perform(op, args);
        if op == Op::Store {
            // The builder may have rewritten the address, so it is read from the new instruction.
            self.note_store(b, args[0], &b.function.insts[id].args[1..]);
        } else {
            self.note_side_effect(op);
        }
    }

    /// Advances the versions of the memory that an op other than a plain store may change.
    pub fn note_side_effect(&mut self, op: Op) {
        if op.effect() != Effect::Writes {
            return;
        }
        self.clock += 1;
        match op {
            Op::RawStore | Op::Image(..) | Op::Discard => self.device_written = self.clock,
            // Nothing is known of what inline SPIR-V does.
            Op::Inline(_) => self.all_clobbered = self.clock,
            // Barriers, atomics and the rest may change resources and groupshared memory.
            _ => self.synchronized = self.clock,
        }
    }

    /// Notes the writes in a loop's `body` before it is copied, because its later iterations see
    /// them all. `source` is the function that the evaluator reads, and `copies` holds the new
    /// function's value for each of its values from before the loop.
    pub fn enter_loop(&mut self, b: &Builder, source: &Function, body: BlockId, copies: &[Value]) {
        self.clock += 1;
        // Shared memory is always read again, since the loop may be waiting for another thread.
        // That covers the loop's own writes to resources, so the walk looks only for variables.
        self.synchronized = self.clock;

        let mut declared_inside = FxHashSet::default();
        let mut may_write_anything = false;
        source.walk(body, &mut |_, inst| match inst.op {
            _ if may_write_anything => {}
            // An `access` makes a reference, and the writes through that are not traced.
            Op::Call(_) | Op::Access | Op::Inline(_) => may_write_anything = true,
            Op::Var(_) => {
                declared_inside.insert(inst.result());
            }
            Op::Store => {
                let root = inst.args[1];
                let is_variable = b.cx.type_of(source, root).referent().is_some();
                if is_variable && !declared_inside.contains(&root) {
                    let variable = copied_variable(b, root, copies);
                    self.variable_written.insert(variable, self.clock);
                }
            }
            _ => {}
        });
        if may_write_anything {
            self.all_clobbered = self.clock;
        }
    }

    /// The time of the last write that could have changed `memory`.
    fn version(&self, memory: Memory) -> Time {
        let written = |variable| self.variable_written.get(&variable).copied().unwrap_or(0);
        let last_write = match memory {
            Memory::ReadOnly => return UNCHANGING,
            Memory::Private(variable) => written(variable),
            Memory::GroupShared(variable) => written(variable).max(self.synchronized),
            Memory::Device => self.device_written.max(self.synchronized),
        };
        last_write.max(self.all_clobbered)
    }

    /// Advances the version of the memory at `address`, and makes `value` available to loads.
    fn note_store(&mut self, b: &Builder, value: Value, address: &[Value]) {
        self.clock += 1;
        match Memory::of(b, address[0]) {
            Memory::Private(variable) | Memory::GroupShared(variable) => {
                self.variable_written.insert(variable, self.clock);
                // A `precise` store is not forwarded until a pass has spread that flag to the
                // arithmetic that feeds the store.
                if !b.flags.contains(Flags::PRECISE) {
                    let key = Key::of_load(address, b.ty(value), self.clock);
                    self.available.insert(key, value);
                }
            }
            // Direct3D drops a store that is out of bounds, so a later load may give another value.
            Memory::Device | Memory::ReadOnly => self.device_written = self.clock,
        }
    }

    /// Looks up the instruction that was just appended, whose result is `value`. If an equal one is
    /// available, this takes the new one back and returns the older value.
    fn reuse_or_record(&mut self, b: &mut Builder, value: Value, ty: Ty) -> Value {
        let Some(key) = self.key_of(b, value, ty) else {
            return value;
        };
        let is_aggregate_load = key.op == Op::Load && key.version != UNCHANGING && !ty.is_numeric();
        match self.available.entry(key) {
            Entry::Occupied(earlier) => {
                b.retract();
                *earlier.get()
            }
            Entry::Vacant(slot) => {
                if is_aggregate_load {
                    self.aggregate_loaded.insert(value, self.clock);
                }
                *slot.insert(value)
            }
        }
    }

    /// The key of the instruction that made `value`, unless its result can never be reused.
    fn key_of(&self, b: &Builder, value: Value, ty: Ty) -> Option<Key> {
        let inst = b.function.producer(value)?;
        let version = match (inst.op, inst.op.effect()) {
            (Op::Wave(Wave::GetLaneCount), _) => UNCHANGING,
            // Lanes may be dealt into new waves while a ray is traced or another shader is called.
            (Op::Wave(Wave::GetLaneIndex), _) => self.version(Memory::Device),
            // Each `var` is a new variable. The rest read state that has no version: which lanes
            // are active or are helpers, and how far a ray has got.
            (Op::Var(_) | Op::IsHelperLane | Op::Wave(_), _) => return None,
            (Op::Ray(_) | Op::RayValue(..) | Op::Hit(_), Effect::Reads) => return None,
            (_, Effect::Writes | Effect::Control) => return None,
            (_, Effect::Pure) => UNCHANGING,
            (_, Effect::Reads) => self.version(Memory::of(b, inst.args[0])),
            // The result depends on which lanes are running, so it is reused only in its own block.
            (_, Effect::Convergent) => b.block.index() as u32,
        };

        // Sorting the operands gives `x + y` and `y + x` the same key.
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

    /// Handles a load from a part of a variable that now holds a copy of read-only memory, as in
    /// `Light light = lights[0]; light.weights[i]`. The part is read from the original instead, so
    /// that the variable can die.
    fn read_from_original(&mut self, b: &mut Builder, address: &[Value]) -> Option<Value> {
        let (&variable, path) = address.split_first()?;
        if path.is_empty() {
            return None;
        }
        let whole_ty = b.ty(variable).referent()?;
        let version = self.version(Memory::Private(variable));
        let whole_key = Key::of_load(&[variable], whole_ty, version);
        let whole = *self.available.get(&whole_key)?;

        let original = b.function.operands_of(whole, Op::Load)?[0];
        if Memory::of(b, variable) != Memory::Private(variable)
            || Memory::of(b, original) != Memory::ReadOnly
        {
            return None;
        }

        // The builder folds an extract from a read-only load into a longer load.
        let mut value = whole;
        for &index in path {
            let part_ty = b.cx.part_type(b.ty(value), index);
            value = self.emit(b, Op::Extract, &[value, index], part_ty);
        }
        Some(value)
    }

    /// The address from which `aggregate[index]` can be loaded, if the aggregate is a load from
    /// memory that has not changed since.
    fn address_of_part(&self, b: &Builder, aggregate: Value, index: Value) -> Option<Args> {
        let loaded_at = *self.aggregate_loaded.get(&aggregate)?;
        let address = b.function.operands_of(aggregate, Op::Load)?;
        let memory = Memory::of(b, address[0]);
        let is_better_whole = memory == Memory::Device
            && b.cx.types.contents(b.ty(aggregate)).leaves <= MAX_SCALARS_LOADED_WHOLE;
        if self.version(memory) > loaded_at || is_better_whole {
            return None;
        }
        let mut part_address = Args::from_slice(address);
        part_address.push(index);
        Some(part_address)
    }
}

/// The new function's variable for a reference of the source function. The copy of a reference
/// parameter may be a part of the caller's variable.
fn copied_variable(b: &Builder, reference: Value, copies: &[Value]) -> Value {
    let copy = match reference.as_local() {
        Some(local) => copies[local.index()],
        None => reference,
    };
    match b.function.operands_of(copy, Op::Access) {
        Some(address) => address[0],
        None => copy,
    }
}
