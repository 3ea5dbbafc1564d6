// How do I get data to the device? Each way starts from an ordinary array on the host, and is timed
// on the host until a kernel has read from the result.
#include "kernels/built_in.h"

namespace malibench::transfer {
namespace {

Kernel Touch(const Array& data, uint32_t at) {
  const Array seen = Out("seen", 1, [=](uint32_t) { return Noise{}(at); });
  return {BuiltIn("small.cl"), "touch", OneWorkItem(), {Read(data), Write(seen), at}};
}

template <typename Transfer, Storage kStorage>
Plan ToDevice(const Params& params) {
  const uint32_t count = params.Elements();
  const Array host = StoredIn(Storage::kHostMemory, In("host", count, Noise{}));
  const Array data = StoredIn(kStorage, Out("data", count, Noise{}));
  return {.steps = {Transfer{host, data}, Touch(data, count - 1)},
          .useful_bytes = uint64_t{4} * count,
          .interval = Interval::kHost};
}

Plan ToHost(const Params& params) {
  const uint32_t count = params.Elements();
  const Array host = StoredIn(Storage::kHostMemory, Out("host", count, Noise{}));
  return {.steps = {DriverCopy{In("data", count, Noise{}), host}},
          .useful_bytes = uint64_t{4} * count,
          .interval = Interval::kHost};
}

// Maps the whole array to store one word. Nothing else need move, so this has no rate.
Plan MapOnly(const Params& params) {
  const Array word = StoredIn(Storage::kHostMemory, In("word", 1, Noise{}));
  const Array data = Out("data", params.Elements(),
                         [](uint32_t i) { return i == 0 ? Noise{}(0) : kPoison<uint32_t>; });
  data->storage = Storage::kAllocHostPtr;
  return {.steps = {MappedWrite{word, data}, Touch(data, 0)}, .interval = Interval::kHost};
}

}  // namespace

Family Declare() {
  const CaseId write("transfer", "write");
  const CaseId allocated("transfer", "map", {{"memory", "alloc-host-ptr"}});
  const CaseId used("transfer", "map", {{"memory", "use-host-ptr"}});
  const Cases cases = {
      {write, ToDevice<DriverCopy, Storage::kBuffer>, Preset::kQuick, kSmall, NoShape()},
      {allocated, ToDevice<MappedWrite, Storage::kAllocHostPtr>, Preset::kQuick, kSmall, NoShape(),
       write},
      {used, ToDevice<MappedWrite, Storage::kUseHostPtr>, Preset::kQuick, kSmall, NoShape(), write},
      {{"transfer", "read"}, ToHost, Preset::kQuick, kSmall, NoShape()},
      {{"transfer", "map-only"}, MapOnly, Preset::kFull, kSmall, NoShape()},
  };
  return {cases,
          {{.asks = "To transfer data to the device, should I map a buffer or write to it?",
            .subject = {{"Mapping an ALLOC_HOST_PTR buffer", allocated},
                        {"Mapping a USE_HOST_PTR buffer", used}},
            .against = {{"clEnqueueWriteBuffer", write}}}},
          {Bars("Transfers", cases)}};
}

}  // namespace malibench::transfer
