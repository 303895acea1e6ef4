//! Takes the container out of a shader's PDB.
//!
//! `dxil::container::pdb` describes the format: a small file system, whose directory lists the
//! blocks of each numbered stream.

use super::ReadError;
use crate::base::ByteReader;
use crate::dxil::container::pdb::MAGIC;

/// The number of the stream that holds the container.
const CONTAINER_STREAM: usize = 5;

/// Whether some bytes start as a PDB does.
pub fn is_pdb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// Returns the DXIL container that a shader's PDB holds, which has the debug information.
pub fn container_in_pdb(pdb: &[u8]) -> Result<Vec<u8>, ReadError> {
    if !is_pdb(pdb) {
        return Err(ReadError::new("this is not a PDB"));
    }
    read_container_stream(pdb).ok_or_else(|| ReadError::new("the PDB is damaged"))
}

fn read_container_stream(file: &[u8]) -> Option<Vec<u8>> {
    let mut superblock = ByteReader::new(&file[MAGIC.len()..]);
    let block_size = superblock.word()?;
    let _free_block_map = superblock.word()?;
    let _block_count = superblock.word()?;
    let directory_size = superblock.word()?;
    let _unused = superblock.word()?;
    let block_map = superblock.word()?;
    if block_size == 0 {
        return None;
    }
    let blocks = BlockFile { file, block_size };
    let directory = blocks.gather(&mut blocks.reader_at(block_map)?, directory_size)?;

    // The directory has the size of every stream, and then the blocks of every stream.
    let mut directory = ByteReader::new(&directory);
    let stream_count = directory.word()?;
    let sizes: Vec<u32> = (0..stream_count)
        .map(|_| directory.word())
        .collect::<Option<_>>()?;
    for size in sizes.get(..CONTAINER_STREAM)? {
        directory.bytes(size.div_ceil(block_size).checked_mul(4)?)?;
    }
    blocks.gather(&mut directory, *sizes.get(CONTAINER_STREAM)?)
}

/// A file that is divided into blocks of one size.
struct BlockFile<'a> {
    file: &'a [u8],
    block_size: u32,
}

impl<'a> BlockFile<'a> {
    fn reader_at(&self, block: u32) -> Option<ByteReader<'a>> {
        ByteReader::at(self.file, block.checked_mul(self.block_size)?)
    }

    /// Joins `size` bytes from the blocks whose numbers `block_list` gives.
    fn gather(&self, block_list: &mut ByteReader, size: u32) -> Option<Vec<u8>> {
        // Only a list that repeats blocks can make more bytes than the file has.
        if size as usize > self.file.len() {
            return None;
        }
        let mut bytes = Vec::new();
        let mut remaining = size;
        while remaining > 0 {
            let count = remaining.min(self.block_size);
            bytes.extend(self.reader_at(block_list.word()?)?.bytes(count)?);
            remaining -= count;
        }
        Some(bytes)
    }
}
