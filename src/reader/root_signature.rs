//! Checks a stored shader against a stored root signature, as Direct3D does when it makes a
//! pipeline. The shader's resources are read from its `PSV0` part, which has no names for them.

use super::{Container, ReadError};
use crate::base::{ByteReader, Span};
use crate::rootsig::{Binding, BindingShape, RootSignature};
use crate::target::RegisterClass;

/// What each `PSVResourceType` is called in a message, its class of register, and what it needs of
/// a descriptor. The first row is type 1.
#[rustfmt::skip]
const RESOURCE_TYPES: [(&str, RegisterClass, BindingShape); 9] = [
    ("Sampler", RegisterClass::S, BindingShape::Plain),
    ("CBV", RegisterClass::B, BindingShape::Plain),
    ("typed SRV", RegisterClass::T, BindingShape::Typed),
    ("raw SRV", RegisterClass::T, BindingShape::Plain),
    ("structured SRV", RegisterClass::T, BindingShape::Plain),
    ("typed UAV", RegisterClass::U, BindingShape::Typed),
    ("raw UAV", RegisterClass::U, BindingShape::Plain),
    ("structured UAV", RegisterClass::U, BindingShape::Plain),
    ("UAV with a counter", RegisterClass::U, BindingShape::Counted),
];

impl Container<'_> {
    /// Checks that a root signature is valid, and that it binds every resource of this shader.
    /// `root_signature` is the contents of an `RTS0` part.
    pub fn check_root_signature(&self, root_signature: &[u8]) -> Result<(), ReadError> {
        let root_signature = RootSignature::deserialise(root_signature)
            .map_err(|error| ReadError::new(error.message))?;
        let Some(stage) = self.program(b"DXIL")?.stage() else {
            return Err(ReadError::new("a library has no single root signature"));
        };
        let pipeline_state = self
            .part(b"PSV0")
            .ok_or_else(|| ReadError::missing_part(b"PSV0"))?;
        let bindings =
            read_bindings(pipeline_state).ok_or_else(|| ReadError::damaged_part(b"PSV0"))?;
        root_signature
            .check_bindings(stage, bindings)
            .map_err(|error| ReadError::new(error.message))
    }
}

/// Reads the list of resources, which follows the runtime info in a `PSV0` part.
fn read_bindings(pipeline_state: &[u8]) -> Option<Vec<Binding<'static>>> {
    let mut reader = ByteReader::new(pipeline_state);
    let runtime_info_size = reader.word()?;
    reader.bytes(runtime_info_size)?;
    let count = reader.word()?;
    if count == 0 {
        return Some(Vec::new());
    }

    let record_size = reader.word()?;
    let mut bindings = Vec::new();
    for _ in 0..count {
        let mut record = ByteReader::new(reader.bytes(record_size)?);
        let &(name, class, shape) = RESOURCE_TYPES.get(record.word()?.checked_sub(1)? as usize)?;
        let space = record.word()?;
        let first = record.word()?;
        let count = match record.word()? {
            u32::MAX => None,
            last => Some(last.checked_sub(first)? + 1),
        };
        bindings.push(Binding {
            name,
            span: Span::NONE,
            class,
            space,
            first,
            count,
            shape,
        });
    }
    Some(bindings)
}
