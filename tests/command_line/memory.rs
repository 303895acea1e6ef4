//! The command under a limit on its address space, as build machines set.

use crate::support::{Folder, PLAIN};

#[test]
fn a_small_shader_compiles_in_400_megabytes() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    folder.shell_passes("ulimit -v 400000; hlslc a.hlsl -o a.dxil && hlslc a.hlsl -o a.spv");
    assert_eq!(folder.names(), ["a.dxil", "a.hlsl", "a.spv"]);
}

#[test]
fn a_batch_on_two_threads_compiles_in_a_gigabyte() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let permutations = "--permute A=1,2,3,4 --permute B=1,2,3,4";
    folder.shell_passes(&format!(
        "ulimit -v 1000000; hlslc a.hlsl --out-dir out -j 2 {permutations}"
    ));
    assert_eq!(folder.names_in("out").len(), 16);
}

#[test]
fn too_little_room_for_a_stack_is_a_plain_message() {
    let folder = Folder::with(&[("a.hlsl", PLAIN)]);
    let output = folder.shell("ulimit -v 100000; hlslc a.hlsl -o a.dxil");
    assert_eq!(output.status, Some(70));
    assert!(
        output.stderr.contains("cannot start a thread"),
        "{}",
        output.stderr
    );
}
