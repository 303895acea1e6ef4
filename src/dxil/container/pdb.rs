//! Writes a shader's PDB, the file in which a debugger finds the shader's debug information.
//!
//! A PDB is in Microsoft's multi-stream format (MSF), a small file system that divides numbered
//! streams into blocks. Here each piece takes consecutive blocks, in this order:
//!
//! ```text
//! superblock          the format's magic, the sizes, and where the block map is
//! free block maps     two blocks, which are left zero
//! block map           the numbers of the directory's blocks
//! directory           the number of streams, each stream's size, and the numbers of their blocks
//! streams
//! ```
//!
//! Only two streams hold anything: one identifies the PDB by the shader's hash, and one is a DXIL
//! container with the debug information.

use super::binary::WriteBinary;

pub const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK_BYTES: usize = 512;

/// The number of the block that holds the first free block map.
const FREE_BLOCK_MAP_START: usize = 1;
/// The number of the block in which the block map starts.
const BLOCK_MAP_START: usize = 3;

/// The version `VC70` of the PDB stream.
const PDB_STREAM_VERSION: u32 = 20000404;

/// Returns the bytes of a PDB file that holds `container` and is identified by the shader's hash.
pub fn write_pdb(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    write_msf(&[
        &[], // The old directory.
        &pdb_stream(hash),
        &[], // TPI, the type information.
        &[], // DBI, the debug information of native code.
        &[], // IPI, the ID information.
        container,
    ])
}

/// Returns the stream that identifies the PDB.
fn pdb_stream(hash: [u8; 16]) -> Vec<u8> {
    let mut stream = Vec::new();
    stream.write_word(PDB_STREAM_VERSION);
    stream.write_word(0); // Signature, a time stamp
    stream.write_word(1); // Age
    stream.extend(hash); // UniqueId

    // The hash table of named streams is empty, but must have room for one.
    stream.write_word(0); // The size of the names
    stream.write_word(0); // Size
    stream.write_word(1); // Capacity
    stream.write_words([0, 0]); // The counts of present and deleted entries
    stream.write_words([0, 0]); // A key and a value
    stream
}

/// Returns a multi-stream file that holds these streams.
fn write_msf(streams: &[&[u8]]) -> Vec<u8> {
    // Find the first block of each piece. The directory and the block map are lists of words.
    let stream_blocks: usize = streams.iter().map(|stream| blocks_for(stream.len())).sum();
    let directory_bytes = 4 * (1 + streams.len() + stream_blocks);
    let directory_blocks = blocks_for(directory_bytes);
    let directory_start = BLOCK_MAP_START + blocks_for(4 * directory_blocks);
    let streams_start = directory_start + directory_blocks;
    let block_count = streams_start + stream_blocks;

    // The superblock, and the free block maps.
    let mut file = Vec::with_capacity(block_count * BLOCK_BYTES);
    file.extend(MAGIC);
    file.write_word(BLOCK_BYTES as u32);
    file.write_word(FREE_BLOCK_MAP_START as u32);
    file.write_word(block_count as u32);
    file.write_word(directory_bytes as u32);
    file.write_word(0); // Unused
    file.write_word(BLOCK_MAP_START as u32);
    file.resize(BLOCK_MAP_START * BLOCK_BYTES, 0);

    // The block map.
    file.write_words(directory_start as u32..streams_start as u32);
    pad_to_block(&mut file);

    // The directory.
    file.write_word(streams.len() as u32);
    for stream in streams {
        file.write_word(stream.len() as u32);
    }
    file.write_words(streams_start as u32..block_count as u32);
    pad_to_block(&mut file);

    for stream in streams {
        file.extend_from_slice(stream);
        pad_to_block(&mut file);
    }
    file
}

fn blocks_for(bytes: usize) -> usize {
    bytes.div_ceil(BLOCK_BYTES)
}

fn pad_to_block(file: &mut Vec<u8>) {
    file.resize(file.len().next_multiple_of(BLOCK_BYTES), 0);
}
