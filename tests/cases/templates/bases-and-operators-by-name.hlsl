// A member may be named through its base, with the caller's names as the base's arguments. An operator is a method.
//@ u0 => int 40 4 4 1 0 9 6 3
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename T, uint N> struct Store {
  T cell[N];
  T first() { return cell[0]; }
  T operator[](uint index) { return cell[index]; }
};
template <typename T, uint N> struct Stack : Store<T, N> {
  T first() { return Store<T, N>::first() * 10; }
  T last() { return Store<T, N>::operator[](N - 1); }
};
template <typename E> E base_first(Stack<E, 2> stack) { return stack.Store<E, 2>::first(); }

struct Number {
  int value;
  bool operator>(Number other) { return value > other.value; }
  bool operator<=(Number other) { return !operator>(other); }
  template <int Factor> int operator()(int offset) { return value * Factor + offset; }
};

[numthreads(1, 1, 1)]
void main() {
  Stack<int, 2> stack = { In[4], In[3] };
  put(stack.first());
  put(stack.Store<int, 2>::first());
  put(base_first(stack));
  Number low = { In[2] }, high = { In[3] };
  put(low <= high);
  put(low.operator>(high));
  put(low.operator()<4>(1));
  put(high.template operator()<2>(0));
  put(stack.last());
}
