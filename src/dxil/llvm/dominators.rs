//! The step that finding dominators and finding post-dominators have in common, from the algorithm
//! of Cooper, Harvey and Kennedy.

/// Returns the nearest common ancestor of two blocks in a tree of dominators or post-dominators.
///
/// A block is known by its position in an order where it follows its ancestors, and `parents` has
/// each block's parent. So the block with the higher position climbs until the two meet.
pub fn common_ancestor(parents: &[usize], mut left: usize, mut right: usize) -> usize {
    while left != right {
        if left > right {
            left = parents[left];
        } else {
            right = parents[right];
        }
    }
    left
}
