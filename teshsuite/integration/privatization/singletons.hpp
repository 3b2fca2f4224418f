// Variables with vague linkage. The program, its library and its plugins all define them.
#include <stdexcept>

inline int inline_variable = 0;
inline thread_local int thread_variable = 0;

template <class T> struct Counter {
  static int value;
};
template <class T> int Counter<T>::value = 0;

inline int count_construction()
{
  static int construction_count = 0;
  return ++construction_count;
}

struct Registry {
  int serial_number = count_construction();
  int value = 0;
  static Registry& get_instance()
  {
    static Registry instance;
    return instance;
  }
};

struct RegistryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

static void increment_all(int amount)
{
  inline_variable += amount;
  thread_variable += amount;
  Counter<int>::value += amount;
  Registry::get_instance().value += amount;
}
