//! The ops of a work graph's node, which only DXIL has.
//!
//! A signature such as `output, count -> records` lists an op's operands and then its result. In
//! them, `input`, `output`, `outputs` and `records` have the types of
//! [`NodeObject`](crate::types::NodeObject)s, and `count` and `index` are `uint`s.
//!
//! No op reads or writes a record. Records are the root of a place, whose first index picks one.

use super::Effect;
use crate::ir::named_enum::named_enum;

named_enum! {
    /// What a node does with its input and its outputs.
    enum Node {
        /// `() -> input`. Gives the entry point's input.
        Input = "node_input",
        /// `index -> output`. Gives the entry point's output at this constant position.
        Output = "node_output",
        /// `outputs, index -> output`. Picks one of an array of outputs.
        IndexOutput = "index_output",
        /// `input -> count`. Counts the records that a thread group has received.
        InputCount = "input_count",
        /// `input -> bool`. Tells whether this is the last thread group to finish with the record.
        FinishSharing = "finish_sharing",
        /// `output -> bool`. Tells whether the graph has a node at the end of the output.
        IsValid = "output_is_valid",
        /// `output, count -> records`. Allocates records for each thread.
        ThreadRecords = "thread_records",
        /// `output, count -> records`. Allocates records for the whole thread group.
        GroupRecords = "group_records",
        /// `records -> ()`. Sends the records, which cannot be used afterwards.
        Complete = "output_complete",
        /// `output, count -> ()`. Sends empty records for each thread.
        ThreadIncrement = "thread_increment",
        /// `output, count -> ()`. Sends empty records for the whole thread group.
        GroupIncrement = "group_increment",
        /// `() -> count`. Tells how many more times the node may launch itself.
        RemainingRecursion = "remaining_recursion",
    }
}

impl Node {
    pub fn effect(self) -> Effect {
        use Node::*;

        match self {
            Input | Output | IndexOutput | InputCount | IsValid | RemainingRecursion => {
                Effect::Pure
            }
            FinishSharing | ThreadRecords | GroupRecords | Complete | ThreadIncrement
            | GroupIncrement => Effect::Writes,
        }
    }
}
