//! What a compile with DXC's arguments gives back.

use crate::api::{Error, ErrorKind};

/// The outputs of one compile, whether it has succeeded or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs {
    /// Why the compile has failed, if it has. [`OutputKind::Errors`] then has the messages.
    pub error: Option<ErrorKind>,
    /// The output that the arguments chiefly ask for. There is none if the arguments are wrong, or
    /// after an internal error.
    pub primary: Option<OutputKind>,
    /// At most one output of each kind, in the order of the kinds.
    pub list: Vec<Output>,
}

/// One output of a compile. Nothing writes it to a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// What it holds.
    pub kind: OutputKind,
    /// The name that a flag such as `-Fo` has given it. A PDB always has one.
    pub name: Option<String>,
    /// Its contents. Text is in UTF-8.
    pub bytes: Vec<u8>,
}

/// What an [`Output`] holds. The numbers are those of DXC's `DXC_OUT_KIND`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OutputKind {
    /// A DXIL container or a SPIR-V module, named by `-Fo`. It is empty after an error.
    Object = 1,
    /// The errors and warnings as text, named by `-Fe`. It always exists, and may be empty.
    Errors = 2,
    /// The debug information of DXIL under `-Zi` or `-Zs`, named by `-Fd` or else by the hash.
    Pdb = 3,
    /// The hash of a DXIL shader, named by `-Fsh`.
    Hash = 4,
    /// The text of `-P`, named by `-Fi`.
    Preprocessed = 6,
    /// The rule for Make that `-M`, `-MD` and `-MF` ask for in place of a compile.
    Dependencies = 7,
    /// The reflection part of DXIL, named by `-Fre`. It exists even if the object is stripped.
    Reflection = 8,
    /// The root signature in a container of its own, named by `-Frs`.
    RootSignature = 9,
    /// The list of includes under `-H`, as text.
    Remarks = 11,
}

impl OutputKind {
    /// Whether an output of this kind is text.
    pub fn is_text(self) -> bool {
        use OutputKind::{Dependencies, Errors, Preprocessed, Remarks};
        matches!(self, Errors | Preprocessed | Dependencies | Remarks)
    }
}

impl Outputs {
    /// The output of this kind, if the compile has made one.
    pub fn get(&self, kind: OutputKind) -> Option<&Output> {
        self.list.iter().find(|output| output.kind == kind)
    }
}

/// A compile that never ran has only its messages.
impl From<Error> for Outputs {
    fn from(error: Error) -> Outputs {
        Outputs {
            error: Some(error.kind),
            primary: None,
            list: vec![Output {
                kind: OutputKind::Errors,
                name: None,
                bytes: format!("{error}\n").into(),
            }],
        }
    }
}
