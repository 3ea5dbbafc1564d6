#include "bench/session/tool_session.h"

#include "base/files.h"
#include "base/format.h"
#include "base/text.h"

namespace malibench {

// toolchains/setup/common.sh chooses the folder in the same way.
std::optional<std::filesystem::path> FetchedTool(const std::string& name) {
  const auto folder = CacheFolder("MALIBENCH_CACHE");
  std::error_code unreadable;
  if (folder && std::filesystem::exists(*folder / name, unreadable) &&
      std::filesystem::exists(*folder / (name + ".ready"), unreadable))
    return *folder / name;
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
