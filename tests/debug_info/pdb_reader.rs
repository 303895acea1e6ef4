//! Reads the streams of a PDB, which is in Microsoft's multi-stream format (MSF).
//!
//! The file is divided into blocks of one size, and a stream is a list of blocks. The header leads
//! to the directory, which is itself stored like a stream:
//!
//! ```text
//! directory: number of streams, size of each stream, numbers of the blocks of each stream
//! ```

use crate::support::container::usize_at;

const MAGIC: &[u8] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";

// The offsets of the header's fields.
const BLOCK_SIZE: usize = 32;
const BLOCK_COUNT: usize = 40;
const DIRECTORY_SIZE: usize = 44;
/// The offset of the number of the block that lists the directory's blocks.
const DIRECTORY_BLOCK_LIST: usize = 52;

/// Returns the contents of the stream with this index.
#[track_caller]
pub fn read_stream(file: &[u8], index: usize) -> Vec<u8> {
    assert!(file.starts_with(MAGIC));
    let block_size = usize_at(file, BLOCK_SIZE);
    assert_eq!(file.len(), block_size * usize_at(file, BLOCK_COUNT));

    let directory_blocks = &file[block_size * usize_at(file, DIRECTORY_BLOCK_LIST)..];
    let directory = join_blocks(file, directory_blocks, usize_at(file, DIRECTORY_SIZE));
    let stream_count = usize_at(&directory, 0);
    let (sizes, block_lists) = directory[4..].split_at(4 * stream_count);

    let mut earlier_blocks = 0;
    for earlier in 0..index {
        earlier_blocks += usize_at(sizes, 4 * earlier).div_ceil(block_size);
    }
    join_blocks(
        file,
        &block_lists[4 * earlier_blocks..],
        usize_at(sizes, 4 * index),
    )
}

/// Returns the first `size` bytes of the blocks whose numbers are the words of `block_list`.
fn join_blocks(file: &[u8], block_list: &[u8], size: usize) -> Vec<u8> {
    let block_size = usize_at(file, BLOCK_SIZE);
    let mut bytes = Vec::new();
    for position in 0..size.div_ceil(block_size) {
        let block = usize_at(block_list, 4 * position);
        bytes.extend(&file[block * block_size..][..block_size]);
    }
    bytes.truncate(size);
    bytes
}
