// A template template parameter takes a struct template, an alias or a built-in template, and can be deduced.
//@ u0 => int 4 8 2 5 6 1 0
//@ t0 = int 0 1 2 3 4 5 6 7 8 9
StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <typename T> struct Size { static const int value = sizeof(T); };
template <typename T> struct Cell { T item; };
template <typename T> using Doubled = Size<T[2]>;
template <template <typename> class Trait, typename T> struct Apply : Trait<T> {};
template <typename T, template <typename> class Holder = Cell> struct Wrap { Holder<T> held; };
template <template <typename> class Holder, typename T> T unwrap(Holder<T> holder) { return holder.item; }
template <template <typename> class Source> int sixth(Source<int> source) { return source[6]; }
template <typename T> struct IsInstance { static const int value = 0; };
template <template <typename> class Any, typename T> struct IsInstance<Any<T> > { static const int value = 1; };

[numthreads(1, 1, 1)]
void main() {
  put(Apply<Size, int>::value);
  put(Apply<Doubled, int>::value);
  Wrap<int> wrap = { In[2] };
  put(wrap.held.item);
  Cell<int> cell = { In[5] };
  put(unwrap(cell));
  put(sixth(In));
  put(IsInstance<Cell<float> >::value);
  put(IsInstance<float>::value);
}
