// DXIL computes on these vectors whole, and on a matrix row by row. Swizzles, phis and memory must
// keep the elements in order. A min-precision vector takes 32 bits for each element in a buffer.
//@ model 6.9
//@ flags -O3
//@ flags -Od
//@ t0 = float 1 2 3 4   int 2 -3 7
//@ u0 => float 5 5 5 5   4 8 12 16   1 2 9 4   7 10 15 22   30 1 0 3   int -6 14   float 2 4
ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);
groupshared float4 kept[3];

[numthreads(1, 1, 1)]
void main() {
    float4 v = In.Load<float4>(0);
    uint two = In.Load(16);
    Out.Store(0, v + v.wzyx);

    float4 doubled = v;
    for (uint i = 0; i < two; i++)
        doubled += doubled;
    Out.Store(16, doubled);

    kept[two] = v;
    kept[2][two] = 9;
    GroupMemoryBarrierWithGroupSync();
    Out.Store(32, kept[two]);

    float2x2 m = (float2x2)v;
    Out.Store(48, (float4)mul(m, m));
    Out.Store(64, float4(dot(v, v), any(v > 3), all(v > 3), v[two]));
    Out.Store(80, In.Load<min16int2>(20) * (min16int)2);
    Out.Store(88, In.Load<min16float2>(0) * (min16float)2);
}
