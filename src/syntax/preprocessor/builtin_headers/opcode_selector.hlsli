// <vk/opcode_selector.h>: chooses SPIR-V's instruction for arithmetic or for a conversion by the
// type of the components. It serves types that HLSL's operators do not know, such as cooperative
// matrices, and also scalars and vectors.

#ifndef _HLSL_VK_KHR_OPCODE_SELECTOR_H_
#define _HLSL_VK_KHR_OPCODE_SELECTOR_H_

// Each instruction by its name. A conversion takes its result's type as a template argument.

#define __HLSLC_UNARY(name, opcode) \
    template <typename T> [[vk::ext_instruction(opcode)]] T __builtin_spv_##name(T operand);
#define __HLSLC_BINARY(name, opcode) \
    template <typename T> [[vk::ext_instruction(opcode)]] T __builtin_spv_##name(T left, T right);
#define __HLSLC_CONVERSION(name, opcode) \
    template <typename To, typename From> \
    [[vk::ext_instruction(opcode)]] To __builtin_spv_##name(From operand);

__HLSLC_UNARY(CopyObject, @OpCopyObject@)
__HLSLC_UNARY(FNegate, @OpFNegate@)
__HLSLC_UNARY(SNegate, @OpSNegate@)
__HLSLC_BINARY(FAdd, @OpFAdd@)
__HLSLC_BINARY(FSub, @OpFSub@)
__HLSLC_BINARY(FMul, @OpFMul@)
__HLSLC_BINARY(FDiv, @OpFDiv@)
__HLSLC_BINARY(IAdd, @OpIAdd@)
__HLSLC_BINARY(ISub, @OpISub@)
__HLSLC_BINARY(IMul, @OpIMul@)
__HLSLC_BINARY(SDiv, @OpSDiv@)
__HLSLC_BINARY(UDiv, @OpUDiv@)
__HLSLC_CONVERSION(Bitcast, @OpBitcast@)
__HLSLC_CONVERSION(FConvert, @OpFConvert@)
__HLSLC_CONVERSION(SConvert, @OpSConvert@)
__HLSLC_CONVERSION(UConvert, @OpUConvert@)
__HLSLC_CONVERSION(ConvertFtoS, @OpConvertFToS@)
__HLSLC_CONVERSION(ConvertFtoU, @OpConvertFToU@)
__HLSLC_CONVERSION(ConvertSToF, @OpConvertSToF@)
__HLSLC_CONVERSION(ConvertUToF, @OpConvertUToF@)

#undef __HLSLC_UNARY
#undef __HLSLC_BINARY
#undef __HLSLC_CONVERSION

namespace __hlslc {

template <uint Opcode, typename Result, typename Operand>
[[vk::ext_instruction(Opcode)]] Result unary(Operand operand);

template <uint Opcode, typename T>
[[vk::ext_instruction(Opcode)]] T binary(T left, T right);

// Describes the type of components. Any other type than those below lacks `is_float`, so it can be
// loaded and stored, but has no arithmetic.
template <typename T> struct Component {
    static const bool is_signed = false;
};

#define __HLSLC_COMPONENT(T, floating, has_sign)    \
    template <> struct Component<T> {               \
        static const bool is_float = floating;      \
        static const bool is_signed = has_sign;     \
    };

__HLSLC_COMPONENT(half, true, true)
__HLSLC_COMPONENT(float, true, true)
__HLSLC_COMPONENT(double, true, true)
__HLSLC_COMPONENT(int32_t, false, true)
__HLSLC_COMPONENT(int64_t, false, true)
__HLSLC_COMPONENT(uint32_t, false, false)
__HLSLC_COMPONENT(uint64_t, false, false)
#ifdef __HLSL_ENABLE_16_BIT
__HLSLC_COMPONENT(int16_t, false, true)
__HLSLC_COMPONENT(uint16_t, false, false)
#endif

#undef __HLSLC_COMPONENT

// Has the `opcode` that converts components of the type `From` to the type `To`.
template <typename From, typename To>
struct Conversion {
    typedef Component<From> Source;
    typedef Component<To> Target;
    static const bool keeps_width = sizeof(From) == sizeof(To);

    static const uint between_floats = keeps_width ? @OpCopyObject@ : @OpFConvert@;
    static const uint to_float = Source::is_signed ? @OpConvertSToF@ : @OpConvertUToF@;
    static const uint from_float = Target::is_signed ? @OpConvertFToS@ : @OpConvertFToU@;

    // `OpUConvert` cannot give a signed type. So, unlike in a cast, it is the sign of the target
    // that decides how an integer is extended.
    static const uint resize = Target::is_signed ? @OpSConvert@ : @OpUConvert@;
    static const uint retype = Source::is_signed == Target::is_signed ? @OpCopyObject@ : @OpBitcast@;
    static const uint between_integers = keeps_width ? retype : resize;

    static const uint opcode = Source::is_float
        ? (Target::is_float ? between_floats : from_float)
        : (Target::is_float ? to_float : between_integers);
};

}

namespace vk {
namespace util {

// Elementwise arithmetic on any `T` whose components have the type `ComponentType`.
template <typename ComponentType>
struct ArithmeticSelector {
    static const bool is_float = __hlslc::Component<ComponentType>::is_float;
    static const bool is_signed = __hlslc::Component<ComponentType>::is_signed;

    template <typename T> static T Negate(T operand) {
        return __hlslc::unary<(is_float ? @OpFNegate@ : @OpSNegate@), T>(operand);
    }
    template <typename T> static T Add(T left, T right) {
        return __hlslc::binary<(is_float ? @OpFAdd@ : @OpIAdd@)>(left, right);
    }
    template <typename T> static T Sub(T left, T right) {
        return __hlslc::binary<(is_float ? @OpFSub@ : @OpISub@)>(left, right);
    }
    template <typename T> static T Mul(T left, T right) {
        return __hlslc::binary<(is_float ? @OpFMul@ : @OpIMul@)>(left, right);
    }
    template <typename T> static T Div(T left, T right) {
        return __hlslc::binary<(is_float ? @OpFDiv@ : is_signed ? @OpSDiv@ : @OpUDiv@)>(left, right);
    }
};

// Converts a value whose components are `SourceType` to a `Result` of the same shape, whose
// components are `TargetType`.
template <typename SourceType, typename TargetType>
struct ConversionSelector {
    template <typename Result, typename Operand> static Result Convert(Operand operand) {
        return __hlslc::unary<__hlslc::Conversion<SourceType, TargetType>::opcode, Result>(operand);
    }
};

}
}

#endif
