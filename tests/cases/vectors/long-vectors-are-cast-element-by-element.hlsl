// A long vector casts to and from structs, arrays and matrices, truncates, and packs tightly in a
// byte-address buffer.
//@ model 6.9
//@ long vectors
//@ t0 = float 1.5 2.5 3.5 4.5 5.5 6.5 7.5
//@ u0 => int 2 float 3.5 4.5 int 5 6 7   float 2 3.5 4.5 5 6 7   5.5 6.5 7.5   2.5 3.5 4.5 5.5 6.5
//@   9 9 9 9 9 7.5   double 2.5 3.5 4.5 5.5 6.5   uint 0 0 1 1 1 1
struct Mixed { int a; float2 b; int c[3]; };
typedef vector<float, 6> Floats;

ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

void fill(out vector<float, 5> leading) { leading = 9; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Floats v = In.Load<Floats>(4);
    Mixed mixed = (Mixed)v;
    Out.Store(0, mixed);
    Out.Store(24, (Floats)mixed);
    Out.Store(48, ((float2x3)v)[1]);
    Out.Store(60, (vector<float, 5>)v);

    Floats changed = v;
    fill((vector<float, 5>)changed);
    Out.Store(80, changed);
    Out.Store(104, (vector<double, 5>)v);
    Out.Store(144, v > 4);
}
