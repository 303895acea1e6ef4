// <enable_if>: takes a template out of overload resolution unless a condition holds.

#ifndef __HLSL_ENABLE_IF
#define __HLSL_ENABLE_IF
#if __HLSL_VERSION >= 2021

namespace hlsl {

// Has a member `type`, which is `Result`, only if `Condition` is true.
template <bool Condition, typename Result>
struct enable_if {};

template <typename Result>
struct enable_if<true, Result> {
    typedef Result type;
};

}

#endif
#endif
