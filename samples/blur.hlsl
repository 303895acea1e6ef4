// One direction of a separable Gaussian blur. A group loads its row of texels once, into groupshared memory.
//
//     hlslc -T cs_6_0 -spirv samples/blur.hlsl -Fo blur.spv
//     hlslc -T cs_6_0 -spirv samples/blur.hlsl -Fo blur-vertical.spv -D VERTICAL

static const int GROUP_SIZE = 64;
static const int RADIUS = 4;

// A row of Pascal's triangle over its sum, from the centre outwards.
static const float weights[RADIUS + 1] = { 70 / 256.0, 56 / 256.0, 28 / 256.0, 8 / 256.0, 1 / 256.0 };

Texture2D<float4> source : register(t0);
RWTexture2D<float4> target : register(u1);

groupshared float4 tile[GROUP_SIZE + 2 * RADIUS];

int2 texelAt(int along, int across) {
#ifdef VERTICAL
    return int2(across, along);
#else
    return int2(along, across);
#endif
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(int2 group : SV_GroupID, int thread : SV_GroupIndex) {
    int2 size;
    source.GetDimensions(size.x, size.y);

    int start = group.x * GROUP_SIZE;
    for (int slot = thread; slot < GROUP_SIZE + 2 * RADIUS; slot += GROUP_SIZE) {
        tile[slot] = source[clamp(texelAt(start + slot - RADIUS, group.y), 0, size - 1)];
    }
    GroupMemoryBarrierWithGroupSync();

    float4 sum = 0;
    [unroll]
    for (int offset = -RADIUS; offset <= RADIUS; offset++) {
        sum += weights[abs(offset)] * tile[thread + RADIUS + offset];
    }

    int2 texel = texelAt(start + thread, group.y);
    if (all(texel < size)) {
        target[texel] = sum;
    }
}
