// With scalar layout the struct is `rows` at 0, `columns` at 24, `list` at 48 and `flag` at 72.
//@ only spirv
//@ flags -fvk-use-scalar-layout
//@ flags -fvk-use-scalar-layout -Zpr -Od
//@ b0 = &u1 1 0
//@ u1 = float 1 2 3 4 5 6   1 4 2 5 3 6   10 11 12 20 21 22  uint 0
//@   => float 1 2 3 4 5 60   1 40 2 50 3 60   10 11 12 20 7 22  uint 1
//@ u0 => float 4 4 2 2 12 60
struct Data {
  row_major float2x3 rows;
  column_major float2x3 columns;
  float3 list[2];
  bool flag;
};
cbuffer Settings : register(b0) {
  vk::BufferPointer<Data> data;
  uint one, zero;
};
RWStructuredBuffer<float> Out : register(u0);

[numthreads(1, 1, 1)]
void main() {
  Data whole = data.Get();
  Out[0] = data.Get().rows[one][zero];
  Out[1] = data.Get().columns[one][zero];
  Out[2] = whole.rows[zero][one];
  Out[3] = whole.columns[zero][one];
  Out[4] = data.Get().list[zero].z;
  data.Get().rows[one][one + 1] *= 10;
  data.Get().columns[one] *= 10;
  data.Get().list[one].y = 7;
  data.Get().flag = !whole.flag;
  Out[5] = data.Get().columns._23;
}
