/// The inference port, on the library in the `onnxruntime` wheel.
#include <cstdlib>

#include "base/fail.hpp"
#include "native/environment.hpp"
#include "native/libraries.hpp"
#include "native/onnxruntime_api.hpp"
#include "ports/inference.hpp"

namespace octavo {
namespace {

// Official builds send telemetry unless this is set when they load. It is set as Octavo loads,
// since `setenv` is not safe once workers read the environment or start processes.
[[maybe_unused]] const int no_telemetry = setenv("ORT_DISABLE_TELEMETRY", "1", 1);

const ort::Slot* api() {
  static const ort::Slot* const table = [] {
    // The host may have changed it since.
    if (environment({"ORT_DISABLE_TELEMETRY"}) != "1") setenv("ORT_DISABLE_TELEMETRY", "1", 1);
    const SharedLibrary library(
        find_packaged_library("onnxruntime", "onnxruntime/capi", "libonnxruntime.so"),
        "Reinstall onnxruntime.");
    const ort::ApiBase* (*base)() = nullptr;
    library.bind(base, "OrtGetApiBase");
    const ort::Slot* found = base()->get_api(ort::kApiVersion);
    if (found == nullptr) {
      fail("ONNX Runtime {} is too old. Run `pip install --upgrade onnxruntime`.",
           base()->get_version());
    }
    return found;
  }();
  return table;
}

template <class C>
auto function() {
  return reinterpret_cast<C::Pointer>(api()[C::slot]);
}

template <class Release>
struct Releaser {
  void operator()(auto* object) const { function<Release>()(object); }
};
template <class T, class Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;
using OwnedValue = Owned<OrtValue, ort::ReleaseValue>;

template <class C>
void call(auto... arguments) {
  const Owned<OrtStatus, ort::ReleaseStatus> status(function<C>()(arguments...));
  if (status) fail("ONNX Runtime: {}", function<ort::GetErrorMessage>()(status.get()));
}

/// Makes a call whose last parameter receives a `T`.
template <class C, class T>
T get(auto... arguments) {
  T result{};
  call<C>(arguments..., &result);
  return result;
}

const OrtEnv* shared_env() {
  // Failures reach the caller as errors, so the log would only repeat them.
  static const OrtEnv* const env = get<ort::CreateEnv, OrtEnv*>(ort::kLogFatal, "octavo");
  return env;
}

std::vector<std::int64_t> dimensions(const ort::Shape* shape) {
  std::vector<std::int64_t> sizes(get<ort::GetDimensionsCount, std::size_t>(shape));
  call<ort::GetDimensions>(shape, sizes.data(), sizes.size());
  return sizes;
}

Tensor adopt(OwnedValue value) {
  const Owned<ort::Shape, ort::ReleaseTensorTypeAndShapeInfo> shape(
      get<ort::GetTensorTypeAndShape, ort::Shape*>(value.get()));
  void* data = get<ort::GetTensorMutableData, void*>(value.get());
  return {.element = static_cast<Element>(get<ort::GetTensorElementType, int>(shape.get())),
          .shape = dimensions(shape.get()),
          .data = {std::shared_ptr<OrtValue>(std::move(value)), data}};
}

/// Tensors as the API takes them. It borrows their names and data.
struct Borrowed {
  explicit Borrowed(std::span<const NamedTensor> tensors) {
    static const OrtMemoryInfo* const memory =
        get<ort::CreateCpuMemoryInfo, OrtMemoryInfo*>(ort::kDeviceAllocator, ort::kDefaultMemory);
    for (const auto& [name, tensor] : tensors) {
      owned.emplace_back(get<ort::CreateTensorWithDataAsOrtValue, OrtValue*>(
          memory, tensor.data.get(), tensor.bytes(), tensor.shape.data(), tensor.shape.size(),
          static_cast<int>(tensor.element)));
      names.push_back(name.c_str());
      values.push_back(owned.back().get());
    }
  }

