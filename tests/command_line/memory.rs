//! The command under a limit on its address space, such as build machines set. `ulimit -v` takes
//! the limit in kilobytes.

use super::{INTERNAL_ERROR, assert_contains, plain_folder};

#[test]
fn a_small_shader_compiles_in_400_megabytes() {
    let folder = plain_folder();
    folder.shell_passes(
        "ulimit -v 400000
         hlslc a.hlsl -o a.dxil
         hlslc a.hlsl -o a.spv",
    );
    assert_eq!(folder.names(), ["a.dxil", "a.hlsl", "a.spv"]);
}

#[test]
fn a_batch_on_two_threads_compiles_in_a_gigabyte() {
    let folder = plain_folder();
    folder.shell_passes(
        "ulimit -v 1000000
         hlslc a.hlsl --out-dir out -j 2 --permute A=1,2,3,4 --permute B=1,2,3,4",
    );
    assert_eq!(folder.names_in("out").len(), 16);
}

#[test]
fn too_little_room_for_a_stack_gives_a_plain_message() {
    let output = plain_folder().shell("ulimit -v 100000; hlslc a.hlsl -o a.dxil");
    assert_eq!(output.status, Some(INTERNAL_ERROR));
    assert_contains(&output.stderr, "cannot start a thread");
}
