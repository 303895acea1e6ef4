//! Holds the shader that `build.rs` compiled.

const SKY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/sky.spv"));

fn main() {
    println!("sky.spv has {} words of SPIR-V", SKY.len() / 4);
}
