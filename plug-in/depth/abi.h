// SPDX-License-Identifier: GPL-3.0-or-later
// The part of ONNX Runtime's C ABI that we call, so that building needs none of its files. The
// library hands out a table of function pointers, which later releases only append to.
// tests/model/abi.c checks every slot, type and constant against the real header, where there is
// one.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Of a path.
#ifdef _WIN32
typedef wchar_t FbOrtChar;
#else
typedef char FbOrtChar;
#endif

typedef struct OrtAllocator OrtAllocator;
typedef struct OrtEnv OrtEnv;
typedef struct OrtMemoryInfo OrtMemoryInfo;
typedef struct OrtRunOptions OrtRunOptions;
typedef struct OrtSession OrtSession;
typedef struct OrtSessionOptions OrtSessionOptions;
typedef struct OrtStatus OrtStatus;
typedef struct OrtTensorTypeAndShapeInfo OrtTensorTypeAndShapeInfo;
typedef struct OrtTypeInfo OrtTypeInfo;
typedef struct OrtValue OrtValue;

enum {
  FB_ORT_API_VERSION = 14, // release 1.14
  FB_ORT_LOG_FATAL = 4,
  FB_ORT_FLOAT = 1,
  FB_ORT_DEVICE_ALLOCATOR = 0,
  FB_ORT_DEFAULT_MEMORY = 0,
};

typedef void (*FbOrtSlot)(void);

// What the library's OrtGetApiBase() points to.
typedef struct {
  const FbOrtSlot *(*GetApi)(uint32_t version); // NULL if the library is older
  const char *(*GetVersionString)(void);
} FbOrtBase;

// X(slot, result, name, parameters...). A status is NULL for success.
// clang-format off
#define FB_ORT_FUNCTIONS(X) \
  X(2, const char *, GetErrorMessage, const OrtStatus *) \
  X(3, OrtStatus *, CreateEnv, unsigned, const char *, OrtEnv **) \
  X(6, OrtStatus *, DisableTelemetryEvents, const OrtEnv *) \
  X(7, OrtStatus *, CreateSession, const OrtEnv *, const FbOrtChar *, const OrtSessionOptions *, \
    OrtSession **) \
  X(9, OrtStatus *, Run, OrtSession *, const OrtRunOptions *, const char *const *, \
    const OrtValue *const *, size_t, const char *const *, size_t, OrtValue **) \
  X(10, OrtStatus *, CreateSessionOptions, OrtSessionOptions **) \
  X(17, OrtStatus *, DisableMemPattern, OrtSessionOptions *) \
  X(30, OrtStatus *, SessionGetInputCount, const OrtSession *, size_t *) \
  X(31, OrtStatus *, SessionGetOutputCount, const OrtSession *, size_t *) \
  X(36, OrtStatus *, SessionGetInputName, const OrtSession *, size_t, OrtAllocator *, char **) \
  X(37, OrtStatus *, SessionGetOutputName, const OrtSession *, size_t, OrtAllocator *, char **) \
  X(49, OrtStatus *, CreateTensorWithDataAsOrtValue, const OrtMemoryInfo *, void *, size_t, \
    const int64_t *, size_t, unsigned, OrtValue **) \
  X(51, OrtStatus *, GetTensorMutableData, OrtValue *, void **) \
  X(60, OrtStatus *, GetTensorElementType, const OrtTensorTypeAndShapeInfo *, unsigned *) \
  X(61, OrtStatus *, GetDimensionsCount, const OrtTensorTypeAndShapeInfo *, size_t *) \
  X(62, OrtStatus *, GetDimensions, const OrtTensorTypeAndShapeInfo *, int64_t *, size_t) \
  X(65, OrtStatus *, GetTensorTypeAndShape, const OrtValue *, OrtTensorTypeAndShapeInfo **) \
  X(69, OrtStatus *, CreateCpuMemoryInfo, int, int, OrtMemoryInfo **) \
  X(78, OrtStatus *, GetAllocatorWithDefaultOptions, OrtAllocator **) \
  X(93, void, ReleaseStatus, OrtStatus *) \
  X(96, void, ReleaseValue, OrtValue *) \
  X(99, void, ReleaseTensorTypeAndShapeInfo, OrtTensorTypeAndShapeInfo *) \
  X(100, void, ReleaseSessionOptions, OrtSessionOptions *)
// clang-format on

typedef struct {
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define FB_ORT_MEMBER(slot, Result, name, ...) Result (*name)(__VA_ARGS__);
  FB_ORT_FUNCTIONS(FB_ORT_MEMBER)
} FbOrt;
