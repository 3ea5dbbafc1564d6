// What an argument holds before the kernel runs, and what it must hold afterwards.
#pragma once

#include <cstdint>

#include "kernels/plan/array.h"
#include "manifest/data/random_contents.h"
#include "manifest/file_set.h"
#include "manifest/names.h"

namespace malibench::manifest {

// The elements in the argument's `file` or `expect_file`, if it has one.
std::optional<uint64_t> CountInFile(const Entry& argument, DataType type, FileSet& files);

// Sets `array.initial` from `fill`, `range` or `file`. An output with none of them starts as
// poison.
void SetInitial(const Entry& argument, const Names& names, FileSet& files, uint32_t salt,
                ArraySpec& array);

// Other random values. Nothing if it is not random.
Contents SecondInitial(const Entry& argument, const Names& names, uint32_t salt,
                       const ArraySpec& array, InputSet set);

// Whether the second set gives it a sign bit that the timed set never sets.
bool GainsNegativeValues(const Entry& argument, Element type);

// Sets the check, and what `expect`, `expect_file` and `written` say. With neither of the first
// two, `array.expected` stays empty.
void SetExpected(const Entry& argument, const Names& names, FileSet& files, const Arrays& inputs,
                 ArraySpec& array);

// Throws InputError if its `expect` has no value at either end.
void TryExpected(const ArraySpec& array);

// The array's initial contents, for an expression to read.
Indexable AsIndexable(const ArraySpec& array);

}  // namespace malibench::manifest
