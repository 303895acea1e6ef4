//! Tells what kind of memory a load or a store accesses.
//!
//! The address of an access is a *place*: a root, followed by an index for each level. In
//! `load %v, 1u, %i` the root is `%v`, and it alone decides the kind of memory.

use crate::ir::{Context, Function, GlobalKind, Value};

/// Whether the root of a place is one of the function's own variables. A parameter is not.
pub fn is_local_variable(cx: &Context, function: &Function, root: Value) -> bool {
    // A parameter and a global have no producer, and a buffer is not a reference.
    function.producer(root).is_some() && cx.type_of(function, root).referent().is_some()
}

/// Whether the root of a place is a `groupshared` global.
pub fn is_groupshared(cx: &Context, root: Value) -> bool {
    root.as_global()
        .is_some_and(|id| matches!(cx.globals[id].kind, GlobalKind::GroupShared))
}
