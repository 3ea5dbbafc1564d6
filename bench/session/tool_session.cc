#include "bench/session/tool_session.h"

#include "base/format.h"
#include "base/text.h"

namespace malibench {

// toolchains/setup/common.sh chooses the folder in the same way.
std::optional<std::filesystem::path> FetchedTool(const std::string& name) {
  for (const auto& [variable, below] : {std::pair("MALIBENCH_CACHE", ""),
                                        {"XDG_CACHE_HOME", "malibench"},
                                        {"HOME", ".cache/malibench"}}) {
    const char* folder = std::getenv(variable);
    if (folder == nullptr || *folder == '\0') continue;
    std::filesystem::path tool = std::filesystem::absolute(folder) / below / name;
    std::error_code unreadable;
    if (std::filesystem::exists(tool, unreadable) &&
        std::filesystem::exists(tool.string() + ".ready", unreadable))
      return tool;
    break;
  }
  return std::nullopt;
}

Session& ToolSession::Started() {
  if (session_) return *session_;
  machine_ = AgentOnThisMachine(tool_.command, tool_.variables);
  settings_.quirks.clear();
  // It has one device, and listing that would take as long as opening it.
  return session_.emplace(*machine_, FoundDevice{.address = {tool_.library}}, settings_);
}

void ToolSession::Fail(const NoDeviceError& error) {
  session_.reset();
  const std::string why = OneLine(error.what());
  throw ToolFailed(
      Format("{} does not start ({})", tool_.name, Excerpt(why.substr(0, why.find(". ")), 300)));
}

}  // namespace malibench
