// The fields of a struct, as a kernel's text shows them.
#pragma once

#include <string>
#include <vector>

namespace malibench::manifest {

struct StructField {
  std::string type;
  std::string name;                 // Each element of an array is a field, such as "size[1]".
  std::vector<StructField> fields;  // If it is a struct itself.
};

// Empty unless the source declares that type as a struct.
std::vector<StructField> FieldsOf(const std::string& source, const std::string& type);

}  // namespace malibench::manifest
