// A resource passes to a parameter that differs in `unorm`, that has no length, or that is `inout`.
//@ t0 buffer float = float 0.25 | 0.5
//@ t2 buffer float = float 0.75
//@ u3 => float 0.25 0.5 0.75 0.75
Buffer<unorm float> Several[2] : register(t0);
Buffer<unorm float> One : register(t2);
RWStructuredBuffer<float> Out : register(u3);

float from_table(Buffer<float> table[], uint at) { return table[at][0]; }
float from_one(Buffer<float> one) { return one[0]; }
float from_reference(inout Buffer<unorm float> one) { return one[0]; }

[numthreads(1, 1, 1)]
void main() {
  Out[0] = from_table(Several, 0);
  Out[1] = from_table(Several, 1);
  Out[2] = from_one(One);
  Out[3] = from_reference(One);
}
