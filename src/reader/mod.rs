//! Reads compiled DXIL: containers that hlslc made, and those that DXC made.
//!
//! Every byte comes from outside, so no offset, count or index is trusted. A damaged input gives a
//! [`ReadError`]. It never causes a panic, and never takes more time or memory than its size
//! accounts for.
//!
//! | Module | Job |
//! |---|---|
//! | `container` | The list of parts and its signature, and the edits that keep it valid |
//! | `integrity` | Checks that the parts fit together and match the signature |
//! | `program` | The header of a part that holds bitcode |
//! | `bitcode/` | The LLVM module in such a part |
//! | `assembly/` | Prints a module as LLVM assembly |
//! | `tables/`, `listing` | The comment that describes an interface, and the whole listing |
//! | `compiler_version` | The part that names the compiler of a library |
//! | `root_signature` | Checks a stored shader against a stored root signature |
//! | `metadata/`, `type_layout` | What a module says of its interface, and the sizes of its types |
//! | `runtime_data`, `pdb` | The tables of a library, and the container in a PDB |
//! | `reflection/` | What Direct3D 12's reflection says of a module |
//! | `work_budget` | Keeps the work on an input in proportion to its size |

mod assembly;
pub(crate) mod bitcode;
mod compiler_version;
mod container;
mod integrity;
mod listing;
mod metadata;
mod pdb;
mod program;
pub mod reflection;
mod root_signature;
mod runtime_data;
mod tables;
mod type_layout;
mod work_budget;

use std::fmt;

pub use self::container::{Container, EditError, Part};
pub use self::listing::disassemble;
pub use self::pdb::{container_in_pdb, is_pdb};

/// Why stored bytes cannot be used. It displays as one clause, such as "the container is cut
/// short".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    message: String,
    is_missing_part: bool,
}

impl ReadError {
    pub(crate) fn new(message: impl Into<String>) -> ReadError {
        ReadError {
            message: message.into(),
            is_missing_part: false,
        }
    }

    /// Whether the trouble is that a part which is needed is not there.
    pub fn is_missing_part(&self) -> bool {
        self.is_missing_part
    }

    /// The error for a part whose contents do not fit its format.
    pub(crate) fn damaged_part(fourcc: &[u8; 4]) -> ReadError {
        ReadError::new(format!("the `{}` part is damaged", fourcc.escape_ascii()))
    }

    /// The error for a container that lacks a part which is needed.
    pub(crate) fn missing_part(fourcc: &[u8; 4]) -> ReadError {
        ReadError {
            message: format!("the container has no `{}` part", fourcc.escape_ascii()),
            is_missing_part: true,
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for ReadError {}
