#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace malibench {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A new, empty folder.
std::filesystem::path TestFolder();

void WriteTree(const std::filesystem::path& root, const std::map<std::string, std::string>& files);

// The message of what `body` throws, or "nothing was thrown".
std::string ErrorOf(const std::function<void()>& body);

// Under --config=exhaustive.
bool Exhaustive();

}  // namespace malibench
