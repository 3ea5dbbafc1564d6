#include "bench/remote/machine.h"

namespace malibench {

Json PackReply(const std::function<Json()>& answer) {
  try {
    return {{"result", answer()}};
  } catch (const Interrupted&) {
    throw;
  } catch (const WorkerDied& death) {
    return {{"died", death.what()}};
  } catch (const Error& error) {
    return {{"error", error.what()}, {"exit", error.code()}};
  } catch (const std::exception& error) {
    return {{"died", error.what()}};
  }
}

Json UnpackReply(const Json& reply) {
  if (reply.contains("died")) throw WorkerDied(reply.at("died"));
  if (!reply.contains("error")) return reply.at("result");
  if (reply.at("exit") == ExitCode::kBadInput) throw InputError(reply.at("error"));
  throw NoDeviceError(reply.at("error"));
}

}  // namespace malibench
