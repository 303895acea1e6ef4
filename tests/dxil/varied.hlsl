// A compute shader whose code has most kinds of instruction, constant and debug node. With a `lib`
// profile it also has an exported function.

#define ROOT "RootConstants(b0, num32BitConstants = 2), UAV(u0), DescriptorTable(SRV(t0))"

struct Base { float weight; };
struct Item : Base { uint2 keys; };

cbuffer Settings : register(b0) { uint count; float scale; };
Texture2D<float4> image : register(t0);
RWStructuredBuffer<Item> items : register(u0);

groupshared uint counters[4];
static const float TABLE[3] = { 0.1, -2.5, 1e20 };

template <typename T> T twice(T value) { return value + value; }

export float scaled(inout float value) { return value *= scale; }

[shader("compute")]
[RootSignature(ROOT)]
[numthreads(4, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint old;
    InterlockedAdd(counters[1], id, old);
    InterlockedCompareExchange(counters[id], 3, count, old);

    float sums[40] = (float[40])scale;
    [loop] for (uint i = 0; i < count; i++) {
        sums[i % 40] += sin(TABLE[(i + id) % 3]) * image[uint2(i, id)].y;
    }

    Item item = items[id];
    switch (old) {
    case 1: items[0].weight = twice(scale); break;
    case 7: items[1].keys = twice(item.keys); break;
    default: item.keys.x = scale < 1 ? -1 : count; break;
    }
    precise float weight = sums[old % 40] * scale + 1.0 / 3;
    item.weight = weight;
    items[id] = item;
}
