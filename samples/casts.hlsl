// A tour of casts among matrices, vectors, structs and arrays.
//
// A cast reads its source in logical order, matrices row by row, whatever their order in memory. So these two commands
// write the same bytes, and the third shows that no cast goes through a variable:
//
//     hlslc -T cs_6_0 -spirv samples/casts.hlsl -Fo by-rows.spv -Zpr
//     hlslc -T cs_6_0 -spirv samples/casts.hlsl -Fo by-columns.spv -Zpc
//     hlslc -T cs_6_0 -spirv samples/casts.hlsl --emit lowered

struct Span {
    int first;
    float3 rest;
};

StructuredBuffer<int4> numbers : register(t0);
RWStructuredBuffer<float4> results : register(u1);

// The comments give each result when `numbers[0]` is (1, 2, 3, 4).
[numthreads(1, 1, 1)]
void main() {
    int2x2 square = (int2x2)numbers[0];

    // A matrix to a vector, row by row: (1, 2, 3, 4).
    results[0] = (int4)square;

    // Only `transpose` changes the order: (1, 3, 2, 4).
    results[1] = (int4)transpose(square);

    // A smaller matrix is the upper left corner, not the first elements: (1, 2, 4, 1).
    int2x3 wide = int2x3(numbers[0], numbers[0].xy);
    results[2] = (int4)(int2x2)wide;

    // A struct takes the elements in the order of its members, each converted by value: (1, 1, 1.5, 2).
    Span span = (Span)square;
    results[3] = float4(span.first, span.rest / 2);

    // An array takes as many as it needs, and the rest are dropped: (3, 2, 1, 0).
    float leading[3] = (float[3])span;
    results[4] = float4(leading[2], leading[1], leading[0], 0);

    // One scalar fills every element: (4, 4, 4, 4).
    results[5] = (float4)(Span)square._m11;
}
