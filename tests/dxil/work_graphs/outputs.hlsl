// Each kind of output with every attribute and method, and objects that pass through functions.
struct Item { uint id; float4 colour; };
struct [NodeTrackRWInputSharing] Counter { uint value; };
struct Pending { ThreadNodeOutputRecords<Item> records; uint id; };

RWStructuredBuffer<uint> data : register(u0);

ThreadNodeOutputRecords<Item> allocate(NodeOutput<Item> output, uint count) {
    return output.GetThreadNodeOutputRecords(count);
}

template<typename Records> void send(Records records) { records.OutputComplete(); }

void set_id(inout Item item) { item.id = 3; }

[Shader("node")] [NumThreads(8, 1, 1)] [NodeDispatchGrid(1, 1, 1)]
void fan_out(
    [MaxRecords(16)] NodeOutput<Item> items,
    uint index : SV_GroupIndex,
    [MaxRecordsSharedWith(items)] [NodeID("counters", 1)] [NodeArraySize(5)] [AllowSparseNodes]
    NodeOutputArray<Counter> array,
    [MaxRecords(2)] EmptyNodeOutput signal,
    [MaxRecords(8)] [UnboundedSparseNodes] EmptyNodeOutputArray signals) {
    ThreadNodeOutputRecords<Item> mine = allocate(items, 2);
    mine.Get().id = 1;
    mine[1].colour.zx = float2(2, 4);
    send(mine);

    NodeOutput<Counter> chosen = array[data[0]];
    if (chosen.IsValid()) {
        GroupNodeOutputRecords<Counter> ours = chosen.GetGroupNodeOutputRecords(1);
        InterlockedAdd(ours.Get().value, 1);
        Barrier(ours, GROUP_SCOPE | GROUP_SYNC);
        send(ours);
    }

    signal.GroupIncrementOutputCount(2);
    if (signals[index].IsValid())
        signals[index].ThreadIncrementOutputCount(data[index]);
}

[Shader("node")] [NodeLaunch("coalescing")] [NumThreads(4, 1, 1)]
void through_variables([MaxRecords(12)] NodeOutput<Item> items) {
    Pending pending;
    pending.records = items.GetThreadNodeOutputRecords(1);
    pending.records.Get().id = 7;
    pending.records.OutputComplete();

    GroupNodeOutputRecords<Item> pair[2];
    pair[0] = items.GetGroupNodeOutputRecords(3);
    pair[1] = items.GetGroupNodeOutputRecords(4);
    set_id(pair[1].Get(2));
    Barrier(NODE_OUTPUT_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    pair[0].OutputComplete();
    pair[1].OutputComplete();
}
