// The calls that go straight to PoCL. With "no-auxiliaries", sub-buffers, fills and maps are
// refused.
#include "tests/stand_in/stand_in.h"

extern "C" {

cl_int clReleaseContext(cl_context context) { return REAL(clReleaseContext)(context); }

cl_int clReleaseCommandQueue(cl_command_queue queue) { return REAL(clReleaseCommandQueue)(queue); }

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void* buffer_create_info,
                         cl_int* error) {
  stand_in::MayDie("sub-buffer");
  if (stand_in::Fault("no-auxiliaries"))
    return stand_in::Refuse<cl_mem>(CL_INVALID_OPERATION, error);
  return REAL(clCreateSubBuffer)(buffer, flags, buffer_create_type, buffer_create_info, error);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                     const cl_image_desc* image_desc, void* host_ptr, cl_int* error) {
  // With "no-half-images", that one format is missing.
  if (stand_in::Fault("no-half-images") && image_format->image_channel_data_type == CL_HALF_FLOAT)
    return stand_in::Refuse<cl_mem>(CL_IMAGE_FORMAT_NOT_SUPPORTED, error);
  return REAL(clCreateImage)(context, flags, image_format, image_desc, host_ptr, error);
}

cl_int clReleaseMemObject(cl_mem memobj) { return REAL(clReleaseMemObject)(memobj); }

cl_int clReleaseProgram(cl_program program) { return REAL(clReleaseProgram)(program); }

cl_int clReleaseKernel(cl_kernel kernel) { return REAL(clReleaseKernel)(kernel); }

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void* ptr, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  return REAL(clEnqueueReadBuffer)(queue, buffer, blocking_read, offset, size, ptr, waits,
                                   wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void* ptr, cl_uint waits,
                            const cl_event* wait_list, cl_event* event) {
  stand_in::freshly_written = true;
  return REAL(clEnqueueWriteBuffer)(queue, buffer, blocking_write, offset, size, ptr, waits,
                                    wait_list, event);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  stand_in::MayDie("fill");
  if (stand_in::Fault("no-auxiliaries")) return CL_INVALID_OPERATION;
  stand_in::freshly_written = true;
  return REAL(clEnqueueFillBuffer)(queue, buffer, pattern, pattern_size, offset, size, waits,
                                   wait_list, event);
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  return REAL(clEnqueueCopyBuffer)(queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                                   waits, wait_list, event);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t* src_origin, const size_t* dst_origin,
                               const size_t* region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint waits,
                               const cl_event* wait_list, cl_event* event) {
  return REAL(clEnqueueCopyBufferRect)(queue, src_buffer, dst_buffer, src_origin, dst_origin,
                                       region, src_row_pitch, src_slice_pitch, dst_row_pitch,
                                       dst_slice_pitch, waits, wait_list, event);
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocking_read,
                          const size_t* origin, const size_t* region, size_t row_pitch,
                          size_t slice_pitch, void* ptr, cl_uint waits, const cl_event* wait_list,
                          cl_event* event) {
  return REAL(clEnqueueReadImage)(queue, image, blocking_read, origin, region, row_pitch,
                                  slice_pitch, ptr, waits, wait_list, event);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocking_write,
                           const size_t* origin, const size_t* region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void* ptr, cl_uint waits,
                           const cl_event* wait_list, cl_event* event) {
  stand_in::freshly_written = true;
  return REAL(clEnqueueWriteImage)(queue, image, blocking_write, origin, region, input_row_pitch,
                                   input_slice_pitch, ptr, waits, wait_list, event);
}

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size, cl_uint waits,
                         const cl_event* wait_list, cl_event* event, cl_int* error) {
  stand_in::MayDie("map");
  if (stand_in::Fault("no-auxiliaries")) return stand_in::Refuse<void*>(CL_MAP_FAILURE, error);
  if (map_flags != CL_MAP_READ) stand_in::freshly_written = true;
  return REAL(clEnqueueMapBuffer)(queue, buffer, blocking_map, map_flags, offset, size, waits,
                                  wait_list, event, error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memobj, void* mapped_ptr,
                               cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return REAL(clEnqueueUnmapMemObject)(queue, memobj, mapped_ptr, waits, wait_list, event);
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int* error) {
  return REAL(clCreateSampler)(context, normalized_coords, addressing_mode, filter_mode, error);
}

cl_int clReleaseSampler(cl_sampler sampler) { return REAL(clReleaseSampler)(sampler); }

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info property, size_t room, void* out,
                       size_t* needed) {
  return REAL(clGetKernelInfo)(kernel, property, room, out, needed);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info property, size_t room,
                          void* out, size_t* needed) {
  return REAL(clGetKernelArgInfo)(kernel, index, property, room, out, needed);
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem src_image, cl_mem dst_buffer,
                                  const size_t* src_origin, const size_t* region, size_t dst_offset,
                                  cl_uint waits, const cl_event* wait_list, cl_event* event) {
  return REAL(clEnqueueCopyImageToBuffer)(queue, src_image, dst_buffer, src_origin, region,
                                          dst_offset, waits, wait_list, event);
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waits, const cl_event* wait_list,
                                   cl_event* event) {
  return REAL(clEnqueueMarkerWithWaitList)(queue, waits, wait_list, event);
}

cl_int clWaitForEvents(cl_uint waits, const cl_event* wait_list) {
  return REAL(clWaitForEvents)(waits, wait_list);
}

cl_int clFlush(cl_command_queue queue) { return REAL(clFlush)(queue); }

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info property, size_t room, void* out,
                          size_t* needed) {
  return REAL(clGetMemObjectInfo)(memobj, property, room, out, needed);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info property, size_t room, void* out,
                      size_t* needed) {
  return REAL(clGetImageInfo)(image, property, room, out, needed);
}

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info property, size_t room, void* out,
                        size_t* needed) {
  return REAL(clGetSamplerInfo)(sampler, property, room, out, needed);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info property, size_t room, void* out,
                        size_t* needed) {
  return REAL(clGetProgramInfo)(program, property, room, out, needed);
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint /*count*/,
                                     const cl_device_id* /*devices*/, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binary_status,
                                     cl_int* error) {
  cl_device_id device = stand_in::RealDevice();
  return REAL(clCreateProgramWithBinary)(context, 1, &device, lengths, binaries, binary_status,
                                         error);
}

cl_event clCreateUserEvent(cl_context context, cl_int* error) {
  return REAL(clCreateUserEvent)(context, error);
}

cl_int clSetUserEventStatus(cl_event event, cl_int execution_status) {
  return REAL(clSetUserEventStatus)(event, execution_status);
}

cl_int clSetEventCallback(cl_event event, cl_int command_exec_callback_type,
                          void (*notify)(cl_event, cl_int, void*), void* data) {
  return REAL(clSetEventCallback)(event, command_exec_callback_type, notify, data);
}

}  // extern "C"