  std::vector<OwnedValue> owned;
  std::vector<const char*> names;
  std::vector<const OrtValue*> values;
};

void use_cuda(OrtSessionOptions* options, int device) {
  try {
    const Owned<ort::CudaOptions, ort::ReleaseCUDAProviderOptions> cuda(
        get<ort::CreateCUDAProviderOptions, ort::CudaOptions*>());
    const std::string id = std::to_string(device);
    const char* key = "device_id";
    const char* value = id.c_str();
    call<ort::UpdateCUDAProviderOptions>(cuda.get(), &key, &value, 1U);
    call<ort::SessionOptionsAppendExecutionProvider_CUDA_V2>(options, cuda.get());
  } catch (const Error& error) {
    fail(
        "Cannot use CUDA device {}. Install onnxruntime-gpu in place of onnxruntime, or set device "
        "to -1 for the CPU. {}",
        device, error.what());
  }
}

class Session final : public Network {
 public:
  Session(const Bytes& onnx, const NetworkOptions& wanted) {
    const OrtEnv* env = shared_env();
    const Owned<OrtSessionOptions, ort::ReleaseSessionOptions> options(
        get<ort::CreateSessionOptions, OrtSessionOptions*>());
    call<ort::SetIntraOpNumThreads>(options.get(), 1);
    // A pattern is kept for every input shape ever seen, and pages and lines rarely repeat one.
    call<ort::DisableMemPattern>(options.get());
    if (wanted.device >= 0) use_cuda(options.get(), wanted.device);
    const Borrowed weights(wanted.weights);
    if (!weights.names.empty()) {
      call<ort::AddExternalInitializers>(options.get(), weights.names.data(), weights.values.data(),
                                         weights.names.size());
    }
    if (onnx.file().empty()) {
      const std::string_view content = onnx.view();
      session_.reset(get<ort::CreateSessionFromArray, OrtSession*>(env, content.data(),
                                                                   content.size(), options.get()));
    } else {
      // Given only bytes, it would not look for a graph's external weights beside its file.
      session_.reset(get<ort::CreateSession, OrtSession*>(env, onnx.file().c_str(), options.get()));
    }
    read_signature();
  }

  const std::vector<TensorInfo>& inputs() const override { return inputs_; }

  std::vector<Tensor> run(std::span<const NamedTensor> inputs) const override {
    const Borrowed given(inputs);
    std::vector<const char*> names;
    names.reserve(outputs_.size());
    for (const std::string& name : outputs_) names.push_back(name.c_str());
    std::vector<OrtValue*> results(names.size());
    call<ort::Run>(session_.get(), nullptr, given.names.data(), given.values.data(),
                   given.names.size(), names.data(), names.size(), results.data());
    std::vector<OwnedValue> owned(results.begin(), results.end());
    std::vector<Tensor> tensors;
    tensors.reserve(owned.size());
    for (OwnedValue& value : owned) tensors.push_back(adopt(std::move(value)));
    return tensors;
  }

 private:
  template <class GetName>
  std::string name(std::size_t index) const {
    auto* allocator = get<ort::GetAllocatorWithDefaultOptions, OrtAllocator*>();
    char* text = get<GetName, char*>(session_.get(), index, allocator);
    std::string copy = text;
    call<ort::AllocatorFree>(allocator, text);
    return copy;
  }

  void read_signature() {
    inputs_.resize(get<ort::SessionGetInputCount, std::size_t>(session_.get()));
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      inputs_[i].name = name<ort::SessionGetInputName>(i);
      const Owned<OrtTypeInfo, ort::ReleaseTypeInfo> type(
          get<ort::SessionGetInputTypeInfo, OrtTypeInfo*>(session_.get(), i));
      if (const auto* shape = get<ort::CastTypeInfoToTensorInfo, const ort::Shape*>(type.get())) {
        inputs_[i].shape = dimensions(shape);
      }
    }
    outputs_.resize(get<ort::SessionGetOutputCount, std::size_t>(session_.get()));
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
      outputs_[i] = name<ort::SessionGetOutputName>(i);
    }
  }

  Owned<OrtSession, ort::ReleaseSession> session_;
  std::vector<TensorInfo> inputs_;
  std::vector<std::string> outputs_;
};

}  // namespace

std::unique_ptr<Network> load_network(const Bytes& onnx, const NetworkOptions& options) {
  return std::make_unique<Session>(onnx, options);
}

}  // namespace octavo
