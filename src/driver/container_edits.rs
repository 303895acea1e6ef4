//! The flags that change a finished DXIL container: its root signature, its private data, and the
//! parts to strip. They apply to the result of a compile, and under `-dumpbin` to a stored one.

use std::path::{Path, PathBuf};

use super::{Job, Outcome, Pdb, Product, Report, Reuse};
use crate::base::files::FileSystem;
use crate::base::{Code, Diagnostic, Result, Span, limits};
use crate::dxil::container::{self, ContainerPart};
use crate::reader::{Container, ReadError};
use crate::target::Extras;

/// What the flags ask for.
#[derive(Clone, Debug, Default)]
pub struct ContainerEdits {
    /// `-setrootsignature` names a container whose root signature replaces the shader's.
    pub root_signature: Option<PathBuf>,
    /// `-verifyrootsignature` names a container whose root signature must suit the shader.
    pub verified_root_signature: Option<PathBuf>,
    /// `-setprivate` names a file whose bytes become the private data.
    pub private_data: Option<PathBuf>,
    /// `-Qpdb_in_private` makes the PDB the private data.
    pub has_pdb_as_private_data: bool,
}

impl ContainerEdits {
    pub fn is_empty(&self) -> bool {
        self.root_signature.is_none()
            && self.verified_root_signature.is_none()
            && self.private_data.is_none()
            && !self.has_pdb_as_private_data
    }
}

/// Applies the job's edits to what a compile has made.
pub fn apply(outcome: &mut Outcome, job: &Job, files: &dyn FileSystem) {
    if job.container_edits.is_empty() {
        return;
    }
    // A compile that stops early to show a stage has no container.
    let Some(product) = outcome
        .product
        .as_mut()
        .filter(|product| !product.binary.is_empty())
    else {
        return;
    };
    let mut editor = Editor {
        job,
        files,
        paths: &mut outcome.paths,
    };
    if let Err(error) = editor.edit(product, &[]) {
        outcome.reports.push(Report::unplaced(*error));
        outcome.product = None;
    }
}

/// Reads the container at `path` in place of compiling, and gives what a compile would have given.
/// `stripped_parts` are removed from the binary, but can still be written to files of their own.
pub fn load(
    path: &Path,
    job: &Job,
    stripped_parts: &[&[u8; 4]],
    files: &dyn FileSystem,
) -> Outcome {
    let mut paths = Vec::new();
    let mut editor = Editor {
        job,
        files,
        paths: &mut paths,
    };
    let result = editor.read(path).and_then(|binary| {
        let mut product =
            product_of(binary, job.options.extras).map_err(|error| unusable(path, &error))?;
        editor.edit(&mut product, stripped_parts)?;
        Ok(product)
    });
    match result {
        Ok(product) => Outcome {
            product: Some(product),
            reports: Vec::new(),
            paths,
            reuse: Reuse::Made,
        },
        Err(error) => Outcome {
            product: None,
            reports: vec![Report::unplaced(*error)],
            paths,
            reuse: Reuse::Made,
        },
    }
}

/// Takes the side files out of a stored container.
fn product_of(binary: Vec<u8>, extras: Extras) -> std::result::Result<Product, ReadError> {
    let container = Container::read(&binary)?;
    let copy = |fourcc| container.part(fourcc).map(<[u8]>::to_vec);
    let mut product = Product {
        hash: copy(b"HASH"),
        private_data: copy(b"PRIV"),
        root_signature: container.part(b"RTS0").map(root_signature_container),
        ..Product::default()
    };
    // As in DXC, the debug information of a stored container is its debug module and not a PDB.
    if let Some(bytes) = copy(b"ILDB") {
        product.pdb = Some(Pdb {
            name: "debug.ildb".into(),
            bytes,
        });
    }
    if let Some(statistics) = copy(b"STAT") {
        let mut parts = ContainerPart::new(b"STAT", statistics).with_header();
        if let Some(runtime_data) = copy(b"RDAT") {
            parts.extend(ContainerPart::new(b"RDAT", runtime_data).with_header());
        }
        product.reflection_container = Some(parts);
    }
    if extras.contains(Extras::ASSEMBLY) {
        product.text = container.disassemble()?;
    }
    product.binary = binary;
    Ok(product)
}

