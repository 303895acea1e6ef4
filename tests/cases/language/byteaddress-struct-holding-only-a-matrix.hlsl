// Load<T> of a struct whose one member is a matrix reads it column-major by default,
// and each element named through the member comes from its own offset.
//@ t0 = float 100 101 102 103 104 105 106 107 108 109 110 111 112 113 114 115 116 117
//@ u1 => float 112 110 117 116 111
struct Basis {
  float3x3 axes;
};
ByteAddressBuffer Raw : register(t0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  Basis b = Raw.Load<Basis>(sizeof(Basis));
  Out[0] = b.axes._m01;
  Out[1] = b.axes._m10;
  Out[2] = b.axes._33;
  Out[3] = b.axes[1][2];
  Out[4] = b.axes[2].x;
}
