// Usage: makes_data BYTES. Makes the input and the expected output of a copy of that size.
#include <cstdlib>

#include "kernels/catalogue.h"

int main(int /*count*/, char** words) {
  using namespace malibench;
  const uint64_t bytes = std::strtoull(words[1], nullptr, 10);
  std::vector<std::byte> room(1 << 20);
  for (const Array& array : Select({.filter = "^copy/best$"}).at(0).plan({bytes}).Arrays()) {
    const Contents& contents = array->initial ? array->initial : array->expected;
    contents(0, std::span(room).first(static_cast<size_t>(array->bytes())));
  }
}
