//! The stages of a compile, as types. Each is made from the one before it.
//!
//! ```text
//! Preprocessed -> Checked -+-> Lowered -> Legalized -> Product
//!                          +-> Lowered -> …   (another entry point or shader model)
//! ```
//!
//! The two stages of the front end always exist, even after errors, and each holds its own
//! diagnostics. Parsing and checking are one stage, because they take turns on the parts of a file
//! that no earlier compile has had.
//!
//! A [`Checked`] file is not changed again. The stages of the back end only borrow it, so one check
//! serves any number of them. They report to a list that the caller gives, and return `None` after
//! an error.

mod back_end;
mod declarations;
mod front_end;
mod product;
mod snapshot;

pub use self::back_end::Lowered;
pub use self::front_end::{Checked, Preprocessed};
pub use self::product::{Pdb, Product};
pub use self::snapshot::Snapshot;
