//! A sort that leaves equal items in the same order as `std::sort` in GNU's C++ library.
//!
//! The validator builds its own copy of each signature part, sorts the records with `std::sort`,
//! and compares the bytes with the container's. Two semantics of one name in one row, such as
//! `TEXCOORD0` and `TEXCOORD1`, have equal keys, so their order is whatever that sort leaves.
//!
//! GNU's `std::sort` is an introsort:
//!
//! 1. Quicksort partitions the list until each run has at most 16 items. This step is not stable.
//! 2. An insertion sort finishes the whole list. It is stable, so any stable sort does the same.
//!
//! Its fallback to heapsort, for a recursion that gets too deep, is not reproduced here.

/// The longest run that the quicksort leaves unsorted.
const MAX_UNSORTED_RUN: usize = 16;

/// Sorts `items` as GNU's `std::sort` does, with equal keys in the order that it leaves them.
pub fn sort<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    quicksort_to_short_runs(items, key);
    items.sort_by_key(key);
}

fn quicksort_to_short_runs<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    if items.len() <= MAX_UNSORTED_RUN {
        return;
    }
    let pivot = median_of_three(items, key);
    items.swap(0, pivot);

    let split = partition_around_first(items, key);
    let (lower, upper) = items.split_at_mut(split);
    quicksort_to_short_runs(lower, key);
    quicksort_to_short_runs(upper, key);
}

/// Returns the index of the median among the second item, the middle item and the last item.
fn median_of_three<T, K: Ord>(items: &[T], key: impl Fn(&T) -> K) -> usize {
    let is_less = |left: usize, right: usize| key(&items[left]) < key(&items[right]);
    let second = 1;
    let middle = items.len() / 2;
    let last = items.len() - 1;

    let (low, high) = if is_less(second, middle) {
        (second, middle)
    } else {
        (middle, second)
    };
    if is_less(high, last) {
        high
    } else if is_less(low, last) {
        last
    } else {
        low
    }
}

/// Runs Hoare's partition with the first item as the pivot. No item before the returned index is
/// greater than the pivot, and no item from that index on is less.
fn partition_around_first<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) -> usize {
    let pivot = key(&items[0]);
    let mut left = 1;
    let mut right = items.len() - 1;
    loop {
        // The pivot is a median, so each scan meets an item that stops it within the list.
        while key(&items[left]) < pivot {
            left += 1;
        }
        while pivot < key(&items[right]) {
            right -= 1;
        }
        if left >= right {
            return left;
        }
        items.swap(left, right);
        left += 1;
        right -= 1;
    }
}
