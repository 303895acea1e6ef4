//! The order of a signature part's records.
//!
//! The validator sorts its own copy with C++'s `std::sort` and compares the bytes. Two semantics of one name in one row
//! have equal keys, so their order is whatever that sort leaves. This is the introsort of GNU's library, which is
//! stable only for short lists.

const SHORT: usize = 16;

/// Sorts `items` as GNU's `std::sort` does, with equal keys in the order that it leaves them.
pub fn sort<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    partition(items, key);
    items.sort_by_key(key);
}

/// Quicksort round the median of three, down to short runs.
fn partition<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Copy) {
    if items.len() <= SHORT {
        return;
    }
    let (first, middle, last) = (1, items.len() / 2, items.len() - 1);
    let less = |x: usize, y: usize| key(&items[x]) < key(&items[y]);
    let (low, high) = if less(first, middle) {
        (first, middle)
    } else {
        (middle, first)
    };
    let median = if less(high, last) {
        high
    } else if less(low, last) {
        last
    } else {
        low
    };
    items.swap(0, median);

    let (pivot, mut left, mut right) = (key(&items[0]), 1, last);
    loop {
        left += items[left..]
            .iter()
            .take_while(|item| key(item) < pivot)
            .count();
        right -= items[..=right]
            .iter()
            .rev()
            .take_while(|item| pivot < key(item))
            .count();
        if left >= right {
            break;
        }
        items.swap(left, right);
        (left, right) = (left + 1, right - 1);
    }
    let (before, after) = items.split_at_mut(left);
    partition(before, key);
    partition(after, key);
}
