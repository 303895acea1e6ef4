// <vk/khr/cooperative_matrix.h>: the matrices of SPV_KHR_cooperative_matrix, whose components are
// spread over the threads of a scope. The device says which types and sizes it supports.

#ifndef _HLSL_VK_KHR_COOPERATIVE_MATRIX_H_
#define _HLSL_VK_KHR_COOPERATIVE_MATRIX_H_

#if !defined(__spirv__) || __SPIRV_MINOR_VERSION__ < 6
#error cooperative matrices need `-spirv -fspv-target-env=vulkan1.3`
#endif

#include <vk/opcode_selector.h>
#include <vk/spirv.h>

// The compiler knows this function by its name, because the instruction's operand is a type.
template <typename Matrix> uint __builtin_spv_CooperativeMatrixLengthKHR();

// The other instructions. A `place` is an element of a buffer, and a `pointer` is a SPIR-V pointer.
namespace __hlslc {

template <typename Matrix, typename Element>
[[vk::ext_instruction(@OpCooperativeMatrixLoadKHR@)]]
Matrix load([[vk::ext_reference]] Element place, uint layout, uint stride,
            [[vk::ext_literal]] uint access);

template <typename Matrix, typename Element>
[[vk::ext_instruction(@OpCooperativeMatrixLoadKHR@)]]
Matrix load([[vk::ext_reference]] Element place, uint layout, uint stride,
            [[vk::ext_literal]] uint access, uint scope);

template <typename Matrix, typename Pointer>
[[vk::ext_instruction(@OpCooperativeMatrixLoadKHR@)]]
Matrix load_from(Pointer pointer, uint layout, uint stride,
                 [[vk::ext_literal]] uint access, uint scope);

template <typename Element, typename Matrix>
[[vk::ext_instruction(@OpCooperativeMatrixStoreKHR@)]]
void store([[vk::ext_reference]] Element place, Matrix value, uint layout, uint stride,
           [[vk::ext_literal]] uint access);

template <typename Element, typename Matrix>
[[vk::ext_instruction(@OpCooperativeMatrixStoreKHR@)]]
void store([[vk::ext_reference]] Element place, Matrix value, uint layout, uint stride,
           [[vk::ext_literal]] uint access, uint scope);

template <typename Pointer, typename Matrix>
[[vk::ext_instruction(@OpCooperativeMatrixStoreKHR@)]]
void store_to(Pointer pointer, Matrix value, uint layout, uint stride,
              [[vk::ext_literal]] uint access, uint scope);

template <typename A, typename B, typename C>
[[vk::ext_instruction(@OpCooperativeMatrixMulAddKHR@)]]
C multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);

template <typename Matrix, typename Scalar>
[[vk::ext_instruction(@OpMatrixTimesScalar@)]]
Matrix scale(Matrix value, Scalar factor);

template <typename Pointer, typename Matrix>
[[vk::ext_instruction(@OpAccessChain@)]]
Pointer component_address([[vk::ext_reference]] Matrix variable, uint index);

template <typename Pointer, typename Scalar>
[[vk::ext_instruction(@OpStore@)]]
void store_component(Pointer pointer, Scalar value);

// What makes a load see, and a store show, the writes of the other threads in a scope.
static const uint coherent_load =
    uint(vk::MemoryAccessNonPrivatePointerMask) | uint(vk::MemoryAccessMakePointerVisibleMask);
static const uint coherent_store =
    uint(vk::MemoryAccessNonPrivatePointerMask) | uint(vk::MemoryAccessMakePointerAvailableMask);

// Has the `operands` that tell a multiply-add the sign of its four matrices of `T`.
template <typename T>
struct Signs {
    static const uint all_signed =
        uint(vk::CooperativeMatrixOperandsMatrixASignedComponentsKHRMask) |
        uint(vk::CooperativeMatrixOperandsMatrixBSignedComponentsKHRMask) |
        uint(vk::CooperativeMatrixOperandsMatrixCSignedComponentsKHRMask) |
        uint(vk::CooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask);
    static const uint operands = !Component<T>::is_float && Component<T>::is_signed ? all_signed : 0;
};

}

namespace vk {
namespace khr {

template <typename ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    typedef SpirvOpaqueType<@OpTypeCooperativeMatrixKHR@, ComponentType,
                            integral_constant<uint, scope>, integral_constant<uint, rows>,
                            integral_constant<uint, columns>, integral_constant<uint, use> >
        SpirvMatrixType;

