// How do I get data to the device? Each way starts on the host, and is timed there until
// a kernel has read from the result.
#include <utility>

#include "base/lists.h"
#include "kernels/built_in.h"

namespace malibench::transfer {
namespace {

Kernel Touch(const Array& data, uint32_t at, uint32_t value) {
  const Array seen = Out("seen", 1, [=](uint32_t) { return value; });
  return {BuiltIn("small.cl"), "touch", OneWorkItem(), {Read(data), Write(seen), at}};
}

template <typename Transfer, Storage kStorage, Storage kFrom = Storage::kHostMemory>
Plan ToDevice(const Params& params) {
  const uint32_t count = params.Elements();
  const Array host = StoredIn(kFrom, In("host", count, Noise{}));
  const Array data = StoredIn(kStorage, Out("data", count, Noise{}));
  return {.steps = {Transfer{host, data}, Touch(data, count - 1, Noise{}(count - 1))},
          .useful_bytes = uint64_t{4} * count,
          .interval = Interval::kHost};
}

template <Storage kTo>
Plan ToHost(const Params& params) {
  const uint32_t count = params.Elements();
  const Array host = StoredIn(kTo, Out("host", count, Noise{}));
  return {.steps = {DriverCopy{In("data", count, Noise{}), host}},
          .useful_bytes = uint64_t{4} * count,
          .interval = Interval::kHost};
}

// The host makes the data in kWhere, and then writes them to a buffer unless that is one. Making is
// timed too, since a mapping may be slower to store to, and is as cheap as can be.
template <Storage kWhere>
Plan Made(const Params& params) {
  const uint32_t count = params.Elements();
  const auto even = [](uint32_t i) { return 2 * i; };  // The poison is odd.
  Array data = StoredIn(kWhere, Out("made", count, even));
  std::vector<Step> steps = {HostMake{data}};
  if (kWhere != Storage::kAllocHostPtr) {
    const Array made = std::exchange(data, Out("data", count, even));
    steps.emplace_back(DriverCopy{made, data});
  }
  steps.emplace_back(Touch(data, count - 1, even(count - 1)));
  return {.steps = steps, .useful_bytes = uint64_t{4} * count, .interval = Interval::kHost};
}

// Maps the whole array to store one word. Nothing else need move, so this has no rate.
Plan MapOnly(const Params& params) {
  const Array word = StoredIn(Storage::kHostMemory, In("word", 1, Noise{}));
  const Array data = Out("data", params.Elements(),
                         [](uint32_t i) { return i == 0 ? Noise{}(0) : kPoison<uint32_t>; });
  data->storage = Storage::kAllocHostPtr;
  return {.steps = {MappedWrite{word, data}, Touch(data, 0, Noise{}(0))},
          .interval = Interval::kHost};
}

}  // namespace

Family Declare() {
  const CaseId write("transfer", "write");
  const CaseId allocated("transfer", "map", {{"memory", "alloc-host-ptr"}});
  const CaseId used("transfer", "map", {{"memory", "use-host-ptr"}});
  const CaseId read("transfer", "read");
  const CaseId pinned_write("transfer", "pinned-write");
  const CaseId pinned_read("transfer", "pinned-read");
  const auto made_in = [](const char* memory) {
    return CaseId("transfer", "make", {{"memory", memory}});
  };
  const Cases cases = {
      {write, ToDevice<DriverCopy, Storage::kBuffer>, Preset::kQuick, kSmall, NoShape()},
      {allocated, ToDevice<MappedWrite, Storage::kAllocHostPtr>, Preset::kQuick, kSmall, NoShape(),
       write},
      {used, ToDevice<MappedWrite, Storage::kUseHostPtr>, Preset::kQuick, kSmall, NoShape(), write},
      {read, ToHost<Storage::kHostMemory>, Preset::kQuick, kSmall, NoShape()},
      {{"transfer", "map-only"}, MapOnly, Preset::kFull, kSmall, NoShape()},
      {pinned_write, ToDevice<DriverCopy, Storage::kBuffer, Storage::kPinned>, Preset::kQuick,
       kSmall, NoShape(), write},
      {pinned_read, ToHost<Storage::kPinned>, Preset::kFull, kSmall, NoShape(), read},
  };
  const CaseId ordinary = made_in("ordinary");
  const Cases making = {
      {ordinary, Made<Storage::kHostMemory>, Preset::kFull, kSmall, NoShape()},
      {made_in("pinned"), Made<Storage::kPinned>, Preset::kFull, kSmall, NoShape(), ordinary},
      {made_in("mapped"), Made<Storage::kAllocHostPtr>, Preset::kFull, kSmall, NoShape(), ordinary},
  };
  Cases all = cases;
  Append(all, making);
  return {all,
          {{.asks = "To transfer data to the device, should I map a buffer or write to it?",
            .subject = {{"Mapping an ALLOC_HOST_PTR buffer", allocated},
                        {"Mapping a USE_HOST_PTR buffer", used}},
            .against = {{"clEnqueueWriteBuffer", write}}},
           {.asks = "Does pinned memory speed up a transfer to the device?",
            .subject = {{"Writing from pinned memory[, at {subject.rate},]", pinned_write}},
            .against = {{"from an ordinary array", write}}},
           {.asks = "Does pinned memory speed up a transfer back to the host?",
            .subject = {{"Reading into pinned memory[, at {subject.rate},]", pinned_read}},
            .against = {{"into an ordinary array", read}}},
           {.asks = "Where should the host make its data: is a zero-copy transfer faster?",
            .subject = {{"Making data in a mapped ALLOC_HOST_PTR buffer", made_in("mapped")},
                        {"Making data in pinned memory and writing them", made_in("pinned")}},
            .against = {{"making them in an ordinary array and writing them", ordinary}}}},
          {Bars("Transfers", cases), Bars("Making data and getting them to a kernel", making)}};
}

}  // namespace malibench::transfer
