//! Conversions between types: which are allowed, what they cost, and the nodes that perform them.
//!
//! Three files answer questions about types alone:
//!
//! - `numeric_rules` covers scalars, vectors and matrices.
//! - `costs` ranks their conversions for overload resolution.
//! - `convertibility` extends both to enums, structs, arrays and resources, as queries on the
//!   model.
//!
//! The others work on expressions, and are methods of the context:
//!
//! - `implicit` checks an implicit conversion, and warns if it loses something.
//! - `nodes` builds the typed tree for any conversion that is allowed, and folds constants.
//! - `literal_range` finds the type of integer literals that nothing else gives one.
//! - `coherence` follows `globallycoherent` and `reordercoherent` to what receives a resource.

mod coherence;
mod convertibility;
mod costs;
mod implicit;
mod literal_range;
mod nodes;
mod numeric_rules;

pub use costs::{ConversionCost, LAST_RESORT};
pub use literal_range::LiteralRange;
pub use numeric_rules::{common_scalar, common_shape};
