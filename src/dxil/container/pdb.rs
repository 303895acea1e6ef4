//! A shader's PDB: Microsoft's multi-stream file, with the shader's hash as its identity and a container as a stream.

use super::words::WriteWords;

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const BLOCK: usize = 512;
/// The header and the two maps of free blocks come before the list of the directory's blocks.
const BLOCK_LIST: usize = 3;
const VERSION: u32 = 20000404;

/// Returns the bytes of a PDB file that holds `container` and is identified by the shader's hash.
pub fn write_pdb(container: &[u8], hash: [u8; 16]) -> Vec<u8> {
    // A version, no time, an age of 1, the identity, and an empty table of named streams with room for one.
    let mut identity = Vec::new();
    identity.write_words([VERSION, 0, 1]);
    identity.extend(hash);
    identity.write_words([0, 0, 1, 0, 0, 0, 0]);
    let streams: [&[u8]; 6] = [&[], &identity, &[], &[], &[], container];

    let blocks = |bytes: usize| bytes.div_ceil(BLOCK);
    let stream_blocks: usize = streams.iter().map(|stream| blocks(stream.len())).sum();
    let directory_size = 4 * (1 + streams.len() + stream_blocks);
    let directory_start = BLOCK_LIST + blocks(4 * blocks(directory_size));
    let streams_start = directory_start + blocks(directory_size);
    let end = streams_start + stream_blocks;

    let (mut header, mut block_list, mut directory) = (MAGIC.to_vec(), Vec::new(), Vec::new());
    header.write_words([BLOCK, 1, end, directory_size, 0, BLOCK_LIST].map(|word| word as u32));
    header.resize(BLOCK_LIST * BLOCK, 0);
    block_list.write_words(directory_start as u32..streams_start as u32);
    directory.write_words(
        [streams.len()]
            .into_iter()
            .chain(streams.map(<[u8]>::len))
            .map(|word| word as u32),
    );
    directory.write_words(streams_start as u32..end as u32);

    let mut file = Vec::with_capacity(end * BLOCK);
    for run in [&header[..], &block_list, &directory]
        .into_iter()
        .chain(streams)
    {
        file.extend(run);
        file.resize(file.len().next_multiple_of(BLOCK), 0);
    }
    file
}
