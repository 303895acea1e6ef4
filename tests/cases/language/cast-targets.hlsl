// A cast to the leading part of an aggregate, and a row of a matrix's corner, can be assigned to.
//@ u0 = float 0*6 => float 5 6 7 0 0 0
//@ u1 => float 1 2 9 9 8 8 9
struct Wide { float values[6]; };
RWStructuredBuffer<Wide> Memory : register(u0);
RWStructuredBuffer<float> Out : register(u1);

[numthreads(1, 1, 1)]
void main() {
  float three[3] = { 5, 6, 7 }, two[2] = { 1, 2 }, four[4] = { 9, 9, 9, 9 };
  (float[3])Memory[0].values = three;
  (float[2])four = two;
  for (int i = 0; i < 4; i++) Out[i] = four[i];
  float3x3 m = 9;
  ((float2x2)m)[1] = 8;
  Out[4] = m._21;
  Out[5] = m._22;
  Out[6] = m._23;
}