/// Reads the files that the edits name, and makes the edits.
struct Editor<'a> {
    job: &'a Job,
    files: &'a dyn FileSystem,
    /// Each file that is read is added here, because the output depends on it.
    paths: &'a mut Vec<PathBuf>,
}

impl Editor<'_> {
    fn edit(&mut self, product: &mut Product, stripped_parts: &[&[u8; 4]]) -> Result<()> {
        let edits = &self.job.container_edits;
        let mut container =
            Container::read(&product.binary).expect("it has been made or read before");

        if let Some(path) = &edits.verified_root_signature {
            self.checked_root_signature(path, &container)?;
        }
        if let Some(path) = &edits.root_signature {
            let root_signature = self.checked_root_signature(path, &container)?;
            product.root_signature = Some(root_signature_container(&root_signature));
            replace_part(&mut container, b"RTS0", root_signature);
        }

        let mut private_data = None;
        if let Some(path) = &edits.private_data {
            private_data = Some(self.read(path)?);
        } else if edits.has_pdb_as_private_data {
            private_data = product.pdb.as_ref().map(|pdb| pdb.bytes.clone());
        }
        if let Some(bytes) = private_data {
            replace_part(&mut container, b"PRIV", bytes.clone());
            product.private_data = Some(bytes);
        }

        // It is no error to strip a part that is not there.
        if self.job.options.dxil.strip_root_signature {
            _ = container.remove_part(b"RTS0");
        }
        for fourcc in stripped_parts {
            _ = container.remove_part(fourcc);
        }
        product.binary = container.to_bytes().map_err(|error| {
            Diagnostic::error(Code::InvalidContainer, Span::NONE, error.to_string())
        })?;
        Ok(())
    }

    /// Reads the root signature from the container at `path`, and checks it against `shader`.
    fn checked_root_signature(&mut self, path: &Path, shader: &Container) -> Result<Vec<u8>> {
        let bytes = self.read(path)?;
        let container = Container::read(&bytes).map_err(|error| unusable(path, &error))?;
        let Some(root_signature) = container.part(b"RTS0") else {
            let error = unusable(path, &ReadError::missing_part(b"RTS0"));
            return Err(error
                .help("`-T rootsig_1_1` and `-Frs` write a root signature")
                .into());
        };
        if let Err(error) = shader.check_root_signature(root_signature) {
            let message = format!(
                "the root signature in `{}` does not suit the shader",
                path.display()
            );
            let mismatch = Diagnostic::error(Code::RootSignatureMismatch, Span::NONE, message);
            return Err(mismatch.note(error.to_string()).into());
        }
        Ok(root_signature.to_vec())
    }

    fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.paths.push(path.to_owned());
        let bytes = self.files.read(path).map_err(|error| {
            let message = format!("cannot read `{}`: {}", path.display(), error.kind());
            Diagnostic::error(Code::FileNotFound, Span::NONE, message)
        })?;
        limits::FILE_SIZE.check(bytes.len() as u64, Span::NONE)?;
        Ok(bytes)
    }
}

fn replace_part(container: &mut Container, fourcc: &[u8; 4], data: Vec<u8>) {
    while container.remove_part(fourcc).is_ok() {}
    let added = container.add_part(fourcc, data);
    added.expect("the part is editable, and has just been removed");
}

/// A container that holds only this root signature.
fn root_signature_container(root_signature: &[u8]) -> Vec<u8> {
    container::assemble(&[&ContainerPart::new(b"RTS0", root_signature.to_vec())])
}

fn unusable(path: &Path, error: &ReadError) -> Diagnostic {
    let message = format!("cannot use `{}`: {error}", path.display());
    Diagnostic::error(Code::InvalidContainer, Span::NONE, message)
}
