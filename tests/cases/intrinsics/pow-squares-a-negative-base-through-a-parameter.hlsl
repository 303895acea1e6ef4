// `pow(x, 2)` is `x * x`, even if the exponent is constant only after inlining.
//@ t0 = float -3 -4
//@ u0 => float 9 9 16
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float> Out : register(u0);

float raise(float x, float y) { return pow(x, y); }
float2 raise(float2 x, float2 y) { return pow(x, y); }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = raise(In[0], 2.0);
    float2 both = raise(float2(In[0], In[1]), float2(2, 2));
    Out[1] = both.x;
    Out[2] = both.y;
}
