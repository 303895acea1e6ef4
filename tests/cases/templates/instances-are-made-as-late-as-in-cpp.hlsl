// A body is instantiated at the end of the file, and a nested struct or a signature's type on demand.
//@ u0 => int 2 3 4 5 2 6 7 8
RWStructuredBuffer<int> Out : register(u0);
static uint cursor;
void put(int value) { Out[cursor++] = value; }

template <class T> struct Size { static const int value = 1; };
template <class T> int size() { return Size<T>::value; }
template <class T> int inner() { return 1; }
template <class T> int outer() { return inner<T>(); }
namespace shapes { struct Circle {}; }
template <class T> int cornersOf(T shape) { return corners(shape); }

void callsFirst() {
  put(size<int>());
  put(outer<int>());
  shapes::Circle circle;
  put(cornersOf(circle));
}
template <> struct Size<int> { static const int value = 2; };
template <> int inner<int>() { return 3; }
namespace shapes { int corners(Circle circle) { return 4; } }

static const int hidden = 5;
template <class T> struct Owner {
  struct Broken { typename T::missing field; };
  struct Early { static const int value = hidden; };
  struct Holder { Owner owner; };
  struct Special { static const int value = 1; };
  static const int hidden = 0;
  T item;
};
template <> struct Owner<int>::Special { static const int value = 7; };

// Each instance names the next, which would never end.
template <int N> struct Chain {
  int last;
  Chain<N + 1> next() {
    Chain<N + 1> result;
    result.last = N;
    return result;
  }
};

template <class T, class U = int> struct Defaults;
template <class T = float, class U> struct Defaults { T first; U second; };

[numthreads(1, 1, 1)]
void main() {
  callsFirst();
  put(Owner<int>::Early::value);
  Chain<1> chain;
  put(chain.next().next().last);
  Owner<int>::Holder holder;
  holder.owner.item = 6;
  put(holder.owner.item);
  put(Owner<int>::Special::value);
  put(sizeof(Defaults<>));
}