    // As in DXC, this is true of floats too.
    static const bool hasSignedIntegerComponentType = __hlslc::Component<ComponentType>::is_signed;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix")]]
    [[vk::ext_capability(@CapabilityCooperativeMatrixKHR@)]]
    [[vk::ext_capability(@CapabilityVulkanMemoryModel@)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix __wrap(SpirvMatrixType value) {
        CooperativeMatrix wrapped;
        wrapped._matrix = value;
        return wrapped;
    }

    // Returns a matrix with `value` in every component. All the threads must give the same value.
    static CooperativeMatrix Splat(ComponentType value) {
        return __wrap(__hlslc::unary<@OpCompositeConstruct@, SpirvMatrixType>(value));
    }

    // Each thread holds `GetLength()` of the components. Which ones is up to the device.

    static uint32_t GetLength() {
        return __builtin_spv_CooperativeMatrixLengthKHR<SpirvMatrixType>();
    }

    // Only a pointer can index a matrix at run time. It points into a local copy, whose storage
    // class is known.
    typedef SpirvOpaqueType<@OpTypePointer@, Literal<integral_constant<uint, @StorageClassFunction@> >,
                            ComponentType>
        __ComponentPointer;

    ComponentType Get(uint32_t index) {
        SpirvMatrixType copy = _matrix;
        __ComponentPointer pointer = __hlslc::component_address<__ComponentPointer>(copy, index);
        return __hlslc::unary<@OpLoad@, ComponentType>(pointer);
    }

    void Set(ComponentType value, uint32_t index) {
        SpirvMatrixType copy = _matrix;
        __ComponentPointer pointer = __hlslc::component_address<__ComponentPointer>(copy, index);
        __hlslc::store_component(pointer, value);
        _matrix = copy;
    }

    // Arithmetic works on each component by itself, even `*`.

    typedef util::ArithmeticSelector<ComponentType> __Arithmetic;

    CooperativeMatrix negate() {
        return __wrap(__Arithmetic::Negate(_matrix));
    }
    CooperativeMatrix operator+(CooperativeMatrix right) {
        return __wrap(__Arithmetic::Add(_matrix, right._matrix));
    }
    CooperativeMatrix operator-(CooperativeMatrix right) {
        return __wrap(__Arithmetic::Sub(_matrix, right._matrix));
    }
    CooperativeMatrix operator*(CooperativeMatrix right) {
        return __wrap(__Arithmetic::Mul(_matrix, right._matrix));
    }
    CooperativeMatrix operator/(CooperativeMatrix right) {
        return __wrap(__Arithmetic::Div(_matrix, right._matrix));
    }
    CooperativeMatrix operator*(ComponentType factor) {
        return __wrap(__hlslc::scale(_matrix, factor));
    }

    template <typename Target>
    CooperativeMatrix<Target, scope, rows, columns, use> cast() {
        typedef CooperativeMatrix<Target, scope, rows, columns, use> Converted;
        typedef typename Converted::SpirvMatrixType Value;
        typedef util::ConversionSelector<ComponentType, Target> Selector;
        return Converted::__wrap(Selector::template Convert<Value>(_matrix));
    }

    // In the loads and stores, `access` is a `MemoryAccessMask`, and may be left out. `stride` is
    // the distance from one row or column to the next, in elements of the memory. Groupshared
    // memory is coherent in the thread group, and `Coherent…` in the queue family.

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        return __wrap(__hlslc::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        return __wrap(__hlslc::load<SpirvMatrixType>(data[index], layout, stride, access));
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint32_t stride) {
        return __wrap(__hlslc::load_from<SpirvMatrixType>(
            data, layout, stride, access | __hlslc::coherent_load, ScopeWorkgroup));
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data,
                                          uint32_t index, uint32_t stride) {
        return __wrap(__hlslc::load<SpirvMatrixType>(
            data[index], layout, stride, access | __hlslc::coherent_load, ScopeQueueFamily));
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        __hlslc::store(data[index], _matrix, layout, stride, access);
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint32_t stride) {
        __hlslc::store_to(
            data, _matrix, layout, stride, access | __hlslc::coherent_store, ScopeWorkgroup);
    }

    template <uint32_t access, CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint32_t index,
                       uint32_t stride) {
        __hlslc::store(
            data[index], _matrix, layout, stride, access | __hlslc::coherent_store, ScopeQueueFamily);
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        return Load<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        return Load<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> data, uint32_t stride) {
        return Load<0, layout>(data, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    static CooperativeMatrix CoherentLoad(globallycoherent RWStructuredBuffer<T> data,
                                          uint32_t index, uint32_t stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(RWStructuredBuffer<T> data, uint32_t index, uint32_t stride) {
        Store<0, layout>(data, index, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void Store(WorkgroupSpirvPointer<T> data, uint32_t stride) {
        Store<0, layout>(data, stride);
    }

    template <CooperativeMatrixLayout layout, typename T>
    void CoherentStore(globallycoherent RWStructuredBuffer<T> data, uint32_t index,
                       uint32_t stride) {
        CoherentStore<0, layout>(data, index, stride);
    }
};

// The three roles that a matrix can have in `a * b + c`.

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA =
    CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB =
    CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;

template <typename T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator =
    CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// Returns the matrix product of `a` and `b`, plus `c`.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, inner> a,
    CooperativeMatrixB<T, scope, inner, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    const uint operands = __hlslc::Signs<T>::operands;
    c._matrix = __hlslc::multiply_add(a._matrix, b._matrix, c._matrix, operands);
    return c;
}

// The same, but the addition of `c` clamps to the range of `T` where it would overflow.
template <typename T, Scope scope, uint rows, uint columns, uint inner>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, inner> a,
    CooperativeMatrixB<T, scope, inner, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    const uint operands =
        __hlslc::Signs<T>::operands | uint(CooperativeMatrixOperandsSaturatingAccumulationKHRMask);
    c._matrix = __hlslc::multiply_add(a._matrix, b._matrix, c._matrix, operands);
    return c;
}

}
}

#endif
