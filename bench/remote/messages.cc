#include "bench/remote/messages.h"

#include <algorithm>
#include <exception>
#include <type_traits>

#include "base/format.h"
#include "base/text.h"

namespace malibench {
namespace {

template <typename Message>
Json MessageToJson(const Message& message) {
  if constexpr (std::is_empty_v<Message>) {
    return Json::object();
  } else {
    return message;
  }
}

template <typename Message>
Message MessageFromJson(const Json& json) {
  if constexpr (std::is_empty_v<Message>) {
    if (!json.is_object()) throw std::runtime_error("expected an object");
    return {};
  } else {
    return json.get<Message>();
  }
}

template <size_t kIndex = 0>
Request RequestNamed(const std::string& name, const Json& fields) {
  if constexpr (kIndex == std::variant_size_v<Request>) {
    throw std::runtime_error(Format("there is no request '{}'", Excerpt(name)));
  } else {
    using Asked = std::variant_alternative_t<kIndex, Request>;
    if (name == Asked::kName) return MessageFromJson<Asked>(fields);
    return RequestNamed<kIndex + 1>(name, fields);
  }
}

// The library turns a negative, huge or fractional number into a count without a word.
void CheckCounts(const Json& sent, const Json& read) {
  if (read.is_number_unsigned() && !(sent.is_number_unsigned() && sent == read))
    throw std::runtime_error(Format("{} is not a count", Excerpt(JsonText(sent))));
  if (sent.is_array() && read.is_array()) {
    for (size_t i = 0; i < std::min(sent.size(), read.size()); ++i) CheckCounts(sent[i], read[i]);
  } else if (sent.is_object() && read.is_object()) {
    for (const auto& field : sent.items()) {
      if (!field.value().is_null() && read.contains(field.key()))
        CheckCounts(field.value(), read[field.key()]);
    }
  }
}

std::exception_ptr FailureIn(const Json& reply) {
  if (!reply.contains("died") && !reply.contains("error"))
    throw std::runtime_error("it holds neither a result nor an error");
  if (reply.contains("died")) {
    WorkerDied death(reply.at("died").get<std::string>(), reply.value("seat", 0U),
                     reply.value("program", ""));
    death.second_inputs_failed = reply.value("second_inputs_failed", false);
    return std::make_exception_ptr(death);
  }
  const auto message = reply.at("error").get<std::string>();
  if (reply.at("exit") == ExitCode::kBadInput) return std::make_exception_ptr(InputError(message));
  return std::make_exception_ptr(NoDeviceError(message));
}

}  // namespace

ConnectionLost UnreadableReply(const std::string& sender, const std::exception& cause) {
  // The library's identifier, such as "[json.exception.type_error.302] ", tells a user nothing.
  std::string text = cause.what();
  if (const size_t at = text.find("[json.exception."); at != std::string::npos)
    text.erase(at, text.find("] ", at) + 2 - at);
  return ConnectionLost(
      Format("{} sent a reply that cannot be read: {}. Check that it runs this build of malibench.",
             sender, Excerpt(text, 300)));
}

std::string EncodeRequest(const TimedRequest& timed) {
  return std::visit(
      [&]<typename Asked>(const Asked& asked) {
        return JsonText({{"op", Asked::kName},
                         {"fields", MessageToJson(asked)},
                         {"timeout", timed.timeout_seconds}});
      },
      timed.request);
}

TimedRequest DecodeRequest(std::string_view line) {
  try {
    const Json json = ParseJson(line);
    return {RequestNamed(json.at("op").get<std::string>(), json.at("fields")),
            json.at("timeout").get<double>()};
  } catch (const std::exception& error) {
    throw std::runtime_error(Format("a request cannot be read: {}", error.what()));
  }
}

std::string EncodeReply(const std::function<AnyReply()>& answer) {
  try {
    const auto to_result = [](const auto& reply) { return MessageToJson(reply.value); };
    return JsonText({{"result", std::visit(to_result, answer())}});
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    return JsonText({{"error", error.what()}, {"exit", error.code()}});
  } catch (const WorkerDied& death) {
    return JsonText({{"died", death.what()},
                     {"seat", death.seat},
                     {"program", death.program},
                     {"second_inputs_failed", death.second_inputs_failed}});
  } catch (const std::exception& error) {
    return JsonText({{"died", error.what()}});
  }
}

AnyReply DecodeReply(const Request& request, std::string_view line, const std::string& sender) {
  std::exception_ptr failure;
  try {
    const Json reply = ParseJson(line);
    const auto read_result = [&]<typename Asked>(const Asked&) -> AnyReply {
      auto value = MessageFromJson<typename Asked::Reply>(reply.at("result"));
      CheckCounts(reply.at("result"), MessageToJson(value));
      return ReplyTo<Asked>{std::move(value)};
    };
    if (reply.contains("result")) return std::visit(read_result, request);
    failure = FailureIn(reply);
  } catch (const std::exception& error) {
    throw UnreadableReply(sender, error);
  }
  std::rethrow_exception(failure);
}

}  // namespace malibench
