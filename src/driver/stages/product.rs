//! What the last stage of a compile gives.

use crate::reflect::record::Reflection;

/// The outputs of one compile. Those other than the binary are made only if `Options::extras` asks
/// for them.
#[derive(Clone, Debug, Default)]
pub struct Product {
    /// A signed DXIL container, or a SPIR-V module.
    pub binary: Vec<u8>,
    /// The assembly listing, or the text of an earlier stage.
    pub text: String,
    /// The bindings, layouts, inputs and outputs.
    pub reflection: Option<Reflection>,
    /// The debug information of DXIL, under `-Zi` or `-Zs`.
    pub pdb: Option<Pdb>,
    /// The container with only DXIL's reflection part, which `-Fre` writes.
    pub reflection_container: Option<Vec<u8>>,
    /// The container with only the root signature, which `-Frs` writes. It exists even if the root
    /// signature is stripped from the binary.
    pub root_signature: Option<Vec<u8>>,
    /// The hash of a DXIL shader, as `-Fsh` writes it.
    pub hash: Option<Vec<u8>>,
    /// The private data of a DXIL container, which `-getprivate` writes.
    pub private_data: Option<Vec<u8>>,
}

/// A shader's debug information, as a file for PIX and RenderDoc.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pdb {
    /// The name that the container records, by which a debugger looks for the file.
    pub name: String,
    /// The file's contents.
    pub bytes: Vec<u8>,
}

impl Product {
    /// About how much memory the product holds, in bytes. The record of reflection is taken to be
    /// as large as the binary.
    pub fn size(&self) -> usize {
        let mut size = self.binary.len() + self.text.len();
        size += self.reflection.as_ref().map_or(0, |_| self.binary.len());
        size += self.pdb.as_ref().map_or(0, |pdb| pdb.bytes.len());
        for part in [
            &self.reflection_container,
            &self.root_signature,
            &self.private_data,
        ] {
            size += part.as_ref().map_or(0, Vec::len);
        }
        size
    }

    /// The product of a compile that stops early to show a stage as text.
    pub fn from_text(text: String) -> Product {
        Product {
            text,
            ..Product::default()
        }
    }
}
