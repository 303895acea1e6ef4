// Each `template <…>` before a definition belongs to one struct or member in its name, from the outermost in.
//@ u0 => int 3 12 -1 -2 8 15 5
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename T> struct Box {
  T value;
  template <typename U> U as();
  template <typename U> U scaled(U factor);
  template <typename U> U scaled(vector<U, 2> factors);
  struct Lid;
  template <int N> struct Row;
};
struct Plain { template <typename T> T same(T x); };

template <> template <typename U> U Box<bool>::as() { return -1; }
template <typename A> template <typename B> B Box<A>::as() { A copy = value; return (B)copy; }
template <> template <> uint Box<float>::as<uint>() { return -2; }
template <typename T> template <typename U> U Box<T>::scaled(U factor) { return value * factor; }
template <typename T> template <typename U> U Box<T>::scaled(vector<U, 2> factors) { return value * factors.y; }
template <typename T> struct Box<T>::Lid { T width; T area(); };
template <typename T> T Box<T>::Lid::area() { return width * 2; }
template <typename T> template <int N> struct Box<T>::Row { T first; T sum(); };
template <typename T> template <int N> T Box<T>::Row<N>::sum() { return first * N; }
template <typename T> T Plain::same(T x) { return x; }

[numthreads(1, 1, 1)]
void main() {
  Box<float> box = { In[7] * 0.5f };
  Box<int> whole = { In[3] };
  Box<bool> flag = { true };
  put(box.as<int>());
  put(whole.scaled(In[4]));
  put(flag.as<int>());
  put(box.as<uint>());
  Box<int>::Lid lid = { In[4] };
  put(lid.area());
  Box<int>::Row<3> row = { In[5] };
  put(row.sum());
  Plain plain;
  put(plain.same(In[5]));
}
