// DXC does not check that the argument of a method can be written.
//@ only spirv
//@ push = int 7
//@ t0 = int 1
//@ u0 => int 7 2
struct Count { int value; };
struct Constants { Count count; };
[[vk::push_constant]] Constants constants;
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

struct Counter {
  static int read([[vk::ext_reference]] inout Count count) { return count.value; }
  static void advance(inout Count count) { count.value++; }
};

[numthreads(1, 1, 1)]
void main() {
  Out[0] = Counter::read(constants.count);
  const Count count = { In[0] };
  Counter::advance(count);
  Out[1] = count.value;
}
