// The C++ library. Only classes that every implementation lays out alike are defined. A class whose
// one field is called `__unwrapped` is mirrored as that field.
#pragma once
#include "partial.h"
#include "traits.h"

namespace std {

template <class T> T &&declval();
template <class T> constexpr remove_reference_t<T> &&move(T &&value);
template <class T> constexpr T &&forward(remove_reference_t<T> &value);

template <class T> class initializer_list {
    const T *first;
    size_t count;

public:
    constexpr size_t size() const { return count; }
    constexpr const T *begin() const { return first; }
    constexpr const T *end() const { return first + count; }
};

#define CUBIND_EXTREME(name, b_wins)                                                             \
    template <class T> constexpr const T &name(const T &a, const T &b) { return b_wins ? b : a; } \
    template <class T> constexpr T name(initializer_list<T> values) {                             \
        T best = *values.begin();                                                                 \
        for (const T &value : values) best = name(best, value);                                   \
        return best;                                                                              \
    }
CUBIND_EXTREME(min, b < a) CUBIND_EXTREME(max, a < b)

template <class T, T...> struct integer_sequence {};
template <size_t... I> using index_sequence = integer_sequence<size_t, I...>;
template <class T, T N> using make_integer_sequence = __make_integer_seq<integer_sequence, T, N>;
template <size_t N> using make_index_sequence = make_integer_sequence<size_t, N>;

template <class T, size_t N> struct array {
    static_assert(N > 0, "libraries disagree on the layout of an empty std::array");
    using value_type = T;
    T __unwrapped[N];
    constexpr size_t size() const { return N; }
    constexpr const T &operator[](size_t index) const { return __unwrapped[index]; }
};

template <class A, class B> struct pair {
    A first;
    B second;
    constexpr pair() : first(), second() {}
    constexpr pair(const A &a, const B &b) : first(a), second(b) {}
};

template <class T> struct complex {
    using value_type = T;
    T re, im;
    constexpr complex(T real = T(), T imaginary = T()) : re(real), im(imaginary) {}
};

template <class T> struct atomic {
    static_assert(__is_scalar(T), "libraries disagree on the layout of an atomic class");
    T __unwrapped;
    atomic() = default;
    constexpr atomic(T value) : __unwrapped(value) {}
};

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};
struct contiguous_iterator_tag : random_access_iterator_tag {};
struct in_place_t {};
struct monostate {};
struct nullopt_t {};

// Declared only: pointers to these work, and whatever needs their size is an error.
#define CUBIND_CONTAINER(name) template <class...> class name;
CUBIND_CONTAINER(allocator) CUBIND_CONTAINER(basic_ostream) CUBIND_CONTAINER(basic_string)
CUBIND_CONTAINER(deque) CUBIND_CONTAINER(forward_list) CUBIND_CONTAINER(function)
CUBIND_CONTAINER(list) CUBIND_CONTAINER(map) CUBIND_CONTAINER(multimap) CUBIND_CONTAINER(multiset)
CUBIND_CONTAINER(optional) CUBIND_CONTAINER(priority_queue) CUBIND_CONTAINER(queue)
CUBIND_CONTAINER(reference_wrapper) CUBIND_CONTAINER(set) CUBIND_CONTAINER(shared_ptr)
CUBIND_CONTAINER(stack) CUBIND_CONTAINER(tuple) CUBIND_CONTAINER(unique_ptr)
CUBIND_CONTAINER(unordered_map) CUBIND_CONTAINER(unordered_set) CUBIND_CONTAINER(valarray)
CUBIND_CONTAINER(variant) CUBIND_CONTAINER(vector) CUBIND_CONTAINER(weak_ptr)
template <size_t> class bitset;
template <class, size_t = ~size_t(0)> class span;
template <class> struct hash;
class any;
class condition_variable;
class exception;
class fstream;
class ifstream;
class istream;
class mt19937;
class mutex;
class ofstream;
class ostream;
class ostringstream;
class runtime_error;
class string;
class string_view;
class stringstream;
class thread;
class wstring;

}
