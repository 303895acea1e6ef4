// A cbuffer's members of minimum and of full precision share no register.
//@ b0 = float 1 0 0 0 2 3 0 0 4 0 0 0
//@ u0 => float 1 4
cbuffer C : register(b0) { float a; min16float b; min16float c; float d; };
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
    Out[0] = a;
    Out[1] = d;
}
