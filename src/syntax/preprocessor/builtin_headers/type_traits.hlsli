// <type_traits>: questions about a scalar type, which a template can ask.

#ifndef __HLSL_TYPE_TRAITS
#define __HLSL_TYPE_TRAITS
#if __HLSL_VERSION >= 2021

namespace hlsl {

// `value` is true for the integers and floats of a fixed width. It is false for `bool`, for the
// min-precision types, and for vectors and matrices.
template <typename T> struct is_arithmetic { static const bool value = false; };

// `value` is false for the unsigned integers of a fixed width. As in DXC, it is true for every
// other type, even for `bool` and `uint2`.
template <typename T> struct is_signed { static const bool value = true; };

#define __HLSLC_NUMBER(T, has_sign)                                           \
    template <> struct is_arithmetic<T> { static const bool value = true; }; \
    template <> struct is_signed<T> { static const bool value = has_sign; };

__HLSLC_NUMBER(half, true)
__HLSLC_NUMBER(float, true)
__HLSLC_NUMBER(double, true)
__HLSLC_NUMBER(int32_t, true)
__HLSLC_NUMBER(int64_t, true)
__HLSLC_NUMBER(uint32_t, false)
__HLSLC_NUMBER(uint64_t, false)
#ifdef __HLSL_ENABLE_16_BIT
__HLSLC_NUMBER(int16_t, true)
__HLSLC_NUMBER(uint16_t, false)
#endif

#undef __HLSLC_NUMBER

}

#endif
#endif
