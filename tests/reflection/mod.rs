//! Reflection: the JSON that `--reflect` writes, and the parts of a container that Direct3D's own
//! reflection reads.

mod direct3d;
mod record;
