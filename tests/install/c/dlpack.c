// poolpack_tensor against DLPack's own header.
#include <assert.h>
#include <dlpack/dlpack.h>
#include <poolpack/poolpack.h>
#include <stdio.h>

#define SAME_MEMBER(member)                                                              \
  static_assert(offsetof(poolpack_tensor, member) == offsetof(DLTensor, member) &&       \
                    sizeof((poolpack_tensor){0}.member) == sizeof((DLTensor){0}.member), \
                #member)

SAME_MEMBER(data);
SAME_MEMBER(device.device_type);
SAME_MEMBER(device.device_id);
SAME_MEMBER(ndim);
SAME_MEMBER(dtype.code);
SAME_MEMBER(dtype.bits);
SAME_MEMBER(dtype.lanes);
SAME_MEMBER(shape);
SAME_MEMBER(strides);
SAME_MEMBER(byte_offset);
static_assert(sizeof(poolpack_tensor) == sizeof(DLTensor), "the size");
static_assert(_Alignof(poolpack_tensor) == _Alignof(DLTensor), "the alignment");
static_assert((int)POOLPACK_CPU == kDLCPU && (int)POOLPACK_CUDA_HOST == kDLCUDAHost &&
                  (int)POOLPACK_ROCM_HOST == kDLROCMHost &&
                  (int)POOLPACK_CUDA_MANAGED == kDLCUDAManaged,
              "the devices");
static_assert((int)POOLPACK_INT == kDLInt && (int)POOLPACK_UINT == kDLUInt &&
                  (int)POOLPACK_FLOAT == kDLFloat && (int)POOLPACK_BFLOAT == kDLBfloat,
              "the type codes");

int main(void) {
  int16_t samples[] = {9, -5, 9, -2, 9, -7, 9};
  int16_t maximum = 0;
  int64_t shape = 3;
  int64_t stride = -2;
  const DLTensor odd_ones = {samples, {kDLCPU, 0}, 1, {kDLInt, 16, 1}, &shape, &stride, 10};
  const DLTensor result = {&maximum, {kDLCPU, 0}, 0, {kDLInt, 16, 1}, NULL, NULL, 0};
  poolpack_reduce_max((const poolpack_tensor*)&odd_ones, NULL, (const poolpack_tensor*)&result,
                      NULL);
  printf("%s%d\n", poolpack_error_message(), maximum);
}
