// <vector_utils>: takes a run of elements out of a vector, which a swizzle cannot do for a long one.

#ifndef __HLSL_VECTOR_UTILS
#define __HLSL_VECTOR_UTILS
#if __HLSL_VERSION >= 2021

#include <enable_if>

namespace hlsl {

// Returns `Count` elements of `whole`, from the one at `First` on. They must all exist.
template <int First, int Count, typename T, int Length>
typename enable_if<(First + Count <= Length), vector<T, Count> >::type
slice(vector<T, Length> whole) {
    T elements[Count];
    [unroll] for (int index = 0; index != Count; index++) {
        elements[index] = whole[First + index];
    }
    return (vector<T, Count>)elements;
}

// Returns the first `Count` elements of `whole`.
template <int Count, typename T, int Length>
vector<T, Count> slice(vector<T, Length> whole) {
    return hlsl::slice<0, Count>(whole);
}

}

#endif
#endif
