// Records of every kind of member. Without 16-bit types, the narrow ones are min-precision.
enum Shade { Dark, Light };
struct Base { double weight; uint tag; };
struct Inner { min16int3 steps; uint grid[2] : SV_DispatchGrid; };

struct Everything : Base {
    bool flag;
    bool2 flags;
    min16float narrow;
    half3 halves;
    Inner inner;
    float2x3 by_flag;
    row_major int2x3 by_rows;
    column_major uint2x2 by_columns;
    uint low : 4;
    uint high : 9;
    Shade shade;
    int64_t2 wide;
    Base pairs[2];
    float2x2 matrices[2];

    void set_tag(uint value) { tag = value; }
};

RWStructuredBuffer<float> results : register(u0);

[Shader("node")] [NumThreads(4, 1, 1)] [NodeMaxDispatchGrid(8, 8, 1)]
void copy(DispatchNodeInputRecord<Everything> input, [MaxRecords(1)] NodeOutput<Everything> output) {
    GroupNodeOutputRecords<Everything> records = output.GetGroupNodeOutputRecords(1);
    records.Get() = input.Get();
    records.OutputComplete();
}

[Shader("node")] [NumThreads(4, 1, 1)] [NodeDispatchGrid(1, 1, 1)]
void parts(RWDispatchNodeInputRecord<Everything> input, uint index : SV_GroupIndex) {
    results[0] = input.Get().matrices[index][1][0] + input.Get().halves[index];
    input.Get().set_tag(1);
    input.Get().flags = bool2(true, false);
    input.Get().narrow = 2;
    input.Get().inner.steps.y = 3;
    input.Get().by_flag = float2x3(1, 2, 3, 4, 5, 6);
    input.Get().by_rows[1] = int3(7, 8, 9);
    input.Get().by_columns._m01 = 13;
    input.Get().high = 10;
    input.Get().shade = Light;
    input.Get().wide.y = -11;
    input.Get().pairs[index].weight = 12;
}
