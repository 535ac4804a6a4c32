/// The calls of ONNX Runtime's C API that Octavo uses. Its wheel has no headers.
///
/// The API is a table of functions that only ever grows at its end, so a call is known by its slot.
/// tests/abi/test_onnxruntime.py checks all of this against the official header.
#pragma once

#include <cstddef>
#include <cstdint>

struct OrtAllocator;
struct OrtCUDAProviderOptionsV2;
struct OrtEnv;
struct OrtMemoryInfo;
struct OrtRunOptions;
struct OrtSession;
struct OrtSessionOptions;
struct OrtStatus;
struct OrtTensorTypeAndShapeInfo;
struct OrtTypeInfo;
struct OrtValue;

namespace octavo::ort {

inline constexpr std::uint32_t kApiVersion = 16;
inline constexpr int kLogFatal = 4;
inline constexpr int kDeviceAllocator = 0;
inline constexpr int kDefaultMemory = 0;

using Slot = void (*)();

/// What OrtGetApiBase returns.
struct ApiBase {
  const Slot* (*get_api)(std::uint32_t version);
  const char* (*get_version)();
};

template <std::size_t Slot, class Function>
struct Call {
  static constexpr std::size_t slot = Slot;
  using Pointer = Function*;
};

// Enumerations are passed as `int`. A null status means success.
using Status = OrtStatus*;
using Names = const char* const*;
using Values = const OrtValue* const*;
using Shape = OrtTensorTypeAndShapeInfo;
using CudaOptions = OrtCUDAProviderOptionsV2;
using std::int64_t;
using std::size_t;

using GetErrorMessage = Call<2, const char*(const OrtStatus*)>;
using CreateEnv = Call<3, Status(int, const char*, OrtEnv**)>;
using CreateSession =
    Call<7, Status(const OrtEnv*, const char*, const OrtSessionOptions*, OrtSession**)>;
using CreateSessionFromArray =
    Call<8, Status(const OrtEnv*, const void*, size_t, const OrtSessionOptions*, OrtSession**)>;
using Run = Call<9, Status(OrtSession*, const OrtRunOptions*, Names, Values, size_t, Names, size_t,
                           OrtValue**)>;
using CreateSessionOptions = Call<10, Status(OrtSessionOptions**)>;
using DisableMemPattern = Call<17, Status(OrtSessionOptions*)>;
using SetIntraOpNumThreads = Call<24, Status(OrtSessionOptions*, int)>;
using SessionGetInputCount = Call<30, Status(const OrtSession*, size_t*)>;
using SessionGetOutputCount = Call<31, Status(const OrtSession*, size_t*)>;
using SessionGetInputTypeInfo = Call<33, Status(const OrtSession*, size_t, OrtTypeInfo**)>;
using SessionGetInputName = Call<36, Status(const OrtSession*, size_t, OrtAllocator*, char**)>;
using SessionGetOutputName = Call<37, Status(const OrtSession*, size_t, OrtAllocator*, char**)>;
using CreateTensorWithDataAsOrtValue =
    Call<49, Status(const OrtMemoryInfo*, void*, size_t, const int64_t*, size_t, int, OrtValue**)>;
using GetTensorMutableData = Call<51, Status(OrtValue*, void**)>;
using CastTypeInfoToTensorInfo = Call<55, Status(const OrtTypeInfo*, const Shape**)>;
using GetTensorElementType = Call<60, Status(const Shape*, int*)>;
using GetDimensionsCount = Call<61, Status(const Shape*, size_t*)>;
using GetDimensions = Call<62, Status(const Shape*, int64_t*, size_t)>;
using GetTensorTypeAndShape = Call<65, Status(const OrtValue*, Shape**)>;
using CreateCpuMemoryInfo = Call<69, Status(int, int, OrtMemoryInfo**)>;
using AllocatorFree = Call<76, Status(OrtAllocator*, void*)>;
using GetAllocatorWithDefaultOptions = Call<78, Status(OrtAllocator**)>;
using ReleaseStatus = Call<93, void(OrtStatus*)>;
using ReleaseSession = Call<95, void(OrtSession*)>;
using ReleaseValue = Call<96, void(OrtValue*)>;
using ReleaseTypeInfo = Call<98, void(OrtTypeInfo*)>;
using ReleaseTensorTypeAndShapeInfo = Call<99, void(Shape*)>;
using ReleaseSessionOptions = Call<100, void(OrtSessionOptions*)>;
using SessionOptionsAppendExecutionProvider_CUDA_V2 =
    Call<204, Status(OrtSessionOptions*, const CudaOptions*)>;
using CreateCUDAProviderOptions = Call<205, Status(CudaOptions**)>;
using UpdateCUDAProviderOptions = Call<206, Status(CudaOptions*, Names, Names, size_t)>;
using ReleaseCUDAProviderOptions = Call<208, void(CudaOptions*)>;
using AddExternalInitializers = Call<210, Status(OrtSessionOptions*, Names, Values, size_t)>;

}  // namespace octavo::ort
