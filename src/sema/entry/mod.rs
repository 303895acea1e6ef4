//! Entry points: which functions could be one, and whether the one that is chosen obeys the rules of its stage.

mod candidates;

pub use candidates::{Candidate, Choice, candidates, choose};
