// From shader model 6.7, 17 is an offset of 1 and 15 one of -1.
//@ model 6.7
//@ t0 texture float 4x1 = float 10 11 12 13
//@ b0 = int 1 17 15
//@ u0 => float 13 13 11
Texture2D<float> Picture : register(t0);
cbuffer Settings : register(b0) { int3 offsets; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex) { Out[i] = Picture.Load(int3(2, 0, 0), int2(offsets[i], 0)); }
