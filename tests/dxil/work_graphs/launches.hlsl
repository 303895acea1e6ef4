// Each launch with each of its inputs, and every attribute of a node.
struct Tile { uint id; uint2 grid : SV_DispatchGrid; };
struct [NodeTrackRWInputSharing] Bounds { int low; uint64_t high; float mark; };

RWStructuredBuffer<uint> results : register(u0);
groupshared uint scratch[16];

[Shader("node")] [NodeLaunch("broadcasting")] [NodeIsProgramEntry] [NodeID("start", 2)]
[NumThreads(8, 2, 1)] [NodeMaxDispatchGrid(4, 5, 6)] [WaveSize(16, 64, 32)]
[NodeLocalRootArgumentsTableIndex(7)] [NodeMaxRecursionDepth(3)]
void tiles(DispatchNodeInputRecord<Tile> input, uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID) {
    results[thread.x] = input.Get().id + group.y + GetRemainingRecursionLevels();
}

[Shader("node")] [NumThreads(16, 1, 1)] [NodeDispatchGrid(1, 2, 3)] [NodeShareInputOf("start", 4)]
void bounds(globallycoherent RWDispatchNodeInputRecord<Bounds> input, uint index : SV_GroupIndex) {
    InterlockedMin(input.Get().low, -1);
    InterlockedMax(input.Get().high, 2);
    InterlockedCompareStoreFloatBitwise(input.Get().mark, 0.0, 1.0);
    Barrier(input, DEVICE_SCOPE | GROUP_SYNC);
    if (input.FinishedCrossGroupSharing())
        results[index] = input.Get().low;
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(16, 1, 1)]
void gather([MaxRecords(16)] GroupNodeInputRecords<Tile> input, uint index : SV_GroupIndex) {
    if (index < input.Count())
        scratch[index] = input[index].id + input.Get().grid.y;
    Barrier(GROUP_SHARED_MEMORY | NODE_INPUT_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    results[index] = scratch[15 - index];
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(2, 2, 1)]
void edit(RWGroupNodeInputRecords<Tile> input, uint2 thread : SV_GroupThreadID) {
    input.Get(thread.y).id = 5;
    Barrier(input, GROUP_SCOPE);
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(1, 1, 1)]
void count([MaxRecords(9)] EmptyNodeInput input) {
    results[0] = input.Count();
}

[Shader("node")] [NodeLaunch("thread")]
void read(ThreadNodeInputRecord<Tile> input) {
    results[input.Get().id] = 1;
    Barrier(ALL_MEMORY, DEVICE_SCOPE);
}

[Shader("node")] [NodeLaunch("thread")] [NumThreads(1, 1, 1)]
void write(RWThreadNodeInputRecord<Tile> input) {
    input.Get().id++;
}

[Shader("node")] [NodeLaunch("thread")]
void nothing() {}
