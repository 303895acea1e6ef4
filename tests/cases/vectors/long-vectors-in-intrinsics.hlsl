// The elementwise intrinsics, and those that reduce a vector to one number.
//@ model 6.9
//@ long vectors
//@ t0 = float 1 2 2 0 4   -1.5 0.25 4 9 -0.75
//@ u0 => float ~0.001 1.5 0.25 4 9 0.75   -2 0 4 9 -1   0 0.25 1 1 0   1 4 4 0 16   -1 1 1 1 -1
//@   -0.25 1.125 3 4.5 1.625   0 0 1 1 0   1 1 1 0 1   0 1 1 -1 2
//@   1 0 0 1 25   1 2 2 0 4   -0.5 2.5 10 0 1
typedef vector<float, 5> Floats;
StructuredBuffer<Floats> In : register(t0);
RWStructuredBuffer<Floats> Out : register(u0);

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Floats a = In[0];
    Floats b = In[1];
    vector<uint, 5> bits = (vector<uint, 5>)a;
    Out[0] = abs(b);
    Out[1] = floor(b);
    Out[2] = saturate(b);
    Out[3] = pow(a, 2);
    Out[4] = sign(b);
    Out[5] = lerp(a, b, 0.5);
    Out[6] = step(a, b);
    Out[7] = countbits(bits);
    Out[8] = (vector<int, 5>)firstbithigh(bits);
    Out[9] = Floats(any(a), all(a), any(a < 0), all(b), dot(bits, bits));
    Out[10] = f16tof32(f32tof16(a));
    Out[11] = mad(a, b, a);
}
