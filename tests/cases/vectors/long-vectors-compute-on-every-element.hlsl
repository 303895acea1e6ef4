// Operators, conversions and `select` apply to each element, and a scalar operand to all of them.
//@ model 6.9
//@ long vectors
//@ flags -O3
//@ flags -Od
//@ t0 = int 1 -2 3 -4 5 -6 7   2 2 2 3 3 3 4
//@ u0 => int 3 -3 7 -11 16 -17 29   0 -1 1 -1 1 -2 1   1 0 1 -1 2 0 3   4 -8 12 -32 40 -48 112
//@   -2 1 -4 3 -6 5 -8   2 2 3 3 5 3 7   1 -3 4 -6 7 -9 10   0 1 0 1 0 1 0   2 -1 4 -3 6 -5 8
typedef vector<int, 7> Ints;
StructuredBuffer<Ints> In : register(t0);
RWStructuredBuffer<Ints> Out : register(u0);

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Ints a = In[0];
    Ints b = In[1];
    Out[0] = a * b + 1;
    Out[1] = a / b;
    Out[2] = a % b;
    Out[3] = a << b;
    Out[4] = ~a;
    Out[5] = select(a > b, a, b);
    Out[6] = (Ints)((vector<float, 7>)a * 1.5);
    Out[7] = !(a > 0);
    Out[8] = ++a;
}
