// <type_traits> and <limits>: the part of the C++ library from which layouts are computed.
#pragma once
#include "integers.h"

namespace std {

template <class T, T V> struct integral_constant {
    static constexpr T value = V;
    using value_type = T;
    using type = integral_constant;
    constexpr operator T() const { return V; }
    constexpr T operator()() const { return V; }
};
template <bool V> using bool_constant = integral_constant<bool, V>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;

template <class...> using void_t = void;
template <bool, class = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool B, class T = void> using enable_if_t = typename enable_if<B, T>::type;
template <bool, class T, class> struct conditional { using type = T; };
template <class T, class F> struct conditional<false, T, F> { using type = F; };
template <bool B, class T, class F> using conditional_t = typename conditional<B, T, F>::type;
template <class... B> struct conjunction : bool_constant<(bool(B::value) && ...)> {};
template <class... B> struct disjunction : bool_constant<(bool(B::value) || ...)> {};
template <class B> struct negation : bool_constant<!B::value> {};

#define CUBIND_TEST(name)                                            \
    template <class T> struct name : bool_constant<__##name(T)> {};  \
    template <class T> inline constexpr bool name##_v = __##name(T);
#define CUBIND_RELATION(name)                                                    \
    template <class A, class B> struct name : bool_constant<__##name(A, B)> {};  \
    template <class A, class B> inline constexpr bool name##_v = __##name(A, B);
#define CUBIND_TRANSFORM(name)                                       \
    template <class T> struct name { using type = __##name(T); };    \
    template <class T> using name##_t = typename name<T>::type;
CUBIND_TEST(is_aggregate) CUBIND_TEST(is_arithmetic) CUBIND_TEST(is_array) CUBIND_TEST(is_class)
CUBIND_TEST(is_const) CUBIND_TEST(is_empty) CUBIND_TEST(is_enum) CUBIND_TEST(is_floating_point)
CUBIND_TEST(is_fundamental) CUBIND_TEST(is_integral) CUBIND_TEST(is_pod) CUBIND_TEST(is_pointer)
CUBIND_TEST(is_reference) CUBIND_TEST(is_scalar) CUBIND_TEST(is_signed)
CUBIND_TEST(is_standard_layout) CUBIND_TEST(is_trivial) CUBIND_TEST(is_trivially_copyable)
CUBIND_TEST(is_trivially_destructible) CUBIND_TEST(is_union) CUBIND_TEST(is_unsigned)
CUBIND_TEST(is_void) CUBIND_TEST(is_function) CUBIND_TEST(is_object) CUBIND_TEST(is_volatile)
#define CUBIND_OPERATION(name, ...)                                       \
    template <class T> struct name : bool_constant<__VA_ARGS__> {};       \
    template <class T> inline constexpr bool name##_v = name<T>::value;
#define CUBIND_OPERATIONS(how)                                                                    \
    CUBIND_OPERATION(how##_default_constructible, __##how##_constructible(T))                     \
    CUBIND_OPERATION(how##_copy_constructible, __##how##_constructible(T, const T &))             \
    CUBIND_OPERATION(how##_move_constructible, __##how##_constructible(T, T &&))                  \
    CUBIND_OPERATION(how##_copy_assignable, __##how##_assignable(T &, const T &))                 \
    CUBIND_OPERATION(how##_move_assignable, __##how##_assignable(T &, T &&))
CUBIND_OPERATIONS(is) CUBIND_OPERATIONS(is_trivially) CUBIND_OPERATIONS(is_nothrow)
CUBIND_RELATION(is_base_of) CUBIND_RELATION(is_convertible) CUBIND_RELATION(is_same)
CUBIND_TRANSFORM(add_pointer) CUBIND_TRANSFORM(decay) CUBIND_TRANSFORM(make_signed)
CUBIND_TRANSFORM(make_unsigned) CUBIND_TRANSFORM(remove_const) CUBIND_TRANSFORM(remove_cv)
CUBIND_TRANSFORM(remove_cvref) CUBIND_TRANSFORM(remove_extent) CUBIND_TRANSFORM(remove_pointer)
CUBIND_TRANSFORM(remove_volatile) CUBIND_TRANSFORM(underlying_type)
template <class T> struct remove_reference { using type = __remove_reference_t(T); };
template <class T> using remove_reference_t = typename remove_reference<T>::type;

template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <class T> inline constexpr size_t alignment_of_v = alignof(T);
template <size_t Size, size_t Align> struct aligned_storage {
    struct type { alignas(Align) unsigned char bytes[Size]; };
};
template <size_t Size, size_t Align>
using aligned_storage_t = typename aligned_storage<Size, Align>::type;

template <class T, bool = __is_integral(T)> struct __limits {};
template <class T> struct __limits<T, true> {
    static constexpr bool is_specialized = true, is_integer = true, is_signed = __is_signed(T);
    static constexpr int digits = __is_same(T, bool) ? 1 : 8 * sizeof(T) - is_signed;
    static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
    static constexpr T lowest() { return min(); }
};
#define CUBIND_FLOAT_LIMITS(T, prefix)                                                     \
    template <> struct __limits<T> {                                                       \
        static constexpr bool is_specialized = true, is_integer = false, is_signed = true; \
        static constexpr int digits = __##prefix##_MANT_DIG__;                             \
        static constexpr T max() { return __##prefix##_MAX__; }                            \
        static constexpr T min() { return __##prefix##_MIN__; }                            \
        static constexpr T lowest() { return -max(); }                                     \
        static constexpr T epsilon() { return __##prefix##_EPSILON__; }                    \
        static constexpr T infinity() { return T(INFINITY); }                              \
        static constexpr T quiet_NaN() { return T(NAN); }                                  \
    };
CUBIND_FLOAT_LIMITS(float, FLT)
CUBIND_FLOAT_LIMITS(double, DBL)
template <class T> struct numeric_limits : __limits<__remove_cv(T)> {};

}
