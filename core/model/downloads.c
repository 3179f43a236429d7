// SPDX-License-Identifier: GPL-3.0-or-later
// The files that set-up fetches, each pinned by its size and SHA-256. Nothing else is in this file,
// so that the tests can link small files' descriptions in its place.
#include "core/model/model.h"

static const FbModelDownload pinned_model = {
    .title = "Depth Anything V2 Small",
    .license = "Apache-2.0",
    .server = "https://huggingface.co",
    .path = "onnx-community/depth-anything-v2-small/resolve/"
            "4472b7362082ad9968fee890ca0f1e5aca36b93d/onnx/model.onnx",
    .bytes = 99060839,
    .sha256 = "afb6a5c28f3b6bf1618c6e43f02073ef9dfdc70e937502d51603e57b0a1df10c",
    .installed_name = "depth-anything-v2-small.onnx",
    .installed_sha256 = "afb6a5c28f3b6bf1618c6e43f02073ef9dfdc70e937502d51603e57b0a1df10c",
};

// Microsoft's wheel is a zip file that holds the plain library, which needs no Python.
static const FbModelDownload pinned_runtime = {
    .title = "ONNX Runtime",
    .license = "MIT",
    .server = "https://files.pythonhosted.org",
#if defined(_WIN32)
    .installed_name = "onnxruntime.dll",
#elif defined(__APPLE__)
    .installed_name = "libonnxruntime.1.24.4.dylib",
#else
    .installed_name = "libonnxruntime.so.1.24.4",
#endif
#if defined(_WIN32) && defined(__x86_64__)
    .path = "packages/8b/f4/6b89e297b93704345f0f3f8c62229bee323ef25682a3f9b4f89a39324950/"
            "onnxruntime-1.24.4-cp312-cp312-win_amd64.whl",
    .bytes = 12596856,
    .sha256 = "535b29475ca42b593c45fbb2152fbf1cdf3f287315bf650e6a724a0a1d065cdb",
    .installed_sha256 = "87da0279ab54add397fd518f7022efe8b9a89fd968669d0adff9f9f242344b6c",
#elif defined(__APPLE__) && defined(__aarch64__)
    .path = "packages/d7/38/31db1b232b4ba960065a90c1506ad7a56995cd8482033184e97fadca17cc/"
            "onnxruntime-1.24.4-cp312-cp312-macosx_14_0_arm64.whl",
    .bytes = 17341875,
    .sha256 = "cad1c2b3f455c55678ab2a8caa51fb420c25e6e3cf10f4c23653cdabedc8de78",
    .installed_sha256 = "f958c8c8f50a787f64cd13aa5f07710b97075d9869c6983dc0001d2452100eaa",
#elif defined(__linux__) && defined(__x86_64__)
    .path = "packages/6d/ab/5b68110e0460d73fad814d5bd11c7b1ddcce5c37b10177eb264d6a36e331/"
            "onnxruntime-1.24.4-cp312-cp312-manylinux_2_27_x86_64.manylinux_2_28_x86_64.whl",
    .bytes = 17244912,
    .sha256 = "0d640eb9f3782689b55cfa715094474cd5662f2f137be6a6f847a594b6e9705c",
    .installed_sha256 = "2d518e11c7767f9fdc4413bdbeb45acf30db504ff76a82fc19d9238a3f9f6c24",
#elif defined(__linux__) && defined(__aarch64__)
    .path = "packages/aa/60/c4d1c8043eb42f8a9aa9e931c8c293d289c48ff463267130eca97d13357f/"
            "onnxruntime-1.24.4-cp312-cp312-manylinux_2_27_aarch64.manylinux_2_28_aarch64.whl",
    .bytes = 15172485,
    .sha256 = "1a5c5a544b22f90859c88617ecb30e161ee3349fcc73878854f43d77f00558b5",
    .installed_sha256 = "f373ae5fd4d878ed17ebea26e5480bd3d0a15e3bd6bc94b878e6c1b73998d22a",
#endif
};

FbModelDownload fb_model_pinned(FbModelPart part) {
  return part == FB_PART_MODEL ? pinned_model : pinned_runtime;
}
