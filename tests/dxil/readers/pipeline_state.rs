//! Reads the `PSV0` part, which Direct3D checks when it creates a pipeline.
//!
//! ```text
//! size of the runtime info in bytes, the runtime info
//! number of resources, size of a resource's record, the records
//! strings, semantic indices and signature elements
//! dependency masks
//! ```

use crate::support::container::{Container, words};

/// The number of words in a resource's record, from validator 1.6 on.
const RESOURCE_WORDS: usize = 6;

/// The `PSV0` part of a container.
pub struct PipelineState {
    /// The whole part.
    pub words: Vec<u32>,
}

/// The range of registers that a resource is bound to.
pub struct ResourceBinding {
    /// The letter of the registers: `s`, `b`, `t` or `u`.
    pub class: char,
    pub space: u32,
    pub first_register: u32,
    /// The last register of the range, or `u32::MAX` for an unbounded array.
    pub last_register: u32,
}

impl PipelineState {
    /// Compiles a shader and reads its pipeline state.
    #[track_caller]
    pub fn of(source: &str, flags: &str) -> PipelineState {
        PipelineState::read(&Container::of(source, flags))
    }

    /// Reads the pipeline state of a container.
    #[track_caller]
    pub fn read(container: &Container) -> PipelineState {
        PipelineState {
            words: words(container.part("PSV0")),
        }
    }

    /// Returns the size of the runtime info in bytes.
    pub fn info_size(&self) -> u32 {
        self.words[0]
    }

    /// Returns the four words that open the runtime info, whose meaning depends on the stage.
    pub fn stage_info(&self) -> [u32; 4] {
        self.words[1..5].try_into().expect("there are four words")
    }

    /// Returns the binding of each resource, in the part's order.
    pub fn resources(&self) -> Vec<ResourceBinding> {
        let after_info = &self.words[1 + self.info_size() as usize / 4..];
        let count = after_info[0] as usize;
        let records = after_info[2..].chunks(RESOURCE_WORDS).take(count);

        let mut bindings = Vec::new();
        for record in records {
            // A record starts with a `PSVResourceType`, which has several kinds of SRV and UAV.
            let class = match record[0] {
                1 => 's',
                2 => 'b',
                3..=5 => 't',
                6..=9 => 'u',
                other => panic!("{other} is not a type of resource"),
            };
            bindings.push(ResourceBinding {
                class,
                space: record[1],
                first_register: record[2],
                last_register: record[3],
            });
        }
        bindings
    }

    /// Returns the last `count` dependency masks.
    ///
    /// There is a mask for each input component, and it has a bit for each output component that
    /// depends on that input. The number of a component is four times its row, plus its column.
    pub fn last_dependency_masks(&self, count: usize) -> &[u32] {
        &self.words[self.words.len() - count..]
    }
}
