// An entry point for each stage that has settings or signatures of its own.

struct Vertex { float4 position : SV_Position; };
struct Factors { float edges[2] : SV_TessFactor; };
struct Extra { float size : SIZE; };

Vertex vertex(float2 corners[2] : CORNER, uint i : SV_VertexID, uint view : SV_ViewID) {
    Vertex result = { corners[i], 0, view };
    return result;
}

Factors factors(InputPatch<Vertex, 2> patch) {
    Factors result = { patch[0].position.y, 1 };
    return result;
}

[domain("isoline")] [partitioning("integer")] [outputtopology("line")]
[outputcontrolpoints(2)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 2> patch, uint i : SV_OutputControlPointID) { return patch[i]; }

[domain("isoline")]
Vertex domain(Factors factors, OutputPatch<Vertex, 2> patch) {
    Vertex result = { patch[0].position.xyz, factors.edges[1] };
    return result;
}

[maxvertexcount(2)]
void geometry(lineadj Vertex corners[4], uint id : SV_PrimitiveID,
              inout PointStream<Vertex> points, inout PointStream<Extra> extras) {
    points.Append(corners[0]);
    Extra extra = { corners[1].position.z + id };
    extras.Append(extra);
}

[numthreads(2, 3, 4)] [outputtopology("line")]
void mesh(out vertices Vertex corners[2], out indices uint2 lines[1],
          out primitives Extra extras[1], uint view : SV_ViewID) {
    SetMeshOutputCounts(2, 1);
    corners[0].position = 0;
    lines[0] = uint2(0, 1);
    extras[0].size = view;
}

[numthreads(64, 1, 1)] [WaveSize(32)]
void compute() {}
