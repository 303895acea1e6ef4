//! Typed 32-bit handles, the arenas that they index, and side tables with handles for keys.
//!
//! Functions, types, instructions and so on refer to each other by [`Id`] and not by pointer. A
//! handle is half the size, has no lifetime, and makes a side table a plain vector.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// The position of a `T` in an [`Arena`]. The marker is `fn() -> T` so that a handle is `Send` and
/// `Sync` whatever `T` is.
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub const fn new(index: usize) -> Self {
        Id(index as u32, PhantomData)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

// These traits are written by hand, because a derive would require each of them of `T` too.
impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> PartialOrd for Id<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Id<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> Hash for Id<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<T> fmt::Debug for Id<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Handles that were allocated one after another.
pub struct IdRange<T> {
    first: Id<T>,
    len: u32,
}

impl<T> IdRange<T> {
    pub const EMPTY: Self = IdRange {
        first: Id::new(0),
        len: 0,
    };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The handle at `index` within the range.
    pub fn at(self, index: usize) -> Id<T> {
        debug_assert!(index < self.len());
        Id::new(self.first.index() + index)
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + Clone {
        (self.first.index()..self.first.index() + self.len()).map(Id::new)
    }
}

impl<T> Clone for IdRange<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for IdRange<T> {}

impl<T> fmt::Debug for IdRange<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// A vector of `T` that is indexed by `Id<K>`.
///
/// `K` is usually `T`. Where `T` has a lifetime, as `Function<'a>` has, `K` is `Function<'static>`,
/// so that the handles need no lifetime.
#[derive(Clone, Debug)]
pub struct Arena<T, K = T>(Vec<T>, PhantomData<fn() -> K>);

impl<T, K> Default for Arena<T, K> {
    fn default() -> Self {
        Arena(Vec::new(), PhantomData)
    }
}

impl<T, K> Arena<T, K> {
    pub fn with_capacity(capacity: usize) -> Self {
        Arena(Vec::with_capacity(capacity), PhantomData)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The handle that the next `push` returns.
    pub fn next_id(&self) -> Id<K> {
        Id::new(self.0.len())
    }

    pub fn push(&mut self, item: T) -> Id<K> {
        self.0.push(item);
        Id::new(self.0.len() - 1)
    }

    /// Takes back the newest item, whose handle must not be in use.
    pub fn pop(&mut self) {
        self.0.pop();
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    /// Adds the items, and returns their handles.
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> IdRange<K> {
        let first = self.next_id();
        self.0.extend(items);
        IdRange {
            first,
            len: (self.0.len() - first.index()) as u32,
        }
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id<K>> + use<T, K> {
        (0..self.0.len()).map(Id::new)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<K>, &T)> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, item)| (Id::new(index), item))
    }
}

impl<T, K> Index<Id<K>> for Arena<T, K> {
    type Output = T;

    fn index(&self, id: Id<K>) -> &T {
        &self.0[id.index()]
    }
}

impl<T, K> IndexMut<Id<K>> for Arena<T, K> {
    fn index_mut(&mut self, id: Id<K>) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A map from `Id<K>` to `V`, stored as a vector. A key that was never written reads as
/// `V::default()`, and writing to it makes the vector grow.
#[derive(Clone, Debug)]
pub struct IdMap<K, V> {
    values: Vec<V>,
    /// The default value, to which reading an unwritten key gives a reference.
    absent: V,
    key: PhantomData<fn() -> K>,
}

impl<K, V: Default> Default for IdMap<K, V> {
    fn default() -> Self {
        IdMap {
            values: Vec::new(),
            absent: V::default(),
            key: PhantomData,
        }
    }
}

impl<K, V: Default + Clone> IdMap<K, V> {
    /// Makes a map that need not grow for the first `count` keys.
    pub fn with_capacity(count: usize) -> Self {
        IdMap {
            values: vec![V::default(); count],
            ..IdMap::default()
        }
    }
}

impl<K, V> IdMap<K, V> {
    /// The memory of the map's own vector, in bytes.
    pub fn size(&self) -> usize {
        size_of_val(self.values.as_slice())
    }
}

impl<K, V> Index<Id<K>> for IdMap<K, V> {
    type Output = V;

    fn index(&self, id: Id<K>) -> &V {
        self.values.get(id.index()).unwrap_or(&self.absent)
    }
}

impl<K, V: Default> IndexMut<Id<K>> for IdMap<K, V> {
    #[inline]
    fn index_mut(&mut self, id: Id<K>) -> &mut V {
        if id.index() >= self.values.len() {
            return grow_to_hold(&mut self.values, id.index());
        }
        &mut self.values[id.index()]
    }
}

/// The rare path of `index_mut`, which is kept out of line because that is inlined everywhere.
#[cold]
#[inline(never)]
fn grow_to_hold<V: Default>(values: &mut Vec<V>, index: usize) -> &mut V {
    // Keys are mostly written in order, so room is made for some of the next ones too.
    const SMALLEST_BYTES: usize = 1024;
    let length = (index + 1)
        .next_power_of_two()
        .max(SMALLEST_BYTES / size_of::<V>());
    values.resize_with(length, V::default);
    &mut values[index]
}
