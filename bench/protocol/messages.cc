#include "bench/protocol/messages.h"

#include <algorithm>
#include <exception>
#include <type_traits>

#include "base/format.h"
#include "base/text.h"
#include "bench/protocol/reply_checks.h"

namespace malibench {
namespace {

template <typename Message>
concept HasFields = requires(Json json, const Message& message) {
  nlohmann::adl_serializer<Message>::to_json(json, message);
};

template <typename Message>
Json FieldsOf(const Message& message) {
  if constexpr (HasFields<Message>) return message;
  return Json::object();
}

template <typename Message>
std::string PayloadOf(const Message& message) {
  if constexpr (requires { message.payload; }) return message.payload;
  return "";
}

template <typename Message>
Message MessageFrom(const Json& fields, const Frame& frame) {
  Message message{};
  if constexpr (HasFields<Message>) {
    fields.get_to(message);
  } else if (!fields.is_object()) {
    throw std::runtime_error("expected an object");
  }
  if constexpr (requires { message.payload; }) message.payload = frame.bytes;
  return message;
}

template <size_t kIndex = 0>
Request RequestNamed(const std::string& name, const Json& fields, const Frame& frame) {
  if constexpr (kIndex == std::variant_size_v<Request>) {
    throw std::runtime_error(Format("there is no request '{}'", Excerpt(name)));
  } else {
    using Asked = std::variant_alternative_t<kIndex, Request>;
    if (name == Asked::kName) return MessageFrom<Asked>(fields, frame);
    return RequestNamed<kIndex + 1>(name, fields, frame);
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
    WorkerDied death(reply.at("died").get<std::string>(), reply.value("trial", 0U),
                     reply.value("program", ""));
    ReadField(reply, "cause", death.cause);
    death.second_inputs_failed = reply.value("second_inputs_failed", false);
    return std::make_exception_ptr(death);
  }
  const auto message = reply.at("error").get<std::string>();
  if (reply.at("exit") == ExitCode::kBadInput) return std::make_exception_ptr(InputError(message));
  return std::make_exception_ptr(NoDeviceError(message));
}

}  // namespace

Frame EncodeRequest(const TimedRequest& timed) {
  const auto encode = [&]<typename Asked>(const Asked& asked) {
    return Frame{JsonText({{"op", Asked::kName},
                           {"fields", FieldsOf(asked)},
                           {"timeout", timed.timeout_seconds}}),
                 PayloadOf(asked)};
  };
  return std::visit(encode, timed.request);
}

TimedRequest DecodeRequest(const Frame& frame) {
  try {
    const Json json = ParseJson(frame.text);
    return {RequestNamed(json.at("op").get<std::string>(), json.at("fields"), frame),
            json.at("timeout").get<double>()};
  } catch (const std::exception& error) {
    throw std::runtime_error(Format("a request cannot be read: {}", error.what()));
  }
}

Frame EncodeReply(const std::function<AnyReply()>& answer) {
  try {
    const auto encode = [](const auto& reply) {
      return Frame{JsonText({{"result", FieldsOf(reply.value)}}), PayloadOf(reply.value)};
    };
    return std::visit(encode, answer());
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    return {JsonText({{"error", error.what()}, {"exit", error.code()}})};
  } catch (const WorkerDied& death) {
    return {JsonText({{"died", death.what()},
                      {"trial", death.trial_index},
                      {"program", death.program},
                      {"cause", death.cause},
                      {"second_inputs_failed", death.second_inputs_failed}})};
  } catch (const std::exception& error) {
    return {JsonText({{"died", error.what()}})};
  }
}

AnyReply DecodeReply(const Request& request, const Frame& frame, const std::string& sender) {
  std::exception_ptr failure;
  try {
    const Json reply = ParseJson(frame.text);
    const auto read_result = [&]<typename Asked>(const Asked&) -> AnyReply {
      ReplyTo<Asked> read{MessageFrom<typename Asked::Reply>(reply.at("result"), frame)};
      CheckCounts(reply.at("result"), FieldsOf(read.value));
      return read;
    };
    if (reply.contains("result")) {
      AnyReply read = std::visit(read_result, request);
      CheckReply(request, read);
      return read;
    }
    failure = FailureIn(reply);
  } catch (const std::exception& error) {
    throw ConnectionLost(Format(
        "{} sent a reply that cannot be read: {}. Check that it runs this build of malibench.",
        sender, JsonCause(error)));
  }
  std::rethrow_exception(failure);
}

}  // namespace malibench
