//! Debug information: what a debugger is told, the files that hold it, and that it changes nothing
//! else.

mod dxil;
mod files;
mod pdb_reader;
mod spirv;
mod unchanged_code;
mod vectors;

/// The shader that most of these tests compile. It has a variable of each kind, among calls,
/// branches and loops. Tests name its lines by number, so the lines must not move.
const SOURCE: &str = "\
RWStructuredBuffer<float> Out : register(u0);
static float total = 3;
struct Pair { uint count; float2 at; };
float twice(float x, inout float sum) {
    float doubled = x * 2;
    sum += doubled;
    return doubled + 5;
}
[numthreads(2, 1, 1)]
void main(uint n : SV_GroupIndex) {
    float sum = 7, table[3] = { 1, 2, 3 };
    Pair pair = { 11, 12, 13 };
    for (uint i = 0; i <= n; i++) {
        table[i] = twice(Out[i + 2], sum);
        total *= 2;
    }
    pair.at.y = 17;
    Out[n] = sum + table[n] + total + pair.at.y * n;
}";
