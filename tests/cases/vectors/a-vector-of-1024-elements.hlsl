// The longest vector goes round a loop whole.
//@ model 6.9
//@ long vectors
//@ t0 = uint 1*1023 5
//@ u0 => uint 15*1023 47
typedef vector<uint, 1024> Longest;
ByteAddressBuffer In : register(t0);
RWByteAddressBuffer Out : register(u0);

[shader("compute")]
[numthreads(1, 1, 1)]
void main() {
    Longest v = In.Load<Longest>(0);
    uint end = v[1023];
    for (uint i = 2; i < end; i++)
        v = v * 2 + 1;
    Out.Store(0, v);
}
