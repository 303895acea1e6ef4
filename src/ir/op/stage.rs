//! The ops that belong to particular graphics stages: derivatives and interpolation for pixels, and
//! the output of primitives.
//!
//! A signature such as `stream -> ()` lists an op's operands and then its result.

use crate::ir::named_enum::named_enum;

named_enum! {
    /// `value -> derivative`, along one axis of the screen. Both are scalars or vectors of one
    /// type, whose elements are 16-bit or 32-bit floats.
    enum Derivative {
        X = "ddx",
        Y = "ddy",
        CoarseX = "ddx_coarse",
        CoarseY = "ddy_coarse",
        FineX = "ddx_fine",
        FineY = "ddy_fine",
    }
}

named_enum! {
    /// Where [`super::Op::Interpolate`] evaluates a pixel shader's input. The result has the
    /// input's type.
    enum Interpolant {
        /// `input -> value`. This is `EvaluateAttributeCentroid`.
        Centroid = "at_centroid",
        /// `input, uint sample_index -> value`. This is `EvaluateAttributeAtSample`.
        Sample = "at_sample",
        /// `input, int2 offset -> value`. This is `EvaluateAttributeSnapped`. The offset is from
        /// the pixel's centre, in sixteenths of a pixel.
        Snapped = "at_offset",
        /// `input, uint vertex -> value`. This is `GetAttributeAtVertex`, which reads a
        /// `nointerpolation` input at vertex 0, 1 or 2 of the triangle.
        Vertex = "at_vertex",
    }
}

named_enum! {
    /// The ops by which geometry, mesh and amplification shaders produce their output.
    ///
    /// A `stream` is the `uint` number of a geometry shader's output stream. After the passes it is
    /// a constant.
    enum Emit {
        /// `stream, vertex -> ()`. This is `Append`. The passes turn it into stores to the stream's
        /// outputs, followed by [`Emit::Vertex`].
        Append = "append_vertex",
        /// `stream -> ()`. Emits the vertex that the stream's outputs now hold.
        Vertex = "emit_vertex",
        /// `stream -> ()`. This is `RestartStrip`.
        EndStrip = "end_strip",
        /// `uint vertices, uint primitives -> ()`. This is `SetMeshOutputCounts`.
        MeshCounts = "set_mesh_counts",
        /// `uint x, uint y, uint z, payload -> ()`. The payload is a struct, or a reference to a
        /// whole groupshared global. The op is no terminator, but the code after it has no effect.
        DispatchMesh = "dispatch_mesh",
    }
}
