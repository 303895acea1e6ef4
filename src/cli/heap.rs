//! Prepares the C library's heap for a process that makes one compile, a fifth of which is page faults otherwise.

use std::cell::Cell;
use std::hint::black_box;
use std::io;
use std::path::Path;

use crate::base::files::{Disk, FileSystem};

/// The largest block that glibc is taught to keep.
const KEPT: usize = 16 << 20;

/// Clearing one huge page takes as long as some hundred faults, which less source than this does not repay.
const LARGE_SOURCE: usize = 64 << 10;

/// glibc gives large blocks back to the system when they are freed, and each page then costs a fault again. Once it has
/// seen a block freed, it keeps all that are no larger.
pub fn keep_freed_memory() {
    drop(black_box(Vec::<u8>::with_capacity(KEPT)));
}

/// Makes the heap go on from the start of a huge page, and asks for more of them after it. It is only a hint.
fn use_huge_pages() {
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let mut block = Vec::<u8>::with_capacity(KEPT - HUGE_PAGE);
        kevy_madvise::advise_hugepage(block.as_ptr(), block.capacity());
        // What lies before the first huge page stays taken, and is never touched.
        block.shrink_to(block.as_ptr().align_offset(HUGE_PAGE));
        std::mem::forget(black_box(block));
    }
}

/// The disk, which moves the heap to huge pages once it has given a large source.
#[derive(Default)]
pub struct MeteredDisk {
    bytes_read: Cell<usize>,
}

impl FileSystem for MeteredDisk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path)?;
        let before = self.bytes_read.replace(self.bytes_read.get() + bytes.len());
        if (before..self.bytes_read.get()).contains(&LARGE_SOURCE) {
            use_huge_pages();
        }
        Ok(bytes)
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        Disk.same_file(first, second)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
