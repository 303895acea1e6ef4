//! Collects the items of a list, such as arguments or statements, while the parser reads them.
//!
//! The tree stores a list as a slice in the arena, whose length is known only when the list ends. A
//! `Vec` would cost a heap allocation and be too large for the parser's stack. So a list grows as a
//! chain of links in the arena, from its last item back to its first:
//!
//! ```text
//! a, b, c        { last: c, earlier } -> { last: b, earlier } -> { last: a, none }
//! ```
//!
//! The newest link is the list itself, which is passed by value. So a list of one item, the
//! commonest kind, allocates no link. When the list ends, it is copied into a slice.

use super::TreeBuilder;

/// A list that is being parsed. `R` is always a reference to a node in the arena.
#[derive(Clone, Copy)]
pub struct NodeList<'a, R> {
    /// The last item, or `None` if the list is empty.
    last: Option<R>,
    /// The items before the last, if there are any.
    earlier: Option<&'a NodeList<'a, R>>,
}

impl<'a, T> NodeList<'a, &'a T> {
    pub const EMPTY: Self = NodeList {
        last: None,
        earlier: None,
    };

    /// Makes a list of one item.
    pub fn of(item: &'a T) -> Self {
        NodeList {
            last: Some(item),
            earlier: None,
        }
    }

    pub(super) fn is_empty(self) -> bool {
        self.last.is_none()
    }

    /// Returns the items from the last to the first.
    fn reversed(self) -> impl Iterator<Item = &'a T> {
        let links = std::iter::successors(Some(self), |link| link.earlier.copied());
        links.filter_map(|link| link.last)
    }
}

impl<'a> TreeBuilder<'a, '_> {
    /// Returns `list` with `item` added at its end.
    #[inline]
    pub fn push<T>(&self, list: NodeList<'a, &'a T>, item: &'a T) -> NodeList<'a, &'a T> {
        if list.is_empty() {
            return NodeList::of(item);
        }
        NodeList {
            last: Some(item),
            earlier: Some(self.alloc(list)),
        }
    }

    /// Returns `list` with each of `items` added at its end.
    pub(super) fn push_all<T>(
        &self,
        mut list: NodeList<'a, &'a T>,
        items: &'a [T],
    ) -> NodeList<'a, &'a T> {
        for item in items {
            list = self.push(list, item);
        }
        list
    }

    /// Returns the items of `first` followed by those of `second`.
    pub fn concat<T: Copy>(
        &self,
        first: NodeList<'a, &'a T>,
        second: NodeList<'a, &'a T>,
    ) -> NodeList<'a, &'a T> {
        self.push_all(first, self.slice_of_values(second))
    }

    /// Finishes a list as a slice of its items. A single item is used where it is.
    #[inline]
    pub fn slice_of_values<T: Copy>(&self, list: NodeList<'a, &'a T>) -> &'a [T] {
        match (list.last, list.earlier) {
            (None, _) => &[],
            (Some(only), None) => std::slice::from_ref(only),
            (Some(last), Some(_)) => self.copy_to_slice(list, *last, |item| *item),
        }
    }

    /// Finishes a list as a slice of references, for items that are too many and too large to copy.
    #[inline]
    pub fn slice_of_refs<T>(&self, list: NodeList<'a, &'a T>) -> &'a [&'a T] {
        match list.last {
            None => &[],
            Some(last) => self.copy_to_slice(list, last, |item| item),
        }
    }

    /// Makes a slice that holds `element_for(item)` for each item of `list`. The slice is filled
    /// from its end, so it must start out full of some `placeholder`.
    // These loops are the slow path of finishing a list, and are kept out of the parser's loop.
    #[inline(never)]
    fn copy_to_slice<T, U: Copy>(
        &self,
        list: NodeList<'a, &'a T>,
        placeholder: U,
        element_for: impl Fn(&'a T) -> U,
    ) -> &'a [U] {
        let length = list.reversed().count();
        let slice = self.arena.alloc_slice_fill_copy(length, placeholder);
        for (element, item) in slice.iter_mut().rev().zip(list.reversed()) {
            *element = element_for(item);
        }
        slice
    }
}
