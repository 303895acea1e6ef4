// In HLSL 2018 (A), && always runs both its
// sides, so every thread takes a slot. In
// 2021 (B), it stops at a side that is false.

RWStructuredBuffer<uint> visible;

bool append(uint id) {
    uint slot = visible.IncrementCounter();
    visible[slot] = id;
    return slot < 1000;
}

[numthreads(64, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    bool fits = id % 2 == 0 && append(id);
}
