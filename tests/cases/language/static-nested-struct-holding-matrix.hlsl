// A static struct zeroed by a cast can hold arrays of structs with matrices; an inner
// struct can be copied out and back, and the untouched parts stay zero.
//@ t0 = float 3 4 9 1
//@ u1 => float 3 4 0 4 9 0 9 9
struct Leaf { float3x2 m; float tag; };
struct Branch { Leaf leaf; };
struct Tree { Branch left[1]; Branch right[2]; };
StructuredBuffer<float> In : register(t0);
RWStructuredBuffer<float2> Out : register(u1);

static Tree tree = (Tree)0;

[numthreads(1, 1, 1)]
void main() {
  Branch b = tree.right[0];
  b.leaf.m[2] += float2(In[0], In[1]);
  b.leaf.tag += In[2];
  tree.right[(uint)In[3]] = b;
  Out[0] = tree.right[1].leaf.m[2];
  Out[1] = tree.right[1].leaf.m._m00_m21;
  Out[2] = float2(tree.right[1].leaf.tag, tree.right[0].leaf.tag);
  Out[3] = tree.left[0].leaf.m[2] + In[2];
}
