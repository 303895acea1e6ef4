//! A node shader's settings in DXIL's numbers, which the code, the metadata and the `RDAT` part
//! all repeat.

use super::component_type::ComponentType;
use crate::ir::{DispatchGridField, Launch, NodeParameter};
use crate::types::{NodeObject, RecordScope, Scalar};

/// DXIL's `NodeIOFlags`.
pub mod flag {
    pub const INPUT: u32 = 1;
    pub const OUTPUT: u32 = 1 << 1;
    pub const READ_WRITE: u32 = 1 << 2;
    pub const EMPTY_RECORD: u32 = 1 << 3;
    pub const NODE_ARRAY: u32 = 1 << 4;
    pub const THREAD_RECORD: u32 = 1 << 5;
    pub const GROUP_RECORD: u32 = 2 << 5;
    pub const DISPATCH_RECORD: u32 = 3 << 5;
    pub const TRACK_RW_INPUT_SHARING: u32 = 1 << 8;
    pub const GLOBALLY_COHERENT: u32 = 1 << 9;
}

/// Returns DXIL's `NodeLaunchType`.
pub fn launch_type(launch: Launch) -> u32 {
    match launch {
        Launch::Broadcasting => 1,
        Launch::Coalescing => 2,
        Launch::Thread => 3,
    }
}

/// Returns the flags that follow from an object's type alone, which DXIL calls its `NodeIOKind`.
pub fn object_flags(object: NodeObject) -> u32 {
    let mut flags = match object {
        NodeObject::InputRecords {
            is_writable: false, ..
        } => flag::INPUT,
        NodeObject::InputRecords { .. } => flag::INPUT | flag::READ_WRITE,
        NodeObject::EmptyInput => flag::INPUT | flag::EMPTY_RECORD,
        NodeObject::Output { .. } | NodeObject::OutputRecords(_) => flag::OUTPUT | flag::READ_WRITE,
        NodeObject::EmptyOutput { .. } => flag::OUTPUT | flag::EMPTY_RECORD,
    };
    if object.array_element().is_some() {
        flags |= flag::NODE_ARRAY;
    }
    match object.record_scope() {
        Some(RecordScope::Thread) => flags | flag::THREAD_RECORD,
        Some(RecordScope::Group) => flags | flag::GROUP_RECORD,
        Some(RecordScope::Dispatch) => flags | flag::DISPATCH_RECORD,
        None => flags,
    }
}

/// Returns all the flags of a node's input or output.
pub fn parameter_flags(parameter: &NodeParameter) -> u32 {
    let mut flags = object_flags(parameter.object);
    if parameter.record.is_some_and(|record| record.tracks_sharing) {
        flags |= flag::TRACK_RW_INPUT_SHARING;
    }
    if parameter.is_coherent {
        flags |= flag::GLOBALLY_COHERENT;
    }
    flags
}

/// Returns DXIL's `ComponentType` for the components of an `SV_DispatchGrid`.
pub fn grid_component_type(field: DispatchGridField) -> u32 {
    match field.component {
        Scalar::U16 => ComponentType::U16 as u32,
        _ => ComponentType::U32 as u32,
    }
}
