//! Prepares the C library's heap for a process that makes one compile, a fifth of which is page faults otherwise.

use std::cell::Cell;
use std::hint::black_box;
use std::io;
use std::path::Path;

use crate::base::files::{Disk, FileSystem};

/// The largest block that glibc is taught to keep.
const KEPT: usize = 16 << 20;

/// How much heap is asked for in huge pages, once so much source has been read. Clearing one huge page takes as long
/// as some hundred faults, which less source does not repay. Generated code takes some sixty times its size.
const HUGE_HEAPS: [(usize, usize); 3] = [(64 << 10, 14 << 20), (512 << 10, 84 << 20), (1 << 20, 448 << 20)];

/// glibc gives large blocks back to the system when they are freed, and each page then costs a fault again. Once it has
/// seen a block freed, it keeps all that are no larger.
pub fn keep_freed_memory() {
    drop(black_box(Vec::<u8>::with_capacity(KEPT)));
}

/// Makes the heap go on from the start of a huge page, and asks for `bytes` of them. It is only a hint.
#[cfg(target_os = "linux")]
fn use_huge_pages(bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    // A larger block would not come from the heap.
    const BLOCK: usize = KEPT - HUGE_PAGE;
    let take = || {
        let mut block = Vec::<u8>::new();
        block.try_reserve_exact(BLOCK).ok()?;
        kevy_madvise::advise_hugepage(block.as_ptr(), BLOCK);
        Some(block)
    };
    let Some(mut first) = take() else { return };
    let mut rest: Vec<_> = std::iter::from_fn(take).take(bytes / BLOCK - 1).collect();
    // What lies before the first huge page stays taken, and is never touched.
    first.shrink_to(first.as_ptr().align_offset(HUGE_PAGE));
    // So does the last of several blocks, or glibc would give them all back to the system.
    std::mem::forget(black_box((first, rest.pop())));
}

#[cfg(not(target_os = "linux"))]
fn use_huge_pages(_: usize) {}

/// The disk, which moves the heap to huge pages once it has given a large source.
#[derive(Default)]
pub struct MeteredDisk {
    bytes_read: Cell<usize>,
}

impl FileSystem for MeteredDisk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = Disk.read(path)?;
        let before = self.bytes_read.replace(self.bytes_read.get() + bytes.len());
        let passed = HUGE_HEAPS.iter().rfind(|(source, _)| (before..self.bytes_read.get()).contains(source));
        if let Some(&(_, heap)) = passed {
            use_huge_pages(heap);
        }
        Ok(bytes)
    }

    fn same_file(&self, first: &Path, second: &Path) -> bool {
        Disk.same_file(first, second)
    }

    fn is_visible(&self, path: &Path) -> bool {
        Disk.is_visible(path)
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        Disk.list(folder)
    }
}
